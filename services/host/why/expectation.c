// Turns a scenario's failed expectation into the question that its author would ask next.
#include "facts/match.h"
#include "host/why/dossier.h"
#include "story/plot.h"
#include "story/writing.h"

#include <string.h>

enum {
    QUERIES_MAX = 3
};

typedef struct postmortem {
    lz_play *play;
    uint32_t scenario;
    uint32_t tick;
    lz_dossier scratch; // Holds the answer's own steps and strings.
    lz_step *root;
    LZ_ARRAY(lz_query) queries;
} postmortem;

static const lz_cue *find_cue(const lz_scenario *scenario, const char *failure)
{
    const lz_cue *found = NULL;
    lz_text start = {0};
    for (uint32_t i = 0; i < scenario->cues.count && found == NULL; i++) {
        lz_span span = scenario->cues.items[i].span;
        start.count = 0;
        lz_write_place(&start, span);
        lz_text_printf(&start, ": %.*s: ", (int)span.length, lz_span_text(span));
        found = strncmp(failure, start.items, start.count) == 0 ? &scenario->cues.items[i] : NULL;
    }
    LZ_FREE(&start);
    return found;
}

static void ask(postmortem *self, uint32_t character, lz_wish wish)
{
    bool can_answer = character != LZ_NONE ? lz_story_role(self->play->story, character) != NULL
                                           : self->play->story->plot != NULL;
    if (can_answer && self->queries.count < QUERIES_MAX) {
        LZ_PUSH(&self->queries, (lz_query){character, character == LZ_NONE, .wish = wish});
    }
}

// An open performer stands for each character that is of the right kind and not played.
static void ask_performers(postmortem *self, const lz_term *action, lz_wish wish)
{
    const lz_story *story = self->play->story;
    const lz_action *declared = &story->actions.items[action->head];
    if (!declared->has_performer || action->args[0] != LZ_NOTHING) {
        ask(self, declared->has_performer ? lz_value_object(action->args[0]) : LZ_NONE, wish);
        return;
    }
    for (uint32_t object = 0; object < story->objects.count; object++) {
        const lz_role *role = lz_story_role(story, object);
        bool is_asked = false;
        for (uint32_t i = 0; i < self->queries.count; i++) {
            is_asked |= self->queries.items[i].character == object;
        }
        if (role != NULL && !role->played && !is_asked &&
            lz_story_is_a(story, lz_object_value(object), declared->signature.kinds[0])) {
            ask(self, object, wish);
        }
    }
}

static void ask_about_action(postmortem *self, const lz_cue *cue, bool is_surplus)
{
    const lz_story *story = self->play->story;
    lz_term action = lz_pattern_fill(&cue->action, &(lz_bindings){0});
    lz_wish wish = {story->actions.items[action.head].signature.name,
                    lz_goal_of_action(story, &action),
                    .text = lz_say_action(&self->scratch.inquiry, &action)};
    wish.call.head = action.head;
    if (!is_surplus) {
        ask_performers(self, &action, wish);
        return;
    }
    for (uint32_t i = self->scratch.inquiry.events.count; i-- > 0 && self->queries.count == 0;) {
        const lz_event *event = &self->scratch.inquiry.events.items[i].event;
        if (lz_pattern_unify(&cue->action, &event->term, &(lz_bindings){0})) {
            ask(self, event->actor, (lz_wish){0});
        }
        if (self->queries.count > 0) {
            LZ_LAST(&self->queries).act = event->id;
        }
    }
}

static void ask_about_facts(postmortem *self, const lz_condition *condition)
{
    lz_inquiry *inquiry = &self->scratch.inquiry;
    lz_bindings bindings = {0};
    if (!lz_explain_untruth(inquiry, condition, &bindings, self->root)) {
        return;
    }
    const lz_test *test = lz_match_obstacle(&inquiry->truth, condition, &bindings);
    bool is_quantity = lz_test_is_comparison(test) && test->left->kind == LZ_EXPRESSION_QUANTITY;
    if (lz_test_is_comparison(test) && !is_quantity) {
        return;
    }
    lz_wish wish = {
        .is_fact = true,
        .fact = {lz_pattern_fill(is_quantity ? &test->left->quantity : &test->pattern, &bindings),
                 test->kind != LZ_TEST_ABSENT},
        .text = lz_say_test(inquiry, test, &bindings)};
    wish.is_unmet = true;
    if (inquiry->story->plot != NULL &&
        lz_plot_bears(inquiry->story, wish.fact.fact.head, LZ_BEARS_ON_PLAN)) {
        ask(self, LZ_NONE, wish);
    }
    for (uint32_t i = 0; i < inquiry->story->actions.count; i++) {
        const lz_action *action = &inquiry->story->actions.items[i];
        lz_bindings made = {0};
        if (action->has_performer && lz_effects_can_make(&action->makes, &wish.fact, &made)) {
            ask_performers(self, &(lz_term){i, {made.values[LZ_SELF]}}, wish);
        }
    }
}

