// Keeps track of where everything is, and of which watchers have reason to look again.
#include "perception/field.h"

#include <string.h>

enum {
    LOOK_AHEAD = 8,
    NEAR_ROWS = 3,
};

static bool is_marked(const lz_marks *marks, uint32_t number)
{
    return (marks->words.items[number / 64] >> number % 64 & 1) != 0;
}

static void set_mark(lz_marks *marks, uint32_t number, bool marked)
{
    if (is_marked(marks, number) != marked) {
        marks->words.items[number / 64] ^= (uint64_t)1 << number % 64;
        marks->count = marked ? marks->count + 1 : marks->count - 1;
    }
}

// The least marked number from `least` on, or LZ_NONE.
static uint32_t next_mark(const lz_marks *marks, uint32_t least)
{
    uint64_t wanted = UINT64_MAX << least % 64;
    for (uint32_t word = least / 64; marks->count > 0 && word < marks->words.count; word++) {
        if ((marks->words.items[word] & wanted) != 0) {
            return word * 64 + (uint32_t)__builtin_ctzll(marks->words.items[word] & wanted);
        }
        wanted = UINT64_MAX;
    }
    return LZ_NONE;
}

// Replaces `due` with the marked numbers whose entry in `ticks` is no later than `tick`.
static void list_due(const lz_marks *marks, const lz_ids *ticks, uint32_t tick, lz_ids *due)
{
    due->count = 0;
    LZ_RESERVE(due, (size_t)marks->count + 1);
    uint32_t count = 0;
    for (uint32_t word = 0; marks->count > 0 && word < marks->words.count; word++) {
        for (uint64_t bits = marks->words.items[word]; bits != 0; bits &= bits - 1) {
            uint32_t number = word * 64 + (uint32_t)__builtin_ctzll(bits);
            due->items[count] = number;
            count += ticks->items[number] <= tick;
        }
    }
    due->count = count;
}

static void list_cell(lz_cells *cells, uint32_t cell)
{
    if (!cells->listed[cell]) {
        cells->listed[cell] = true;
        LZ_PUSH(&cells->list, cell);
    }
}

static void rouse_watcher(lz_field *field, uint32_t number)
{
    lz_watcher *all = field->watchers.items;
    lz_watcher *watcher = &all[number];
    if (is_marked(&field->restless, number)) {
        return;
    }
    set_mark(&field->restless, number, true);
    if (watcher->cell == LZ_NONE) {
        return;
    }
    *(watcher->previous != LZ_NONE ? &all[watcher->previous].next : &field->calm[watcher->cell]) =
        watcher->next;
    if (watcher->next != LZ_NONE) {
        all[watcher->next].previous = watcher->previous;
    }
    watcher->cell = LZ_NONE;
}

static void rouse(lz_field *field, uint32_t object)
{
    const uint32_t *first = &field->first_watchers.items[object];
    for (uint32_t watcher = first[0]; watcher < first[1]; watcher++) {
        rouse_watcher(field, watcher);
    }
}

// It stays in its cell for as long as it is calm, as a move of its own rouses it.
static void calm(lz_field *field, uint32_t number)
{
    lz_watcher *watcher = &field->watchers.items[number];
    lz_tile tile = lz_field_tile(field, watcher->character);
    set_mark(&field->restless, number, false);
    watcher->cell = tile != LZ_NONE ? lz_index_cell(&field->index, tile) : LZ_NONE;
    if (watcher->cell == LZ_NONE) {
        return;
    }
    watcher->previous = LZ_NONE;
    watcher->next = field->calm[watcher->cell];
    if (watcher->next != LZ_NONE) {
        field->watchers.items[watcher->next].previous = number;
    }
    field->calm[watcher->cell] = number;
}

static void list_calm_watchers(lz_field *field)
{
    memset(field->calm, 0xFF,
           (size_t)field->index.across * field->index.down * sizeof *field->calm);
    for (uint32_t i = 0; i < field->watchers.count; i++) {
        field->watchers.items[i].cell = LZ_NONE;
        field->turns.items[i] = 0;
        if (!is_marked(&field->restless, i)) {
            calm(field, i);
        }
    }
}

