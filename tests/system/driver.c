#include "driver.h"

#include "host/saves/save.h"
#include "stage/narration.h"
#include "wire/describe.h"
#include "wire/document.h"

#include <string.h>

enum {
    PATIENCE_TICKS = 600
};

static void add_unquoted(lz_text *out, const json_t *value)
{
    char *line = json_dumps(value, JSON_COMPACT);
    for (const char *at = line; *at != '\0'; at++) {
        lz_text_add_bytes(out, at, *at != '"');
    }
    free(line);
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    lz_driver *game = context;
    json_t *map = lz_describe_event(game->play.story, tick, event);
    add_unquoted(&game->trace, map);
    lz_text_add(&game->trace, "\n");
    lz_narrate(&game->narration, game->play.story, game->play.production.rate, tick, event);
    json_decref(map);
}

static void raise_run(lz_driver *game, lz_driver_run *run)
{
    run->ensemble = lz_ensemble_make(&game->play.production);
    run->stage = lz_stage_create(&(lz_stage_setup){game->play.story, game->play.production.rate,
                                                   LZ_NONE, &run->ensemble.transport,
                                                   run == game->runs ? on_event : NULL, game});
}

static void strike_run(lz_driver_run *run)
{
    lz_stage_destroy(&run->stage);
    lz_ensemble_free(&run->ensemble);
}

static lz_driver *begin(lz_driver *game, uint32_t crowd_size, lz_diags *diags)
{
    if (!lz_play_prepare(&game->play, 1, 10, crowd_size, diags)) {
        lz_diags_format(diags, &game->said);
        fail_msg("%s", lz_text_string(&game->said));
    }
    lz_diags_free(diags);
    raise_run(game, &game->runs[0]);
    raise_run(game, &game->runs[1]);
    return game;
}

lz_driver *lz_driver_open(const char *story, const char *abl)
{
    lz_driver *game = lz_alloc(1, sizeof *game);
    lz_diags diags = {0};
    lz_text_printf(&game->said, "%s%s", story, abl != NULL ? "\nbehaviors \"test.abl\"." : "");
    game->play.bundle.reads_files = abl == NULL;
    lz_bundle_add(&game->play.bundle, "test.play", game->said.items, game->said.count, &diags);
    if (abl != NULL) {
        lz_bundle_add(&game->play.bundle, "test.abl", abl, strlen(abl), &diags);
    }
    game->said.count = 0;
    return begin(game, LZ_NONE, &diags);
}

lz_driver *lz_driver_open_shipped(const char *name, const char *more, uint32_t crowd_size)
{
    lz_driver *game = lz_alloc(1, sizeof *game);
    lz_diags diags = {0};
    lz_config config;
    lz_text *text = &game->said;
    lz_text_printf(text, "%s/configs/%s", LZ_PROJECT_DIR, name);
    assert_true(lz_config_read(&config, lz_text_string(text), &diags));
    text->count = 0;
    lz_text_printf(text, "include \"%s\".\n%s", config.story, more != NULL ? more : "");
    game->play.bundle.reads_files = true;
    lz_bundle_add(&game->play.bundle, "test.play", text->items, text->count, &diags);
    if (config.external) {
        lz_bundle_make_external(&game->play.bundle, &diags);
    }
    lz_config_free(&config);
    text->count = 0;
    return begin(game, crowd_size, &diags);
}

void lz_driver_close(lz_driver *game)
{
    char hashes[2][LZ_HASH_TEXT];
    for (int i = 0; i < 2; i++) {
        assert_true(lz_stage_end(game->runs[i].stage, hashes[i]));
        strike_run(&game->runs[i]);
    }
    assert_string_equal(hashes[0], hashes[1]);
    lz_play_free(&game->play);
    json_decref(game->reply);
    LZ_FREE(&game->said);
    LZ_FREE(&game->trace);
    LZ_FREE(&game->narration);
    free(game);
}

static void move_twin(lz_driver *game)
{
    lz_driver_run *twin = &game->runs[1];
    lz_words snapshot = {0};
    assert_true(lz_stage_snapshot(twin->stage, &snapshot));
    strike_run(twin);
    raise_run(game, twin);
    lz_reader reader = lz_reader_over(snapshot.items, snapshot.count);
    assert_true(lz_stage_restore(twin->stage, &reader));
    LZ_FREE(&snapshot);
}

const char *lz_driver_load(lz_driver *game, const lz_text *save)
{
    lz_play loaded = {0};
    lz_diags diags = {0};
    assert_true(lz_save_load(&game->play, save->items, save->count, &loaded, &diags));
    lz_diags_free(&diags);
    strike_run(&game->runs[0]);
    strike_run(&game->runs[1]);
    lz_play_free(&game->play);
    game->play = loaded;
    for (int i = 0; i < 2; i++) {
        raise_run(game, &game->runs[i]);
        lz_reader reader =
            lz_reader_over(loaded.opening.snapshot.items, loaded.opening.snapshot.count);
        assert_true(lz_stage_restore(game->runs[i].stage, &reader));
    }
    game->said.count = 0;
    add_unquoted(&game->said, loaded.opening.report);
    return lz_text_string(&game->said);
}

