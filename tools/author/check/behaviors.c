// ABL that can never run: behaviours that nothing starts, and tests of beliefs that nobody holds.
#include "author/check/review.h"
#include "base/suggest.h"
#include "story/library.h"
#include "tactics/program.h"

#include <string.h>

static bool is_authored(lz_span span)
{
    return span.source != NULL && !lz_library_names(span.source->name);
}

static void review_test(const lz_review *review, const lz_abl_term *term)
{
    lz_ranges anyone = lz_ranges_of_role(review->story, LZ_NONE);
    for (; term != NULL; term = term->next) {
        if (term->kind == LZ_ABL_TERM_BELIEF && !term->is_absent && is_authored(term->span) &&
            !review->story->predicates.items[term->subject].is_quantity) {
            lz_pattern fact = {lz_relation(term->subject, term->is_denied)};
            lz_review_fact(review, "this test can never hold", term->span, LZ_REALM_BELIEF, &fact,
                           &anyone);
        }
    }
}

static void add_name(lz_symbols *names, const char *name)
{
    lz_symbols_intern(names, name, strlen(name));
}

static lz_symbols list_started_goals(const lz_story *story, const lz_abl_library *library)
{
    lz_symbols names = {0};
    for (uint32_t i = 0; i < story->goals.count; i++) {
        add_name(&names, story->goals.items[i].signature.name);
    }
    for (uint32_t i = 0; i < library->behaviors.count; i++) {
        const lz_abl_behavior *behavior = library->behaviors.items[i];
        for (uint32_t k = 0; k < behavior->steps.count; k++) {
            if (behavior->steps.items[k]->kind == LZ_ABL_STEP_GOAL) {
                add_name(&names, lz_abl_task_of(library, behavior->steps.items[k])->signature.name);
            }
        }
    }
    return names;
}

static void review_goals(const lz_review *review, const lz_abl_library *library)
{
    static const char way_out[] = "on_stop_";
    lz_symbols started = list_started_goals(review->story, library);
    for (uint32_t i = 0; i < library->goals.list.count; i++) {
        const lz_abl_task *goal = &library->goals.list.items[i];
        const char *name = goal->signature.name;
        name += strncmp(name, way_out, sizeof way_out - 1) == 0 ? sizeof way_out - 1 : 0;
        if (goal->behaviors.count == 0 || !is_authored(goal->behaviors.items[0]->span) ||
            lz_symbols_find(&started, name, strlen(name)) != LZ_NONE) {
            continue;
        }
        const char *near = lz_suggest(&started, name, strlen(name));
        lz_diags_warning(
            review->diags, goal->behaviors.items[0]->span,
            "this behaviour never runs: neither the story nor a subgoal names '%s'%s%s%s", name,
            near != NULL ? "; did you mean '" : "", near != NULL ? near : "",
            near != NULL ? "'?" : "");
    }
    lz_symbols_free(&started);
}

void lz_review_behaviors(const lz_review *review, const lz_abl_library *library)
{
    for (uint32_t i = 0; i < library->behaviors.count; i++) {
        review_test(review, library->behaviors.items[i]->precondition);
        review_test(review, library->behaviors.items[i]->context_condition);
        review_test(review, library->behaviors.items[i]->success_condition);
    }
    for (uint32_t i = 0; i < library->steps.count; i++) {
        review_test(review, library->steps.items[i]->success_test);
        review_test(review, library->steps.items[i]->test);
    }
    review_goals(review, library);
}
