#include "base/heap.h"
#include "base/random.h"
#include "base/squeeze.h"
#include "base/symbols.h"
#include "base/table.h"
#include "base/words.h"
#include "support/support.h"

#include <string.h>

static void test_table_agrees_with_an_array(void **state)
{
    (void)state;
    enum {
        KEYS = 200,
        SEED = 7
    };
    uint32_t model[KEYS];
    memset(model, 0xFF, sizeof model);
    lz_table table = {0};
    lz_rng rng = lz_rng_stream(SEED, "test", "table");
    for (uint32_t step = 0; step < 20000; step++) {
        uint32_t key = lz_rng_below(&rng, KEYS);
        if (lz_rng_below(&rng, 2) == 0) {
            lz_table_put(&table, key, step);
            model[key] = step;
        } else {
            lz_table_remove(&table, key);
            model[key] = LZ_NONE;
        }
        key = lz_rng_below(&rng, KEYS);
        assert_int_equal(lz_table_get(&table, key), model[key]);
    }
    lz_table_free(&table);
}

static void test_symbols_are_dense_and_stay_put(void **state)
{
    (void)state;
    lz_symbols symbols = {0};
    assert_int_equal(lz_symbols_intern(&symbols, "first", 5), 0);
    const char *name = lz_symbols_name(&symbols, 0);
    for (uint32_t i = 1; i < 5000; i++) {
        assert_int_equal(lz_symbols_intern(&symbols, &i, sizeof i), i);
    }
    assert_string_equal(name, "first");
    assert_int_equal(lz_symbols_find(&symbols, "first", 5), 0);
    assert_int_equal(lz_symbols_find(&symbols, "firs", 4), LZ_NONE);
    lz_symbols_clear(&symbols);
    assert_int_equal(lz_symbols_find(&symbols, "first", 5), LZ_NONE);
    assert_int_equal(lz_symbols_intern(&symbols, "", 0), 0);
    lz_symbols_free(&symbols);
}

static void test_arena_restore_keeps_what_came_before(void **state)
{
    (void)state;
    lz_arena arena = {0};
    char *kept = lz_arena_string(&arena, "kept", 4);
    lz_arena_mark mark = lz_arena_save(&arena);
    memset(lz_arena_alloc(&arena, 100000), 1, 100000);
    lz_arena_restore(&arena, mark);
    assert_int_equal(LZ_NEW(&arena, char, 100000)[99999], 0);
    assert_string_equal(kept, "kept");
    lz_arena_free(&arena);
}

static void test_words_read_back_and_fail_when_cut_short(void **state)
{
    (void)state;
    lz_words words = {0};
    lz_words_put64(&words, 0x123456789AU);
    lz_words_put_string(&words, "four");
    lz_reader whole = lz_reader_over(words.items, words.count);
    assert_int_equal(lz_read64(&whole), 0x123456789AU);
    assert_string_equal(lz_read_bytes(&whole, NULL), "four");
    assert_false(whole.failed);

    lz_reader cut = lz_reader_over(words.items, words.count - 1);
    lz_read64(&cut);
    assert_string_equal(lz_read_bytes(&cut, NULL), "");
    assert_true(cut.failed);
    LZ_FREE(&words);
}

static void test_array_inserts_at_an_index_that_reads_its_own_count(void **state)
{
    (void)state;
    lz_ids ids = {0};
    LZ_INSERT(&ids, ids.count, 2);
    LZ_INSERT(&ids, ids.count, 3);
    LZ_INSERT(&ids, 0, 1);
    assert_int_equal(ids.count, 3);
    assert_memory_equal(ids.items, ((uint32_t[]){1, 2, 3}), 3 * sizeof(uint32_t));
    LZ_FREE(&ids);
}

static void test_heap_gives_keys_in_order(void **state)
{
    (void)state;
    lz_heap heap = {0};
    for (uint64_t i = 0; i < 101; i++) {
        lz_heap_push(&heap, i * 37 % 101);
    }
    for (uint64_t i = 0; i < 101; i++) {
        assert_int_equal(lz_heap_pop(&heap), i);
    }
    LZ_FREE(&heap);
}

static void test_squeezed_words_come_back_whole(void **state)
{
    (void)state;
    const lz_words words = {(uint32_t[]){0, LZ_NONE, 126, 127, 1U << 28, LZ_NONE - 1}, 6};
    lz_words squeezed = {0};
    lz_words again = {0};
    lz_squeeze(&words, &squeezed);
    lz_reader reader = lz_reader_over(squeezed.items, squeezed.count);
    lz_unsqueeze(&reader, &again);
    assert_false(reader.failed);
    assert_int_equal(again.count, words.count);
    assert_memory_equal(again.items, words.items, words.count * sizeof(uint32_t));
    LZ_FREE(&squeezed);
    LZ_FREE(&again);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_squeezed_words_come_back_whole),
        cmocka_unit_test(test_array_inserts_at_an_index_that_reads_its_own_count),
        cmocka_unit_test(test_heap_gives_keys_in_order),
        cmocka_unit_test(test_table_agrees_with_an_array),
        cmocka_unit_test(test_symbols_are_dense_and_stay_put),
        cmocka_unit_test(test_arena_restore_keeps_what_came_before),
        cmocka_unit_test(test_words_read_back_and_fail_when_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
