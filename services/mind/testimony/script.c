// A script answers with its state, and with the beliefs that its last call read.
#include "mind/script/machine.h"
#include "mind/switch/switch.h"
#include "mind/testimony/hearing.h"

#include <string.h>

enum {
    READS_TOLD = 8
};

static void tell_reads(lz_hearing *hearing, const lz_machine *machine, lz_step *under)
{
    const lz_ids *scripted = &hearing->thought.story->psyches->scripted;
    uint32_t told = 0;
    for (uint32_t i = 0; i < scripted->count; i++) {
        uint32_t bit = scripted->items[i] % 64;
        if ((machine->reads[bit / 32] >> bit % 32 & 1) == 0) {
            continue;
        }
        lz_term any = {lz_relation(scripted->items[i], false)};
        for (lz_walk walk = lz_view_walk(&hearing->thought.view, &any);
             told < READS_TOLD && lz_walk_next(&walk);) {
            told += lz_explain_belief(hearing->inquiry, &walk.entry.fact, under) != NULL;
        }
    }
}

static void tell_script(lz_hearing *hearing, const lz_machine *machine, uint32_t index,
                        lz_step *step)
{
    const lz_script_name *script = &lz_thought_psyche(&hearing->thought)->scripts.items[index];
    step->span = script->span;
    lz_step_extend(step, "%s's script %s", hearing->inquiry->who, script->name);
    if (machine->state[0] != '\0') {
        lz_step_extend(step, ", in the state '%s' since tick %u,", machine->state,
                       machine->entered);
    }
    tell_reads(hearing, machine, step);
}

static void why(lz_hearing *hearing, void *state, const lz_proposal *proposal, lz_step *step)
{
    const lz_machines *all = state;
    for (uint32_t i = 0; i < all->count; i++) {
        for (uint32_t goal = 0; goal < all->items[i].count; goal++) {
            if (all->items[i].proposals[goal].key == proposal->key) {
                tell_script(hearing, &all->items[i], i, step);
                lz_step_extend(step, " asked for %s", lz_hearing_say(hearing, proposal));
            }
        }
    }
}

// A script can ask only for what it names.
static bool could_ask(lz_hearing *hearing, const lz_wish *wish)
{
    const lz_story *story = hearing->thought.story;
    for (uint32_t goal = 0; goal < story->goals.count; goal++) {
        for (uint32_t i = 0; i < story->psyches->script_files.count; i++) {
            if (strstr(story->psyches->script_files.items[i].source->text,
                       story->goals.items[goal].signature.name) != NULL &&
                lz_wish_is_served(hearing->inquiry, wish, &(lz_term){goal})) {
                return true;
            }
        }
    }
    return false;
}

static void why_not(lz_hearing *hearing, void *state, const lz_wish *wish, lz_step *under)
{
    const lz_machines *all = state;
    for (uint32_t i = 0; i < all->count && could_ask(hearing, wish); i++) {
        const lz_machine *machine = &all->items[i];
        bool is_on = lz_switch_allows_script(&hearing->thought, i);
        lz_step *step = lz_step_reason(under, is_on ? LZ_REASON_NOT_CHOSEN : LZ_REASON_SWITCHED_OFF,
                                       (lz_span){0}, "%s", "");
        tell_script(hearing, machine, i, step);
        lz_step_extend(step, " %s",
                       !is_on                ? "is switched off by a 'decides by' line"
                       : machine->count == 0 ? "asks for nothing"
                                             : "asks for ");
        for (uint32_t goal = 0; goal < machine->count; goal++) {
            lz_step_extend(step, "%s%s", goal > 0 ? " and " : "",
                           lz_hearing_say(hearing, &machine->proposals[goal]));
        }
    }
}

const lz_testifier lz_script_testifier = {why, why_not};
