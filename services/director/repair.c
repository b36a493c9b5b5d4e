#include "director/repair.h"

#include "story/writing.h"

enum {
    BANS_MAX = 32
};

// Attempt 0 is tier 1. After it each outcome has two: one that keeps the survivors, and then one
// that keeps nothing.
static uint32_t outcome_of(const lz_repair *repair)
{
    return repair->broken.outcome + (repair->attempt > 0 ? (repair->attempt - 1) / 2 : 0);
}

static bool keeps_nothing(const lz_repair *repair)
{
    return repair->attempt > 0 && repair->attempt % 2 == 0;
}

lz_repair lz_repair_make(const lz_terms *facts, const lz_course *broken, const lz_terms *failed)
{
    lz_repair repair = {.broken.outcome = broken->outcome, .attempt = failed != NULL};
    for (uint32_t i = 0; i < facts->count; i++) {
        LZ_PUSH(&repair.facts, facts->items[i]);
    }
    for (uint32_t i = 0; i < broken->steps.count; i++) {
        LZ_PUSH(&repair.broken.steps, broken->steps.items[i]);
    }
    for (uint32_t i = 0; failed != NULL && i < failed->count; i++) {
        LZ_PUSH(&repair.banned, failed->items[i]);
    }
    return repair;
}

lz_repair lz_repair_opening(const lz_story *story, const lz_terms *facts)
{
    lz_course written = lz_course_written(story);
    lz_repair repair = lz_repair_make(facts, &written, NULL);
    repair.is_opening = true;
    lz_course_free(&written);
    return repair;
}

static bool is_banned(const lz_repair *repair, const lz_term *action)
{
    for (uint32_t i = 0; i < repair->banned.count; i++) {
        if (lz_term_equal(&repair->banned.items[i], action)) {
            return true;
        }
    }
    return false;
}

// A step that never fed another is there for its own sake, and stays.
static bool is_orphan(const lz_story *story, const lz_repair *repair, const bool *dropped,
                      uint32_t index)
{
    const lz_course *broken = &repair->broken;
    const lz_term *step = &broken->steps.items[index].action;
    const lz_plot_condition *outcomes = story->plot->outcomes;
    const lz_bindings none = {0};
    if (lz_course_feeds(story, step, &outcomes[outcome_of(repair)].condition, &none)) {
        return false;
    }
    bool fed = lz_course_feeds(story, step, &outcomes[broken->outcome].condition, &none);
    for (uint32_t later = index + 1; later < broken->steps.count; later++) {
        const lz_term *other = &broken->steps.items[later].action;
        const lz_action *action = &story->actions.items[other->head];
        lz_bindings bindings = lz_action_bindings(other);
        if (lz_course_feeds(story, step, &action->true_needs, &bindings) ||
            lz_course_feeds(story, step, &action->succeeds_if, &bindings)) {
            if (!dropped[later]) {
                return false;
            }
            fed = true;
        }
    }
    return fed;
}

static void choose_kept(lz_repair *repair, lz_sketch *sketch)
{
    const lz_course *broken = &repair->broken;
    bool *dropped = lz_alloc(broken->steps.count + 1, sizeof *dropped);
    bool sifts = repair->attempt > 0 && !keeps_nothing(repair);
    if (sifts) {
        lz_sketch_load(sketch, repair->facts.items, repair->facts.count);
    }
    for (uint32_t i = 0; sifts && i < broken->steps.count; i++) {
        const lz_term *step = &broken->steps.items[i].action;
        dropped[i] = is_banned(repair, step) || !lz_trial_step(sketch, step);
    }
    for (uint32_t i = broken->steps.count; sifts && i-- > 0;) {
        dropped[i] = dropped[i] || is_orphan(sketch->story, repair, dropped, i);
    }
    repair->course.outcome = outcome_of(repair);
    repair->course.steps.count = 0;
    for (uint32_t i = 0; i < broken->steps.count && !keeps_nothing(repair); i++) {
        if (!dropped[i]) {
            LZ_PUSH(&repair->course.steps, broken->steps.items[i]);
        }
    }
    free(dropped);
}

void lz_repair_ask(lz_repair *repair, lz_sketch *sketch, uint32_t ticket, lz_outbox *outbox)
{
    if (repair->is_done || repair->is_waiting) {
        return;
    }
    choose_kept(repair, sketch);
    if (repair->attempt % 2 == 1 && repair->course.steps.count == 0) {
        repair->attempt++; // With no survivors, the two attempts are the same.
    }
    lz_words *body = lz_mail_begin(outbox, LZ_MAIL_REPAIR_REQUEST, LZ_NONE, LZ_NONE);
    lz_repair_request request = {ticket, repair->course.outcome};
    lz_words_put_record(body, &request, sizeof request);
    lz_words_put_terms(body, &repair->facts);
    lz_words_put(body, repair->course.steps.count);
    for (uint32_t i = 0; i < repair->course.steps.count; i++) {
        lz_words_put_term(body, &repair->course.steps.items[i].action);
    }
    lz_words_put_terms(body, &repair->banned);
    lz_mail_end(outbox);
    repair->is_waiting = true;
}

