#include "director/survey.h"

#include "base/heap.h"

#define PATHS_MAX (UINT64_C(1) << 53) // The most that JSON readers hold exactly.

enum {
    PLAYER_MOVE_COST = 1 << 16 // A step of the plot costs 1.
};

// How a situation is reached most cheaply.
typedef struct approach {
    uint32_t cost;
    uint32_t from;
    uint32_t move;
} approach;

typedef struct surveyor {
    lz_survey survey;
    const lz_tree *tree;
    lz_table dead_end_ids; // By position.
    lz_ids node_ids;       // By position.
    lz_ids first_in;       // By position: a situation, plus one.
    lz_ids next_in;        // By situation: the next in its position, plus one.
    lz_ids visits;         // By position: the last node whose walk reached it, plus one.
    lz_symbols seen;       // The branches of the node in hand.
} surveyor;

static uint32_t cost_of(const lz_tree *tree, const lz_edge *edge)
{
    return edge->move < tree->player_moves ? PLAYER_MOVE_COST : 1;
}

static void note_dead_end(surveyor *self, const approach *ways, uint32_t from, const lz_edge *edge)
{
    const lz_position *broken = &self->tree->positions.items[edge->position];
    uint64_t key = edge->position;
    if (lz_table_get(&self->dead_end_ids, key) == LZ_NONE) {
        lz_table_put(&self->dead_end_ids, key, self->survey.dead_ends.count);
        LZ_PUSH(&self->survey.dead_ends,
                (lz_dead_end){broken->link, broken->reason, edge->position, .cost = UINT64_MAX});
    }
    lz_dead_end *end = &self->survey.dead_ends.items[lz_table_get(&self->dead_end_ids, key)];
    uint64_t cost = (uint64_t)ways[from].cost + cost_of(self->tree, edge);
    if (cost < end->cost) {
        end->cost = cost;
        end->route.count = 0;
        LZ_PUSH(&end->route, edge->move);
        for (uint32_t at = from; at != 0; at = ways[at].from) {
            LZ_INSERT(&end->route, 0, ways[at].move);
        }
    }
}

static int compare_dead_ends(const void *left, const void *right)
{
    const lz_dead_end *first = left;
    const lz_dead_end *second = right;
    int order = lz_order((int64_t)first->cost, (int64_t)second->cost);
    return order != 0 ? order : lz_order(first->position, second->position);
}

// Whether `far` only adds to the deeds that lead to `near`. Walking about is no deed.
static bool is_variant(const lz_tree *tree, const lz_dead_end *near, const lz_dead_end *far)
{
    bool covered = near->link == far->link && near->reason == far->reason;
    for (uint32_t i = 0; covered && i < near->route.count; i++) {
        uint32_t move = near->route.items[i];
        const lz_move *made = &tree->moves.items[move];
        const lz_action *action = &tree->story->actions.items[made->action.head];
        covered =
            move >= tree->player_moves || lz_ids_find(&far->route, move) != LZ_NONE ||
            !lz_plot_touched_by(tree->story, made->fails ? &action->otherwise : &action->makes,
                                LZ_BEARS_ON_PLAN);
    }
    return covered;
}

// Until now there has been one for each position.
static void merge_dead_ends(surveyor *self)
{
    LZ_SORT(&self->survey.dead_ends, compare_dead_ends);
    lz_dead_end *ends = self->survey.dead_ends.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->survey.dead_ends.count; i++) {
        uint32_t same = 0;
        while (same < kept && !is_variant(self->tree, &ends[same], &ends[i])) {
            same++;
        }
        lz_table_put(&self->dead_end_ids, ends[i].position, same);
        if (same == kept) {
            ends[kept++] = ends[i];
        } else {
            LZ_FREE(&ends[i].route);
        }
    }
    self->survey.dead_ends.count = kept;
}

// Dijkstra's search from the opening.
static void find_dead_ends(surveyor *self)
{
    const lz_tree *tree = self->tree;
    approach *ways = lz_alloc(tree->situations.count, sizeof *ways);
    for (uint32_t i = 1; i < tree->situations.count; i++) {
        ways[i].cost = LZ_NONE;
    }
    lz_heap open = {0};
    lz_heap_push(&open, 0);
    while (open.count > 0) {
        uint64_t next = lz_heap_pop(&open);
        uint32_t id = (uint32_t)next;
        const lz_situation *situation = &tree->situations.items[id];
        for (uint32_t i = 0; next >> 32 == ways[id].cost && i < situation->edge_count; i++) {
            const lz_edge *edge = &tree->edges.items[situation->first_edge + i];
            uint32_t cost = lz_tick_after(ways[id].cost, cost_of(tree, edge));
            if (edge->to != LZ_NONE && cost < ways[edge->to].cost) {
                ways[edge->to] = (approach){cost, id, edge->move};
                lz_heap_push(&open, lz_table_pair(cost, edge->to));
            } else if (tree->positions.items[edge->position].reason != LZ_NONE &&
                       !lz_tree_foils(tree, edge)) {
                note_dead_end(self, ways, id, edge);
            }
        }
    }
    LZ_FREE(&open);
    free(ways);
    merge_dead_ends(self);
}

static uint32_t node_for(surveyor *self, uint32_t position, uint32_t depth)
{
    if (self->node_ids.items[position] == 0) {
        LZ_PUSH(&self->survey.nodes, (lz_survey_node){position, depth});
        self->node_ids.items[position] = self->survey.nodes.count;
    }
    return self->node_ids.items[position] - 1;
}

