// Chooses the order in which a rule's body is matched, so that the order in which its author wrote
// it hardly matters: checks come as early as they can, and then the narrowest search.
#include "argument/compiled.h"

typedef struct ordering {
    const delp_rule *rule;
    uint64_t bound;
    delp_move *moves;
    uint32_t count;
    bool placed[LZ_DELP_MAX_BODY]; // The body's literals, then its comparisons.
} ordering;

static void place(ordering *order, delp_move_kind kind, uint32_t index, uint64_t binds)
{
    if (kind == DELP_MATCH) {
        order->placed[index] = true;
    } else if (kind == DELP_TEST || kind == DELP_ASSIGN) {
        order->placed[order->rule->body_count + index] = true;
    }
    order->moves[order->count++] = (delp_move){kind, index, order->bound};
    order->bound |= binds;
}

static void place_comparisons(ordering *order)
{
    const delp_rule *rule = order->rule;
    for (uint32_t i = 0; i < rule->comparison_count; i++) {
        uint64_t left = lz_delp_variables_of(rule->comparisons[i].left) & ~order->bound;
        uint64_t right = lz_delp_variables_of(rule->comparisons[i].right) & ~order->bound;
        if (order->placed[rule->body_count + i]) {
            continue;
        }
        if (left == 0 && right == 0) {
            place(order, DELP_TEST, i, 0);
        } else if (rule->comparisons[i].test == LZ_DELP_EQUAL && (left == 0 || right == 0)) {
            place(order, DELP_ASSIGN, i, left | right);
        }
    }
}

// Places every literal that is ground by now, and returns the best of the rest, or LZ_NONE.
static uint32_t place_checks(ordering *order)
{
    uint32_t best = LZ_NONE;
    int best_score = 0;
    for (uint32_t i = 0; i < order->rule->body_count; i++) {
        uint64_t variables = order->rule->body[i].variables;
        if (order->placed[i]) {
            continue;
        }
        if ((variables & ~order->bound) == 0) {
            place(order, DELP_MATCH, i, 0);
            continue;
        }
        int score = ((variables & order->bound) != 0 ? 3 : 2) * LZ_DELP_MAX_ARITY -
                    __builtin_popcountll(variables & ~order->bound);
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

const delp_move *lz_delp_order_join(const delp_rule *rule, uint64_t bound, uint32_t matched,
                                    lz_arena *arena)
{
    uint32_t most = rule->body_count + rule->comparison_count + rule->variable_count + 1;
    ordering order = {.rule = rule, .bound = bound, .moves = LZ_NEW(arena, delp_move, most)};
    if (matched != LZ_NONE) {
        order.placed[matched] = true;
    }
    for (;;) {
        uint64_t before = order.bound;
        place_comparisons(&order);
        if (order.bound != before) {
            continue;
        }
        uint32_t literal = place_checks(&order);
        uint64_t unbound = rule->variables & ~order.bound;
        if (literal != LZ_NONE) {
            place(&order, DELP_MATCH, literal, rule->body[literal].variables);
        } else if (unbound != 0) {
            uint32_t variable = (uint32_t)__builtin_ctzll(unbound);
            place(&order, DELP_ENUMERATE, variable, lz_delp_bit(variable));
        } else {
            place(&order, DELP_FINISH, 0, 0);
            return order.moves;
        }
    }
}
