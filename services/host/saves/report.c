#include "host/saves/report.h"

#include "wire/loading.h"

enum {
    ACTS_SHOWN = 10,
    REASONS_SHOWN = 30
};

static void write_act(lz_text *out, const json_t *act)
{
    const json_t *args = json_object_get(act, "args");
    lz_text_add(out, lz_load_text(act, "name"));
    for (size_t i = 0; i < json_array_size(args); i++) {
        const json_t *each = json_array_get(args, i);
        lz_text_add(out, i == 0 ? "(" : ", ");
        if (json_is_string(each)) {
            lz_text_add(out, json_string_value(each));
        } else {
            lz_text_printf(out, "%.10g", json_number_value(each));
        }
    }
    lz_text_add(out, json_array_size(args) > 0 ? ")" : "");
}

void lz_save_write_report(lz_text *out, const json_t *report)
{
    const json_t *cancelled = json_object_get(report, "cancelled");
    const json_t *dropped = json_object_get(report, "dropped");
    uint32_t tick = lz_load_count(report, "tick");
    if (json_is_true(json_object_get(report, "reload"))) {
        lz_text_printf(out, "Reloaded the story at tick %u.", tick);
    } else if (json_is_true(json_object_get(report, "exact"))) {
        lz_text_printf(out, "Loaded tick %u exactly.", tick);
    } else {
        lz_text_printf(out, "Loaded tick %u by name, as %s.", tick, lz_load_text(report, "reason"));
    }
    for (size_t i = 0; i < json_array_size(cancelled) && i < ACTS_SHOWN; i++) {
        lz_text_add(out, "\n  cancelled ");
        write_act(out, json_array_get(cancelled, i));
    }
    if (json_array_size(cancelled) > ACTS_SHOWN) {
        lz_text_printf(out, "\n  cancelled %zu more", json_array_size(cancelled) - ACTS_SHOWN);
    }
    for (size_t i = 0; i < json_array_size(dropped) && i < REASONS_SHOWN; i++) {
        const json_t *each = json_array_get(dropped, i);
        lz_text_printf(out, "\n  dropped %s (%u): %s", lz_load_text(each, "what"),
                       lz_load_count(each, "count"), lz_load_text(each, "reason"));
    }
    if (json_array_size(dropped) > REASONS_SHOWN) {
        lz_text_printf(out, "\n  dropped more, for %zu other reasons",
                       json_array_size(dropped) - REASONS_SHOWN);
    }
}
