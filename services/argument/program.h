// Programs and queries written as text, in the syntax of docs/delp.md.
#pragma once

#include "argument/solver.h"
#include "base/diags.h"

typedef struct lz_delp_program lz_delp_program;

typedef struct lz_delp_query {
    lz_delp_literal literal; // Its predicate is LZ_NONE if the program never mentions it.
    bool has_variables;
} lz_delp_query;

/// Borrows `source`, which must outlive the program. The caller owns the result. On bad input,
/// returns NULL and adds the reasons to `diags`.
lz_delp_program *lz_delp_program_read(const lz_source *source, lz_diags *diags);

/// Frees the program and sets `*program` to NULL. Does nothing if it is NULL already.
void lz_delp_program_destroy(lz_delp_program **program);

/// The program as a solver loads it. It stays valid as long as the program.
lz_delp_case lz_delp_program_case(const lz_delp_program *program, uint64_t budget);

/// Reads one literal. The query lasts as long as the program, and does not change what the program
/// means. A diagnostic calls it "query `number`". On bad input, returns false.
bool lz_delp_program_query(lz_delp_program *program, uint32_t number, const char *text,
                           lz_delp_query *query, lz_diags *diags);
