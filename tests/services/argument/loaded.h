// A program read from a string and loaded into a solver, which is where most tests start.
#pragma once

#include "argument/report.h"
#include "support/support.h"

typedef struct loaded {
    lz_source *source;
    lz_delp_program *program;
    lz_delp_solver *solver;
    lz_delp_answer soundness;
} loaded;

/// Fails the test if the text does not parse. The source is named "test.delp".
loaded load_program(const char *text, uint64_t budget);
void unload_program(loaded *program);

lz_delp_query parse_query(loaded *program, const char *text);
lz_delp_answer ask(loaded *program, const char *query);

/// Fails the test unless `lazzi argue` would print this line for the query.
void assert_answer(const char *text, const char *query, const char *expected);
