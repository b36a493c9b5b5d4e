// Publishes numbered events by topic. It drops what a slow subscriber has no room for, and spends
// nothing on events that nobody has asked for.
#pragma once

#include "bus/endpoint.h"
#include "bus/traffic.h"
#include "wire/event.h"

typedef struct lz_feed lz_feed;

/// Returns NULL after reporting if it cannot bind.
lz_feed *lz_feed_create(void *context, const char *endpoint, lz_diags *diags);
void lz_feed_destroy(lz_feed **feed);

const lz_bound *lz_feed_socket(const lz_feed *feed);

/// The events published, each counted once however many subscribe to it.
const lz_traffic *lz_feed_traffic(const lz_feed *feed);

/// Takes note of the subscriptions that have come and gone. It never waits.
void lz_feed_update(lz_feed *feed);

/// How many different topics are subscribed to.
uint32_t lz_feed_topics(const lz_feed *feed);

void lz_feed_publish(lz_feed *feed, const lz_story *story, uint32_t tick, const lz_event *event);
