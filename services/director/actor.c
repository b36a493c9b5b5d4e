#include "director/actor.h"

#include "director/describe.h"

static void list_foilable(lz_director *self)
{
    lz_moves moves = {0};
    if (self->story->plot->foil_count > 0) {
        lz_trial_list_moves(self->story, &moves);
    }
    for (uint32_t i = 0; i < moves.count; i++) {
        if (lz_plot_foil_for(self->story, &moves.items[i].action) != LZ_NONE) {
            LZ_PUSH(&self->foilable, moves.items[i]);
        }
    }
    LZ_FREE(&moves);
}

static void *create(const lz_actor_setup *setup)
{
    const lz_story *story = setup->story;
    lz_director *self = lz_alloc(1, sizeof *self);
    *self = (lz_director){*setup, story, .cause.head = LZ_NONE, .failed.head = LZ_NONE};
    if (story->plot != NULL) {
        self->truth = lz_sketch_make(story, LZ_BEARS_ON_PLAYER | LZ_BEARS_ON_CUE);
        self->trial = lz_sketch_make(story, LZ_BEARS_ON_PLAN);
        // What general rules make of the opening facts comes from the world.
        lz_store truth = story->truth;
        lz_store public = story->public;
        lz_view view = lz_story_view(story, &truth, &public);
        lz_sketch_copy(&self->truth, &view);
        list_foilable(self);
    }
    return self;
}

static void forget_tick(lz_director *self)
{
    for (uint32_t i = 0; i < self->live.count; i++) {
        lz_repair_free(&self->live.items[i].repair);
    }
    LZ_FREE(&self->live);
    self->has_news = false;
    self->cause.head = LZ_NONE;
    self->failed.head = LZ_NONE;
}

static void destroy(void *actor)
{
    lz_director *self = actor;
    forget_tick(self);
    lz_tree_destroy(&self->tree);
    lz_book_free(&self->book);
    lz_sketch_free(&self->truth);
    lz_sketch_free(&self->trial);
    lz_course_free(&self->course);
    LZ_FREE(&self->foilable);
    LZ_FREE(&self->orders);
    LZ_FREE(&self->failures);
    LZ_FREE(&self->foiled);
    LZ_FREE(&self->facts);
    free(self);
}

// `last_act` is the act that ended last in this batch.
static void watch(lz_director *self, const lz_event *event, lz_term *last_act)
{
    if (event->kind == LZ_EVENT_ACTION) {
        *last_act = event->status != LZ_CANCELLED ? event->term : (lz_term){LZ_NONE};
        lz_director_see_act(self, &event->term, event->status);
        return;
    }
    lz_view view = lz_sketch_view(&self->truth);
    lz_view_change(&view, &(lz_change){event->term, event->status}, (lz_provenance){0}, NULL);
    self->has_news = true;
    // A step of the plot is blamed only if nothing else has touched it.
    bool is_played = last_act->head != LZ_NONE &&
                     self->story->actions.items[last_act->head].has_performer &&
                     lz_story_forbids(self->story, last_act) == NULL;
    if (lz_plot_bears(self->story, event->term.head, LZ_BEARS_ON_PLAN) &&
        (self->cause.head == LZ_NONE || is_played)) {
        self->cause = *last_act;
    }
}

static void hear(lz_director *self, lz_mail *mail)
{
    if (self->tree != NULL) {
        lz_tree_hear(self->tree, mail);
        return;
    }
    lz_plan_reply reply;
    LZ_RECEIVE(mail, &reply);
    if (reply.ticket < self->live.count) {
        lz_repair_hear(&self->live.items[reply.ticket].repair, &self->trial, reply.finding,
                       &mail->body);
    }
}

static void receive(lz_director *self, lz_mail *mail, lz_term *last_act)
{
    if (mail->kind == LZ_MAIL_WATCH) {
        lz_event event = lz_event_read(mail->body);
        watch(self, &event, last_act);
    } else if (mail->kind == LZ_MAIL_REPORT) {
        lz_report report;
        LZ_RECEIVE(mail, &report);
        lz_director_take_report(self, &report);
    } else if (mail->kind == LZ_MAIL_REVIEW) {
        self->has_news = true;
    } else if (mail->kind == LZ_MAIL_REPAIR) {
        hear(self, mail);
    } else if (self->phase == LZ_PLOT_UNOPENED) {
        lz_book_read(&self->book, self->story, &mail->body);
        if (mail->body.failed) {
            lz_book_free(&self->book);
        }
    }
}

// Returns false while it waits for the planners.
static bool get_book(lz_director *self)
{
    if (lz_symbols_count(&self->book.courses) > 0) {
        return true;
    }
    if (self->tree == NULL) {
        self->tree = lz_tree_create(self->story);
    }
    if (!lz_tree_grow(self->tree, self->outbox)) {
        return false;
    }
    lz_book_free(&self->book);
    self->book = lz_book_make(self->tree);
    lz_tree_destroy(&self->tree);
    return true;
}

static uint32_t step(void *actor, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    lz_director *self = actor;
    if (self->story->plot == NULL || self->phase == LZ_PLOT_OVER) {
        return LZ_NONE;
    }
    self->tick = tick;
    self->outbox = outbox;
    lz_term last_act = {LZ_NONE};
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        receive(self, &mail, &last_act);
    }
    if (self->phase == LZ_PLOT_UNOPENED) {
        if (!get_book(self)) {
            return LZ_NONE;
        }
        lz_director_open(self);
    }
    lz_director_check_deadlines(self);
    if (self->has_news && !lz_director_steer(self)) {
        return LZ_NONE;
    }
    lz_director_give_orders(self);
    if (!self->has_news || lz_director_guard(self)) {
        forget_tick(self);
    }
    return lz_director_next_deadline(self);
}

static void snapshot(const void *actor, lz_words *words)
{
    const lz_director *self = actor;
    if (self->story->plot == NULL) {
        return;
    }
    lz_words_put(words, self->phase);
    lz_words_put(words, self->tickets);
    lz_book_put(&self->book, words);
    lz_store_snapshot(&self->truth.store, words);
    lz_course_put(&self->course, words);
    LZ_PUT_RECORDS(words, &self->orders);
    lz_words_put_terms(words, &self->failures);
    LZ_PUT_RECORDS(words, &self->foiled);
}

static void restore(void *actor, lz_reader *reader)
{
    lz_director *self = actor;
    if (self->story->plot == NULL) {
        return;
    }
    self->phase = lz_read_below(reader, LZ_PLOT_OVER + 1);
    self->tickets = lz_read(reader);
    lz_book_read(&self->book, self->story, reader);
    lz_store_restore(&self->truth.store, reader);
    lz_course_read(&self->course, self->story, reader);
    LZ_READ_RECORDS(reader, &self->orders);
    lz_read_terms(reader, &self->failures);
    LZ_READ_RECORDS(reader, &self->foiled);
}

static json_t *answer(void *actor, uint32_t character, const json_t *request)
{
    (void)character;
    (void)request;
    return lz_director_describe(actor);
}

const lz_actor_type lz_director_actor = {.create = create,
                                         .destroy = destroy,
                                         .step = step,
                                         .snapshot = snapshot,
                                         .restore = restore,
                                         .answer = answer,
                                         .save = lz_director_save,
                                         .load = lz_director_load};
