// Clocks and statistics for the benchmarks.
#pragma once

#include <stddef.h>

/// CPU time that this process has used.
double lz_cpu_seconds(void);

double lz_wall_seconds(void);

/// Sorts the samples and returns the one at `fraction` of the way up: 0.5 is the median.
double lz_quantile(double *samples, size_t count, double fraction);
