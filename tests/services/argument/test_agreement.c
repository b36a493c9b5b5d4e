// The solver against the brute-force one, on seeded random programs. LAZZI_SEEDS sets how many of
// each kind, for a longer run.
#include "base/numbers.h"
#include "base/random.h"
#include "brute.h"
#include "loaded.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_CLAUSES = 20,
    MOST_BODY = 3,
    VARIABLES = 3,
    FIRST_VARIABLE = 10, // Terms below this are constants.
    DEFAULT_SEEDS = LZ_EFFORT(1500, 500),
};

typedef struct family {
    const char *name;
    const char *arities; // A digit for each predicate.
    uint32_t constants;
    uint32_t facts;
    uint32_t rules;
    uint32_t strict_percent;
    bool extensions; // Default negation and ranks.
} family;

typedef struct literal {
    uint32_t predicate;
    bool negated;
    bool assumed;
    uint32_t terms[2];
} literal;

typedef struct clause {
    literal head;
    literal body[MOST_BODY];
    uint32_t body_count;
    bool defeasible;
    uint32_t label;
    const char *test; // Between the two terms, or NULL.
    uint32_t compared[2];
} clause;

typedef struct sample {
    const family *kind;
    uint64_t seed;
    lz_rng rng;
    clause clauses[MOST_CLAUSES];
    uint32_t count;
    bool chained; // Label 1 > 2 > 3, rather than 1 > 2 and 1 > 3.
} sample;

typedef struct tally {
    uint32_t solved;
    uint32_t contradictory;
    uint32_t answers[3];
} tally;

static uint32_t arity_of(const family *kind, uint32_t predicate)
{
    return (uint32_t)(kind->arities[predicate] - '0');
}

static bool chance(sample *made, uint32_t percent)
{
    return lz_rng_below(&made->rng, 100) < percent;
}

static uint32_t random_term(sample *made, uint32_t variable_percent)
{
    return chance(made, variable_percent) ? FIRST_VARIABLE + lz_rng_below(&made->rng, VARIABLES)
                                          : lz_rng_below(&made->rng, made->kind->constants);
}

static literal random_literal(sample *made, uint32_t variable_percent)
{
    literal result = {.predicate = lz_rng_below(&made->rng, (uint32_t)strlen(made->kind->arities))};
    result.negated = chance(made, 40);
    result.terms[0] = random_term(made, variable_percent);
    result.terms[1] = random_term(made, variable_percent);
    return result;
}

// Bodies mostly reuse earlier heads, or few rules would ever fire.
static literal random_condition(sample *made)
{
    literal result = random_literal(made, 85);
    if (chance(made, 85)) {
        const literal *head = &made->clauses[lz_rng_below(&made->rng, made->count)].head;
        result.predicate = head->predicate;
        result.negated = head->negated;
    }
    return result;
}

static clause random_rule(sample *made)
{
    static const char *const tests[] = {"=", "!=", "<", "<=", ">", ">="};
    const family *kind = made->kind;
    clause rule = {.head = random_literal(made, 85)};
    // Facts are the first predicates, and rules mostly conclude the others.
    while (rule.head.predicate < kind->facts && chance(made, 85)) {
        rule.head = random_literal(made, 85);
    }
    rule.defeasible = !chance(made, kind->strict_percent);
    rule.body_count = chance(made, 6) ? 0 : 1 + chance(made, 45);
    rule.body_count += chance(made, 12);
    for (uint32_t i = 0; i < rule.body_count; i++) {
        rule.body[i] = random_condition(made);
        rule.body[i].assumed = kind->extensions && rule.defeasible && chance(made, 12);
    }
    if (kind->extensions && rule.defeasible && chance(made, 45)) {
        rule.label = 1 + lz_rng_below(&made->rng, BRUTE_LABELS - 1);
    }
    if (kind->constants > 1 && chance(made, 20)) {
        rule.test = tests[lz_rng_below(&made->rng, LZ_COUNT(tests))];
        rule.compared[0] = random_term(made, 100);
        rule.compared[1] = random_term(made, 60);
    }
    return rule;
}

