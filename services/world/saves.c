// The world by name: the truth, where things stand, the dice, and the acts under way.
#include "story/writing.h"
#include "world/world.h"

static void add_stores(lz_store *to, const lz_store *truth, const lz_store *public)
{
    lz_store_add_all(to, truth);
    lz_store_add_all(to, public);
}

static json_t *saved_stores(const lz_story *story, const lz_store *truth, const lz_store *public)
{
    json_t *facts = lz_saved_facts(story, truth);
    json_t *rest = lz_saved_facts(story, public);
    json_array_extend(facts, rest);
    json_decref(rest);
    return facts;
}

static void write_rule(lz_text *out, const lz_story *story, const lz_general_rule *rule)
{
    lz_text what = {0};
    lz_text_add(&what, rule->ending != NULL ? rule->ending : "makes");
    for (uint32_t i = 0; i < rule->makes.count; i++) {
        lz_term fact = lz_pattern_fill(&rule->makes.items[i].pattern, &(lz_bindings){0});
        lz_text_add(&what, " ");
        lz_write_fact(&what, story, &fact);
    }
    lz_write_clause(out, story, lz_text_string(&what), &rule->condition);
    LZ_FREE(&what);
}

static json_t *saved_rules(const lz_story *story)
{
    json_t *rules = json_array();
    for (uint32_t i = 0; i < story->general_rules.count; i++) {
        lz_text text = {0};
        write_rule(&text, story, &story->general_rules.items[i]);
        json_array_append_new(rules, lz_saved_text(&text));
    }
    return rules;
}

// What has not moved is left out, so that it follows an edit of the map.
static json_t *saved_poses(const lz_world *world)
{
    json_t *poses = json_array();
    for (uint32_t object = 0; object < world->ground.poses.count; object++) {
        lz_pose pose = lz_world_pose(world, object);
        lz_pose first = lz_story_first_pose(world->story, object);
        if (pose.tile != LZ_NONE && (pose.tile != first.tile || pose.facing != first.facing)) {
            json_array_append_new(
                poses, json_pack("[oiii]", lz_saved_value(world->story, lz_object_value(object)),
                                 lz_tile_x(pose.tile), lz_tile_y(pose.tile), (int)pose.facing));
        }
    }
    return poses;
}

static json_t *saved_draws(const lz_world *world)
{
    json_t *draws = json_array();
    for (uint32_t object = 0; object < world->draws.count; object++) {
        lz_value owner = object + 1 < world->draws.count ? lz_object_value(object) : LZ_NOTHING;
        if (world->draws.items[object] > 0) {
            json_array_append_new(draws, json_pack("[oI]", lz_saved_value(world->story, owner),
                                                   (json_int_t)world->draws.items[object]));
        }
    }
    return draws;
}

// A client knows the id of its act before the world has read it.
static json_t *saved_acts(const lz_world *world, lz_reader inbox)
{
    LZ_ARRAY(lz_running) all = {0};
    for (uint32_t i = 0; i < world->acts.count; i++) {
        LZ_PUSH(&all, world->acts.items[i]);
    }
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        lz_act act;
        LZ_RECEIVE(&mail, &act);
        if (mail.kind == LZ_MAIL_ACT && act.ticket == LZ_NONE) {
            LZ_PUSH(&all, (lz_running){act, LZ_NONE});
        }
    }
    LZ_SORT(&all, lz_running_compare);
    json_t *acts = json_array();
    for (uint32_t i = 0; i < all.count; i++) {
        const lz_running *each = &all.items[i];
        json_array_append_new(
            acts, json_pack("{sIsosbso*}", "id", (json_int_t)each->act.id, "action",
                            lz_saved_action(world->story, &each->act.action), "started",
                            each->ends != LZ_NONE, "handed",
                            each->abroad.custody != LZ_WITH_WORLD ? json_true() : NULL));
    }
    LZ_FREE(&all);
    return acts;
}

static json_t *saved_repertoire(const lz_world *world)
{
    json_t *names = json_array();
    for (uint32_t i = 0; i < world->repertoire.count; i++) {
        if (world->repertoire.items[i] != 0) {
            json_array_append_new(names,
                                  json_string(world->story->actions.items[i].signature.name));
        }
    }
    return names;
}

// The game has been told that they were taken.
static void take_waiting_inputs(lz_world *world, lz_saving *saving, lz_reader inbox)
{
    world->outbox = &saving->outbox;
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        lz_world_take_input(world, &mail);
    }
    lz_table_free(&world->departed);
}

