#include "planner/story/adviser.h"

#include "planner/story/errand.h"

enum {
    GROUNDINGS_FOR_ERRAND = 4,
    BYTES_FOR_ERRAND = 16 << 10,
    BYTES_FOR_SCHEMA = 2 << 10,
};

typedef struct kept_errand {
    lz_errand *errand;
    lz_ground *grounds[GROUNDINGS_FOR_ERRAND];
    uint32_t made; // How many groundings there have been; each replaces the oldest.
} kept_errand;

struct lz_adviser {
    const lz_story *story;
    size_t cache_bytes;
    size_t used_bytes;
    lz_symbols errand_keys;
    LZ_ARRAY(kept_errand) errands;
    lz_symbols advice_keys;
    LZ_ARRAY(lz_advice) advice;
    lz_arena arena; // For what the advice points to.
    lz_task_start start;
    lz_adviser_counts counts;
};

lz_adviser *lz_adviser_create(const lz_story *story, size_t cache_bytes)
{
    lz_adviser *adviser = lz_alloc(1, sizeof *adviser);
    adviser->story = story;
    adviser->cache_bytes = cache_bytes;
    return adviser;
}

static void forget(lz_adviser *adviser)
{
    for (uint32_t i = 0; i < adviser->errands.count; i++) {
        for (uint32_t k = 0; k < GROUNDINGS_FOR_ERRAND; k++) {
            lz_ground_destroy(&adviser->errands.items[i].grounds[k]);
        }
        lz_errand_destroy(&adviser->errands.items[i].errand);
    }
    adviser->errands.count = 0;
    adviser->advice.count = 0;
    lz_symbols_clear(&adviser->errand_keys);
    lz_symbols_clear(&adviser->advice_keys);
    lz_arena_reset(&adviser->arena);
    adviser->used_bytes = 0;
}

static kept_errand *errand_for(lz_adviser *adviser, const lz_plan_question *question)
{
    size_t size = question->task_words * sizeof(uint32_t);
    lz_symbol key = lz_symbols_intern(&adviser->errand_keys, question->key.items, size);
    if (key == adviser->errands.count) {
        lz_errand *errand = lz_errand_create(adviser->story, question);
        LZ_PUSH(&adviser->errands, (kept_errand){errand});
        adviser->used_bytes +=
            size + BYTES_FOR_ERRAND + (size_t)errand->task.schemas.count * BYTES_FOR_SCHEMA;
    }
    return &adviser->errands.items[key];
}

static lz_ground *ground_for(lz_adviser *adviser, kept_errand *kept)
{
    for (uint32_t i = 0; i < GROUNDINGS_FOR_ERRAND && i < kept->made; i++) {
        if (lz_ground_serves(kept->grounds[i], &adviser->start)) {
            return kept->grounds[i];
        }
    }
    lz_ground **oldest = &kept->grounds[kept->made++ % GROUNDINGS_FOR_ERRAND];
    adviser->used_bytes -= *oldest != NULL ? lz_ground_bytes(*oldest) : 0;
    lz_ground_destroy(oldest);
    lz_plan_options options = {.budget = {LZ_ADVISER_STEPS, LZ_ADVISER_BYTES},
                               .cheapest_steps = LZ_ADVISER_CHEAPEST_STEPS,
                               .reusable = true};
    *oldest = lz_ground_create(&kept->errand->task, &adviser->start, &options);
    adviser->used_bytes += lz_ground_bytes(*oldest);
    adviser->counts.groundings++;
    return *oldest;
}

static lz_advice advise(lz_adviser *adviser, const lz_errand *errand, const lz_solution *solution)
{
    lz_term *steps = LZ_NEW(&adviser->arena, lz_term, solution->steps.count);
    for (uint32_t i = 0; i < solution->steps.count; i++) {
        steps[i] = lz_errand_action(errand, &solution->steps.items[i]);
    }
    lz_advice advice = {LZ_FINDING_PLAN, steps, solution->steps.count};
    lz_text reason = {0};
    if (solution->kind == LZ_SOLUTION_NO_PLAN) {
        advice.finding = LZ_FINDING_NO_PLAN;
        lz_errand_write_obstacle(errand, solution, &reason);
    } else if (solution->kind == LZ_SOLUTION_OUT_OF_BUDGET) {
        advice.finding = LZ_FINDING_OUT_OF_BUDGET;
        lz_text_add(&reason, "the budget ran out before a plan was found or ruled out");
    }
    advice.reason = lz_arena_string(&adviser->arena, reason.items, reason.count);
    adviser->used_bytes += sizeof advice + advice.step_count * sizeof *steps + reason.count;
    LZ_FREE(&reason);
    return advice;
}

lz_advice lz_adviser_answer(lz_adviser *adviser, const lz_plan_question *question)
{
    if (adviser->used_bytes > adviser->cache_bytes) {
        forget(adviser);
    }
    adviser->counts.questions++;
    size_t size = question->key.count * sizeof(uint32_t);
    lz_symbol key = lz_symbols_intern(&adviser->advice_keys, question->key.items, size);
    if (key == adviser->advice.count) {
        kept_errand *kept = errand_for(adviser, question);
        lz_errand_start(kept->errand, question, &adviser->start);
        lz_solution solution = lz_ground_solve(ground_for(adviser, kept), &adviser->start);
        lz_advice advice = advise(adviser, kept->errand, &solution);
        LZ_PUSH(&adviser->advice, advice);
        lz_solution_free(&solution);
        adviser->used_bytes += size;
        adviser->counts.searches++;
    }
    return adviser->advice.items[key];
}

lz_adviser_counts lz_adviser_count(const lz_adviser *adviser)
{
    return adviser->counts;
}

void lz_adviser_destroy(lz_adviser **adviser)
{
    lz_adviser *old = *adviser;
    if (old == NULL) {
        return;
    }
    forget(old);
    lz_symbols_free(&old->errand_keys);
    LZ_FREE(&old->errands);
    lz_symbols_free(&old->advice_keys);
    LZ_FREE(&old->advice);
    lz_arena_free(&old->arena);
    lz_task_start_free(&old->start);
    free(old);
    *adviser = NULL;
}
