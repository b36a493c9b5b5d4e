#include "stage/feed.h"

#include "bus/parcel.h"
#include "wire/describe.h"
#include "wire/document.h"

#include <string.h>

enum {
    QUEUE_MAX = 100000, // Events for each subscriber.
    LINGER_MS = 500,
    TOPIC_MAX_BYTES = 1024,
    LISTED_MAX = 8192, // With more topics, it encodes every event and lets libzmq filter.
};

struct lz_feed {
    lz_bound bound;
    uint64_t sequence;
    LZ_ARRAY(lz_text) listed; // Sorted.
    uint32_t unlisted;
    lz_text topic;
    lz_text body;
    lz_traffic traffic;
};

lz_feed *lz_feed_create(void *context, const char *endpoint, lz_diags *diags)
{
    lz_feed *feed = lz_alloc(1, sizeof *feed);
    void *socket = lz_socket_open(context, ZMQ_XPUB);
    lz_socket_set(socket, ZMQ_SNDHWM, QUEUE_MAX);
    lz_socket_set(socket, ZMQ_LINGER, LINGER_MS);
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &(int64_t){TOPIC_MAX_BYTES}, sizeof(int64_t));
    if (!lz_bind(&feed->bound, socket, endpoint, "subscribers", diags)) {
        lz_feed_destroy(&feed);
    }
    return feed;
}

void lz_feed_destroy(lz_feed **feed)
{
    if (*feed == NULL) {
        return;
    }
    for (uint32_t i = 0; i < (*feed)->listed.count; i++) {
        LZ_FREE(&(*feed)->listed.items[i]);
    }
    LZ_FREE(&(*feed)->listed);
    LZ_FREE(&(*feed)->topic);
    LZ_FREE(&(*feed)->body);
    lz_unbind(&(*feed)->bound);
    free(*feed);
    *feed = NULL;
}

const lz_bound *lz_feed_socket(const lz_feed *feed)
{
    return &feed->bound;
}

const lz_traffic *lz_feed_traffic(const lz_feed *feed)
{
    return &feed->traffic;
}

static size_t shared_length(const lz_text *listed, const char *topic, size_t length)
{
    size_t shared = 0;
    while (shared < listed->count && shared < length && listed->items[shared] == topic[shared]) {
        shared++;
    }
    return shared;
}

// How many listed prefixes sort no later than the topic.
static uint32_t rank_of(const lz_feed *feed, const char *topic, size_t length)
{
    uint32_t low = 0;
    for (uint32_t high = feed->listed.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        const lz_text *listed = &feed->listed.items[middle];
        size_t shared = shared_length(listed, topic, length);
        if (shared == listed->count || (shared < length && listed->items[shared] < topic[shared])) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void subscribe(lz_feed *feed, const char *prefix, size_t length)
{
    if (feed->listed.count == LISTED_MAX) {
        feed->unlisted++;
        return;
    }
    lz_text copy = {0};
    lz_text_add_bytes(&copy, prefix, length);
    LZ_INSERT(&feed->listed, rank_of(feed, prefix, length), copy);
}

static void unsubscribe(lz_feed *feed, const char *prefix, size_t length)
{
    uint32_t rank = rank_of(feed, prefix, length);
    lz_text *last = rank > 0 ? &feed->listed.items[rank - 1] : NULL;
    if (last != NULL && last->count == length && shared_length(last, prefix, length) == length) {
        LZ_FREE(last);
        LZ_REMOVE(&feed->listed, rank - 1);
    } else {
        feed->unlisted -= feed->unlisted > 0;
    }
}

// XPUB passes on a topic's first subscription, and the end of its last.
void lz_feed_update(lz_feed *feed)
{
    for (lz_parcel parcel; lz_parcel_receive(&parcel, feed->bound.socket, ZMQ_DONTWAIT);
         lz_parcel_close(&parcel)) {
        const char *bytes = lz_parcel_bytes(&parcel, 0);
        size_t size = lz_parcel_size(&parcel, 0);
        if (size > 0 && bytes[0] == 1) {
            subscribe(feed, bytes + 1, size - 1);
        } else if (size > 0 && bytes[0] == 0) {
            unsubscribe(feed, bytes + 1, size - 1);
        }
    }
}

uint32_t lz_feed_topics(const lz_feed *feed)
{
    return feed->listed.count + feed->unlisted;
}

// Any prefix of the topic is also a prefix of the last entry that sorts no later than the topic. So
// if that entry is not one itself, only what the two share is left to try.
static bool is_wanted(const lz_feed *feed)
{
    size_t length = feed->topic.count;
    for (uint32_t rank; (rank = rank_of(feed, feed->topic.items, length)) > 0;) {
        const lz_text *last = &feed->listed.items[rank - 1];
        length = shared_length(last, feed->topic.items, length);
        if (length == last->count) {
            return true;
        }
    }
    return feed->unlisted > 0;
}

void lz_feed_publish(lz_feed *feed, const lz_story *story, uint32_t tick, const lz_event *event)
{
    feed->sequence++;
    if (lz_feed_topics(feed) == 0) {
        return;
    }
    feed->topic.count = 0;
    lz_text_add(&feed->topic, lz_event_kind_name(event->kind));
    LZ_PUSH(&feed->topic, '/');
    if (event->actor != LZ_NONE) {
        lz_text_add(&feed->topic, lz_symbols_name(&story->object_names, event->actor));
    }
    LZ_PUSH(&feed->topic, '/');
    if (!is_wanted(feed)) {
        return;
    }
    json_t *map = lz_describe_event(story, tick, event);
    json_object_set_new(map, "seq", json_integer((json_int_t)feed->sequence));
    feed->body.count = 0;
    lz_document_pack(map, &feed->body);
    json_decref(map);
    lz_traffic_add(&feed->traffic, (size_t)feed->topic.count + feed->body.count);
    lz_send(feed->bound.socket, feed->topic.items, feed->topic.count, ZMQ_SNDMORE);
    lz_send(feed->bound.socket, feed->body.items, feed->body.count, 0);
}
