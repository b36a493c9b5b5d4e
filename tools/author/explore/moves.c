// What a player can do, and how it gets to do it.
#include "author/explore/player.h"
#include "facts/match.h"
#include "story/psyche.h"
#include "wire/messages.h"

enum {
    MAJOR_WEIGHT = 4,
    MATCHES_MAX = 256,
    TRIES = 8,
    NUMBERS = 10,
};

static void add_option(lz_playbook *self, lz_story *story, uint32_t index, uint32_t performer,
                       lz_condition needs)
{
    const lz_action *action = &story->actions.items[index];
    lz_option option = {index, lz_object_value(performer), needs, story->wants.count};
    LZ_PUSH(&story->wants, (lz_want){action->signature.span, action->scope, needs});
    option.reach =
        lz_want_reach(story, lz_story_role(story, performer), &LZ_LAST(&story->wants), NULL);
    for (int i = 0; i < (action->major > 0 ? MAJOR_WEIGHT : 1); i++) {
        LZ_PUSH(&self->errands, self->options.count);
    }
    LZ_PUSH(&self->options, option);
}

static void add_options(lz_playbook *self, lz_story *story, uint32_t index, uint32_t performer)
{
    lz_condition needs = story->actions.items[index].true_needs;
    lz_condition wins = story->actions.items[index].succeeds_if;
    add_option(self, story, index, performer, needs);
    if (wins.count > 0 && needs.count + wins.count <= LZ_TESTS_MAX) {
        lz_test *both = LZ_NEW(&story->arena, lz_test, needs.count + wins.count);
        for (uint32_t i = 0; i < needs.count + wins.count; i++) {
            both[i] = i < needs.count ? needs.tests[i] : wins.tests[i - needs.count];
        }
        add_option(self, story, index, performer, (lz_condition){both, needs.count + wins.count});
    }
}

static bool thinks(const lz_story *story, const lz_role *role)
{
    const lz_psyche *psyche = lz_psyche_of(story, role);
    return role->wants.count + role->reflexes.count + role->routines.count > 0 ||
           role->pursues.head != LZ_NONE || psyche->remembers || psyche->scripts.count > 0;
}

lz_playbook lz_playbook_make(lz_story *story)
{
    lz_playbook self = {0};
    for (uint32_t object = 0; object < story->named_objects; object++) {
        const lz_role *role = lz_story_role(story, object);
        if (role == NULL || !role->played) {
            continue;
        }
        if (thinks(story, role)) {
            LZ_PUSH(&self.thinkers, object);
        }
        for (uint32_t i = 0; i < story->actions.count; i++) {
            const lz_action *action = &story->actions.items[i];
            if (action->has_performer &&
                lz_kind_within(story, role->kind, action->signature.kinds[0])) {
                add_options(&self, story, i, object);
            }
        }
    }
    // In a story with a plot, actions that have no performer are the director's.
    for (uint32_t i = 0; story->plot == NULL && i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        if (!action->has_performer) {
            LZ_PUSH(&self.options, (lz_option){i, LZ_NOTHING, action->true_needs, LZ_NONE});
        }
    }
    return self;
}

void lz_playbook_free(lz_playbook *playbook)
{
    for (uint32_t i = 0; i < playbook->options.count; i++) {
        LZ_FREE(&playbook->options.items[i].reach);
    }
    LZ_FREE(&playbook->options);
    LZ_FREE(&playbook->errands);
    LZ_FREE(&playbook->thinkers);
}

// A named object of the kind, a small whole number, or LZ_NOTHING if there is none.
static lz_value draw_value(lz_player *self, uint32_t kind)
{
    const lz_story *story = self->ensemble->production->story;
    if (kind == LZ_KIND_NUMBER) {
        return lz_number_value((int64_t)lz_rng_below(&self->dice, NUMBERS + 1) * LZ_NUMBER_ONE);
    }
    lz_value drawn = LZ_NOTHING;
    lz_term wanted = {lz_relation(story->kinds.items[kind].predicate, false)};
    lz_walk walk = lz_store_walk(&story->fixed_named, &wanted);
    for (uint32_t seen = 1; lz_walk_next(&walk); seen++) {
        drawn = lz_rng_below(&self->dice, seen) == 0 ? walk.entry.fact.args[0] : drawn;
    }
    return drawn;
}

// Returns whether every parameter then has a value that a scenario could name.
static bool fill_parameters(lz_player *self, const lz_signature *signature, lz_bindings *bindings)
{
    const lz_story *story = self->ensemble->production->story;
    bool fits = true;
    for (uint32_t i = 0; i < signature->arity; i++) {
        if (bindings->values[i] == LZ_NOTHING) {
            bindings->values[i] = draw_value(self, signature->kinds[i]);
        }
        fits &= lz_story_is_a(story, bindings->values[i], signature->kinds[i]) &&
                !lz_story_is_anonymous(story, bindings->values[i]);
    }
    return fits;
}

