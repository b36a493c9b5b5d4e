// The `plot` block, and which predicates bear on it.
#include "story/plot.h"

#include "story/reader/parser.h"

enum {
    DEFAULT_DEPTH = 12,
    DEFAULT_PATIENCE_MS = 60000
};

static bool has_room(lz_parser *parser, uint32_t count, const char *plural)
{
    lz_scope_open(parser, LZ_NONE);
    return count < LZ_PLOT_CLAUSES_MAX ||
           lz_parser_error(parser, parser->lexer.token.span, "a plot may have at most %d %s",
                           LZ_PLOT_CLAUSES_MAX, plural);
}

static bool read_step(lz_parser *parser, lz_plot_step *step)
{
    lz_story *story = parser->story;
    lz_span span = parser->lexer.token.span;
    lz_pattern call;
    if (!lz_read_action_call(parser, &call)) {
        return false;
    }
    for (uint32_t i = 0; i < call.count; i++) {
        if (call.args[i].kind != LZ_OPERAND_CONSTANT) {
            return lz_parser_error(parser, span, "a step takes names and numbers, not variables");
        }
    }
    step->span = span;
    step->action = lz_pattern_fill(&call, &(lz_bindings){0});
    const lz_role *role = lz_story_role(story, lz_value_object(step->action.args[0]));
    if (story->actions.items[call.head].has_performer && (role == NULL || role->played)) {
        return lz_parser_error(parser, span, "%s",
                               role == NULL ? "this step's performer has no mind to direct; "
                                              "declare it with 'character'"
                                            : "the director never plans a player's action; wait "
                                              "for its effect with 'when' instead");
    }
    if (!lz_parser_accept(parser, "when")) {
        return true;
    }
    parser->is_among_steps = true;
    bool read = lz_read_condition(parser, LZ_IN_TRUTH, &step->cue);
    parser->is_among_steps = false;
    return read;
}

