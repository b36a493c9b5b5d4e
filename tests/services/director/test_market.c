// The market's whole tree, checked against the actions' definitions and against real runs.
#include "base/random.h"
#include "director/book.h"
#include "director/formats.h"
#include "host/config.h"
#include "host/forecast.h"
#include "stage/stage.h"
#include "story/writing.h"
#include "support/support.h"

#include <string.h>

#define PLAYERS LZ_EFFORT(1000, 100)

enum {
    PLAYER_TICKS = 900, // For how long a random player acts.
    STALL_TICKS = 3000,
    LONGEST_PAUSE = 40
};

typedef struct market {
    lz_config config;
    lz_play play;
    const lz_story *story;
    lz_tree *tree;
    lz_survey survey;
} market;

static int open_market(void **state)
{
    market *self = lz_alloc(1, sizeof *self);
    lz_diags diags = {0};
    assert_true(lz_config_read(&self->config, LZ_PROJECT_DIR "/configs/market.yaml", &diags) &&
                lz_config_load(&self->config, &self->play, &diags));
    self->story = self->play.story;
    self->tree = lz_forecast(&self->play, 1, NULL);
    self->survey = lz_survey_make(self->tree);
    lz_book book = lz_book_make(self->tree);
    self->play.tree.count = 0;
    lz_book_put(&book, &self->play.tree);
    lz_book_free(&book);
    lz_diags_free(&diags);
    *state = self;
    return 0;
}

static int close_market(void **state)
{
    market *self = *state;
    lz_survey_free(&self->survey);
    lz_tree_destroy(&self->tree);
    lz_play_free(&self->play);
    lz_config_free(&self->config);
    free(self);
    return 0;
}

static void test_tree_is_complete_and_uses_every_tier(void **state)
{
    const market *self = *state;
    assert_true(self->survey.paths > 1000);
    for (int tier = 0; tier < LZ_TIERS; tier++) {
        assert_true(self->survey.repairs[tier] > 0);
    }
    assert_true(self->survey.dead_ends.count > 0 && self->survey.foiled > 0);
    assert_int_equal(self->survey.unexplored, 0);
    assert_false(self->tree->is_cut || self->tree->ran_out > 0);
}

static void test_tree_is_the_same_for_any_number_of_planners(void **state)
{
    const market *self = *state;
    lz_tree *tree = lz_forecast(&self->play, 3, NULL);
    lz_survey survey = lz_survey_make(tree);
    lz_text one = {0};
    lz_text three = {0};
    lz_survey_write_text(&self->survey, LZ_NONE, &one);
    lz_survey_write_text(&survey, LZ_NONE, &three);
    assert_true(strcmp(lz_text_string(&one), lz_text_string(&three)) == 0);
    LZ_FREE(&one);
    LZ_FREE(&three);
    lz_survey_free(&survey);
    lz_tree_destroy(&tree);
}

// Uses only the matcher, and none of the director's own means of trying a step. No general rule of
// the market changes what a step needs.
static void perform(const lz_story *story, const lz_view *view, const lz_term *step)
{
    const lz_action *action = &story->actions.items[step->head];
    lz_bindings bindings = lz_action_bindings(step);
    assert_true(lz_match_first(view, &action->true_needs, &bindings));
    assert_true(lz_match_first(view, &action->succeeds_if, &bindings));
    lz_changes changes = {0};
    lz_view_resolve(view, &action->makes, &bindings, LZ_NOTHING, &changes);
    for (uint32_t i = 0; i < changes.count; i++) {
        lz_view_change(view, &changes.items[i], (lz_provenance){0}, NULL);
    }
    LZ_FREE(&changes);
}