lz_bindings lz_player_bind(lz_player *player, const lz_option *option, bool wholly)
{
    const lz_story *story = player->ensemble->production->story;
    lz_bindings bindings = {{option->performer}};
    if (wholly) {
        fill_parameters(player, &story->actions.items[option->action].signature, &bindings);
    }
    return bindings;
}

// The facts that the action needs suggest its arguments, and the dice supply the rest.
bool lz_player_find_act(lz_player *player, const lz_option *option, const lz_bindings *bindings,
                        lz_term *act)
{
    const lz_action *action = &player->ensemble->production->story->actions.items[option->action];
    lz_test tests[LZ_TESTS_MAX];
    lz_condition facts = {tests, 0};
    for (uint32_t i = 0; i < option->needs.count; i++) {
        if (option->needs.tests[i].kind == LZ_TEST_PRESENT) {
            tests[facts.count++] = option->needs.tests[i];
        }
    }
    lz_matches matches = {0};
    lz_match_all(player->truth, &facts, bindings, MATCHES_MAX, &matches);
    bool found = false;
    for (int i = 0; i < TRIES && matches.count > 0 && !found; i++) {
        lz_bindings match = matches.items[lz_rng_below(&player->dice, matches.count)];
        found = fill_parameters(player, &action->signature, &match) &&
                lz_match_first(player->truth, &option->needs, &match);
        *act = (lz_term){option->action};
        for (uint32_t arg = 0; arg < action->signature.arity; arg++) {
            act->args[arg] = match.values[arg];
        }
    }
    LZ_FREE(&matches);
    return found;
}

static void gather(const lz_player *self, uint32_t relation, lz_terms *facts)
{
    const lz_story *story = self->ensemble->production->story;
    bool is_fixed = story->layouts.items[lz_relation_predicate(relation)].home == LZ_HOME_FIXED;
    const lz_store *store = is_fixed ? &story->fixed_named : lz_view_store(self->truth, relation);
    for (lz_walk walk = lz_store_walk(store, &(lz_term){relation}); lz_walk_next(&walk);) {
        bool is_named = true;
        for (int i = 0; i < LZ_ARITY_MAX; i++) {
            is_named &= !lz_story_is_anonymous(story, walk.entry.fact.args[i]);
        }
        if (is_named) {
            LZ_PUSH(facts, walk.entry.fact);
        }
    }
}

static lz_words write_request(const lz_player *self, const lz_option *option)
{
    const lz_story *story = self->ensemble->production->story;
    lz_ids objects = {0};
    lz_terms facts = {0};
    for (uint32_t object = 0; object < story->named_objects; object++) {
        LZ_PUSH(&objects, lz_object_value(object));
    }
    for (uint32_t i = 0; i < option->reach.count; i++) {
        if (story->predicates.items[option->reach.items[i]].kind == LZ_NONE) {
            gather(self, lz_relation(option->reach.items[i], false), &facts);
            gather(self, lz_relation(option->reach.items[i], true), &facts);
        }
    }
    lz_outbox outbox = {0};
    lz_plan_request request = {.want = option->want, .bindings = self->bindings};
    lz_words *body =
        lz_mail_begin(&outbox, LZ_MAIL_PLAN_REQUEST, LZ_NONE, lz_value_object(option->performer));
    lz_words_put_record(body, &request, sizeof request);
    lz_words_put_ids(body, &objects);
    lz_words_put_terms(body, &facts);
    lz_mail_end(&outbox);
    LZ_FREE(&objects);
    LZ_FREE(&facts);
    return outbox.words;
}

// The planner holds no state, so asking it between ticks leaves the run as it was.
bool lz_player_plan(lz_player *player)
{
    lz_job job = {{LZ_JOB_STEP, lz_first_actor(LZ_PLANNER)},
                  write_request(player, &player->playbook->options.items[player->errand])};
    lz_ensemble_perform(player->ensemble, &job);
    lz_reader letters = lz_reader_over(job.output.items, job.output.count);
    lz_plan_reply reply = {.finding = LZ_FINDING_NO_PLAN};
    lz_mail mail;
    if (lz_mail_next(&letters, &mail)) {
        LZ_RECEIVE(&mail, &reply);
        lz_read_terms(&mail.body, &player->steps);
    }
    lz_job_free(&job);
    return reply.finding == LZ_FINDING_PLAN;
}
