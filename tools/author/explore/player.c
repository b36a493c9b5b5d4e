// A player rests, makes a move, rests again, and so on until its moves run out. Each rest is spent
// idle or on autoplay, and the last lasts for ever. Any other ends early if the story stands still.
#include "author/explore/player.h"

enum {
    PATIENT_MOVES_MAX = 5,
    RESTLESS_MOVES_MAX = 60,
    REST_DOUBLINGS = 9, // Rests last up to 1, 2, 4 ... 256 seconds.
    AWAITED_ACTS_MAX = 4,
    SETBACKS_MAX = 3,
    TRIES = 8,
};

static bool one_in(lz_player *self, uint32_t odds)
{
    return lz_rng_below(&self->dice, odds) == 0;
}

static bool is_restless(const lz_player *self)
{
    return self->moves_left > PATIENT_MOVES_MAX;
}

static void note_input(lz_player *self, lz_cue_kind kind, lz_term term)
{
    LZ_PUSH(&self->inputs, (lz_input){kind, lz_stage_now(self->stage), LZ_NONE, term});
}

static void set_autoplay(lz_player *self, bool on)
{
    const lz_ids *thinkers = &self->playbook->thinkers;
    for (uint32_t i = 0; on != self->is_on_autoplay && i < thinkers->count; i++) {
        lz_stage_autoplay(self->stage, thinkers->items[i], on);
        note_input(self, LZ_CUE_AUTOPLAY, (lz_term){on, {lz_object_value(thinkers->items[i])}});
    }
    self->is_on_autoplay = on;
}

static uint32_t longest_rest(const lz_player *self)
{
    return self->ensemble->production->rate << (is_restless(self) ? 4 : REST_DOUBLINGS - 1);
}

// Short rests are as likely as long ones, as a story has both quick and slow moments.
static void begin_rest(lz_player *self)
{
    uint32_t rate = self->ensemble->production->rate;
    self->is_resting = true;
    self->rests_for = LZ_NONE;
    if (self->moves_left == 0) {
        self->rests_until = LZ_NONE;
        set_autoplay(self, !one_in(self, 4));
        return;
    }
    uint32_t doublings = lz_rng_below(&self->dice, is_restless(self) ? 4 : REST_DOUBLINGS);
    uint32_t ticks = lz_rng_below(&self->dice, rate << doublings);
    if (one_in(self, 4)) {
        ticks = 0;
    } else if (!is_restless(self) && one_in(self, 2)) {
        ticks = longest_rest(self);
        self->rests_for = 1 + lz_rng_below(&self->dice, AWAITED_ACTS_MAX);
    }
    self->rests_until = lz_stage_now(self->stage) + ticks;
    set_autoplay(self, ticks > 0 && one_in(self, 2));
}

static bool has_major_action(const lz_story *story)
{
    bool found = false;
    for (uint32_t i = 0; i < story->actions.count; i++) {
        found |= story->actions.items[i].major > 0;
    }
    return found;
}

lz_player lz_player_make(const lz_playbook *playbook, lz_ensemble *ensemble, lz_stage *stage,
                         const lz_view *truth)
{
    const lz_story *story = ensemble->production->story;
    lz_player self = {playbook,
                      ensemble,
                      stage,
                      truth,
                      lz_rng_stream(ensemble->production->seed, "", "random player"),
                      .quarry = LZ_NONE,
                      .errand = LZ_NONE};
    for (uint32_t i = 0; i < playbook->thinkers.count; i++) {
        self.is_on_autoplay |= lz_story_role(story, playbook->thinkers.items[i])->autoplays;
    }
    bool restless = one_in(&self, has_major_action(story) ? 8 : 2);
    self.moves_left =
        lz_rng_below(&self.dice, (restless ? RESTLESS_MOVES_MAX : PATIENT_MOVES_MAX) + 1);
    self.moves_left = playbook->options.count > 0 ? self.moves_left : 0;
    self.whims_in_ten = restless ? 7 : 1;
    begin_rest(&self);
    return self;
}

static void end_act(lz_player *self, uint32_t tick, lz_status status)
{
    self->act = 0;
    self->inputs.items[self->act_input].ended = tick + 1;
    if (status != LZ_SUCCEEDED && self->errand != LZ_NONE) {
        self->steps.count = 0;
        self->setbacks++;
    }
}

void lz_player_observe(lz_player *player, uint32_t tick, const lz_event *event)
{
    player->truth_changed |= event->kind == LZ_EVENT_FACT;
    if (event->kind == LZ_EVENT_CHOICE) {
        LZ_PUSH(&player->waiting, (lz_act){event->id, LZ_NONE, event->term});
    }
    if (event->kind != LZ_EVENT_ACTION) {
        return;
    }
    for (uint32_t i = player->waiting.count; i-- > 0;) {
        if (player->waiting.items[i].id == event->id) {
            LZ_REMOVE(&player->waiting, i);
        }
    }
    player->chosen = player->chosen == event->id ? 0 : player->chosen;
    if (event->status == LZ_STARTED) {
        return;
    }
    if (event->id == player->act) {
        end_act(player, tick, event->status);
    }
    const lz_story *story = player->ensemble->production->story;
    if (story->actions.items[event->term.head].major > 0 && player->rests_for != LZ_NONE &&
        player->rests_for > 0) {
        player->rests_for--;
    }
}

