#include "host/reporter.h"

#include "stage/narration.h"
#include "wire/describe.h"

bool lz_reporter_open(lz_reporter *reporter, const lz_production *production, FILE *narration,
                      const char *trace_path, bool carries_on, lz_diags *diags)
{
    *reporter = (lz_reporter){production, narration};
    return lz_trace_file_open(&reporter->trace, trace_path, carries_on, diags);
}

static void add_line(lz_text *lines, const lz_story *story, uint32_t tick, const lz_event *event)
{
    json_t *map = lz_describe_event(story, tick, event);
    lz_document_write_json(map, JSON_REAL_PRECISION(10), lines);
    json_decref(map);
    lz_text_add(lines, "\n");
}

void lz_reporter_trace(lz_reporter *reporter, uint32_t tick, const lz_event *event)
{
    if (reporter->trace.path != NULL) {
        add_line(&reporter->traced, reporter->production->story, tick, event);
    }
}

static bool is_of_a_large_crowd(const lz_story *story, const lz_event *event)
{
    uint32_t size = story->first_spare - story->first_member;
    uint32_t subject =
        event->actor != LZ_NONE ? event->actor : lz_value_object(event->term.args[0]);
    return size > LZ_NARRATED_CROWD_MAX && subject - story->first_member < size;
}

void lz_reporter_write(lz_reporter *reporter, uint32_t tick, const lz_event *event)
{
    const lz_production *production = reporter->production;
    if (reporter->narration != NULL) {
        lz_narrate(&reporter->narrated, production->story, production->rate, tick, event);
    }
    if (reporter->chronicles && !is_of_a_large_crowd(production->story, event)) {
        add_line(&reporter->chronicle, production->story, tick, event);
    }
    lz_reporter_trace(reporter, tick, event);
}

// The narration goes first, because only the trace can be made good after a kill.
bool lz_reporter_flush(lz_reporter *reporter, lz_diags *diags)
{
    FILE *narration = reporter->narration;
    if (narration != NULL && (fputs(lz_text_string(&reporter->narrated), narration) == EOF ||
                              fflush(narration) != 0 || ferror(narration))) {
        reporter->reader_left = true;
        reporter->narration = NULL;
    }
    bool written = lz_trace_file_write(&reporter->trace, reporter->traced.items,
                                       reporter->traced.count, diags);
    lz_reporter_drop(reporter);
    return written;
}

void lz_reporter_drop(lz_reporter *reporter)
{
    reporter->narrated.count = 0;
    reporter->traced.count = 0;
    reporter->chronicle.count = 0;
}

void lz_reporter_close(lz_reporter *reporter)
{
    lz_trace_file_close(&reporter->trace);
    LZ_FREE(&reporter->narrated);
    LZ_FREE(&reporter->traced);
    LZ_FREE(&reporter->chronicle);
}
