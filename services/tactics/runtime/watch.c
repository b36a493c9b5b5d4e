// Continuous conditions and deadlines: what each waits for, and what happens when it falls due.
#include "tactics/runtime/runtime.h"

#include <string.h>

enum {
    PASS_SHIFT = 60
};

/// The most urgent is the largest: the earliest pass, and within it the oldest node.
static uint64_t urgency(const lz_abl_node *node, lz_abl_pass pass)
{
    return ~((uint64_t)pass << PASS_SHIFT | node->serial);
}

/// A step has a success test and a deadline, and a behaviour has its two conditions.
static lz_abl_watch **watch_for(lz_abl_node *node, lz_abl_pass pass)
{
    return &node->watches[pass % 2];
}

void lz_abl_note_slot(lz_abl_context *context, lz_abl_object *object, uint32_t slot)
{
    const lz_troupe *troupe = context->character->troupe;
    // What the test has bound itself tells it nothing new.
    for (uint32_t i = 0; i < troupe->trail.count; i++) {
        if (troupe->trail.items[i].frame == object && troupe->trail.items[i].slot == slot) {
            return;
        }
    }
    object->watched |= (uint16_t)(1U << slot % 16);
    lz_abl_note_read(context,
                     lz_abl_key(context->character, LZ_ABL_KEY_SLOT, object->serial, slot));
}

void lz_abl_set_due(lz_abl_character *character, lz_abl_node *node, lz_abl_pass pass, bool due)
{
    uint32_t flag = (uint32_t)LZ_ABL_DUE << pass;
    if (due == ((node->flags & flag) != 0)) {
        return;
    }
    node->flags ^= flag;
    if (due) {
        lz_abl_list_add(&character->due, urgency(node, pass), node);
        lz_abl_wake(character);
    } else {
        lz_abl_list_remove(&character->due, urgency(node, pass), node);
    }
}

void lz_abl_touch(lz_troupe *troupe, uint64_t key)
{
    lz_abl_list watches = lz_abl_index_list(&troupe->watches, key);
    for (uint32_t i = watches.count; i-- > 0;) {
        const lz_abl_watch *watch = watches.items[i].item;
        lz_abl_set_due(watch->character, watch->node, watch->pass, true);
    }
}

static void drop_watch(lz_troupe *troupe, lz_abl_watch **place)
{
    lz_abl_watch *watch = *place;
    if (watch == NULL) {
        return;
    }
    for (uint32_t i = 0; i < watch->count; i++) {
        lz_abl_index_remove(&troupe->watches, watch->keys[i], watch->node->serial, watch);
    }
    if (watch->alarm != LZ_NONE) {
        lz_abl_list_remove(&troupe->alarms, ~(uint64_t)watch->alarm, watch);
    }
    free(watch);
    *place = NULL;
}

static int compare_keys(const void *left, const void *right)
{
    uint64_t left_key = *(const uint64_t *)left;
    uint64_t right_key = *(const uint64_t *)right;
    return (left_key > right_key) - (left_key < right_key);
}

static uint32_t settle_reads(lz_troupe *troupe)
{
    uint32_t count = 0;
    LZ_SORT(&troupe->reads, compare_keys);
    for (uint32_t i = 0; i < troupe->reads.count; i++) {
        if (count == 0 || troupe->reads.items[i] != troupe->reads.items[count - 1]) {
            troupe->reads.items[count++] = troupe->reads.items[i];
        }
    }
    troupe->reads.count = 0;
    return count;
}

void lz_abl_watch_reads(lz_abl_character *character, lz_abl_node *node, lz_abl_pass pass,
                        uint32_t alarm)
{
    lz_troupe *troupe = character->troupe;
    uint32_t count = settle_reads(troupe);
    const uint64_t *keys = troupe->reads.items;
    lz_abl_watch **place = watch_for(node, pass);
    if (*place != NULL && (*place)->alarm == alarm && (*place)->count == count &&
        (count == 0 || memcmp((*place)->keys, keys, count * sizeof *keys) == 0)) {
        return;
    }
    drop_watch(troupe, place);
    if (count == 0 && alarm == LZ_NONE) {
        return;
    }
    lz_abl_watch *watch = lz_realloc(NULL, sizeof *watch + count * sizeof *keys);
    *watch = (lz_abl_watch){character, node, pass, alarm, count};
    for (uint32_t i = 0; i < count; i++) {
        watch->keys[i] = keys[i];
        lz_abl_index_add(&troupe->watches, keys[i], node->serial, watch);
    }
    if (alarm != LZ_NONE) {
        lz_abl_list_add(&troupe->alarms, ~(uint64_t)alarm, watch);
    }
    *place = watch;
}

