// The spatial index: who stands on which tile. Objects come in groups that are searched apart, so
// that no crowd can bury a door or the player. A search is bounded by its range, however many
// objects share a tile.
#pragma once

#include "base/heap.h"
#include "base/table.h"
#include "map/leg.h"

/// Tiles are grouped in square cells of this side, so that one word says which are occupied.
enum {
    LZ_CELL = 8
};

typedef struct lz_occupant {
    lz_pose pose;
    uint32_t group;
    uint32_t next; // Those of one group on one tile form a ring, in the order that they came.
    uint32_t previous;
} lz_occupant;

typedef struct lz_index {
    uint32_t across; // In cells.
    uint32_t down;
    uint32_t groups;
    uint64_t *occupied;              // By group and then by cell.
    uint32_t *firsts;                // By group, cell and tile: the object plus one.
    LZ_ARRAY(lz_occupant) occupants; // By object.
} lz_index;

/// A search for occupied tiles, the nearest first.
typedef struct lz_sweep {
    const lz_index *index;
    uint32_t group;
    lz_pose from;
    uint32_t range;
    uint32_t cone;  // In degrees.
    lz_heap *found; // Scratch.
    uint32_t reach; // How far the first ring goes. Each further ring goes twice as far.
    uint32_t least; // The square of the distance at which the next ring starts.
} lz_sweep;

/// An index with no objects. Add each with `lz_index_add`, in order.
lz_index lz_index_make(const lz_map *map, uint32_t groups);
void lz_index_add(lz_index *index, uint32_t group, lz_pose pose);

/// A tile of LZ_NONE takes the object off the map.
void lz_index_move(lz_index *index, uint32_t object, lz_pose pose);

static inline uint32_t lz_index_cell(const lz_index *index, lz_tile tile)
{
    return (uint32_t)lz_tile_y(tile) / LZ_CELL * index->across +
           (uint32_t)lz_tile_x(tile) / LZ_CELL;
}

/// Which bit of its cell's word stands for a tile.
static inline uint32_t lz_index_bit(lz_tile tile)
{
    return (uint32_t)lz_tile_y(tile) % LZ_CELL * LZ_CELL + (uint32_t)lz_tile_x(tile) % LZ_CELL;
}

static inline uint32_t *lz_index_slot(const lz_index *index, uint32_t group, lz_tile tile)
{
    size_t cell = (size_t)group * index->across * index->down + lz_index_cell(index, tile);
    return &index->firsts[cell * LZ_CELL * LZ_CELL + lz_index_bit(tile)];
}

/// The object of a group that has been on a tile the longest, or LZ_NONE.
static inline uint32_t lz_index_first(const lz_index *index, uint32_t group, lz_tile tile)
{
    return *lz_index_slot(index, group, tile) - 1;
}

/// The object after `object` in its ring, or LZ_NONE if that is `first` again.
static inline uint32_t lz_index_next(const lz_index *index, uint32_t object, uint32_t first)
{
    uint32_t next = index->occupants.items[object].next;
    return next != first ? next : LZ_NONE;
}

/// Appends a group's objects on one tile.
void lz_index_list_tile(const lz_index *index, uint32_t group, lz_tile tile, lz_ids *objects);

/// Appends every object in a cell.
void lz_index_list(const lz_index *index, uint32_t cell, lz_ids *objects);

/// The next tile within the range and the cone, or LZ_NONE.
lz_tile lz_sweep_next(lz_sweep *sweep);

void lz_index_snapshot(const lz_index *index, lz_words *words);
void lz_index_restore(lz_index *index, const lz_map *map, lz_reader *reader);
void lz_index_free(lz_index *index);
