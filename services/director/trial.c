#include "director/trial.h"

#include "story/writing.h"

// The first of the step's arguments that has been removed from the world, or LZ_NOTHING.
static lz_value find_absent(const lz_sketch *sketch, const lz_term *step)
{
    for (lz_walk walk =
             lz_store_walk(&sketch->store, &(lz_term){lz_relation(LZ_PREDICATE_ABSENT, false)});
         lz_walk_next(&walk);) {
        for (int i = 0; i < LZ_ARITY_MAX; i++) {
            if (step->args[i] == walk.entry.fact.args[0]) {
                return step->args[i];
            }
        }
    }
    return LZ_NOTHING;
}

bool lz_trial_move(lz_sketch *sketch, const lz_move *move)
{
    const lz_action *action = &sketch->story->actions.items[move->action.head];
    lz_view view = lz_sketch_view(sketch);
    lz_bindings bindings = lz_action_bindings(&move->action);
    if (!lz_match_first(&view, &action->true_needs, &bindings) ||
        find_absent(sketch, &move->action) != LZ_NOTHING) {
        return false;
    }
    lz_bindings contest = bindings;
    bool may_win = action->chance > 0 && lz_match_first(&view, &action->succeeds_if, &contest);
    bool may_lose = !may_win || action->chance < LZ_NUMBER_ONE;
    if (!(move->fails ? may_lose : may_win)) {
        return false;
    }
    lz_sketch_apply(sketch, move->fails ? &action->otherwise : &action->makes, &bindings);
    return true;
}

bool lz_trial_perform(lz_sketch *sketch, const lz_term *action)
{
    return lz_trial_move(sketch, &(lz_move){*action, false});
}

static bool effect_holds(const lz_view *view, const lz_effect *effect, const lz_bindings *bindings)
{
    lz_term fact = lz_pattern_fill(&effect->pattern, bindings);
    lz_walk walk = lz_view_walk(view, &fact);
    if (effect->kind == LZ_EFFECT_REMOVE) {
        return !lz_walk_next(&walk);
    }
    return effect->kind == LZ_EFFECT_ADD && lz_walk_next(&walk) &&
           lz_term_equal(&walk.entry.fact, &fact);
}

// Effects that do not bear on the plot cannot be checked, so a step that has any is performed if
// it still can be.
static bool is_achieved(lz_sketch *sketch, const lz_term *step)
{
    const lz_story *story = sketch->story;
    const lz_action *action = &story->actions.items[step->head];
    lz_view view = lz_sketch_view(sketch);
    lz_bindings bindings = lz_action_bindings(step);
    uint32_t checked = 0;
    for (uint32_t i = 0; i < action->makes.count; i++) {
        const lz_effect *effect = &action->makes.items[i];
        if (lz_plot_touched_by(story, &(lz_effects){effect, 1}, LZ_BEARS_ON_PLAN)) {
            if (!effect_holds(&view, effect, &bindings)) {
                return false;
            }
            checked++;
        }
    }
    return checked > 0 && (checked == action->makes.count ||
                           !lz_match_first(&view, &action->true_needs, &bindings));
}

bool lz_trial_step(lz_sketch *sketch, const lz_term *action)
{
    return is_achieved(sketch, action) || lz_trial_perform(sketch, action);
}

void lz_trial_skip_achieved(lz_sketch *sketch, lz_course *course)
{
    for (uint32_t i = 0; i < course->steps.count;) {
        if (is_achieved(sketch, &course->steps.items[i].action) &&
            lz_course_is_ready(sketch->story, course, i)) {
            LZ_REMOVE(&course->steps, i);
        } else {
            i++;
        }
    }
}

// Returns false, after appending why, unless the condition holds.
static bool explain(lz_sketch *sketch, const lz_condition *condition, lz_bindings *bindings,
                    lz_text *link)
{
    lz_view view = lz_sketch_view(sketch);
    if (lz_match_first(&view, condition, bindings)) {
        return true;
    }
    const lz_test *obstacle = lz_match_obstacle(&view, condition, bindings);
    lz_text_add(link, " needs ");
    lz_write_test(link, sketch->story, obstacle, bindings);
    return false;
}

static void explain_step(lz_sketch *sketch, const lz_term *step, lz_text *link)
{
    const lz_action *action = &sketch->story->actions.items[step->head];
    lz_bindings bindings = lz_action_bindings(step);
    lz_write_action(link, sketch->story, step);
    if (find_absent(sketch, step) != LZ_NOTHING) {
        lz_text_add(link, " needs ");
        lz_write_value(link, sketch->story, find_absent(sketch, step));
        lz_text_add(link, ", who is gone");
    } else if (explain(sketch, &action->true_needs, &bindings, link) &&
               explain(sketch, &action->succeeds_if, &bindings, link)) {
        lz_text_add(link, " has no chance");
    }
}

bool lz_trial_holds(lz_sketch *sketch, const lz_course *course, lz_text *link)
{
    const lz_condition *outcome = &sketch->story->plot->outcomes[course->outcome].condition;
    uint32_t mark = sketch->log.count;
    uint32_t done = 0;
    while (done < course->steps.count && lz_trial_step(sketch, &course->steps.items[done].action)) {
        done++;
    }
    lz_view view = lz_sketch_view(sketch);
    bool holds = done == course->steps.count && lz_match_first(&view, outcome, &(lz_bindings){0});
    if (link != NULL && done < course->steps.count) {
        explain_step(sketch, &course->steps.items[done].action, link);
    } else if (link != NULL && !holds) {
        lz_text_add(link, "the outcome");
        explain(sketch, outcome, &(lz_bindings){0}, link);
    }
    lz_sketch_undo(sketch, mark);
    return holds;
}

// Fills in the arguments from `position` on, in every way.
static bool add_moves(const lz_story *story, lz_move move, uint32_t position, lz_moves *moves)
{
    const lz_signature *signature = &story->actions.items[move.action.head].signature;
    if (position == signature->arity) {
        if (moves->count == LZ_MOVES_MAX) {
            return false;
        }
        LZ_PUSH(moves, move);
        return true;
    }
    for (uint32_t object = 0; object < story->named_objects; object++) {
        const lz_role *role = lz_story_role(story, object);
        move.action.args[position] = lz_object_value(object);
        if ((position > 0 || (role != NULL && role->played)) &&
            lz_story_is_a(story, move.action.args[position], signature->kinds[position]) &&
            !add_moves(story, move, position + 1, moves)) {
            return false;
        }
    }
    return true;
}

bool lz_trial_list_moves(const lz_story *story, lz_moves *moves)
{
    bool complete = true;
    for (uint32_t i = 0; complete && i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        bool can_list = action->has_performer;
        for (uint32_t k = 0; k < action->signature.arity; k++) {
            can_list &= action->signature.kinds[k] != LZ_KIND_NUMBER;
        }
        if (can_list && lz_plot_touched_by(story, &action->makes, LZ_BEARS_ON_PLAYER)) {
            complete &= add_moves(story, (lz_move){{i}, false}, 0, moves);
        }
        if (can_list && lz_plot_touched_by(story, &action->otherwise, LZ_BEARS_ON_PLAYER)) {
            complete &= add_moves(story, (lz_move){{i}, true}, 0, moves);
        }
    }
    return complete;
}
