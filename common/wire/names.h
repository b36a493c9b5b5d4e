// The names that clients have given to spare characters. The story never changes, so actors know a
// spare only as "spare#7", and the stage puts the given name in its place in all that goes out.
// Functions that only read take NULL for no names. A zeroed value is empty and ready.
#pragma once

#include "base/table.h"
#include "story/story.h"

#include <jansson.h>

typedef struct lz_names {
    LZ_ARRAY(char *) given; // By spare, each NULL or a name.
    lz_table by_hash;
} lz_names;

/// Gives a spare a name that is free, or with NULL takes its name away.
void lz_names_give(lz_names *names, const lz_story *story, uint32_t object, const char *name);

/// The object that clients know by this name, or LZ_NONE.
uint32_t lz_names_find(const lz_names *names, const lz_story *story, const char *name,
                       size_t length);

/// The name by which clients know any object.
const char *lz_names_get(const lz_names *names, const lz_story *story, uint32_t object);

/// These two put the given names in place: in a text from `start` on, or in every string within a
/// list or map.
void lz_names_fill_text(const lz_names *names, lz_text *text, uint32_t start);
void lz_names_fill(const lz_names *names, json_t *document);

/// Notes in a request which of its words are given names, for an actor that is to answer it.
void lz_names_annotate(const lz_names *names, const lz_story *story, json_t *request);

/// For that actor: the object that a word of the request names, or LZ_NONE.
uint32_t lz_names_find_for(const json_t *request, const lz_story *story, const char *name,
                           size_t length);

/// Likewise, all the names that the request uses.
lz_names lz_names_used_by(const json_t *request, const lz_story *story);

void lz_names_free(lz_names *names);