void lz_world_save(void *actor, lz_saving *saving, lz_reader inbox)
{
    lz_world *world = actor;
    const lz_story *story = world->story;
    world->tick = saving->tick > 0 ? saving->tick - 1 : 0;
    take_waiting_inputs(world, saving, inbox);
    json_t *saved = json_pack("{sb}", "ended", world->has_ended);
    lz_saved_set(saved, "facts", saved_stores(story, &world->truth, &world->public));
    lz_saved_set(saved, "opening", saved_stores(story, &story->truth, &story->public));
    lz_saved_set(saved, "rules", saved_rules(story));
    lz_saved_set(saved, "poses", saved_poses(world));
    lz_saved_set(saved, "draws", saved_draws(world));
    lz_saved_set(saved, "performs", saved_repertoire(world));
    lz_saving_add(saving, "world", LZ_NONE, saved);
    lz_saving_add(saving, "acts", LZ_NONE, saved_acts(world, inbox));
}

static bool can_change(const lz_story *story, const lz_term *fact)
{
    lz_visibility visibility = lz_story_predicate(story, fact->head)->visibility;
    return story->layouts.items[lz_relation_predicate(fact->head)].home != LZ_HOME_FIXED &&
           visibility != LZ_BELIEF && visibility != LZ_CONCLUDED;
}

// A thing whose place has gone from the story goes back to where the story starts it.
static void send_home(lz_loading *loading, const json_t *saved, lz_changes *edits)
{
    lz_term wanted = {0};
    if (lz_load_relation(loading, NULL, json_array_get(saved, 0), &wanted.head) &&
        wanted.head == lz_relation(LZ_PREDICATE_AT, false) &&
        lz_load_value(loading, NULL, json_array_get(saved, 1), &wanted.args[0]) &&
        wanted.args[0] != LZ_NOTHING) {
        lz_walk walk = lz_store_walk(&loading->story->truth, &wanted);
        if (lz_walk_next(&walk)) {
            LZ_PUSH(edits, (lz_change){walk.entry.fact, true});
        }
    }
}

static void load_facts(lz_world *world, lz_loading *loading, const json_t *facts, lz_changes *edits)
{
    const lz_story *story = world->story;
    lz_store_free(&world->truth);
    lz_store_free(&world->public);
    world->truth.indexed = true;
    world->public.indexed = true;
    for (size_t i = 0; i < json_array_size(facts); i++) {
        lz_term fact;
        if (!lz_load_fact(loading, "facts", json_array_get(facts, i), &fact)) {
            send_home(loading, json_array_get(facts, i), edits);
        } else if (can_change(story, &fact)) {
            lz_view_change(&world->view, &(lz_change){fact, true}, (lz_provenance){0}, NULL);
        } else if (!lz_store_has(&story->fixed, &fact)) {
            lz_loading_drop(loading, "facts", "nothing in the story changes '%s' any more",
                            lz_story_predicate(story, fact.head)->signature.name);
        }
    }
    lz_store_add_all(&loading->truth, &world->truth);
    lz_store_add_all(&loading->public, &world->public);
}

static void find_edits(const lz_world *world, lz_loading *loading, const json_t *opening,
                       lz_changes *edits)
{
    lz_store old_opening = {0};
    lz_store new_opening = {0};
    lz_store present = {0};
    lz_load_facts(loading, opening, &old_opening);
    add_stores(&new_opening, &world->story->truth, &world->story->public);
    add_stores(&present, &world->truth, &world->public);
    lz_load_edits(world->story, &old_opening, &new_opening, &present, edits);
    lz_store_free(&old_opening);
    lz_store_free(&new_opening);
    lz_store_free(&present);
}

static void load_poses(lz_world *world, lz_loading *loading, const json_t *poses)
{
    const lz_terrain *terrain = &world->story->terrain;
    for (size_t i = 0;
         terrain->map != NULL && !world->story->external && i < json_array_size(poses); i++) {
        const json_t *saved = json_array_get(poses, i);
        uint32_t object = 0;
        if (!lz_load_object(loading, NULL, json_array_get(saved, 0), &object) ||
            terrain->sites.items[object].area != LZ_NONE ||
            terrain->sites.items[object].door != LZ_NONE) {
            continue;
        }
        int x = (int)lz_load_number(json_array_get(saved, 1), LZ_MAP_SIDE_MAX);
        int y = (int)lz_load_number(json_array_get(saved, 2), LZ_MAP_SIDE_MAX);
        if (lz_map_treads(terrain->map, LZ_ON_BOTH, x, y)) {
            world->ground.poses.items[object].facing = lz_load_number(json_array_get(saved, 3), 7);
            lz_world_put(world, object, lz_tile_at(x, y));
        } else {
            lz_loading_drop(loading, "positions", "the map has no floor there");
        }
    }
}

