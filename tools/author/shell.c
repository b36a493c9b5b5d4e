#include "author/shell.h"

#include <ctype.h>
#include <string.h>

void lz_shell_add_operand(lz_text *out, const char *word)
{
    bool is_plain = *word != '\0';
    for (const char *at = word; *at != '\0'; at++) {
        is_plain &= isalnum((unsigned char)*at) || strchr("_-./:+,", *at) != NULL;
    }
    lz_text_printf(out, "%s%s", *word == '-' ? "./" : "", is_plain ? "" : "'");
    for (const char *at = word; *at != '\0'; at++) {
        lz_text_add(out, *at == '\'' ? "'\\'" : "");
        lz_text_add_bytes(out, at, 1);
    }
    lz_text_add(out, is_plain ? "" : "'");
}
