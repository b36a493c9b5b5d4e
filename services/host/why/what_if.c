#include "host/why/what_if.h"

#include "host/why/dossier.h"
#include "stage/narration.h"
#include "stage/requests.h"
#include "story/writing.h"
#include "wire/describe.h"
#include "world/testimony.h"

#include <string.h>

enum {
    LEAST_SECONDS = 10, // How far it plays on, unless it is told.
    MOST_SECONDS = 300,
    LISTED_MAX = 1000, // Of each sort of difference.
};

typedef struct omission {
    lz_term action;
    uint32_t times;
} omission;

/// One of the two runs.
typedef struct branch {
    lz_playback *playback;
    const char *name;
    json_t *events;   // Of the tick under way: those that can be told, each with its `text`.
    json_t *acts;     // How often each has succeeded.
    json_t *ending;   // Its event, or NULL.
    lz_acts left_out; // In the world's step under way.
    LZ_ARRAY(omission) omissions;
    uint32_t first_added; // The ids of the acts that the supposition adds.
    uint32_t last_added;
} branch;

static const char left_out[] = "it is left out";

// Narration passes over crowds and quiet roles, whose acts matter here all the same.
static void narrate(lz_text *out, const lz_production *production, const lz_event *event)
{
    lz_text line = {0};
    lz_narrate(&line, production->story, production->rate, 0, event);
    if (line.count > 0) {
        line.count--;
        const char *time = lz_text_string(&line);
        time += strspn(time, " ");
        lz_text_add(out, time + strcspn(time, " ") + strlen("  "));
    } else if (event->kind == LZ_EVENT_ACTION && event->status != LZ_SUCCEEDED) {
        lz_write_action(out, production->story, &event->term);
        lz_text_printf(out, " %s.", lz_status_name(event->status));
        lz_names_fill_text(event->names, out, 0);
    }
    LZ_FREE(&line);
}

static void count_act(branch *self, const lz_event *event)
{
    lz_text call = {0};
    lz_write_action(&call, self->playback->play->story, &event->term);
    lz_names_fill_text(event->names, &call, 0);
    json_int_t times = json_integer_value(json_object_get(self->acts, lz_text_string(&call)));
    json_object_set_new(self->acts, lz_text_string(&call), json_integer(times + 1));
    LZ_FREE(&call);
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    branch *self = context;
    const lz_production *production = &self->playback->play->production;
    bool is_act = event->kind == LZ_EVENT_ACTION;
    if (self->ending != NULL || (is_act && strcmp(event->text, left_out) == 0)) {
        return;
    }
    if (is_act && event->status == LZ_SUCCEEDED) {
        count_act(self, event);
    }
    lz_text text = {0};
    narrate(&text, production, event);
    if (text.count > 0) {
        json_t *map = lz_describe_event(production->story, tick, event);
        json_object_set_new(map, "narration", json_string(lz_text_string(&text)));
        json_object_set_new(map, "only", json_string(self->name));
        json_array_append_new(self->events, map);
        self->ending = event->kind == LZ_EVENT_ENDING ? json_incref(map) : NULL;
    }
    LZ_FREE(&text);
}

static bool is_omitted(branch *self, lz_mail mail, lz_act *act)
{
    if (mail.kind != LZ_MAIL_ACT) {
        return false;
    }
    LZ_RECEIVE(&mail, act);
    bool is_added = act->id >= self->first_added && act->id <= self->last_added;
    for (uint32_t i = 0; i < self->omissions.count && act->ticket == LZ_NONE && !is_added; i++) {
        if (lz_term_fits(&act->action, &self->omissions.items[i].action)) {
            self->omissions.items[i].times++;
            return true;
        }
    }
    return false;
}

static bool before_step(void *context, lz_job *job)
{
    branch *self = context;
    if (job->header.actor != lz_first_actor(LZ_WORLD) || self->omissions.count == 0) {
        return true;
    }
    lz_words kept = {0};
    lz_reader letters = lz_reader_over(job->input.items, job->input.count);
    for (lz_mail mail; lz_mail_next(&letters, &mail);) {
        lz_act act;
        if (is_omitted(self, mail, &act)) {
            LZ_PUSH(&self->left_out, act);
        } else {
            lz_mail_append(&kept, &mail);
        }
    }
    LZ_FREE(&job->input);
    job->input = kept;
    return true;
}

// An act that is left out still ends, as a scenario may be waiting for it.
static void after_step(void *context, lz_job *job)
{
    branch *self = context;
    lz_outbox outbox = {job->output};
    for (uint32_t i = 0; i < self->left_out.count; i++) {
        const lz_act *act = &self->left_out.items[i];
        lz_event_send(&outbox, LZ_NONE,
                      &(lz_event){LZ_EVENT_ACTION, LZ_NONE, act->id, LZ_CANCELLED, act->action,
                                  .text = left_out});
    }
    job->output = outbox.words;
    self->left_out.count = 0;
}

