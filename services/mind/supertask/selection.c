#include "mind/supertask/selection.h"

void lz_persona_order(const lz_supertask *supertask, const lz_ids *persona,
                      uint32_t order[LZ_BEHAVIORS_MAX])
{
    uint32_t placed = 0;
    uint32_t count = 0;
    for (uint32_t rank = 0; rank <= persona->count; rank++) {
        for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
            bool is_next = rank == persona->count ||
                           supertask->behaviors.items[i].goal.head == persona->items[rank];
            if (is_next && (placed >> i & 1) == 0) {
                placed |= 1U << i;
                order[count++] = i;
            }
        }
    }
}

// Tries each behaviour in before it tries it out, so the first of the largest sets is the best.
static uint32_t largest_set(const lz_supertask *supertask, const uint32_t *order, uint32_t open)
{
    if (open == 0) {
        return 0;
    }
    while ((open >> *order & 1) == 0) {
        order++;
    }
    uint32_t self = 1U << *order;
    uint32_t rivals = supertask->behaviors.items[*order].incompatible & open;
    uint32_t with = self | largest_set(supertask, order + 1, open & ~self & ~rivals);
    uint32_t without = rivals != 0 ? largest_set(supertask, order + 1, open & ~self) : 0;
    return __builtin_popcount(without) > __builtin_popcount(with) ? without : with;
}

lz_selection lz_select(const lz_supertask *supertask, const uint32_t order[LZ_BEHAVIORS_MAX],
                       uint32_t yes, uint32_t no)
{
    uint32_t certain = 0;
    uint32_t possible = 0;
    for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
        uint32_t assumptions = supertask->behaviors.items[i].assumptions;
        certain |= (uint32_t)((assumptions & ~yes) == 0) << i;
        possible |= (uint32_t)((assumptions & no) == 0) << i;
    }
    uint32_t candidates = certain != 0 ? certain : possible;
    return (lz_selection){candidates, largest_set(supertask, order, candidates),
                          certain == 0 && possible != 0};
}
