#include "tactics/compiler/parser.h"

static const struct {
    const char *word;
    uint32_t notes;
} plain_notes[] = {
    {"ignore_failure", LZ_ABL_IGNORE_FAILURE},
    {"effect_only", LZ_ABL_EFFECT_ONLY},
    {"team_effect_only", LZ_ABL_EFFECT_ONLY | LZ_ABL_TEAM_EFFECT_ONLY},
    {"post", LZ_ABL_POST},
    {"team_needed_for_success", LZ_ABL_TEAM_NEEDED},
    {"one_needed_for_success", LZ_ABL_ONE_NEEDED},
};

static const lz_abl_step *parse_step(lz_abl_parser *parser);

lz_abl_behavior *lz_abl_new_behavior(lz_abl_parser *parser, lz_abl_behavior_kind kind, lz_span span)
{
    lz_abl_library *library = parser->library;
    lz_abl_behavior *behavior = LZ_NEW(&library->arena, lz_abl_behavior, 1);
    *behavior = (lz_abl_behavior){.kind = kind,
                                  .id = library->behaviors.count,
                                  .entity = parser->entity,
                                  .needed = LZ_NONE,
                                  .signature = library->strings.items[0],
                                  .span = span};
    LZ_PUSH(&library->behaviors, behavior);
    return behavior;
}

lz_abl_step *lz_abl_new_step(lz_abl_parser *parser, lz_abl_step_kind kind, lz_span span)
{
    lz_abl_library *library = parser->library;
    lz_abl_step *step = LZ_NEW(&library->arena, lz_abl_step, 1);
    *step = (lz_abl_step){
        .kind = kind, .id = library->steps.count, .rival_name = LZ_NONE, .span = span};
    LZ_PUSH(&library->steps, step);
    return step;
}

bool lz_abl_accept_kind(lz_abl_parser *parser, lz_abl_behavior_kind *kind)
{
    static const char *const words[] = {"sequential", "parallel", "collection"};
    for (size_t i = 0; i < LZ_COUNT(words); i++) {
        if (lz_abl_accept(parser, words[i])) {
            *kind = (lz_abl_behavior_kind)i;
            return true;
        }
    }
    return false;
}

static void parse_property_note(lz_abl_parser *parser, lz_abl_step *step)
{
    lz_token name = lz_abl_take_name(parser, "the name of a property");
    lz_abl_check *label = LZ_NEW(&parser->library->arena, lz_abl_check, 1);
    label->field =
        lz_abl_find_field(parser->library, LZ_ABL_STEP_WME, lz_abl_spelling(parser, name));
    bool known = label->field != NULL && label->field->is_property;
    if (!known) {
        lz_abl_error(parser, name.span, "unknown property '%s'; declare it with 'property'",
                     lz_abl_spelling(parser, name));
    }
    parser->in_test = true;
    label->operand = lz_abl_coerce(parser, lz_abl_parse_expression(parser),
                                   known ? label->field->type : LZ_ABL_UNKNOWN);
    parser->in_test = false;
    label->next = step->properties;
    step->properties = label;
}

static bool accept_plain_note(lz_abl_parser *parser, lz_abl_step *step)
{
    for (size_t i = 0; i < LZ_COUNT(plain_notes); i++) {
        if (lz_abl_accept(parser, plain_notes[i].word)) {
            step->notes |= plain_notes[i].notes;
            return true;
        }
    }
    return false;
}

static void parse_note(lz_abl_parser *parser, lz_abl_step *step)
{
    if (lz_abl_accept(parser, "priority")) {
        step->priority = lz_abl_parse_integer(parser, INT16_MIN, INT16_MAX);
        step->notes |= LZ_ABL_OWN_PRIORITY;
    } else if (lz_abl_accept(parser, "priority_modifier")) {
        int32_t modifier = lz_abl_parse_integer(parser, INT16_MIN, INT16_MAX);
        step->priority = step->notes & LZ_ABL_OWN_PRIORITY ? step->priority : modifier;
    } else if (lz_abl_accept(parser, "persistent")) {
        step->notes |= lz_abl_accept(parser, "when_fails")      ? LZ_ABL_AGAIN_ON_FAILURE
                       : lz_abl_accept(parser, "when_succeeds") ? LZ_ABL_AGAIN_ON_SUCCESS
                                                                : LZ_ABL_PERSISTENT;
    } else if (step->success_test == NULL && lz_abl_accept(parser, "success_test")) {
        uint32_t scope = parser->scope.count;
        step->success_test = lz_abl_parse_test(parser);
        parser->scope.count = scope;
    } else if (lz_abl_accept(parser, "post_to")) {
        lz_token name = lz_abl_take_name(parser, "the name of a memory");
        step->memory = lz_abl_memory_named(parser, lz_abl_spelling(parser, name), name.span);
        step->notes |= LZ_ABL_POST;
    } else if (lz_abl_accept(parser, "property")) {
        parse_property_note(parser, step);
    } else if (!accept_plain_note(parser, step)) {
        lz_abl_unexpected(parser, "an annotation that this step lacks, such as 'priority 2'");
    }
}

