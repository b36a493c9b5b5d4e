#include "tactics/compiler/parser.h"

#include "base/suggest.h"

#include <string.h>

static const char *const long_marks[] = {
    ">>>=", ">>>", "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
    "--",   "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "::", "->", NULL};

static const lz_syntax syntax = {"//", true, long_marks};

typedef struct refusal {
    const char *words; // Each between spaces.
    const char *reason;
} refusal;

static const refusal refusals[] = {
    {" rule rulegroup run_rule choose execute_parallel adaptive r_signal state add_step move_step "
     "delete_step ",
     "it is an extension of ABL that Lazzi leaves out"},
    {" switch case default ", "use 'if' and 'else'"},
    {" try catch finally throw throws ", "an error fails its step, and 'assert' raises one"},
    {" return goto ", "a mental act runs to its end"},
    {" char byte short ", "use 'int' or 'String'"},
    {" class interface enum void ", "declare records with 'wme' and routines as behaviours"},
    {" this super ", "'Self' is the character"},
    {" static public private protected abstract native synchronized transient volatile ",
     "leave it out"},
};

lz_lexer lz_abl_lexer(const lz_source *source, lz_diags *diags)
{
    return lz_lexer_start(source, &syntax, diags);
}

void lz_abl_error(lz_abl_parser *parser, lz_span span, const char *format, ...)
{
    if (!parser->gave_up) {
        va_list arguments;
        va_start(arguments, format);
        lz_diags_add(parser->diags, true, span, format, arguments);
        va_end(arguments);
    }
    if (lz_diags_full(parser->diags)) {
        lz_abl_give_up(parser);
    }
}

void lz_abl_give_up(lz_abl_parser *parser)
{
    const lz_source *source = parser->lexer.token.span.source;
    parser->gave_up = true;
    parser->lexer.token = (lz_token){LZ_TOKEN_END, {source, source->length, 0}};
}

void lz_abl_unexpected(lz_abl_parser *parser, const char *wanted)
{
    if (!parser->gave_up && !lz_abl_refuse(parser)) {
        lz_lexer reporter = parser->lexer;
        reporter.diags = parser->diags;
        lz_lexer_unexpected(&reporter, wanted);
        lz_abl_give_up(parser);
    }
}

bool lz_abl_at(const lz_abl_parser *parser, const char *text)
{
    lz_token token = parser->lexer.token;
    return *lz_span_text(token.span) == *text && lz_token_is(token, text);
}

bool lz_abl_accept(lz_abl_parser *parser, const char *text)
{
    return lz_abl_at(parser, text) && lz_lexer_accept(&parser->lexer, text);
}

void lz_abl_expect(lz_abl_parser *parser, const char *text)
{
    if (!lz_abl_accept(parser, text)) {
        lz_text wanted = {0};
        lz_text_printf(&wanted, "'%s'", text);
        lz_abl_unexpected(parser, lz_text_string(&wanted));
        LZ_FREE(&wanted);
    }
}

bool lz_abl_more(lz_abl_parser *parser, const char *closer)
{
    if (parser->lexer.token.kind != LZ_TOKEN_END && !lz_abl_at(parser, closer)) {
        return true;
    }
    lz_abl_expect(parser, closer);
    return false;
}

bool lz_abl_more_items(lz_abl_parser *parser, uint32_t count)
{
    if (!lz_abl_more(parser, ")")) {
        return false;
    }
    if (count > 0 && !lz_abl_accept(parser, ",")) {
        lz_abl_unexpected(parser, "',' or ')'");
    } else if (count == LZ_ABL_MAX_ARGUMENTS) {
        lz_abl_error(parser, parser->lexer.token.span, "a list in brackets holds at most %d items",
                     LZ_ABL_MAX_ARGUMENTS);
        lz_abl_give_up(parser);
    }
    return !parser->gave_up;
}

bool lz_abl_nest(lz_abl_parser *parser)
{
    if (++parser->nesting > LZ_ABL_MAX_NESTING) {
        lz_abl_error(parser, parser->lexer.token.span,
                     "this is nested more than %d deep; split it up", LZ_ABL_MAX_NESTING);
        lz_abl_give_up(parser);
    }
    return !parser->gave_up;
}

static bool is_among(lz_token token, const char *words)
{
    for (const char *space = words; space[1] != '\0'; space = strchr(space + 1, ' ')) {
        if (strncmp(space + 1, lz_span_text(token.span), token.span.length) == 0 &&
            space[1 + token.span.length] == ' ') {
            return true;
        }
    }
    return false;
}

static const char *refused_mark(const lz_abl_parser *parser)
{
    return lz_abl_at(parser, "[")    ? "arrays are not supported; use WMEs"
           : lz_abl_at(parser, "->") ? "lambdas are not supported; use a behaviour"
           : lz_abl_at(parser, "'")  ? "'char' literals are not supported; use double quotes"
           : lz_abl_at(parser, "@")  ? "annotations are not supported; leave it out"
                                     : NULL;
}

bool lz_abl_refuse(lz_abl_parser *parser)
{
    lz_token token = parser->lexer.token;
    if (refused_mark(parser) != NULL) {
        lz_abl_error(parser, token.span, "%s", refused_mark(parser));
        lz_abl_give_up(parser);
        return true;
    }
    for (size_t i = 0; token.kind == LZ_TOKEN_NAME && i < LZ_COUNT(refusals); i++) {
        if (is_among(token, refusals[i].words)) {
            lz_abl_error(parser, token.span, "'%s' is not supported; %s",
                         lz_abl_spelling(parser, token), refusals[i].reason);
            lz_abl_give_up(parser);
            return true;
        }
    }
    return false;
}

void lz_abl_skip_block(lz_abl_parser *parser)
{
    lz_span opening = parser->lexer.token.span;
    lz_abl_expect(parser, "{");
    for (uint32_t depth = 1; depth > 0; lz_lexer_advance(&parser->lexer)) {
        if (parser->lexer.token.kind == LZ_TOKEN_END) {
            lz_abl_error(parser, opening, "this '{' is never closed; add a '}'");
            lz_abl_give_up(parser);
            return;
        }
        depth += lz_abl_at(parser, "{");
        depth -= lz_abl_at(parser, "}");
    }
}

lz_token lz_abl_take_name(lz_abl_parser *parser, const char *wanted)
{
    if (parser->lexer.token.kind != LZ_TOKEN_NAME) {
        lz_abl_unexpected(parser, wanted);
    }
    return lz_lexer_advance(&parser->lexer);
}

lz_symbol lz_abl_symbol(lz_abl_parser *parser, lz_token token)
{
    return lz_symbols_intern(&parser->library->names, lz_span_text(token.span), token.span.length);
}

lz_symbol lz_abl_intern(lz_abl_parser *parser, const char *name)
{
    return lz_symbols_intern(&parser->library->names, name, strlen(name));
}

const char *lz_abl_spelling(lz_abl_parser *parser, lz_token token)
{
    return lz_symbols_name(&parser->library->names, lz_abl_symbol(parser, token));
}

uint32_t lz_abl_look_up(const lz_abl_parser *parser, const lz_table *table, lz_token token)
{
    const lz_symbols *names = &parser->library->names;
    return lz_table_get(table, lz_symbols_find(names, lz_span_text(token.span), token.span.length));
}

const char *lz_abl_advise(lz_abl_parser *parser, const lz_table *table, const char *unknown,
                          const char *otherwise)
{
    const lz_symbols *names = &parser->library->names;
    lz_symbols known = {0};
    for (lz_symbol name = 0; name < lz_symbols_count(names) && !parser->gave_up; name++) {
        if (lz_table_get(table, name) != LZ_NONE &&
            strcmp(lz_symbols_name(names, name), unknown) != 0) {
            lz_symbols_intern(&known, lz_symbols_name(names, name), lz_symbols_length(names, name));
        }
    }
    const char *nearest = lz_suggest(&known, unknown, strlen(unknown));
    if (nearest != NULL) {
        lz_text question = {0};
        lz_text_printf(&question, "did you mean '%s'?", nearest);
        otherwise = lz_arena_string(&parser->library->arena, question.items, question.count);
        LZ_FREE(&question);
    }
    lz_symbols_free(&known);
    return otherwise;
}

bool lz_abl_at_call(const lz_abl_parser *parser)
{
    lz_token name = parser->lexer.token;
    return name.kind == LZ_TOKEN_NAME && lz_span_text(name.span)[name.span.length] == '(';
}

bool lz_abl_at_declaration(const lz_abl_parser *parser)
{
    static const char leaders[] = " act subgoal spawngoal joint new assert else do return throw ";
    lz_token first = parser->lexer.token;
    lz_token second = lz_lexer_peek(&parser->lexer);
    if (first.kind != LZ_TOKEN_NAME || is_among(first, leaders)) {
        return false;
    }
    bool looks_like_type =
        lz_abl_look_up(parser, &parser->types, first) != LZ_NONE || lz_token_is_capitalized(first);
    return second.kind == LZ_TOKEN_NAME
               ? !lz_token_is(second, "instanceof")
               : looks_like_type && (lz_token_is(second, "[") || lz_token_is(second, "<"));
}

lz_abl_type lz_abl_parse_type(lz_abl_parser *parser)
{
    lz_abl_accept(parser, "final");
    lz_abl_type type = lz_abl_look_up(parser, &parser->types, parser->lexer.token);
    if (type == LZ_NONE) {
        lz_abl_refuse(parser);
    }
    lz_token name = lz_abl_take_name(parser, "a type");
    if (lz_abl_at(parser, "<")) {
        lz_abl_error(parser, name.span, "generics, as in '%s<...>', are not supported; use WMEs",
                     lz_abl_spelling(parser, name));
        lz_abl_give_up(parser);
    } else if (lz_abl_at(parser, "[")) {
        lz_abl_refuse(parser);
    } else if (type == LZ_NONE) {
        const char *word = lz_abl_spelling(parser, name);
        lz_abl_error(
            parser, name.span, "unknown type '%s'; %s", word,
            lz_abl_advise(parser, &parser->types, word,
                          "use boolean, int, long, float, double, String, Thing or a WME type"));
    }
    parser->library->reflects |= lz_abl_is_mirror(type);
    return type == LZ_NONE ? LZ_ABL_UNKNOWN : type;
}

int32_t lz_abl_parse_integer(lz_abl_parser *parser, int32_t least, int32_t most)
{
    bool negative = !lz_abl_accept(parser, "+") && lz_abl_accept(parser, "-");
    if (parser->lexer.token.kind != LZ_TOKEN_NUMBER) {
        lz_abl_unexpected(parser, "a whole number");
        return least;
    }
    const lz_abl_code *number = lz_abl_parse_number(parser, negative);
    if (number->type == LZ_ABL_INT && number->constant.whole >= least &&
        number->constant.whole <= most) {
        return (int32_t)number->constant.whole;
    }
    if (number->type != LZ_ABL_UNKNOWN) {
        lz_abl_error(parser, number->span, "expected a whole number from %d to %d", least, most);
    }
    return least;
}

static bool is_memory_of(const lz_abl_library *library, uint32_t entity, const char *name)
{
    const char *owner = lz_abl_entity_name(library, entity);
    size_t length = strlen(owner);
    return strncmp(name, owner, length) == 0 && strcmp(name + length, "Memory") == 0;
}

uint32_t lz_abl_memory_named(lz_abl_parser *parser, const char *name, lz_span span)
{
    lz_abl_library *library = parser->library;
    for (uint32_t entity = 0; entity < library->entities.count; entity++) {
        if (!is_memory_of(library, entity, name)) {
            continue;
        }
        if (!lz_abl_belongs(parser->entity, entity)) {
            lz_abl_error(parser, span,
                         "'%s' is another entity's own memory; share WMEs through a memory with "
                         "any other name",
                         name);
        }
        return 0;
    }
    lz_symbol symbol = lz_abl_intern(parser, name);
    if (lz_table_get(&parser->memories, symbol) == LZ_NONE) {
        lz_table_put(&parser->memories, symbol, library->memories.count);
        LZ_PUSH(&library->memories, symbol);
    }
    return lz_table_get(&parser->memories, symbol);
}

static lz_abl_code *make_variable(lz_abl_parser *parser, lz_abl_operation operation, uint32_t slot,
                                  lz_span span)
{
    const lz_ids *types =
        operation == LZ_ABL_LOCAL ? &parser->owner->slot_types : &parser->library->global_types;
    lz_abl_code *code = lz_abl_make(parser, operation, types->items[slot], span, NULL);
    code->number = slot;
    return code;
}

lz_abl_code *lz_abl_find_variable(lz_abl_parser *parser, lz_token name)
{
    lz_symbol symbol = lz_abl_symbol(parser, name);
    for (uint32_t i = parser->scope.count; i-- > 0;) {
        if (parser->scope.items[i].name == symbol) {
            return make_variable(parser, LZ_ABL_LOCAL, parser->scope.items[i].slot, name.span);
        }
    }
    uint32_t slot = lz_table_get(&parser->globals, lz_table_pair(parser->entity, symbol));
    if (slot == LZ_NONE) {
        slot = lz_table_get(&parser->globals, lz_table_pair(LZ_ABL_EVERYONE, symbol));
    }
    return slot == LZ_NONE ? NULL : make_variable(parser, LZ_ABL_GLOBAL, slot, name.span);
}

static void check_new_variable(lz_abl_parser *parser, lz_token name, bool taken, uint32_t count)
{
    lz_table_put(&parser->variables, lz_abl_symbol(parser, name), 0);
    if (is_among(name, " Self true false null new if else for while do int long float double ")) {
        lz_abl_error(parser, name.span, "'%s' is reserved; choose another name",
                     lz_abl_spelling(parser, name));
    } else if (taken) {
        lz_abl_error(parser, name.span, "'%s' is already a variable here; choose another name",
                     lz_abl_spelling(parser, name));
    } else if (count >= LZ_ABL_MAX_VARIABLES) {
        lz_abl_error(parser, name.span, "there are more than %d variables here; use WMEs",
                     LZ_ABL_MAX_VARIABLES);
        lz_abl_give_up(parser);
    }
}

lz_abl_code *lz_abl_declare_local(lz_abl_parser *parser, lz_token name, lz_abl_type type)
{
    const lz_abl_code *other = lz_abl_find_variable(parser, name);
    uint32_t slot = parser->owner->slot_types.count;
    check_new_variable(parser, name, other != NULL && other->operation == LZ_ABL_LOCAL, slot);
    LZ_PUSH(&parser->owner->slot_types, type);
    LZ_PUSH(&parser->scope, (lz_abl_variable){lz_abl_symbol(parser, name), slot});
    return make_variable(parser, LZ_ABL_LOCAL, slot, name.span);
}

lz_abl_code *lz_abl_declare_global(lz_abl_parser *parser, lz_token name, lz_abl_type type)
{
    uint64_t key = lz_table_pair(parser->entity, lz_abl_symbol(parser, name));
    uint32_t slot = parser->library->global_types.count;
    check_new_variable(parser, name, lz_table_get(&parser->globals, key) != LZ_NONE, slot);
    LZ_PUSH(&parser->library->global_types, type);
    lz_table_put(&parser->globals, key, slot);
    return make_variable(parser, LZ_ABL_GLOBAL, slot, name.span);
}
