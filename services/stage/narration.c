#include "stage/narration.h"

#include "story/writing.h"
#include "wire/direction.h"
#include "wire/game.h"

#include <string.h>

static const char indent[] = "\n             ";

static void tell_action(lz_text *out, const lz_story *story, const lz_event *event)
{
    const lz_action *action = &story->actions.items[event->term.head];
    bool is_contest = action->succeeds_if.count > 0 || action->chance < LZ_NUMBER_ONE;
    if (event->status == LZ_STARTED && event->text[0] == '\0') {
        lz_write_action_text(out, story, &event->term);
        lz_text_add(out, ".");
    } else if (event->status > LZ_SUCCEEDED || (event->status == LZ_SUCCEEDED && is_contest)) {
        lz_write_action(out, story, &event->term);
        lz_text_add(out, event->status == LZ_SUCCEEDED ? " succeeds"
                         : event->status == LZ_FAILED  ? " fails"
                                                       : " is cancelled");
        lz_text_printf(out, "%s%s.", event->text[0] != '\0' ? ": " : "", event->text);
    }
}

static void tell_decision(lz_text *out, const lz_story *story, const lz_event *event)
{
    lz_write_spoken(out, story, lz_object_value(event->actor));
    const char *line = event->text;
    if (event->status == LZ_DECIDER_ROUTINE || event->status == LZ_DECIDER_HANDLER) {
        lz_text_printf(out, " %s.", line); // Its one reason is a sentence.
        return;
    }
    if (event->status == LZ_DECIDER_WANT) {
        size_t length = strcspn(line, "\n"); // Its first reason is the goal.
        lz_text_printf(out, " %.*s:", (int)length, line);
        line += length + (line[length] == '\n');
    } else {
        lz_text_add(out, event->status == LZ_DECIDER_REFLEX ? " reacts with "
                         : event->list.left > 0             ? " chooses "
                                                            : " chooses nothing");
        for (lz_reader goals = event->list; goals.left > 0;) {
            lz_text_add(out, story->goals.items[lz_read(&goals)].signature.name);
            lz_text_add(out, goals.left > 1 ? ", " : goals.left == 1 ? " and " : "");
        }
        lz_text_add(out, *line != '\0' ? ":" : ".");
    }
    while (*line != '\0') {
        size_t length = strcspn(line, "\n");
        lz_text_printf(out, "%s%.*s", indent, (int)length, line);
        line += length + (line[length] == '\n');
    }
}

// The failure of a goal that is just an act has been told already.
static void tell_intention(lz_text *out, const lz_story *story, const lz_event *event)
{
    const lz_goal *goal = &story->goals.items[event->term.head];
    if (goal->action == LZ_NONE) {
        lz_write_spoken(out, story, lz_object_value(event->actor));
        lz_text_add(out, " gives up ");
        lz_write_call(out, story, &goal->signature, &event->term);
        lz_text_add(out, ": none of its behaviours applied and succeeded.");
    }
}

static void tell_feeling(lz_text *out, const lz_story *story, const lz_event *event)
{
    lz_write_spoken(out, story, lz_object_value(event->actor));
    lz_text_add(out, " feels ");
    lz_write_spoken(out, story, event->term.args[1]);
    lz_text_add(out, " ");
    lz_write_value(out, story, event->term.args[2]);
    lz_text_printf(out, ", from %s.", event->text);
}

static void tell_belief(lz_text *out, const lz_story *story, const lz_event *event)
{
    lz_write_spoken(out, story, lz_object_value(event->actor));
    lz_text_add(out, event->status ? " now believes " : " no longer believes ");
    lz_write_fact(out, story, &event->term);
    lz_text_add(out, ".");
}

static void tell_prospect(lz_text *out, const lz_story *story, const lz_event *event)
{
    if (event->kind == LZ_EVENT_CHOICE) {
        lz_write_action(out, story, &event->term);
        lz_text_printf(out, " waits for its turn (act %u).", event->id);
    } else if (event->status == LZ_STARTED) {
        lz_text_add(out, "Objective: ");
        lz_write_action(out, story, &event->term);
        lz_text_add(out, ".");
    }
}

