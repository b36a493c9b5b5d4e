// Characters that a game spawns, removes, turns down, takes over and redirects.
#include "base/random.h"
#include "driver.h"
#include "host/saves/save.h"
#include "rehearse.h"

#include <string.h>

#define FACTS(list) "{'type':'facts','facts':[" list "]}"
#define ABOUT(type, who) "{'type':'" type "','character':'" who "'}"
#define SPAWN(role, name) "{'type':'spawn','role':'" role "','character':'" name "'}"
#define DETAIL(who, level) "{'type':'detail','character':'" who "','level':'" level "'}"
#define BELIEVE(who, list) "{'type':'believe','character':'" who "','facts':[" list "]}"

static bool believes(lz_driver *game, const char *who, const char *part)
{
    const char *beliefs = lz_driver_ask(game, ABOUT("beliefs", "%s"), who);
    lz_assert_contains(beliefs, "ok:true");
    return strstr(beliefs, part) != NULL;
}

static uint32_t count(lz_driver *game, const char *part)
{
    return lz_occurrences(lz_driver_trace(game), part);
}

static void test_cast_spawned_character_lives_by_its_given_name(void **state)
{
    (void)state;
    lz_driver *game = lz_driver_open(
        "hall, yard: place. public sworn(character). secret purse(character): number. secret "
        "paid(character).\n"
        "belief met(character). action bow(Self: character, To: character) { text \"{Self} bows to "
        "{To}\". }\n"
        "whenever guard(G), sworn(G), not paid(G) makes paid(G), purse(G) += 1.\n"
        "role guard { at yard. initially sworn(Self), purse(Self) = 2. believes met(lord). reflex "
        "bow(lord) when at(Self, hall). }\n"
        "character lord { at hall. reflex hail(G) when guard(G). } spare 2 guard.",
        "sequential behavior hail(character who) { act say(\"Hail, \" + who + \"!\"); }");
    lz_driver_step(game, 3, " ");
    assert_string_equal(lz_driver_trace(game), ""); // Nothing knows of a spare before it comes.
    lz_assert_contains(lz_driver_step(game, 3,
                                      "{'type':'spawn','role':'guard','character':'old_Zoë','at':'"
                                      "hall'},{'type':'spawn','role':'guard'}"),
                       "replies:[{ok:true,character:old_Zoë},{ok:true,character:guard_1}]");
    lz_assert_contains(lz_driver_trace(game), "text:Hail, old_Zoë!");
    lz_assert_contains(lz_text_string(&game->narration), "Old Zoë bows to Lord");
    assert_int_equal(count(game, "spare#"), 0);
    assert_true(believes(game, "old_Zoë", "purse(old_Zoë) = 3") &&
                believes(game, "old_Zoë", "met(lord)"));
    assert_true(believes(game, "lord", "at(old_Zoë, hall)") && !believes(game, "lord", "guard_1"));
    lz_assert_contains(lz_driver_ask(game, "{'type':'state','about':['guard_1']}"),
                       "at(guard_1, yard)");
    lz_assert_contains(lz_driver_ask(game, "{'type':'spawn','role':'guard'}"),
                       "all 2 spares of 'guard' are in use");
    lz_assert_contains(
        lz_driver_ask(game, "{'type':'characters'}"),
        "{name:guard_1,role:guard,played:false,detail:full,taken:false}],spare:{guard:0}");
    lz_driver_close(game);
}