static void add_branch(surveyor *self, uint32_t depth, const lz_edge *edge)
{
    const lz_tree *tree = self->tree;
    const lz_position *broken = &tree->positions.items[edge->position];
    lz_survey_branch branch = {edge->move, broken->link, LZ_FATE_UNEXPLORED};
    if (edge->to != LZ_NONE) {
        branch.fate = LZ_FATE_REPAIRED;
        branch.tier = broken->tier;
        branch.target = node_for(self, broken->repaired, depth + 1);
    } else if (lz_tree_foils(tree, edge)) {
        branch.fate = LZ_FATE_FOILED;
        branch.target = lz_plot_foil_for(tree->story, &tree->moves.items[edge->move].action);
    } else if (broken->reason != LZ_NONE) {
        branch.fate = LZ_FATE_DEAD_END;
        branch.target = lz_table_get(&self->dead_end_ids, edge->position);
    }
    uint32_t known = lz_symbols_count(&self->seen);
    if (lz_symbols_intern(&self->seen, &branch, sizeof branch) == known) {
        LZ_PUSH(&self->survey.branches, branch);
        self->survey.foiled += branch.fate == LZ_FATE_FOILED;
        self->survey.unexplored += branch.fate == LZ_FATE_UNEXPLORED;
    }
}

// Walks every position that the node's plan can pass through unbroken.
static void find_branches(surveyor *self, uint32_t id)
{
    const lz_tree *tree = self->tree;
    lz_survey_node node = self->survey.nodes.items[id];
    node.first_branch = self->survey.branches.count;
    lz_symbols_clear(&self->seen);
    lz_ids line = {0};
    LZ_PUSH(&line, node.position);
    self->visits.items[node.position] = id + 1;
    for (uint32_t next = 0; next < line.count; next++) {
        for (uint32_t in = self->first_in.items[line.items[next]]; in != 0;
             in = self->next_in.items[in - 1]) {
            const lz_situation *situation = &tree->situations.items[in - 1];
            for (uint32_t i = 0; i < situation->edge_count; i++) {
                const lz_edge *edge = &tree->edges.items[situation->first_edge + i];
                if (tree->positions.items[edge->position].link != LZ_NONE) {
                    add_branch(self, node.depth, edge);
                } else if (self->visits.items[edge->position] != id + 1) {
                    self->visits.items[edge->position] = id + 1;
                    LZ_PUSH(&line, edge->position);
                }
            }
        }
    }
    LZ_FREE(&line);
    node.branch_count = self->survey.branches.count - node.first_branch;
    self->survey.nodes.items[id] = node;
}

static uint64_t count_paths(const lz_survey *survey)
{
    uint64_t *paths = lz_alloc(survey->nodes.count, sizeof *paths);
    lz_ids ends = {0}; // Nodes, and after them dead ends.
    for (uint32_t id = survey->nodes.count; id-- > 0;) {
        const lz_survey_node *node = &survey->nodes.items[id];
        ends.count = 0;
        for (uint32_t i = 0; i < node->branch_count; i++) {
            const lz_survey_branch *branch = &survey->branches.items[node->first_branch + i];
            if (branch->fate == LZ_FATE_DEAD_END) {
                LZ_PUSH(&ends, survey->nodes.count + branch->target);
            } else if (branch->fate == LZ_FATE_REPAIRED &&
                       survey->nodes.items[branch->target].depth > node->depth) {
                LZ_PUSH(&ends, branch->target);
            }
        }
        lz_ids_sort_unique(&ends);
        paths[id] = 1;
        for (uint32_t i = 0; i < ends.count; i++) {
            paths[id] += ends.items[i] < survey->nodes.count ? paths[ends.items[i]] : 1;
            paths[id] = paths[id] < PATHS_MAX ? paths[id] : PATHS_MAX;
        }
    }
    uint64_t total = paths[0];
    LZ_FREE(&ends);
    free(paths);
    return total;
}

lz_survey lz_survey_make(const lz_tree *tree)
{
    surveyor self = {{tree}, tree};
    LZ_RESIZE(&self.node_ids, tree->positions.count);
    LZ_RESIZE(&self.first_in, tree->positions.count);
    LZ_RESIZE(&self.visits, tree->positions.count);
    LZ_RESIZE(&self.next_in, tree->situations.count);
    for (uint32_t i = tree->situations.count; i-- > 0;) {
        uint32_t *first = &self.first_in.items[tree->situations.items[i].position];
        self.next_in.items[i] = *first;
        *first = i + 1;
    }
    for (uint32_t i = 0; i < tree->positions.count; i++) {
        if (tree->positions.items[i].repaired != LZ_NONE) {
            self.survey.repairs[tree->positions.items[i].tier - 1]++;
        }
    }
    find_dead_ends(&self);
    node_for(&self, tree->situations.items[0].position, 0);
    for (uint32_t id = 0; id < self.survey.nodes.count; id++) {
        find_branches(&self, id);
    }
    self.survey.paths = count_paths(&self.survey);
    lz_table_free(&self.dead_end_ids);
    lz_symbols_free(&self.seen);
    LZ_FREE(&self.node_ids);
    LZ_FREE(&self.first_in);
    LZ_FREE(&self.next_in);
    LZ_FREE(&self.visits);
    return self.survey;
}

void lz_survey_free(lz_survey *survey)
{
    for (uint32_t i = 0; i < survey->dead_ends.count; i++) {
        LZ_FREE(&survey->dead_ends.items[i].route);
    }
    LZ_FREE(&survey->nodes);
    LZ_FREE(&survey->branches);
    LZ_FREE(&survey->dead_ends);
}
