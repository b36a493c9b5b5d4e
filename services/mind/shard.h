// The inside of one shard of minds: how it is made, kept and freed. actor.c steps it.
#pragma once

#include "base/heap.h"
#include "mind/decider.h"
#include "mind/senses/senses.h"

// What is the same for every character of one role.
typedef struct lz_role_habits {
    bool uses[LZ_DECIDER_KINDS];
    lz_ids watched; // The predicates whose public facts wake it.
} lz_role_habits;

typedef LZ_ARRAY(lz_role_habits) lz_habit_list;

// Characters of one role that lie side by side in the shard.
typedef struct lz_role_run {
    uint32_t role;
    uint32_t first;
    uint32_t count;
} lz_role_run;

/// The part of a crowd that has still to notice a public change. It is a record.
typedef struct lz_rousing {
    uint32_t predicate;
    uint32_t next;
    uint32_t end;
} lz_rousing;

typedef struct lz_mind_shard {
    lz_actor_setup setup;
    const lz_habit_list *habits;
    LZ_ARRAY(lz_character) characters;
    LZ_ARRAY(lz_role_run) runs;
    lz_store public;
    lz_heap alarms; // Of a tick above a character's index. Those that it has moved stay until due.
    LZ_ARRAY(lz_rousing) rousings;
    bool has_begun;
    lz_standings standings; // Of its own characters, and who is absent of all.

    // For the step under way.
    lz_thought thought;
    uint32_t roused; // In this tick, which may have two steps.
    lz_ids stirred;
    lz_changes changes;
    lz_terms seen;
    lz_senses_scratch senses;
    lz_proposals proposals;
} lz_mind_shard;

/// As in lz_actor_type.
void *lz_mind_shard_prepare(lz_story *story, lz_diags *diags);
void lz_mind_shard_release(void *shared);
void *lz_mind_shard_create(const lz_actor_setup *setup);
void lz_mind_shard_destroy(void *actor);
void lz_mind_shard_snapshot(const void *actor, lz_words *words);
void lz_mind_shard_restore(void *actor, lz_reader *reader);

/// Makes one of its characters afresh.
void lz_mind_shard_reset(lz_mind_shard *self, lz_character *character);

/// Has the character think at that tick, or with 0 at none.
void lz_mind_shard_set_alarm(lz_mind_shard *self, lz_character *character, uint32_t tick);
