#include "perception/index.h"

lz_index lz_index_make(const lz_map *map, uint32_t groups)
{
    lz_index index = {(map->width + LZ_CELL - 1) / LZ_CELL, (map->height + LZ_CELL - 1) / LZ_CELL,
                      groups};
    index.occupied = lz_alloc((size_t)groups * index.across * index.down, sizeof *index.occupied);
    // Most of it is never touched on a large, thinly peopled map, and so takes no memory.
    index.firsts = lz_alloc((size_t)groups * index.across * index.down * LZ_CELL * LZ_CELL,
                            sizeof *index.firsts);
    return index;
}

static uint64_t *cells_of(const lz_index *index, uint32_t group)
{
    return index->occupied + (size_t)group * index->across * index->down;
}

static void flip(lz_index *index, uint32_t group, lz_tile tile)
{
    cells_of(index, group)[lz_index_cell(index, tile)] ^= (uint64_t)1 << lz_index_bit(tile);
}

static void leave(lz_index *index, uint32_t object)
{
    lz_occupant *all = index->occupants.items;
    lz_occupant *self = &all[object];
    uint32_t *first = lz_index_slot(index, self->group, self->pose.tile);
    if (self->next == object) {
        *first = 0;
        flip(index, self->group, self->pose.tile);
        return;
    }
    all[self->previous].next = self->next;
    all[self->next].previous = self->previous;
    if (*first == object + 1) {
        *first = self->next + 1;
    }
}

static void enter(lz_index *index, uint32_t object)
{
    lz_occupant *all = index->occupants.items;
    lz_occupant *self = &all[object];
    uint32_t first = lz_index_first(index, self->group, self->pose.tile);
    if (first == LZ_NONE) {
        *lz_index_slot(index, self->group, self->pose.tile) = object + 1;
        flip(index, self->group, self->pose.tile);
    }
    self->next = first != LZ_NONE ? first : object;
    self->previous = first != LZ_NONE ? all[first].previous : object;
    all[self->previous].next = object;
    all[self->next].previous = object;
}

void lz_index_move(lz_index *index, uint32_t object, lz_pose pose)
{
    lz_pose *own = &index->occupants.items[object].pose;
    lz_tile before = own->tile;
    if (before != pose.tile && before != LZ_NONE) {
        leave(index, object);
    }
    *own = pose;
    if (before != pose.tile && pose.tile != LZ_NONE) {
        enter(index, object);
    }
}

void lz_index_add(lz_index *index, uint32_t group, lz_pose pose)
{
    LZ_PUSH(&index->occupants, (lz_occupant){{LZ_NONE}, group});
    lz_index_move(index, index->occupants.count - 1, pose);
}

static lz_tile lowest_tile(int cell_x, int cell_y, uint64_t bits)
{
    int bit = __builtin_ctzll(bits);
    return lz_tile_at(cell_x * LZ_CELL + bit % LZ_CELL, cell_y * LZ_CELL + bit / LZ_CELL);
}

void lz_index_list_tile(const lz_index *index, uint32_t group, lz_tile tile, lz_ids *objects)
{
    uint32_t first = lz_index_first(index, group, tile);
    for (uint32_t object = first; object != LZ_NONE; object = lz_index_next(index, object, first)) {
        LZ_PUSH(objects, object);
    }
}

void lz_index_list(const lz_index *index, uint32_t cell, lz_ids *objects)
{
    for (uint32_t group = 0; group < index->groups; group++) {
        for (uint64_t bits = cells_of(index, group)[cell]; bits != 0; bits &= bits - 1) {
            lz_index_list_tile(
                index, group,
                lowest_tile((int)(cell % index->across), (int)(cell / index->across), bits),
                objects);
        }
    }
}

// The bits of a cell's rows or columns that lie within `reach` of `centre`, one for each.
static uint32_t span_in_cell(int cell, int centre, int reach)
{
    int low = centre - reach - cell * LZ_CELL;
    int high = centre + reach - cell * LZ_CELL;
    return (0xFFU << (low > 0 ? low : 0)) & (0xFFU >> (high < LZ_CELL ? LZ_CELL - 1 - high : 0));
}

static uint64_t box_in_cell(int cell_x, int cell_y, lz_tile centre, int reach)
{
    uint32_t rows = span_in_cell(cell_y, lz_tile_y(centre), reach);
    uint64_t from_first = UINT64_MAX << __builtin_ctz(rows) * LZ_CELL;
    uint64_t to_last = UINT64_MAX >> (__builtin_clz(rows) - (32 - LZ_CELL)) * LZ_CELL;
    return from_first & to_last &
           span_in_cell(cell_x, lz_tile_x(centre), reach) * UINT64_C(0x0101010101010101);
}

