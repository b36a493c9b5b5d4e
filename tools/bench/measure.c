#include "measure.h"

#include "base/array.h"

#include <time.h>

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double lz_cpu_seconds(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

double lz_wall_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

static int compare_samples(const void *left, const void *right)
{
    double first = *(const double *)left;
    double second = *(const double *)right;
    return (first > second) - (first < second);
}

double lz_quantile(double *samples, size_t count, double fraction)
{
    lz_array_sort(samples, count, sizeof *samples, compare_samples);
    size_t position = (size_t)(fraction * (double)count);
    return samples[position < count ? position : count - 1];
}
