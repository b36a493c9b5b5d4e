#include "host/saves/blob.h"

#include "bus/sodium.h"
#include "wire/document.h"

#include <string.h>

#include <msgpack.h>
// Where each field of the header starts. They stay there in every format.
enum {
    FORMAT_AT = 8,
    LENGTH_AT = 12,
    SEAL_AT = 20,
    SEAL_BYTES = 32,
    BODY_AT = SEAL_AT + SEAL_BYTES,
};

enum {
    PARTS_MAX = 2 * LZ_OBJECTS_MAX + 1000 // A mind and senses for each, and the rest.
};

static void put_number(unsigned char *at, uint64_t number, int size)
{
    for (int i = 0; i < size; i++) {
        at[i] = (unsigned char)(number >> 8 * i);
    }
}

static uint64_t get_number(const unsigned char *at, int size)
{
    uint64_t number = 0;
    for (int i = 0; i < size; i++) {
        number |= (uint64_t)at[i] << 8 * i;
    }
    return number;
}

// It covers all but itself, so that a damaged format number is not taken for a newer one.
static void work_out_seal(const unsigned char *save, size_t length, unsigned char *seal)
{
    crypto_generichash_state state;
    lz_sodium_start();
    crypto_generichash_init(&state, NULL, 0, SEAL_BYTES);
    crypto_generichash_update(&state, save, SEAL_AT);
    crypto_generichash_update(&state, save + BODY_AT, length - BODY_AT);
    crypto_generichash_final(&state, seal, SEAL_BYTES);
}

void lz_blob_seal(const lz_saving *saving, lz_text *save)
{
    uint32_t start = save->count;
    msgpack_packer packer;
    msgpack_packer_init(&packer, save, lz_msgpack_write);
    lz_text_add_bytes(save, (char[BODY_AT]){LZ_SAVE_MAGIC}, BODY_AT);
    msgpack_pack_map(&packer, saving->count);
    lz_text_add_bytes(save, saving->parts.items, saving->parts.count);
    unsigned char *bytes = (unsigned char *)save->items + start;
    put_number(bytes + FORMAT_AT, LZ_SAVE_FORMAT, LENGTH_AT - FORMAT_AT);
    put_number(bytes + LENGTH_AT, save->count - start, SEAL_AT - LENGTH_AT);
    work_out_seal(bytes, save->count - start, bytes + SEAL_AT);
}

static void check_header(const unsigned char *bytes, size_t length, lz_text *problem)
{
    uint64_t promised = length >= BODY_AT ? get_number(bytes + LENGTH_AT, SEAL_AT - LENGTH_AT) : 0;
    unsigned char seal[SEAL_BYTES];
    if (length == 0) {
        lz_text_add(problem, "is empty");
    } else if (memcmp(bytes, LZ_SAVE_MAGIC, length < FORMAT_AT ? length : FORMAT_AT) != 0) {
        lz_text_add(problem, length >= FORMAT_AT && memcmp(bytes, LZ_SAVE_MAGIC, 4) == 0
                                 ? "is damaged, as if it had been copied as text"
                                 : "is not a Lazzi save");
    } else if (length < BODY_AT) {
        lz_text_add(problem, "is cut short");
    } else if (promised > length) {
        lz_text_printf(problem, "is cut short: it has %zu of its %llu bytes", length,
                       (unsigned long long)promised);
    } else if (promised < length || length > LZ_SAVE_MAX_BYTES) {
        lz_text_add(problem, "is damaged: it is longer than its header says");
    } else {
        uint64_t format = get_number(bytes + FORMAT_AT, LENGTH_AT - FORMAT_AT);
        work_out_seal(bytes, length, seal);
        if (memcmp(seal, bytes + SEAL_AT, SEAL_BYTES) != 0) {
            lz_text_add(problem, "is damaged: its checksum does not match");
        } else if (format > LZ_SAVE_FORMAT) {
            lz_text_printf(problem, "is newer than this lazzi: its format is %llu, not %d",
                           (unsigned long long)format, LZ_SAVE_FORMAT);
        }
    }
}

bool lz_blob_may_go_on(const void *bytes, size_t length)
{
    return length < BODY_AT ||
           (memcmp(bytes, LZ_SAVE_MAGIC, FORMAT_AT) == 0 && length <= LZ_SAVE_MAX_BYTES &&
            length <= get_number((const unsigned char *)bytes + LENGTH_AT, SEAL_AT - LENGTH_AT));
}

static bool list_parts(const msgpack_object *body, lz_save_parts *parts)
{
    bool is_sound = body->type == MSGPACK_OBJECT_MAP;
    for (uint32_t i = 0; is_sound && i < body->via.map.size; i++) {
        const msgpack_object_kv *entry = &body->via.map.ptr[i];
        is_sound =
            entry->key.type == MSGPACK_OBJECT_STR && entry->val.type == MSGPACK_OBJECT_BIN &&
            lz_utf8_valid(entry->key.via.str.ptr, entry->key.via.str.size) &&
            lz_symbols_intern(&parts->names, entry->key.via.str.ptr, entry->key.via.str.size) == i;
        if (is_sound) {
            LZ_PUSH(&parts->list, (lz_save_part){entry->val.via.bin.ptr, entry->val.via.bin.size});
        }
    }
    return is_sound;
}

bool lz_blob_open(const void *bytes, size_t length, lz_save_parts *parts, lz_text *problem)
{
    uint32_t before = problem->count;
    check_header(bytes, length, problem);
    if (problem->count > before) {
        return false;
    }
    const char *body = (const char *)bytes + BODY_AT;
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    bool is_sound =
        lz_msgpack_check(body, length - BODY_AT, 1 + 2 * PARTS_MAX) == NULL &&
        msgpack_unpack_next(&unpacked, body, length - BODY_AT, NULL) == MSGPACK_UNPACK_SUCCESS &&
        list_parts(&unpacked.data, parts);
    msgpack_unpacked_destroy(&unpacked);
    lz_text_add(problem, is_sound ? "" : "is damaged: its parts cannot be listed");
    return is_sound;
}

void lz_blob_drop_part(lz_text *save, const char *part)
{
    lz_save_parts parts = {0};
    lz_text problem = {0};
    lz_saving rest = {0};
    if (lz_blob_open(save->items, save->count, &parts, &problem)) {
        for (uint32_t i = 0; i < parts.list.count; i++) {
            const char *name = lz_symbols_name(&parts.names, i);
            if (strcmp(name, part) != 0) {
                lz_saving_add_bytes(&rest, name, parts.list.items[i].bytes,
                                    parts.list.items[i].length);
            }
        }
        save->count = 0;
        lz_blob_seal(&rest, save);
    }
    LZ_FREE(&rest.parts);
    LZ_FREE(&problem);
    lz_blob_free(&parts);
}

void lz_blob_free(lz_save_parts *parts)
{
    lz_symbols_free(&parts->names);
    LZ_FREE(&parts->list);
}
