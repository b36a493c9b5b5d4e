// Types by name: those that every program has, and the WME classes and properties it declares.
#include "tactics/compiler/parser.h"

#include <string.h>

static const struct {
    const char *name;
    lz_abl_type parent;
} builtin_classes[LZ_ABL_FIRST_OWN_WME - LZ_ABL_WME] = {
    {"WME", LZ_ABL_NULL},
    {"CompletedStepWME", LZ_ABL_WME},
    {"CompletedGoalWME", LZ_ABL_COMPLETED_STEP_WME},
    {"CompletedActWME", LZ_ABL_COMPLETED_STEP_WME},
    {"CompletedMentalActWME", LZ_ABL_COMPLETED_STEP_WME},
    {"CompletedWaitWME", LZ_ABL_COMPLETED_STEP_WME},
    {"BehaviorWME", LZ_ABL_WME},
    {"SequentialBehaviorWME", LZ_ABL_BEHAVIOR_WME},
    {"MultiStepBehaviorWME", LZ_ABL_BEHAVIOR_WME},
    {"ParallelBehaviorWME", LZ_ABL_MULTI_STEP_BEHAVIOR_WME},
    {"CollectionBehaviorWME", LZ_ABL_MULTI_STEP_BEHAVIOR_WME},
    {"StepWME", LZ_ABL_WME},
    {"WaitStepWME", LZ_ABL_STEP_WME},
    {"MentalStepWME", LZ_ABL_STEP_WME},
    {"SucceedStepWME", LZ_ABL_STEP_WME},
    {"FailStepWME", LZ_ABL_STEP_WME},
    {"ExecutableStepWME", LZ_ABL_STEP_WME},
    {"PrimitiveStepWME", LZ_ABL_EXECUTABLE_STEP_WME},
    {"GoalStepWME", LZ_ABL_EXECUTABLE_STEP_WME},
};

#define STORED LZ_ABL_ASPECT_COUNT

static const struct {
    lz_abl_type owner;
    const char *name;
    lz_abl_type type;
    lz_abl_aspect aspect;
} builtin_fields[] = {
    {LZ_ABL_COMPLETED_STEP_WME, "agent", LZ_ABL_STRING, STORED},
    {LZ_ABL_COMPLETED_STEP_WME, "behaviorSignature", LZ_ABL_STRING, STORED},
    {LZ_ABL_COMPLETED_STEP_WME, "timestamp", LZ_ABL_LONG, STORED},
    {LZ_ABL_COMPLETED_GOAL_WME, "signature", LZ_ABL_STRING, STORED},
    {LZ_ABL_COMPLETED_GOAL_WME, "completionStatus", LZ_ABL_INT, STORED},
    {LZ_ABL_COMPLETED_ACT_WME, "signature", LZ_ABL_STRING, STORED},
    {LZ_ABL_COMPLETED_ACT_WME, "completionStatus", LZ_ABL_INT, STORED},
    {LZ_ABL_BEHAVIOR_WME, "signature", LZ_ABL_STRING, LZ_ABL_ASPECT_SIGNATURE},
    {LZ_ABL_BEHAVIOR_WME, "specificity", LZ_ABL_INT, LZ_ABL_ASPECT_SPECIFICITY},
    {LZ_ABL_BEHAVIOR_WME, "parent", LZ_ABL_GOAL_STEP_WME, LZ_ABL_ASPECT_PARENT},
    {LZ_ABL_SEQUENTIAL_BEHAVIOR_WME, "child", LZ_ABL_STEP_WME, LZ_ABL_ASPECT_CHILD},
    {LZ_ABL_MULTI_STEP_BEHAVIOR_WME, "children", LZ_ABL_LIST, LZ_ABL_ASPECT_CHILDREN},
    {LZ_ABL_MULTI_STEP_BEHAVIOR_WME, "numberNeededForSuccess", LZ_ABL_INT, LZ_ABL_ASPECT_NEEDED},
    {LZ_ABL_MULTI_STEP_BEHAVIOR_WME, "numberOfCompletedSteps", LZ_ABL_INT, LZ_ABL_ASPECT_COMPLETED},
    {LZ_ABL_STEP_WME, "priority", LZ_ABL_INT, LZ_ABL_ASPECT_PRIORITY},
    {LZ_ABL_STEP_WME, "parent", LZ_ABL_BEHAVIOR_WME, LZ_ABL_ASPECT_PARENT},
    {LZ_ABL_STEP_WME, "isSuspended", LZ_ABL_BOOLEAN, LZ_ABL_ASPECT_SUSPENDED},
    {LZ_ABL_STEP_WME, "persistent", LZ_ABL_BOOLEAN, LZ_ABL_ASPECT_PERSISTENT},
    {LZ_ABL_STEP_WME, "ignoreFailure", LZ_ABL_BOOLEAN, LZ_ABL_ASPECT_IGNORE_FAILURE},
    {LZ_ABL_STEP_WME, "effectOnly", LZ_ABL_BOOLEAN, LZ_ABL_ASPECT_EFFECT_ONLY},
    {LZ_ABL_EXECUTABLE_STEP_WME, "isExecuting", LZ_ABL_BOOLEAN, LZ_ABL_ASPECT_EXECUTING},
    {LZ_ABL_EXECUTABLE_STEP_WME, "conflicts", LZ_ABL_LIST, LZ_ABL_ASPECT_CONFLICTS},
    {LZ_ABL_EXECUTABLE_STEP_WME, "signature", LZ_ABL_STRING, LZ_ABL_ASPECT_SIGNATURE},
    {LZ_ABL_GOAL_STEP_WME, "child", LZ_ABL_BEHAVIOR_WME, LZ_ABL_ASPECT_CHILD},
    {LZ_ABL_GOAL_STEP_WME, "isExpanded", LZ_ABL_BOOLEAN, LZ_ABL_ASPECT_EXPANDED},
};

