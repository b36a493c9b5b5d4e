// The subcommands.
#pragma once

#include "command.h"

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
