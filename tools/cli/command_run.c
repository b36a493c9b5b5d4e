#include "base/arena.h"
#include "commands.h"
#include "host/launcher.h"
#include "inspecting.h"
#include "run_flags.h"

// The stage gets the same flags, and reads the story itself.
static lz_exit launch(const lz_arguments *arguments, const lz_config *config)
{
    lz_launch plan = {config->workers};
    if (!lz_read_patience(arguments, &plan.patience_ms) || !lz_inspection_reserve(arguments)) {
        return LZ_EXIT_BAD_INPUT;
    }
    lz_arena arena = {0};
    LZ_ARRAY(const char *) words = {0};
    for (uint32_t i = 0; i < arguments->flags.count; i++) {
        const lz_given_flag *flag = &arguments->flags.items[i];
        lz_text word = {0};
        lz_text_printf(&word, "--%s%s%s", flag->name, flag->has_value ? "=" : "", flag->value);
        LZ_PUSH(&words, lz_arena_string(&arena, word.items, word.count));
        LZ_FREE(&word);
    }
    LZ_PUSH(&words, "--");
    LZ_PUSH(&words, lz_operand_at(arguments, 0));
    LZ_PUSH(&words, NULL);
    // The workers inherit it. They come by ipc, where it goes unused, unless the config has a bus.
    setenv("LAZZI_KEY", config->key != NULL ? config->key : "", 1);
    lz_diags diags = {0};
    plan.stage_words = words.items;
    int status = lz_launcher_run(&plan, &diags);
    LZ_FREE(&words);
    lz_arena_free(&arena);
    return lz_command_report(&diags) ? (lz_exit)status : LZ_EXIT_BAD_INPUT;
}

static lz_exit run(const lz_arguments *arguments)
{
    lz_config config;
    lz_exit status = LZ_EXIT_BAD_INPUT;
    if (lz_configure(arguments, lz_operand_at(arguments, 0), &config)) {
        status = lz_flag_text(arguments, "embedded") != NULL
                     ? lz_run_stage(arguments, &config, -1, NULL)
                     : launch(arguments, &config);
    }
    lz_config_free(&config);
    return status;
}

static const lz_flag flags[] = {LZ_RUN_FLAGS, {0}};

const lz_command lz_command_run = {
    .name = "run",
    .operands = "CONFIG",
    .summary = "Start a cluster, and narrate its story",
    .example = "lazzi run guild --scenario friend",
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
