// Reads a .play file, with all that it includes, into a story.
#pragma once

#include "story/story.h"

enum {
    LZ_BUNDLE_FILES_MAX = 256
};

/// The files of one story, the main one first. Workers get them from the stage, so that machines
/// share no files. A zeroed bundle is empty and ready.
typedef struct lz_bundle {
    LZ_ARRAY(lz_source *) sources;
    bool reads_files; // Whether a file that is not here yet is looked for on disk.
    /// If set, files in memory to look among instead. Only those that are reached are copied.
    const struct lz_bundle *shelf;
} lz_bundle;

/// The source of that name if it is here already, or NULL.
const lz_source *lz_bundle_find(const lz_bundle *bundle, const char *path);

/// Returns the source of that name, which the bundle owns, or NULL after reporting at `wanted_at`.
const lz_source *lz_bundle_open(lz_bundle *bundle, const char *path, lz_span wanted_at,
                                lz_diags *diags);

/// Adds a file from memory. Returns false after reporting if it is not text.
bool lz_bundle_add(lz_bundle *bundle, const char *name, const char *text, size_t length,
                   lz_diags *diags);

/// The name of the file that `lz_bundle_make_external` adds.
#define LZ_EXTERNAL_MARK "lazzi:external"

/// Makes the story's world external whatever its files say, as a cluster file can. Call it after
/// the main file is in. The mark is one more file, so it goes wherever the bundle does.
void lz_bundle_make_external(lz_bundle *bundle, lz_diags *diags);
bool lz_bundle_is_external(const lz_bundle *bundle);

void lz_bundle_free(lz_bundle *bundle);

/// Compiles the bundle's first file. The bundle must outlive the story. Unless `crowd_size` is
/// LZ_NONE, the story's crowds are scaled to that many members in all. On bad input, returns NULL
/// and adds every mistake to `diags`.
lz_story *lz_story_compile(lz_bundle *bundle, uint32_t crowd_size, lz_diags *diags);

/// The same, but on bad input returns what could be read. Such a story cannot run; its names serve
/// to look for mistakes in its ABL and Lua too.
lz_story *lz_story_draft(lz_bundle *bundle, uint32_t crowd_size, lz_diags *diags);