static void report_no_task(lz_abl_parser *parser, const lz_abl_tasks *tasks, lz_token name,
                           const lz_abl_request *request)
{
    const lz_abl_library *library = parser->library;
    bool is_act = tasks == &library->acts;
    lz_text call = {0};
    lz_abl_describe_call(library, request->name, request->types, request->count, &call);
    uint32_t other = lz_abl_look_up(parser, &tasks->by_name, name);
    const lz_abl_task *similar = other != LZ_NONE ? &tasks->list.items[other] : NULL;
    const char *wanted = is_act ? "act" : request->is_joint ? "joint behaviour" : "behaviour";
    if (similar != NULL && (similar->behaviors.count == 0 ||
                            lz_abl_belongs(similar->behaviors.items[0]->entity, parser->entity))) {
        lz_abl_error(parser, name.span, "no %s matches '%s'; there is '%s%s'", wanted,
                     lz_text_string(&call), similar->is_joint ? "joint " : "",
                     lz_abl_string_bytes(similar->text));
    } else {
        lz_abl_error(parser, name.span, "no %s matches '%s'; %s", wanted, lz_text_string(&call),
                     lz_abl_advise(parser, &tasks->by_name, request->name,
                                   is_act ? "declare an action in the story, or use 'register act'"
                                          : "write one, or check the name"));
    }
    LZ_FREE(&call);
}

static void parse_task(lz_abl_parser *parser, lz_abl_step *step, bool is_joint)
{
    const lz_abl_library *library = parser->library;
    lz_token name = lz_abl_take_name(parser, "a name");
    lz_abl_arguments arguments = lz_abl_parse_arguments(parser);
    lz_abl_request request = {lz_abl_spelling(parser, name), arguments.types, arguments.chain.count,
                              parser->entity, is_joint};
    const lz_abl_tasks *tasks = step->kind == LZ_ABL_STEP_ACT ? &library->acts : &library->goals;
    step->target = lz_abl_find_task(library, tasks, &request);
    if (step->target == LZ_NONE) {
        // A goal named after one of the host's acts, with no behaviour for it, is that act.
        step->target = lz_abl_find_task(library, &library->acts, &request);
        step->kind = LZ_ABL_STEP_ACT;
        if (step->target >= parser->vocabulary->act_count) {
            report_no_task(parser, tasks, name, &request);
            step->kind = LZ_ABL_STEP_FAIL;
            return;
        }
    }
    const lz_abl_task *task = lz_abl_task_of(library, step);
    step->code = lz_abl_coerce_all(parser, arguments.chain.first, task->signature.parameters);
}

static void parse_goal(lz_abl_parser *parser, lz_abl_step *step)
{
    bool is_joint = lz_abl_accept(parser, "joint");
    if (lz_abl_accept(parser, "spawngoal")) {
        step->notes |= LZ_ABL_SPAWN;
    } else if (!lz_abl_accept(parser, "subgoal")) {
        lz_abl_unexpected(parser, is_joint ? "'subgoal' or 'spawngoal'"
                                           : "a step, such as 'act', 'subgoal' or 'mental_act'");
    }
    step->kind = LZ_ABL_STEP_GOAL;
    parse_task(parser, step, is_joint);
    if (step->notes & LZ_ABL_SPAWN && lz_abl_accept(parser, "at")) {
        step->home = lz_abl_coerce(parser, lz_abl_parse_expression(parser), LZ_ABL_BEHAVIOR_WME);
    }
    lz_abl_expect(parser, ";");
}

void lz_abl_parse_needed(lz_abl_parser *parser, lz_abl_behavior *behavior)
{
    if (behavior->kind == LZ_ABL_SEQUENTIAL) {
        lz_abl_error(parser, parser->lexer.previous.span,
                     "a sequential behaviour needs all its steps; 'number_needed_for_success' is "
                     "for parallel and collection behaviours");
    }
    behavior->needed = (uint32_t)lz_abl_parse_integer(parser, 0, INT32_MAX);
    lz_abl_expect(parser, ";");
}

/// Takes a declaration that only repeats the type of a variable that the precondition bound.
static bool accept_bound_declaration(lz_abl_parser *parser, const lz_abl_behavior *behavior)
{
    lz_lexer ahead = parser->lexer;
    lz_abl_type type = lz_abl_look_up(parser, &parser->types, lz_lexer_advance(&ahead));
    const lz_abl_code *bound = lz_abl_find_variable(parser, lz_lexer_advance(&ahead));
    if (bound == NULL || bound->operation != LZ_ABL_LOCAL || bound->type != type ||
        behavior->precondition == NULL || !lz_lexer_accept(&ahead, ";")) {
        return false;
    }
    parser->lexer = ahead;
    return true;
}

void lz_abl_parse_locals(lz_abl_parser *parser, lz_abl_behavior *behavior)
{
    lz_abl_chain locals = {0};
    while (lz_abl_at_declaration(parser)) {
        if (!accept_bound_declaration(parser, behavior)) {
            lz_abl_parse_variables(parser, false, &locals);
        }
    }
    if (locals.count > 0) {
        behavior->locals =
            lz_abl_make(parser, LZ_ABL_BLOCK, LZ_ABL_VOID, behavior->span, locals.first);
    }
}

