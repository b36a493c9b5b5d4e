// What the player does and chooses.
#include "stage/requests/handlers.h"

#include <string.h>

json_t *lz_request_read_act(const lz_desk *desk, const json_t *request, lz_term *action)
{
    const lz_story *story = desk->story;
    json_t *error = lz_request_look_up(json_object_get(request, "action"), &story->action_names,
                                       "action", &action->head);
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
            lz_request_value(desk, json_array_get(args, i), signature->kinds[i], &action->args[i]);
        if (error != NULL) {
            return error;
        }
    }
    bool is_taken =
        (lz_stage_standing(desk->stage, lz_value_object(action->args[0])) & LZ_TAKEN) != 0;
    const char *refusal = is_taken ? NULL : lz_story_forbids(story, action);
    if (refusal != NULL) {
        return lz_reply_error("forbidden", "cannot do '%s': %s", signature->name, refusal);
    }
    return NULL;
}

json_t *lz_on_do(const lz_desk *desk, const json_t *request)
{
    lz_term action = {0};
    json_t *error = lz_request_read_act(desk, request, &action);
    if (error != NULL) {
        return error;
    }
    if (json_object_get(request, "status") != NULL) {
        return lz_report_deed(desk, request, &action);
    }
    return json_pack("{sbsI}", "ok", true, "id", (json_int_t)lz_stage_do(desk->stage, &action));
}

json_t *lz_on_autoplay(const lz_desk *desk, const json_t *request)
{
    uint32_t character = 0;
    json_t *error = lz_request_character(desk, request, &character);
    const json_t *on = json_object_get(request, "on");
    if (error != NULL) {
        return error;
    }
    if (on != NULL && !json_is_boolean(on)) {
        return lz_reply_error("bad_request", "'on' must be true or false");
    }
    if (!lz_story_role(desk->story, character)->played) {
        return lz_reply_error("forbidden", "'%s' is not a played character",
                              lz_names_get(lz_stage_names(desk->stage), desk->story, character));
    }
    lz_stage_autoplay(desk->stage, character, !json_is_false(on));
    return lz_reply_ok();
}

json_t *lz_on_choose(const lz_desk *desk, const json_t *request)
{
    json_int_t id = json_integer_value(json_object_get(request, "id"));
    if (id <= 0 || id >= LZ_NONE) {
        return lz_reply_error("bad_request", "'choose' needs the 'id' from a 'choice' event");
    }
    return lz_stage_choose(desk->stage, (uint32_t)id)
               ? lz_reply_ok()
               : lz_reply_error("not_waiting", "act %u is not waiting for its turn", (uint32_t)id);
}

json_t *lz_on_turns(const lz_desk *desk, const json_t *request)
{
    const char *by = json_string_value(json_object_get(request, "by"));
    if (by == NULL || (strcmp(by, "author") != 0 && strcmp(by, "story") != 0)) {
        return lz_reply_error("bad_request", "'turns' needs 'by', which is 'author' or 'story'");
    }
    lz_stage_give_turns(desk->stage, strcmp(by, "author") == 0);
    return lz_reply_ok();
}
