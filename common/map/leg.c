#include "map/leg.h"

#include "map/path.h"

// The first tick at which the walker has gone so far.
static uint32_t tick_at(const lz_leg *leg, uint32_t rate, uint64_t length)
{
    uint64_t pace = (uint64_t)leg->speed * LZ_STRAIGHT;
    uint64_t tick =
        leg->start + (length > 0 && pace > 0 ? (length * rate * 1000 + pace - 1) / pace : 0);
    return tick < LZ_NONE ? (uint32_t)tick : LZ_NONE - 1;
}

uint32_t lz_leg_end(const lz_leg *leg, uint32_t rate)
{
    uint64_t length = 0;
    for (uint32_t i = 1; i < leg->corners.count; i++) {
        length += lz_octile(leg->corners.items[i - 1], leg->corners.items[i]);
    }
    return tick_at(leg, rate, length);
}

lz_pose lz_leg_pose_until(const lz_leg *leg, uint32_t rate, uint32_t tick, uint32_t *until)
{
    uint64_t whole = (uint64_t)(tick - leg->start) * leg->speed * LZ_STRAIGHT / (rate * 1000);
    uint64_t walked = whole;
    for (uint32_t i = 1; i < leg->corners.count; i++) {
        lz_tile from = leg->corners.items[i - 1];
        lz_tile to = leg->corners.items[i];
        if (walked < lz_octile(from, to)) {
            int dx = lz_order(lz_tile_x(to), lz_tile_x(from));
            int dy = lz_order(lz_tile_y(to), lz_tile_y(from));
            uint64_t stride = dx != 0 && dy != 0 ? LZ_DIAGONAL : LZ_STRAIGHT;
            int steps = (int)(walked / stride);
            *until = tick_at(leg, rate, whole + stride - walked % stride);
            return (lz_pose){lz_tile_at(lz_tile_x(from) + dx * steps, lz_tile_y(from) + dy * steps),
                             lz_facing_towards(from, to)};
        }
        walked -= lz_octile(from, to);
    }
    *until = LZ_NONE;
    return (lz_pose){leg->corners.count > 0 ? LZ_LAST(&leg->corners) : LZ_NONE, leg->facing};
}

lz_pose lz_leg_pose(const lz_leg *leg, uint32_t rate, uint32_t tick)
{
    uint32_t until;
    return lz_leg_pose_until(leg, rate, tick, &until);
}

void lz_leg_write(const lz_leg *leg, lz_words *words)
{
    lz_words_append(words, (uint32_t[]){leg->start, leg->speed, leg->facing}, 3);
    lz_words_put_ids(words, &leg->corners);
}

void lz_leg_read(lz_leg *leg, lz_reader *reader)
{
    leg->start = lz_read(reader);
    leg->speed = lz_read(reader);
    leg->facing = lz_read_below(reader, LZ_FACINGS);
    lz_read_ids(reader, &leg->corners);
}
