// What characters learn from actions, other than by seeing their effects.
#include "world/world.h"

typedef struct teaching {
    lz_world *world;
    const lz_term *action;
    uint32_t lesson;
} teaching;

typedef struct correction {
    lz_world *world;
    lz_value performer;
    const lz_test *test;
    const lz_bindings *bindings;
} correction;

void lz_world_tell(lz_world *world, lz_value character, const lz_change *change, lz_origin origin,
                   lz_value from)
{
    uint32_t object = lz_value_object(character);
    if (lz_story_role(world->story, object) != NULL) {
        LZ_SEND(world->outbox, LZ_MAIL_BELIEVE, object, LZ_NONE,
                (lz_believe){*change, origin, from});
    }
}

void lz_world_share(lz_world *world, const lz_term *action, const lz_bindings *bindings)
{
    const lz_story *story = world->story;
    lz_value listener =
        lz_operand_value(story->actions.items[action->head].sharing.listener, bindings);
    uint32_t teller = lz_value_object(action->args[0]);
    if (lz_story_role(story, lz_value_object(listener)) != NULL &&
        lz_story_role(story, teller) != NULL) {
        LZ_SEND(world->outbox, LZ_MAIL_SHARE, teller, LZ_NONE, (lz_share){action->head, listener});
    }
}

static void teach_one(lz_world *world, lz_value character, const lz_teach *teach)
{
    uint32_t object = lz_value_object(character);
    if (lz_story_role(world->story, object) != NULL) {
        LZ_SEND(world->outbox, LZ_MAIL_LESSON, object, LZ_NONE, *teach);
    }
}

static void teach_participants(lz_world *world, const lz_term *action, const lz_teach *teach)
{
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        bool repeated = false;
        for (int before = 0; before < i; before++) {
            repeated |= action->args[before] == action->args[i];
        }
        if (!repeated) {
            teach_one(world, action->args[i], teach);
        }
    }
}

static bool teach_audience(void *context, const lz_bindings *bindings)
{
    const teaching *run = context;
    lz_world *world = run->world;
    const lz_lesson *lesson = &world->story->lessons.items[run->lesson];
    lz_teach teach = {run->lesson, lz_performer(world->story, run->action), *bindings};
    lz_value who = lz_operand_value(lesson->who, bindings);
    switch (lesson->audience) {
    case LZ_AUDIENCE_PARTICIPANTS:
        teach_participants(world, run->action, &teach);
        break;
    case LZ_AUDIENCE_ONE:
        teach_one(world, who, &teach);
        break;
    case LZ_AUDIENCE_NEAR:
        LZ_SEND(world->outbox, LZ_MAIL_WITNESS, LZ_NONE, LZ_NONE,
                (lz_witness){who != LZ_NOTHING ? who : run->action->args[0], teach});
        break;
    case LZ_AUDIENCE_EVERYONE:
        LZ_SEND(world->outbox, LZ_MAIL_LESSON, LZ_EVERY_SHARD, LZ_NONE, teach);
        break;
    }
    return true;
}

void lz_world_teach(lz_world *world, const lz_term *action, lz_status status)
{
    const lz_ids *lessons = &world->story->actions.items[action->head].lessons;
    for (uint32_t i = 0; i < lessons->count; i++) {
        const lz_lesson *lesson = &world->story->lessons.items[lessons->items[i]];
        lz_bindings bindings = {0};
        if (lesson->status == status && lz_pattern_unify(&lesson->action, action, &bindings)) {
            lz_match_each(&world->view, &lesson->when, &bindings, teach_audience,
                          &(teaching){world, action, lessons->items[i]});
        }
    }
}

static void correct_pattern(void *context, const lz_pattern *pattern)
{
    const correction *run = context;
    lz_world *world = run->world;
    lz_change change = {lz_pattern_fill(pattern, run->bindings),
                        run->test->kind != LZ_TEST_PRESENT};
    const lz_predicate *predicate = lz_story_predicate(world->story, pattern->head);
    if (predicate->visibility == LZ_PUBLIC ||
        (predicate->visibility == LZ_SECRET && change.fact.args[0] != run->performer)) {
        return;
    }
    lz_walk walk = lz_view_walk(&world->view, &change.fact);
    bool exists = lz_walk_next(&walk);
    if (exists && run->test->kind == LZ_TEST_PRESENT) {
        return; // Some such fact is true, so the belief may not be the wrong one.
    }
    if (exists) {
        change.fact = walk.entry.fact;
    } else if (predicate->is_quantity) {
        change.fact.args[pattern->count] = lz_number_value(0);
    }
    lz_world_tell(world, run->performer, &change, LZ_ORIGIN_FAILURE, LZ_NOTHING);
}

void lz_world_correct(lz_world *world, lz_value performer, const lz_test *test,
                      const lz_bindings *bindings)
{
    lz_test_visit(test, correct_pattern, &(correction){world, performer, test, bindings});
}
