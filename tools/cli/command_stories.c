#include "commands.h"
#include "shipped.h"

#include <stdio.h>
#include <string.h>

// A shipped cluster file starts with a comment, whose first sentence says what the story is.
static void print_story(const char *name, lz_diags *diags)
{
    lz_text path = {0};
    lz_source *source = lz_shipped_find(&path, name)
                            ? lz_source_read(lz_text_string(&path), (lz_span){0}, diags)
                            : NULL;
    const char *about =
        source != NULL && source->text[0] == '#' ? source->text + strspn(source->text, "# ") : "";
    printf("%-8s %.*s\n", name, (int)strcspn(about, ".\n"), about);
    lz_source_destroy(&source);
    LZ_FREE(&path);
}

static lz_exit run(const lz_arguments *arguments)
{
    lz_diags diags = {0};
    lz_text folder = {0};
    lz_symbols names = {0};
    bool found = lz_shipped_folder(&folder, &diags);
    if (found && lz_flag_text(arguments, "folder") != NULL) {
        puts(lz_text_string(&folder));
    } else if (found) {
        lz_shipped_names(&names);
        for (lz_symbol name = 0; name < lz_symbols_count(&names); name++) {
            print_story(lz_symbols_name(&names, name), &diags);
        }
        fflush(stdout);
        fprintf(stderr,
                "\nThey are in %s. Try:\n  lazzi test guild\n  lazzi run guild --scenario both\n",
                lz_text_string(&folder));
    }
    lz_symbols_free(&names);
    LZ_FREE(&folder);
    return lz_command_report(&diags) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"folder", NULL, "Print only the folder that holds them"},
    {0},
};

const lz_command lz_command_stories = {
    .name = "stories",
    .operands = "",
    .summary = "List the shipped stories, which commands take by name",
    .example = "lazzi stories",
    .flags = flags,
    .run = run,
};
