#include "rehearse.h"

static const char house[] = "height 5\nwidth 17\nmap\n"
                            "H.......f.......Y\n"
                            "........@........\n"
                            "@@@@@@@a@b@@@@@@@\n"
                            "C...............@\n"
                            "w...............@\n";

#define HOUSE                                                                                      \
    "map \"test.map\" { H hall. Y yard. C cellar. f front. a stair. b ramp. w well: item. }\n"     \
    "action go(Self: character, To: place) { needs not at(Self, To). walks to To. makes "          \
    "at(Self, To). }\n"                                                                            \
    "action visit(Self: character, It: thing) { walks to It. }\n"

static void test_walking_takes_its_time_and_changes_at_only_between_places(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        house,
        HOUSE "character ann { played. at hall. speed 2. }\n"
              "scenario s { do go(ann, yard). expect once go(ann, yard) succeeded. }",
        NULL);
    lz_assert_contains(run.trace,
                       "{tick:1,kind:move,actor:ann,id:1,path:[[0,0],[7,0]],arrives:36}");
    lz_assert_contains(run.trace, "{tick:46,kind:fact,fact:at(ann, yard),holds:true}");
    lz_assert_contains(
        run.trace, "{tick:82,kind:action,actor:ann,id:1,name:go,args:[ann,yard],status:succeeded}");
    assert_int_equal(lz_occurrences(run.trace, "kind:fact"), 2);
    assert_int_equal(run.letters[LZ_MAIL_LEG], 3);
}

static void test_walking_into_a_shut_door_teaches_it_and_the_walk_goes_round(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        house,
        HOUSE "character ann { played. at hall. sense touch { range 0. } }\n"
              "scenario s { makes not open(front). do go(ann, yard). do go(ann, hall).\n"
              "  expect 2 times at(ann, cellar). expect 2 times go(ann, _) succeeded. }",
        NULL);
    lz_assert_contains(run.trace,
                       "{tick:26,kind:belief,actor:ann,fact:~open(front),source:failure");
    assert_int_equal(lz_occurrences(run.trace, "source:failure"), 1);
}

static void test_walking_follows_a_false_belief_although_the_door_is_open(void **state)
{
    (void)state;
    lz_rehearse_on(
        house,
        HOUSE "character ann { played. at hall. sense touch { range 0. } believes ~open(front). }\n"
              "scenario s { do go(ann, yard). expect once at(ann, cellar). }",
        NULL);
}

static void test_walking_without_senses_knows_the_doors_of_its_own_place(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse_on(house,
                       HOUSE "character ann { played. at hall. }\n"
                             "scenario s { makes ~open(front), ~open(ramp). do go(ann, yard).\n"
                             "  expect once at(ann, cellar). expect once go(ann, yard) failed. }",
                       NULL);
    lz_assert_contains(run.trace, "{tick:0,kind:belief,actor:ann,fact:~open(front),source:seen");
    lz_assert_contains(run.trace, "fact:~open(ramp),source:seen");
    lz_assert_contains(run.trace, "reason:it knows no way to yard");
}

static void test_walking_from_abl_stops_where_it_is_cancelled(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        house,
        HOUSE "public halt. character ann { at hall. speed 1. reflex patrol when true. }\n"
              "scenario s { wait 3500ms. makes halt. expect within 1s go(ann, yard) cancelled.\n"
              "  expect within 60s visit(ann, well) succeeded. expect never at(ann, yard). }",
        "sequential behavior patrol() { with (success_test { halt() }) act go(yard); act "
        "visit(well); }");
    lz_assert_contains(run.trace, "kind:move,actor:ann,id:1,path:[[3,0]]");
    lz_assert_contains(run.trace, "kind:move,actor:ann,id:2,path:[[3,0],");
}

static void test_walking_want_waits_for_news_of_a_way(void **state)
{
    (void)state;
    lz_rehearse_on(house,
                   HOUSE
                   "initially ~open(front), ~open(stair).\n"
                   "character ann { at hall. want at(Self, yard) when true. }\n"
                   "scenario s { wait 5s. makes open(stair). expect within 20s at(ann, yard).\n"
                   "  expect once go(ann, yard) failed. }",
                   NULL);
}

static void test_walking_can_be_planned_door_by_door(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        house,
        "map \"test.map\" { H hall. Y yard. C cellar. f front. a stair. b ramp. w well: item. }\n"
        "initially ~open(front), ~open(stair). public locked(door). initially locked(front).\n"
        "action pass(Self: character, D: door, To: place) {\n"
        "  needs at(Self, From), connects(D, From, To), open(D). walks to To. makes at(Self, To). "
        "}\n"
        "action push(Self: character, D: door) {\n"
        "  needs at(Self, Here), connects(D, Here, _), not locked(D). walks to D. makes open(D). "
        "}\n"
        "character ann { at hall. want at(Self, yard) when true. }\n"
        "scenario s { expect within 30s pass(ann, ramp, yard) succeeded. }",
        NULL);
    lz_assert_contains(run.narration,
                       "push(ann, stair), pass(ann, stair, cellar), pass(ann, ramp, yard)");
}

