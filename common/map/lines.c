#include "map/lines.h"

#include "base/lexer.h"
#include "base/numbers.h"

#include <string.h>

enum {
    QUOTED_MAX = 40
};

lz_span lz_line_at(const lz_source *source, uint32_t index)
{
    uint32_t start =
        index < source->line_starts.count ? source->line_starts.items[index] : source->length;
    return (lz_span){source, start, (uint32_t)strcspn(source->text + start, "\n")};
}

lz_span lz_line_take_word(lz_span *line)
{
    const char *text = line->source->text;
    uint32_t end = line->offset + line->length;
    uint32_t start = line->offset;
    while (start < end && lz_space_length(text + start) > 0) {
        start += lz_space_length(text + start);
    }
    uint32_t stop = start;
    while (stop < end && lz_space_length(text + stop) == 0) {
        stop++;
    }
    *line = (lz_span){line->source, stop, end - stop};
    return (lz_span){line->source, start, stop - start};
}

bool lz_line_is_blank(lz_span line)
{
    return lz_line_take_word(&line).length == 0;
}

bool lz_span_is(lz_span span, const char *text)
{
    return span.length == strlen(text) && memcmp(lz_span_text(span), text, span.length) == 0;
}

bool lz_line_take_number(lz_span *line, const char *wanted, uint32_t least, uint32_t most,
                         uint32_t *number, lz_diags *diags)
{
    lz_span word = lz_line_take_word(line);
    uint64_t value = 0;
    if (lz_parse_whole(lz_span_text(word), word.length, least, most, &value)) {
        *number = (uint32_t)value;
        return true;
    }
    if (word.length == 0) {
        lz_diags_error(diags, word, "expected %s, found the end of the line", wanted);
    } else {
        lz_diags_error(diags, word, "expected %s from %u to %u, found '%.*s'", wanted, least, most,
                       (int)lz_utf8_clip(lz_span_text(word), word.length, QUOTED_MAX),
                       lz_span_text(word));
    }
    return false;
}
