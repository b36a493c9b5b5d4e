// One character's mind, and what its parts have to hand while it thinks.
#pragma once

#include "bus/actor.h"
#include "facts/match.h"

enum {
    LZ_WAKE_QUOTA = 32 // Members of crowds that a public fact wakes in one shard in one tick.
};

/// What a decider would like the character to do. It is a record.
typedef struct lz_proposal {
    uint32_t decider; // An lz_decider_kind, or LZ_NONE for a place in another's joint goal.
    uint32_t key;     // From `lz_thought_number`. The same key is the same wish.
    uint32_t rank;
    uint32_t resources;
    lz_term goal;
} lz_proposal;

typedef LZ_ARRAY(lz_proposal) lz_proposals;

/// A proposal that tactics has been given and has not yet ended. It is a record.
typedef struct lz_intention {
    lz_proposal proposal;
    uint32_t number;
    uint32_t stopping; // 1 once it has been told to stop. It keeps its resources until it ends.
} lz_intention;

/// What only a character that a game has dealt with needs.
typedef struct lz_handling {
    lz_words held; // Letters that it has still to read.
    bool has_role; // Whether `role` is in use.
    lz_role role; // A copy with another supertask or persona. Of its lists, it owns only `persona`.
} lz_handling;

typedef struct lz_character {
    const lz_role *role; // NULL for an object with no mind.
    uint32_t id;
    uint32_t numbers; // How many it has handed out.
    uint32_t alarm;   // The tick at which it thinks again, or 0 if only mail wakes it.
    bool autoplay;
    uint8_t standing;      // As in facts/standing.h.
    lz_handling *handling; // Or NULL.
    lz_store beliefs;
    LZ_ARRAY(lz_intention) intentions;
    void *states[LZ_DECIDER_KINDS]; // NULL where the role has no use for the decider.

    // For the step under way. A dormant character keeps the last two until it wakes.
    bool stirred;
    uint32_t wake_at; // What `alarm` will be.
    bool is_new;      // Until it has thought once.
    lz_ids changed;   // The predicates in which its beliefs have changed.
} lz_character;

typedef struct lz_thought {
    const lz_actor_setup *setup;
    const lz_story *story;
    uint32_t tick;
    lz_outbox *outbox;
    lz_changes *scratch; // For `lz_beliefs_change` alone.
    lz_character *character;
    lz_view view; // Of its beliefs.
} lz_thought;

/// Starts to load what a thought will read into the processor's cache.
void lz_character_prefetch(const lz_character *character);

/// A number that this character has never used.
static inline uint32_t lz_thought_number(lz_thought *thought)
{
    return thought->character->numbers++;
}

/// The bindings in which only `Self` has a value.
static inline lz_bindings lz_thought_self(const lz_thought *thought)
{
    return (lz_bindings){{lz_object_value(thought->character->id)}};
}

/// Whether the player or the game, and not the mind, decides what the character does.
static inline bool lz_thought_is_played(const lz_thought *thought)
{
    const lz_character *character = thought->character;
    return (character->role->played && !character->autoplay) ||
           (character->standing & LZ_TAKEN) != 0;
}

/// A new proposal of the goal among the character's own aims, with what its action uses.
lz_proposal lz_thought_aim(lz_thought *thought, lz_decider_kind decider, const lz_term *goal);

/// Notes that its beliefs in a predicate have changed.
void lz_thought_notice(lz_thought *thought, uint32_t predicate);

/// The tick that is so much story time from now.
uint32_t lz_thought_after(const lz_thought *thought, uint32_t ms);

/// Has the character think again at `tick`, or at the next tick if that has come already. The wish
/// lasts until it next thinks, so each think restates it. The earliest wins; LZ_NONE is no wish.
void lz_thought_wake_at(lz_thought *thought, uint32_t tick);

/// Whether beliefs in any of the predicates have changed in this step. At first all have.
bool lz_thought_noticed(const lz_thought *thought, const lz_ids *predicates);

/// Puts a thought in the trace, and frees `text`, which continues a sentence that starts with the
/// character's name.
void lz_thought_tell(lz_thought *thought, lz_decider_kind decider, lz_text *text);

/// Puts a decision in the trace. `reasons` has one on each line.
void lz_thought_report(lz_thought *thought, lz_decider_kind decider, const lz_ids *goals,
                       lz_text *reasons);