static bool are_sensed_alike(const lz_story *story, uint32_t kind, uint32_t other)
{
    for (uint32_t i = 0; i < story->terrain.senses.count; i++) {
        const lz_sense *sense = &story->terrain.senses.items[i];
        if (lz_sense_notices(story, sense, kind) != lz_sense_notices(story, sense, other)) {
            return false;
        }
    }
    return true;
}

static void group_crowds(lz_field *field)
{
    const lz_story *story = field->story;
    lz_ids *kinds = &field->crowd_kinds;
    LZ_RESIZE(&field->kind_groups, story->kinds.count);
    for (uint32_t object = story->first_member; object < story->objects.count; object++) {
        uint32_t kind = story->objects.items[object].kind;
        if (field->kind_groups.items[kind] != 0) {
            continue;
        }
        uint32_t alike = 0;
        while (alike < kinds->count && !are_sensed_alike(story, kind, kinds->items[alike])) {
            alike++;
        }
        if (alike == kinds->count) {
            LZ_PUSH(kinds, kind);
        }
        field->kind_groups.items[kind] = LZ_GROUP_CROWDS + alike;
    }
}

static uint32_t group_of(const lz_field *field, uint32_t object)
{
    const lz_story *story = field->story;
    if (object >= story->first_member) {
        return field->kind_groups.items[story->objects.items[object].kind];
    }
    return story->terrain.sites.items[object].door != LZ_NONE ? LZ_GROUP_DOORS : LZ_GROUP_NAMED;
}

static void add_object(lz_field *field, uint32_t object)
{
    const lz_terrain *terrain = &field->story->terrain;
    lz_pose pose = lz_story_first_pose(field->story, object);
    pose.tile = terrain->sites.items[object].area == LZ_NONE ? pose.tile : LZ_NONE;
    lz_index_add(&field->index, group_of(field, object), pose);
    uint32_t role = field->story->objects.items[object].role;
    for (uint32_t i = 0; role != LZ_NONE && i < terrain->builds.items[role].senses.count; i++) {
        uint32_t index = terrain->builds.items[role].senses.items[i];
        const lz_sense *sense = &terrain->senses.items[index];
        uint32_t period = lz_ticks_in(sense->every_ms, field->rate);
        field->range = sense->range > field->range ? sense->range : field->range;
        LZ_PUSH(&field->watchers, (lz_watcher){object, index, period > 0 ? period : 1});
    }
    LZ_PUSH(&field->first_watchers, field->watchers.count);
}

static void copy_facts(lz_store *to, const lz_store *from, const lz_ids *predicates)
{
    to->indexed = true;
    for (uint32_t i = 0; i < 2 * predicates->count; i++) {
        lz_term wanted = {lz_relation(predicates->items[i / 2], i % 2 != 0)};
        for (lz_walk walk = lz_store_walk(from, &wanted); lz_walk_next(&walk);) {
            lz_store_add(to, &walk.entry.fact, (lz_provenance){0});
        }
    }
}

void lz_field_take_ruled_facts(lz_field *field)
{
    const lz_story *story = field->story;
    const lz_terrain *terrain = &story->terrain;
    copy_facts(&field->truth, &story->truth, &terrain->ruled);
    copy_facts(&field->public, &story->public, &terrain->ruled);
    field->view = lz_story_view(story, &field->truth, &field->public);
}

static void take_first_facts(lz_field *field)
{
    const lz_story *story = field->story;
    const lz_terrain *terrain = &story->terrain;
    lz_field_take_ruled_facts(field);
    field->shut = lz_alloc(terrain->doors.count, sizeof *field->shut);
    for (uint32_t door = 0; door < terrain->doors.count; door++) {
        lz_term shut = lz_terrain_door_fact(terrain, door, false);
        field->shut[door] = lz_store_has(&story->truth, &shut);
    }
}

