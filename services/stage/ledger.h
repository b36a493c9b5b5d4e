// What a game has been told and may have to be told again: the latest step's reply, the acts that
// it owes results for, and the open objectives and choices. It follows from the events and the
// steps, so it is in snapshots but not in the hash. A zeroed ledger is empty and ready.
#pragma once

#include "wire/event.h"

#include <jansson.h>

enum {
    LZ_STEP_TICKS_MAX = 1000
};

/// Each part is NULL until it is needed.
typedef enum lz_ledger_part {
    LZ_LEDGER_ACTS, // These three are maps whose values are in the order of their coming.
    LZ_LEDGER_OBJECTIVES,
    LZ_LEDGER_CHOICES,
    LZ_LEDGER_REPERTOIRE, // The names of the actions that the game performs, as the keys of a map.
    LZ_LEDGER_TOPICS,     // These two are the latest step's.
    LZ_LEDGER_REPLY,
    LZ_LEDGER_PARTS,
} lz_ledger_part;

typedef struct lz_ledger {
    uint32_t step;  // The latest, or 0.
    uint32_t until; // The tick before which it ends.
    bool holds_clock;
    bool author_has_turns;
    json_t *parts[LZ_LEDGER_PARTS];
    uint64_t kinds; // Of event, a bit for each that some topic may match.
} lz_ledger;

/// Starts the next step, which is to run the ticks before `until`. Takes ownership of `topics`, a
/// list of strings, and of `replies`.
void lz_ledger_begin_step(lz_ledger *ledger, uint32_t until, json_t *topics, json_t *replies);

void lz_ledger_note(lz_ledger *ledger, const lz_story *story, uint32_t tick, const lz_event *event);

/// A new list of the values in one of the maps.
json_t *lz_ledger_list(const lz_ledger *ledger, lz_ledger_part part);

void lz_ledger_snapshot(const lz_ledger *ledger, lz_words *words);
void lz_ledger_restore(lz_ledger *ledger, lz_reader *reader);
void lz_ledger_free(lz_ledger *ledger);
