// Values and trees as text.
#include "story/writing.h"
#include "tactics/runtime/runtime.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_DIGITS = 17
};

/// Finds the fewest digits that read back as the same number, and returns their power of ten.
static int shortest_digits(double size, bool is_float, char digits[MOST_DIGITS + 1])
{
    char text[40];
    for (int places = 0; places < MOST_DIGITS; places++) {
        snprintf(text, sizeof text, "%.*e", places, size);
        if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) == size) {
            break;
        }
    }
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (*at >= '0' && *at <= '9') {
            *digits++ = *at;
        }
    }
    *digits = '\0';
    return (int)strtol(at + 1, NULL, 10);
}

static void write_real(double real, bool is_float, lz_text *out)
{
    if (!isfinite(real)) {
        lz_text_add(out, isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char digits[MOST_DIGITS + 1];
    int power = shortest_digits(fabs(real), is_float, digits);
    int count = (int)strlen(digits);
    lz_text_add(out, signbit(real) ? "-" : "");
    if (power < -3 || power >= 7) {
        lz_text_printf(out, "%c.%sE%d", digits[0], count > 1 ? digits + 1 : "0", power);
    } else if (power < 0) {
        lz_text_printf(out, "0.%.*s%s", -power - 1, "00", digits);
    } else if (count > power + 1) {
        lz_text_printf(out, "%.*s.%s", power + 1, digits, digits + power + 1);
    } else {
        lz_text_printf(out, "%s%.*s.0", digits, power + 1 - count, "000000");
    }
}

static void write_value(const lz_troupe *troupe, lz_abl_value value, bool is_inner, lz_text *out);

/// `Type(field, field)`, with only the names of the WMEs inside it.
static void write_object(const lz_troupe *troupe, const lz_abl_object *object, bool is_inner,
                         lz_text *out)
{
    lz_text_add(out, lz_abl_type_name(troupe->library, object->type));
    if (is_inner || lz_abl_is_mirror(object->type)) {
        return;
    }
    lz_text_add(out, "(");
    for (uint32_t i = 0; i < object->count; i++) {
        lz_text_add(out, i > 0 ? ", " : "");
        write_value(troupe, object->slots[i], true, out);
    }
    lz_text_add(out, ")");
}

static void write_value(const lz_troupe *troupe, lz_abl_value value, bool is_inner, lz_text *out)
{
    if (value.type == LZ_ABL_BOOLEAN) {
        lz_text_add(out, value.whole != 0 ? "true" : "false");
    } else if (lz_abl_is_real(value.type)) {
        write_real(value.real, value.type == LZ_ABL_FLOAT, out);
    } else if (lz_abl_is_number(value.type)) {
        lz_text_printf(out, "%" PRId64, value.whole);
    } else if (value.type == LZ_ABL_THING) {
        lz_text_add(out, lz_abl_thing_name(troupe, (uint32_t)value.whole));
    } else if (value.type == LZ_ABL_STRING) {
        lz_text_add_bytes(out, value.object->slots, value.object->count);
    } else if (value.type > LZ_ABL_STRING) {
        write_object(troupe, value.object, is_inner, out);
    } else {
        lz_text_add(out, lz_abl_type_name(troupe->library, value.type));
    }
}

void lz_troupe_write_value(const lz_troupe *troupe, lz_abl_value value, lz_text *out)
{
    write_value(troupe, value, false, out);
}

static const char *kind_of(const lz_abl_library *library, const lz_abl_node *node)
{
    static const char *const behaviors[] = {"sequential", "parallel", "collection"};
    static const char *const steps[] = {"act",  "subgoal",      "block",    "mental_act",
                                        "wait", "succeed_step", "fail_step"};
    const lz_abl_step *step = node->step;
    if (step == NULL) {
        return node->parent != NULL ? behaviors[node->behavior->kind] : "root";
    }
    if (step->kind == LZ_ABL_STEP_GOAL && lz_abl_task_of(library, step)->is_joint) {
        return "joint subgoal";
    }
    return node->flags & LZ_ABL_SPAWN ? "spawngoal" : step->test != NULL ? "if" : steps[step->kind];
}

static const char *state_of(const lz_abl_node *node)
{
    const lz_abl_joint *joint = lz_abl_joint_of(node);
    if (node->flags & LZ_ABL_FROZEN) {
        return "suspended";
    }
    if (joint != NULL && !joint->is_committed) {
        return "negotiating";
    }
    return node->flags & LZ_ABL_FINISHED                        ? "finished"
           : node->flags & LZ_ABL_READY                         ? "ready"
           : node->step == NULL || node->flags & LZ_ABL_STARTED ? "running"
                                                                : "waiting";
}

bool lz_abl_find_argument(lz_abl_character *character, const lz_abl_node *node, uint32_t position,
                          lz_abl_value *value)
{
    const lz_abl_object *fixed = node->step == NULL    ? node->frame
                                 : node->first != NULL ? node->first->frame
                                 : node->extra != NULL ? node->extra->arguments
                                                       : NULL;
    if (fixed != NULL) {
        *value = fixed->slots[position];
        return true;
    }
    const lz_abl_code *code = node->step != NULL ? node->step->code : NULL;
    for (; code != NULL && position > 0; position--) {
        code = code->next;
    }
    if (code == NULL || code->operation > LZ_ABL_GLOBAL) {
        return false;
    }
    lz_abl_context context = lz_abl_context_in(character, node->frame);
    *value = lz_abl_evaluate(&context, code);
    return true;
}

void lz_abl_write_call(lz_abl_character *character, const lz_abl_node *node, lz_text *out)
{
    const lz_abl_library *library = character->troupe->library;
    if (lz_abl_signature_of(library, node)->count == 0) {
        return;
    }
    const lz_abl_step *step = node->step != NULL ? node->step : node->parent->step;
    const lz_abl_signature *signature = &lz_abl_task_of(library, step)->signature;
    lz_text_printf(out, "%s(", signature->name);
    for (uint32_t i = 0; i < signature->count; i++) {
        lz_abl_value value;
        lz_text_add(out, i > 0 ? ", " : "");
        if (!lz_abl_find_argument(character, node, i, &value)) {
            lz_text_add(out, lz_abl_type_name(library, signature->parameters[i]));
        } else if (value.type == LZ_ABL_STRING) {
            lz_text_add_quoted(out, lz_abl_string_bytes(value.object));
        } else {
            write_value(character->troupe, value, true, out);
        }
    }
    lz_text_add(out, ")");
}

static void describe(lz_abl_character *character, const lz_abl_node *node, lz_arena *arena,
                     lz_abl_rows *rows)
{
    for (; node != NULL; node = node->next) {
        lz_text call = {0};
        lz_abl_write_call(character, node, &call);
        LZ_PUSH(rows, (lz_abl_row){node->depth, kind_of(character->troupe->library, node),
                                   lz_arena_string(arena, call.items, call.count), state_of(node),
                                   node->priority,
                                   node->step != NULL ? node->step->span : node->behavior->span});
        LZ_FREE(&call);
        describe(character, node->first, arena, rows);
    }
}

void lz_troupe_describe(const lz_troupe *troupe, uint32_t who, lz_arena *arena, lz_abl_rows *rows)
{
    lz_abl_character *character = lz_abl_find_character(troupe, who);
    if (character != NULL) {
        describe(character, character->root, arena, rows);
    }
}

void lz_troupe_write_tree(const lz_troupe *troupe, uint32_t who, lz_text *out)
{
    enum {
        DEEPEST_INDENT = 100
    };
    lz_abl_rows rows = {0};
    lz_arena arena = {0};
    lz_troupe_describe(troupe, who, &arena, &rows);
    lz_text_printf(out, "%s\n", lz_abl_thing_name(troupe, who));
    for (uint32_t i = 1; i < rows.count; i++) {
        const lz_abl_row *row = &rows.items[i];
        int indent = row->depth < DEEPEST_INDENT ? (int)row->depth : DEEPEST_INDENT;
        lz_text_printf(out, "%*s%s%s%s", 2 * indent, "", row->kind, *row->name ? " " : "",
                       row->name);
        if (row->depth % 2 == 1) {
            lz_text_printf(out, ": %s, priority %d", row->state, row->priority);
        }
        if (row->span.source != NULL) {
            lz_text_add(out, " (");
            lz_write_place(out, row->span);
            lz_text_add(out, ")");
        }
        lz_text_add(out, "\n");
    }
    LZ_FREE(&rows);
    lz_arena_free(&arena);
}
