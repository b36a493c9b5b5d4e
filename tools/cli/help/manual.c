#include "../commands.h"
#include "help.h"

#include <ctype.h>
#include <string.h>

static const char opening[] = ".TH LAZZI 1 \"\" \"lazzi " LAZZI_VERSION "\" \"User Commands\"\n"
                              ".nh\n.ad l\n"
                              ".SH NAME\nlazzi \\- run " LZ_ABOUT "\n"
                              ".SH SYNOPSIS\n.B lazzi\n.I COMMAND\n.RI [ FLAGS \"] ...\"\n.br\n"
                              ".B lazzi \\-\\-help\n|\n.B \\-\\-version\n";

static const char *const description[] = {
    "Each character has private beliefs, argues with itself over them, plans, and performs the "
    "result through reactive behaviours, while a director keeps the plot on course. The same "
    "story, seed and inputs always give the same run, in one process or in a cluster of many.",
    LZ_ABOUT_CONFIG,
    "Flags may stand before or after operands, as '--seed 3' or '--seed=3', and '--' ends them. "
    "Results go to standard output, and progress and diagnostics to standard error.",
};

static const struct {
    const char *section; // NULL to go on with the same.
    const char *term;
    const char *meaning;
} terms[] = {
    {"EXIT STATUS", "0", "Done"},
    {NULL, "1", "The answer is no: there is no plan, a scenario failed, or a replay differs"},
    {NULL, "2", "Bad input or usage"},
    {NULL, "3", "A budget ran out"},
    {"ENVIRONMENT", "LAZZI_KEY", "The default for --key"},
    {NULL, "LAZZI_LOG_FORMAT", "The default for --log-format"},
    {NULL, "LAZZI_LOG_LEVEL", "The default for --log-level"},
    {NULL, "TMPDIR",
     "Where a cluster keeps its sockets, and its recording if there is no --record"},
    {"FILES", "PREFIX/share/lazzi", "The shipped stories"},
    {NULL, "PREFIX/share/doc/lazzi", "The manual, which starts at README.md"},
};

// Plain roff would make typographer's marks of what has to be typed.
static void print_escaped(FILE *out, const char *text)
{
    static const char plain[] = "\\-'`^~";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
    for (const char *at = text; *at != '\0'; at++) {
        const char *special = strchr(plain, *at);
        if (*at == '.' && (at == text || at[-1] == '\n')) {
            fputs("\\&", out);
        }
        if (special != NULL) {
            fputs(escapes[special - plain], out);
        } else {
            fputc(*at, out);
        }
    }
}

static void print_between(FILE *out, const char *before, const char *text, const char *after)
{
    if (text != NULL && text[0] != '\0') {
        fputs(before, out);
        print_escaped(out, text);
        fputs(after, out);
    }
}

static void print_command(FILE *out, const lz_command *command)
{
    print_between(out, ".SS lazzi ", command->name, "");
    print_between(out, " ", command->operands, "");
    print_between(out, "\n", command->summary, ".\n");
    for (const lz_flag *flag = command->flags; flag->name != NULL; flag++) {
        print_between(out, ".TP\n\\fB\\-\\-", flag->name, "\\fR");
        print_between(out, " \\fI", flag->value, "\\fR");
        print_between(out, "\n", flag->help, ".\n");
    }
    fputs(".PP\nExample:\n.RS 2\n.EX\n", out);
    print_between(out, "", command->setup, "\n");
    print_between(out, "", command->example, "\n.EE\n.RE\n");
}

void lz_help_manual(FILE *out)
{
    fputs(opening, out);
    for (size_t i = 0; i < LZ_COUNT(description); i++) {
        print_between(out, i == 0 ? ".SH DESCRIPTION\n" : ".PP\n", description[i], "\n");
    }
    for (const lz_command_group *group = lz_command_groups; group->title != NULL; group++) {
        fputs(".SH ", out);
        for (const char *at = group->title; *at != '\0'; at++) {
            fputc(toupper((unsigned char)*at), out);
        }
        fputc('\n', out);
        for (const lz_command *const *command = group->commands; *command != NULL; command++) {
            print_command(out, *command);
        }
    }
    for (size_t i = 0; i < LZ_COUNT(terms); i++) {
        print_between(out, ".SH ", terms[i].section, "\n");
        print_between(out, ".TP\n.B ", terms[i].term, "\n");
        print_between(out, "", terms[i].meaning, ".\n");
    }
}
