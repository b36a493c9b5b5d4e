#include "help.h"

#include "../commands.h"

#include <string.h>

enum {
    PAGE_WIDTH = 80,
    COMMAND_COLUMN = 15,
    FLAG_COLUMN = 25,
};

// Fills lines from `margin` on, where `column` characters of the first are written already.
static void print_wrapped(FILE *out, int column, int margin, const char *text)
{
    if (column > 0 && column + 2 > margin) {
        fputc('\n', out);
        column = 0;
    }
    while (*text != '\0') {
        int length = (int)strcspn(text, " ");
        if (column > margin && column + 1 + length > PAGE_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", column > margin ? 1 : margin - column, "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    fputc('\n', out);
}

void lz_help_overview(FILE *out)
{
    fputs("Lazzi runs " LZ_ABOUT ".\n\nUsage: lazzi COMMAND [FLAGS] ...\n", out);
    for (const lz_command_group *group = lz_command_groups; group->title != NULL; group++) {
        fprintf(out, "\n%s:\n", group->title);
        for (const lz_command *const *command = group->commands; *command != NULL; command++) {
            print_wrapped(out, fprintf(out, "  %s", (*command)->name), COMMAND_COLUMN,
                          (*command)->summary);
        }
    }
    fputs("\n'lazzi help COMMAND' describes one, and 'lazzi --version' gives the version.\n"
          "Exit status: 0 done, 1 the answer is no, 2 bad input or usage, 3 out of budget.\n",
          out);
}

static void print_indented(FILE *out, const char *lines)
{
    while (lines != NULL && *lines != '\0') {
        int length = (int)strcspn(lines, "\n");
        fprintf(out, "  %.*s\n", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void lz_help_command(FILE *out, const lz_command *command)
{
    fprintf(out, "Usage: lazzi %s [FLAGS]%s%s\n\n", command->name,
            command->operands[0] != '\0' ? " " : "", command->operands);
    lz_text about = {0};
    lz_text_printf(&about, "%s. %s", command->summary,
                   strstr(command->operands, "CONFIG") != NULL ? LZ_ABOUT_CONFIG : "");
    print_wrapped(out, 0, 0, lz_text_string(&about));
    LZ_FREE(&about);
    fputs("\nFlags:\n", out);
    for (const lz_flag *flag = command->flags; flag->name != NULL; flag++) {
        int column = fprintf(out, "  --%s%s%s", flag->name, flag->value != NULL ? " " : "",
                             flag->value != NULL ? flag->value : "");
        print_wrapped(out, column, FLAG_COLUMN, flag->help);
    }
    print_wrapped(out, fprintf(out, "  --help"), FLAG_COLUMN, "Show this help");
    fputs("\nExample:\n", out);
    print_indented(out, command->setup);
    print_indented(out, command->example);
}
