// The planner's numbers: fixed point with six decimal places, the same on every machine.
// Arithmetic on an undefined amount, overflow and division by zero all give LZ_AMOUNT_UNDEFINED.
#pragma once

#include "base/text.h"

typedef int64_t lz_amount;

#define LZ_AMOUNT_ONE INT64_C(1000000)
#define LZ_AMOUNT_UNDEFINED INT64_MIN

static inline lz_amount lz_amount_add(lz_amount left, lz_amount right)
{
    lz_amount sum = 0;
    bool defined = left != LZ_AMOUNT_UNDEFINED && right != LZ_AMOUNT_UNDEFINED &&
                   !__builtin_add_overflow(left, right, &sum);
    return defined ? sum : LZ_AMOUNT_UNDEFINED;
}

static inline lz_amount lz_amount_subtract(lz_amount left, lz_amount right)
{
    return right != LZ_AMOUNT_UNDEFINED ? lz_amount_add(left, -right) : right;
}

/// These two round towards zero.
lz_amount lz_amount_multiply(lz_amount left, lz_amount right);
lz_amount lz_amount_divide(lz_amount left, lz_amount right);

typedef enum lz_amount_reading {
    LZ_AMOUNT_EXACT,
    LZ_AMOUNT_ROUNDED,
    LZ_AMOUNT_TOO_LARGE,
    LZ_AMOUNT_NOT_A_NUMBER,
} lz_amount_reading;

/// Reads a decimal number, which may have a sign, a fraction and an exponent.
lz_amount_reading lz_amount_parse(const char *text, lz_amount *amount);

/// Adds the shortest decimal form of a defined amount.
void lz_amount_format(lz_amount amount, lz_text *out);
