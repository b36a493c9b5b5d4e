// A game's greeting, its steps, and its word on acts.
#include "stage/requests/handlers.h"
#include "stage/state.h"

#include <string.h>

enum {
    ACTS_MAX = 100000,
    INPUTS_MAX = 10000,
    TOPICS_MAX = 1000,
    REASON_MAX_BYTES = 1000,
};

static bool is_given(const json_t *request, const char *key)
{
    return json_object_get(request, key) != NULL && !json_is_null(json_object_get(request, key));
}

static json_t *check_strings(const json_t *request, const char *key, size_t most)
{
    const json_t *list = json_object_get(request, key);
    json_t *error = lz_request_list(request, key, "strings", most);
    for (size_t i = 0; error == NULL && i < json_array_size(list); i++) {
        if (!json_is_string(json_array_get(list, i))) {
            error = lz_reply_error("bad_request", "item %zu of '%s' must be a string", i + 1, key);
        }
    }
    return error;
}

static void take_repertoire(const lz_desk *desk, const json_t *acts, json_t *unknown)
{
    json_t **performed = &desk->stage->ledger.parts[LZ_LEDGER_REPERTOIRE];
    lz_ids marks = {0};
    LZ_RESIZE(&marks, desk->story->actions.count);
    json_decref(*performed);
    *performed = json_object();
    for (size_t i = 0; i < json_array_size(acts); i++) {
        const char *name = json_string_value(json_array_get(acts, i));
        uint32_t action = lz_symbols_find(&desk->story->action_names, name, strlen(name));
        if (action == LZ_NONE) {
            json_array_append_new(unknown, json_string(name));
        } else {
            marks.items[action] = 1;
            json_object_set_new(*performed, name, json_true());
        }
    }
    lz_outbox outbox = {0};
    if (desk->story->external) {
        lz_words_put_ids(lz_mail_begin(&outbox, LZ_MAIL_REPERTOIRE, LZ_NONE, LZ_NONE), &marks);
        lz_mail_end(&outbox);
    }
    lz_stage_post_own(desk->stage, &outbox);
    LZ_FREE(&marks);
}

static json_t *list_missing(const lz_story *story, const lz_ledger *ledger)
{
    json_t *missing = json_array();
    for (uint32_t i = 0; story->external && i < story->actions.count; i++) {
        const char *name = story->actions.items[i].signature.name;
        if (json_object_get(ledger->parts[LZ_LEDGER_REPERTOIRE], name) == NULL) {
            json_array_append_new(missing, json_string(name));
        }
    }
    return missing;
}

static json_t *add_prospects(const lz_ledger *ledger, json_t *reply)
{
    json_object_set_new(reply, "objectives", lz_ledger_list(ledger, LZ_LEDGER_OBJECTIVES));
    json_object_set_new(reply, "choices", lz_ledger_list(ledger, LZ_LEDGER_CHOICES));
    return reply;
}

json_t *lz_on_objectives(const lz_desk *desk, const json_t *request)
{
    (void)request;
    const lz_ledger *ledger = &desk->stage->ledger;
    return add_prospects(ledger, json_pack("{sbss}", "ok", true, "turns",
                                           ledger->author_has_turns ? "author" : "story"));
}

json_t *lz_on_hello(const lz_desk *desk, const json_t *request)
{
    const lz_story *story = desk->story;
    const lz_ledger *ledger = &desk->stage->ledger;
    if (is_given(request, "protocol") &&
        json_integer_value(json_object_get(request, "protocol")) != LZ_PROTOCOL_VERSION) {
        return lz_reply_error("bad_protocol", "this Lazzi speaks only protocol %d",
                              LZ_PROTOCOL_VERSION);
    }
    json_t *error = is_given(request, "acts") ? check_strings(request, "acts", ACTS_MAX) : NULL;
    if (error != NULL) {
        return error;
    }
    json_t *unknown = json_array();
    if (is_given(request, "acts")) {
        take_repertoire(desk, json_object_get(request, "acts"), unknown);
    }
    return add_prospects(ledger, json_pack("{sb si ss ss sI sI sI so so so}", "ok", true,
                                           "protocol", LZ_PROTOCOL_VERSION, "story", story->title,
                                           "world", story->external ? "external" : "built-in",
                                           "rate", (json_int_t)desk->stage->setup.rate, "tick",
                                           (json_int_t)lz_stage_now(desk->stage), "step",
                                           (json_int_t)ledger->step + 1, "missing",
                                           list_missing(story, ledger), "unknown", unknown, "acts",
                                           lz_ledger_list(ledger, LZ_LEDGER_ACTS)));
}

