#include "perception/told.h"

#include "base/table.h"

#include <string.h>

/// One sense of one character. The watcher's sense is LZ_NONE for a character that has none.
typedef struct gaze {
    lz_watcher watcher;
    LZ_ARRAY(lz_glimpse) listed;
    bool is_in_use; // Whether the game has listed anything since the character came.
} gaze;

struct lz_told {
    lz_field field; // Only for reporting: it has no map and no watchers of its own.
    const lz_standings *standings;
    LZ_ARRAY(gaze) gazes;
    lz_table by_sense;
    lz_store listings; // The head is a subject, and the argument is one more than a gaze.
    lz_ids restless;   // Gazes to report on in this step.
    bool rules_stirred;
};

lz_told *lz_told_create(const lz_story *story, const lz_places *places,
                        const lz_standings *standings)
{
    lz_told *told = lz_alloc(1, sizeof *told);
    *told = (lz_told){{story, places}, standings};
    LZ_RESIZE(&told->field.versions, story->objects.count);
    lz_field_take_ruled_facts(&told->field);
    told->field.view.standings = standings;
    return told;
}

void lz_told_destroy(lz_told **told)
{
    lz_told *gone = *told;
    if (gone == NULL) {
        return;
    }
    for (uint32_t i = 0; i < gone->gazes.count; i++) {
        LZ_FREE(&gone->gazes.items[i].watcher.tracks);
        LZ_FREE(&gone->gazes.items[i].listed);
    }
    LZ_FREE(&gone->gazes);
    LZ_FREE(&gone->restless);
    LZ_FREE(&gone->field.versions);
    LZ_FREE(&gone->field.seen);
    LZ_FREE(&gone->field.facts);
    LZ_FREE(&gone->field.alterations);
    lz_store_free(&gone->field.truth);
    lz_store_free(&gone->field.public);
    lz_store_free(&gone->listings);
    lz_table_free(&gone->by_sense);
    free(gone);
    *told = NULL;
}

static const lz_ids *senses_of(const lz_told *told, uint32_t character)
{
    static const lz_ids none = {0};
    const lz_role *role = lz_story_role(told->field.story, character);
    return role != NULL ? &told->field.story->terrain.builds.items[role->index].senses : &none;
}

// A character's gazes are numbered from 0 to its count of senses. Returns one's index, or LZ_NONE.
static uint32_t nth_gaze(const lz_told *told, uint32_t character, uint32_t number)
{
    const lz_ids *senses = senses_of(told, character);
    return lz_table_get(
        &told->by_sense,
        lz_table_pair(character, number < senses->count ? senses->items[number] : LZ_NONE));
}

bool lz_told_covers(const lz_told *told, uint32_t character)
{
    if ((lz_standing(told->standings, character) & LZ_BACKGROUND) != 0) {
        return false;
    }
    uint32_t index = nth_gaze(told, character, 0);
    return senses_of(told, character)->count > 0 ||
           (index != LZ_NONE && told->gazes.items[index].is_in_use);
}

static void file(lz_told *told, uint32_t index, bool is_listed)
{
    const gaze *own = &told->gazes.items[index];
    for (uint32_t i = 0; i < own->listed.count; i++) {
        lz_term listing = {own->listed.items[i].subject, {index + 1}};
        if (is_listed) {
            lz_store_add(&told->listings, &listing, (lz_provenance){0});
        } else {
            lz_store_remove(&told->listings, &listing);
        }
    }
}

static uint32_t add_gaze(lz_told *told, uint32_t character, uint32_t sense)
{
    lz_table_put(&told->by_sense, lz_table_pair(character, sense), told->gazes.count);
    LZ_PUSH(&told->gazes, (gaze){{character, sense}});
    return told->gazes.count - 1;
}

