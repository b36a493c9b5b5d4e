// Carries out plans: checks each step against beliefs before it runs, makes a broken plan again,
// and sets aside a goal that has none. A played character's steps become objectives.
#include "mind/decider.h"

#include "mind/control.h"
#include "mind/want/wants.h"
#include "story/writing.h"

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    for (uint32_t i = 0; i < role->wants.count; i++) {
        const lz_ids *watches = &story->wants.items[role->wants.items[i]].watches;
        lz_words_append(watched, watches->items, watches->count);
        lz_words_append(watched, role->want_reach.items[i].items, role->want_reach.items[i].count);
    }
    return role->wants.count > 0;
}

static lz_text describe_aim(const lz_thought *thought, const lz_aim *aim)
{
    const lz_want *want = lz_aim_want(thought, aim);
    lz_text text = {0};
    lz_text_add(&text, "wants ");
    lz_write_condition(&text, thought->story, &want->goal, &aim->bindings);
    lz_text_add(&text, " (");
    lz_write_place(&text, want->span);
    lz_text_add(&text, ")\n");
    return text;
}

static void report_objective(lz_thought *thought, lz_wants *self, lz_status status)
{
    uint32_t id = thought->character->id;
    if (!thought->character->role->played) {
        return;
    }
    lz_text goal = {0};
    const lz_aim *aim = lz_aims_current(self);
    if (status == LZ_STARTED) {
        lz_write_condition(&goal, thought->story, &lz_aim_want(thought, aim)->goal, &aim->bindings);
    }
    lz_event_send(thought->outbox, id,
                  &(lz_event){LZ_EVENT_OBJECTIVE, id, self->progress.key, status,
                              self->steps.items[0], .text = lz_text_string(&goal)});
    LZ_FREE(&goal);
}

static void abandon_plan(lz_thought *thought, lz_wants *self)
{
    if (self->progress.active && self->progress.key != LZ_NONE) {
        report_objective(thought, self, LZ_CANCELLED);
    }
    self->progress = (lz_progress){0};
    LZ_FREE(&self->steps);
}

// With the same beliefs a search would give the same plan, so the goal waits for them to change.
static void retry_or_drop(lz_thought *thought, lz_wants *self, bool worth_retrying, const char *why)
{
    lz_aim *aim = lz_aims_current(self);
    abandon_plan(thought, self);
    if (aim == NULL || worth_retrying || lz_aim_holds(thought, aim)) {
        return;
    }
    if (!aim->hopeless) {
        lz_text reasons = describe_aim(thought, aim);
        lz_text_printf(&reasons, "sets it aside: %s", why);
        lz_thought_report(thought, LZ_DECIDER_WANT, &(lz_ids){0}, &reasons);
        LZ_FREE(&reasons);
    }
    aim->dropped = 1;
    aim->hopeless = 1;
}

static void report_plan(lz_thought *thought, lz_wants *self, const lz_aim *aim)
{
    lz_text reasons = describe_aim(thought, aim);
    lz_ids goals = {0};
    lz_text_add(&reasons, "plans ");
    for (uint32_t i = 0; i < self->steps.count; i++) {
        lz_text_add(&reasons, i > 0 ? ", " : "");
        lz_write_action(&reasons, thought->story, &self->steps.items[i]);
        LZ_PUSH(&goals, thought->story->actions.items[self->steps.items[i].head].goal);
    }
    lz_thought_report(thought, LZ_DECIDER_WANT, &goals, &reasons);
    LZ_FREE(&goals);
    LZ_FREE(&reasons);
}

static void on_plan(lz_thought *thought, lz_wants *self, lz_mail *mail)
{
    lz_plan_reply reply;
    LZ_RECEIVE(mail, &reply);
    lz_aim *aim = lz_aims_current(self);
    if (aim == NULL || reply.ticket != self->progress.ticket) {
        return;
    }
    self->progress.ticket = LZ_NONE;
    lz_read_terms(&mail->body, &self->steps);
    const char *why = lz_read_bytes(&mail->body, NULL);
    if (reply.finding == LZ_FINDING_OUT_OF_BUDGET && !aim->hopeless) {
        lz_event_warn(thought->outbox, thought->character->id, "%s", why);
    }
    if (reply.finding != LZ_FINDING_PLAN) {
        retry_or_drop(thought, self, self->progress.stale, why); // News in this step revives it.
    } else if (self->steps.count > 0) {
        aim->hopeless = 0;
        report_plan(thought, self, aim);
    }
}

// The player may do the step, or anything else, after which the plan may no longer be the best.
static void on_deed(lz_thought *thought, lz_wants *self, const lz_did *did)
{
    if (!self->progress.active || self->progress.key == LZ_NONE || !lz_thought_is_played(thought)) {
        return;
    }
    if (lz_term_equal(&did->action, &self->steps.items[0])) {
        self->progress.result = did->status;
    } else if (did->status == LZ_SUCCEEDED && self->progress.result == LZ_STARTED) {
        self->progress.result = LZ_CANCELLED;
    }
}

