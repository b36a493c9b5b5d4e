#include "theatre.h"

#include <string.h>

enum {
    ACT_TICKS = 3
};

lz_source *theatre_read(const char *relative)
{
    lz_text path = {0};
    lz_diags diags = {0};
    lz_text_printf(&path, "%s/%s", TACTICS_TESTS, relative);
    lz_source *source = lz_source_read(lz_text_string(&path), (lz_span){0}, &diags);
    assert_non_null(source);
    LZ_FREE(&path);
    return source;
}

lz_abl_library *theatre_compile(const char *text, lz_diags *diags)
{
    lz_source *sources[] = {theatre_read("prelude.abl"), lz_test_source("test.abl", text)};
    lz_abl_library *library = lz_abl_compile((const lz_source *const *)sources, 2, NULL, diags);
    lz_source_destroy(&sources[0]);
    lz_source_destroy(&sources[1]);
    return library;
}

static lz_text *begin_line(theatre *show, uint32_t character)
{
    if (show->entities > 1) {
        lz_text_printf(&show->lines[character],
                       "%s: ", lz_abl_entity_name(show->library, character));
    }
    return &show->lines[character];
}

static lz_abl_status on_act(void *context, const lz_abl_call *call, uint32_t ticket)
{
    theatre *show = context;
    const char *name = lz_abl_act_name(show->library, call->number);
    lz_text label = {0};
    lz_troupe_write_value(theatre_troupe(show, call->character), call->arguments[0], &label);
    lz_text_printf(begin_line(show, call->character), "%s %s\n", name, lz_text_string(&label));
    if (strcmp(name, "say") == 0 || strcmp(name, "flop") == 0) {
        LZ_FREE(&label);
        return name[0] == 's' ? LZ_ABL_SUCCEEDED : LZ_ABL_FAILED;
    }
    LZ_PUSH(&show->acts, (running_act){call->character, ticket,
                                       strcmp(name, "hang") == 0 ? LZ_NONE : show->tick + ACT_TICKS,
                                       strcmp(name, "trip") != 0, false, label.items});
    return LZ_ABL_RUNNING;
}

static void on_cancel(void *context, uint32_t character, uint32_t ticket)
{
    theatre *show = context;
    for (uint32_t i = 0; i < show->acts.count; i++) {
        running_act *act = &show->acts.items[i];
        if (act->character == character && act->ticket == ticket && !act->is_cancelled) {
            lz_text_printf(begin_line(show, character), "cancel %s\n", act->label);
            act->is_cancelled = true;
            act->due = show->tick + 1;
            return;
        }
    }
    fail_msg("act %u was cancelled, but is not running", ticket);
}

static void on_ended(void *context, uint32_t character, uint32_t intention, lz_abl_status status)
{
    static const char *const words[] = {"running", "succeeded", "failed", "stopped"};
    lz_text_printf(begin_line(context, character), "%u %s\n", intention, words[status]);
}

static void on_send(void *context, uint32_t from, uint32_t to, const lz_words *letter)
{
    theatre *show = context;
    lz_words_put(&show->mail[from], to);
    lz_words_put_ids(&show->mail[from], letter);
}

static void on_print(void *context, uint32_t character, const char *text)
{
    lz_text_add(begin_line(context, character), text);
}

static void on_report(void *context, uint32_t character, bool is_error, lz_span span,
                      const char *message)
{
    lz_text_printf(begin_line(context, character), "%sline %u: %s\n", is_error ? "" : "warning, ",
                   lz_span_line(span), message);
}

static lz_troupe *create_troupe(theatre *show)
{
    lz_troupe_host host = {
        show, on_act, on_cancel, on_ended, on_send, .print = on_print, .report = on_report};
    uint32_t quota = show->options.quota > 0 ? show->options.quota : 100000;
    return lz_troupe_create(&(lz_troupe_setup){show->library, host, show->options.seed, 10, quota});
}

static uint32_t troupe_count(const theatre *show)
{
    return show->options.apart ? show->entities : 1;
}

lz_troupe *theatre_troupe(const theatre *show, uint32_t entity)
{
    return show->troupes[show->options.apart ? entity : 0];
}