static void test_cast_newcomer_in_a_used_spare_inherits_nothing(void **state)
{
    (void)state;
    lz_driver *game =
        lz_driver_open("hall: place. belief thief(character). visible hurt(character).\n"
                       "role guest { at hall. } character lord { at hall. } spare 1 guest.",
                       NULL);
    lz_driver_step(game, 1,
                   SPAWN("guest", "ann") "," FACTS("'hurt(ann)'") "," BELIEVE(
                       "lord", "'thief(ann)'") "," BELIEVE("ann", "'thief(lord)'"));
    lz_driver_step(game, 1, ABOUT("remove", "ann") "," ABOUT("spawn", "ann"));
    assert_true(believes(game, "lord", "thief(ann)") && believes(game, "lord", "at(ann, hall)"));
    assert_false(believes(game, "lord", "hurt") || believes(game, "ann", "thief") ||
                 believes(game, "ann", "hurt"));
    assert_true(believes(game, "ann", "at(lord, hall)") && believes(game, "ann", "at(ann, hall)"));

    lz_driver_ask(game, ABOUT("remove", "ann"));
    lz_assert_contains(lz_driver_ask(game, SPAWN("guest", "bob")), "removed since the last tick");
    lz_driver_step(game, 1, " ");
    assert_true(believes(game, "lord", "thief(ann)"));
    lz_driver_step(game, 1, SPAWN("guest", "bob"));
    assert_true(believes(game, "lord", "at(bob, hall)") && !believes(game, "lord", "thief"));
    lz_assert_contains(lz_driver_ask(game, ABOUT("beliefs", "ann")), "unknown_name");
    lz_driver_close(game);
}

static const char errands[] =
    "secret fed(character), thanked(character). public noon. game changes noon.\n"
    "action beg(Self: character, Cook: cook) { makes fed(Self). takes 1s. }\n"
    "action thank(Self: character, Cook: cook) { makes thanked(Cook). takes 1s. }\n"
    "role cook. character ben: cook. character cal: cook.\n"
    "character ann { want fed(Self) when noon priority 2. want thanked(C) when noon, cook(C). }";

static void test_cast_removal_at_any_moment_of_a_plan_is_clean(void **state)
{
    (void)state;
    for (uint32_t delay = 1; delay <= 5; delay++) {
        lz_driver *game = lz_driver_open(errands, NULL);
        lz_driver_step(game, delay, FACTS("'noon'"));
        lz_driver_step(game, 20, ABOUT("remove", "ann"));
        assert_int_equal(count(game, "status:started"), count(game, "status:cancelled"));
        assert_int_equal(count(game, "fed(ann),holds"), 0);
        assert_true(lz_stage_is_idle(game->runs[0].stage));

        lz_driver_step(game, delay, ABOUT("spawn", "ann"));
        lz_driver_step(game, 60, ABOUT("remove", "ben"));
        assert_int_equal(count(game, "args:[ann,cal],status:succeeded"), 2);
        assert_int_equal(count(game, "args:[ann,ben],status:succeeded"), 0);
        assert_int_equal(count(game, "sets it aside"), 0);
        assert_true(lz_stage_is_idle(game->runs[0].stage));
        lz_driver_close(game);
    }
}

static void test_cast_director_repairs_the_plot_round_one_who_is_removed(void **state)
{
    (void)state;
    lz_driver *game = lz_driver_open("public lit, rung. role monk. character ann: monk. character "
                                     "bob: monk. character cid: monk { absent. }\n"
                                     "action light(Self: monk) { makes lit. takes 2s. } action "
                                     "ring(Self: monk) { needs lit. makes rung. takes 2s. }\n"
                                     "plot vespers { steps light(ann), ring(ann). outcome rung. }",
                                     NULL);
    lz_driver_await(game, "name:light,args:[ann],status:started");
    lz_driver_step(game, 1, ABOUT("remove", "ann"));
    lz_assert_contains(lz_driver_trace(game), "link:light(ann) needs ann, who is gone");
    lz_assert_contains(lz_driver_trace(game), "source:live,steps:[light(bob),ring(bob)]");
    lz_driver_await(game, "name:ring,args:[bob],status:started");
    lz_driver_step(game, 30, ABOUT("remove", "bob"));
    lz_assert_contains(lz_driver_trace(game), "kind:plot,name:vespers,status:failed");
    lz_driver_step(game, 1, ABOUT("spawn", "cid"));
    lz_driver_await(game, "kind:plot,name:vespers,status:succeeded");
    assert_int_equal(count(game, "name:ring,args:[cid],status:succeeded"), 1);
    lz_driver_close(game);
}

