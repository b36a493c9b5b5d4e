#include "author/template.h"

#include "base/embedded.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern const lz_embedded_file lz_template_files[];

// YAML and the story language quote text alike.
static void add_value(lz_text *out, const char *mark, const char *name)
{
    lz_text value = {0};
    lz_text_add(&value, name);
    if (strncmp(mark, "@TITLE@", strlen("@TITLE@")) == 0) {
        value.items[0] = (char)toupper((unsigned char)value.items[0]);
        for (char *at = value.items; at < value.items + value.count; at++) {
            if (*at == '_' || *at == '-') {
                *at = ' ';
            }
        }
    } else {
        lz_text_add(&value, strncmp(mark, "@ABL@", strlen("@ABL@")) == 0 ? ".abl" : ".play");
    }
    lz_text_add_quoted(out, lz_text_string(&value));
    LZ_FREE(&value);
}

static lz_text fill_in(const char *text, const char *name)
{
    lz_text filled = {0};
    for (const char *mark = strchr(text, '@'); mark != NULL; mark = strchr(text, '@')) {
        lz_text_add_bytes(&filled, text, (size_t)(mark - text));
        add_value(&filled, mark, name);
        text = mark + strcspn(mark + 1, "@") + 2;
    }
    lz_text_add(&filled, text);
    return filled;
}

static lz_text path_of(const char *folder, const char *name, const lz_embedded_file *file)
{
    lz_text path = {0};
    lz_text_printf(&path, "%s/%s%s", folder, name, strchr(file->name, '.'));
    return path;
}

static bool write_new_file(const char *path, const char *text, lz_diags *diags)
{
    FILE *file = fopen(path, "wx");
    bool written = file != NULL && fputs(text, file) != EOF;
    written = file != NULL && fclose(file) == 0 && written;
    if (!written && errno == EEXIST) {
        lz_diags_error(diags, (lz_span){0}, "'%s' exists already; choose another name", path);
    } else if (!written) {
        lz_diags_error(diags, (lz_span){0}, "cannot write '%s': %s", path, strerror(errno));
    }
    if (!written && file != NULL) {
        unlink(path);
    }
    return written;
}

bool lz_template_write(const char *folder, const char *name, lz_diags *diags)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        lz_diags_error(diags, (lz_span){0}, "cannot make the folder '%s': %s", folder,
                       strerror(errno));
        return false;
    }
    size_t count = 0;
    bool written = true;
    while (written && lz_template_files[count].name != NULL) {
        lz_text path = path_of(folder, name, &lz_template_files[count]);
        lz_text text = fill_in(lz_template_files[count].text, name);
        written = write_new_file(lz_text_string(&path), lz_text_string(&text), diags);
        count += written;
        LZ_FREE(&path);
        LZ_FREE(&text);
    }
    while (!written && count > 0) {
        lz_text path = path_of(folder, name, &lz_template_files[--count]);
        unlink(lz_text_string(&path));
        LZ_FREE(&path);
    }
    return written;
}
