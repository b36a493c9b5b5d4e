// Works out, predicate by predicate, what an assumption or a plan can depend on. A mind thinks
// again only when one of those changes, and sends only those.
#include "story/reader/parser.h"

typedef struct closure {
    bool *reached; // By predicate.
    lz_ids predicates;
    bool touched; // Set by `note_touch`.
} closure;

static void reach_pattern(void *context, const lz_pattern *pattern)
{
    closure *set = context;
    uint32_t predicate = lz_relation_predicate(pattern->head);
    if (!set->reached[predicate]) {
        set->reached[predicate] = true;
        LZ_PUSH(&set->predicates, predicate);
    }
}

static void note_touch(void *context, const lz_pattern *pattern)
{
    closure *set = context;
    set->touched |= set->reached[lz_relation_predicate(pattern->head)];
}

static lz_ids finish(closure *set)
{
    free(set->reached);
    lz_ids_sort_unique(&set->predicates);
    return set->predicates;
}

// A strict rule also matters when it only reads what is reached, as that is how two literals come
// to disagree; and whenever its head can be contradicted, as that unsettles every answer.
static bool rule_matters(const lz_parser *parser, const lz_rule *rule, closure *set)
{
    set->touched = false;
    note_touch(set, &rule->head);
    if (rule->strict) {
        lz_condition_visit(&rule->body, note_touch, set);
        set->touched |=
            lz_ids_find(&parser->asserted, lz_relation_opposite(rule->head.head)) != LZ_NONE;
    }
    return set->touched;
}

static lz_reach reach_of_assumption(const lz_parser *parser, const lz_role *role,
                                    const lz_pattern *assumption)
{
    const lz_story *story = parser->story;
    closure set = {lz_alloc(story->predicates.count, sizeof *set.reached)};
    lz_ids waiting = {0};
    lz_words_append(&waiting, role->rules.items, role->rules.count);
    for (uint32_t i = 0; i < story->rules.count; i++) {
        if (story->rules.items[i].rule_set != LZ_NONE) {
            LZ_PUSH(&waiting, i);
        }
    }
    lz_reach reach = {0};
    reach_pattern(&set, assumption);
    for (uint32_t before = 0; before < set.predicates.count;) {
        before = set.predicates.count;
        for (uint32_t i = waiting.count; i-- > 0;) {
            const lz_rule *rule = &story->rules.items[waiting.items[i]];
            if (!rule_matters(parser, rule, &set)) {
                continue;
            }
            reach_pattern(&set, &rule->head);
            lz_condition_visit(&rule->body, reach_pattern, &set);
            if (rule->rule_set != LZ_NONE) {
                reach_pattern(&set, &(lz_pattern){lz_relation(LZ_PREDICATE_RULES, false)});
            }
            LZ_PUSH(&reach.rules, waiting.items[i]);
            waiting.items[i] = waiting.items[--waiting.count];
        }
    }
    LZ_FREE(&waiting);
    lz_ids_sort_unique(&reach.rules);
    reach.predicates = finish(&set);
    return reach;
}

// If the effects change anything reached, what their amounts read is reached too.
static bool effects_matter(const lz_effects *effects, closure *set)
{
    bool matter = false;
    for (const lz_effect *effect = effects->items; effect < effects->items + effects->count;
         effect++) {
        if (set->reached[lz_relation_predicate(effect->pattern.head)]) {
            lz_expression_visit(effect->amount, reach_pattern, set);
            matter = true;
        }
    }
    return matter;
}

// A walk can fail for what the walker believes of doors and of where things are.
static void reach_route(const lz_story *story, const lz_action *action, closure *set)
{
    if (action->destination.kind != LZ_OPERAND_ANY) {
        reach_pattern(set, &(lz_pattern){lz_relation(story->terrain.open, false)});
        reach_pattern(set, &(lz_pattern){lz_relation(LZ_PREDICATE_AT, false)});
    }
}

// A planner tries every object for a parameter, but cannot try every number.
static void warn_of_free_numbers(lz_diags *diags, const lz_action *action)
{
    uint32_t mentioned = 0;
    for (uint32_t i = 0; i < action->needs.count; i++) {
        const lz_test *test = &action->needs.tests[i];
        mentioned |= test->kind == LZ_TEST_PRESENT ? lz_pattern_variables(&test->pattern) : 0;
    }
    for (uint32_t i = 0; diags != NULL && i < action->signature.arity; i++) {
        if (action->signature.kinds[i] == LZ_KIND_NUMBER && (mentioned >> i & 1) == 0) {
            lz_diags_warning(diags, action->signature.span,
                             "no plan will use '%s', as nothing says what '%s' may be; bind it "
                             "with a fact in 'needs'",
                             action->signature.name, action->scope.items[i].name);
        }
    }
}

lz_ids lz_want_reach(const lz_story *story, const lz_role *role, const lz_want *want,
                     lz_diags *diags)
{
    closure set = {lz_alloc(story->predicates.count, sizeof *set.reached)};
    lz_condition_visit(&want->goal, reach_pattern, &set);
    for (uint32_t before = 0; before < set.predicates.count;) {
        before = set.predicates.count;
        for (const lz_action *action = story->actions.items;
             action < story->actions.items + story->actions.count; action++) {
            if (action->has_performer &&
                lz_kind_within(story, role->kind, action->signature.kinds[0]) &&
                effects_matter(&action->makes, &set)) {
                warn_of_free_numbers(diags, action);
                lz_condition_visit(&action->needs, reach_pattern, &set);
                lz_condition_visit(&action->succeeds_if, reach_pattern, &set);
                reach_route(story, action, &set);
            }
        }
        for (uint32_t i = 0; i < story->general_rules.count; i++) {
            if (effects_matter(&story->general_rules.items[i].makes, &set)) {
                lz_condition_visit(&story->general_rules.items[i].condition, reach_pattern, &set);
            }
        }
    }
    return finish(&set);
}

static void add_calling(const lz_parser *parser, lz_role *role, uint32_t index)
{
    const lz_supertask *supertask = &parser->story->supertasks.items[index];
    lz_calling calling = {index};
    for (uint32_t i = 0; i < supertask->assumptions.count; i++) {
        LZ_PUSH(&calling.reach,
                reach_of_assumption(parser, role, &supertask->assumptions.items[i]));
    }
    LZ_PUSH(&role->callings, calling);
}

void lz_find_reach(lz_parser *parser, lz_role *role)
{
    const lz_story *story = parser->story;
    lz_pattern pursued = role->pursues;
    for (const lz_role *owner = role; owner != NULL;
         owner = owner->parent != LZ_NONE ? &story->roles.items[owner->parent] : NULL) {
        for (uint32_t i = 0; i < owner->supertasks.count; i++) {
            add_calling(parser, role, owner->supertasks.items[i]);
        }
    }
    lz_role_pursue(role, &pursued);
    for (uint32_t i = 0; i < role->wants.count; i++) {
        LZ_PUSH(
            &role->want_reach,
            lz_want_reach(story, role, &story->wants.items[role->wants.items[i]], parser->diags));
    }
}
