#include "base/random.h"
#include "facts/store.h"
#include "support/support.h"

enum {
    SIDE = 8,
    SEED = 11
};

static lz_term random_term(lz_rng *rng, bool with_gaps)
{
    lz_term term = {.head = lz_rng_below(rng, 2)};
    for (int i = 0; i < 3; i++) {
        uint32_t object = lz_rng_below(rng, SIDE);
        term.args[i] =
            with_gaps && lz_rng_below(rng, 2) == 0 ? LZ_NOTHING : lz_object_value(object);
    }
    return term;
}

static lz_terms walked(const lz_store *store, const lz_term *wanted)
{
    lz_terms found = {0};
    for (lz_walk walk = lz_store_walk(store, wanted); lz_walk_next(&walk);) {
        LZ_PUSH(&found, walk.entry.fact);
    }
    return found;
}

static void check_against_a_list(bool indexed)
{
    lz_rng rng = lz_rng_stream(SEED, "test", "store");
    lz_store store = {.indexed = indexed};
    lz_terms model = {0};
    for (int step = 0; step < 3000; step++) {
        lz_term fact = random_term(&rng, false);
        uint32_t at = 0;
        while (at < model.count && !lz_term_equal(&model.items[at], &fact)) {
            at++;
        }
        bool present = at < model.count;
        if (step < 1500 && lz_rng_below(&rng, 4) > 0) {
            assert_int_equal(lz_store_add(&store, &fact, (lz_provenance){0}), !present);
            LZ_PUSH(&model, fact);
            model.count -= present;
        } else {
            assert_int_equal(lz_store_remove(&store, &fact), present);
            if (present) {
                LZ_REMOVE(&model, at);
            }
        }
        lz_term wanted = random_term(&rng, true);
        lz_terms found = walked(&store, &wanted);
        uint32_t expected = 0;
        for (uint32_t i = 0; i < model.count; i++) {
            expected += lz_term_fits(&model.items[i], &wanted);
        }
        lz_terms_sort_unique(&found);
        assert_int_equal(found.count, expected);
        for (uint32_t i = 0; i < found.count; i++) {
            assert_true(lz_term_fits(&found.items[i], &wanted));
        }
        LZ_FREE(&found);
    }
    assert_int_equal(store.count, model.count);
    LZ_FREE(&model);
    lz_store_free(&store);
}

static void test_store_walks_agree_with_a_plain_list(void **state)
{
    (void)state;
    check_against_a_list(false);
    check_against_a_list(true);
}

static void test_store_snapshot_does_not_depend_on_history(void **state)
{
    (void)state;
    lz_store stores[2] = {{.indexed = true}, {.indexed = false}};
    lz_words words[2] = {0};
    for (uint32_t i = 0; i < 500; i++) {
        lz_store_add(&stores[0], &(lz_term){0, {lz_object_value(i), lz_number_value(i)}},
                     (lz_provenance){.tick = i});
        lz_store_add(&stores[1],
                     &(lz_term){0, {lz_object_value(499 - i), lz_number_value(499 - i)}},
                     (lz_provenance){.tick = 499 - i});
    }
    lz_store_snapshot(&stores[0], &words[0]);
    lz_store_snapshot(&stores[1], &words[1]);
    assert_int_equal(words[0].count, words[1].count);
    assert_memory_equal(words[0].items, words[1].items, words[0].count * sizeof(uint32_t));
    for (int i = 0; i < 2; i++) {
        lz_store_free(&stores[i]);
        LZ_FREE(&words[i]);
    }
}

// A fact of any length, whose provenance is often blank.
static lz_entry random_entry(lz_rng *rng)
{
    lz_entry entry = {{lz_rng_below(rng, 3) * 128}}; // Heads that share a bit of `heads`.
    uint32_t arity =
        lz_rng_below(rng, 8) > 0 ? lz_rng_below(rng, 3) : lz_rng_below(rng, LZ_ARITY_MAX + 1);
    for (uint32_t i = 0; i < arity; i++) {
        entry.fact.args[i] = lz_object_value(lz_rng_below(rng, 3));
    }
    entry.provenance.tick = lz_rng_below(rng, 8) > 0 ? 0 : lz_rng_below(rng, 100);
    return entry;
}

typedef LZ_ARRAY(lz_entry) entry_list;

static void assert_holds(const lz_store *store, const entry_list *model)
{
    lz_walk walk = lz_store_walk_all(store);
    for (uint32_t i = 0; i < model->count; i++) {
        assert_true(lz_walk_next(&walk));
        assert_memory_equal(&walk.entry, &model->items[i], sizeof walk.entry);
        assert_true(lz_store_has(store, &model->items[i].fact));
    }
    assert_false(lz_walk_next(&walk));
}

static void change_both(lz_store *store, entry_list *model, lz_entry entry, bool adds)
{
    uint32_t at = 0;
    while (at < model->count && lz_term_compare(&model->items[at].fact, &entry.fact) < 0) {
        at++;
    }
    bool present = at < model->count && lz_term_equal(&model->items[at].fact, &entry.fact);
    if (!adds) {
        assert_int_equal(lz_store_remove(store, &entry.fact), present);
    } else if (!lz_store_add(store, &entry.fact, entry.provenance)) {
        lz_store_redate(store, &entry.fact, entry.provenance);
    }
    if (present) {
        LZ_REMOVE(model, at);
    }
    if (adds) {
        LZ_INSERT(model, at, entry);
    }
}

static void test_store_keeps_facts_of_every_width_as_it_grows_and_shrinks(void **state)
{
    (void)state;
    lz_rng rng = lz_rng_stream(SEED, "test", "widths");
    for (int indexed = 0; indexed < 2; indexed++) {
        lz_store store = {.indexed = indexed};
        lz_store copy = {0};
        entry_list model = {0};
        for (int step = 0; step < 2000; step++) {
            change_both(&store, &model, random_entry(&rng), lz_rng_below(&rng, 4) > 0);
        }
        assert_true(model.count > 2 * LZ_PAGE_MAX);
        lz_words words = {0};
        lz_store_snapshot(&store, &words);
        lz_store_restore(&copy, &(lz_reader){words.items, words.count});
        assert_holds(&copy, &model);
        while (model.count > 0) {
            assert_holds(&store, &model);
            change_both(&store, &model, model.items[lz_rng_below(&rng, model.count)], false);
        }
        assert_holds(&store, &model);
        LZ_FREE(&words);
        LZ_FREE(&model);
        lz_store_free(&copy);
        lz_store_free(&store);
    }
}

static void test_values_keep_the_order_of_numbers_and_stop_at_the_limits(void **state)
{
    (void)state;
    assert_true(lz_number_value(-1) < lz_number_value(0));
    assert_int_equal(lz_value_number(lz_number_value(-2500)), -2500);
    assert_int_equal(lz_value_number(lz_number_value(INT64_MAX)), LZ_NUMBER_MAX);
    assert_int_equal(lz_value_number(lz_number_value(INT64_MIN)), -LZ_NUMBER_MAX);
    assert_int_equal(lz_value_object(LZ_NOTHING), LZ_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_store_walks_agree_with_a_plain_list),
        cmocka_unit_test(test_store_snapshot_does_not_depend_on_history),
        cmocka_unit_test(test_store_keeps_facts_of_every_width_as_it_grows_and_shrinks),
        cmocka_unit_test(test_values_keep_the_order_of_numbers_and_stop_at_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
