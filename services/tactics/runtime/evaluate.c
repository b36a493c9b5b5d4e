// Walks checked code. The compiler bounds its height, and `lz_abl_work` its loops.
#include "tactics/runtime/runtime.h"

#include <math.h>

typedef enum flow {
    FLOW_ON,
    FLOW_BREAK,
    FLOW_CONTINUE,
} flow;

bool lz_abl_work(lz_abl_context *context, uint32_t amount, lz_span span)
{
    context->work += amount;
    context->character->troupe->work += amount;
    if (context->work > LZ_ABL_MAX_WORK) {
        lz_abl_fail(context, span, "this is still going after %d passes; does it ever end?",
                    LZ_ABL_MAX_WORK);
    }
    return !context->failed;
}

static lz_abl_object *holder_of(const lz_abl_context *context, const lz_abl_code *variable)
{
    return variable->operation == LZ_ABL_LOCAL ? context->frame : context->character->globals;
}

/// Most operands are constants and variables, which are not worth a call.
static inline lz_abl_value operand(lz_abl_context *context, const lz_abl_code *code)
{
    if (code->operation == LZ_ABL_CONSTANT) {
        return code->constant;
    }
    if (code->operation != LZ_ABL_LOCAL && code->operation != LZ_ABL_GLOBAL) {
        return lz_abl_evaluate(context, code);
    }
    lz_abl_object *holder = holder_of(context, code);
    if (context->is_watching) {
        lz_abl_note_slot(context, holder, code->number);
    }
    return holder->slots[code->number];
}

static bool holds(lz_abl_context *context, const lz_abl_code *code)
{
    return operand(context, code).whole != 0 && !context->failed;
}

uint32_t lz_abl_evaluate_all(lz_abl_context *context, const lz_abl_code *first,
                             lz_abl_value *values)
{
    uint32_t count = 0;
    for (const lz_abl_code *code = first; code != NULL; code = code->next) {
        values[count++] = operand(context, code);
    }
    return count;
}

static lz_abl_value assign(lz_abl_context *context, const lz_abl_code *code)
{
    const lz_abl_code *variable = code->first;
    lz_abl_value value = operand(context, variable->next);
    lz_abl_object *holder = holder_of(context, variable);
    lz_abl_value earlier = holder->slots[variable->number];
    if (context->failed) {
        return earlier;
    }
    holder->slots[variable->number] = value;
    if (holder->watched != 0 && !lz_abl_same(earlier, value)) {
        lz_abl_touch_slot(context->character, holder, variable->number);
    }
    return code->operation == LZ_ABL_ASSIGN ? value : earlier;
}

static lz_abl_value arithmetic(lz_abl_context *context, const lz_abl_code *code)
{
    lz_abl_value left = operand(context, code->first);
    return lz_abl_calculate(context, code, left, operand(context, code->first->next));
}

static lz_abl_value comparison(lz_abl_context *context, const lz_abl_code *code)
{
    lz_abl_value left = operand(context, code->first);
    lz_abl_value right = operand(context, code->first->next);
    return lz_abl_boolean(lz_abl_compare(context->character, code->operation, left, right));
}

static lz_abl_value join(lz_abl_context *context, const lz_abl_code *code)
{
    lz_abl_value parts[2];
    return lz_abl_join(context, parts, lz_abl_evaluate_all(context, code->first, parts),
                       code->span);
}

/// Reading the clock sets an alarm for the next tick. Here we know better: the answer stays the
/// same until the clock has made up the difference.
static lz_abl_value deadline(lz_abl_context *context, const lz_abl_code *code)
{
    const lz_troupe *troupe = context->character->troupe;
    uint32_t alarm = context->alarm;
    lz_abl_value clock = operand(context, code->first);
    lz_abl_value limit = operand(context, code->first->next);
    bool truth = lz_abl_compare(context->character, code->number, clock, limit);
    if (truth != (code->number >= LZ_ABL_GREATER)) {
        double wait =
            lz_abl_convert(limit, LZ_ABL_DOUBLE).real - lz_abl_convert(clock, LZ_ABL_DOUBLE).real;
        double tick = floor(((double)lz_abl_now(troupe) + wait) * troupe->setup.rate / 1000);
        if (tick < alarm) {
            alarm = tick > troupe->tick ? (uint32_t)tick : troupe->tick + 1;
        }
    }
    context->alarm = alarm;
    return lz_abl_boolean(truth);
}

static lz_abl_value test_class(lz_abl_context *context, const lz_abl_code *code)
{
    const lz_abl_library *library = context->character->troupe->library;
    lz_abl_value value = operand(context, code->first);
    bool is_null = value.type == LZ_ABL_NULL;
    if (code->operation == LZ_ABL_INSTANCE_OF) {
        return lz_abl_boolean(!is_null && lz_abl_fits(library, value.object->type, code->number));
    }
    if (!is_null && !lz_abl_fits(library, value.object->type, code->type)) {
        return lz_abl_fail(context, code->span, "a %s cannot be cast to %s",
                           lz_abl_type_name(library, value.object->type),
                           lz_abl_type_name(library, code->type));
    }
    return value;
}