static void receive(lz_thought *thought, void *state, lz_mail *mail)
{
    if (mail->kind == LZ_MAIL_PLAN) {
        on_plan(thought, state, mail);
    } else {
        lz_did did;
        LZ_RECEIVE(mail, &did);
        on_deed(thought, state, &did);
    }
}

static void ended(lz_thought *thought, void *state, uint32_t key, lz_status status)
{
    (void)thought;
    lz_wants *self = state;
    if (self->progress.active && self->progress.key == key) {
        self->progress.result = status;
    }
}

// Without that character, a search would give another plan.
static bool needs_the_absent(const lz_thought *thought, const lz_wants *self)
{
    return self->steps.count > 0 &&
           lz_absent_argument(thought->view.standings, &self->steps.items[0]) != LZ_NOTHING;
}

static void settle_step(lz_thought *thought, lz_wants *self)
{
    lz_progress *progress = &self->progress;
    lz_status result = progress->result;
    progress->result = LZ_STARTED;
    if (result == LZ_CANCELLED && !progress->stale) {
        return; // The player did something that has no bearing on the goal.
    }
    report_objective(thought, self, result);
    progress->key = LZ_NONE;
    if (result == LZ_SUCCEEDED) {
        LZ_REMOVE(&self->steps, 0);
        return;
    }
    const lz_action *action = &thought->story->actions.items[self->steps.items[0].head];
    lz_text why = {0};
    lz_write_action(&why, thought->story, &self->steps.items[0]);
    lz_text_add(&why, " failed, and it does not know why");
    retry_or_drop(thought, self,
                  progress->stale || action->chance < LZ_NUMBER_ONE ||
                      needs_the_absent(thought, self),
                  lz_text_string(&why));
    LZ_FREE(&why);
}

static bool believes_possible(const lz_thought *thought, const lz_term *step)
{
    const lz_action *action = &thought->story->actions.items[step->head];
    lz_bindings bindings = lz_action_bindings(step);
    return lz_match_first(&thought->view, &action->needs, &bindings) &&
           lz_match_first(&thought->view, &action->succeeds_if, &bindings);
}

// Returns false if it gave up the plan, so that the aims need another look.
static bool pursue(lz_thought *thought, lz_wants *self, const lz_aim *aim)
{
    lz_progress *progress = &self->progress;
    if (aim != lz_aims_current(self) || aim == NULL) {
        abandon_plan(thought, self);
    }
    if (aim != NULL && !progress->active) {
        *progress = (lz_progress){1, aim->number, lz_aim_ask(thought, aim), LZ_NONE};
    }
    if (aim == NULL || progress->ticket != LZ_NONE) {
        return true;
    }
    if (self->steps.count == 0 || needs_the_absent(thought, self) ||
        !believes_possible(thought, &self->steps.items[0])) {
        retry_or_drop(thought, self, progress->stale || needs_the_absent(thought, self),
                      "its plan did not have the effect that it expected");
        return false;
    }
    if (progress->key == LZ_NONE) {
        progress->key = lz_thought_number(thought);
        progress->stale = 0;
        report_objective(thought, self, LZ_STARTED);
    }
    return true;
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    lz_wants *self = state;
    lz_progress *progress = &self->progress;
    lz_aims_update(thought, self);
    if (progress->active && progress->result != LZ_STARTED) {
        settle_step(thought, self);
    }
    // A step that has begun plays to its end; the world fails it if it has become impossible.
    bool settled = progress->active && progress->key != LZ_NONE &&
                   lz_control_is_running(thought, progress->key);
    while (!settled) {
        settled = pursue(thought, self, lz_aims_pick(thought, self));
    }
    if (progress->active && progress->key != LZ_NONE) {
        const lz_term *step = &self->steps.items[0];
        const lz_action *action = &thought->story->actions.items[step->head];
        lz_proposal proposal = {
            LZ_DECIDER_WANT, progress->key, LZ_RANK_AIM, action->resources, {action->goal}};
        for (int i = 1; i < LZ_ARITY_MAX; i++) {
            proposal.goal.args[i - 1] = step->args[i];
        }
        LZ_PUSH(proposals, proposal);
    }
}

static void snapshot(const void *state, lz_words *words)
{
    const lz_wants *self = state;
    LZ_PUT_RECORDS(words, &self->triggers);
    LZ_PUT_RECORDS(words, &self->aims);
    lz_words_put_record(words, &self->progress, sizeof self->progress);
    lz_words_put_terms(words, &self->steps);
}

static void restore(void *state, lz_reader *reader)
{
    lz_wants *self = state;
    LZ_READ_RECORDS(reader, &self->triggers);
    LZ_READ_RECORDS(reader, &self->aims);
    lz_read_record(reader, &self->progress, sizeof self->progress);
    lz_read_terms(reader, &self->steps);
}

static void release(void *state)
{
    lz_wants *self = state;
    LZ_FREE(&self->triggers);
    LZ_FREE(&self->aims);
    LZ_FREE(&self->steps);
}

const lz_decider lz_want_decider = {sizeof(lz_wants),
                                    serves,
                                    receive,
                                    LZ_LETTER(LZ_MAIL_PLAN) | LZ_LETTER(LZ_MAIL_DID),
                                    think,
                                    ended,
                                    snapshot,
                                    restore,
                                    release};
