// Calls in embedded code: the parts of Java's and ABL's libraries that Lazzi has, getters and
// setters, constructors, and what the host adds.
#include "tactics/compiler/parser.h"

#include <float.h>
#include <string.h>

enum {
    BOOLEAN = LZ_ABL_BOOLEAN,
    INT = LZ_ABL_INT,
    LONG = LZ_ABL_LONG,
    FLOAT = LZ_ABL_FLOAT,
    DOUBLE = LZ_ABL_DOUBLE,
    STRING = LZ_ABL_STRING,
    VOID = LZ_ABL_VOID,
    ANY = LZ_ABL_UNKNOWN,
};

/// A method's name starts with a point, and its first parameter is its receiver. Of several with
/// one name, the first that takes the arguments is called.
typedef struct builtin {
    const char *name;
    lz_abl_routine routine;
    lz_abl_type result;
    lz_abl_type parameters[3]; // Ends with 0.
} builtin;

static const builtin builtins[] = {
    {"Math.abs", LZ_ABL_CALL_ABS, INT, {INT}},
    {"Math.abs", LZ_ABL_CALL_ABS, LONG, {LONG}},
    {"Math.abs", LZ_ABL_CALL_ABS, FLOAT, {FLOAT}},
    {"Math.abs", LZ_ABL_CALL_ABS, DOUBLE, {DOUBLE}},
    {"Math.min", LZ_ABL_CALL_MIN, INT, {INT, INT}},
    {"Math.min", LZ_ABL_CALL_MIN, LONG, {LONG, LONG}},
    {"Math.min", LZ_ABL_CALL_MIN, FLOAT, {FLOAT, FLOAT}},
    {"Math.min", LZ_ABL_CALL_MIN, DOUBLE, {DOUBLE, DOUBLE}},
    {"Math.max", LZ_ABL_CALL_MAX, INT, {INT, INT}},
    {"Math.max", LZ_ABL_CALL_MAX, LONG, {LONG, LONG}},
    {"Math.max", LZ_ABL_CALL_MAX, FLOAT, {FLOAT, FLOAT}},
    {"Math.max", LZ_ABL_CALL_MAX, DOUBLE, {DOUBLE, DOUBLE}},
    {"Math.signum", LZ_ABL_CALL_SIGNUM, FLOAT, {FLOAT}},
    {"Math.signum", LZ_ABL_CALL_SIGNUM, DOUBLE, {DOUBLE}},
    {"Math.round", LZ_ABL_CALL_ROUND, INT, {FLOAT}},
    {"Math.round", LZ_ABL_CALL_ROUND, LONG, {DOUBLE}},
    {"Math.floor", LZ_ABL_CALL_FLOOR, DOUBLE, {DOUBLE}},
    {"Math.ceil", LZ_ABL_CALL_CEIL, DOUBLE, {DOUBLE}},
    {"Math.sqrt", LZ_ABL_CALL_SQRT, DOUBLE, {DOUBLE}},
    {"Math.pow", LZ_ABL_CALL_POW, DOUBLE, {DOUBLE, DOUBLE}},
    {"Math.exp", LZ_ABL_CALL_EXP, DOUBLE, {DOUBLE}},
    {"Math.log", LZ_ABL_CALL_LOG, DOUBLE, {DOUBLE}},
    {"Math.sin", LZ_ABL_CALL_SIN, DOUBLE, {DOUBLE}},
    {"Math.cos", LZ_ABL_CALL_COS, DOUBLE, {DOUBLE}},
    {"Math.tan", LZ_ABL_CALL_TAN, DOUBLE, {DOUBLE}},
    {"Math.atan2", LZ_ABL_CALL_ATAN2, DOUBLE, {DOUBLE, DOUBLE}},
    {"Math.random", LZ_ABL_CALL_RANDOM, DOUBLE, {0}},
    {".nextDouble", LZ_ABL_CALL_RANDOM, DOUBLE, {LZ_ABL_RANDOM}},
    {".nextFloat", LZ_ABL_CALL_RANDOM, FLOAT, {LZ_ABL_RANDOM}},
    {".nextBoolean", LZ_ABL_CALL_RANDOM, BOOLEAN, {LZ_ABL_RANDOM}},
    {".nextLong", LZ_ABL_CALL_RANDOM, LONG, {LZ_ABL_RANDOM}},
    {".nextInt", LZ_ABL_CALL_RANDOM, INT, {LZ_ABL_RANDOM}},
    {".nextInt", LZ_ABL_CALL_RANDOM_BELOW, INT, {LZ_ABL_RANDOM, INT}},
    {"System.currentTimeMillis", LZ_ABL_CALL_TIME, LONG, {0}},
    {"System.out.print", LZ_ABL_CALL_PRINT, VOID, {ANY}},
    {"System.out.println", LZ_ABL_CALL_PRINT_LINE, VOID, {ANY}},
    {"System.out.println", LZ_ABL_CALL_PRINT_LINE, VOID, {0}},
    {"String.valueOf", LZ_ABL_CALL_TO_STRING, STRING, {ANY}},
    {".toString", LZ_ABL_CALL_TO_STRING, STRING, {ANY}},
    {".equals", LZ_ABL_CALL_EQUALS, BOOLEAN, {ANY, ANY}},
    {".length", LZ_ABL_CALL_LENGTH, INT, {STRING}},
    {".isEmpty", LZ_ABL_CALL_IS_EMPTY, BOOLEAN, {STRING}},
    {".startsWith", LZ_ABL_CALL_STARTS_WITH, BOOLEAN, {STRING, STRING}},
    {".endsWith", LZ_ABL_CALL_ENDS_WITH, BOOLEAN, {STRING, STRING}},
    {".contains", LZ_ABL_CALL_CONTAINS, BOOLEAN, {STRING, STRING}},
    {".size", LZ_ABL_CALL_LENGTH, INT, {LZ_ABL_LIST}},
    {".isEmpty", LZ_ABL_CALL_IS_EMPTY, BOOLEAN, {LZ_ABL_LIST}},
    {".get", LZ_ABL_CALL_ITEM, LZ_ABL_STEP_WME, {LZ_ABL_LIST, INT}},
    {"addWME", LZ_ABL_CALL_ADD_WME, VOID, {LZ_ABL_WME}},
    {"deleteWME", LZ_ABL_CALL_DELETE_WME, VOID, {LZ_ABL_WME}},
    {"deleteAllWMEClass", LZ_ABL_CALL_DELETE_CLASS, VOID, {STRING}},
    {"getRootCollectionBehavior", LZ_ABL_CALL_ROOT, LZ_ABL_COLLECTION_BEHAVIOR_WME, {0}},
    {".isParent", LZ_ABL_CALL_IS_PARENT, BOOLEAN, {LZ_ABL_BEHAVIOR_WME, LZ_ABL_WME}},
    {".succeed", LZ_ABL_CALL_SUCCEED, VOID, {LZ_ABL_STEP_WME}},
    {".fail", LZ_ABL_CALL_FAIL, VOID, {LZ_ABL_STEP_WME}},
    {".setPriority", LZ_ABL_CALL_SET_PRIORITY, VOID, {LZ_ABL_STEP_WME, INT}},
    {".setPersistent", LZ_ABL_CALL_SET_PERSISTENT, VOID, {LZ_ABL_STEP_WME, BOOLEAN}},
    {".suspend", LZ_ABL_CALL_SUSPEND, VOID, {LZ_ABL_EXECUTABLE_STEP_WME}},
    {".unsuspend", LZ_ABL_CALL_UNSUSPEND, VOID, {LZ_ABL_EXECUTABLE_STEP_WME}},
    {".resetStep", LZ_ABL_CALL_RESET, VOID, {LZ_ABL_EXECUTABLE_STEP_WME}},
};

