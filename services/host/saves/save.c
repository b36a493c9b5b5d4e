#include "host/saves/save.h"

#include "bus/identity.h"
#include "host/saves/blob.h"
#include "host/saves/report.h"
#include "stage/saves/saves.h"
#include "wire/document.h"

#include <inttypes.h>
#include <string.h>

#include <sodium.h>

enum {
    DIGEST_BYTES = 16,
    DIGEST_TEXT = 2 * DIGEST_BYTES + 1,
    RATE_MAX = 1000
};

// A save that has passed its checks.
typedef struct opened {
    lz_save_parts parts;
    json_t *about;
} opened;

// The files' names have no part in it, so a story may move, or come from memory.
static void digest_story(const lz_play *play, char text[DIGEST_TEXT])
{
    unsigned char digest[DIGEST_BYTES];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof digest);
    for (uint32_t i = 0; i < play->bundle.sources.count; i++) {
        const lz_source *source = play->bundle.sources.items[i];
        crypto_generichash_update(&state, (const unsigned char *)source->text, source->length + 1);
    }
    crypto_generichash_final(&state, digest, sizeof digest);
    sodium_bin2hex(text, DIGEST_TEXT, digest, sizeof digest);
}

bool lz_save_same_story(const lz_play *left, const lz_play *right)
{
    char digests[2][DIGEST_TEXT];
    digest_story(left, digests[0]);
    digest_story(right, digests[1]);
    return strcmp(digests[0], digests[1]) == 0;
}

// A snapshot is words in the machine's own byte order.
static json_t *describe(const lz_play *play, uint32_t scenario)
{
    const lz_story *story = play->story;
    char digest[DIGEST_TEXT];
    digest_story(play, digest);
    bool is_little = *(const unsigned char *)&(uint32_t){1} == 1;
    return json_pack("{ss ss+ ss ss so sI so sI ss?}", "lazzi", LAZZI_VERSION, "build",
                     lz_build_identity(), is_little ? "" : " big-endian", "title", story->title,
                     "story", digest, "seed", json_sprintf("%" PRIu64, play->production.seed),
                     "rate", (json_int_t)play->production.rate, "characters",
                     play->crowd_size != LZ_NONE ? json_integer(play->crowd_size) : json_null(),
                     "objects", (json_int_t)story->objects.count, "scenario",
                     scenario != LZ_NONE ? story->scenarios.items[scenario].name : NULL);
}

bool lz_save_make(const lz_play *play, lz_stage *stage, lz_save_purpose purpose, lz_text *save)
{
    uint32_t scenario = lz_stage_scenario(stage);
    lz_words snapshot = {0};
    lz_saving saving = {play->story};
    json_t *about = describe(play, scenario);
    json_object_set_new(about, "tick", json_integer(lz_stage_now(stage)));
    json_object_set_new(about, "reload", json_boolean(purpose == LZ_SAVE_TO_RELOAD));
    lz_saving_add(&saving, "about", LZ_NONE, about);
    bool made = lz_stage_snapshot(stage, &snapshot) &&
                lz_stage_export(&play->production, scenario,
                                lz_reader_over(snapshot.items, snapshot.count), &saving);
    if (made && purpose == LZ_SAVE_TO_KEEP) {
        lz_saving_add_bytes(&saving, "snapshot", snapshot.items,
                            snapshot.count * sizeof *snapshot.items);
    }
    LZ_FREE(&snapshot);
    if (made) {
        lz_blob_seal(&saving, save);
    }
    LZ_FREE(&saving.parts);
    return made;
}

static bool refuse(const char *name, const char *problem, lz_diags *diags)
{
    lz_diags_error(diags, (lz_span){0}, "cannot load %s: it %s", name, problem);
    return false;
}

// Close it either way.
static bool open_save(opened *save, const void *bytes, size_t length, const char *name,
                      lz_diags *diags)
{
    lz_text problem = {0};
    if (lz_blob_open(bytes, length, &save->parts, &problem)) {
        const lz_save_part *about = lz_save_part_named(&save->parts, "about");
        const char *unread = NULL;
        save->about =
            about != NULL ? lz_document_unpack(about->bytes, about->length, &unread) : NULL;
        uint32_t rate = lz_load_count(save->about, "rate");
        if (rate == 0 || rate > RATE_MAX || lz_save_part_named(&save->parts, "world") == NULL ||
            lz_save_part_named(&save->parts, "stage") == NULL) {
            lz_text_add(&problem, "is damaged: a part of it is missing");
        }
    }
    bool is_sound = problem.count == 0 || refuse(name, lz_text_string(&problem), diags);
    LZ_FREE(&problem);
    return is_sound;
}

