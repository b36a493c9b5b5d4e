#include "host/tree_file.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/paths.h"
#include "director/book.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sodium.h>

enum {
    FORMAT_VERSION = 1,
    HASH_TEXT = 17,
    BASE64 = sodium_base64_VARIANT_ORIGINAL
};

static const char format_name[] = "lazzi contingency tree";

static void write_hash(char text[HASH_TEXT], uint64_t hash)
{
    snprintf(text, HASH_TEXT, "%016" PRIx64, hash);
}

// Behaviours have no part in the tree, so editing them leaves it fresh.
static void hash_story(const lz_play *play, char text[HASH_TEXT])
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < play->bundle.sources.count; i++) {
        const lz_source *source = play->bundle.sources.items[i];
        if (!lz_path_ends_with(source->name, ".abl")) {
            hash = lz_hash_mix(hash ^ lz_hash_bytes(source->text, source->length));
        }
    }
    write_hash(text, hash);
}

static json_t *describe(const lz_play *play, const lz_tree *tree)
{
    lz_book book = lz_book_make(tree);
    lz_words words = {0};
    lz_book_put(&book, &words);
    size_t size = words.count * sizeof *words.items;
    size_t length = sodium_base64_encoded_len(size, BASE64);
    char *encoded = lz_alloc(length, 1);
    sodium_bin2base64(encoded, length, (const unsigned char *)words.items, size, BASE64);
    char story[HASH_TEXT];
    char checksum[HASH_TEXT];
    hash_story(play, story);
    write_hash(checksum, lz_hash_bytes(words.items, size));
    json_t *document =
        json_pack("{ss si ss ss ss ss}", "format", format_name, "version", FORMAT_VERSION, "lazzi",
                  LAZZI_VERSION, "story", story, "checksum", checksum, "branches", encoded);
    free(encoded);
    LZ_FREE(&words);
    lz_book_free(&book);
    return document;
}

static bool is_story_file(const lz_play *play, const struct stat *target)
{
    bool same = false;
    for (uint32_t i = 0; i < play->bundle.sources.count; i++) {
        struct stat own;
        same |= stat(play->bundle.sources.items[i]->name, &own) == 0 &&
                own.st_dev == target->st_dev && own.st_ino == target->st_ino;
    }
    return same;
}

bool lz_tree_file_write(const lz_play *play, const lz_tree *tree, const char *path, lz_diags *diags)
{
    struct stat target;
    bool exists = stat(path, &target) == 0;
    if ((exists && is_story_file(play, &target)) || lz_path_ends_with(path, ".yaml")) {
        lz_diags_error(diags, (lz_span){0},
                       "'%s' is part of the story; give the tree a file of its own", path);
        return false;
    }
    json_t *document = describe(play, tree);
    lz_text text = {0};
    LZ_RESIZE(&text, json_dumpb(document, NULL, 0, JSON_INDENT(2)));
    json_dumpb(document, text.items, text.count, JSON_INDENT(2));
    lz_text_add(&text, "\n");
    bool written = lz_file_replace(path, text.items, text.count, "the tree", diags);
    json_decref(document);
    LZ_FREE(&text);
    return written;
}

static bool has_text(const json_t *document, const char *key, const char *wanted)
{
    const char *text = json_string_value(json_object_get(document, key));
    return text != NULL && strcmp(text, wanted) == 0;
}

static bool decode(const lz_story *story, const json_t *document, lz_words *words)
{
    const json_t *encoded = json_object_get(document, "branches");
    size_t length = json_string_length(encoded);
    size_t size = 0;
    LZ_RESIZE(words, length / sizeof *words->items + 1);
    if (length == 0 ||
        sodium_base642bin((unsigned char *)words->items, length, json_string_value(encoded), length,
                          NULL, &size, NULL, BASE64) != 0) {
        return false;
    }
    words->count = (uint32_t)(size / sizeof *words->items);
    char checksum[HASH_TEXT];
    write_hash(checksum, lz_hash_bytes(words->items, size));
    lz_book book = {0};
    lz_reader reader = lz_reader_over(words->items, words->count);
    lz_book_read(&book, story, &reader);
    lz_book_free(&book);
    return has_text(document, "checksum", checksum) && !reader.failed && reader.left == 0;
}

// Returns what is wrong with the file, or NULL.
static const char *take(lz_play *play, const json_t *document)
{
    char story[HASH_TEXT];
    hash_story(play, story);
    if (!has_text(document, "format", format_name)) {
        return "is not a contingency tree";
    }
    if (json_integer_value(json_object_get(document, "version")) != FORMAT_VERSION) {
        return "has a format that this release does not know";
    }
    if (!has_text(document, "story", story)) {
        return "is stale, as the story has changed";
    }
    return decode(play->story, document, &play->tree) ? NULL : "is damaged";
}

void lz_tree_file_take(lz_play *play, const lz_source *source, const char *path, lz_diags *diags)
{
    json_t *document = source != NULL ? json_loadb(source->text, source->length, 0, NULL) : NULL;
    const char *problem = source != NULL ? take(play, document) : "cannot be read";
    if (problem != NULL) {
        LZ_FREE(&play->tree);
        lz_diags_warning(diags, (lz_span){0},
                         "'%s' %s, so the tree is built now; 'lazzi direct --out' renews the file",
                         path, problem);
    }
    json_decref(document);
}

void lz_tree_file_read(lz_play *play, const char *path, lz_diags *diags)
{
    lz_diags unread = {0};
    lz_source *source = lz_source_read(path, (lz_span){0}, &unread);
    lz_tree_file_take(play, source, path, diags);
    lz_source_destroy(&source);
    lz_diags_free(&unread);
}

void lz_tree_file_beside(lz_text *path, const char *story)
{
    size_t length = strlen(story) - (lz_path_ends_with(story, ".play") ? strlen(".play") : 0);
    lz_text_add_bytes(path, story, length);
    lz_text_add(path, ".tree");
}
