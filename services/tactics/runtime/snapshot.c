// A troupe as words. Nodes and objects go by their serial numbers, and parts of the library by
// their ids. The indexes are not written: restoring enters everything in them again.
//
// Garbage is written too, with the counts that decide when it is collected, because a collection
// is when a character learns that it holds too much.
#include "tactics/runtime/runtime.h"

#include <string.h>

#define CONSTANT_BIT ((uint64_t)1 << 63)

static void put_object(lz_words *words, const lz_abl_object *object)
{
    lz_words_put64(words, object == NULL        ? 0
                          : object->serial != 0 ? object->serial
                                                : object->origin | CONSTANT_BIT);
}

static void put_heap(const lz_abl_character *character, lz_words *words)
{
    for (const lz_abl_object *object = character->heap; object != NULL; object = object->next) {
        lz_words_put(words, object->type);
        lz_words_put(words, object->count);
        lz_words_put64(words, object->serial);
        if (object->type >= LZ_ABL_WME) {
            lz_words_put(words, object->memory);
            lz_words_put64(words, object->stamp);
            lz_words_put64(words, lz_abl_is_mirror(object->type) ? 0 : object->origin);
        }
    }
    lz_words_put(words, LZ_ABL_NULL);
    for (const lz_abl_object *object = character->heap; object != NULL; object = object->next) {
        if (object->type == LZ_ABL_STRING) {
            lz_words_put_bytes(words, object->slots, object->count);
            continue;
        }
        for (uint32_t i = 0; i < object->count; i++) {
            lz_words_put(words, object->slots[i].type);
            if (object->slots[i].type >= LZ_ABL_STRING) {
                put_object(words, object->slots[i].object);
            } else {
                lz_words_put64(words, (uint64_t)object->slots[i].whole);
            }
        }
    }
    lz_words_put(words, character->live_bytes);
    lz_words_put(words, character->new_bytes);
    lz_words_put64(words, character->serials);
}

static void put_joint(const lz_abl_joint *joint, lz_words *words)
{
    uint32_t fields[] = {joint->leader,      joint->number,      joint->goal,
                         joint->entered,     joint->succeeded,   joint->paused,
                         joint->commit_tick, joint->team_needed, joint->is_committed,
                         joint->is_invited,  joint->is_deferred, joint->behavior->id,
                         joint->size};
    lz_words_append(words, fields, LZ_COUNT(fields));
    lz_words_append(words, joint->team, joint->size);
    put_object(words, joint->arguments);
    put_object(words, joint->frame);
}

static void put_step(const lz_abl_node *node, lz_words *words)
{
    const lz_abl_extra *extra = node->extra;
    uint32_t fields[] = {node->step->id, node->ticket, node->pauses, node->parent->line == node,
                         extra != NULL};
    lz_words_append(words, fields, LZ_COUNT(fields));
    if (extra != NULL) {
        put_object(words, extra->arguments);
        lz_words_put_ids(words, &extra->failed);
        lz_words_put_record(words, &extra->intention, sizeof extra->intention);
        lz_words_put(words, extra->is_leaving);
        lz_words_put(words, extra->joint != NULL);
        if (extra->joint != NULL) {
            put_joint(extra->joint, words);
        }
    }
}

static void put_watch(const lz_abl_watch *watch, lz_words *words)
{
    lz_words_put(words, watch != NULL ? watch->pass : 0);
    if (watch != NULL) {
        lz_words_put(words, watch->alarm);
        lz_words_put(words, watch->count);
        for (uint32_t i = 0; i < watch->count; i++) {
            lz_words_put64(words, watch->keys[i]);
        }
    }
}

/// A watch whose alarm has rung, and that read nothing else, is as good as none.
static const lz_abl_watch *unless_spent(const lz_abl_watch *watch)
{
    return watch != NULL && (watch->count > 0 || watch->alarm != LZ_NONE) ? watch : NULL;
}

