#include "author/check/prospects.h"

#include "story/psyche.h"

#include <string.h>

/// Some facts of one relation. It is a record.
typedef struct supply {
    uint32_t relation;
    uint32_t realm;
    lz_range holder; // In the truth, anyone.
    lz_range args[LZ_ARITY_MAX];
} supply;

struct lz_prospects {
    const lz_story *story;
    lz_symbols supplies;
    lz_ids *by_relation; // Symbols of `supplies`.
    bool *is_given;      // By predicate: the engine or the game provides its facts.
    bool *is_passed_on;  // By predicate: whatever anyone holds of it, anyone may come to hold.
};

bool lz_line_is_vouched_for(const lz_source *source, uint32_t line)
{
    static const char mark[] = "lazzi: ok";
    const char *text = source->text + source->line_starts.items[line - 1];
    for (; *text != '\n' && *text != '\0'; text++) {
        if (strncmp(text, mark, sizeof mark - 1) == 0) {
            return true;
        }
    }
    return false;
}

static supply shape_of(const lz_story *story, lz_realm realm, lz_range holder,
                       const lz_pattern *pattern, const lz_ranges *ranges)
{
    supply shape = {pattern->head, realm, holder};
    for (uint32_t i = 0; i < LZ_ARITY_MAX; i++) {
        shape.args[i] = lz_range_of(story, pattern->args[i], ranges);
    }
    return shape;
}

static void add_supply(lz_prospects *self, supply added)
{
    uint32_t count = lz_symbols_count(&self->supplies);
    if (lz_symbols_intern(&self->supplies, &added, sizeof added) == count) {
        LZ_PUSH(&self->by_relation[added.relation], count);
    }
}

static bool is_supplied(const lz_prospects *self, const supply *wanted)
{
    const lz_ids *ids = &self->by_relation[wanted->relation];
    for (uint32_t i = 0; i < ids->count; i++) {
        supply given;
        memcpy(&given, lz_symbols_name(&self->supplies, ids->items[i]), sizeof given);
        bool fits = given.realm == wanted->realm &&
                    lz_ranges_meet(self->story, given.holder, wanted->holder);
        for (uint32_t arg = 0; fits && arg < LZ_ARITY_MAX; arg++) {
            fits = lz_ranges_meet(self->story, given.args[arg], wanted->args[arg]);
        }
        if (fits) {
            return true;
        }
    }
    return false;
}

static bool is_in_store(const lz_story *story, const lz_store *store, const supply *wanted)
{
    lz_term key = {wanted->relation};
    for (uint32_t i = 0; i < LZ_ARITY_MAX; i++) {
        key.args[i] = wanted->args[i].value;
    }
    for (lz_walk walk = lz_store_walk(store, &key); lz_walk_next(&walk);) {
        bool fits = true;
        for (uint32_t i = 0; i < LZ_ARITY_MAX; i++) {
            fits &= wanted->args[i].kind == LZ_NONE ||
                    lz_story_is_a(story, walk.entry.fact.args[i], wanted->args[i].kind);
        }
        if (fits) {
            return true;
        }
    }
    return false;
}

static bool may_be_true(const lz_prospects *self, supply wanted)
{
    const lz_story *story = self->story;
    wanted.realm = LZ_REALM_TRUTH;
    return is_supplied(self, &wanted) || is_in_store(story, &story->truth, &wanted) ||
           is_in_store(story, &story->public, &wanted) ||
           is_in_store(story, &story->fixed, &wanted);
}

static bool may_be_believed(const lz_prospects *self, supply wanted)
{
    const lz_story *story = self->story;
    bool is_passed_on = self->is_passed_on[lz_relation_predicate(wanted.relation)];
    wanted.realm = LZ_REALM_BELIEF;
    wanted.holder = is_passed_on ? LZ_ANY_RANGE : wanted.holder;
    if (is_supplied(self, &wanted)) {
        return true;
    }
    if (lz_story_predicate(story, wanted.relation)->visibility == LZ_SECRET && !is_passed_on) {
        if (!lz_ranges_meet(story, wanted.args[0], wanted.holder)) {
            return false;
        }
        wanted.args[0] = wanted.args[0].value != LZ_NOTHING ? wanted.args[0] : wanted.holder;
    }
    return may_be_true(self, wanted);
}