static void test_walking_seeks_a_thing_where_it_is_believed_to_be(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        house,
        HOUSE
        "key, ring: item. moon: place. initially at(key, cellar), at(ring, yard).\n"
        "character ann { played. at hall. sense touch { range 0. } believes at(key, yard). }\n"
        "character bob { played. at moon. }\n"
        "scenario s { do visit(ann, ring). do visit(ann, key). do go(ann, moon). do go(bob, "
        "hall).\n"
        "  expect never at(ann, cellar). }",
        NULL);
    lz_assert_contains(run.trace, "reason:it does not know where ring is");
    lz_assert_contains(run.trace, "reason:key is not where it thought");
    lz_assert_contains(run.trace, "fact:at(key, yard),source:failure,holds:false");
    lz_assert_contains(run.trace, "reason:it does not know where moon is");
    lz_assert_contains(run.trace, "reason:it is not on the map, so it cannot walk to hall");
}

static void test_walking_follows_someone_who_moves(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        house,
        HOUSE "character ann { at hall. speed 1. reflex visit(bob) when at(bob, yard). }\n"
              "character bob { played. at hall. speed 9. }\n"
              "scenario s { do go(bob, yard). wait 9s. do visit(bob, ramp).\n"
              "  expect within 30s visit(ann, bob) succeeded. }",
        NULL);
    lz_assert_contains(run.trace, "actor:ann,id:2,path:[[16,0],");
}

static void test_walking_goes_on_from_where_an_effect_puts_the_walker(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        house,
        HOUSE
        "character cy { at hall. reflex go(yard) when true. }\n"
        "scenario s { wait 1s. makes at(cy, cellar). expect within 30s go(cy, yard) succeeded. }",
        NULL);
    lz_assert_contains(run.trace, "actor:cy,id:1,path:[[0,3],[9,3]]");
}

static void test_walking_obstacles_shut_a_door_until_the_last_is_lifted(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        house,
        HOUSE "box, keg: item. initially blocks(box, front), blocks(keg, front).\n"
              "action lift(Self: character, It: item) { walks to It. makes not blocks(It, _). }\n"
              "action drop(Self: character, It: item) { needs at(Self, P). makes at(It, P). }\n"
              "character ann { played. at hall. }\n"
              "scenario s { makes open(front). do lift(ann, box). expect within 0s ~open(front).\n"
              "  do drop(ann, box). do lift(ann, keg). expect within 0s open(front).\n"
              "  do go(ann, yard). do visit(ann, box). expect once open(front). }",
        NULL);
    lz_assert_contains(run.trace, "path:[[9,0],[8,0],[7,0]]");
    lz_assert_contains(run.trace, "name:visit,args:[ann,box],status:succeeded");
}

#define GOSSIP                                                                                     \
    HOUSE "action tell(Self: character, To: character) { shares open with To. }\n"                 \
          "role r { played. at hall. sense touch { range 0. } assumes open(_) after 20s. }\n"      \
          "character ann: r. character bob: r { sense touch { range 1. } }\n"

static void test_walking_news_keeps_its_date_and_lapses_with_it(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(house,
                                      GOSSIP "scenario s { makes ~open(front). do go(ann, yard). "
                                             "do tell(bob, ann). do tell(ann, bob). wait 20s. }",
                                      NULL);
    lz_assert_contains(run.trace,
                       "{tick:26,kind:belief,actor:ann,fact:~open(front),source:failure");
    lz_assert_contains(run.trace, "actor:bob,fact:~open(front),source:told,from:ann");
    lz_assert_contains(run.trace,
                       "{tick:226,kind:belief,actor:ann,fact:open(front),source:assumed");
    lz_assert_contains(run.trace,
                       "{tick:226,kind:belief,actor:bob,fact:open(front),source:assumed");
    assert_int_equal(lz_occurrences(run.trace, "source:told"), 1);
}

static void test_walking_belief_does_not_lapse_while_the_door_is_in_view(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        house, GOSSIP "scenario s { makes ~open(front). do visit(bob, front). wait 40s. }", NULL);
    lz_assert_contains(run.trace, "actor:bob,fact:~open(front),source:seen");
    assert_int_equal(lz_occurrences(run.trace, "source:assumed"), 0);
}

static void test_walking_is_not_needed_for_beliefs_to_lapse(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse("belief scared(character). action boo(Self: character). on "
                                   "boo(_) { ann learns scared(Self). }\n"
                                   "character ann { played. assumes not scared(Self) after 2s. }\n"
                                   "scenario s { do boo(ann). wait 3s. }",
                                   NULL);
    lz_assert_contains(
        run.trace, "{tick:20,kind:belief,actor:ann,fact:scared(ann),source:assumed,holds:false}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_walking_takes_its_time_and_changes_at_only_between_places),
        cmocka_unit_test(test_walking_into_a_shut_door_teaches_it_and_the_walk_goes_round),
        cmocka_unit_test(test_walking_follows_a_false_belief_although_the_door_is_open),
        cmocka_unit_test(test_walking_without_senses_knows_the_doors_of_its_own_place),
        cmocka_unit_test(test_walking_from_abl_stops_where_it_is_cancelled),
        cmocka_unit_test(test_walking_want_waits_for_news_of_a_way),
        cmocka_unit_test(test_walking_can_be_planned_door_by_door),
        cmocka_unit_test(test_walking_seeks_a_thing_where_it_is_believed_to_be),
        cmocka_unit_test(test_walking_follows_someone_who_moves),
        cmocka_unit_test(test_walking_goes_on_from_where_an_effect_puts_the_walker),
        cmocka_unit_test(test_walking_obstacles_shut_a_door_until_the_last_is_lifted),
        cmocka_unit_test(test_walking_news_keeps_its_date_and_lapses_with_it),
        cmocka_unit_test(test_walking_belief_does_not_lapse_while_the_door_is_in_view),
        cmocka_unit_test(test_walking_is_not_needed_for_beliefs_to_lapse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
