// The perception actor on a map, fed by hand with the legs of random walkers.
#include "base/random.h"
#include "perception/actor.h"
#include "perception/field.h"
#include "story/compile.h"
#include "support/support.h"

enum {
    SIDE = 30,
    CROWD = 60,
    RATE = 10,
    RANGE = 9,
    CONE = 140,
};

typedef struct scene {
    lz_bundle bundle;
    lz_story *story;
    lz_actor_setup setup;
    lz_rng rng;
    lz_pathfinder finder;
    lz_leg legs[CROWD + 1]; // By object; the place is the first.
    lz_outbox inbox;
} scene;

static void open_scene(scene *self, uint32_t tracks)
{
    lz_text text = {0};
    lz_diags diags = {0};
    *self = (scene){.rng = lz_rng_stream(7, "test", "field")};
    lz_text_printf(&text,
                   "map \"t.map\". crowd %d r in area_1.\n"
                   "role r { sense sight { range %d. cone %d. tracks %u. } }",
                   CROWD, RANGE, CONE, tracks);
    lz_bundle_add(&self->bundle, "t.play", text.items, text.count, &diags);
    text.count = 0;
    lz_text_printf(&text, "height %d\nwidth %d\nmap\n", SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        lz_text_add(&text, i % 5 == 2 && i / SIDE % 4 != 0 ? "@" : ".");
        lz_text_add(&text, i % SIDE == SIDE - 1 ? "\n" : "");
    }
    lz_bundle_add(&self->bundle, "t.map", text.items, text.count, &diags);
    self->story = lz_story_compile(&self->bundle, LZ_NONE, &diags);
    assert_non_null(self->story);
    self->setup = (lz_actor_setup){self->story, .rate = RATE};
    for (uint32_t object = 1; object <= CROWD; object++) {
        self->legs[object].facing = lz_story_first_pose(self->story, object).facing;
        LZ_PUSH(&self->legs[object].corners, lz_story_first_pose(self->story, object).tile);
    }
    LZ_FREE(&text);
}

static void close_scene(scene *self)
{
    for (uint32_t object = 1; object <= CROWD; object++) {
        LZ_FREE(&self->legs[object].corners);
    }
    LZ_FREE(&self->inbox.words);
    lz_pathfinder_free(&self->finder);
    lz_story_destroy(&self->story);
    lz_bundle_free(&self->bundle);
}

// The mail of one tick, in which so many set off for somewhere new.
static lz_reader stir(scene *self, uint32_t tick, uint32_t walkers)
{
    const lz_terrain *terrain = &self->story->terrain;
    self->inbox.words.count = 0;
    for (; walkers > 0; walkers--) {
        uint32_t object = 1 + lz_rng_below(&self->rng, CROWD);
        lz_leg *leg = &self->legs[object];
        lz_tile from = lz_leg_pose(leg, RATE, tick).tile;
        *leg = (lz_leg){tick, 8000, lz_rng_below(&self->rng, LZ_FACINGS), leg->corners};
        leg->corners.count = 0;
        lz_path_find(&self->finder, terrain->map, LZ_ON_FLOOR, from,
                     lz_terrain_scatter(terrain, 0, lz_rng_below(&self->rng, 40)), &leg->corners);
        lz_words *body = lz_mail_begin(&self->inbox, LZ_MAIL_LEG, LZ_NONE, LZ_NONE);
        lz_words_put(body, object);
        lz_leg_write(leg, body);
        lz_mail_end(&self->inbox);
    }
    return lz_reader_over(self->inbox.words.items, self->inbox.words.count);
}

static void take_percepts(lz_outbox *outbox, bool in_view[][CROWD + 1])
{
    lz_reader letters = lz_reader_over(outbox->words.items, outbox->words.count);
    for (lz_mail mail; lz_mail_next(&letters, &mail);) {
        lz_percept percept;
        LZ_RECEIVE(&mail, &percept);
        if (mail.kind == LZ_MAIL_PERCEPT) {
            bool *known = &in_view[mail.to][lz_value_object(percept.subject)];
            assert_int_equal(*known, percept.happening != LZ_PERCEPT_ENTERED);
            *known = percept.happening != LZ_PERCEPT_LEFT;
        }
    }
    outbox->words.count = 0;
}

