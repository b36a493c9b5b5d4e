#include "planner/plot/recast.h"

#include "story/writing.h"

// Copies one clause with its variables replaced. Variable 0 is left free for the asker.
typedef struct copier {
    lz_arena *arena;
    lz_operand replacements[LZ_VARIABLES_MAX];
    lz_scope scope;
} copier;

static lz_operand variable(uint32_t number)
{
    return (lz_operand){LZ_OPERAND_VARIABLE, number};
}

// The first `count` variables become these values. With none, variable 0 moves to the end.
static copier begin(lz_arena *arena, lz_scope scope, const lz_value *values, uint32_t count)
{
    copier copy = {arena};
    lz_variable *items = LZ_NEW(arena, lz_variable, scope.count + 1);
    for (uint32_t i = 0; i < scope.count; i++) {
        items[i] = scope.items[i];
        copy.replacements[i] =
            i < count ? (lz_operand){LZ_OPERAND_CONSTANT, values[i]} : variable(i);
    }
    copy.scope = (lz_scope){items, scope.count};
    if (count == 0) {
        items[scope.count] = items[0];
        copy.replacements[0] = variable(copy.scope.count++);
    }
    items[LZ_SELF] = (lz_variable){"Self", LZ_KIND_THING};
    return copy;
}

static lz_operand copy_operand(const copier *copy, lz_operand operand)
{
    return operand.kind == LZ_OPERAND_VARIABLE ? copy->replacements[operand.value] : operand;
}

static lz_pattern copy_pattern(const copier *copy, lz_pattern pattern)
{
    for (uint32_t i = 0; i < pattern.count; i++) {
        pattern.args[i] = copy_operand(copy, pattern.args[i]);
    }
    return pattern;
}

static const lz_expression *copy_expression(const copier *copy, const lz_expression *from)
{
    if (from == NULL) {
        return NULL;
    }
    lz_expression to = {from->kind, copy_operand(copy, from->operand),
                        copy_pattern(copy, from->quantity)};
    to.left = copy_expression(copy, from->left);
    to.right = copy_expression(copy, from->right);
    return lz_arena_copy(copy->arena, &to, sizeof to);
}

static lz_test copy_test(const copier *copy, lz_test test)
{
    uint32_t inputs = 0;
    for (uint32_t i = 0; i < LZ_VARIABLES_MAX; i++) {
        if ((test.inputs >> i & 1) != 0 && copy->replacements[i].kind == LZ_OPERAND_VARIABLE) {
            inputs |= 1U << copy->replacements[i].value;
        }
    }
    test.inputs = inputs;
    test.pattern = copy_pattern(copy, test.pattern);
    test.left = copy_expression(copy, test.left);
    test.right = copy_expression(copy, test.right);
    return test;
}

// `extra` is one more test, already in the copy's variables, or NULL.
static lz_condition copy_condition(const copier *copy, const lz_condition *from,
                                   const lz_test *extra)
{
    lz_test *tests = LZ_NEW(copy->arena, lz_test, from->count + 1);
    uint32_t count = 0;
    if (extra != NULL && from->count < LZ_TESTS_MAX) {
        tests[count++] = *extra;
    }
    for (uint32_t i = 0; i < from->count; i++) {
        tests[count++] = copy_test(copy, from->tests[i]);
    }
    return (lz_condition){tests, count};
}

// Keeps the effects on the truth, and adds the fact `marker` unless that is LZ_NONE.
static lz_effects copy_effects(const copier *copy, const lz_effects *from, uint32_t marker)
{
    lz_effect *items = LZ_NEW(copy->arena, lz_effect, from->count + 1);
    uint32_t count = 0;
    for (const lz_effect *effect = from->items; effect < from->items + from->count; effect++) {
        if (effect->learner.kind == LZ_OPERAND_ANY) {
            items[count++] = (lz_effect){effect->kind, copy_pattern(copy, effect->pattern),
                                         copy_expression(copy, effect->amount)};
        }
    }
    if (marker != LZ_NONE) {
        items[count++] = (lz_effect){LZ_EFFECT_ADD, {marker}};
    }
    return (lz_effects){items, count};
}

static uint32_t add_relation(lz_recast *recast, lz_signature signature)
{
    LZ_PUSH(&recast->story.predicates,
            (lz_predicate){signature, LZ_SECRET, .kind = LZ_NONE, .known = LZ_NONE});
    LZ_PUSH(&recast->story.layouts, (lz_layout){LZ_HOME_OWN, LZ_NONE});
    return lz_relation(recast->story.predicates.count - 1, false);
}

static lz_action *add_action(lz_recast *recast, const lz_action *from, const copier *copy,
                             const lz_test *extra, uint32_t marker)
{
    lz_action action = {from->signature, true, copy->scope, .cost = from->cost};
    action.signature.kinds[LZ_SELF] = LZ_KIND_THING;
    action.signature.arity = from->signature.arity > 0 ? from->signature.arity : 1;
    action.needs = copy_condition(copy, &from->true_needs, NULL);
    action.succeeds_if = copy_condition(copy, &from->succeeds_if, extra);
    action.makes = copy_effects(copy, &from->makes, marker);
    LZ_PUSH(&recast->story.actions, action);
    return &LZ_LAST(&recast->story.actions);
}

