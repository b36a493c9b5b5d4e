#include "inquiry/inquiry.h"

#include <string.h>

void lz_inquiry_free(lz_inquiry *inquiry)
{
    LZ_FREE(&inquiry->events);
    LZ_FREE(&inquiry->lessons);
    lz_arena_free(&inquiry->arena);
}

void lz_inquiry_note(lz_inquiry *inquiry, uint32_t tick, const lz_event *event)
{
    bool is_plot = event->kind == LZ_EVENT_PLOT || event->kind == LZ_EVENT_THREAT ||
                   event->kind == LZ_EVENT_REPAIR;
    bool is_own = event->actor == inquiry->character && event->kind != LZ_EVENT_FACT &&
                  event->kind != LZ_EVENT_MOVE && event->kind != LZ_EVENT_PERCEPT;
    if (!is_plot && !is_own) {
        return;
    }
    lz_past_event kept = {tick, *event};
    const char *text = event->text != NULL ? event->text : "";
    kept.event.text = lz_arena_string(&inquiry->arena, text, strlen(text));
    kept.event.list.next =
        lz_arena_copy(&inquiry->arena, event->list.next, event->list.left * sizeof(uint32_t));
    LZ_PUSH(&inquiry->events, kept);
}

const lz_past_event *lz_inquiry_latest(const lz_inquiry *inquiry, lz_event_kind kind,
                                       uint32_t status)
{
    for (uint32_t i = inquiry->events.count; i-- > 0;) {
        const lz_event *event = &inquiry->events.items[i].event;
        if (event->kind == kind && (status == LZ_NONE || event->status == status)) {
            return &inquiry->events.items[i];
        }
    }
    return NULL;
}

bool lz_arguments_agree(const lz_term *left, const lz_term *right)
{
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        if (left->args[i] != right->args[i] && left->args[i] != LZ_NOTHING &&
            right->args[i] != LZ_NOTHING) {
            return false;
        }
    }
    return true;
}

lz_term lz_goal_of_action(const lz_story *story, const lz_term *action)
{
    const lz_action *declared = &story->actions.items[action->head];
    if (!declared->has_performer) {
        return *action;
    }
    lz_term goal = {declared->goal};
    memcpy(goal.args, action->args + 1, (LZ_ARITY_MAX - 1) * sizeof *goal.args);
    return goal;
}

// Unlike `lz_pattern_unify`, it takes a fact with open arguments.
static bool can_be(const lz_pattern *pattern, const lz_term *fact, lz_bindings *bindings)
{
    lz_term known = lz_pattern_fill(pattern, bindings);
    if (known.head != fact->head || !lz_arguments_agree(&known, fact)) {
        return false;
    }
    for (uint32_t i = 0; i < pattern->count; i++) {
        if (pattern->args[i].kind == LZ_OPERAND_VARIABLE && fact->args[i] != LZ_NOTHING) {
            bindings->values[pattern->args[i].value] = fact->args[i];
        }
    }
    return true;
}

bool lz_effects_can_make(const lz_effects *effects, const lz_change *change, lz_bindings *bindings)
{
    for (uint32_t i = 0; i < effects->count; i++) {
        const lz_effect *effect = &effects->items[i];
        if ((effect->kind != LZ_EFFECT_REMOVE) == (change->holds != 0) &&
            can_be(&effect->pattern, &change->fact, bindings)) {
            return true;
        }
    }
    return false;
}

lz_test lz_test_of_change(const lz_change *change)
{
    lz_test test = {change->holds ? LZ_TEST_PRESENT : LZ_TEST_ABSENT,
                    {change->fact.head, LZ_ARITY_MAX}};
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        lz_value value = change->fact.args[i];
        test.pattern.args[i] =
            (lz_operand){value != LZ_NOTHING ? LZ_OPERAND_CONSTANT : LZ_OPERAND_ANY, value};
    }
    return test;
}

static bool reads(const lz_expression *expression, const lz_term *fact, lz_bindings *bindings)
{
    return expression != NULL &&
           ((expression->kind == LZ_EXPRESSION_QUANTITY &&
             can_be(&expression->quantity, fact, bindings)) ||
            reads(expression->left, fact, bindings) || reads(expression->right, fact, bindings));
}

bool lz_condition_asks_for(const lz_condition *condition, const lz_bindings *bindings,
                           const lz_change *change)
{
    for (uint32_t i = 0; i < condition->count; i++) {
        const lz_test *test = &condition->tests[i];
        lz_bindings trial = *bindings;
        if (lz_test_is_comparison(test) ? reads(test->left, &change->fact, &trial) ||
                                              reads(test->right, &change->fact, &trial)
                                        : (test->kind == LZ_TEST_PRESENT) == (change->holds != 0) &&
                                              can_be(&test->pattern, &change->fact, &trial)) {
            return true;
        }
    }
    return false;
}

bool lz_wish_is_action(const lz_story *story, const lz_wish *wish, const lz_term *action)
{
    if (wish->is_fact) {
        lz_bindings bindings = lz_action_bindings(action);
        return lz_effects_can_make(&story->actions.items[action->head].makes, &wish->fact,
                                   &bindings);
    }
    lz_term goal = lz_goal_of_action(story, action);
    return wish->name != NULL && wish->call.head == action->head &&
           lz_arguments_agree(&goal, &wish->call);
}

static bool can_make(lz_inquiry *inquiry, const lz_change *fact, const lz_term *goal)
{
    const lz_story *story = inquiry->story;
    const lz_goal *declared = &story->goals.items[goal->head];
    for (uint32_t i = 0; i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        lz_bindings bindings = {{lz_object_value(inquiry->character)}};
        if (declared->action == i) {
            memcpy(bindings.values + 1, goal->args, (LZ_ARITY_MAX - 1) * sizeof *goal->args);
        }
        if (action->has_performer && lz_effects_can_make(&action->makes, fact, &bindings) &&
            (declared->action == i || inquiry->witnesses->reaches(inquiry, declared->signature.name,
                                                                  action->signature.name))) {
            return true;
        }
    }
    return false;
}

bool lz_wish_is_served(lz_inquiry *inquiry, const lz_wish *wish, const lz_term *goal)
{
    if (wish->name == NULL) {
        return !wish->is_fact || can_make(inquiry, &wish->fact, goal);
    }
    const char *name = inquiry->story->goals.items[goal->head].signature.name;
    return strcmp(name, wish->name) == 0 ? lz_arguments_agree(goal, &wish->call)
                                         : inquiry->witnesses->reaches(inquiry, name, wish->name);
}