static const struct {
    const char *name;
    lz_abl_value value;
} constants[] = {
    {"Math.PI", {DOUBLE, {.real = 3.141592653589793}}},
    {"Math.E", {DOUBLE, {.real = 2.718281828459045}}},
    {"Integer.MAX_VALUE", {INT, {INT32_MAX}}},
    {"Integer.MIN_VALUE", {INT, {INT32_MIN}}},
    {"Long.MAX_VALUE", {LONG, {INT64_MAX}}},
    {"Long.MIN_VALUE", {LONG, {INT64_MIN}}},
    {"Float.MAX_VALUE", {FLOAT, {.real = FLT_MAX}}},
    {"Double.MAX_VALUE", {DOUBLE, {.real = DBL_MAX}}},
};

static void add_argument(lz_abl_arguments *arguments, lz_abl_code *code)
{
    arguments->types[arguments->chain.count] = code->type;
    lz_abl_chain_add(&arguments->chain, code);
}

static void parse_more_arguments(lz_abl_parser *parser, lz_abl_arguments *arguments)
{
    lz_abl_expect(parser, "(");
    for (uint32_t count = 0; lz_abl_more_items(parser, count); count++) {
        lz_abl_code *code = lz_abl_parse_expression(parser);
        if (code->type == LZ_ABL_VOID) {
            lz_abl_error(parser, code->span, "this call gives no value to pass");
        }
        // A receiver may have taken a place, but no method has parameters enough to miss it.
        if (arguments->chain.count < LZ_ABL_MAX_ARGUMENTS) {
            add_argument(arguments, code);
        }
    }
}