// Takes the steps in a random order among those that the partial order allows.
static void replay(const market *self, const lz_position *position, lz_rng *rng)
{
    lz_store store = {0};
    lz_view view = lz_story_view(self->story, &store, &store);
    lz_terms facts = lz_tree_facts(self->tree, position->facts);
    for (uint32_t i = 0; i < facts.count; i++) {
        lz_store_add(&store, &facts.items[i], (lz_provenance){0});
    }
    lz_course course = {0};
    lz_courses_get(&self->tree->courses, position->course, &course);
    while (course.steps.count > 0) {
        uint32_t next = lz_rng_below(rng, course.steps.count);
        const lz_term *step = &course.steps.items[next].action;
        if (lz_course_is_ready(self->story, &course, next)) {
            assert_true(!self->story->actions.items[step->head].has_performer ||
                        lz_plot_directs(self->story, lz_value_object(step->args[0])));
            perform(self->story, &view, step);
            LZ_REMOVE(&course.steps, next);
        }
    }
    assert_true(lz_match_first(&view, &self->story->plot->outcomes[course.outcome].condition,
                               &(lz_bindings){0}));
    lz_course_free(&course);
    lz_store_free(&store);
}

static void test_every_branch_reaches_its_outcome(void **state)
{
    const market *self = *state;
    lz_rng rng = lz_rng_stream(1, "test", "order");
    for (uint32_t i = 0; i < self->survey.nodes.count; i++) {
        replay(self, &self->tree->positions.items[self->survey.nodes.items[i].position], &rng);
    }
}

static void test_route_to_each_dead_end_can_be_played(void **state)
{
    const market *self = *state;
    for (uint32_t i = 0; i < self->survey.dead_ends.count; i++) {
        const lz_dead_end *end = &self->survey.dead_ends.items[i];
        lz_store truth = {0};
        lz_store_add_all(&truth, &self->story->truth);
        lz_store_add_all(&truth, &self->story->public);
        lz_view view = lz_story_view(self->story, &truth, &truth);
        for (uint32_t k = 0; k < end->route.count; k++) {
            perform(self->story, &view, &self->tree->moves.items[end->route.items[k]].action);
        }
        lz_terms facts =
            lz_tree_facts(self->tree, self->tree->positions.items[end->position].facts);
        for (uint32_t k = 0; k < facts.count; k++) {
            assert_true(lz_store_has(&truth, &facts.items[k]));
        }
        lz_store_free(&truth);
    }
}

typedef struct audience {
    const market *market;
    lz_store truth;
    uint32_t act;       // The player's, while it runs.
    uint32_t performer; // Of the act that ended last.
    lz_status ending;
    lz_text link;
    uint32_t tiers[LZ_TIERS + 1];
    uint32_t live;
} audience;

static bool never_holds(audience *self)
{
    const lz_story *story = self->market->story;
    lz_view view = lz_story_view(story, &self->truth, &self->truth);
    return lz_match_first(&view, &story->plot->nevers[0].condition, &(lz_bindings){0});
}

static void assert_listed(audience *self, const char *reason)
{
    const lz_survey *survey = &self->market->survey;
    for (uint32_t i = 0; i < survey->dead_ends.count; i++) {
        const lz_dead_end *end = &survey->dead_ends.items[i];
        const lz_symbols *texts = &survey->tree->texts;
        if (strcmp(lz_symbols_name(texts, end->link), lz_text_string(&self->link)) == 0 &&
            strcmp(lz_symbols_name(texts, end->reason), reason) == 0) {
            return;
        }
    }
    fail_msg("an unlisted dead end: %s; %s", lz_text_string(&self->link), reason);
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    (void)tick;
    audience *self = context;
    const lz_story *story = self->market->story;
    if (event->kind == LZ_EVENT_ACTION && event->status != LZ_STARTED) {
        self->performer = event->actor;
        self->act = event->id == self->act ? 0 : self->act;
    } else if (event->kind == LZ_EVENT_FACT) {
        bool held = never_holds(self);
        lz_view view = lz_story_view(story, &self->truth, &self->truth);
        lz_view_change(&view, &(lz_change){event->term, event->status}, (lz_provenance){0}, NULL);
        assert_true(held || !never_holds(self) || !lz_plot_directs(story, self->performer));
    } else if (event->kind == LZ_EVENT_THREAT) {
        self->link.count = 0;
        lz_text_add(&self->link, event->text);
    } else if (event->kind == LZ_EVENT_REPAIR) {
        self->tiers[event->status]++;
        self->live += event->id;
    } else if (event->kind == LZ_EVENT_PLOT) {
        self->ending = event->status;
        if (event->status == LZ_FAILED) {
            assert_listed(self, event->text);
        }
    }
}

