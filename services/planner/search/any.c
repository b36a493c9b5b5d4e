// Finds any plan. How long a greedy search takes can hang on one early tie, so on a hard task the
// main search shares its time with scouts: fresh searches in other styles, each soon given up.
#include "base/hash.h"
#include "planner/search/greedy.h"
#include "planner/search/search.h"

enum {
    STEPS_BEFORE_SCOUTS = 20000000,
    EVALUATIONS_IN_TURN = 1000,
    LONGEST_TURN = 1024, // Times that.
};

// 1, 1, 2, 1, 1, 2, 4 and so on, the best lengths of turn when nothing is known (Luby et al. 1993).
static uint32_t turn_length(uint32_t turn)
{
    uint32_t length = 1U << (31 - __builtin_clz(turn));
    if (turn != 2 * length - 1) {
        return turn_length(turn - length + 1);
    }
    return length < LONGEST_TURN ? length : LONGEST_TURN;
}

static bool take_turn(lz_greedy *search, lz_search_space *space, uint32_t evaluations, lz_ids *plan)
{
    uint32_t goal = lz_greedy_run(search, evaluations);
    if (goal != LZ_NONE) {
        lz_search_space_path(space, goal, plan);
    }
    return goal != LZ_NONE;
}

static bool scout(lz_search_space *main_space, const lz_relaxed *graph, uint32_t number,
                  lz_ids *plan)
{
    lz_plan_budget *budget = main_space->budget;
    int64_t bytes = budget->bytes;
    lz_arena arena = {0};
    lz_search_space space =
        lz_search_space_make(main_space->model, main_space->states.items[0], &arena, budget);
    uint64_t bits = lz_hash_mix(number);
    lz_greedy_style style = {(uint32_t)(bits >> 32) | 1, .follows = bits % 3 > 0,
                             .rushes = bits % 3 > 1};
    lz_greedy *search = lz_greedy_create(&space, graph, style);
    bool found = take_turn(search, &space, turn_length(number) * EVALUATIONS_IN_TURN, plan);
    lz_greedy_destroy(&search);
    lz_search_space_free(&space);
    lz_arena_free(&arena);
    budget->bytes = bytes;
    return found;
}

bool lz_search_any(lz_search_space *space, const lz_relaxed *graph, lz_ids *plan)
{
    lz_greedy *search =
        lz_greedy_create(space, graph, (lz_greedy_style){.follows = true, .rushes = true});
    int64_t steps_at_start = space->budget->steps;
    uint32_t scouts = 0;
    bool found = false;
    while (!found && !lz_greedy_is_exhausted(search) && !lz_plan_budget_spent(space->budget)) {
        if (steps_at_start - space->budget->steps > STEPS_BEFORE_SCOUTS) {
            found = scout(space, graph, ++scouts, plan);
        }
        found =
            found || take_turn(search, space, turn_length(scouts + 1) * EVALUATIONS_IN_TURN, plan);
    }
    lz_greedy_destroy(&search);
    return found;
}
