// What the targets share.
#include "fuzz.h"
#include "stage/narration.h"
#include "wire/describe.h"
#include "wire/document.h"

#include <glob.h>
#include <stdio.h>

const lz_fuzz_target *const lz_fuzz_targets[] = {
    &lz_fuzz_play, &lz_fuzz_abl,  &lz_fuzz_delp, &lz_fuzz_pddl,   &lz_fuzz_map,
    &lz_fuzz_scen, &lz_fuzz_csv,  &lz_fuzz_yaml, &lz_fuzz_client, &lz_fuzz_worker,
    &lz_fuzz_save, &lz_fuzz_tree, NULL,
};

void lz_fuzz_read(const char *path, lz_text *out)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        perror(path);
        abort();
    }
    char block[BUFSIZ];
    for (size_t length = 0; (length = fread(block, 1, sizeof block, file)) > 0;) {
        lz_text_add_bytes(out, block, length);
    }
    fclose(file);
}

static glob_t find(const char *pattern)
{
    lz_text path = {0};
    lz_text_printf(&path, "%s/%s", LZ_PROJECT_DIR, pattern);
    glob_t found = {0};
    glob(lz_text_string(&path), 0, NULL, &found);
    LZ_FREE(&path);
    return found;
}

void lz_fuzz_sow_files(lz_sower *sow, const char *pattern)
{
    glob_t found = find(pattern);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        lz_text text = {0};
        lz_fuzz_read(found.gl_pathv[i], &text);
        sow(lz_text_string(&text), text.count);
        LZ_FREE(&text);
    }
    globfree(&found);
}

void lz_fuzz_sow_examples(lz_sower *sow, const char *language)
{
    char fence[32];
    snprintf(fence, sizeof fence, "```%s\n", language);
    glob_t found = find("docs/*.md");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        lz_text page = {0};
        lz_fuzz_read(found.gl_pathv[i], &page);
        for (const char *at = lz_text_string(&page); (at = strstr(at, fence)) != NULL;) {
            at += strlen(fence);
            const char *end = strstr(at, "```");
            sow(at, end != NULL ? (size_t)(end - at) : 0);
        }
        LZ_FREE(&page);
    }
    globfree(&found);
}

const lz_bundle *lz_fuzz_shelf(void)
{
    static lz_bundle shelf;
    if (shelf.sources.count > 0) {
        return &shelf;
    }
    glob_t found = find("configs/stories/*.*");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        lz_text text = {0};
        lz_diags diags = {0};
        lz_fuzz_read(found.gl_pathv[i], &text);
        lz_bundle_add(&shelf, strrchr(found.gl_pathv[i], '/') + 1, text.items, text.count, &diags);
        lz_diags_free(&diags);
        LZ_FREE(&text);
    }
    globfree(&found);
    return &shelf;
}

lz_play *lz_fuzz_shipped(const char *name)
{
    static const char *const names[] = {"inn", "guild", "dog", "doors", "heist"};
    static lz_play plays[LZ_COUNT(names)];
    size_t index = 0;
    while (index < LZ_COUNT(names) && strcmp(name, names[index]) != 0) {
        index++;
    }
    if (index == LZ_COUNT(names)) {
        return NULL;
    }
    lz_play *play = &plays[index];
    if (play->story == NULL) {
        char file[32];
        snprintf(file, sizeof file, "%s.play", name);
        lz_diags diags = {0};
        play->bundle.shelf = lz_fuzz_shelf();
        lz_bundle_open(&play->bundle, file, (lz_span){0}, &diags);
        if (strcmp(name, "inn") == 0) {
            lz_bundle_make_external(&play->bundle, &diags);
        }
        if (!lz_play_prepare(play, 1, 10, LZ_NONE, &diags)) {
            abort();
        }
        lz_diags_free(&diags);
    }
    return play;
}

char *lz_fuzz_take_line(const char **bytes, size_t *length)
{
    const char *end = memchr(*bytes, '\n', *length);
    size_t size = end != NULL ? (size_t)(end - *bytes) : *length;
    char *line = lz_copy_bytes(*bytes, size);
    size += end != NULL;
    *bytes += size;
    *length -= size;
    return line;
}

bool lz_fuzz_settle(lz_diags *diags)
{
    bool is_clean = diags->errors == 0;
    lz_text text = {0};
    lz_diags_tidy(diags);
    lz_diags_show(diags, &text);
    // Messages go into JSON and msgpack, which take nothing else.
    if (!lz_utf8_valid(text.items, text.count)) {
        fprintf(stderr, "this is not UTF-8:\n%s", lz_text_string(&text));
        abort();
    }
    LZ_FREE(&text);
    lz_diags_free(diags);
    return is_clean;
}

void lz_fuzz_pack(const char *bytes, size_t length, lz_text *out)
{
    json_t *document = json_loadb(bytes, length, JSON_ALLOW_NUL, NULL);
    if (document != NULL) {
        lz_document_pack(document, out);
    } else {
        lz_text_add_bytes(out, bytes, length);
    }
    json_decref(document);
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    const lz_play *play = ((const lz_fuzz_run *)context)->play;
    lz_text narration = {0};
    json_decref(lz_describe_event(play->story, tick, event));
    lz_narrate(&narration, play->story, play->production.rate, tick, event);
    LZ_FREE(&narration);
}

void lz_fuzz_run_begin(lz_fuzz_run *run, const lz_play *play, uint32_t scenario, uint32_t ticks)
{
    run->play = play;
    run->ensemble = lz_ensemble_make(&play->production);
    run->stage = lz_stage_create(&(lz_stage_setup){play->story, play->production.rate, scenario,
                                                   &run->ensemble.transport, on_event, run});
    lz_reader opening = lz_reader_over(play->opening.snapshot.items, play->opening.snapshot.count);
    if (opening.left == 0) {
        lz_stage_give_tree(run->stage, &play->tree);
    } else if (!lz_stage_restore(run->stage, &opening)) {
        fputs("a save was accepted, and then could not be restored\n", stderr);
        abort();
    }
    for (uint32_t tick = 0; tick < ticks; tick++) {
        lz_stage_tick(run->stage);
    }
}

void lz_fuzz_run_end(lz_fuzz_run *run)
{
    lz_stage_destroy(&run->stage);
    lz_ensemble_free(&run->ensemble);
}
