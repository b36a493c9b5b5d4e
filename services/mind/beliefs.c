#include "mind/beliefs.h"

#include "wire/describe.h"

enum {
    FACES_MAX = 32,            // Members of crowds that a character keeps track of by sight.
    LESSON_MATCHES_MAX = 1024, // Ways in which one lesson's `if` is taken to hold.
};

static void note(lz_thought *thought, const lz_change *change, lz_origin origin, lz_value from)
{
    lz_character *character = thought->character;
    uint32_t predicate = lz_relation_predicate(change->fact.head);
    lz_thought_notice(thought, predicate);
    if (thought->story->predicates.items[predicate].tested) {
        LZ_SEND(thought->outbox, LZ_MAIL_TESTED, character->id, character->id, *change);
    }
    bool sees_door = origin == LZ_ORIGIN_SEEN && change->holds &&
                     lz_terrain_door_of(&thought->story->terrain, &change->fact) != LZ_NONE;
    // What it sees, or does itself, is in the trace already as a fact or an action. The sight of
    // a door is shown too, as it explains a change of route.
    bool is_news =
        origin == LZ_ORIGIN_TOLD || origin == LZ_ORIGIN_FAILURE || origin == LZ_ORIGIN_ASSUMED ||
        sees_door ||
        (origin == LZ_ORIGIN_EVENT && lz_life_deed(&thought->story->life, predicate) == NULL);
    if (is_news) {
        lz_event_send(thought->outbox, character->id,
                      &(lz_event){LZ_EVENT_BELIEF, character->id, .status = change->holds,
                                  .term = change->fact, .origin = origin, .from = from});
    }
}

void lz_beliefs_change(lz_thought *thought, const lz_change *change, lz_origin origin,
                       lz_value from)
{
    lz_changes *done = thought->scratch;
    lz_provenance provenance = {origin, from, thought->tick};
    done->count = 0;
    if (change->holds) {
        lz_view_change(&thought->view, change, provenance, done);
    } else {
        for (lz_walk walk = lz_view_walk(&thought->view, &change->fact); lz_walk_next(&walk);) {
            LZ_PUSH(done, (lz_change){walk.entry.fact, false});
        }
        for (uint32_t i = 0; i < done->count; i++) {
            lz_view_change(&thought->view, &done->items[i], provenance, NULL);
        }
    }
    for (uint32_t i = 0; i < done->count; i++) {
        // What a new belief displaces goes without saying.
        note(thought, &done->items[i],
             done->items[i].holds == change->holds ? origin : LZ_ORIGIN_SELF, from);
    }
}

// What the story gives a character at the start is about its own district.
static void apply(lz_thought *thought, const lz_effects *effects, const lz_bindings *bindings,
                  lz_origin origin, lz_value from)
{
    lz_changes wanted = {0};
    lz_view_resolve(&thought->view, effects, bindings, LZ_NOTHING, &wanted);
    uint32_t district =
        origin == LZ_ORIGIN_STORY ? lz_district_of(thought->story, thought->character->id) : 0;
    for (uint32_t i = 0; i < wanted.count; i++) {
        lz_district_term(thought->story, district, &wanted.items[i].fact);
        lz_beliefs_change(thought, &wanted.items[i], origin, from);
    }
    LZ_FREE(&wanted);
}

void lz_beliefs_take_role(lz_thought *thought)
{
    const lz_role *role = thought->character->role;
    lz_bindings self = lz_thought_self(thought);
    for (uint32_t i = 0; i < role->believes.count; i++) {
        apply(thought, &role->believes.items[i], &self, LZ_ORIGIN_STORY, LZ_NOTHING);
    }
}

void lz_beliefs_start(lz_thought *thought)
{
    const lz_story *story = thought->story;
    lz_bindings self = lz_thought_self(thought);
    for (uint32_t relation = 0; relation < lz_relation(story->predicates.count, false);
         relation++) {
        lz_visibility visibility = lz_story_predicate(story, relation)->visibility;
        if (visibility != LZ_SECRET && visibility != LZ_VISIBLE) {
            continue;
        }
        for (lz_walk walk =
                 lz_store_walk(&story->truth, &(lz_term){relation, {self.values[LZ_SELF]}});
             lz_walk_next(&walk);) {
            lz_beliefs_change(thought, &(lz_change){walk.entry.fact, true}, LZ_ORIGIN_SELF,
                              LZ_NOTHING);
        }
    }
    lz_beliefs_take_role(thought);
}

