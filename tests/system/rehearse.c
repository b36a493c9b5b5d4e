#include "rehearse.h"

#include "stage/narration.h"
#include "stage/stage.h"
#include "wire/describe.h"

#include <string.h>

// A transport that counts the letters on their way to the actors.
typedef struct counter {
    lz_transport transport;
    lz_ensemble ensemble;
    lz_rehearsed *result;
} counter;

static lz_text trace;
static lz_text narration;
static const char *map_file; // For the rehearsal under way, or NULL.

static void submit(lz_transport *transport, lz_job *job)
{
    counter *self = (counter *)transport;
    lz_reader letters = lz_reader_over(job->input.items, job->input.count);
    for (lz_mail mail; job->header.kind == LZ_JOB_STEP && lz_mail_next(&letters, &mail);) {
        self->result->letters[mail.kind]++;
    }
    lz_ensemble_perform(&self->ensemble, job);
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    const lz_production *production = context;
    lz_narrate(&narration, production->story, production->rate, tick, event);
    json_t *map = lz_describe_event(production->story, tick, event);
    char *line = json_dumps(map, JSON_COMPACT);
    for (const char *at = line; *at != '\0'; at++) {
        lz_text_add_bytes(&trace, at, *at != '"');
    }
    lz_text_add(&trace, "\n");
    free(line);
    json_decref(map);
}

static void prepare(lz_play *play, const char *story, const char *abl)
{
    lz_diags diags = {0};
    lz_text text = {0};
    lz_text_printf(&text, "%s%s", story, abl != NULL ? "\nbehaviors \"test.abl\"." : "");
    lz_bundle_add(&play->bundle, "test.play", text.items, text.count, &diags);
    if (abl != NULL) {
        lz_bundle_add(&play->bundle, "test.abl", abl, strlen(abl), &diags);
    }
    if (map_file != NULL) {
        lz_bundle_add(&play->bundle, "test.map", map_file, strlen(map_file), &diags);
        map_file = NULL;
    }
    if (!lz_play_prepare(play, 1, 10, LZ_NONE, &diags)) {
        text.count = 0;
        lz_diags_format(&diags, &text);
        fail_msg("%s", lz_text_string(&text));
    }
    LZ_FREE(&text);
    lz_diags_free(&diags);
}

lz_rehearsed lz_try_rehearsal(const char *story, const char *abl)
{
    lz_play play = {0};
    prepare(&play, story, abl);
    trace.count = 0;
    narration.count = 0;
    lz_rehearsed result = {0};
    counter transport = {.ensemble = lz_ensemble_make(&play.production), .result = &result};
    transport.transport = (lz_transport){submit, transport.ensemble.transport.await};
    lz_stage *stage = lz_stage_create(&(lz_stage_setup){
        play.story, play.production.rate, 0, &transport.transport, on_event, &play.production});
    while (!lz_stage_is_over(stage)) {
        assert_true(lz_stage_tick(stage));
    }
    result.trace = lz_text_string(&trace);
    result.narration = lz_text_string(&narration);
    result.passed = !lz_stage_scenario_failed(stage);
    lz_stage_destroy(&stage);
    lz_ensemble_free(&transport.ensemble);
    lz_play_free(&play);
    return result;
}

lz_rehearsed lz_rehearse(const char *story, const char *abl)
{
    lz_rehearsed result = lz_try_rehearsal(story, abl);
    if (!result.passed) {
        fputs(result.narration, stderr);
        fail();
    }
    return result;
}

lz_rehearsed lz_rehearse_on(const char *map, const char *story, const char *abl)
{
    map_file = map;
    return lz_rehearse(story, abl);
}

uint32_t lz_occurrences(const char *text, const char *part)
{
    uint32_t count = 0;
    for (const char *at = strstr(text, part); at != NULL; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}