static void close_save(opened *save)
{
    lz_blob_free(&save->parts);
    json_decref(save->about);
}

bool lz_save_read_label(const void *bytes, size_t length, const char *name, lz_save_label *label,
                        lz_diags *diags)
{
    opened save = {0};
    bool is_sound = open_save(&save, bytes, length, name, diags);
    const json_t *crowd = json_object_get(save.about, "characters");
    const char *scenario = lz_load_text(save.about, "scenario");
    *label =
        (lz_save_label){strtoull(lz_load_text(save.about, "seed"), NULL, 10),
                        json_is_integer(crowd) ? lz_load_number(crowd, LZ_OBJECTS_MAX) : LZ_NONE,
                        is_sound && scenario[0] != '\0' ? lz_copy_string(scenario) : NULL};
    close_save(&save);
    return is_sound;
}

// Why the save's snapshot does not hold for the play, or NULL if it does.
static const char *find_difference(const opened *save, const lz_play *play, uint32_t scenario)
{
    static const char *const terms[][2] = {
        {"story", "the story has been edited"},    {"build", "another build of lazzi made it"},
        {"seed", "the seed is another"},           {"rate", "the rate is another"},
        {"objects", "the crowd has another size"}, {"scenario", "the scenario is another"},
    };
    json_t *own = describe(play, scenario);
    const char *difference = NULL;
    for (size_t i = 0; difference == NULL && i < LZ_COUNT(terms); i++) {
        bool is_same = json_equal(json_object_get(own, terms[i][0]),
                                  json_object_get(save->about, terms[i][0])) != 0;
        difference = is_same ? NULL : terms[i][1];
    }
    json_decref(own);
    return difference;
}

// It is tried out here, as a run that has given up its actors for it cannot go back.
static bool take_snapshot(const opened *save, const lz_play *play, uint32_t scenario,
                          lz_words *snapshot)
{
    const lz_save_part *part = lz_save_part_named(&save->parts, "snapshot");
    if (part == NULL || part->length < sizeof *snapshot->items) {
        return false;
    }
    LZ_RESIZE(snapshot, part->length / sizeof *snapshot->items);
    memcpy(snapshot->items, part->bytes, snapshot->count * sizeof *snapshot->items);
    bool holds = lz_stage_export(&play->production, scenario,
                                 lz_reader_over(snapshot->items, snapshot->count), NULL);
    snapshot->count = holds ? snapshot->count : 0;
    return holds;
}

static const char *mind_in(const char *part)
{
    static const char spare[] = "mind/" LZ_SPARE_PREFIX; // The stage accounts for those.
    return strncmp(part, "mind/", strlen("mind/")) == 0 && strncmp(part, spare, strlen(spare)) != 0
               ? part + strlen("mind/")
               : NULL;
}

// A story may be renamed, or recast, but one that is both is another.
static bool is_of_another_story(const opened *save, const lz_story *story)
{
    uint32_t saved = 0;
    uint32_t known = 0;
    for (uint32_t i = 0; i < save->parts.list.count; i++) {
        const char *name = mind_in(lz_symbols_name(&save->parts.names, i));
        saved += name != NULL;
        known +=
            name != NULL && lz_symbols_find(&story->object_names, name, strlen(name)) != LZ_NONE;
    }
    return strcmp(lz_load_text(save->about, "title"), story->title) != 0 && 2 * known <= saved &&
           !json_is_true(json_object_get(save->about, "reload"));
}

static void report_what_is_left(const opened *save, lz_loading *loading, uint32_t scenario)
{
    for (uint32_t i = 0; i < save->parts.list.count; i++) {
        const char *name = mind_in(lz_symbols_name(&save->parts.names, i));
        if (name != NULL && !save->parts.list.items[i].is_taken) {
            lz_loading_drop(loading, "characters", "the story has no character '%s'", name);
        }
    }
    const char *played = lz_load_text(save->about, "scenario");
    if (played[0] != '\0' && scenario == LZ_NONE) {
        lz_loading_drop(loading, "scenarios", "the story has no scenario '%s'", played);
    }
}

static json_t *list_running(lz_loading *loading)
{
    json_t *acts = lz_loading_take(loading, "acts", LZ_NONE);
    json_t *running = json_array();
    for (size_t i = 0; i < json_array_size(acts); i++) {
        json_array_append_new(running, lz_load_act_report(json_array_get(acts, i)));
    }
    json_decref(acts);
    return running;
}