static bool read_steps(lz_parser *parser)
{
    lz_plot *plot = parser->story->plot;
    uint32_t thread = plot->step_count;
    do {
        if (!has_room(parser, plot->step_count, "steps") ||
            !read_step(parser, &plot->steps[plot->step_count])) {
            return false;
        }
        plot->steps[plot->step_count++].thread = thread;
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}

static bool read_condition(lz_parser *parser, lz_plot_condition *list, uint32_t *count,
                           const char *plural)
{
    lz_span span = parser->lexer.previous.span;
    if (!has_room(parser, *count, plural)) {
        return false;
    }
    lz_plot_condition *clause = &list[(*count)++];
    clause->span = span;
    if (!lz_read_condition(parser, LZ_IN_TRUTH, &clause->condition)) {
        return false;
    }
    clause->scope = lz_scope_keep(parser);
    return clause->scope.count < LZ_VARIABLES_MAX
               ? lz_parser_stop(parser)
               : lz_parser_error(parser, span, "this may have at most %d variables",
                                 LZ_VARIABLES_MAX - 1);
}

static bool read_outcome(lz_parser *parser)
{
    lz_plot *plot = parser->story->plot;
    return plot->outcome_count == 0
               ? read_condition(parser, plot->outcomes, &plot->outcome_count, "outcomes")
               : lz_parser_error(parser, parser->lexer.previous.span,
                                 "the plot has an outcome already; write 'otherwise outcome'");
}

static bool read_otherwise(lz_parser *parser)
{
    lz_plot *plot = parser->story->plot;
    if (plot->outcome_count == 0) {
        return lz_parser_error(parser, parser->lexer.previous.span,
                               "'otherwise outcome' must follow an 'outcome'");
    }
    return lz_parser_expect(parser, "outcome") &&
           read_condition(parser, plot->outcomes, &plot->outcome_count, "outcomes");
}

static bool read_never(lz_parser *parser)
{
    lz_plot *plot = parser->story->plot;
    return read_condition(parser, plot->nevers, &plot->never_count, "'never' clauses");
}

static bool read_way(lz_parser *parser)
{
    lz_plot *plot = parser->story->plot;
    lz_plot_way way = {.span = parser->lexer.token.span};
    if (!has_room(parser, plot->way_count, "'instead' clauses") ||
        !lz_parser_expect(parser, "of") || !lz_read_action_call(parser, &way.action) ||
        !lz_parser_expect(parser, "try")) {
        return false;
    }
    parser->bound = lz_pattern_variables(&way.action);
    lz_span span = parser->lexer.token.span;
    if (!lz_read_goal_call(parser, &way.goal) ||
        !lz_scope_require(parser, span, lz_pattern_variables(&way.goal))) {
        return false;
    }
    plot->ways[plot->way_count++] = way;
    return lz_parser_stop(parser);
}

static bool read_foil(lz_parser *parser)
{
    lz_plot *plot = parser->story->plot;
    lz_span span = parser->lexer.token.span;
    lz_plot_foil foil = {.span = span};
    if (!has_room(parser, plot->foil_count, "'fail' clauses") ||
        !lz_read_action_call(parser, &foil.action) || !lz_parser_string(parser, &foil.text)) {
        return false;
    }
    if (!lz_plot_can_perform(parser->story, &parser->story->actions.items[foil.action.head],
                             true)) {
        return lz_parser_error(parser, span,
                               "'fail' is for the player's actions, and no played character can "
                               "perform this one");
    }
    plot->foils[plot->foil_count++] = foil;
    return lz_parser_stop(parser);
}

static bool read_depth(lz_parser *parser)
{
    return lz_parser_whole(parser, 0, LZ_PLOT_DEPTH_MAX, &parser->story->plot->depth) &&
           lz_parser_stop(parser);
}

static bool read_patience(lz_parser *parser)
{
    lz_span span = parser->lexer.token.span;
    uint32_t *ms = &parser->story->plot->patience_ms;
    return lz_parser_duration(parser, ms) &&
           (*ms > 0 ? lz_parser_stop(parser)
                    : lz_parser_error(parser, span, "patience must be longer than 0s"));
}

bool lz_read_plot(lz_parser *parser)
{
    static const lz_clause clauses[] = {
        {"steps", LZ_PASS_BODIES, read_steps},
        {"outcome", LZ_PASS_BODIES, read_outcome},
        {"otherwise", LZ_PASS_BODIES, read_otherwise},
        {"never", LZ_PASS_BODIES, read_never},
        {"instead", LZ_PASS_BODIES, read_way},
        {"fail", LZ_PASS_BODIES, read_foil},
        {"depth", LZ_PASS_BODIES, read_depth},
        {"patience", LZ_PASS_BODIES, read_patience},
        {0},
    };
    static const lz_grammar grammar = {clauses};
    lz_story *story = parser->story;
    lz_token name;
    if (!lz_parser_name(parser, "the name of a plot", &name)) {
        return false;
    }
    if (story->plot != NULL) {
        return lz_parser_error(parser, name.span,
                               "a story has one plot, and this one has '%s' already; give that "
                               "another line of 'steps'",
                               story->plot->name);
    }
    story->named_objects = story->objects.count; // Crowds have no members yet.
    story->first_member = story->objects.count;
    story->plot = LZ_NEW(&story->arena, lz_plot, 1);
    story->plot->name = lz_parser_keep(parser, name);
    story->plot->span = name.span;
    story->plot->depth = DEFAULT_DEPTH;
    story->plot->patience_ms = DEFAULT_PATIENCE_MS;
    uint32_t errors = parser->diags->errors;
    lz_pass pass = parser->pass;
    parser->pass = LZ_PASS_BODIES;
    bool read = lz_read_block(parser, &grammar);
    parser->pass = pass;
    if (parser->diags->errors == errors && story->plot->outcome_count == 0) {
        return lz_parser_error(parser, name.span, "a plot needs an 'outcome'");
    }
    return read && (story->objects.count > 0 ||
                    lz_parser_error(parser, name.span, "a plot needs a character or an object"));
}

typedef struct marking {
    lz_story *story;
    uint32_t bearings;
    bool grew;
} marking;

static void mark(void *context, const lz_pattern *pattern)
{
    marking *set = context;
    uint8_t *bearings = &set->story->plot->bearings[lz_relation_predicate(pattern->head)];
    set->grew |= (*bearings & set->bearings) != set->bearings;
    *bearings |= (uint8_t)set->bearings;
}

// If the effects change the set, marks what their amounts read.
static bool follow(marking *set, const lz_effects *effects, uint32_t bearing)
{
    bool touched = false;
    for (uint32_t i = 0; i < effects->count; i++) {
        if (lz_plot_touched_by(set->story, &(lz_effects){&effects->items[i], 1}, bearing)) {
            lz_expression_visit(effects->items[i].amount, mark, set);
            touched = true;
        }
    }
    return touched;
}

static void mark_needs(marking *set, const lz_action *action)
{
    lz_condition_visit(&action->true_needs, mark, set);
    lz_condition_visit(&action->succeeds_if, mark, set);
}

static void close_over(marking *set, lz_plot_bearing bearing)
{
    const lz_story *story = set->story;
    bool played = bearing == LZ_BEARS_ON_PLAYER;
    do {
        set->grew = false;
        for (uint32_t i = 0; bearing != LZ_BEARS_ON_NEVER && i < story->actions.count; i++) {
            const lz_action *action = &story->actions.items[i];
            if (!lz_plot_can_perform(story, action, played)) {
                continue;
            }
            bool matters = follow(set, &action->makes, bearing);
            if ((played && follow(set, &action->otherwise, bearing)) || matters) {
                mark_needs(set, action);
            }
        }
        for (uint32_t i = 0; i < story->general_rules.count; i++) {
            if (follow(set, &story->general_rules.items[i].makes, bearing)) {
                lz_condition_visit(&story->general_rules.items[i].condition, mark, set);
            }
        }
    } while (set->grew);
}

void lz_link_plot(lz_parser *parser)
{
    lz_story *story = parser->story;
    lz_plot *plot = story->plot;
    if (plot == NULL || parser->diags->errors > 0) {
        return;
    }
    plot->bearings = LZ_NEW(&story->arena, uint8_t, story->predicates.count);
    marking set = {story, LZ_BEARS_ON_PLAN | LZ_BEARS_ON_PLAYER};
    mark(&set, &(lz_pattern){lz_relation(LZ_PREDICATE_ABSENT, false)});
    for (uint32_t i = 0; i < plot->outcome_count; i++) {
        lz_condition_visit(&plot->outcomes[i].condition, mark, &set);
    }
    for (uint32_t i = 0; i < plot->step_count; i++) {
        mark_needs(&set, &story->actions.items[plot->steps[i].action.head]);
        lz_condition_visit(&plot->steps[i].cue, mark, &(marking){story, LZ_BEARS_ON_CUE});
    }
    close_over(&set, LZ_BEARS_ON_PLAN);
    close_over(&(marking){story, LZ_BEARS_ON_PLAYER}, LZ_BEARS_ON_PLAYER);
    set.bearings = LZ_BEARS_ON_NEVER;
    for (uint32_t i = 0; i < plot->never_count; i++) {
        lz_condition_visit(&plot->nevers[i].condition, mark, &set);
    }
    close_over(&set, LZ_BEARS_ON_NEVER);
}
