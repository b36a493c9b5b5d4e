#include "planner/search/lookahead.h"

#include <string.h>

lz_lookahead lz_lookahead_make(const lz_relaxed_plan *plan, lz_search_space *space)
{
    return (lz_lookahead){plan, space, LZ_NEW(space->arena, uint32_t, plan->graph->node_count),
                          LZ_NEW(space->arena, bool, space->model->action_count)};
}

static void change_demand(lz_lookahead *ahead, uint32_t move, uint32_t change)
{
    const lz_relaxed *graph = ahead->plan->graph;
    lz_model_range needs = graph->moves.items[move].needs;
    for (uint32_t i = 0; i < needs.count; i++) {
        ahead->demand[graph->nodes.items[needs.first + i]] += change;
    }
}

void lz_lookahead_begin(lz_lookahead *ahead)
{
    const lz_relaxed_plan *plan = ahead->plan;
    memset(ahead->demand, 0, plan->graph->node_count * sizeof *ahead->demand);
    memset(ahead->is_planned, 0, ahead->space->model->action_count);
    ahead->pending.count = 0;
    // The plan was found backwards from the goal, so this is roughly the order to do it in.
    for (uint32_t i = plan->moves.count; i-- > 0;) {
        change_demand(ahead, plan->moves.items[i], 1);
        if (plan->moves.items[i] < plan->graph->first_free) {
            LZ_PUSH(&ahead->pending, plan->moves.items[i]);
            ahead->is_planned[plan->graph->moves.items[plan->moves.items[i]].action] = true;
        }
    }
}

// How many times the pending moves need something that an action undoes.
static uint32_t harm_of(const lz_lookahead *ahead, const uint64_t *state, uint32_t action)
{
    const lz_model *model = ahead->space->model;
    const lz_model_operator *done = &model->operators.items[action];
    const uint32_t *gives = lz_model_literals(model, done->gives);
    uint32_t harm = 0;
    for (uint32_t i = 0; i < done->gives.count; i++) {
        harm += lz_model_holds(state, gives[i]) ? 0 : ahead->demand[gives[i] ^ 1];
    }
    for (uint32_t i = 0; i < done->effects.count; i++) {
        const lz_model_effect *effect = &model->effects.items[done->effects.first + i];
        if (!lz_model_is_numeric(effect) && !lz_model_holds(state, effect->target) &&
            lz_model_all_hold(model, state, effect->condition)) {
            harm += ahead->demand[effect->target ^ 1];
        }
    }
    return harm;
}

uint32_t lz_lookahead_harm(const lz_lookahead *ahead, const uint64_t *state, uint32_t action)
{
    uint32_t harm = harm_of(ahead, state, action);
    if (!ahead->is_planned[action]) {
        return harm;
    }
    // What a planned action uses up of its own needs is no harm.
    const lz_model *model = ahead->space->model;
    const lz_model_operator *done = &model->operators.items[action];
    const uint32_t *gives = lz_model_literals(model, done->gives);
    const uint32_t *needs = lz_model_literals(model, done->needs);
    for (uint32_t i = 0; i < done->gives.count; i++) {
        for (uint32_t k = 0; k < done->needs.count; k++) {
            harm -= harm > 0 && needs[k] == (gives[i] ^ 1);
        }
    }
    return harm;
}

static bool can_do(const lz_relaxed *graph, const uint64_t *state, const lz_relaxed_move *move)
{
    const uint32_t *needs = graph->nodes.items + move->needs.first;
    for (uint32_t i = 0; i < move->needs.count; i++) {
        if (needs[i] != graph->always && !lz_model_holds(state, needs[i])) {
            return false;
        }
    }
    return true;
}

static bool is_wanted(const lz_lookahead *ahead, const uint64_t *state, const lz_relaxed_move *move)
{
    const uint32_t *gives = ahead->plan->graph->nodes.items + move->gives.first;
    for (uint32_t i = 0; i < move->gives.count; i++) {
        if (ahead->demand[gives[i]] > 0 && !lz_model_holds(state, gives[i])) {
            return true;
        }
    }
    return false;
}

