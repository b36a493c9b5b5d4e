#include "wire/document.h"

#include <inttypes.h>
#include <string.h>

#include <msgpack.h>

static const char digits[] = "0123456789abcdef";

static bool is_text(const char *bytes, size_t length)
{
    return length == 0 || (memchr(bytes, '\0', length) == NULL && lz_utf8_valid(bytes, length));
}

static json_t *from_bytes(const char *bytes, size_t length)
{
    if (is_text(bytes, length)) {
        return json_stringn(length > 0 ? bytes : "", length);
    }
    char *text = lz_alloc(length, 2);
    for (size_t i = 0; i < length; i++) {
        text[2 * i] = digits[(unsigned char)bytes[i] >> 4];
        text[2 * i + 1] = digits[bytes[i] & 0xF];
    }
    json_t *value = json_stringn_nocheck(text, 2 * length);
    free(text);
    return value;
}

json_t *lz_document_bytes(const void *bytes, size_t length)
{
    return json_stringn_nocheck(length > 0 ? bytes : "", length);
}

static int digit_value(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

void lz_document_read_bytes(const json_t *value, lz_text *out)
{
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    size_t length = json_string_length(value);
    if (length % 2 != 0 || strspn(text, digits) != length) {
        lz_text_add_bytes(out, text, length);
        return;
    }
    LZ_RESERVE(out, out->count + length / 2);
    for (size_t i = 0; i < length; i += 2) {
        out->items[out->count++] = (char)(digit_value(text[i]) * 16 + digit_value(text[i + 1]));
    }
}

static json_t *convert(const msgpack_object *object, const char **problem);

static json_t *from_map(const msgpack_object_map *map, const char **problem)
{
    json_t *result = json_object();
    for (uint32_t i = 0; i < map->size && *problem == NULL; i++) {
        json_t *key = convert(&map->ptr[i].key, problem);
        if (json_is_string(key)) {
            json_object_set_new(result, json_string_value(key), convert(&map->ptr[i].val, problem));
        } else if (*problem == NULL) {
            *problem = "a map in it has a key that is not a string";
        }
        json_decref(key);
    }
    return result;
}

static json_t *from_array(const msgpack_object_array *array, const char **problem)
{
    json_t *result = json_array();
    for (uint32_t i = 0; i < array->size && *problem == NULL; i++) {
        json_array_append_new(result, convert(&array->ptr[i], problem));
    }
    return result;
}

static json_t *or_problem(json_t *value, const char *message, const char **problem)
{
    *problem = value == NULL ? message : *problem;
    return value;
}

static json_t *convert(const msgpack_object *object, const char **problem)
{
    const msgpack_object_union *via = &object->via;
    switch (object->type) {
    case MSGPACK_OBJECT_NIL:
        return json_null();
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(via->boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return via->u64 <= INT64_MAX ? json_integer((json_int_t)via->u64)
                                     : json_sprintf("%" PRIu64, via->u64);
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return json_integer(via->i64);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return or_problem(json_real(via->f64), "a number in it is not finite", problem);
    case MSGPACK_OBJECT_STR:
        return or_problem(
            is_text(via->str.ptr, via->str.size) ? from_bytes(via->str.ptr, via->str.size) : NULL,
            "a string in it is not UTF-8 text", problem);
    case MSGPACK_OBJECT_BIN:
        return from_bytes(via->bin.ptr, via->bin.size);
    case MSGPACK_OBJECT_ARRAY:
        return from_array(&via->array, problem);
    case MSGPACK_OBJECT_MAP:
        return from_map(&via->map, problem);
    default:
        return or_problem(NULL, "it holds an extension type", problem);
    }
}

json_t *lz_document_unpack(const void *bytes, size_t length, const char **problem)
{
    *problem = lz_msgpack_check(bytes, length, SIZE_MAX);
    if (*problem != NULL) {
        return NULL;
    }
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    json_t *document = NULL;
    if (msgpack_unpack_next(&unpacked, bytes, length, NULL) == MSGPACK_UNPACK_SUCCESS) {
        document = convert(&unpacked.data, problem);
    } else {
        *problem = "it is not msgpack";
    }
    msgpack_unpacked_destroy(&unpacked);
    if (*problem != NULL) {
        json_decref(document);
        return NULL;
    }
    return document;
}

int lz_msgpack_write(void *text, const char *bytes, size_t length)
{
    lz_text_add_bytes(text, bytes, length);
    return 0;
}

static void pack_string(msgpack_packer *packer, const char *text, size_t length)
{
    msgpack_pack_str(packer, length);
    msgpack_pack_str_body(packer, text, length);
}

static void pack(msgpack_packer *packer, json_t *value)
{
    if (json_is_object(value)) {
        msgpack_pack_map(packer, json_object_size(value));
        for (void *entry = json_object_iter(value); entry != NULL;
             entry = json_object_iter_next(value, entry)) {
            pack_string(packer, json_object_iter_key(entry), strlen(json_object_iter_key(entry)));
            pack(packer, json_object_iter_value(entry));
        }
    } else if (json_is_array(value)) {
        msgpack_pack_array(packer, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++) {
            pack(packer, json_array_get(value, i));
        }
    } else if (json_is_string(value) &&
               strlen(json_string_value(value)) < json_string_length(value)) {
        msgpack_pack_bin(packer, json_string_length(value));
        msgpack_pack_bin_body(packer, json_string_value(value), json_string_length(value));
    } else if (json_is_string(value)) {
        pack_string(packer, json_string_value(value), json_string_length(value));
    } else if (json_is_integer(value)) {
        msgpack_pack_int64(packer, json_integer_value(value));
    } else if (json_is_real(value)) {
        msgpack_pack_double(packer, json_real_value(value));
    } else if (json_is_true(value)) {
        msgpack_pack_true(packer);
    } else if (json_is_false(value)) {
        msgpack_pack_false(packer);
    } else {
        msgpack_pack_nil(packer);
    }
}

void lz_document_pack(const json_t *document, lz_text *out)
{
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, lz_msgpack_write);
    pack(&packer, (json_t *)document); // Jansson's iterators are not const.
}

const char *lz_document_text(const json_t *map, const char *key)
{
    const char *text = json_string_value(json_object_get(map, key));
    return text != NULL ? text : "";
}

json_int_t lz_document_integer(const json_t *map, const char *key)
{
    return json_integer_value(json_object_get(map, key));
}

json_t *lz_document_put_map(json_t *map, const char *key)
{
    json_t *inner = json_object();
    json_object_set_new(map, key, inner);
    return inner;
}

static int append(const char *bytes, size_t length, void *text)
{
    lz_text_add_bytes(text, bytes, length);
    return 0;
}

void lz_document_write_json(const json_t *document, size_t flags, lz_text *out)
{
    json_dump_callback(document, append, out, flags);
}

bool lz_request_is(const json_t *request, const char *type)
{
    return strcmp(lz_document_text(request, "type"), type) == 0;
}
