// Strict and defeasible rules, their ranking, and the sets of them that can be learnt.
#include "story/reader/parser.h"

#include <string.h>

bool lz_is_rule(const lz_parser *parser)
{
    lz_lexer ahead = parser->lexer;
    ahead.diags = NULL;
    if (lz_lexer_accept(&ahead, "[") || lz_lexer_accept(&ahead, "~")) {
        return true;
    }
    lz_lexer_advance(&ahead);
    if (lz_lexer_accept(&ahead, "(")) {
        while (ahead.token.kind != LZ_TOKEN_END && !lz_token_is(ahead.token, ".") &&
               !lz_lexer_accept(&ahead, ")")) {
            lz_lexer_advance(&ahead);
        }
    }
    // A colon is Prolog's arrow, and gets its error where it stands.
    return lz_token_is(ahead.token, ":") || lz_token_is(ahead.token, "<-") ||
           lz_token_is(ahead.token, "-<");
}

// A predicate that is only ever concluded needs no declaration. Mistakes wait for the next pass.
static bool declare_head(lz_parser *parser)
{
    lz_lexer *lexer = &parser->lexer;
    if (lz_lexer_accept(lexer, "[")) {
        lz_lexer_advance(lexer);
        lz_lexer_accept(lexer, "]");
    }
    lz_lexer_accept(lexer, "~");
    lz_token name = lexer->token;
    if (name.kind != LZ_TOKEN_NAME || lz_token_is_capitalized(name) || lz_token_is(name, "knows") ||
        lz_token_find(name, &parser->predicate_names) != LZ_NONE ||
        !lz_parser_fresh(parser, &parser->predicate_names, "predicate", &name)) {
        return false;
    }
    lz_predicate predicate = {
        {lz_parser_keep(parser, name), name.span}, LZ_CONCLUDED, .kind = LZ_NONE, .known = LZ_NONE};
    if (lz_lexer_accept(lexer, "(") && !lz_token_is(lexer->token, ")")) {
        do {
            lz_lexer_accept(lexer, "-");
            lz_lexer_advance(lexer);
            predicate.signature.kinds[predicate.signature.arity++] = LZ_NONE;
        } while (predicate.signature.arity < LZ_ARITY_MAX && lz_lexer_accept(lexer, ","));
    }
    lz_add_predicate(parser, predicate);
    return true;
}

static bool read_label(lz_parser *parser, lz_rule *rule)
{
    lz_token label;
    if (!lz_parser_accept(parser, "[")) {
        return true;
    }
    if (!lz_parser_fresh(parser, &parser->label_names, "label", &label)) {
        return false;
    }
    rule->label = lz_parser_keep(parser, label);
    LZ_PUSH(&parser->labelled_rules, LZ_NONE);
    return lz_parser_expect(parser, "]");
}

static bool read_head(lz_parser *parser, lz_rule *rule)
{
    lz_operand knower;
    if (!lz_read_literal(parser, &rule->head, &knower)) {
        return false;
    }
    const lz_predicate *predicate = lz_story_predicate(parser->story, rule->head.head);
    if (knower.kind != LZ_OPERAND_ANY || predicate->is_quantity || predicate->kind != LZ_NONE) {
        return lz_parser_error(parser, rule->span,
                               "a rule cannot conclude 'knows', a quantity or a kind");
    }
    for (uint32_t i = 0; i < rule->head.count; i++) {
        if (rule->head.args[i].kind == LZ_OPERAND_ANY &&
            !lz_scope_add(parser, rule->span, "_", LZ_NONE, &rule->head.args[i])) {
            return false;
        }
    }
    parser->bound |= lz_pattern_variables(&rule->head); // The query binds these.
    rule->strict = lz_parser_accept(parser, "<-");
    return rule->strict || lz_parser_accept(parser, "-<") ||
           lz_lexer_unexpected(&parser->lexer, "'<-' or '-<'");
}

