// Changes to the truth, and the general rules that follow from them.
#include "story/writing.h"
#include "world/world.h"

enum {
    ROUNDS_MAX = 100,
    FIRINGS_MAX = 1000000
};

typedef struct firing {
    uint32_t rule;
    lz_bindings bindings;
} firing;

typedef LZ_ARRAY(firing) firing_list;

// The search for the bindings that a batch of changes may have made true.
typedef struct seeding {
    lz_world *world;
    const lz_change *change;
    uint32_t rule;
    const lz_test *test;
    lz_symbols seen;
    firing_list found;
} seeding;

static void announce(lz_world *world, const lz_change *change)
{
    const lz_predicate *predicate = lz_story_predicate(world->story, change->fact.head);
    lz_event_send(
        world->outbox, LZ_NONE,
        &(lz_event){LZ_EVENT_FACT, LZ_NONE, .status = change->holds, .term = change->fact});
    if (predicate->visibility == LZ_VISIBLE ||
        lz_ids_find(&world->story->terrain.ruled, lz_relation_predicate(change->fact.head)) !=
            LZ_NONE) {
        LZ_SEND(world->outbox, LZ_MAIL_VISIBLE, LZ_NONE, LZ_NONE, *change);
    }
    if (predicate->visibility == LZ_SECRET) {
        lz_world_tell(world, change->fact.args[0], change, LZ_ORIGIN_SELF, LZ_NOTHING);
    } else if (predicate->visibility != LZ_VISIBLE) {
        LZ_SEND(world->outbox, LZ_MAIL_BELIEVE, LZ_EVERY_SHARD, LZ_NONE, (lz_believe){*change});
        if (predicate->tested) {
            LZ_SEND(world->outbox, LZ_MAIL_TESTED, LZ_EVERY_SHARD, LZ_NONE, *change);
        }
    }
}

static void tell_learners(lz_world *world, const lz_effects *effects, const lz_bindings *bindings,
                          lz_value performer)
{
    for (const lz_effect *effect = effects->items; effect < effects->items + effects->count;
         effect++) {
        lz_value learner = lz_operand_value(effect->learner, bindings);
        lz_change change = {lz_pattern_fill(&effect->pattern, bindings),
                            effect->kind == LZ_EFFECT_ADD};
        lz_world_tell(world, learner, &change,
                      learner == performer ? LZ_ORIGIN_SELF : LZ_ORIGIN_TOLD, performer);
    }
}

static bool would_haunt(const lz_world *world, const lz_change *change)
{
    for (int i = 0; change->holds && world->standings.count > 0 && i < LZ_ARITY_MAX; i++) {
        lz_value value = change->fact.args[i];
        if (lz_is_absent(&world->standings, lz_value_object(value)) &&
            !lz_story_outlasts(world->story, change->fact.head, value)) {
            return true;
        }
    }
    return false;
}

// Adds to `wanted` what follows for the map's doors.
void lz_world_make(lz_world *world, lz_changes *wanted, lz_value performer, lz_changes *done)
{
    uint32_t first = done->count;
    for (uint32_t i = 0; i < wanted->count; i++) {
        lz_change change = lz_world_amend(world, wanted->items[i]);
        if (would_haunt(world, &change)) {
            continue;
        }
        uint32_t made = done->count;
        lz_view_change(&world->view, &change, (lz_provenance){0}, done);
        if (lz_story_predicate(world->story, change.fact.head)->visibility != LZ_PUBLIC) {
            lz_world_tell(world, performer, &change, LZ_ORIGIN_SELF, performer);
        }
        for (; made < done->count; made++) {
            lz_world_follow_up(world, &done->items[made], wanted);
        }
    }
    for (uint32_t i = first; i < done->count; i++) {
        lz_world_settle(world, &done->items[i], performer);
    }
    for (uint32_t i = first; i < done->count; i++) {
        announce(world, &done->items[i]);
    }
}

