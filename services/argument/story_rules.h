// A story's rules, as the solver takes them.
#pragma once

#include "argument/solver.h"
#include "story/story.h"

/// Predicates and rules keep the story's numbers. The caller owns the result, which is not fit for
/// use if this added errors to `diags`.
lz_delp_rules *lz_delp_story_rules(const lz_story *story, lz_diags *diags);

/// Constants are the story's values, and literals are written as its author would write them.
lz_delp_constants lz_delp_story_constants(const lz_story *story);
