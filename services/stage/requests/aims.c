// A character's supertask and persona.
#include "stage/requests/handlers.h"
#include "stage/state.h"

#include <string.h>

enum {
    PERSONA_MAX = 1000
};

static const lz_supertask *supertask_of(const lz_story *story, const lz_role *role,
                                        uint32_t calling)
{
    return &story->supertasks.items[role->callings.items[calling].supertask];
}

static json_t *find_supertask(const lz_story *story, const lz_role *role, const json_t *given,
                              uint32_t *found)
{
    const char *name = json_is_string(given) ? json_string_value(given) : "";
    lz_text known = {0};
    for (uint32_t i = 0; i < role->callings.count && *found == LZ_NONE; i++) {
        const char *own = supertask_of(story, role, i)->signature.name;
        *found = strcmp(own, name) == 0 ? role->callings.items[i].supertask : LZ_NONE;
        lz_text_printf(&known, "%s%s", i > 0 ? ", " : "", own);
    }
    json_t *error = *found != LZ_NONE
                        ? NULL
                        : lz_reply_error("unknown_name",
                                         "the character's role has no supertask '%.*s'; it has %s",
                                         lz_quoted_length(name), name,
                                         known.count > 0 ? lz_text_string(&known) : "none");
    LZ_FREE(&known);
    return error;
}

static json_t *read_call(const lz_desk *desk, const json_t *request, uint32_t character,
                         lz_term *call)
{
    const json_t *args = json_object_get(request, "args");
    json_t *error = find_supertask(desk->story, lz_story_role(desk->story, character),
                                   json_object_get(request, "supertask"), &call->head);
    if (error != NULL) {
        return error;
    }
    const lz_signature *signature = &desk->story->supertasks.items[call->head].signature;
    if ((args != NULL && !json_is_array(args)) || json_array_size(args) != signature->arity) {
        return lz_reply_error("bad_request", "'%s' takes a list of %u in 'args'", signature->name,
                              signature->arity);
    }
    for (uint32_t i = 0; error == NULL && i < signature->arity; i++) {
        error =
            lz_request_value(desk, json_array_get(args, i), signature->kinds[i], &call->args[i]);
    }
    return error;
}

json_t *lz_on_pursue(const lz_desk *desk, const json_t *request)
{
    const json_t *name = json_object_get(request, "supertask");
    uint32_t character = 0;
    lz_term call = {LZ_NONE};
    json_t *error = lz_request_character(desk, request, &character);
    if (error == NULL && name != NULL && !json_is_null(name)) {
        error = read_call(desk, request, character, &call);
    }
    if (error != NULL) {
        return error;
    }
    lz_outbox outbox = {0};
    lz_words_put_term(lz_mail_begin(&outbox, LZ_MAIL_PURSUE, character, LZ_NONE), &call);
    lz_mail_end(&outbox);
    lz_stage_post_own(desk->stage, &outbox);
    return lz_reply_ok();
}

static json_t *add_behavior(const lz_story *story, const lz_role *role, const json_t *given,
                            lz_ids *goals)
{
    const char *name = json_is_string(given) ? json_string_value(given) : "";
    uint32_t before = goals->count;
    for (uint32_t c = 0; c < role->callings.count; c++) {
        const lz_supertask *supertask = supertask_of(story, role, c);
        for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
            uint32_t goal = supertask->behaviors.items[i].goal.head;
            if (strcmp(story->goals.items[goal].signature.name, name) == 0) {
                LZ_PUSH(goals, goal);
            }
        }
    }
    return goals->count > before
               ? NULL
               : lz_reply_error("unknown_name",
                                "no supertask of the character's role has a behaviour '%.*s'",
                                lz_quoted_length(name), name);
}

json_t *lz_on_persona(const lz_desk *desk, const json_t *request)
{
    const json_t *names = json_object_get(request, "behaviors");
    uint32_t character = 0;
    lz_ids goals = {0};
    json_t *error = lz_request_character(desk, request, &character);
    error = error != NULL ? error : lz_request_list(request, "behaviors", "names", PERSONA_MAX);
    for (size_t i = 0; error == NULL && i < json_array_size(names); i++) {
        error = add_behavior(desk->story, lz_story_role(desk->story, character),
                             json_array_get(names, i), &goals);
    }
    if (error == NULL) {
        lz_outbox outbox = {0};
        lz_words_put_ids(lz_mail_begin(&outbox, LZ_MAIL_PERSONA, character, LZ_NONE), &goals);
        lz_mail_end(&outbox);
        lz_stage_post_own(desk->stage, &outbox);
    }
    LZ_FREE(&goals);
    return error != NULL ? error : lz_reply_ok();
}