static void test_cast_joint_behaviour_fails_for_the_rest_whenever_a_member_goes(void **state)
{
    (void)state;
    static const char *const leavings[] = {ABOUT("remove", "bob"), ABOUT("take", "bob"),
                                           DETAIL("bob", "dormant"), ABOUT("remove", "ann")};
    for (uint32_t turn = 0; turn < 4 * LZ_COUNT(leavings); turn++) {
        lz_driver *game = lz_driver_open(
            "public music. game changes music. action whirl(Self: character) { takes 60s. }\n"
            "character ann { reflex ask(bob) when music. } character bob.",
            "joint sequential behavior dance(character one, character other) { act whirl(); }\n"
            "sequential behavior ask(character other) { joint subgoal dance(Self, other); }");
        uint32_t delay = (uint32_t[]){1, 2, 3, 8}[turn % 4];
        lz_driver_step(game, delay, FACTS("'music'"));
        assert_true(delay < 8 || count(game, "name:whirl") == 2);
        lz_driver_step(game, 8, "%s", leavings[turn / 4]);
        assert_int_equal(count(game, "status:started"), count(game, "status:cancelled"));
        assert_int_equal(count(game, "name:ask,args:[bob],status:failed"), turn / 4 < 3);
        assert_null(strstr(
            lz_driver_ask(game, "{'type':'tree','character':'%s'}", turn / 4 < 3 ? "ann" : "bob"),
            "dance"));
        assert_true(lz_stage_is_idle(game->runs[0].stage));
        lz_driver_close(game);
    }
}

static void test_cast_watchers_see_one_who_is_removed_go(void **state)
{
    (void)state;
    for (int external = 0; external < 2; external++) {
        lz_text story = {0};
        lz_text_printf(
            &story,
            "%s map \"%s\" { H hall. 1, 1 owl. 1, 3 ann. }\n"
            "visible hurt(character). belief quarry(character). action stalk(Self: character, "
            "Prey: character) { takes 9s. }\n"
            "character owl { sense sight { alerts quarry(Subject) when hurt(Subject). } reflex "
            "stalk(X) when quarry(X). }\n"
            "character cat { at hall. } character ann { initially hurt(Self). }",
            external ? "world external." : "",
            lz_test_file("hall.map", "height 5\nwidth 4\nmap\n@@@@\n@..@\n@.H@\n@..@\n@@@@\n"));
        lz_driver *game = lz_driver_open(lz_text_string(&story), NULL);
        lz_driver_step(game, 3, "%s",
                       external ? "{'type':'perceive','character':'owl','subjects':['ann']}" : "");
        assert_true(believes(game, "owl", "sight(ann)") && believes(game, "cat", "hurt(ann)"));
        lz_driver_step(game, 4, ABOUT("remove", "ann"));
        assert_false(believes(game, "owl", "ann") || believes(game, "cat", "ann"));
        lz_assert_contains(lz_driver_trace(game),
                           "args:[owl,ann],status:failed,reason:ann is gone");
        lz_assert_contains(lz_driver_ask(game, "{'type':'state','about':['ann']}"),
                           "facts:[absent(ann)]");
        assert_true(lz_stage_is_idle(game->runs[0].stage));
        LZ_FREE(&story);
        lz_driver_close(game);
    }
}

static const char smithy[] =
    "forge: place. visible hot(place). belief warned. secret made(character).\n"
    "action hum(Self: character) { takes 1s. } action wave(Self: character) { takes 1s. }\n"
    "action hammer(Self: character) { makes made(Self). takes 3s. } action flinch(Self: character) "
    "{ uses eyes. }\n"
    "character ann { at forge. want made(Self) when true. reflex flinch when hot(forge) uses eyes. "
    "}";
