// The routines that embedded code can call.
#include "tactics/runtime/runtime.h"
#include "tactics/runtime/series.h"

#include <math.h>
#include <string.h>

lz_abl_value lz_abl_join(lz_abl_context *context, const lz_abl_value *values, uint32_t count,
                         lz_span span)
{
    lz_text text = {0};
    for (uint32_t i = 0; i < count; i++) {
        lz_troupe_write_value(context->character->troupe, values[i], &text);
    }
    if (text.count > LZ_ABL_MAX_STRING) {
        lz_abl_fail(context, span, "this string would be longer than %d bytes", LZ_ABL_MAX_STRING);
    }
    lz_abl_value string = lz_abl_zero(LZ_ABL_STRING);
    if (lz_abl_has_room(context, span) && lz_abl_work(context, 1 + text.count / 64, span)) {
        string = lz_abl_new_string(context->character, lz_text_string(&text), text.count);
    }
    LZ_FREE(&text);
    return string;
}

static double calculate_real(lz_abl_routine routine, double first, double second)
{
    switch (routine) {
    case LZ_ABL_CALL_ABS:
        return fabs(first);
    case LZ_ABL_CALL_MIN:
        return first < second || isnan(first) ? first : second;
    case LZ_ABL_CALL_MAX:
        return first > second || isnan(first) ? first : second;
    case LZ_ABL_CALL_SIGNUM:
        return first > 0 ? 1 : first < 0 ? -1 : first;
    case LZ_ABL_CALL_FLOOR:
        return floor(first);
    case LZ_ABL_CALL_CEIL:
        return ceil(first);
    case LZ_ABL_CALL_ROUND:
        return floor(first) + (first - floor(first) >= 0.5);
    case LZ_ABL_CALL_SQRT:
        return sqrt(first);
    case LZ_ABL_CALL_POW:
        return lz_series_pow(first, second);
    case LZ_ABL_CALL_EXP:
        return lz_series_exp(first);
    case LZ_ABL_CALL_LOG:
        return lz_series_log(first);
    case LZ_ABL_CALL_SIN:
        return lz_series_sin(first);
    case LZ_ABL_CALL_COS:
        return lz_series_cos(first);
    case LZ_ABL_CALL_TAN:
        return lz_series_sin(first) / lz_series_cos(first);
    default:
        return lz_series_atan2(first, second);
    }
}

static lz_abl_value call_math(const lz_abl_code *code, lz_abl_value first, lz_abl_value second)
{
    if (lz_abl_is_real(first.type)) {
        double real = calculate_real(code->number, first.real, second.real);
        return lz_abl_convert(lz_abl_round_to(first.type, real), code->type);
    }
    if (code->number == LZ_ABL_CALL_ABS) {
        uint64_t size = first.whole < 0 ? 0 - (uint64_t)first.whole : (uint64_t)first.whole;
        return lz_abl_convert(lz_abl_whole(LZ_ABL_LONG, (int64_t)size), code->type);
    }
    return (first.whole < second.whole) == (code->number == LZ_ABL_CALL_MIN) ? first : second;
}

static lz_abl_value draw(lz_rng *random, lz_abl_type type)
{
    uint64_t bits = lz_rng_next(random);
    switch (type) {
    case LZ_ABL_BOOLEAN:
        return lz_abl_boolean(bits >> 63);
    case LZ_ABL_FLOAT:
        return lz_abl_real(type, (double)(bits >> 40) * 0x1p-24);
    case LZ_ABL_DOUBLE:
        return lz_abl_real(type, (double)(bits >> 11) * 0x1p-53);
    default:
        return lz_abl_convert(lz_abl_whole(LZ_ABL_LONG, (int64_t)bits), type);
    }
}

static void print(lz_abl_context *context, const lz_abl_code *code, lz_abl_value value)
{
    const lz_troupe *troupe = context->character->troupe;
    lz_text text = {0};
    if (code->first != NULL) {
        lz_troupe_write_value(troupe, value, &text);
    }
    lz_text_add(&text, code->number == LZ_ABL_CALL_PRINT_LINE ? "\n" : "");
    if (lz_abl_work(context, LZ_ABL_WORK_PER_STEP + text.count, code->span) &&
        troupe->setup.host.print != NULL) {
        troupe->setup.host.print(troupe->setup.host.context, context->character->id,
                                 lz_text_string(&text));
    }
    LZ_FREE(&text);
}

/// As Java counts: in UTF-16 units.
static int64_t length_of(const lz_abl_object *object)
{
    if (object->type == LZ_ABL_LIST) {
        return object->count;
    }
    int64_t length = 0;
    for (const unsigned char *at = (const unsigned char *)object->slots; *at != '\0'; at++) {
        length += *at >= 0xF0 ? 2 : (*at & 0xC0) != 0x80;
    }
    return length;
}

static bool has_part(lz_abl_routine routine, const lz_abl_object *whole, const lz_abl_object *part)
{
    const char *text = lz_abl_string_bytes(whole);
    if (routine == LZ_ABL_CALL_CONTAINS) {
        return strstr(text, lz_abl_string_bytes(part)) != NULL;
    }
    return part->count <= whole->count &&
           memcmp(routine == LZ_ABL_CALL_STARTS_WITH ? text : text + (whole->count - part->count),
                  part->slots, part->count) == 0;
}

