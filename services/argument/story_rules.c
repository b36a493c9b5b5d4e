#include "argument/story_rules.h"

#include "story/writing.h"

typedef struct translation {
    const lz_story *story;
    uint32_t variable_count; // The story's own, and then one for each `_`.
    lz_delp_rule rule;
    lz_delp_literal body[LZ_TESTS_MAX];
    lz_delp_literal assumptions[LZ_TESTS_MAX];
    lz_delp_comparison comparisons[LZ_TESTS_MAX];
    lz_delp_term terms[(LZ_TESTS_MAX + 1) * LZ_ARITY_MAX];
    uint32_t term_count;
    uint64_t in_assumptions; // Variables.
    uint64_t elsewhere;
} translation;

static uint32_t arity_of(const lz_predicate *predicate)
{
    return predicate->signature.arity + predicate->is_quantity;
}

static lz_delp_term translate_operand(translation *made, lz_operand operand, uint64_t *variables)
{
    if (operand.kind == LZ_OPERAND_CONSTANT) {
        return (lz_delp_term){operand.value, false};
    }
    uint32_t variable = operand.kind == LZ_OPERAND_ANY ? made->variable_count++ : operand.value;
    variable %= LZ_DELP_MAX_VARIABLES; // Too many are reported once the rule is done.
    *variables |= (uint64_t)1 << variable;
    return (lz_delp_term){variable, true};
}

static lz_delp_literal translate_pattern(translation *made, const lz_pattern *pattern,
                                         uint64_t *variables)
{
    lz_delp_literal literal = {lz_relation_predicate(pattern->head),
                               lz_relation_negated(pattern->head), made->terms + made->term_count};
    for (uint32_t i = 0; i < arity_of(lz_story_predicate(made->story, pattern->head)); i++) {
        made->terms[made->term_count++] = translate_operand(made, pattern->args[i], variables);
    }
    return literal;
}

static void translate_test(translation *made, const lz_test *test)
{
    static const lz_delp_operator operators[] = {
        [LZ_TEST_EQUAL] = LZ_DELP_EQUAL,     [LZ_TEST_UNEQUAL] = LZ_DELP_UNEQUAL,
        [LZ_TEST_LESS] = LZ_DELP_LESS,       [LZ_TEST_LESS_EQUAL] = LZ_DELP_AT_MOST,
        [LZ_TEST_GREATER] = LZ_DELP_GREATER, [LZ_TEST_GREATER_EQUAL] = LZ_DELP_AT_LEAST,
    };
    lz_delp_rule *rule = &made->rule;
    if (test->kind == LZ_TEST_PRESENT) {
        made->body[rule->body_count++] = translate_pattern(made, &test->pattern, &made->elsewhere);
    } else if (test->kind == LZ_TEST_ABSENT) {
        made->assumptions[rule->assumption_count++] =
            translate_pattern(made, &test->pattern, &made->in_assumptions);
    } else {
        lz_delp_comparison *comparison = &made->comparisons[rule->comparison_count++];
        comparison->test = operators[test->kind];
        comparison->left = translate_operand(made, test->left->operand, &made->elsewhere);
        comparison->right = translate_operand(made, test->right->operand, &made->elsewhere);
    }
}

static void add_rule(lz_delp_rules *rules, const lz_story *story, const lz_rule *given,
                     uint32_t label, lz_diags *diags)
{
    translation made = {story, given->scope.count > 0 ? given->scope.count : 1};
    made.elsewhere = 1U << LZ_SELF;
    made.rule = (lz_delp_rule){.defeasible = !given->strict,
                               .body = made.body,
                               .assumptions = made.assumptions,
                               .comparisons = made.comparisons,
                               .has_self = true,
                               .label = label,
                               .span = given->span};
    made.rule.head = translate_pattern(&made, &given->head, &made.elsewhere);
    for (uint32_t i = 0; i < given->body.count; i++) {
        translate_test(&made, &given->body.tests[i]);
    }
    made.rule.wildcards = made.in_assumptions & ~made.elsewhere;
    if (made.variable_count > LZ_DELP_MAX_VARIABLES) {
        lz_diags_error(diags, given->span, "a rule may have at most %d variables and '_'; split it",
                       LZ_DELP_MAX_VARIABLES);
    } else {
        lz_delp_add_rule(rules, &made.rule);
    }
}

static uint32_t label_of(lz_delp_rules *rules, const lz_rule *rule, uint32_t *label)
{
    if (*label == 0) {
        *label = lz_delp_add_label(rules, rule->label != NULL ? rule->label : "");
    }
    return *label;
}

// A story ranks rules and not labels, so each ranked rule gets a label of its own.
static void add_preferences(lz_delp_rules *rules, const lz_story *story, uint32_t *labels,
                            lz_diags *diags)
{
    for (uint32_t i = 0; i < story->preferences.count; i++) {
        lz_preference preference = story->preferences.items[i];
        const lz_rule *stronger = &story->rules.items[preference.stronger];
        const lz_rule *weaker = &story->rules.items[preference.weaker];
        uint32_t better = label_of(rules, stronger, &labels[preference.stronger]);
        uint32_t worse = label_of(rules, weaker, &labels[preference.weaker]);
        if (lz_delp_prefer(rules, better, worse) == LZ_DELP_RANK_FULL) {
            lz_diags_error(diags, stronger->span, "a story may rank at most %d rules",
                           LZ_DELP_MAX_RANKED);
            return;
        }
    }
}

lz_delp_rules *lz_delp_story_rules(const lz_story *story, lz_diags *diags)
{
    lz_delp_rules *rules = lz_delp_rules_create();
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        const lz_predicate *predicate = &story->predicates.items[i];
        lz_delp_add_predicate(rules, predicate->signature.name, arity_of(predicate));
    }
    uint32_t *labels = lz_alloc(story->rules.count, sizeof *labels);
    add_preferences(rules, story, labels, diags);
    for (uint32_t i = 0; i < story->rules.count; i++) {
        add_rule(rules, story, &story->rules.items[i], labels[i], diags);
    }
    free(labels);
    return rules;
}

static bool order_values(const void *context, uint32_t left, uint32_t right, int *sign)
{
    (void)context;
    *sign = lz_order(lz_value_number(left), lz_value_number(right));
    return lz_value_is_number(left) && lz_value_is_number(right);
}

static void write_fact(const void *context, uint32_t predicate, bool negated, uint32_t known,
                       const uint32_t *constants, lz_text *out)
{
    const lz_story *story = context;
    lz_term fact = {.head = lz_relation(predicate, negated)};
    for (uint32_t i = 0; i < arity_of(&story->predicates.items[predicate]); i++) {
        fact.args[i] = known >> i & 1 ? constants[i] : LZ_NOTHING;
    }
    lz_write_fact(out, story, &fact);
}

lz_delp_constants lz_delp_story_constants(const lz_story *story)
{
    return (lz_delp_constants){
        .context = story, .order = order_values, .write_literal = write_fact};
}