static bool is_stranger(const lz_thought *thought, const lz_entry *belief)
{
    lz_value subject = belief->fact.args[0];
    return belief->provenance.origin == LZ_ORIGIN_SEEN &&
           lz_story_in_crowd(thought->story, subject) &&
           lz_value_object(subject) != thought->character->id;
}

// The member of a crowd that it has known longest, if it knows too many; else LZ_NOTHING.
static lz_value face_to_forget(const lz_thought *thought)
{
    lz_entry oldest = {.provenance.tick = LZ_NONE};
    uint32_t faces = 0;
    for (lz_walk walk =
             lz_view_walk(&thought->view, &(lz_term){lz_relation(LZ_PREDICATE_AT, false)});
         lz_walk_next(&walk);) {
        if (is_stranger(thought, &walk.entry)) {
            faces++;
            oldest = walk.entry.provenance.tick < oldest.provenance.tick ? walk.entry : oldest;
        }
    }
    return faces >= FACES_MAX ? oldest.fact.args[0] : LZ_NOTHING;
}

static bool is_stale(const lz_thought *thought, const lz_sight *sight, const lz_terms *seen,
                     const lz_entry *belief)
{
    const lz_term *fact = &belief->fact;
    bool in_sight = fact->args[0] == sight->subject;
    for (uint32_t i = 0; i < seen->count; i++) {
        if (lz_term_equal(&seen->items[i], fact)) {
            return false;
        }
        in_sight |= seen->items[i].args[0] == fact->args[0];
    }
    bool expected_here = fact->head == lz_relation(LZ_PREDICATE_AT, false) &&
                         fact->args[1] == sight->subject &&
                         !lz_story_in_crowd(thought->story, fact->args[0]);
    return in_sight || (sight->entered && (expected_here || is_stranger(thought, belief)));
}

void lz_beliefs_see(lz_thought *thought, const lz_sight *sight, const lz_terms *seen)
{
    const lz_story *story = thought->story;
    lz_value forgotten =
        lz_story_in_crowd(story, sight->subject) ? face_to_forget(thought) : LZ_NOTHING;
    lz_terms stale = {0};
    for (uint32_t predicate = 0; predicate < story->predicates.count; predicate++) {
        if (story->predicates.items[predicate].visibility != LZ_VISIBLE) {
            continue;
        }
        for (lz_walk walk = lz_view_walk(&thought->view, &(lz_term){lz_relation(predicate, false)});
             lz_walk_next(&walk);) {
            if (walk.entry.fact.args[0] == forgotten ||
                is_stale(thought, sight, seen, &walk.entry)) {
                LZ_PUSH(&stale, walk.entry.fact);
            }
        }
    }
    for (uint32_t i = 0; i < stale.count; i++) {
        lz_beliefs_change(thought, &(lz_change){stale.items[i], false}, LZ_ORIGIN_SEEN, LZ_NOTHING);
    }
    for (uint32_t i = 0; i < seen->count; i++) {
        lz_beliefs_change(thought, &(lz_change){seen->items[i], true}, LZ_ORIGIN_SEEN, LZ_NOTHING);
    }
    LZ_FREE(&stale);
}

void lz_beliefs_learn(lz_thought *thought, const lz_teach *teach)
{
    const lz_lesson *lesson = &thought->story->lessons.items[teach->lesson];
    lz_bindings bindings = teach->bindings;
    bindings.values[LZ_SELF] = lz_object_value(thought->character->id);
    lz_matches matches = {0};
    lz_match_all(&thought->view, &lesson->if_believed, &bindings, LESSON_MATCHES_MAX, &matches);
    for (uint32_t i = 0; i < matches.count; i++) {
        apply(thought, &lesson->learns, &matches.items[i], LZ_ORIGIN_EVENT, teach->from);
    }
    LZ_FREE(&matches);
}

json_t *lz_beliefs_describe(const lz_story *story, const lz_character *character)
{
    json_t *beliefs = json_array();
    for (uint32_t relation = 0; relation < lz_relation(story->predicates.count, false);
         relation++) {
        for (lz_walk walk = lz_store_walk(&character->beliefs, &(lz_term){relation});
             lz_walk_next(&walk);) {
            json_t *belief = json_pack("{sI}", "tick", (json_int_t)walk.entry.provenance.tick);
            lz_describe_belief(belief, story, &walk.entry.fact, walk.entry.provenance.origin,
                               walk.entry.provenance.from);
            json_array_append_new(beliefs, belief);
        }
    }
    json_t *reply = lz_reply_ok();
    json_object_set_new(reply, "beliefs", beliefs);
    return reply;
}