static void put_tree(const lz_abl_node *node, lz_words *words)
{
    lz_words_put64(words, node->serial);
    lz_words_put(words, node->flags);
    lz_words_put(words, (uint16_t)node->priority);
    put_object(words, node->frame);
    put_object(words, node->mirror);
    if (node->step != NULL) {
        put_step(node, words);
    } else {
        lz_words_append(words, (uint32_t[]){node->behavior->id, node->progress, node->needed}, 3);
    }
    put_watch(unless_spent(node->watches[0]), words);
    put_watch(unless_spent(node->watches[1]), words);
    for (const lz_abl_node *child = node->first; child != NULL; child = child->next) {
        lz_words_put(words, true);
        put_tree(child, words);
    }
    lz_words_put(words, false);
}

static void put_character(const lz_abl_character *character, lz_words *words)
{
    uint32_t fields[] = {character->id, character->entity, character->tickets, character->debt,
                         character->is_awake};
    lz_words_append(words, fields, LZ_COUNT(fields));
    lz_words_put64(words, character->random.state);
    lz_words_put_ids(words, &character->reported);
    lz_store_snapshot(&character->beliefs, words);
    put_heap(character, words);
    put_object(words, character->globals);
    put_tree(character->root, words);
    lz_words_put(words, character->holds.count);
    for (uint32_t i = 0; i < character->holds.count; i++) {
        lz_words_put64(words, character->holds.items[i].holder->serial);
        lz_words_put64(words, character->holds.items[i].held->serial);
    }
}

void lz_troupe_snapshot(const lz_troupe *troupe, lz_words *words)
{
    lz_words_put64(words, troupe->counts.steps);
    lz_words_put64(words, troupe->counts.checks);
    if (troupe->setup.beliefs.public != NULL) {
        lz_store_snapshot(troupe->setup.beliefs.public, words);
    }
    put_heap(&troupe->commons, words);
    lz_words_put(words, troupe->characters.count);
    for (uint32_t i = 0; i < troupe->characters.count; i++) {
        put_character(troupe->characters.items[i].item, words);
    }
}

typedef struct restorer {
    lz_reader *reader;
    const lz_abl_library *library;
    lz_abl_character *character;
    LZ_ARRAY(void *) parts; // The character's objects and conflicting steps,
    lz_table objects;       // found by their serial numbers.
    lz_table steps;
} restorer;

static void require(restorer *state, bool sound)
{
    if (!sound) {
        lz_read_below(state->reader, 0);
    }
}

static void remember(restorer *state, lz_table *table, uint64_t serial, void *part)
{
    lz_table_put(table, serial, state->parts.count);
    LZ_PUSH(&state->parts, part);
}

static void *recall(restorer *state, const lz_table *table, uint64_t serial)
{
    uint32_t position = lz_table_get(table, serial);
    require(state, position != LZ_NONE);
    return position != LZ_NONE ? state->parts.items[position] : NULL;
}

static lz_abl_object *read_object(restorer *state)
{
    uint64_t serial = lz_read64(state->reader);
    if (serial >= CONSTANT_BIT && serial - CONSTANT_BIT < state->library->strings.count) {
        return state->library->strings.items[serial - CONSTANT_BIT];
    }
    return serial != 0 ? recall(state, &state->objects, serial) : NULL;
}

static lz_abl_object *read_header(restorer *state, lz_abl_type type)
{
    lz_reader *reader = state->reader;
    uint32_t count = lz_read(reader);
    require(state, type >= LZ_ABL_STRING && count / 4 <= reader->left);
    require(state, type < LZ_ABL_WME || lz_abl_is_mirror(type) ||
                       count == lz_abl_class_of(state->library, type)->slot_count);
    lz_abl_object *object = lz_abl_new_object(state->character, type, reader->failed ? 0 : count);
    state->character->heap = object->next;
    object->next = NULL;
    object->serial = lz_read64(reader);
    object->watched = UINT16_MAX;
    if (type >= LZ_ABL_WME) {
        object->memory = lz_read(reader);
        object->stamp = lz_read64(reader);
        object->origin = lz_read64(reader);
        require(state, !lz_abl_is_mirror(type) || object->origin == 0);
    }
    remember(state, &state->objects, object->serial, object);
    return object;
}