// Returns the fact that it has been performed. `previous` is that of the step before, or LZ_NONE.
static uint32_t add_kept(lz_recast *recast, const lz_story *story, const lz_term *step,
                         uint32_t previous)
{
    const lz_action *action = &story->actions.items[step->head];
    lz_text name = {0};
    lz_text_add(&name, "step ");
    lz_write_action(&name, story, step);
    uint32_t marker = add_relation(
        recast, (lz_signature){lz_arena_string(&recast->arena, name.items, name.count)});
    LZ_FREE(&name);
    copier copy = begin(&recast->arena, action->scope, step->args, action->signature.arity);
    lz_test follows = {LZ_TEST_PRESENT, {previous}};
    lz_action *kept =
        add_action(recast, action, &copy, previous != LZ_NONE ? &follows : NULL, marker);
    kept->signature.arity = 1;
    kept->cost = 0; // So that the step itself is always preferred to a new one like it.
    LZ_PUSH(&recast->origins, (lz_repair_step){*step, recast->origins.count});
    return marker;
}

// Returns the relation that holds for the action's banned arguments, or LZ_NONE if there are none.
static uint32_t add_bans(lz_recast *recast, const lz_action *action, uint32_t index,
                         const lz_terms *banned)
{
    uint32_t relation = LZ_NONE;
    for (uint32_t i = 0; i < banned->count; i++) {
        lz_term fact = banned->items[i];
        if (fact.head != index) {
            continue;
        }
        if (relation == LZ_NONE) {
            lz_signature signature = action->signature;
            signature.name = "ruled_out";
            relation = add_relation(recast, signature);
        }
        fact.head = relation;
        LZ_PUSH(&recast->facts, fact);
    }
    return relation;
}

// One copy for each object that can be the first argument, as that place is the asker's.
static void add_free(lz_recast *recast, const lz_story *story, uint32_t index,
                     const lz_terms *banned)
{
    const lz_action *action = &story->actions.items[index];
    uint32_t arity = action->signature.arity;
    lz_test allowed = {LZ_TEST_ABSENT,
                       {add_bans(recast, action, index, banned), arity},
                       .inputs = (1U << arity) - 1};
    for (uint32_t i = 0; i < arity; i++) {
        allowed.pattern.args[i] = variable(i);
    }
    for (uint32_t object = 0; object < (arity > 0 ? story->named_objects : 1); object++) {
        lz_value first = arity > 0 ? lz_object_value(object) : LZ_NOTHING;
        if (arity > 0 && (!lz_story_is_a(story, first, action->signature.kinds[0]) ||
                          lz_is_absent(&recast->standings, object) ||
                          (action->has_performer && !lz_plot_directs(story, object)))) {
            continue;
        }
        copier copy = begin(&recast->arena, action->scope, &first, arity > 0);
        lz_test test = copy_test(&copy, allowed);
        add_action(recast, action, &copy, allowed.pattern.head != LZ_NONE ? &test : NULL, LZ_NONE);
        LZ_PUSH(&recast->origins, (lz_repair_step){{index, {first}}, LZ_NONE});
    }
}

lz_recast lz_recast_make(const lz_story *story, uint32_t outcome, const lz_terms *facts,
                         const lz_terms *kept, const lz_terms *banned)
{
    lz_recast recast = {*story};
    lz_story blank = {0};
    recast.story.predicates = blank.predicates;
    recast.story.layouts = blank.layouts;
    recast.story.actions = blank.actions;
    recast.story.wants = blank.wants;
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        LZ_PUSH(&recast.story.predicates, story->predicates.items[i]);
        LZ_PUSH(&recast.story.layouts, story->layouts.items[i]);
    }
    for (uint32_t i = 0; i < facts->count; i++) {
        uint32_t object = lz_value_object(facts->items[i].args[0]);
        if (facts->items[i].head == lz_relation(LZ_PREDICATE_ABSENT, false) &&
            object < story->named_objects) {
            lz_standing_set(&recast.standings, object, LZ_ABSENT);
        }
    }
    lz_test last = {LZ_TEST_PRESENT, {LZ_NONE}};
    for (uint32_t i = 0; i < kept->count; i++) {
        last.pattern.head = add_kept(&recast, story, &kept->items[i], last.pattern.head);
    }
    for (uint32_t i = 0; i < story->actions.count; i++) {
        if (lz_plot_touched_by(story, &story->actions.items[i].makes, LZ_BEARS_ON_PLAN)) {
            add_free(&recast, story, i, banned);
        }
    }
    const lz_plot_condition *goal = &story->plot->outcomes[outcome];
    copier copy = begin(&recast.arena, goal->scope, NULL, 0);
    lz_want want = {goal->span, copy.scope};
    want.goal = copy_condition(&copy, &goal->condition, kept->count > 0 ? &last : NULL);
    LZ_PUSH(&recast.story.wants, want);
    return recast;
}

lz_repair_step lz_recast_step(const lz_recast *recast, const lz_term *action)
{
    lz_repair_step step = recast->origins.items[action->head];
    for (int i = 1; step.kept == LZ_NONE && i < LZ_ARITY_MAX; i++) {
        step.action.args[i] = action->args[i];
    }
    return step;
}

void lz_recast_free(lz_recast *recast)
{
    LZ_FREE(&recast->story.predicates);
    LZ_FREE(&recast->story.layouts);
    LZ_FREE(&recast->story.actions);
    LZ_FREE(&recast->story.wants);
    LZ_FREE(&recast->origins);
    LZ_FREE(&recast->facts);
    LZ_FREE(&recast->standings);
    lz_arena_free(&recast->arena);
}
