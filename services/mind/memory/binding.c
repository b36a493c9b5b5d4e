// Finds the arguments that memory leaves open, from what an action needs.
#include "mind/memory/memory.h"

enum {
    TRIALS_MAX = 256
};

typedef struct binder {
    const lz_thought *thought;
    const lz_action *action;
    lz_action_filter *accept;
    void *context;
    uint32_t turn;
    uint32_t trials;
    uint32_t found;
    lz_bindings result;
} binder;

static void try_action(binder *self, lz_bindings bindings)
{
    const lz_view *view = &self->thought->view;
    const lz_signature *signature = &self->action->signature;
    for (uint32_t i = 0; i < signature->arity; i++) {
        if (!lz_story_is_a(self->thought->story, bindings.values[i], signature->kinds[i])) {
            return;
        }
    }
    if (lz_match_first(view, &self->action->needs, &bindings) &&
        lz_match_first(view, &self->action->succeeds_if, &bindings) &&
        (self->accept == NULL || self->accept(self->context, &bindings))) {
        self->found++;
        self->result = bindings;
    }
}

// A parameter that no needed fact names ranges over the named objects of its kind.
static bool fill_parameters(void *context, const lz_bindings *bindings)
{
    binder *self = context;
    const lz_story *story = self->thought->story;
    const lz_signature *signature = &self->action->signature;
    uint32_t open = 0;
    while (open < signature->arity && bindings->values[open] != LZ_NOTHING) {
        open++;
    }
    if (open == signature->arity) {
        try_action(self, *bindings);
    } else {
        lz_term wanted = {lz_relation(story->kinds.items[signature->kinds[open]].predicate, false)};
        lz_bindings filled = *bindings;
        bool more = true;
        for (lz_walk walk = lz_store_walk(&story->fixed_named, &wanted);
             more && lz_walk_next(&walk);) {
            filled.values[open] = walk.entry.fact.args[0];
            more = fill_parameters(self, &filled);
        }
    }
    return self->found <= self->turn && ++self->trials < TRIALS_MAX;
}

bool lz_bind_action(const lz_thought *thought, uint32_t action, uint32_t turn,
                    lz_bindings *bindings, lz_action_filter *accept, void *context)
{
    binder self = {thought, &thought->story->actions.items[action], accept, context, turn};
    lz_match_each(&thought->view, &self.action->needs, bindings, fill_parameters, &self);
    if (self.found > 0 && self.found <= turn) {
        return lz_bind_action(thought, action, turn % self.found, bindings, accept, context);
    }
    if (self.found > 0) {
        *bindings = self.result;
    }
    return self.found > 0;
}

lz_term lz_bound_action(const lz_story *story, uint32_t action, const lz_bindings *bindings)
{
    lz_term call = {action};
    for (uint32_t i = 0; i < story->actions.items[action].signature.arity; i++) {
        call.args[i] = bindings->values[i];
    }
    return call;
}
