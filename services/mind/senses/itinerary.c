// In an external world a route is a list of names: the fewest doors, of those that the character
// does not believe shut. A door that `connects` two places does so both ways.
#include "base/table.h"
#include "mind/senses/senses.h"
#include "wire/game.h"

typedef struct stop {
    lz_value place;
    lz_value door;   // By which it was reached.
    uint32_t before; // The stop from which.
} stop;

typedef struct search {
    const lz_thought *thought;
    LZ_ARRAY(stop) stops;
    lz_table reached;
} search;

// The walk over what connects a place: as the second argument, or as the third.
static lz_walk connections(const lz_thought *thought, lz_value door, lz_value place, int side)
{
    lz_term wanted = {lz_relation(thought->story->terrain.connects, false), {door}};
    wanted.args[side] = place;
    return lz_view_walk(&thought->view, &wanted);
}

// With LZ_NOTHING for the door, whether any does.
static bool touches(const lz_thought *thought, lz_value door, lz_value place)
{
    lz_walk first = connections(thought, door, place, 1);
    lz_walk second = connections(thought, door, place, 2);
    return lz_walk_next(&first) || lz_walk_next(&second);
}

static bool believes_shut(const lz_thought *thought, lz_value door)
{
    uint32_t open = thought->story->terrain.open;
    lz_term shut = {lz_relation(open, true), {door}};
    return open != 0 && lz_store_has(lz_view_store(&thought->view, shut.head), &shut);
}

static void add_neighbours(search *self, uint32_t index)
{
    for (int side = 1; side <= 2; side++) {
        for (lz_walk walk =
                 connections(self->thought, LZ_NOTHING, self->stops.items[index].place, side);
             lz_walk_next(&walk);) {
            stop next = {walk.entry.fact.args[3 - side], walk.entry.fact.args[0], index};
            if (lz_table_get(&self->reached, next.place) == LZ_NONE &&
                !believes_shut(self->thought, next.door)) {
                lz_table_put(&self->reached, next.place, self->stops.count);
                LZ_PUSH(&self->stops, next);
            }
        }
    }
}

// `goal` is a place, or a door of which any side will do.
static bool find_route(const lz_thought *thought, lz_value from, lz_value goal, lz_ids *route)
{
    bool is_door = lz_story_is_a(thought->story, goal, LZ_KIND_DOOR);
    search self = {thought};
    LZ_PUSH(&self.stops, (stop){from});
    lz_table_put(&self.reached, from, 0);
    uint32_t at = 0;
    for (; at < self.stops.count && self.stops.items[at].place != goal &&
           !(is_door && touches(thought, goal, self.stops.items[at].place));
         at++) {
        add_neighbours(&self, at);
    }
    bool found = at < self.stops.count;
    for (; found && at > 0; at = self.stops.items[at].before) {
        LZ_INSERT(route, 0, self.stops.items[at].place);
        LZ_INSERT(route, 0, self.stops.items[at].door);
    }
    LZ_FREE(&self.stops);
    lz_table_free(&self.reached);
    return found;
}

static lz_value place_of(const lz_thought *thought, lz_value thing)
{
    return lz_view_value(&thought->view, &(lz_term){lz_relation(LZ_PREDICATE_AT, false), {thing}});
}

// To or from where the story has no doors, the game finds the whole way itself.
void lz_itinerary_answer(lz_thought *thought, lz_mail *mail)
{
    lz_which_way asked;
    LZ_RECEIVE(mail, &asked);
    bool is_door = lz_story_is_a(thought->story, asked.destination, LZ_KIND_DOOR);
    lz_value from = place_of(thought, lz_object_value(thought->character->id));
    lz_value goal = is_door || lz_story_is_a(thought->story, asked.destination, LZ_KIND_PLACE)
                        ? asked.destination
                        : place_of(thought, asked.destination);
    lz_itinerary answer = {asked.question, goal != LZ_NOTHING ? LZ_ROUTE_FOUND : LZ_ROUTE_NO_IDEA};
    lz_ids route = {0};
    if (goal != LZ_NOTHING && from != LZ_NOTHING && touches(thought, LZ_NOTHING, from) &&
        touches(thought, is_door ? goal : LZ_NOTHING, is_door ? LZ_NOTHING : goal) &&
        !find_route(thought, from, goal, &route)) {
        answer.finding = LZ_ROUTE_NO_WAY;
    }
    lz_words *body = lz_mail_begin(thought->outbox, LZ_MAIL_ROUTE, LZ_NONE, thought->character->id);
    lz_words_put_record(body, &answer, sizeof answer);
    lz_words_put_ids(body, &route);
    lz_mail_end(thought->outbox);
    LZ_FREE(&route);
}
