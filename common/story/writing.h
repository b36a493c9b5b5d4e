// The story's values and terms as its author would write them. Each function appends to `out`.
#pragma once

#include "story/story.h"

/// A stand-in (see stand_ins.h) is written as its number in braces.
void lz_write_value(lz_text *out, const lz_story *story, lz_value value);

/// `~p(a, b)`, `fame(a) = 3` or `knows(c, p(a))`. An argument that is LZ_NOTHING is `_`.
void lz_write_fact(lz_text *out, const lz_story *story, const lz_term *fact);

/// `name(a, b)`, for an action, goal or supertask.
void lz_write_call(lz_text *out, const lz_story *story, const lz_signature *signature,
                   const lz_term *call);

void lz_write_action(lz_text *out, const lz_story *story, const lz_term *action);

/// A name as narration says it: with spaces for `_`, and with a capital if it is a character's.
void lz_write_spoken(lz_text *out, const lz_story *story, lz_value value);

/// The action's `text` with its arguments' names in place, or else its call.
void lz_write_action_text(lz_text *out, const lz_story *story, const lz_term *action);

/// Writes bound variables as their values and others as `_`.
void lz_write_test(lz_text *out, const lz_story *story, const lz_test *test,
                   const lz_bindings *bindings);
void lz_write_condition(lz_text *out, const lz_story *story, const lz_condition *condition,
                        const lz_bindings *bindings);

/// `file:line` with no folder, so that text in the trace is the same wherever the story lies.
void lz_write_place(lz_text *out, lz_span span);

const char *lz_status_name(lz_status status);
