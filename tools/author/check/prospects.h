// Which facts could ever be true, believed or concluded. It ignores order, removals and how
// variables link facts, so it errs only one way: what it rules out cannot happen.
#pragma once

#include "author/check/passages.h"

typedef struct lz_prospects lz_prospects;

/// Borrows the story. With `trusting`, every clause gives its facts whether or not it can apply.
lz_prospects *lz_prospects_create(const lz_story *story, const lz_passages *passages,
                                  bool trusting);

/// Frees them and sets `*prospects` to NULL. Does nothing if it is NULL already.
void lz_prospects_destroy(lz_prospects **prospects);

bool lz_prospects_allow(const lz_prospects *prospects, lz_realm realm, const lz_pattern *fact,
                        const lz_ranges *ranges);

/// The first test that can never hold, or NULL.
const lz_test *lz_prospects_obstacle(const lz_prospects *self, lz_realm realm,
                                     const lz_condition *condition, const lz_ranges *ranges);

/// Whether the line has the comment `// lazzi: ok`. It silences the warnings about that line, and
/// on a predicate's declaration says that its facts come from outside the story.
bool lz_line_is_vouched_for(const lz_source *source, uint32_t line);