static bool sees(const scene *self, uint32_t observer, uint32_t subject, uint32_t tick)
{
    lz_pose from = lz_leg_pose(&self->legs[observer], RATE, tick);
    lz_tile tile = lz_leg_pose(&self->legs[subject], RATE, tick).tile;
    return observer != subject && lz_distance_squared(from.tile, tile) <= RANGE * RANGE &&
           lz_angle_off(from.tile, from.facing, tile) <= CONE / 2 * LZ_DEGREE &&
           lz_map_in_sight(self->story->terrain.map, NULL, from.tile, tile);
}

static void test_field_comes_to_rest_agreeing_with_a_test_of_every_pair(void **state)
{
    (void)state;
    scene self;
    open_scene(&self, LZ_SENSE_TRACKS_MAX);
    void *actor = lz_perception_actor.create(&self.setup);
    lz_outbox outbox = {0};
    bool in_view[CROWD + 1][CROWD + 1] = {0};
    uint32_t tick = 0;
    uint32_t pairs = 0;
    for (uint32_t round = 0; round < 12; round++) {
        uint32_t walkers = round % 3 == 0 ? 40 : 1;
        for (uint32_t wake = tick; wake != LZ_NONE; walkers = 0) {
            tick = wake;
            wake = lz_perception_actor.step(actor, tick, stir(&self, tick, walkers), &outbox);
            take_percepts(&outbox, in_view);
        }
        for (uint32_t pair = 0; pair < CROWD * CROWD; pair++) {
            bool expected = sees(&self, 1 + pair / CROWD, 1 + pair % CROWD, tick);
            assert_int_equal(in_view[1 + pair / CROWD][1 + pair % CROWD], expected);
            pairs += expected;
        }
        tick++;
    }
    assert_true(pairs > 500);
    lz_perception_actor.destroy(actor);
    LZ_FREE(&outbox.words);
    close_scene(&self);
}

static void *copy_by_snapshot(const scene *self, void *actor)
{
    lz_words words = {0};
    lz_perception_actor.snapshot(actor, &words);
    lz_perception_actor.destroy(actor);
    void *copy = lz_perception_actor.create(&self->setup);
    lz_reader reader = lz_reader_over(words.items, words.count);
    lz_perception_actor.restore(copy, &reader);
    assert_true(!reader.failed && reader.left == 0);
    LZ_FREE(&words);
    return copy;
}

static void test_field_restored_at_every_tick_sends_the_same_mail(void **state)
{
    (void)state;
    scene self;
    open_scene(&self, 2);
    void *actors[] = {lz_perception_actor.create(&self.setup),
                      lz_perception_actor.create(&self.setup)};
    lz_outbox sent[2] = {0};
    for (uint32_t tick = 0; tick < 100; tick++) {
        lz_reader inbox = stir(&self, tick, 2);
        assert_int_equal(lz_perception_actor.step(actors[0], tick, inbox, &sent[0]),
                         lz_perception_actor.step(actors[1], tick, inbox, &sent[1]));
        actors[1] = copy_by_snapshot(&self, actors[1]);
    }
    assert_int_equal(sent[0].words.count, sent[1].words.count);
    assert_memory_equal(sent[0].words.items, sent[1].words.items,
                        sent[0].words.count * sizeof(uint32_t));
    for (int i = 0; i < 2; i++) {
        lz_perception_actor.destroy(actors[i]);
        LZ_FREE(&sent[i].words);
    }
    close_scene(&self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_field_comes_to_rest_agreeing_with_a_test_of_every_pair),
        cmocka_unit_test(test_field_restored_at_every_tick_sends_the_same_mail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