lz_field *lz_field_create(const lz_actor_setup *setup, const lz_places *places)
{
    const lz_story *story = setup->story;
    lz_field *field = lz_alloc(1, sizeof *field);
    *field = (lz_field){story, places, setup->rate};
    group_crowds(field);
    field->index = lz_index_make(story->terrain.map, LZ_GROUP_CROWDS + field->crowd_kinds.count);
    LZ_PUSH(&field->first_watchers, 0);
    for (uint32_t object = 0; object < story->objects.count; object++) {
        add_object(field, object);
    }
    LZ_RESIZE(&field->legs, story->objects.count);
    LZ_RESIZE(&field->strides, story->objects.count);
    LZ_RESIZE(&field->versions, story->objects.count);
    LZ_RESIZE(&field->walkers.words, story->objects.count / 64 + 1);
    LZ_RESIZE(&field->restless.words, field->watchers.count / 64 + 1);
    for (uint32_t watcher = 0; watcher < field->watchers.count; watcher++) {
        set_mark(&field->restless, watcher, true);
    }
    field->changed.listed = lz_alloc(field->index.across * field->index.down, sizeof(bool));
    field->calm = lz_alloc(field->index.across * field->index.down, sizeof *field->calm);
    LZ_RESIZE(&field->turns, field->watchers.count);
    list_calm_watchers(field);
    take_first_facts(field);
    return field;
}

void lz_field_destroy(lz_field **field)
{
    lz_field *gone = *field;
    if (gone == NULL) {
        return;
    }
    for (uint32_t i = 0; i < gone->legs.count; i++) {
        LZ_FREE(&gone->legs.items[i].corners);
    }
    for (uint32_t i = 0; i < gone->watchers.count; i++) {
        LZ_FREE(&gone->watchers.items[i].tracks);
    }
    void *lists[] = {gone->crowd_kinds.items,    gone->legs.items,
                     gone->strides.items,        gone->due.items,
                     gone->walkers.words.items,  gone->shut,
                     gone->versions.items,       gone->watchers.items,
                     gone->first_watchers.items, gone->restless.words.items,
                     gone->changed.list.items,   gone->changed.listed,
                     gone->turns.items,          gone->objects.items,
                     gone->tiles.items,          gone->seen.items,
                     gone->facts.items,          gone->alterations.items,
                     gone->kind_groups.items,    gone->calm};
    for (size_t i = 0; i < LZ_COUNT(lists); i++) {
        free(lists[i]);
    }
    lz_index_free(&gone->index);
    lz_store_free(&gone->truth);
    lz_store_free(&gone->public);
    free(gone);
    *field = NULL;
}

static void disturb(lz_field *field, lz_tile tile)
{
    if (tile != LZ_NONE) {
        list_cell(&field->changed, lz_index_cell(&field->index, tile));
    }
}

static void walk_to(lz_field *field, uint32_t object, uint32_t tick)
{
    const lz_leg *leg = &field->legs.items[object];
    lz_pose before = field->index.occupants.items[object].pose;
    lz_pose pose = lz_leg_pose_until(leg, field->rate, tick, &field->strides.items[object]);
    if (pose.tile != before.tile) {
        disturb(field, before.tile);
        disturb(field, pose.tile);
    }
    if (pose.tile != before.tile || pose.facing != before.facing) {
        lz_index_move(&field->index, object, pose);
        rouse(field, object);
    }
    set_mark(&field->walkers, object, pose.tile != LZ_LAST(&leg->corners));
}

// While one walker moves, what later ones will need is on its way to the processor's cache.
void lz_field_advance(lz_field *field, uint32_t tick)
{
    lz_ids *due = &field->due;
    list_due(&field->walkers, &field->strides, tick, due);
    const lz_index *index = &field->index;
    for (uint32_t i = 0; i < due->count; i++) {
        if (i + 2 * LOOK_AHEAD < due->count) {
            uint32_t far = due->items[i + 2 * LOOK_AHEAD];
            lz_prefetch(&field->legs.items[far], sizeof(lz_leg));
            __builtin_prefetch(&index->occupants.items[far]);
        }
        if (i + LOOK_AHEAD < due->count) {
            uint32_t near = due->items[i + LOOK_AHEAD];
            const lz_occupant *walker = &index->occupants.items[near];
            __builtin_prefetch(field->legs.items[near].corners.items);
            __builtin_prefetch(lz_index_slot(index, walker->group, walker->pose.tile));
        }
        walk_to(field, due->items[i], tick);
    }
}

void lz_field_follow(lz_field *field, uint32_t tick, lz_reader *body)
{
    uint32_t object = lz_read(body);
    lz_leg_read(&field->legs.items[object], body);
    walk_to(field, object, tick);
}

