#include "wire/direction.h"

#include "story/writing.h"

bool lz_direction_watches(const lz_story *story, const lz_event *event)
{
    if (story->plot == NULL) {
        return false;
    }
    bool matters =
        event->kind == LZ_EVENT_ACTION
            ? event->status != LZ_STARTED
            : event->kind == LZ_EVENT_FACT &&
                  lz_plot_bears(story, event->term.head, LZ_BEARS_ON_PLAYER | LZ_BEARS_ON_CUE);
    return matters && !lz_plot_overlooks(story, &event->term);
}

static json_t *describe_call(const lz_story *story, const lz_term *action)
{
    lz_text text = {0};
    lz_write_action(&text, story, action);
    json_t *call = json_string(lz_text_string(&text));
    LZ_FREE(&text);
    return call;
}

static void describe_plan(json_t *map, const lz_story *story, const lz_event *event)
{
    json_t *steps = json_array();
    for (lz_reader list = event->list; list.left > 0;) {
        lz_term action = lz_read_term(&list);
        json_array_append_new(steps, describe_call(story, &action));
    }
    json_object_set_new(map, "steps", steps);
    json_object_set_new(map, "outcome", json_string(event->text));
}

void lz_direction_describe(json_t *map, const lz_story *story, const lz_event *event)
{
    if (event->kind == LZ_EVENT_THREAT) {
        if (event->term.head != LZ_NONE) {
            json_object_set_new(map, "cause", describe_call(story, &event->term));
        }
        json_object_set_new(map, "link", json_string(event->text));
    } else if (event->kind == LZ_EVENT_REPAIR) {
        json_object_set_new(map, "tier", json_integer(event->status));
        json_object_set_new(map, "source", json_string(event->id != 0 ? "live" : "tree"));
        describe_plan(map, story, event);
    } else {
        json_object_set_new(map, "name", json_string(story->plot->name));
        json_object_set_new(map, "status", json_string(lz_status_name(event->status)));
        if (event->status == LZ_STARTED) {
            describe_plan(map, story, event);
        } else {
            json_object_set_new(map, event->status == LZ_FAILED ? "reason" : "outcome",
                                json_string(event->text));
        }
    }
}

static void tell_plan(lz_text *out, const lz_story *story, const lz_event *event)
{
    for (lz_reader list = event->list; list.left > 0;) {
        lz_term action = lz_read_term(&list);
        lz_write_action(out, story, &action);
        lz_text_add(out, ", ");
    }
    lz_text_printf(out, "%s %s.", event->list.left > 0 ? "for" : "no more steps for", event->text);
}

void lz_direction_narrate(lz_text *out, const lz_story *story, const lz_event *event)
{
    if (event->kind == LZ_EVENT_THREAT) {
        lz_text_add(out, "The plot is threatened");
        if (event->term.head != LZ_NONE) {
            lz_text_add(out, " by ");
            lz_write_action(out, story, &event->term);
        }
        lz_text_printf(out, ": %s.", event->text);
    } else if (event->kind == LZ_EVENT_REPAIR) {
        lz_text_printf(out, "The director repairs it (tier %u, %s): ", event->status,
                       event->id != 0 ? "planned live" : "from the tree");
        tell_plan(out, story, event);
    } else if (event->status == LZ_STARTED) {
        lz_text_printf(out, "The plot '%s' opens: ", story->plot->name);
        tell_plan(out, story, event);
    } else {
        lz_text_printf(out, "The plot %s: %s.",
                       event->status == LZ_FAILED ? "is at a dead end" : "reaches its outcome",
                       event->text);
    }
}