void lz_told_list(lz_told *told, lz_reader *body)
{
    lz_perceive perceive;
    lz_read_record(body, &perceive, sizeof perceive);
    uint32_t index =
        lz_table_get(&told->by_sense, lz_table_pair(perceive.character, perceive.sense));
    index = index != LZ_NONE ? index : add_gaze(told, perceive.character, perceive.sense);
    file(told, index, false);
    LZ_READ_RECORDS(body, &told->gazes.items[index].listed);
    file(told, index, true);
    told->gazes.items[index].is_in_use = true;
    LZ_PUSH(&told->restless, index);
}

static void rouse_own(lz_told *told, uint32_t character)
{
    for (uint32_t i = 0; i <= senses_of(told, character)->count; i++) {
        if (nth_gaze(told, character, i) != LZ_NONE) {
            LZ_PUSH(&told->restless, nth_gaze(told, character, i));
        }
    }
}

static void rouse_watchers(lz_told *told, uint32_t subject)
{
    for (lz_walk walk = lz_store_walk(&told->listings, &(lz_term){subject}); lz_walk_next(&walk);) {
        LZ_PUSH(&told->restless, walk.entry.fact.args[0] - 1);
    }
}

void lz_told_change(lz_told *told, const lz_change *change)
{
    const lz_terrain *terrain = &told->field.story->terrain;
    uint32_t predicate = lz_relation_predicate(change->fact.head);
    uint32_t subject = lz_value_object(change->fact.args[0]);
    if (lz_ids_find(&terrain->ruled, predicate) != LZ_NONE) {
        lz_view_change(&told->field.view, change, (lz_provenance){0}, NULL);
        told->rules_stirred |= lz_ids_find(&terrain->ruled_afar, predicate) != LZ_NONE;
        rouse_own(told, subject);
    }
    if (subject != LZ_NONE) {
        told->field.versions.items[subject]++;
        rouse_watchers(told, subject);
    }
}

static void strike_off(lz_told *told, uint32_t subject)
{
    uint32_t first = told->restless.count;
    rouse_watchers(told, subject);
    for (uint32_t i = first; i < told->restless.count; i++) {
        gaze *other = &told->gazes.items[told->restless.items[i]];
        lz_store_remove(&told->listings, &(lz_term){subject, {told->restless.items[i] + 1}});
        for (uint32_t at = other->listed.count; at-- > 0;) {
            if (other->listed.items[at].subject == subject) {
                LZ_REMOVE(&other->listed, at);
            }
        }
    }
}

// The game stops telling of one that it no longer shows, so its lists would go stale.
void lz_told_recast(lz_told *told, const lz_recasting *recasting)
{
    bool is_removed = recasting->change == LZ_CAST_REMOVED;
    bool is_off_stage = is_removed || recasting->change == LZ_CAST_BACKGROUND ||
                        recasting->change == LZ_CAST_DORMANT;
    uint32_t first = told->restless.count;
    rouse_own(told, recasting->character);
    for (uint32_t i = first; is_off_stage && i < told->restless.count; i++) {
        gaze *own = &told->gazes.items[told->restless.items[i]];
        file(told, told->restless.items[i], false);
        own->listed.count = 0;
        if (is_removed) {
            own->watcher.tracks.count = 0;
            own->is_in_use = false;
        }
    }
    if (is_removed) {
        strike_off(told, recasting->character);
    }
}

static bool perceives(const lz_told *told, const lz_watcher *watcher, uint32_t subject)
{
    const lz_field *field = &told->field;
    if ((lz_standing(told->standings, watcher->character) & LZ_DORMANT) != 0) {
        return false;
    }
    const lz_sense *sense = watcher->sense != LZ_NONE ? lz_watcher_sense(field, watcher) : NULL;
    return sense == NULL ||
           (lz_sense_notices(field->story, sense, field->story->objects.items[subject].kind) &&
            !lz_field_hides(field, watcher->character, sense, subject));
}

