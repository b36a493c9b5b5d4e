// The table that translators fill in: a row for each line, and a column for each language.
#include "base/csv.h"
#include "story/dialogue.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Other columns hold the language's symbol.
enum {
    COLUMN_ID = LZ_LANGUAGES_MAX,
    COLUMN_TEXT,
    COLUMN_IGNORED
};

static const char *trimmed(lz_arena *arena, const char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && isblank((unsigned char)text[length - 1])) {
        length--;
    }
    return lz_arena_string(arena, text, length);
}

static uint32_t read_heading(lz_translations *table, lz_cell cell, lz_diags *diags)
{
    const char *name = trimmed(&table->arena, cell.text);
    if (strcasecmp(name, "id") == 0 || strcasecmp(name, "text") == 0) {
        return name[2] == '\0' ? COLUMN_ID : COLUMN_TEXT;
    }
    if (name[0] == '\0' || strcasecmp(name, "place") == 0) {
        return COLUMN_IGNORED;
    }
    for (uint32_t known = 0; known < lz_symbols_count(&table->languages); known++) {
        if (strcasecmp(name, lz_symbols_name(&table->languages, known)) == 0) {
            return known;
        }
    }
    if (lz_symbols_count(&table->languages) == LZ_LANGUAGES_MAX) {
        lz_diags_error(diags, cell.span, "a story may have at most %d languages", LZ_LANGUAGES_MAX);
        return COLUMN_IGNORED;
    }
    return lz_symbols_intern(&table->languages, name, strlen(name));
}

static void read_headings(lz_translations *table, const lz_csv *csv, lz_ids *columns,
                          lz_diags *diags)
{
    for (uint32_t i = 0; i < csv->row.count && !lz_diags_full(diags); i++) {
        uint32_t column = read_heading(table, csv->row.items[i], diags);
        if (column != COLUMN_IGNORED && lz_ids_find(columns, column) != LZ_NONE) {
            lz_diags_error(diags, csv->row.items[i].span, "there is a column '%s' already",
                           csv->row.items[i].text);
        }
        LZ_PUSH(columns, column);
    }
}

static lz_cell cell_under(const lz_csv *csv, const lz_ids *columns, uint32_t column)
{
    uint32_t index = lz_ids_find(columns, column);
    return index < csv->row.count ? csv->row.items[index] : (lz_cell){"", csv->row.items[0].span};
}

static void add_translation(lz_translated_line *line, uint32_t language, lz_cell cell,
                            lz_diags *diags)
{
    if (language >= line->by_language.count) {
        LZ_RESIZE(&line->by_language, language + 1);
    }
    lz_translation *kept = &line->by_language.items[language];
    uint32_t extra = lz_form_holes(cell.text) & ~lz_form_holes(line->original);
    if (kept->span.source == cell.span.source && strcmp(kept->form, cell.text) != 0) {
        lz_diags_error(diags, cell.span, "line %u translates this id differently; keep one",
                       lz_span_line(kept->span));
    } else if (extra != 0 && line->original[0] != '\0') {
        lz_diags_error(diags, cell.span, "this has {%d}, and the original does not: %s",
                       __builtin_ctz(extra), line->original);
    }
    *kept = (lz_translation){cell.text, cell.span};
}

static void read_row(lz_translations *table, const lz_csv *csv, const lz_ids *columns,
                     lz_diags *diags)
{
    lz_cell id = cell_under(csv, columns, COLUMN_ID);
    const char *name = trimmed(&table->arena, id.text);
    if (strlen(name) != LZ_LINE_ID_TEXT - 1 || strncmp(name, "line_", 5) != 0) {
        lz_diags_error(diags, id.span, "expected an id as 'lazzi lines' wrote it, found '%.*s'",
                       (int)lz_utf8_clip(name, strlen(name), 40), name);
        return;
    }
    lz_symbol symbol = lz_symbols_intern(&table->ids, name, strlen(name));
    if (symbol == table->lines.count) {
        LZ_PUSH(&table->lines,
                (lz_translated_line){cell_under(csv, columns, COLUMN_TEXT).text, id.span});
    }
    for (uint32_t i = 0; i < csv->row.count; i++) {
        lz_cell cell = csv->row.items[i];
        if (cell.text[strspn(cell.text, " \t")] == '\0') {
            continue;
        }
        if (i >= columns->count) {
            lz_diags_error(diags, cell.span,
                           "this cell is under no heading; put text that holds '%c' in quotes",
                           csv->separator);
        } else if (columns->items[i] < LZ_LANGUAGES_MAX) {
            add_translation(&table->lines.items[symbol], columns->items[i], cell, diags);
        }
    }
}