static void add_class(lz_abl_parser *parser, lz_symbol name, lz_abl_type parent)
{
    lz_table_put(&parser->types, name, LZ_ABL_WME + parser->library->classes.count);
    LZ_PUSH(&parser->library->classes, (lz_abl_class){.name = name, .parent = parent});
}

static lz_abl_field *add_field(lz_abl_parser *parser, lz_abl_type owner, lz_symbol name,
                               lz_abl_type type, lz_abl_aspect aspect)
{
    lz_abl_class *class = lz_abl_class_of(parser->library, owner);
    lz_abl_field *field = LZ_NEW(&parser->library->arena, lz_abl_field, 1);
    *field = (lz_abl_field){.name = name, .type = type, .id = aspect};
    if (aspect == STORED) {
        field->id = STORED + parser->field_count++;
        field->slot = class->slot_count++;
    }
    LZ_PUSH(&class->fields, field);
    return field;
}

static void add_builtin_class(lz_abl_parser *parser, lz_abl_type type)
{
    lz_abl_type parent = builtin_classes[type - LZ_ABL_WME].parent;
    add_class(parser, lz_abl_intern(parser, builtin_classes[type - LZ_ABL_WME].name), parent);
    if (parent != LZ_ABL_NULL) {
        lz_abl_class_of(parser->library, type)->slot_count =
            lz_abl_class_of(parser->library, parent)->slot_count;
    }
    for (size_t i = 0; i < LZ_COUNT(builtin_fields); i++) {
        if (builtin_fields[i].owner == type) {
            add_field(parser, type, lz_abl_intern(parser, builtin_fields[i].name),
                      builtin_fields[i].type, builtin_fields[i].aspect);
        }
    }
}

void lz_abl_add_builtin_types(lz_abl_parser *parser)
{
    for (uint32_t kind = 0; kind < parser->vocabulary->kind_count; kind++) {
        lz_symbol name = lz_abl_intern(parser, parser->vocabulary->kinds[kind]);
        lz_table_put(&parser->types, name, LZ_ABL_THING);
        lz_table_put(&parser->kinds, name, kind);
    }
    for (lz_abl_type type = LZ_ABL_BOOLEAN; type < LZ_ABL_WME; type++) {
        if (type != LZ_ABL_VOID && type != LZ_ABL_UNKNOWN) {
            lz_symbol name = lz_abl_intern(parser, lz_abl_type_name(parser->library, type));
            lz_table_put(&parser->types, name, type);
            lz_table_remove(&parser->kinds, name);
        }
    }
    // What a story calls its numbers.
    lz_table_put(&parser->types, lz_abl_intern(parser, "number"), LZ_ABL_DOUBLE);
    lz_table_remove(&parser->kinds, lz_abl_intern(parser, "number"));
    for (lz_abl_type type = LZ_ABL_WME; type < LZ_ABL_FIRST_OWN_WME; type++) {
        add_builtin_class(parser, type);
    }
}

const lz_abl_field *lz_abl_find_field(const lz_abl_library *library, lz_abl_type type,
                                      const char *name)
{
    lz_symbol symbol = lz_symbols_find(&library->names, name, strlen(name));
    for (; type > LZ_ABL_WME; type = lz_abl_class_of(library, type)->parent) {
        const lz_abl_class *class = lz_abl_class_of(library, type);
        for (uint32_t i = 0; i < class->fields.count; i++) {
            if (class->fields.items[i]->name == symbol) {
                return class->fields.items[i];
            }
        }
    }
    return NULL;
}

void lz_abl_name_class(lz_abl_parser *parser)
{
    lz_abl_expect(parser, "wme");
    lz_token name = lz_abl_take_name(parser, "a name for the WME type");
    lz_abl_type type = lz_abl_look_up(parser, &parser->types, name);
    if (type == LZ_NONE) {
        // It has no parent until its body has been read.
        add_class(parser, lz_abl_symbol(parser, name), LZ_ABL_NULL);
    } else if (type < LZ_ABL_FIRST_OWN_WME) {
        lz_abl_error(parser, name.span, "'%s' is already a type; choose another name",
                     lz_abl_spelling(parser, name));
    }
}

