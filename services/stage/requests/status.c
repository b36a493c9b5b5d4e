// How the run is going.
#include "stage/requests/handlers.h"

json_t *lz_on_status(const lz_desk *desk, const json_t *request)
{
    (void)request;
    json_t *reply = json_pack("{sbsisssI}", "ok", true, "protocol", LZ_PROTOCOL_VERSION, "story",
                              desk->story->title, "tick", (json_int_t)lz_stage_now(desk->stage));
    desk->fill_status(desk->context, reply);
    if (desk->feed != NULL) {
        lz_feed_describe(desk->feed, desk->caller, reply);
    }
    lz_access_trim_status(desk->caller, reply);
    return reply;
}

json_t *lz_on_statistics(const lz_desk *desk, const json_t *request)
{
    return lz_meter_answer(desk->meter, desk->story, request);
}

json_t *lz_on_since(const lz_desk *desk, const json_t *request)
{
    return desk->backlog != NULL
               ? lz_backlog_answer(desk->backlog, desk->story, desk->caller, request)
               : lz_reply_error("forbidden", "this run has no feed; 'step' returns its events");
}
