// The state of a character's supertask.
#pragma once

#include "mind/character.h"

/// A chosen behaviour. Once finished, it does not run again until it has left the set and come
/// back.
typedef struct lz_choice {
    uint32_t behavior;
    uint32_t key;
    uint32_t finished;
} lz_choice;

typedef struct lz_pursuit {
    uint32_t answered; // These three are sets of assumptions.
    uint32_t yes;
    uint32_t no;
    bool has_chosen;
    LZ_ARRAY(lz_choice) choices; // In the persona's order.
    lz_text news;                // The verdicts that changed since it last thought, a line each.
} lz_pursuit;

/// An empty one if the game has left the character with none.
static inline const lz_supertask *lz_thought_supertask(const lz_thought *thought)
{
    static const lz_supertask none = {{"nothing"}};
    uint32_t index = thought->character->role->pursues.head;
    return index != LZ_NONE ? &thought->story->supertasks.items[index] : &none;
}

/// A goal or an assumption of the supertask, with the arguments that the character gives it.
lz_term lz_pursuit_fill(const lz_thought *thought, const lz_pattern *pattern);

/// Sends the request to argue one of the assumptions.
void lz_pursuit_ask(lz_thought *thought, uint32_t assumption);