static lz_abl_type parse_parent(lz_abl_parser *parser)
{
    if (!lz_abl_accept(parser, "extends")) {
        return LZ_ABL_WME;
    }
    lz_span span = parser->lexer.token.span;
    lz_abl_type parent = lz_abl_parse_type(parser);
    uint32_t depth = 0;
    lz_abl_type top = parent;
    for (; top > LZ_ABL_WME; top = lz_abl_class_of(parser->library, top)->parent) {
        depth++;
    }
    if (top == LZ_ABL_WME && depth < LZ_ABL_MAX_NESTING && !lz_abl_is_mirror(parent)) {
        return parent;
    }
    if (parent != LZ_ABL_UNKNOWN) {
        lz_abl_error(parser, span,
                     "a WME type can extend only one that is declared before it, up to %d deep",
                     LZ_ABL_MAX_NESTING);
    }
    return LZ_ABL_WME;
}

static lz_abl_field *declare_field(lz_abl_parser *parser, lz_abl_type owner, lz_token name,
                                   lz_abl_type type)
{
    if (lz_abl_find_field(parser->library, owner, lz_abl_spelling(parser, name)) != NULL) {
        lz_abl_error(parser, name.span, "%s already has a field '%s'; choose another name",
                     lz_abl_type_name(parser->library, owner), lz_abl_spelling(parser, name));
    }
    if (lz_abl_class_of(parser->library, owner)->slot_count == LZ_ABL_MAX_FIELDS) {
        lz_abl_error(parser, name.span, "a WME has at most %d fields", LZ_ABL_MAX_FIELDS);
        lz_abl_give_up(parser);
        return LZ_NEW(&parser->library->arena, lz_abl_field, 1);
    }
    return add_field(parser, owner, lz_abl_symbol(parser, name), type, STORED);
}

static const lz_abl_code *parse_initial_value(lz_abl_parser *parser, lz_abl_type type)
{
    if (!lz_abl_accept(parser, "=")) {
        return NULL;
    }
    const lz_abl_code *code = lz_abl_coerce(parser, lz_abl_parse_expression(parser), type);
    if (code->operation != LZ_ABL_CONSTANT) {
        lz_abl_error(parser, code->span, "a field starts as a literal; pass other values to 'new'");
    }
    return code;
}

/// Entities that share a WME type each declare it, so a declaration may repeat an earlier one.
static bool repeats_field(lz_abl_parser *parser, lz_abl_type owner, uint32_t position,
                          lz_token name, lz_abl_type type)
{
    const lz_abl_class *class = lz_abl_class_of(parser->library, owner);
    return position < class->fields.count && class->fields.items[position]->type == type &&
           class->fields.items[position]->name == lz_abl_symbol(parser, name);
}

/// Returns whether the fields are now exactly those of the class.
static bool parse_fields(lz_abl_parser *parser, lz_abl_type owner, bool is_repeat)
{
    bool same = true;
    uint32_t count = 0;
    lz_abl_expect(parser, "{");
    while (lz_abl_more(parser, "}")) {
        lz_abl_type type = lz_abl_parse_type(parser);
        do {
            lz_token name = lz_abl_take_name(parser, "a name for the field");
            const lz_abl_code *initial = parse_initial_value(parser, type);
            if (!is_repeat) {
                declare_field(parser, owner, name, type)->initial = initial;
            }
            same &= repeats_field(parser, owner, count++, name, type);
        } while (lz_abl_accept(parser, ","));
        lz_abl_expect(parser, ";");
    }
    return same && count == lz_abl_class_of(parser->library, owner)->fields.count;
}

void lz_abl_parse_class(lz_abl_parser *parser)
{
    lz_abl_expect(parser, "wme");
    lz_token name = lz_lexer_advance(&parser->lexer);
    lz_abl_type type = lz_abl_look_up(parser, &parser->types, name);
    if (type == LZ_NONE || type < LZ_ABL_FIRST_OWN_WME) {
        return;
    }
    lz_abl_type parent = parse_parent(parser);
    lz_abl_class *class = lz_abl_class_of(parser->library, type);
    bool is_repeat = class->parent != LZ_ABL_NULL;
    if (!is_repeat) {
        class->parent = parent;
        class->slot_count = lz_abl_class_of(parser->library, parent)->slot_count;
    }
    if (!parse_fields(parser, type, is_repeat) || class->parent != parent) {
        lz_abl_error(parser, name.span, "'%s' was declared differently before; make them agree",
                     lz_abl_spelling(parser, name));
    }
}

void lz_abl_parse_property(lz_abl_parser *parser)
{
    lz_abl_expect(parser, "property");
    lz_abl_type type = lz_abl_parse_type(parser);
    lz_token name = lz_abl_take_name(parser, "a name for the property");
    const lz_abl_field *known =
        lz_abl_find_field(parser->library, LZ_ABL_GOAL_STEP_WME, lz_abl_spelling(parser, name));
    if (known == NULL) {
        declare_field(parser, LZ_ABL_STEP_WME, name, type)->is_property = true;
    } else if (!known->is_property || known->type != type) {
        lz_abl_error(parser, name.span, "steps already have a field '%s'; choose another name",
                     lz_abl_spelling(parser, name));
    }
    lz_abl_expect(parser, ";");
}
