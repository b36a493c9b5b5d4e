#include "load/receipts.h"

void lz_receipts_add(lz_receipts *receipts, uint32_t subscriber, const json_t *event)
{
    json_int_t seq = json_integer_value(json_object_get(event, "seq"));
    uint32_t tick = (uint32_t)json_integer_value(json_object_get(event, "tick"));
    if (subscriber >= receipts->last_seq.count) {
        LZ_RESIZE(&receipts->last_seq, (size_t)subscriber + 1);
    }
    if (seq <= receipts->last_seq.items[subscriber]) {
        receipts->out_of_order++;
        return;
    }
    if (tick >= receipts->by_tick.count) {
        LZ_RESIZE(&receipts->by_tick, (size_t)tick + 1);
    }
    receipts->last_seq.items[subscriber] = seq;
    receipts->by_tick.items[tick]++;
}

int64_t lz_receipts_count(const lz_receipts *receipts, uint32_t first, uint32_t end)
{
    int64_t count = 0;
    for (uint32_t tick = first; tick < end && tick < receipts->by_tick.count; tick++) {
        count += receipts->by_tick.items[tick];
    }
    return count;
}

void lz_receipts_free(lz_receipts *receipts)
{
    LZ_FREE(&receipts->last_seq);
    LZ_FREE(&receipts->by_tick);
}