static void make(lz_world *world, const lz_effects *effects, const lz_bindings *bindings,
                 lz_value performer, lz_changes *done)
{
    lz_changes wanted = {0};
    lz_view_resolve(&world->view, effects, bindings, LZ_NOTHING, &wanted);
    lz_world_make(world, &wanted, performer, done);
    tell_learners(world, effects, bindings, performer);
    LZ_FREE(&wanted);
}

static bool note_match(void *context, const lz_bindings *bindings)
{
    seeding *search = context;
    firing match = {search->rule, *bindings};
    if (lz_symbols_intern(&search->seen, &match, sizeof match) == search->found.count) {
        LZ_PUSH(&search->found, match);
    }
    return search->found.count <= FIRINGS_MAX;
}

static void seed(void *context, const lz_pattern *pattern)
{
    seeding *search = context;
    const lz_test *test = search->test;
    bool could_help = lz_test_is_comparison(test) ||
                      (test->kind == LZ_TEST_PRESENT) == (search->change->holds != 0);
    lz_bindings bindings = {0};
    if (!could_help || !lz_pattern_unify(pattern, &search->change->fact, &bindings)) {
        return;
    }
    for (uint32_t i = 0; test->kind == LZ_TEST_ABSENT && i < LZ_VARIABLES_MAX; i++) {
        bindings.values[i] = (test->inputs >> i & 1) != 0 ? bindings.values[i] : LZ_NOTHING;
    }
    const lz_general_rule *rule = &search->world->story->general_rules.items[search->rule];
    lz_match_each(&search->world->view, &rule->condition, &bindings, note_match, search);
}

// Winds the changes back for a moment, to see which of the matches held before them.
static void drop_old_matches(lz_world *world, const lz_changes *changes, firing_list *matches)
{
    for (uint32_t i = changes->count; i-- > 0;) {
        lz_change undo = {changes->items[i].fact, !changes->items[i].holds};
        lz_view_change(&world->view, &undo, (lz_provenance){0}, NULL);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < matches->count; i++) {
        firing match = matches->items[i];
        if (!lz_match_first(&world->view, &world->story->general_rules.items[match.rule].condition,
                            &match.bindings)) {
            matches->items[kept++] = match;
        }
    }
    matches->count = kept;
    for (uint32_t i = 0; i < changes->count; i++) {
        lz_view_change(&world->view, &changes->items[i], (lz_provenance){0}, NULL);
    }
}

static firing_list newly_true(lz_world *world, const lz_changes *changes)
{
    seeding search = {world};
    for (search.rule = 0; search.rule < world->story->general_rules.count; search.rule++) {
        const lz_condition *condition = &world->story->general_rules.items[search.rule].condition;
        for (search.change = changes->items; search.change < changes->items + changes->count;
             search.change++) {
            for (search.test = condition->tests; search.test < condition->tests + condition->count;
                 search.test++) {
                lz_test_visit(search.test, seed, &search);
            }
        }
    }
    lz_symbols_free(&search.seen);
    if (search.found.count > 0) {
        drop_old_matches(world, changes, &search.found);
    }
    return search.found;
}

static void fire(lz_world *world, const firing *match, lz_changes *done)
{
    const lz_general_rule *rule = &world->story->general_rules.items[match->rule];
    if (rule->ending == NULL) {
        make(world, &rule->makes, &match->bindings, LZ_NOTHING, done);
    } else if (!world->has_ended) {
        world->has_ended = true;
        lz_event_send(world->outbox, LZ_NONE,
                      &(lz_event){LZ_EVENT_ENDING, LZ_NONE, .id = match->rule});
    }
}

static void warn_of_loop(lz_world *world, uint32_t rule)
{
    lz_text place = {0};
    lz_write_place(&place, world->story->general_rules.items[rule].span);
    lz_event_warn(
        world->outbox, LZ_NONE,
        "%s: general rules were still firing after %d rounds or %d firings, and were stopped",
        lz_text_string(&place), ROUNDS_MAX, FIRINGS_MAX);
    LZ_FREE(&place);
}

