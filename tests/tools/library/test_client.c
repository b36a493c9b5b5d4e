// liblazzi, through its public header alone. Given an endpoint, and perhaps a key file, it holds
// its conversation with that cluster of configs/inn.yaml instead.
#include "support/support.h"

#include <lazzi.h>
#include <locale.h>
#include <math.h>
#include <string.h>

enum {
    PATIENCE_MS = 60000
};

static char *read_file(const char *path)
{
    lz_diags diags = {0};
    lz_source *source = lz_source_read(path, (lz_span){0}, &diags);
    assert_non_null(source);
    char *text = lz_copy_string(source->text);
    lz_source_destroy(&source);
    return text;
}

static void add_shipped(lazzi_client *client, const char *name)
{
    lz_text path = {0};
    lz_text_printf(&path, LZ_PROJECT_DIR "/configs/stories/%s", name);
    char *text = read_file(lz_text_string(&path));
    assert_true(lazzi_add_file(client, name, text, strlen(text)));
    free(text);
    LZ_FREE(&path);
}

static lazzi_client *embed_inn(void)
{
    lazzi_client *client = lazzi_create();
    add_shipped(client, "inn.play");
    assert_true(lazzi_set_option(client, "world", "external"));
    assert_true(lazzi_embed(client));
    return client;
}

static lazzi_client *connect_to(const char *endpoint, const char *key_path)
{
    lazzi_client *client = lazzi_create();
    char *key = key_path != NULL ? read_file(key_path) : NULL;
    assert_true(lazzi_set_option(client, "key", key));
    assert_true(lazzi_connect(client, endpoint));
    free(key);
    return client;
}

static const char *code_of(const lazzi_value *reply)
{
    return lazzi_text(lazzi_get(lazzi_get(reply, "error"), "code"));
}

// The code is "" for a reply that must be ok.
static lazzi_value *reply_with(lazzi_client *client, lazzi_ticket ticket, const char *code)
{
    lazzi_value *reply = lazzi_reply(client, ticket, PATIENCE_MS);
    if (reply == NULL) {
        fail_msg("%s", lazzi_error(client));
    }
    assert_string_equal(code_of(reply), code);
    return reply;
}

static void expect(lazzi_client *client, lazzi_ticket ticket, const char *code)
{
    lazzi_free(reply_with(client, ticket, code));
}

static void assert_fails(bool outcome, const lazzi_client *client, const char *part)
{
    assert_false(outcome);
    if (strstr(lazzi_error(client), part) == NULL) {
        fail_msg("'%s' lacks '%s'", lazzi_error(client), part);
    }
}

static const lazzi_value *first_in(const lazzi_value *reply, const char *list, const char *key)
{
    return lazzi_get(lazzi_at(lazzi_get(reply, list), 0), key);
}

static lazzi_ticket greet(lazzi_client *client)
{
    return lazzi_hello(client, (const char *[]){"go", "greet"}, 2);
}

static void show_the_player(lazzi_client *client)
{
    lazzi_draft *sight = lazzi_input(client, "perceive");
    lazzi_draft *subjects = lazzi_put_list(sight, "subjects");
    lazzi_put_number(lazzi_put_list(sight, "strengths"), NULL, 0.5);
    lazzi_put_text(sight, "character", "keeper");
    lazzi_put_text(subjects, NULL, "player");
}

static void spawn_guests_at_once(lazzi_client *client)
{
    lazzi_ticket tickets[8];
    for (size_t i = 0; i < LZ_COUNT(tickets); i++) {
        lazzi_draft *spawn = lazzi_request(client, "spawn");
        lazzi_put_text(spawn, "role", "guest");
        tickets[i] = lazzi_send(client, spawn);
    }
    lazzi_ticket census = lazzi_send(client, lazzi_request(client, "characters"));
    lazzi_value *reply = reply_with(client, census, "");
    assert_string_equal(lazzi_key_at(lazzi_get(reply, "spare"), 0), "guest");
    assert_int_equal(lazzi_integer(lazzi_at(lazzi_get(reply, "spare"), 0)), 16 - 8);
    lazzi_free(reply);
    for (size_t i = LZ_COUNT(tickets); i-- > 0;) {
        expect(client, tickets[i], "");
    }
}

static void argue(lazzi_client *client)
{
    lazzi_draft *request = lazzi_request(client, "argue");
    lazzi_put_text(request, "program", "bird. flies -< bird.");
    lazzi_put_text(lazzi_put_list(request, "queries"), NULL, "flies");
    lazzi_value *reply = reply_with(client, lazzi_send(client, request), "");
    assert_string_equal(lazzi_text(lazzi_at(lazzi_get(reply, "answers"), 0)), "YES");
    lazzi_free(reply);
}

static void end_act(lazzi_client *client, int64_t act, const char *status)
{
    lazzi_result(client, act, status);
    lazzi_value *step = reply_with(client, lazzi_step(client, 1), "");
    assert_int_equal(lazzi_count(lazzi_get(step, "replies")), 1);
    assert_int_equal(lazzi_integer(first_in(step, "events", "id")), act);
    assert_string_equal(lazzi_text(first_in(step, "events", "status")), status);
    lazzi_free(step);
}

