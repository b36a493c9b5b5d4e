#include "command.h"

#include "base/numbers.h"
#include "bus/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

lz_exit lz_command_error(const char *format, ...)
{
    lz_diags diags = {0};
    va_list arguments;
    va_start(arguments, format);
    lz_diags_add(&diags, true, (lz_span){0}, format, arguments);
    va_end(arguments);
    lz_command_report(&diags);
    return LZ_EXIT_BAD_INPUT;
}

bool lz_command_report(lz_diags *diags)
{
    bool clean = diags->errors == 0;
    lz_text text = {0};
    lz_log log = lz_log_make("lazzi");
    if (log.format == LZ_LOG_PLAIN) {
        (isatty(STDERR_FILENO) ? lz_diags_show : lz_diags_format)(diags, &text);
        fputs(lz_text_string(&text), stderr);
    } else {
        lz_log_diags(&log, diags);
    }
    LZ_FREE(&text);
    lz_diags_free(diags);
    return clean;
}

const char *lz_flag_text(const lz_arguments *arguments, const char *name)
{
    for (uint32_t i = arguments->flags.count; i-- > 0;) {
        if (strcmp(arguments->flags.items[i].name, name) == 0) {
            return arguments->flags.items[i].value;
        }
    }
    return NULL;
}

bool lz_flag_number(const lz_arguments *arguments, const char *name, uint64_t least, uint64_t most,
                    uint64_t *value)
{
    const char *text = lz_flag_text(arguments, name);
    if (text != NULL && !lz_parse_whole(text, strlen(text), least, most, value)) {
        lz_command_error("--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                         name, least, most, text);
        return false;
    }
    return true;
}

bool lz_flags_apart(const lz_arguments *arguments, const char *first, const char *second)
{
    if (lz_flag_text(arguments, first) != NULL && lz_flag_text(arguments, second) != NULL) {
        lz_command_error("give one of --%s and --%s, not both", first, second);
        return false;
    }
    return true;
}
