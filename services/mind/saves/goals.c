// A character's goals by name: its aims, what is done of its supertask, reactions still owed,
// and what a client has decided for it.
#include "mind/client/client.h"
#include "mind/handling.h"
#include "mind/reflex/reflexes.h"
#include "mind/saves/saves.h"
#include "mind/supertask/pursuit.h"
#include "mind/want/wants.h"
#include "story/writing.h"

#include <string.h>

static const lz_want *own_want(const lz_thought *thought, uint32_t index)
{
    return &thought->story->wants.items[thought->character->role->wants.items[index]];
}

static const lz_condition *write_want(const lz_thought *thought, uint32_t index, lz_text *out)
{
    const lz_want *want = own_want(thought, index);
    lz_write_condition(out, thought->story, &want->goal, &(lz_bindings){0});
    lz_write_clause(out, thought->story, "", &want->when);
    return &want->when;
}

static json_t *saved_aim(const lz_thought *thought, const lz_aim *aim)
{
    const lz_want *want = lz_aim_want(thought, aim);
    uint32_t variables = lz_want_variables(want);
    lz_text goal = {0};
    json_t *values = json_array();
    lz_write_condition(&goal, thought->story, &want->goal, &aim->bindings);
    for (uint32_t i = LZ_SELF + 1; i < LZ_VARIABLES_MAX; i++) {
        if ((variables >> i & 1) != 0) {
            json_array_append_new(values, lz_saved_value(thought->story, aim->bindings.values[i]));
        }
    }
    return json_pack("{sososb}", "goal", lz_saved_text(&goal), "values", values, "hopeless",
                     aim->hopeless != 0);
}

void lz_wants_save(const lz_thought *thought, const void *state, json_t *saved)
{
    const lz_wants *self = state;
    json_t *aims = json_array();
    for (uint32_t i = 0; i < self->aims.count; i++) {
        json_array_append_new(aims, saved_aim(thought, &self->aims.items[i]));
    }
    lz_saved_set(saved, "aims", aims);
    lz_saved_set(saved, "held", lz_triggers_save(thought, &self->triggers, write_want));
    if (thought->character->role->played && self->progress.active &&
        self->progress.key != LZ_NONE) {
        lz_saved_set(saved, "objective",
                     json_pack("{sIso}", "id", (json_int_t)self->progress.key, "action",
                               lz_saved_action(thought->story, &self->steps.items[0])));
    }
}

// Whether the aim's want, given these values in the order of its variables, has this goal.
static bool fits_want(const lz_thought *thought, lz_aim *aim, const lz_ids *values,
                      const char *goal)
{
    const lz_want *want = lz_aim_want(thought, aim);
    uint32_t variables = lz_want_variables(want);
    uint32_t used = 0;
    bool fits = true;
    aim->bindings = lz_thought_self(thought);
    for (uint32_t i = LZ_SELF + 1; i < want->scope.count; i++) {
        if ((variables >> i & 1) != 0 && used++ < values->count) {
            uint32_t kind = want->scope.items[i].kind;
            lz_value value = values->items[used - 1];
            aim->bindings.values[i] = value;
            fits &= kind == LZ_NONE || value == LZ_NOTHING ||
                    lz_story_is_a(thought->story, value, kind);
        }
    }
    lz_text text = {0};
    lz_write_condition(&text, thought->story, &want->goal, &aim->bindings);
    fits &= used == values->count && strcmp(lz_text_string(&text), goal) == 0;
    LZ_FREE(&text);
    return fits;
}

static void load_aim(lz_thought *thought, lz_wants *self, lz_loading *loading, const json_t *saved)
{
    const json_t *given = json_object_get(saved, "values");
    const char *goal = lz_load_text(saved, "goal");
    lz_value room[LZ_VARIABLES_MAX];
    lz_ids values = {room};
    for (; values.count < json_array_size(given) && values.count < LZ_VARIABLES_MAX;
         values.count++) {
        if (!lz_load_value(loading, "goals", json_array_get(given, values.count),
                           &room[values.count])) {
            return;
        }
    }
    lz_aim aim = {.hopeless = json_is_true(json_object_get(saved, "hopeless"))};
    for (; aim.want < thought->character->role->wants.count; aim.want++) {
        if (fits_want(thought, &aim, &values, goal)) {
            aim.number = lz_thought_number(thought);
            LZ_PUSH(&self->aims, aim);
            return;
        }
    }
    lz_loading_drop(loading, "goals", "the character has no want for %s", goal);
}