static const char humming[] = "initial_tree { with (persistent) act hum(); }";

static void test_cast_dormant_character_costs_nothing_and_wakes_to_its_goals(void **state)
{
    (void)state;
    lz_driver *game = lz_driver_open(smithy, humming);
    lz_driver_await(game, "name:hammer");
    lz_driver_step(game, 3, DETAIL("ann", "dormant"));
    assert_int_equal(count(game, "status:cancelled,reason:its performer is dormant"), 2);
    assert_true(lz_stage_is_idle(game->runs[0].stage));
    uint32_t acts = count(game, "kind:action");
    lz_driver_step(game, 50, FACTS("'hot(forge)'") "," BELIEVE("ann", "'warned'"));
    assert_int_equal(count(game, "kind:action"), acts);
    assert_true(believes(game, "ann", "warned") && !believes(game, "ann", "hot"));
    lz_driver_step(game, 40, DETAIL("ann", "full"));
    assert_int_equal(count(game, "name:flinch,args:[ann],status:succeeded"), 1);
    assert_int_equal(count(game, "name:hammer,args:[ann],status:succeeded"), 1);
    assert_int_equal(count(game, "name:hum,args:[ann],status:succeeded"), 3);
    lz_driver_close(game);
}

static void test_cast_character_in_the_background_looks_up_once_a_second(void **state)
{
    (void)state;
    lz_driver *game = lz_driver_open(smithy, NULL);
    lz_driver_step(game, 42, DETAIL("ann", "background"));
    assert_int_equal(count(game, "name:hammer,args:[ann],status:succeeded"), 1);
    lz_driver_step(game, 3, FACTS("'hot(forge)'"));
    assert_int_equal(count(game, "flinch"), 0);
    lz_driver_step(game, 8, " ");
    assert_int_equal(count(game, "name:flinch,args:[ann],status:succeeded"), 1);
    lz_driver_close(game);
}

static void test_cast_taken_body_does_only_what_the_game_says(void **state)
{
    (void)state;
    lz_driver *game = lz_driver_open(smithy, humming);
    lz_driver_await(game, "name:hammer");
    lz_driver_step(game, 1, ABOUT("take", "ann"));
    assert_int_equal(count(game, "status:cancelled"), 2);
    uint32_t acts = count(game, "kind:action");
    lz_driver_step(game, 50, FACTS("'hot(forge)'") ",{'type':'do','action':'wave','args':['ann']}");
    assert_int_equal(count(game, "kind:action"), acts + 2);
    assert_true(believes(game, "ann", "hot(forge)"));
    lz_driver_step(game, 40, ABOUT("release", "ann"));
    assert_int_equal(count(game, "name:hammer,args:[ann],status:succeeded"), 1);
    assert_int_equal(count(game, "name:hum,args:[ann],status:succeeded"), 3);
    lz_assert_contains(lz_driver_ask(game, "{'type':'do','action':'wave','args':['ann']}"),
                       "forbidden");
    lz_driver_close(game);
}

static const char guards[] =
    "hall: place. belief rude(character). action nod(Self: character, To: character) { takes 60s. "
    "}\n"
    "action chat(Self: character, To: character) { takes 60s. } action glare(Self: character, At: "
    "character) { takes 60s. }\n"
    "action sweep(Self: character) { takes 60s. } rules grudge { foe(X) <- rude(X). }\n"
    "role guard { at hall. sense sight. ~foe(player) -< true. supertask clean { behavior sweep. }\n"
    "    supertask meet(X: character) { behavior nod(X) assumes ~foe(X). behavior chat(X) assumes "
    "~foe(X).\n"
    "        behavior glare(X) assumes foe(X). incompatible nod, chat. } }\n"
    "character player { played. } character ann: guard. character bob: guard. world external.\n";

