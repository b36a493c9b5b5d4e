#include "world/actor.h"

#include "world/clock.h"
#include "world/describe.h"

#include <string.h>

static void *create(const lz_actor_setup *setup)
{
    lz_world *world = lz_alloc(1, sizeof *world);
    *world = (lz_world){*setup, setup->story, .truth.indexed = true, .public.indexed = true};
    world->view = lz_story_view(world->story, &world->truth, &world->public);
    world->view.standings = &world->standings;
    lz_words_append(&world->standings, world->story->standings.items,
                    world->story->standings.count);
    lz_store_add_all(&world->truth, &world->story->truth);
    lz_store_add_all(&world->public, &world->story->public);
    LZ_RESIZE(&world->draws, world->story->objects.count + 1);
    lz_world_lay_ground(world);
    return world;
}

static void destroy(void *actor)
{
    lz_world *world = actor;
    lz_store_free(&world->truth);
    lz_store_free(&world->public);
    LZ_FREE(&world->draws);
    LZ_FREE(&world->foiled);
    LZ_FREE(&world->standings);
    LZ_FREE(&world->repertoire);
    LZ_FREE(&world->acts);
    lz_table_free(&world->by_id);
    lz_table_free(&world->by_ticket);
    lz_table_free(&world->locks);
    LZ_FREE(&world->waiting);
    LZ_FREE(&world->due);
    lz_world_free_ground(world);
    free(world);
}

static void receive(lz_world *world, lz_mail *mail)
{
    if (mail->kind == LZ_MAIL_ACT) {
        lz_act act;
        LZ_RECEIVE(mail, &act);
        lz_world_request(world, &act);
    } else if (mail->kind == LZ_MAIL_CANCEL) {
        lz_cancel cancel;
        LZ_RECEIVE(mail, &cancel);
        lz_world_cancel(world, mail->from, cancel.ticket);
    } else if (mail->kind == LZ_MAIL_CHOOSE) {
        lz_choose choose;
        LZ_RECEIVE(mail, &choose);
        lz_world_choose(world, choose.id);
    } else if (mail->kind == LZ_MAIL_TURNS) {
        lz_turns turns;
        LZ_RECEIVE(mail, &turns);
        world->author_has_turns = turns.by_author != 0;
        world->queue_moved = true;
    } else if (mail->kind == LZ_MAIL_FOILS) {
        LZ_READ_RECORDS(&mail->body, &world->foiled);
    } else if (mail->kind == LZ_MAIL_HEADING) {
        lz_this_way answer;
        LZ_RECEIVE(mail, &answer);
        lz_world_head(world, mail->from, &answer);
    } else if (mail->kind == LZ_MAIL_ROUTE) {
        lz_world_take_route(world, mail);
    } else if (mail->kind == LZ_MAIL_RETHINK) {
        (world->story->external ? lz_world_reroute : lz_world_rethink)(world, mail->from);
    } else if (mail->kind == LZ_MAIL_MAKE) {
        lz_make make;
        LZ_RECEIVE(mail, &make);
        lz_world_apply(world,
                       &world->story->scenarios.items[make.scenario].cues.items[make.cue].makes,
                       &(lz_bindings){0}, LZ_NOTHING);
    }
}

static void expect_next(const lz_world *world, lz_reader *letters)
{
    lz_mail mail;
    if (lz_mail_next(letters, &mail) && mail.kind == LZ_MAIL_ACT) {
        lz_act act;
        LZ_RECEIVE(&mail, &act);
        lz_world_expect(world, &act);
    }
}

static void receive_all(lz_world *world, lz_reader inbox)
{
    lz_reader ahead = inbox;
    for (int i = 0; i < LZ_ACTS_AHEAD; i++) {
        expect_next(world, &ahead);
    }
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        expect_next(world, &ahead);
        receive(world, &mail);
    }
}

static uint32_t step(void *actor, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    lz_world *world = actor;
    world->tick = tick;
    world->outbox = outbox;
    if (tick == 0) {
        lz_world_fire_rules(world, 0, world->story->general_rules.count);
    }
    // Cancels and choices were decided a tick ago, so they come before the acts that end now. They
    // are read again below, for the acts that arrive in this very batch. The game's inputs tell of
    // what has happened already, so they come first too.
    lz_mail mail;
    for (lz_reader early = inbox; lz_mail_next(&early, &mail);) {
        if (mail.kind == LZ_MAIL_CANCEL || mail.kind == LZ_MAIL_CHOOSE ||
            mail.kind == LZ_MAIL_TURNS || mail.kind == LZ_MAIL_FOILS) {
            receive(world, &mail);
        } else {
            lz_world_take_input(world, &mail);
        }
    }
    uint32_t chime = lz_world_keep_time(world);
    lz_world_walk_due(world);
    lz_world_finish_due(world);
    lz_world_start_waiting(world);
    receive_all(world, inbox);
    lz_world_walk_due(world); // Legs that take no time.
    lz_world_start_waiting(world);
    lz_table_free(&world->departed);
    uint32_t due = lz_world_next_due(world);
    uint32_t stride = lz_world_next_step(world);
    due = due < stride ? due : stride;
    return due < chime ? due : chime;
}

static void snapshot(const void *actor, lz_words *words)
{
    const lz_world *world = actor;
    lz_store_snapshot(&world->truth, words);
    lz_store_snapshot(&world->public, words);
    lz_words_put_ids(words, &world->draws);
    lz_words_put(words, world->has_ended);
    lz_words_put(words, world->author_has_turns);
    lz_world_snapshot_journeys(world, words);
    LZ_PUT_RECORDS(words, &world->foiled);
    lz_words_put_ids(words, &world->standings);
    lz_words_put_ids(words, &world->repertoire);
    size_t size = world->acts.count * sizeof *world->acts.items;
    void *sorted = lz_copy_bytes(world->acts.items, size);
    lz_array_sort(sorted, world->acts.count, sizeof *world->acts.items, lz_running_compare);
    lz_words_put(words, world->acts.count);
    lz_words_put_record(words, sorted, size);
    free(sorted);
}

static void restore(void *actor, lz_reader *reader)
{
    lz_world *world = actor;
    lz_store_restore(&world->truth, reader);
    lz_store_restore(&world->public, reader);
    lz_read_ids(reader, &world->draws);
    world->has_ended = lz_read(reader) != 0;
    world->author_has_turns = lz_read(reader) != 0;
    lz_world_restore_journeys(world, reader);
    LZ_READ_RECORDS(reader, &world->foiled);
    lz_read_ids(reader, &world->standings);
    lz_read_ids(reader, &world->repertoire);
    for (uint32_t left = lz_read_count(reader); left > 0 && !reader->failed; left--) {
        lz_running running;
        lz_read_record(reader, &running, sizeof running);
        if (!reader->failed) {
            lz_world_resume(world, &running);
        }
    }
}

// It is stepped only when something is due, and walkers have moved on since.
static json_t *answer(void *actor, uint32_t character, const json_t *request)
{
    (void)character;
    lz_world now = *(const lz_world *)actor;
    now.tick = (uint32_t)json_integer_value(json_object_get(request, "tick"));
    now.tick -= now.tick > 0;
    return lz_request_is(request, "view") ? lz_world_describe_view(&now, request)
                                          : lz_world_describe_state(&now, request);
}

const lz_actor_type lz_world_actor = {.create = create,
                                      .destroy = destroy,
                                      .step = step,
                                      .snapshot = snapshot,
                                      .restore = restore,
                                      .answer = answer,
                                      .save = lz_world_save,
                                      .load = lz_world_load};
