// All that is on one character's mind, for the `mind` request.
#include "mind/beliefs.h"
#include "mind/memory/memory.h"
#include "mind/supertask/pursuit.h"
#include "mind/testimony/hearing.h"
#include "mind/want/wants.h"

static json_t *describe_resources(const lz_story *story, uint32_t resources)
{
    json_t *names = json_array();
    for (uint32_t bit = 0; bit < lz_symbols_count(&story->resources); bit++) {
        if ((resources >> bit & 1) != 0 && resources != LZ_WHOLE_CHARACTER) {
            json_array_append_new(names, json_string(lz_symbols_name(&story->resources, bit)));
        }
    }
    return names;
}

static json_t *describe_proposal(lz_hearing *hearing, const lz_proposal *proposal,
                                 const char *state)
{
    const lz_proposal *rival = lz_hearing_rival(hearing, proposal);
    lz_step *root = lz_step_root(&hearing->inquiry->arena);
    lz_hearing_tell_proposal(hearing, proposal, root);
    return json_pack(
        "{ss ss ss ss so sb ss* so}", "goal", lz_hearing_say(hearing, proposal), "decider",
        proposal->decider != LZ_NONE ? lz_decider_name(proposal->decider) : "joint", "rank",
        lz_rank_name(proposal->rank), "state", state, "resources",
        describe_resources(hearing->thought.story, proposal->resources), "whole",
        proposal->resources == LZ_WHOLE_CHARACTER, "rival",
        rival != NULL ? lz_hearing_say(hearing, rival) : NULL, "steps", lz_steps_describe(root));
}

static json_t *describe_intentions(lz_hearing *hearing)
{
    const lz_character *character = hearing->thought.character;
    json_t *list = json_array();
    lz_ids listed = {0};
    for (uint32_t i = 0; i < hearing->proposals.count; i++) {
        const lz_proposal *proposal = &hearing->proposals.items[i];
        const lz_intention *held = lz_hearing_intention(hearing, proposal->key);
        const char *state = held != NULL ? (held->stopping ? "stopping" : "running")
                            : lz_hearing_rival(hearing, proposal) != NULL ? "held_back"
                            : lz_thought_is_played(&hearing->thought)     ? "offered"
                                                                          : "waiting";
        json_array_append_new(list, describe_proposal(hearing, proposal, state));
        LZ_PUSH(&listed, proposal->key);
    }
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        const lz_proposal *leaving = &character->intentions.items[i].proposal;
        if (lz_ids_find(&listed, leaving->key) == LZ_NONE) {
            json_array_append_new(list, describe_proposal(hearing, leaving, "stopping"));
        }
    }
    LZ_FREE(&listed);
    return list;
}

static json_t *describe_assumption(lz_hearing *hearing, const lz_pursuit *pursuit, uint32_t index)
{
    const lz_supertask *supertask = lz_thought_supertask(&hearing->thought);
    lz_term claim = lz_pursuit_fill(&hearing->thought, &supertask->assumptions.items[index]);
    lz_step *root = lz_step_root(&hearing->inquiry->arena);
    json_t *behaviors = json_array();
    for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
        const lz_behavior *behavior = &supertask->behaviors.items[i];
        lz_term goal = lz_pursuit_fill(&hearing->thought, &behavior->goal);
        if ((behavior->assumptions >> index & 1) != 0) {
            json_array_append_new(behaviors, json_string(lz_say_goal(hearing->inquiry, &goal)));
            root->span = behavior->span;
        }
    }
    lz_hearing_argue(hearing, index, LZ_TELL_ALL, root);
    return json_pack("{ss ss so so}", "claim", lz_say_fact(hearing->inquiry, &claim), "verdict",
                     (pursuit->yes >> index & 1) != 0  ? "yes"
                     : (pursuit->no >> index & 1) != 0 ? "no"
                                                       : "undecided",
                     "behaviors", behaviors, "steps", lz_steps_describe(root));
}

static json_t *describe_assumptions(lz_hearing *hearing)
{
    const lz_pursuit *pursuit = hearing->thought.character->states[LZ_DECIDER_SUPERTASK];
    json_t *list = json_array();
    for (uint32_t i = 0;
         pursuit != NULL && i < lz_thought_supertask(&hearing->thought)->assumptions.count; i++) {
        json_array_append_new(list, describe_assumption(hearing, pursuit, i));
    }
    return list;
}

static json_t *describe_goals(lz_hearing *hearing, lz_wants *wants)
{
    json_t *list = json_array();
    for (uint32_t i = 0; wants != NULL && i < wants->aims.count; i++) {
        const lz_aim *aim = &wants->aims.items[i];
        const lz_want *want = lz_aim_want(&hearing->thought, aim);
        const char *state = aim->dropped                        ? "set_aside"
                            : aim != lz_aims_current(wants)     ? "waiting"
                            : wants->progress.ticket != LZ_NONE ? "planning"
                                                                : "pursued";
        json_array_append_new(
            list,
            json_pack("{ss sI ss ss* sI}", "goal",
                      lz_say_condition(hearing->inquiry, &want->goal, &aim->bindings), "priority",
                      (json_int_t)want->priority, "state", state, "file", want->span.source->label,
                      "line", (json_int_t)lz_span_line(want->span)));
    }
    return list;
}

static json_t *describe_plan(lz_hearing *hearing, const lz_wants *wants)
{
    const lz_memory *memory = hearing->thought.character->states[LZ_DECIDER_MEMORY];
    const lz_terms *steps = wants != NULL && wants->steps.count > 0 ? &wants->steps
                            : memory != NULL                        ? &memory->steps
                                                                    : NULL;
    json_t *list = json_array();
    for (uint32_t i = 0; steps != NULL && i < steps->count; i++) {
        json_array_append_new(list, json_string(lz_say_action(hearing->inquiry, &steps->items[i])));
    }
    return list;
}

json_t *lz_mind_portray(lz_inquiry *inquiry, void *actor)
{
    lz_hearing hearing;
    lz_hearing_open(&hearing, inquiry, actor);
    lz_hearing_weigh(&hearing);
    lz_wants *wants = hearing.thought.character->states[LZ_DECIDER_WANT];
    json_t *reply = lz_beliefs_describe(inquiry->story, hearing.thought.character);
    json_object_update_new(reply, lz_memory_describe(&hearing.thought));
    json_object_update_new(
        reply, json_pack("{so so so so}", "intentions", describe_intentions(&hearing),
                         "assumptions", describe_assumptions(&hearing), "goals",
                         describe_goals(&hearing, wants), "plan", describe_plan(&hearing, wants)));
    lz_hearing_close(&hearing);
    return reply;
}
