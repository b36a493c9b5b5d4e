#include "base/files.h"
#include "base/paths.h"
#include "commands.h"
#include "run_flags.h"

#include <string.h>
#include <unistd.h>

// Spreadsheets take a file for UTF-8 only if it starts with a byte-order mark.
static bool write_table(const lz_dialogue *dialogue, const char *path, lz_diags *diags)
{
    lz_text text = {0};
    lz_text_add(&text, path != NULL ? "\xEF\xBB\xBF" : "");
    lz_translations_write(dialogue, &text);
    bool written = path != NULL ? lz_file_replace(path, text.items, text.count, "the lines", diags)
                                : fputs(lz_text_string(&text), stdout) >= 0;
    LZ_FREE(&text);
    return written;
}

static void report_coverage(const lz_dialogue *dialogue)
{
    const lz_translations *table = &dialogue->translations;
    for (uint32_t language = 0; language < lz_symbols_count(&table->languages); language++) {
        uint32_t translated = 0;
        for (uint32_t i = 0; i < dialogue->places.count; i++) {
            char id[LZ_LINE_ID_TEXT];
            lz_form_id(lz_symbols_name(&dialogue->forms, i), id);
            translated += lz_translation_of(table, id, language) != NULL;
        }
        printf("%s: %u of %u lines\n", lz_symbols_name(&table->languages, language), translated,
               dialogue->places.count);
    }
}

// The table gets a row for every line, so that holes are checked against the story's own text.
static void add_originals(lz_dialogue *dialogue)
{
    lz_translations *table = &dialogue->translations;
    for (uint32_t i = 0; i < dialogue->places.count; i++) {
        char id[LZ_LINE_ID_TEXT];
        const char *form = lz_symbols_name(&dialogue->forms, i);
        lz_form_id(form, id);
        lz_symbol symbol = lz_symbols_intern(&table->ids, id, strlen(id));
        LZ_RESIZE(&table->lines, lz_symbols_count(&table->ids));
        table->lines.items[symbol].original = form;
    }
}

static void import(lz_play *play, const lz_source *source, lz_diags *diags)
{
    lz_dialogue *dialogue = &play->story->dialogue;
    add_originals(dialogue);
    uint32_t known = dialogue->translations.lines.count;
    if (!lz_translations_read(&dialogue->translations, source, diags)) {
        return;
    }
    for (uint32_t i = known; i < dialogue->translations.lines.count; i++) {
        lz_diags_warning(diags, dialogue->translations.lines.items[i].span,
                         "the story has no such line, perhaps as its words have changed; any "
                         "translation is kept as 'unused'");
    }
    if (dialogue->table != NULL) {
        if (write_table(dialogue, dialogue->table->name, diags)) {
            report_coverage(dialogue);
        }
        return;
    }
    const char *story = play->bundle.sources.items[0]->name;
    lz_text name = {0};
    lz_text_printf(&name, "%.*s.lines.csv",
                   (int)(strlen(story) - (lz_path_ends_with(story, ".play") ? 5 : 0)), story);
    const char *path = lz_text_string(&name);
    const char *file = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    if (access(path, F_OK) == 0) {
        lz_diags_error(
            diags, (lz_span){0},
            "'%s' exists, and the story does not use it; add to %s: translations \"%s\".", path,
            story, file);
    } else if (write_table(dialogue, path, diags)) {
        report_coverage(dialogue);
        printf("To use them, add to %s: translations \"%s\".\n", story, file);
    }
    LZ_FREE(&name);
}

static lz_exit run(const lz_arguments *arguments)
{
    const char *out = lz_flag_text(arguments, "out");
    const char *imported = lz_flag_text(arguments, "import");
    if (!lz_flags_apart(arguments, "out", "import")) {
        return LZ_EXIT_BAD_INPUT;
    }
    if (out != NULL && access(out, F_OK) == 0) {
        return lz_command_error("'%s' exists, and may hold translations; name a new file", out);
    }
    lz_config config;
    lz_play play = {0};
    lz_diags diags = {0};
    lz_source *source = NULL;
    bool configured = lz_configure(arguments, arguments->operands.items[0], &config);
    config.ignores_tree = true;
    if (configured && lz_config_load(&config, &play, &diags)) {
        if (imported == NULL) {
            write_table(&play.story->dialogue, out, &diags);
        } else if ((source = lz_source_read(imported, (lz_span){0}, &diags)) != NULL) {
            import(&play, source, &diags);
        }
    }
    lz_play_free(&play);
    lz_source_destroy(&source);
    lz_config_free(&config);
    return lz_command_report(&diags) && configured ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"out", "FILE", "Write the table to this new file, in the form that spreadsheets expect"},
    {"import", "FILE", "Check a translator's table, and merge it into the story's translations"},
    {0},
};

const lz_command lz_command_lines = {
    .name = "lines",
    .operands = "CONFIG",
    .summary = "Export a story's spoken lines as CSV, or import their translations",
    .example = "lazzi lines market --out market.csv",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
