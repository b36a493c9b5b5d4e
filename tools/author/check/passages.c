#include "author/check/passages.h"

#include "story/plot.h"
#include "story/psyche.h"

lz_range lz_range_of(const lz_story *story, lz_operand operand, const lz_ranges *ranges)
{
    if (operand.kind != LZ_OPERAND_CONSTANT) {
        return operand.kind == LZ_OPERAND_VARIABLE ? ranges->of[operand.value] : LZ_ANY_RANGE;
    }
    uint32_t object = lz_value_object(operand.value);
    return (lz_range){operand.value,
                      object != LZ_NONE ? story->objects.items[object].kind : LZ_KIND_NUMBER};
}

bool lz_ranges_meet(const lz_story *story, lz_range first, lz_range second)
{
    if (first.value != LZ_NOTHING && second.value != LZ_NOTHING) {
        return first.value == second.value;
    }
    return first.kind == LZ_NONE || second.kind == LZ_NONE ||
           (second.value == LZ_NOTHING && lz_kind_within(story, first.kind, second.kind)) ||
           (first.value == LZ_NOTHING && lz_kind_within(story, second.kind, first.kind));
}

static void narrow(const lz_story *story, lz_range *range, uint32_t kind)
{
    if (kind != LZ_NONE && range->value == LZ_NOTHING &&
        (range->kind == LZ_NONE || lz_kind_within(story, kind, range->kind))) {
        range->kind = kind;
    }
}

void lz_ranges_apply_scope(const lz_story *story, const lz_scope *scope, lz_ranges *ranges)
{
    for (uint32_t i = 0; i < scope->count; i++) {
        narrow(story, &ranges->of[i], scope->items[i].kind);
    }
}

static void apply_pattern(const lz_story *story, const lz_pattern *pattern, const uint32_t *kinds,
                          uint32_t count, lz_ranges *ranges)
{
    for (uint32_t i = 0; i < pattern->count && i < count; i++) {
        if (pattern->args[i].kind == LZ_OPERAND_VARIABLE) {
            narrow(story, &ranges->of[pattern->args[i].value], kinds[i]);
        }
    }
}

void lz_ranges_apply_condition(const lz_story *story, const lz_condition *condition,
                               lz_ranges *ranges)
{
    for (uint32_t i = 0; i < condition->count; i++) {
        const lz_test *test = &condition->tests[i];
        if (test->kind == LZ_TEST_PRESENT) {
            const lz_predicate *predicate = lz_story_predicate(story, test->pattern.head);
            const lz_signature *signature = &predicate->signature;
            apply_pattern(story, &test->pattern,
                          predicate->kind != LZ_NONE ? &predicate->kind : signature->kinds,
                          signature->arity, ranges);
        }
    }
}

static lz_ranges open_ranges(void)
{
    lz_ranges ranges;
    for (uint32_t i = 0; i < LZ_VARIABLES_MAX; i++) {
        ranges.of[i] = LZ_ANY_RANGE;
    }
    return ranges;
}

lz_ranges lz_ranges_of_role(const lz_story *story, uint32_t role)
{
    lz_ranges ranges = open_ranges();
    ranges.of[LZ_SELF].kind = role != LZ_NONE ? story->roles.items[role].kind : LZ_KIND_CHARACTER;
    for (uint32_t object = 0; role != LZ_NONE && object < story->named_objects; object++) {
        if (story->objects.items[object].role == role) {
            ranges.of[LZ_SELF].value = lz_object_value(object);
        }
    }
    return ranges;
}

typedef struct listing {
    const lz_story *story;
    lz_passages passages;
    lz_ranges ranges; // For the clauses that are being added.
} listing;

// `scope` may be NULL.
static void add(listing *self, const lz_scope *scope, lz_passage passage)
{
    passage.ranges = self->ranges;
    if (scope != NULL) {
        lz_ranges_apply_scope(self->story, scope, &passage.ranges);
    }
    lz_ranges_apply_condition(self->story, &passage.when_true, &passage.ranges);
    lz_ranges_apply_condition(self->story, &passage.when_held, &passage.ranges);
    LZ_PUSH(&self->passages, passage);
}

