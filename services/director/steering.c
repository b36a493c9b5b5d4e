// Notices that the course is broken, and finds another: in the book, or else live.
#include "director/director.h"
#include "story/writing.h"

#include <string.h>

typedef struct remedy {
    bool is_known; // False while the planners are at work.
    bool is_live;
    uint32_t tier; // LZ_NONE if there is no repair.
    lz_course course;
    const char *reason;
} remedy;

static void announce_course(lz_director *self, lz_event event)
{
    lz_words steps = {0};
    lz_text outcome = {0};
    for (uint32_t i = 0; i < self->course.steps.count; i++) {
        lz_words_put_term(&steps, &self->course.steps.items[i].action);
    }
    lz_course_write_outcome(&outcome, self->story, self->course.outcome);
    event.list = lz_reader_over(steps.items, steps.count);
    event.text = lz_text_string(&outcome);
    lz_event_send(self->outbox, LZ_NONE, &event);
    LZ_FREE(&steps);
    LZ_FREE(&outcome);
}

static void announce_dead_end(lz_director *self, const char *reason)
{
    lz_event_send(self->outbox, LZ_NONE,
                  &(lz_event){LZ_EVENT_PLOT, LZ_NONE, .status = LZ_FAILED, .text = reason});
}

void lz_director_open(lz_director *self)
{
    if (lz_symbols_count(&self->book.courses) == 0) {
        announce_dead_end(self, lz_symbols_name(&self->book.reasons, 0));
        self->phase = LZ_PLOT_OVER;
        return;
    }
    lz_courses_get(&self->book.courses, 0, &self->course);
    announce_course(self, (lz_event){LZ_EVENT_PLOT, LZ_NONE, .status = LZ_STARTED});
    self->phase = LZ_PLOT_RUNNING;
    self->has_news = true;
}

static void copy_course(lz_course *to, const lz_course *from)
{
    to->outcome = from->outcome;
    to->steps.count = 0;
    for (uint32_t i = 0; i < from->steps.count; i++) {
        LZ_PUSH(&to->steps, from->steps.items[i]);
    }
}

static void plan_live(lz_director *self, const lz_course *broken, const lz_terms *failed,
                      remedy *found)
{
    uint64_t key = lz_book_key(&self->facts, broken) + (failed != NULL);
    uint32_t index = 0;
    while (index < self->live.count && self->live.items[index].key != key) {
        index++;
    }
    if (index == self->live.count) {
        LZ_PUSH(&self->live, (lz_live_repair){key, lz_repair_make(&self->facts, broken, failed)});
    }
    lz_repair *repair = &self->live.items[index].repair;
    lz_repair_ask(repair, &self->trial, index, self->outbox);
    found->is_known = repair->is_done;
    found->is_live = true;
    found->tier = repair->is_found ? repair->tier : LZ_NONE;
    found->reason = lz_text_string(&repair->reason);
    copy_course(&found->course, &repair->course);
}

// For the facts that `look` took last. The caller frees the remedy's course.
static remedy find_remedy(lz_director *self, const lz_course *broken, const lz_terms *failed)
{
    const lz_branch *branch =
        failed == NULL ? lz_book_find(&self->book, &self->facts, broken) : NULL;
    remedy found = {.is_known = branch != NULL, .tier = branch != NULL ? branch->tier : LZ_NONE};
    if (branch != NULL && branch->tier == LZ_NONE) {
        found.reason = lz_symbols_name(&self->book.reasons, branch->target);
    } else if (branch != NULL) {
        lz_courses_get(&self->book.courses, branch->target, &found.course);
        lz_trial_skip_achieved(&self->trial, &found.course);
        found.is_known = lz_trial_holds(&self->trial, &found.course, NULL);
    }
    if (!found.is_known) {
        plan_live(self, broken, failed, &found);
    }
    return found;
}

// Drops what the truth has achieved, and returns whether the rest of the course holds.
static bool look(lz_director *self, lz_course *course, lz_text *link)
{
    lz_sketch_list(&self->truth, LZ_BEARS_ON_PLAN, &self->facts);
    lz_sketch_load(&self->trial, self->facts.items, self->facts.count);
    lz_trial_skip_achieved(&self->trial, course);
    return lz_trial_holds(&self->trial, course, link);
}