void lz_wants_load(lz_thought *thought, void *state, lz_loading *loading, const json_t *saved)
{
    lz_wants *self = state;
    const json_t *aims = json_object_get(saved, "aims");
    const json_t *objective = json_object_get(saved, "objective");
    for (size_t i = 0; i < json_array_size(aims) && i < LZ_AIMS_MAX; i++) {
        load_aim(thought, self, loading, json_array_get(aims, i));
    }
    lz_triggers_load(thought, &self->triggers, thought->character->role->wants.count, write_want,
                     json_object_get(saved, "held"));
    uint32_t id = thought->character->id;
    lz_event event = {LZ_EVENT_OBJECTIVE, id, lz_load_count(objective, "id"), LZ_CANCELLED};
    if (lz_load_action(loading, NULL, json_object_get(objective, "action"), &event.term)) {
        lz_event_send(thought->outbox, id, &event);
    }
}

static json_t *saved_behavior(const lz_thought *thought, uint32_t behavior)
{
    lz_term goal =
        lz_pursuit_fill(thought, &lz_thought_supertask(thought)->behaviors.items[behavior].goal);
    return lz_saved_goal(thought->story, &goal);
}

// Only what the game has made differ from the role is kept, so that the rest follows an edit.
static void save_calling(const lz_thought *thought, json_t *saved)
{
    const lz_story *story = thought->story;
    const lz_role *own = thought->character->role;
    const lz_role *written = &story->roles.items[own->index];
    lz_bindings self = lz_thought_self(thought);
    lz_term call = lz_pattern_fill(&own->pursues, &self);
    lz_term written_call = lz_pattern_fill(&written->pursues, &self);
    if (!lz_term_equal(&call, &written_call)) {
        json_object_set_new(saved, "pursues",
                            json_string(call.head != LZ_NONE
                                            ? story->supertasks.items[call.head].signature.name
                                            : ""));
        json_object_set_new(saved, "args", lz_saved_values(story, call.args, own->pursues.count));
    }
    bool is_same = own->persona.count == written->persona.count;
    json_t *persona = json_array();
    for (uint32_t i = 0; i < own->persona.count; i++) {
        is_same = is_same && own->persona.items[i] == written->persona.items[i];
        json_array_append_new(
            persona, json_string(story->goals.items[own->persona.items[i]].signature.name));
    }
    if (!is_same) {
        json_object_set(saved, "persona", persona);
    }
    json_decref(persona);
}

static bool load_call(lz_loading *loading, const lz_signature *signature, const json_t *args,
                      lz_pattern *call)
{
    bool fits = json_array_size(args) == signature->arity;
    for (call->count = 0; fits && call->count < signature->arity; call->count++) {
        lz_operand *operand = &call->args[call->count];
        operand->kind = LZ_OPERAND_CONSTANT;
        fits = lz_load_value(loading, NULL, json_array_get(args, call->count), &operand->value) &&
               lz_story_is_a(loading->story, operand->value, signature->kinds[call->count]);
    }
    return fits;
}

static void load_supertask(lz_thought *thought, lz_loading *loading, const json_t *saved)
{
    const char *name = lz_load_text(saved, "pursues");
    lz_role *role = lz_handling_role(thought->character);
    for (uint32_t i = 0; i < role->callings.count; i++) {
        lz_pattern call = {role->callings.items[i].supertask};
        const lz_signature *signature = &thought->story->supertasks.items[call.head].signature;
        if (strcmp(signature->name, name) == 0 &&
            load_call(loading, signature, json_object_get(saved, "args"), &call)) {
            lz_role_pursue(role, &call);
            return;
        }
    }
    if (name[0] == '\0') {
        lz_role_pursue(role, &(lz_pattern){LZ_NONE});
    } else {
        lz_loading_drop(loading, "supertasks",
                        "the one that the game chose no longer fits the role");
    }
}

static void load_persona(lz_thought *thought, const json_t *names)
{
    lz_ids *persona = &lz_handling_role(thought->character)->persona;
    persona->count = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        for (uint32_t goal = 0; name != NULL && goal < thought->story->goals.count; goal++) {
            if (strcmp(thought->story->goals.items[goal].signature.name, name) == 0) {
                LZ_PUSH(persona, goal);
            }
        }
    }
}

void lz_pursuit_save(const lz_thought *thought, const void *state, json_t *saved)
{
    save_calling(thought, saved);
    const lz_pursuit *self = state;
    json_t *finished = json_array();
    for (uint32_t i = 0; i < self->choices.count; i++) {
        if (self->choices.items[i].finished) {
            json_array_append_new(finished,
                                  saved_behavior(thought, self->choices.items[i].behavior));
        }
    }
    lz_saved_set(saved, "finished", finished);
}

// It argues again and chooses anew. A behaviour that it had finished stays so if it is chosen.
void lz_pursuit_load(lz_thought *thought, void *state, lz_loading *loading, const json_t *saved)
{
    if (json_object_get(saved, "pursues") != NULL) {
        load_supertask(thought, loading, saved);
    }
    if (json_object_get(saved, "persona") != NULL) {
        load_persona(thought, json_object_get(saved, "persona"));
    }
    lz_pursuit *self = state;
    const json_t *finished = json_object_get(saved, "finished");
    for (uint32_t i = 0; i < lz_thought_supertask(thought)->behaviors.count; i++) {
        json_t *goal = saved_behavior(thought, i);
        bool is_finished = false;
        for (size_t each = 0; each < json_array_size(finished); each++) {
            is_finished |= json_equal(goal, json_array_get(finished, each)) != 0;
        }
        if (is_finished) {
            LZ_PUSH(&self->choices, (lz_choice){i, lz_thought_number(thought), true});
        }
        json_decref(goal);
    }
}

