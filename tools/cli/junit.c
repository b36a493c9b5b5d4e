#include "junit.h"

#include "base/files.h"
#include "command.h"

#include <string.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// XML cannot hold most control characters, U+FFFE, U+FFFF or broken UTF-8, even as references.
static void add_escaped(lz_text *out, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        size_t length = lz_utf8_length(text, left);
        bool is_control = (unsigned char)*text < ' ' && *text != '\n' && *text != '\t';
        if (length == 0 || is_control || strncmp(text, "\xEF\xBF\xBE", 3) == 0 ||
            strncmp(text, "\xEF\xBF\xBF", 3) == 0) {
            lz_text_add(out, "?");
        } else if (strchr("&<>\"", *text) != NULL) {
            lz_text_printf(out, "&#%d;", *text);
        } else {
            lz_text_add_bytes(out, text, length);
        }
        length = length > 0 ? length : 1;
        text += length;
        left -= length;
    }
}

static void add_attribute(lz_text *out, const char *name, const char *value)
{
    lz_text_printf(out, " %s=\"", name);
    add_escaped(out, value);
    lz_text_add(out, "\"");
}

lz_junit lz_junit_start(const char *suite)
{
    double time = now();
    return (lz_junit){suite, .started = time, .last = time};
}

// `message` may be NULL.
static void add_case(lz_junit *report, const char *name, const char *element, const char *message,
                     const char *body)
{
    lz_text *out = &report->cases;
    double before = report->last;
    report->last = now();
    report->tests++;
    lz_text_add(out, "    <testcase");
    add_attribute(out, "classname", report->suite);
    add_attribute(out, "name", name);
    lz_text_printf(out, " time=\"%.3f\">", report->last - before);
    if (message != NULL || *body != '\0') {
        lz_text_printf(out, "<%s", element);
        if (message != NULL) {
            add_attribute(out, "message", message);
        }
        lz_text_add(out, ">");
        add_escaped(out, body);
        lz_text_printf(out, "</%s>", element);
    }
    lz_text_add(out, "</testcase>\n");
}

void lz_junit_add(lz_junit *report, const char *name, const char *failure, const char *notes)
{
    report->failures += failure != NULL;
    add_case(report, name, failure != NULL ? "failure" : "system-out", failure, notes);
}

void lz_junit_add_errors(lz_junit *report, const lz_diags *diags)
{
    lz_text text = {0};
    lz_diags_show(diags, &text);
    report->errors++;
    add_case(report, "loading", "error", "the story cannot be tested", lz_text_string(&text));
    LZ_FREE(&text);
}

static bool write_report(lz_junit *report, const char *path)
{
    lz_text xml = {0};
    lz_text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    add_attribute(&xml, "name", report->suite);
    lz_text_printf(&xml, " tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.3f\">\n",
                   report->tests, report->failures, report->errors, report->last - report->started);
    lz_text_printf(&xml, "%s  </testsuite>\n</testsuites>\n", lz_text_string(&report->cases));
    lz_diags diags = {0};
    lz_file_replace(path, xml.items, xml.count, "the results", &diags);
    LZ_FREE(&xml);
    return lz_command_report(&diags);
}

bool lz_junit_finish(lz_junit *report, const char *path)
{
    bool written = path == NULL || write_report(report, path);
    LZ_FREE(&report->cases);
    return written;
}
