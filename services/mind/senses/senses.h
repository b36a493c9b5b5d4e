// What a mind does with a map: it takes in percepts, finds its way by what it believes, passes on
// what it knows, and lets old beliefs lapse. All that it keeps for this is its beliefs.
#pragma once

#include "mind/character.h"
#include "wire/terrain.h"

/// Memory that the characters of a shard share. It changes no result. Zeroed, it is ready.
typedef struct lz_senses_scratch {
    lz_router router;
    lz_ids visible; // The story's visible relations, once a percept has needed them.
    lz_ids goals;
    lz_terms seen;
    lz_terms stale;
} lz_senses_scratch;

/// Returns false for a letter of another kind.
bool lz_senses_receive(lz_thought *thought, lz_senses_scratch *scratch, lz_mail *mail);

/// Comes after a character's mail, and before its deciders think.
void lz_senses_think(lz_thought *thought);

void lz_senses_scratch_free(lz_senses_scratch *scratch);

// percepts.c
void lz_percepts_take(lz_thought *thought, lz_senses_scratch *scratch, lz_mail *mail);
/// Whether a sense that conveys this fact has its subject in view.
bool lz_percepts_cover(const lz_thought *thought, const lz_term *fact);

// wayfinding.c
void lz_wayfinding_answer(lz_thought *thought, lz_senses_scratch *scratch, lz_mail *mail);

// itinerary.c
/// Likewise in an external world.
void lz_itinerary_answer(lz_thought *thought, lz_mail *mail);

// news.c
void lz_news_give(lz_thought *thought, lz_mail *mail);
void lz_news_take(lz_thought *thought, lz_mail *mail);

static inline const lz_build *lz_thought_build(const lz_thought *thought)
{
    const lz_story *story = thought->story;
    return &story->terrain.builds.items[story->objects.items[thought->character->id].role];
}

/// Changes where and when a belief that it holds is from.
static inline void lz_thought_redate(lz_thought *thought, const lz_term *fact,
                                     lz_provenance provenance)
{
    lz_store_redate(thought->view.own, fact, provenance);
}