// A wide door may hide things that are far from its middle.
static void disturb_door(lz_field *field, lz_tile tile, uint32_t door)
{
    const lz_map *map = field->story->terrain.map;
    lz_ids *tiles = &field->objects;
    lz_table met = {0};
    tiles->count = 0;
    LZ_PUSH(tiles, tile);
    while (tiles->count > 0) {
        tile = tiles->items[--tiles->count];
        if (lz_map_region(map, tile, LZ_SURFACE_DOOR) == door &&
            lz_table_get(&met, tile) == LZ_NONE) {
            lz_table_put(&met, tile, door);
            disturb(field, tile);
            lz_words_append(tiles,
                            (lz_tile[]){tile - lz_tile_at(1, 0), tile + lz_tile_at(1, 0),
                                        tile - lz_tile_at(0, 1), tile + lz_tile_at(0, 1)},
                            4);
        }
    }
    lz_table_free(&met);
}

void lz_field_change(lz_field *field, const lz_change *change)
{
    const lz_terrain *terrain = &field->story->terrain;
    uint32_t predicate = lz_relation_predicate(change->fact.head);
    uint32_t subject = lz_value_object(change->fact.args[0]);
    uint32_t door = lz_terrain_door_of(terrain, &change->fact);
    if (lz_ids_find(&terrain->ruled, predicate) != LZ_NONE) {
        lz_view_change(&field->view, change, (lz_provenance){0}, NULL);
        field->rules_stirred |= lz_ids_find(&terrain->ruled_afar, predicate) != LZ_NONE;
    }
    if (door != LZ_NONE && change->holds) {
        field->shut[door] = lz_relation_negated(change->fact.head);
        disturb_door(field, lz_field_tile(field, subject), door);
    }
    if (subject != LZ_NONE) {
        field->versions.items[subject]++;
        disturb(field, lz_field_tile(field, subject));
    }
}

void lz_field_recast(lz_field *field, const lz_recasting *recasting)
{
    const uint32_t *first = &field->first_watchers.items[recasting->character];
    for (uint32_t i = first[0]; recasting->change == LZ_CAST_REMOVED && i < first[1]; i++) {
        field->watchers.items[i].tracks.count = 0;
    }
    rouse(field, recasting->character);
}

static void stir_around(lz_field *field, uint32_t cell)
{
    const lz_index *index = &field->index;
    uint32_t reach = (field->range + LZ_CELL - 1) / LZ_CELL;
    uint32_t x = cell % index->across;
    uint32_t y = cell / index->across;
    for (uint32_t row = y > reach ? y - reach : 0; row <= y + reach && row < index->down; row++) {
        for (uint32_t column = x > reach ? x - reach : 0;
             column <= x + reach && column < index->across; column++) {
            const uint32_t *first = &field->calm[row * index->across + column];
            while (*first != LZ_NONE) {
                rouse_watcher(field, *first);
            }
        }
    }
}

static void rouse_the_disturbed(lz_field *field)
{
    while (field->changed.list.count > 0) {
        uint32_t cell = field->changed.list.items[--field->changed.list.count];
        field->changed.listed[cell] = false;
        if (field->watchers.count > 0) {
            stir_around(field, cell);
        }
    }
    for (uint32_t i = 0; field->rules_stirred && i < field->watchers.count; i++) {
        if (lz_watcher_sense(field, &field->watchers.items[i])->rules.count > 0) {
            rouse_watcher(field, i);
        }
    }
    field->rules_stirred = false;
}

// At the first tick everyone looks, so that nobody makes its first decision blind.
static void list_lookers(lz_field *field, uint32_t tick)
{
    lz_ids *due = &field->due;
    list_due(&field->restless, &field->turns, tick, due);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < due->count; i++) {
        uint32_t number = due->items[i];
        const lz_watcher *watcher = &field->watchers.items[number];
        uint32_t since_turn = (tick + watcher->character) % watcher->period;
        field->turns.items[number] = lz_tick_after(tick, watcher->period - since_turn);
        if (tick == 0 || since_turn == 0) {
            lz_prefetch(watcher->tracks.items, watcher->tracks.count * sizeof(lz_track));
            __builtin_prefetch(&field->index.occupants.items[watcher->character]);
            due->items[kept++] = number;
        }
    }
    due->count = kept;
}