void lz_abl_parse_steps(lz_abl_parser *parser, lz_abl_behavior *behavior)
{
    uint32_t counted = 0;
    while (lz_abl_more(parser, "}")) {
        const lz_abl_step *step = parse_step(parser);
        LZ_PUSH(&behavior->steps, step);
        counted += !(step->notes & LZ_ABL_EFFECT_ONLY);
    }
    if (behavior->needed == LZ_NONE) {
        behavior->needed = counted;
    }
}

static bool at_block(const lz_abl_parser *parser)
{
    return lz_abl_at(parser, "{") || lz_abl_at(parser, "sequential") ||
           lz_abl_at(parser, "parallel") || lz_abl_at(parser, "collection");
}

/// Reads a block, or makes one of a single step.
static const lz_abl_behavior *parse_branch(lz_abl_parser *parser)
{
    lz_abl_behavior *block =
        lz_abl_new_behavior(parser, LZ_ABL_SEQUENTIAL, parser->lexer.token.span);
    if (!at_block(parser)) {
        const lz_abl_step *step = parse_step(parser);
        LZ_PUSH(&block->steps, step);
        return block;
    }
    uint32_t scope = parser->scope.count;
    lz_abl_accept_kind(parser, &block->kind);
    lz_abl_expect(parser, "{");
    if (lz_abl_accept(parser, "number_needed_for_success")) {
        lz_abl_parse_needed(parser, block);
    }
    lz_abl_parse_locals(parser, block);
    lz_abl_parse_steps(parser, block);
    parser->scope.count = scope;
    return block;
}

static void parse_if(lz_abl_parser *parser, lz_abl_step *step)
{
    uint32_t scope = parser->scope.count;
    step->test = lz_abl_parse_test(parser);
    step->branches[0] = parse_branch(parser);
    parser->scope.count = scope;
    if (lz_abl_accept(parser, "else")) {
        step->branches[1] = parse_branch(parser);
    }
}

static void parse_action(lz_abl_parser *parser, lz_abl_step *step)
{
    if (lz_abl_accept(parser, "act")) {
        step->kind = LZ_ABL_STEP_ACT;
        parse_task(parser, step, false);
        lz_abl_expect(parser, ";");
    } else if (lz_abl_accept(parser, "mental_act")) {
        step->kind = LZ_ABL_STEP_MENTAL;
        step->code = lz_abl_parse_code_block(parser);
    } else if (lz_abl_accept(parser, "wait")) {
        step->kind = LZ_ABL_STEP_WAIT;
        lz_abl_expect(parser, ";");
    } else if (lz_abl_accept(parser, "succeed_step") || lz_abl_accept(parser, "fail_step")) {
        bool fails = lz_token_is(parser->lexer.previous, "fail_step");
        step->kind = fails ? LZ_ABL_STEP_FAIL : LZ_ABL_STEP_SUCCEED;
        lz_abl_expect(parser, ";");
    } else if (lz_abl_accept(parser, "if")) {
        parse_if(parser, step);
    } else if (at_block(parser)) {
        step->branches[0] = parse_branch(parser);
    } else {
        parse_goal(parser, step);
    }
}

static void check_notes(lz_abl_parser *parser, const lz_abl_step *step)
{
    uint32_t quorum = step->notes & (LZ_ABL_TEAM_NEEDED | LZ_ABL_ONE_NEEDED);
    bool is_joint =
        step->kind == LZ_ABL_STEP_GOAL && lz_abl_task_of(parser->library, step)->is_joint;
    if (step->kind == LZ_ABL_STEP_WAIT && step->notes & LZ_ABL_PERSISTENT) {
        lz_abl_error(parser, step->span,
                     "a wait cannot be persistent; put it in a persistent subgoal or block");
    }
    if (step->notes & LZ_ABL_TEAM_EFFECT_ONLY && !parser->in_joint) {
        lz_abl_error(parser, step->span,
                     "'team_effect_only' is for joint behaviours; use 'effect_only' here");
    }
    if (quorum == (LZ_ABL_TEAM_NEEDED | LZ_ABL_ONE_NEEDED) || (quorum != 0 && !is_joint)) {
        lz_abl_error(parser, step->span, "only a joint goal has a quorum, and it has only one");
    }
}

static const lz_abl_step *parse_step(lz_abl_parser *parser)
{
    lz_abl_step *step = lz_abl_new_step(parser, LZ_ABL_STEP_BLOCK, parser->lexer.token.span);
    if (lz_abl_accept(parser, "with")) {
        lz_abl_expect(parser, "(");
        do {
            parse_note(parser, step);
        } while (lz_abl_accept(parser, ","));
        lz_abl_expect(parser, ")");
    }
    if (lz_abl_nest(parser)) {
        parse_action(parser, step);
        check_notes(parser, step);
    }
    parser->nesting--;
    return step;
}
