#include "mind/decider.h"

#include "mind/client/client.h"

#include <string.h>

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    (void)story;
    (void)role;
    (void)watched;
    return false;
}

// A goal that it has already goes on undisturbed.
static lz_proposal proposal_for(lz_thought *thought, const lz_client_state *self,
                                const lz_term *goal)
{
    for (uint32_t i = 0; i < self->count; i++) {
        if (lz_term_equal(&self->proposals[i].goal, goal)) {
            return self->proposals[i];
        }
    }
    return lz_thought_aim(thought, LZ_DECIDER_CLIENT, goal);
}

static void take_advice(lz_thought *thought, lz_client_state *self, lz_mail *mail)
{
    lz_advice advice;
    LZ_RECEIVE(mail, &advice);
    if (self->deadline_ms == 0) {
        lz_event_warn(thought->outbox, thought->character->id,
                      "a 'decide' is ignored, as no client decides for this character; send "
                      "'decider' first");
        return;
    }
    if (advice.question != LZ_NONE && (advice.question != self->question || !self->is_open)) {
        lz_event_warn(thought->outbox, thought->character->id,
                      "an answer to question %u is ignored, as that question is not open",
                      advice.question);
        return;
    }
    lz_proposal proposals[LZ_ADVISED_GOALS_MAX] = {0};
    uint32_t goals[LZ_ADVISED_GOALS_MAX];
    for (uint32_t i = 0; i < advice.count; i++) {
        proposals[i] = proposal_for(thought, self, &advice.goals[i]);
        goals[i] = advice.goals[i].head;
    }
    memcpy(self->proposals, proposals, sizeof proposals);
    self->count = advice.count;
    self->is_open = self->is_late = 0;
    self->cause = LZ_ASKED_AGAIN;
    uint32_t again_ms =
        advice.again_ms == LZ_NONE && advice.count == 0 ? self->deadline_ms : advice.again_ms;
    self->due = again_ms != LZ_NONE ? lz_thought_after(thought, again_ms) : LZ_NONE;
    lz_text reason = {0};
    const char *given = lz_read_bytes(&mail->body, NULL);
    lz_text_add(&reason, given[0] != '\0' ? given : "a client decided so");
    lz_thought_report(thought, LZ_DECIDER_CLIENT, &(lz_ids){goals, advice.count}, &reason);
    LZ_FREE(&reason);
}

static void receive(lz_thought *thought, void *state, lz_mail *mail)
{
    lz_client_state *self = state;
    if (mail->kind == LZ_MAIL_ADVICE) {
        take_advice(thought, self, mail);
        return;
    }
    lz_counsel counsel;
    LZ_RECEIVE(mail, &counsel);
    self->deadline_ms = counsel.deadline_ms;
    self->count = counsel.deadline_ms > 0 ? self->count : 0;
    self->is_open = self->is_late = 0;
    self->cause = LZ_ASKED_FIRST;
    self->due = thought->tick;
}

static void ask(lz_thought *thought, lz_client_state *self)
{
    uint32_t id = thought->character->id;
    self->question++;
    self->is_open = 1;
    self->due = lz_thought_after(thought, self->deadline_ms);
    bool has_goal = self->cause == LZ_ASKED_SUCCEEDED || self->cause == LZ_ASKED_FAILED;
    lz_event_send(thought->outbox, id,
                  &(lz_event){LZ_EVENT_QUESTION, id, self->question, self->cause,
                              has_goal ? self->ended : (lz_term){0},
                              .list = lz_reader_over(&self->due, 1)});
}

static void miss_deadline(lz_thought *thought, lz_client_state *self)
{
    if (!self->is_late) {
        lz_text text = {0};
        lz_text_printf(&text, "decides alone, as the client did not answer question %u in time",
                       self->question);
        lz_thought_tell(thought, LZ_DECIDER_CLIENT, &text);
    }
    self->is_late = 1;
    self->is_open = self->count = 0;
    self->cause = LZ_ASKED_LATE;
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    lz_client_state *self = state;
    bool is_on = self->deadline_ms > 0 && !lz_thought_is_played(thought);
    if (is_on && self->is_open && thought->tick > self->due) {
        miss_deadline(thought, self);
    }
    if (is_on && !self->is_open && thought->tick >= self->due) {
        ask(thought, self);
    }
    bool leads = is_on && !self->is_late;
    self->hands_back = self->is_leading && !leads;
    self->is_leading = leads;
    if (is_on) {
        lz_thought_wake_at(thought, self->is_open ? self->due + 1 : self->due);
    }
    for (uint32_t i = 0; i < self->count; i++) {
        LZ_PUSH(proposals, self->proposals[i]);
    }
}

static void ended(lz_thought *thought, void *state, uint32_t key, lz_status status)
{
    lz_client_state *self = state;
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->proposals[i].key == key) {
            self->ended = self->proposals[i].goal;
            self->cause = status == LZ_SUCCEEDED ? LZ_ASKED_SUCCEEDED : LZ_ASKED_FAILED;
            self->due = self->is_open ? self->due : thought->tick;
            lz_array_remove(self->proposals, &self->count, i, sizeof *self->proposals);
            return;
        }
    }
}

static void snapshot(const void *state, lz_words *words)
{
    lz_words_put_record(words, state, sizeof(lz_client_state));
}

static void restore(void *state, lz_reader *reader)
{
    lz_client_state *self = state;
    lz_read_record(reader, self, sizeof *self);
    reader->failed |= self->count > LZ_ADVISED_GOALS_MAX;
}

static void release(void *state)
{
    (void)state;
}

const lz_decider lz_client_decider = {sizeof(lz_client_state),
                                      serves,
                                      receive,
                                      LZ_LETTER(LZ_MAIL_COUNSEL) | LZ_LETTER(LZ_MAIL_ADVICE),
                                      think,
                                      ended,
                                      snapshot,
                                      restore,
                                      release,
                                      .is_on_demand = true};