void lz_abl_set_deadline(lz_abl_character *character, lz_abl_node *node, uint32_t seconds)
{
    enum {
        LEAST_TICKS = 8 // However slow the clock, letters must have time to go to and fro.
    };
    const lz_troupe *troupe = character->troupe;
    uint32_t ticks = seconds * troupe->setup.rate;
    uint32_t alarm = troupe->tick + (ticks > LEAST_TICKS ? ticks : LEAST_TICKS);
    lz_abl_set_due(character, node, LZ_ABL_PASS_DEADLINE, false);
    lz_abl_watch_reads(character, node, LZ_ABL_PASS_DEADLINE, seconds > 0 ? alarm : LZ_NONE);
}

void lz_abl_unwatch(lz_abl_character *character, lz_abl_node *node)
{
    for (lz_abl_pass pass = 0; pass < LZ_ABL_PASS_COUNT; pass++) {
        lz_abl_set_due(character, node, pass, false);
    }
    drop_watch(character->troupe, &node->watches[0]);
    drop_watch(character->troupe, &node->watches[1]);
}

uint32_t lz_abl_next_alarm(const lz_troupe *troupe)
{
    return troupe->alarms.count > 0 ? (uint32_t)~LZ_LAST(&troupe->alarms).order : LZ_NONE;
}

void lz_abl_ring_alarms(lz_troupe *troupe)
{
    while (troupe->alarms.count > 0 && lz_abl_next_alarm(troupe) <= troupe->tick) {
        lz_abl_watch *watch = troupe->alarms.items[--troupe->alarms.count].item;
        watch->alarm = LZ_NONE;
        lz_abl_set_due(watch->character, watch->node, watch->pass, true);
    }
}

static const lz_span *check_condition(lz_abl_character *character, lz_abl_node *node,
                                      lz_abl_pass pass)
{
    lz_troupe *troupe = character->troupe;
    const lz_abl_term *test = pass == LZ_ABL_PASS_SUCCESS_TEST ? node->step->success_test
                              : pass == LZ_ABL_PASS_CONTEXT    ? node->behavior->context_condition
                                                               : node->behavior->success_condition;
    lz_abl_context context = lz_abl_context_in(character, node->frame);
    context.is_watching = true;
    troupe->counts.checks++;
    bool holds = lz_abl_test_holds(&context, test);
    if (!context.failed && holds == (pass == LZ_ABL_PASS_CONTEXT)) {
        lz_abl_watch_reads(character, node, pass, context.alarm);
        return context.rebound ? &test->span : NULL;
    }
    troupe->reads.count = 0;
    if (pass == LZ_ABL_PASS_CONTEXT) {
        lz_abl_show_failure(character, node);
    }
    if (pass == LZ_ABL_PASS_SUCCESS_TEST) {
        lz_abl_end_step(character, node, holds);
    } else {
        lz_abl_end_behavior(character, node, holds);
    }
    return &test->span;
}

const lz_span *lz_abl_check_next(lz_abl_character *character)
{
    lz_abl_node *node = LZ_LAST(&character->due).item;
    lz_abl_pass pass = (lz_abl_pass)(~LZ_LAST(&character->due).order >> PASS_SHIFT);
    lz_abl_set_due(character, node, pass, false);
    if (pass >= LZ_ABL_PASS_CONTEXT) {
        return check_condition(character, node, pass);
    }
    const lz_span *span = &node->step->span;
    if (pass == LZ_ABL_PASS_DEADLINE) {
        lz_abl_reach_deadline(character, node);
        return span;
    }
    if (node->flags & LZ_ABL_FROZEN) {
        return NULL; // Thawing makes it due again.
    }
    if (pass == LZ_ABL_PASS_SUCCESS_TEST) {
        return check_condition(character, node, pass);
    }
    lz_abl_contend(character, node);
    return span;
}