bool lz_prospects_allow(const lz_prospects *self, lz_realm realm, const lz_pattern *fact,
                        const lz_ranges *ranges)
{
    supply wanted = shape_of(self->story, realm, ranges->of[LZ_SELF], fact, ranges);
    if (self->is_given[lz_relation_predicate(fact->head)]) {
        return true;
    }
    if (realm == LZ_REALM_TRUTH) {
        return may_be_true(self, wanted);
    }
    return (realm == LZ_REALM_ARGUMENT && is_supplied(self, &wanted)) ||
           may_be_believed(self, wanted);
}

// LZ_NOTHING unless the expression always has one value. A quantity that nothing sets is 0.
static lz_value fixed_value(const lz_prospects *self, lz_realm realm,
                            const lz_expression *expression, const lz_ranges *ranges)
{
    if (expression->kind == LZ_EXPRESSION_OPERAND) {
        return expression->operand.kind == LZ_OPERAND_CONSTANT ? expression->operand.value
                                                               : LZ_NOTHING;
    }
    if (expression->kind == LZ_EXPRESSION_QUANTITY) {
        return lz_prospects_allow(self, realm, &expression->quantity, ranges) ? LZ_NOTHING
                                                                              : lz_number_value(0);
    }
    lz_value left = fixed_value(self, realm, expression->left, ranges);
    lz_value right = fixed_value(self, realm, expression->right, ranges);
    return left != LZ_NOTHING && right != LZ_NOTHING ? lz_calculate(expression->kind, left, right)
                                                     : LZ_NOTHING;
}

static bool may_hold(const lz_prospects *self, lz_realm realm, const lz_test *test,
                     const lz_ranges *ranges)
{
    if (lz_test_is_comparison(test)) {
        lz_value left = fixed_value(self, realm, test->left, ranges);
        lz_value right = fixed_value(self, realm, test->right, ranges);
        return left == LZ_NOTHING || right == LZ_NOTHING || lz_compare(test->kind, left, right);
    }
    return test->kind == LZ_TEST_ABSENT ||
           lz_story_predicate(self->story, test->pattern.head)->is_quantity ||
           lz_prospects_allow(self, realm, &test->pattern, ranges);
}

const lz_test *lz_prospects_obstacle(const lz_prospects *self, lz_realm realm,
                                     const lz_condition *condition, const lz_ranges *ranges)
{
    for (uint32_t i = 0; i < condition->count; i++) {
        if (!may_hold(self, realm, &condition->tests[i], ranges)) {
            return &condition->tests[i];
        }
    }
    return NULL;
}

static void supply_effects(lz_prospects *self, const lz_passage *passage, const lz_effects *effects)
{
    const lz_story *story = self->story;
    const lz_ranges *ranges = &passage->ranges;
    for (uint32_t i = 0; i < effects->count; i++) {
        const lz_effect *effect = &effects->items[i];
        if (effect->kind == LZ_EFFECT_REMOVE) {
            continue;
        }
        bool is_told = effect->learner.kind != LZ_OPERAND_ANY;
        bool is_true = passage->made_in == LZ_REALM_TRUTH && !is_told;
        if (is_true) {
            add_supply(self,
                       shape_of(story, LZ_REALM_TRUTH, LZ_ANY_RANGE, &effect->pattern, ranges));
        }
        // What a performer learns of itself is covered by the truth, and more closely.
        lz_operand subject = effect->pattern.args[0];
        bool is_own = subject.kind == LZ_OPERAND_VARIABLE && subject.value == LZ_SELF;
        if (!is_true || (passage->is_performed && !is_own)) {
            lz_range holder =
                is_told ? lz_range_of(story, effect->learner, ranges) : ranges->of[LZ_SELF];
            add_supply(self, shape_of(story, LZ_REALM_BELIEF, holder, &effect->pattern, ranges));
        }
    }
}

static void supply_passage(lz_prospects *self, const lz_passage *passage)
{
    supply_effects(self, passage, &passage->makes);
    supply_effects(self, passage, &passage->otherwise);
    if (passage->concludes != NULL) {
        add_supply(self, shape_of(self->story, LZ_REALM_ARGUMENT, passage->ranges.of[LZ_SELF],
                                  passage->concludes, &passage->ranges));
    }
}

