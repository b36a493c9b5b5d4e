// A storyline is an ending and the set of landmarks on the way to it, in any order. Landmarks are
// the major acts; in a story with none, the acts that the plot called for; and with no plot either,
// those of the named characters that are not played.
#include "author/explore/chronicle.h"

#include "facts/match.h"
#include "story/plot.h"
#include "story/writing.h"

#include <string.h>

enum {
    DEAD_END_GRACE_S = 30, // How long a plot gets to recover.
    WARNINGS_MAX = 32,
};

struct lz_landmark {
    uint32_t action;
    uint32_t performer; // Or LZ_NONE for nobody, or a member of a crowd.
    bool is_lost;
};

lz_chronicle lz_chronicle_make(const lz_story *story, const lz_view *truth, uint32_t rate)
{
    lz_chronicle self = {story, truth, rate, .stops_at = LZ_NONE};
    for (uint32_t i = 0; i < story->actions.count; i++) {
        self.has_major_actions |= story->actions.items[i].major > 0;
    }
    for (uint32_t i = 0; i < story->general_rules.count; i++) {
        self.has_endings |= story->general_rules.items[i].ending != NULL;
    }
    return self;
}

static bool is_landmark(const lz_chronicle *self, const lz_action *action, uint32_t actor)
{
    if (self->has_major_actions) {
        return action->major > 0;
    }
    if (self->story->plot != NULL && !action->has_performer) {
        return true;
    }
    return lz_plot_directs(self->story, actor) &&
           (self->story->plot == NULL || lz_ids_find(&self->directed, action->goal) != LZ_NONE);
}

// The result of an act comes before its effects, so the truth is still as the act found it.
static bool lost_contest(const lz_chronicle *self, const lz_action *action, const lz_term *act)
{
    lz_bindings bindings = lz_action_bindings(act);
    return (action->succeeds_if.count > 0 || action->chance < LZ_NUMBER_ONE) &&
           lz_match_first(self->truth, &action->true_needs, &bindings);
}

static int compare_landmarks(const void *left, const void *right)
{
    const lz_landmark *first = left;
    const lz_landmark *second = right;
    int order = lz_order(first->action, second->action);
    order = order != 0 ? order : lz_order(first->performer, second->performer);
    return order != 0 ? order : lz_order(first->is_lost, second->is_lost);
}

static void observe_act(lz_chronicle *self, const lz_event *event)
{
    const lz_action *action = &self->story->actions.items[event->term.head];
    lz_landmark landmark = {event->term.head,
                            event->actor < self->story->named_objects ? event->actor : LZ_NONE,
                            event->status == LZ_FAILED};
    if (!is_landmark(self, action, event->actor) ||
        (event->status != LZ_SUCCEEDED &&
         !(landmark.is_lost && lost_contest(self, action, &event->term)))) {
        return;
    }
    for (uint32_t i = 0; i < self->landmarks.count; i++) {
        if (compare_landmarks(&self->landmarks.items[i], &landmark) == 0) {
            return;
        }
    }
    LZ_PUSH(&self->landmarks, landmark);
}

static void conclude(lz_chronicle *self, uint32_t tick, const char *kind, const char *what)
{
    self->ending.count = 0;
    self->ending_tick = tick;
    lz_text_printf(&self->ending, "%s%s", kind, what);
}

static void observe_plot(lz_chronicle *self, uint32_t tick, const lz_event *event)
{
    if (event->kind == LZ_EVENT_REPAIR || event->status == LZ_STARTED) {
        self->ending.count = 0;
        self->stops_at = LZ_NONE;
    } else if (event->status == LZ_SUCCEEDED) {
        conclude(self, tick, "outcome ", event->text);
        self->stops_at = self->has_endings ? LZ_NONE : tick;
    } else {
        conclude(self, tick, "dead end: ", event->text);
        self->stops_at = lz_tick_after(tick, DEAD_END_GRACE_S * self->rate);
    }
}

