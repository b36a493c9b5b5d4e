// The table of requests. Their handlers are in requests/, a file for each topic.
#include "stage/requests/explaining.h"
#include "stage/requests/handlers.h"
#include "wire/document.h"

#include <string.h>

static json_t *on_saving(const lz_desk *desk, const json_t *request)
{
    return desk->answer_saving != NULL
               ? desk->answer_saving(desk->context, request)
               : lz_reply_error("forbidden", "this run can be neither saved nor loaded");
}

static const struct {
    const char *type;
    lz_request_handler *answer;
    lz_service service; // Whose actor answers, if the stage does not.
    bool is_input;
    unsigned who;     // LZ_FOR_ flags. With none, only an operator may send it.
    bool or_director; // Whether it may be about the director, in place of a character.
} requests[] = {
    {"status", lz_on_status, .who = LZ_FOR_ALL},
    {"do", lz_on_do, .is_input = true, .who = LZ_FOR_GAME | LZ_FOR_PERFORMER},
    {"autoplay", lz_on_autoplay, .is_input = true, .who = LZ_FOR_GAME | LZ_FOR_OWNER},
    {"choose", lz_on_choose, .is_input = true, .who = LZ_FOR_GAME},
    {"turns", lz_on_turns, .is_input = true, .who = LZ_FOR_GAME},
    {"pause", lz_on_pause, .who = LZ_FOR_GAME},
    {"resume", lz_on_resume, .is_input = true, .who = LZ_FOR_GAME},
    {"speed", lz_on_speed, .who = LZ_FOR_GAME},
    {"hello", lz_on_hello, .is_input = true, .who = LZ_FOR_GAME},
    {"step", lz_on_step, .is_input = true, .who = LZ_FOR_GAME},
    {"result", lz_on_result, .is_input = true, .who = LZ_FOR_GAME},
    {"facts", lz_on_facts, .is_input = true, .who = LZ_FOR_GAME},
    {"perceive", lz_on_perceive, .is_input = true, .who = LZ_FOR_GAME},
    {"believe", lz_on_believe, .is_input = true, .who = LZ_FOR_GAME},
    {"spawn", lz_on_spawn, .is_input = true, .who = LZ_FOR_GAME},
    {"remove", lz_on_remove, .is_input = true, .who = LZ_FOR_GAME},
    {"pursue", lz_on_pursue, .is_input = true, .who = LZ_FOR_GAME},
    {"persona", lz_on_persona, .is_input = true, .who = LZ_FOR_GAME},
    {"detail", lz_on_detail, .is_input = true, .who = LZ_FOR_GAME},
    {"take", lz_on_take, .is_input = true, .who = LZ_FOR_GAME},
    {"release", lz_on_release, .is_input = true, .who = LZ_FOR_GAME},
    {"characters", lz_on_characters, .who = LZ_FOR_READERS},
    {"objectives", lz_on_objectives, .who = LZ_FOR_READERS},
    {"decider", lz_on_decider, .is_input = true, .who = LZ_FOR_GAME},
    {"decide", lz_on_decide, .is_input = true, .who = LZ_FOR_GAME},
    {"story", lz_on_story, .who = LZ_FOR_ALL},
    {"find", lz_on_find, .who = LZ_FOR_READERS},
    {"files", lz_on_files, .who = LZ_FOR_READERS},
    {"since", lz_on_since, .who = LZ_FOR_ALL},
    {"state", NULL, LZ_WORLD, .who = LZ_FOR_READERS},
    {"view", NULL, LZ_WORLD, .who = LZ_FOR_READERS},
    {"plot", NULL, LZ_DIRECTOR, .who = LZ_FOR_READERS},
    {"beliefs", NULL, LZ_MIND, .who = LZ_FOR_READERS | LZ_FOR_OWNER},
    {"mind", NULL, LZ_MIND, .who = LZ_FOR_READERS},
    {"why", NULL, LZ_MIND, .who = LZ_FOR_READERS, .or_director = true},
    {"why_not", NULL, LZ_MIND, .who = LZ_FOR_READERS, .or_director = true},
    {"memory", NULL, LZ_MIND, .who = LZ_FOR_READERS | LZ_FOR_OWNER},
    {"tree", NULL, LZ_TACTICS, .who = LZ_FOR_READERS},
    {"argue", NULL, LZ_ARGUMENT, .who = LZ_FOR_GAME},
    {"plan", NULL, LZ_PLANNER, .who = LZ_FOR_GAME},
    {"save", on_saving, .who = LZ_FOR_GAME},
    {"load", on_saving, .who = LZ_FOR_GAME},
    {"statistics", lz_on_statistics, .who = LZ_FOR_READERS},
};

bool lz_request_is_input(const json_t *request)
{
    const char *type = json_string_value(json_object_get(request, "type"));
    for (size_t i = 0; type != NULL && i < LZ_COUNT(requests); i++) {
        if (strcmp(type, requests[i].type) == 0) {
            return requests[i].is_input;
        }
    }
    return false;
}

