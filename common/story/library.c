#include "story/library.h"

#include "base/embedded.h"
#include "base/text.h"

#include <string.h>

extern const lz_embedded_file lz_library_files[];

static const char prefix[] = "lazzi:";

bool lz_library_names(const char *path)
{
    return strncmp(path, prefix, strlen(prefix)) == 0;
}

lz_source *lz_library_read(const char *path, lz_span wanted_at, lz_diags *diags)
{
    for (const lz_embedded_file *file = lz_library_files; file->name != NULL; file++) {
        if (strcmp(file->name, path + strlen(prefix)) == 0) {
            return lz_source_create(path, file->text, file->length, diags);
        }
    }
    lz_text known = {0};
    for (const lz_embedded_file *file = lz_library_files; file->name != NULL; file++) {
        lz_text_printf(&known, "%s'%s%s'", known.count > 0 ? ", " : "", prefix, file->name);
    }
    lz_diags_error(diags, wanted_at, "'%s' is not in the library, which has %s", path,
                   lz_text_string(&known));
    LZ_FREE(&known);
    return NULL;
}