static bool open_branch(branch *self, const char *path, uint32_t tick, lz_diags *diags)
{
    self->events = json_array();
    self->acts = json_object();
    self->first_added = LZ_NONE;
    self->playback = lz_playback_open(path, LZ_NONE, diags);
    if (self->playback == NULL || !lz_playback_turn_to(self->playback, tick + 1, diags)) {
        return false;
    }
    self->playback->keeps_take = true;
    uint32_t length = lz_playback_length(self->playback);
    if (tick > length) {
        lz_diags_error(diags, (lz_span){0}, "the tick must be from 0 to %u, where the run stops",
                       length);
        return false;
    }
    bool sought = lz_playback_seek(self->playback, tick, 0, diags);
    self->playback->onlooker = (lz_onlooker){self, before_step, after_step, on_event};
    return sought;
}

static void close_branch(branch *self)
{
    lz_playback_close(&self->playback);
    json_decref(self->events);
    json_decref(self->acts);
    json_decref(self->ending);
    LZ_FREE(&self->left_out);
    LZ_FREE(&self->omissions);
}

static json_t *add_act(branch *self, const char *text)
{
    const lz_play *play = self->playback->play;
    lz_term action = {0};
    json_t *error = lz_query_read_action(&play->production, lz_stage_names(self->playback->stage),
                                         text, &action);
    if (error != NULL) {
        return error;
    }
    const lz_signature *signature = &play->story->actions.items[action.head].signature;
    for (uint32_t i = 0; i < signature->arity; i++) {
        if (!lz_story_is_a(play->story, action.args[i], signature->kinds[i])) {
            return lz_reply_error("bad_request", "argument %u of '%s' must be of the kind '%s'",
                                  i + 1, signature->name,
                                  play->story->kinds.items[signature->kinds[i]].name);
        }
    }
    const char *refusal = lz_story_forbids(play->story, &action);
    if (refusal != NULL) {
        return lz_reply_error("forbidden", "cannot do '%s': %s", signature->name, refusal);
    }
    self->last_added = lz_stage_do(self->playback->stage, &action);
    self->first_added = self->first_added == LZ_NONE ? self->last_added : self->first_added;
    return NULL;
}

static json_t *add_input(branch *self, const json_t *request)
{
    lz_job_header errand;
    json_t *reply =
        lz_request_is_input(request)
            ? lz_desk_answer(&(lz_desk){self->playback->play->story, self->playback->stage},
                             request, &errand)
            : NULL;
    if (lz_reply_is_ok(reply)) {
        json_decref(reply);
        return NULL;
    }
    return reply != NULL ? reply
                         : lz_reply_error("bad_request", "an input is a request that changes the "
                                                         "run, such as 'do' or 'autoplay'");
}

// Returns an error, or NULL.
static json_t *suppose(branch *self, const lz_supposition *supposition)
{
    json_t *error = NULL;
    for (uint32_t i = 0; i < supposition->drops.count && error == NULL; i++) {
        omission omitted = {0};
        error = lz_query_read_action(&self->playback->play->production,
                                     lz_stage_names(self->playback->stage),
                                     supposition->drops.items[i], &omitted.action);
        LZ_PUSH(&self->omissions, omitted);
    }
    for (size_t i = 0; i < json_array_size(supposition->inputs) && error == NULL; i++) {
        error = add_input(self, json_array_get(supposition->inputs, i));
    }
    for (uint32_t i = 0; i < supposition->dos.count && error == NULL; i++) {
        error = add_act(self, supposition->dos.items[i]);
    }
    self->playback->departs = true;
    return error;
}

// An event is the same in both if it is told in the same words at the same tick.
static void list_unmatched(json_t *list, const json_t *own, const json_t *others)
{
    json_t *spare = json_object();
    for (size_t i = 0; i < json_array_size(others); i++) {
        const char *text = lz_document_text(json_array_get(others, i), "narration");
        json_object_set_new(spare, text, json_integer(lz_document_integer(spare, text) + 1));
    }
    for (size_t i = 0; i < json_array_size(own) && json_array_size(list) < LISTED_MAX; i++) {
        const char *text = lz_document_text(json_array_get(own, i), "narration");
        if (lz_document_integer(spare, text) > 0) {
            json_object_set_new(spare, text, json_integer(lz_document_integer(spare, text) - 1));
        } else {
            json_array_append(list, json_array_get(own, i));
        }
    }
    json_decref(spare);
}

