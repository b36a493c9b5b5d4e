#include "mind/triggers.h"

#include "base/hash.h"

#include <string.h>

static bool contains(const lz_triggers *triggers, const lz_held *held)
{
    for (uint32_t i = 0; i < triggers->count; i++) {
        if (memcmp(&triggers->items[i], held, sizeof *held) == 0) {
            return true;
        }
    }
    return false;
}

void lz_triggers_check(lz_triggers *triggers, const lz_thought *thought, uint32_t trigger,
                       const lz_condition *condition, lz_matches *fresh)
{
    lz_bindings self = lz_thought_self(thought);
    fresh->count = 0;
    lz_match_all(&thought->view, condition, &self, LZ_TRIGGER_MATCHES_MAX, fresh);
    lz_triggers now = {0};
    for (uint32_t i = 0; i < triggers->count; i++) {
        if (triggers->items[i].trigger != trigger) {
            LZ_PUSH(&now, triggers->items[i]);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fresh->count; i++) {
        uint64_t hash = lz_hash_bytes(&fresh->items[i], sizeof fresh->items[i]);
        lz_held held = {trigger, {(uint32_t)hash, (uint32_t)(hash >> 32)}};
        if (contains(&now, &held)) {
            continue;
        }
        LZ_PUSH(&now, held);
        if (!contains(triggers, &held)) {
            fresh->items[kept++] = fresh->items[i];
        }
    }
    fresh->count = kept;
    LZ_FREE(triggers);
    *triggers = now;
}
