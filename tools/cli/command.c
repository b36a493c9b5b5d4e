#include "command.h"

#include "base/numbers.h"
#include "bus/log.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    OPERAND = 1,
    FIRST_FLAG = 256
};

lz_exit lz_command_error(const char *format, ...)
{
    lz_diags diags = {0};
    va_list arguments;
    va_start(arguments, format);
    lz_diags_add(&diags, true, (lz_span){0}, format, arguments);
    va_end(arguments);
    lz_command_report(&diags);
    return LZ_EXIT_BAD_INPUT;
}

bool lz_command_report(lz_diags *diags)
{
    bool clean = diags->errors == 0;
    lz_text text = {0};
    lz_log log = lz_log_make("lazzi");
    if (log.format == LZ_LOG_PLAIN) {
        (isatty(STDERR_FILENO) ? lz_diags_show : lz_diags_format)(diags, &text);
        fputs(lz_text_string(&text), stderr);
    } else {
        lz_log_diags(&log, diags);
    }
    LZ_FREE(&text);
    lz_diags_free(diags);
    return clean;
}

const char *lz_flag_text(const lz_arguments *arguments, const char *name)
{
    for (uint32_t i = arguments->flags.count; i-- > 0;) {
        if (strcmp(arguments->flags.items[i].name, name) == 0) {
            return arguments->flags.items[i].value;
        }
    }
    return NULL;
}

bool lz_flag_number(const lz_arguments *arguments, const char *name, uint64_t least, uint64_t most,
                    uint64_t *value)
{
    const char *text = lz_flag_text(arguments, name);
    if (text != NULL && !lz_parse_whole(text, strlen(text), least, most, value)) {
        lz_command_error("--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                         name, least, most, text);
        return false;
    }
    return true;
}

bool lz_flags_apart(const lz_arguments *arguments, const char *first, const char *second)
{
    if (lz_flag_text(arguments, first) != NULL && lz_flag_text(arguments, second) != NULL) {
        lz_command_error("give one of --%s and --%s, not both", first, second);
        return false;
    }
    return true;
}

static void print_help(const lz_command *command)
{
    printf("Usage: lazzi %s [FLAGS] %s\n\n%s.\n\nFlags:\n", command->name, command->operands,
           command->summary);
    for (const lz_flag *flag = command->flags; flag->name != NULL; flag++) {
        int width = printf("  --%s %s", flag->name, flag->value != NULL ? flag->value : "");
        printf("%*s%s\n", width < 24 ? 24 - width : 1, "", flag->help);
    }
    printf("  %-22sShow this help\n\nExample:\n  %s\n", "--help", command->example);
}

// Returns the last thing that getopt said: -1 at the end of the words, or why it stopped.
static int read_words(lz_arguments *arguments, int count, char **words)
{
    const lz_flag *flags = arguments->command->flags;
    LZ_ARRAY(struct option) options = {0};
    for (int i = 0; flags[i].name != NULL; i++) {
        int needs = flags[i].value != NULL ? required_argument : no_argument;
        LZ_PUSH(&options, (struct option){flags[i].name, needs, NULL, FIRST_FLAG + i});
    }
    LZ_PUSH(&options, (struct option){"help", no_argument, NULL, 'h'});
    LZ_PUSH(&options, (struct option){0});
    int found = 0;
    while ((found = getopt_long(count, words, "-:h", options.items, NULL)) == OPERAND ||
           found >= FIRST_FLAG) {
        if (found == OPERAND) {
            LZ_PUSH(&arguments->operands, optarg);
        } else {
            LZ_PUSH(&arguments->flags,
                    (lz_given_flag){flags[found - FIRST_FLAG].name, optarg != NULL ? optarg : "",
                                    optarg != NULL});
        }
    }
    for (int i = optind; found == -1 && i < count; i++) {
        LZ_PUSH(&arguments->operands, words[i]);
    }
    LZ_FREE(&options);
    return found;
}

static bool configure_log(const lz_arguments *arguments)
{
    lz_diags diags = {0};
    lz_log_configure(lz_flag_text(arguments, "log-level"), lz_flag_text(arguments, "log-format"),
                     &diags);
    return lz_command_report(&diags);
}

lz_exit lz_command_dispatch(const lz_command *command, int count, char **words)
{
    lz_arguments arguments = {.command = command};
    int stop = read_words(&arguments, count, words);
    lz_exit status = LZ_EXIT_DONE;
    if (stop == 'h') {
        print_help(command);
    } else if (stop == ':') {
        status = lz_command_error("%s needs a value", words[optind - 1]);
    } else if (stop != -1 && optopt > 0 && optopt < FIRST_FLAG) {
        status =
            lz_command_error("unknown flag '-%c'; see 'lazzi %s --help'", optopt, command->name);
    } else if (stop != -1) {
        status = lz_command_error("unknown flag '%s'; see 'lazzi %s --help'", words[optind - 1],
                                  command->name);
    } else if (arguments.operands.count < command->least_operands) {
        status = lz_command_error("'lazzi %s' needs %s, as in: %s", command->name,
                                  command->operands, command->example);
    } else if (arguments.operands.count > command->most_operands) {
        status = lz_command_error("unexpected '%s'; see 'lazzi %s --help'",
                                  arguments.operands.items[command->most_operands], command->name);
    } else {
        status = configure_log(&arguments) ? command->run(&arguments) : LZ_EXIT_BAD_INPUT;
    }
    LZ_FREE(&arguments.operands);
    LZ_FREE(&arguments.flags);
    return status;
}