static void add_belief_test(listing *self, const char *fate, lz_condition when)
{
    add(self, NULL, (lz_passage){fate, .when_held = when, .held_in = LZ_REALM_BELIEF});
}

static void add_world(listing *self)
{
    const lz_story *story = self->story;
    self->ranges = open_ranges();
    for (uint32_t i = 0; i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        add(self, &action->scope,
            (lz_passage){"this action can never happen", .when_true = action->true_needs,
                         .makes = action->makes, .otherwise = action->otherwise,
                         .is_performed = action->has_performer});
        add(self, &action->scope,
            (lz_passage){"this action can never succeed", .when_true = action->succeeds_if});
    }
    for (uint32_t i = 0; i < story->general_rules.count; i++) {
        const lz_general_rule *rule = &story->general_rules.items[i];
        add(self, &rule->scope,
            (lz_passage){rule->ending != NULL ? "this ending can never be reached"
                                              : "this rule can never fire",
                         .when_true = rule->condition, .makes = rule->makes});
    }
    for (uint32_t i = 0; i < story->scenarios.count; i++) {
        const lz_scenario *scenario = &story->scenarios.items[i];
        for (uint32_t cue = 0; cue < scenario->cues.count; cue++) {
            add(self, NULL, (lz_passage){.makes = scenario->cues.items[cue].makes});
        }
    }
}

static void add_plot(listing *self, const lz_plot *plot)
{
    self->ranges = open_ranges();
    for (uint32_t i = 0; i < plot->step_count; i++) {
        add(self, NULL, (lz_passage){"this cue never comes", .when_true = plot->steps[i].cue});
    }
    for (uint32_t i = 0; i < plot->outcome_count; i++) {
        add(self, &plot->outcomes[i].scope,
            (lz_passage){"nothing achieves this outcome",
                         .when_true = plot->outcomes[i].condition});
    }
}

static void add_lesson(listing *self, const lz_lesson *lesson)
{
    const lz_story *story = self->story;
    const lz_signature *action = &story->actions.items[lesson->action.head].signature;
    self->ranges = lz_ranges_of_role(story, LZ_NONE);
    apply_pattern(story, &lesson->action, action->kinds, action->arity, &self->ranges);
    lz_ranges_apply_condition(story, &lesson->when, &self->ranges);
    if (lesson->audience == LZ_AUDIENCE_ONE) {
        self->ranges.of[LZ_SELF] = lz_range_of(story, lesson->who, &self->ranges);
    }
    add(self, NULL,
        (lz_passage){"this is never learnt", .when_true = lesson->when,
                     .when_held = lesson->if_believed, .held_in = LZ_REALM_BELIEF,
                     .makes = lesson->learns, .made_in = LZ_REALM_BELIEF});
}

static void add_rule(listing *self, const lz_rule *rule)
{
    add(self, &rule->scope,
        (lz_passage){"this rule can never fire", .when_held = rule->body,
                     .held_in = LZ_REALM_ARGUMENT, .made_in = LZ_REALM_ARGUMENT,
                     .concludes = &rule->head});
}

static void add_routine(listing *self, const lz_routine *routine)
{
    add_belief_test(self, "this routine can never begin", routine->lasts);
    for (uint32_t i = 0; i < routine->bids.count; i++) {
        add_belief_test(self, "this bid is never made", routine->bids.items[i].when);
    }
    for (uint32_t i = 0; i < routine->goals.count; i++) {
        add_belief_test(self, "this goal is always passed over", routine->goals.items[i].when);
    }
}

