// Conditions that can never hold, and rules that no question reaches.
#include "author/check/review.h"

static const char *reason_for(const lz_review *review, lz_realm realm, const lz_pattern *fact,
                              const lz_ranges *ranges)
{
    const lz_predicate *predicate = lz_story_predicate(review->story, fact->head);
    if (predicate->kind != LZ_NONE) {
        return "is a kind that has no such object";
    }
    if (lz_prospects_allow(review->on_trust, realm, fact, ranges)) {
        return "comes only from what can never happen itself";
    }
    if (predicate->visibility == LZ_CONCLUDED) {
        return "of these arguments is concluded by none of the character's rules";
    }
    if (predicate->visibility == LZ_BELIEF) {
        return "is a belief that no such character can come by; give it with 'believes', an 'on' "
               "rule "
               "or a 'knows' effect";
    }
    if (lz_prospects_allow(review->on_trust, LZ_REALM_TRUTH, fact, ranges)) {
        return "is another's secret, which no such character is ever told; add an 'on' rule "
               "or a 'knows' effect, or declare it 'visible'";
    }
    lz_pattern opposite = *fact;
    opposite.head = lz_relation_opposite(fact->head);
    if (lz_relation_negated(fact->head) &&
        lz_prospects_allow(review->on_trust, realm, &opposite, ranges)) {
        return "is stated by no effect; '~' means known to be false, and 'not' means absent";
    }
    return "of these arguments is not true at the start, and no effect makes it so";
}

bool lz_review_fact(const lz_review *review, const char *fate, lz_span span, lz_realm realm,
                    const lz_pattern *fact, const lz_ranges *ranges)
{
    if (lz_prospects_allow(review->prospects, realm, fact, ranges)) {
        return false;
    }
    lz_diags_warning(review->diags, span, "%s: '%s%s' %s", fate,
                     lz_relation_negated(fact->head) ? "~" : "",
                     lz_story_predicate(review->story, fact->head)->signature.name,
                     reason_for(review, realm, fact, ranges));
    return true;
}

bool lz_review_condition(const lz_review *review, const char *fate, lz_realm realm,
                         const lz_condition *condition, const lz_ranges *ranges)
{
    const lz_test *test = lz_prospects_obstacle(review->prospects, realm, condition, ranges);
    if (test != NULL && lz_test_is_comparison(test)) {
        lz_diags_warning(review->diags, test->span,
                         "%s: this is always false, as a quantity that is never %s is 0", fate,
                         realm == LZ_REALM_TRUTH ? "set" : "set or learnt");
    } else if (test != NULL) {
        lz_review_fact(review, fate, test->span, realm, &test->pattern, ranges);
    }
    return test != NULL;
}

void lz_review_passages(const lz_review *review, const lz_passages *passages)
{
    const lz_story *story = review->story;
    for (uint32_t i = 0; i < passages->count; i++) {
        const lz_passage *each = &passages->items[i];
        if (each->fate != NULL && !lz_review_condition(review, each->fate, LZ_REALM_TRUTH,
                                                       &each->when_true, &each->ranges)) {
            lz_review_condition(review, each->fate, each->held_in, &each->when_held, &each->ranges);
        }
    }
    lz_ranges anyone = lz_ranges_of_role(story, LZ_NONE);
    for (uint32_t i = 0; i < story->life.handlers.count; i++) {
        const lz_handler *handler = &story->life.handlers.items[i];
        lz_review_fact(review, "this handler can never fire", handler->span, LZ_REALM_BELIEF,
                       &handler->belief, &anyone);
    }
}

// With no argument for it, an assumption is at best undecided.
static void review_supertask(const lz_review *review, uint32_t role, const lz_supertask *supertask)
{
    lz_ranges ranges = lz_ranges_of_role(review->story, role);
    for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
        const lz_behavior *behavior = &supertask->behaviors.items[i];
        for (uint32_t bit = 0; bit < supertask->assumptions.count; bit++) {
            if ((behavior->assumptions >> bit & 1) != 0) {
                lz_review_fact(review, "this behaviour is never warranted", behavior->span,
                               LZ_REALM_ARGUMENT, &supertask->assumptions.items[bit], &ranges);
            }
        }
    }
}

// A game that owns the world sets characters on supertasks as it goes.
static void review_supertasks(const lz_review *review)
{
    const lz_story *story = review->story;
    lz_ids pursued = {0};
    for (uint32_t role = 0; role < story->roles.count; role++) {
        LZ_PUSH(&pursued, story->roles.items[role].pursues.head);
    }
    for (uint32_t role = 0; role < story->roles.count; role++) {
        const lz_ids *own = &story->roles.items[role].supertasks;
        for (uint32_t i = 0; i < own->count; i++) {
            const lz_supertask *supertask = &story->supertasks.items[own->items[i]];
            review_supertask(review, role, supertask);
            if (!story->external && lz_ids_find(&pursued, own->items[i]) == LZ_NONE) {
                lz_diags_warning(review->diags, supertask->signature.span,
                                 "no character pursues this supertask; add 'pursues %s' to one",
                                 supertask->signature.name);
            }
        }
    }
    LZ_FREE(&pursued);
}

static void note_reached_rules(const lz_calling *calling, bool *is_reached)
{
    for (uint32_t i = 0; i < calling->reach.count; i++) {
        const lz_ids *rules = &calling->reach.items[i].rules;
        for (uint32_t rule = 0; rule < rules->count; rule++) {
            is_reached[rules->items[rule]] = true;
        }
    }
}

static bool *list_reached_rules(const lz_story *story)
{
    bool *is_reached = lz_alloc(story->rules.count, sizeof *is_reached);
    for (uint32_t role = 0; role < story->roles.count; role++) {
        for (uint32_t i = 0; i < story->roles.items[role].callings.count; i++) {
            note_reached_rules(&story->roles.items[role].callings.items[i], is_reached);
        }
    }
    return is_reached;
}

void lz_review_arguments(const lz_review *review)
{
    const lz_story *story = review->story;
    review_supertasks(review);
    bool *is_reached = list_reached_rules(story);
    lz_ranges anyone = lz_ranges_of_role(story, LZ_NONE);
    for (uint32_t i = 0; i < story->rules.count; i++) {
        const lz_rule *rule = &story->rules.items[i];
        lz_pattern holding = {lz_relation(LZ_PREDICATE_RULES, false),
                              1,
                              {{LZ_OPERAND_CONSTANT, lz_number_value(rule->rule_set)}}};
        if (rule->rule_set != LZ_NONE &&
            !lz_prospects_allow(review->prospects, LZ_REALM_BELIEF, &holding, &anyone)) {
            lz_diags_warning(review->diags, rule->span,
                             "this rule can never fire: no character holds or learns 'rules %s'",
                             lz_symbols_name(&story->rule_sets, rule->rule_set));
        } else if (!is_reached[i]) {
            lz_diags_warning(
                review->diags, rule->span,
                "this rule can never fire: rules answer the assumptions of supertasks, "
                "and none depends on '%s'",
                lz_story_predicate(story, rule->head.head)->signature.name);
        }
    }
    free(is_reached);
}
