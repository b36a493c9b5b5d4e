// A table of translations, for a shipped story's lines.
#include "fuzz.h"
#include "story/dialogue.h"

static void write_table(const lz_translations *table, lz_text *out)
{
    lz_dialogue dialogue = lz_fuzz_shipped("guild")->story->dialogue;
    dialogue.translations = *table;
    lz_translations_write(&dialogue, out);
}

static bool run(const char *bytes, size_t length)
{
    lz_diags diags = {0};
    lz_translations table = {0};
    lz_text out = {0};
    lz_source *source = lz_source_create("fuzz.csv", bytes, length, &diags);
    if (source != NULL && lz_translations_read(&table, source, &diags)) {
        write_table(&table, &out);
    }
    LZ_FREE(&out);
    lz_translations_free(&table);
    lz_source_destroy(&source);
    return lz_fuzz_settle(&diags);
}

static void seed(lz_sower *sow)
{
    static const char text[] =
        "sep=;\r\nid;text;fr;de\r\nhello;\"Hi, {1}\";\"Salut \"\"{1}\"\"\";'=Hallo\r\n";
    sow(text, strlen(text));
    lz_text out = {0};
    write_table(&(lz_translations){0}, &out);
    sow(out.items, out.count);
    LZ_FREE(&out);
}

const lz_fuzz_target lz_fuzz_csv = {"csv", run, seed};