// An inherited clause is weighed with the role that states it, whose `Self` covers every heir.
static void add_deciders(listing *self, const lz_role *role)
{
    const lz_story *story = self->story;
    for (uint32_t i = 0; i < role->rules.count; i++) {
        if (LZ_ROLE_STATES(story, role, rules, role->rules.items[i])) {
            add_rule(self, &story->rules.items[role->rules.items[i]]);
        }
    }
    for (uint32_t i = 0; i < role->reflexes.count; i++) {
        if (LZ_ROLE_STATES(story, role, reflexes, role->reflexes.items[i])) {
            add_belief_test(self, "this reflex can never fire",
                            story->reflexes.items[role->reflexes.items[i]].when);
        }
    }
    for (uint32_t i = 0; i < role->wants.count; i++) {
        if (LZ_ROLE_STATES(story, role, wants, role->wants.items[i])) {
            add_belief_test(self, "this want can never arise",
                            story->wants.items[role->wants.items[i]].when);
        }
    }
    for (uint32_t i = 0; i < role->routines.count; i++) {
        if (LZ_ROLE_STATES(story, role, routines, role->routines.items[i])) {
            add_routine(self, &story->life.routines.items[role->routines.items[i]]);
        }
    }
}

static void add_senses(listing *self, const lz_build *build)
{
    const lz_terrain *terrain = &self->story->terrain;
    for (uint32_t i = 0; i < build->senses.count; i++) {
        const lz_sense *sense = &terrain->senses.items[build->senses.items[i]];
        for (uint32_t rule = 0; rule < sense->rules.count; rule++) {
            add(self, NULL,
                (lz_passage){"this rule of the sense never applies",
                             .when_true = sense->rules.items[rule].when,
                             .makes = sense->rules.items[rule].effects,
                             .made_in = LZ_REALM_BELIEF});
        }
    }
}

static void add_role(listing *self, uint32_t index)
{
    const lz_story *story = self->story;
    const lz_role *role = &story->roles.items[index];
    const lz_psyche *psyche = lz_psyche_of(story, role);
    uint32_t inherited =
        role->parent != LZ_NONE ? story->psyches->roles.items[role->parent].shifts.count : 0;
    self->ranges = lz_ranges_of_role(story, index);
    add_deciders(self, role);
    for (uint32_t i = 0; i < role->believes.count; i++) {
        add(self, NULL, (lz_passage){.makes = role->believes.items[i], .made_in = LZ_REALM_BELIEF});
    }
    for (uint32_t i = 0; i + inherited < psyche->shifts.count; i++) {
        add_belief_test(self, "this line is never in force", psyche->shifts.items[i].when);
    }
    if (index < story->terrain.builds.count) {
        add_senses(self, &story->terrain.builds.items[index]);
    }
}

static void add_memories(listing *self, const lz_psyches *all)
{
    for (uint32_t i = 0; i < all->appraisals.count; i++) {
        self->ranges = lz_ranges_of_role(self->story, all->appraisals.items[i].role);
        add_belief_test(self, "this is never felt", all->appraisals.items[i].when);
    }
    for (uint32_t i = 0; i < all->scenes.count; i++) {
        self->ranges = lz_ranges_of_role(self->story, all->scenes.items[i].role);
        add_belief_test(self, "this scene is never recognised", all->scenes.items[i].relations);
    }
    for (uint32_t i = 0; i < all->episodes.count; i++) {
        self->ranges = lz_ranges_of_role(self->story, all->episodes.items[i].role);
        add_belief_test(self, "this memory is never recalled", all->episodes.items[i].when);
    }
}

lz_passages lz_passages_of(const lz_story *story)
{
    listing self = {story};
    add_world(&self);
    if (story->plot != NULL) {
        add_plot(&self, story->plot);
    }
    for (uint32_t i = 0; i < story->lessons.count; i++) {
        add_lesson(&self, &story->lessons.items[i]);
    }
    self.ranges = lz_ranges_of_role(story, LZ_NONE);
    for (uint32_t i = 0; i < story->rules.count; i++) {
        if (story->rules.items[i].rule_set != LZ_NONE) {
            add_rule(&self, &story->rules.items[i]);
        }
    }
    for (uint32_t role = 0; role < story->roles.count; role++) {
        add_role(&self, role);
    }
    add_memories(&self, story->psyches);
    return self.passages;
}