static void test_cast_supertask_persona_and_rules_change_for_one_character(void **state)
{
    (void)state;
    lz_driver *game = lz_driver_open(guards, NULL);
    static const char *const changes[][2] = {
        {"{'type':'pursue','character':'ann','supertask':'meet','args':['player']}",
         "chosen:[nod]"},
        {"{'type':'persona','character':'ann','behaviors':['chat']}", "chosen:[chat]"},
        {BELIEVE("ann", "'rude(player)','rules grudge'"), "chosen:[glare]"},
        {BELIEVE("ann", "'not rules grudge'"), "chosen:[chat]"},
        {"{'type':'pursue','character':'ann','supertask':'clean'}", "chosen:[sweep]"},
        {ABOUT("pursue", "ann"), "chosen:[]"},
    };
    for (uint32_t i = 0; i < LZ_COUNT(changes); i++) {
        uint32_t start = game->trace.count;
        lz_driver_step(game, 4, "%s", changes[i][0]);
        lz_assert_contains(lz_driver_trace(game) + start, changes[i][1]);
        assert_int_equal(count(game, "status:cancelled"), i);
    }
    assert_int_equal(count(game, "status:started"), LZ_COUNT(changes) - 1);
    assert_int_equal(count(game, "actor:bob"), 0);
    lz_driver_close(game);
}

static void test_cast_outlives_an_edit_of_the_story(void **state)
{
    (void)state;
    lz_text story = {0};
    lz_text_printf(&story, "%s spare 3 guard.", guards);
    lz_driver *game = lz_driver_open(lz_text_string(&story), NULL);
    lz_driver_ask(game, "{'type':'hello','acts':['chat']}");
    lz_driver_step(
        game, 3,
        SPAWN("guard", "cid") "," SPAWN("guard", "dot") "," ABOUT("remove", "bob") "," DETAIL(
            "ann", "dormant") ","
                              "{'type':'pursue','character':'dot','supertask':'meet','args':['cid']"
                              "},{'type':'persona','character':'dot','behaviors':['chat']},"
                              "{'type':'perceive','character':'dot','subjects':['cid']}");
    assert_int_equal(lz_driver_act(game, "chat"), 1);
    lz_driver_ask(game, "{'type':'spawn','role':'guard','character':'eve'}"); // It has had no tick.
    lz_text save = {0};
    assert_true(lz_save_make(&game->play, game->runs[0].stage, LZ_SAVE_TO_KEEP, &save));
    lz_driver_close(game);

    story.count = 0;
    lz_text_printf(&story, "role cook. spare 2 cook. %s spare 5 guard.", guards);
    game = lz_driver_open(lz_text_string(&story), NULL);
    lz_assert_contains(lz_driver_load(game, &save),
                       "exact:false,reload:false,reason:the story has been edited,dropped:[]");
    lz_assert_contains(lz_driver_ask(game, "{'type':'characters'}"),
                       "{name:ann,role:guard,played:false,detail:dormant,taken:false},{name:cid,");
    lz_assert_contains(lz_driver_ask(game, "{'type':'step','step':2,'ticks':3}"),
                       "name:chat,args:[dot,cid],ms:60000}],cancels:[1]");
    assert_true(believes(game, "eve", "at(eve, hall)") && believes(game, "dot", "sight(cid)"));
    lz_driver_step(game, 1, ABOUT("remove", "cid") "," ABOUT("spawn", "bob"));
    assert_false(believes(game, "dot", "cid"));
    LZ_FREE(&story);
    LZ_FREE(&save);
    lz_driver_close(game);
}

typedef struct chaos {
    lz_driver *game;
    lz_rng rng;
    const char *role; // Of the spares.
    json_t *owed;     // The ids of acts that the game has been given.
} chaos;

static uint32_t below(chaos *self, size_t bound)
{
    return lz_rng_below(&self->rng, (uint32_t)bound);
}

