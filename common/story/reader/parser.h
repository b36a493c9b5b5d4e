// The inside of the .play reader. Names may be used before they are declared, so it cuts the files
// into statements and reads them in passes. A function that returns false has reported why, and
// reading goes on at the next statement or clause.
#pragma once

#include "base/lexer.h"
#include "story/compile.h"

enum {
    LZ_DECLARATIONS_MAX = 10000,
    LZ_NESTING_MAX = 32
};

typedef enum lz_pass {
    LZ_PASS_FILES = 1 << 0,
    LZ_PASS_KINDS = 1 << 1,
    LZ_PASS_PARENTS = 1 << 2,
    LZ_PASS_NAMES = 1 << 3, // Objects, predicates, actions and rule sets.
    LZ_PASS_MAP = 1 << 4,   // Its legend names objects, and declares those that are new.
    LZ_PASS_HEADS = 1 << 5, // The predicates that rules conclude.
    LZ_PASS_BODIES = 1 << 6,
    LZ_PASS_LINKS = 1 << 7, // What refers to things that bodies define.
    LZ_PASS_SCENARIOS = 1 << 8,
    LZ_PASSES_INSIDE = LZ_PASS_HEADS | LZ_PASS_BODIES | LZ_PASS_LINKS,
} lz_pass;

/// Where a condition or effect stands, which decides what it may mention.
typedef enum lz_setting {
    LZ_IN_TRUTH,   // The world tests or changes it.
    LZ_IN_OPENING, // `initially`.
    LZ_IN_ACTION,
    LZ_IN_MIND,
    LZ_IN_RULE,
} lz_setting;

typedef struct lz_statement {
    lz_lexer start;
    uint32_t index; // Of what an earlier pass declared for it, or LZ_NONE.
} lz_statement;

typedef struct lz_crowd {
    lz_span span;
    uint32_t size;
    uint32_t role;
} lz_crowd;

typedef struct lz_parser {
    lz_story *story;
    lz_bundle *bundle;
    lz_diags *diags;
    lz_lexer lexer;
    lz_pass pass;
    LZ_ARRAY(lz_statement) statements;
    uint32_t statement;
    LZ_ARRAY(const lz_source *) included;

    // A kind's, predicate's or goal's index is its symbol here.
    lz_symbols kind_names;
    lz_symbols predicate_names;
    lz_symbols goal_names;
    lz_symbols label_names;
    lz_symbols scenario_names;
    lz_ids labelled_rules; // By label.
    lz_ids asserted;       // The relations that some effect can add.
    LZ_ARRAY(lz_crowd) crowds;
    LZ_ARRAY(lz_crowd) spares;
    LZ_ARRAY(lz_effects) initially;

    // What is being read now.
    uint32_t role;
    uint32_t rule_set;
    uint32_t owner; // The action, supertask or scenario.
    lz_variable variables[LZ_VARIABLES_MAX];
    uint32_t variable_count;
    bool is_among_steps; // Whether a condition ends at a comma before an action.
    uint32_t bound;      // The variables that have a value by this point.
} lz_parser;

/// A statement, or a line of a block, that starts with a keyword. `read` starts after that.
typedef struct lz_clause {
    const char *keyword;
    uint32_t passes;
    bool (*read)(lz_parser *parser);
} lz_clause;

/// The clauses of one kind of block.
typedef struct lz_grammar {
    const lz_clause *clauses; // Ends with a zeroed clause.
    /// Optional: `is_other` says that the clause at the lexer has no keyword, and `other` reads it.
    bool (*is_other)(const lz_parser *parser);
    lz_clause other;
    const char *wanted; // What to say was expected, if not a list of the keywords.
} lz_grammar;

// parser.c
bool lz_parser_error(lz_parser *parser, lz_span span, const char *format, ...) LZ_PRINTF(3, 4);
bool lz_parser_accept(lz_parser *parser, const char *text);
bool lz_parser_expect(lz_parser *parser, const char *text);
bool lz_parser_sees(const lz_parser *parser, const char *text);
/// Expects the final '.', and reports a missing one where it belongs.
bool lz_parser_stop(lz_parser *parser);
/// Reads a name that does not start with a capital.
bool lz_parser_name(lz_parser *parser, const char *wanted, lz_token *name);
/// Reads a name that must be one of `names`.
bool lz_parser_known(lz_parser *parser, const lz_symbols *names, const char *noun, uint32_t *index);
bool lz_parser_unknown(lz_parser *parser, lz_token name, const lz_symbols *names, const char *noun,
                       const char *advice);
/// Reads a name that must be new to `names`, and adds it.
bool lz_parser_fresh(lz_parser *parser, lz_symbols *names, const char *noun, lz_token *name);
bool lz_parser_string(lz_parser *parser, const char **text);
bool lz_parser_number(lz_parser *parser, int64_t *thousandths);
bool lz_parser_whole(lz_parser *parser, uint32_t least, uint32_t most, uint32_t *number);
bool lz_parser_duration(lz_parser *parser, uint32_t *ms);
bool lz_parser_status(lz_parser *parser, lz_status *status);
bool lz_parser_resource(lz_parser *parser, uint32_t *resources);
const char *lz_parser_keep(lz_parser *parser, lz_token token);
uint32_t lz_token_find(lz_token token, const lz_symbols *names);
lz_statement *lz_parser_statement(lz_parser *parser);

// compile.c
/// Reads a quoted path and opens that file, or returns NULL.
const lz_source *lz_read_file_name(lz_parser *parser);