static void list_acts(json_t *list, const branch *was, const branch *would, json_t *from)
{
    for (void *at = json_object_iter(from); at != NULL && json_array_size(list) < LISTED_MAX;
         at = json_object_iter_next(from, at)) {
        const char *call = json_object_iter_key(at);
        json_int_t recorded = lz_document_integer(was->acts, call);
        json_int_t changed = lz_document_integer(would->acts, call);
        if (recorded != changed && (from == was->acts || recorded == 0)) {
            json_array_append_new(list, json_pack("{ss sI sI}", "act", call, "recorded", recorded,
                                                  "changed", changed));
        }
    }
}

static void list_facts(json_t *list, branch *own, branch *other)
{
    uint32_t world = lz_first_actor(LZ_WORLD);
    lz_view here = lz_world_truth(lz_ensemble_actor(&own->playback->ensemble, world));
    lz_view there = lz_world_truth(lz_ensemble_actor(&other->playback->ensemble, world));
    lz_text text = {0};
    for (int is_public = 0; is_public < 2; is_public++) {
        for (lz_walk walk = lz_store_walk_all(is_public ? here.public : here.own);
             json_array_size(list) < LISTED_MAX && lz_walk_next(&walk);) {
            if (!lz_store_has(is_public ? there.public : there.own, &walk.entry.fact)) {
                text.count = 0;
                lz_write_fact(&text, own->playback->play->story, &walk.entry.fact);
                lz_names_fill_text(lz_stage_names(own->playback->stage), &text, 0);
                json_array_append_new(
                    list, json_pack("{ss ss}", "fact", lz_text_string(&text), "only", own->name));
            }
        }
    }
    LZ_FREE(&text);
}

static uint32_t choose_end(branch *was, const lz_supposition *supposition)
{
    uint32_t rate = was->playback->play->production.rate;
    uint32_t least = lz_tick_after(supposition->tick, LEAST_SECONDS * rate);
    uint32_t most = lz_tick_after(supposition->tick, MOST_SECONDS * rate);
    uint32_t length = lz_playback_length(was->playback);
    return supposition->until != LZ_NONE ? supposition->until
           : length < least              ? least
           : length < most               ? length
                                         : most;
}

static json_t *compare(branch *was, branch *would, const lz_supposition *supposition,
                       lz_diags *diags)
{
    uint32_t until = choose_end(was, supposition);
    uint32_t now = supposition->tick;
    json_t *events = json_array();
    for (; now < until && (was->ending == NULL || would->ending == NULL); now++) {
        if (!lz_playback_seek(was->playback, now + 1, 0, diags) ||
            !lz_playback_seek(would->playback, now + 1, 0, diags)) {
            json_decref(events);
            return NULL;
        }
        list_unmatched(events, was->events, would->events);
        list_unmatched(events, would->events, was->events);
        json_array_clear(was->events);
        json_array_clear(would->events);
    }
    json_t *acts = json_array();
    json_t *facts = json_array();
    list_acts(acts, was, would, was->acts);
    list_acts(acts, was, would, would->acts);
    list_facts(facts, was, would);
    list_facts(facts, would, was);
    return json_pack(
        "{sb sI sI sI sO? so so so s{sO? sO?}}", "ok", true, "tick", (json_int_t)supposition->tick,
        "until", (json_int_t)now, "rate", (json_int_t)was->playback->play->production.rate, "parts",
        json_object_get(json_array_get(events, 0), "tick"), "events", events, "acts", acts, "facts",
        facts, "endings", was->name, json_object_get(was->ending, "name"), would->name,
        json_object_get(would->ending, "name"));
}

json_t *lz_what_if(const char *path, const lz_supposition *supposition)
{
    lz_diags diags = {0};
    branch was = {.name = "recorded"};
    branch would = {.name = "changed"};
    json_t *reply = NULL;
    if (open_branch(&was, path, supposition->tick, &diags) &&
        open_branch(&would, path, supposition->tick, &diags)) {
        reply = suppose(&would, supposition);
        reply = reply != NULL ? reply : compare(&was, &would, supposition, &diags);
    }
    for (uint32_t i = 0; i < would.omissions.count; i++) {
        if (would.omissions.items[i].times == 0 && lz_reply_is_ok(reply)) {
            json_t *error = lz_reply_error(
                "bad_request", "no player, game or scenario does '%s' from tick %u to tick %lld",
                supposition->drops.items[i], supposition->tick,
                lz_document_integer(reply, "until"));
            json_decref(reply);
            reply = error;
        }
    }
    reply =
        reply != NULL ? reply : lz_reply_error("bad_recording", "%s", diags.list.items[0].message);
    close_branch(&was);
    close_branch(&would);
    lz_diags_free(&diags);
    return reply;
}
