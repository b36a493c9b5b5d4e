// The goals that a character holds.
#include "mind/planning.h"
#include "mind/want/wants.h"

#include <string.h>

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

uint32_t lz_want_variables(const lz_want *want)
{
    const lz_condition *goal = &want->goal;
    uint32_t used = 1U << LZ_SELF;
    for (uint32_t i = 0; i < goal->count; i++) {
        used |= lz_pattern_variables(&goal->tests[i].pattern) | goal->tests[i].inputs;
    }
    return used;
}

static lz_aim aim_from(const lz_thought *thought, uint32_t want, const lz_bindings *bindings)
{
    lz_aim aim = {.want = want};
    uint32_t used = lz_want_variables(lz_aim_want(thought, &aim));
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

static bool is_about_the_absent(const lz_thought *thought, const lz_aim *aim)
{
    const lz_standings *standings = thought->view.standings;
    for (uint32_t i = 0; standings != NULL && standings->count > 0 && i < LZ_VARIABLES_MAX; i++) {
        if (lz_is_absent(standings, lz_value_object(aim->bindings.values[i]))) {
            return true;
        }
    }
    return false;
}

bool lz_aims_forget(lz_wants *wants, const lz_ids *values)
{
    uint32_t before = wants->aims.count;
    for (uint32_t i = before; i-- > 0;) {
        bool names_one = false;
        for (uint32_t v = 0; v < LZ_VARIABLES_MAX && !names_one; v++) {
            lz_value value = wants->aims.items[i].bindings.values[v];
            names_one = value != LZ_NOTHING && lz_ids_find(values, value) != LZ_NONE;
        }
        if (names_one) {
            LZ_REMOVE(&wants->aims, i);
        }
    }
    return wants->aims.count < before;
}

lz_aim *lz_aims_pick(const lz_thought *thought, lz_wants *wants)
{
    for (uint32_t i = wants->aims.count; i-- > 0;) {
        if (lz_aim_holds(thought, &wants->aims.items[i]) ||
            is_about_the_absent(thought, &wants->aims.items[i])) {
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
    return lz_planning_ask(thought, thought->character->role->wants.items[aim->want],
                           &aim->bindings, reach_of(thought, aim));
}
