#include "argument/decimal.h"

#include <string.h>

static const char DIGITS[] = "0123456789";

void lz_decimal_write(bool negative, const char *digits, size_t length, lz_text *out)
{
    if (memchr(digits, '.', length) != NULL) {
        while (digits[length - 1] == '0') {
            length--;
        }
        length -= digits[length - 1] == '.';
    }
    while (length > 1 && digits[0] == '0' && digits[1] != '.') {
        digits++;
        length--;
    }
    lz_text_add(out, negative && (length > 1 || digits[0] != '0') ? "-" : "");
    lz_text_add_bytes(out, digits, length);
}

bool lz_decimal_is_canonical(const char *string)
{
    const char *digits = string + (*string == '-');
    size_t whole = strspn(digits, DIGITS);
    if (whole == 0 || (whole > 1 && digits[0] == '0') || strcmp(string, "-0") == 0) {
        return false;
    }
    if (digits[whole] != '.') {
        return digits[whole] == '\0';
    }
    const char *fraction = digits + whole + 1;
    size_t places = strspn(fraction, DIGITS);
    return places > 0 && fraction[places] == '\0' && fraction[places - 1] != '0';
}

int lz_decimal_order(const char *left, const char *right)
{
    if (*left == '-' && *right == '-') {
        return lz_decimal_order(right + 1, left + 1);
    }
    if (*left == '-' || *right == '-') {
        return *left == '-' ? -1 : 1;
    }
    int order = lz_order((int64_t)strcspn(left, "."), (int64_t)strcspn(right, "."));
    return order != 0 ? order : lz_order(strcmp(left, right), 0);
}
