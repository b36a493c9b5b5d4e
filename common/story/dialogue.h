// Every line that a story's characters can speak, and its translations. A line is kept as a form:
// its text with `{1}` to `{9}` for what is filled in, and `{{` for a brace.
#pragma once

#include "base/diags.h"
#include "base/symbols.h"

enum {
    LZ_LINE_ID_TEXT = 18,
    LZ_LINE_HOLES_MAX = 9,
    LZ_LANGUAGES_MAX = 64
};

typedef struct lz_translation {
    const char *form; // NULL if the language lacks the line.
    lz_span span;
} lz_translation;

typedef struct lz_translated_line {
    const char *original; // As the table has it, or "".
    lz_span span;
    LZ_ARRAY(lz_translation) by_language;
} lz_translated_line;

/// A zeroed table is empty and ready.
typedef struct lz_translations {
    lz_symbols languages;
    lz_symbols ids;
    LZ_ARRAY(lz_translated_line) lines; // By id.
    lz_arena arena;
} lz_translations;

typedef struct lz_dialogue {
    lz_symbols forms;
    LZ_ARRAY(const char *) places; // By form: where it is first written.
    lz_ids with_holes;
    const lz_source *table; // The file that `translations` names, or NULL.
    lz_translations translations;
} lz_dialogue;

/// A line as it was spoken.
typedef struct lz_utterance {
    char id[LZ_LINE_ID_TEXT];
    uint32_t count;
    struct lz_line_argument {
        const char *text; // Inside the spoken text.
        size_t length;
    } args[LZ_LINE_HOLES_MAX];
} lz_utterance;

/// Appends text to a form, doubling its braces.
void lz_form_add_text(lz_text *form, const char *text, size_t length);

/// The holes that a form has, a bit for each.
uint32_t lz_form_holes(const char *form);

/// It depends on the form alone, so it outlasts edits to the rest of the story, and builds.
void lz_form_id(const char *form, char id[LZ_LINE_ID_TEXT]);

void lz_dialogue_add(lz_dialogue *dialogue, const char *form, lz_span span);

/// Finds the form that accounts for most of the text. Text that fits none is a form of its own.
lz_utterance lz_dialogue_recognize(const lz_dialogue *dialogue, const char *text);

/// Appends the line in a language, and returns false if that lacks it. An argument that has a
/// translation of its own is translated too.
bool lz_dialogue_translate(const lz_dialogue *dialogue, const lz_utterance *line, uint32_t language,
                           lz_text *out);

void lz_dialogue_free(lz_dialogue *dialogue);

// translations.c

/// Adds a CSV file's translations, which replace those that the table has. The source must outlive
/// the table. Returns false after reporting its mistakes.
bool lz_translations_read(lz_translations *table, const lz_source *source, lz_diags *diags);

/// Returns NULL if there is none.
const char *lz_translation_of(const lz_translations *table, const char *id, uint32_t language);

/// Writes every line as CSV, with a column for each language. Translations of lines that the story
/// no longer has come last.
void lz_translations_write(const lz_dialogue *dialogue, lz_text *out);

void lz_translations_free(lz_translations *table);
