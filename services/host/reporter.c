#include "host/reporter.h"

#include "stage/narration.h"
#include "wire/describe.h"

#include <errno.h>
#include <string.h>

static bool cannot_write(const lz_reporter *reporter, lz_diags *diags)
{
    lz_diags_error(diags, (lz_span){0}, "cannot write the trace '%s': %s", reporter->trace_path,
                   strerror(errno));
    return false;
}

bool lz_reporter_open(lz_reporter *reporter, const lz_production *production, FILE *narration,
                      const char *trace_path, lz_diags *diags)
{
    *reporter = (lz_reporter){production, narration,
                              trace_path != NULL ? fopen(trace_path, "w") : NULL, trace_path};
    return trace_path == NULL || reporter->trace != NULL || cannot_write(reporter, diags);
}

static int append(const char *bytes, size_t length, void *text)
{
    lz_text_add_bytes(text, bytes, length);
    return 0;
}

static void write_lines(lz_reporter *reporter, FILE *file)
{
    fputs(lz_text_string(&reporter->lines), file);
    reporter->lines.count = 0;
}

void lz_reporter_write(lz_reporter *reporter, uint32_t tick, const lz_event *event)
{
    const lz_production *production = reporter->production;
    if (reporter->narration != NULL) {
        lz_narrate(&reporter->lines, production->story, production->rate, tick, event);
        write_lines(reporter, reporter->narration);
    }
    if (reporter->trace != NULL) {
        json_t *map = lz_describe_event(production->story, tick, event);
        json_dump_callback(map, append, &reporter->lines, JSON_REAL_PRECISION(10));
        json_decref(map);
        lz_text_add(&reporter->lines, "\n");
        write_lines(reporter, reporter->trace);
    }
}

bool lz_reporter_flush(lz_reporter *reporter, lz_diags *diags)
{
    if (reporter->narration != NULL &&
        (fflush(reporter->narration) != 0 || ferror(reporter->narration))) {
        reporter->reader_left = true;
        reporter->narration = NULL;
    }
    return reporter->trace == NULL || (fflush(reporter->trace) == 0 && !ferror(reporter->trace)) ||
           cannot_write(reporter, diags);
}

void lz_reporter_close(lz_reporter *reporter)
{
    if (reporter->trace != NULL) {
        fclose(reporter->trace);
    }
    LZ_FREE(&reporter->lines);
}
