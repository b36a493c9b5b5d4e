// Reads PDDL, and writes solutions in its notation.
#pragma once

#include "base/diags.h"
#include "base/symbols.h"
#include "planner/planner.h"

typedef struct lz_pddl {
    lz_task task;
    lz_task_start start;
    lz_symbols words; // In lower case. The task's names point here.
} lz_pddl;

/// Keeps no pointer into the sources. On bad input, returns false and adds the reasons to `diags`.
/// Either way, release the result with `lz_pddl_free`.
bool lz_pddl_read(lz_pddl *pddl, const lz_source *domain, const lz_source *problem,
                  lz_diags *diags);

void lz_pddl_free(lz_pddl *pddl);

/// Each of these adds text such as `(move a b)`.
void lz_pddl_write_step(const lz_task *task, const lz_solution_step *step, lz_text *out);
void lz_pddl_write_link(const lz_task *task, const lz_solution_link *link, lz_text *out);

/// Adds a sentence that says why there is no plan.
void lz_pddl_write_obstacle(const lz_task *task, const lz_solution *solution, lz_text *out);
