#include "director/tree.h"

static uint32_t intern_facts(lz_tree *tree, uint32_t bearings)
{
    lz_sketch_list(&tree->world, bearings, &tree->facts);
    LZ_RESERVE(&tree->facts, 1);
    return lz_symbols_intern(&tree->fact_sets, tree->facts.items,
                             tree->facts.count * sizeof *tree->facts.items);
}

lz_terms lz_tree_facts(const lz_tree *tree, uint32_t set)
{
    return (lz_terms){(void *)lz_symbols_name(&tree->fact_sets, set),
                      lz_symbols_length(&tree->fact_sets, set) / (uint32_t)sizeof(lz_term)};
}

static uint32_t intern_text(lz_tree *tree, lz_text *text)
{
    return lz_symbols_intern(&tree->texts, lz_text_string(text), text->count);
}

lz_tree *lz_tree_create(const lz_story *story)
{
    lz_tree *tree = lz_alloc(1, sizeof *tree);
    tree->story = story;
    tree->world = lz_sketch_make(story, LZ_BEARS_ON_PLAYER);
    tree->plan = lz_sketch_make(story, LZ_BEARS_ON_PLAN);
    tree->is_cut = !lz_trial_list_moves(story, &tree->moves);
    tree->player_moves = tree->moves.count;
    lz_sketch_open(&tree->world);
    lz_sketch_list(&tree->world, LZ_BEARS_ON_PLAN, &tree->facts);
    LZ_PUSH(&tree->pending, (lz_pending_repair){lz_repair_opening(story, &tree->facts), LZ_NONE});
    return tree;
}

static uint32_t add_position(lz_tree *tree, uint32_t facts, const lz_course *course)
{
    uint32_t course_id = lz_courses_intern(&tree->courses, course);
    uint32_t id = lz_table_get(&tree->position_ids, lz_table_pair(facts, course_id));
    if (id != LZ_NONE) {
        return id;
    }
    id = tree->positions.count;
    lz_position position = {facts, course_id, LZ_NONE, LZ_NONE, LZ_NONE};
    lz_text link = {0};
    if (!lz_trial_holds(&tree->plan, course, &link)) {
        position.link = intern_text(tree, &link);
    }
    if (position.link != LZ_NONE && tree->depth < tree->story->plot->depth) {
        lz_terms known = lz_tree_facts(tree, facts);
        LZ_PUSH(&tree->pending, (lz_pending_repair){lz_repair_make(&known, course, NULL), id});
    }
    LZ_FREE(&link);
    LZ_PUSH(&tree->positions, position);
    lz_table_put(&tree->position_ids, lz_table_pair(facts, course_id), id);
    return id;
}

// The position in which the course stands among these facts, less the steps that they achieve.
static uint32_t position_for(lz_tree *tree, uint32_t facts, uint32_t course_id)
{
    uint32_t id = lz_table_get(&tree->position_ids, lz_table_pair(facts, course_id));
    if (id == LZ_NONE) {
        lz_course course = {0};
        lz_terms known = lz_tree_facts(tree, facts);
        lz_courses_get(&tree->courses, course_id, &course);
        lz_sketch_load(&tree->plan, known.items, known.count);
        lz_trial_skip_achieved(&tree->plan, &course);
        id = add_position(tree, facts, &course);
        lz_table_put(&tree->position_ids, lz_table_pair(facts, course_id), id);
        lz_course_free(&course);
    }
    return id;
}

static uint32_t situation_for(lz_tree *tree, uint32_t facts, uint32_t position)
{
    uint32_t id = lz_table_get(&tree->situation_ids, lz_table_pair(facts, position));
    if (id == LZ_NONE && tree->situations.count == LZ_SITUATIONS_MAX) {
        tree->is_cut = true;
    } else if (id == LZ_NONE) {
        id = tree->situations.count;
        lz_table_put(&tree->situation_ids, lz_table_pair(facts, position), id);
        LZ_PUSH(&tree->situations, (lz_situation){facts, position});
    }
    return id;
}

// For the move that has just been made in `tree->world`.
static void add_edge(lz_tree *tree, uint32_t move, uint32_t course)
{
    lz_edge edge = {move, intern_facts(tree, LZ_BEARS_ON_PLAYER), .to = LZ_NONE};
    edge.position = position_for(tree, intern_facts(tree, LZ_BEARS_ON_PLAN), course);
    if (tree->positions.items[edge.position].link == LZ_NONE) {
        edge.to = situation_for(tree, edge.facts, edge.position);
    }
    LZ_PUSH(&tree->edges, edge);
}

static void take_step(lz_tree *tree, lz_course *course, uint32_t index)
{
    lz_course_step step = course->steps.items[index];
    if (!lz_trial_perform(&tree->world, &step.action)) {
        return;
    }
    uint32_t move =
        tree->player_moves + lz_symbols_intern(&tree->step_moves, &step.action, sizeof step.action);
    if (move == tree->moves.count) {
        LZ_PUSH(&tree->moves, (lz_move){step.action});
    }
    LZ_REMOVE(&course->steps, index);
    add_edge(tree, move, lz_courses_intern(&tree->courses, course));
    LZ_INSERT(&course->steps, index, step);
    lz_sketch_undo(&tree->world, 0);
}