// Takes ownership of `matches`.
static void fire_to_fixed_point(lz_world *world, firing_list matches)
{
    uint32_t firings = 0;
    for (uint32_t round = 0; matches.count > 0; round++) {
        firings += matches.count;
        if (round == ROUNDS_MAX || firings > FIRINGS_MAX) {
            warn_of_loop(world, matches.items[0].rule);
            break;
        }
        lz_changes done = {0};
        for (uint32_t i = 0; i < matches.count; i++) {
            fire(world, &matches.items[i], &done);
        }
        LZ_FREE(&matches);
        matches = newly_true(world, &done);
        LZ_FREE(&done);
    }
    LZ_FREE(&matches);
}

static void match_newcomer(seeding *search, const lz_test *test, lz_value newcomer)
{
    const lz_world *world = search->world;
    if (test->kind != LZ_TEST_PRESENT ||
        lz_view_store(&world->view, test->pattern.head) != &world->story->fixed) {
        return;
    }
    for (uint32_t i = 0; i < test->pattern.count; i++) {
        lz_operand operand = test->pattern.args[i];
        lz_bindings bindings = {0};
        if (operand.kind == LZ_OPERAND_VARIABLE) {
            bindings.values[operand.value] = newcomer;
        }
        if (lz_operand_value(operand, &bindings) == newcomer) {
            lz_match_each(&world->view, &world->story->general_rules.items[search->rule].condition,
                          &bindings, note_match, search);
        }
    }
}

// A match is new if it rests on a fixed fact about the newcomer. Takes ownership of `matches`.
static firing_list add_newcomer(lz_world *world, firing_list matches, lz_value newcomer)
{
    seeding search = {world};
    for (uint32_t i = 0; i < matches.count; i++) {
        search.rule = matches.items[i].rule;
        note_match(&search, &matches.items[i].bindings);
    }
    for (search.rule = 0; search.rule < world->story->general_rules.count; search.rule++) {
        const lz_condition *condition = &world->story->general_rules.items[search.rule].condition;
        for (uint32_t i = 0; i < condition->count; i++) {
            match_newcomer(&search, &condition->tests[i], newcomer);
        }
    }
    lz_symbols_free(&search.seen);
    LZ_FREE(&matches);
    return search.found;
}

void lz_world_follow(lz_world *world, lz_changes *done, lz_value newcomer)
{
    firing_list matches = newly_true(world, done);
    fire_to_fixed_point(world,
                        newcomer != LZ_NOTHING ? add_newcomer(world, matches, newcomer) : matches);
    LZ_FREE(done);
}

void lz_world_apply(lz_world *world, const lz_effects *effects, const lz_bindings *bindings,
                    lz_value performer)
{
    lz_changes done = {0};
    make(world, effects, bindings, performer, &done);
    lz_world_follow(world, &done, LZ_NOTHING);
}

void lz_world_change_all(lz_world *world, lz_changes *wanted, lz_value performer)
{
    lz_changes done = {0};
    lz_world_make(world, wanted, performer, &done);
    lz_world_follow(world, &done, LZ_NOTHING);
}

void lz_world_change(lz_world *world, const lz_change *change, lz_value performer)
{
    lz_changes wanted = {0};
    LZ_PUSH(&wanted, *change);
    lz_world_change_all(world, &wanted, performer);
    LZ_FREE(&wanted);
}

void lz_world_fire_rules(lz_world *world, uint32_t first, uint32_t end)
{
    seeding search = {world};
    for (search.rule = first; search.rule < end; search.rule++) {
        lz_match_each(&world->view, &world->story->general_rules.items[search.rule].condition,
                      &(lz_bindings){0}, note_match, &search);
    }
    lz_symbols_free(&search.seen);
    fire_to_fixed_point(world, search.found);
}
