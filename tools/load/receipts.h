// Checks that subscribers to the same topics each got every event once, in order. An event counts
// only if its `seq` is beyond the subscriber's last, so none can make up for another's loss.
#pragma once

#include "base/array.h"

#include <jansson.h>

/// Zeroed, it is ready.
typedef struct lz_receipts {
    LZ_ARRAY(json_int_t) last_seq; // By subscriber.
    LZ_ARRAY(int64_t) by_tick;
    int64_t out_of_order;
} lz_receipts;

void lz_receipts_add(lz_receipts *receipts, uint32_t subscriber, const json_t *event);

/// How many events from tick `first` until before tick `end` all the subscribers have got in all.
int64_t lz_receipts_count(const lz_receipts *receipts, uint32_t first, uint32_t end);

void lz_receipts_free(lz_receipts *receipts);
