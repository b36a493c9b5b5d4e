// Names in Lua that the story does not have. Lua takes an unknown global for nil, and to `holds`
// nil matches anything, so such a slip would otherwise go unnoticed.
#include "author/check/review.h"
#include "base/lexer.h"
#include "base/suggest.h"
#include "mind/script/call.h"

#include <ctype.h>
#include <string.h>

typedef LZ_ARRAY(lz_token) token_list;

typedef struct vocabulary {
    lz_symbols globals; // With Lua's keywords, and every name that the scripts declare anywhere.
    lz_symbols predicates;
    lz_symbols goals;
} vocabulary;

// The length of `[[...]]` or `[==[...]==]` at `text`, or 0.
static size_t long_bracket_length(const char *text)
{
    size_t level = *text == '[' ? strspn(text + 1, "=") : 0;
    if (*text != '[' || text[level + 1] != '[') {
        return 0;
    }
    const char *end = strchr(text, ']');
    while (end != NULL && (strspn(end + 1, "=") != level || end[level + 1] != ']')) {
        end = strchr(end + 1, ']');
    }
    return end != NULL ? (size_t)(end - text) + level + 2 : strlen(text);
}

static size_t quoted_length(const char *text)
{
    size_t length = 1;
    while (text[length] != '\0' && text[length] != *text) {
        length += text[length] == '\\' && text[length + 1] != '\0' ? 2 : 1;
    }
    return length + (text[length] != '\0');
}

// Comments and spaces come out as LZ_TOKEN_END.
static size_t scan(const char *text, lz_token_kind *kind)
{
    size_t length = 0;
    *kind = LZ_TOKEN_END;
    if (strncmp(text, "--", 2) == 0) {
        length = long_bracket_length(text + 2);
        return length > 0 ? length + 2 : strcspn(text, "\n");
    }
    length = *text == '"' || *text == '\'' ? quoted_length(text) : long_bracket_length(text);
    if (length > 0 || isspace((unsigned char)*text)) {
        *kind = length > 0 ? LZ_TOKEN_STRING : LZ_TOKEN_END;
        return length > 0 ? length : 1;
    }
    bool is_number = isdigit((unsigned char)*text) != 0;
    while (isalnum((unsigned char)text[length]) || text[length] == (is_number ? '.' : '_')) {
        length++;
    }
    *kind = length == 0 ? LZ_TOKEN_MARK : is_number ? LZ_TOKEN_NUMBER : LZ_TOKEN_NAME;
    return length > 0 ? length : strchr(".:=", *text) != NULL && text[1] == *text ? 2 : 1;
}

// An empty token stands at the start, and two at the end, so that neighbours need no check.
static token_list tokens_of(const lz_source *source)
{
    token_list tokens = {0};
    lz_token edge = {LZ_TOKEN_END, {source}};
    LZ_PUSH(&tokens, edge);
    for (uint32_t at = 0; at < source->length;) {
        lz_token token = {.span = {source, at}};
        token.span.length = (uint32_t)scan(source->text + at, &token.kind);
        at += token.span.length;
        if (token.kind != LZ_TOKEN_END) {
            LZ_PUSH(&tokens, token);
        }
    }
    LZ_PUSH(&tokens, edge);
    LZ_PUSH(&tokens, edge);
    return tokens;
}

static bool is_one_of(lz_token token, const char *const *words)
{
    while (*words != NULL && !lz_token_is(token, *words)) {
        words++;
    }
    return *words != NULL;
}

static void note_declarations(const token_list *tokens, lz_symbols *globals)
{
    static const char *const before[] = {"local", "function", "goto", "::", NULL};
    static const char *const after[] = {"=", "in", NULL};
    bool in_heading = false; // From `function` to the end of its parameters.
    for (const lz_token *token = tokens->items + 1; token->kind != LZ_TOKEN_END; token++) {
        in_heading = lz_token_is(*token, "function") || (in_heading && !lz_token_is(*token, ")"));
        if (token->kind != LZ_TOKEN_NAME) {
            continue;
        }
        const lz_token *first = token;
        while (lz_token_is(token[1], ",") && token[2].kind == LZ_TOKEN_NAME &&
               !lz_token_is(token[2], "function")) {
            token += 2;
        }
        bool declares = in_heading || is_one_of(first[-1], before) || is_one_of(token[1], after);
        for (; declares && first <= token; first += 2) {
            lz_symbols_intern(globals, lz_span_text(first->span), first->span.length);
        }
    }
}