// It picks as a scenario's `choose` would, which cannot name a member of a crowd.
static void choose_turn(lz_player *self)
{
    const lz_story *story = self->ensemble->production->story;
    lz_term action = self->waiting.items[lz_rng_below(&self->dice, self->waiting.count)].action;
    lz_pattern pattern = {action.head, story->actions.items[action.head].signature.arity};
    for (uint32_t i = 0; i < pattern.count; i++) {
        if (lz_story_is_anonymous(story, action.args[i])) {
            action.args[i] = LZ_NOTHING;
        } else {
            pattern.args[i] = (lz_operand){LZ_OPERAND_CONSTANT, action.args[i]};
        }
    }
    self->chosen = lz_stage_waiting(self->stage, &pattern);
    lz_stage_choose(self->stage, self->chosen);
    note_input(self, LZ_CUE_CHOOSE, action);
}

static void perform(lz_player *self, lz_term act)
{
    set_autoplay(self, false);
    self->act = lz_stage_do(self->stage, &act);
    self->act_input = self->inputs.count;
    note_input(self, LZ_CUE_DO, act);
}

static void follow_whim(lz_player *self)
{
    for (int i = 0; i < TRIES; i++) {
        uint32_t drawn = lz_rng_below(&self->dice, self->playbook->options.count);
        const lz_option *option = &self->playbook->options.items[drawn];
        lz_bindings bindings = lz_player_bind(self, option, false);
        lz_term act;
        if (lz_player_find_act(self, option, &bindings, &act)) {
            perform(self, act);
            return;
        }
    }
}

// Takes the errand's next step. Returns false if it has had to give the errand up.
static bool run_errand(lz_player *self)
{
    const lz_option *option = &self->playbook->options.items[self->errand];
    lz_term act;
    if (self->steps.count == 0 && lz_player_find_act(self, option, &self->bindings, &act)) {
        self->errand = LZ_NONE;
        perform(self, act);
        return true;
    }
    if (self->steps.count == 0 &&
        (self->setbacks++ > SETBACKS_MAX || !lz_player_plan(self) || self->steps.count == 0)) {
        self->errand = LZ_NONE;
        self->steps.count = 0;
        return false;
    }
    perform(self, self->steps.items[0]);
    LZ_REMOVE(&self->steps, 0);
    return true;
}

// Arguments that are drawn blindly often make no sense, so it then leaves them to the planner.
static void begin_errand(lz_player *self)
{
    const lz_ids *errands = &self->playbook->errands;
    uint32_t option = errands->items[lz_rng_below(&self->dice, errands->count)];
    for (int wholly = 1; wholly >= 0; wholly--) {
        self->errand = option;
        self->setbacks = 0;
        self->bindings = lz_player_bind(self, &self->playbook->options.items[option], wholly != 0);
        if (run_errand(self)) {
            return;
        }
    }
    // What it cannot bring about, the others may.
    self->quarry = option;
    self->is_resting = true;
    self->rests_for = LZ_NONE;
    self->rests_until = lz_stage_now(self->stage) + longest_rest(self);
}

// A move that comes to nothing is only a change of rest.
static void make_move(lz_player *self)
{
    self->is_resting = false;
    self->moves_left--;
    if (self->playbook->thinkers.count > 0 && one_in(self, 6)) {
        return;
    }
    if (lz_rng_below(&self->dice, 10) < self->whims_in_ten || self->playbook->errands.count == 0) {
        follow_whim(self);
    } else {
        begin_errand(self);
    }
}

static bool is_rested(const lz_player *self)
{
    return lz_stage_now(self->stage) >= self->rests_until || self->rests_for == 0 ||
           lz_stage_is_idle(self->stage);
}

// Returns whether it is still waiting, or has just pounced.
static bool lie_in_wait(lz_player *self)
{
    const lz_option *option = &self->playbook->options.items[self->quarry];
    lz_bindings bindings = lz_player_bind(self, option, false);
    lz_term act;
    bool pounces = self->truth_changed && lz_player_find_act(self, option, &bindings, &act);
    self->truth_changed = false;
    if (pounces) {
        perform(self, act);
    }
    if (pounces || is_rested(self)) {
        self->quarry = LZ_NONE;
        self->is_resting = false;
    }
    return pounces || self->quarry != LZ_NONE;
}

static bool has_turn_to_choose(const lz_player *self)
{
    return self->waiting.count > 1 && self->chosen == 0;
}

void lz_player_act(lz_player *player)
{
    if (has_turn_to_choose(player)) {
        choose_turn(player);
    }
    if (player->act != 0 || (player->errand != LZ_NONE && run_errand(player)) ||
        (player->quarry != LZ_NONE && lie_in_wait(player))) {
        return;
    }
    if (!player->is_resting) {
        begin_rest(player);
    }
    if (player->moves_left > 0 && is_rested(player)) {
        make_move(player);
    }
}

bool lz_player_is_done(const lz_player *player)
{
    return player->moves_left == 0 && player->is_resting && player->quarry == LZ_NONE &&
           !has_turn_to_choose(player);
}

void lz_player_free(lz_player *player)
{
    LZ_FREE(&player->inputs);
    LZ_FREE(&player->steps);
    LZ_FREE(&player->waiting);
}