static void tell_cast(lz_text *out, const lz_story *story, const lz_event *event)
{
    static const char *const changes[] = {
        [LZ_CAST_SPAWNED] = "enters the story",
        [LZ_CAST_REMOVED] = "leaves the story",
        [LZ_CAST_FULL] = "is in full detail",
        [LZ_CAST_BACKGROUND] = "is in the background",
        [LZ_CAST_DORMANT] = "is dormant",
        [LZ_CAST_TAKEN] = "is taken over by the game",
        [LZ_CAST_RELEASED] = "is given back by the game",
    };
    lz_write_spoken(out, story, lz_object_value(event->actor));
    lz_text_printf(out, " %s.", changes[event->status]);
}

static void tell(lz_text *out, const lz_story *story, const lz_event *event)
{
    switch (event->kind) {
    case LZ_EVENT_ACTION:
        tell_action(out, story, event);
        break;
    case LZ_EVENT_DECISION:
        tell_decision(out, story, event);
        break;
    case LZ_EVENT_INTENTION:
        tell_intention(out, story, event);
        break;
    case LZ_EVENT_BELIEF:
        tell_belief(out, story, event);
        break;
    case LZ_EVENT_OBJECTIVE:
    case LZ_EVENT_CHOICE:
        tell_prospect(out, story, event);
        break;
    case LZ_EVENT_FEELING:
        tell_feeling(out, story, event);
        break;
    case LZ_EVENT_THOUGHT:
        lz_write_spoken(out, story, lz_object_value(event->actor));
        lz_text_printf(out, " %s.", event->text);
        break;
    case LZ_EVENT_SPEECH:
        lz_write_spoken(out, story, lz_object_value(event->actor));
        lz_text_printf(out, ": \"%s\"", event->text);
        break;
    case LZ_EVENT_CHARACTER:
        tell_cast(out, story, event);
        break;
    case LZ_EVENT_WARNING:
        lz_text_printf(out, "warning: %s%s%s",
                       event->actor != LZ_NONE ? lz_symbols_name(&story->object_names, event->actor)
                                               : "",
                       event->actor != LZ_NONE ? ": " : "", event->text);
        break;
    case LZ_EVENT_PLOT:
    case LZ_EVENT_THREAT:
    case LZ_EVENT_REPAIR:
        lz_direction_narrate(out, story, event);
        break;
    case LZ_EVENT_ENDING:
        lz_text_printf(out, "The story reaches the ending '%s'.",
                       story->general_rules.items[event->id].ending);
        break;
    case LZ_EVENT_SCENARIO:
        lz_text_printf(out, "Scenario %s %s%s", story->scenarios.items[event->id].name,
                       event->status == LZ_FAILED ? "failed: " : "passed.", event->text);
        break;
    case LZ_EVENT_LOAD:
        lz_text_add(out, event->id ? "The edited story takes over." : "A save is loaded.");
        break;
    case LZ_EVENT_END:
        lz_text_printf(out, "End of the run, with hash %s.", event->text);
        break;
    default:
        break;
    }
}

static bool is_hushed(const lz_story *story, const lz_event *event)
{
    const lz_role *role = lz_story_role(story, event->actor);
    if (role == NULL || !role->quiet) {
        return false;
    }
    switch (event->kind) {
    case LZ_EVENT_ACTION:
        return event->status != LZ_STARTED || story->actions.items[event->term.head].text == NULL;
    case LZ_EVENT_DECISION:
    case LZ_EVENT_INTENTION:
    case LZ_EVENT_BELIEF:
    case LZ_EVENT_OBJECTIVE:
    case LZ_EVENT_FEELING:
    case LZ_EVENT_THOUGHT:
        return true;
    default:
        return false;
    }
}

void lz_narrate(lz_text *out, const lz_story *story, uint32_t rate, uint32_t tick,
                const lz_event *event)
{
    // Of a large crowd's warnings, those of its first few members stand for the rest.
    uint32_t heard =
        story->first_member + (event->kind == LZ_EVENT_WARNING ? LZ_NARRATED_CROWD_MAX : 0);
    if (event->actor != LZ_NONE && event->actor >= heard && event->actor < story->first_spare &&
        story->first_spare - story->first_member > LZ_NARRATED_CROWD_MAX) {
        return;
    }
    if (is_hushed(story, event)) {
        return;
    }
    uint32_t start = out->count;
    lz_text_printf(out, "%6u.%us  ", tick / rate, tick % rate * 10 / rate);
    uint32_t after_time = out->count;
    tell(out, story, event);
    if (out->count == after_time) {
        out->count = start;
    } else {
        lz_text_add(out, "\n");
        lz_names_fill_text(event->names, out, after_time);
    }
}
