#include "stage/throttle.h"

enum {
    SECOND_US = 1000000
};

bool lz_throttle_passes(lz_throttle *throttle, const lz_visitor *visitor, int64_t now_us)
{
    if (visitor->key[0] == '\0') {
        return true;
    }
    lz_symbol key = lz_symbols_intern(&throttle->keys, visitor->key, LZ_KEY_LENGTH);
    if (key == throttle->paid_until_us.count) {
        LZ_PUSH(&throttle->paid_until_us, now_us);
    }
    int64_t *paid_until = &throttle->paid_until_us.items[key];
    int64_t next = (*paid_until > now_us ? *paid_until : now_us) +
                   SECOND_US / (int64_t)throttle->rates[visitor->caller.role];
    if (next > now_us + SECOND_US) {
        return false;
    }
    *paid_until = next;
    return true;
}

void lz_throttle_free(lz_throttle *throttle)
{
    lz_symbols_free(&throttle->keys);
    LZ_FREE(&throttle->paid_until_us);
}
