#include "base/diags.h"

#include <string.h>

// Messages quote the input, which can be one enormous token.
enum {
    MESSAGE_MAX = 2000,
    EXCERPT_REACH = 120, // Bytes on each side of the column.
};

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

// Tabs and other control characters become spaces, so that the caret lines up and a terminal takes
// no orders from the file.
static void quote_line(lz_diag *diag, lz_span span)
{
    const char *text = span.source->text;
    uint32_t line_start = span.source->line_starts.items[diag->line - 1];
    uint32_t at =
        span.offset - line_start > EXCERPT_REACH ? span.offset - EXCERPT_REACH : line_start;
    lz_text excerpt = {0};
    lz_text_add(&excerpt, at > line_start ? "..." : "");
    diag->indent = excerpt.count;
    while (continues_character(text[at])) {
        at++;
    }
    for (; text[at] != '\n' && text[at] != '\0'; at++) {
        bool starts = !continues_character(text[at]);
        if (starts && at >= span.offset + EXCERPT_REACH) {
            lz_text_add(&excerpt, "...");
            break;
        }
        diag->indent += starts && at < span.offset;
        diag->width += starts && at >= span.offset && at - span.offset < span.length;
        lz_text_add_bytes(&excerpt, (unsigned char)text[at] < ' ' ? " " : text + at, 1);
    }
    diag->excerpt = lz_copy_string(lz_text_string(&excerpt));
    LZ_FREE(&excerpt);
}

static void free_diag(lz_diag *diag)
{
    free(diag->file);
    free(diag->message);
    free(diag->excerpt);
}

// The middle goes, as what is wrong with a quoted token comes after it.
static void add_shortened(lz_text *out, lz_text *message)
{
    const char *bytes = lz_text_string(message);
    size_t tail = 0;
    if (message->count > MESSAGE_MAX) {
        lz_text_add_mended(out, bytes, lz_utf8_clip(bytes, message->count, MESSAGE_MAX / 2));
        lz_text_add(out, "...");
        tail = lz_utf8_clip(bytes, message->count, message->count - MESSAGE_MAX / 2);
    }
    lz_text_add_mended(out, bytes + tail, message->count - tail);
}

void lz_diags_add(lz_diags *diags, bool is_error, lz_span span, const char *format,
                  va_list arguments)
{
    uint32_t *count = is_error ? &diags->errors : &diags->warnings;
    if (++*count > LZ_DIAGS_MAX) {
        return;
    }
    lz_text raw = {0};
    lz_text message = {0};
    lz_text_vprintf(&raw, format, arguments);
    add_shortened(&message, &raw);
    LZ_FREE(&raw);
    lz_diag diag = {.is_error = is_error, .message = lz_copy_string(lz_text_string(&message))};
    if (span.source != NULL) {
        diag.file = lz_copy_string(span.source->label);
        diag.line = lz_span_line(span);
        diag.column = lz_span_column(span);
        quote_line(&diag, span);
    }
    LZ_PUSH(&diags->list, diag);
    LZ_FREE(&message);
}

void lz_diags_error(lz_diags *diags, lz_span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lz_diags_add(diags, true, span, format, arguments);
    va_end(arguments);
}

void lz_diags_warning(lz_diags *diags, lz_span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lz_diags_add(diags, false, span, format, arguments);
    va_end(arguments);
}

bool lz_diags_full(const lz_diags *diags)
{
    return diags->errors >= LZ_DIAGS_MAX;
}

static int compare_diags(const void *left, const void *right)
{
    const lz_diag *first = left;
    const lz_diag *second = right;
    int order =
        strcmp(first->file != NULL ? first->file : "", second->file != NULL ? second->file : "");
    order = order != 0 ? order : lz_order(first->line, second->line);
    order = order != 0 ? order : lz_order(first->column, second->column);
    return order != 0 ? order : strcmp(first->message, second->message);
}

// A count that has reached the limit stays there, as it also stands for entries that were not kept.
void lz_diags_remove(lz_diags *diags, uint32_t index)
{
    uint32_t *count = diags->list.items[index].is_error ? &diags->errors : &diags->warnings;
    *count -= *count < LZ_DIAGS_MAX;
    free_diag(&diags->list.items[index]);
    LZ_REMOVE(&diags->list, index);
}

void lz_diags_tidy(lz_diags *diags)
{
    LZ_SORT(&diags->list, compare_diags);
    for (uint32_t i = diags->list.count; i-- > 1;) {
        if (compare_diags(&diags->list.items[i], &diags->list.items[i - 1]) == 0) {
            lz_diags_remove(diags, i);
        }
    }
}

static void write_excerpt(const lz_diag *diag, lz_text *out)
{
    lz_text_printf(out, "%5u | %s\n      | %*s^", diag->line, diag->excerpt, (int)diag->indent, "");
    for (uint32_t i = 1; i < diag->width; i++) {
        lz_text_add(out, "~");
    }
    lz_text_add(out, "\n");
}

static void write_diags(const lz_diags *diags, bool with_excerpts, lz_text *out)
{
    for (uint32_t i = 0; i < diags->list.count; i++) {
        const lz_diag *diag = &diags->list.items[i];
        if (diag->file != NULL) {
            lz_text_printf(out, "%s:%u:%u: ", diag->file, diag->line, diag->column);
        } else {
            lz_text_add(out, "lazzi: ");
        }
        lz_text_printf(out, "%s: %s\n", diag->is_error ? "error" : "warning", diag->message);
        if (with_excerpts && diag->excerpt != NULL) {
            write_excerpt(diag, out);
        }
    }
    if (lz_diags_full(diags)) {
        lz_text_printf(out, "lazzi: stopped after %d errors\n", LZ_DIAGS_MAX);
    }
}

void lz_diags_format(const lz_diags *diags, lz_text *out)
{
    write_diags(diags, false, out);
}

void lz_diags_show(const lz_diags *diags, lz_text *out)
{
    write_diags(diags, true, out);
}

void lz_diags_free(lz_diags *diags)
{
    for (uint32_t i = 0; i < diags->list.count; i++) {
        free_diag(&diags->list.items[i]);
    }
    LZ_FREE(&diags->list);
    *diags = (lz_diags){0};
}
