// The search for parts of a story that can never matter, shared by the files that make it.
#pragma once

#include "author/check/prospects.h"
#include "tactics/library.h"

typedef struct lz_review {
    const lz_story *story;
    lz_prospects *prospects;
    lz_prospects *on_trust; // Tells a fact that nothing gives from one whose givers never apply.
    lz_diags *diags;
} lz_review;

// logic.c
/// Warns "`fate`: ..." at `span` if the fact can never hold, and returns whether it did.
bool lz_review_fact(const lz_review *review, const char *fate, lz_span span, lz_realm realm,
                    const lz_pattern *fact, const lz_ranges *ranges);
/// Likewise at the first test that can never hold.
bool lz_review_condition(const lz_review *review, const char *fate, lz_realm realm,
                         const lz_condition *condition, const lz_ranges *ranges);
void lz_review_passages(const lz_review *review, const lz_passages *passages);
void lz_review_arguments(const lz_review *review);

// goals.c
void lz_review_wants(const lz_review *review);
void lz_review_walks(const lz_review *review);

// behaviors.c
void lz_review_behaviors(const lz_review *review, const lz_abl_library *library);

// scripts.c, which also takes a draft.
void lz_review_scripts(const lz_story *story, lz_diags *diags);
