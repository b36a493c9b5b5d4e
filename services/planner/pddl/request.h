// A client's `plan` request.
#pragma once

#include "wire/reply.h"

enum {
    LZ_PDDL_REQUEST_STEPS = 2000000000,
    LZ_PDDL_REQUEST_BYTES = 512 << 20,
};

/// The request may hold anything. The caller owns the reply.
json_t *lz_pddl_answer(const json_t *request);