// A save's acts know a spawned character by its spare, and its cast has the given name.
static void name_spares(lz_loading *loading, const json_t *acts)
{
    json_t *cast = json_array_size(acts) > 0 ? lz_loading_take(loading, "cast", LZ_NONE) : NULL;
    const json_t *characters = json_object_get(cast, "characters");
    json_t *given = json_object();
    for (size_t i = 0; i < json_array_size(characters); i++) {
        const json_t *each = json_array_get(characters, i);
        if (lz_load_text(each, "name")[0] != '\0') {
            json_object_set(given, lz_load_text(each, "object"), json_object_get(each, "name"));
        }
    }
    for (size_t i = 0; i < json_array_size(acts); i++) {
        json_t *args = json_object_get(json_array_get(acts, i), "args");
        for (size_t at = 0; at < json_array_size(args); at++) {
            json_t *name = json_object_get(given, json_string_value(json_array_get(args, at)));
            if (name != NULL) {
                json_array_set(args, at, name);
            }
        }
    }
    json_decref(given);
    json_decref(cast);
}

// Returns false if a part is damaged.
static bool fill_opening(opened *save, const lz_play *play, uint32_t scenario, lz_opening *opening)
{
    lz_loading loading =
        lz_loading_make(play->story, &save->parts, lz_load_count(save->about, "tick"),
                        lz_load_count(save->about, "rate"), play->production.rate);
    const char *difference = find_difference(save, play, scenario);
    if (difference == NULL && !take_snapshot(save, play, scenario, &opening->snapshot)) {
        difference = "it holds no snapshot that this build can use";
    }
    if (difference != NULL) {
        lz_stage_import(&play->production, scenario, &play->tree, &loading, &opening->snapshot);
        report_what_is_left(save, &loading, scenario);
    }
    opening->scenario = scenario;
    opening->tick = loading.tick;
    opening->report = json_pack(
        "{sI sb sb ss* sO sO so}", "tick", (json_int_t)loading.tick, "exact", difference == NULL,
        "reload", json_is_true(json_object_get(save->about, "reload")), "reason", difference,
        "dropped", loading.dropped, "cancelled", loading.cancelled, "running",
        difference == NULL ? list_running(&loading) : json_array());
    name_spares(&loading,
                json_object_get(opening->report, difference == NULL ? "running" : "cancelled"));
    bool is_whole = !loading.is_damaged;
    lz_loading_free(&loading);
    return is_whole;
}

bool lz_save_fit(lz_play *play, uint32_t scenario, const void *bytes, size_t length,
                 const char *name, lz_diags *diags)
{
    opened save = {0};
    lz_opening opening = {0};
    bool fits = open_save(&save, bytes, length, name, diags);
    if (fits && is_of_another_story(&save, play->story)) {
        lz_diags_error(diags, (lz_span){0}, "cannot load %s: it is a save of another story, \"%s\"",
                       name, lz_load_text(save.about, "title"));
        fits = false;
    }
    fits = fits && (fill_opening(&save, play, scenario, &opening) ||
                    refuse(name, "is damaged: a part of it cannot be read", diags));
    if (fits) {
        lz_text_add_bytes(&opening.save, bytes, length);
        lz_opening_free(&play->opening);
        play->opening = opening;
    } else {
        lz_opening_free(&opening);
    }
    close_save(&save);
    return fits;
}

void lz_save_announce(lz_play *play)
{
    const json_t *report = play->opening.report;
    lz_text text = {0};
    lz_save_write_report(&text, report);
    lz_stage_announce(
        &play->opening.snapshot,
        &(lz_event){LZ_EVENT_LOAD, LZ_NONE, json_is_true(json_object_get(report, "reload")),
                    json_is_true(json_object_get(report, "exact")), .text = lz_text_string(&text)});
    LZ_FREE(&text);
}

bool lz_save_load(const lz_play *running, const void *bytes, size_t length, lz_play *play,
                  lz_diags *diags)
{
    static const char name[] = "the save";
    lz_save_label label;
    if (!lz_save_read_label(bytes, length, name, &label, diags)) {
        return false;
    }
    for (uint32_t i = 0; i < running->bundle.sources.count; i++) {
        const lz_source *source = running->bundle.sources.items[i];
        lz_bundle_add(&play->bundle, source->name, source->text, source->length, diags);
    }
    play->production.uncached = running->production.uncached;
    lz_words_append(&play->tree, running->tree.items, running->tree.count);
    bool loaded =
        lz_play_prepare(play, label.seed, running->production.rate, label.crowd_size, diags);
    uint32_t scenario =
        loaded && label.scenario != NULL ? lz_story_scenario(play->story, label.scenario) : LZ_NONE;
    free(label.scenario);
    return loaded && lz_save_fit(play, scenario, bytes, length, name, diags);
}
