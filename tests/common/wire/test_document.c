#include "base/random.h"
#include "support/support.h"
#include "wire/document.h"
#include "wire/frame.h"
#include "wire/saving.h"

static const char sample[] =
    "{\"type\": \"do\", \"args\": [\"zoë\", -3, 70000, 5000000000, 2.5, true, false, null, [], {}],"
    " \"text\": \"a string of more than thirty-one bytes\"}";

static lz_text packed_sample(json_t **document)
{
    lz_text bytes = {0};
    *document = json_loads(sample, 0, NULL);
    lz_document_pack(*document, &bytes);
    return bytes;
}

static void test_document_survives_the_round_trip(void **state)
{
    (void)state;
    json_t *document = NULL;
    lz_text bytes = packed_sample(&document);
    const char *problem = NULL;
    json_t *again = lz_document_unpack(bytes.items, bytes.count, &problem);
    assert_true(json_equal(document, again));
    for (uint32_t length = 0; length < bytes.count; length++) {
        assert_null(lz_document_unpack(bytes.items, length, &problem));
    }
    json_decref(again);
    json_decref(document);
    LZ_FREE(&bytes);
}

static void test_damaged_bytes_give_a_document_or_a_problem(void **state)
{
    (void)state;
    json_t *document = NULL;
    lz_text bytes = packed_sample(&document);
    lz_rng rng = lz_rng_stream(9, "test", "damage");
    for (int round = 0; round < 20000; round++) {
        char *damaged = lz_copy_bytes(bytes.items, bytes.count);
        uint32_t at = lz_rng_below(&rng, bytes.count);
        damaged[at] = (char)lz_rng_below(&rng, 256);
        const char *problem = NULL;
        json_t *read = lz_document_unpack(damaged, bytes.count, &problem);
        assert_true((read == NULL) == (problem != NULL));
        json_decref(read);
        free(damaged);
    }
    json_decref(document);
    LZ_FREE(&bytes);
}

static void test_frame_is_a_msgpack_array_with_one_column(void **state)
{
    (void)state;
    static const char expected[] = "\x95\x04\x07\x08\x09\xC4\x04\x01\x02\x00\x00";
    lz_text bytes = {0};
    lz_frame_pack(&(lz_bus_frame){LZ_FRAME_JOBS, {7, 8, 9}, {(uint32_t[]){0x0201}, 1}}, &bytes);
    assert_int_equal(bytes.count, sizeof expected - 1);
    assert_memory_equal(bytes.items, expected, bytes.count);
    lz_bus_frame frame = {0};
    assert_true(lz_frame_unpack(bytes.items, bytes.count, &frame));
    assert_int_equal(frame.kind, LZ_FRAME_JOBS);
    assert_int_equal(frame.stamp.count, 9);
    assert_int_equal(frame.body.items[0], 0x0201);
    assert_false(lz_frame_unpack("\x95\x04\x07\x08\x09\xC4\x01\x01", 8, &frame));
    LZ_FREE(&frame.body);
    LZ_FREE(&bytes);
}

static bool is_too_large(const char *start, size_t start_length, char filling, size_t length)
{
    char *bytes = lz_alloc(length, 1);
    memset(bytes, filling, length);
    memcpy(bytes, start, start_length);
    bool refused = lz_document_is_too_large(bytes, length);
    free(bytes);
    return refused;
}

static void test_only_a_real_save_raises_the_limit_of_a_request(void **state)
{
    (void)state;
    enum {
        TWO_MIB = 2 << 20
    };
    static const char save[] = "\x81\xA4save\xC6\x00\x20\x00\x00" LZ_SAVE_MAGIC;
    assert_false(is_too_large(save, sizeof save - 1, 0, TWO_MIB + 11));
    // The same bytes inside a short binary, and then two million empty lists.
    static const char lists[] =
        "\x92\xC4\x0D\xC6\x00\x20\x00\x00" LZ_SAVE_MAGIC "\xDD\x00\x20\x00\x00";
    assert_true(is_too_large(lists, sizeof lists - 1, '\x90', TWO_MIB + sizeof lists - 1));
    assert_null(lz_msgpack_check("\x92\x90\x90", 3, 3));
    assert_non_null(lz_msgpack_check("\x92\x90\x90", 3, 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_document_survives_the_round_trip),
        cmocka_unit_test(test_damaged_bytes_give_a_document_or_a_problem),
        cmocka_unit_test(test_only_a_real_save_raises_the_limit_of_a_request),
        cmocka_unit_test(test_frame_is_a_msgpack_array_with_one_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
