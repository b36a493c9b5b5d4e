// Runs each target on its seeds, and on every input that has ever made it fail.
#include "fuzz.h"
#include "support/support.h"

#include <stdio.h>

enum {
    SEEDS_MAX = 12 // The other tests read the rest.
};

static const lz_fuzz_target *target;
static uint32_t sown;
static uint32_t accepted;

// The copy has no byte to spare, so that a sanitizer sees a read past its end.
static bool run_copy(const void *bytes, size_t length)
{
    char *copy = lz_realloc(NULL, length);
    memcpy(copy, bytes, length);
    bool is_accepted = target->run(copy, length);
    free(copy);
    return is_accepted;
}

static void run_seed(const void *bytes, size_t length)
{
    if (sown++ < SEEDS_MAX) {
        accepted += run_copy(bytes, length);
    }
}

static void run_finding(const void *bytes, size_t length)
{
    run_copy(bytes, length);
}

static void replay(void **state)
{
    target = *state;
    sown = accepted = 0;
    target->seed(run_seed);
    assert_true(accepted > 0); // Or the fuzzer would never get past the first check.
    char pattern[64];
    snprintf(pattern, sizeof pattern, "tests/fuzz/findings/%s-*", target->name);
    lz_fuzz_sow_files(run_finding, pattern);
}

int main(void)
{
    int failed = 0;
    for (const lz_fuzz_target *const *each = lz_fuzz_targets; *each != NULL; each++) {
        const struct CMUnitTest tests[] = {
            {.name = (*each)->name, .test_func = replay, .initial_state = (void *)*each}};
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failed;
}