static void set_initial_fields(const lz_abl_library *library, lz_abl_object *wme)
{
    for (lz_abl_type type = wme->type; type != LZ_ABL_NULL;) {
        const lz_abl_class *class = lz_abl_class_of(library, type);
        for (uint32_t i = 0; i < class->fields.count; i++) {
            const lz_abl_field *field = class->fields.items[i];
            wme->slots[field->slot] =
                field->initial != NULL ? field->initial->constant : lz_abl_zero(field->type);
        }
        type = class->parent;
    }
}

static lz_abl_value construct(lz_abl_context *context, const lz_abl_code *code)
{
    const lz_abl_library *library = context->character->troupe->library;
    uint32_t count = lz_abl_class_of(library, code->type)->slot_count;
    if (!lz_abl_has_room(context, code->span) || !lz_abl_work(context, 1 + count / 4, code->span)) {
        return lz_abl_zero(LZ_ABL_NULL);
    }
    lz_abl_object *wme = lz_abl_new_object(context->character, code->type, count);
    if (code->first == NULL) {
        set_initial_fields(library, wme);
    }
    lz_abl_evaluate_all(context, code->first, wme->slots);
    return lz_abl_reference(wme);
}

static lz_abl_value access_field(lz_abl_context *context, const lz_abl_code *code)
{
    lz_abl_character *character = context->character;
    const char *name = lz_symbols_name(&character->troupe->library->names, code->field->name);
    lz_abl_value operands[2] = {0};
    lz_abl_evaluate_all(context, code->first, operands);
    if (operands[0].type == LZ_ABL_NULL || context->failed) {
        return lz_abl_fail(context, code->span, "cannot reach the field '%s' of null", name);
    }
    lz_abl_object *wme = operands[0].object;
    if (code->operation == LZ_ABL_SET) {
        lz_abl_set_field(character, wme, code->field, operands[1]);
        return lz_abl_zero(LZ_ABL_NULL);
    }
    if (context->is_watching) {
        lz_abl_note_slot(context, wme, code->field->id);
    }
    lz_abl_value value = lz_abl_field_value(character, wme, code->field);
    if (value.type == LZ_ABL_LIST) {
        lz_abl_work(context, 1 + value.object->count, code->span);
    }
    if (value.type == LZ_ABL_NULL && code->operation == LZ_ABL_GET && code->type <= LZ_ABL_DOUBLE) {
        return lz_abl_fail(context, code->span, "the property '%s' of this step is null", name);
    }
    return value;
}

static lz_abl_value ask_host(lz_abl_context *context, const lz_abl_code *code)
{
    const lz_troupe_host *host = &context->character->troupe->setup.host;
    lz_abl_value arguments[LZ_ABL_MAX_ARGUMENTS];
    uint32_t count = lz_abl_evaluate_all(context, code->first, arguments);
    if (context->failed) {
        return lz_abl_zero(LZ_ABL_NULL);
    }
    if (code->operation == LZ_ABL_BELIEF) {
        return lz_abl_read_belief(context, code->number, arguments);
    }
    lz_text complaint = {0};
    lz_abl_call call = {context->character->id, code->number, arguments, count, &complaint};
    lz_abl_value result =
        host->call != NULL ? host->call(host->context, &call) : lz_abl_zero(code->type);
    if (complaint.count > 0) {
        result = lz_abl_fail(context, code->span, "%s", lz_text_string(&complaint));
    }
    LZ_FREE(&complaint);
    return lz_abl_convert(result, code->type);
}

static lz_abl_value logic(lz_abl_context *context, const lz_abl_code *code)
{
    bool first = holds(context, code->first);
    const lz_abl_code *second = code->first->next;
    switch (code->operation) {
    case LZ_ABL_AND:
        return lz_abl_boolean(first && holds(context, second));
    case LZ_ABL_OR:
        return lz_abl_boolean(first || holds(context, second));
    case LZ_ABL_NOT:
        return lz_abl_boolean(!first);
    default:
        return operand(context, first ? second : second->next);
    }
}

static lz_abl_value simple(lz_abl_context *context, const lz_abl_code *code)
{
    if (code->operation == LZ_ABL_SELF) {
        return lz_abl_whole(LZ_ABL_THING, context->character->id);
    }
    if (code->operation == LZ_ABL_CONVERT) {
        return lz_abl_convert(operand(context, code->first), code->type);
    }
    return operand(context, code);
}

