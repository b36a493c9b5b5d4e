#include "bus/allow_list.h"

#include "base/lexer.h"

#include <string.h>
#include <time.h>

enum {
    SETTLING_S = 2 // Some file systems keep times no finer than this.
};

bool lz_key_role_named(const char *name, size_t length, lz_key_role *role)
{
    for (*role = LZ_KEY_OPERATOR; *role < LZ_KEY_ROLES; (*role)++) {
        const char *known = lz_key_role_name(*role);
        if (strlen(known) == length && memcmp(known, name, length) == 0) {
            return true;
        }
    }
    return false;
}

const char *lz_allowed_name_problem(const char *name, size_t length)
{
    if (length == 0 || name[0] == '#') {
        return "a player's key needs the name of its character";
    }
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)name[i] < ' ' || lz_space_length(name + i) > 0) {
            return "a character's name is one word";
        }
    }
    return length > LZ_ALLOWED_NAME_MAX ? "a character's name may have at most 200 bytes" : NULL;
}

// The word after `last` on the same line. It is empty at the line's end.
static lz_span next_word(lz_span last)
{
    const char *text = last.source->text;
    uint32_t start = last.offset + last.length;
    while (text[start] != '\n' && lz_space_length(text + start) > 0) {
        start += (uint32_t)lz_space_length(text + start);
    }
    uint32_t end = start;
    while (text[end] != '\0' && text[end] != '\n' && lz_space_length(text + end) == 0) {
        end++;
    }
    return (lz_span){last.source, start, end - start};
}

// A key may hold a `#`, so a comment starts only where a key cannot.
static bool ends_line(lz_span word)
{
    return word.length == 0 || lz_span_text(word)[0] == '#';
}

// Returns the problem, with `*word` at its place, or NULL.
static const char *read_character(lz_allow_list *list, lz_span *word, lz_caller *caller)
{
    const char *name = lz_span_text(*word);
    const char *problem = lz_allowed_name_problem(name, word->length);
    if (problem != NULL) {
        return problem;
    }
    if (lz_symbols_count(&list->characters) == LZ_ALLOWED_CHARACTERS_MAX &&
        lz_symbols_find(&list->characters, name, word->length) == LZ_NONE) {
        return "players' keys may name at most 128 characters in one run";
    }
    caller->character = lz_symbols_name(&list->characters,
                                        lz_symbols_intern(&list->characters, name, word->length));
    *word = next_word(*word);
    return NULL;
}

static const char *read_line(lz_allow_list *list, lz_span *word)
{
    lz_caller caller = {.character = ""};
    if (!lz_key_role_named(lz_span_text(*word), word->length, &caller.role)) {
        return "a line starts with its role: worker, game, player, observer or operator";
    }
    *word = next_word(*word);
    const char *key = lz_span_text(*word);
    if (!lz_key_is_valid(key, word->length)) {
        return "expected a public key, which is 40 characters of Z85 with no quotes";
    }
    if (lz_symbols_find(&list->keys, key, LZ_KEY_LENGTH) != LZ_NONE) {
        return "this key is listed already, and a key has one role";
    }
    *word = next_word(*word);
    const char *problem = caller.role == LZ_KEY_PLAYER ? read_character(list, word, &caller) : NULL;
    if (problem == NULL && !ends_line(*word)) {
        problem = "expected the end of the line, or a comment that starts with '#'";
    }
    if (problem == NULL) {
        lz_symbols_intern(&list->keys, key, LZ_KEY_LENGTH);
        LZ_PUSH(&list->callers, caller);
    }
    return problem;
}

static lz_source *read_file(lz_allow_list *list, lz_diags *diags)
{
    lz_symbols_clear(&list->keys);
    list->callers.count = 0;
    lz_source *source = lz_source_read(list->path, (lz_span){0}, diags);
    for (uint32_t i = 0; source != NULL && i < source->line_starts.count; i++) {
        lz_span word = next_word((lz_span){source, source->line_starts.items[i]});
        const char *problem = ends_line(word) ? NULL : read_line(list, &word);
        if (problem != NULL) {
            lz_diags_error(diags, word, "%s", problem);
        }
    }
    return source;
}

static const char *text_of(const lz_source *source)
{
    return source != NULL ? source->text : "";
}

static bool is_same(const struct stat *left, const struct stat *right)
{
    return left->st_ino == right->st_ino && left->st_size == right->st_size &&
           left->st_ctim.tv_sec == right->st_ctim.tv_sec &&
           left->st_ctim.tv_nsec == right->st_ctim.tv_nsec;
}

bool lz_allow_list_refresh(lz_allow_list *list, lz_diags *diags)
{
    struct stat status = {0};
    if (stat(list->path, &status) != 0) {
        status = (struct stat){0};
    }
    // Two edits close together can leave the same status, so it reads once more after a while.
    bool changed = !list->was_read || !is_same(&status, &list->status);
    bool is_old = time(NULL) > status.st_ctim.tv_sec + SETTLING_S;
    if (!changed && (list->is_settled || !is_old)) {
        return false;
    }
    lz_diags repeated = {0};
    lz_source *source = read_file(list, changed ? diags : &repeated);
    changed |= strcmp(text_of(source), text_of(list->source)) != 0;
    lz_source_destroy(&list->source);
    list->source = source;
    lz_diags_free(&repeated);
    list->status = status;
    list->is_settled = is_old;
    list->was_read = true;
    return changed;
}

bool lz_allow_list_find(const lz_allow_list *list, const char *key, lz_caller *caller)
{
    lz_symbol found = lz_symbols_find(&list->keys, key, LZ_KEY_LENGTH);
    if (found != LZ_NONE) {
        *caller = list->callers.items[found];
    }
    return found != LZ_NONE;
}

void lz_allow_list_free(lz_allow_list *list)
{
    lz_source_destroy(&list->source);
    lz_symbols_free(&list->keys);
    lz_symbols_free(&list->characters);
    LZ_FREE(&list->callers);
}
