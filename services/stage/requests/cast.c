// Characters that a game spawns, removes, turns down or takes over.
#include "stage/requests/handlers.h"
#include "stage/state.h"
#include "story/assertion.h"

#include <string.h>

static const char *kind_name(const lz_story *story, uint32_t object)
{
    return story->kinds.items[story->objects.items[object].kind].name;
}

// A change that changes nothing is no event.
static json_t *recast(const lz_desk *desk, lz_recasting recasting)
{
    uint32_t standing = lz_stage_standing(desk->stage, recasting.character);
    lz_outbox outbox = {0};
    if (lz_standing_after(standing, recasting.change) != standing) {
        lz_cast_change_one(&desk->stage->cast, &recasting, lz_stage_now(desk->stage), &outbox);
    }
    lz_stage_post_own(desk->stage, &outbox);
    return lz_reply_ok();
}

static json_t *recruit(const lz_desk *desk, const char *role, const json_t *name,
                       uint32_t *character)
{
    const lz_story *story = desk->story;
    if (name != NULL && (!json_is_string(name) || !lz_name_is_fit(json_string_value(name)))) {
        return lz_reply_error("bad_request",
                              "a new 'character' is a name of up to %d bytes of letters, digits "
                              "and '_', which does not start with a digit",
                              LZ_NAME_MAX_BYTES);
    }
    lz_outbox outbox = {0};
    *character = lz_cast_recruit(&desk->stage->cast, role, json_string_value(name),
                                 lz_stage_now(desk->stage), &outbox);
    lz_stage_post_own(desk->stage, &outbox);
    if (*character != LZ_NONE) {
        return NULL;
    }
    uint32_t declared = 0;
    for (uint32_t i = 0; i < story->reserves.count; i++) {
        declared +=
            strcmp(lz_cast_role_of(story, i), role) == 0 ? story->reserves.items[i].count : 0;
    }
    int length = lz_quoted_length(role);
    return declared == 0
               ? lz_reply_error("no_spare",
                                "the story has no spare '%.*s'; if that is a role, add a line such "
                                "as 'spare 20 %.*s.'",
                                length, role, length, role)
               : lz_reply_error(
                     "no_spare",
                     "all %u spares of '%s' are in use, or were removed since the last tick; "
                     "remove one, or raise the number after 'spare' in the story",
                     declared, role);
}

// Finds the absent character that the request names, or else takes a spare.
static json_t *choose_character(const lz_desk *desk, const json_t *request, uint32_t *character)
{
    const json_t *name = json_object_get(request, "character");
    const json_t *role = json_object_get(request, "role");
    if (role != NULL ? !json_is_string(role) : name == NULL) {
        return lz_reply_error("bad_request",
                              "'spawn' needs the name of a 'role', or of an absent 'character'");
    }
    *character = json_is_string(name)
                     ? lz_names_find(lz_stage_names(desk->stage), desk->story,
                                     json_string_value(name), json_string_length(name))
                     : LZ_NONE;
    if (*character == LZ_NONE) {
        return role != NULL ? recruit(desk, json_string_value(role), name, character)
                            : lz_request_object(desk, name, LZ_KIND_CHARACTER, character);
    }
    if ((lz_stage_standing(desk->stage, *character) & LZ_ABSENT) == 0) {
        return lz_reply_error("present", "the story has a '%s' already", json_string_value(name));
    }
    if (role != NULL && strcmp(json_string_value(role), kind_name(desk->story, *character)) != 0) {
        return lz_reply_error("present",
                              "'%s' is the name of an absent '%s'; give this one another",
                              json_string_value(name), kind_name(desk->story, *character));
    }
    return NULL;
}

json_t *lz_on_spawn(const lz_desk *desk, const json_t *request)
{
    lz_recasting spawn = {.change = LZ_CAST_SPAWNED};
    const json_t *place = json_object_get(request, "at");
    json_t *error =
        place != NULL ? lz_request_value(desk, place, LZ_KIND_PLACE, &spawn.place) : NULL;
    error = error != NULL ? error : choose_character(desk, request, &spawn.character);
    if (error != NULL) {
        return error;
    }
    json_t *reply = recast(desk, spawn);
    json_object_set_new(
        reply, "character",
        json_string(lz_names_get(lz_stage_names(desk->stage), desk->story, spawn.character)));
    return reply;
}

// These also take a support character, which has a body though no mind.
static json_t *recast_named(const lz_desk *desk, const json_t *request, lz_cast_change change)
{
    lz_value character = LZ_NOTHING;
    json_t *error = lz_request_value(desk, json_object_get(request, "character"), LZ_KIND_CHARACTER,
                                     &character);
    return error != NULL ? error : recast(desk, (lz_recasting){lz_value_object(character), change});
}

json_t *lz_on_remove(const lz_desk *desk, const json_t *request)
{
    return recast_named(desk, request, LZ_CAST_REMOVED);
}

json_t *lz_on_take(const lz_desk *desk, const json_t *request)
{
    return recast_named(desk, request, LZ_CAST_TAKEN);
}

json_t *lz_on_release(const lz_desk *desk, const json_t *request)
{
    return recast_named(desk, request, LZ_CAST_RELEASED);
}

static const char *const levels[] = {"full", "background", "dormant", NULL};

json_t *lz_on_detail(const lz_desk *desk, const json_t *request)
{
    uint32_t level = 0;
    json_t *error = lz_request_word(request, "level", levels, &level);
    return error != NULL ? error : recast_named(desk, request, LZ_CAST_FULL + level);
}

json_t *lz_on_characters(const lz_desk *desk, const json_t *request)
{
    (void)request;
    const lz_story *story = desk->story;
    json_t *characters = json_array();
    for (uint32_t object = 0; object < story->objects.count; object++) {
        const lz_role *role = lz_story_role(story, object);
        uint32_t standing = lz_stage_standing(desk->stage, object);
        if (role == NULL || (standing & LZ_ABSENT) != 0) {
            continue;
        }
        const char *level =
            levels[(standing & LZ_DORMANT) != 0 ? 2 : (standing & LZ_BACKGROUND) != 0];
        json_array_append_new(characters,
                              json_pack("{ss ss sb ss sb}", "name",
                                        lz_names_get(lz_stage_names(desk->stage), story, object),
                                        "role", kind_name(story, object), "played", role->played,
                                        "detail", level, "taken", (standing & LZ_TAKEN) != 0));
    }
    json_t *spare = json_object();
    for (uint32_t i = 0; i < story->reserves.count; i++) {
        json_int_t others = json_integer_value(json_object_get(spare, lz_cast_role_of(story, i)));
        json_object_set_new(spare, lz_cast_role_of(story, i),
                            json_integer(others + desk->stage->cast.vacancies.items[i].count));
    }
    return json_pack("{sbsoso}", "ok", true, "characters", characters, "spare", spare);
}