void lz_chronicle_observe(lz_chronicle *chronicle, uint32_t tick, const lz_event *event)
{
    lz_chronicle *self = chronicle;
    if (self->has_ended) {
        return;
    }
    lz_plights_observe(self, tick, event);
    if (event->kind == LZ_EVENT_ACTION) {
        observe_act(self, event);
    } else if (event->kind == LZ_EVENT_DECISION && event->status == LZ_DECIDER_DIRECTIVE) {
        lz_words_append(&self->directed, event->list.next, event->list.left);
        lz_ids_sort_unique(&self->directed);
    } else if (event->kind == LZ_EVENT_PLOT || event->kind == LZ_EVENT_REPAIR) {
        observe_plot(self, tick, event);
    } else if (event->kind == LZ_EVENT_ENDING) {
        conclude(self, tick, "", self->story->general_rules.items[event->id].ending);
        self->has_ended = true;
        self->stops_at = tick;
    } else if (event->kind == LZ_EVENT_WARNING && self->warning_ticks.count < WARNINGS_MAX &&
               lz_symbols_intern(&self->warnings, event->text, strlen(event->text)) ==
                   self->warning_ticks.count) {
        LZ_PUSH(&self->warning_ticks, tick);
    }
}

static bool has_several_performers(const lz_story *story, const lz_action *action)
{
    uint32_t count = 0;
    for (uint32_t object = 0; object < story->named_objects; object++) {
        count += lz_story_role(story, object) != NULL &&
                 lz_story_is_a(story, lz_object_value(object), action->signature.kinds[0]);
    }
    return count > 1;
}

static lz_text write_storyline(const lz_chronicle *self, const char *ending)
{
    const lz_story *story = self->story;
    lz_text text = {0};
    for (uint32_t i = 0; i < self->landmarks.count; i++) {
        lz_landmark each = self->landmarks.items[i];
        const lz_action *action = &story->actions.items[each.action];
        lz_text_printf(&text, "%s%s", i > 0 ? ", " : "", action->signature.name);
        if (each.performer != LZ_NONE && has_several_performers(story, action)) {
            lz_text_printf(&text, " by %s", lz_symbols_name(&story->object_names, each.performer));
        }
        lz_text_add(&text, each.is_lost ? " (lost)" : "");
    }
    lz_text_printf(&text, "%s -> %s", text.count == 0 ? "nothing of note" : "", ending);
    return text;
}

void lz_chronicle_tell(lz_chronicle *chronicle, uint32_t tick, bool is_still,
                       lz_finding_handler *handle, void *context)
{
    lz_chronicle *self = chronicle;
    bool is_open = self->ending.count == 0;
    const char *ending = !is_open   ? lz_text_string(&self->ending)
                         : is_still ? "no ending: a standstill"
                                    : "no ending: out of time";
    uint32_t ended = is_open ? tick : self->ending_tick;
    handle(context, LZ_FOUND_ENDING, ending, ending, ended);
    lz_text told = write_storyline(self, ending);
    LZ_SORT(&self->landmarks, compare_landmarks);
    lz_text key = write_storyline(self, ending);
    handle(context, LZ_FOUND_STORYLINE, lz_text_string(&key), lz_text_string(&told), ended);
    LZ_FREE(&told);
    LZ_FREE(&key);
    lz_plights_tell(self, tick, is_still, handle, context);
    for (uint32_t i = 0; i < self->warning_ticks.count; i++) {
        const char *text = lz_symbols_name(&self->warnings, i);
        handle(context, LZ_FOUND_WARNING, text, text, self->warning_ticks.items[i]);
    }
}

void lz_chronicle_free(lz_chronicle *chronicle)
{
    lz_plights_free(chronicle);
    LZ_FREE(&chronicle->directed);
    LZ_FREE(&chronicle->landmarks);
    lz_symbols_free(&chronicle->warnings);
    LZ_FREE(&chronicle->warning_ticks);
    LZ_FREE(&chronicle->ending);
}
