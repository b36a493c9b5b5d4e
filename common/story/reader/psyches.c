// The clauses for scripts and for switching deciders, and what each role inherits of memory and
// emotion.
#include "story/reader/psyche.h"

#include <string.h>

enum {
    SHIFT_NAMES_MAX = 16
};

static uint32_t add_quantity(lz_parser *parser, lz_signature signature)
{
    lz_symbols_intern(&parser->predicate_names, signature.name, strlen(signature.name));
    return lz_add_predicate(
        parser, (lz_predicate){signature, LZ_BELIEF, true, .kind = LZ_NONE, .known = LZ_NONE});
}

void lz_declare_psyches(lz_parser *parser)
{
    lz_psyches *all = lz_alloc(1, sizeof *all);
    parser->story->psyches = all;
    all->emotion_kind = lz_declare_built_in_kind(parser, "emotion", LZ_KIND_THING);
    all->feeling = add_quantity(
        parser, (lz_signature){"feeling", {0}, 2, {LZ_KIND_CHARACTER, all->emotion_kind}});
    all->mood = add_quantity(parser, (lz_signature){"mood", {0}, 1, {LZ_KIND_CHARACTER}});
}

static void add_psyches(lz_story *story)
{
    lz_psyche blank = {0};
    memset(blank.settings, 0xFF, sizeof blank.settings);
    while (story->psyches->roles.count < story->roles.count) {
        LZ_PUSH(&story->psyches->roles, blank);
    }
}

lz_psyche *lz_parser_psyche(lz_parser *parser)
{
    add_psyches(parser->story);
    return &parser->story->psyches->roles.items[parser->role];
}

bool lz_read_amount(lz_parser *parser, uint32_t most, uint32_t *amount)
{
    lz_span start = parser->lexer.token.span;
    int64_t number = 0;
    if (!lz_parser_number(parser, &number)) {
        return false;
    }
    if (number < 0 || number > most) {
        return lz_parser_error(parser, start, "expected a number from 0 to %u",
                               most / LZ_NUMBER_ONE);
    }
    *amount = (uint32_t)number;
    return true;
}

void lz_add_tested(lz_ids *predicates, const lz_condition *condition)
{
    lz_condition_visit(condition, lz_collect_predicate, predicates);
}

void lz_add_script_file(lz_parser *parser, const lz_source *source)
{
    lz_psyches *all = parser->story->psyches;
    for (uint32_t i = 0; i < all->script_files.count; i++) {
        if (all->script_files.items[i].source == source) {
            return;
        }
    }
    LZ_PUSH(&all->script_files, (lz_script_file){source});
}

bool lz_read_script_name(lz_parser *parser, lz_script_name *function)
{
    lz_token name;
    if (!lz_parser_name(parser, "the name of a Lua function", &name)) {
        return false;
    }
    *function = (lz_script_name){lz_parser_keep(parser, name), name.span};
    return true;
}

// A goal that is no action exists only once the story has named it.
static bool read_performed_goal(lz_parser *parser)
{
    lz_lexer start = parser->lexer;
    lz_token name;
    lz_signature signature = {0};
    lz_scope_open(parser, LZ_NONE);
    if (!lz_parser_name(parser, "the name of a behaviour", &name) ||
        !lz_read_parameters(parser, &signature)) {
        return false;
    }
    uint32_t goal = lz_token_find(name, &parser->goal_names);
    if (goal != LZ_NONE) {
        uint32_t arity = parser->story->goals.items[goal].signature.arity;
        return arity == signature.arity ||
               lz_parser_error(parser, start.token.span, "'%.*s' takes %u argument%s elsewhere",
                               LZ_TOKEN_TEXT(name), arity, arity == 1 ? "" : "s");
    }
    lz_symbols_intern(&parser->goal_names, lz_span_text(name.span), name.span.length);
    signature.name = lz_parser_keep(parser, name);
    signature.span = name.span;
    LZ_PUSH(&parser->story->goals, (lz_goal){signature, LZ_NONE});
    return true;
}

bool lz_read_script_decider(lz_parser *parser)
{
    lz_script_name function;
    if (!lz_read_script_name(parser, &function)) {
        return false;
    }
    lz_psyche *psyche = lz_parser_psyche(parser);
    LZ_PUSH(&psyche->scripts, function);
    bool read = true;
    if (lz_parser_accept(parser, "performs")) {
        do {
            read = read_performed_goal(parser);
        } while (read && lz_parser_accept(parser, ","));
    }
    return read && lz_parser_stop(parser);
}

bool lz_read_shift(lz_parser *parser)
{
    lz_shift shift = {parser->lexer.previous.span};
    lz_script_name names[SHIFT_NAMES_MAX];
    if (!lz_parser_expect(parser, "by")) {
        return false;
    }
    for (bool more = !lz_parser_accept(parser, "nothing"); more;
         more = lz_parser_accept(parser, ",")) {
        lz_token name;
        if (!lz_parser_name(parser, "a decider such as 'want', or a script's name", &name)) {
            return false;
        }
        if (shift.name_count == SHIFT_NAMES_MAX) {
            return lz_parser_error(parser, name.span, "a line may name at most %d deciders",
                                   SHIFT_NAMES_MAX);
        }
        names[shift.name_count++] = (lz_script_name){lz_parser_keep(parser, name), name.span};
    }
    shift.names = lz_arena_copy(&parser->story->arena, names, shift.name_count * sizeof *names);
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    if (lz_parser_accept(parser, "when") && !lz_read_condition(parser, LZ_IN_MIND, &shift.when)) {
        return false;
    }
    lz_psyche *psyche = lz_parser_psyche(parser);
    if (psyche->shifts.count > 0 && LZ_LAST(&psyche->shifts).when.count == 0) {
        return lz_parser_error(parser, shift.span,
                               "this is never reached, as the 'decides' before it has no 'when'");
    }
    LZ_PUSH(&psyche->shifts, shift);
    return lz_parser_stop(parser);
}

