#include "perception/places.h"

typedef enum direction {
    RISING,
    FALLING
} direction;

// The subject becomes the head, and the relation takes its place.
static lz_term filed(const lz_term *fact)
{
    lz_term look = *fact;
    look.head = lz_value_object(fact->args[0]);
    look.args[0] = fact->head + 1;
    return look;
}

// Its own inverse, but for the one that is added to keep clear of LZ_NOTHING.
static uint32_t ordered(direction way, uint32_t object)
{
    return way == RISING ? object : LZ_OBJECTS_MAX - object;
}

static void file(lz_store *store, const lz_term *term, bool holds)
{
    if (holds) {
        lz_store_add(store, term, (lz_provenance){0});
    } else {
        lz_store_remove(store, term);
    }
}

void lz_places_change(lz_places *places, const lz_change *change)
{
    lz_term look = filed(&change->fact);
    file(&places->looks, &look, change->holds);
    for (direction way = RISING;
         change->fact.head == lz_relation(LZ_PREDICATE_AT, false) && way <= FALLING; way++) {
        lz_term occupant = {lz_value_object(change->fact.args[1]) * 2 + way,
                            {ordered(way, look.head) + 1}};
        file(&places->occupants, &occupant, change->holds);
    }
}

uint32_t lz_places_locate(const lz_places *places, uint32_t object)
{
    if (lz_story_is_a(places->story, lz_object_value(object), LZ_KIND_PLACE)) {
        return object;
    }
    lz_term wanted =
        filed(&(lz_term){lz_relation(LZ_PREDICATE_AT, false), {lz_object_value(object)}});
    lz_walk walk = lz_store_walk(&places->looks, &wanted);
    return lz_walk_next(&walk) ? lz_value_object(walk.entry.fact.args[1]) : LZ_NONE;
}

void lz_places_describe(const lz_places *places, uint32_t object, lz_terms *facts)
{
    for (lz_walk walk = lz_store_walk(&places->looks, &(lz_term){object}); lz_walk_next(&walk);) {
        lz_term fact = walk.entry.fact;
        fact.head = fact.args[0] - 1;
        fact.args[0] = lz_object_value(object);
        LZ_PUSH(facts, fact);
    }
}

// Appends up to `limit` occupants, from `first` on and short of `end`, and returns how many.
static uint32_t take(const lz_places *places, uint32_t place, direction way, uint32_t first,
                     uint32_t end, uint32_t limit, lz_ids *objects)
{
    lz_walk walk = lz_store_walk(&places->occupants, &(lz_term){place * 2 + way});
    lz_walk_skip_to(&walk, ordered(way, first) + 1);
    uint32_t taken = 0;
    for (; taken < limit && lz_walk_next(&walk) && walk.entry.fact.args[0] <= ordered(way, end);
         taken++) {
        LZ_PUSH(objects, ordered(way, walk.entry.fact.args[0] - 1));
    }
    return taken;
}

static void take_named(const lz_places *places, uint32_t place, uint32_t except, lz_ids *objects)
{
    uint32_t named = places->story->first_member;
    take(places, place, RISING, 0, except < named ? except : named, UINT32_MAX, objects);
    if (except < named) {
        take(places, place, RISING, except + 1, named, UINT32_MAX, objects);
    }
}

static void take_crowd(const lz_places *places, uint32_t place, uint32_t limit, lz_ids *objects)
{
    take(places, place, RISING, places->story->first_member, LZ_OBJECTS_MAX, limit, objects);
}

// A crowd is always somewhere with a name, so there is an object below its first member.
static uint32_t take_below(const lz_places *places, uint32_t place, uint32_t member, uint32_t limit,
                           lz_ids *objects)
{
    return take(places, place, FALLING, member - 1, places->story->first_member - 1, limit,
                objects);
}

static void take_neighbours(const lz_places *places, uint32_t place, uint32_t member,
                            lz_ids *objects)
{
    take_below(places, place, member, LZ_NEIGHBOURS / 2, objects);
    take(places, place, RISING, member + 1, LZ_OBJECTS_MAX, LZ_NEIGHBOURS / 2, objects);
}

void lz_places_noticed_by(const lz_places *places, uint32_t place, uint32_t observer,
                          lz_ids *objects)
{
    take_named(places, place, observer, objects);
    if (observer < places->story->first_member) {
        take_crowd(places, place, LZ_NEIGHBOURS, objects);
    } else {
        take_neighbours(places, place, observer, objects);
    }
}

void lz_places_noticing(const lz_places *places, uint32_t place, uint32_t subject, lz_ids *objects)
{
    if (subject < places->story->first_member) {
        take_named(places, place, subject, objects);
        take_crowd(places, place, UINT32_MAX, objects);
        return;
    }
    uint32_t start = objects->count;
    bool among_the_first =
        take_below(places, place, subject, LZ_NEIGHBOURS, objects) < LZ_NEIGHBOURS;
    objects->count = start;
    if (among_the_first) {
        take_named(places, place, LZ_NONE, objects);
    }
    take_neighbours(places, place, subject, objects);
}

void lz_places_witnesses(const lz_places *places, uint32_t place, uint32_t performer,
                         lz_ids *objects)
{
    take_named(places, place, LZ_NONE, objects);
    if (performer == LZ_NONE || performer < places->story->first_member) {
        take_crowd(places, place, UINT32_MAX, objects);
        return;
    }
    take_neighbours(places, place, performer, objects);
    if (lz_places_locate(places, performer) == place) {
        LZ_PUSH(objects, performer);
    }
}

void lz_places_snapshot(const lz_places *places, lz_words *words)
{
    lz_store_snapshot(&places->looks, words);
    lz_store_snapshot(&places->occupants, words);
}

void lz_places_restore(lz_places *places, lz_reader *reader)
{
    lz_store_restore(&places->looks, reader);
    lz_store_restore(&places->occupants, reader);
}

void lz_places_free(lz_places *places)
{
    lz_store_free(&places->looks);
    lz_store_free(&places->occupants);
}