static void read_content(restorer *state, lz_abl_object *object)
{
    if (object->type == LZ_ABL_STRING) {
        size_t length = 0;
        const char *bytes = lz_read_bytes(state->reader, &length);
        require(state, length == object->count);
        memcpy(object->slots, bytes, length == object->count ? length : 0);
        return;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        lz_abl_type type = lz_read_below(state->reader, LZ_ABL_WME + 1);
        object->slots[i] = type >= LZ_ABL_STRING
                               ? lz_abl_reference(read_object(state))
                               : lz_abl_whole(type, (int64_t)lz_read64(state->reader));
    }
}

static void read_heap(restorer *state)
{
    lz_reader *reader = state->reader;
    lz_abl_character *character = state->character;
    uint32_t types = LZ_ABL_WME + state->library->classes.count;
    lz_abl_object **link = &character->heap;
    for (lz_abl_type type = lz_read_below(reader, types); type != LZ_ABL_NULL;
         type = lz_read_below(reader, types)) {
        lz_abl_object *object = read_header(state, type);
        *link = object;
        link = &object->next;
    }
    for (uint32_t i = 0; i < state->parts.count; i++) {
        read_content(state, state->parts.items[i]);
    }
    // Oldest first, which is the order of the lists that they go into.
    for (uint32_t i = state->parts.count; i-- > 0 && !reader->failed;) {
        lz_abl_object *object = state->parts.items[i];
        if (object->stamp != 0) {
            lz_abl_file_wme(character, object, true);
        }
    }
    character->live_bytes = lz_read(reader);
    character->new_bytes = lz_read(reader);
}

static const lz_abl_behavior *read_behavior(restorer *state)
{
    const lz_abl_library *library = state->library;
    return library->behaviors.items[lz_read_below(state->reader, library->behaviors.count)];
}

static void read_joint(restorer *state, lz_abl_node *goal)
{
    lz_reader *reader = state->reader;
    lz_abl_joint joint = {0};
    joint.leader = lz_read(reader);
    joint.number = lz_read(reader);
    joint.goal = lz_read_below(reader, state->library->goals.list.count);
    joint.entered = lz_read(reader);
    joint.succeeded = lz_read(reader);
    joint.paused = lz_read(reader);
    joint.commit_tick = lz_read(reader);
    joint.team_needed = lz_read(reader) != 0;
    joint.is_committed = lz_read(reader) != 0;
    joint.is_invited = lz_read(reader) != 0;
    joint.is_deferred = lz_read(reader) != 0;
    joint.behavior = read_behavior(state);
    joint.size = lz_read_below(reader, LZ_ABL_MAX_TEAM + 1);
    lz_read_record(reader, joint.team, joint.size * sizeof *joint.team);
    joint.arguments = read_object(state);
    joint.frame = read_object(state);
    lz_abl_attach_joint(state->character, goal, &joint);
}

static void read_extra(restorer *state, lz_abl_node *node)
{
    lz_abl_extra *extra = lz_abl_extra_of(node);
    extra->arguments = read_object(state);
    lz_read_ids(state->reader, &extra->failed);
    lz_read_record(state->reader, &extra->intention, sizeof extra->intention);
    extra->is_leaving = lz_read(state->reader) != 0;
    if (lz_read(state->reader) != 0) {
        read_joint(state, node);
    }
}

static void read_step(restorer *state, lz_abl_node *node, uint32_t flags)
{
    lz_reader *reader = state->reader;
    node->step = state->library->steps.items[lz_read_below(reader, state->library->steps.count)];
    lz_abl_set_ticket(state->character, node, lz_read(reader));
    node->pauses = lz_read(reader);
    if (lz_read(reader) != 0) {
        node->parent->line = node;
    }
    if (lz_read(reader) != 0) {
        read_extra(state, node);
    }
    if (flags & LZ_ABL_IN_CONFLICT) {
        remember(state, &state->steps, node->serial, node);
    }
    lz_abl_set_started(state->character, node, (flags & LZ_ABL_STARTED) != 0);
}

