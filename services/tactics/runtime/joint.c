// Joint goals. Every member writes to every other, and nobody is in charge after the invitation.
//
// Entry: the leader's INVITE stands for its ENTER, and a member commits once it has ENTER from
// all. Exit: each member gives exactly one verdict, SUCCEED or FAIL, and a refusal, a removal or a
// missed deadline is a FAIL. The goal succeeds for a member that has SUCCEED from all and fails for
// one that has any FAIL, so however letters cross, all agree.
#include "tactics/runtime/runtime.h"

#include <string.h>

static uint32_t bit_of(const lz_abl_joint *joint, uint32_t member)
{
    for (uint32_t i = 0; i < joint->size; i++) {
        if (joint->team[i] == member) {
            return 1U << i;
        }
    }
    return 0;
}

static uint32_t everyone(const lz_abl_joint *joint)
{
    return (1U << joint->size) - 1;
}

static uint64_t joint_key(const lz_abl_character *character, const lz_abl_joint *joint)
{
    return lz_abl_key(character, LZ_ABL_KEY_JOINT, joint->leader, joint->number);
}

/// Where a character finds the invitations for one goal that it has sent and still waits on.
static uint64_t invitations_key(const lz_abl_character *character, uint32_t goal)
{
    return lz_abl_key(character, LZ_ABL_KEY_JOINT, LZ_NONE, goal);
}

static lz_words *begin_letter(lz_troupe *troupe, const lz_abl_joint *joint, lz_abl_letter_kind kind)
{
    lz_words *letter = lz_abl_begin_letter(troupe, kind);
    lz_words_put(letter, joint->leader);
    lz_words_put(letter, joint->number);
    return letter;
}

static void send_to_team(lz_troupe *troupe, uint32_t from, const lz_abl_joint *joint)
{
    for (uint32_t i = 0; i < joint->size; i++) {
        if (joint->team[i] != from) {
            lz_abl_send_letter(troupe, from, joint->team[i]);
        }
    }
}

static void tell_team(lz_troupe *troupe, uint32_t from, const lz_abl_joint *joint,
                      lz_abl_letter_kind kind)
{
    begin_letter(troupe, joint, kind);
    send_to_team(troupe, from, joint);
}

bool lz_abl_find_team(lz_abl_character *character, lz_abl_choice choice, lz_abl_joint *joint)
{
    lz_abl_context context = lz_abl_context_in(character, choice.frame);
    lz_abl_value members[LZ_ABL_MAX_TEAM];
    uint32_t count = lz_abl_evaluate_all(&context, choice.behavior->team, members);
    lz_ids team = {joint->team, 0, LZ_ABL_MAX_TEAM};
    for (uint32_t i = 0; i < count; i++) {
        if (members[i].type != LZ_ABL_THING) {
            lz_abl_fail(&context, choice.behavior->span, "a member of this team is null");
        }
        team.items[team.count++] = (uint32_t)members[i].whole;
    }
    lz_ids_sort_unique(&team);
    joint->size = team.count;
    return !context.failed;
}

void lz_abl_attach_joint(lz_abl_character *character, lz_abl_node *goal, const lz_abl_joint *joint)
{
    lz_abl_index *nodes = &character->troupe->nodes;
    lz_abl_joint *copy = lz_alloc(1, sizeof *copy);
    *copy = *joint;
    lz_abl_extra_of(goal)->joint = copy;
    lz_abl_index_add(nodes, joint_key(character, joint), 0, goal);
    if (joint->leader == character->id) {
        lz_abl_index_add(nodes, invitations_key(character, joint->goal), goal->serial, goal);
    }
}

/// A way out keeps the deadline that it came with.
static void set_entry_deadline(lz_abl_character *character, lz_abl_node *goal, uint32_t seconds)
{
    if (!goal->extra->is_leaving) {
        lz_abl_set_deadline(character, goal, seconds);
    }
}

void lz_abl_leave_team(lz_abl_character *character, lz_abl_node *goal)
{
    lz_abl_index *nodes = &character->troupe->nodes;
    lz_abl_joint *joint = goal->extra->joint;
    if (!(joint->succeeded & bit_of(joint, character->id))) {
        tell_team(character->troupe, character->id, joint, LZ_ABL_LETTER_FAIL);
    }
    lz_abl_index_remove(nodes, joint_key(character, joint), 0, goal);
    if (joint->leader == character->id) {
        lz_abl_index_remove(nodes, invitations_key(character, joint->goal), goal->serial, goal);
    }
    set_entry_deadline(character, goal, 0);
    free(joint);
    goal->extra->joint = NULL;
}