lz_abl_value lz_abl_evaluate(lz_abl_context *context, const lz_abl_code *code)
{
    static lz_abl_value (*const evaluators[])(lz_abl_context *, const lz_abl_code *) = {
        [LZ_ABL_CONSTANT] = simple,
        [LZ_ABL_SELF] = simple,
        [LZ_ABL_LOCAL] = simple,
        [LZ_ABL_GLOBAL] = simple,
        [LZ_ABL_ASSIGN] = assign,
        [LZ_ABL_ASSIGN_LATE] = assign,
        [LZ_ABL_ADD] = arithmetic,
        [LZ_ABL_SUBTRACT] = arithmetic,
        [LZ_ABL_MULTIPLY] = arithmetic,
        [LZ_ABL_DIVIDE] = arithmetic,
        [LZ_ABL_REMAINDER] = arithmetic,
        [LZ_ABL_BIT_AND] = arithmetic,
        [LZ_ABL_BIT_OR] = arithmetic,
        [LZ_ABL_BIT_XOR] = arithmetic,
        [LZ_ABL_SHIFT_LEFT] = arithmetic,
        [LZ_ABL_SHIFT_RIGHT] = arithmetic,
        [LZ_ABL_SHIFT_UNSIGNED] = arithmetic,
        [LZ_ABL_EQUAL] = comparison,
        [LZ_ABL_UNEQUAL] = comparison,
        [LZ_ABL_LESS] = comparison,
        [LZ_ABL_AT_MOST] = comparison,
        [LZ_ABL_GREATER] = comparison,
        [LZ_ABL_AT_LEAST] = comparison,
        [LZ_ABL_JOIN] = join,
        [LZ_ABL_DEADLINE] = deadline,
        [LZ_ABL_AND] = logic,
        [LZ_ABL_OR] = logic,
        [LZ_ABL_NOT] = logic,
        [LZ_ABL_CHOOSE] = logic,
        [LZ_ABL_CONVERT] = simple,
        [LZ_ABL_DOWNCAST] = test_class,
        [LZ_ABL_INSTANCE_OF] = test_class,
        [LZ_ABL_NEW] = construct,
        [LZ_ABL_GET] = access_field,
        [LZ_ABL_GET_OR_NULL] = access_field,
        [LZ_ABL_SET] = access_field,
        [LZ_ABL_BELIEF] = ask_host,
        [LZ_ABL_HOST_CALL] = ask_host,
        [LZ_ABL_CALL] = lz_abl_call_routine,
    };
    return evaluators[code->operation](context, code);
}

static flow run(lz_abl_context *context, const lz_abl_code *code);

static void run_loop(lz_abl_context *context, const lz_abl_code *code)
{
    const lz_abl_code *body = code->first->next;
    bool again = code->number == 1 || holds(context, code->first);
    while (again && lz_abl_work(context, 1, code->span) && run(context, body) != FLOW_BREAK) {
        if (body->next != NULL && !context->failed) {
            run(context, body->next);
        }
        again = holds(context, code->first);
    }
}

static void run_assert(lz_abl_context *context, const lz_abl_code *code)
{
    if (holds(context, code->first)) {
        return;
    }
    lz_text reason = {0};
    if (code->first->next != NULL) {
        lz_text_add(&reason, ": ");
        lz_troupe_write_value(context->character->troupe, operand(context, code->first->next),
                              &reason);
    }
    lz_abl_fail(context, code->span, "assertion failed%s", lz_text_string(&reason));
    LZ_FREE(&reason);
}

static flow run_block(lz_abl_context *context, const lz_abl_code *code)
{
    flow next = FLOW_ON;
    for (code = code->first; code != NULL && next == FLOW_ON && !context->failed;
         code = code->next) {
        next = run(context, code);
    }
    return next;
}

static flow run_if(lz_abl_context *context, const lz_abl_code *code)
{
    const lz_abl_code *yes = code->first->next;
    const lz_abl_code *branch = holds(context, code->first) ? yes : yes->next;
    return branch != NULL && !context->failed ? run(context, branch) : FLOW_ON;
}

static flow run(lz_abl_context *context, const lz_abl_code *code)
{
    switch (code->operation) {
    case LZ_ABL_BLOCK:
        return run_block(context, code);
    case LZ_ABL_IF:
        return run_if(context, code);
    case LZ_ABL_BREAK:
        return FLOW_BREAK;
    case LZ_ABL_CONTINUE:
        return FLOW_CONTINUE;
    case LZ_ABL_LOOP:
        run_loop(context, code);
        return FLOW_ON;
    case LZ_ABL_ASSERT:
        run_assert(context, code);
        return FLOW_ON;
    default:
        lz_abl_evaluate(context, code);
        return FLOW_ON;
    }
}

bool lz_abl_run_code(lz_abl_character *character, lz_abl_object *frame, const lz_abl_code *code)
{
    lz_abl_context context = lz_abl_context_in(character, frame);
    if (code != NULL) {
        run(&context, code);
    }
    return !context.failed;
}