lz_abl_arguments lz_abl_parse_arguments(lz_abl_parser *parser)
{
    lz_abl_arguments arguments = {0};
    parse_more_arguments(parser, &arguments);
    return arguments;
}

static bool takes(const lz_abl_library *library, const builtin *candidate,
                  const lz_abl_arguments *arguments)
{
    uint32_t i = 0;
    for (; candidate->parameters[i] != 0; i++) {
        if (i == arguments->chain.count ||
            !lz_abl_fits(library, arguments->types[i], candidate->parameters[i])) {
            return false;
        }
    }
    return i == arguments->chain.count;
}

static const char *literal_text(lz_abl_parser *parser, const lz_abl_code *code)
{
    if (code != NULL && code->operation == LZ_ABL_CONSTANT && code->type == LZ_ABL_STRING) {
        return lz_abl_string_bytes(code->constant.object);
    }
    lz_abl_error(parser, parser->lexer.previous.span, "this call needs a name in double quotes");
    lz_abl_give_up(parser);
    return "";
}

static lz_abl_code *class_number(lz_abl_parser *parser, const lz_abl_code *name)
{
    const char *text = literal_text(parser, name);
    lz_abl_type type = lz_table_get(&parser->types, lz_abl_intern(parser, text));
    if (type == LZ_NONE || type < LZ_ABL_WME || lz_abl_is_mirror(type)) {
        lz_abl_error(parser, name->span, "'%s' is not a type of WME that can be deleted", text);
        return lz_abl_make_unknown(parser);
    }
    lz_abl_class_of(parser->library, type)->is_scanned = true;
    return lz_abl_make_constant(parser, lz_abl_whole(LZ_ABL_INT, type), name->span);
}

static lz_abl_code *refuse_call(lz_abl_parser *parser, const char *name, lz_span span,
                                const lz_abl_arguments *arguments)
{
    uint32_t receivers = name[0] == '.';
    if (receivers == 0 || arguments->types[0] != LZ_ABL_UNKNOWN) {
        lz_text call = {0};
        lz_text_add(&call, receivers ? lz_abl_type_name(parser->library, arguments->types[0]) : "");
        lz_abl_describe_call(parser->library, name, arguments->types + receivers,
                             arguments->chain.count - receivers, &call);
        lz_abl_error(parser, span,
                     "'%s' is unknown or not supported; the ABL reference lists "
                     "what code can call",
                     lz_text_string(&call));
        LZ_FREE(&call);
    }
    return lz_abl_make_unknown(parser);
}

