// The fuzz targets. libFuzzer drives them through entry.c, and test_replay.c runs them on
// their seeds and on past findings. A target reports nothing: it fails by crashing.
#pragma once

#include "host/play.h"

/// Takes one input for the fuzzer to start from.
typedef void lz_sower(const void *bytes, size_t length);

typedef struct lz_fuzz_target {
    const char *name;
    /// Returns whether the reader accepted the input.
    bool (*run)(const char *bytes, size_t length);
    void (*seed)(lz_sower *sow);
} lz_fuzz_target;

extern const lz_fuzz_target lz_fuzz_play, lz_fuzz_abl, lz_fuzz_delp, lz_fuzz_pddl, lz_fuzz_map,
    lz_fuzz_scen, lz_fuzz_csv, lz_fuzz_yaml, lz_fuzz_client, lz_fuzz_worker, lz_fuzz_save,
    lz_fuzz_tree;

/// Ends with NULL.
extern const lz_fuzz_target *const lz_fuzz_targets[];

/// Appends the text, which is not empty, with one word or line changed.
void lz_fuzz_mutate(const char *text, size_t length, uint32_t seed, lz_text *out);

// kit.c

/// Appends a file's bytes.
void lz_fuzz_read(const char *path, lz_text *out);

/// Sows each file that fits the pattern, which starts at the root of the checkout.
void lz_fuzz_sow_files(lz_sower *sow, const char *pattern);

/// Sows each block of that language in the manual.
void lz_fuzz_sow_examples(lz_sower *sow, const char *language);

/// Every file of the shipped stories, under its bare name.
const lz_bundle *lz_fuzz_shelf(void);

/// A shipped story, such as "guild", prepared once. Returns NULL if there is none of that name.
lz_play *lz_fuzz_shipped(const char *name);

/// Takes the first line off the input and returns it, for the caller to free.
char *lz_fuzz_take_line(const char **bytes, size_t *length);

/// Words every diagnostic, and frees the list. Returns whether it had no errors.
bool lz_fuzz_settle(lz_diags *diags);

/// Appends a line of JSON as msgpack, and anything else as it is.
void lz_fuzz_pack(const char *bytes, size_t length, lz_text *out);

/// A stage and its actors, whose every event is described and narrated.
typedef struct lz_fuzz_run {
    const lz_play *play;
    lz_ensemble ensemble;
    lz_stage *stage;
} lz_fuzz_run;

/// Starts at the play's opening, and runs so many ticks.
void lz_fuzz_run_begin(lz_fuzz_run *run, const lz_play *play, uint32_t scenario, uint32_t ticks);
void lz_fuzz_run_end(lz_fuzz_run *run);
