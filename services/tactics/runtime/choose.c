// Choosing the next step, and a behaviour for a goal.
#include "tactics/runtime/runtime.h"

#include <string.h>

enum {
    FEW_TIES = 16
};

/// Keeps each of a series of candidates with equal chance, without listing them.
static bool takes_over(lz_abl_character *character, uint32_t *seen)
{
    return ++*seen == 1 || lz_rng_below(&character->random, *seen) == 0;
}

/// A draw among the ready steps that tie for the highest priority and lie on the line of expansion.
typedef struct lottery {
    lz_abl_character *character;
    const lz_abl_entry *ties;
    uint32_t count;
    uint32_t seen;
    uint32_t visits;
    lz_abl_node *winner;
} lottery;

static bool leaves_line(const lz_abl_node *step)
{
    const lz_abl_node *line = step->parent->line;
    return line != NULL && line != step &&
           (step->step->kind == LZ_ABL_STEP_GOAL || step->step->kind == LZ_ABL_STEP_BLOCK ||
            step->flags & LZ_ABL_GRAFTED);
}

static bool is_on_line(const lz_abl_node *step)
{
    while (step != NULL && !leaves_line(step)) {
        step = step->parent->parent;
    }
    return step == NULL;
}

static lz_abl_node *any_tie(const lottery *draw)
{
    return draw->ties[lz_rng_below(&draw->character->random, draw->count)].item;
}

static void enter_draw(lottery *draw, lz_abl_node *step)
{
    if (takes_over(draw->character, &draw->seen)) {
        draw->winner = step;
    }
}

static void follow_line(lottery *draw, const lz_abl_node *behavior);

static void visit(lottery *draw, lz_abl_node *step)
{
    const lz_abl_node *tie = draw->ties[0].item;
    draw->visits++;
    if (leaves_line(step)) {
        return;
    }
    if (step->first != NULL) {
        follow_line(draw, step->first);
    } else if (step->flags & LZ_ABL_READY && step->priority == tie->priority &&
               (step->flags & LZ_ABL_ATOMIC) == (tie->flags & LZ_ABL_ATOMIC)) {
        enter_draw(draw, step);
    }
}

/// Grafted goals, of which there may be thousands, lie after a behaviour's own steps.
static void follow_line(lottery *draw, const lz_abl_node *behavior)
{
    lz_abl_node *line = behavior->line;
    for (lz_abl_node *step = behavior->first;
         step != NULL && (line == NULL || !(step->flags & LZ_ABL_GRAFTED)); step = step->next) {
        visit(draw, step);
    }
    if (line != NULL && line->flags & LZ_ABL_GRAFTED) {
        visit(draw, line);
    }
}

/// If many of them are on the line, a guess soon hits one. If few are, the line is quick to follow.
static void draw_among_many(lottery *draw)
{
    for (uint32_t guesses = 0; guesses < FEW_TIES; guesses++) {
        lz_abl_node *guess = any_tie(draw);
        if (is_on_line(guess)) {
            draw->winner = guess;
            return;
        }
    }
    follow_line(draw, draw->character->root);
    draw->character->troupe->work += draw->visits / 4;
}

lz_abl_node *lz_abl_choose_step(lz_abl_character *character)
{
    const lz_abl_list *ready = &character->ready;
    uint64_t least = LZ_LAST(ready).order >> LZ_ABL_SERIAL_BITS << LZ_ABL_SERIAL_BITS;
    if (ready->count == 1 || ready->items[ready->count - 2].order < least) {
        return LZ_LAST(ready).item;
    }
    uint32_t first = lz_abl_list_position(ready, least, NULL);
    lottery draw = {character, ready->items + first, ready->count - first};
    if (draw.count > FEW_TIES) {
        draw_among_many(&draw);
    } else {
        for (uint32_t i = 0; i < draw.count; i++) {
            if (is_on_line(draw.ties[i].item)) {
                enter_draw(&draw, draw.ties[i].item);
            }
        }
    }
    return draw.winner != NULL ? draw.winner : any_tie(&draw);
}

static bool has_kinds(const lz_troupe *troupe, const lz_abl_behavior *behavior,
                      const lz_abl_value *arguments)
{
    const lz_troupe_host *host = &troupe->setup.host;
    for (uint32_t i = 0; i < behavior->kinds.count && host->is_a != NULL; i++) {
        if (behavior->kinds.items[i] != LZ_NONE && arguments[i].type == LZ_ABL_THING &&
            !host->is_a(host->context, (uint32_t)arguments[i].whole, behavior->kinds.items[i])) {
            return false;
        }
    }
    return true;
}

static bool is_for_team(lz_abl_character *character, lz_abl_choice choice,
                        const lz_abl_joint *joint)
{
    lz_abl_joint own = {0};
    return lz_abl_find_team(character, choice, &own) && own.size == joint->size &&
           memcmp(own.team, joint->team, own.size * sizeof *own.team) == 0;
}

/// Makes the behaviour's frame, and says whether it applies.
static bool try_behavior(lz_abl_character *character, lz_abl_choice *choice,
                         const lz_abl_value *arguments, const lz_abl_joint *joint)
{
    const lz_abl_behavior *behavior = choice->behavior;
    if (behavior->slot_types.count > 0) {
        if (!has_kinds(character->troupe, behavior, arguments)) {
            return false;
        }
        choice->frame = lz_abl_new_frame(character, &behavior->slot_types);
        for (uint32_t i = 0; i < behavior->kinds.count; i++) {
            choice->frame->slots[i] = arguments[i];
        }
    }
    if (joint != NULL && !is_for_team(character, *choice, joint)) {
        return false;
    }
    if (behavior->precondition == NULL) {
        return true;
    }
    lz_abl_context context = lz_abl_context_in(character, choice->frame);
    return lz_abl_test_holds(&context, behavior->precondition);
}

lz_abl_choice lz_abl_choose_behavior(lz_abl_character *character, uint32_t goal,
                                     const lz_abl_value *arguments, const lz_ids *failed,
                                     const lz_abl_joint *joint)
{
    const lz_abl_task *task = &character->troupe->library->goals.list.items[goal];
    lz_abl_choice best = {0};
    uint32_t seen = 0;
    for (uint32_t i = 0; i < task->behaviors.count; i++) {
        lz_abl_choice next = {task->behaviors.items[i]};
        if (!lz_abl_belongs(next.behavior->entity, character->entity) ||
            (best.behavior != NULL && next.behavior->specificity < best.behavior->specificity) ||
            (failed != NULL && lz_ids_find(failed, next.behavior->id) != LZ_NONE) ||
            !try_behavior(character, &next, arguments, joint)) {
            continue;
        }
        if (best.behavior != NULL && next.behavior->specificity > best.behavior->specificity) {
            seen = 0;
        }
        best = takes_over(character, &seen) ? next : best;
    }
    return best;
}
