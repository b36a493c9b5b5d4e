#include "base/numbers.h"

bool lz_parse_whole(const char *text, size_t length, uint64_t least, uint64_t most, uint64_t *value)
{
    uint64_t number = 0;
    for (size_t i = 0; i < length; i++) {
        uint64_t digit = (uint64_t)(text[i] - '0');
        if (digit > 9 || number > (UINT64_MAX - digit) / 10) {
            return false;
        }
        number = number * 10 + digit;
    }
    if (length == 0 || number < least || number > most) {
        return false;
    }
    *value = number;
    return true;
}
