#include "host/forecast.h"

#include "director/book.h"
#include "host/threads.h"

#include <stdatomic.h>

// One batch of questions. Each planner takes the next that is free.
typedef struct farm {
    const lz_production *production;
    LZ_ARRAY(lz_job) jobs;
    atomic_uint next;
    const lz_tree *tree;
    lz_forecast_progress *progress;
} farm;

static void work(void *context, bool is_caller)
{
    farm *self = context;
    lz_ensemble ensemble = lz_ensemble_make(self->production);
    for (uint32_t i = self->next++; i < self->jobs.count; i = self->next++) {
        lz_ensemble_perform(&ensemble, &self->jobs.items[i]);
        if (is_caller && self->progress != NULL) {
            self->progress(self->tree, i + 1, self->jobs.count);
        }
    }
    lz_ensemble_free(&ensemble);
}

// Frees the questions.
static void consult(const lz_play *play, lz_tree *tree, lz_outbox *questions, uint32_t planners,
                    lz_forecast_progress *progress)
{
    farm self = {&play->production, .tree = tree, .progress = progress};
    lz_mail mail;
    for (lz_reader letters = lz_reader_over(questions->words.items, questions->words.count);
         lz_mail_next(&letters, &mail);) {
        LZ_PUSH(&self.jobs, (lz_job){{LZ_JOB_STEP, lz_first_actor(LZ_PLANNER)}});
        lz_mail_append(&LZ_LAST(&self.jobs).input, &mail);
    }
    LZ_FREE(&questions->words);
    lz_threads_run(planners < self.jobs.count ? planners : self.jobs.count, work, &self);
    for (lz_job *job = self.jobs.items; job < self.jobs.items + self.jobs.count; job++) {
        for (lz_reader letters = lz_reader_over(job->output.items, job->output.count);
             lz_mail_next(&letters, &mail);) {
            lz_tree_hear(tree, &mail);
        }
        lz_job_free(job);
    }
    LZ_FREE(&self.jobs);
}

lz_tree *lz_forecast(const lz_play *play, uint32_t planners, lz_forecast_progress *progress)
{
    lz_tree *tree = lz_tree_create(play->story);
    for (lz_outbox questions = {0}; !lz_tree_grow(tree, &questions);) {
        consult(play, tree, &questions, planners, progress);
    }
    return tree;
}

void lz_forecast_keep(lz_play *play)
{
    if (play->story->plot != NULL && play->tree.count == 0) {
        lz_tree *tree = lz_forecast(play, 1, NULL);
        lz_book book = lz_book_make(tree);
        lz_book_put(&book, &play->tree);
        lz_book_free(&book);
        lz_tree_destroy(&tree);
    }
}

bool lz_forecast_check(const lz_play *play, lz_diags *diags)
{
    const lz_plot *plot = play->story->plot;
    if (plot == NULL) {
        return true;
    }
    lz_tree *tree = lz_tree_create(play->story);
    lz_repair *opening = &tree->pending.items[0].repair;
    for (lz_outbox question = {0}; !opening->is_done;) {
        lz_repair_ask(opening, &tree->plan, 0, &question);
        consult(play, tree, &question, 1, NULL);
    }
    bool is_possible = opening->is_found;
    if (!is_possible) {
        lz_diags_error(diags, plot->span, "the plot '%s' cannot be achieved: %s", plot->name,
                       lz_text_string(&opening->reason));
    }
    lz_tree_destroy(&tree);
    return is_possible;
}
