#include "../commands.h"
#include "../dispatch.h"
#include "../shipped.h"
#include "help.h"
#include "host/config.h"

#include <string.h>

typedef struct offers {
    const char *start; // What has been typed of the word.
    const char *extra; // What the shell is to add.
    lz_text lines;
} offers;

static void offer(offers *self, const char *word, size_t length, const char *about)
{
    if (strlen(self->start) <= length && strncmp(word, self->start, strlen(self->start)) == 0) {
        lz_text_printf(&self->lines, "%.*s%s%.*s\n", (int)length, word, *about != '\0' ? "\t" : "",
                       (int)strcspn(about, "\t\n"), about);
    }
}

static void offer_word(offers *self, const char *word, const char *about)
{
    offer(self, word, strlen(word), about);
}

static void offer_commands(offers *self)
{
    for (uint32_t i = 0; lz_command_at(i) != NULL; i++) {
        offer_word(self, lz_command_at(i)->name, lz_command_at(i)->summary);
    }
}

static void offer_flags(offers *self, const lz_command *command)
{
    for (const lz_flag *flag = command->flags; flag->name != NULL; flag++) {
        lz_text word = {0};
        lz_text_printf(&word, "--%s", flag->name);
        offer_word(self, lz_text_string(&word), flag->help);
        LZ_FREE(&word);
    }
    offer_word(self, "--help", "Show this help");
}

// A value that is one of a few words is described as `plain|stamped|json`.
static void offer_choices(offers *self, const char *value)
{
    for (const char *at = value; strchr(value, '|') != NULL && *at != '\0';) {
        size_t length = strcspn(at, "|");
        offer(self, at, length, "");
        at += length + (at[length] == '|');
    }
}

static void offer_scenarios(offers *self, const char *word)
{
    lz_text path = {0};
    lz_diags diags = {0};
    lz_config config;
    lz_play play = {0};
    bool read =
        lz_config_read(&config, lz_config_find(&path, word) ? lz_text_string(&path) : word, &diags);
    config.ignores_tree = true;
    if (read && lz_config_load(&config, &play, &diags)) {
        for (uint32_t i = 0; i < play.story->scenarios.count; i++) {
            const lz_scenario *scenario = &play.story->scenarios.items[i];
            offer_word(self, scenario->name, scenario->title);
        }
    }
    lz_play_free(&play);
    lz_config_free(&config);
    lz_diags_free(&diags);
    LZ_FREE(&path);
}

static void offer_values(offers *self, const lz_arguments *arguments, const lz_flag *flag)
{
    if (flag == NULL || flag->value == NULL) {
        return;
    }
    self->extra = strcmp(flag->value, "FILE") == 0     ? "files"
                  : strcmp(flag->value, "FOLDER") == 0 ? "folders"
                                                       : self->extra;
    offer_choices(self, flag->value);
    for (uint32_t i = 0; i < arguments->operands.count; i++) {
        if (strcmp(flag->name, "scenario") == 0 && lz_operand_is(arguments->command, i, "CONFIG")) {
            offer_scenarios(self, arguments->operands.items[i]);
        }
    }
}

static void offer_operands(offers *self, const lz_command *command, uint32_t index)
{
    static const char *const files[] = {"CONFIG", "MAP", "FILE", "RECORDING", "DOMAIN", "PROBLEM"};
    for (size_t i = 0; i < LZ_COUNT(files); i++) {
        self->extra = lz_operand_is(command, index, files[i]) ? "files" : self->extra;
    }
    if (lz_operand_is(command, index, "CONFIG")) {
        lz_symbols names = {0};
        lz_shipped_names(&names);
        for (lz_symbol name = 0; name < lz_symbols_count(&names); name++) {
            offer_word(self, lz_symbols_name(&names, name), "A shipped story");
        }
        lz_symbols_free(&names);
    } else if (lz_operand_is(command, index, "SERVICE")) {
        for (lz_service service = LZ_WORLD; service <= LZ_STAGE; service++) {
            offer_word(self, lz_service_name(service), "");
        }
    } else if (lz_operand_is(command, index, "COMMAND")) {
        offer_commands(self);
    } else if (index == 0) {
        offer_choices(self, command->operands);
    }
}

// `words` are those between the command and the one that is being typed.
static void offer_for(offers *self, const lz_command *command, const char *const *words,
                      uint32_t count)
{
    lz_arguments arguments = {.command = command};
    const char *culprit = "";
    const char *typed = self->start;
    if (lz_arguments_read(&arguments, words, count, &culprit) == LZ_WORDS_NO_VALUE) {
        offer_values(self, &arguments, lz_flag_in(command, culprit));
    } else if (typed[0] == '-' && strchr(typed, '=') != NULL) {
        self->start = strchr(typed, '=') + 1;
        offer_values(self, &arguments, lz_flag_in(command, typed));
    } else if (typed[0] == '-' || arguments.operands.count >= command->most_operands) {
        offer_flags(self, command);
    } else {
        offer_operands(self, command, arguments.operands.count);
    }
    lz_arguments_free(&arguments);
}

void lz_help_complete(FILE *out, const char *const *words, uint32_t count)
{
    offers self = {count > 0 ? words[count - 1] : "", "words"};
    if (count <= 1 && self.start[0] == '-') {
        offer_word(&self, "--help", "List the commands");
        offer_word(&self, "--version", "Show the version");
    } else if (count <= 1) {
        offer_commands(&self);
    } else if (lz_command_named(words[0]) != NULL) {
        offer_for(&self, lz_command_named(words[0]), words + 1, count - 2);
    }
    fprintf(out, "%s\n%s", self.extra, lz_text_string(&self.lines));
    LZ_FREE(&self.lines);
}
