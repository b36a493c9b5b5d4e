// Each word is written seven bits at a time, the lowest first, after adding one so that LZ_NONE is
// as short as 0.
#include "base/squeeze.h"

enum {
    BYTES_IN_A_WORD_MAX = 5,
    MORE = 0x80
};

void lz_squeeze(const lz_words *words, lz_words *out)
{
    unsigned char *bytes = lz_realloc(NULL, (size_t)words->count * BYTES_IN_A_WORD_MAX);
    size_t length = 0;
    for (uint32_t i = 0; i < words->count; i++) {
        uint32_t rest = words->items[i] + 1;
        for (; rest >= MORE; rest >>= 7) {
            bytes[length++] = (unsigned char)(rest | MORE);
        }
        bytes[length++] = (unsigned char)rest;
    }
    lz_words_put_bytes(out, bytes, length);
    free(bytes);
}

void lz_unsqueeze(lz_reader *reader, lz_words *out)
{
    size_t length = 0;
    const unsigned char *bytes = (const unsigned char *)lz_read_bytes(reader, &length);
    uint32_t word = 0;
    uint32_t shift = 0;
    for (size_t i = 0; i < length && shift < 32; i++) {
        word |= (uint32_t)(bytes[i] & ~MORE) << shift;
        shift += 7;
        if ((bytes[i] & MORE) == 0) {
            lz_words_put(out, word - 1);
            word = 0;
            shift = 0;
        }
    }
    reader->failed |= shift != 0;
}
