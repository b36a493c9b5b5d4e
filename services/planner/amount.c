#include "planner/amount.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <string.h>

enum {
    PLACES = 6,
    LARGEST_EXPONENT = 999
};

__extension__ typedef __int128 wide;

static lz_amount narrow(wide value)
{
    return value > INT64_MIN && value <= INT64_MAX ? (lz_amount)value : LZ_AMOUNT_UNDEFINED;
}

lz_amount lz_amount_multiply(lz_amount left, lz_amount right)
{
    if (left == LZ_AMOUNT_UNDEFINED || right == LZ_AMOUNT_UNDEFINED) {
        return LZ_AMOUNT_UNDEFINED;
    }
    return narrow((wide)left * right / LZ_AMOUNT_ONE);
}

lz_amount lz_amount_divide(lz_amount left, lz_amount right)
{
    if (left == LZ_AMOUNT_UNDEFINED || right == LZ_AMOUNT_UNDEFINED || right == 0) {
        return LZ_AMOUNT_UNDEFINED;
    }
    return narrow((wide)left * LZ_AMOUNT_ONE / right);
}

static const char *skip_digits(const char *text)
{
    while (*text >= '0' && *text <= '9') {
        text++;
    }
    return text;
}

static bool read_exponent(const char *text, int64_t *exponent)
{
    if (*text != 'e' && *text != 'E') {
        return *text == '\0';
    }
    const char *digits = text + 1 + (text[1] == '-' || text[1] == '+');
    uint64_t size = 0;
    bool read = lz_parse_whole(digits, strlen(digits), 0, LARGEST_EXPONENT, &size);
    *exponent = text[1] == '-' ? -(int64_t)size : (int64_t)size;
    return read;
}

lz_amount_reading lz_amount_parse(const char *text, lz_amount *amount)
{
    const char *digits = text + (*text == '-' || *text == '+');
    const char *point = skip_digits(digits);
    const char *end = *point == '.' ? skip_digits(point + 1) : point;
    int64_t exponent = 0;
    if (end - digits == (*point == '.') || !read_exponent(end, &exponent)) {
        return LZ_AMOUNT_NOT_A_NUMBER;
    }
    wide value = 0;
    bool rounded = false;
    for (int64_t places = point - digits + exponent + PLACES; places > 0 || digits < end;
         places--) {
        digits += digits == point && digits < end;
        int digit = digits < end ? *digits++ - '0' : 0;
        value = places > 0 ? value * 10 + digit : value + (places == 0 && digit >= 5);
        rounded |= places <= 0 && digit != 0;
        if (value > INT64_MAX) {
            return LZ_AMOUNT_TOO_LARGE;
        }
    }
    *amount = (lz_amount)(*text == '-' ? -value : value);
    return rounded ? LZ_AMOUNT_ROUNDED : LZ_AMOUNT_EXACT;
}

void lz_amount_format(lz_amount amount, lz_text *out)
{
    int64_t size = amount < 0 ? -amount : amount;
    lz_text_printf(out, "%s%" PRId64, amount < 0 ? "-" : "", size / LZ_AMOUNT_ONE);
    int64_t fraction = size % LZ_AMOUNT_ONE;
    if (fraction != 0) {
        int places = PLACES;
        for (; fraction % 10 == 0; fraction /= 10) {
            places--;
        }
        lz_text_printf(out, ".%0*" PRId64, places, fraction);
    }
}
