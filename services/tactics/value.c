#include "tactics/value.h"

#include <math.h>

static int64_t saturate(double real, int64_t least, int64_t most)
{
    if (isnan(real)) {
        return 0;
    }
    return real <= (double)least ? least : real >= (double)most ? most : (int64_t)real;
}

lz_abl_value lz_abl_convert(lz_abl_value value, lz_abl_type type)
{
    if (!lz_abl_is_number(value.type)) {
        return value;
    }
    bool real = lz_abl_is_real(value.type);
    switch (type) {
    case LZ_ABL_INT:
        return lz_abl_whole(type, real ? saturate(value.real, INT32_MIN, INT32_MAX)
                                       : (int32_t)(uint32_t)value.whole);
    case LZ_ABL_LONG:
        return lz_abl_whole(type, real ? saturate(value.real, INT64_MIN, INT64_MAX) : value.whole);
    case LZ_ABL_FLOAT:
        return lz_abl_real(type, real ? (float)value.real : (float)value.whole);
    case LZ_ABL_DOUBLE:
        return lz_abl_real(type, real ? value.real : (double)value.whole);
    default:
        return value;
    }
}

lz_value lz_abl_to_argument(lz_abl_value value)
{
    if (!lz_abl_is_number(value.type)) {
        return value.type == LZ_ABL_THING ? lz_object_value((uint32_t)value.whole) : LZ_NOTHING;
    }
    double thousandths = round(lz_abl_convert(value, LZ_ABL_DOUBLE).real * LZ_NUMBER_ONE);
    return lz_number_value(saturate(thousandths, INT32_MIN, INT32_MAX));
}

lz_abl_value lz_abl_from_argument(lz_value argument)
{
    if (lz_value_is_number(argument)) {
        return lz_abl_real(LZ_ABL_DOUBLE, lz_value_number(argument) / (double)LZ_NUMBER_ONE);
    }
    return argument == LZ_NOTHING ? lz_abl_zero(LZ_ABL_THING)
                                  : lz_abl_whole(LZ_ABL_THING, lz_value_object(argument));
}
