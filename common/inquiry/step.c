#include "inquiry/step.h"

#include <string.h>

enum {
    STEPS_MAX = 2000
};

static const struct {
    const char *name;
    const char *words;
} reasons[LZ_REASONS] = {
    [LZ_REASON_NEVER_PERCEIVED] = {"never_perceived", "never perceived"},
    [LZ_REASON_BELIEVES_OTHERWISE] = {"believes_otherwise", "believes otherwise"},
    [LZ_REASON_NOT_SO] = {"not_so", "a condition is not met"},
    [LZ_REASON_DEFEATED] = {"defeated", "argument defeated"},
    [LZ_REASON_UNDECIDED] = {"undecided", "argument undecided"},
    [LZ_REASON_OUTRANKED] = {"outranked", "outranked"},
    [LZ_REASON_INCOMPATIBLE] = {"incompatible", "incompatible"},
    [LZ_REASON_NO_PLAN] = {"no_plan", "no plan"},
    [LZ_REASON_OUT_OF_BUDGET] = {"out_of_budget", "out of budget"},
    [LZ_REASON_RESOURCE_BUSY] = {"resource_busy", "resource busy"},
    [LZ_REASON_FORBIDDEN] = {"forbidden", "forbidden by the director"},
    [LZ_REASON_REFUSED] = {"refused", "refused by the game"},
    [LZ_REASON_DORMANT] = {"dormant", "dormant"},
    [LZ_REASON_PLAYED] = {"played", "up to the player"},
    [LZ_REASON_SWITCHED_OFF] = {"switched_off", "switched off"},
    [LZ_REASON_NOT_CHOSEN] = {"not_chosen", "another way was chosen"},
    [LZ_REASON_NOT_YET] = {"not_yet", "not yet"},
    [LZ_REASON_FAILED] = {"failed", "tried and failed"},
    [LZ_REASON_DONE] = {"done", "done already"},
    [LZ_REASON_DOING] = {"doing", "it is under way"},
    [LZ_REASON_NO_SOURCE] = {"no_source", "nothing calls for it"},
};

const char *lz_reason_name(lz_reason reason)
{
    return reasons[reason].name;
}

const char *lz_reason_words(lz_reason reason)
{
    return reasons[reason].words;
}

lz_step *lz_step_root(lz_arena *arena)
{
    lz_step *root = LZ_NEW(arena, lz_step, 1);
    *root = (lz_step){arena, "", ""};
    return root;
}

static void attach(lz_step *under, const lz_step *step)
{
    lz_step_link *link = LZ_NEW(under->arena, lz_step_link, 1);
    link->step = step;
    *(under->last != NULL ? &under->last->next : &under->first) = link;
    under->last = link;
}

LZ_PRINTF(2, 0) static void extend(lz_step *step, const char *format, va_list arguments)
{
    lz_text text = {0};
    lz_text_add(&text, step->text);
    lz_text_vprintf(&text, format, arguments);
    step->text = lz_arena_string(step->arena, text.items, text.count);
    LZ_FREE(&text);
}

static lz_step *add(lz_step *under, const char *kind, lz_span span)
{
    lz_step *step = lz_step_root(under->arena);
    step->kind = kind;
    step->span = span;
    attach(under, step);
    return step;
}

lz_step *lz_step_add(lz_step *under, const char *kind, lz_span span, const char *format, ...)
{
    lz_step *step = add(under, kind, span);
    va_list arguments;
    va_start(arguments, format);
    extend(step, format, arguments);
    va_end(arguments);
    return step;
}

lz_step *lz_step_reason(lz_step *under, lz_reason reason, lz_span span, const char *format, ...)
{
    lz_step *step = add(under, "reason", span);
    step->reason = reason;
    va_list arguments;
    va_start(arguments, format);
    extend(step, format, arguments);
    va_end(arguments);
    return step;
}

void lz_step_extend(lz_step *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    extend(step, format, arguments);
    va_end(arguments);
}

