#include "stage/access.h"

#include "bus/actor.h"

#include <string.h>

static bool is_own(const lz_caller *player, const json_t *name)
{
    return json_is_string(name) && strcmp(json_string_value(name), player->character) == 0;
}

// An action with no performer is the director's or the game's, whatever its first argument is.
// Only the game may say how an act turned out.
static bool performs(const lz_caller *player, const lz_story *story, const json_t *request)
{
    const char *name = json_string_value(json_object_get(request, "action"));
    uint32_t action =
        name != NULL ? lz_symbols_find(&story->action_names, name, strlen(name)) : LZ_NONE;
    return is_own(player, json_array_get(json_object_get(request, "args"), 0)) &&
           json_object_get(request, "status") == NULL &&
           (action == LZ_NONE || story->actions.items[action].has_performer);
}

json_t *lz_access_refusal(const lz_caller *caller, unsigned who, const lz_story *story,
                          const json_t *request)
{
    static const unsigned bits[LZ_KEY_ROLES] = {[LZ_KEY_GAME] = LZ_FOR_GAME,
                                                [LZ_KEY_OBSERVER] = LZ_FOR_OBSERVER,
                                                [LZ_KEY_PLAYER] = LZ_FOR_PLAYER};
    if (caller == NULL || caller->role == LZ_KEY_OPERATOR || (who & bits[caller->role]) != 0) {
        return NULL;
    }
    const char *type = json_string_value(json_object_get(request, "type"));
    if (caller->role != LZ_KEY_PLAYER || (who & (LZ_FOR_OWNER | LZ_FOR_PERFORMER)) == 0) {
        return lz_reply_error("denied", "a key with the role '%s' may not send '%s'",
                              lz_key_role_name(caller->role), type);
    }
    bool is_allowed = (who & LZ_FOR_OWNER) != 0
                          ? is_own(caller, json_object_get(request, "character"))
                          : performs(caller, story, request);
    return is_allowed
               ? NULL
               : lz_reply_error("denied", "this key plays '%s', and may send '%s' only for it%s",
                                caller->character, type,
                                (who & LZ_FOR_OWNER) == 0 ? ", with no 'status'" : "");
}

static bool is_among(const char *kind, const char *const *kinds)
{
    while (*kinds != NULL && strcmp(kind, *kinds) != 0) {
        kinds++;
    }
    return *kinds != NULL;
}

// The lists name what is shown, so that a new kind of event is hidden until someone decides.
bool lz_access_sees(const lz_caller *caller, const char *kind, const char *actor)
{
    static const char *const own[] = {"action", "objective", "belief",  "percept",
                                      "move",   "speech",    "feeling", NULL};
    static const char *const everyones[] = {"ending", "end", "load", NULL};
    if (!lz_access_is_player(caller)) {
        return true;
    }
    return is_among(kind, everyones) ||
           (strcmp(actor, caller->character) == 0 && is_among(kind, own));
}

void lz_access_trim_status(const lz_caller *caller, json_t *reply)
{
    static const char *const shown[] = {"ok",     "protocol", "story",  "tick",  "rate", "feed",
                                        "topics", "state",    "paused", "speed", NULL};
    if (caller != NULL && caller->role != LZ_KEY_OPERATOR) {
        json_object_del(reply, "inspector"); // Its token would make the caller an operator.
        json_object_del(reply, "recording");
    }
    if (!lz_access_is_player(caller)) {
        return;
    }
    for (void *at = json_object_iter(reply); at != NULL;) {
        const char *name = json_object_iter_key(at);
        at = json_object_iter_next(reply, at);
        if (!is_among(name, shown)) {
            json_object_del(reply, name);
        }
    }
    json_object_set_new(reply, "character", json_string(caller->character));
}
