// What a character's routines put in the trace: a decision, with one sentence as its reason.
#pragma once

#include "mind/routine/errand.h"

/// "takes up NAME, with a bid of 5 in 12".
void lz_remark_lottery(lz_thought *thought, const lz_lottery *lottery);

/// "VERB NAME". The decision chooses the routine if it `goes_on`, and otherwise nothing.
void lz_remark(lz_thought *thought, const lz_errand *errand, const char *verb, bool goes_on);

/// "goes on with NAME alongside GOAL".
void lz_remark_alongside(lz_thought *thought, const lz_errand *errand, const lz_proposal *other);

/// How the errand, which was `before`, has made way. `after` is NULL if it has left off.
void lz_remark_conflict(lz_thought *thought, const lz_errand *before, const lz_errand *after,
                        const lz_conflict *conflict);

/// Speaks one of the lines, if there are any.
void lz_remark_aloud(const lz_occasion *occasion, const lz_lines *lines);