void lz_abl_fail_joint(lz_abl_character *character, lz_abl_node *goal)
{
    const lz_abl_joint *joint = goal->extra->joint;
    if (joint->is_committed || joint->is_invited || joint->is_deferred) {
        lz_abl_end_step(character, goal, false);
        return;
    }
    // The leader may have another behaviour, perhaps with another team.
    lz_abl_rule_out(goal, joint->behavior);
    lz_abl_leave_team(character, goal);
    lz_abl_refresh_frozen(character, goal);
    lz_abl_interrupt(character, goal);
}

bool lz_abl_share_pause(lz_abl_character *character, lz_abl_node *goal, bool paused)
{
    lz_abl_joint *joint = goal->extra->joint;
    uint32_t own = bit_of(joint, character->id);
    if (paused != ((joint->paused & own) != 0)) {
        joint->paused ^= own;
        tell_team(character->troupe, character->id, joint,
                  paused ? LZ_ABL_LETTER_PAUSE : LZ_ABL_LETTER_RESUME);
    }
    // A member whose part is done holds nobody up, and may leave without another word.
    return paused || (joint->paused & ~joint->succeeded) != 0;
}

/// Keeps only the steps that go on until the team is done.
static void wind_down(lz_abl_character *character, lz_abl_node *node)
{
    node->flags |= LZ_ABL_FINISHED;
    lz_abl_unwatch(character, node);
    for (lz_abl_node *child = node->first; child != NULL;) {
        lz_abl_node *next = child->next;
        if (!(child->flags & LZ_ABL_TEAM_EFFECT_ONLY)) {
            lz_abl_remove(character, child);
        }
        child = next;
    }
}

bool lz_abl_finish_part(lz_abl_character *character, lz_abl_node *goal)
{
    lz_abl_joint *joint = goal->extra->joint;
    uint32_t own = bit_of(joint, character->id);
    if (!(joint->succeeded & own)) {
        joint->succeeded |= own;
        tell_team(character->troupe, character->id, joint, LZ_ABL_LETTER_SUCCEED);
        lz_abl_set_started(character, goal, true);
        if (goal->first != NULL) {
            wind_down(character, goal->first);
        }
    }
    return joint->succeeded == everyone(joint);
}

/// Another member may succeed before this one has had a turn. It gets that turn all the same.
static void follow_next_tick(lz_abl_character *character, lz_abl_node *goal)
{
    lz_abl_watch_reads(character, goal, LZ_ABL_PASS_DEADLINE, character->troupe->tick + 1);
}

static void commit_if_agreed(lz_abl_character *character, lz_abl_node *goal)
{
    lz_abl_joint *joint = goal->extra->joint;
    if (joint->is_committed || joint->entered != everyone(joint)) {
        return;
    }
    lz_abl_choice choice = {joint->behavior, joint->frame};
    joint->is_committed = true;
    joint->commit_tick = character->troupe->tick;
    joint->frame = NULL;
    set_entry_deadline(character, goal, 0);
    if (joint->succeeded != 0 && !joint->team_needed) {
        follow_next_tick(character, goal);
    }
    lz_abl_pursue(character, goal, choice);
}

static void begin_entry(lz_abl_character *character, lz_abl_node *goal, const lz_abl_joint *joint)
{
    lz_abl_attach_joint(character, goal, joint);
    lz_abl_set_started(character, goal, true);
    set_entry_deadline(character, goal, LZ_ABL_ENTRY_SECONDS);
}

static void enter(lz_abl_character *character, lz_abl_node *goal)
{
    lz_abl_joint *joint = goal->extra->joint;
    joint->entered |= bit_of(joint, character->id);
    tell_team(character->troupe, character->id, joint, LZ_ABL_LETTER_ENTER);
    lz_abl_refresh_frozen(character, goal);
    commit_if_agreed(character, goal);
}

/// A goal that is under no intention asks for the whole character, at the lowest rank.
static lz_abl_intention intention_above(const lz_abl_node *goal)
{
    while (goal->parent->parent != NULL) {
        goal = goal->parent->parent;
    }
    bool is_intention = goal->extra != NULL && goal->extra->intention.id != LZ_NONE;
    return is_intention ? goal->extra->intention : (lz_abl_intention){LZ_NONE, 0, UINT32_MAX};
}

static void send_invitation(lz_abl_character *character, const lz_abl_node *goal)
{
    const lz_abl_joint *joint = goal->extra->joint;
    lz_abl_intention above = intention_above(goal);
    lz_words *letter = begin_letter(character->troupe, joint, LZ_ABL_LETTER_INVITE);
    uint32_t fields[] = {joint->goal, joint->team_needed, above.rank, above.resources, joint->size};
    lz_words_append(letter, fields, LZ_COUNT(fields));
    lz_words_append(letter, joint->team, joint->size);
    for (uint32_t i = 0; i < joint->arguments->count; i++) {
        lz_abl_pack(character, joint->arguments->slots[i], letter);
    }
    send_to_team(character->troupe, character->id, joint);
}

