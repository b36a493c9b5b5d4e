#include "wire/frame.h"

#include "wire/document.h"

#include <string.h>

#include <msgpack.h>

enum {
    NUMBERS = 4 // The kind and the stamp.
};

bool lz_frame_is_counted(lz_frame_kind kind)
{
    return kind >= LZ_FRAME_WELCOME && kind <= LZ_FRAME_RESULTS;
}

lz_arrival lz_frame_arrival(const lz_bus_frame *frame, uint32_t received)
{
    // The difference stays right when the count wraps round.
    int32_t ahead = (int32_t)(frame->stamp.count - received - lz_frame_is_counted(frame->kind));
    return ahead == 0 ? LZ_IN_ORDER : ahead < 0 ? LZ_REPEATED : LZ_AFTER_A_GAP;
}

void lz_frame_pack(const lz_bus_frame *frame, lz_text *bytes)
{
    size_t size = frame->body.count * sizeof *frame->body.items;
    msgpack_packer packer;
    msgpack_packer_init(&packer, bytes, lz_msgpack_write);
    bytes->count = 0;
    msgpack_pack_array(&packer, NUMBERS + 1);
    msgpack_pack_uint32(&packer, frame->kind);
    msgpack_pack_uint32(&packer, frame->stamp.attempt);
    msgpack_pack_uint32(&packer, frame->stamp.ticket);
    msgpack_pack_uint32(&packer, frame->stamp.count);
    msgpack_pack_bin(&packer, size);
    msgpack_pack_bin_body(&packer, frame->body.items, size);
}

static bool read_frame(const msgpack_object *array, lz_bus_frame *frame)
{
    if (array->type != MSGPACK_OBJECT_ARRAY || array->via.array.size != NUMBERS + 1) {
        return false;
    }
    const msgpack_object *parts = array->via.array.ptr;
    uint32_t numbers[NUMBERS];
    for (int i = 0; i < NUMBERS; i++) {
        if (parts[i].type != MSGPACK_OBJECT_POSITIVE_INTEGER || parts[i].via.u64 > UINT32_MAX) {
            return false;
        }
        numbers[i] = (uint32_t)parts[i].via.u64;
    }
    const msgpack_object_bin *column = &parts[NUMBERS].via.bin;
    if (numbers[0] >= LZ_FRAME_KINDS || parts[NUMBERS].type != MSGPACK_OBJECT_BIN ||
        column->size % sizeof(uint32_t) != 0) {
        return false;
    }
    frame->kind = (lz_frame_kind)numbers[0];
    frame->stamp = (lz_stamp){numbers[1], numbers[2], numbers[3]};
    // The column is copied because it lies unaligned in the frame.
    lz_words_recycle(&frame->body);
    LZ_RESERVE(&frame->body, column->size / sizeof(uint32_t));
    frame->body.count = column->size / sizeof(uint32_t);
    if (column->size > 0) {
        memcpy(frame->body.items, column->ptr, column->size);
    }
    return true;
}

bool lz_frame_unpack(const void *bytes, size_t length, lz_bus_frame *frame)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    bool read = lz_msgpack_check(bytes, length, NUMBERS + 2) == NULL &&
                msgpack_unpack_next(&unpacked, bytes, length, NULL) == MSGPACK_UNPACK_SUCCESS &&
                read_frame(&unpacked.data, frame);
    msgpack_unpacked_destroy(&unpacked);
    return read;
}
