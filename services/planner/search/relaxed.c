#include "planner/search/relaxed.h"

static bool is_read(const lz_relaxed *graph, uint32_t literal)
{
    return (graph->read_bits[literal % 2][literal / 128] >> (literal / 2 % 64) & 1) != 0;
}

static void note_reads(lz_relaxed *graph, lz_model_range range)
{
    const uint32_t *literals = lz_model_literals(graph->model, range);
    for (uint32_t i = 0; i < range.count; i++) {
        graph->read_bits[literals[i] % 2][literals[i] / 128] |= UINT64_C(1) << literals[i] / 2 % 64;
    }
}

static void note_all_reads(lz_relaxed *graph)
{
    const lz_model *model = graph->model;
    for (uint32_t i = 0; i < model->operators.count; i++) {
        note_reads(graph, model->operators.items[i].needs);
    }
    for (uint32_t i = 0; i < model->effects.count; i++) {
        note_reads(graph, model->effects.items[i].condition);
    }
    for (uint32_t i = 0; i < model->axioms.count; i++) {
        note_reads(graph, model->axioms.items[i].body);
    }
    note_reads(graph, model->goal);
}

static inline lz_model_range add_read(lz_relaxed *graph, lz_model_range range)
{
    uint32_t first = graph->nodes.count;
    LZ_RESERVE(&graph->nodes, (size_t)first + range.count);
    const uint32_t *literals = lz_model_literals(graph->model, range);
    uint32_t end = first;
    for (uint32_t i = 0; i < range.count; i++) {
        graph->nodes.items[end] = literals[i];
        end += is_read(graph, literals[i]);
    }
    graph->nodes.count = end;
    return (lz_model_range){first, end - first};
}

static lz_model_range add_node(lz_relaxed *graph, uint32_t node)
{
    LZ_PUSH(&graph->nodes, node);
    return (lz_model_range){graph->nodes.count - 1, 1};
}

static inline void add_move(lz_relaxed *graph, lz_relaxed_move move, lz_model_range needs,
                            lz_model_range condition)
{
    if (move.gives.count == 0) {
        return;
    }
    move.needs = add_read(graph, needs);
    move.needs.count += condition.count > 0 ? add_read(graph, condition).count : 0;
    if (move.needs.count == 0) {
        move.needs = add_node(graph, graph->always);
    }
    LZ_PUSH(&graph->moves, move);
}

static void add_operator(lz_relaxed *graph, uint32_t index)
{
    const lz_model *model = graph->model;
    const lz_model_operator *source = &model->operators.items[index];
    lz_relaxed_move move = {.action = index < model->action_count ? index : LZ_NONE,
                            .effect = LZ_NONE};
    move.gives = add_read(graph, source->gives);
    add_move(graph, move, source->needs, (lz_model_range){0});
    for (uint32_t i = source->effects.first; i < source->effects.first + source->effects.count;
         i++) {
        const lz_model_effect *effect = &model->effects.items[i];
        move.gives = add_read(graph, effect->gives);
        move.effect = lz_model_is_numeric(effect) ? i : LZ_NONE;
        add_move(graph, move, source->needs, effect->condition);
    }
}

static void add_free(lz_relaxed *graph, uint32_t node, lz_model_range needs)
{
    lz_relaxed_move move = {.gives = add_node(graph, node), .action = LZ_NONE, .effect = LZ_NONE};
    add_move(graph, move, needs, (lz_model_range){0});
}

// What it takes to make a derived proposition false is not worked out, so that is free.
static void add_axioms(lz_relaxed *graph, lz_arena *arena)
{
    const lz_model *model = graph->model;
    bool *is_denied = LZ_NEW(arena, bool, model->proposition_count);
    for (uint32_t i = 0; i < model->axioms.count; i++) {
        const lz_model_axiom *axiom = &model->axioms.items[i];
        uint32_t head = lz_model_literal(axiom->head, true);
        if (is_read(graph, head)) {
            add_free(graph, head, axiom->body);
        }
        if (is_read(graph, head ^ 1) && !is_denied[axiom->head]) {
            add_free(graph, head ^ 1, (lz_model_range){0});
            is_denied[axiom->head] = true;
        }
    }
}

static lz_relaxed_index make_index(const lz_relaxed *graph, bool by_needs, lz_arena *arena)
{
    uint32_t *starts = LZ_NEW(arena, uint32_t, graph->node_count + 1);
    for (uint32_t i = 0; i < graph->moves.count; i++) {
        lz_model_range range = by_needs ? graph->moves.items[i].needs : graph->moves.items[i].gives;
        for (uint32_t k = 0; k < range.count; k++) {
            starts[graph->nodes.items[range.first + k]]++;
        }
    }
    for (uint32_t node = 0; node < graph->node_count; node++) {
        starts[node + 1] += starts[node];
    }
    uint32_t *moves = LZ_NEW(arena, uint32_t, starts[graph->node_count]);
    for (uint32_t i = graph->moves.count; i-- > 0;) {
        lz_model_range range = by_needs ? graph->moves.items[i].needs : graph->moves.items[i].gives;
        for (uint32_t k = 0; k < range.count; k++) {
            moves[--starts[graph->nodes.items[range.first + k]]] = i;
        }
    }
    return (lz_relaxed_index){starts, moves};
}

lz_relaxed lz_relaxed_make(const lz_model *model, lz_arena *arena)
{
    uint32_t literals = 2 * model->proposition_count;
    lz_relaxed graph = {
        .model = model, .node_count = literals + 2, .always = literals, .goal = literals + 1};
    graph.read_bits[0] = LZ_NEW(arena, uint64_t, lz_model_bit_words(model));
    graph.read_bits[1] = LZ_NEW(arena, uint64_t, lz_model_bit_words(model));
    LZ_RESERVE(&graph.nodes, model->literals.count);
    LZ_RESERVE(&graph.moves, model->operators.count + model->axioms.count + 1);
    note_all_reads(&graph);
    for (uint32_t i = 0; i < model->action_count; i++) {
        add_operator(&graph, i);
    }
    graph.first_free = graph.moves.count;
    for (uint32_t i = model->action_count; i < model->operators.count; i++) {
        add_operator(&graph, i);
    }
    add_axioms(&graph, arena);
    add_free(&graph, graph.goal, model->goal);
    graph.users = make_index(&graph, true, arena);
    return graph;
}

lz_relaxed_index lz_relaxed_givers(const lz_relaxed *graph, lz_arena *arena)
{
    return make_index(graph, false, arena);
}

uint32_t lz_relaxed_list_true(const lz_relaxed *graph, const uint64_t *state, uint32_t *nodes)
{
    uint32_t count = 0;
    nodes[count++] = graph->always;
    for (uint32_t word = 0; word < lz_model_bit_words(graph->model); word++) {
        for (uint32_t sign = 0; sign < 2; sign++) {
            uint64_t bits = (sign == 0 ? state[word] : ~state[word]) & graph->read_bits[sign][word];
            for (; bits != 0; bits &= bits - 1) {
                nodes[count++] = word * 128 + 2 * (uint32_t)__builtin_ctzll(bits) + sign;
            }
        }
    }
    return count;
}

void lz_relaxed_free(lz_relaxed *graph)
{
    LZ_FREE(&graph->nodes);
    LZ_FREE(&graph->moves);
}