static void prefetch_surroundings(const lz_field *field, const lz_watcher *watcher)
{
    const lz_map *map = field->story->terrain.map;
    const lz_occupant *self = &field->index.occupants.items[watcher->character];
    if (self->pose.tile == LZ_NONE) {
        return;
    }
    int y = lz_tile_y(self->pose.tile);
    for (int row = y > NEAR_ROWS ? y - NEAR_ROWS : 0;
         row <= y + NEAR_ROWS && row < (int)map->height; row++) {
        lz_tile tile = lz_tile_at(lz_tile_x(self->pose.tile), row);
        lz_prefetch(&map->surfaces[lz_map_cell(map, tile)], 1);
        __builtin_prefetch(lz_index_slot(&field->index, self->group, tile));
    }
    for (uint32_t i = 0; i < watcher->tracks.count; i++) {
        __builtin_prefetch(&field->index.occupants.items[watcher->tracks.items[i].subject]);
    }
}

uint32_t lz_field_watch(lz_field *field, uint32_t tick, lz_outbox *outbox)
{
    field->outbox = outbox;
    rouse_the_disturbed(field);
    list_lookers(field, tick);
    const lz_ids *due = &field->due;
    for (uint32_t i = 0; i < due->count; i++) {
        lz_watcher *watcher = &field->watchers.items[due->items[i]];
        if (i + 1 < due->count) {
            prefetch_surroundings(field, &field->watchers.items[due->items[i + 1]]);
        }
        calm(field, due->items[i]);
        lz_field_look(field, watcher);
        lz_field_report(field, watcher);
    }
    return field->walkers.count > 0 || field->restless.count > 0 ? lz_tick_after(tick, 1) : LZ_NONE;
}

static void put_marks(const lz_marks *marks, lz_words *words)
{
    lz_words_put(words, marks->count);
    for (uint32_t i = next_mark(marks, 0); i != LZ_NONE; i = next_mark(marks, i + 1)) {
        lz_words_put(words, i);
    }
}

static void read_marks(lz_marks *marks, uint32_t bound, lz_reader *reader)
{
    for (uint32_t i = next_mark(marks, 0); i != LZ_NONE; i = next_mark(marks, i + 1)) {
        set_mark(marks, i, false);
    }
    for (uint32_t left = lz_read_count(reader); left > 0; left--) {
        set_mark(marks, lz_read_below(reader, bound), true);
    }
}

void lz_field_snapshot(const lz_field *field, lz_words *words)
{
    lz_index_snapshot(&field->index, words);
    lz_words_put_ids(words, &field->versions);
    lz_store_snapshot(&field->truth, words);
    lz_store_snapshot(&field->public, words);
    put_marks(&field->restless, words);
    put_marks(&field->walkers, words);
    for (uint32_t object = next_mark(&field->walkers, 0); object != LZ_NONE;
         object = next_mark(&field->walkers, object + 1)) {
        lz_leg_write(&field->legs.items[object], words);
    }
    for (uint32_t door = 0; door < field->story->terrain.doors.count; door++) {
        lz_words_put(words, field->shut[door]);
    }
    for (uint32_t i = 0; i < field->watchers.count; i++) {
        LZ_PUT_RECORDS(words, &field->watchers.items[i].tracks);
    }
}

void lz_field_restore(lz_field *field, lz_reader *reader)
{
    lz_index_restore(&field->index, field->story->terrain.map, reader);
    lz_read_ids(reader, &field->versions);
    reader->failed |= field->versions.count != field->legs.count;
    lz_store_restore(&field->truth, reader);
    lz_store_restore(&field->public, reader);
    read_marks(&field->restless, field->watchers.count, reader);
    list_calm_watchers(field);
    read_marks(&field->walkers, field->legs.count, reader);
    for (uint32_t object = next_mark(&field->walkers, 0); object != LZ_NONE && !reader->failed;
         object = next_mark(&field->walkers, object + 1)) {
        lz_leg_read(&field->legs.items[object], reader);
        field->strides.items[object] = 0;
    }
    for (uint32_t door = 0; door < field->story->terrain.doors.count; door++) {
        field->shut[door] = lz_read(reader) != 0;
    }
    for (uint32_t i = 0; i < field->watchers.count; i++) {
        LZ_READ_RECORDS(reader, &field->watchers.items[i].tracks);
    }
}
