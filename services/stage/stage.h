// The stage: runs a tick's phases, carries mail between actors, and hashes what happens. It touches
// no socket and no real clock, so a run is the same over any transport.
#pragma once

#include "bus/ensemble.h"

typedef struct lz_stage lz_stage;

typedef void lz_event_handler(void *context, uint32_t tick, const lz_event *event);

typedef struct lz_stage_setup {
    const lz_story *story;
    uint32_t rate;
    uint32_t scenario; // Or LZ_NONE.
    lz_transport *transport;
    lz_event_handler *on_event; // Optional.
    void *context;
} lz_stage_setup;

enum {
    LZ_HASH_TEXT = 17
};

lz_stage *lz_stage_create(const lz_stage_setup *setup);

/// Plans may still be under way, so first destroy a transport that is not in-process.
void lz_stage_destroy(lz_stage **stage);

/// Before the first tick: spares the director the building of its tree. An empty one does nothing.
void lz_stage_give_tree(lz_stage *stage, const lz_words *tree);

/// Runs one tick. Like the other functions that return a bool, it fails if the transport does.
bool lz_stage_tick(lz_stage *stage);

/// How many ticks have run.
uint32_t lz_stage_now(const lz_stage *stage);

/// A short digest of all events so far.
uint64_t lz_stage_digest(const lz_stage *stage);

/// Whether the scenario is over or, with no scenario, the story has reached an ending.
bool lz_stage_is_over(const lz_stage *stage);

bool lz_stage_scenario_failed(const lz_stage *stage);

/// Whether nothing more will happen unless a client acts.
bool lz_stage_is_idle(const lz_stage *stage);

/// Whether ticks are to run only as a game's `step` asks: in an external world with no scenario,
/// and in the built-in one from the first step until `lz_stage_let_go`.
bool lz_stage_is_held(const lz_stage *stage);
void lz_stage_let_go(lz_stage *stage);
/// Holds the clock as a first step would.
void lz_stage_hold(lz_stage *stage);

/// Whether the latest step has ticks still to run.
bool lz_stage_owes_tick(const lz_stage *stage);

/// Returns the latest step's reply, which the caller must not change. Any ticks that it still owes
/// are dropped, as at the end of a run.
json_t *lz_stage_end_step(lz_stage *stage);

/// As in facts/standing.h, with the inputs for the next tick counted. These two take a NULL stage.
uint32_t lz_stage_standing(const lz_stage *stage, uint32_t character);
/// The names that spares have been given, or NULL if none has.
const lz_names *lz_stage_names(const lz_stage *stage);

/// Sends the `end` event, with the hash of every event and of the final state.
bool lz_stage_end(lz_stage *stage, char hash[LZ_HASH_TEXT]);

/// These three take effect in the next tick. The first returns the act's id.
uint32_t lz_stage_do(lz_stage *stage, const lz_term *action);
void lz_stage_autoplay(lz_stage *stage, uint32_t character, bool on);
/// While the author has the turns, every act of a named character waits until it is chosen.
void lz_stage_give_turns(lz_stage *stage, bool to_author);

/// Returns false unless that act is waiting for its turn.
bool lz_stage_choose(lz_stage *stage, uint32_t id);

/// The id of the first waiting major act that fits the pattern, or LZ_NONE.
uint32_t lz_stage_waiting(const lz_stage *stage, const lz_pattern *action);

/// Appends the state of the stage and of every actor. Call it between ticks.
bool lz_stage_snapshot(lz_stage *stage, lz_words *words);

/// For a stage that has not ticked, with the same story, seed and scenario as the snapshot's.
/// Also fails if the words are cut short.
bool lz_stage_restore(lz_stage *stage, lz_reader *reader);
