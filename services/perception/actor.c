#include "perception/actor.h"

#include "perception/saves.h"
#include "perception/told.h"

typedef struct perception {
    const lz_story *story;
    lz_places places;
    lz_field *field; // Only for the built-in world with a map.
    lz_told *told;   // Only for an external world.
    lz_standings standings;
    lz_outbox *outbox;
    lz_ids observers;
    lz_ids subjects;
    lz_terms facts;
} perception;

static void *create(const lz_actor_setup *setup)
{
    const lz_story *story = setup->story;
    perception *self = lz_alloc(1, sizeof *self);
    *self = (perception){story, {story}};
    for (uint32_t relation = 0; relation < lz_relation(story->predicates.count, false);
         relation++) {
        if (lz_story_predicate(story, relation)->visibility != LZ_VISIBLE) {
            continue;
        }
        for (lz_walk walk = lz_store_walk(&story->truth, &(lz_term){relation});
             lz_walk_next(&walk);) {
            lz_places_change(&self->places, &(lz_change){walk.entry.fact, true});
        }
    }
    lz_words_append(&self->standings, story->standings.items, story->standings.count);
    if (story->external) {
        self->told = lz_told_create(story, &self->places, &self->standings);
    } else if (story->terrain.map != NULL) {
        self->field = lz_field_create(setup, &self->places);
        self->field->view.standings = &self->standings;
    }
    return self;
}

static void destroy(void *actor)
{
    perception *self = actor;
    lz_field_destroy(&self->field);
    lz_told_destroy(&self->told);
    LZ_FREE(&self->standings);
    lz_places_free(&self->places);
    LZ_FREE(&self->observers);
    LZ_FREE(&self->subjects);
    LZ_FREE(&self->facts);
    free(self);
}

static bool is_alert(const perception *self, uint32_t object)
{
    return lz_story_role(self->story, object) != NULL &&
           (lz_standing(&self->standings, object) & (LZ_ABSENT | LZ_DORMANT)) == 0;
}

static bool has_senses(const perception *self, uint32_t object)
{
    return self->told != NULL ? lz_told_covers(self->told, object)
                              : lz_field_watches(self->field, object);
}

// Sends the facts gathered in `self->facts`.
static void show(perception *self, uint32_t observer, lz_sight sight)
{
    if (is_alert(self, observer)) {
        lz_words *body = lz_mail_begin(self->outbox, LZ_MAIL_SIGHT, observer, LZ_NONE);
        lz_words_put_record(body, &sight, sizeof sight);
        lz_words_put_terms(body, &self->facts);
        lz_mail_end(self->outbox);
    }
}

// A place's doors are in it for this purpose, and so is whatever blocks them.
static void notice_doors(perception *self, uint32_t place)
{
    const lz_terrain *terrain = &self->story->terrain;
    uint32_t area = lz_terrain_area(terrain, lz_object_value(place));
    for (uint32_t i = 0; area != LZ_NONE && i < terrain->map->areas.items[area].thresholds.count;
         i++) {
        uint32_t door =
            terrain->map->thresholds.items[terrain->map->areas.items[area].thresholds.items[i]]
                .door;
        LZ_PUSH(&self->subjects, terrain->doors.items[door]);
        if (self->field != NULL) {
            lz_index_list_tile(&self->field->index, LZ_GROUP_NAMED,
                               terrain->map->doors.items[door].middle, &self->subjects);
        }
    }
}

// With senses, it gets only what is visible of itself and of the place itself in this way.
static void look_around(perception *self, uint32_t observer)
{
    if (!is_alert(self, observer)) {
        return;
    }
    uint32_t place = lz_places_locate(&self->places, observer);
    self->subjects.count = 0;
    self->facts.count = 0;
    LZ_PUSH(&self->subjects, observer);
    bool by_place = place != LZ_NONE && !has_senses(self, observer);
    if (place != LZ_NONE) {
        LZ_PUSH(&self->subjects, place);
    }
    if (by_place) {
        notice_doors(self, place);
        lz_places_noticed_by(&self->places, place, observer, &self->subjects);
    }
    for (uint32_t i = 0; i < self->subjects.count; i++) {
        lz_places_describe(&self->places, self->subjects.items[i], &self->facts);
    }
    show(self, observer,
         (lz_sight){lz_object_value(place != LZ_NONE ? place : observer), by_place});
}

