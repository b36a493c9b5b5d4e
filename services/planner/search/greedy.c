// Greedy best-first search with deferred evaluation (Richter and Helmert 2009). An entry of a queue
// is a node and an action not yet applied to it. The queues each favour something else and take
// turns, so that what misleads one does not stall the search.
#include "planner/search/greedy.h"

#include "base/random.h"
#include "planner/search/lookahead.h"
#include "planner/search/queue.h"

#include <string.h>

typedef enum queue_kind {
    NEAREST,      // Helpful actions, by the estimate of their state.
    NOVEL,        // The same, with those from novel states first.
    FEWEST_GOALS, // The same, by how many parts of the goal are left.
    RUSHED,       // The nodes at which rushing ahead stopped.
    EVERYTHING,   // Every action, with those from novel states first. This one makes it complete.
    QUEUE_COUNT,
} queue_kind;

enum {
    BOOST = 100, // Turns that EVERYTHING gives up each time the best estimate falls.
    EVALUATIONS_BEFORE_REPAIRS = 200, // Repairs lengthen plans, so an easy task goes without.

    // A key's fields, from the least significant: rank, estimate, and then goals or staleness.
    ESTIMATE_SHIFT = 16,
    LEADING_SHIFT = 41,
    WORST_RANK = (1 << ESTIMATE_SHIFT) - 1,
    MOST_GOALS = (1 << 20) - 1,
    STEPS_TO_QUEUE = 8,
};

struct lz_greedy {
    lz_greedy_style style;
    lz_rng rng;
    uint32_t next; // The node to look at before any from the queues, or LZ_NONE.
    lz_search_space *space;
    lz_relaxed_plan plan;
    lz_lookahead ahead;
    lz_search_queue queues[QUEUE_COUNT];
    int64_t turns[QUEUE_COUNT];
    uint32_t evaluations;
    uint32_t best;
    uint32_t *best_with; // For each proposition, the best estimate of a state in which it held.
    lz_ids actions;
};

static void push(lz_greedy *search, queue_kind queue, int64_t key, uint32_t node, uint32_t action)
{
    lz_search_queue_push(&search->queues[queue], key, node, action);
    search->space->budget->bytes -= (int64_t)sizeof(lz_search_entry);
    search->space->budget->steps -= STEPS_TO_QUEUE;
}

// A state is novel if it is the best so far to hold some proposition (Katz et al. 2017).
static bool note_novelty(lz_greedy *search, const uint64_t *state, uint32_t estimate)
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

static int64_t count_goals_left(const lz_model *model, const uint64_t *state)
{
    int64_t left = 0;
    for (uint32_t i = 0; i < model->goal.count && left < MOST_GOALS; i++) {
        left += !lz_model_holds(state, lz_model_literals(model, model->goal)[i]);
    }
    return left;
}

static void queue_successors(lz_greedy *search, uint32_t node, uint32_t estimate)
{
    const lz_model *model = search->space->model;
    const uint64_t *state = search->space->states.items[node];
    int64_t by_estimate = (int64_t)estimate << ESTIMATE_SHIFT;
    int64_t staleness = !note_novelty(search, state, estimate);
    int64_t by_novelty = by_estimate | staleness << LEADING_SHIFT;
    int64_t by_goals = by_estimate | count_goals_left(model, state) << LEADING_SHIFT;
    for (uint32_t i = 0; i < search->plan.helpful.count; i++) {
        uint32_t action = search->plan.helpful.items[i];
        if (lz_model_all_hold(model, state, model->operators.items[action].needs)) {
            uint32_t harm = lz_lookahead_harm(&search->ahead, state, action);
            harm += search->style.seed != 0 ? lz_rng_below(&search->rng, 2) : 0;
            int64_t rank = harm < WORST_RANK ? harm : WORST_RANK;
            push(search, NEAREST, by_estimate | rank, node, action);
            push(search, NOVEL, by_novelty | rank, node, action);
            push(search, FEWEST_GOALS, by_goals | rank, node, action);
        }
    }
    // The other actions are not even listed until this entry's turn comes.
    push(search, EVERYTHING, by_novelty, node, LZ_NONE);
}

