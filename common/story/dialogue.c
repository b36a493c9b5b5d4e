#include "story/dialogue.h"

#include "story/writing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void lz_form_add_text(lz_text *form, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        lz_text_add(form, text[i] == '{' ? "{" : "");
        LZ_PUSH(form, text[i]);
    }
}

// Appends the text up to the next hole. Returns that hole's number, or 0 at the end of the form.
static uint32_t read_to_hole(const char **form, lz_text *text)
{
    for (const char *at = *form;; at++) {
        bool is_hole = at[0] == '{' && at[1] >= '1' && at[1] <= '9' && at[2] == '}';
        if (is_hole || *at == '\0') {
            *form = at + (is_hole ? 3 : 0);
            return is_hole ? (uint32_t)(at[1] - '0') : 0;
        }
        LZ_PUSH(text, *at);
        at += at[0] == '{' && at[1] == '{';
    }
}

uint32_t lz_form_holes(const char *form)
{
    lz_text text = {0};
    uint32_t holes = 0;
    for (uint32_t hole; (hole = read_to_hole(&form, &text)) != 0;) {
        holes |= 1U << hole;
    }
    LZ_FREE(&text);
    return holes;
}

void lz_form_id(const char *form, char id[LZ_LINE_ID_TEXT])
{
    // FNV-1a, written out here because these ids must never change, whatever tables come to use.
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *form != '\0'; form++) {
        hash = (hash ^ (unsigned char)*form) * 0x100000001b3U;
    }
    snprintf(id, LZ_LINE_ID_TEXT, "line_%012" PRIx64, (hash ^ hash >> 48) & 0xffffffffffffU);
}

void lz_dialogue_add(lz_dialogue *dialogue, const char *form, lz_span span)
{
    lz_symbol symbol = lz_symbols_intern(&dialogue->forms, form, strlen(form));
    if (symbol < dialogue->places.count) {
        return;
    }
    lz_text place = {0};
    lz_write_place(&place, span);
    LZ_PUSH(&dialogue->places,
            lz_arena_string(&dialogue->translations.arena, lz_text_string(&place), place.count));
    LZ_FREE(&place);
    if (lz_form_holes(form) != 0) {
        LZ_PUSH(&dialogue->with_holes, symbol);
    }
}

// Where the words that follow a hole are: the first such place, or for the last words the end.
static const char *find_words(const char *text, lz_text *words, bool are_last)
{
    size_t left = strlen(text);
    if (left < words->count) {
        return NULL;
    }
    return strstr(text + (are_last ? left - words->count : 0), lz_text_string(words));
}

// Returns how many bytes of the text the form spells out, or 0 if it does not fit.
static size_t fit(const char *form, const char *text, lz_utterance *line)
{
    lz_text words = {0};
    uint32_t hole = read_to_hole(&form, &words);
    size_t spelt = words.count;
    text = strncmp(text, lz_text_string(&words), spelt) == 0 ? text + spelt : NULL;
    for (line->count = 0; text != NULL && hole != 0; spelt += words.count) {
        words.count = 0;
        hole = read_to_hole(&form, &words);
        const char *found = find_words(text, &words, hole == 0);
        if (found != NULL) {
            line->args[line->count++] = (struct lz_line_argument){text, (size_t)(found - text)};
        }
        text = found != NULL ? found + words.count : NULL;
    }
    LZ_FREE(&words);
    return text != NULL ? spelt : 0;
}

// Returns whether the story has the text as a line with no holes.
static bool identify_plain(const lz_dialogue *dialogue, const char *text, size_t length,
                           char id[LZ_LINE_ID_TEXT])
{
    lz_text form = {0};
    lz_form_add_text(&form, text, length);
    lz_form_id(lz_text_string(&form), id);
    bool is_known = lz_symbols_find(&dialogue->forms, form.items, form.count) != LZ_NONE;
    LZ_FREE(&form);
    return is_known;
}

lz_utterance lz_dialogue_recognize(const lz_dialogue *dialogue, const char *text)
{
    lz_utterance best = {0};
    if (identify_plain(dialogue, text, strlen(text), best.id)) {
        return best;
    }
    size_t most = 0;
    for (uint32_t i = 0; i < dialogue->with_holes.count; i++) {
        const char *form = lz_symbols_name(&dialogue->forms, dialogue->with_holes.items[i]);
        lz_utterance line = {0};
        size_t spelt = fit(form, text, &line);
        if (spelt > most) {
            most = spelt;
            best = line;
            lz_form_id(form, best.id);
        }
    }
    return best;
}

static void write_argument(const lz_dialogue *dialogue, struct lz_line_argument argument,
                           uint32_t language, lz_text *out)
{
    lz_utterance line = {0};
    if (!identify_plain(dialogue, argument.text, argument.length, line.id) ||
        !lz_dialogue_translate(dialogue, &line, language, out)) {
        lz_text_add_bytes(out, argument.text, argument.length);
    }
}

bool lz_dialogue_translate(const lz_dialogue *dialogue, const lz_utterance *line, uint32_t language,
                           lz_text *out)
{
    const char *form = lz_translation_of(&dialogue->translations, line->id, language);
    for (uint32_t hole; form != NULL && (hole = read_to_hole(&form, out)) != 0;) {
        if (hole <= line->count) {
            write_argument(dialogue, line->args[hole - 1], language, out);
        }
    }
    return form != NULL;
}

void lz_dialogue_free(lz_dialogue *dialogue)
{
    lz_symbols_free(&dialogue->forms);
    LZ_FREE(&dialogue->places);
    LZ_FREE(&dialogue->with_holes);
    lz_translations_free(&dialogue->translations);
}