theatre *theatre_open(const char *text, theatre_options options)
{
    lz_diags diags = {0};
    theatre *show = lz_alloc(1, sizeof *show);
    *show = (theatre){options, theatre_compile(text, &diags), .deaf = LZ_NONE};
    if (show->library == NULL) {
        print_error("%s\n", text);
        lz_assert_reported(&diags, "(nothing)");
    }
    lz_diags_free(&diags);
    show->entities = lz_abl_entity_count(show->library);
    for (uint32_t i = 0; i < troupe_count(show); i++) {
        show->troupes[i] = create_troupe(show);
    }
    for (uint32_t entity = 0; entity < show->entities; entity++) {
        lz_troupe_add(theatre_troupe(show, entity), entity, entity, true);
    }
    return show;
}

void theatre_close(theatre *show)
{
    for (uint32_t i = 0; i < THEATRE_MAX_ENTITIES; i++) {
        lz_troupe_destroy(&show->troupes[i]);
        LZ_FREE(&show->mail[i]);
        LZ_FREE(&show->lines[i]);
    }
    for (uint32_t i = 0; i < show->acts.count; i++) {
        free(show->acts.items[i].label);
    }
    lz_abl_library_destroy(&show->library);
    LZ_FREE(&show->acts);
    LZ_FREE(&show->trace);
    free(show);
}

static void deliver(theatre *show, uint32_t from, const lz_words *batch)
{
    for (lz_reader reader = lz_reader_over(batch->items, batch->count); reader.left > 0;) {
        uint32_t to = lz_read(&reader);
        lz_reader letter = lz_read_slice(&reader, lz_read(&reader));
        for (uint32_t i = 0; i < troupe_count(show); i++) {
            if (to == LZ_EVERY_TROUPE ||
                (to != show->deaf && theatre_troupe(show, to) == show->troupes[i])) {
                lz_troupe_deliver(show->troupes[i], from, to, letter);
            }
        }
    }
}

static void give_results(theatre *show)
{
    for (uint32_t i = 0; i < show->acts.count;) {
        running_act act = show->acts.items[i];
        if (act.due > show->tick) {
            i++;
            continue;
        }
        LZ_REMOVE(&show->acts, i);
        free(act.label);
        if (!act.is_cancelled || show->options.late_results) {
            lz_troupe_result(theatre_troupe(show, act.character), act.character, act.ticket,
                             act.succeeds);
        }
    }
}

static void reload(theatre *show, lz_troupe **troupe)
{
    lz_words words = {0};
    lz_troupe_snapshot(*troupe, &words);
    lz_troupe_destroy(troupe);
    *troupe = create_troupe(show);
    lz_reader reader = lz_reader_over(words.items, words.count);
    lz_troupe_restore(*troupe, &reader);
    assert_true(!reader.failed && reader.left == 0);
    LZ_FREE(&words);
}

static void wake_by(theatre *show, uint32_t tick)
{
    show->next_tick = tick < show->next_tick ? tick : show->next_tick;
}

void theatre_tick(theatre *show)
{
    lz_words batches[THEATRE_MAX_ENTITIES];
    memcpy(batches, show->mail, sizeof batches);
    memset(show->mail, 0, sizeof show->mail);
    for (uint32_t i = 0; i < troupe_count(show); i++) {
        lz_troupe_begin(show->troupes[i], show->tick);
    }
    give_results(show);
    for (uint32_t from = 0; from < show->entities; from++) {
        deliver(show, from, &batches[from]);
        LZ_FREE(&batches[from]);
    }
    show->next_tick = LZ_NONE;
    for (uint32_t i = 0; i < troupe_count(show); i++) {
        wake_by(show, lz_troupe_run(show->troupes[i], UINT64_MAX));
        if (show->options.reloads) {
            reload(show, &show->troupes[i]);
        }
    }
    for (uint32_t entity = 0; entity < show->entities; entity++) {
        lz_text_add(&show->trace, lz_text_string(&show->lines[entity]));
        show->lines[entity].count = 0;
        wake_by(show, show->mail[entity].count > 0 ? show->tick + 1 : LZ_NONE);
    }
    for (uint32_t i = 0; i < show->acts.count; i++) {
        wake_by(show, show->acts.items[i].due);
    }
    show->tick++;
}

const char *theatre_run(theatre *show, uint32_t last)
{
    theatre_tick(show);
    while (show->next_tick <= last) {
        show->tick = show->next_tick;
        theatre_tick(show);
    }
    return lz_text_string(&show->trace);
}

void theatre_snapshot(const theatre *show, lz_words *words)
{
    for (uint32_t i = 0; i < troupe_count(show); i++) {
        lz_troupe_snapshot(show->troupes[i], words);
    }
}
