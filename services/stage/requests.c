#include "stage/requests.h"

#include "base/suggest.h"

#include <string.h>

enum {
    PROTOCOL_VERSION = 1,
    QUOTED_MAX = 100
};

static int quoted_length(const char *text)
{
    return (int)lz_utf8_clip(text, strlen(text), QUOTED_MAX);
}

// Returns an error, or NULL after setting `*index`.
static json_t *look_up(const json_t *name, const lz_symbols *names, const char *noun,
                       uint32_t *index)
{
    if (!json_is_string(name)) {
        return lz_reply_error("bad_request", "expected the name of the %s, as a string", noun);
    }
    const char *text = json_string_value(name);
    *index = lz_symbols_find(names, text, strlen(text));
    if (*index != LZ_NONE) {
        return NULL;
    }
    // A search through a whole crowd's names would hold up the tick.
    const char *near =
        lz_symbols_count(names) <= 1000 ? lz_suggest(names, text, strlen(text)) : NULL;
    return lz_reply_error("unknown_name", "the story has no %s '%.*s'%s%s%s", noun,
                          quoted_length(text), text, near != NULL ? "; did you mean '" : "",
                          near != NULL ? near : "", near != NULL ? "'?" : "");
}

static json_t *read_argument(const lz_story *story, const json_t *given, uint32_t kind,
                             lz_value *value)
{
    if (kind == LZ_KIND_NUMBER) {
        double thousandths = json_number_value(given) * LZ_NUMBER_ONE;
        if (!json_is_number(given) || thousandths > LZ_NUMBER_MAX || thousandths < -LZ_NUMBER_MAX) {
            return lz_reply_error("bad_request", "expected a number from -1000000 to 1000000");
        }
        *value = lz_number_value((int64_t)(thousandths + (thousandths < 0 ? -0.5 : 0.5)));
        return NULL;
    }
    uint32_t object = 0;
    json_t *error = look_up(given, &story->object_names, story->kinds.items[kind].name, &object);
    *value = lz_object_value(object);
    if (error == NULL && !lz_story_is_a(story, *value, kind)) {
        return lz_reply_error("bad_request", "'%s' is not of kind '%s'", json_string_value(given),
                              story->kinds.items[kind].name);
    }
    return error;
}

json_t *lz_request_read_act(const lz_story *story, const json_t *request, lz_term *action)
{
    json_t *error =
        look_up(json_object_get(request, "action"), &story->action_names, "action", &action->head);
    if (error != NULL) {
        return error;
    }
    const lz_signature *signature = &story->actions.items[action->head].signature;
    const json_t *args = json_object_get(request, "args");
    if ((args != NULL && !json_is_array(args)) || json_array_size(args) != signature->arity) {
        return lz_reply_error(
            "bad_request", "'%s' takes a list of %u in 'args'%s", signature->name, signature->arity,
            story->actions.items[action->head].has_performer ? ", the performer first" : "");
    }
    for (uint32_t i = 0; i < signature->arity; i++) {
        error =
            read_argument(story, json_array_get(args, i), signature->kinds[i], &action->args[i]);
        if (error != NULL) {
            return error;
        }
    }
    const char *refusal = lz_story_forbids(story, action);
    if (refusal != NULL) {
        return lz_reply_error("forbidden", "cannot do '%s': %s", signature->name, refusal);
    }
    return NULL;
}

static json_t *on_do(const lz_desk *desk, const json_t *request)
{
    lz_term action = {0};
    json_t *error = lz_request_read_act(desk->story, request, &action);
    if (error != NULL) {
        return error;
    }
    return json_pack("{sbsI}", "ok", true, "id", (json_int_t)lz_stage_do(desk->stage, &action));
}

static json_t *on_status(const lz_desk *desk, const json_t *request)
{
    (void)request;
    json_t *reply = json_pack("{sbsisssI}", "ok", true, "protocol", PROTOCOL_VERSION, "story",
                              desk->story->title, "tick", (json_int_t)lz_stage_now(desk->stage));
    desk->fill_status(desk->context, reply);
    return reply;
}

static json_t *on_statistics(const lz_desk *desk, const json_t *request)
{
    return lz_meter_answer(desk->meter, desk->story, request);
}

static json_t *read_character(const lz_story *story, const json_t *request, uint32_t *character)
{
    const json_t *name = json_object_get(request, "character");
    json_t *error = look_up(name, &story->object_names, "character", character);
    if (error == NULL && lz_story_role(story, *character) == NULL) {
        return lz_reply_error("bad_request", "'%s' has no mind", json_string_value(name));
    }
    return error;
}

static json_t *on_autoplay(const lz_desk *desk, const json_t *request)
{
    uint32_t character = 0;
    json_t *error = read_character(desk->story, request, &character);
    const json_t *on = json_object_get(request, "on");
    if (error != NULL) {
        return error;
    }
    if (on != NULL && !json_is_boolean(on)) {
        return lz_reply_error("bad_request", "'on' must be true or false");
    }
    if (!lz_story_role(desk->story, character)->played) {
        return lz_reply_error("forbidden", "'%s' is not a played character",
                              lz_symbols_name(&desk->story->object_names, character));
    }
    lz_stage_autoplay(desk->stage, character, !json_is_false(on));
    return lz_reply_ok();
}

static json_t *on_choose(const lz_desk *desk, const json_t *request)
{
    json_int_t id = json_integer_value(json_object_get(request, "id"));
    if (id <= 0 || id >= LZ_NONE) {
        return lz_reply_error("bad_request", "'choose' needs the 'id' from a 'choice' event");
    }
    return lz_stage_choose(desk->stage, (uint32_t)id)
               ? lz_reply_ok()
               : lz_reply_error("not_waiting", "act %u is not waiting for its turn", (uint32_t)id);
}

static const struct {
    const char *type;
    json_t *(*answer)(const lz_desk *desk, const json_t *request);
    lz_service service; // Whose actor answers, if the stage does not.
    bool is_input;
    unsigned who; // LZ_FOR_ flags. With none, only an operator may send it.
} requests[] = {
    {"status", on_status, .who = LZ_FOR_ALL},
    {"do", on_do, .is_input = true, .who = LZ_FOR_GAME | LZ_FOR_PERFORMER},
    {"autoplay", on_autoplay, .is_input = true, .who = LZ_FOR_GAME | LZ_FOR_OWNER},
    {"choose", on_choose, .is_input = true, .who = LZ_FOR_GAME},
    {"beliefs", NULL, LZ_MIND, .who = LZ_FOR_READERS | LZ_FOR_OWNER},
    {"memory", NULL, LZ_MIND, .who = LZ_FOR_READERS | LZ_FOR_OWNER},
    {"tree", NULL, LZ_TACTICS, .who = LZ_FOR_READERS},
    {"argue", NULL, LZ_ARGUMENT, .who = LZ_FOR_GAME},
    {"plan", NULL, LZ_PLANNER, .who = LZ_FOR_GAME},
    {"statistics", on_statistics, .who = LZ_FOR_READERS},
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
        lz_recording_add_input(desk->recording, lz_stage_now(desk->stage), request)) {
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
                                   quoted_length(type), type, lz_text_string(&known));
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
        json_t *error = lz_service_is_pool(requests[i].service)
                            ? NULL
                            : read_character(desk->story, request, &character);
        *errand = (lz_job_header){LZ_JOB_ANSWER, lz_actor_for(requests[i].service, character),
                                  .character = character};
        return error;
    }
    return unknown_type(type);
}