static void expand(lz_tree *tree, uint32_t id, lz_course *course)
{
    lz_situation situation = tree->situations.items[id];
    uint32_t course_id = tree->positions.items[situation.position].course;
    lz_terms facts = lz_tree_facts(tree, situation.facts);
    lz_sketch_load(&tree->world, facts.items, facts.count);
    lz_courses_get(&tree->courses, course_id, course);
    situation.first_edge = tree->edges.count;
    for (uint32_t i = 0; i < course->steps.count; i++) {
        if (lz_course_is_ready(tree->story, course, i)) {
            take_step(tree, course, i);
        }
    }
    // Once the outcome is reached, the plot is over.
    for (uint32_t i = 0; course->steps.count > 0 && i < tree->player_moves; i++) {
        if (lz_trial_move(&tree->world, &tree->moves.items[i]) && tree->world.log.count > 0) {
            add_edge(tree, i, course_id);
            lz_sketch_undo(&tree->world, 0);
        }
    }
    situation.edge_count = tree->edges.count - situation.first_edge;
    tree->situations.items[id] = situation;
}

static void adopt_opening(lz_tree *tree, lz_repair *repair)
{
    if (!repair->is_found) {
        lz_text_add(&tree->refusal, lz_text_string(&repair->reason));
        return;
    }
    uint32_t course = lz_courses_intern(&tree->courses, &repair->course);
    uint32_t position = position_for(tree, intern_facts(tree, LZ_BEARS_ON_PLAN), course);
    situation_for(tree, intern_facts(tree, LZ_BEARS_ON_PLAYER), position);
}

static void adopt(lz_tree *tree, lz_pending_repair *done)
{
    lz_position position = tree->positions.items[done->position];
    if (done->repair.is_found) {
        position.tier = done->repair.tier;
        position.repaired = position_for(tree, position.facts,
                                         lz_courses_intern(&tree->courses, &done->repair.course));
    } else {
        position.reason = intern_text(tree, &done->repair.reason);
    }
    tree->positions.items[done->position] = position;
}

// A repair has been tried on these very facts, so adopting it adds none to the list.
static void finish_round(lz_tree *tree)
{
    for (uint32_t i = 0; i < tree->pending.count; i++) {
        lz_pending_repair done = tree->pending.items[i];
        tree->ran_out += done.repair.ran_out;
        if (done.position == LZ_NONE) {
            adopt_opening(tree, &done.repair);
        } else {
            adopt(tree, &done);
        }
        lz_repair_free(&done.repair);
    }
    tree->pending.count = 0;
    tree->depth += tree->expanded > 0;
    for (; tree->resolved < tree->edges.count; tree->resolved++) {
        lz_edge *edge = &tree->edges.items[tree->resolved];
        uint32_t repaired = tree->positions.items[edge->position].repaired;
        if (repaired != LZ_NONE) {
            edge->to = situation_for(tree, edge->facts, repaired);
        }
    }
}

static bool ask(lz_tree *tree, lz_outbox *outbox)
{
    uint32_t before = tree->questions;
    for (uint32_t i = 0; i < tree->pending.count; i++) {
        lz_repair *repair = &tree->pending.items[i].repair;
        lz_repair_ask(repair, &tree->plan, i, outbox);
        tree->questions += repair->is_waiting;
    }
    return tree->questions > before;
}

bool lz_tree_grow(lz_tree *tree, lz_outbox *outbox)
{
    while (!ask(tree, outbox)) {
        finish_round(tree);
        if (tree->expanded == tree->situations.count) {
            return true;
        }
        lz_course course = {0};
        while (tree->expanded < tree->situations.count) {
            expand(tree, tree->expanded++, &course);
        }
        lz_course_free(&course);
    }
    return false;
}

void lz_tree_hear(lz_tree *tree, lz_mail *answer)
{
    lz_plan_reply reply;
    LZ_RECEIVE(answer, &reply);
    if (reply.ticket < tree->pending.count) {
        lz_repair_hear(&tree->pending.items[reply.ticket].repair, &tree->plan, reply.finding,
                       &answer->body);
    }
}

bool lz_tree_foils(const lz_tree *tree, const lz_edge *edge)
{
    return edge->move < tree->player_moves &&
           tree->positions.items[edge->position].reason != LZ_NONE &&
           lz_plot_foil_for(tree->story, &tree->moves.items[edge->move].action) != LZ_NONE;
}

void lz_tree_destroy(lz_tree **tree)
{
    lz_tree *gone = *tree;
    if (gone == NULL) {
        return;
    }
    for (uint32_t i = 0; i < gone->pending.count; i++) {
        lz_repair_free(&gone->pending.items[i].repair);
    }
    lz_symbols_free(&gone->fact_sets);
    lz_symbols_free(&gone->courses);
    lz_symbols_free(&gone->texts);
    lz_symbols_free(&gone->step_moves);
    lz_table_free(&gone->position_ids);
    lz_table_free(&gone->situation_ids);
    lz_sketch_free(&gone->world);
    lz_sketch_free(&gone->plan);
    LZ_FREE(&gone->moves);
    LZ_FREE(&gone->positions);
    LZ_FREE(&gone->situations);
    LZ_FREE(&gone->edges);
    LZ_FREE(&gone->refusal);
    LZ_FREE(&gone->pending);
    LZ_FREE(&gone->facts);
    free(gone);
    *tree = NULL;
}
