// By name: who is in the story and how each stands, and where the game's steps have got to.
#include "stage/saves/parts.h"
#include "story/assertion.h"

#include <string.h>

static const struct {
    const char *key;
    uint32_t standing;
} flags[] = {{"absent", LZ_ABSENT},
             {"background", LZ_BACKGROUND},
             {"dormant", LZ_DORMANT},
             {"taken", LZ_TAKEN}};

static json_t *saved_character(const lz_cast *cast, uint32_t object)
{
    const lz_story *story = cast->story;
    json_t *saved = json_pack("{so}", "object", lz_saved_value(story, lz_object_value(object)));
    if (object >= story->first_spare) {
        json_object_set_new(saved, "name", json_string(lz_names_get(&cast->names, story, object)));
        json_object_set_new(
            saved, "role", json_string(story->kinds.items[story->objects.items[object].kind].name));
    }
    for (size_t i = 0; i < LZ_COUNT(flags); i++) {
        if ((lz_standing(&cast->standings, object) & flags[i].standing) != 0) {
            json_object_set_new(saved, flags[i].key, json_true());
        }
    }
    return saved;
}

// One who stands as the story starts it is left out, so that it follows an edit. Those who are
// here come first, in case there are fewer spares then.
void lz_cast_save(const lz_cast *cast, lz_saving *saving)
{
    const lz_story *story = cast->story;
    json_t *characters = json_array();
    for (uint32_t object = 0; object < story->objects.count; object++) {
        if (lz_standing(&cast->standings, object) != lz_standing(&story->standings, object)) {
            json_array_append_new(characters, saved_character(cast, object));
        }
    }
    for (uint32_t i = 0; i < cast->names.given.count; i++) {
        if (cast->names.given.items[i] != NULL &&
            lz_is_absent(&cast->standings, story->first_spare + i)) {
            json_array_append_new(characters, saved_character(cast, story->first_spare + i));
        }
    }
    if (json_array_size(characters) > 0 || cast->numbered > 0) {
        lz_saving_add(
            saving, "cast", LZ_NONE,
            json_pack("{sOsI}", "characters", characters, "numbered", (json_int_t)cast->numbered));
    }
    json_decref(characters);
}

static uint32_t load_spare(lz_cast *cast, lz_loading *loading, const json_t *saved,
                           lz_outbox *unheard)
{
    const char *name = lz_load_text(saved, "name");
    const char *role = lz_load_text(saved, "role");
    const char *what = json_is_true(json_object_get(saved, "absent")) ? NULL : "spawned characters";
    if (!lz_name_is_fit(name) ||
        lz_names_find(&cast->names, cast->story, name, strlen(name)) != LZ_NONE) {
        lz_loading_drop(loading, what, "the name '%s' is taken", lz_name_is_fit(name) ? name : "");
        return LZ_NONE;
    }
    uint32_t object = lz_cast_recruit(cast, role, name, 0, unheard);
    if (object == LZ_NONE) {
        lz_loading_drop(loading, what, "the story has too few spares of '%.*s'",
                        (int)lz_utf8_clip(role, strlen(role), LZ_NAME_MAX_BYTES), role);
        return LZ_NONE;
    }
    lz_cast_change_one(cast, &(lz_recasting){object, LZ_CAST_SPAWNED}, 0, unheard);
    lz_loading_map_spare(loading, lz_load_text(saved, "object"), object);
    return object;
}

static void load_character(lz_cast *cast, lz_loading *loading, const json_t *saved,
                           lz_outbox *unheard)
{
    uint32_t object = LZ_NONE;
    if (json_object_get(saved, "role") != NULL) {
        object = load_spare(cast, loading, saved, unheard);
    } else if (!lz_load_object(loading, NULL, json_object_get(saved, "object"), &object) ||
               object >= cast->story->first_spare ||
               !lz_story_is_a(cast->story, lz_object_value(object), LZ_KIND_CHARACTER)) {
        return;
    }
    uint32_t standing = 0;
    for (size_t i = 0; i < LZ_COUNT(flags); i++) {
        standing |= json_is_true(json_object_get(saved, flags[i].key)) ? flags[i].standing : 0;
    }
    if (object != LZ_NONE && (standing & LZ_ABSENT) != 0) {
        lz_cast_change_one(cast, &(lz_recasting){object, LZ_CAST_REMOVED}, 0, unheard);
    } else if (object != LZ_NONE) {
        lz_standing_set(&cast->standings, object, standing);
    }
}

lz_cast lz_cast_load(lz_loading *loading)
{
    lz_cast cast = lz_cast_make(loading->story);
    json_t *saved = lz_loading_take(loading, "cast", LZ_NONE);
    const json_t *characters = json_object_get(saved, "characters");
    lz_outbox unheard = {0};
    for (size_t i = 0; i < json_array_size(characters); i++) {
        unheard.words.count = 0;
        load_character(&cast, loading, json_array_get(characters, i), &unheard);
    }
    cast.numbered = lz_load_count(saved, "numbered");
    LZ_FREE(&unheard.words);
    json_decref(saved);
    return cast;
}

// The acts that it lists are cancelled by the load, and the objectives and choices come up anew.
void lz_ledger_save(const lz_ledger *ledger, lz_saving *saving)
{
    if (ledger->step > 0 || ledger->parts[LZ_LEDGER_REPERTOIRE] != NULL) {
        lz_saving_add(
            saving, "game", LZ_NONE,
            json_pack("{sI sI sb sO* sO* sO*}", "step", (json_int_t)ledger->step, "owed",
                      (json_int_t)(ledger->until > saving->tick ? ledger->until - saving->tick : 0),
                      "holds_clock", ledger->holds_clock, "performs",
                      ledger->parts[LZ_LEDGER_REPERTOIRE], "topics",
                      ledger->parts[LZ_LEDGER_TOPICS], "reply", ledger->parts[LZ_LEDGER_REPLY]));
    }
}

void lz_ledger_load(lz_ledger *ledger, lz_loading *loading)
{
    static const char *const keys[LZ_LEDGER_PARTS] = {[LZ_LEDGER_REPERTOIRE] = "performs",
                                                      [LZ_LEDGER_TOPICS] = "topics",
                                                      [LZ_LEDGER_REPLY] = "reply"};
    json_t *saved = lz_loading_take(loading, "game", LZ_NONE);
    ledger->step = lz_load_count(saved, "step");
    ledger->until = lz_tick_after(
        loading->tick, lz_load_number(json_object_get(saved, "owed"), LZ_STEP_TICKS_MAX));
    ledger->holds_clock = json_is_true(json_object_get(saved, "holds_clock"));
    for (int part = LZ_LEDGER_REPERTOIRE; part < LZ_LEDGER_PARTS; part++) {
        json_t *kept = json_object_get(saved, keys[part]);
        bool fits = part == LZ_LEDGER_TOPICS ? json_is_array(kept) : json_is_object(kept);
        ledger->parts[part] = fits ? json_incref(kept) : NULL;
    }
    json_decref(saved);
}
