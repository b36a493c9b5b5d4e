// Greedy best-first search with deferred evaluation (Richter and Helmert 2009). An entry of a queue
// is a node and an action not yet applied to it, and the queues take turns.
#include "planner/search/lookahead.h"
#include "planner/search/queue.h"
#include "planner/search/search.h"

#include <string.h>

enum {
    HELPFUL, // Helpful actions, by estimate.
    NOVEL,   // Every action, with those from novel states first.
    QUEUE_COUNT,

    BOOST = 1000, // Extra turns for the helpful queue, each time the best estimate falls.
    ESTIMATE_SHIFT = 32,
    STALE_SHIFT = 60,
};

typedef struct greedy {
    lz_search_space *space;
    lz_relaxed_plan plan;
    lz_lookahead ahead;
    lz_search_queue queues[QUEUE_COUNT];
    int64_t turns[QUEUE_COUNT];
    uint32_t best;
    uint32_t *best_with; // For each proposition, the best estimate of a state in which it held.
    lz_ids actions;
} greedy;

static void push(greedy *search, uint32_t queue, int64_t key, uint32_t node, uint32_t action)
{
    lz_search_queue_push(&search->queues[queue], key, node, action);
    search->space->budget->bytes -= (int64_t)sizeof(lz_search_entry);
    search->space->budget->steps -= 4;
}

// A state is novel if it is the best so far to hold some proposition (Katz et al. 2017).
static bool note_novelty(greedy *search, const uint64_t *state, uint32_t estimate)
{
    bool is_novel = false;
    for (uint32_t word = 0; word < lz_model_bit_words(search->space->model); word++) {
        for (uint64_t bits = state[word]; bits != 0; bits &= bits - 1) {
            uint32_t *best = &search->best_with[word * 64 + (uint32_t)__builtin_ctzll(bits)];
            is_novel |= estimate < *best;
            *best = estimate < *best ? estimate : *best;
        }
    }
    return is_novel;
}

static void queue_successors(greedy *search, uint32_t node, uint32_t estimate)
{
    const lz_model *model = search->space->model;
    const uint64_t *state = search->space->states.items[node];
    int64_t key = (int64_t)estimate << ESTIMATE_SHIFT;
    for (uint32_t i = 0; i < search->plan.helpful.count; i++) {
        uint32_t action = search->plan.helpful.items[i];
        if (lz_model_all_hold(model, state, model->operators.items[action].needs)) {
            push(search, HELPFUL, key + lz_lookahead_rank(&search->ahead, state, action), node,
                 action);
        }
    }
    // The other actions are not even listed until this entry's turn comes.
    int64_t staleness = !note_novelty(search, state, estimate);
    push(search, NOVEL, key | staleness << STALE_SHIFT, node, LZ_NONE);
}

// Evaluates a node if it is new, and returns the node that looking ahead leads to, or LZ_NONE.
static uint32_t expand(greedy *search, uint32_t node)
{
    lz_search_space *space = search->space;
    if (space->nodes.items[node].estimate != LZ_SEARCH_UNKNOWN) {
        return LZ_NONE;
    }
    uint32_t estimate =
        lz_relaxed_plan_estimate(&search->plan, space->states.items[node], space->budget);
    space->nodes.items[node].estimate = estimate != LZ_NONE ? estimate : LZ_SEARCH_DEAD_END;
    if (estimate == LZ_NONE) {
        return LZ_NONE;
    }
    if (estimate < search->best) {
        search->best = estimate;
        search->turns[HELPFUL] -= BOOST;
    }
    lz_lookahead_begin(&search->ahead);
    queue_successors(search, node, estimate);
    return lz_lookahead_follow(&search->ahead, node);
}

static uint32_t choose_queue(const greedy *search)
{
    uint32_t chosen = LZ_NONE;
    for (uint32_t i = 0; i < QUEUE_COUNT; i++) {
        if (search->queues[i].heap.count > 0 &&
            (chosen == LZ_NONE || search->turns[i] < search->turns[chosen])) {
            chosen = i;
        }
    }
    return chosen;
}

// Returns the node that a queue's next entry leads to, or LZ_NONE.
static uint32_t take(greedy *search, uint32_t queue)
{
    lz_search_entry entry = lz_search_queue_pop(&search->queues[queue]);
    search->turns[queue]++;
    if (entry.detail != LZ_NONE) {
        return lz_search_space_step(search->space, entry.item, entry.detail, NULL);
    }
    lz_search_space_actions(search->space, entry.item, &search->actions);
    for (uint32_t i = 0; i < search->actions.count; i++) {
        push(search, queue, entry.key, entry.item, search->actions.items[i]);
    }
    return LZ_NONE;
}

static uint32_t run(greedy *search)
{
    uint32_t node = 0;
    while (!lz_plan_budget_spent(search->space->budget)) {
        if (node == LZ_NONE) {
            uint32_t queue = choose_queue(search);
            if (queue == LZ_NONE) {
                break;
            }
            node = take(search, queue);
        } else if (lz_search_space_is_goal(search->space, node)) {
            return node;
        } else {
            node = expand(search, node);
        }
    }
    return LZ_NONE;
}

uint32_t lz_search_greedy(lz_search_space *space, const lz_relaxed *graph)
{
    greedy search = {.space = space, .best = LZ_NONE};
    search.plan = lz_relaxed_plan_make(graph, space->arena);
    search.ahead = lz_lookahead_make(&search.plan, space);
    search.best_with = LZ_NEW(space->arena, uint32_t, space->model->proposition_count);
    memset(search.best_with, 0xff, space->model->proposition_count * sizeof *search.best_with);
    uint32_t found = run(&search);
    for (uint32_t i = 0; i < QUEUE_COUNT; i++) {
        LZ_FREE(&search.queues[i].heap);
    }
    LZ_FREE(&search.actions);
    lz_lookahead_free(&search.ahead);
    lz_relaxed_plan_free(&search.plan);
    return found;
}