void lz_abl_invite(lz_abl_character *character, lz_abl_node *goal, lz_abl_choice choice,
                   const lz_abl_value *arguments)
{
    const lz_abl_library *library = character->troupe->library;
    bool by_default = !(goal->flags & LZ_ABL_ONE_NEEDED) &&
                      library->entities.items[character->entity].team_needed;
    lz_abl_joint joint = {.leader = character->id,
                          .number = lz_abl_next_ticket(character),
                          .goal = goal->step->target,
                          .team_needed = goal->flags & LZ_ABL_TEAM_NEEDED || by_default,
                          .behavior = choice.behavior,
                          .frame = choice.frame};
    if (!lz_abl_find_team(character, choice, &joint) || bit_of(&joint, character->id) == 0) {
        lz_abl_report(character, true, choice.behavior->span,
                      "%s leads this joint behaviour but is not in its team; add 'Self' to "
                      "'teammembers'",
                      lz_abl_thing_name(character->troupe, character->id));
        lz_abl_rule_out(goal, choice.behavior);
        return;
    }
    joint.entered = bit_of(&joint, character->id);
    joint.arguments = lz_abl_new_list(character, arguments, choice.behavior->kinds.count);
    begin_entry(character, goal, &joint);
    send_invitation(character, goal);
    commit_if_agreed(character, goal);
}

static bool is_outranked(const lz_abl_character *character, const lz_abl_node *goal)
{
    lz_abl_list rivals = {0};
    lz_abl_find_rivals(character, goal, &rivals);
    bool outranked = false;
    for (uint32_t i = 0; i < rivals.count; i++) {
        outranked |= ((const lz_abl_node *)rivals.items[i].item)->priority >= goal->priority;
    }
    LZ_FREE(&rivals);
    return outranked;
}

/// A member that would have to wait for a rival refuses, lest two teams wait for each other.
static void accept(lz_abl_character *character, lz_abl_node *goal)
{
    if (is_outranked(character, goal)) {
        lz_abl_end_step(character, goal, false);
        return;
    }
    lz_abl_set_started(character, goal, true);
    lz_abl_contend(character, goal);
    enter(character, goal);
}

void lz_troupe_answer(lz_troupe *troupe, uint32_t who, uint32_t ticket, uint32_t intention)
{
    lz_abl_character *character = lz_abl_find_character(troupe, who);
    lz_abl_node *goal = character != NULL ? lz_abl_find_ticket(character, ticket) : NULL;
    if (goal == NULL || lz_abl_joint_of(goal) == NULL) {
        lz_abl_tell_ended(troupe, who, intention, LZ_ABL_FAILED);
        return;
    }
    lz_abl_set_ticket(character, goal, 0);
    if (intention == LZ_NONE) {
        lz_abl_end_step(character, goal, false);
        return;
    }
    goal->extra->intention.id = intention;
    accept(character, goal);
}

static void consider(lz_abl_character *character, lz_abl_joint *joint, lz_abl_intention wanted)
{
    const lz_troupe *troupe = character->troupe;
    const lz_troupe_host *host = &troupe->setup.host;
    const lz_abl_step *entry = troupe->library->goals.list.items[joint->goal].entry;
    lz_abl_node *goal = lz_abl_graft_step(character, character->root, entry, NULL, joint->arguments,
                                          host->offer != NULL ? wanted.rank : 0);
    joint->is_invited = true;
    begin_entry(character, goal, joint);
    if (host->offer == NULL) {
        accept(character, goal);
        return;
    }
    goal->extra->intention = wanted;
    wanted.id = lz_abl_next_ticket(character);
    lz_abl_set_ticket(character, goal, wanted.id);
    host->offer(host->context, character->id, joint->leader, wanted);
}

/// The goal for which this character has itself invited the same team, and still waits.
static lz_abl_node *find_crossing(const lz_abl_character *character, const lz_abl_joint *joint)
{
    lz_abl_list led =
        lz_abl_index_list(&character->troupe->nodes, invitations_key(character, joint->goal));
    for (uint32_t i = 0; i < led.count; i++) {
        const lz_abl_joint *own = lz_abl_joint_of(led.items[i].item);
        if (!(own->entered & bit_of(own, joint->leader)) && own->size == joint->size &&
            memcmp(own->team, joint->team, own->size * sizeof *own->team) == 0) {
            return led.items[i].item;
        }
    }
    return NULL;
}