// Now and then it is a spare that may not be here.
static json_t *any_name(chaos *self, uint32_t kind)
{
    const lz_story *story = self->game->play.story;
    for (int tries = 0; tries < 200; tries++) {
        uint32_t object = below(self, story->objects.count);
        if (lz_story_is_a(story, lz_object_value(object), kind)) {
            return object < story->first_spare
                       ? json_string(lz_symbols_name(&story->object_names, object))
                       : json_sprintf("extra%u", below(self, 5));
        }
    }
    return json_integer(1);
}

static json_t *any_deed(chaos *self, const char *status)
{
    const lz_story *story = self->game->play.story;
    const lz_signature *action = &story->actions.items[below(self, story->actions.count)].signature;
    json_t *args = json_array();
    for (uint32_t i = 0; i < action->arity; i++) {
        json_array_append_new(args, any_name(self, action->kinds[i]));
    }
    return json_pack("{sssssoss*}", "type", "do", "action", action->name, "args", args, "status",
                     status);
}

static json_t *any_input(chaos *self)
{
    static const char *const types[] = {"remove",   "spawn",    "spawn",    "spawn",  "take",
                                        "release",  "release",  "detail",   "detail", "detail",
                                        "perceive", "perceive", "autoplay", "pursue"};
    static const char *const levels[] = {"full", "full", "background", "dormant"};
    static const char *const statuses[] = {NULL, "succeeded", "done", "failed"};
    if (below(self, 4) == 0) {
        return any_deed(self, statuses[below(self, LZ_COUNT(statuses))]);
    }
    json_t *input = json_pack("{ss}", "type", types[below(self, LZ_COUNT(types))]);
    json_object_set_new(input, "character", any_name(self, LZ_KIND_CHARACTER));
    json_object_set_new(input, "level", json_string(levels[below(self, LZ_COUNT(levels))]));
    json_object_set_new(input, "subjects", json_pack("[o]", any_name(self, LZ_KIND_CHARACTER)));
    if (below(self, 2) == 0) {
        json_object_set_new(input, "role", json_string(self->role));
        json_object_set_new(input, "at", any_name(self, LZ_KIND_PLACE));
    }
    return input;
}

static void take_any_step(chaos *self)
{
    static const char *const statuses[] = {"succeeded", "done", "done", "failed", "cancelled"};
    json_t *inputs = json_array();
    for (uint32_t left = below(self, 9); left > 0; left--) {
        json_array_append_new(inputs, any_input(self));
    }
    for (size_t i = json_array_size(self->owed); i-- > 0;) {
        if (below(self, 2) == 0) {
            json_array_append_new(inputs, json_pack("{sssOss}", "type", "result", "id",
                                                    json_array_get(self->owed, i), "status",
                                                    statuses[below(self, LZ_COUNT(statuses))]));
            json_array_remove(self->owed, i);
        }
    }
    const json_t *reply =
        lz_driver_send(self->game, json_pack("{sssosi}", "type", "step", "inputs", inputs, "ticks",
                                             1 + (int)below(self, 6)));
    const json_t *acts = json_object_get(reply, "acts");
    for (size_t i = 0; i < json_array_size(acts); i++) {
        json_array_append(self->owed, json_object_get(json_array_get(acts, i), "id"));
    }
}

