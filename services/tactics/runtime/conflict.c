// Conflicts and suspension. A node is frozen while it, or any step above it, is held by a rival,
// paused by reflection or paused by its team.
#include "tactics/runtime/runtime.h"

static uint64_t rival_key(const lz_abl_character *character, lz_symbol name)
{
    return lz_abl_key(character, LZ_ABL_KEY_RIVAL, name, 0);
}

void lz_abl_enlist_rival(lz_abl_character *character, lz_abl_node *step, bool present)
{
    uint64_t key = rival_key(character, step->step->rival_name);
    if (present) {
        lz_abl_index_add(&character->troupe->nodes, key, step->serial, step);
    } else {
        lz_abl_index_remove(&character->troupe->nodes, key, step->serial, step);
    }
}

static bool is_within(const lz_abl_node *node, const lz_abl_node *ancestor)
{
    while (node->depth > ancestor->depth) {
        node = node->parent;
    }
    return node == ancestor;
}

/// A goal never conflicts with what lies under it: each would wait for the other for ever.
static void add_rivals(const lz_abl_character *character, const lz_abl_node *step, lz_symbol name,
                       lz_abl_list *rivals)
{
    const uint32_t not_executing = LZ_ABL_FROZEN | LZ_ABL_DUE << LZ_ABL_PASS_RIVALS;
    lz_abl_list started = lz_abl_index_list(&character->troupe->nodes, rival_key(character, name));
    character->troupe->work += started.count;
    for (uint32_t i = 0; i < started.count; i++) {
        const lz_abl_node *rival = started.items[i].item;
        if (!(rival->flags & not_executing) && !is_within(step, rival) && !is_within(rival, step)) {
            LZ_PUSH(rivals, started.items[i]);
        }
    }
}

void lz_abl_find_rivals(const lz_abl_character *character, const lz_abl_node *step,
                        lz_abl_list *rivals)
{
    const lz_abl_library *library = character->troupe->library;
    lz_symbol name = step->step->rival_name;
    lz_symbol latest = LZ_NONE;
    for (uint32_t i = lz_table_get(&library->first_conflicts, name);
         i < library->conflicts.count && library->conflicts.items[i].name == name; i++) {
        const lz_abl_conflict *conflict = &library->conflicts.items[i];
        if (conflict->rival != latest && lz_abl_belongs(conflict->entity, character->entity)) {
            latest = conflict->rival;
            add_rivals(character, step, latest, rivals);
        }
    }
}

static void hold(lz_abl_character *character, lz_abl_node *holder, lz_abl_node *held)
{
    LZ_PUSH(&character->holds, (lz_abl_hold){holder, held});
    holder->flags |= LZ_ABL_IN_CONFLICT;
    held->flags |= LZ_ABL_IN_CONFLICT;
    held->holders++;
}

bool lz_abl_contend(lz_abl_character *character, lz_abl_node *step)
{
    lz_abl_list rivals = {0};
    lz_abl_find_rivals(character, step, &rivals);
    for (uint32_t i = 0; i < rivals.count; i++) {
        lz_abl_node *rival = rivals.items[i].item;
        if (rival->priority >= step->priority) {
            hold(character, rival, step);
        }
    }
    bool wins = step->holders == 0;
    for (uint32_t i = 0; wins && i < rivals.count; i++) {
        hold(character, step, rivals.items[i].item);
        lz_abl_refresh_frozen(character, rivals.items[i].item);
    }
    lz_abl_refresh_frozen(character, step);
    LZ_FREE(&rivals);
    return wins;
}

/// Drops the step's holds on others, and if it is leaving the tree, theirs on it.
static void let_go(lz_abl_character *character, const lz_abl_node *step, bool is_leaving)
{
    uint32_t kept = 0;
    character->troupe->work += character->holds.count / 8;
    for (uint32_t i = 0; i < character->holds.count; i++) {
        lz_abl_hold next = character->holds.items[i];
        if (next.holder == step) {
            next.held->holders--;
            lz_abl_refresh_frozen(character, next.held); // Thawing changes no holds.
        } else if (next.held != step || !is_leaving) {
            character->holds.items[kept++] = next;
        }
    }
    character->holds.count = kept;
}

void lz_abl_leave_conflicts(lz_abl_character *character, lz_abl_node *step)
{
    let_go(character, step, true);
}

static bool should_freeze(lz_abl_character *character, lz_abl_node *node)
{
    bool frozen = (node->parent->flags & LZ_ABL_FROZEN) != 0 ||
                  (node->step != NULL && (node->holders > 0 || node->pauses > 0));
    return lz_abl_joint_of(node) != NULL ? lz_abl_share_pause(character, node, frozen) : frozen;
}

static void freeze_step(lz_abl_character *character, lz_abl_node *step)
{
    if (step->step->kind == LZ_ABL_STEP_ACT) {
        lz_abl_interrupt(character, step);
    }
    if (step->flags & LZ_ABL_IN_CONFLICT) {
        let_go(character, step, false);
    }
}

static void thaw_step(lz_abl_character *character, lz_abl_node *step)
{
    if (step->step->success_test != NULL) {
        lz_abl_set_due(character, step, LZ_ABL_PASS_SUCCESS_TEST, true);
    }
    if (step->flags & LZ_ABL_STARTED && step->step->rival_name != LZ_NONE) {
        lz_abl_set_due(character, step, LZ_ABL_PASS_RIVALS, true);
    }
}

void lz_abl_refresh_frozen(lz_abl_character *character, lz_abl_node *node)
{
    bool frozen = should_freeze(character, node);
    if (frozen == ((node->flags & LZ_ABL_FROZEN) != 0)) {
        return;
    }
    node->flags ^= LZ_ABL_FROZEN;
    for (lz_abl_node *child = node->first; child != NULL; child = child->next) {
        lz_abl_refresh_frozen(character, child);
    }
    if (node->step != NULL) {
        (frozen ? freeze_step : thaw_step)(character, node);
        lz_abl_refresh_ready(character, node);
        lz_abl_touch_aspect(character, node, LZ_ABL_ASPECT_SUSPENDED);
        lz_abl_touch_aspect(character, node, LZ_ABL_ASPECT_EXECUTING);
    }
}
