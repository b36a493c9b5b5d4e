// The answers to a program's queries, with their explanations, as text, JSON or DOT.
#pragma once

#include "argument/explain.h"
#include "argument/program.h"

#include <jansson.h>

/// All that is said about one query.
typedef struct lz_delp_report {
    const char *query;
    lz_delp_answer answer;
    bool is_listing;                  // The query has variables.
    struct lz_delp_report *instances; // The warranted ones, in the order of their text.
    uint32_t instance_count;
    const char *reason; // NULL unless explained.
    lz_delp_tree tree;
    uint64_t steps;
} lz_delp_report;

/// Answers a query of the loaded program. The report borrows `text`, and the rest lives in `arena`.
lz_delp_report lz_delp_report_on(lz_delp_solver *solver, const lz_delp_query *query,
                                 const char *text, bool explain, lz_arena *arena);

/// As JSON has it.
const char *lz_delp_standing_name(lz_delp_standing standing);

/// One line for each report, and its explanation indented beneath.
void lz_delp_write_text(const lz_delp_report *reports, uint32_t count, lz_text *out);

/// An array with an object for each report. The caller owns it.
json_t *lz_delp_reports_to_json(const lz_delp_report *reports, uint32_t count);

/// The same array, as indented text.
void lz_delp_write_json(const lz_delp_report *reports, uint32_t count, lz_text *out);

/// One graph for Graphviz, with a cluster for each report.
void lz_delp_write_dot(const lz_delp_report *reports, uint32_t count, lz_text *out);
