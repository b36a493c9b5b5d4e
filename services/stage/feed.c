#include "stage/feed.h"

#include "stage/access.h"
#include "stage/topics.h"
#include "wire/describe.h"
#include "wire/document.h"

#include <assert.h>
#include <string.h>

enum {
    QUEUE_MAX = 100000, // Events for each subscriber.
    LINGER_MS = 500,
    TOPIC_MAX_BYTES = 1024,
    SUBSCRIPTIONS_AT_ONCE = 20000, // So that a subscriber that never stops cannot hold up the tick.
};

// A socket for those who may all see the same. One XPUB cannot be trusted to tell its subscribers
// apart: in libzmq 4.3, ZMQ_XPUB_MANUAL can give one the subscription of another.
typedef struct outlet {
    lz_bound bound; // With no socket if it could not be bound.
    lz_caller audience;
    lz_topics topics;
} outlet;

struct lz_feed {
    void *context;
    lz_guard *guard;
    char *players;
    LZ_ARRAY(outlet) outlets; // The whole feed, then one for each character that has players.
    uint32_t topics;          // Of them all.
    // By character of `story`: a bit for each kind of event that nobody has subscribed to.
    lz_ids unwanted;
    const lz_story *story;
    uint64_t sequence;
    lz_text topic;
    lz_text body;
    lz_traffic traffic;
};

static bool open_outlet(lz_feed *feed, lz_caller audience, const char *endpoint, lz_diags *diags)
{
    void *socket = lz_socket_open(feed->context, ZMQ_XPUB);
    lz_socket_set(socket, ZMQ_SNDHWM, QUEUE_MAX);
    lz_socket_set(socket, ZMQ_LINGER, LINGER_MS);
    lz_socket_set(socket, ZMQ_XPUB_VERBOSE, feed->guard != NULL); // To learn each one's key.
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &(int64_t){TOPIC_MAX_BYTES}, sizeof(int64_t));
    LZ_PUSH(&feed->outlets, (outlet){.audience = audience});
    return lz_guard_bind(feed->guard, LZ_GATE_FEED, audience.character,
                         &LZ_LAST(&feed->outlets).bound, socket, endpoint, diags);
}

static void open_players_outlets(lz_feed *feed, lz_diags *diags)
{
    const lz_symbols *characters = lz_guard_characters(feed->guard);
    for (uint32_t i = feed->outlets.count - 1;
         feed->players != NULL && i < lz_symbols_count(characters); i++) {
        uint32_t first = lz_endpoint_port(feed->players);
        lz_text endpoint = {0};
        lz_endpoint_with_port(&endpoint, feed->players, first != 0 ? first + i : 0);
        open_outlet(feed, (lz_caller){LZ_KEY_PLAYER, lz_symbols_name(characters, i)},
                    lz_text_string(&endpoint), diags);
        LZ_FREE(&endpoint);
    }
}

lz_feed *lz_feed_create(void *context, const lz_feed_setup *setup, lz_diags *diags)
{
    lz_feed *feed = lz_alloc(1, sizeof *feed);
    *feed = (lz_feed){context, setup->guard,
                      setup->players != NULL ? lz_copy_string(setup->players) : NULL};
    uint32_t errors = diags->errors;
    if (open_outlet(feed, (lz_caller){LZ_KEY_OBSERVER, ""}, setup->endpoint, diags)) {
        open_players_outlets(feed, diags);
    }
    if (diags->errors > errors) {
        lz_feed_destroy(&feed);
    }
    return feed;
}

void lz_feed_destroy(lz_feed **feed)
{
    if (*feed == NULL) {
        return;
    }
    for (uint32_t i = 0; i < (*feed)->outlets.count; i++) {
        lz_topics_free(&(*feed)->outlets.items[i].topics);
        lz_unbind(&(*feed)->outlets.items[i].bound);
    }
    LZ_FREE(&(*feed)->outlets);
    LZ_FREE(&(*feed)->unwanted);
    LZ_FREE(&(*feed)->topic);
    LZ_FREE(&(*feed)->body);
    free((*feed)->players);
    free(*feed);
    *feed = NULL;
}

const lz_bound *lz_feed_socket(const lz_feed *feed)
{
    return &feed->outlets.items[0].bound;
}

const lz_traffic *lz_feed_traffic(const lz_feed *feed)
{
    return &feed->traffic;
}