static void add_detail(lz_step *step, lz_step_detail detail)
{
    lz_step_detail **end = &step->details;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = lz_arena_copy(step->arena, &detail, sizeof detail);
}

void lz_step_set_text(lz_step *step, const char *key, const char *text)
{
    add_detail(step, (lz_step_detail){NULL, key, text});
}

void lz_step_set_number(lz_step *step, const char *key, uint32_t number)
{
    add_detail(step, (lz_step_detail){NULL, key, NULL, number});
}

void lz_step_graft(lz_step *under, const lz_step *from)
{
    for (const lz_step_link *link = from->first; link != NULL; link = link->next) {
        attach(under, link->step);
    }
}

uint32_t lz_step_reasons(const lz_step *step)
{
    uint32_t found = step->reason != LZ_REASON_NONE ? 1U << step->reason : 0;
    for (const lz_step_link *link = step->first; link != NULL; link = link->next) {
        found |= lz_step_reasons(link->step);
    }
    return found;
}

static json_t *describe(const lz_step *step, lz_span span, int depth)
{
    lz_text text = {0};
    lz_text_add(&text, step->text);
    bool has_stop = text.count > 0 && strchr(".:!?", LZ_LAST(&text)) != NULL;
    lz_text_add(&text, has_stop ? "" : ".");
    json_t *map = json_pack("{si ss ss ss*}", "depth", depth, "kind", step->kind, "text",
                            lz_text_string(&text), "reason", lz_reason_name(step->reason));
    LZ_FREE(&text);
    if (span.source != NULL) {
        json_object_set_new(map, "file", json_string(span.source->label));
        json_object_set_new(map, "line", json_integer(lz_span_line(span)));
    }
    for (const lz_step_detail *detail = step->details; detail != NULL; detail = detail->next) {
        json_object_set_new(map, detail->key,
                            detail->text != NULL ? json_string(detail->text)
                                                 : json_integer(detail->number));
    }
    return map;
}

static void list(json_t *steps, const lz_step *under, lz_span above, int depth)
{
    for (const lz_step_link *link = under->first;
         link != NULL && json_array_size(steps) < STEPS_MAX; link = link->next) {
        lz_span span = link->step->span.source != NULL ? link->step->span : above;
        json_array_append_new(steps, describe(link->step, span, depth));
        list(steps, link->step, span, depth + 1);
    }
}

json_t *lz_steps_describe(const lz_step *root)
{
    json_t *steps = json_array();
    list(steps, root, root->span, 0);
    return steps;
}

// Returns how many characters it wrote.
static int write_place(lz_text *out, const json_t *step)
{
    const char *file = json_string_value(json_object_get(step, "file"));
    uint32_t start = out->count;
    if (file != NULL) {
        const char *slash = strrchr(file, '/');
        lz_text_printf(out, "%s:%lld", slash != NULL ? slash + 1 : file,
                       json_integer_value(json_object_get(step, "line")));
    }
    int width = 0;
    for (uint32_t i = start; i < out->count; i++) {
        width += (out->items[i] & 0xC0) != 0x80;
    }
    return width;
}

void lz_steps_write(lz_text *out, const json_t *steps, int margin)
{
    enum {
        DEEPEST_INDENT = 40
    };
    int widest = 0;
    uint32_t start = out->count;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        int width = write_place(out, json_array_get(steps, i));
        widest = width > widest ? width : widest;
        out->count = start;
    }
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        const char *text = json_string_value(json_object_get(step, "text"));
        json_int_t depth = json_integer_value(json_object_get(step, "depth"));
        int indent = depth >= 0 && depth < DEEPEST_INDENT ? (int)depth : DEEPEST_INDENT;
        lz_text_printf(out, "%s%*s", depth == 0 && i > 0 && margin == 0 ? "\n" : "", margin, "");
        int gap = widest - write_place(out, step) + 2 + 2 * indent;
        lz_text_printf(out, "%*s%s\n", gap, "", text != NULL ? text : "");
    }
}
