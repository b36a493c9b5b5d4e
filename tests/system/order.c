#include "order.h"

#include "support/support.h"

#include <stdio.h>
#include <string.h>

void lz_assert_in_order(const char *text, ...)
{
    va_list parts;
    va_start(parts, text);
    const char *rest = text;
    const char *part = va_arg(parts, const char *);
    for (; part != NULL && strstr(rest, part) != NULL; part = va_arg(parts, const char *)) {
        rest = strstr(rest, part) + strlen(part);
    }
    va_end(parts);
    if (part != NULL) {
        fputs(text, stderr);
        fail_msg("'%s' does not follow the parts before it", part);
    }
}
