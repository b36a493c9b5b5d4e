// One character's goal as a planning task: its own actions that bear on the goal, and the general
// rules that do, over the objects of its question.
#pragma once

#include "base/table.h"
#include "planner/planner.h"
#include "planner/story/question.h"

/// How the variables of one action, rule or goal appear in the task.
typedef struct lz_errand_clause {
    uint32_t terms[LZ_VARIABLES_MAX]; // LZ_NONE for a variable that has no term.
    /// For a variable that only names a number, as in `N = fame(X)`, that number.
    const lz_formula *numbers[LZ_VARIABLES_MAX];
} lz_errand_clause;

/// The test that a comparison of the task came from.
typedef struct lz_errand_source {
    const lz_formula *formula;
    const lz_test *test;
    const lz_errand_clause *clause;
} lz_errand_source;

typedef struct lz_errand {
    const lz_story *story;
    const lz_want *want;
    lz_bindings bindings;
    lz_task task; // An action's schema has the action's index as its tag.

    lz_ids values;       // For each object of the task.
    lz_ids kinds;        // Likewise.
    lz_table objects;    // From values.
    uint32_t open_count; // The objects that variables range over come first.
    uint32_t *types;     // For each kind, or LZ_NONE until it is used.
    uint32_t *relations; // For each of the story's, or LZ_NONE if the goal does not depend on it.
    lz_ids heads;        // For each relation of the task, the story's, or LZ_NONE.
    uint32_t number_of;  // The function from an object that is a number to that number.
    LZ_ARRAY(const lz_errand_clause *) clauses; // For each schema.
    LZ_ARRAY(lz_errand_source) sources;
} lz_errand;

/// Reads only the part of the question that its `task_words` cover. Borrows the story.
lz_errand *lz_errand_create(const lz_story *story, const lz_plan_question *question);

/// Replaces the content of `start` with what the question believes.
void lz_errand_start(const lz_errand *errand, const lz_plan_question *question,
                     lz_task_start *start);

lz_term lz_errand_action(const lz_errand *errand, const lz_solution_step *step);

/// Adds a sentence that says why there is no plan.
void lz_errand_write_obstacle(const lz_errand *errand, const lz_solution *solution, lz_text *out);

/// Frees the errand and sets `*errand` to NULL. Does nothing if it is NULL already.
void lz_errand_destroy(lz_errand **errand);

// The rest is shared by the files that make an errand.

/// The planner's amounts in one of the story's thousandths.
#define LZ_ERRAND_SCALE (LZ_AMOUNT_ONE / LZ_NUMBER_ONE)

/// The task's object for a value, which is added if it is new.
uint32_t lz_errand_object(lz_errand *errand, lz_value value);

/// These add a schema, or set the goal. The relations that they read must exist.
void lz_errand_add_action(lz_errand *errand, uint32_t index, lz_value performer);
void lz_errand_add_rule(lz_errand *errand, const lz_general_rule *rule, lz_value planner);
void lz_errand_set_goal(lz_errand *errand);
