#include "argument/compiled.h"

#include <assert.h>
#include <string.h>

lz_delp_rules *lz_delp_rules_create(void)
{
    lz_delp_rules *rules = lz_alloc(1, sizeof *rules);
    LZ_PUSH(&rules->labels, (delp_label){NULL, LZ_NONE});
    return rules;
}

void lz_delp_rules_destroy(lz_delp_rules **rules)
{
    lz_delp_rules *old = *rules;
    if (old == NULL) {
        return;
    }
    for (uint32_t i = 0; i < old->predicates.count; i++) {
        LZ_FREE(&old->predicates.items[i].rules);
        LZ_FREE(&old->predicates.items[i].general_rules);
        LZ_FREE(&old->predicates.items[i].strict_uses);
    }
    for (uint32_t i = 0; i < old->groups.count; i++) {
        LZ_FREE(&old->groups.items[i]);
    }
    LZ_FREE(&old->groups);
    lz_table_free(&old->group_of);
    LZ_FREE(&old->predicates);
    LZ_FREE(&old->list);
    LZ_FREE(&old->labels);
    LZ_FREE(&old->ranks);
    LZ_FREE(&old->strict_heads);
    lz_arena_free(&old->arena);
    free(old);
    *rules = NULL;
}

uint32_t lz_delp_add_predicate(lz_delp_rules *rules, const char *name, uint32_t arity)
{
    assert(arity <= LZ_DELP_MAX_ARITY);
    delp_predicate predicate = {lz_arena_string(&rules->arena, name, strlen(name)), arity};
    LZ_PUSH(&rules->predicates, predicate);
    LZ_PUSH(&rules->predicates, predicate);
    return rules->predicates.count / 2 - 1;
}

uint32_t lz_delp_add_label(lz_delp_rules *rules, const char *name)
{
    delp_label label = {lz_arena_string(&rules->arena, name, strlen(name)), LZ_NONE};
    LZ_PUSH(&rules->labels, label);
    return rules->labels.count - 1;
}

static delp_pattern compile_literal(lz_delp_rules *rules, const lz_delp_literal *literal)
{
    delp_pattern pattern = {.predicate = lz_delp_signed(literal->predicate, literal->negated)};
    assert(pattern.predicate < rules->predicates.count);
    pattern.arity = rules->predicates.items[pattern.predicate].arity;
    pattern.terms =
        lz_arena_copy(&rules->arena, literal->terms, pattern.arity * sizeof *literal->terms);
    for (uint32_t i = 0; i < pattern.arity; i++) {
        assert(!pattern.terms[i].is_variable || pattern.terms[i].value < LZ_DELP_MAX_VARIABLES);
        pattern.variables |= lz_delp_variables_of(pattern.terms[i]);
    }
    return pattern;
}

static const delp_pattern *compile_literals(lz_delp_rules *rules, const lz_delp_literal *literals,
                                            uint32_t count, uint64_t *variables)
{
    delp_pattern *patterns = LZ_NEW(&rules->arena, delp_pattern, count);
    for (uint32_t i = 0; i < count; i++) {
        patterns[i] = compile_literal(rules, &literals[i]);
        *variables |= patterns[i].variables;
    }
    return patterns;
}

static delp_rule compile_rule(lz_delp_rules *rules, const lz_delp_rule *given)
{
    delp_rule rule = {.head = compile_literal(rules, &given->head),
                      .body_count = given->body_count,
                      .assumption_count = given->assumption_count,
                      .comparison_count = given->comparison_count,
                      .defeasible = given->defeasible,
                      .has_self = given->has_self,
                      .label = given->label,
                      .span = given->span};
    rule.variables = rule.head.variables | rule.has_self;
    rule.body = compile_literals(rules, given->body, given->body_count, &rule.variables);
    rule.assumptions =
        compile_literals(rules, given->assumptions, given->assumption_count, &rule.variables);
    rule.comparisons = lz_arena_copy(&rules->arena, given->comparisons,
                                     given->comparison_count * sizeof *given->comparisons);
    for (uint32_t i = 0; i < rule.comparison_count; i++) {
        rule.variables |= lz_delp_variables_of(rule.comparisons[i].left) |
                          lz_delp_variables_of(rule.comparisons[i].right);
    }
    rule.variables &= ~given->wildcards;
    rule.variable_count = rule.variables != 0 ? 64 - (uint32_t)__builtin_clzll(rule.variables) : 0;
    rule.join =
        lz_delp_order_join(&rule, rule.head.variables | rule.has_self, LZ_NONE, &rules->arena);
    return rule;
}