// The save goes to a second client, which is always embedded, and comes back as that one saves it.
static lazzi_value *pass_through_another(lazzi_value *saved)
{
    lazzi_client *other = embed_inn();
    const lazzi_value *save = lazzi_get(saved, "save");
    lazzi_value *loaded =
        reply_with(other, lazzi_load(other, lazzi_bytes(save), lazzi_count(save)), "");
    assert_true(lazzi_bool(lazzi_get(loaded, "exact")));
    lazzi_free(loaded);
    lazzi_free(saved);
    saved = reply_with(other, lazzi_save(other), "");
    lazzi_destroy(other);
    return saved;
}

static void test_client_plays_saves_and_loads_in_the_middle_of_an_act(void **state)
{
    char **words = *state;
    lazzi_client *client = words[1] != NULL ? connect_to(words[1], words[2]) : embed_inn();
    expect(client, greet(client), "");
    lazzi_subscribe(client, "action/keeper/");
    show_the_player(client);
    lazzi_value *step = reply_with(client, lazzi_step(client, 2), "");
    assert_string_equal(lazzi_text(first_in(step, "acts", "name")), "greet");
    int64_t act = lazzi_integer(first_in(step, "acts", "id"));
    lazzi_free(step);

    lazzi_value *saved = pass_through_another(reply_with(client, lazzi_save(client), ""));
    const lazzi_value *save = lazzi_get(saved, "save");
    assert_int_equal(lazzi_type_of(save), LAZZI_BYTES);
    expect(client, lazzi_load(client, lazzi_bytes(save), lazzi_count(save) - 1), "bad_save");
    end_act(client, act, "succeeded");
    spawn_guests_at_once(client);
    argue(client);

    lazzi_result(client, act, "cancelled"); // It belongs to the game that the load replaces.
    expect(client, lazzi_load(client, lazzi_bytes(save), lazzi_count(save)), "");
    assert_fails(lazzi_step(client, 1), client, "lazzi_hello");
    lazzi_value *hello = reply_with(client, greet(client), "");
    assert_int_equal(lazzi_integer(lazzi_get(hello, "tick")), 2);
    assert_int_equal(lazzi_integer(first_in(hello, "acts", "id")), act);
    end_act(client, act, "failed");
    lazzi_destroy(client);
    assert_string_equal(lazzi_text(lazzi_get(hello, "story")), "The inn");
    lazzi_free(hello);
    lazzi_free(saved);
}

// The leak checker is the judge of what is left behind, even half done.
static void test_client_opens_a_hundred_times_and_shares_nothing(void **state)
{
    (void)state;
    lazzi_client *bystander = embed_inn();
    for (int i = 0; i < 100; i++) {
        lazzi_client *client = embed_inn();
        expect(client, greet(client), "");
        show_the_player(client);
        lazzi_value *step = reply_with(client, lazzi_step(client, 2), "");
        assert_int_equal(lazzi_integer(first_in(step, "acts", "id")), 1);
        lazzi_free(step);
        lazzi_step(client, 1);
        lazzi_result(client, 1, "done");
        lazzi_put_map(lazzi_request(client, "status"), "unsent");
        lazzi_destroy(client);
    }
    lazzi_value *status =
        reply_with(bystander, lazzi_send(bystander, lazzi_request(bystander, "status")), "");
    assert_int_equal(lazzi_type_of(lazzi_get(status, "tick")), LAZZI_INTEGER);
    assert_int_equal(lazzi_integer(lazzi_get(status, "tick")), 0);
    lazzi_free(status);
    lazzi_destroy(bystander);
}

static void test_client_takes_every_file_from_memory(void **state)
{
    (void)state;
    lazzi_client *client = lazzi_create();
    assert_fails(lazzi_embed(client), client, "lazzi_add_file");
    add_shipped(client, "guild.play");
    assert_fails(lazzi_embed(client), client, "'guild.abl' is not among the story's files");
    assert_true(lazzi_add_file(client, "./guild.abl", "\n  nonsense", 11));
    assert_fails(lazzi_embed(client), client, "guild.abl:2:3: error");
    add_shipped(client, "guild.abl");
    assert_true(lazzi_set_option(client, "rate", "0"));
    assert_fails(lazzi_embed(client), client, "'rate' takes a whole number from 1 to 1000");
    assert_true(lazzi_set_option(client, "rate", NULL));
    assert_true(lazzi_set_option(client, "scenario", "friend"));
    assert_true(lazzi_embed(client));
    assert_fails(lazzi_embed(client), client, "open already");

    expect(client, lazzi_hello(client, NULL, 0), "");
    lazzi_subscribe(client, "scenario/");
    lazzi_value *step = reply_with(client, lazzi_step(client, 600), "");
    const lazzi_value *events = lazzi_get(step, "events");
    const lazzi_value *verdict = lazzi_at(events, lazzi_count(events) - 1);
    assert_string_equal(lazzi_text(lazzi_get(verdict, "status")), "succeeded");
    lazzi_free(step);
    lazzi_destroy(client);
}

