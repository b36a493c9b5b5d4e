// The reply of what_if.c, as lines for people.
#include "host/why/what_if.h"
#include "wire/document.h"

#include <string.h>

static char sign_of(const json_t *item)
{
    return strcmp(lz_document_text(item, "only"), "recorded") == 0 ? '-' : '+';
}

static void write_events(lz_text *out, const json_t *reply, size_t most)
{
    const json_t *events = json_object_get(reply, "events");
    json_int_t rate = lz_document_integer(reply, "rate");
    for (size_t i = 0; i < json_array_size(events) && i < most; i++) {
        const json_t *event = json_array_get(events, i);
        json_int_t tick = lz_document_integer(event, "tick");
        lz_text_printf(out, "%c%5lld.%llds  %s\n", sign_of(event), tick / rate,
                       tick % rate * 10 / rate, lz_document_text(event, "narration"));
    }
    lz_text_add(out, json_array_size(events) > most ? "  ...and more; --top shows them.\n" : "");
}

static void write_outcome(lz_text *out, const json_t *reply, size_t most)
{
    const json_t *acts = json_object_get(reply, "acts");
    const json_t *facts = json_object_get(reply, "facts");
    const json_t *endings = json_object_get(reply, "endings");
    lz_text_add(out, json_array_size(acts) > 0 ? "\nActs that succeed:\n" : "");
    for (size_t i = 0; i < json_array_size(acts) && i < most; i++) {
        const json_t *act = json_array_get(acts, i);
        json_int_t recorded = lz_document_integer(act, "recorded");
        json_int_t changed = lz_document_integer(act, "changed");
        lz_text_printf(out, "%c %s", recorded > changed ? '-' : '+', lz_document_text(act, "act"));
        if (recorded + changed > 1) {
            lz_text_printf(out, ": %lld time%s, not %lld", changed, changed == 1 ? "" : "s",
                           recorded);
        }
        lz_text_add(out, "\n");
    }
    if (json_array_size(facts) > 0) {
        lz_text_printf(out, "\nTrue at tick %lld:\n", lz_document_integer(reply, "until"));
    }
    for (size_t i = 0; i < json_array_size(facts) && i < most; i++) {
        const json_t *fact = json_array_get(facts, i);
        lz_text_printf(out, "%c %s\n", sign_of(fact), lz_document_text(fact, "fact"));
    }
    const char *was = lz_document_text(endings, "recorded");
    const char *would = lz_document_text(endings, "changed");
    if (strcmp(was, would) != 0) {
        lz_text_printf(out, "\nEnding:\n- %s\n+ %s\n", was[0] != '\0' ? was : "none yet",
                       would[0] != '\0' ? would : "none yet");
    } else if (was[0] != '\0') {
        lz_text_printf(out, "\nThe ending is '%s' either way.\n", was);
    }
}

void lz_what_if_write(lz_text *out, const json_t *reply, size_t most)
{
    if (json_is_integer(json_object_get(reply, "parts"))) {
        lz_text_printf(out,
                       "The story parts at tick %lld. '-' is only as recorded, and '+' only with "
                       "the change.\n\n",
                       lz_document_integer(reply, "parts"));
    } else {
        lz_text_printf(out, "Nobody does anything differently up to tick %lld.\n",
                       lz_document_integer(reply, "until"));
    }
    write_events(out, reply, most);
    write_outcome(out, reply, most);
}