// The `never` that the step's own effects break however it is performed, or LZ_NONE. Any other
// breach depends on the moment, and is for the character to avoid.
static uint32_t never_broken_by(const lz_story *story, const lz_term *step)
{
    for (uint32_t i = 0; i < story->plot->never_count; i++) {
        const lz_condition *never = &story->plot->nevers[i].condition;
        if (never->count == 1 && !lz_test_is_comparison(never->tests)) {
            const lz_effects *makes = &story->actions.items[step->head].makes;
            lz_bindings bindings = lz_action_bindings(step);
            for (uint32_t k = 0; k < makes->count; k++) {
                const lz_effect *effect = &makes->items[k];
                lz_term fact = lz_pattern_fill(&effect->pattern, &bindings);
                if (effect->learner.kind == LZ_OPERAND_ANY &&
                    (effect->kind == LZ_EFFECT_ADD) == (never->tests->kind == LZ_TEST_PRESENT) &&
                    lz_pattern_unify(&never->tests->pattern, &fact, &(lz_bindings){0})) {
                    return i;
                }
            }
        }
    }
    return LZ_NONE;
}

// A planner's `why` follows one way to the outcome out of many. That serves for the author's own
// steps, but for a repair it may well blame a way that was never open.
static void give_up_attempt(lz_repair *repair, const lz_story *story, const char *why)
{
    if (repair->is_opening) {
        lz_text_add(&repair->reason, why);
    } else if (keeps_nothing(repair)) {
        lz_text_add(&repair->reason, repair->reason.count > 0 ? " or " : "no plan achieves ");
        lz_course_write_outcome(&repair->reason, story, outcome_of(repair));
    }
    repair->attempt++;
    repair->is_done = repair->is_opening || outcome_of(repair) == story->plot->outcome_count;
}

// Returns whether the plan may be used. If not, it is asked for again without the step at fault,
// or else given up.
static bool vet(lz_repair *repair, lz_sketch *sketch, const lz_course *plan)
{
    const lz_story *story = sketch->story;
    lz_text why = {0};
    for (uint32_t i = 0; i < plan->steps.count && why.count == 0; i++) {
        const lz_course_step *step = &plan->steps.items[i];
        uint32_t never = never_broken_by(story, &step->action);
        if (never != LZ_NONE && step->written == LZ_NONE && repair->banned.count < BANS_MAX) {
            LZ_PUSH(&repair->banned, step->action);
            return false;
        }
        if (never != LZ_NONE) {
            lz_write_action(&why, story, &step->action);
            lz_text_add(&why, " would break ");
            lz_plot_write_never(&why, story, never);
        }
    }
    lz_sketch_load(sketch, repair->facts.items, repair->facts.count);
    bool is_sound = why.count == 0 && lz_trial_holds(sketch, plan, &why);
    if (!is_sound) {
        give_up_attempt(repair, story, lz_text_string(&why));
    }
    LZ_FREE(&why);
    return is_sound;
}

void lz_repair_hear(lz_repair *repair, lz_sketch *sketch, lz_plan_finding finding, lz_reader *body)
{
    lz_course plan = {repair->course.outcome};
    for (uint32_t left = lz_read_count(body); left > 0; left--) {
        lz_repair_step step;
        lz_read_record(body, &step, sizeof step);
        bool is_kept = step.kept < repair->course.steps.count;
        LZ_PUSH(&plan.steps, is_kept ? repair->course.steps.items[step.kept]
                                     : (lz_course_step){step.action, LZ_NONE});
    }
    const char *why = lz_read_bytes(body, NULL);
    repair->is_waiting = false;
    repair->ran_out |= finding == LZ_FINDING_OUT_OF_BUDGET;
    if (finding != LZ_FINDING_PLAN) {
        give_up_attempt(repair, sketch->story, why);
    } else if (vet(repair, sketch, &plan)) {
        lz_trial_skip_achieved(sketch, &plan);
        lz_course kept = repair->course;
        repair->course = plan;
        plan = kept;
        repair->is_done = true;
        repair->is_found = true;
        repair->tier = repair->is_opening                             ? LZ_TIER_OPENING
                       : repair->attempt == 0                         ? 1
                       : outcome_of(repair) == repair->broken.outcome ? 2
                                                                      : 3;
    }
    lz_course_free(&plan);
}

void lz_repair_free(lz_repair *repair)
{
    LZ_FREE(&repair->facts);
    LZ_FREE(&repair->banned);
    LZ_FREE(&repair->reason);
    lz_course_free(&repair->broken);
    lz_course_free(&repair->course);
}
