#include "value.h"

#include "wire/document.h"
#include "wire/reply.h"

#include <string.h>

#include <msgpack.h>

struct lazzi_value {
    lazzi_type type;
    uint32_t count;
    union {
        int64_t integer; // Or a bool.
        double number;
        const char *bytes;          // With a NUL after them.
        const lazzi_value *entries; // In a map, each value comes after its key.
    };
};

// A reply is one block, so that freeing its root frees it all: the values, and then their bytes.
typedef struct block {
    lazzi_value *values;
    char *bytes;
} block;

static void measure(const msgpack_object *object, size_t *values, size_t *bytes)
{
    const msgpack_object_union *via = &object->via;
    ++*values;
    if (object->type == MSGPACK_OBJECT_STR || object->type == MSGPACK_OBJECT_BIN) {
        *bytes += (size_t)(object->type == MSGPACK_OBJECT_STR ? via->str.size : via->bin.size) + 1;
    }
    for (uint32_t i = 0; object->type == MSGPACK_OBJECT_ARRAY && i < via->array.size; i++) {
        measure(&via->array.ptr[i], values, bytes);
    }
    for (uint32_t i = 0; object->type == MSGPACK_OBJECT_MAP && i < via->map.size; i++) {
        measure(&via->map.ptr[i].key, values, bytes);
        measure(&via->map.ptr[i].val, values, bytes);
    }
}

static lazzi_value copy_bytes(block *room, lazzi_type type, const char *bytes, uint32_t length)
{
    lazzi_value value = {type, length, .bytes = room->bytes};
    if (length > 0) {
        memcpy(room->bytes, bytes, length);
    }
    room->bytes += (size_t)length + 1;
    return value;
}

static lazzi_value copy(block *room, const msgpack_object *object)
{
    const msgpack_object_union *via = &object->via;
    lazzi_value *entries = room->values;
    switch (object->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        return (lazzi_value){LAZZI_BOOL, .integer = via->boolean};
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return (lazzi_value){LAZZI_INTEGER, .integer = via->i64};
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return (lazzi_value){LAZZI_NUMBER, .number = via->f64};
    case MSGPACK_OBJECT_STR:
        return copy_bytes(room, LAZZI_TEXT, via->str.ptr, via->str.size);
    case MSGPACK_OBJECT_BIN:
        return copy_bytes(room, LAZZI_BYTES, via->bin.ptr, via->bin.size);
    case MSGPACK_OBJECT_ARRAY:
        room->values += via->array.size;
        for (size_t i = 0; i < via->array.size; i++) {
            entries[i] = copy(room, &via->array.ptr[i]);
        }
        return (lazzi_value){LAZZI_LIST, via->array.size, .entries = entries};
    case MSGPACK_OBJECT_MAP:
        room->values += 2 * (size_t)via->map.size;
        for (size_t i = 0; i < via->map.size; i++) {
            entries[2 * i] = copy(room, &via->map.ptr[i].key);
            entries[2 * i + 1] = copy(room, &via->map.ptr[i].val);
        }
        return (lazzi_value){LAZZI_MAP, via->map.size, .entries = entries};
    default:
        return (lazzi_value){LAZZI_NIL};
    }
}

static lazzi_value *unpack(const void *bytes, size_t length)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    lazzi_value *root = NULL;
    if (lz_msgpack_check(bytes, length, SIZE_MAX) == NULL &&
        msgpack_unpack_next(&unpacked, bytes, length, NULL) == MSGPACK_UNPACK_SUCCESS &&
        unpacked.data.type == MSGPACK_OBJECT_MAP) {
        size_t values = 0;
        size_t text = 0;
        measure(&unpacked.data, &values, &text);
        root = lz_alloc(1, values * sizeof *root + text);
        *root = copy(&(block){root + 1, (char *)(root + values)}, &unpacked.data);
    }
    msgpack_unpacked_destroy(&unpacked);
    return root;
}

lazzi_value *lz_value_read_reply(const void *bytes, size_t length)
{
    lazzi_value *reply = unpack(bytes, length);
    if (reply == NULL) {
        json_t *error = lz_reply_error("malformed", "the reply is not a msgpack map");
        lz_text packed = {0};
        lz_document_pack(error, &packed);
        reply = unpack(packed.items, packed.count);
        LZ_FREE(&packed);
        json_decref(error);
    }
    return reply;
}

void lazzi_free(lazzi_value *reply)
{
    free(reply);
}

lazzi_type lazzi_type_of(const lazzi_value *value)
{
    return value != NULL ? value->type : LAZZI_NIL;
}

size_t lazzi_count(const lazzi_value *value)
{
    return value != NULL ? value->count : 0;
}

const lazzi_value *lazzi_get(const lazzi_value *map, const char *key)
{
    for (size_t i = 0; key != NULL && lazzi_type_of(map) == LAZZI_MAP && i < map->count; i++) {
        if (strcmp(lazzi_text(&map->entries[2 * i]), key) == 0) {
            return &map->entries[2 * i + 1];
        }
    }
    return NULL;
}

const lazzi_value *lazzi_at(const lazzi_value *map_or_list, size_t index)
{
    lazzi_type type = index < lazzi_count(map_or_list) ? lazzi_type_of(map_or_list) : LAZZI_NIL;
    return type == LAZZI_LIST  ? &map_or_list->entries[index]
           : type == LAZZI_MAP ? &map_or_list->entries[2 * index + 1]
                               : NULL;
}

const char *lazzi_key_at(const lazzi_value *map, size_t index)
{
    bool is_there = lazzi_type_of(map) == LAZZI_MAP && index < map->count;
    return lazzi_text(is_there ? &map->entries[2 * index] : NULL);
}

const char *lazzi_text(const lazzi_value *value)
{
    return lazzi_type_of(value) == LAZZI_TEXT ? value->bytes : "";
}

int64_t lazzi_integer(const lazzi_value *value)
{
    return lazzi_type_of(value) == LAZZI_INTEGER ? value->integer : 0;
}

double lazzi_number(const lazzi_value *value)
{
    return lazzi_type_of(value) == LAZZI_NUMBER ? value->number : (double)lazzi_integer(value);
}

bool lazzi_bool(const lazzi_value *value)
{
    return lazzi_type_of(value) == LAZZI_BOOL && value->integer != 0;
}

const void *lazzi_bytes(const lazzi_value *value)
{
    return lazzi_type_of(value) == LAZZI_BYTES ? value->bytes : NULL;
}
