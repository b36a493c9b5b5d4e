// Answers characters' questions about a story's rules. Members of crowds are renamed first, so
// characters in like situations share an answer; a remembered answer is just what solving gives.
#pragma once

#include "argument/solver.h"
#include "story/story.h"

enum {
    LZ_COUNSEL_BUDGET = 2000000,
    LZ_COUNSEL_MEMORY = 4 << 20, // Bytes of questions and answers, past which all are forgotten.
};

typedef struct lz_counsel lz_counsel;

typedef struct lz_question {
    lz_value asker; // The `Self` of every rule.
    lz_term query;
    lz_ids rules;
    lz_terms facts;
} lz_question;

/// Borrows the story, and the rules that `lz_delp_story_rules` made of it. The caller owns the
/// result.
lz_counsel *lz_counsel_create(const lz_story *story, const lz_delp_rules *rules);

/// Frees the counsel and sets `*counsel` to NULL. Does nothing if it is NULL already.
void lz_counsel_destroy(lz_counsel **counsel);

/// Adds the reason, in one line, to `reason`. Leaves the question's terms renamed.
lz_delp_answer lz_counsel_ask(lz_counsel *counsel, lz_question *question, lz_text *reason);

/// Solves the question afresh, and under its own names. The solver borrows it, and can then explain
/// the answer or take other queries.
lz_delp_answer lz_counsel_hear(lz_counsel *counsel, const lz_question *question);
lz_delp_solver *lz_counsel_solver(const lz_counsel *counsel);

/// Drops every remembered answer.
void lz_counsel_forget(lz_counsel *counsel);

/// How many questions had to be solved, rather than remembered.
uint64_t lz_counsel_solved(const lz_counsel *counsel);
