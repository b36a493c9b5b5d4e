// Random programs of three entities, which mix conflicts, reflection, memories and joint goals in
// ways that nobody would write. What must hold of them needs no expected trace.
#include "base/random.h"
#include "tactics/runtime/runtime.h"
#include "theatre.h"

#include <string.h>

enum {
    PROGRAMS = 60,
    TICKS = 60,
    GOALS = 4
};

typedef struct author {
    lz_rng random;
    lz_text text;
} author;

static bool one_in(author *writer, uint32_t odds)
{
    return lz_rng_below(&writer->random, odds) == 0;
}

/// Adds one of the phrases, with a small number for each `#`.
static void add_any(author *writer, const char *const *phrases, size_t count)
{
    const char *phrase = phrases[lz_rng_below(&writer->random, (uint32_t)count)];
    for (; *phrase != '\0'; phrase++) {
        uint32_t digit = *phrase == '#' ? lz_rng_below(&writer->random, GOALS) : 0;
        LZ_PUSH(&writer->text, *phrase == '#' ? (char)('0' + digit) : *phrase);
    }
}

static void add_test(author *writer, const char *before, const char *after)
{
    static const char *const terms[] = {
        "(v# == #) ",
        "(v# != #) ",
        "(Mark n == #) ",
        "!(Mark n > #) ",
        "(Mark n == v# text == \"t#\") ",
        "(kept.getN() < #) ",
        "{Board (Mark n == #)} ",
        "(GoalStepWME signature == \"g#()\" isSuspended == true) ",
        "!(PrimitiveStepWME isExecuting == true priority > #) ",
        "(GoalStepWME isExpanded == false tag == #) ",
        "(MultiStepBehaviorWME numberOfCompletedSteps == #) ",
        "(CompletedActWME completionStatus == 1) ",
        "(System.currentTimeMillis() > #000 + v#) ",
    };
    lz_text_printf(&writer->text, "%s{ ", before);
    do {
        add_any(writer, terms, LZ_COUNT(terms));
    } while (one_in(writer, 3));
    lz_text_printf(&writer->text, "}%s", after);
}

static void add_notes(author *writer, bool is_joint)
{
    static const char *const notes[] = {
        "priority #", "priority_modifier -#",  "ignore_failure", "effect_only",
        "persistent", "persistent when_fails", "post",           "property tag #"};
    lz_text_add(&writer->text, "with (");
    if (one_in(writer, 3)) {
        add_test(writer, "success_test ", ", ");
    }
    lz_text_add(&writer->text, is_joint && one_in(writer, 4) ? "team_effect_only, " : "");
    add_any(writer, notes, LZ_COUNT(notes));
    lz_text_add(&writer->text, ") ");
}

static void add_steps(author *writer, bool is_joint, uint32_t depth)
{
    static const char *const steps[] = {
        "act say(\"#\" + v#);",
        "act flop(\"#\");",
        "act slow(\"#\");",
        "act slow(\"#\");",
        "act trip(\"#\");",
        "act hang(\"#\");",
        "{ wait; }",
        "subgoal g#();",
        "subgoal g#();",
        "spawngoal g#();",
        "joint subgoal j#(#);",
        "joint subgoal j#(0);",
        "{ with (team_needed_for_success) joint subgoal j#(0); }",
        "mental_act { v# = #; }",
        "mental_act { v# = # / v#; }",
        "mental_act { addWME(kept = new Mark(#, \"t\" + #)); }",
        "mental_act { kept.setN(#); kept.setText(\"t#\"); }",
        "mental_act { memory(\"Board\").addWME(kept); }",
        "if { w = (Mark) } mental_act { deleteWME(w); }",
        "if { Board w = (Mark) } mental_act { memory(\"Board\").deleteWME(kept = w); }",
        "if { b = (ParallelBehaviorWME) } spawngoal g#() at b;",
        "if { s = (GoalStepWME priority == #) } mental_act { s.succeed(); }",
        "if { s = (StepWME tag == #) } mental_act { s.fail(); }",
        "if { s = (GoalStepWME signature == \"j#(int)\") } mental_act { s.resetStep(); }",
        "if { s = (GoalStepWME isExpanded == true priority == #) } mental_act { s.suspend(); }",
        "if { s = (GoalStepWME isSuspended == true) } mental_act { s.unsuspend(); }",
        "if { s = (GoalStepWME priority == #) } mental_act { s.setPriority(#); }",
    };
    for (uint32_t left = 1 + lz_rng_below(&writer->random, 4); left > 0; left--) {
        if (one_in(writer, 2)) {
            add_notes(writer, is_joint);
        }
        if (depth < 2 && one_in(writer, 8)) {
            lz_text_add(&writer->text, one_in(writer, 2) ? "parallel { " : "{ ");
            add_steps(writer, is_joint, depth + 1);
        } else {
            add_any(writer, steps, LZ_COUNT(steps));
        }
        lz_text_add(&writer->text, "\n");
    }
    lz_text_add(&writer->text, "}\n");
}