// With everyone gone, each act has had one end, and nothing is left that names a character.
static void check_empty_stage(lz_driver *game)
{
    json_t *everyone = json_deep_copy(json_object_get(
        lz_driver_send(game, json_pack("{ss}", "type", "characters")), "characters"));
    for (size_t i = 0; i < json_array_size(everyone); i++) {
        lz_driver_ask(game, ABOUT("remove", "%s"),
                      json_string_value(json_object_get(json_array_get(everyone, i), "name")));
    }
    json_decref(everyone);
    lz_driver_ask(game, "{'type':'hello','acts':[]}");
    lz_driver_step(game, 3, " ");
    assert_null(strstr(lz_driver_ask(game, "{'type':'state'}"), "extra"));
    assert_int_equal(count(game, "spare#"), 0);
    lz_ids ends = {0};
    for (const char *line = lz_driver_trace(game);
         (line = strstr(line, "kind:action,actor:")) != NULL; line++) {
        uint32_t id = (uint32_t)strtoul(strstr(line, ",id:") + strlen(",id:"), NULL, 10);
        LZ_RESIZE(&ends, id < ends.count ? ends.count : id + 1);
        bool starts =
            strncmp(strstr(line, ",status:"), ",status:started", strlen(",status:started")) == 0;
        assert_int_equal(ends.items[id]++, starts ? 0 : 1);
    }
    assert_int_equal(lz_ids_find(&ends, 1), LZ_NONE);
    LZ_FREE(&ends);
}

static void play_at_random(const char *config, const char *role, bool external, uint64_t seed,
                           int steps)
{
    lz_text more = {0};
    lz_text_printf(&more, "spare 3 %s. %s", role, external ? "world external." : "");
    chaos self = {lz_driver_open_shipped(config, lz_text_string(&more),
                                         strcmp(config, "town.yaml") == 0 ? 12 : LZ_NONE),
                  lz_rng_stream(seed, config, "chaos"), role, json_array()};
    const lz_story *story = self.game->play.story;
    json_t *acts = json_array();
    for (uint32_t i = 0; i < story->actions.count; i++) {
        if (below(&self, 4) > 0) {
            json_array_append_new(acts, json_string(story->actions.items[i].signature.name));
        }
    }
    lz_driver_send(self.game, json_pack("{ssso}", "type", "hello", "acts", acts));
    for (int step = 0; step < steps; step++) {
        take_any_step(&self);
    }
    check_empty_stage(self.game);
    lz_driver_close(self.game);
    json_decref(self.owed);
    LZ_FREE(&more);
}

static void test_cast_any_inputs_leave_each_act_one_end_and_survive_snapshots(void **state)
{
    (void)state;
    static const char *const stories[][2] = {
        {"guild.yaml", "enforcer"},  {"doors.yaml", "guard"}, {"inn.yaml", "guest"},
        {"kidnap.yaml", "villager"}, {"dog.yaml", "person"},  {"heist.yaml", "watchman"},
        {"town.yaml", "townsfolk"}};
    bool is_slow = getenv("LAZZI_SLOW") != NULL;
    for (uint64_t seed = 0; seed < (is_slow ? 6 : 1); seed++) {
        for (size_t i = 0; i < (is_slow ? LZ_COUNT(stories) : 3); i++) {
            print_message("%s, seed %u\n", stories[i][0], (unsigned)seed);
            play_at_random(stories[i][0], stories[i][1], (seed + i) % 2 == 0, seed,
                           is_slow ? 120 : 30);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cast_spawned_character_lives_by_its_given_name),
        cmocka_unit_test(test_cast_newcomer_in_a_used_spare_inherits_nothing),
        cmocka_unit_test(test_cast_removal_at_any_moment_of_a_plan_is_clean),
        cmocka_unit_test(test_cast_director_repairs_the_plot_round_one_who_is_removed),
        cmocka_unit_test(test_cast_joint_behaviour_fails_for_the_rest_whenever_a_member_goes),
        cmocka_unit_test(test_cast_watchers_see_one_who_is_removed_go),
        cmocka_unit_test(test_cast_dormant_character_costs_nothing_and_wakes_to_its_goals),
        cmocka_unit_test(test_cast_character_in_the_background_looks_up_once_a_second),
        cmocka_unit_test(test_cast_taken_body_does_only_what_the_game_says),
        cmocka_unit_test(test_cast_supertask_persona_and_rules_change_for_one_character),
        cmocka_unit_test(test_cast_outlives_an_edit_of_the_story),
        cmocka_unit_test(test_cast_any_inputs_leave_each_act_one_end_and_survive_snapshots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