static bool is_in_cone(const lz_sweep *sweep, lz_tile tile)
{
    static const int ahead[LZ_FACINGS][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                             {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    lz_pose from = sweep->from;
    int forward = (lz_tile_x(tile) - lz_tile_x(from.tile)) * ahead[from.facing][0] +
                  (lz_tile_y(tile) - lz_tile_y(from.tile)) * ahead[from.facing][1];
    if (forward < 0 ? sweep->cone <= 180 : sweep->cone >= 180) {
        return forward >= 0;
    }
    return 2 * lz_angle_off(from.tile, from.facing, tile) <= sweep->cone * LZ_DEGREE;
}

static void gather_cell(lz_sweep *sweep, int cell_x, int cell_y, uint32_t reach)
{
    const lz_index *index = sweep->index;
    uint64_t bits = cells_of(index, sweep->group)[cell_y * (int)index->across + cell_x];
    if (bits == 0) {
        return;
    }
    for (bits &= box_in_cell(cell_x, cell_y, sweep->from.tile, (int)reach); bits != 0;
         bits &= bits - 1) {
        lz_tile tile = lowest_tile(cell_x, cell_y, bits);
        uint32_t distance = lz_distance_squared(sweep->from.tile, tile);
        if (distance >= sweep->least && distance <= reach * reach && is_in_cone(sweep, tile)) {
            lz_heap_push(sweep->found, lz_table_pair(distance, tile));
        }
    }
}

static void gather_ring(lz_sweep *sweep)
{
    int reach = (int)(sweep->reach < sweep->range ? sweep->reach : sweep->range);
    int x = lz_tile_x(sweep->from.tile);
    int y = lz_tile_y(sweep->from.tile);
    for (int cell_y = y > reach ? (y - reach) / LZ_CELL : 0;
         cell_y <= (y + reach) / LZ_CELL && cell_y < (int)sweep->index->down; cell_y++) {
        for (int cell_x = x > reach ? (x - reach) / LZ_CELL : 0;
             cell_x <= (x + reach) / LZ_CELL && cell_x < (int)sweep->index->across; cell_x++) {
            gather_cell(sweep, cell_x, cell_y, (uint32_t)reach);
        }
    }
    sweep->least = (uint32_t)(reach * reach) + 1;
    sweep->reach = sweep->reach > 0 ? 2 * sweep->reach : 1;
}

lz_tile lz_sweep_next(lz_sweep *sweep)
{
    if (sweep->least == 0) {
        sweep->found->count = 0;
    }
    while (sweep->found->count == 0 && sweep->least <= sweep->range * sweep->range) {
        gather_ring(sweep);
    }
    return sweep->found->count > 0 ? (lz_tile)lz_heap_pop(sweep->found) : LZ_NONE;
}

// The order within each ring is state, as it decides who is noticed first.
void lz_index_snapshot(const lz_index *index, lz_words *words)
{
    lz_ids objects = {0};
    for (uint32_t cell = 0; cell < index->across * index->down; cell++) {
        lz_index_list(index, cell, &objects);
    }
    lz_words_put(words, objects.count);
    for (uint32_t i = 0; i < objects.count; i++) {
        lz_pose pose = index->occupants.items[objects.items[i]].pose;
        lz_words_append(words, (uint32_t[]){objects.items[i], pose.tile, pose.facing}, 3);
    }
    LZ_FREE(&objects);
}

void lz_index_restore(lz_index *index, const lz_map *map, lz_reader *reader)
{
    for (uint32_t object = 0; object < index->occupants.count; object++) {
        lz_index_move(index, object, (lz_pose){LZ_NONE});
    }
    for (uint32_t left = lz_read_count(reader); left > 0 && !reader->failed; left--) {
        uint32_t object = lz_read_below(reader, index->occupants.count);
        lz_pose pose = {lz_read(reader)};
        pose.facing = lz_read_below(reader, LZ_FACINGS);
        reader->failed |=
            !lz_map_treads(map, LZ_ON_BOTH, lz_tile_x(pose.tile), lz_tile_y(pose.tile));
        if (!reader->failed) {
            lz_index_move(index, object, pose);
        }
    }
}

void lz_index_free(lz_index *index)
{
    free(index->occupied);
    free(index->firsts);
    LZ_FREE(&index->occupants);
}