bool lz_translations_read(lz_translations *table, const lz_source *source, lz_diags *diags)
{
    uint32_t errors = diags->errors;
    lz_csv csv = lz_csv_start(source);
    lz_ids columns = {0};
    if (lz_csv_next(&csv, &table->arena, diags)) {
        read_headings(table, &csv, &columns, diags);
        if (lz_ids_find(&columns, COLUMN_ID) == LZ_NONE) {
            lz_diags_error(diags, csv.row.items[0].span,
                           "the first row must name the columns, such as: id,place,text,fr");
        }
    }
    bool has_headings = diags->errors == errors;
    while (has_headings && !lz_diags_full(diags) && lz_csv_next(&csv, &table->arena, diags)) {
        read_row(table, &csv, &columns, diags);
    }
    LZ_FREE(&columns);
    LZ_FREE(&csv.row);
    return diags->errors == errors;
}

const char *lz_translation_of(const lz_translations *table, const char *id, uint32_t language)
{
    lz_symbol symbol = lz_symbols_find(&table->ids, id, strlen(id));
    if (symbol == LZ_NONE || language >= table->lines.items[symbol].by_language.count) {
        return NULL;
    }
    return table->lines.items[symbol].by_language.items[language].form;
}

static void write_row(const lz_translations *table, const char *id, const char *place,
                      const char *form, lz_text *out)
{
    lz_csv_write(out, id);
    lz_text_add(out, ",");
    lz_csv_write(out, place);
    lz_text_add(out, ",");
    lz_csv_write(out, form);
    for (uint32_t language = 0; language < lz_symbols_count(&table->languages); language++) {
        const char *translated = lz_translation_of(table, id, language);
        lz_text_add(out, ",");
        lz_csv_write(out, translated != NULL ? translated : "");
    }
    lz_text_add(out, "\n");
}

void lz_translations_write(const lz_dialogue *dialogue, lz_text *out)
{
    const lz_translations *table = &dialogue->translations;
    lz_text_add(out, "id,place,text");
    for (uint32_t language = 0; language < lz_symbols_count(&table->languages); language++) {
        lz_text_add(out, ",");
        lz_csv_write(out, lz_symbols_name(&table->languages, language));
    }
    lz_text_add(out, "\n");
    lz_symbols written = {0};
    for (uint32_t i = 0; i < dialogue->places.count; i++) {
        char id[LZ_LINE_ID_TEXT];
        lz_form_id(lz_symbols_name(&dialogue->forms, i), id);
        lz_symbols_intern(&written, id, strlen(id));
        write_row(table, id, dialogue->places.items[i], lz_symbols_name(&dialogue->forms, i), out);
    }
    for (uint32_t i = 0; i < table->lines.count; i++) {
        const char *id = lz_symbols_name(&table->ids, i);
        if (table->lines.items[i].by_language.count > 0 &&
            lz_symbols_find(&written, id, strlen(id)) == LZ_NONE) {
            write_row(table, id, "unused", table->lines.items[i].original, out);
        }
    }
    lz_symbols_free(&written);
}

void lz_translations_free(lz_translations *table)
{
    for (uint32_t i = 0; i < table->lines.count; i++) {
        LZ_FREE(&table->lines.items[i].by_language);
    }
    LZ_FREE(&table->lines);
    lz_symbols_free(&table->languages);
    lz_symbols_free(&table->ids);
    lz_arena_free(&table->arena);
}