void lz_told_witnesses(lz_told *told, uint32_t subject, lz_ids *witnesses)
{
    if (lz_told_covers(told, subject)) {
        LZ_PUSH(witnesses, subject);
    }
    for (lz_walk walk = lz_store_walk(&told->listings, &(lz_term){subject}); lz_walk_next(&walk);) {
        const lz_watcher *watcher = &told->gazes.items[walk.entry.fact.args[0] - 1].watcher;
        if (perceives(told, watcher, subject)) {
            LZ_PUSH(witnesses, watcher->character);
        }
    }
    lz_ids_sort_unique(witnesses);
}

static void show(lz_field *field, uint32_t observer, uint32_t subject)
{
    field->facts.count = 0;
    lz_places_describe(field->places, subject, &field->facts);
    lz_words *body = lz_mail_begin(field->outbox, LZ_MAIL_SIGHT, observer, LZ_NONE);
    lz_words_put_record(body, &(lz_sight){lz_object_value(subject)}, sizeof(lz_sight));
    lz_words_put_terms(body, &field->facts);
    lz_mail_end(field->outbox);
}

// With no sense there is no strength to report: only what is new, and what changed as it left.
static void report_plainly(lz_field *field, lz_watcher *watcher)
{
    lz_tracks *tracks = &watcher->tracks;
    for (uint32_t i = 0; i < tracks->count; i++) {
        if (tracks->items[i].version != field->versions.items[tracks->items[i].subject]) {
            show(field, watcher->character, tracks->items[i].subject);
        }
    }
    for (lz_track *seen = field->seen.items; seen < field->seen.items + field->seen.count; seen++) {
        bool is_new = true;
        for (uint32_t i = 0; i < tracks->count; i++) {
            is_new &= tracks->items[i].subject != seen->subject;
        }
        seen->version = field->versions.items[seen->subject];
        if (is_new) {
            show(field, watcher->character, seen->subject);
        }
    }
    tracks->count = 0;
    for (uint32_t i = 0; i < field->seen.count; i++) {
        LZ_PUSH(tracks, field->seen.items[i]);
    }
}

static void report(lz_told *told, gaze *own)
{
    lz_field *field = &told->field;
    field->seen.count = 0;
    for (uint32_t i = 0; i < own->listed.count; i++) {
        lz_glimpse glimpse = own->listed.items[i];
        if (perceives(told, &own->watcher, glimpse.subject)) {
            LZ_PUSH(&field->seen, (lz_track){glimpse.subject, glimpse.strength});
        }
    }
    if (own->watcher.sense != LZ_NONE) {
        lz_field_report(field, &own->watcher);
    } else {
        report_plainly(field, &own->watcher);
    }
}

void lz_told_report(lz_told *told, lz_outbox *outbox)
{
    for (uint32_t i = 0; told->rules_stirred && i < told->gazes.count; i++) {
        const lz_watcher *watcher = &told->gazes.items[i].watcher;
        if (watcher->sense != LZ_NONE && lz_watcher_sense(&told->field, watcher)->rules.count > 0) {
            LZ_PUSH(&told->restless, i);
        }
    }
    told->field.outbox = outbox;
    lz_ids_sort_unique(&told->restless);
    for (uint32_t i = 0; i < told->restless.count; i++) {
        report(told, &told->gazes.items[told->restless.items[i]]);
    }
    told->restless.count = 0;
    told->rules_stirred = false;
}

void lz_told_snapshot(const lz_told *told, lz_words *words)
{
    lz_words_put_ids(words, &told->field.versions);
    lz_store_snapshot(&told->field.truth, words);
    lz_store_snapshot(&told->field.public, words);
    lz_words_put(words, told->gazes.count);
    for (uint32_t i = 0; i < told->gazes.count; i++) {
        const gaze *own = &told->gazes.items[i];
        lz_words_append(
            words, (uint32_t[]){own->watcher.character, own->watcher.sense, own->is_in_use}, 3);
        LZ_PUT_RECORDS(words, &own->watcher.tracks);
        LZ_PUT_RECORDS(words, &own->listed);
    }
}

