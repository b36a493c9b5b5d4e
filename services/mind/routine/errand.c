#include "mind/routine/errand.h"

#include <string.h>

enum {
    MATCHES_MAX = 64 // Of one condition; a draw is among the first so many.
};

// One draw among matches, made without listing them.
typedef struct draw {
    const lz_occasion *occasion;
    lz_errand errand;
    uint32_t seen;
    uint32_t candidates;
} draw;

// Keeps each of a series of candidates with equal chance.
static bool takes_over(lz_rng *rng, uint32_t *candidates)
{
    return ++*candidates == 1 || lz_rng_below(rng, *candidates) == 0;
}

// Leaves out the variables of the last goal, whose numbers other clauses use for their own.
static lz_bindings shared_bindings(const lz_routine *routine, const lz_errand *errand)
{
    lz_bindings bindings = {0};
    memcpy(bindings.values, errand->bindings.values, routine->variables * sizeof *bindings.values);
    return bindings;
}

static bool holds(const lz_thought *thought, const lz_errand *errand, const lz_condition *condition)
{
    lz_bindings bindings = shared_bindings(lz_errand_routine(thought->story, errand), errand);
    return lz_match_first(&thought->view, condition, &bindings);
}

bool lz_errand_lasts(const lz_thought *thought, const lz_errand *errand)
{
    return holds(thought, errand, &lz_errand_routine(thought->story, errand)->lasts);
}

uint64_t lz_errand_bid(const lz_thought *thought, const lz_errand *errand)
{
    const lz_routine *routine = lz_errand_routine(thought->story, errand);
    int64_t sum = routine->bids.count == 0 ? LZ_NUMBER_ONE : 0;
    for (uint32_t i = 0; i < routine->bids.count; i++) {
        const lz_bid *bid = &routine->bids.items[i];
        lz_bindings bindings = shared_bindings(routine, errand);
        if (lz_match_first(&thought->view, &bid->when, &bindings)) {
            sum += lz_value_number(lz_view_evaluate(&thought->view, bid->amount, &bindings));
        }
    }
    return sum > 0 ? (uint64_t)sum : 0;
}

static bool has_its_turn(const lz_routine *routine, const lz_errand *errand, uint32_t goal)
{
    return (errand->done >> goal & 1) == 0 &&
           (routine->goals.items[goal].after & ~errand->done) == 0;
}

bool lz_errand_advance(const lz_thought *thought, lz_errand *errand)
{
    const lz_routine *routine = lz_errand_routine(thought->story, errand);
    while (errand->done != (1U << routine->goals.count) - 1) {
        uint32_t unwanted = 0;
        for (uint32_t i = 0; i < routine->goals.count; i++) {
            if (!has_its_turn(routine, errand, i)) {
                continue;
            }
            if (holds(thought, errand, &routine->goals.items[i].when)) {
                return true;
            }
            unwanted |= 1U << i;
        }
        errand->done |= unwanted;
    }
    return false;
}

static bool fit_from(const lz_occasion *occasion, lz_errand *errand, uint32_t first)
{
    const lz_routine_goal *goal =
        &lz_errand_routine(occasion->thought->story, errand)->goals.items[errand->goal];
    for (uint32_t form = first; form < goal->form_count; form++) {
        if (lz_mixing_check(occasion->thought, &goal->forms[form], &errand->bindings,
                            occasion->others)
                .friction == LZ_FRICTION_NONE) {
            errand->form = form;
            return true;
        }
    }
    return false;
}

bool lz_errand_reduce(const lz_occasion *occasion, lz_errand *errand)
{
    return fit_from(occasion, errand, errand->form + 1);
}

static bool draw_any(void *context, const lz_bindings *bindings)
{
    draw *run = context;
    if (takes_over(run->occasion->rng, &run->candidates)) {
        run->errand.bindings = *bindings;
    }
    return ++run->seen < MATCHES_MAX;
}

// Turns the errand to a goal, with one of the ways in which its condition holds.
static bool try_goal(const lz_occasion *occasion, lz_errand *errand, uint32_t goal)
{
    const lz_routine *routine = lz_errand_routine(occasion->thought->story, errand);
    lz_bindings given = shared_bindings(routine, errand);
    draw run = {occasion, *errand};
    run.errand.goal = goal;
    lz_match_each(&occasion->thought->view, &routine->goals.items[goal].when, &given, draw_any,
                  &run);
    *errand = run.errand;
    return run.candidates > 0 && fit_from(occasion, errand, 0);
}

bool lz_errand_pick(const lz_occasion *occasion, lz_errand *errand)
{
    const lz_routine *routine = lz_errand_routine(occasion->thought->story, errand);
    lz_errand chosen[2] = {*errand, *errand}; // In full, and reduced.
    uint32_t candidates[2] = {0, 0};
    for (uint32_t i = 0; i < routine->goals.count; i++) {
        lz_errand trial = *errand;
        if (has_its_turn(routine, errand, i) && try_goal(occasion, &trial, i) &&
            takes_over(occasion->rng, &candidates[trial.form > 0])) {
            chosen[trial.form > 0] = trial;
        }
    }
    *errand = chosen[candidates[0] == 0];
    return candidates[0] + candidates[1] > 0;
}

static bool draw_bidder(void *context, const lz_bindings *bindings)
{
    draw *run = context;
    const lz_thought *thought = run->occasion->thought;
    lz_errand trial = {run->errand.routine, .bindings = *bindings};
    if (lz_errand_bid(thought, &trial) > 0 && lz_errand_advance(thought, &trial) &&
        lz_errand_pick(run->occasion, &trial) && takes_over(run->occasion->rng, &run->candidates)) {
        run->errand = trial;
    }
    return ++run->seen < MATCHES_MAX;
}

void lz_lottery_enter(lz_lottery *lottery, const lz_occasion *occasion, uint32_t routine)
{
    const lz_thought *thought = occasion->thought;
    lz_bindings self = lz_thought_self(thought);
    draw run = {occasion, {routine + 1}};
    lz_match_each(&thought->view, &lz_errand_routine(thought->story, &run.errand)->lasts, &self,
                  draw_bidder, &run);
    uint64_t bid = run.candidates > 0 ? lz_errand_bid(thought, &run.errand) : 0;
    if (bid == 0) {
        return;
    }
    lottery->total += bid;
    if (lz_rng_next(occasion->rng) % lottery->total < bid) {
        lottery->bid = bid;
        lottery->winner = run.errand;
    }
}
