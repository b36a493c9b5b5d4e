// Answers minds' questions, and keeps recent answers and groundings. What it has kept never changes
// an answer. Use from one thread at a time.
#pragma once

#include "planner/story/question.h"

enum {
    LZ_ADVISER_STEPS = 20000000,
    LZ_ADVISER_CHEAPEST_STEPS = 2000000, // Of those.
    LZ_ADVISER_BYTES = 64 << 20,
    LZ_ADVISER_CACHE_BYTES = 16 << 20,
};

typedef struct lz_adviser lz_adviser;

/// With stand-ins for the members of crowds. It stays valid until the next question.
typedef struct lz_advice {
    lz_plan_finding finding;
    const lz_term *steps;
    uint32_t step_count;
    const char *reason; // "" if there is a plan.
} lz_advice;

typedef struct lz_adviser_counts {
    uint64_t questions;
    uint64_t searches;
    uint64_t groundings;
} lz_adviser_counts;

/// Borrows the story. Everything kept is forgotten whenever it comes to more than `cache_bytes`.
lz_adviser *lz_adviser_create(const lz_story *story, size_t cache_bytes);

lz_advice lz_adviser_answer(lz_adviser *adviser, const lz_plan_question *question);

lz_adviser_counts lz_adviser_count(const lz_adviser *adviser);

/// Frees the adviser and sets `*adviser` to NULL. Does nothing if it is NULL already.
void lz_adviser_destroy(lz_adviser **adviser);
