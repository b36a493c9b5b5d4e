#include "load/stopwatch.h"

#include "load/figures.h"
#include "wire/document.h"

#include <ctype.h>
#include <string.h>

static uint32_t act_named_by(lz_stopwatch *watch, const json_t *message)
{
    json_int_t id = json_integer_value(json_object_get(message, "id"));
    uint32_t act = lz_symbols_intern(&watch->ids, &id, sizeof id);
    if (act == watch->acts.count) {
        LZ_PUSH(&watch->acts, (lz_timed_act){0});
    }
    return act;
}

void lz_stopwatch_expect(lz_stopwatch *watch, const char *performer)
{
    if (lz_symbols_intern(&watch->performers, performer, strlen(performer)) ==
        watch->stimuli.count) {
        LZ_PUSH(&watch->stimuli, (lz_stimulus){LZ_NONE});
    }
}

void lz_stopwatch_reply(lz_stopwatch *watch, const json_t *reply, int64_t sent_us, int64_t now_us)
{
    if (json_object_get(reply, "id") != NULL) {
        uint32_t act = act_named_by(watch, reply);
        watch->acts.items[act].sent_us = sent_us;
        watch->acts.items[act].replied_us = now_us;
    }
}

static void on_action(lz_stopwatch *watch, const json_t *event, uint32_t tick, int64_t now_us)
{
    const char *actor = lz_document_text(event, "actor");
    uint32_t performer = lz_symbols_find(&watch->performers, actor, strlen(actor));
    if (performer == LZ_NONE) {
        return;
    }
    uint32_t index = act_named_by(watch, event);
    lz_timed_act *act = &watch->acts.items[index];
    const char *status = lz_document_text(event, "status");
    if (strcmp(status, "started") == 0) {
        act->started_us = now_us;
        act->start_tick = tick;
        act->under_way = json_object_get(event, "reason") == NULL;
    }
    if (act->under_way && strcmp(status, "cancelled") != 0) {
        watch->stimuli.items[performer] = (lz_stimulus){index, tick};
    }
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || (unsigned char)letter > 127;
}

static bool mentions(const char *text, const char *name)
{
    for (const char *at = strstr(text, name); at != NULL; at = strstr(at + 1, name)) {
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)])) {
            return true;
        }
    }
    return false;
}

// Another character learns something from the performer, or decides something because of it.
static bool is_reaction(const json_t *event, const char *performer)
{
    if (performer[0] == '\0' || strcmp(lz_document_text(event, "actor"), performer) == 0) {
        return false;
    }
    const json_t *reasons = json_object_get(event, "reasons");
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const char *reason = json_string_value(json_array_get(reasons, i));
        if (reason != NULL && mentions(reason, performer)) {
            return true;
        }
    }
    return strcmp(lz_document_text(event, "from"), performer) == 0;
}

void lz_stopwatch_event(lz_stopwatch *watch, const json_t *event, int64_t now_us)
{
    uint32_t tick = (uint32_t)json_integer_value(json_object_get(event, "tick"));
    if (strcmp(lz_document_text(event, "kind"), "action") == 0) {
        on_action(watch, event, tick, now_us);
        return;
    }
    for (uint32_t performer = 0; performer < watch->stimuli.count; performer++) {
        lz_stimulus stimulus = watch->stimuli.items[performer];
        if (stimulus.act == LZ_NONE || tick - stimulus.tick > watch->rate) {
            continue; // After a second, the cause is too uncertain.
        }
        lz_timed_act *act = &watch->acts.items[stimulus.act];
        if (act->reacted_us == 0 &&
            is_reaction(event, lz_symbols_name(&watch->performers, performer))) {
            act->reacted_us = now_us;
            act->lasted = stimulus.tick - act->start_tick;
        }
    }
}

void lz_stopwatch_report(const lz_stopwatch *watch, uint32_t first, uint32_t end, json_t *report)
{
    lz_samples replies = {0};
    lz_samples starts = {0};
    lz_samples reactions = {0};
    uint32_t under_way = 0;
    for (uint32_t i = 0; i < watch->acts.count; i++) {
        const lz_timed_act *act = &watch->acts.items[i];
        if (act->sent_us == 0 || act->started_us == 0 || act->start_tick < first ||
            act->start_tick >= end) {
            continue;
        }
        under_way += act->under_way;
        LZ_PUSH(&replies, (double)(act->replied_us - act->sent_us) / 1000);
        LZ_PUSH(&starts, (double)(act->started_us - act->sent_us) / 1000);
        if (act->reacted_us != 0) {
            double lasted_ms = 1000.0 * act->lasted / watch->rate;
            LZ_PUSH(&reactions, (double)(act->reacted_us - act->sent_us) / 1000 - lasted_ms);
        }
    }
    lz_figure_put_count(report, "acts", starts.count);
    lz_figure_put_count(report, "acts_under_way", under_way);
    json_object_set_new(report, "reply_ms", lz_figures_spread(&replies));
    json_object_set_new(report, "start_ms", lz_figures_spread(&starts));
    json_object_set_new(report, "reaction_ms", lz_figures_spread(&reactions));
    LZ_FREE(&replies);
    LZ_FREE(&starts);
    LZ_FREE(&reactions);
}

void lz_stopwatch_free(lz_stopwatch *watch)
{
    lz_symbols_free(&watch->ids);
    lz_symbols_free(&watch->performers);
    LZ_FREE(&watch->acts);
    LZ_FREE(&watch->stimuli);
}