// Whatever has a place, or had one at the start, ends up on a tile of that place or off the map.
static void settle_everything(lz_world *world)
{
    for (uint32_t object = 0; object < world->ground.poses.count; object++) {
        lz_term wanted = {lz_relation(LZ_PREDICATE_AT, false), {lz_object_value(object)}};
        lz_walk now = lz_store_walk(&world->truth, &wanted);
        lz_walk first = lz_store_walk(&world->story->truth, &wanted);
        bool has_moved =
            lz_world_pose(world, object).tile != lz_story_first_pose(world->story, object).tile;
        if (lz_walk_next(&now) || lz_walk_next(&first) || has_moved) {
            lz_world_settle(world, &(lz_change){wanted, true}, LZ_NOTHING);
        }
    }
}

static void load_draws(lz_world *world, lz_loading *loading, const json_t *draws)
{
    for (size_t i = 0; i < json_array_size(draws); i++) {
        const json_t *owner = json_array_get(json_array_get(draws, i), 0);
        uint32_t object = world->draws.count - 1;
        if (json_is_null(owner) || lz_load_object(loading, NULL, owner, &object)) {
            world->draws.items[object] =
                lz_load_number(json_array_get(json_array_get(draws, i), 1), LZ_NONE);
        }
    }
}

static void cancel_act(lz_world *world, lz_loading *loading, const json_t *saved)
{
    lz_event event = {LZ_EVENT_ACTION, .id = lz_load_count(saved, "id"),
                      .text = "the story was loaded anew"};
    json_array_append_new(loading->cancelled, lz_load_act_report(saved));
    if (!lz_load_action(loading, NULL, json_object_get(saved, "action"), &event.term)) {
        return;
    }
    event.actor = lz_value_object(lz_performer(world->story, &event.term));
    bool has_started = json_is_true(json_object_get(saved, "started"));
    if (!has_started) {
        lz_event_send(world->outbox, LZ_NONE, &event);
    }
    if (json_is_true(json_object_get(saved, "handed"))) {
        lz_event_send(
            world->outbox, LZ_NONE,
            &(lz_event){LZ_EVENT_ORDER, event.actor, event.id, LZ_ORDER_WITHDRAWN, event.term});
    }
    event.status = LZ_CANCELLED;
    lz_event_send(world->outbox, LZ_NONE, &event);
    if (has_started) {
        lz_world_teach(world, &event.term, LZ_CANCELLED);
    }
}

static void load_repertoire(lz_world *world, const json_t *names)
{
    LZ_RESIZE(&world->repertoire, names != NULL ? world->story->actions.count : 0);
    lz_symbols known = lz_saved_texts(names);
    for (uint32_t i = 0; i < world->repertoire.count; i++) {
        world->repertoire.items[i] =
            lz_saved_has(&known, world->story->actions.items[i].signature.name);
    }
    lz_symbols_free(&known);
}

// A rule fires as its condition comes to hold. For one that is new, that is now.
static void fire_new_rules(lz_world *world, const json_t *saved)
{
    lz_symbols known = lz_saved_texts(saved);
    for (uint32_t i = 0; i < world->story->general_rules.count; i++) {
        lz_text text = {0};
        write_rule(&text, world->story, &world->story->general_rules.items[i]);
        if (!lz_saved_has(&known, lz_text_string(&text))) {
            lz_world_fire_rules(world, i, i + 1);
        }
        LZ_FREE(&text);
    }
    lz_symbols_free(&known);
}

// The edits are ordinary changes, so they are perceived, and the general rules follow them.
static void apply_edits(lz_world *world, const lz_changes *edits)
{
    lz_changes fitting = {0};
    for (uint32_t i = 0; i < edits->count; i++) {
        if (can_change(world->story, &edits->items[i].fact)) {
            LZ_PUSH(&fitting, edits->items[i]);
        }
    }
    lz_world_change_all(world, &fitting, LZ_NOTHING);
    LZ_FREE(&fitting);
}

void lz_world_load(void *actor, lz_loading *loading)
{
    lz_world *world = actor;
    json_t *saved = lz_loading_take(loading, "world", LZ_NONE);
    json_t *acts = lz_loading_take(loading, "acts", LZ_NONE);
    lz_changes edits = {0};
    world->tick = loading->tick;
    world->outbox = &loading->outbox;
    world->has_ended = json_is_true(json_object_get(saved, "ended"));
    load_facts(world, loading, json_object_get(saved, "facts"), &edits);
    find_edits(world, loading, json_object_get(saved, "opening"), &edits);
    load_poses(world, loading, json_object_get(saved, "poses"));
    load_repertoire(world, json_object_get(saved, "performs"));
    load_draws(world, loading, json_object_get(saved, "draws"));
    for (size_t i = 0; i < json_array_size(acts); i++) {
        cancel_act(world, loading, json_array_get(acts, i));
    }
    if (loading->tick > 0) { // Else every rule is about to be tried.
        fire_new_rules(world, json_object_get(saved, "rules"));
    }
    apply_edits(world, &edits);
    settle_everything(world);
    LZ_FREE(&edits);
    json_decref(saved);
    json_decref(acts);
}