// blocks.c
void lz_skip_clause(lz_lexer *lexer);
/// Reads the clause at the lexer if it belongs to this pass.
void lz_read_clause(lz_parser *parser, const lz_grammar *grammar);
/// Reads `{ clause... }`.
bool lz_read_block(lz_parser *parser, const lz_grammar *grammar);

// terms.c
/// Starts a clause's variables. With a kind for `Self`, that is the first, and bound.
void lz_scope_open(lz_parser *parser, uint32_t self_kind);
lz_scope lz_scope_keep(lz_parser *parser);
bool lz_scope_add(lz_parser *parser, lz_span span, const char *name, uint32_t kind,
                  lz_operand *operand);
/// Reports the first of `variables` that has no value.
bool lz_scope_require(lz_parser *parser, lz_span span, uint32_t variables);
/// `kind` may be LZ_NONE for any.
bool lz_read_operand(lz_parser *parser, uint32_t kind, lz_operand *operand);
bool lz_read_arguments(lz_parser *parser, lz_token name, const lz_signature *signature,
                       lz_pattern *pattern);
/// Reads `(Name: kind, ...)`, if it is there, into the scope and the signature.
bool lz_read_parameters(lz_parser *parser, lz_signature *signature);
/// Reads `p(...)`, `~p(...)` or `knows(C, p(...))`. For the last, `knower` is C and the pattern is
/// that of `p`; otherwise `knower` is LZ_OPERAND_ANY.
bool lz_read_literal(lz_parser *parser, lz_pattern *pattern, lz_operand *knower);
/// The fact that `knower` has been told `pattern`.
lz_pattern lz_knowing(lz_parser *parser, lz_operand knower, const lz_pattern *pattern);
bool lz_is_self(const lz_parser *parser, lz_operand operand);
bool lz_read_action_call(lz_parser *parser, lz_pattern *pattern);
bool lz_read_goal_call(lz_parser *parser, lz_pattern *pattern);

// conditions.c
bool lz_read_expression(lz_parser *parser, lz_setting setting, const lz_expression **expression);
bool lz_read_condition(lz_parser *parser, lz_setting setting, lz_condition *condition);
/// The tests that the world can make. Leaves `parser->bound` at what those and `given` bind.
lz_condition lz_true_part(lz_parser *parser, const lz_condition *condition, uint32_t given);
bool lz_check_setting(lz_parser *parser, lz_span span, lz_setting setting, uint32_t relation);

// effects.c
bool lz_read_effects(lz_parser *parser, lz_setting setting, lz_effects *effects);
/// Reads the name of a rule set, as the effect of holding it or not.
bool lz_read_holding(lz_parser *parser, bool held, lz_effect *effect);

// declarations.c
void lz_declare_built_ins(lz_parser *parser);
uint32_t lz_declare_built_in_kind(lz_parser *parser, const char *name, uint32_t parent);
uint32_t lz_add_predicate(lz_parser *parser, lz_predicate predicate);
bool lz_declare_kind(lz_parser *parser, uint32_t parent);
bool lz_read_parent(lz_parser *parser, uint32_t first_kind, uint32_t count);
bool lz_read_kinds(lz_parser *parser);
bool lz_read_objects(lz_parser *parser);
bool lz_read_predicates(lz_parser *parser);

// actions.c
bool lz_read_action(lz_parser *parser);
bool lz_read_whenever(lz_parser *parser);
bool lz_read_ending(lz_parser *parser);

// lessons.c
bool lz_read_update_rule(lz_parser *parser);

// roles.c
bool lz_read_role(lz_parser *parser);
bool lz_read_character(lz_parser *parser);
bool lz_read_crowd(lz_parser *parser);

// deciders.c
bool lz_read_supertask(lz_parser *parser);
bool lz_read_persona(lz_parser *parser);
bool lz_read_pursues(lz_parser *parser);
bool lz_read_reflex(lz_parser *parser);
bool lz_read_want(lz_parser *parser);

// rules.c
bool lz_is_rule(const lz_parser *parser);
bool lz_read_rule(lz_parser *parser);
bool lz_read_preference(lz_parser *parser);
bool lz_read_rule_set(lz_parser *parser);

// game.c
bool lz_read_world(lz_parser *parser);
bool lz_read_game_changes(lz_parser *parser);
/// Adds the spares to the objects, and notes who starts absent.
void lz_link_cast(lz_parser *parser);
/// With no map, an external world's routes go by the story's own `connects` and `open`.
void lz_link_doors(lz_parser *parser);

// plot.c
bool lz_read_plot(lz_parser *parser);
void lz_link_plot(lz_parser *parser);

// scenarios.c
bool lz_read_scenario(lz_parser *parser);

// link.c: inheritance, crowds and the opening facts.
/// Every role, each after its parent. The caller frees the list.
lz_ids lz_roles_parents_first(const lz_story *story);
void lz_inherit_roles(lz_parser *parser);
void lz_link_story(lz_parser *parser, uint32_t crowd_size);

// reach.c: what each assumption and want can depend on.
void lz_find_reach(lz_parser *parser, lz_role *role);

static inline lz_role *lz_parser_role(lz_parser *parser)
{
    return &parser->story->roles.items[parser->role];
}

/// From `start` to the last token taken.
static inline lz_span lz_parser_since(const lz_parser *parser, lz_span start)
{
    return lz_span_join(start, parser->lexer.previous.span);
}

/// For "%.*s".
#define LZ_TOKEN_TEXT(token) (int)(token).span.length, lz_span_text((token).span)
