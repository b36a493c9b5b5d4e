// What the parts of the compiler share. It makes two passes: the first finds where each
// declaration lies, and the second reads them by sort, checking types as it goes.
//
// After a syntax error the parser gives up on the declaration: it sees only the end of the file
// and reports nothing more. So its functions never return NULL for code, only an unknown type.
#pragma once

#include "base/lexer.h"
#include "tactics/program.h"

enum {
    LZ_ABL_MAX_NESTING = 100,
    LZ_ABL_MAX_HEIGHT = 400,
    LZ_ABL_MAX_TERMS = 64,
    LZ_ABL_MAX_VARIABLES = 1024,
    LZ_ABL_MAX_FIELDS = 256,
    LZ_ABL_MAX_OVERLOADS = 64,
    LZ_ABL_MAX_RIVALS = 256,
    LZ_ABL_MAX_CONFLICTS = 500000,
    LZ_ABL_MAX_ENTITIES = 1024,
};

typedef struct lz_abl_variable {
    lz_symbol name;
    uint32_t slot;
} lz_abl_variable;

typedef struct lz_abl_parser {
    lz_abl_library *library;
    const lz_abl_vocabulary *vocabulary;
    lz_diags *diags;
    lz_lexer lexer;
    bool gave_up;
    uint32_t nesting;
    uint32_t entity;
    uint32_t field_count;
    lz_table types;      // By name.
    lz_table kinds;      // By name.
    lz_table predicates; // By name.
    lz_table functions;  // By name.
    lz_table memories;   // By name.
    lz_table globals;    // By entity and name.
    lz_table variables;  // The names of all so far, for advice.

    lz_abl_behavior *owner;          // Whose frame holds the variables.
    LZ_ARRAY(lz_abl_variable) scope; // Innermost last.
    bool in_joint;
    bool in_test;
    uint32_t loops;
} lz_abl_parser;

/// Builds a list of code linked by `next`.
typedef struct lz_abl_chain {
    lz_abl_code *first;
    lz_abl_code *last;
    uint32_t count;
} lz_abl_chain;

// parser.c: tokens, errors and names.

lz_lexer lz_abl_lexer(const lz_source *source, lz_diags *diags);
void lz_abl_error(lz_abl_parser *parser, lz_span span, const char *format, ...) LZ_PRINTF(3, 4);
void lz_abl_give_up(lz_abl_parser *parser);
void lz_abl_unexpected(lz_abl_parser *parser, const char *wanted);
bool lz_abl_at(const lz_abl_parser *parser, const char *text);
bool lz_abl_accept(lz_abl_parser *parser, const char *text);
void lz_abl_expect(lz_abl_parser *parser, const char *text);

/// For loops over a bracketed list: takes `closer` and returns false if it is next.
bool lz_abl_more(lz_abl_parser *parser, const char *closer);

/// The same for a list with commas, of which `count` items have been read.
bool lz_abl_more_items(lz_abl_parser *parser, uint32_t count);

/// Goes one level deeper, or gives up and returns false. The caller lowers `nesting` either way.
bool lz_abl_nest(lz_abl_parser *parser);

/// Refuses the next token by name if it is Java or ABL that Lazzi leaves out.
bool lz_abl_refuse(lz_abl_parser *parser);

/// Steps over the block that starts at the next token.
void lz_abl_skip_block(lz_abl_parser *parser);

lz_token lz_abl_take_name(lz_abl_parser *parser, const char *wanted);
lz_symbol lz_abl_symbol(lz_abl_parser *parser, lz_token token);
lz_symbol lz_abl_intern(lz_abl_parser *parser, const char *name);

/// The token's text, which lasts as long as the library.
const char *lz_abl_spelling(lz_abl_parser *parser, lz_token token);

/// What `table` holds under the token's name, or LZ_NONE.
uint32_t lz_abl_look_up(const lz_abl_parser *parser, const lz_table *table, lz_token token);

/// Offers the nearest of the names in `table` to an unknown one, or else gives `otherwise`. The
/// result lasts as long as the library.
const char *lz_abl_advise(lz_abl_parser *parser, const lz_table *table, const char *unknown,
                          const char *otherwise);

/// Whether the next token is a name with a bracket right after it. In a test, a bracket after a
/// space opens the next term.
bool lz_abl_at_call(const lz_abl_parser *parser);

/// Whether the next tokens are a type and a name.
bool lz_abl_at_declaration(const lz_abl_parser *parser);
lz_abl_type lz_abl_parse_type(lz_abl_parser *parser);
int32_t lz_abl_parse_integer(lz_abl_parser *parser, int32_t least, int32_t most);
uint32_t lz_abl_memory_named(lz_abl_parser *parser, const char *name, lz_span span);

/// Returns the variable of that name, or NULL.
lz_abl_code *lz_abl_find_variable(lz_abl_parser *parser, lz_token name);
lz_abl_code *lz_abl_declare_local(lz_abl_parser *parser, lz_token name, lz_abl_type type);
lz_abl_code *lz_abl_declare_global(lz_abl_parser *parser, lz_token name, lz_abl_type type);

// typing.c: builds code and checks its types.

void lz_abl_chain_add(lz_abl_chain *chain, lz_abl_code *code);
lz_abl_code *lz_abl_make(lz_abl_parser *parser, lz_abl_operation operation, lz_abl_type type,
                         lz_span span, lz_abl_code *first);
