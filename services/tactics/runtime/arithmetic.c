// Java's operators: whole numbers wrap, and a float is rounded after each operation.
#include "tactics/runtime/runtime.h"

#include <math.h>
#include <string.h>

bool lz_abl_same(lz_abl_value left, lz_abl_value right)
{
    if (left.type != right.type) {
        return false;
    }
    if (left.type == LZ_ABL_STRING) {
        return strcmp(lz_abl_string_bytes(left.object), lz_abl_string_bytes(right.object)) == 0;
    }
    return left.type < LZ_ABL_STRING ? left.whole == right.whole : left.object == right.object;
}

static bool in_order(lz_abl_operation comparison, int order)
{
    switch (comparison) {
    case LZ_ABL_EQUAL:
        return order == 0;
    case LZ_ABL_UNEQUAL:
        return order != 0;
    case LZ_ABL_LESS:
        return order < 0;
    case LZ_ABL_AT_MOST:
        return order <= 0;
    case LZ_ABL_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}

static bool compare_numbers(lz_abl_operation comparison, lz_abl_value left, lz_abl_value right)
{
    lz_abl_type wider = left.type > right.type ? left.type : right.type;
    if (!lz_abl_is_real(wider)) {
        return in_order(comparison, lz_order(left.whole, right.whole));
    }
    double first = lz_abl_convert(left, wider).real;
    double second = lz_abl_convert(right, wider).real;
    return isunordered(first, second) ? comparison == LZ_ABL_UNEQUAL
                                      : in_order(comparison, (first > second) - (first < second));
}

bool lz_abl_compare(const lz_abl_character *character, lz_abl_operation comparison,
                    lz_abl_value left, lz_abl_value right)
{
    if (lz_abl_is_number(left.type) && lz_abl_is_number(right.type)) {
        return compare_numbers(comparison, left, right);
    }
    if (left.type != right.type) {
        return comparison == LZ_ABL_UNEQUAL;
    }
    if (left.type == LZ_ABL_STRING) {
        return in_order(comparison, strcmp(lz_abl_string_bytes(left.object),
                                           lz_abl_string_bytes(right.object)));
    }
    bool equal = left.type == LZ_ABL_WME ? lz_abl_identity(character, left.object) ==
                                               lz_abl_identity(character, right.object)
                                         : lz_abl_same(left, right);
    return comparison == (equal ? LZ_ABL_EQUAL : LZ_ABL_UNEQUAL);
}

static double calculate_real(lz_abl_operation operation, double left, double right)
{
    switch (operation) {
    case LZ_ABL_ADD:
        return left + right;
    case LZ_ABL_SUBTRACT:
        return left - right;
    case LZ_ABL_MULTIPLY:
        return left * right;
    case LZ_ABL_DIVIDE:
        return left / right;
    default:
        return fmod(left, right);
    }
}

static uint64_t calculate_bits(lz_abl_operation operation, bool is_long, int64_t left,
                               int64_t right)
{
    uint64_t first = (uint64_t)left;
    uint64_t second = (uint64_t)right;
    uint64_t distance = second & (is_long ? 63 : 31);
    switch (operation) {
    case LZ_ABL_ADD:
        return first + second;
    case LZ_ABL_SUBTRACT:
        return first - second;
    case LZ_ABL_MULTIPLY:
        return first * second;
    case LZ_ABL_DIVIDE:
        return right == -1 ? 0 - first : (uint64_t)(left / right);
    case LZ_ABL_REMAINDER:
        return right == -1 ? 0 : (uint64_t)(left % right);
    case LZ_ABL_BIT_AND:
        return first & second;
    case LZ_ABL_BIT_OR:
        return first | second;
    case LZ_ABL_BIT_XOR:
        return first ^ second;
    case LZ_ABL_SHIFT_LEFT:
        return first << distance;
    case LZ_ABL_SHIFT_RIGHT:
        return left < 0 ? ~(~first >> distance) : first >> distance;
    default:
        return (is_long ? first : (uint32_t)first) >> distance;
    }
}

lz_abl_value lz_abl_calculate(lz_abl_context *context, const lz_abl_code *code, lz_abl_value left,
                              lz_abl_value right)
{
    lz_abl_operation operation = code->operation;
    if (lz_abl_is_real(code->type)) {
        return lz_abl_round_to(code->type, calculate_real(operation, left.real, right.real));
    }
    if ((operation == LZ_ABL_DIVIDE || operation == LZ_ABL_REMAINDER) && right.whole == 0) {
        return lz_abl_fail(context, code->span, "division by zero");
    }
    bool is_long = code->type == LZ_ABL_LONG;
    uint64_t bits = calculate_bits(operation, is_long, left.whole, right.whole);
    return lz_abl_whole(code->type, is_long ? (int64_t)bits : (int32_t)(uint32_t)bits);
}

lz_abl_value lz_abl_round_to(lz_abl_type type, double real)
{
    // Processors disagree about the bits of a NaN, and those would reach snapshots.
    return lz_abl_real(type, isnan(real) ? NAN : type == LZ_ABL_FLOAT ? (float)real : real);
}