static bool is_ancestor(lz_abl_context *context, lz_abl_object *mirror, lz_abl_object *other)
{
    if (!lz_abl_is_mirror(other->type)) {
        return false;
    }
    if (context->is_watching) {
        lz_abl_note_slot(context, other, LZ_ABL_ASPECT_PARENT);
    }
    const lz_abl_node *node = other->node != NULL ? other->node->parent : NULL;
    while (node != NULL && node->mirror != mirror) {
        node = node->parent;
    }
    return node != NULL;
}

static void change_memory(lz_abl_context *context, const lz_abl_code *code, lz_abl_value subject)
{
    lz_abl_character *character = context->character;
    // A change to a named memory costs more, as it is a letter to every troupe.
    if (!lz_abl_work(context, code->memory != 0 ? 8 * LZ_ABL_WORK_PER_STEP : 1, code->span)) {
        return;
    }
    if (code->number == LZ_ABL_CALL_DELETE_CLASS) {
        lz_abl_delete_class(character, code->memory, (lz_abl_type)subject.whole);
    } else if (lz_abl_is_mirror(subject.object->type)) {
        lz_abl_fail(context, code->span, "the WME of a step or behaviour stays with its tree");
    } else if (code->number == LZ_ABL_CALL_DELETE_WME) {
        lz_abl_delete_wme(character, code->memory, subject.object);
    } else if (lz_abl_can_add(context, code->memory, code->span)) {
        lz_abl_add_wme(character, code->memory, subject.object);
    }
}

static lz_abl_value call_method(lz_abl_context *context, const lz_abl_code *code,
                                lz_abl_value first, lz_abl_value second)
{
    lz_abl_character *character = context->character;
    if (first.type == LZ_ABL_STRING) {
        lz_abl_work(context, first.object->count / 64, code->span);
    }
    switch ((lz_abl_routine)code->number) {
    case LZ_ABL_CALL_EQUALS:
        return lz_abl_boolean(lz_abl_compare(character, LZ_ABL_EQUAL, first, second));
    case LZ_ABL_CALL_LENGTH:
        return lz_abl_whole(LZ_ABL_INT, length_of(first.object));
    case LZ_ABL_CALL_IS_EMPTY:
        return lz_abl_boolean(first.object->count == 0);
    case LZ_ABL_CALL_STARTS_WITH:
    case LZ_ABL_CALL_ENDS_WITH:
    case LZ_ABL_CALL_CONTAINS:
        return second.type == LZ_ABL_NULL
                   ? lz_abl_fail(context, code->span, "this call's argument is null")
                   : lz_abl_boolean(has_part(code->number, first.object, second.object));
    case LZ_ABL_CALL_ITEM:
        return second.whole >= 0 && second.whole < first.object->count
                   ? first.object->slots[second.whole]
                   : lz_abl_fail(context, code->span, "there is no item %d in a list of %u",
                                 (int)second.whole, first.object->count);
    case LZ_ABL_CALL_IS_PARENT:
        return lz_abl_boolean(second.type != LZ_ABL_NULL &&
                              is_ancestor(context, first.object, second.object));
    case LZ_ABL_CALL_ADD_WME:
    case LZ_ABL_CALL_DELETE_WME:
    case LZ_ABL_CALL_DELETE_CLASS:
        change_memory(context, code, first);
        return lz_abl_zero(LZ_ABL_NULL);
    default:
        lz_abl_steer(character, code->number, first.object, second);
        return lz_abl_zero(LZ_ABL_NULL);
    }
}

lz_abl_value lz_abl_call_routine(lz_abl_context *context, const lz_abl_code *code)
{
    lz_abl_character *character = context->character;
    lz_abl_value arguments[2] = {0};
    lz_abl_evaluate_all(context, code->first, arguments);
    if (context->failed) {
        return lz_abl_zero(LZ_ABL_NULL);
    }
    switch ((lz_abl_routine)code->number) {
    case LZ_ABL_CALL_RANDOM:
        return draw(&character->random, code->type);
    case LZ_ABL_CALL_RANDOM_BELOW:
        return arguments[1].whole > 0
                   ? lz_abl_whole(LZ_ABL_INT,
                                  lz_rng_below(&character->random, (uint32_t)arguments[1].whole))
                   : lz_abl_fail(context, code->span, "nextInt needs a bound above 0");
    case LZ_ABL_CALL_TIME:
        context->alarm = character->troupe->tick + 1;
        return lz_abl_whole(LZ_ABL_LONG, lz_abl_now(character->troupe));
    case LZ_ABL_CALL_PRINT:
    case LZ_ABL_CALL_PRINT_LINE:
        print(context, code, arguments[0]);
        return lz_abl_zero(LZ_ABL_NULL);
    case LZ_ABL_CALL_TO_STRING:
        return lz_abl_join(context, arguments, 1, code->span);
    case LZ_ABL_CALL_ROOT:
        return lz_abl_reference(character->root->mirror);
    default:
        break;
    }
    if (code->number < LZ_ABL_CALL_RANDOM) {
        return call_math(code, arguments[0], arguments[1]);
    }
    return arguments[0].type == LZ_ABL_NULL
               ? lz_abl_fail(context, code->span, "this call needs an object, but found null")
               : call_method(context, code, arguments[0], arguments[1]);
}
