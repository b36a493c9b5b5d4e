#include "tactics/compiler/parser.h"

#include <string.h>

typedef struct heading {
    lz_abl_behavior_kind kind;
    bool is_joint;
    bool is_atomic;
    lz_span span;
    lz_abl_signature signature;
    lz_token names[LZ_ABL_MAX_ARGUMENTS];
    lz_token type_names[LZ_ABL_MAX_ARGUMENTS];
} heading;

/// The clauses that are tests. They may come in any order, but are read in this one, so that each
/// sees the variables of those before it.
typedef enum clause {
    PRECONDITION,
    CONTEXT_CONDITION,
    ENTRY_CONDITION,
    SUCCESS_CONDITION,
    CLAUSE_COUNT,
} clause;

typedef struct clauses {
    bool given[CLAUSE_COUNT];
    lz_lexer places[CLAUSE_COUNT];
    bool has_specificity;
} clauses;

uint32_t lz_abl_add_task(lz_abl_parser *parser, lz_abl_tasks *tasks,
                         const lz_abl_signature *signature, bool is_joint, lz_span span)
{
    lz_abl_library *library = parser->library;
    lz_symbol name = lz_abl_intern(parser, signature->name);
    uint32_t newest = lz_table_get(&tasks->by_name, name);
    uint32_t overloads = 0;
    for (uint32_t id = newest; id != LZ_NONE; id = tasks->list.items[id].namesake) {
        const lz_abl_task *task = &tasks->list.items[id];
        if (task->is_joint == is_joint && task->signature.count == signature->count &&
            memcmp(task->signature.parameters, signature->parameters,
                   signature->count * sizeof(lz_abl_type)) == 0) {
            return id;
        }
        if (++overloads == LZ_ABL_MAX_OVERLOADS) {
            lz_abl_error(parser, span, "'%s' has more than %d signatures; choose another name",
                         signature->name, LZ_ABL_MAX_OVERLOADS);
        }
    }
    lz_abl_step *entry =
        lz_abl_new_step(parser, tasks == &library->acts ? LZ_ABL_STEP_ACT : LZ_ABL_STEP_GOAL, span);
    entry->target = tasks->list.count;
    lz_text text = {0};
    lz_abl_describe_call(library, signature->name, signature->parameters, signature->count, &text);
    lz_abl_task task = {*signature, lz_abl_make_string(parser, text.items, text.count), is_joint,
                        newest, entry};
    LZ_FREE(&text);
    task.signature.name = lz_symbols_name(&library->names, name);
    LZ_PUSH(&tasks->list, task);
    lz_table_put(&tasks->by_name, name, entry->target);
    return entry->target;
}

static heading parse_heading(lz_abl_parser *parser)
{
    heading head = {0};
    while (lz_abl_accept(parser, "joint") || lz_abl_accept(parser, "atomic")) {
        head.is_joint |= lz_token_is(parser->lexer.previous, "joint");
        head.is_atomic |= lz_token_is(parser->lexer.previous, "atomic");
    }
    if (!lz_abl_accept_kind(parser, &head.kind)) {
        lz_abl_unexpected(parser, "'sequential', 'parallel' or 'collection'");
    }
    lz_abl_expect(parser, "behavior");
    lz_token name = lz_abl_take_name(parser, "a name for the behaviour");
    head.span = name.span;
    head.signature.name = lz_abl_spelling(parser, name);
    lz_abl_expect(parser, "(");
    while (lz_abl_more_items(parser, head.signature.count)) {
        uint32_t position = head.signature.count++;
        head.signature.parameters[position] = lz_abl_parse_type(parser);
        head.type_names[position] = parser->lexer.previous;
        head.names[position] = lz_abl_take_name(parser, "a name for the parameter");
    }
    lz_abl_expect(parser, "{");
    return head;
}

lz_abl_behavior *lz_abl_declare_behavior(lz_abl_parser *parser)
{
    uint32_t errors = parser->diags->errors;
    heading head = parse_heading(parser);
    if (parser->gave_up) {
        return NULL;
    }
    lz_abl_tasks *goals = &parser->library->goals;
    uint32_t goal = lz_abl_add_task(parser, goals, &head.signature, head.is_joint, head.span);
    lz_abl_behavior *behavior = lz_abl_new_behavior(parser, head.kind, head.span);
    behavior->is_atomic = head.is_atomic;
    behavior->signature = goals->list.items[goal].text;
    LZ_PUSH(&goals->list.items[goal].behaviors, behavior);
    return parser->diags->errors == errors ? behavior : NULL;
}

static void parse_team(lz_abl_parser *parser, lz_abl_behavior *behavior)
{
    lz_span span = parser->lexer.previous.span;
    lz_abl_chain team = {0};
    do {
        lz_abl_chain_add(&team, lz_abl_coerce(parser, lz_abl_parse_operand(parser), LZ_ABL_THING));
        lz_abl_accept(parser, ",");
    } while (lz_abl_more(parser, ";"));
    behavior->team = team.first;
    if (!parser->in_joint) {
        lz_abl_error(parser, span, "only a joint behaviour has 'teammembers'; add 'joint'");
    } else if (team.count > LZ_ABL_MAX_TEAM) {
        lz_abl_error(parser, span, "a team has at most %d members", LZ_ABL_MAX_TEAM);
    }
}

