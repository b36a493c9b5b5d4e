// The subcommands.
#pragma once

#include "command.h"

typedef struct lz_command_group {
    const char *title;
    const lz_command *const *commands; // Ends with NULL.
} lz_command_group;

/// Every command, as the help lists them. Ends with a zeroed group.
extern const lz_command_group lz_command_groups[];

/// These return NULL if there is no such command.
const lz_command *lz_command_at(uint32_t index);
const lz_command *lz_command_named(const char *name);

/// Prints that there is no such command, and returns LZ_EXIT_BAD_INPUT.
lz_exit lz_command_unknown(const char *name);

// The setups that several examples share.
#define LZ_SETUP_CLUSTER "lazzi run guild --quiet --listen tcp://127.0.0.1:5570 &"
#define LZ_SETUP_RECORDING "lazzi run guild --scenario friend --fast --record evening.recording"

extern const lz_command lz_command_stories;
extern const lz_command lz_command_run;
extern const lz_command lz_command_serve;
extern const lz_command lz_command_keygen;
extern const lz_command lz_command_relay;
extern const lz_command lz_command_new;
extern const lz_command lz_command_check;
extern const lz_command lz_command_test;
extern const lz_command lz_command_explore;
extern const lz_command lz_command_bench;
extern const lz_command lz_command_direct;
extern const lz_command lz_command_replay;
extern const lz_command lz_command_why;
extern const lz_command lz_command_why_not;
extern const lz_command lz_command_what_if;
extern const lz_command lz_command_lines;
extern const lz_command lz_command_inspect;
extern const lz_command lz_command_play;
extern const lz_command lz_command_tap;
extern const lz_command lz_command_status;
extern const lz_command lz_command_do;
extern const lz_command lz_command_save;
extern const lz_command lz_command_load;
extern const lz_command lz_command_beliefs;
extern const lz_command lz_command_memory;
extern const lz_command lz_command_tree;
extern const lz_command lz_command_argue;
extern const lz_command lz_command_plan;
extern const lz_command lz_command_abl;
extern const lz_command lz_command_path;
extern const lz_command lz_command_help;
extern const lz_command lz_command_completions;
extern const lz_command lz_command_complete;