static void drop_those_with_senses(perception *self)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->observers.count; i++) {
        if (!has_senses(self, self->observers.items[i])) {
            self->observers.items[kept++] = self->observers.items[i];
        }
    }
    self->observers.count = kept;
}

static void find_observers(perception *self, uint32_t place, uint32_t subject)
{
    self->observers.count = 0;
    if (place != LZ_NONE) {
        lz_places_noticing(&self->places, place, subject, &self->observers);
    }
    if (place != subject) {
        drop_those_with_senses(self);
    }
}

// Adds those on any side of the door, if the fact is about one or about what blocks one.
static void find_door_observers(perception *self, const lz_term *fact)
{
    const lz_terrain *terrain = &self->story->terrain;
    bool is_blocking = fact->head == lz_relation(terrain->blocks, false);
    uint32_t door = lz_terrain_door(terrain, fact->args[is_blocking ? 1 : 0]);
    if (door == LZ_NONE) {
        return;
    }
    const lz_doorway *sides = &terrain->map->doors.items[door];
    for (uint32_t i = 0; i < sides->threshold_count; i++) {
        uint32_t area = terrain->map->thresholds.items[sides->first_threshold + i].area;
        lz_places_noticing(&self->places, terrain->places.items[area], terrain->doors.items[door],
                           &self->observers);
    }
    drop_those_with_senses(self);
}

static void take_change(perception *self, const lz_change *change)
{
    if (lz_story_predicate(self->story, change->fact.head)->visibility == LZ_VISIBLE) {
        lz_places_change(&self->places, change);
    }
    if (self->field != NULL) {
        lz_field_change(self->field, change);
    } else if (self->told != NULL) {
        lz_told_change(self->told, change);
    }
}

static void show_change(perception *self, const lz_change *change)
{
    for (uint32_t i = 0; i < self->observers.count; i++) {
        if (is_alert(self, self->observers.items[i])) {
            LZ_SEND(self->outbox, LZ_MAIL_BELIEVE, self->observers.items[i], LZ_NONE,
                    (lz_believe){*change, LZ_ORIGIN_SEEN});
        }
    }
}

static void show_arrival(perception *self, uint32_t subject, uint32_t place)
{
    find_observers(self, place, subject);
    self->facts.count = 0;
    lz_places_describe(&self->places, subject, &self->facts);
    for (uint32_t i = 0; i < self->observers.count; i++) {
        show(self, self->observers.items[i], (lz_sight){lz_object_value(subject), false});
    }
    look_around(self, subject);
}

// The next letter, if it gives a new value to the same single-valued fact. The world sends the
// removal of the old value and then the new one, and observers take the two as one change.
static bool take_replacement(const perception *self, const lz_change *removal, lz_reader *inbox,
                             lz_change *next)
{
    uint32_t single = self->story->layouts.items[lz_relation_predicate(removal->fact.head)].single;
    lz_reader ahead = *inbox;
    lz_mail mail;
    if (removal->holds || single == LZ_NONE || !lz_mail_next(&ahead, &mail) ||
        mail.kind != LZ_MAIL_VISIBLE) {
        return false;
    }
    LZ_RECEIVE(&mail, next);
    lz_term key = removal->fact;
    key.args[single] = LZ_NOTHING;
    if (!next->holds || !lz_term_fits(&next->fact, &key)) {
        return false;
    }
    *inbox = ahead;
    return true;
}

static void on_change(perception *self, lz_change change, lz_reader *inbox)
{
    if (lz_story_predicate(self->story, change.fact.head)->visibility != LZ_VISIBLE) {
        take_change(self, &change); // Only the senses' rules read it.
        return;
    }
    uint32_t subject = lz_value_object(change.fact.args[0]);
    uint32_t place_before = lz_places_locate(&self->places, subject);
    lz_change replacement;
    take_change(self, &change);
    if (take_replacement(self, &change, inbox, &replacement)) {
        change = replacement;
        take_change(self, &change);
    }
    // Those left behind see where it went.
    find_observers(self, place_before, subject);
    find_door_observers(self, &change.fact);
    LZ_PUSH(&self->observers, subject);
    show_change(self, &change);
    if (change.holds && change.fact.head == lz_relation(LZ_PREDICATE_AT, false)) {
        show_arrival(self, subject, lz_value_object(change.fact.args[1]));
    }
}

