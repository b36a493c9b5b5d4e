// Grows a plot's tree outside a run, with planners in threads of this process.
#pragma once

#include "director/tree.h"
#include "host/play.h"

/// Called with how many of a batch's questions have been answered.
typedef void lz_forecast_progress(const lz_tree *tree, uint32_t answered, uint32_t asked);

/// For a play that has a plot. The caller owns the result. `progress` may be NULL.
lz_tree *lz_forecast(const lz_play *play, uint32_t planners, lz_forecast_progress *progress);

/// Fills `play->tree`, unless it is there or there is no plot, for many runs to share.
void lz_forecast_keep(lz_play *play);

/// Returns false, after reporting what is missing, if the play has a plot that cannot be achieved.
bool lz_forecast_check(const lz_play *play, lz_diags *diags);
