// The goals that a character holds.
#include "mind/evidence.h"
#include "mind/want/wants.h"

#include <string.h>

// A plan is made over the named objects and this many members of crowds, the character included.
enum {
    CROWD_IN_A_PLAN = 8
};

const lz_want *lz_aim_want(const lz_thought *thought, const lz_aim *aim)
{
    return &thought->story->wants.items[thought->character->role->wants.items[aim->want]];
}

static const lz_ids *reach_of(const lz_thought *thought, const lz_aim *aim)
{
    return &thought->character->role->want_reach.items[aim->want];
}

bool lz_aim_holds(const lz_thought *thought, const lz_aim *aim)
{
    lz_bindings bindings = aim->bindings;
    return lz_match_first(&thought->view, &lz_aim_want(thought, aim)->goal, &bindings);
}

// Only the goal's own variables tell one aim from another.
static lz_aim aim_from(const lz_thought *thought, uint32_t want, const lz_bindings *bindings)
{
    lz_aim aim = {.want = want};
    const lz_condition *goal = &lz_aim_want(thought, &aim)->goal;
    uint32_t used = 1U << LZ_SELF;
    for (uint32_t i = 0; i < goal->count; i++) {
        used |= lz_pattern_variables(&goal->tests[i].pattern) | goal->tests[i].inputs;
    }
    for (uint32_t i = 0; i < LZ_VARIABLES_MAX; i++) {
        aim.bindings.values[i] = (used >> i & 1) != 0 ? bindings->values[i] : LZ_NOTHING;
    }
    return aim;
}

static void adopt(lz_thought *thought, lz_wants *wants, lz_aim aim)
{
    for (uint32_t i = 0; i < wants->aims.count; i++) {
        const lz_aim *held = &wants->aims.items[i];
        if (held->want == aim.want &&
            memcmp(&held->bindings, &aim.bindings, sizeof aim.bindings) == 0) {
            return;
        }
    }
    if (lz_aim_holds(thought, &aim)) {
        return;
    }
    if (wants->aims.count == LZ_AIMS_MAX) {
        lz_event_warn(thought->outbox, thought->character->id,
                      "a new goal was ignored, as a character holds at most %d", LZ_AIMS_MAX);
        return;
    }
    aim.number = lz_thought_number(thought);
    LZ_PUSH(&wants->aims, aim);
}

void lz_aims_update(lz_thought *thought, lz_wants *wants)
{
    for (uint32_t i = 0; i < wants->aims.count; i++) {
        lz_aim *aim = &wants->aims.items[i];
        if (lz_thought_noticed(thought, reach_of(thought, aim))) {
            aim->dropped = 0;
            wants->progress.stale |= aim == lz_aims_current(wants);
        }
    }
    const lz_ids *own = &thought->character->role->wants;
    lz_matches fresh = {0};
    for (uint32_t i = 0; i < own->count; i++) {
        const lz_want *want = &thought->story->wants.items[own->items[i]];
        if (!lz_thought_noticed(thought, &want->watches)) {
            continue;
        }
        lz_triggers_check(&wants->triggers, thought, i, &want->when, &fresh);
        for (uint32_t match = 0; match < fresh.count; match++) {
            adopt(thought, wants, aim_from(thought, i, &fresh.items[match]));
        }
    }
    LZ_FREE(&fresh);
}

lz_aim *lz_aims_pick(const lz_thought *thought, lz_wants *wants)
{
    for (uint32_t i = wants->aims.count; i-- > 0;) {
        if (lz_aim_holds(thought, &wants->aims.items[i])) {
            LZ_REMOVE(&wants->aims, i);
        }
    }
    lz_aim *best = NULL;
    for (uint32_t i = 0; i < wants->aims.count; i++) {
        lz_aim *aim = &wants->aims.items[i];
        if (!aim->dropped && (best == NULL || lz_aim_want(thought, aim)->priority >
                                                  lz_aim_want(thought, best)->priority)) {
            best = aim;
        }
    }
    return best;
}

lz_aim *lz_aims_current(lz_wants *wants)
{
    for (uint32_t i = 0; wants->progress.active && i < wants->aims.count; i++) {
        if (wants->aims.items[i].number == wants->progress.aim) {
            return &wants->aims.items[i];
        }
    }
    return NULL;
}

uint32_t lz_aim_ask(lz_thought *thought, const lz_aim *aim)
{
    const lz_story *story = thought->story;
    lz_evidence evidence = {0};
    for (uint32_t i = 0; i < LZ_VARIABLES_MAX; i++) {
        lz_evidence_about(&evidence, story, aim->bindings.values[i]);
    }
    lz_ids predicates = {0};
    const lz_ids *reach = reach_of(thought, aim);
    for (uint32_t i = 0; i < reach->count; i++) {
        if (story->predicates.items[reach->items[i]].kind == LZ_NONE) {
            LZ_PUSH(&predicates, reach->items[i]);
        }
    }
    lz_evidence_gather(&evidence, thought, &predicates, CROWD_IN_A_PLAN);
    lz_ids *objects = &evidence.crowd;
    for (uint32_t object = 0; object < story->named_objects; object++) {
        LZ_PUSH(objects, lz_object_value(object));
    }
    lz_ids_sort_unique(objects);

    lz_plan_request request = {lz_thought_number(thought),
                               thought->character->role->wants.items[aim->want], aim->bindings};
    lz_words *body =
        lz_mail_begin(thought->outbox, LZ_MAIL_PLAN_REQUEST, LZ_NONE, thought->character->id);
    lz_words_put_record(body, &request, sizeof request);
    lz_words_put_ids(body, objects);
    lz_words_put_terms(body, &evidence.facts);
    lz_mail_end(thought->outbox);
    LZ_FREE(&predicates);
    lz_evidence_free(&evidence);
    return request.ticket;
}
