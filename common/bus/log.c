#include "bus/log.h"

#include <jansson.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    STAMP_BYTES = 40
};

static const char level_variable[] = "LAZZI_LOG_LEVEL";
static const char format_variable[] = "LAZZI_LOG_FORMAT";
static const char *const levels[LZ_LOG_LEVELS] = {"error", "warning", "info", "debug"};
static const char *const formats[LZ_LOG_FORMATS] = {"plain", "stamped", "json"};

// The variable's place among the names, `usual` if it is unset or empty, or else -1.
static int read_choice(const char *variable, const char *const *names, int count, int usual)
{
    const char *given = getenv(variable);
    if (given == NULL || given[0] == '\0') {
        return usual;
    }
    for (int i = 0; i < count; i++) {
        if (strcmp(given, names[i]) == 0) {
            return i;
        }
    }
    return -1;
}

static int read_level(void)
{
    return read_choice(level_variable, levels, LZ_LOG_LEVELS, LZ_LOG_INFO);
}

static int read_format(void)
{
    return read_choice(format_variable, formats, LZ_LOG_FORMATS, LZ_LOG_PLAIN);
}

lz_log lz_log_make(const char *source)
{
    int level = read_level();
    int format = read_format();
    return (lz_log){stderr, source, level >= 0 ? (lz_log_level)level : LZ_LOG_INFO,
                    format >= 0 ? (lz_log_format)format : LZ_LOG_PLAIN};
}

bool lz_log_configure(const char *level, const char *format, lz_diags *diags)
{
    if (level != NULL) {
        setenv(level_variable, level, 1);
    }
    if (format != NULL) {
        setenv(format_variable, format, 1);
    }
    if (read_level() < 0) {
        lz_diags_error(diags, (lz_span){0}, "%s takes error, warning, info or debug, not '%s'",
                       level != NULL ? "--log-level" : level_variable, getenv(level_variable));
    }
    if (read_format() < 0) {
        lz_diags_error(diags, (lz_span){0}, "%s takes plain, stamped or json, not '%s'",
                       format != NULL ? "--log-format" : format_variable, getenv(format_variable));
    }
    return read_level() >= 0 && read_format() >= 0;
}

static void write_stamp(char stamp[STAMP_BYTES])
{
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(stamp, STAMP_BYTES, "%FT%T", gmtime_r(&now.tv_sec, &parts));
    snprintf(stamp + length, STAMP_BYTES - length, ".%03dZ", (int)(now.tv_nsec / 1000000));
}

static void add_escaped(lz_text *line, const lz_text *message)
{
    for (size_t at = 0; at < message->count;) {
        unsigned char first = (unsigned char)message->items[at];
        size_t length = lz_utf8_length(message->items + at, message->count - at);
        if (length == 0 || first < ' ' || first == 0x7f) {
            lz_text_printf(line, "\\x%02x", first);
            at++;
        } else {
            lz_text_add_bytes(line, message->items + at, length);
            at += length;
        }
    }
}

static void write_line(const lz_log *log, lz_log_level level, const char *message)
{
    char stamp[STAMP_BYTES];
    write_stamp(stamp);
    if (log->format == LZ_LOG_JSON) {
        json_t *entry = json_pack("{sssssssiss}", "time", stamp, "level", levels[level], "source",
                                  log->source, "pid", (int)getpid(), "message", message);
        char *line = json_dumps(entry, 0);
        fprintf(log->out, "%s\n", line != NULL ? line : "{}");
        free(line);
        json_decref(entry);
    } else if (log->format == LZ_LOG_STAMPED) {
        fprintf(log->out, "%s %-7s %s[%d] %s\n", stamp, levels[level], log->source, (int)getpid(),
                message);
    } else if (level == LZ_LOG_INFO) {
        fprintf(log->out, "%s\n", message);
    } else {
        fprintf(log->out, "%s: %s\n", levels[level], message);
    }
}

void lz_log_write(const lz_log *log, lz_log_level level, const char *format, ...)
{
    if (log == NULL || log->out == NULL || level > log->level) {
        return;
    }
    lz_text message = {0};
    lz_text escaped = {0};
    va_list arguments;
    va_start(arguments, format);
    lz_text_vprintf(&message, format, arguments);
    va_end(arguments);
    add_escaped(&escaped, &message);
    write_line(log, level, lz_text_string(&escaped));
    LZ_FREE(&message);
    LZ_FREE(&escaped);
}

void lz_log_diags(const lz_log *log, const lz_diags *diags)
{
    for (uint32_t i = 0; i < diags->list.count; i++) {
        const lz_diag *diag = &diags->list.items[i];
        lz_log_level level = diag->is_error ? LZ_LOG_ERROR : LZ_LOG_WARNING;
        if (diag->file != NULL) {
            lz_log_write(log, level, "%s:%u:%u: %s", diag->file, diag->line, diag->column,
                         diag->message);
        } else {
            lz_log_write(log, level, "%s", diag->message);
        }
    }
}
