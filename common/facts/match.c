#include "facts/match.h"

typedef struct search {
    const lz_view *view;
    const lz_condition *condition;
    lz_match_visitor *visit;
    void *context;
} search;

static uint32_t bound_variables(const lz_bindings *bindings)
{
    // With the bits in a table, compilers test several variables in one instruction.
    static const uint32_t bits[LZ_VARIABLES_MAX] = {0x1,    0x2,    0x4,    0x8,   0x10,  0x20,
                                                    0x40,   0x80,   0x100,  0x200, 0x400, 0x800,
                                                    0x1000, 0x2000, 0x4000, 0x8000};
    uint32_t bound = 0;
    for (uint32_t i = 0; i < LZ_VARIABLES_MAX; i++) {
        bound |= bits[i] & -(uint32_t)(bindings->values[i] != LZ_NOTHING);
    }
    return bound;
}

// Picks a test that only filters, else one joined to what is bound, else the first that is left.
static uint32_t next_test(const lz_condition *condition, uint64_t done, uint32_t bound)
{
    uint32_t best = LZ_NONE;
    bool best_joined = false;
    for (uint32_t i = 0; i < condition->count; i++) {
        const lz_test *test = &condition->tests[i];
        if ((done >> i & 1) != 0 || (test->inputs & ~bound) != 0) {
            continue;
        }
        uint32_t variables =
            test->kind == LZ_TEST_PRESENT ? lz_pattern_variables(&test->pattern) : 0;
        if ((variables & ~bound) == 0) {
            return i;
        }
        bool joined = (variables & bound) != 0;
        if (best == LZ_NONE || (joined && !best_joined)) {
            best = i;
            best_joined = joined;
        }
    }
    return best;
}

// Whether any fact fits `wanted`.
static bool is_present(const lz_view *view, const lz_term *wanted)
{
    const lz_layout *layout = &view->layouts[lz_relation_predicate(wanted->head)];
    uint32_t object = lz_value_object(wanted->args[0]);
    if (object < layout->objects && layout->mirrored == view->fixed &&
        !lz_relation_negated(wanted->head)) {
        return (layout->members[object / 64] >> object % 64 & 1) != 0 &&
               (view->standings == NULL || !lz_is_absent(view->standings, object));
    }
    for (lz_walk walk = lz_view_walk(view, wanted); lz_walk_next(&walk);) {
        if (!lz_view_hides(view, &walk.entry.fact)) {
            return true;
        }
    }
    return false;
}

static bool is_absent(const lz_view *view, const lz_pattern *pattern, const lz_bindings *bindings)
{
    lz_term wanted = lz_pattern_fill(pattern, bindings);
    if (pattern->count <= 1) {
        return !is_present(view, &wanted);
    }
    for (lz_walk walk = lz_view_walk(view, &wanted); lz_walk_next(&walk);) {
        lz_bindings trial = *bindings;
        if (lz_pattern_unify(pattern, &walk.entry.fact, &trial) &&
            !lz_view_hides(view, &walk.entry.fact)) {
            return false;
        }
    }
    return true;
}

static bool compares(const lz_view *view, const lz_test *test, lz_bindings *bindings)
{
    lz_value left = lz_view_evaluate(view, test->left, bindings);
    lz_value right = lz_view_evaluate(view, test->right, bindings);
    if (left == LZ_NOTHING && test->kind == LZ_TEST_EQUAL) {
        bindings->values[test->left->operand.value] = right;
        return true;
    }
    return lz_compare(test->kind, left, right);
}

// Tests whose inputs are never bound are passed over. That happens only in the parts of a
// condition that `lz_match_obstacle` tries.
static bool extend(const search *run, uint64_t done, const lz_bindings *bindings, uint32_t bound)
{
    uint32_t index = next_test(run->condition, done, bound);
    if (index == LZ_NONE) {
        return run->visit(run->context, bindings);
    }
    const lz_test *test = &run->condition->tests[index];
    done |= (uint64_t)1 << index;
    if (test->kind == LZ_TEST_ABSENT) {
        return !is_absent(run->view, &test->pattern, bindings) ||
               extend(run, done, bindings, bound);
    }
    if (test->kind != LZ_TEST_PRESENT) {
        lz_bindings extended = *bindings;
        return !compares(run->view, test, &extended) ||
               extend(run, done, &extended, bound_variables(&extended));
    }
    lz_term wanted = lz_pattern_fill(&test->pattern, bindings);
    uint32_t unbound = lz_pattern_variables(&test->pattern) & ~bound;
    if (unbound == 0) { // Other facts that fit a `_` would give the same match again.
        return !is_present(run->view, &wanted) || extend(run, done, bindings, bound);
    }
    for (lz_walk walk = lz_view_walk(run->view, &wanted); lz_walk_next(&walk);) {
        lz_bindings extended = *bindings;
        if (lz_view_hides(run->view, &walk.entry.fact)) {
            continue;
        }
        if (lz_pattern_unify(&test->pattern, &walk.entry.fact, &extended) &&
            !extend(run, done, &extended, bound_variables(&extended))) {
            return false;
        }
    }
    return true;
}

bool lz_match_each(const lz_view *view, const lz_condition *condition, const lz_bindings *bindings,
                   lz_match_visitor *visit, void *context)
{
    if (condition->count == 0) {
        return visit(context, bindings);
    }
    return extend(&(search){view, condition, visit, context}, 0, bindings,
                  bound_variables(bindings));
}

typedef struct collection {
    lz_matches *matches;
    uint32_t limit;
} collection;

static bool collect(void *context, const lz_bindings *bindings)
{
    collection *into = context;
    if (into->matches->count >= into->limit) {
        return false;
    }
    LZ_PUSH(into->matches, *bindings);
    return true;
}

bool lz_match_all(const lz_view *view, const lz_condition *condition, const lz_bindings *bindings,
                  uint32_t limit, lz_matches *matches)
{
    return lz_match_each(view, condition, bindings, collect, &(collection){matches, limit});
}

static bool keep_first(void *context, const lz_bindings *bindings)
{
    *(lz_bindings *)context = *bindings;
    return false;
}

bool lz_match_first(const lz_view *view, const lz_condition *condition, lz_bindings *bindings)
{
    if (condition->count == 0) {
        return true;
    }
    lz_bindings start = *bindings;
    return !lz_match_each(view, condition, &start, keep_first, bindings);
}

// The first test that is not taken and can be tried, or else the first that is not taken.
static uint32_t first_ready(const lz_condition *condition, uint64_t taken, uint32_t bound)
{
    uint32_t first = 0;
    while (first + 1 < LZ_TESTS_MAX && (taken >> first & 1) != 0) {
        first++;
    }
    for (uint32_t i = first; i < condition->count; i++) {
        if ((taken >> i & 1) == 0 && (condition->tests[i].inputs & ~bound) == 0) {
            return i;
        }
    }
    return first;
}

const lz_test *lz_match_obstacle(const lz_view *view, const lz_condition *condition,
                                 lz_bindings *bindings)
{
    const lz_bindings start = *bindings;
    lz_test tests[LZ_TESTS_MAX];
    lz_condition part = {tests, 0};
    for (uint64_t taken = 0;;) {
        uint32_t index = first_ready(condition, taken, bound_variables(bindings));
        taken |= (uint64_t)1 << index;
        tests[part.count++] = condition->tests[index];
        lz_bindings trial = start;
        if (part.count == condition->count || !lz_match_first(view, &part, &trial)) {
            return &condition->tests[index];
        }
        *bindings = trial;
    }
}
