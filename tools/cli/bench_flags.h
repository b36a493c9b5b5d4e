// What the flags of `lazzi bench` ask for.
#pragma once

#include "command.h"
#include "load/trial.h"

typedef struct lz_bench_plan {
    lz_trial_setup trial; // With no sizes yet.
    lz_ids crowds;        // Never empty: LZ_NONE stands for what the config says.
    lz_ids workers;       // Likewise.
    bool is_series;       // Whether there may be more than one run.
    lz_repertoire repertoire;
    LZ_ARRAY(const char *) run_flags;
    lz_arena arena;
} lz_bench_plan;

/// Reads the flags, and checks them against the story. Returns false after printing why not. The
/// plan must stay where it is; free it either way.
bool lz_bench_plan_read(lz_bench_plan *plan, const lz_arguments *arguments);

void lz_bench_plan_free(lz_bench_plan *plan);
