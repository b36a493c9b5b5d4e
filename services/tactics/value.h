// The types and values of ABL, as its compiler, its runtime and their host all see them.
#pragma once

#include "facts/term.h"

typedef uint32_t lz_abl_type;

/// The numeric types come in the order in which Java widens them.
enum {
    LZ_ABL_NULL,
    LZ_ABL_BOOLEAN,
    LZ_ABL_INT,
    LZ_ABL_LONG,
    LZ_ABL_FLOAT,
    LZ_ABL_DOUBLE,
    LZ_ABL_THING,  // One of the host's objects, or an entity.
    LZ_ABL_RANDOM, // Holds nothing: every `Random` draws from its character's stream.
    LZ_ABL_VOID,
    LZ_ABL_UNKNOWN, // The type of code with a mistake in it. It fits anywhere.
    LZ_ABL_STRING,
    LZ_ABL_LIST,
    LZ_ABL_WME, // A WME class is this plus the number of the class.
};

enum {
    LZ_ABL_MAX_ARGUMENTS = 16,
    LZ_ABL_MAX_TEAM = 16,
};

typedef struct lz_abl_object lz_abl_object;

/// A zeroed value is `null`.
typedef struct lz_abl_value {
    lz_abl_type type; // Plain LZ_ABL_WME for a WME of any class.
    union {
        int64_t whole; // Booleans and things too.
        double real;
        lz_abl_object *object;
    };
} lz_abl_value;

static inline lz_abl_value lz_abl_whole(lz_abl_type type, int64_t whole)
{
    return (lz_abl_value){.type = type, .whole = whole};
}

static inline lz_abl_value lz_abl_real(lz_abl_type type, double real)
{
    return (lz_abl_value){.type = type, .real = real};
}

static inline lz_abl_value lz_abl_boolean(bool truth)
{
    return lz_abl_whole(LZ_ABL_BOOLEAN, truth);
}

static inline bool lz_abl_is_number(lz_abl_type type)
{
    return type >= LZ_ABL_INT && type <= LZ_ABL_DOUBLE;
}

static inline bool lz_abl_is_real(lz_abl_type type)
{
    return type == LZ_ABL_FLOAT || type == LZ_ABL_DOUBLE;
}

/// What a variable holds before it is set: zero, false or null.
static inline lz_abl_value lz_abl_zero(lz_abl_type type)
{
    return lz_abl_whole(type <= LZ_ABL_DOUBLE ? type : LZ_ABL_NULL, 0);
}

/// Casts between numeric types as Java does, and leaves any other value alone.
lz_abl_value lz_abl_convert(lz_abl_value value, lz_abl_type type);

/// A thing or a number as the argument of a term. Anything else is LZ_NOTHING.
lz_value lz_abl_to_argument(lz_abl_value value);

/// A thing, a double or null.
lz_abl_value lz_abl_from_argument(lz_value argument);