static void generate(sample *made, const family *kind, uint64_t seed)
{
    *made = (sample){.kind = kind, .seed = seed, .rng = lz_rng_stream(seed, kind->name, "program")};
    made->chained = chance(made, 50);
    for (uint32_t i = 0; i < kind->facts; i++) {
        made->clauses[made->count] = (clause){.head = random_literal(made, 15)};
        made->clauses[made->count++].head.predicate = i;
    }
    uint32_t total = made->count + kind->rules - lz_rng_below(&made->rng, 4);
    while (made->count < total) {
        clause rule = random_rule(made);
        made->clauses[made->count++] = rule;
    }
}

static void write_term(uint32_t term, lz_text *out)
{
    lz_text_printf(out, "%s%" PRIu32, term >= FIRST_VARIABLE ? "V" : "", term);
}

static void write_literal(const family *kind, const literal *given, lz_text *out)
{
    lz_text_printf(out, "%s%sp%" PRIu32, given->assumed ? "not " : "", given->negated ? "~" : "",
                   given->predicate);
    uint32_t arity = arity_of(kind, given->predicate);
    for (uint32_t i = 0; i < arity; i++) {
        lz_text_add(out, i == 0 ? "(" : ", ");
        write_term(given->terms[i], out);
    }
    lz_text_add(out, arity > 0 ? ")" : "");
}

static void write_clause(const family *kind, const clause *rule, lz_text *out)
{
    if (rule->label != 0) {
        lz_text_printf(out, "[l%" PRIu32 "] ", rule->label);
    }
    write_literal(kind, &rule->head, out);
    if (rule->defeasible || rule->body_count > 0 || rule->test != NULL) {
        lz_text_add(out, rule->defeasible ? " -< true" : " <- true");
    }
    if (rule->test != NULL) {
        lz_text_add(out, ", ");
        write_term(rule->compared[0], out);
        lz_text_add(out, rule->test);
        write_term(rule->compared[1], out);
    }
    for (uint32_t i = 0; i < rule->body_count; i++) {
        lz_text_add(out, ", ");
        write_literal(kind, &rule->body[i], out);
    }
    lz_text_add(out, ".\n");
}

