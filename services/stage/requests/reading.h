// Reads the parts of a request. Each function that returns a json_t returns the error reply, or
// NULL once it has set its result.
#pragma once

#include "stage/requests.h"

/// How much of a client's text an error quotes, for "%.*s".
int lz_quoted_length(const char *text);

json_t *lz_request_look_up(const json_t *name, const lz_symbols *names, const char *noun,
                           uint32_t *index);

/// A number, or the name of an object within `kind`.
json_t *lz_request_value(const lz_story *story, const json_t *given, uint32_t kind,
                         lz_value *value);

/// The request's `character`, which must have a mind.
json_t *lz_request_character(const lz_desk *desk, const json_t *request, uint32_t *character);