lz_abl_code *lz_abl_make_pair(lz_abl_parser *parser, lz_abl_operation operation, lz_abl_type type,
                              lz_span span, lz_abl_code *left, lz_abl_code *right);
lz_abl_code *lz_abl_make_constant(lz_abl_parser *parser, lz_abl_value value, lz_span span);
lz_abl_code *lz_abl_make_unknown(lz_abl_parser *parser);
lz_abl_object *lz_abl_make_string(lz_abl_parser *parser, const char *bytes, size_t length);
lz_abl_code *lz_abl_coerce(lz_abl_parser *parser, lz_abl_code *code, lz_abl_type type);
lz_abl_code *lz_abl_cast(lz_abl_parser *parser, lz_abl_code *code, lz_abl_type type);

/// Coerces each of a list of arguments, and returns the first.
lz_abl_code *lz_abl_coerce_all(lz_abl_parser *parser, lz_abl_code *first, const lz_abl_type *types);
void lz_abl_check_comparison(lz_abl_parser *parser, lz_abl_operation operation, lz_token mark,
                             lz_abl_type left, lz_abl_type right);
lz_abl_code *lz_abl_make_binary(lz_abl_parser *parser, lz_abl_operation operation, lz_token mark,
                                lz_abl_code *left, lz_abl_code *right);
lz_abl_code *lz_abl_make_choice(lz_abl_parser *parser, lz_abl_code *condition, lz_abl_code *yes,
                                lz_abl_code *no);
lz_abl_code *lz_abl_make_assignment(lz_abl_parser *parser, lz_abl_code *variable,
                                    lz_abl_code *value);

/// Reports code that would change something from inside a test.
void lz_abl_check_effect(lz_abl_parser *parser, lz_span span);

/// Adds "name(type, type)".
void lz_abl_describe_call(const lz_abl_library *library, const char *name, const lz_abl_type *types,
                          uint32_t count, lz_text *out);

// literals.c

lz_abl_code *lz_abl_parse_number(lz_abl_parser *parser, bool negative);
lz_abl_code *lz_abl_parse_string(lz_abl_parser *parser);

// expressions.c

lz_abl_code *lz_abl_parse_expression(lz_abl_parser *parser);

/// An expression with no comparison or anything looser in it.
lz_abl_code *lz_abl_parse_operand(lz_abl_parser *parser);

/// Takes a comparison mark if one is next.
bool lz_abl_accept_comparison(lz_abl_parser *parser, lz_abl_operation *operation);

// calls.c

typedef struct lz_abl_arguments {
    lz_abl_chain chain;
    lz_abl_type types[LZ_ABL_MAX_ARGUMENTS];
} lz_abl_arguments;

lz_abl_arguments lz_abl_parse_arguments(lz_abl_parser *parser);

/// Reads what starts with a name that is no variable: a call, a constant or a thing.
lz_abl_code *lz_abl_parse_named(lz_abl_parser *parser);
lz_abl_code *lz_abl_parse_method(lz_abl_parser *parser, lz_abl_code *receiver);
lz_abl_code *lz_abl_parse_new(lz_abl_parser *parser);

// statements.c

/// Reads `type name = value, ...;` and adds what sets them to `chain`.
void lz_abl_parse_variables(lz_abl_parser *parser, bool global, lz_abl_chain *chain);
lz_abl_code *lz_abl_parse_code_block(lz_abl_parser *parser);

// classes.c

void lz_abl_add_builtin_types(lz_abl_parser *parser);
void lz_abl_parse_class(lz_abl_parser *parser);
void lz_abl_name_class(lz_abl_parser *parser);
void lz_abl_parse_property(lz_abl_parser *parser);

/// Looks in the class and its ancestors. Returns NULL if there is none.
const lz_abl_field *lz_abl_find_field(const lz_abl_library *library, lz_abl_type type,
                                      const char *name);

// conditions.c

/// The variables that the test binds stay in scope.
const lz_abl_term *lz_abl_parse_test(lz_abl_parser *parser);

/// Records that a test reads the predicate knowing the arguments in `mask`.
void lz_abl_note_belief(lz_abl_parser *parser, uint32_t predicate, uint32_t mask);

// steps.c

lz_abl_behavior *lz_abl_new_behavior(lz_abl_parser *parser, lz_abl_behavior_kind kind,
                                     lz_span span);
lz_abl_step *lz_abl_new_step(lz_abl_parser *parser, lz_abl_step_kind kind, lz_span span);
bool lz_abl_accept_kind(lz_abl_parser *parser, lz_abl_behavior_kind *kind);
void lz_abl_parse_needed(lz_abl_parser *parser, lz_abl_behavior *behavior);
void lz_abl_parse_locals(lz_abl_parser *parser, lz_abl_behavior *behavior);

/// Reads steps up to and including the closing brace.
void lz_abl_parse_steps(lz_abl_parser *parser, lz_abl_behavior *behavior);

// behaviors.c

/// Finds or adds the task with exactly this signature.
uint32_t lz_abl_add_task(lz_abl_parser *parser, lz_abl_tasks *tasks,
                         const lz_abl_signature *signature, bool is_joint, lz_span span);

/// Reads as far as the body, and enters the behaviour under its goal.
lz_abl_behavior *lz_abl_declare_behavior(lz_abl_parser *parser);

/// Reads the same declaration again, this time to its end.
void lz_abl_define_behavior(lz_abl_parser *parser, lz_abl_behavior *behavior);
