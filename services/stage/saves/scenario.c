// How far a scenario has got. Its lines are known by their text.
#include "stage/rehearsal.h"
#include "stage/saves/parts.h"
#include "story/writing.h"

#include <string.h>

static json_t *saved_line(const lz_cue *cue)
{
    return json_stringn(lz_span_text(cue->span), cue->span.length);
}

static json_t *saved_cue(const lz_rehearsal *self, uint32_t index)
{
    json_t *seen = json_array();
    for (uint32_t i = 0; i < self->sightings.count; i++) {
        if (self->sightings.items[i].cue == index) {
            json_array_append_new(seen, json_integer(self->sightings.items[i].event));
        }
    }
    lz_cue_tally count = self->tallies.items[index];
    return json_pack("{so sI sb so}", "line", saved_line(&self->scenario->cues.items[index]),
                     "times", (json_int_t)count.times, "holds", count.holds != 0, "seen", seen);
}

void lz_rehearsal_save(const lz_rehearsal *self, lz_saving *saving)
{
    const lz_cue_position *at = &self->at;
    json_t *cues = json_array();
    for (uint32_t i = 0; i < self->scenario->cues.count; i++) {
        json_array_append_new(cues, saved_cue(self, i));
    }
    lz_saving_add(saving, "scenario", LZ_NONE,
                  json_pack("{ss ss so sI sb sI sI sI sI}", "name", self->scenario->name, "status",
                            lz_status_name(at->status), "cues", cues, "cue", (json_int_t)at->cue,
                            "entered", at->entered != 0, "deadline", (json_int_t)at->deadline,
                            "settled", (json_int_t)at->settled, "events", (json_int_t)at->events,
                            "mark", (json_int_t)at->mark));
}

// Returns false if the line at that position has been edited.
static bool load_cue(lz_rehearsal *self, uint32_t index, const json_t *saved)
{
    json_t *line = saved_line(&self->scenario->cues.items[index]);
    bool is_same = json_equal(line, json_object_get(saved, "line")) != 0;
    json_decref(line);
    if (!is_same) {
        return false;
    }
    const json_t *seen = json_object_get(saved, "seen");
    self->tallies.items[index] = (lz_cue_tally){lz_load_count(saved, "times"),
                                                json_is_true(json_object_get(saved, "holds"))};
    for (size_t i = 0; i < json_array_size(seen); i++) {
        LZ_PUSH(&self->sightings,
                (lz_sighting){index, lz_load_number(json_array_get(seen, i), LZ_NONE)});
    }
    return true;
}

static void resume(lz_rehearsal *self, lz_loading *loading, const json_t *saved)
{
    const lz_scenario *scenario = self->scenario;
    const char *status = lz_load_text(saved, "status");
    lz_cue_position *at = &self->at;
    *at = (lz_cue_position){strcmp(status, lz_status_name(LZ_SUCCEEDED)) == 0 ? LZ_SUCCEEDED
                            : strcmp(status, lz_status_name(LZ_FAILED)) == 0  ? LZ_FAILED
                                                                              : LZ_STARTED,
                            lz_load_number(json_object_get(saved, "cue"), scenario->cues.count),
                            .deadline = lz_load_tick(loading, json_object_get(saved, "deadline")),
                            .settled = lz_load_tick(loading, json_object_get(saved, "settled")),
                            .events = lz_load_count(saved, "events"),
                            .mark = lz_load_count(saved, "mark")};
    bool has_same_past = true;
    for (uint32_t i = 0; i < scenario->cues.count; i++) {
        bool is_same = load_cue(self, i, json_array_get(json_object_get(saved, "cues"), i));
        lz_cue_kind kind = scenario->cues.items[i].kind;
        has_same_past &= is_same || i >= at->cue;
        // What a `do` or a `makes` had under way is gone, so it is taken again.
        at->entered |= i == at->cue && is_same && kind != LZ_CUE_DO && kind != LZ_CUE_MAKES &&
                       json_is_true(json_object_get(saved, "entered"));
    }
    if (!has_same_past) {
        lz_loading_drop(loading, "scenario positions",
                        "'%s' was edited, and goes on after its first %u lines", scenario->name,
                        at->cue);
    }
}

void lz_rehearsal_load(lz_rehearsal *self, lz_loading *loading)
{
    json_t *saved = lz_loading_take(loading, "scenario", LZ_NONE);
    if (strcmp(lz_load_text(saved, "name"), self->scenario->name) == 0) {
        resume(self, loading, saved);
    } else {
        self->at.settled = lz_tick_after(loading->tick, self->at.settled);
    }
    json_decref(saved);
}
