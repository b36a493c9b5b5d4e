// The log of what a character has tried.
#include "mind/memory/memory.h"

enum {
    TRIES_MAX = 3 // Of one way, each time its scene comes.
};

static uint32_t position_of(const lz_memory *memory, lz_way way)
{
    for (uint32_t i = 0; i < memory->attempts.count; i++) {
        const lz_way *known = &memory->attempts.items[i].way;
        if (known->kind == way.kind && known->id == way.id && known->scene == way.scene) {
            return i;
        }
    }
    return LZ_NONE;
}

lz_attempt lz_attempt_find(const lz_memory *memory, lz_way way)
{
    uint32_t position = position_of(memory, way);
    return position != LZ_NONE ? memory->attempts.items[position] : (lz_attempt){way, LZ_NONE};
}

lz_attempt *lz_attempt_log(lz_memory *memory, lz_way way)
{
    lz_attempt attempt = lz_attempt_find(memory, way);
    uint32_t position = position_of(memory, way);
    if (position != LZ_NONE) {
        LZ_REMOVE(&memory->attempts, position);
    }
    memory->attempts.count -= memory->attempts.count == LZ_ATTEMPTS_MAX;
    LZ_INSERT(&memory->attempts, 0, attempt);
    return &memory->attempts.items[0];
}

bool lz_attempt_is_spent(const lz_attempt *attempt)
{
    return attempt->blocked || attempt->tries >= TRIES_MAX;
}

void lz_attempt_settle(lz_attempt *attempt, bool worked)
{
    attempt->successes += worked;
    attempt->failures += !worked;
    attempt->setbacks = worked ? 0 : attempt->setbacks + 1;
    attempt->tries = worked ? TRIES_MAX : attempt->tries + 1;
}
