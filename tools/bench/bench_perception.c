// Times the perception actor alone, for crowds in which everyone has a sight cone and is walking.
// The legs that the world would send are made outside the timed part.
// Usage: bench_perception [CROWD]...
#include "base/numbers.h"
#include "base/random.h"
#include "measure.h"
#include "perception/actor.h"
#include "story/compile.h"
#include "wire/terrain.h"

#include <stdio.h>
#include <string.h>

enum {
    RATE = 10,
    WARM_TICKS = 30,
    TICKS = 100,
    STROLL = 20, // How far a walker goes at most, in each direction.
};

typedef struct square {
    const char *name;
    uint32_t side;           // Or 0 for a side that grows with the crowd.
    uint32_t tiles_for_each; // Then.
} square;

static const square squares[] = {
    {"town, 16 tiles each", 0, 16},
    {"one square of 32 by 32", 32, 0},
    {"one square of 2 by 2", 2, 0},
};

typedef struct crowd {
    const lz_story *story;
    lz_rng rng;
    lz_pathfinder finder;
    lz_leg leg;
    lz_ids tiles; // By object: where its leg ends, and when.
    lz_ids ends;
} crowd;

// Pillars stand on a grid, so that lines of sight and paths have something to meet.
static void write_map(lz_text *out, uint32_t side)
{
    lz_text_printf(out, "height %u\nwidth %u\nmap\n", side, side);
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            lz_text_add(out, x % 7 == 3 && y % 7 == 3 ? "@" : ".");
        }
        lz_text_add(out, "\n");
    }
}

static lz_story *compile(lz_bundle *bundle, uint32_t side, uint32_t size)
{
    static const char story[] = "map \"square.map\".\n"
                                "role walker { sense sight { range 8. cone 120. } }\n"
                                "crowd 1 walker in area_1.\n";
    lz_text map = {0};
    lz_diags diags = {0};
    write_map(&map, side);
    lz_bundle_add(bundle, "square.play", story, strlen(story), &diags);
    lz_bundle_add(bundle, "square.map", map.items, map.count, &diags);
    lz_story *compiled = lz_story_compile(bundle, size, &diags);
    map.count = 0;
    lz_diags_format(&diags, &map);
    fputs(lz_text_string(&map), stderr);
    LZ_FREE(&map);
    lz_diags_free(&diags);
    return compiled;
}

static int stray(crowd *self, int from, uint32_t side)
{
    int least = from > STROLL ? from - STROLL : 0;
    int most = from + STROLL < (int)side ? from + STROLL : (int)side - 1;
    return least + (int)lz_rng_below(&self->rng, (uint32_t)(most - least + 1));
}

static void send_on(crowd *self, uint32_t object, uint32_t tick, lz_outbox *inbox)
{
    const lz_map *map = self->story->terrain.map;
    lz_tile from = self->tiles.items[object];
    do {
        int x = stray(self, lz_tile_x(from), map->width);
        int y = stray(self, lz_tile_y(from), map->height);
        self->leg.corners.count = 0;
        lz_path_find(&self->finder, map, LZ_ON_FLOOR, from, lz_tile_at(x, y), &self->leg.corners);
    } while (self->leg.corners.count < 2);
    self->leg.start = tick;
    self->tiles.items[object] = LZ_LAST(&self->leg.corners);
    self->ends.items[object] = lz_leg_end(&self->leg, RATE);
    lz_words *body = lz_mail_begin(inbox, LZ_MAIL_LEG, LZ_NONE, LZ_NONE);
    lz_words_put(body, object);
    lz_leg_write(&self->leg, body);
    lz_mail_end(inbox);
}

static uint32_t count_letters(const lz_outbox *outbox)
{
    uint32_t count = 0;
    lz_reader letters = lz_reader_over(outbox->words.items, outbox->words.count);
    for (lz_mail mail; lz_mail_next(&letters, &mail);) {
        count++;
    }
    return count;
}

static void time_ticks(crowd *self, const char *name)
{
    const lz_story *story = self->story;
    void *actor = lz_perception_actor.create(&(lz_actor_setup){story, .rate = RATE});
    lz_outbox inbox = {0};
    lz_outbox outbox = {0};
    double samples[TICKS];
    uint64_t percepts = 0;
    for (uint32_t tick = 0; tick < WARM_TICKS + TICKS; tick++) {
        inbox.words.count = 0;
        outbox.words.count = 0;
        for (uint32_t object = story->first_member; object < story->objects.count; object++) {
            if (self->ends.items[object] <= tick) {
                send_on(self, object, tick, &inbox);
            }
        }
        double start = lz_cpu_seconds();
        lz_perception_actor.step(actor, tick, lz_reader_over(inbox.words.items, inbox.words.count),
                                 &outbox);
        if (tick >= WARM_TICKS) {
            samples[tick - WARM_TICKS] = (lz_cpu_seconds() - start) * 1e3;
            percepts += count_letters(&outbox);
        }
    }
    uint32_t size = story->objects.count - story->first_member;
    double median = lz_quantile(samples, TICKS, 0.5);
    printf("%-24s %7u %9.2f %9.2f %12.2f %16.0f\n", name, size, median,
           lz_quantile(samples, TICKS, 1), median * 1e3 / size, (double)percepts / TICKS);
    lz_perception_actor.destroy(actor);
    LZ_FREE(&inbox.words);
    LZ_FREE(&outbox.words);
}

static bool measure(const square *where, uint32_t size)
{
    uint32_t side = where->side > 0 ? where->side : 2;
    while (side * side < size * where->tiles_for_each) {
        side++;
    }
    lz_bundle bundle = {0};
    lz_story *story = compile(&bundle, side, size);
    bool compiled = story != NULL;
    if (compiled) {
        crowd self = {story, lz_rng_stream(1, "bench", "stroll"), .leg.speed = 3 * LZ_NUMBER_ONE};
        LZ_RESIZE(&self.ends, story->objects.count);
        for (uint32_t object = 0; object < story->objects.count; object++) {
            LZ_PUSH(&self.tiles, lz_story_first_pose(story, object).tile);
        }
        time_ticks(&self, where->name);
        lz_pathfinder_free(&self.finder);
        LZ_FREE(&self.leg.corners);
        LZ_FREE(&self.tiles);
        LZ_FREE(&self.ends);
    }
    lz_story_destroy(&story);
    lz_bundle_free(&bundle);
    return compiled;
}

int main(int count, char **words)
{
    static char *const usual[] = {"2500", "10000", "40000"};
    char *const *sizes = count > 1 ? words + 1 : usual;
    size_t size_count = count > 1 ? (size_t)count - 1 : LZ_COUNT(usual);
    printf("%-24s %7s %9s %9s %12s %16s\n", "where", "crowd", "median ms", "worst ms",
           "us a walker", "percepts a tick");
    for (size_t where = 0; where < LZ_COUNT(squares); where++) {
        for (size_t i = 0; i < size_count; i++) {
            uint64_t size = 0;
            if (!lz_parse_whole(sizes[i], strlen(sizes[i]), 1, 500000, &size)) {
                fputs("Usage: bench_perception [CROWD]..., each from 1 to 500000\n", stderr);
                return 2;
            }
            if (!measure(&squares[where], (uint32_t)size)) {
                return 2;
            }
        }
    }
    return 0;
}