static void index_head(lz_delp_rules *rules, const delp_pattern *head, uint32_t id)
{
    delp_predicate *predicate = &rules->predicates.items[head->predicate];
    LZ_PUSH(&predicate->rules, id);
    if (head->variables != 0 || head->arity == 0) {
        LZ_PUSH(&predicate->general_rules, id);
        return;
    }
    uint32_t constants[LZ_DELP_MAX_ARITY];
    for (uint32_t i = 0; i < head->arity; i++) {
        constants[i] = head->terms[i].value;
    }
    uint64_t key = lz_table_pair(head->predicate, lz_delp_hash_constants(constants, head->arity));
    uint32_t group = lz_table_get(&rules->group_of, key);
    if (group == LZ_NONE) {
        group = rules->groups.count;
        LZ_PUSH(&rules->groups, (lz_ids){0});
        lz_table_put(&rules->group_of, key, group);
    }
    LZ_PUSH(&rules->groups.items[group], id);
}

static void index_strict_rule(lz_delp_rules *rules, uint32_t id)
{
    const delp_rule *rule = &rules->list.items[id];
    delp_predicate *head = &rules->predicates.items[rule->head.predicate];
    if (!head->has_strict_rule) {
        head->has_strict_rule = true;
        LZ_PUSH(&rules->strict_heads, rule->head.predicate);
    }
    uint64_t unbounded = rule->variables & ~(uint64_t)rule->has_self;
    for (uint32_t i = 0; i < rule->body_count; i++) {
        LZ_PUSH(&rules->predicates.items[rule->body[i].predicate].strict_uses, (delp_use){id, i});
        unbounded &= ~rule->body[i].variables;
    }
    rules->has_unbounded_strict |= unbounded != 0;
}

uint32_t lz_delp_add_rule(lz_delp_rules *rules, const lz_delp_rule *rule)
{
    assert(rule->body_count + rule->assumption_count + rule->comparison_count <= LZ_DELP_MAX_BODY);
    assert(rule->defeasible || rule->assumption_count == 0);
    assert(rule->label < rules->labels.count);
    uint32_t id = rules->list.count;
    delp_rule compiled = compile_rule(rules, rule);
    LZ_PUSH(&rules->list, compiled);
    index_head(rules, &compiled.head, id);
    if (!rule->defeasible) {
        index_strict_rule(rules, id);
    }
    return id;
}

static uint32_t rank_of(lz_delp_rules *rules, delp_label *label)
{
    if (label->rank == LZ_NONE) {
        label->rank = rules->ranks.count;
        LZ_RESIZE(&rules->ranks, rules->ranks.count + 1);
    }
    return label->rank;
}

static void place_above(lz_delp_rules *rules, uint32_t high, uint32_t low)
{
    delp_rank gained = rules->ranks.items[low];
    gained.below[low / 64] |= lz_delp_bit(low % 64);
    for (uint32_t rank = 0; rank < rules->ranks.count; rank++) {
        if (rank == high || lz_delp_outranks(rules, rank, high)) {
            for (uint32_t i = 0; i < LZ_COUNT(gained.below); i++) {
                rules->ranks.items[rank].below[i] |= gained.below[i];
            }
        }
    }
}

lz_delp_ranking lz_delp_prefer(lz_delp_rules *rules, uint32_t better, uint32_t worse)
{
    assert(better > 0 && better < rules->labels.count && worse > 0 && worse < rules->labels.count);
    delp_label *high = &rules->labels.items[better];
    delp_label *low = &rules->labels.items[worse];
    if (better == worse || lz_delp_outranks(rules, low->rank, high->rank)) {
        return LZ_DELP_RANK_CYCLE;
    }
    if (rules->ranks.count + (high->rank == LZ_NONE) + (low->rank == LZ_NONE) >
        LZ_DELP_MAX_RANKED) {
        return LZ_DELP_RANK_FULL;
    }
    uint32_t high_rank = rank_of(rules, high);
    uint32_t low_rank = rank_of(rules, low);
    if (!lz_delp_outranks(rules, high_rank, low_rank)) {
        place_above(rules, high_rank, low_rank);
    }
    return LZ_DELP_RANKED;
}
