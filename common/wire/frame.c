#include "wire/frame.h"

#include "wire/document.h"

#include <string.h>

#include <msgpack.h>

void lz_frame_pack(lz_frame_kind kind, const lz_words *column, lz_text *bytes)
{
    size_t size = column->count * sizeof *column->items;
    msgpack_packer packer;
    msgpack_packer_init(&packer, bytes, lz_msgpack_write);
    bytes->count = 0;
    msgpack_pack_array(&packer, 2);
    msgpack_pack_uint32(&packer, kind);
    msgpack_pack_bin(&packer, size);
    msgpack_pack_bin_body(&packer, column->items, size);
}

static bool read_frame(const msgpack_object *frame, lz_frame_kind *kind, lz_words *column)
{
    if (frame->type != MSGPACK_OBJECT_ARRAY || frame->via.array.size != 2) {
        return false;
    }
    const msgpack_object *parts = frame->via.array.ptr;
    if (parts[0].type != MSGPACK_OBJECT_POSITIVE_INTEGER || parts[0].via.u64 >= LZ_FRAME_KINDS ||
        parts[1].type != MSGPACK_OBJECT_BIN || parts[1].via.bin.size % sizeof(uint32_t) != 0) {
        return false;
    }
    *kind = (lz_frame_kind)parts[0].via.u64;
    // The column is copied because it lies unaligned in the frame.
    lz_words_recycle(column);
    LZ_RESERVE(column, parts[1].via.bin.size / sizeof(uint32_t));
    column->count = parts[1].via.bin.size / sizeof(uint32_t);
    if (column->count > 0) {
        memcpy(column->items, parts[1].via.bin.ptr, parts[1].via.bin.size);
    }
    return true;
}

bool lz_frame_unpack(const void *bytes, size_t length, lz_frame_kind *kind, lz_words *column)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    bool read = lz_msgpack_check(bytes, length) == NULL &&
                msgpack_unpack_next(&unpacked, bytes, length, NULL) == MSGPACK_UNPACK_SUCCESS &&
                read_frame(&unpacked.data, kind, column);
    msgpack_unpacked_destroy(&unpacked);
    return read;
}
