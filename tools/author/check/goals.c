// Wants that no plan can meet, and walks that can never arrive.
#include "author/check/review.h"

// The search for something that would bring a want's goal nearer.
typedef struct search {
    const lz_review *review;
    lz_ranges ranges; // The want's.
    const lz_test *test;
    const lz_effects *effects;
    const lz_ranges *effect_ranges;
    bool helps;
} search;

static void weigh_effects(void *context, const lz_pattern *wanted)
{
    search *self = context;
    const lz_story *story = self->review->story;
    for (uint32_t i = 0; i < self->effects->count; i++) {
        const lz_effect *effect = &self->effects->items[i];
        bool adds = effect->kind != LZ_EFFECT_REMOVE && effect->pattern.head == wanted->head;
        bool moves = adds && lz_relation_predicate(wanted->head) == LZ_PREDICATE_AT;
        bool helps =
            lz_relation_predicate(effect->pattern.head) == lz_relation_predicate(wanted->head) &&
            (self->test->kind == LZ_TEST_ABSENT ? !adds || moves : adds);
        uint32_t compared = self->test->kind == LZ_TEST_ABSENT && moves ? 1 : wanted->count;
        for (uint32_t arg = 0; helps && arg < compared; arg++) {
            helps =
                lz_ranges_meet(story, lz_range_of(story, wanted->args[arg], &self->ranges),
                               lz_range_of(story, effect->pattern.args[arg], self->effect_ranges));
        }
        self->helps |= helps;
    }
}

static bool effects_help(const search *base, const lz_condition *goal, const lz_effects *effects,
                         const lz_ranges *ranges)
{
    search self = {base->review, base->ranges, .effects = effects, .effect_ranges = ranges};
    for (uint32_t i = 0; i < goal->count; i++) {
        self.test = &goal->tests[i];
        lz_test_visit(self.test, weigh_effects, &self);
    }
    return self.helps;
}

static lz_ranges ranges_of(const lz_story *story, const lz_scope *scope)
{
    lz_ranges ranges = lz_ranges_of_role(story, LZ_NONE);
    ranges.of[LZ_SELF] = LZ_ANY_RANGE;
    lz_ranges_apply_scope(story, scope, &ranges);
    return ranges;
}

static bool some_rule_helps(search *self, const lz_condition *goal)
{
    const lz_story *story = self->review->story;
    for (uint32_t i = 0; i < story->general_rules.count; i++) {
        const lz_general_rule *rule = &story->general_rules.items[i];
        lz_ranges ranges = ranges_of(story, &rule->scope);
        if (effects_help(self, goal, &rule->makes, &ranges)) {
            return true;
        }
    }
    return false;
}

static void review_means(search *self, const lz_want *want)
{
    const lz_story *story = self->review->story;
    const lz_action *blocked = NULL;
    const lz_test *obstacle = NULL;
    const lz_action *others = NULL;
    for (uint32_t i = 0; i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        lz_ranges ranges = ranges_of(story, &action->scope);
        if (!effects_help(self, &want->goal, &action->makes, &ranges)) {
            continue;
        }
        if (!action->has_performer ||
            !lz_ranges_meet(story, ranges.of[LZ_SELF], self->ranges.of[LZ_SELF])) {
            others = action;
            continue;
        }
        ranges.of[LZ_SELF] = self->ranges.of[LZ_SELF];
        obstacle = lz_prospects_obstacle(self->review->prospects, LZ_REALM_BELIEF, &action->needs,
                                         &ranges);
        if (obstacle == NULL) {
            return;
        }
        blocked = action;
    }
    lz_diags *diags = self->review->diags;
    if (blocked != NULL) {
        lz_diags_warning(diags, want->span,
                         "nothing achieves this goal: '%s' would, but the character can never "
                         "believe that its need '%.*s' is met",
                         blocked->signature.name, (int)obstacle->span.length,
                         lz_span_text(obstacle->span));
    } else if (others != NULL) {
        lz_diags_warning(diags, want->span,
                         "nothing achieves this goal: a character plans only its own actions, and "
                         "'%s' is not one of them",
                         others->signature.name);
    } else {
        lz_diags_warning(diags, want->span,
                         "nothing achieves this goal: no action or general rule brings it about");
    }
}

static void review_want(const lz_review *review, uint32_t role, const lz_want *want)
{
    search self = {review, lz_ranges_of_role(review->story, role)};
    lz_ranges_apply_scope(review->story, &want->scope, &self.ranges);
    lz_ranges_apply_condition(review->story, &want->when, &self.ranges);
    if (!lz_review_condition(review, "nothing achieves this goal", LZ_REALM_BELIEF, &want->goal,
                             &self.ranges) &&
        !some_rule_helps(&self, &want->goal)) {
        review_means(&self, want);
    }
}

void lz_review_wants(const lz_review *review)
{
    const lz_story *story = review->story;
    for (uint32_t index = 0; index < story->roles.count; index++) {
        const lz_role *role = &story->roles.items[index];
        for (uint32_t i = 0; i < role->wants.count; i++) {
            if (LZ_ROLE_STATES(story, role, wants, role->wants.items[i])) {
                review_want(review, index, &story->wants.items[role->wants.items[i]]);
            }
        }
    }
}

void lz_review_walks(const lz_review *review)
{
    const lz_story *story = review->story;
    const lz_terrain *terrain = &story->terrain;
    for (uint32_t i = 0; terrain->map != NULL && i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        lz_value place = action->destination.value;
        if (action->destination.kind != LZ_OPERAND_CONSTANT ||
            !lz_story_is_a(story, place, LZ_KIND_PLACE)) {
            continue;
        }
        lz_term doorway = {lz_relation(terrain->connects, false), {LZ_NOTHING, place}};
        lz_walk doors = lz_store_walk(&story->fixed, &doorway);
        const char *name = lz_symbols_name(&story->object_names, lz_value_object(place));
        if (lz_terrain_area(terrain, place) == LZ_NONE) {
            lz_diags_warning(review->diags, action->signature.span,
                             "this walk can never arrive: '%s' is not on the map; give it a mark "
                             "in the legend",
                             name);
        } else if (terrain->places.count > 1 && !lz_walk_next(&doors)) {
            lz_diags_warning(review->diags, action->signature.span,
                             "this walk can never arrive from another place: no door of the map "
                             "leads into '%s'",
                             name);
        }
    }
}