static void test_client_lets_no_bad_input_cost_the_others(void **state)
{
    (void)state;
    lazzi_client *client = embed_inn();
    expect(client, greet(client), "");
    char *huge = lz_alloc(1, 2 << 20);
    memset(huge, 'a', (2 << 20) - 1);
    lazzi_put_text(lazzi_input(client, "remove"), "character", huge);
    lazzi_put_text(lazzi_input(client, "remove"), "character", "caf\xe9");
    lazzi_put_number(lazzi_input(client, "result"), "id", NAN);
    for (int i = 0; i < 10000; i++) {
        lazzi_result(client, 7, "done");
    }
    expect(client, lazzi_step(client, 1), "too_large");
    lazzi_ticket ticket = lazzi_step(client, 1);
    assert_fails(lazzi_step(client, 1), client, "under way");
    lazzi_value *first = reply_with(client, ticket, "");
    lazzi_value *second = reply_with(client, lazzi_step(client, 1), "");
    assert_string_equal(code_of(lazzi_at(lazzi_get(first, "replies"), 0)), "unknown_name");
    assert_string_equal(code_of(lazzi_at(lazzi_get(first, "replies"), 1)), "bad_request");
    assert_int_equal(lazzi_count(lazzi_get(first, "replies")), 10000);
    assert_int_equal(lazzi_count(lazzi_get(second, "replies")), 2);
    lazzi_free(first);
    lazzi_free(second);
    free(huge);
    lazzi_destroy(client);
}

static void test_client_explains_misuse_and_never_waits_unasked(void **state)
{
    (void)state;
    lazzi_client *client = lazzi_create();
    assert_string_equal(lazzi_error(client), "");
    assert_fails(lazzi_set_option(client, "sead", "1"), client, "unknown option 'sead'");
    assert_fails(lazzi_reply(client, lazzi_save(client), -1), client, "not open");
    assert_fails(lazzi_connect(client, "nowhere"), client, "an endpoint looks like");
    assert_true(lazzi_set_option(client, "key", "game.key"));
    assert_fails(lazzi_connect(client, "ipc:///nonexistent/lazzi"), client, "holds no key");
    assert_true(lazzi_set_option(client, "key", NULL));
    assert_true(lazzi_connect(client, "ipc:///nonexistent/lazzi"));
    assert_fails(lazzi_send(client, lazzi_input(client, "facts")), client, "lazzi_step");
    assert_fails(lazzi_reply(client, 99, -1), client, "ticket 99");
    for (int i = 0; i < 256; i++) {
        assert_fails(lazzi_reply(client, lazzi_save(client), 0), client, "not connected");
    }
    assert_fails(lazzi_save(client), client, "256 replies");
    lazzi_destroy(client);
}

// Returns false if this machine cannot make one.
static bool set_decimal_comma(void)
{
    const char *source = lz_test_file(
        "comma",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    char *folder = lz_copy_bytes(source, (size_t)(strrchr(source, '/') - source));
    lz_text command = {0};
    lz_text_printf(&command, "cd '%s' && localedef -c -i comma ./made 2>/dev/null", folder);
    bool is_set = system(lz_text_string(&command)) != -1 && setenv("LOCPATH", folder, 1) == 0 &&
                  setlocale(LC_NUMERIC, "made") != NULL;
    command.count = 0;
    lz_text_printf(&command, "rm -rf '%s/made'", folder);
    assert_int_equal(system(lz_text_string(&command)), 0);
    unsetenv("LOCPATH");
    LZ_FREE(&command);
    free(folder);
    return is_set;
}

static void test_client_ignores_the_locale_of_its_game(void **state)
{
    (void)state;
    static const char story[] = "scripts \"a.lua\". character joe { script main. }";
    static const char script[] = "assert(tostring(2.5) == '2.5') function main() end";
    if (!set_decimal_comma()) {
        skip();
    }
    lazzi_client *client = lazzi_create();
    lazzi_add_file(client, "a.play", story, strlen(story));
    lazzi_add_file(client, "a.lua", script, strlen(script));
    bool opened = lazzi_embed(client);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
    assert_true(opened);
    lazzi_destroy(client);
}

int main(int count, char **words)
{
    const struct CMUnitTest conversation[] = {
        cmocka_unit_test_prestate(test_client_plays_saves_and_loads_in_the_middle_of_an_act, words),
    };
    const struct CMUnitTest alone[] = {
        cmocka_unit_test(test_client_opens_a_hundred_times_and_shares_nothing),
        cmocka_unit_test(test_client_takes_every_file_from_memory),
        cmocka_unit_test(test_client_lets_no_bad_input_cost_the_others),
        cmocka_unit_test(test_client_ignores_the_locale_of_its_game),
        cmocka_unit_test(test_client_explains_misuse_and_never_waits_unasked),
    };
    return cmocka_run_group_tests(conversation, NULL, NULL) +
           (count == 1 ? cmocka_run_group_tests(alone, NULL, NULL) : 0);
}