// Mostly something that it can do now, so that it does real harm.
static const lz_term *pick_move(audience *self, lz_rng *rng)
{
    const lz_tree *tree = self->market->tree;
    lz_view view = lz_story_view(tree->story, &self->truth, &self->truth);
    const lz_term *move = NULL;
    for (int tries = 0; tries < 6; tries++) {
        move = &tree->moves.items[lz_rng_below(rng, tree->player_moves)].action;
        lz_bindings bindings = lz_action_bindings(move);
        if (lz_match_first(&view, &tree->story->actions.items[move->head].true_needs, &bindings)) {
            break;
        }
    }
    return move;
}

static void play_at_random(audience *self, uint64_t seed)
{
    const lz_play *play = &self->market->play;
    lz_production production = play->production;
    production.seed = seed;
    lz_rng rng = lz_rng_stream(seed, "test", "player");
    lz_ensemble ensemble = lz_ensemble_make(&production);
    lz_stage *stage = lz_stage_create(&(lz_stage_setup){play->story, production.rate, LZ_NONE,
                                                        &ensemble.transport, on_event, self});
    lz_stage_give_tree(stage, &play->tree);
    lz_store_add_all(&self->truth, &play->story->truth);
    lz_store_add_all(&self->truth, &play->story->public);
    self->ending = LZ_STARTED;
    self->act = 0;
    uint32_t pause = 1 + lz_rng_below(&rng, LONGEST_PAUSE);
    while (self->ending == LZ_STARTED) {
        if (lz_stage_now(stage) == STALL_TICKS) {
            fail_msg("the player of seed %u stalls the plot", (unsigned)seed);
        }
        if (self->act == 0 && lz_stage_now(stage) < PLAYER_TICKS &&
            lz_rng_below(&rng, pause) == 0) {
            self->act = lz_stage_do(stage, pick_move(self, &rng));
        }
        assert_true(lz_stage_tick(stage));
    }
    lz_stage_destroy(&stage);
    lz_ensemble_free(&ensemble);
    lz_store_free(&self->truth);
}

static void test_random_players_reach_an_outcome_or_a_listed_dead_end(void **state)
{
    audience self = {*state};
    uint32_t dead_ends = 0;
    for (uint64_t seed = 1; seed <= PLAYERS; seed++) {
        play_at_random(&self, seed);
        dead_ends += self.ending == LZ_FAILED;
    }
    print_message("%d players: %u dead ends; repairs by tier %u, %u, %u, of which %u live\n",
                  PLAYERS, dead_ends, self.tiers[1], self.tiers[2], self.tiers[3], self.live);
    assert_true((dead_ends > 0 || PLAYERS < 1000) && dead_ends < PLAYERS); // They are rare.
    assert_true(self.tiers[1] > 0 && self.tiers[2] > 0 && self.tiers[3] > 0);
    LZ_FREE(&self.link);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tree_is_complete_and_uses_every_tier),
        cmocka_unit_test(test_tree_is_the_same_for_any_number_of_planners),
        cmocka_unit_test(test_every_branch_reaches_its_outcome),
        cmocka_unit_test(test_route_to_each_dead_end_can_be_played),
        cmocka_unit_test(test_random_players_reach_an_outcome_or_a_listed_dead_end),
    };
    return cmocka_run_group_tests(tests, open_market, close_market);
}
