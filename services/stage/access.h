// What each role may ask and see. A NULL caller is the host itself, which may do all that an
// operator may.
#pragma once

#include "bus/caller.h"
#include "wire/event.h"

#include <jansson.h>

/// Who may make a request, besides an operator.
enum {
    LZ_FOR_GAME = 1,
    LZ_FOR_OBSERVER = 2,   // Only for requests that change nothing.
    LZ_FOR_PLAYER = 4,     // Any player, so the reply must give away nothing of the story's state.
    LZ_FOR_OWNER = 8,      // A player, if the request's `character` is its own.
    LZ_FOR_PERFORMER = 16, // A player, if the first of the request's `args` is its own character.
    LZ_FOR_READERS = LZ_FOR_GAME | LZ_FOR_OBSERVER,
    LZ_FOR_ALL = LZ_FOR_READERS | LZ_FOR_PLAYER,
};

/// Returns the error reply, or NULL if the caller is among `who`.
json_t *lz_access_refusal(const lz_caller *caller, unsigned who, const lz_story *story,
                          const json_t *request);

/// Whether the caller may be shown an event of this kind about this actor, which is "" for none.
bool lz_access_sees(const lz_caller *caller, const char *kind, const char *actor);

/// Leaves in a reply to `status` only what the caller may know.
void lz_access_trim_status(const lz_caller *caller, json_t *reply);

static inline bool lz_access_is_player(const lz_caller *caller)
{
    return caller != NULL && caller->role == LZ_KEY_PLAYER;
}
