// An actor is state plus one function from its mail to its outgoing mail. It touches no socket,
// clock or file, so the same actor runs in a worker process or in the caller's thread.
#pragma once

#include "wire/event.h"
#include "wire/loading.h"
#include "wire/messages.h"
#include "wire/reply.h"

typedef struct lz_actor_setup {
    const lz_story *story; // Outlives the actor.
    const void *shared;    // What `prepare` returned. Threads share it, so it must not change.
    uint64_t seed;
    uint32_t rate; // Ticks a second.
    uint32_t shard;
    bool uncached; // Whether to solve every question afresh, to measure what caches save.
} lz_actor_setup;

typedef struct lz_actor_type {
    /// Optional. Compiles what all of the service's actors share, once in each process, and adds
    /// the story's mistakes to `diags`. `release` gets the result even if there were some.
    void *(*prepare)(lz_story *story, lz_diags *diags);
    void (*release)(void *shared);

    void *(*create)(const lz_actor_setup *setup);
    void (*destroy)(void *actor);

    /// Handles a batch of letters. An actor with state is stepped at tick 0, when it has mail, and
    /// at the tick that its last step returned, which is LZ_NONE for never. A pool's actor answers
    /// each letter with one letter, in order, and must not look at the tick.
    uint32_t (*step)(void *actor, uint32_t tick, lz_reader inbox, lz_outbox *outbox);

    /// Absent for a pool. Equal states give equal words. `restore` gets a new actor, and fails the
    /// reader if the words are not a snapshot.
    void (*snapshot)(const void *actor, lz_words *words);
    void (*restore)(void *actor, lz_reader *reader);

    /// Optional. Answers a client's request, which may hold anything, and changes nothing that the
    /// run can see. `character` is the one that the request names, or LZ_NONE.
    json_t *(*answer)(void *actor, uint32_t character, const json_t *request);

    /// Optional. The state by name, for a later build or an edited story. Both get an actor that is
    /// thrown away after its next snapshot: `save` one that was just restored, with the mail that
    /// it has yet to read, and `load` a new one.
    void (*save)(void *actor, lz_saving *saving, lz_reader inbox);
    void (*load)(void *actor, lz_loading *loading);
} lz_actor_type;
