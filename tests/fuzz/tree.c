// A contingency tree: the words of its book, which are put in a file with the right checksum. An
// input that starts with a brace is the file itself. A tree that is accepted directs a run.
#include "base/hash.h"
#include "fuzz.h"
#include "host/forecast.h"
#include "host/tree_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include <sodium.h>

enum {
    BASE64 = sodium_base64_VARIANT_ORIGINAL,
    TICKS = 30
};

static const json_t *sound_file(void)
{
    static json_t *document;
    if (document == NULL) {
        const lz_play *play = lz_fuzz_shipped("heist");
        char path[] = "/tmp/lazzi-fuzz-XXXXXX";
        close(mkstemp(path));
        lz_diags diags = {0};
        lz_tree *tree = lz_forecast(play, 1, NULL);
        lz_tree_file_write(play, tree, path, &diags);
        document = json_load_file(path, 0, NULL);
        unlink(path);
        lz_tree_destroy(&tree);
        lz_diags_free(&diags);
    }
    return document;
}

static char *forge(const char *bytes, size_t length)
{
    size_t size = sodium_base64_encoded_len(length, BASE64);
    char *encoded = lz_alloc(size, 1);
    sodium_bin2base64(encoded, size, (const unsigned char *)bytes, length, BASE64);
    json_t *document = json_deep_copy(sound_file());
    json_object_set_new(document, "branches", json_string(encoded));
    json_object_set_new(document, "checksum",
                        json_sprintf("%016" PRIx64, lz_hash_bytes(bytes, length)));
    char *text = json_dumps(document, 0);
    json_decref(document);
    free(encoded);
    return text;
}

static bool run(const char *bytes, size_t length)
{
    lz_play *play = lz_fuzz_shipped("heist");
    lz_diags diags = {0};
    char *forged = length > 0 && bytes[0] == '{' ? NULL : forge(bytes, length);
    lz_source *source = forged != NULL ? lz_source_create("t", forged, strlen(forged), &diags)
                                       : lz_source_create("t", bytes, length, &diags);
    lz_tree_file_take(play, source, "fuzz.tree", &diags);
    bool is_taken = play->tree.count > 0;
    if (is_taken) {
        lz_fuzz_run directed;
        lz_fuzz_run_begin(&directed, play, lz_story_scenario(play->story, "safe"), TICKS);
        lz_fuzz_run_end(&directed);
    }
    LZ_FREE(&play->tree);
    lz_source_destroy(&source);
    lz_fuzz_settle(&diags);
    free(forged);
    return is_taken;
}

static void seed(lz_sower *sow)
{
    char *text = json_dumps(sound_file(), 0);
    sow(text, strlen(text));
    free(text);
    lz_play *play = lz_fuzz_shipped("heist");
    lz_forecast_keep(play);
    lz_words book = play->tree;
    play->tree = (lz_words){0};
    sow(book.items, book.count * sizeof *book.items);
    LZ_FREE(&book);
}

const lz_fuzz_target lz_fuzz_tree = {"tree", run, seed};