static void review_name(lz_span span, const lz_symbols *names, const char *noun, const char *effect,
                        lz_diags *diags)
{
    const char *text = lz_span_text(span);
    if (diags->warnings >= LZ_DIAGS_MAX || lz_symbols_find(names, text, span.length) != LZ_NONE) {
        return;
    }
    const char *near = lz_suggest(names, text, span.length);
    lz_diags_warning(diags, span, "unknown %s '%.*s', %s%s%s%s", noun, (int)span.length, text,
                     effect, near != NULL ? "; did you mean '" : "", near != NULL ? near : "",
                     near != NULL ? "'?" : "");
}

static void review_uses(const token_list *tokens, const vocabulary *known, lz_diags *diags)
{
    static const char *const fields[] = {".", ":", NULL};
    static const char *const readers[] = {"holds", "find", "value", "believe", "forget", NULL};
    static const char *const ends[] = {",", ")", NULL};
    for (const lz_token *token = tokens->items + 1; token->kind != LZ_TOKEN_END; token++) {
        if (token->kind != LZ_TOKEN_NAME || is_one_of(token[-1], fields)) {
            continue;
        }
        review_name(token->span, &known->globals, "name", "which is nil here", diags);
        lz_span text = token[2].span;
        if (!lz_token_is(token[1], "(") || token[2].kind != LZ_TOKEN_STRING || text.length < 2 ||
            *lz_span_text(text) == '[' || !is_one_of(token[3], ends)) {
            continue;
        }
        uint32_t skipped = lz_span_text(text)[1] == '~' && text.length > 2 ? 2 : 1;
        text = (lz_span){text.source, text.offset + skipped, text.length - skipped - 1};
        if (is_one_of(*token, readers)) {
            review_name(text, &known->predicates, "predicate", "so this call fails", diags);
        } else if (lz_token_is(*token, "perform")) {
            review_name(text, &known->goals, "goal", "so this call fails", diags);
        }
    }
}

static void add_name(lz_symbols *names, const char *name)
{
    lz_symbols_intern(names, name, strlen(name));
}

static int list_library(lua_State *lua)
{
    lz_open_functions(lua);
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        add_name(lz_sandbox_context(lua), lua_tostring(lua, -2));
    }
    return 0;
}

static void add_names(lz_symbols *names, const lz_symbols *from)
{
    for (lz_symbol i = 0; i < lz_symbols_count(from); i++) {
        add_name(names, lz_symbols_name(from, i));
    }
}

static vocabulary vocabulary_of(const lz_story *story)
{
    static const char *const keywords[] = {
        "and",  "break", "do",    "else",  "elseif", "end",   "false", "for",    "function",
        "goto", "if",    "in",    "local", "nil",    "not",   "or",    "repeat", "return",
        "then", "true",  "until", "while", "const",  "close", "self"};
    vocabulary known = {0};
    lz_script_fault fault;
    add_names(&known.globals, &story->object_names);
    add_names(&known.globals, &story->psyches->remembered_names);
    add_names(&known.globals, &story->psyches->scene_names);
    for (uint32_t i = 0; i < story->kinds.count; i++) {
        add_name(&known.globals, story->kinds.items[i].name);
    }
    lz_sandbox_run(list_library, &known.globals, &fault);
    for (size_t i = 0; i < LZ_COUNT(keywords); i++) {
        add_name(&known.globals, keywords[i]);
    }
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        add_name(&known.predicates, story->predicates.items[i].signature.name);
    }
    for (uint32_t i = 0; i < story->goals.count; i++) {
        add_name(&known.goals, story->goals.items[i].signature.name);
    }
    return known;
}

void lz_review_scripts(const lz_story *story, lz_diags *diags)
{
    const lz_psyches *all = story->psyches;
    if (all->script_files.count == 0) {
        return;
    }
    vocabulary known = vocabulary_of(story);
    token_list *files = lz_alloc(all->script_files.count, sizeof *files);
    for (uint32_t i = 0; i < all->script_files.count; i++) {
        files[i] = tokens_of(all->script_files.items[i].source);
        note_declarations(&files[i], &known.globals);
    }
    for (uint32_t i = 0; i < all->script_files.count; i++) {
        if (all->script_files.items[i].code != NULL) {
            review_uses(&files[i], &known, diags);
        }
        LZ_FREE(&files[i]);
    }
    free(files);
    lz_symbols_free(&known.globals);
    lz_symbols_free(&known.predicates);
    lz_symbols_free(&known.goals);
}
