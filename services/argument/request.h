// A client's `argue` request: the text of a program, and queries about it.
#pragma once

#include <jansson.h>

enum {
    LZ_DELP_MAX_QUERIES = 10000
};

/// The request may hold anything. The caller owns the reply.
json_t *lz_delp_answer_request(const json_t *request);