// XPUB passes on a topic's subscriptions, and the end of its last.
static void take_subscriptions(lz_feed *feed, outlet *own)
{
    lz_parcel parcel;
    for (int i = 0;
         i < SUBSCRIPTIONS_AT_ONCE && lz_parcel_receive(&parcel, own->bound.socket, ZMQ_DONTWAIT);
         i++) {
        const char *bytes = lz_parcel_bytes(&parcel, 0);
        size_t size = lz_parcel_size(&parcel, 0);
        if (size > 0 && bytes[0] == 1) {
            // The guard hangs up on one that it does not admit, which ends the subscription.
            lz_guard_admits(feed->guard, &own->bound, &parcel, NULL);
            lz_topics_add(&own->topics, bytes + 1, size - 1);
            feed->story = NULL;
        } else if (size > 0 && bytes[0] == 0) {
            lz_topics_remove(&own->topics, bytes + 1, size - 1);
        }
        lz_parcel_close(&parcel);
    }
}

void lz_feed_update(lz_feed *feed)
{
    feed->topics = 0;
    for (uint32_t i = 0; i < feed->outlets.count; i++) {
        outlet *each = &feed->outlets.items[i];
        if (each->bound.socket != NULL) {
            take_subscriptions(feed, each);
        }
        feed->topics += lz_topics_count(&each->topics);
    }
    lz_guard_refresh(feed->guard);
    lz_diags diags = {0};
    open_players_outlets(feed, &diags);
    if (diags.errors > 0) {
        lz_guard_log(feed->guard, &diags);
    }
}

void lz_feed_describe(lz_feed *feed, const lz_caller *caller, json_t *status)
{
    const char *character = caller != NULL ? caller->character : "";
    lz_feed_update(feed);
    for (uint32_t i = 0; i < feed->outlets.count; i++) {
        const outlet *each = &feed->outlets.items[i];
        if (each->bound.socket != NULL && strcmp(each->audience.character, character) == 0) {
            json_object_set_new(status, "feed", json_string(each->bound.endpoint));
            json_object_set_new(status, "topics", json_integer(lz_topics_count(&each->topics)));
        }
    }
}

static void encode(lz_feed *feed, const lz_story *story, uint32_t tick, const lz_event *event)
{
    json_t *map = lz_describe_event(story, tick, event);
    json_object_set_new(map, "seq", json_integer((json_int_t)feed->sequence));
    lz_document_pack(map, &feed->body);
    json_decref(map);
    lz_traffic_add(&feed->traffic, (size_t)feed->topic.count + feed->body.count);
}

void lz_feed_number_from(lz_feed *feed, uint64_t events)
{
    feed->sequence = events;
    feed->story = NULL;
}

static_assert(LZ_EVENT_KINDS <= 32, "a set of kinds is one word");

// Returns NULL for a spare, as its name changes.
static uint32_t *unwanted_of(lz_feed *feed, const lz_story *story, uint32_t actor)
{
    if (feed->story != story) {
        feed->story = story;
        feed->unwanted.count = 0;
    }
    uint32_t place = actor + 1; // Adding one wraps LZ_NONE round to the front.
    if (place > story->first_spare) {
        return NULL;
    }
    if (place >= feed->unwanted.count) {
        LZ_RESIZE(&feed->unwanted, (size_t)place + 1);
    }
    return &feed->unwanted.items[place];
}

void lz_feed_publish(lz_feed *feed, const lz_story *story, uint32_t tick, const lz_event *event)
{
    feed->sequence++;
    if (feed->topics == 0) {
        return;
    }
    uint32_t *unwanted = unwanted_of(feed, story, event->actor);
    if (unwanted != NULL && (*unwanted >> event->kind & 1) != 0) {
        return;
    }
    const char *kind = lz_event_kind_name(event->kind);
    const char *actor =
        event->actor != LZ_NONE ? lz_names_get(event->names, story, event->actor) : "";
    feed->topic.count = feed->body.count = 0;
    lz_text_add(&feed->topic, kind);
    LZ_PUSH(&feed->topic, '/');
    lz_text_add(&feed->topic, actor);
    LZ_PUSH(&feed->topic, '/');
    for (uint32_t i = 0; i < feed->outlets.count; i++) {
        const outlet *each = &feed->outlets.items[i];
        if (!lz_topics_want(&each->topics, &feed->topic) ||
            !lz_access_sees(&each->audience, kind, actor)) {
            continue;
        }
        if (feed->body.count == 0) {
            encode(feed, story, tick, event);
        }
        lz_send(each->bound.socket, feed->topic.items, feed->topic.count, ZMQ_SNDMORE);
        lz_send(each->bound.socket, feed->body.items, feed->body.count, 0);
    }
    if (unwanted != NULL && feed->body.count == 0) {
        *unwanted |= 1U << event->kind;
    }
}