// The clauses go out shuffled, since their order must not matter. The rest names every constant
// and label.
static void write_program(sample *made, lz_text *out)
{
    uint32_t order[MOST_CLAUSES] = {0};
    for (uint32_t i = 0; i < made->count; i++) {
        uint32_t place = lz_rng_below(&made->rng, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    for (uint32_t i = 0; i < made->count; i++) {
        write_clause(made->kind, &made->clauses[order[i]], out);
    }
    for (uint32_t i = 0; i < made->kind->constants; i++) {
        lz_text_printf(out, "constant(%" PRIu32 ").\n", i);
    }
    if (made->kind->extensions) {
        lz_text_add(out, "[l1] idle -< never. [l2] idle -< never. [l3] idle -< never.\n");
        lz_text_add(out, made->chained ? "prefer l2 > l3. prefer l1 > l2.\n"
                                       : "prefer l1 > l2. prefer l1 > l3.\n");
    }
}

static uint32_t value_of(uint32_t term, const uint32_t *values)
{
    return term >= FIRST_VARIABLE ? values[term - FIRST_VARIABLE] : term;
}

static uint32_t atoms_of(const family *kind, uint32_t predicate)
{
    uint32_t count = 1;
    for (uint32_t i = 0; i < arity_of(kind, predicate); i++) {
        count *= kind->constants;
    }
    return count;
}

static uint32_t number_of(const family *kind, const literal *given, const uint32_t *values)
{
    uint32_t atom = 0;
    for (uint32_t i = 0; i < arity_of(kind, given->predicate); i++) {
        atom = atom * kind->constants + value_of(given->terms[i], values);
    }
    for (uint32_t i = 0; i < given->predicate; i++) {
        atom += atoms_of(kind, i);
    }
    return atom * 2 + given->negated;
}

static bool passes(const clause *rule, const uint32_t *values)
{
    if (rule->test == NULL) {
        return true;
    }
    uint32_t left = value_of(rule->compared[0], values);
    uint32_t right = value_of(rule->compared[1], values);
    if (rule->test[0] == '!') {
        return left != right;
    }
    return strchr(rule->test, left == right ? '=' : left < right ? '<' : '>') != NULL;
}

static void ground_clause(const family *kind, const clause *rule, brute_program *ground)
{
    uint32_t base = kind->constants;
    for (uint32_t code = 0; code < base * base * base; code++) {
        uint32_t values[VARIABLES] = {code % base, code / base % base, code / base / base};
        brute_rule instance = {.head = number_of(kind, &rule->head, values),
                               .defeasible = rule->defeasible,
                               .label = rule->label};
        for (uint32_t i = 0; i < rule->body_count; i++) {
            uint64_t *set = rule->body[i].assumed ? &instance.assumed : &instance.body;
            *set |= (uint64_t)1 << number_of(kind, &rule->body[i], values);
        }
        if (passes(rule, values)) {
            brute_add(ground, instance);
        }
    }
}

static brute_status solve_by_brute_force(const sample *made, brute_answer *answers)
{
    brute_program ground = {0};
    ground.outranks[1][2] = ground.outranks[1][3] = true;
    ground.outranks[2][3] = made->chained;
    for (uint32_t i = 0; i < made->count; i++) {
        ground_clause(made->kind, &made->clauses[i], &ground);
    }
    return brute_solve(&ground, answers);
}

static bool is_mentioned(const sample *made, uint32_t predicate)
{
    bool found = false;
    for (const clause *rule = made->clauses; rule < made->clauses + made->count; rule++) {
        found = found || rule->head.predicate == predicate;
        for (uint32_t i = 0; i < rule->body_count; i++) {
            found = found || rule->body[i].predicate == predicate;
        }
    }
    return found;
}

static lz_delp_report report_on(const sample *made, loaded *program, const literal *wanted,
                                lz_arena *arena)
{
    lz_text text = {0};
    write_literal(made->kind, wanted, &text);
    const char *kept = lz_arena_string(arena, text.items, text.count);
    LZ_FREE(&text);
    lz_delp_query query = parse_query(program, kept);
    return lz_delp_report_on(program->solver, &query, kept, made->seed % 4 == 0, arena);
}

// Each node must be marked as its children demand.
static void check_marks(const lz_delp_node *node)
{
    for (; node != NULL; node = node->next) {
        bool beaten = false;
        for (const lz_delp_node *child = node->attackers; child != NULL; child = child->next) {
            beaten = beaten || child->standing == LZ_DELP_UNDEFEATED;
        }
        assert_int_equal(node->standing == LZ_DELP_DEFEATED, beaten);
        check_marks(node->attackers);
    }
}

static bool lists(const lz_delp_report *listing, const char *instance)
{
    bool found = false;
    for (uint32_t i = 0; i < listing->instance_count; i++) {
        found = found || strcmp(listing->instances[i].query, instance) == 0;
    }
    return found;
}

// Asks about every instance of the literal, one by one and all at once.
static void check_predicate(const sample *made, loaded *program, literal wanted,
                            const brute_answer *answers, tally *seen)
{
    static const lz_delp_answer meanings[] = {LZ_DELP_UNDECIDED, LZ_DELP_YES, LZ_DELP_NO};
    const family *kind = made->kind;
    lz_arena arena = {0};
    lz_delp_report listing = report_on(made, program, &wanted, &arena);
    for (uint32_t code = 0; code < atoms_of(kind, wanted.predicate); code++) {
        wanted.terms[0] = code % kind->constants;
        wanted.terms[1] = code / kind->constants;
        brute_answer brute = answers[number_of(kind, &wanted, NULL)];
        lz_delp_answer expected =
            is_mentioned(made, wanted.predicate) ? meanings[brute] : LZ_DELP_UNKNOWN;
        lz_delp_report report = report_on(made, program, &wanted, &arena);
        if (report.answer != expected ||
            (listing.is_listing && lists(&listing, report.query) != (brute == BRUTE_YES))) {
            fail_msg("%s, seed %" PRIu64 ": %s gave %s, not %s, or is listed wrongly, in:\n%s",
                     kind->name, made->seed, report.query, lz_delp_answer_name(report.answer),
                     lz_delp_answer_name(expected), program->source->text);
        }
        check_marks(report.tree.truncated ? NULL : report.tree.roots);
        seen->answers[brute]++;
    }
    lz_arena_free(&arena);
}

static void check_seed(const family *kind, uint64_t seed, tally *seen)
{
    sample made;
    generate(&made, kind, seed);
    brute_answer answers[BRUTE_LITERALS];
    brute_status status = solve_by_brute_force(&made, answers);
    if (status == BRUTE_TOO_BIG) {
        return;
    }
    lz_text text = {0};
    write_program(&made, &text);
    loaded program = load_program(lz_text_string(&text), LZ_DELP_DEFAULT_BUDGET);
    if (program.soundness != (status == BRUTE_SOLVED ? LZ_DELP_YES : LZ_DELP_CONTRADICTORY)) {
        fail_msg("%s, seed %" PRIu64 ": wrong about consistency in:\n%s", kind->name, seed,
                 text.items);
    }
    for (uint32_t i = 0; status == BRUTE_SOLVED && i < 2 * strlen(kind->arities); i++) {
        literal open = {i / 2, i % 2, .terms = {FIRST_VARIABLE, FIRST_VARIABLE + 1}};
        check_predicate(&made, &program, open, answers, seen);
    }
    seen->solved += status == BRUTE_SOLVED;
    seen->contradictory += status == BRUTE_CONTRADICTORY;
    unload_program(&program);
    LZ_FREE(&text);
}

static void check_family(const family *kind)
{
    uint64_t seeds = DEFAULT_SEEDS;
    const char *wanted = getenv("LAZZI_SEEDS");
    if (wanted != NULL) {
        assert_true(lz_parse_whole(wanted, strlen(wanted), 100, UINT32_MAX, &seeds));
    }
    tally seen = {0};
    for (uint64_t seed = 0; seed < seeds; seed++) {
        check_seed(kind, seed, &seen);
    }
    print_message("%s: %u programs solved and %u contradictory; %u YES, %u NO, %u UNDECIDED\n",
                  kind->name, seen.solved, seen.contradictory, seen.answers[BRUTE_YES],
                  seen.answers[BRUTE_NO], seen.answers[BRUTE_UNDECIDED]);
    assert_true(seen.solved > seeds / 3);
}

static void test_solver_agrees_on_defeasible_programs(void **state)
{
    (void)state;
    check_family(&(family){"defeasible", "000000", 1, 3, 11, 0, false});
}

static void test_solver_agrees_with_strict_rules_and_cycles(void **state)
{
    (void)state;
    check_family(&(family){"strict", "0000000", 1, 2, 13, 28, false});
}

static void test_solver_agrees_on_long_disputes_over_few_literals(void **state)
{
    (void)state;
    check_family(&(family){"disputes", "000000", 1, 4, 13, 4, true});
}

static void test_solver_agrees_with_assumptions_and_ranks(void **state)
{
    (void)state;
    check_family(&(family){"extensions", "000000", 1, 2, 12, 20, true});
}

static void test_solver_agrees_with_variables_and_comparisons(void **state)
{
    (void)state;
    check_family(&(family){"variables", "12120", 2, 2, 7, 25, true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_solver_agrees_on_defeasible_programs),
        cmocka_unit_test(test_solver_agrees_with_strict_rules_and_cycles),
        cmocka_unit_test(test_solver_agrees_on_long_disputes_over_few_literals),
        cmocka_unit_test(test_solver_agrees_with_assumptions_and_ranks),
        cmocka_unit_test(test_solver_agrees_with_variables_and_comparisons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
