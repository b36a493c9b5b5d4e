#include "planner/search/landmark_cut.h"

#include <string.h>

#define UNREACHED INT64_MAX

enum {
    NEAR_GOAL = 1, // The goal is reached from here at no cost.
    NEAR_START = 2,
};

lz_landmark_cut lz_landmark_cut_make(const lz_relaxed *graph, lz_arena *arena)
{
    return (lz_landmark_cut){
        .graph = graph,
        .givers = lz_relaxed_givers(graph, arena),
        .action_costs = LZ_NEW(arena, lz_amount, graph->model->action_count),
        .node_costs = LZ_NEW(arena, lz_amount, graph->node_count),
        .dearest = LZ_NEW(arena, uint32_t, graph->moves.count),
        .waiting = LZ_NEW(arena, uint32_t, graph->moves.count),
        .zones = LZ_NEW(arena, uint8_t, graph->node_count),
        .is_cut = LZ_NEW(arena, bool, graph->model->action_count),
        .stack = LZ_NEW(arena, uint32_t, graph->node_count),
    };
}

static lz_amount cost_of(const lz_landmark_cut *cuts, uint32_t move)
{
    uint32_t action = cuts->graph->moves.items[move].action;
    return action != LZ_NONE ? cuts->action_costs[action] : 0;
}

static lz_amount capped_sum(lz_amount left, lz_amount right)
{
    return right < UNREACHED - 1 - left ? left + right : UNREACHED - 1;
}

// Finds a reached move's costliest need, and offers what the move gives.
static void relax(lz_landmark_cut *cuts, uint32_t index)
{
    const lz_relaxed_move *move = &cuts->graph->moves.items[index];
    const uint32_t *nodes = cuts->graph->nodes.items;
    uint32_t dearest = nodes[move->needs.first];
    for (uint32_t i = 1; i < move->needs.count; i++) {
        uint32_t need = nodes[move->needs.first + i];
        dearest = cuts->node_costs[need] >= cuts->node_costs[dearest] ? need : dearest;
    }
    cuts->dearest[index] = dearest;
    lz_amount cost = capped_sum(cuts->node_costs[dearest], cost_of(cuts, index));
    for (uint32_t i = 0; i < move->gives.count; i++) {
        uint32_t given = nodes[move->gives.first + i];
        if (cost < cuts->node_costs[given]) {
            cuts->node_costs[given] = cost;
            lz_search_queue_push(&cuts->queue, cost, given, 0);
        }
    }
    cuts->work += move->needs.count + move->gives.count;
}

// Dijkstra's algorithm for the cost of each node's costliest chain. After the first run it only
// passes on the falls in cost that a cut has caused.
static void propagate(lz_landmark_cut *cuts, bool is_first)
{
    const lz_relaxed_index users = cuts->graph->users;
    while (cuts->queue.heap.count > 0) {
        lz_search_entry entry = lz_search_queue_pop(&cuts->queue);
        if (entry.key > cuts->node_costs[entry.item]) {
            continue;
        }
        for (uint32_t i = users.starts[entry.item]; i < users.starts[entry.item + 1]; i++) {
            uint32_t move = users.moves[i];
            if (is_first ? --cuts->waiting[move] == 0 : cuts->dearest[move] == entry.item) {
                relax(cuts, move);
            }
        }
        cuts->work += 8 + users.starts[entry.item + 1] - users.starts[entry.item];
    }
}

static void begin(lz_landmark_cut *cuts, const uint64_t *state)
{
    const lz_relaxed *graph = cuts->graph;
    for (uint32_t i = 0; i < graph->model->action_count; i++) {
        cuts->action_costs[i] = graph->model->operators.items[i].cost;
    }
    for (uint32_t i = 0; i < graph->moves.count; i++) {
        cuts->waiting[i] = graph->moves.items[i].needs.count;
        cuts->dearest[i] = LZ_NONE;
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        cuts->node_costs[i] = UNREACHED;
    }
    cuts->queue.added = 0;
    uint32_t count = lz_relaxed_list_true(graph, state, cuts->stack);
    for (uint32_t i = 0; i < count; i++) {
        cuts->node_costs[cuts->stack[i]] = 0;
        lz_search_queue_push(&cuts->queue, 0, cuts->stack[i], 0);
    }
    cuts->work = graph->moves.count + graph->node_count;
    propagate(cuts, true);
}

