#include "planner/search/space.h"

#include "base/hash.h"

#include <string.h>

enum {
    FIRST_SLOTS = 128,
    BYTES_FOR_NODE = 80,
    STEPS_TO_STORE = 16,
};

static void rehash(lz_search_space *space, uint32_t size)
{
    space->slots.count = 0;
    LZ_RESIZE(&space->slots, size);
    for (uint32_t i = 0; i < space->nodes.count; i++) {
        uint32_t at = space->nodes.items[i].hash & (size - 1);
        while (space->slots.items[at] != 0) {
            at = (at + 1) & (size - 1);
        }
        space->slots.items[at] = i + 1;
    }
}

// Returns the node for the spare state, which becomes `fresh` if the state is new.
static uint32_t store_spare(lz_search_space *space, lz_search_node fresh)
{
    size_t size = space->model->state_words * sizeof(uint64_t);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < space->model->state_words; i++) {
        hash = ((hash >> 32 | hash << 32) ^ space->spare[i]) * 0x9e3779b97f4a7c15U;
    }
    fresh.hash = (uint32_t)lz_hash_mix(hash);
    uint32_t mask = space->slots.count - 1;
    uint32_t at = fresh.hash & mask;
    for (; space->slots.items[at] != 0; at = (at + 1) & mask) {
        uint32_t node = space->slots.items[at] - 1;
        if (space->nodes.items[node].hash == fresh.hash &&
            memcmp(space->states.items[node], space->spare, size) == 0) {
            return node;
        }
    }
    LZ_PUSH(&space->nodes, fresh);
    LZ_PUSH(&space->states, space->spare);
    space->spare = lz_arena_alloc(space->arena, size);
    space->budget->bytes -= (int64_t)size + BYTES_FOR_NODE;
    space->slots.items[at] = space->nodes.count;
    if (space->nodes.count > space->slots.count / 2) {
        rehash(space, space->slots.count * 2);
    }
    return space->nodes.count - 1;
}

lz_search_space lz_search_space_make(const lz_model *model, const uint64_t *start, lz_arena *arena,
                                     lz_plan_budget *budget)
{
    lz_search_space space = {.model = model, .budget = budget, .arena = arena};
    space.stepper = lz_model_stepper_make(model, arena);
    space.spare = lz_arena_copy(arena, start, model->state_words * sizeof *start);
    LZ_RESERVE(&space.nodes, FIRST_SLOTS / 4);
    LZ_RESERVE(&space.states, FIRST_SLOTS / 4);
    rehash(&space, FIRST_SLOTS);
    store_spare(&space, (lz_search_node){.parent = LZ_NONE, .estimate = LZ_SEARCH_UNKNOWN});
    return space;
}

uint32_t lz_search_space_step(lz_search_space *space, uint32_t node, uint32_t action,
                              bool *improved)
{
    space->budget->steps -= space->stepper.work + STEPS_TO_STORE;
    lz_amount cost =
        lz_model_step(&space->stepper, action, space->states.items[node], space->spare);
    const lz_search_node *parent = &space->nodes.items[node];
    lz_search_node way = {.parent = node,
                          .action = action,
                          .length = parent->length + 1,
                          .cost = lz_amount_add(parent->cost, cost),
                          .estimate = LZ_SEARCH_UNKNOWN};
    if (way.cost == LZ_AMOUNT_UNDEFINED) {
        return LZ_NONE;
    }
    uint32_t known = space->nodes.count;
    uint32_t reached = store_spare(space, way);
    lz_search_node *old = &space->nodes.items[reached];
    bool is_better = space->by_cost ? way.cost < old->cost : way.length < old->length;
    if (is_better) {
        way.hash = old->hash;
        way.estimate = old->estimate;
        *old = way;
    }
    if (improved != NULL) {
        *improved = is_better || reached == known;
    }
    return reached;
}

// Files each action under the positive need that has the fewest so far.
static void file_actions(lz_search_space *space)
{
    const lz_model *model = space->model;
    uint32_t lists = model->proposition_count + 1;
    uint32_t *sizes = LZ_NEW(space->arena, uint32_t, lists);
    space->first_filed = LZ_NEW(space->arena, uint32_t, lists);
    space->next_filed = LZ_NEW(space->arena, uint32_t, model->action_count);
    memset(space->first_filed, 0xff, lists * sizeof(uint32_t));
    for (uint32_t action = model->action_count; action-- > 0;) {
        lz_model_range range = model->operators.items[action].needs;
        const uint32_t *needs = lz_model_literals(model, range);
        uint32_t best = lists - 1;
        for (uint32_t i = 0; i < range.count; i++) {
            if (needs[i] % 2 == 0 && (best == lists - 1 || sizes[needs[i] / 2] < sizes[best])) {
                best = needs[i] / 2;
            }
        }
        sizes[best]++;
        space->next_filed[action] = space->first_filed[best];
        space->first_filed[best] = action;
    }
}

static void try_filed(lz_search_space *space, const uint64_t *state, uint32_t list, lz_ids *actions)
{
    const lz_model *model = space->model;
    for (uint32_t action = space->first_filed[list]; action != LZ_NONE;
         action = space->next_filed[action]) {
        space->budget->steps--;
        if (lz_model_all_hold(model, state, model->operators.items[action].needs)) {
            LZ_PUSH(actions, action);
        }
    }
}

void lz_search_space_actions(lz_search_space *space, uint32_t node, lz_ids *actions)
{
    if (space->first_filed == NULL) {
        file_actions(space);
    }
    const uint64_t *state = space->states.items[node];
    actions->count = 0;
    for (uint32_t word = 0; word < lz_model_bit_words(space->model); word++) {
        for (uint64_t bits = state[word]; bits != 0; bits &= bits - 1) {
            try_filed(space, state, word * 64 + (uint32_t)__builtin_ctzll(bits), actions);
        }
    }
    try_filed(space, state, space->model->proposition_count, actions);
}

void lz_search_space_path(const lz_search_space *space, uint32_t node, lz_ids *actions)
{
    // A node's `length` may be stale, since an ancestor can have found a better way.
    uint32_t length = 0;
    for (uint32_t at = node; at != 0; at = space->nodes.items[at].parent) {
        length++;
    }
    LZ_RESIZE(actions, length);
    for (uint32_t at = node; at != 0; at = space->nodes.items[at].parent) {
        actions->items[--length] = space->nodes.items[at].action;
    }
}

void lz_search_space_free(lz_search_space *space)
{
    LZ_FREE(&space->nodes);
    LZ_FREE(&space->states);
    LZ_FREE(&space->slots);
}
