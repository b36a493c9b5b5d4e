// Reads the parts of a request. Each function that returns a json_t returns the error reply, or
// NULL once it has set its result.
#pragma once

#include "stage/requests.h"

/// How much of a client's text an error quotes, for "%.*s".
int lz_quoted_length(const char *text);

json_t *lz_request_look_up(const json_t *name, const lz_symbols *names, const char *noun,
                           uint32_t *index);

/// The name of an object within `kind`, which may be absent.
json_t *lz_request_object(const lz_desk *desk, const json_t *given, uint32_t kind,
                          uint32_t *object);

/// A number, or the name of an object within `kind` that is not absent.
json_t *lz_request_value(const lz_desk *desk, const json_t *given, uint32_t kind, lz_value *value);

/// The request's `character`, which must have a mind and not be absent.
json_t *lz_request_character(const lz_desk *desk, const json_t *request, uint32_t *character);

/// The string under `key`, which must be one of the words. They end with NULL.
json_t *lz_request_word(const json_t *request, const char *key, const char *const *words,
                        uint32_t *index);

/// Checks that there is a list of at most so many items under `key`.
json_t *lz_request_list(const json_t *request, const char *key, const char *items, size_t most);

/// The error for a request that needs an absent character, and the one for a request that only an
/// external world takes. Each is NULL if that is not so.
json_t *lz_request_refuse_absent(const lz_desk *desk, uint32_t object);
json_t *lz_request_refuse_built_in(const lz_desk *desk, const char *what);
