// A client as a character's decider.
#include "stage/requests/handlers.h"
#include "stage/state.h"
#include "wire/counsel.h"

#include <string.h>

enum {
    DEFAULT_DEADLINE_MS = 5000,
    LONGEST_MS = 86400000,
    REASON_MAX_BYTES = 1000
};

static json_t *read_ms(const json_t *request, const char *key, uint32_t *ms)
{
    const json_t *given = json_object_get(request, key);
    if (given == NULL || json_is_null(given)) {
        return NULL;
    }
    double value = json_number_value(given);
    if (value < 1 || value > LONGEST_MS) {
        return lz_reply_error("bad_request", "'%s' is a number from 1 to %d", key, LONGEST_MS);
    }
    *ms = (uint32_t)value;
    return NULL;
}

json_t *lz_on_decider(const lz_desk *desk, const json_t *request)
{
    uint32_t character = 0;
    lz_counsel counsel = {DEFAULT_DEADLINE_MS};
    const json_t *on = json_object_get(request, "on");
    json_t *error = lz_request_character(desk, request, &character);
    error = error != NULL ? error : read_ms(request, "deadline_ms", &counsel.deadline_ms);
    if (error != NULL) {
        return error;
    }
    if (on != NULL && !json_is_boolean(on)) {
        return lz_reply_error("bad_request", "'on' must be true or false");
    }
    counsel.deadline_ms = json_is_false(on) ? 0 : counsel.deadline_ms;
    lz_outbox outbox = {0};
    LZ_SEND(&outbox, LZ_MAIL_COUNSEL, character, LZ_NONE, counsel);
    lz_stage_post_own(desk->stage, &outbox);
    return lz_reply_ok();
}

static json_t *read_goal(const lz_desk *desk, const json_t *given, lz_term *goal)
{
    const lz_story *story = desk->story;
    const char *name = json_string_value(json_object_get(given, "name"));
    if (name == NULL) {
        return lz_reply_error("bad_request", "each goal is a map with a 'name' and its 'args'");
    }
    while (goal->head < story->goals.count &&
           (story->goals.items[goal->head].is_title ||
            strcmp(story->goals.items[goal->head].signature.name, name) != 0)) {
        goal->head++;
    }
    if (goal->head == story->goals.count) {
        return lz_reply_error("unknown_name", "the story has no goal '%.*s'; 'story' lists them",
                              lz_quoted_length(name), name);
    }
    const lz_signature *signature = &story->goals.items[goal->head].signature;
    const json_t *args = json_object_get(given, "args");
    if ((args != NULL && !json_is_array(args)) || json_array_size(args) != signature->arity) {
        return lz_reply_error("bad_request",
                              "'%s' takes a list of %u in 'args', without the performer", name,
                              signature->arity);
    }
    json_t *error = NULL;
    for (uint32_t i = 0; error == NULL && i < signature->arity; i++) {
        uint32_t kind = signature->kinds[i] != LZ_NONE ? signature->kinds[i] : LZ_KIND_THING;
        error = lz_request_value(desk, json_array_get(args, i), kind, &goal->args[i]);
    }
    return error;
}

static json_t *read_advice(const lz_desk *desk, const json_t *request, lz_advice *advice)
{
    const json_t *goals = json_object_get(request, "goals");
    const json_t *id = json_object_get(request, "id");
    if (!json_is_array(goals) || json_array_size(goals) > LZ_ADVISED_GOALS_MAX) {
        return lz_reply_error("bad_request", "'goals' is a list of at most %d",
                              LZ_ADVISED_GOALS_MAX);
    }
    if (id != NULL && (json_integer_value(id) <= 0 || json_integer_value(id) >= LZ_NONE)) {
        return lz_reply_error("bad_request", "'id' is that of a 'question' event");
    }
    advice->question = id != NULL ? (uint32_t)json_integer_value(id) : LZ_NONE;
    json_t *error = read_ms(request, "again_ms", &advice->again_ms);
    for (; error == NULL && advice->count < json_array_size(goals); advice->count++) {
        lz_term *goal = &advice->goals[advice->count];
        error = read_goal(desk, json_array_get(goals, advice->count), goal);
        for (const lz_term *earlier = advice->goals; error == NULL && earlier < goal; earlier++) {
            if (lz_term_equal(earlier, goal)) {
                error = lz_reply_error("bad_request", "'goals' has the same goal twice");
            }
        }
    }
    return error;
}

json_t *lz_on_decide(const lz_desk *desk, const json_t *request)
{
    uint32_t character = 0;
    lz_advice advice = {.again_ms = LZ_NONE};
    const json_t *reason = json_object_get(request, "reason");
    json_t *error = lz_request_character(desk, request, &character);
    error = error != NULL ? error : read_advice(desk, request, &advice);
    if (error != NULL) {
        return error;
    }
    if (reason != NULL &&
        (!json_is_string(reason) || json_string_length(reason) > REASON_MAX_BYTES)) {
        return lz_reply_error("bad_request", "'reason' is text of at most %d bytes",
                              REASON_MAX_BYTES);
    }
    lz_outbox outbox = {0};
    lz_words *body = lz_mail_begin(&outbox, LZ_MAIL_ADVICE, character, LZ_NONE);
    lz_words_put_record(body, &advice, sizeof advice);
    lz_words_put_string(body, reason != NULL ? json_string_value(reason) : "");
    lz_mail_end(&outbox);
    lz_stage_post_own(desk->stage, &outbox);
    return lz_reply_ok();
}
