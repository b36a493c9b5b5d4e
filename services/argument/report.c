#include "argument/report.h"

#include <string.h>

enum {
    MOST_EXPLAINED = 100 // Instances of one query that come with their trees.
};

typedef struct row {
    const char *text;
    const uint32_t *constants;
} row;

static int compare_rows(const void *left, const void *right)
{
    return strcmp(((const row *)left)->text, ((const row *)right)->text);
}

static void add_reason(lz_delp_solver *solver, lz_delp_report *report, lz_arena *arena)
{
    lz_text reason = {0};
    lz_delp_describe(solver, false, NULL, &reason);
    report->reason = lz_arena_string(arena, reason.items, reason.count);
    LZ_FREE(&reason);
}

static row *sort_rows(const lz_delp_solver *solver, const lz_delp_literal *query,
                      const lz_delp_rows *found, lz_arena *arena)
{
    row *rows = LZ_NEW(arena, row, found->count);
    lz_text text = {0};
    for (uint32_t i = 0; i < found->count; i++) {
        rows[i].constants = found->constants.items + i * (found->constants.count / found->count);
        text.count = 0;
        lz_delp_write_literal(solver, query->predicate, query->negated, rows[i].constants, &text);
        rows[i].text = lz_arena_string(arena, text.items, text.count);
    }
    LZ_FREE(&text);
    lz_array_sort(rows, found->count, sizeof *rows, compare_rows);
    return rows;
}

static lz_delp_report explain_row(lz_delp_solver *solver, lz_delp_literal literal, row instance,
                                  uint32_t arity, lz_arena *arena)
{
    lz_delp_term terms[LZ_DELP_MAX_ARITY];
    for (uint32_t i = 0; i < arity; i++) {
        terms[i] = (lz_delp_term){.value = instance.constants[i]};
    }
    literal.terms = terms;
    return lz_delp_report_on(solver, &(lz_delp_query){literal}, instance.text, true, arena);
}

static void list_instances(lz_delp_solver *solver, const lz_delp_literal *query, bool explain,
                           lz_delp_report *report, lz_arena *arena)
{
    lz_delp_rows found = {0};
    report->answer = lz_delp_list(solver, query, &found);
    report->steps = lz_delp_steps(solver);
    report->instance_count = found.count;
    report->instances = LZ_NEW(arena, lz_delp_report, found.count);
    const row *rows = sort_rows(solver, query, &found, arena);
    for (uint32_t i = 0; i < found.count; i++) {
        report->instances[i] =
            explain && i < MOST_EXPLAINED && report->steps < LZ_DELP_DEFAULT_BUDGET
                ? explain_row(solver, *query, rows[i], found.constants.count / found.count, arena)
                : (lz_delp_report){rows[i].text, LZ_DELP_YES, .tree.truncated = explain};
        report->steps += report->instances[i].steps;
    }
    if (explain && report->answer == LZ_DELP_UNDECIDED) {
        report->reason = "no instance is warranted; ask about one by name to see why";
    } else if (explain && report->answer != LZ_DELP_YES) {
        add_reason(solver, report, arena);
    }
    LZ_FREE(&found.constants);
}

lz_delp_report lz_delp_report_on(lz_delp_solver *solver, const lz_delp_query *query,
                                 const char *text, bool explain, lz_arena *arena)
{
    lz_delp_report report = {.query = text, .is_listing = query->has_variables};
    if (query->has_variables) {
        list_instances(solver, &query->literal, explain, &report, arena);
        return report;
    }
    report.answer = lz_delp_ask(solver, &query->literal);
    if (explain) {
        add_reason(solver, &report, arena);
        report.tree = lz_delp_explain(solver, arena);
    }
    report.steps = lz_delp_steps(solver);
    return report;
}
