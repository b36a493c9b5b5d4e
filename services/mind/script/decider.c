// A Lua function as a decider. It keeps nothing itself: the mind holds the name of its state, and
// calls it when a belief that it read has changed, a goal of its own has ended, or its time is up.
#include "mind/decider.h"

#include "mind/script/machine.h"
#include "mind/script/script.h"
#include "mind/switch/switch.h"

#include <string.h>

enum {
    TRANSITIONS_IN_A_THOUGHT = 8
};

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    bool has_scripts = lz_psyche_of(story, role)->scripts.count > 0;
    if (has_scripts) {
        lz_words_append(watched, story->psyches->scripted.items, story->psyches->scripted.count);
    }
    return has_scripts;
}

static bool is_due(const lz_thought *thought, const lz_machine *self)
{
    const lz_ids *changed = &thought->character->changed;
    bool due = !self->is_on || self->result != LZ_STARTED || self->due <= thought->tick;
    for (uint32_t i = 0; i < changed->count; i++) {
        uint32_t bit = changed->items[i] % 64;
        due |= (self->reads[bit / 32] >> bit % 32 & 1) != 0;
    }
    return due;
}

static lz_proposal proposal_for(lz_thought *thought, const lz_machine *self, const lz_term *goal,
                                bool *is_news)
{
    for (uint32_t i = 0; i < self->count; i++) {
        if (lz_term_equal(&self->proposals[i].goal, goal)) {
            return self->proposals[i];
        }
    }
    *is_news = true;
    return lz_thought_aim(thought, LZ_DECIDER_SCRIPT, goal);
}

static void adopt_goals(lz_thought *thought, lz_machine *self, const char *function,
                        const lz_script_outcome *outcome, bool is_news)
{
    lz_proposal proposals[LZ_SCRIPT_GOALS_MAX] = {0};
    uint32_t goals[LZ_SCRIPT_GOALS_MAX];
    is_news |= outcome->goal_count != self->count;
    for (uint32_t i = 0; i < outcome->goal_count; i++) {
        proposals[i] = proposal_for(thought, self, &outcome->goals[i], &is_news);
        goals[i] = outcome->goals[i].head;
    }
    memcpy(self->proposals, proposals, sizeof proposals);
    self->count = outcome->goal_count;
    if (is_news) {
        lz_text reason = {0};
        lz_text_printf(&reason, "the script %s%s%s", function,
                       self->state[0] != '\0' ? ", in the state " : "", self->state);
        lz_thought_report(thought, LZ_DECIDER_SCRIPT, &(lz_ids){goals, self->count}, &reason);
        LZ_FREE(&reason);
    }
}

// A new state is entered at once, and only the goals of the last call count.
static void run(lz_thought *thought, lz_machine *self, const char *function)
{
    lz_script_outcome outcome;
    bool has_moved = false;
    bool moves = true;
    for (uint32_t call = 0; moves && call < TRANSITIONS_IN_A_THOUGHT; call++) {
        lz_script_turn turn = {self->state, thought->tick - self->entered, self->result,
                               self->ended_goal};
        self->result = LZ_STARTED;
        if (!lz_script_decide(thought, function, &turn, &self->last_fault, &outcome)) {
            outcome = (lz_script_outcome){.due = LZ_NONE, .reads = outcome.reads};
            moves = false;
            break;
        }
        moves = strcmp(outcome.state, self->state) != 0;
        has_moved |= moves;
        self->entered = moves ? thought->tick : self->entered;
        memcpy(self->state, outcome.state, sizeof self->state);
    }
    self->due = moves ? thought->tick + 1 : outcome.due;
    self->reads[0] = (uint32_t)outcome.reads;
    self->reads[1] = (uint32_t)(outcome.reads >> 32);
    adopt_goals(thought, self, function, &outcome, has_moved);
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    lz_machines *all = state;
    const lz_psyche *psyche = lz_thought_psyche(thought);
    LZ_RESIZE(all, psyche->scripts.count);
    for (uint32_t i = 0; i < all->count; i++) {
        lz_machine *self = &all->items[i];
        bool is_on = lz_switch_allows_script(thought, i) && !lz_thought_is_played(thought);
        if (!is_on) {
            self->count = 0;
        } else if (is_due(thought, self)) {
            run(thought, self, psyche->scripts.items[i].name);
        }
        self->is_on = is_on;
        lz_thought_wake_at(thought, is_on ? self->due : LZ_NONE);
        for (uint32_t goal = 0; goal < self->count; goal++) {
            LZ_PUSH(proposals, self->proposals[goal]);
        }
    }
}

static void ended(lz_thought *thought, void *state, uint32_t key, lz_status status)
{
    (void)thought;
    lz_machines *all = state;
    for (uint32_t i = 0; i < all->count; i++) {
        lz_machine *self = &all->items[i];
        for (uint32_t goal = 0; goal < self->count; goal++) {
            if (self->proposals[goal].key == key) {
                self->result = status;
                self->ended_goal = self->proposals[goal].goal.head;
                lz_array_remove(self->proposals, &self->count, goal, sizeof *self->proposals);
                return;
            }
        }
    }
}

static void snapshot(const void *state, lz_words *words)
{
    const lz_machines *all = state;
    LZ_PUT_RECORDS(words, all);
}

static void restore(void *state, lz_reader *reader)
{
    lz_machines *all = state;
    LZ_READ_RECORDS(reader, all);
}

static void release(void *state)
{
    lz_machines *all = state;
    LZ_FREE(all);
}

const lz_decider lz_script_decider = {sizeof(lz_machines),  serves,
                                      .think = think,       .ended = ended,
                                      .snapshot = snapshot, .restore = restore,
                                      .release = release};
