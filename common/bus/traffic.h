// How much has passed through a socket.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct lz_traffic {
    uint64_t frames;
    uint64_t bytes;
} lz_traffic;

static inline void lz_traffic_add(lz_traffic *traffic, size_t bytes)
{
    traffic->frames++;
    traffic->bytes += bytes;
}
