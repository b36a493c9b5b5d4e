#include "story/compile.h"
#include "story/library.h"

#include <string.h>

const lz_source *lz_bundle_find(const lz_bundle *bundle, const char *path)
{
    for (uint32_t i = 0; i < bundle->sources.count; i++) {
        if (strcmp(bundle->sources.items[i]->name, path) == 0) {
            return bundle->sources.items[i];
        }
    }
    return NULL;
}

const lz_source *lz_bundle_open(lz_bundle *bundle, const char *path, lz_span wanted_at,
                                lz_diags *diags)
{
    const lz_source *found = lz_bundle_find(bundle, path);
    if (found != NULL) {
        return found;
    }
    found = bundle->shelf != NULL ? lz_bundle_find(bundle->shelf, path) : NULL;
    if (found == NULL && !bundle->reads_files && !lz_library_names(path)) {
        lz_diags_error(diags, wanted_at, "'%s' is not among the story's files", path);
        return NULL;
    }
    if (bundle->sources.count == LZ_BUNDLE_FILES_MAX) {
        lz_diags_error(diags, wanted_at, "a story may have at most %d files", LZ_BUNDLE_FILES_MAX);
        return NULL;
    }
    lz_source *source = lz_library_names(path) ? lz_library_read(path, wanted_at, diags)
                        : found != NULL ? lz_source_create(path, found->text, found->length, diags)
                                        : lz_source_read(path, wanted_at, diags);
    if (source != NULL) {
        LZ_PUSH(&bundle->sources, source);
    }
    return source;
}

bool lz_bundle_add(lz_bundle *bundle, const char *name, const char *text, size_t length,
                   lz_diags *diags)
{
    lz_source *source = lz_source_create(name, text, length, diags);
    if (source != NULL) {
        LZ_PUSH(&bundle->sources, source);
    }
    return source != NULL;
}

void lz_bundle_make_external(lz_bundle *bundle, lz_diags *diags)
{
    static const char text[] = "world external.\n";
    lz_bundle_add(bundle, LZ_EXTERNAL_MARK, text, strlen(text), diags);
}

bool lz_bundle_is_external(const lz_bundle *bundle)
{
    bool marked = false;
    for (uint32_t i = 0; i < bundle->sources.count; i++) {
        marked |= strcmp(bundle->sources.items[i]->name, LZ_EXTERNAL_MARK) == 0;
    }
    return marked;
}

void lz_bundle_free(lz_bundle *bundle)
{
    for (uint32_t i = 0; i < bundle->sources.count; i++) {
        lz_source_destroy(&bundle->sources.items[i]);
    }
    LZ_FREE(&bundle->sources);
}
