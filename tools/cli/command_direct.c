#include "commands.h"
#include "director/formats.h"
#include "host/forecast.h"
#include "host/tree_file.h"
#include "run_flags.h"

#include <unistd.h>

enum {
    BAR_WIDTH = 30
};

static void show_progress(const lz_tree *tree, uint32_t answered, uint32_t asked)
{
    static const char bar[BAR_WIDTH + 1] = "##############################";
    uint32_t filled = (uint32_t)((uint64_t)answered * BAR_WIDTH / asked);
    if (answered == 1 || filled != (uint64_t)(answered - 1) * BAR_WIDTH / asked) {
        fprintf(stderr, "\rDepth %2u [%-*.*s] %u situations\033[K", tree->depth + 1, BAR_WIDTH,
                (int)filled, bar, tree->situations.count);
    }
}

static void print_survey(const lz_arguments *arguments, const lz_tree *tree, uint32_t levels)
{
    lz_survey survey = lz_survey_make(tree);
    lz_text text = {0};
    if (lz_flag_text(arguments, "json") != NULL) {
        json_t *document = lz_survey_describe(&survey, levels);
        json_dumpf(document, stdout, JSON_COMPACT);
        json_decref(document);
        lz_text_add(&text, "\n");
    } else if (lz_flag_text(arguments, "dot") != NULL) {
        lz_survey_write_dot(&survey, levels, &text);
    } else {
        lz_survey_write_text(&survey, levels, &text);
    }
    fputs(lz_text_string(&text), stdout);
    LZ_FREE(&text);
    lz_survey_free(&survey);
}

static void warn_of_limits(const lz_tree *tree, lz_diags *diags)
{
    if (tree->is_cut) {
        lz_diags_warning(diags, tree->story->plot->span,
                         "the tree stops at %d situations or %d of the player's actions, so it may "
                         "miss dead ends; the rest is planned live",
                         LZ_SITUATIONS_MAX, LZ_MOVES_MAX);
    }
    if (tree->ran_out > 0) {
        lz_diags_warning(diags, tree->story->plot->span,
                         "a search ran out of budget in %u repairs, which may have better ones",
                         tree->ran_out);
    }
}

static lz_exit direct(const lz_arguments *arguments, const lz_config *config, const lz_play *play,
                      uint32_t levels)
{
    if (play->story->plot == NULL) {
        return lz_command_error("the story has no plot to direct; add one such as 'plot NAME { "
                                "outcome CONDITION. }'");
    }
    bool shows_progress = isatty(STDERR_FILENO) != 0;
    lz_tree *tree =
        lz_forecast(play, config->workers[LZ_PLANNER], shows_progress ? show_progress : NULL);
    fputs(shows_progress ? "\r\033[K" : "", stderr);
    lz_diags diags = {0};
    const char *out = lz_flag_text(arguments, "out");
    if (out == NULL || lz_tree_file_write(play, tree, out, &diags)) {
        print_survey(arguments, tree, levels);
    }
    warn_of_limits(tree, &diags);
    lz_exit status = tree->is_cut || tree->ran_out > 0 ? LZ_EXIT_BUDGET : LZ_EXIT_DONE;
    lz_tree_destroy(&tree);
    return lz_command_report(&diags) ? status : LZ_EXIT_BAD_INPUT;
}

static lz_exit run(const lz_arguments *arguments)
{
    uint64_t levels = LZ_NONE;
    if (!lz_flags_apart(arguments, "json", "dot") ||
        !lz_flag_number(arguments, "levels", 0, LZ_NONE, &levels)) {
        return LZ_EXIT_BAD_INPUT;
    }
    lz_config config;
    lz_play play = {0};
    lz_exit status = LZ_EXIT_BAD_INPUT;
    if (lz_configure(arguments, arguments->operands.items[0], &config)) {
        lz_diags diags = {0};
        config.ignores_tree = true;
        lz_config_load(&config, &play, &diags);
        if (lz_command_report(&diags)) {
            status = direct(arguments, &config, &play, (uint32_t)levels);
        }
    }
    lz_play_free(&play);
    lz_config_free(&config);
    return status;
}

static const lz_flag flags[] = {
    {"json", NULL, "Print the tree as JSON"},
    {"dot", NULL, "Print the tree for Graphviz"},
    {"levels", "N", "Print only this many levels of plans; 0 leaves the dead ends and the counts"},
    {"out", "FILE", "Keep the tree for 'run', which looks for STORY.tree beside STORY.play"},
    {"workers", "N", "Planners to use, instead of the cluster file's"},
    {0},
};

const lz_command lz_command_direct = {
    .name = "direct",
    .operands = "CONFIG",
    .summary = "Build a plot's tree of contingencies, and list its dead ends",
    .example = "lazzi direct market --levels 1",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