static json_t *run_errand(const lz_desk *desk, lz_driver_run *run, lz_job_header errand,
                          const json_t *request)
{
    lz_job job = {errand};
    lz_text bytes = {0};
    lz_desk_brief(desk, request, &job);
    lz_ensemble_perform(&run->ensemble, &job);
    lz_reader output = lz_reader_over(job.output.items, job.output.count);
    size_t length = 0;
    const char *packed = lz_read_bytes(&output, &length);
    const char *problem = NULL;
    lz_desk_relay(desk, packed, length, &bytes);
    json_t *reply = lz_document_unpack(bytes.items, bytes.count, &problem);
    LZ_FREE(&bytes);
    lz_job_free(&job);
    return reply;
}

static json_t *answer(lz_driver *game, lz_driver_run *run, const json_t *request)
{
    lz_desk desk = {game->play.story, run->stage};
    lz_job_header errand;
    json_t *reply = lz_desk_answer(&desk, request, &errand);
    if (reply != NULL || errand.kind != LZ_JOB_STEP) {
        return reply != NULL ? reply : run_errand(&desk, run, errand, request);
    }
    if (run != game->runs) {
        move_twin(game);
    }
    while (lz_stage_owes_tick(run->stage)) {
        assert_true(lz_stage_tick(run->stage));
    }
    return lz_stage_end_step(run->stage);
}

const json_t *lz_driver_send(lz_driver *game, json_t *request)
{
    json_decref(game->reply);
    game->reply = answer(game, &game->runs[0], request);
    json_t *twins = answer(game, &game->runs[1], request);
    game->said.count = 0;
    add_unquoted(&game->said, game->reply);
    if (!json_equal(game->reply, twins)) {
        lz_text_add(&game->said, "\nand after a snapshot\n");
        add_unquoted(&game->said, twins);
        fail_msg("%s", lz_text_string(&game->said));
    }
    assert_int_equal(lz_stage_digest(game->runs[0].stage), lz_stage_digest(game->runs[1].stage));
    json_decref(twins);
    json_decref(request);
    return game->reply;
}

static const char *ask(lz_driver *game, lz_text *request)
{
    for (uint32_t i = 0; i < request->count; i++) {
        request->items[i] = (char)(request->items[i] == '\'' ? '"' : request->items[i]);
    }
    json_t *parsed = json_loads(lz_text_string(request), 0, NULL);
    assert_non_null(parsed);
    lz_driver_send(game, parsed);
    LZ_FREE(request);
    return lz_text_string(&game->said);
}

const char *lz_driver_ask(lz_driver *game, const char *format, ...)
{
    lz_text request = {0};
    va_list arguments;
    va_start(arguments, format);
    lz_text_vprintf(&request, format, arguments);
    va_end(arguments);
    return ask(game, &request);
}

const char *lz_driver_step(lz_driver *game, uint32_t ticks, const char *inputs, ...)
{
    lz_text request = {0};
    lz_text_printf(&request, "{'type':'step','ticks':%u,'inputs':[", ticks);
    va_list arguments;
    va_start(arguments, inputs);
    lz_text_vprintf(&request, inputs, arguments);
    va_end(arguments);
    lz_text_add(&request, "]}");
    const char *reply = ask(game, &request);
    if (strstr(reply, "ok:false") != NULL) {
        fail_msg("%s", reply);
    }
    return reply;
}

void lz_driver_await(lz_driver *game, const char *part)
{
    uint32_t start = game->trace.count;
    for (int ticks = 0; strstr(lz_driver_trace(game) + start, part) == NULL; ticks += 5) {
        if (ticks == PATIENCE_TICKS) {
            fail_msg("no '%s' in:\n%s", part, lz_text_string(&game->narration));
        }
        lz_driver_step(game, 5, " ");
    }
}

int lz_driver_act(const lz_driver *game, const char *name)
{
    const json_t *acts = json_object_get(game->reply, "acts");
    int id = 0;
    int count = 0;
    for (size_t i = 0; i < json_array_size(acts); i++) {
        const json_t *act = json_array_get(acts, i);
        if (strcmp(json_string_value(json_object_get(act, "name")), name) == 0) {
            id = (int)json_integer_value(json_object_get(act, "id"));
            count++;
        }
    }
    if (count != 1) {
        fail_msg("%d acts '%s' in %.*s", count, name, (int)game->said.count, game->said.items);
    }
    return id;
}

const char *lz_driver_trace(lz_driver *game)
{
    return lz_text_string(&game->trace);
}
