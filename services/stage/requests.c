// The table of requests. Their handlers are in requests/, a file for each topic.
#include "stage/requests/handlers.h"

#include <string.h>

static const struct {
    const char *type;
    lz_request_handler *answer;
    lz_service service; // Whose actor answers, if the stage does not.
    bool is_input;
    unsigned who; // LZ_FOR_ flags. With none, only an operator may send it.
} requests[] = {
    {"status", lz_on_status, .who = LZ_FOR_ALL},
    {"do", lz_on_do, .is_input = true, .who = LZ_FOR_GAME | LZ_FOR_PERFORMER},
    {"autoplay", lz_on_autoplay, .is_input = true, .who = LZ_FOR_GAME | LZ_FOR_OWNER},
    {"choose", lz_on_choose, .is_input = true, .who = LZ_FOR_GAME},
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
    {"memory", NULL, LZ_MIND, .who = LZ_FOR_READERS | LZ_FOR_OWNER},
    {"tree", NULL, LZ_TACTICS, .who = LZ_FOR_READERS},
    {"argue", NULL, LZ_ARGUMENT, .who = LZ_FOR_GAME},
    {"plan", NULL, LZ_PLANNER, .who = LZ_FOR_GAME},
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

// An input that cannot be recorded never takes effect, as the run stops before its next tick.
static json_t *record(const lz_desk *desk, const json_t *request, json_t *reply)
{
    if (desk->recording == NULL || !json_is_true(json_object_get(reply, "ok")) ||
        !lz_request_is_input(request) ||
        lz_recording_add_input(desk->recording, lz_stage_now(desk->stage), request, reply)) {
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
            return record(desk, request, requests[i].answer(desk, request));
        }
        uint32_t character = LZ_NONE;
        json_t *error = lz_actor_count(requests[i].service) == 1
                            ? NULL
                            : lz_request_character(desk, request, &character);
        *errand = (lz_job_header){LZ_JOB_ANSWER, lz_actor_for(requests[i].service, character),
                                  .tick = lz_stage_now(desk->stage), .character = character};
        return error;
    }
    return unknown_type(type);
}