static void add_behavior(author *writer, uint32_t goal, bool is_joint)
{
    static const char *const kinds[] = {"sequential", "sequential", "parallel", "collection",
                                        "atomic sequential"};
    static const char *const teams[] = {"teammembers A B C; ", "teammembers A B C; ",
                                        "teammembers A B; ", "teammembers Self C; "};
    static const char *const clauses[] = {"precondition ", "context_condition ",
                                          "success_condition "};
    lz_text_add(&writer->text, is_joint ? "joint " : "");
    add_any(writer, kinds, LZ_COUNT(kinds));
    lz_text_printf(&writer->text, is_joint ? " behavior j%u(int n) { " : " behavior g%u() { ",
                   goal);
    if (is_joint) {
        add_any(writer, teams, LZ_COUNT(teams));
    }
    for (size_t i = 0; i < LZ_COUNT(clauses); i++) {
        if (one_in(writer, 6)) {
            add_test(writer, clauses[i], "\n");
        }
    }
    add_steps(writer, is_joint, 0);
}

static lz_text write_program(uint64_t seed)
{
    static const char *const conflicts[] = {"conflict g# g#;\n", "conflict slow hang g#;\n",
                                            "conflict j# j# g#;\n", "conflict j# slow;\n"};
    author writer = {lz_rng_stream(seed, "author", "program")};
    lz_text_add(&writer.text, "behaving_entity A { } behaving_entity B { } behaving_entity C { }\n"
                              "wme Mark { int n; String text; } property int tag;\n"
                              "int v0, v1 = 1, v2 = 2, v3; Mark kept = new Mark();\n");
    for (uint32_t i = 0; i < 3; i++) {
        add_any(&writer, conflicts, LZ_COUNT(conflicts));
    }
    for (uint32_t i = 0; i < 4 * GOALS; i++) {
        add_behavior(&writer, i % GOALS, i >= 2 * GOALS);
    }
    lz_text_add(&writer.text,
                "initial_tree { with (persistent) { act slow(\"beat\"); subgoal g0(); }\n"
                "with (persistent) { act slow(\"beat\"); joint subgoal j0(0); }\n");
    add_steps(&writer, false, 0);
    lz_text_string(&writer.text);
    return writer.text;
}

static void require_same_words(const theatre *left, const theatre *right)
{
    lz_words first = {0};
    lz_words second = {0};
    theatre_snapshot(left, &first);
    theatre_snapshot(right, &second);
    assert_int_equal(first.count, second.count);
    assert_memory_equal(first.items, second.items, first.count * sizeof *first.items);
    LZ_FREE(&first);
    LZ_FREE(&second);
}

/// A condition that is not due must be one that would do nothing if it were looked at.
static void require_no_stale_condition(lz_abl_character *character, const lz_abl_node *node)
{
    for (; node != NULL; node = node->next) {
        bool is_step = node->step != NULL;
        const lz_abl_joint *joint = lz_abl_joint_of(node);
        const lz_abl_term *tests[LZ_ABL_PASS_COUNT] = {
            [LZ_ABL_PASS_SUCCESS_TEST] =
                is_step && !(node->flags & LZ_ABL_FROZEN) && (joint == NULL || !joint->succeeded)
                    ? node->step->success_test
                    : NULL,
            [LZ_ABL_PASS_CONTEXT] = is_step ? NULL : node->behavior->context_condition,
            [LZ_ABL_PASS_SUCCESS_CONDITION] = is_step ? NULL : node->behavior->success_condition,
        };
        for (lz_abl_pass pass = 0; pass < LZ_ABL_PASS_COUNT; pass++) {
            lz_abl_context context = lz_abl_context_in(character, node->frame);
            if (tests[pass] != NULL &&
                !(node->flags & (LZ_ABL_FINISHED | (uint32_t)LZ_ABL_DUE << pass))) {
                assert_int_equal(lz_abl_test_holds(&context, tests[pass]),
                                 pass == LZ_ABL_PASS_CONTEXT);
            }
        }
        require_no_stale_condition(character, node->first);
    }
}

