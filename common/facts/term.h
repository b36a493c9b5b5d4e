// The one vocabulary: values, and the ground terms made of them. Facts, actions and goals are all
// terms. They hold only 32-bit words, so they are copied, compared and sent as they are.
#pragma once

#include "base/words.h"

#include <stdbool.h>

enum {
    LZ_ARITY_MAX = 6,
    LZ_NUMBER_ONE = 1000, // Numbers are kept in thousandths.
    LZ_NUMBER_MAX = 1000000 * LZ_NUMBER_ONE,
};

/// An object of the story, a number, or LZ_NOTHING.
typedef uint32_t lz_value;

#define LZ_NOTHING 0U

static inline lz_value lz_object_value(uint32_t object)
{
    return (object + 1) << 1;
}

/// Numbers beyond the range stop at its ends.
static inline lz_value lz_number_value(int64_t thousandths)
{
    int64_t kept = thousandths > LZ_NUMBER_MAX    ? LZ_NUMBER_MAX
                   : thousandths < -LZ_NUMBER_MAX ? -LZ_NUMBER_MAX
                                                  : thousandths;
    return (uint32_t)(kept + LZ_NUMBER_MAX) << 1 | 1;
}

static inline bool lz_value_is_number(lz_value value)
{
    return (value & 1) != 0;
}

/// The value's object, or LZ_NONE if it is not one.
static inline uint32_t lz_value_object(lz_value value)
{
    return lz_value_is_number(value) ? LZ_NONE : (value >> 1) - 1;
}

/// The value's number in thousandths, or 0 if it is not one.
static inline int32_t lz_value_number(lz_value value)
{
    return lz_value_is_number(value) ? (int32_t)(value >> 1) - LZ_NUMBER_MAX : 0;
}

/// `head` is a relation for a fact, and an index into the story for an action or a goal.
/// Unused arguments are LZ_NOTHING. A quantity such as `fame(x) = 3` has its number last.
typedef struct lz_term {
    uint32_t head;
    lz_value args[LZ_ARITY_MAX];
} lz_term;

enum {
    LZ_TERM_WORDS = 1 + LZ_ARITY_MAX
};

typedef LZ_ARRAY(lz_term) lz_terms;

/// A relation is a predicate with a sign: `p` or `~p`.
static inline uint32_t lz_relation(uint32_t predicate, bool negated)
{
    return predicate << 1 | (negated ? 1 : 0);
}

static inline uint32_t lz_relation_predicate(uint32_t relation)
{
    return relation >> 1;
}

static inline bool lz_relation_negated(uint32_t relation)
{
    return (relation & 1) != 0;
}

static inline uint32_t lz_relation_opposite(uint32_t relation)
{
    return relation ^ 1;
}

/// Orders by head, then by each argument.
static inline int lz_term_compare(const lz_term *left, const lz_term *right)
{
    if (left->head != right->head) {
        return left->head < right->head ? -1 : 1;
    }
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        if (left->args[i] != right->args[i]) {
            return left->args[i] < right->args[i] ? -1 : 1;
        }
    }
    return 0;
}

static inline bool lz_term_equal(const lz_term *left, const lz_term *right)
{
    return lz_term_compare(left, right) == 0;
}

/// Whether `term` has the head of `wanted` and each of its arguments that is not LZ_NOTHING.
bool lz_term_fits(const lz_term *term, const lz_term *wanted);

void lz_terms_sort_unique(lz_terms *terms);

void lz_words_put_term(lz_words *words, const lz_term *term);
lz_term lz_read_term(lz_reader *reader);

/// Writes the count and then the terms.
void lz_words_put_terms(lz_words *words, const lz_terms *terms);

/// Replaces the content of `terms`.
void lz_read_terms(lz_reader *reader, lz_terms *terms);
