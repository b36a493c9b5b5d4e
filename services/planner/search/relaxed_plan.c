#include "planner/search/relaxed_plan.h"

#include <string.h>

enum {
    MOVE_WEIGHT = 8,
    HEAVIEST = 1 << 24,
    MOST_REPEATS = 1 << 16,

    NEEDED = 1,
    GIVEN = 2,
};

lz_relaxed_plan lz_relaxed_plan_make(const lz_relaxed *graph, lz_arena *arena)
{
    const lz_model *model = graph->model;
    lz_relaxed_plan plan = {
        .graph = graph,
        .supports = LZ_NEW(arena, lz_relaxed_support, graph->node_count),
        .need_counts = LZ_NEW(arena, uint32_t, graph->moves.count),
        .waiting = LZ_NEW(arena, uint32_t, graph->moves.count),
        .queue = LZ_NEW(arena, uint32_t, graph->node_count),
        .ready = LZ_NEW(arena, uint32_t, graph->moves.count + 1),
        .marks = LZ_NEW(arena, uint8_t, graph->node_count),
        .repeats = LZ_NEW(arena, uint32_t, model->action_count),
        .comparisons = LZ_NEW(arena, uint32_t, model->proposition_count),
        .trial = LZ_NEW(arena, uint64_t, model->state_words),
    };
    for (uint32_t i = 0; i < graph->moves.count; i++) {
        plan.need_counts[i] = graph->moves.items[i].needs.count;
    }
    for (uint32_t i = 0; i < model->comparisons.count; i++) {
        plan.comparisons[model->comparisons.items[i].proposition] = i;
    }
    return plan;
}

typedef struct frontier {
    uint32_t layer;
    uint32_t queued; // Nodes in the queue, of which `spread` have told the moves that need them.
    uint32_t spread;
    uint32_t ready;
    int64_t work;
} frontier;

static inline uint32_t weigh(const lz_relaxed_plan *plan, uint32_t index)
{
    const lz_relaxed_move *move = &plan->graph->moves.items[index];
    const uint32_t *needs = plan->graph->nodes.items + move->needs.first;
    uint64_t weight = move->action != LZ_NONE ? MOVE_WEIGHT + ((index + 1) * plan->seed >> 29) : 0;
    for (uint32_t i = 0; i < move->needs.count; i++) {
        weight += plan->supports[needs[i]].weight;
    }
    return weight < HEAVIEST ? (uint32_t)weight : HEAVIEST;
}

// A support changes only for a lighter one, so free moves cannot come to support each other.
static inline void fire(lz_relaxed_plan *plan, frontier *at, uint32_t index)
{
    const lz_relaxed_move *move = &plan->graph->moves.items[index];
    const uint32_t *gives = plan->graph->nodes.items + move->gives.first;
    uint32_t weight = LZ_NONE;
    for (uint32_t i = 0; i < move->gives.count; i++) {
        lz_relaxed_support *support = &plan->supports[gives[i]];
        if (support->layer < at->layer) {
            continue;
        }
        weight = weight != LZ_NONE ? weight : weigh(plan, index);
        if (support->layer == LZ_NONE) {
            plan->queue[at->queued++] = gives[i];
        }
        if (weight < support->weight) {
            *support = (lz_relaxed_support){at->layer, weight, index};
        }
    }
    at->work += move->gives.count;
}

static inline void spread(lz_relaxed_plan *plan, frontier *at)
{
    const lz_relaxed_index users = plan->graph->users;
    uint32_t *waiting = plan->waiting;
    uint32_t *ready = plan->ready + at->ready;
    for (; at->spread < at->queued; at->spread++) {
        uint32_t node = plan->queue[at->spread];
        const uint32_t *end = users.moves + users.starts[node + 1];
        const uint32_t *next = users.moves + users.starts[node];
        at->work += end - next;
        // Written without a branch, which would be mispredicted about every other time.
        for (; next < end; next++) {
            uint32_t move = *next;
            *ready = move;
            ready += --waiting[move] == 0;
        }
    }
    at->ready = (uint32_t)(ready - plan->ready);
}

// Spreads a layer's nodes, along with whatever free moves add to the layer.
static inline void close_layer(lz_relaxed_plan *plan, frontier *at)
{
    const lz_relaxed *graph = plan->graph;
    bool only_goal_is_free = graph->first_free + 1 == graph->moves.count;
    while (at->spread < at->queued) {
        uint32_t first = at->ready;
        spread(plan, at);
        if (only_goal_is_free) {
            return;
        }
        uint32_t kept = first;
        for (uint32_t i = first; i < at->ready; i++) {
            if (plan->ready[i] >= graph->first_free) {
                fire(plan, at, plan->ready[i]);
            } else {
                plan->ready[kept++] = plan->ready[i];
            }
        }
        at->ready = kept;
    }
}

static bool explore(lz_relaxed_plan *plan, const uint64_t *state, lz_plan_budget *budget)
{
    const lz_relaxed *graph = plan->graph;
    memset(plan->supports, 0xff, graph->node_count * sizeof *plan->supports);
    memcpy(plan->waiting, plan->need_counts, graph->moves.count * sizeof *plan->waiting);
    frontier at = {.queued = lz_relaxed_list_true(graph, state, plan->queue)};
    for (uint32_t i = 0; i < at.queued; i++) {
        plan->supports[plan->queue[i]] = (lz_relaxed_support){0, 0, LZ_NONE};
    }
    close_layer(plan, &at);
    plan->doable_count = at.ready;
    const uint32_t *goal_waiting = &plan->waiting[graph->moves.count - 1];
    for (uint32_t fired = 0; *goal_waiting > 0 && fired < at.ready;) {
        at.layer++;
        for (; fired < at.ready; fired++) {
            fire(plan, &at, plan->ready[fired]);
        }
        close_layer(plan, &at);
    }
    budget->steps -= at.work + at.queued + (graph->node_count + graph->moves.count) / 8;
    return *goal_waiting == 0;
}

