// Client messages: msgpack on the wire, Jansson values in memory.
#pragma once

#include "base/text.h"

#include <jansson.h>

enum {
    LZ_DOCUMENT_MAX_BYTES = 1 << 20,
    LZ_DOCUMENT_SAVE_MAX_BYTES = 63 << 20, // Of a save in a request, beside the rest.
    LZ_DOCUMENT_MAX_DEPTH = 16
};

/// Reads untrusted bytes that must be exactly one msgpack value. Binary counts as text, and is
/// given in hexadecimal if it is not UTF-8. On failure returns NULL and sets `*problem`.
json_t *lz_document_unpack(const void *bytes, size_t length, const char **problem);

/// A value for bytes that are not text, such as a save. It is packed as binary, and has no JSON.
json_t *lz_document_bytes(const void *bytes, size_t length);

/// Appends the bytes of such a value, whether or not it has been packed and unpacked since.
void lz_document_read_bytes(const json_t *value, lz_text *out);

/// Whether a request is past the limit, which is higher for one that carries a save.
bool lz_document_is_too_large(const void *bytes, size_t length);

/// Appends the value as msgpack.
void lz_document_pack(const json_t *document, lz_text *out);

/// Checks that the bytes are one whole msgpack value, within the depth limit and with at most so
/// many values in all, without allocating: msgpack-c believes whatever counts it reads, and takes
/// 24 bytes for each value. Returns the problem, or NULL.
const char *lz_msgpack_check(const void *bytes, size_t length, size_t most_values);

/// A msgpack-c writer that appends to an lz_text.
int lz_msgpack_write(void *text, const char *bytes, size_t length);

/// A map's string, or "" if it has none under that key.
const char *lz_document_text(const json_t *map, const char *key);

/// A map's integer, or 0 if it has none under that key.
json_int_t lz_document_integer(const json_t *map, const char *key);

/// Puts an empty map under the key, and returns it.
json_t *lz_document_put_map(json_t *map, const char *key);

/// Appends the value as JSON, with Jansson's flags.
void lz_document_write_json(const json_t *document, size_t flags, lz_text *out);

/// The request may be any value, or NULL.
bool lz_request_is(const json_t *request, const char *type);
