#include "stage/topics.h"

enum {
    LISTED_MAX = 8192 // With more, every event is wanted, and libzmq does the filtering.
};

static size_t shared_length(const lz_text *listed, const char *topic, size_t length)
{
    size_t shared = 0;
    while (shared < listed->count && shared < length && listed->items[shared] == topic[shared]) {
        shared++;
    }
    return shared;
}

// How many listed prefixes sort no later than the topic.
static uint32_t rank_of(const lz_topics *topics, const char *topic, size_t length)
{
    uint32_t low = 0;
    for (uint32_t high = topics->listed.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        const lz_text *listed = &topics->listed.items[middle];
        size_t shared = shared_length(listed, topic, length);
        if (shared == listed->count || (shared < length && listed->items[shared] < topic[shared])) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_at(const lz_topics *topics, uint32_t rank, const char *prefix, size_t length)
{
    const lz_text *last = rank > 0 ? &topics->listed.items[rank - 1] : NULL;
    return last != NULL && last->count == length && shared_length(last, prefix, length) == length;
}

void lz_topics_add(lz_topics *topics, const char *prefix, size_t length)
{
    uint32_t rank = rank_of(topics, prefix, length);
    if (is_at(topics, rank, prefix, length)) {
        return;
    }
    if (topics->listed.count == LISTED_MAX) {
        topics->unlisted++;
        return;
    }
    lz_text copy = {0};
    lz_text_add_bytes(&copy, prefix, length);
    LZ_INSERT(&topics->listed, rank, copy);
}

void lz_topics_remove(lz_topics *topics, const char *prefix, size_t length)
{
    uint32_t rank = rank_of(topics, prefix, length);
    if (is_at(topics, rank, prefix, length)) {
        LZ_FREE(&topics->listed.items[rank - 1]);
        LZ_REMOVE(&topics->listed, rank - 1);
    } else {
        topics->unlisted -= topics->unlisted > 0;
    }
}

// Any prefix of the topic is also a prefix of the last entry that sorts no later than the topic. So
// if that entry is not one itself, only what the two share is left to try.
bool lz_topics_want(const lz_topics *topics, const lz_text *topic)
{
    size_t length = topic->count;
    for (uint32_t rank; (rank = rank_of(topics, topic->items, length)) > 0;) {
        const lz_text *last = &topics->listed.items[rank - 1];
        length = shared_length(last, topic->items, length);
        if (length == last->count) {
            return true;
        }
    }
    return topics->unlisted > 0;
}

void lz_topics_free(lz_topics *topics)
{
    for (uint32_t i = 0; i < topics->listed.count; i++) {
        LZ_FREE(&topics->listed.items[i]);
    }
    LZ_FREE(&topics->listed);
}