static lz_abl_code *call_builtin(lz_abl_parser *parser, const char *name, lz_span span,
                                 const lz_abl_arguments *arguments)
{
    for (const builtin *found = builtins; found < builtins + LZ_COUNT(builtins); found++) {
        if (strcmp(found->name, name) != 0 || !takes(parser->library, found, arguments)) {
            continue;
        }
        if (found->routine >= LZ_ABL_CALL_ADD_WME) {
            lz_abl_check_effect(parser, span);
        }
        parser->library->reflects |= lz_abl_is_mirror(found->result);
        lz_abl_code *first = lz_abl_coerce_all(parser, arguments->chain.first, found->parameters);
        if (found->routine == LZ_ABL_CALL_DELETE_CLASS && first != NULL) {
            first = class_number(parser, first);
        }
        lz_abl_code *code = lz_abl_make(parser, LZ_ABL_CALL, found->result, span, first);
        code->number = found->routine;
        return code;
    }
    return refuse_call(parser, name, span, arguments);
}

static lz_abl_code *call_host(lz_abl_parser *parser, lz_abl_operation operation, uint32_t number,
                              lz_span span, const lz_abl_arguments *arguments)
{
    const lz_abl_signature *signature = operation == LZ_ABL_BELIEF
                                            ? &parser->vocabulary->predicates[number]
                                            : &parser->vocabulary->functions[number];
    if (arguments->chain.count != signature->count) {
        lz_abl_error(parser, span, "'%s' takes %u arguments, found %u", signature->name,
                     signature->count, arguments->chain.count);
        return lz_abl_make_unknown(parser);
    }
    if (operation == LZ_ABL_BELIEF) {
        lz_abl_note_belief(parser, number, (1U << signature->count) - 1);
    }
    lz_abl_code *first = lz_abl_coerce_all(parser, arguments->chain.first, signature->parameters);
    lz_abl_code *code = lz_abl_make(parser, operation, signature->result, span, first);
    code->number = number;
    return code;
}

/// Reads the call after something that stands for a memory.
static lz_abl_code *parse_memory_call(lz_abl_parser *parser, uint32_t memory)
{
    lz_abl_expect(parser, ".");
    lz_token name = lz_abl_take_name(parser, "a call such as 'addWME'");
    lz_abl_arguments arguments = lz_abl_parse_arguments(parser);
    lz_abl_code *code = call_builtin(parser, lz_abl_spelling(parser, name), name.span, &arguments);
    code->memory = memory;
    return code;
}

static lz_abl_code *parse_call(lz_abl_parser *parser, const char *name, lz_span span)
{
    lz_abl_arguments arguments = lz_abl_parse_arguments(parser);
    if (strcmp(name, "BehavingEntity.getBehavingEntity") == 0 && arguments.chain.count == 0) {
        return parse_memory_call(parser, 0);
    }
    if (strcmp(name, "WorkingMemory.lookupRegisteredMemory") == 0 || strcmp(name, "memory") == 0) {
        const char *memory = literal_text(parser, arguments.chain.first);
        return parse_memory_call(parser, lz_abl_memory_named(parser, memory, span));
    }
    uint32_t predicate = lz_table_get(&parser->predicates, lz_abl_intern(parser, name));
    uint32_t function = lz_table_get(&parser->functions, lz_abl_intern(parser, name));
    return predicate != LZ_NONE  ? call_host(parser, LZ_ABL_BELIEF, predicate, span, &arguments)
           : function != LZ_NONE ? call_host(parser, LZ_ABL_HOST_CALL, function, span, &arguments)
                                 : call_builtin(parser, name, span, &arguments);
}

static uint32_t find_thing(lz_abl_parser *parser, const char *name)
{
    if (parser->vocabulary->find_thing != NULL) {
        return parser->vocabulary->find_thing(parser->vocabulary->context, name);
    }
    lz_symbol symbol = lz_abl_intern(parser, name);
    for (uint32_t entity = 0; entity < parser->library->entities.count; entity++) {
        if (parser->library->entities.items[entity].name == symbol) {
            return entity;
        }
    }
    return LZ_NONE;
}