static json_t *saved_proposals(const lz_story *story, const lz_proposals *proposals)
{
    json_t *goals = json_array();
    for (uint32_t i = 0; i < proposals->count; i++) {
        json_array_append_new(goals, lz_saved_goal(story, &proposals->items[i].goal));
    }
    return goals;
}

static const lz_reflex *own_reflex(const lz_thought *thought, uint32_t index)
{
    return &thought->story->reflexes.items[thought->character->role->reflexes.items[index]];
}

static const lz_condition *write_reflex(const lz_thought *thought, uint32_t index, lz_text *out)
{
    const lz_reflex *reflex = own_reflex(thought, index);
    lz_write_clause(out, thought->story,
                    thought->story->goals.items[reflex->goal.head].signature.name, &reflex->when);
    return &reflex->when;
}

void lz_reflexes_save(const lz_thought *thought, const void *state, json_t *saved)
{
    const lz_reflexes *self = state;
    lz_saved_set(saved, "owed", saved_proposals(thought->story, &self->reactions));
    lz_saved_set(saved, "held", lz_triggers_save(thought, &self->triggers, write_reflex));
}

static void load_reaction(lz_thought *thought, lz_reflexes *self, lz_loading *loading,
                          const lz_term *goal)
{
    for (uint32_t i = 0; i < thought->character->role->reflexes.count; i++) {
        const lz_reflex *reflex = own_reflex(thought, i);
        if (reflex->goal.head == goal->head) {
            uint32_t key = lz_thought_number(thought);
            LZ_PUSH(&self->reactions, (lz_proposal){LZ_DECIDER_REFLEX, key, LZ_RANK_REFLEX,
                                                    reflex->resources, *goal});
            return;
        }
    }
    lz_loading_drop(loading, "reactions", "the character has no reflex '%s'",
                    thought->story->goals.items[goal->head].signature.name);
}

void lz_reflexes_load(lz_thought *thought, void *state, lz_loading *loading, const json_t *saved)
{
    lz_reflexes *self = state;
    const json_t *owed = json_object_get(saved, "owed");
    for (size_t i = 0; i < json_array_size(owed); i++) {
        lz_term goal;
        if (lz_load_goal(loading, "reactions", json_array_get(owed, i), &goal)) {
            load_reaction(thought, self, loading, &goal);
        }
    }
    lz_triggers_load(thought, &self->triggers, thought->character->role->reflexes.count,
                     write_reflex, json_object_get(saved, "held"));
}

void lz_handlers_save(const lz_thought *thought, const void *state, json_t *saved)
{
    lz_saved_set(saved, "owed", saved_proposals(thought->story, state));
}

void lz_handlers_load(lz_thought *thought, void *state, lz_loading *loading, const json_t *saved)
{
    lz_proposals *waiting = state;
    const json_t *owed = json_object_get(saved, "owed");
    for (size_t i = 0; i < json_array_size(owed); i++) {
        lz_term goal;
        if (lz_load_goal(loading, "reactions", json_array_get(owed, i), &goal)) {
            uint32_t key = lz_thought_number(thought);
            LZ_PUSH(waiting,
                    (lz_proposal){LZ_DECIDER_HANDLER, key, LZ_RANK_REFLEX, LZ_ASIDE, goal});
        }
    }
}

void lz_client_save(const lz_thought *thought, const void *state, json_t *saved)
{
    const lz_client_state *self = state;
    lz_proposals proposals = {(lz_proposal *)self->proposals, self->count};
    lz_saved_set(saved, "deadline_ms", json_integer(self->deadline_ms));
    lz_saved_set(saved, "question", json_integer(self->question));
    lz_saved_set(saved, "goals", saved_proposals(thought->story, &proposals));
}

// It goes on with the client's goals, and asks the client afresh.
void lz_client_load(lz_thought *thought, void *state, lz_loading *loading, const json_t *saved)
{
    lz_client_state *self = state;
    const json_t *goals = json_object_get(saved, "goals");
    *self = (lz_client_state){lz_load_count(saved, "deadline_ms"), lz_load_count(saved, "question"),
                              .due = thought->tick, .cause = LZ_ASKED_FIRST};
    for (size_t i = 0; i < json_array_size(goals) && i < LZ_ADVISED_GOALS_MAX; i++) {
        lz_term goal;
        if (lz_load_goal(loading, "goals", json_array_get(goals, i), &goal)) {
            self->proposals[self->count++] = lz_thought_aim(thought, LZ_DECIDER_CLIENT, &goal);
        }
    }
}