static void note_engine_facts(lz_prospects *self)
{
    const lz_story *story = self->story;
    const lz_terrain *terrain = &story->terrain;
    self->is_given[story->life.time] = story->life.clock_ms > 0;
    self->is_given[LZ_PREDICATE_ABSENT] = true;
    self->is_given[story->psyches->feeling] = true;
    self->is_given[story->psyches->mood] = true;
    for (uint32_t i = 0; i < story->life.deeds.count; i++) {
        self->is_given[story->life.deeds.items[i].predicate] = true;
    }
    for (uint32_t i = 0; i < terrain->senses.count; i++) {
        self->is_given[terrain->senses.items[i].predicate] = true;
    }
    if (terrain->map != NULL) {
        self->is_given[LZ_PREDICATE_AT] = true;
        self->is_given[terrain->open] = true;
    }
    for (uint32_t role = 0; role < terrain->builds.count; role++) {
        const lz_build *build = &terrain->builds.items[role];
        for (uint32_t i = 0; i < build->lapses.count; i++) {
            const lz_lapse *lapse = &build->lapses.items[i];
            self->is_given[lz_relation_predicate(lapse->belief.head)] |= lapse->reverses;
        }
    }
}

static void note_outside_facts(lz_prospects *self)
{
    const lz_story *story = self->story;
    const lz_psyches *all = story->psyches;
    bool scripts_believe = false;
    for (uint32_t i = 0; i < all->script_files.count; i++) {
        scripts_believe |= strstr(all->script_files.items[i].source->text, "believe") != NULL;
    }
    for (uint32_t i = 0; scripts_believe && i < all->scripted.count; i++) {
        self->is_given[all->scripted.items[i]] = true;
    }
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        const lz_predicate *predicate = &story->predicates.items[i];
        lz_span span = predicate->signature.span;
        bool is_the_games =
            story->external && predicate->known == LZ_NONE &&
            (predicate->visibility == LZ_VISIBLE || predicate->visibility == LZ_SECRET);
        self->is_given[i] |=
            is_the_games || predicate->is_game_stated ||
            (span.source != NULL && lz_line_is_vouched_for(span.source, lz_span_line(span)));
    }
}

static void pass_on(void *context, const lz_pattern *pattern)
{
    ((lz_prospects *)context)->is_passed_on[lz_relation_predicate(pattern->head)] = true;
}

// A directive comes with its step's needs as beliefs.
static void note_hearsay(lz_prospects *self)
{
    const lz_story *story = self->story;
    for (uint32_t i = 0; i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        for (uint32_t shared = 0; shared < action->sharing.count; shared++) {
            self->is_passed_on[action->sharing.predicates[shared]] = true;
        }
        if (story->plot != NULL) {
            lz_condition_visit(&action->true_needs, pass_on, self);
        }
    }
}

lz_prospects *lz_prospects_create(const lz_story *story, const lz_passages *passages, bool trusting)
{
    lz_prospects *self = lz_alloc(1, sizeof *self);
    self->story = story;
    self->by_relation = lz_alloc(2 * (size_t)story->predicates.count, sizeof *self->by_relation);
    self->is_given = lz_alloc(story->predicates.count, sizeof *self->is_given);
    self->is_passed_on = lz_alloc(story->predicates.count, sizeof *self->is_passed_on);
    note_engine_facts(self);
    note_outside_facts(self);
    note_hearsay(self);
    bool *applies = lz_alloc(passages->count, sizeof *applies);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = 0; i < passages->count; i++) {
            const lz_passage *each = &passages->items[i];
            if (!applies[i] &&
                (trusting ||
                 (!lz_prospects_obstacle(self, LZ_REALM_TRUTH, &each->when_true, &each->ranges) &&
                  !lz_prospects_obstacle(self, each->held_in, &each->when_held, &each->ranges)))) {
                applies[i] = grew = true;
                supply_passage(self, each);
            }
        }
    }
    free(applies);
    return self;
}

void lz_prospects_destroy(lz_prospects **prospects)
{
    lz_prospects *self = *prospects;
    if (self == NULL) {
        return;
    }
    for (uint32_t i = 0; i < 2 * self->story->predicates.count; i++) {
        LZ_FREE(&self->by_relation[i]);
    }
    lz_symbols_free(&self->supplies);
    free(self->by_relation);
    free(self->is_given);
    free(self->is_passed_on);
    free(self);
    *prospects = NULL;
}
