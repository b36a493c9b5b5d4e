// Handlers: a belief arrives and is used up, and the character answers it as an aside, which stops
// nothing that it was doing. The same belief may then come again.
#include "mind/beliefs.h"
#include "mind/decider.h"
#include "story/writing.h"

enum {
    WAITING_MAX = 8 // Beyond these, a character lets things go unanswered.
};

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    (void)role;
    (void)watched;
    return story->life.handlers.count > 0;
}

static void queue_answer(lz_thought *thought, lz_proposals *waiting, const lz_term *belief,
                         const lz_term *goal)
{
    uint32_t key = lz_thought_number(thought);
    LZ_PUSH(waiting, (lz_proposal){LZ_DECIDER_HANDLER, key, LZ_RANK_REFLEX, LZ_ASIDE, *goal});
    uint32_t chosen = goal->head;
    lz_text reason = {0};
    lz_text_add(&reason, "answers ");
    lz_write_fact(&reason, thought->story, belief);
    lz_thought_report(thought, LZ_DECIDER_HANDLER, &(lz_ids){&chosen, 1}, &reason);
    LZ_FREE(&reason);
}

static void handle(lz_thought *thought, lz_proposals *waiting, const lz_handler *handler)
{
    lz_test test = {LZ_TEST_PRESENT, handler->belief};
    lz_condition condition = {&test, 1};
    lz_bindings self = lz_thought_self(thought);
    for (lz_bindings bindings = self; lz_match_first(&thought->view, &condition, &bindings);
         bindings = self) {
        lz_term belief = lz_pattern_fill(&handler->belief, &bindings);
        lz_term goal = lz_pattern_fill(&handler->goal, &bindings);
        lz_beliefs_change(thought, &(lz_change){belief, false}, LZ_ORIGIN_SELF, LZ_NOTHING);
        if (waiting->count < WAITING_MAX && !lz_thought_is_played(thought)) {
            queue_answer(thought, waiting, &belief, &goal);
        }
    }
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    lz_proposals *waiting = state;
    const lz_life *life = &thought->story->life;
    for (uint32_t i = 0; i < life->handlers.count; i++) {
        uint32_t predicate = lz_relation_predicate(life->handlers.items[i].belief.head);
        if (lz_thought_noticed(thought, &(lz_ids){&predicate, 1})) {
            handle(thought, waiting, &life->handlers.items[i]);
        }
    }
    if (waiting->count > 0) {
        LZ_PUSH(proposals, waiting->items[0]);
    }
}

static void ended(lz_thought *thought, void *state, uint32_t key, lz_status status)
{
    (void)thought;
    (void)status;
    lz_proposals *waiting = state;
    if (waiting->count > 0 && waiting->items[0].key == key) {
        LZ_REMOVE(waiting, 0);
    }
}

static void snapshot(const void *state, lz_words *words)
{
    LZ_PUT_RECORDS(words, (const lz_proposals *)state);
}

static void restore(void *state, lz_reader *reader)
{
    LZ_READ_RECORDS(reader, (lz_proposals *)state);
}

static void release(void *state)
{
    LZ_FREE((lz_proposals *)state);
}

const lz_decider lz_handler_decider = {sizeof(lz_proposals), serves,
                                       .think = think,       .ended = ended,
                                       .snapshot = snapshot, .restore = restore,
                                       .release = release};
