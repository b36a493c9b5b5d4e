// What the clients of a load test do and follow.
#pragma once

#include "story/story.h"

#include <jansson.h>

typedef struct lz_repertoire {
    json_t *acts;   // `do` requests, sent in turn.
    json_t *topics; // Prefixes, with no repeats.
} lz_repertoire;

lz_repertoire lz_repertoire_make(void);

/// Adds an act written as in a story: "wave(player, mayor)". Returns false after reporting if a
/// client could not do it.
bool lz_repertoire_add_act(lz_repertoire *repertoire, const lz_story *story, const char *call,
                           lz_diags *diags);

/// Returns false if the prefix is not UTF-8.
bool lz_repertoire_add_topic(lz_repertoire *repertoire, const char *prefix);

/// If no acts were added, takes those of the scenario named `bench`, or else of the first that has
/// any. If no topics were, follows the named characters. Either way it follows its own acts.
void lz_repertoire_complete(lz_repertoire *repertoire, const lz_story *story);

void lz_repertoire_free(lz_repertoire *repertoire);
