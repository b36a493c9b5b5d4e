#include "planner/pddl/tree.h"

#include "base/lexer.h"

#include <assert.h>
#include <string.h>

typedef struct parser {
    const lz_source *source;
    lz_symbols *words;
    lz_arena *arena;
    lz_text word;
    uint32_t depth;
    const lz_pddl_node *open[LZ_PDDL_MAX_DEPTH + 1];
    const lz_pddl_node **tails[LZ_PDDL_MAX_DEPTH + 1]; // Where each open list's next item goes.
} parser;

static uint32_t space_at(const char *text)
{
    unsigned char byte = (unsigned char)*text;
    return byte < 0x80 ? byte != 0 && byte <= ' ' : lz_space_length(text);
}

static uint32_t skip_blanks(const lz_source *source, uint32_t at)
{
    for (;;) {
        uint32_t length = source->text[at] == ';' ? (uint32_t)strcspn(source->text + at, "\n")
                                                  : space_at(source->text + at);
        if (length == 0) {
            return at;
        }
        at += length;
    }
}

static lz_pddl_node *add_node(parser *parse, lz_symbol word, uint32_t offset)
{
    lz_pddl_node *node = LZ_NEW(parse->arena, lz_pddl_node, 1);
    node->word = word;
    node->offset = offset;
    assert(parse->tails[parse->depth] != NULL);
    *parse->tails[parse->depth] = node;
    parse->tails[parse->depth] = &node->next;
    return node;
}

static char lowered(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

static bool ends_word(const char *text)
{
    return *text == '\0' || *text == '(' || *text == ')' || *text == ';' || *text == '?' ||
           space_at(text) > 0;
}

// A hyphen that touches the type after it, as in `?door -side`, is a word by itself.
static uint32_t read_word(parser *parse, uint32_t start)
{
    const char *text = parse->source->text + start;
    bool is_hyphen = text[0] == '-' && lowered(text[1]) >= 'a' && lowered(text[1]) <= 'z';
    uint32_t length = 1;
    while (!is_hyphen && !ends_word(text + length)) {
        length++;
    }
    LZ_RESERVE(&parse->word, (size_t)length + 32);
    for (uint32_t i = 0; i < length; i++) {
        parse->word.items[i] = lowered(text[i]);
    }
    add_node(parse, lz_symbols_intern(parse->words, parse->word.items, length), start);
    return start + length;
}

static bool read_all(parser *parse, lz_diags *diags)
{
    const lz_source *source = parse->source;
    for (uint32_t at = skip_blanks(source, 0); source->text[at] != '\0';) {
        lz_span span = {source, at, 1};
        if (source->text[at] == '(' && parse->depth == LZ_PDDL_MAX_DEPTH) {
            lz_diags_error(diags, span, "lists are nested more than %d deep", LZ_PDDL_MAX_DEPTH);
            return false;
        }
        if (source->text[at] == ')' && parse->depth == 0) {
            lz_diags_error(diags, span, "this ')' closes nothing; remove it or add a '('");
            return false;
        }
        if (source->text[at] == '(') {
            lz_pddl_node *list = add_node(parse, LZ_NONE, at++);
            parse->open[++parse->depth] = list;
            parse->tails[parse->depth] = &list->first;
        } else if (source->text[at] == ')') {
            parse->depth--;
            at++;
        } else {
            at = read_word(parse, at);
        }
        at = skip_blanks(source, at);
    }
    if (parse->depth > 0) {
        assert(parse->open[parse->depth] != NULL);
        lz_diags_error(diags, (lz_span){source, parse->open[parse->depth]->offset, 1},
                       "this '(' is never closed; add a ')'");
    }
    return parse->depth == 0;
}

const lz_pddl_node *lz_pddl_parse(const lz_source *source, lz_symbols *words, lz_arena *arena,
                                  lz_diags *diags)
{
    lz_pddl_node *root = LZ_NEW(arena, lz_pddl_node, 1);
    root->word = LZ_NONE;
    parser parse = {.source = source, .words = words, .arena = arena, .tails = {&root->first}};
    bool read = read_all(&parse, diags);
    LZ_FREE(&parse.word);
    return read ? root : NULL;
}

uint32_t lz_pddl_count(const lz_pddl_node *node)
{
    uint32_t count = 0;
    for (; node != NULL; node = node->next) {
        count++;
    }
    return count;
}