static json_t *check_step(const json_t *request, json_int_t *ticks)
{
    *ticks = is_given(request, "ticks") ? json_integer_value(json_object_get(request, "ticks")) : 1;
    if (*ticks < 1 || *ticks > LZ_STEP_TICKS_MAX) {
        return lz_reply_error("bad_request", "'ticks' must be a whole number from 1 to %d",
                              LZ_STEP_TICKS_MAX);
    }
    json_t *error = is_given(request, "inputs")
                        ? lz_request_list(request, "inputs", "requests", INPUTS_MAX)
                        : NULL;
    return error != NULL || !is_given(request, "events")
               ? error
               : check_strings(request, "events", TOPICS_MAX);
}

// While the step has ticks to run, the reply only says that it was taken.
json_t *lz_on_step(const lz_desk *desk, const json_t *request)
{
    lz_stage *stage = desk->stage;
    const json_t *given = json_object_get(request, "step");
    json_int_t next = (json_int_t)stage->ledger.step + 1;
    if (is_given(request, "step") && !json_is_integer(given)) {
        return lz_reply_error("bad_request", "'step' must be a whole number; the next is %lld",
                              (long long)next);
    }
    json_int_t number = is_given(request, "step") ? json_integer_value(given) : next;
    if (number == next - 1 && number > 0) {
        return lz_stage_owes_tick(stage) ? lz_reply_ok() : lz_stage_end_step(stage);
    }
    if (number != next) {
        return lz_reply_error("out_of_step",
                              "the next step is %lld, not %lld; 'hello' says how things stand",
                              (long long)next, (long long)number);
    }
    if (lz_stage_owes_tick(stage)) {
        return lz_reply_error("out_of_step", "step %u is still running; wait for its reply",
                              stage->ledger.step);
    }
    json_int_t ticks = 0;
    json_t *error = check_step(request, &ticks);
    if (error != NULL) {
        return error;
    }
    const json_t *inputs = json_object_get(request, "inputs");
    json_t *replies = json_array();
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        json_array_append_new(replies, lz_on_input(desk, json_array_get(inputs, i)));
    }
    json_t *topics = is_given(request, "events")
                         ? json_deep_copy(json_object_get(request, "events"))
                         : json_pack("[sssssss]", "speech/", "objective/", "choice/", "question/",
                                     "character/", "warning/", "ending/");
    lz_ledger_begin_step(&stage->ledger, lz_tick_after(stage->tick, (uint32_t)ticks), topics,
                         replies);
    return lz_reply_ok();
}

// Sends LZ_MAIL_OUTCOME, or with an action LZ_MAIL_DEED.
static json_t *send_outcome(const lz_desk *desk, const json_t *request, uint32_t id,
                            const lz_term *action)
{
    static const char *const statuses[] = {"succeeded", "failed", "cancelled", "done", NULL};
    const json_t *reason = json_object_get(request, "reason");
    uint32_t index = 0;
    json_t *error = lz_request_word(request, "status", statuses, &index);
    if (error != NULL) {
        return error;
    }
    if (is_given(request, "reason") && !json_is_string(reason)) {
        return lz_reply_error("bad_request", "'reason' must be a string");
    }
    const char *text = json_is_string(reason) ? json_string_value(reason) : "";
    lz_outbox outbox = {0};
    lz_words *body =
        lz_mail_begin(&outbox, action != NULL ? LZ_MAIL_DEED : LZ_MAIL_OUTCOME, LZ_NONE, LZ_NONE);
    lz_words_put_record(body, &(lz_act_outcome){id, LZ_SUCCEEDED + index}, sizeof(lz_act_outcome));
    if (action != NULL) {
        lz_words_put_term(body, action);
    }
    lz_words_put_bytes(body, text, lz_utf8_clip(text, strlen(text), REASON_MAX_BYTES));
    lz_mail_end(&outbox);
    lz_stage_post_own(desk->stage, &outbox);
    return NULL;
}

json_t *lz_on_result(const lz_desk *desk, const json_t *request)
{
    json_int_t id = json_integer_value(json_object_get(request, "id"));
    json_t *error = lz_request_refuse_built_in(desk, "'result'");
    if (error == NULL && (id <= 0 || id >= LZ_NONE)) {
        error = lz_reply_error("bad_request", "'result' needs the 'id' of an act");
    }
    error = error != NULL ? error : send_outcome(desk, request, (uint32_t)id, NULL);
    return error != NULL ? error : lz_reply_ok();
}

json_t *lz_report_deed(const lz_desk *desk, const json_t *request, const lz_term *action)
{
    // Only the game's word overrides the story's rules.
    if (lz_access_is_player(desk->caller)) {
        return lz_reply_error("denied", "a player's key may not say how its own act ends");
    }
    json_t *error = send_outcome(desk, request, desk->stage->acts + 1, action);
    return error != NULL ? error
                         : json_pack("{sbsI}", "ok", true, "id", (json_int_t)++desk->stage->acts);
}