static void on_witness(perception *self, const lz_witness *witness)
{
    uint32_t near = lz_value_object(witness->near);
    uint32_t place = near != LZ_NONE ? lz_places_locate(&self->places, near) : LZ_NONE;
    self->observers.count = 0;
    if (place != LZ_NONE) {
        lz_places_witnesses(&self->places, place, lz_value_object(witness->teach.from),
                            &self->observers);
    } else {
        LZ_PUSH(&self->observers, near);
    }
    if (self->field != NULL && near != LZ_NONE && lz_field_tile(self->field, near) != LZ_NONE) {
        drop_those_with_senses(self);
        lz_field_witnesses(self->field, near, &self->observers);
    } else if (self->told != NULL && near != LZ_NONE) {
        drop_those_with_senses(self);
        lz_told_witnesses(self->told, near, &self->observers);
    }
    for (uint32_t i = 0; i < self->observers.count; i++) {
        if (is_alert(self, self->observers.items[i])) {
            LZ_SEND(self->outbox, LZ_MAIL_LESSON, self->observers.items[i], LZ_NONE,
                    witness->teach);
        }
    }
}

static void on_recast(perception *self, lz_mail *mail)
{
    lz_recasting recasting;
    LZ_RECEIVE(mail, &recasting);
    lz_standings_recast(&self->standings, &recasting);
    if (self->field != NULL) {
        lz_field_recast(self->field, &recasting);
    } else if (self->told != NULL) {
        lz_told_recast(self->told, &recasting);
    }
    if (recasting.change == LZ_CAST_FULL || recasting.change == LZ_CAST_BACKGROUND) {
        look_around(self, recasting.character);
    }
}

static void receive(perception *self, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    self->outbox = outbox;
    if (self->field != NULL) {
        lz_field_advance(self->field, tick);
    }
    for (uint32_t object = 0; tick == 0 && object < self->story->objects.count; object++) {
        look_around(self, object);
    }
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        if (mail.kind == LZ_MAIL_VISIBLE) {
            lz_change change;
            LZ_RECEIVE(&mail, &change);
            on_change(self, change, &inbox);
        } else if (mail.kind == LZ_MAIL_CAST_SEEN) {
            on_recast(self, &mail);
        } else if (mail.kind == LZ_MAIL_PERCEIVE) {
            lz_told_list(self->told, &mail.body);
        } else if (mail.kind == LZ_MAIL_LEG) {
            lz_field_follow(self->field, tick, &mail.body);
        } else {
            lz_witness witness;
            LZ_RECEIVE(&mail, &witness);
            on_witness(self, &witness);
        }
    }
    if (self->told != NULL) {
        lz_told_report(self->told, outbox);
    }
}

static uint32_t step(void *actor, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    perception *self = actor;
    receive(self, tick, inbox, outbox);
    return self->field != NULL ? lz_field_watch(self->field, tick, outbox) : LZ_NONE;
}

static void snapshot(const void *actor, lz_words *words)
{
    const perception *self = actor;
    lz_places_snapshot(&self->places, words);
    if (self->field != NULL) {
        lz_field_snapshot(self->field, words);
    } else if (self->told != NULL) {
        lz_told_snapshot(self->told, words);
    }
    lz_words_put_ids(words, &self->standings);
}

static void restore(void *actor, lz_reader *reader)
{
    perception *self = actor;
    lz_places_restore(&self->places, reader);
    if (self->field != NULL) {
        lz_field_restore(self->field, reader);
    } else if (self->told != NULL) {
        lz_told_restore(self->told, reader);
    }
    lz_read_ids(reader, &self->standings);
}

static void save(void *actor, lz_saving *saving, lz_reader inbox)
{
    perception *self = actor;
    if (inbox.left > 0 && (saving->tick > 0 || self->told != NULL)) {
        receive(self, saving->tick, inbox, &saving->outbox); // They come of a game's inputs.
    }
    lz_field_save(self->field, saving);
    if (self->told != NULL) {
        lz_told_save(self->told, saving);
    }
}

static void load(void *actor, lz_loading *loading)
{
    perception *self = actor;
    lz_field_load(self->field, loading);
    if (self->told != NULL) {
        lz_told_load(self->told, loading);
    }
}

const lz_actor_type lz_perception_actor = {.create = create,
                                           .destroy = destroy,
                                           .step = step,
                                           .snapshot = snapshot,
                                           .restore = restore,
                                           .save = save,
                                           .load = load};
