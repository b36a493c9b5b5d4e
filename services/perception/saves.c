#include "perception/saves.h"

static const char *sense_name(const lz_field *field, const lz_watcher *watcher)
{
    return field->story->predicates.items[lz_watcher_sense(field, watcher)->predicate]
        .signature.name;
}

static json_t *saved_tracks(const lz_story *story, const lz_tracks *tracks)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < tracks->count; i++) {
        const lz_track *track = &tracks->items[i];
        json_array_append_new(
            list, json_pack("[oi]", lz_saved_value(story, lz_object_value(track->subject)),
                            (int)track->strength));
    }
    return list;
}

void lz_field_save(const lz_field *field, lz_saving *saving)
{
    for (uint32_t object = 0; field != NULL && object < field->story->objects.count; object++) {
        const uint32_t *first = &field->first_watchers.items[object];
        json_t *senses = json_object();
        for (uint32_t i = first[0]; i < first[1]; i++) {
            const lz_watcher *watcher = &field->watchers.items[i];
            lz_saved_set(senses, sense_name(field, watcher),
                         saved_tracks(field->story, &watcher->tracks));
        }
        if (json_object_size(senses) > 0) {
            lz_saving_add(saving, "senses", object, senses);
        } else {
            json_decref(senses);
        }
    }
}

static bool is_listed(const lz_tracks *tracks, uint32_t subject)
{
    for (uint32_t i = 0; i < tracks->count; i++) {
        if (tracks->items[i].subject == subject) {
            return true;
        }
    }
    return false;
}

// A sense follows only so many strangers. Any more are left for the mind to forget.
static void load_tracks(lz_field *field, lz_loading *loading, lz_watcher *watcher,
                        const json_t *saved)
{
    uint32_t vacancies = lz_watcher_sense(field, watcher)->tracks;
    field->seen.count = 0;
    for (size_t i = 0; i < json_array_size(saved); i++) {
        const json_t *each = json_array_get(saved, i);
        lz_track track = {.strength = lz_load_number(json_array_get(each, 1), LZ_NUMBER_ONE)};
        if (!lz_load_object(loading, NULL, json_array_get(each, 0), &track.subject) ||
            is_listed(&field->seen, track.subject)) {
            continue;
        }
        bool is_stranger = track.subject >= field->story->first_member;
        if (is_stranger && vacancies == 0) {
            LZ_SEND(&loading->outbox, LZ_MAIL_PERCEPT, watcher->character, LZ_NONE,
                    (lz_percept){watcher->sense, lz_object_value(track.subject), LZ_PERCEPT_LEFT});
        } else {
            vacancies -= is_stranger ? 1 : 0;
            LZ_PUSH(&field->seen, track);
        }
    }
    // The mind has heard all this before, so the report goes nowhere.
    lz_outbox unheard = {0};
    field->outbox = &unheard;
    lz_field_report(field, watcher);
    field->outbox = NULL;
    LZ_FREE(&unheard.words);
}

void lz_field_load(lz_field *field, lz_loading *loading)
{
    for (uint32_t object = 0; field != NULL && object < field->story->objects.count; object++) {
        const uint32_t *first = &field->first_watchers.items[object];
        json_t *senses = first[0] < first[1] ? lz_loading_take(loading, "senses", object) : NULL;
        for (uint32_t i = first[0]; i < first[1]; i++) {
            lz_watcher *watcher = &field->watchers.items[i];
            load_tracks(field, loading, watcher,
                        json_object_get(senses, sense_name(field, watcher)));
        }
        json_decref(senses);
    }
}
