// Directives: the director says what is to happen, and the character finds the way. Before and
// during a step it asks whether, as far as it believes, the step would break one of the plot's
// `never`s. If so it takes another way that the plot offers, or else waits.
#include "mind/decider.h"

#include "mind/directive/chores.h"
#include "story/sketch.h"
#include "story/writing.h"
#include "wire/direction.h"

enum {
    TRIES_MAX = 3,
    PAUSE_MS = 1000 // Between tries.
};

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    bool directed = false;
    for (uint32_t object = 0; story->plot != NULL && object < story->named_objects; object++) {
        directed |= lz_plot_directs(story, object) && lz_story_role(story, object) == role;
    }
    for (uint32_t i = 0; directed && i < story->predicates.count; i++) {
        if (lz_plot_bears(story, lz_relation(i, false), LZ_BEARS_ON_NEVER)) {
            LZ_PUSH(watched, i);
        }
    }
    return directed;
}

static void receive(lz_thought *thought, void *state, lz_mail *mail)
{
    (void)thought;
    lz_chores *tasks = state;
    lz_directive directive;
    LZ_RECEIVE(mail, &directive);
    if (directive.status == LZ_STARTED) {
        LZ_PUSH(tasks, (lz_chore){directive, LZ_NONE, LZ_NONE});
        return;
    }
    for (uint32_t i = tasks->count; i-- > 0;) {
        lz_chore *each = &tasks->items[i];
        bool is_named = each->directive.ticket == directive.ticket;
        if (is_named && directive.status == LZ_SUCCEEDED && each->key != LZ_NONE) {
            each->directive.status = LZ_SUCCEEDED;
        } else if (is_named || (directive.status == LZ_CANCELLED &&
                                each->directive.ticket < directive.ticket)) {
            LZ_REMOVE(tasks, i);
        }
    }
}

static void report(lz_thought *thought, const lz_chore *own, uint32_t never)
{
    const lz_story *story = thought->story;
    lz_text reasons = {0};
    lz_text_printf(&reasons, "the plot '%s' calls for ", story->plot->name);
    lz_write_action(&reasons, story, &own->directive.action);
    if (never != LZ_NONE) {
        lz_text_add(&reasons, own->key != LZ_NONE ? "\ntakes another way" : "\nwaits");
        lz_text_add(&reasons, ", as the plain way would break ");
        lz_plot_write_never(&reasons, story, never);
    }
    uint32_t goal = own->goal.head;
    lz_thought_report(thought, LZ_DECIDER_DIRECTIVE, &(lz_ids){&goal, own->key != LZ_NONE},
                      &reasons);
    LZ_FREE(&reasons);
}

// Goes round the ways that fit, so that a try after a failure takes the next.
static bool take_another_way(const lz_plot *plot, lz_chore *own)
{
    for (uint32_t i = 0; i < plot->way_count; i++) {
        uint32_t way = (own->way + 1 + i) % plot->way_count;
        lz_bindings bindings = {0};
        if (lz_pattern_unify(&plot->ways[way].action, &own->directive.action, &bindings)) {
            own->way = way;
            own->goal = lz_pattern_fill(&plot->ways[way].goal, &bindings);
            return true;
        }
    }
    return false;
}

static void choose_way(lz_thought *thought, lz_chore *own)
{
    const lz_term *action = &own->directive.action;
    uint32_t never = lz_plot_breach(thought->story, &thought->view, action);
    if (never == LZ_NONE && own->key != LZ_NONE) {
        return;
    }
    own->is_plain = never == LZ_NONE;
    if (own->is_plain) {
        own->goal = (lz_term){thought->story->actions.items[action->head].goal};
        for (int i = 1; i < LZ_ARITY_MAX; i++) {
            own->goal.args[i - 1] = action->args[i];
        }
    }
    bool has_way = own->is_plain || take_another_way(thought->story->plot, own);
    own->key = has_way ? lz_thought_number(thought) : LZ_NONE;
    if (has_way || !own->is_waiting) {
        report(thought, own, never);
    }
    own->is_waiting = !has_way;
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    lz_chores *tasks = state;
    if (tasks->count == 0) {
        return;
    }
    lz_chore *own = &tasks->items[0];
    if (thought->tick < own->not_before) {
        lz_thought_wake_at(thought, own->not_before);
        return;
    }
    // Another way is played to its end, since it is what makes the step safe.
    if (own->directive.status == LZ_STARTED && (own->key == LZ_NONE || own->is_plain)) {
        choose_way(thought, own);
    }
    if (own->key != LZ_NONE) {
        uint32_t resources = thought->story->actions.items[own->directive.action.head].resources;
        LZ_PUSH(proposals, (lz_proposal){LZ_DECIDER_DIRECTIVE, own->key, LZ_RANK_DIRECTIVE,
                                         resources, own->goal});
    }
}

static void ended(lz_thought *thought, void *state, uint32_t key, lz_status status)
{
    lz_chores *tasks = state;
    if (tasks->count == 0 || tasks->items[0].key != key) {
        return;
    }
    lz_chore *own = &tasks->items[0];
    bool is_open = own->directive.status == LZ_STARTED;
    if (is_open && status == LZ_FAILED && ++own->tries < TRIES_MAX) {
        own->key = LZ_NONE;
        own->not_before = lz_thought_after(thought, PAUSE_MS);
        return;
    }
    if (is_open) {
        LZ_SEND(thought->outbox, LZ_MAIL_REPORT, LZ_NONE, thought->character->id,
                (lz_report){own->directive.ticket, status});
    }
    LZ_REMOVE(tasks, 0);
}

static void snapshot(const void *state, lz_words *words)
{
    const lz_chores *tasks = state;
    LZ_PUT_RECORDS(words, tasks);
}

static void restore(void *state, lz_reader *reader)
{
    lz_chores *tasks = state;
    LZ_READ_RECORDS(reader, tasks);
}

static void release(void *state)
{
    lz_chores *tasks = state;
    LZ_FREE(tasks);
}

const lz_decider lz_directive_decider = {
    .state_size = sizeof(lz_chores),
    .serves = serves,
    .receive = receive,
    .letters = LZ_LETTER(LZ_MAIL_DIRECTIVE),
    .think = think,
    .ended = ended,
    .snapshot = snapshot,
    .restore = restore,
    .release = release,
};