bool lz_read_rule(lz_parser *parser)
{
    if (parser->pass == LZ_PASS_HEADS) {
        return declare_head(parser);
    }
    lz_story *story = parser->story;
    lz_rule rule = {parser->lexer.token.span, .rule_set = parser->rule_set};
    if (story->rules.count == LZ_DECLARATIONS_MAX) {
        return lz_parser_error(parser, rule.span, "this rule is one more than the limit of %d",
                               LZ_DECLARATIONS_MAX);
    }
    lz_scope_open(parser,
                  rule.rule_set == LZ_NONE ? lz_parser_role(parser)->kind : LZ_KIND_CHARACTER);
    if (!read_label(parser, &rule) || !read_head(parser, &rule) ||
        !lz_read_condition(parser, LZ_IN_RULE, &rule.body)) {
        return false;
    }
    for (uint32_t i = 0; rule.strict && i < rule.body.count; i++) {
        if (rule.body.tests[i].kind == LZ_TEST_ABSENT) {
            return lz_parser_error(parser, rule.body.tests[i].span,
                                   "'not' is an assumption, so it needs a defeasible rule ('-<')");
        }
    }
    rule.span = lz_parser_since(parser, rule.span);
    rule.scope = lz_scope_keep(parser);
    if (rule.label != NULL) {
        LZ_LAST(&parser->labelled_rules) = story->rules.count;
    }
    if (rule.rule_set == LZ_NONE) {
        LZ_PUSH(&lz_parser_role(parser)->rules, story->rules.count);
    }
    LZ_PUSH(&story->rules, rule);
    return lz_parser_stop(parser);
}

static bool outranks(const lz_story *story, uint32_t stronger, uint32_t weaker)
{
    lz_ids below = {0};
    LZ_PUSH(&below, stronger);
    for (uint32_t next = 0; next < below.count; next++) {
        for (uint32_t i = 0; i < story->preferences.count; i++) {
            lz_preference preference = story->preferences.items[i];
            if (preference.stronger == below.items[next] &&
                lz_ids_find(&below, preference.weaker) == LZ_NONE) {
                LZ_PUSH(&below, preference.weaker);
            }
        }
    }
    bool found = lz_ids_find(&below, weaker) != LZ_NONE;
    LZ_FREE(&below);
    return found;
}

static bool read_ranked_rule(lz_parser *parser, uint32_t *rule)
{
    uint32_t label = 0;
    if (!lz_parser_known(parser, &parser->label_names, "label", &label)) {
        return false;
    }
    *rule = parser->labelled_rules.items[label];
    return *rule != LZ_NONE && (!parser->story->rules.items[*rule].strict ||
                                lz_parser_error(parser, parser->lexer.previous.span,
                                                "a strict rule always holds, so it has no rank"));
}

bool lz_read_preference(lz_parser *parser)
{
    enum {
        PREFERENCES_MAX = 1000
    };
    lz_preference preference;
    if (!read_ranked_rule(parser, &preference.weaker) || !lz_parser_expect(parser, ">")) {
        return false;
    }
    do {
        preference.stronger = preference.weaker;
        if (!read_ranked_rule(parser, &preference.weaker)) {
            return false;
        }
        lz_token label = parser->lexer.previous;
        if (parser->story->preferences.count == PREFERENCES_MAX) {
            return lz_parser_error(parser, label.span, "a story may rank at most %d pairs of rules",
                                   PREFERENCES_MAX);
        }
        if (outranks(parser->story, preference.weaker, preference.stronger)) {
            return lz_parser_error(parser, label.span, "this ranks '%.*s' above itself",
                                   LZ_TOKEN_TEXT(label));
        }
        LZ_PUSH(&parser->story->preferences, preference);
    } while (lz_parser_accept(parser, ">"));
    return lz_parser_stop(parser);
}

bool lz_read_rule_set(lz_parser *parser)
{
    static const lz_clause clauses[] = {{"prefer", LZ_PASS_LINKS, lz_read_preference}, {0}};
    static const lz_grammar grammar = {clauses,
                                       lz_is_rule,
                                       {NULL, LZ_PASS_HEADS | LZ_PASS_BODIES, lz_read_rule},
                                       "a rule with '<-' or '-<'"};
    lz_statement *statement = lz_parser_statement(parser);
    if (parser->pass == LZ_PASS_NAMES) {
        lz_token name;
        bool read = lz_parser_fresh(parser, &parser->story->rule_sets, "rule set", &name);
        statement->index = read ? lz_token_find(name, &parser->story->rule_sets) : LZ_NONE;
        return read;
    }
    lz_lexer_advance(&parser->lexer);
    parser->rule_set = statement->index;
    return statement->index != LZ_NONE && lz_read_block(parser, &grammar);
}
