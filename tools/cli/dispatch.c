// getopt_long would take any unique start of a flag for the flag, and then each new flag could
// break a user's script.
#include "dispatch.h"

#include "base/suggest.h"
#include "bus/log.h"
#include "help/help.h"
#include "shipped.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

bool lz_asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

const lz_flag *lz_flag_in(const lz_command *command, const char *word)
{
    if (strncmp(word, "--", 2) != 0) {
        return NULL;
    }
    size_t length = strcspn(word + 2, "=");
    for (const lz_flag *flag = command->flags; flag->name != NULL; flag++) {
        if (strlen(flag->name) == length && strncmp(flag->name, word + 2, length) == 0) {
            return flag;
        }
    }
    return NULL;
}

// A negative number is an operand, and so is a dash alone.
static bool looks_like_flag(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && !isdigit((unsigned char)word[1]);
}

lz_words_end lz_arguments_read(lz_arguments *arguments, const char *const *words, uint32_t count,
                               const char **culprit)
{
    bool takes_flags = true;
    for (uint32_t i = 0; i < count; i++) {
        *culprit = words[i];
        const lz_flag *flag = lz_flag_in(arguments->command, words[i]);
        const char *sign = strchr(words[i], '=');
        if (!takes_flags || !looks_like_flag(words[i])) {
            LZ_PUSH(&arguments->operands, words[i]);
        } else if (strcmp(words[i], "--") == 0) {
            takes_flags = false;
        } else if (flag == NULL) {
            return lz_asks_for_help(words[i]) ? LZ_WORDS_HELP : LZ_WORDS_UNKNOWN_FLAG;
        } else if (flag->value == NULL && sign != NULL) {
            return LZ_WORDS_NEEDLESS_VALUE;
        } else if (flag->value != NULL && sign == NULL && i + 1 == count) {
            return LZ_WORDS_NO_VALUE;
        } else {
            const char *value = flag->value == NULL ? "" : sign != NULL ? sign + 1 : words[++i];
            LZ_PUSH(&arguments->flags, (lz_given_flag){flag->name, value, flag->value != NULL});
        }
    }
    return LZ_WORDS_READ;
}

void lz_arguments_free(lz_arguments *arguments)
{
    LZ_FREE(&arguments->operands);
    LZ_FREE(&arguments->flags);
}

bool lz_operand_is(const lz_command *command, uint32_t index, const char *name)
{
    const char *word = command->operands;
    for (uint32_t i = 0; i < index && strchr(word, ' ') != NULL; i++) {
        word = strchr(word, ' ') + 1;
    }
    word += *word == '[';
    return index < command->most_operands && strcspn(word, " .]") == strlen(name) &&
           strncmp(word, name, strlen(name)) == 0;
}

static lz_exit refuse_flag(const lz_command *command, const char *word)
{
    lz_symbols names = {0};
    for (const lz_flag *flag = command->flags; flag->name != NULL; flag++) {
        lz_symbols_intern(&names, flag->name, strlen(flag->name));
    }
    const char *name = word + strspn(word, "-");
    const char *meant = lz_suggest(&names, name, strcspn(name, "="));
    if (meant != NULL) {
        lz_command_error("unknown flag '%s'; did you mean '--%s'?", word, meant);
    } else {
        lz_command_error("unknown flag '%s'; see 'lazzi %s --help'", word, command->name);
    }
    lz_symbols_free(&names);
    return LZ_EXIT_BAD_INPUT;
}

static bool configure_log(const lz_arguments *arguments)
{
    lz_diags diags = {0};
    lz_log_configure(lz_flag_text(arguments, "log-level"), lz_flag_text(arguments, "log-format"),
                     &diags);
    return lz_command_report(&diags);
}

// A CONFIG that is only a name is replaced here, so that commands see nothing but paths.
static lz_exit run(lz_arguments *arguments)
{
    const lz_command *command = arguments->command;
    const char *unknown = NULL;
    lz_text path = {0};
    for (uint32_t i = 0; i < arguments->operands.count && path.count == 0; i++) {
        const char *word = arguments->operands.items[i];
        if (!lz_operand_is(command, i, "CONFIG") && !lz_operand_is(command, i, "MAP")) {
            continue;
        }
        if (lz_config_find(&path, word)) {
            arguments->operands.items[i] = lz_text_string(&path);
        } else if (strpbrk(word, "./") == NULL && access(word, F_OK) != 0) {
            unknown = word;
        }
    }
    // The command reports the missing file itself, as it may have to in JSON or in a JUnit file.
    lz_exit status = command->run(arguments);
    if (status == LZ_EXIT_BAD_INPUT && unknown != NULL) {
        lz_command_error("'%s' is not a shipped story either; 'lazzi stories' lists them", unknown);
    }
    LZ_FREE(&path);
    return status;
}

static lz_exit check_and_run(lz_arguments *arguments)
{
    const lz_command *command = arguments->command;
    if (arguments->operands.count < command->least_operands) {
        return lz_command_error("'lazzi %s' needs %s, as in: %s", command->name, command->operands,
                                command->example);
    }
    if (arguments->operands.count > command->most_operands) {
        return lz_command_error("unexpected '%s'; see 'lazzi %s --help'",
                                arguments->operands.items[command->most_operands], command->name);
    }
    return configure_log(arguments) ? run(arguments) : LZ_EXIT_BAD_INPUT;
}

lz_exit lz_command_dispatch(const lz_command *command, int count, char **words)
{
    lz_arguments arguments = {.command = command};
    const char *culprit = "";
    lz_exit status = LZ_EXIT_DONE;
    switch (lz_arguments_read(&arguments, (const char *const *)words, (uint32_t)count, &culprit)) {
    case LZ_WORDS_READ:
        status = check_and_run(&arguments);
        break;
    case LZ_WORDS_HELP:
        lz_help_command(stdout, command);
        break;
    case LZ_WORDS_UNKNOWN_FLAG:
        status = refuse_flag(command, culprit);
        break;
    case LZ_WORDS_NO_VALUE:
        status = lz_command_error("%s needs a value", culprit);
        break;
    case LZ_WORDS_NEEDLESS_VALUE:
        status = lz_command_error("%.*s takes no value", (int)strcspn(culprit, "="), culprit);
        break;
    }
    lz_arguments_free(&arguments);
    return status;
}
