// A recording: an SQLite file with a run's story, its inputs, a digest of each tick and some
// snapshots. Because a run repeats exactly, that is enough to replay or resume it.
// Loading a save or an edited story starts a new take, which has all of these to itself. An open
// recording is at one take, and every function here is about that one.
#pragma once

#include "stage/stage.h"
#include "story/compile.h"

typedef struct lz_recording lz_recording;

/// What a take starts from, beside the files of its story.
typedef struct lz_premise {
    uint64_t seed;
    uint32_t rate;
    uint32_t crowd_size;  // Or LZ_NONE.
    const char *scenario; // Or NULL.
    const void *save;     // Or NULL for the story's opening.
    size_t save_length;
} lz_premise;

/// Starts a recording in a file that must not exist, or with no path in a temporary one.
/// Returns NULL after reporting.
lz_recording *lz_recording_create(const char *path, const lz_bundle *bundle,
                                  const lz_premise *premise, lz_diags *diags);

/// Whether there is a file to carry on from. What a kill left of a recording that was only being
/// made holds nothing, and is removed.
bool lz_recording_is_begun(const char *path);

/// Has it removed after a clean end, like one that was made with no path.
void lz_recording_mark_temporary(lz_recording *recording);

/// Opens a recording at a take, or with LZ_NONE at its last, and adds that one's story to `bundle`.
/// `premise` is valid until it is closed. Only one process at a time may open it `to_resume`.
/// Returns NULL after reporting.
lz_recording *lz_recording_open(const char *path, uint32_t take, bool to_resume, lz_bundle *bundle,
                                lz_premise *premise, lz_diags *diags);

/// Takes are numbered from 0.
uint32_t lz_recording_take(const lz_recording *recording);

/// The last take in which that tick was run, or LZ_NONE.
uint32_t lz_recording_take_of(lz_recording *recording, uint32_t tick);

/// The input that ends a take.
typedef struct lz_cut {
    uint32_t tick;
    const json_t *request; // Its type is `load` or `reload`.
    const json_t *reply;
} lz_cut;

/// Ends the take and starts the next. Returns once that is safely in the file, or false if it could
/// not be written.
bool lz_recording_add_take(lz_recording *recording, const lz_cut *cut, const lz_bundle *bundle,
                           const lz_premise *premise);

/// For a take that starts from a save: copies the snapshot that the save has been turned into,
/// in which `tick` is the next to run.
void lz_recording_open_with(lz_recording *recording, const lz_words *snapshot, uint32_t tick);

const char *lz_recording_path(const lz_recording *recording);

/// Waits for what is still to be written, and reports if any of it could not be. A temporary
/// recording is removed if the run `ended_cleanly`. Does nothing if `*recording` is NULL.
void lz_recording_close(lz_recording **recording, bool ended_cleanly, lz_diags *diags);

/// Returns once a client's request is safely in the file, or false if it could not be written. The
/// reply is kept too if the request has a key.
bool lz_recording_add_input(lz_recording *recording, uint32_t tick, const json_t *request,
                            const json_t *reply);

/// Calls `visit` for the latest inputs of any take that had keys, oldest first.
typedef void lz_reply_visitor(void *context, const json_t *request, const json_t *reply);
void lz_recording_replies(lz_recording *recording, uint32_t most, lz_reply_visitor *visit,
                          void *context);

/// What the run has put out by the end of a tick.
typedef struct lz_output_marks {
    int64_t events;
    int64_t trace_bytes; // Negative if no trace is being written to a file.
} lz_output_marks;

/// Returns once the tick that the stage has just run is safely in the file, or false if it could
/// not be written.
bool lz_recording_add_tick(lz_recording *recording, const lz_stage *stage, lz_output_marks marks);

/// How many events all of its takes have had.
int64_t lz_recording_events(lz_recording *recording);

/// For a trace of `size` bytes that may have been cut short: a tick shortly before its end. Sets
/// `*offset` to where that tick's lines begin.
uint32_t lz_recording_trace_point(lz_recording *recording, int64_t size, int64_t *offset);

/// Takes a snapshot, which another thread writes. Returns false if the transport fails.
bool lz_recording_add_snapshot(lz_recording *recording, lz_stage *stage);

/// Keeps a fact about the process for the next that carries on.
void lz_recording_set_note(lz_recording *recording, const char *name, const char *value);
void lz_recording_set_count(lz_recording *recording, const char *name, int64_t value);

/// Appends the note, if there is one.
void lz_recording_note(lz_recording *recording, const char *name, lz_text *value);

/// The note as a number, or 0.
int64_t lz_recording_count(lz_recording *recording, const char *name);

/// Keeps a tick's events as JSON Lines, for a build that can no longer play them. Call it before
/// `lz_recording_add_tick`. Returns false if they could not be written.
bool lz_recording_add_events(lz_recording *recording, uint32_t tick, const char *lines);

/// False once anything could not be written. Closing the recording reports why.
bool lz_recording_is_well(lz_recording *recording);

void lz_recording_add_end(lz_recording *recording, uint32_t tick, const char *hash);

/// Gives a stage that has not ticked the latest snapshot that is whole, from this very build and
/// taken when no more than `ticks` had run, or else the one that the take opens with. Returns false
/// if the stage refuses it.
bool lz_recording_restore_by(lz_recording *recording, lz_stage *stage, uint32_t ticks);

typedef enum lz_replayed {
    LZ_REPLAY_SAME,
    LZ_REPLAY_DIFFERS,
    LZ_REPLAY_BROKEN, // The file is damaged, which is reported, or the transport failed.
} lz_replayed;

/// Runs the stage on to where the recording stops, with the recorded inputs. Unless `differs_at` is
/// NULL, it stops at the first tick that differs and says which.
lz_replayed lz_recording_replay(lz_recording *recording, const lz_story *story, lz_stage *stage,
                                uint32_t *differs_at, lz_diags *diags);

/// Likewise, but stops once `ticks` have run, before the inputs to the next.
lz_replayed lz_recording_replay_to(lz_recording *recording, const lz_story *story, lz_stage *stage,
                                   uint32_t ticks, uint32_t *differs_at, lz_diags *diags);

/// How many ticks it holds.
uint32_t lz_recording_length(lz_recording *recording);

/// Whether the run came to an end at this tick, and if so with what hash.
bool lz_recording_hash_at(lz_recording *recording, uint32_t tick, char hash[LZ_HASH_TEXT]);

/// Copies what can be read of the earlier takes, and this one's first `ticks` ticks, to a file that
/// must not exist. Returns false after reporting.
bool lz_recording_salvage(lz_recording *recording, uint32_t ticks, const char *path,
                          lz_diags *diags);

/// Whether the stage has had the same events as the take had by then.
bool lz_recording_agrees(lz_recording *recording, const lz_stage *stage);

/// Writes each take's story, save, inputs and events as files in a new folder. Returns how many
/// takes there are, or 0 after reporting.
uint32_t lz_recording_extract(lz_recording *recording, const char *folder, lz_diags *diags);
