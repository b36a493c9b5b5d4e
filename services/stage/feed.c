#include "stage/feed.h"

#include "bus/parcel.h"
#include "wire/describe.h"
#include "wire/document.h"

#include <string.h>

enum {
    QUEUE_MAX = 100000, // Events for each subscriber.
    LINGER_MS = 500,
    TOPIC_MAX_BYTES = 1024,
    LISTED_MAX = 64, // With more topics than this, it encodes every event and lets libzmq filter.
};

struct lz_feed {
    lz_bound bound;
    uint64_t sequence;
    LZ_ARRAY(lz_text) listed;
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

static void subscribe(lz_feed *feed, const char *prefix, size_t length)
{
    if (feed->listed.count == LISTED_MAX) {
        feed->unlisted++;
        return;
    }
    LZ_PUSH(&feed->listed, (lz_text){0});
    lz_text_add_bytes(&LZ_LAST(&feed->listed), prefix, length);
}

static void unsubscribe(lz_feed *feed, const char *prefix, size_t length)
{
    for (uint32_t i = 0; i < feed->listed.count; i++) {
        if (feed->listed.items[i].count == length &&
            memcmp(feed->listed.items[i].items, prefix, length) == 0) {
            LZ_FREE(&feed->listed.items[i]);
            LZ_REMOVE(&feed->listed, i);
            return;
        }
    }
    feed->unlisted -= feed->unlisted > 0;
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

static bool is_wanted(const lz_feed *feed)
{
    bool wanted = feed->unlisted > 0;
    for (uint32_t i = 0; !wanted && i < feed->listed.count; i++) {
        const lz_text *prefix = &feed->listed.items[i];
        wanted = prefix->count <= feed->topic.count &&
                 memcmp(prefix->items, feed->topic.items, prefix->count) == 0;
    }
    return wanted;
}

void lz_feed_publish(lz_feed *feed, const lz_story *story, uint32_t tick, const lz_event *event)
{
    feed->sequence++;
    if (lz_feed_topics(feed) == 0) {
        return;
    }
    feed->topic.count = 0;
    lz_text_printf(&feed->topic, "%s/%s/", lz_event_kind_name(event->kind),
                   event->actor != LZ_NONE ? lz_symbols_name(&story->object_names, event->actor)
                                           : "");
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
