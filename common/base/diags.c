#include "base/diags.h"

#include <string.h>

// Messages quote the input, which can be one enormous token.
enum {
    MESSAGE_MAX = 2000
};

void lz_diags_add(lz_diags *diags, bool is_error, lz_span span, const char *format,
                  va_list arguments)
{
    uint32_t *count = is_error ? &diags->errors : &diags->warnings;
    if (++*count > LZ_DIAGS_MAX) {
        return;
    }
    lz_text message = {0};
    lz_text_vprintf(&message, format, arguments);
    if (message.count > MESSAGE_MAX) {
        message.count = (uint32_t)lz_utf8_clip(message.items, message.count, MESSAGE_MAX);
        lz_text_add(&message, "...");
    }
    lz_diag diag = {.is_error = is_error, .message = lz_copy_string(lz_text_string(&message))};
    if (span.source != NULL) {
        diag.file = lz_copy_string(span.source->name);
        diag.line = lz_span_line(span);
        diag.column = lz_span_column(span);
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

void lz_diags_tidy(lz_diags *diags)
{
    LZ_SORT(&diags->list, compare_diags);
    for (uint32_t i = diags->list.count; i-- > 1;) {
        lz_diag *diag = &diags->list.items[i];
        if (compare_diags(diag, diag - 1) == 0) {
            free(diag->file);
            free(diag->message);
            LZ_REMOVE(&diags->list, i);
        }
    }
}

void lz_diags_format(const lz_diags *diags, lz_text *out)
{
    for (uint32_t i = 0; i < diags->list.count; i++) {
        const lz_diag *diag = &diags->list.items[i];
        if (diag->file != NULL) {
            lz_text_printf(out, "%s:%u:%u: ", diag->file, diag->line, diag->column);
        } else {
            lz_text_add(out, "lazzi: ");
        }
        lz_text_printf(out, "%s: %s\n", diag->is_error ? "error" : "warning", diag->message);
    }
    if (lz_diags_full(diags)) {
        lz_text_printf(out, "lazzi: stopped after %d errors\n", LZ_DIAGS_MAX);
    }
}

void lz_diags_free(lz_diags *diags)
{
    for (uint32_t i = 0; i < diags->list.count; i++) {
        free(diags->list.items[i].file);
        free(diags->list.items[i].message);
    }
    LZ_FREE(&diags->list);
    *diags = (lz_diags){0};
}
