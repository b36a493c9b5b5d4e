// Pausing the clock, and changing its speed.
#include "stage/requests/handlers.h"

enum {
    AFTER_MAX = 1000000,
    SLOWEST = LZ_NUMBER_ONE / 100,
    FASTEST = LZ_NUMBER_ONE * 1000
};

lz_pace lz_pace_recall(lz_recording *recording)
{
    int64_t noted = lz_recording_count(recording, "pauses_after");
    return (lz_pace){noted > 0, (uint32_t)(noted - 1),
                     (uint32_t)lz_recording_count(recording, "speed")};
}

void lz_pace_note(const lz_pace *pace, lz_recording *recording)
{
    lz_recording_set_count(recording, "pauses_after",
                           pace->is_paused ? (int64_t)pace->pauses_at + 1 : 0);
    lz_recording_set_count(recording, "speed", pace->speed);
}

// A replay has no pace.
static json_t *set(const lz_desk *desk, lz_pace pace)
{
    if (desk->pace != NULL) {
        *desk->pace = pace;
    }
    if (desk->pace != NULL && desk->recording != NULL) {
        lz_pace_note(&pace, desk->recording);
    }
    return json_pack("{sbsI}", "ok", true, "tick", (json_int_t)lz_stage_now(desk->stage));
}

static lz_pace current(const lz_desk *desk)
{
    return desk->pace != NULL ? *desk->pace : (lz_pace){0};
}

json_t *lz_on_pause(const lz_desk *desk, const json_t *request)
{
    const json_t *after = json_object_get(request, "after");
    json_int_t ticks = json_integer_value(after);
    if (after != NULL && (!json_is_integer(after) || ticks < 0 || ticks > AFTER_MAX)) {
        return lz_reply_error("bad_request", "'after' is a number of ticks, from 0 to %d",
                              AFTER_MAX);
    }
    lz_pace pace = current(desk);
    pace.is_paused = true;
    // With 0 it also stands after a load of an earlier tick.
    pace.pauses_at = ticks > 0 ? lz_tick_after(lz_stage_now(desk->stage), (uint32_t)ticks) : 0;
    return set(desk, pace);
}

json_t *lz_on_resume(const lz_desk *desk, const json_t *request)
{
    (void)request;
    lz_pace pace = current(desk);
    pace.is_paused = false;
    lz_stage_let_go(desk->stage);
    return set(desk, pace);
}

json_t *lz_on_speed(const lz_desk *desk, const json_t *request)
{
    double speed = json_number_value(json_object_get(request, "times")) * LZ_NUMBER_ONE;
    if (speed < SLOWEST || speed > FASTEST) {
        return lz_reply_error("bad_request", "'speed' needs 'times', a number from 0.01 to 1000");
    }
    lz_pace pace = current(desk);
    pace.speed = (uint32_t)(speed + 0.5);
    return set(desk, pace);
}
