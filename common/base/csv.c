#include "base/csv.h"

#include <string.h>

static bool looks_like_formula(const char *text)
{
    text += strspn(text, "'");
    return *text != '\0' && strchr("=+-@\t", *text) != NULL;
}

lz_csv lz_csv_start(const lz_source *source)
{
    const char *text = source->text;
    bool is_named = strncmp(text, "sep=", 4) == 0 && text[4] != '\0' && text[5] == '\n';
    lz_csv csv = {source, is_named ? 6 : 0, (char)(is_named ? text[4] : ',')};
    text += csv.offset;
    text += strspn(text, " \n");
    text += strcspn(text, is_named ? (char[]){csv.separator, '\n', '\0'} : ",;\t\n");
    if (*text != '\n' && *text != '\0') {
        csv.separator = *text;
        csv.is_padded = text[1] == ' ';
    }
    return csv;
}

// Returns what follows the closing quote, or NULL if there is none.
static const char *read_quoted(const char *at, lz_text *cell)
{
    for (at++; *at != '"' || at[1] == '"'; at += 1 + (*at == '"')) {
        if (*at == '\0') {
            return NULL;
        }
        LZ_PUSH(cell, *at);
    }
    return at + 1;
}

static bool read_cell(lz_csv *csv, lz_arena *arena, lz_diags *diags)
{
    const char *start = csv->source->text + csv->offset;
    const char *at = start + strspn(start, " ");
    lz_text cell = {0};
    bool is_quoted = *at == '"';
    at = is_quoted ? read_quoted(at, &cell) : csv->is_padded ? at : start;
    if (at == NULL) {
        lz_diags_error(diags, (lz_span){csv->source, csv->offset, 1},
                       "this quote is never closed; a quote inside a cell is written twice");
        LZ_FREE(&cell);
        return false;
    }
    at += is_quoted ? strspn(at, " ") : 0;
    size_t rest = strcspn(at, (char[]){csv->separator, '\n', '\0'});
    lz_text_add_bytes(&cell, at, rest);
    const char *text = lz_text_string(&cell);
    text += text[0] == '\'' && looks_like_formula(text);
    uint32_t length = (uint32_t)(at + rest - start);
    LZ_PUSH(&csv->row, (lz_cell){lz_arena_string(arena, text, strlen(text)),
                                 {csv->source, csv->offset, length}});
    csv->offset += length;
    LZ_FREE(&cell);
    return true;
}

bool lz_csv_next(lz_csv *csv, lz_arena *arena, lz_diags *diags)
{
    bool is_blank = true;
    while (is_blank && csv->offset < csv->source->length) {
        csv->row.count = 0;
        do {
            if (!read_cell(csv, arena, diags)) {
                return false;
            }
            const char *text = LZ_LAST(&csv->row).text;
            is_blank &= text[strspn(text, " \t")] == '\0';
        } while (csv->source->text[csv->offset++] == csv->separator);
    }
    return !is_blank;
}

void lz_csv_write(lz_text *out, const char *text)
{
    bool needs_quotes = strpbrk(text, ",;\t\"\n") != NULL;
    lz_text_add(out, needs_quotes ? "\"" : "");
    lz_text_add(out, looks_like_formula(text) ? "'" : "");
    for (; *text != '\0'; text++) {
        lz_text_add_bytes(out, text, 1);
        lz_text_add(out, *text == '"' ? "\"" : "");
    }
    lz_text_add(out, needs_quotes ? "\"" : "");
}
