// Changes text a word or a line at a time. Most changes of single bytes stop at a syntax error,
// while these leave a story or a line of JSON that gets further in.
#include "base/random.h"
#include "fuzz.h"

#include <ctype.h>

typedef struct stretch {
    size_t start;
    size_t end;
} stretch;

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '?';
}

static bool is_in_line(char byte)
{
    return byte != '\n';
}

static stretch pick(const char *text, size_t length, bool (*is_inside)(char byte), lz_rng *dice)
{
    size_t at = lz_rng_below(dice, (uint32_t)length);
    while (at < length && !is_inside(text[at])) {
        at++;
    }
    stretch found = {at, at};
    while (found.start > 0 && is_inside(text[found.start - 1])) {
        found.start--;
    }
    while (found.end < length && is_inside(text[found.end])) {
        found.end++;
    }
    return found;
}

static void widen_to_quotes(const char *text, size_t length, stretch *word)
{
    if (word->start > 0 && text[word->start - 1] == '"' && word->end < length &&
        text[word->end] == '"') {
        *word = (stretch){word->start - 1, word->end + 1};
    }
}

void lz_fuzz_mutate(const char *text, size_t length, uint32_t seed, lz_text *out)
{
    static const char *const extremes[] = {
        "0",       "1",        "-1",         "0.001",      "64",         "65536",
        "1000000", "-1000000", "2147483647", "4294967294", "4294967295", "9223372036854775807",
        "1e300",   "null",     "true",       "[]",         "{}",         "[[]]",
        "\"\"",    "_",        "Self"};
    lz_rng dice = lz_rng_stream(seed, "fuzz", "mutate");
    uint32_t way = lz_rng_below(&dice, 8);
    bool by_line = way < 2;
    stretch old = pick(text, length, by_line ? is_in_line : is_in_word, &dice);
    stretch other = pick(text, length, by_line ? is_in_line : is_in_word, &dice);
    if (way == 2 || way == 3) {
        widen_to_quotes(text, length, &old);
    }
    lz_text_add_bytes(out, text, old.start);
    if (way == 2 || way == 3) {
        lz_text_add(out, extremes[lz_rng_below(&dice, LZ_COUNT(extremes))]);
    } else if (way > 0) {
        lz_text_add_bytes(out, text + other.start, other.end - other.start);
        lz_text_add(out, by_line ? "\n" : "");
    }
    size_t rest = way == 1 ? old.start : old.end;
    lz_text_add_bytes(out, text + rest, length - rest);
}