// With no way round a step that failed, the course stands and the step is tried again.
static void change_course(lz_director *self, const remedy *found, bool holds, const char *link)
{
    if (self->phase == LZ_PLOT_RUNNING) {
        lz_term cause = holds ? (lz_term){LZ_NONE} : self->cause;
        lz_event_send(self->outbox, LZ_NONE,
                      &(lz_event){LZ_EVENT_THREAT, LZ_NONE, .term = cause, .text = link});
    }
    if (found->tier != LZ_NONE) {
        copy_course(&self->course, &found->course);
        announce_course(self, (lz_event){LZ_EVENT_REPAIR, LZ_NONE, found->is_live, found->tier});
        self->phase = LZ_PLOT_RUNNING;
    } else if (!holds && self->phase == LZ_PLOT_RUNNING) {
        announce_dead_end(self, found->reason);
        self->phase = LZ_PLOT_STUCK;
    } else if (holds) {
        self->failures.count = 0;
    }
}

bool lz_director_steer(lz_director *self)
{
    lz_text link = {0};
    bool holds = look(self, &self->course, &link);
    bool has_failure = holds && self->failed.head != LZ_NONE;
    if (has_failure) {
        lz_write_action(&link, self->story, &self->failed);
        lz_text_add(&link, " could not be performed");
        LZ_PUSH(&self->failures, self->failed);
        lz_terms_sort_unique(&self->failures);
    }
    remedy found = {.is_known = true};
    if (!holds || has_failure) {
        found = find_remedy(self, &self->course, has_failure ? &self->failures : NULL);
        if (found.is_known) {
            change_course(self, &found, holds, lz_text_string(&link));
            self->failed.head = LZ_NONE;
        }
    } else {
        self->phase = LZ_PLOT_RUNNING;
    }
    if (found.is_known && self->phase == LZ_PLOT_RUNNING && self->course.steps.count == 0) {
        announce_course(self, (lz_event){LZ_EVENT_PLOT, LZ_NONE, .status = LZ_SUCCEEDED});
        self->phase = LZ_PLOT_OVER;
    }
    lz_course_free(&found.course);
    LZ_FREE(&link);
    return found.is_known;
}

// Returns false if it waits for the planners.
static bool weigh_move(lz_director *self, const lz_move *move, lz_foiled_list *foiled)
{
    if (!lz_trial_move(&self->truth, move)) {
        return true;
    }
    lz_course course = {0};
    copy_course(&course, &self->course);
    remedy found = {.is_known = true};
    if (!look(self, &course, NULL)) {
        found = find_remedy(self, &course, NULL);
    }
    if (found.tier == LZ_NONE) {
        LZ_PUSH(foiled, (lz_foiled){move->action, lz_plot_foil_for(self->story, &move->action)});
    }
    lz_sketch_undo(&self->truth, 0);
    lz_course_free(&course);
    lz_course_free(&found.course);
    return found.is_known;
}

bool lz_director_guard(lz_director *self)
{
    lz_foiled_list foiled = {0};
    bool is_known = true;
    for (uint32_t i = 0; self->phase == LZ_PLOT_RUNNING && i < self->foilable.count; i++) {
        is_known &= weigh_move(self, &self->foilable.items[i], &foiled);
    }
    bool is_same = foiled.count == self->foiled.count &&
                   (foiled.count == 0 || memcmp(foiled.items, self->foiled.items,
                                                foiled.count * sizeof *foiled.items) == 0);
    if (is_known && !is_same) {
        lz_words *body = lz_mail_begin(self->outbox, LZ_MAIL_FOILS, LZ_NONE, LZ_NONE);
        LZ_PUT_RECORDS(body, &foiled);
        lz_mail_end(self->outbox);
        lz_foiled_list old = self->foiled;
        self->foiled = foiled;
        foiled = old;
    }
    LZ_FREE(&foiled);
    return is_known;
}
