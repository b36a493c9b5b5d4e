// A* search. A node is queued under its parent's bound and estimated only when it comes up, since
// many never do. The estimate may be inconsistent, so a node is reopened when it gets cheaper.
#include "planner/search/landmark_cut.h"
#include "planner/search/search.h"

typedef struct cheapest {
    lz_search_space *space;
    lz_landmark_cut cuts;
    lz_search_queue open;
    lz_amount bound;
    uint32_t weight;
    lz_ids actions;
    lz_ids versions; // For each node; an entry with an older one is stale.
} cheapest;

static void push(cheapest *search, uint32_t node, lz_amount key)
{
    if (key == LZ_SEARCH_DEAD_END || search->space->nodes.items[node].cost >= search->bound) {
        return;
    }
    if (node >= search->versions.count) {
        LZ_RESIZE(&search->versions, node + 1);
    }
    lz_search_queue_push(&search->open, key, node, ++search->versions.items[node]);
    search->space->budget->bytes -= (int64_t)sizeof(lz_search_entry);
}

// A node's cost plus its weighted estimate, or a dead end if it cannot beat the bound.
static lz_amount total_for(cheapest *search, uint32_t index)
{
    lz_search_space *space = search->space;
    lz_search_node *node = &space->nodes.items[index];
    lz_amount room = search->bound - node->cost;
    if (node->estimate == LZ_SEARCH_UNKNOWN) {
        node->estimate = lz_landmark_cut_estimate(&search->cuts, space->states.items[index], room,
                                                  space->budget);
    }
    if (node->estimate >= room) {
        return LZ_SEARCH_DEAD_END;
    }
    lz_amount total = lz_amount_add(
        node->cost, lz_amount_multiply(node->estimate, search->weight * LZ_AMOUNT_ONE));
    return total != LZ_AMOUNT_UNDEFINED ? total : LZ_SEARCH_DEAD_END - 1;
}

static void expand(cheapest *search, uint32_t node, lz_amount total)
{
    lz_search_space *space = search->space;
    lz_search_space_actions(space, node, &search->actions);
    for (uint32_t i = 0; i < search->actions.count && !lz_plan_budget_spent(space->budget); i++) {
        bool improved = false;
        uint32_t next = lz_search_space_step(space, node, search->actions.items[i], &improved);
        if (improved) {
            lz_amount cost = space->nodes.items[next].cost;
            // A step can take no more off the estimate than it costs.
            lz_amount spent = cost - space->nodes.items[node].cost;
            lz_amount key = search->weight > 1 && spent < total / search->weight
                                ? total - spent * (search->weight - 1)
                                : total;
            push(search, next, cost > key ? cost : key);
        }
    }
}

static uint32_t run(cheapest *search)
{
    push(search, 0, 0);
    while (search->open.heap.count > 0 && !lz_plan_budget_spent(search->space->budget)) {
        lz_search_entry entry = lz_search_queue_pop(&search->open);
        if (entry.detail != search->versions.items[entry.item]) {
            continue;
        }
        if (lz_search_space_is_goal(search->space, entry.item)) {
            return entry.item;
        }
        lz_amount total = total_for(search, entry.item);
        if (total > entry.key) {
            push(search, entry.item, total);
        } else {
            expand(search, entry.item, total);
        }
    }
    return LZ_NONE;
}

uint32_t lz_search_cheapest(lz_search_space *space, const lz_relaxed *graph, lz_amount bound,
                            uint32_t weight)
{
    space->by_cost = true;
    // Among equals, the latest is usually the one nearest the goal.
    cheapest search = {.space = space, .bound = bound, .weight = weight, .open.latest_first = true};
    search.cuts = lz_landmark_cut_make(graph, space->arena);
    uint32_t found = run(&search);
    lz_landmark_cut_free(&search.cuts);
    LZ_FREE(&search.open.heap);
    LZ_FREE(&search.actions);
    LZ_FREE(&search.versions);
    return found;
}
