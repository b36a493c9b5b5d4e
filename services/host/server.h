// The stage's process, from its start to its end. session.h lists the jobs in between.
#pragma once

#include "bus/log.h"
#include "host/config.h"
#include "stage/requests.h"

#include <stdio.h>

/// Called between ticks, at least once a second while the run goes on. It may ask the desk things.
typedef void lz_desk_watcher(void *context, const lz_desk *desk);

typedef struct lz_run_options {
    const char *scenario; // Each of these may be NULL.
    const char *trace;
    const char *record; // A cluster with none records to a temporary file.
    const char *save;   // Where to save at the end.
    FILE *narration;
    const lz_log *log;
    uint32_t ticks;       // LZ_NONE to run until the scenario or the story ends.
    bool keeps_recording; // Whether the recording has a name, and so may be resumed.
    bool fast;
    bool watches_story;     // Whether an edit of the story's files is reloaded.
    bool embedded;          // Whether the actors run in this thread instead of in workers.
    bool has_door;          // Whether clients can connect.
    int announce;           // The descriptor of a launcher's lifeline, or -1.
    lz_desk_watcher *watch; // Optional, and only with a door.
    void *watcher;
    const char *inspector; // Its address, or NULL. With one, the next is told the door's endpoint.
    void (*on_listening)(void *listener, const char *endpoint);
    void *listener;
    int64_t patience_ms;     // How long a worker may be silent.
    uint32_t snapshot_ticks; // Between snapshots, or 0 to go by the work that the ticks take.
} lz_run_options;

/// Resumes the play if it came from a recording, and closes that.
/// Runs the story until it ends or a signal stops it. Returns false if its scenario fails, or
/// after reporting why it could not run.
bool lz_server_run(const lz_config *config, lz_play *play, const lz_run_options *options,
                   lz_diags *diags);