static lz_abl_code *named_constant(lz_abl_parser *parser, const char *name, lz_span span)
{
    for (size_t i = 0; i < LZ_COUNT(constants); i++) {
        if (strcmp(constants[i].name, name) == 0) {
            return lz_abl_make_constant(parser, constants[i].value, span);
        }
    }
    uint32_t predicate = lz_table_get(&parser->predicates, lz_abl_intern(parser, name));
    if (predicate != LZ_NONE) {
        return call_host(parser, LZ_ABL_BELIEF, predicate, span, &(lz_abl_arguments){0});
    }
    lz_abl_error(parser, span, "unknown name '%s'; %s", name,
                 lz_abl_advise(parser, &parser->variables, name,
                               "declare it, or bind it in a precondition"));
    return lz_abl_make_unknown(parser);
}

lz_abl_code *lz_abl_parse_named(lz_abl_parser *parser)
{
    lz_span span = parser->lexer.token.span;
    const char *word = lz_abl_spelling(parser, parser->lexer.token);
    uint32_t thing = find_thing(parser, word);
    if (thing != LZ_NONE && !lz_abl_at_call(parser)) {
        lz_lexer_advance(&parser->lexer);
        return lz_abl_make_constant(parser, lz_abl_whole(LZ_ABL_THING, thing), span);
    }
    if (lz_abl_look_up(parser, &parser->predicates, parser->lexer.token) == LZ_NONE) {
        lz_abl_refuse(parser);
    }
    lz_lexer_advance(&parser->lexer);
    lz_text path = {0};
    lz_text_add(&path, word);
    while (lz_abl_accept(parser, ".")) {
        lz_text_printf(&path, ".%s", lz_abl_spelling(parser, lz_abl_take_name(parser, "a name")));
    }
    lz_abl_code *code = lz_abl_at(parser, "(")
                            ? parse_call(parser, lz_text_string(&path), span)
                            : named_constant(parser, lz_text_string(&path), span);
    LZ_FREE(&path);
    return code;
}

/// The field that `method` reads or writes if it is `prefix` and the field's name, or NULL.
static const lz_abl_field *accessed_field(const lz_abl_library *library, lz_abl_type type,
                                          const char *method, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(method, prefix, length) != 0 || method[length] == '\0') {
        return NULL;
    }
    char *name = lz_copy_string(method + length);
    const lz_abl_field *field = lz_abl_find_field(library, type, name);
    if (field == NULL && name[0] >= 'A' && name[0] <= 'Z') {
        name[0] = (char)(name[0] - 'A' + 'a');
        field = lz_abl_find_field(library, type, name);
    }
    free(name);
    return field;
}

static lz_abl_code *access_field(lz_abl_parser *parser, const lz_abl_field *field, lz_span span,
                                 lz_abl_code *receiver)
{
    bool sets = receiver->next != NULL;
    if (sets) {
        lz_abl_check_effect(parser, span);
        receiver->next = lz_abl_coerce(parser, receiver->next, field->type);
    }
    lz_abl_code *code = lz_abl_make(parser, sets ? LZ_ABL_SET : LZ_ABL_GET,
                                    sets ? LZ_ABL_VOID : field->type, span, receiver);
    code->field = field;
    return code;
}

static lz_abl_code *access_property(lz_abl_parser *parser, lz_span span, lz_abl_code *receiver,
                                    const lz_abl_code *label)
{
    const char *name = literal_text(parser, label);
    const lz_abl_field *field = lz_abl_find_field(parser->library, receiver->type, name);
    if (field == NULL || !field->is_property) {
        lz_abl_error(parser, label->span, "unknown property '%s'; declare it with 'property'",
                     name);
        return lz_abl_make_unknown(parser);
    }
    receiver->next = label->next;
    return access_field(parser, field, span, receiver);
}

static const lz_abl_field *find_accessed(const lz_abl_library *library, const char *method,
                                         const lz_abl_arguments *arguments)
{
    static const char *const getters[] = {"get", "is", ""};
    lz_abl_type type = arguments->types[0];
    if (arguments->chain.count == 2) {
        const lz_abl_field *field = accessed_field(library, type, method, "set");
        return field != NULL && field->id >= LZ_ABL_ASPECT_COUNT ? field : NULL;
    }
    const lz_abl_field *field = NULL;
    for (size_t i = 0; arguments->chain.count == 1 && field == NULL && i < LZ_COUNT(getters); i++) {
        field = accessed_field(library, type, method, getters[i]);
    }
    return field;
}