void lz_told_restore(lz_told *told, lz_reader *reader)
{
    lz_read_ids(reader, &told->field.versions);
    reader->failed |= told->field.versions.count != told->field.story->objects.count;
    lz_store_restore(&told->field.truth, reader);
    lz_store_restore(&told->field.public, reader);
    for (uint32_t left = lz_read_count(reader); left > 0 && !reader->failed; left--) {
        uint32_t character = lz_read(reader);
        uint32_t index = add_gaze(told, character, lz_read(reader));
        gaze *own = &told->gazes.items[index];
        own->is_in_use = lz_read(reader) != 0;
        LZ_READ_RECORDS(reader, &own->watcher.tracks);
        LZ_READ_RECORDS(reader, &own->listed);
        file(told, index, true);
    }
}

static const char *sense_name(const lz_story *story, uint32_t sense)
{
    return sense != LZ_NONE ? story->predicates.items[story->terrain.senses.items[sense].predicate]
                                  .signature.name
                            : "";
}

void lz_told_save(const lz_told *told, lz_saving *saving)
{
    const lz_story *story = saving->story;
    json_t *lists = json_array();
    for (const gaze *own = told->gazes.items; own < told->gazes.items + told->gazes.count; own++) {
        json_t *subjects = json_array();
        for (uint32_t i = 0; i < own->listed.count; i++) {
            json_array_append_new(
                subjects,
                json_pack("[oi]",
                          lz_saved_value(story, lz_object_value(own->listed.items[i].subject)),
                          (int)own->listed.items[i].strength));
        }
        if (own->is_in_use) {
            json_array_append_new(
                lists,
                json_pack("{sosssO}", "character",
                          lz_saved_value(story, lz_object_value(own->watcher.character)), "sense",
                          sense_name(story, own->watcher.sense), "subjects", subjects));
        }
        json_decref(subjects);
    }
    lz_saving_add(saving, "perceived", LZ_NONE, lists);
}

static void load_list(const lz_told *told, lz_loading *loading, const json_t *saved)
{
    lz_perceive perceive = {.sense = LZ_NONE};
    if (!lz_load_object(loading, NULL, json_object_get(saved, "character"), &perceive.character) ||
        lz_story_role(loading->story, perceive.character) == NULL) {
        return;
    }
    const lz_ids *senses = senses_of(told, perceive.character);
    for (uint32_t i = 0; i < senses->count; i++) {
        if (strcmp(sense_name(loading->story, senses->items[i]), lz_load_text(saved, "sense")) ==
            0) {
            perceive.sense = senses->items[i];
        }
    }
    const json_t *subjects = json_object_get(saved, "subjects");
    LZ_ARRAY(lz_glimpse) listed = {0};
    for (size_t i = 0; i < json_array_size(subjects) && i < LZ_SUBJECTS_MAX; i++) {
        const json_t *each = json_array_get(subjects, i);
        lz_glimpse glimpse = {.strength = lz_load_number(json_array_get(each, 1), LZ_NUMBER_ONE)};
        if (lz_load_object(loading, NULL, json_array_get(each, 0), &glimpse.subject)) {
            LZ_PUSH(&listed, glimpse);
        }
    }
    if (perceive.sense != LZ_NONE || senses->count == 0) {
        lz_words *body = lz_mail_begin(&loading->outbox, LZ_MAIL_PERCEIVE, LZ_NONE, LZ_NONE);
        lz_words_put_record(body, &perceive, sizeof perceive);
        LZ_PUT_RECORDS(body, &listed);
        lz_mail_end(&loading->outbox);
    }
    LZ_FREE(&listed);
}

void lz_told_load(const lz_told *told, lz_loading *loading)
{
    json_t *lists = lz_loading_take(loading, "perceived", LZ_NONE);
    for (size_t i = 0; i < json_array_size(lists); i++) {
        load_list(told, loading, json_array_get(lists, i));
    }
    json_decref(lists);
}
