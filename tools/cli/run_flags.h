// The flags that say how a story runs, shared by `run`, `serve stage` and `test`.
#pragma once

#include "command.h"
#include "host/server.h"
#include "monitor/monitor.h"

// clang-format off
#define LZ_SEED_FLAG {"seed", "N", "Seed of every random choice, instead of the cluster file's"}
#define LZ_RATE_FLAG {"rate", "HZ", "Ticks a second, instead of the cluster file's"}
#define LZ_PLOT_TREE_FLAG {"plot-tree", "FILE", "The plot's tree, as 'lazzi direct --out' kept it"}
#define LZ_CHARACTERS_FLAG \
    {"characters", "N", "Scale the story's crowds to this many members in all"}
#define LZ_STORY_FLAGS LZ_SEED_FLAG, LZ_PLOT_TREE_FLAG, LZ_CHARACTERS_FLAG

#define LZ_RUN_FLAGS \
    {"scenario", "NAME", "Let this scenario play, and stop when it ends"}, \
    LZ_STORY_FLAGS, \
    {"ticks", "N", "Stop at this tick, and no sooner"}, \
    LZ_RATE_FLAG, \
    {"no-caches", NULL, "Solve every argument and plan afresh; the run is the same"}, \
    {"fast", NULL, "Do not wait for the clock between ticks"}, \
    {"workers", "N", "Workers for each of mind, tactics, argument and planner"}, \
    {"embedded", NULL, "Run every service in this process"}, \
    {"listen", "ENDPOINT", "Where clients connect; other endpoints are then chosen freely"}, \
    {"trace", "FILE", "Write every event to this file as JSON Lines"}, \
    {"record", "FILE", "Keep the recording of the run in this new file"}, \
    {"resume", "FILE", "Carry on from this recording; CONFIG is then optional"}, \
    {"snapshot-every", "TICKS", "Take snapshots this often, instead of by the work done"}, \
    {"patience", "SECONDS", "Take a process for frozen after this long a silence (default 5)"}, \
    {"save", "FILE", "Save the game to this file when the run ends or is stopped"}, \
    {"load", "FILE", "Go on from this save, with its seed, crowd and scenario"}, \
    {"watch", NULL, "Reload the story whenever one of its files is edited"}, \
    {"inspect", NULL, "Serve the inspector's page on loopback, and print its address"}, \
    {"inspect-port", "PORT", "Likewise, at this port instead of a free one"}, \
    {"quiet", NULL, "Do not narrate"}, \
    {"http", "[ADDRESS:]PORT", "Serve /healthz, /readyz and /metrics; a bare port is loopback"}, \
    {"log-level", "error|warning|info|debug", "The least that is logged (default info)"}, \
    {"log-format", "plain|stamped|json", "The form of the log's lines (default plain)"}
// clang-format on

/// `path` may be NULL with --resume.
/// Reads the config and lets the flags override it. Returns false after printing why not. Free the
/// config either way.
bool lz_configure(const lz_arguments *arguments, const char *path, lz_config *config);

/// Returns NULL if there is no --http, or after reporting.
lz_monitor *lz_monitor_as_flagged(const lz_arguments *arguments, lz_service service,
                                  lz_diags *diags);

/// Reads --patience. Returns false after printing why not.
bool lz_read_patience(const lz_arguments *arguments, int64_t *milliseconds);

/// Runs the stage in this process. `announce` is as in lz_run_options. Unless `earlier` is NULL, it
/// names a recording to carry on from if that has been begun.
lz_exit lz_run_stage(const lz_arguments *arguments, const lz_config *config, int announce,
                     const char *earlier);
