// The prefixes that a socket's subscribers have asked for. A zeroed set is empty and ready.
#pragma once

#include "base/text.h"

typedef struct lz_topics {
    LZ_ARRAY(lz_text) listed; // Sorted.
    uint32_t unlisted;
} lz_topics;

/// Adding a prefix twice counts once.
void lz_topics_add(lz_topics *topics, const char *prefix, size_t length);
void lz_topics_remove(lz_topics *topics, const char *prefix, size_t length);

/// Whether some subscriber may want an event with this topic.
bool lz_topics_want(const lz_topics *topics, const lz_text *topic);

static inline uint32_t lz_topics_count(const lz_topics *topics)
{
    return topics->listed.count + topics->unlisted;
}

void lz_topics_free(lz_topics *topics);