/// Of two leaders who recruit each other, the one with the higher number follows the other.
static void give_way(lz_abl_character *character, lz_abl_node *goal, lz_abl_joint *joint)
{
    const lz_abl_object *own = goal->extra->joint->arguments;
    for (uint32_t i = 0; i < own->count; i++) {
        joint->is_deferred |=
            !lz_abl_compare(character, LZ_ABL_EQUAL, own->slots[i], joint->arguments->slots[i]);
    }
    lz_abl_leave_team(character, goal);
    begin_entry(character, goal, joint);
    enter(character, goal);
}

static void receive_invitation(lz_abl_character *character, lz_abl_joint *joint,
                               lz_abl_intention wanted, lz_reader *letter)
{
    uint32_t count = character->troupe->library->goals.list.items[joint->goal].signature.count;
    joint->arguments = lz_abl_new_object(character, LZ_ABL_LIST, count);
    for (uint32_t i = 0; i < count; i++) {
        joint->arguments->slots[i] = lz_abl_unpack(character, letter);
    }
    lz_abl_wake(character); // Its turn collects what a refusal leaves.
    lz_abl_node *crossing = find_crossing(character, joint);
    lz_abl_choice choice = {0};
    if (!letter->failed && character->node_count < LZ_ABL_MAX_NODES &&
        (crossing == NULL || character->id > joint->leader)) {
        choice =
            lz_abl_choose_behavior(character, joint->goal, joint->arguments->slots, NULL, joint);
    }
    joint->behavior = choice.behavior;
    joint->frame = choice.frame;
    joint->entered = bit_of(joint, joint->leader);
    if (choice.behavior == NULL) {
        tell_team(character->troupe, character->id, joint, LZ_ABL_LETTER_FAIL);
    } else if (crossing != NULL) {
        give_way(character, crossing, joint);
    } else {
        consider(character, joint, wanted);
    }
}

static void read_invitation(lz_troupe *troupe, uint32_t to, lz_abl_joint *joint, lz_reader *letter)
{
    lz_abl_intention wanted = {LZ_NONE};
    joint->goal = lz_read_below(letter, troupe->library->goals.list.count);
    joint->team_needed = lz_read(letter) != 0;
    wanted.rank = lz_read(letter);
    wanted.resources = lz_read(letter);
    joint->size = lz_read_below(letter, LZ_ABL_MAX_TEAM + 1);
    for (uint32_t i = 0; i < joint->size; i++) {
        joint->team[i] = lz_read(letter);
    }
    lz_abl_character *character = lz_abl_find_character(troupe, to);
    if (character == NULL || letter->failed) {
        tell_team(troupe, to, joint, LZ_ABL_LETTER_FAIL);
    } else {
        receive_invitation(character, joint, wanted, letter);
    }
}

static void hear_success(lz_abl_character *character, lz_abl_node *goal, uint32_t sender)
{
    lz_abl_joint *joint = goal->extra->joint;
    joint->succeeded |= sender;
    if (joint->succeeded == everyone(joint)) {
        lz_abl_end_step(character, goal, true);
        return;
    }
    lz_abl_refresh_frozen(character, goal);
    if (joint->is_committed && !joint->team_needed) {
        if (joint->commit_tick == character->troupe->tick && !goal->extra->is_leaving) {
            follow_next_tick(character, goal);
        } else {
            lz_abl_end_step(character, goal, true);
        }
    }
}

void lz_abl_receive_joint(lz_troupe *troupe, uint32_t from, uint32_t to, lz_abl_letter_kind kind,
                          lz_reader *letter)
{
    lz_abl_joint named = {0};
    named.leader = lz_read(letter);
    named.number = lz_read(letter);
    if (kind == LZ_ABL_LETTER_INVITE) {
        read_invitation(troupe, to, &named, letter);
        return;
    }
    lz_abl_character *character = lz_abl_find_character(troupe, to);
    lz_abl_node *goal =
        character != NULL ? lz_abl_index_first(&troupe->nodes, joint_key(character, &named)) : NULL;
    if (goal == NULL) {
        return;
    }
    lz_abl_joint *joint = goal->extra->joint;
    uint32_t sender = bit_of(joint, from);
    if (kind == LZ_ABL_LETTER_ENTER) {
        joint->entered |= sender;
        commit_if_agreed(character, goal);
    } else if (kind == LZ_ABL_LETTER_SUCCEED) {
        hear_success(character, goal, sender);
    } else if (kind == LZ_ABL_LETTER_FAIL) {
        lz_abl_fail_joint(character, goal);
    } else {
        joint->paused =
            kind == LZ_ABL_LETTER_PAUSE ? joint->paused | sender : joint->paused & ~sender;
        lz_abl_refresh_frozen(character, goal);
    }
}