/// Once one member has left, the others must too, whatever the negotiation had come to.
static void require_team_to_break_up(theatre *show, uint32_t leaver)
{
    lz_troupe_remove(theatre_troupe(show, leaver), leaver);
    for (uint32_t i = 0; i < show->acts.count; i++) {
        assert_true(show->acts.items[i].character != leaver || show->acts.items[i].is_cancelled);
    }
    for (uint32_t i = 0; i < 3; i++) {
        theatre_tick(show);
    }
}

static void require_no_team_with(const lz_abl_node *node, uint32_t leaver)
{
    for (; node != NULL; node = node->next) {
        const lz_abl_joint *joint = lz_abl_joint_of(node);
        for (uint32_t i = 0; joint != NULL && joint->is_committed && i < joint->size; i++) {
            assert_true(joint->team[i] != leaver || joint->succeeded >> i & 1);
        }
        require_no_team_with(node->first, leaver);
    }
}

static void check_program(uint64_t seed)
{
    lz_text program = write_program(seed);
    theatre_options options = {.seed = seed, .quota = 5 + (uint32_t)(seed % 4) * 12};
    theatre *plain = theatre_open(program.items, options);
    options.reloads = true;
    theatre *reloaded = theatre_open(program.items, options);
    options = (theatre_options){seed, options.quota, .apart = true, .late_results = true};
    theatre *apart = theatre_open(program.items, options);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        theatre_tick(plain);
        theatre_tick(reloaded);
        theatre_tick(apart);
        for (uint32_t entity = 0; entity < apart->entities; entity++) {
            lz_abl_character *character =
                lz_abl_find_character(theatre_troupe(apart, entity), entity);
            require_no_stale_condition(character, character->root);
        }
    }
    assert_string_equal(lz_text_string(&plain->trace), lz_text_string(&reloaded->trace));
    assert_string_equal(lz_text_string(&plain->trace), lz_text_string(&apart->trace));
    require_same_words(plain, reloaded);
    require_team_to_break_up(apart, 2);
    for (uint32_t entity = 0; entity < 2; entity++) {
        require_no_team_with(lz_abl_find_character(theatre_troupe(apart, entity), entity)->root, 2);
    }
    theatre_close(plain);
    theatre_close(reloaded);
    theatre_close(apart);
    LZ_FREE(&program);
}

static uint64_t current_seed;

static int name_seed(void **state)
{
    if (*state != NULL) {
        print_error("The seed was %llu.\n", (unsigned long long)current_seed);
    }
    return 0;
}

static void test_random_programs_do_not_depend_on_troupes_snapshots_or_late_results(void **state)
{
    const char *more = getenv("LAZZI_ABL_PROGRAMS");
    uint64_t count = more != NULL ? strtoull(more, NULL, 10) : PROGRAMS;
    *state = &current_seed;
    for (current_seed = 0; current_seed < count; current_seed++) {
        check_program(current_seed);
    }
    *state = NULL;
}

static void test_random_damage_to_a_program_is_an_error_or_another_program(void **state)
{
    *state = &current_seed;
    uint32_t refused = 0;
    for (current_seed = 0; current_seed < 600; current_seed++) {
        lz_text program = write_program(current_seed % 8);
        lz_rng random = lz_rng_stream(current_seed, "author", "damage");
        uint32_t from = lz_rng_below(&random, program.count - 20);
        uint32_t to = lz_rng_below(&random, program.count - 20);
        memmove(program.items + to, program.items + from, 1 + lz_rng_below(&random, 16));
        lz_diags diags = {0};
        lz_abl_library *library = theatre_compile(program.items, &diags);
        assert_int_equal(library == NULL, diags.errors > 0);
        refused += library == NULL;
        lz_abl_library_destroy(&library);
        lz_diags_free(&diags);
        LZ_FREE(&program);
    }
    assert_in_range(refused, 300, 599);
    *state = NULL;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(
            test_random_programs_do_not_depend_on_troupes_snapshots_or_late_results, name_seed),
        cmocka_unit_test_teardown(test_random_damage_to_a_program_is_an_error_or_another_program,
                                  name_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