// Evaluates a node if it is new. Returns the node to look at next, or LZ_NONE to leave that to the
// queues.
static uint32_t expand(lz_greedy *search, uint32_t node)
{
    lz_search_space *space = search->space;
    if (space->nodes.items[node].estimate != LZ_SEARCH_UNKNOWN) {
        return LZ_NONE;
    }
    uint32_t estimate =
        lz_relaxed_plan_estimate(&search->plan, space->states.items[node], space->budget);
    search->evaluations++;
    space->nodes.items[node].estimate = estimate != LZ_NONE ? estimate : LZ_SEARCH_DEAD_END;
    if (estimate == LZ_NONE) {
        return LZ_NONE;
    }
    if (estimate < search->best) {
        search->best = estimate;
        search->turns[EVERYTHING] += BOOST;
    }
    lz_lookahead_begin(&search->ahead);
    queue_successors(search, node, estimate);
    if (!search->style.follows) {
        return LZ_NONE;
    }
    uint32_t near = lz_lookahead_follow(&search->ahead, node);
    bool repairs = search->evaluations >= EVALUATIONS_BEFORE_REPAIRS;
    if (search->style.rushes && !lz_search_space_is_goal(space, near)) {
        push(search, RUSHED, estimate, lz_lookahead_rush(&search->ahead, near, repairs), LZ_NONE);
    }
    return near;
}

// Returns QUEUE_COUNT if they are all empty.
static queue_kind choose_queue(const lz_greedy *search)
{
    queue_kind chosen = QUEUE_COUNT;
    for (queue_kind queue = NEAREST; queue < QUEUE_COUNT; queue++) {
        if (search->queues[queue].heap.count > 0 &&
            (chosen == QUEUE_COUNT || search->turns[queue] < search->turns[chosen])) {
            chosen = queue;
        }
    }
    return chosen;
}

// Returns the node that a queue's next entry leads to, or LZ_NONE.
static uint32_t take(lz_greedy *search, queue_kind queue)
{
    lz_search_entry entry = lz_search_queue_pop(&search->queues[queue]);
    search->turns[queue]++;
    if (queue == RUSHED) {
        return entry.item;
    }
    if (entry.detail != LZ_NONE) {
        return lz_search_space_step(search->space, entry.item, entry.detail, NULL);
    }
    lz_search_space_actions(search->space, entry.item, &search->actions);
    for (uint32_t i = 0; i < search->actions.count; i++) {
        push(search, queue, entry.key, entry.item, search->actions.items[i]);
    }
    return LZ_NONE;
}

uint32_t lz_greedy_run(lz_greedy *search, uint32_t evaluations)
{
    uint32_t before = search->evaluations;
    while (search->evaluations - before < evaluations &&
           !lz_plan_budget_spent(search->space->budget)) {
        if (search->next == LZ_NONE) {
            queue_kind queue = choose_queue(search);
            if (queue == QUEUE_COUNT) {
                break;
            }
            search->next = take(search, queue);
        } else if (lz_search_space_is_goal(search->space, search->next)) {
            return search->next;
        } else {
            search->next = expand(search, search->next);
        }
    }
    return LZ_NONE;
}

bool lz_greedy_is_exhausted(const lz_greedy *search)
{
    return search->next == LZ_NONE && choose_queue(search) == QUEUE_COUNT;
}

lz_greedy *lz_greedy_create(lz_search_space *space, const lz_relaxed *graph, lz_greedy_style style)
{
    lz_greedy *search = LZ_NEW(space->arena, lz_greedy, 1);
    *search = (lz_greedy){.space = space, .style = style, .rng = {style.seed}, .best = LZ_NONE};
    search->plan = lz_relaxed_plan_make(graph, space->arena);
    search->plan.seed = style.seed;
    search->ahead = lz_lookahead_make(&search->plan, space);
    search->best_with = LZ_NEW(space->arena, uint32_t, space->model->proposition_count);
    memset(search->best_with, 0xff, space->model->proposition_count * sizeof *search->best_with);
    return search;
}

void lz_greedy_destroy(lz_greedy **search)
{
    lz_greedy *old = *search;
    for (uint32_t i = 0; i < QUEUE_COUNT; i++) {
        LZ_FREE(&old->queues[i].heap);
    }
    LZ_FREE(&old->actions);
    lz_lookahead_free(&old->ahead);
    lz_relaxed_plan_free(&old->plan);
    *search = NULL;
}