// Returns whether the move is finished with, and moves `*node` on if it was done.
static bool try_move(lz_lookahead *ahead, uint32_t *node, uint32_t index)
{
    const lz_relaxed *graph = ahead->plan->graph;
    const lz_relaxed_move *move = &graph->moves.items[index];
    const uint64_t *state = ahead->space->states.items[*node];
    bool wanted = is_wanted(ahead, state, move);
    if (wanted && !can_do(graph, state, move)) {
        return false;
    }
    change_demand(ahead, index, UINT32_MAX);
    if (!wanted) {
        return true;
    }
    uint32_t next = harm_of(ahead, state, move->action) == 0
                        ? lz_search_space_step(ahead->space, *node, move->action, NULL)
                        : LZ_NONE;
    if (next == LZ_NONE) {
        change_demand(ahead, index, 1);
        return false;
    }
    *node = next;
    return true;
}

uint32_t lz_lookahead_follow(lz_lookahead *ahead, uint32_t node)
{
    lz_ids *pending = &ahead->pending;
    for (uint32_t before = LZ_NONE; pending->count < before;) {
        before = pending->count;
        pending->count = 0;
        for (uint32_t i = 0; i < before; i++) {
            if (!try_move(ahead, &node, pending->items[i])) {
                pending->items[pending->count++] = pending->items[i];
            }
        }
        ahead->space->budget->steps -= before;
    }
    return node;
}

// Does the least harmful move that can be done, and returns LZ_NONE if there is none.
static uint32_t force_move(lz_lookahead *ahead, uint32_t node)
{
    const lz_relaxed *graph = ahead->plan->graph;
    const uint64_t *state = ahead->space->states.items[node];
    uint32_t best = LZ_NONE;
    uint32_t least = LZ_NONE;
    for (uint32_t i = 0; i < ahead->pending.count; i++) {
        const lz_relaxed_move *move = &graph->moves.items[ahead->pending.items[i]];
        uint32_t rank =
            can_do(graph, state, move) ? lz_lookahead_harm(ahead, state, move->action) : LZ_NONE;
        best = rank < least ? i : best;
        least = rank < least ? rank : least;
    }
    ahead->space->budget->steps -= 2 * (int64_t)ahead->pending.count;
    if (best == LZ_NONE) {
        return LZ_NONE;
    }
    uint32_t index = ahead->pending.items[best];
    LZ_REMOVE(&ahead->pending, best);
    change_demand(ahead, index, UINT32_MAX);
    return lz_search_space_step(ahead->space, node, graph->moves.items[index].action, NULL);
}

// A move that can be done and gives `node`, or LZ_NONE.
static uint32_t find_giver(lz_lookahead *ahead, const uint64_t *state, uint32_t node)
{
    const lz_relaxed *graph = ahead->plan->graph;
    if (ahead->givers.starts == NULL) {
        ahead->givers = lz_relaxed_givers(graph, ahead->space->arena);
    }
    for (uint32_t i = ahead->givers.starts[node]; i < ahead->givers.starts[node + 1]; i++) {
        uint32_t move = ahead->givers.moves[i];
        ahead->space->budget->steps--;
        if (move < graph->first_free && can_do(graph, state, &graph->moves.items[move])) {
            return move;
        }
    }
    return LZ_NONE;
}

// Swaps a pending move for one that can be done and gives something wanted from it.
static bool repair(lz_lookahead *ahead, uint32_t node)
{
    const lz_relaxed *graph = ahead->plan->graph;
    const uint64_t *state = ahead->space->states.items[node];
    for (uint32_t i = 0; i < ahead->pending.count; i++) {
        lz_model_range gives = graph->moves.items[ahead->pending.items[i]].gives;
        for (uint32_t k = 0; k < gives.count; k++) {
            uint32_t given = graph->nodes.items[gives.first + k];
            uint32_t other = ahead->demand[given] > 0 && !lz_model_holds(state, given)
                                 ? find_giver(ahead, state, given)
                                 : LZ_NONE;
            if (other != LZ_NONE) {
                change_demand(ahead, ahead->pending.items[i], UINT32_MAX);
                change_demand(ahead, other, 1);
                ahead->pending.items[i] = other;
                return true;
            }
        }
    }
    return false;
}

uint32_t lz_lookahead_rush(lz_lookahead *ahead, uint32_t node, bool repairs)
{
    for (;;) {
        uint32_t next = force_move(ahead, node);
        if (next == LZ_NONE && repairs && repair(ahead, node)) {
            next = force_move(ahead, node);
        }
        if (next == LZ_NONE) {
            return node;
        }
        node = lz_lookahead_follow(ahead, next);
    }
}

void lz_lookahead_free(lz_lookahead *ahead)
{
    LZ_FREE(&ahead->pending);
}
