#include "director/describe.h"

#include "director/formats.h"

static const char *state_of(const lz_director *self, const lz_term *action)
{
    for (uint32_t i = 0; i < self->orders.count; i++) {
        if (lz_term_equal(&self->orders.items[i].action, action)) {
            return self->orders.items[i].ticket != LZ_NONE ? "ordered" : "awaits_cue";
        }
    }
    return "later";
}

json_t *lz_director_describe(const lz_director *self)
{
    static const char *const phases[] = {"unopened", "running", "dead_end", "over"};
    if (self->story->plot == NULL) {
        return lz_reply_error("no_plot", "the story has no plot");
    }
    json_t *reply = json_pack("{sbssss}", "ok", true, "plot", self->story->plot->name, "status",
                              phases[self->phase]);
    lz_course_describe(reply, self->story, &self->course);
    for (uint32_t i = 0; i < self->course.steps.count; i++) {
        json_object_set_new(json_array_get(json_object_get(reply, "steps"), i), "status",
                            json_string(state_of(self, &self->course.steps.items[i].action)));
    }
    return reply;
}