static void team_from_parameters(lz_abl_parser *parser, lz_abl_behavior *behavior,
                                 const heading *head)
{
    lz_abl_chain team = {0};
    for (uint32_t i = 0; i < head->signature.count; i++) {
        if (lz_abl_look_up(parser, &parser->kinds, head->type_names[i]) ==
            parser->vocabulary->character_kind) {
            lz_abl_chain_add(&team, lz_abl_find_variable(parser, head->names[i]));
        }
    }
    behavior->team = team.first;
    if (team.count == 0) {
        lz_abl_error(parser, head->span,
                     "a joint behaviour needs a team; add 'teammembers', or parameters of type "
                     "'character'");
    }
}

static void refuse_repeat(lz_abl_parser *parser, bool repeated)
{
    lz_token word = parser->lexer.previous;
    if (repeated) {
        lz_abl_error(parser, word.span, "this behaviour already has '%s'; keep one",
                     lz_abl_spelling(parser, word));
    }
}

static bool accept_clause(lz_abl_parser *parser, lz_abl_behavior *behavior, clauses *found)
{
    static const char *const words[CLAUSE_COUNT] = {"precondition", "context_condition",
                                                    "entry_condition", "success_condition"};
    for (size_t i = 0; i < CLAUSE_COUNT; i++) {
        if (lz_abl_accept(parser, words[i])) {
            refuse_repeat(parser, found->given[i]);
            found->given[i] = true;
            found->places[i] = parser->lexer;
            lz_abl_skip_block(parser);
            return true;
        }
    }
    if (lz_abl_accept(parser, "specificity")) {
        refuse_repeat(parser, found->has_specificity);
        found->has_specificity = true;
        behavior->specificity = lz_abl_parse_integer(parser, INT32_MIN, INT32_MAX);
        lz_abl_expect(parser, ";");
    } else if (lz_abl_accept(parser, "number_needed_for_success")) {
        refuse_repeat(parser, behavior->needed != LZ_NONE);
        lz_abl_parse_needed(parser, behavior);
    } else if (lz_abl_accept(parser, "teammembers")) {
        refuse_repeat(parser, behavior->team != NULL);
        parse_team(parser, behavior);
    } else {
        return false;
    }
    return true;
}

static const lz_abl_term *parse_clause(lz_abl_parser *parser, const clauses *found, clause which)
{
    if (!found->given[which] || parser->gave_up) {
        return NULL;
    }
    lz_lexer resume = parser->lexer;
    parser->lexer = found->places[which];
    const lz_abl_term *test = lz_abl_parse_test(parser);
    if (!parser->gave_up) {
        parser->lexer = resume;
    }
    return test;
}

static void add_entry_wait(lz_abl_parser *parser, lz_abl_behavior *behavior,
                           const lz_abl_term *condition)
{
    if (behavior->kind != LZ_ABL_SEQUENTIAL) {
        lz_abl_error(parser, condition->span,
                     "only a sequential behaviour has an entry_condition; put these steps in a "
                     "block of one");
    }
    lz_abl_step *wait = lz_abl_new_step(parser, LZ_ABL_STEP_WAIT, condition->span);
    wait->success_test = condition;
    LZ_PUSH(&behavior->steps, wait);
}

static void declare_parameters(lz_abl_parser *parser, lz_abl_behavior *behavior,
                               const heading *head)
{
    for (uint32_t i = 0; i < head->signature.count; i++) {
        lz_abl_declare_local(parser, head->names[i], head->signature.parameters[i]);
        LZ_PUSH(&behavior->kinds, lz_abl_look_up(parser, &parser->kinds, head->type_names[i]));
    }
}

void lz_abl_define_behavior(lz_abl_parser *parser, lz_abl_behavior *behavior)
{
    heading head = parse_heading(parser);
    parser->owner = behavior;
    parser->in_joint = head.is_joint;
    declare_parameters(parser, behavior, &head);
    clauses found = {0};
    while (accept_clause(parser, behavior, &found)) {
    }
    if (head.is_joint && behavior->team == NULL) {
        team_from_parameters(parser, behavior, &head);
    }
    behavior->precondition = parse_clause(parser, &found, PRECONDITION);
    lz_abl_parse_locals(parser, behavior);
    behavior->context_condition = parse_clause(parser, &found, CONTEXT_CONDITION);
    const lz_abl_term *entry_condition = parse_clause(parser, &found, ENTRY_CONDITION);
    if (entry_condition != NULL) {
        add_entry_wait(parser, behavior, entry_condition);
    }
    uint32_t scope = parser->scope.count;
    behavior->success_condition = parse_clause(parser, &found, SUCCESS_CONDITION);
    parser->scope.count = scope;
    lz_abl_parse_steps(parser, behavior);
}