// Its number makes a step safe to repeat, and its real reply comes only after it is recorded.
static bool is_step(const json_t *request)
{
    return lz_request_is(request, "step");
}

// An input that cannot be recorded never takes effect, as the run stops before its next tick.
static json_t *record(const lz_desk *desk, const json_t *request, json_t *reply)
{
    if (desk->recording == NULL || !lz_reply_is_ok(reply) || !lz_request_is_input(request) ||
        lz_recording_add_input(desk->recording, lz_stage_now(desk->stage), request,
                               is_step(request) ? NULL : reply)) {
        return reply;
    }
    json_decref(reply);
    return lz_reply_error("not_recorded",
                          "the recording cannot be written, so the run is stopping");
}

static json_t *unknown_type(const char *type)
{
    lz_text known = {0};
    for (size_t i = 0; i < LZ_COUNT(requests); i++) {
        lz_text_printf(&known, "%s%s", i > 0 ? ", " : "", requests[i].type);
    }
    json_t *error = lz_reply_error("unknown_type", "unknown type '%.*s'; the types are %s",
                                   lz_quoted_length(type), type, lz_text_string(&known));
    LZ_FREE(&known);
    return error;
}

json_t *lz_on_input(const lz_desk *desk, const json_t *request)
{
    const char *type = json_string_value(json_object_get(request, "type"));
    if (type != NULL &&
        (!lz_request_is_input(request) || is_step(request) || strcmp(type, "hello") == 0)) {
        return lz_reply_error("bad_request", "'%.*s' is not an input that a step can carry",
                              lz_quoted_length(type), type);
    }
    lz_desk within = *desk;
    within.recording = NULL;
    return lz_desk_answer(&within, request, &(lz_job_header){0});
}

// A step's reply waits for its ticks.
static json_t *await_step(const lz_desk *desk, json_t *reply, lz_job_header *errand)
{
    if (!lz_reply_is_ok(reply) || !lz_stage_owes_tick(desk->stage)) {
        return reply;
    }
    json_decref(reply);
    *errand = (lz_job_header){LZ_JOB_STEP};
    return NULL;
}

void lz_desk_brief(const lz_desk *desk, const json_t *request, lz_job *errand)
{
    json_t *briefed = json_object();
    json_object_update(briefed, (json_t *)request);
    if (errand->header.actor < LZ_STATEFUL_ACTORS) {
        lz_names_annotate(lz_stage_names(desk->stage), desk->story, briefed);
    }
    lz_text bytes = {0};
    lz_document_pack(briefed, &bytes);
    lz_words_put_bytes(&errand->input, bytes.items, bytes.count);
    LZ_FREE(&bytes);
    json_decref(briefed);
}

// Whoever it names may have gone since, so only the replay can tell who that is.
static bool is_about_past(const lz_desk *desk, const json_t *request)
{
    const json_t *tick = json_object_get(request, "tick");
    return json_is_integer(tick) &&
           json_integer_value(tick) < (json_int_t)lz_stage_now(desk->stage) - 1;
}

void lz_desk_relay(const lz_desk *desk, const char *reply, size_t length, lz_text *out)
{
    const char *problem = NULL;
    const lz_names *names = lz_stage_names(desk->stage);
    json_t *document = names != NULL ? lz_document_unpack(reply, length, &problem) : NULL;
    if (document != NULL) {
        lz_names_fill(names, document);
        lz_document_pack(document, out);
    } else {
        lz_text_add_bytes(out, reply, length);
    }
    json_decref(document);
}

json_t *lz_desk_answer(const lz_desk *desk, const json_t *request, lz_job_header *errand)
{
    const char *type = json_string_value(json_object_get(request, "type"));
    if (type == NULL) {
        return lz_reply_error(
            "bad_request",
            "a request is a map with a string 'type', such as {\"type\": \"status\"}");
    }
    for (size_t i = 0; i < LZ_COUNT(requests); i++) {
        if (strcmp(type, requests[i].type) != 0) {
            continue;
        }
        json_t *refusal = lz_access_refusal(desk->caller, requests[i].who, desk->story, request);
        if (refusal != NULL) {
            return refusal;
        }
        if (requests[i].answer != NULL) {
            json_t *reply = record(desk, request, requests[i].answer(desk, request));
            return is_step(request) ? await_step(desk, reply, errand) : reply;
        }
        lz_service service =
            requests[i].or_director && (lz_request_is_about_director(desk->story, request) ||
                                        is_about_past(desk, request))
                ? LZ_DIRECTOR
                : requests[i].service;
        uint32_t character = LZ_NONE;
        json_t *error =
            lz_actor_count(service) == 1 ? NULL : lz_request_character(desk, request, &character);
        *errand = (lz_job_header){LZ_JOB_ANSWER, lz_actor_for(service, character),
                                  .tick = lz_stage_now(desk->stage), .character = character};
        return error;
    }
    return unknown_type(type);
}
