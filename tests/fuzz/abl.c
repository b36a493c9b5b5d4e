// An ABL program with no story. One that compiles runs for a while.
#include "fuzz.h"
#include "tactics/troupe.h"

enum {
    TICKS = 12,
    STEPS = 1500
};

typedef struct rehearsal {
    lz_troupe *troupe;
    lz_words mail;
    lz_text line;
} rehearsal;

static lz_abl_status on_act(void *context, const lz_abl_call *call, uint32_t ticket)
{
    (void)ticket;
    rehearsal *self = context;
    for (uint32_t i = 0; i < call->count; i++) {
        self->line.count = 0;
        lz_troupe_write_value(self->troupe, call->arguments[i], &self->line);
    }
    return call->number % 3 == 2 ? LZ_ABL_FAILED : LZ_ABL_SUCCEEDED;
}

static void on_send(void *context, uint32_t from, uint32_t to, const lz_words *letter)
{
    rehearsal *self = context;
    lz_words_append(&self->mail, (uint32_t[]){from, to}, 2);
    lz_words_put_ids(&self->mail, letter);
}

static void on_print(void *context, uint32_t character, const char *text)
{
    (void)character;
    rehearsal *self = context;
    self->line.count = 0;
    lz_text_add(&self->line, text);
}

static void on_report(void *context, uint32_t character, bool is_error, lz_span span,
                      const char *message)
{
    (void)context;
    (void)character;
    (void)is_error;
    lz_diags diags = {0};
    lz_diags_error(&diags, span, "%s", message);
    lz_fuzz_settle(&diags);
}

static void rehearse(const lz_abl_library *library)
{
    rehearsal self = {0};
    lz_troupe_host host = {&self, on_act, .send = on_send, .print = on_print, .report = on_report};
    self.troupe = lz_troupe_create(&(lz_troupe_setup){library, host, 1, 10, STEPS / 3});
    for (uint32_t entity = 0; entity < lz_abl_entity_count(library); entity++) {
        lz_troupe_add(self.troupe, entity, entity, true);
    }
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        lz_troupe_begin(self.troupe, tick);
        lz_words batch = self.mail;
        self.mail = (lz_words){0};
        for (lz_reader reader = lz_reader_over(batch.items, batch.count); reader.left > 0;) {
            uint32_t from = lz_read(&reader);
            uint32_t to = lz_read(&reader);
            lz_troupe_deliver(self.troupe, from, to, lz_read_slice(&reader, lz_read(&reader)));
        }
        LZ_FREE(&batch);
        lz_troupe_run(self.troupe, STEPS);
    }
    for (uint32_t entity = 0; entity < lz_abl_entity_count(library); entity++) {
        lz_troupe_write_tree(self.troupe, entity, &self.line);
    }
    lz_troupe_destroy(&self.troupe);
    LZ_FREE(&self.mail);
    LZ_FREE(&self.line);
}

static bool run(const char *bytes, size_t length)
{
    lz_diags diags = {0};
    lz_source *source = lz_source_create("fuzz.abl", bytes, length, &diags);
    lz_abl_library *library =
        source != NULL ? lz_abl_compile((const lz_source *[]){source}, 1, NULL, &diags) : NULL;
    if (library != NULL) {
        rehearse(library);
    }
    lz_abl_library_destroy(&library);
    lz_source_destroy(&source);
    return lz_fuzz_settle(&diags);
}

static void seed(lz_sower *sow)
{
    lz_fuzz_sow_files(sow, "tests/services/tactics/*/*.abl");
    lz_fuzz_sow_files(sow, "tests/services/tactics/*/*/*.abl");
    lz_fuzz_sow_files(sow, "configs/stories/*.abl");
    lz_fuzz_sow_examples(sow, "java");
}

const lz_fuzz_target lz_fuzz_abl = {"abl", run, seed};