// How many times an increase must happen to make a comparison true (Scala et al. 2016).
static uint32_t count_repeats(lz_relaxed_plan *plan, const uint64_t *state, uint32_t effect_index,
                              uint32_t literal)
{
    const lz_model *model = plan->graph->model;
    const lz_model_effect *effect = &model->effects.items[effect_index];
    if (effect->kind != LZ_CHANGE_INCREASE) {
        return 1;
    }
    const lz_model_comparison *comparison =
        &model->comparisons.items[plan->comparisons[literal / 2]];
    memcpy(plan->trial, state, model->state_words * sizeof *state);
    uint64_t *slot = &plan->trial[model->slots.items[effect->target]];
    *slot =
        (uint64_t)lz_amount_add((lz_amount)*slot, lz_model_evaluate(model, state, effect->amount));
    lz_amount gap = lz_model_evaluate(model, state, comparison->expression);
    lz_amount closed =
        lz_amount_subtract(gap, lz_model_evaluate(model, plan->trial, comparison->expression));
    if (closed == LZ_AMOUNT_UNDEFINED || closed == 0 || gap / closed <= 0) {
        return 1;
    }
    int64_t times = gap / closed < MOST_REPEATS ? gap / closed : MOST_REPEATS;
    return (uint32_t)times + !lz_formula_compare(comparison->kind, gap - times * closed);
}

static uint32_t use_action(lz_relaxed_plan *plan, uint32_t action, uint32_t times)
{
    uint32_t more = times > plan->repeats[action] ? times - plan->repeats[action] : 0;
    plan->repeats[action] += more;
    return more;
}

// Adds a move to the plan and its needs to the queue, and returns the queue's new length.
static uint32_t adopt(lz_relaxed_plan *plan, uint32_t index, uint32_t layer, uint32_t queued)
{
    const lz_relaxed_move *move = &plan->graph->moves.items[index];
    const uint32_t *nodes = plan->graph->nodes.items;
    LZ_PUSH(&plan->moves, index);
    for (uint32_t i = 0; move->effect == LZ_NONE && i < move->gives.count; i++) {
        uint32_t node = nodes[move->gives.first + i];
        plan->marks[node] |= plan->supports[node].layer == layer ? GIVEN : 0;
    }
    for (uint32_t i = 0; i < move->needs.count; i++) {
        uint32_t node = nodes[move->needs.first + i];
        if ((plan->marks[node] & NEEDED) == 0 && plan->supports[node].move != LZ_NONE) {
            plan->marks[node] |= NEEDED;
            plan->queue[queued++] = node;
        }
    }
    return queued;
}

static uint32_t extract(lz_relaxed_plan *plan, const uint64_t *state)
{
    const lz_relaxed *graph = plan->graph;
    memset(plan->marks, 0, graph->node_count);
    uint32_t queued = adopt(plan, graph->moves.count - 1, 0, 0);
    uint64_t length = 0;
    for (uint32_t next = 0; next < queued; next++) {
        uint32_t node = plan->queue[next];
        lz_relaxed_support support = plan->supports[node];
        if ((plan->marks[node] & GIVEN) != 0) {
            continue;
        }
        queued = adopt(plan, support.move, support.layer, queued);
        const lz_relaxed_move *move = &graph->moves.items[support.move];
        if (move->action != LZ_NONE) {
            uint32_t times =
                move->effect != LZ_NONE ? count_repeats(plan, state, move->effect, node) : 1;
            length += use_action(plan, move->action, times);
        }
    }
    for (uint32_t i = 0; i < plan->moves.count; i++) {
        uint32_t action = graph->moves.items[plan->moves.items[i]].action;
        if (action != LZ_NONE) {
            plan->repeats[action] = 0;
        }
    }
    return length < HEAVIEST ? (uint32_t)length : HEAVIEST;
}

static void list_helpful(lz_relaxed_plan *plan)
{
    const lz_relaxed *graph = plan->graph;
    for (uint32_t i = 0; i < plan->doable_count; i++) {
        const lz_relaxed_move *move = &graph->moves.items[plan->ready[i]];
        uint32_t marks = 0;
        for (uint32_t k = 0; k < move->gives.count; k++) {
            marks |= plan->marks[graph->nodes.items[move->gives.first + k]];
        }
        if ((marks & NEEDED) != 0 && move->action != LZ_NONE && plan->repeats[move->action] == 0) {
            plan->repeats[move->action] = 1;
            LZ_PUSH(&plan->helpful, move->action);
        }
    }
    for (uint32_t i = 0; i < plan->helpful.count; i++) {
        plan->repeats[plan->helpful.items[i]] = 0;
    }
}

uint32_t lz_relaxed_plan_estimate(lz_relaxed_plan *plan, const uint64_t *state,
                                  lz_plan_budget *budget)
{
    plan->moves.count = 0;
    plan->helpful.count = 0;
    if (!explore(plan, state, budget)) {
        return LZ_NONE;
    }
    uint32_t length = extract(plan, state);
    list_helpful(plan);
    return length;
}

void lz_relaxed_plan_free(lz_relaxed_plan *plan)
{
    LZ_FREE(&plan->moves);
    LZ_FREE(&plan->helpful);
}
