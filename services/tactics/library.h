// Compiles ABL. A library never changes, so any number of characters and threads may share it.
#pragma once

#include "base/diags.h"
#include "tactics/value.h"

typedef struct lz_abl_library lz_abl_library;

/// An act, a predicate or a function.
typedef struct lz_abl_signature {
    const char *name;
    uint32_t count;
    lz_abl_type parameters[LZ_ABL_MAX_ARGUMENTS];
    lz_abl_type result; // For a predicate: boolean, or double if its facts have a number.
} lz_abl_signature;

/// What the host adds to the language. The runtime refers to each by its position here.
typedef struct lz_abl_vocabulary {
    bool one_entity; // Merges every `behaving_entity` into one, as a story wants.
    const lz_abl_signature *acts;
    uint32_t act_count;
    /// Numbered as in facts; they take things and doubles. One named "knows p" or "knows ~p" is
    /// written `knows(First, p(Rest))`.
    const lz_abl_signature *predicates;
    uint32_t predicate_count;
    const lz_abl_signature *functions; // Their results are booleans, numbers, things or void.
    uint32_t function_count;
    const char *const *kinds; // Names for the type of things.
    uint32_t kind_count;
    uint32_t character_kind; // Parameters of this kind make up a team that is not spelt out.

    /// Returns the thing with this name, or LZ_NONE. Without it, the things are the entities.
    uint32_t (*find_thing)(const void *context, const char *name);
    const void *context;
} lz_abl_vocabulary;

/// Compiles the sources together, keeping no pointer into its arguments. `vocabulary` may be NULL.
/// The caller owns the result. On bad input, returns NULL and adds the reasons to `diags`.
lz_abl_library *lz_abl_compile(const lz_source *const *sources, uint32_t count,
                               const lz_abl_vocabulary *vocabulary, lz_diags *diags);

/// Frees the library and sets `*library` to NULL. Does nothing if it is NULL already.
void lz_abl_library_destroy(lz_abl_library **library);

/// Entities are numbered in order of appearance. Code that names none makes one, `Agent`.
uint32_t lz_abl_entity_count(const lz_abl_library *library);
const char *lz_abl_entity_name(const lz_abl_library *library, uint32_t entity);

/// The vocabulary's acts come first, and then those that the code registers.
uint32_t lz_abl_act_count(const lz_abl_library *library);
const char *lz_abl_act_name(const lz_abl_library *library, uint32_t act);

/// Whether any code reads beliefs of the predicate.
bool lz_abl_tests_predicate(const lz_abl_library *library, uint32_t predicate);

/// Whether a character could be started on a goal of this name with these types of argument.
bool lz_abl_has_goal(const lz_abl_library *library, const char *name, const lz_abl_type *types,
                     uint32_t count);

/// Whether the characters do anything before they are given a goal.
bool lz_abl_has_initial_tree(const lz_abl_library *library);