static void find_queries(postmortem *self, const lz_cue *cue, bool is_surplus)
{
    const lz_story *story = self->play->story;
    if (cue->kind == LZ_CUE_DO || cue->kind == LZ_CUE_CHOOSE || cue->sign == LZ_SIGN_ACTION) {
        ask_about_action(self, cue, is_surplus);
    } else if (cue->sign == LZ_SIGN_FACTS || cue->sign == LZ_SIGN_ENDING) {
        ask_about_facts(self, cue->sign == LZ_SIGN_FACTS
                                  ? &cue->facts
                                  : &story->general_rules.items[cue->ending].condition);
    } else if (cue->sign == LZ_SIGN_SPEECH || is_surplus || cue->chosen.count == 0) {
        ask(self, cue->character, (lz_wish){0});
    } else {
        for (uint32_t i = 0; i < cue->chosen.count; i++) {
            const lz_goal *goal = &story->goals.items[cue->chosen.items[i]];
            ask(self, cue->character,
                (lz_wish){goal->signature.name, {goal->action}, .text = goal->signature.name});
        }
    }
}

static void note_act(void *context, uint32_t tick, const lz_event *event)
{
    postmortem *self = context;
    if (event->kind == LZ_EVENT_ACTION && tick == self->tick) {
        LZ_PUSH(&self->scratch.inquiry.events, (lz_past_event){tick, *event});
    }
}

// Whether the sign has shown too often, and not too seldom.
static bool is_surplus(const lz_cue *cue, const char *failure)
{
    static const char counted[] = "it happened ";
    const char *count = strstr(failure + cue->span.length, counted);
    return cue->kind == LZ_CUE_COUNT && count != NULL &&
           strtoul(count + strlen(counted), NULL, 10) > cue->times;
}

static void add_answer(postmortem *self, const lz_query *query, json_t *answers)
{
    lz_diags unheard = {0}; // With no recording, nothing can differ from it.
    lz_playback *playback = lz_playback_rehearse(self->play, self->scenario);
    lz_dossier dossier;
    lz_dossier_open(&dossier, &playback->ensemble, query->character);
    playback->onlooker = lz_dossier_onlooker(&dossier);
    lz_playback_seek(playback, self->tick + 1, 0, &unheard);
    json_t *reply = lz_dossier_answer(&dossier, self->tick, query);
    if (lz_reply_is_ok(reply)) {
        json_array_append(answers, reply);
    }
    json_decref(reply);
    lz_dossier_close(&dossier);
    lz_playback_close(&playback);
}

void lz_why_scenario_failed(lz_play *play, uint32_t scenario, uint32_t tick, const char *failure,
                            lz_text *out, int margin)
{
    const lz_cue *cue = find_cue(&play->story->scenarios.items[scenario], failure);
    if (cue == NULL) {
        return;
    }
    lz_diags unheard = {0};
    postmortem self = {play, scenario, tick};
    lz_playback *playback = lz_playback_rehearse(play, scenario);
    lz_dossier_open(&self.scratch, &playback->ensemble, LZ_NONE);
    self.root = lz_step_root(&self.scratch.inquiry.arena);
    playback->onlooker = (lz_onlooker){&self, .on_event = note_act};
    lz_playback_seek(playback, tick + 1, 0, &unheard);
    lz_dossier_attend(&self.scratch, tick);
    find_queries(&self, cue, is_surplus(cue, failure));

    json_t *steps = lz_steps_describe(self.root);
    json_t *answers = json_array();
    lz_steps_write(out, steps, margin);
    for (uint32_t i = 0; i < self.queries.count; i++) {
        add_answer(&self, &self.queries.items[i], answers);
    }
    for (size_t i = 0; i < json_array_size(answers); i++) {
        lz_why_write(out, json_array_get(answers, i), margin);
    }
    json_decref(answers);
    json_decref(steps);
    LZ_FREE(&self.queries);
    lz_dossier_close(&self.scratch);
    lz_playback_close(&playback);
}
