// An explanation is a tree of steps. Each is one sentence with a place in the story's source, and
// the steps under it say why it is so. docs/explaining.md describes how clients get them.
#pragma once

#include "base/arena.h"
#include "base/source.h"
#include "base/text.h"

#include <jansson.h>

/// Why something is not happening.
typedef enum lz_reason {
    LZ_REASON_NONE,
    LZ_REASON_NEVER_PERCEIVED,
    LZ_REASON_BELIEVES_OTHERWISE,
    LZ_REASON_NOT_SO,
    LZ_REASON_DEFEATED,
    LZ_REASON_UNDECIDED,
    LZ_REASON_OUTRANKED,
    LZ_REASON_INCOMPATIBLE,
    LZ_REASON_NO_PLAN,
    LZ_REASON_OUT_OF_BUDGET,
    LZ_REASON_RESOURCE_BUSY,
    LZ_REASON_FORBIDDEN,
    LZ_REASON_REFUSED,
    LZ_REASON_DORMANT,
    LZ_REASON_PLAYED,
    LZ_REASON_SWITCHED_OFF,
    LZ_REASON_NOT_CHOSEN,
    LZ_REASON_NOT_YET,
    LZ_REASON_FAILED,
    LZ_REASON_DONE,
    LZ_REASON_DOING,
    LZ_REASON_NO_SOURCE,
    LZ_REASONS,
} lz_reason;

typedef struct lz_step lz_step;

typedef struct lz_step_link {
    struct lz_step_link *next;
    const lz_step *step;
} lz_step_link;

typedef struct lz_step_detail {
    struct lz_step_detail *next;
    const char *key;
    const char *text; // Or NULL, and then it is the number.
    uint32_t number;
} lz_step_detail;

struct lz_step {
    lz_arena *arena;
    const char *kind;
    const char *text;
    lz_span span; // If it has no source, the step cites the place of the one above it.
    lz_reason reason;
    lz_step_detail *details;
    lz_step_link *first;
    lz_step_link *last;
};

/// A step that only holds others. It and they live in the arena, and borrow their strings.
lz_step *lz_step_root(lz_arena *arena);

lz_step *lz_step_add(lz_step *under, const char *kind, lz_span span, const char *format, ...)
    LZ_PRINTF(4, 5);

/// Adds a step of the kind "reason".
lz_step *lz_step_reason(lz_step *under, lz_reason reason, lz_span span, const char *format, ...)
    LZ_PRINTF(4, 5);

/// Continues the step's sentence.
void lz_step_extend(lz_step *step, const char *format, ...) LZ_PRINTF(2, 3);

void lz_step_set_text(lz_step *step, const char *key, const char *text);
void lz_step_set_number(lz_step *step, const char *key, uint32_t number);

/// Puts the steps that are under `from` under `under` too.
void lz_step_graft(lz_step *under, const lz_step *from);

/// The reasons of the step and of all under it, as bits.
uint32_t lz_step_reasons(const lz_step *step);

/// The steps under `root`, parents first, as a flat list. The caller owns it.
json_t *lz_steps_describe(const lz_step *root);

/// Appends a list of described steps as lines, each after its place and `margin` spaces.
void lz_steps_write(lz_text *out, const json_t *steps, int margin);

const char *lz_reason_name(lz_reason reason);

/// A few words for people.
const char *lz_reason_words(lz_reason reason);