static void read_watch(restorer *state, lz_abl_node *node)
{
    lz_abl_pass pass = lz_read_below(state->reader, LZ_ABL_PASS_COUNT);
    if (pass == 0) {
        return;
    }
    uint32_t alarm = lz_read(state->reader);
    for (uint32_t left = lz_read_count(state->reader); left > 0; left--) {
        LZ_PUSH(&state->character->troupe->reads, lz_read64(state->reader));
    }
    lz_abl_watch_reads(state->character, node, pass, alarm);
}

static void read_tree(restorer *state, lz_abl_node *parent)
{
    lz_reader *reader = state->reader;
    lz_abl_node *node = lz_abl_link_node(state->character, parent);
    node->serial = lz_read64(reader);
    uint32_t flags = lz_read(reader);
    node->flags = flags & ~(uint32_t)(LZ_ABL_ANY_DUE | LZ_ABL_STARTED | LZ_ABL_READY);
    node->priority = (int16_t)lz_read(reader);
    node->frame = read_object(state);
    lz_abl_object *mirror = read_object(state);
    if (node->depth % 2 == 1) {
        read_step(state, node, flags);
    } else {
        node->behavior = read_behavior(state);
        node->progress = lz_read(reader);
        node->needed = lz_read(reader);
    }
    read_watch(state, node);
    read_watch(state, node);
    for (lz_abl_pass pass = 0; pass < LZ_ABL_PASS_COUNT; pass++) {
        lz_abl_set_due(state->character, node, pass, (flags >> pass & LZ_ABL_DUE) != 0);
    }
    while (lz_read(reader) != 0) {
        require(state, node->depth <= 2 * LZ_ABL_MAX_DEPTH && state->library->steps.count > 0);
        if (!reader->failed) {
            read_tree(state, node);
        }
    }
    // Only now, as a node with a mirror would tell the restored watches that it is changing.
    require(state, mirror == NULL || lz_abl_is_mirror(mirror->type));
    if (mirror != NULL && !reader->failed) {
        node->mirror = mirror;
        mirror->node = node;
    }
}

static void read_holds(restorer *state)
{
    for (uint32_t left = lz_read_count(state->reader); left > 0; left--) {
        lz_abl_node *holder = recall(state, &state->steps, lz_read64(state->reader));
        lz_abl_node *held = recall(state, &state->steps, lz_read64(state->reader));
        if (holder != NULL && held != NULL) {
            LZ_PUSH(&state->character->holds, (lz_abl_hold){holder, held});
            held->holders++;
        }
    }
}

static void turn_to(restorer *state, lz_abl_character *character)
{
    state->character = character;
    LZ_FREE(&state->parts);
    lz_table_free(&state->objects);
    lz_table_free(&state->steps);
}

static void read_character(restorer *state, lz_troupe *troupe)
{
    lz_reader *reader = state->reader;
    uint32_t id = lz_read(reader);
    require(state, !lz_troupe_has(troupe, id));
    lz_abl_character *character =
        lz_abl_new_character(troupe, id, lz_read_below(reader, state->library->entities.count));
    turn_to(state, character);
    character->tickets = lz_read(reader);
    character->debt = lz_read(reader);
    if (lz_read(reader) != 0) {
        lz_abl_wake(character);
    }
    character->random.state = lz_read64(reader);
    lz_read_ids(reader, &character->reported);
    lz_store_restore(&character->beliefs, reader);
    read_heap(state);
    uint64_t serials = lz_read64(reader);
    character->globals = read_object(state);
    read_tree(state, NULL);
    read_holds(state);
    character->serials = serials;
}

void lz_troupe_restore(lz_troupe *troupe, lz_reader *reader)
{
    restorer state = {reader, troupe->library, &troupe->commons};
    troupe->counts.steps = lz_read64(reader);
    troupe->counts.checks = lz_read64(reader);
    if (troupe->setup.beliefs.public != NULL) {
        lz_store_restore(troupe->setup.beliefs.public, reader);
    }
    read_heap(&state);
    troupe->commons.serials = lz_read64(reader);
    for (uint32_t left = lz_read_count(reader); left > 0 && !reader->failed; left--) {
        read_character(&state, troupe);
    }
    turn_to(&state, NULL);
}