static void inherit_memory(lz_story *story, uint32_t role, const lz_psyche *parent)
{
    static const uint32_t defaults[LZ_RECALL_SETTINGS] = {
        [LZ_RECALL_SPREADS] = 500, [LZ_RECALL_ACTIVE] = 64,      [LZ_RECALL_RECOGNIZES] = 500,
        [LZ_RECALL_FADES] = 100,   [LZ_RECALL_KEEPS_MS] = 20000, [LZ_RECALL_LEARNS] = 700,
        [LZ_RECALL_SCENES] = 16};
    lz_psyche *psyche = &story->psyches->roles.items[role];
    for (int i = 0; i < LZ_RECALL_SETTINGS; i++) {
        if (psyche->settings[i] == LZ_NONE) {
            psyche->settings[i] = parent != NULL ? parent->settings[i] : defaults[i];
        }
    }
    psyche->network = parent != NULL ? parent->network : NULL;
    psyche->remembers |= psyche->adds_memories || psyche->network != NULL;
    if (psyche->adds_memories || (psyche->remembers && psyche->network == NULL)) {
        lz_network *network = lz_build_network(story, role);
        LZ_PUSH(&story->psyches->networks, network);
        psyche->network = network;
    }
    bool has_own_modes = psyche->modes.count > 0;
    for (uint32_t i = 0; !has_own_modes && parent != NULL && i < parent->modes.count; i++) {
        LZ_PUSH(&psyche->modes, parent->modes.items[i]);
    }
    if (psyche->remembers && psyche->modes.count == 0) {
        LZ_PUSH(&psyche->modes, (lz_reasoning_mode){LZ_MODE_RECALL});
    }
}

static void inherit_deciders(lz_parser *parser, lz_psyche *psyche, const lz_psyche *parent)
{
    for (uint32_t i = 0; parent != NULL && i < parent->scripts.count; i++) {
        LZ_INSERT(&psyche->scripts, i, parent->scripts.items[i]);
    }
    for (uint32_t i = 0; parent != NULL && i < parent->shifts.count; i++) {
        LZ_PUSH(&psyche->shifts, parent->shifts.items[i]);
    }
    if (psyche->scripts.count > LZ_SCRIPT_DECIDERS_MAX) {
        lz_parser_error(parser, LZ_LAST(&psyche->scripts).span,
                        "a character may have at most %d scripts", LZ_SCRIPT_DECIDERS_MAX);
        psyche->scripts.count = LZ_SCRIPT_DECIDERS_MAX;
    }
}

static void inherit_all(lz_parser *parser)
{
    lz_story *story = parser->story;
    lz_psyche *psyches = story->psyches->roles.items;
    lz_ids order = lz_roles_parents_first(story);
    for (uint32_t i = 0; i < order.count; i++) {
        uint32_t role = order.items[i];
        uint32_t above = story->roles.items[role].parent;
        const lz_psyche *parent = above != LZ_NONE ? &psyches[above] : NULL;
        inherit_memory(story, role, parent);
        lz_inherit_emotions(parser, &psyches[role], parent);
        inherit_deciders(parser, &psyches[role], parent);
    }
    LZ_FREE(&order);
}

static void check_feelings(lz_parser *parser)
{
    const lz_psyches *all = parser->story->psyches;
    for (uint32_t i = 0; i < all->appraisals.count; i++) {
        const lz_appraisal *appraisal = &all->appraisals.items[i];
        lz_check_feeling(parser, appraisal->role, appraisal->span, appraisal->stimulus);
    }
    for (uint32_t i = 0; i < all->scenes.count; i++) {
        const lz_scene *scene = &all->scenes.items[i];
        for (uint32_t f = 0; f < scene->impression.feeling_count; f++) {
            lz_check_feeling(parser, scene->role, scene->span, scene->impression.feelings[f]);
        }
    }
}

// The planner takes its goals as wants, so each action's needs become one that no role holds.
static void add_needs_as_wants(lz_story *story)
{
    for (uint32_t i = 0; i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        LZ_PUSH(&story->psyches->needs_wants, action->has_performer ? story->wants.count : LZ_NONE);
        if (action->has_performer) {
            LZ_PUSH(&story->wants, (lz_want){action->signature.span, action->scope, action->needs});
        }
    }
}

static void find_scripted_predicates(lz_story *story)
{
    lz_psyches *all = story->psyches;
    for (uint32_t predicate = 0; predicate < story->predicates.count; predicate++) {
        for (uint32_t i = 0; i < all->script_files.count; i++) {
            if (strstr(all->script_files.items[i].source->text,
                       story->predicates.items[predicate].signature.name) != NULL) {
                LZ_PUSH(&all->scripted, predicate);
                break;
            }
        }
    }
}

void lz_link_psyches(lz_parser *parser)
{
    lz_story *story = parser->story;
    add_psyches(story);
    if (parser->diags->errors > 0) {
        return;
    }
    inherit_all(parser);
    check_feelings(parser);
    find_scripted_predicates(story);
    if (story->psyches->networks.count > 0) {
        add_needs_as_wants(story);
    }
}
