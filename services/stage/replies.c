#include "stage/replies.h"

enum {
    GENERATION_KEYS = 50000,
    GENERATION_BYTES = 16 << 20
};

static bool recall(const lz_reply_generation *generation, const lz_text *key, lz_text *reply)
{
    lz_symbol found = lz_symbols_find(&generation->keys, key->items, key->count);
    if (found != LZ_NONE) {
        uint32_t start = found > 0 ? generation->ends.items[found - 1] : 0;
        lz_text_add_bytes(reply, generation->bytes.items + start,
                          generation->ends.items[found] - start);
    }
    return found != LZ_NONE;
}

static void free_generation(lz_reply_generation *generation)
{
    lz_symbols_free(&generation->keys);
    LZ_FREE(&generation->ends);
    LZ_FREE(&generation->bytes);
}

bool lz_replies_recall(const lz_replies *replies, const lz_text *key, lz_text *reply)
{
    return recall(&replies->older, key, reply) || recall(&replies->newer, key, reply);
}

void lz_replies_keep(lz_replies *replies, const lz_text *key, const lz_text *reply)
{
    lz_reply_generation *newer = &replies->newer;
    if (newer->ends.count >= GENERATION_KEYS || newer->bytes.count >= GENERATION_BYTES) {
        free_generation(&replies->older);
        replies->older = *newer;
        *newer = (lz_reply_generation){0};
    }
    if (lz_symbols_intern(&newer->keys, key->items, key->count) == newer->ends.count) {
        lz_text_add_bytes(&newer->bytes, reply->items, reply->count);
        LZ_PUSH(&newer->ends, newer->bytes.count);
    }
}

void lz_replies_free(lz_replies *replies)
{
    free_generation(&replies->newer);
    free_generation(&replies->older);
}