static void mark_goal_zone(lz_landmark_cut *cuts)
{
    memset(cuts->zones, 0, cuts->graph->node_count);
    cuts->zones[cuts->graph->goal] = NEAR_GOAL;
    cuts->stack[0] = cuts->graph->goal;
    for (uint32_t count = 1; count > 0;) {
        uint32_t node = cuts->stack[--count];
        for (uint32_t i = cuts->givers.starts[node]; i < cuts->givers.starts[node + 1]; i++) {
            uint32_t need = cuts->dearest[cuts->givers.moves[i]];
            if (need != LZ_NONE && cuts->zones[need] == 0 &&
                cost_of(cuts, cuts->givers.moves[i]) == 0) {
                cuts->zones[need] = NEAR_GOAL;
                cuts->stack[count++] = need;
            }
        }
    }
}

// Puts a move in the cut if it enters the goal zone, and returns the stack's new height.
static uint32_t cross(lz_landmark_cut *cuts, uint32_t index, uint32_t count)
{
    const lz_relaxed_move *move = &cuts->graph->moves.items[index];
    const uint32_t *gives = cuts->graph->nodes.items + move->gives.first;
    for (uint32_t i = 0; i < move->gives.count; i++) {
        if (cuts->zones[gives[i]] == NEAR_GOAL) {
            if (!cuts->is_cut[move->action]) {
                cuts->is_cut[move->action] = true;
                LZ_PUSH(&cuts->cut, index);
            }
            return count;
        }
    }
    for (uint32_t i = 0; i < move->gives.count; i++) {
        if (cuts->zones[gives[i]] == 0) {
            cuts->zones[gives[i]] = NEAR_START;
            cuts->stack[count++] = gives[i];
        }
    }
    return count;
}

static void find_cut(lz_landmark_cut *cuts, const uint64_t *state)
{
    const lz_relaxed_index users = cuts->graph->users;
    cuts->cut.count = 0;
    uint32_t count = lz_relaxed_list_true(cuts->graph, state, cuts->stack);
    for (uint32_t i = 0; i < count; i++) {
        cuts->zones[cuts->stack[i]] = NEAR_START;
    }
    while (count > 0) {
        uint32_t node = cuts->stack[--count];
        for (uint32_t i = users.starts[node]; i < users.starts[node + 1]; i++) {
            if (cuts->dearest[users.moves[i]] == node) {
                count = cross(cuts, users.moves[i], count);
            }
        }
        cuts->work += 1 + users.starts[node + 1] - users.starts[node];
    }
}

static void cheapen_action(lz_landmark_cut *cuts, uint32_t move, lz_amount amount)
{
    const lz_relaxed_move *moves = cuts->graph->moves.items;
    uint32_t action = moves[move].action;
    cuts->is_cut[action] = false;
    cuts->action_costs[action] -= amount;
    while (move > 0 && moves[move - 1].action == action) {
        move--;
    }
    for (; moves[move].action == action; move++) {
        if (cuts->dearest[move] != LZ_NONE) {
            relax(cuts, move);
        }
    }
}

// Every plan uses an action of the cut, so the cheapest's cost is taken from them all and counted.
static lz_amount pay_for_cut(lz_landmark_cut *cuts)
{
    lz_amount least = UNREACHED;
    for (uint32_t i = 0; i < cuts->cut.count; i++) {
        lz_amount cost = cost_of(cuts, cuts->cut.items[i]);
        least = cost < least ? cost : least;
    }
    for (uint32_t i = 0; i < cuts->cut.count; i++) {
        cheapen_action(cuts, cuts->cut.items[i], least);
    }
    propagate(cuts, false);
    return least;
}

lz_amount lz_landmark_cut_estimate(lz_landmark_cut *cuts, const uint64_t *state, lz_amount enough,
                                   lz_plan_budget *budget)
{
    begin(cuts, state);
    const lz_amount *goal_cost = &cuts->node_costs[cuts->graph->goal];
    lz_amount total = *goal_cost != UNREACHED ? 0 : UNREACHED;
    while (total<enough && * goal_cost> 0 && cuts->work <= budget->steps) {
        if (capped_sum(total, *goal_cost) >= enough) {
            total = enough;
            break;
        }
        mark_goal_zone(cuts);
        find_cut(cuts, state);
        total = capped_sum(total, pay_for_cut(cuts));
    }
    budget->steps -= cuts->work;
    return total;
}

void lz_landmark_cut_free(lz_landmark_cut *cuts)
{
    LZ_FREE(&cuts->cut);
    LZ_FREE(&cuts->queue.heap);
}