lz_abl_code *lz_abl_parse_method(lz_abl_parser *parser, lz_abl_code *receiver)
{
    lz_token name = lz_abl_take_name(parser, "the name of a method");
    const char *method = lz_abl_spelling(parser, name);
    if (!lz_abl_at(parser, "(")) {
        lz_abl_error(parser, name.span, "'%s' is not a call; read a field with its getter", method);
        return lz_abl_make_unknown(parser);
    }
    lz_abl_arguments arguments = {0};
    add_argument(&arguments, receiver);
    parse_more_arguments(parser, &arguments);
    if (receiver->next != NULL && lz_abl_is_mirror(receiver->type) &&
        ((arguments.chain.count == 2 && strcmp(method, "getProperty") == 0) ||
         (arguments.chain.count == 3 && strcmp(method, "setProperty") == 0))) {
        return access_property(parser, name.span, receiver, receiver->next);
    }
    const lz_abl_field *field = find_accessed(parser->library, method, &arguments);
    if (field != NULL) {
        return access_field(parser, field, name.span, receiver);
    }
    lz_text dotted = {0};
    lz_text_printf(&dotted, ".%s", method);
    lz_abl_code *code = receiver->type > LZ_ABL_DOUBLE && receiver->type != LZ_ABL_VOID
                            ? call_builtin(parser, lz_text_string(&dotted), name.span, &arguments)
                            : refuse_call(parser, lz_text_string(&dotted), name.span, &arguments);
    LZ_FREE(&dotted);
    return code;
}

static lz_abl_code *make_wme(lz_abl_parser *parser, lz_abl_type type, lz_span span,
                             const lz_abl_chain *values)
{
    const lz_abl_library *library = parser->library;
    uint32_t count = lz_abl_class_of(library, type)->slot_count;
    if (values->count != 0 && values->count != count) {
        lz_abl_error(parser, span, "'new %s' takes its %u fields in order, or nothing; found %u",
                     lz_abl_type_name(library, type), count, values->count);
        return lz_abl_make_unknown(parser);
    }
    lz_abl_type types[LZ_ABL_MAX_FIELDS] = {0};
    for (lz_abl_type at = type; at > LZ_ABL_WME; at = lz_abl_class_of(library, at)->parent) {
        const lz_abl_class *class = lz_abl_class_of(library, at);
        for (uint32_t i = 0; i < class->fields.count; i++) {
            types[class->fields.items[i]->slot] = class->fields.items[i]->type;
        }
    }
    return lz_abl_make(parser, LZ_ABL_NEW, type, span,
                       lz_abl_coerce_all(parser, values->first, types));
}

lz_abl_code *lz_abl_parse_new(lz_abl_parser *parser)
{
    lz_span span = parser->lexer.token.span;
    lz_abl_type type = lz_abl_parse_type(parser);
    lz_abl_chain values = {0};
    lz_abl_expect(parser, "(");
    while (lz_abl_more(parser, ")")) {
        if (values.count > 0) {
            lz_abl_expect(parser, ",");
        }
        lz_abl_chain_add(&values, lz_abl_parse_expression(parser));
    }
    if (type == LZ_ABL_RANDOM && values.count == 0) {
        return lz_abl_make_constant(parser, lz_abl_whole(LZ_ABL_RANDOM, 0), span);
    }
    if (type > LZ_ABL_WME && !lz_abl_is_mirror(type)) {
        return make_wme(parser, type, span, &values);
    }
    if (type != LZ_ABL_UNKNOWN) {
        lz_abl_error(parser, span,
                     "'new %s(...)' is not supported; 'new' makes a declared WME or 'Random()'",
                     lz_abl_type_name(parser->library, type));
    }
    return lz_abl_make_unknown(parser);
}
