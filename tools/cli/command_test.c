#include "commands.h"
#include "host/forecast.h"
#include "host/why/why.h"
#include "junit.h"
#include "run_flags.h"
#include "stage/narration.h"
#include "stage/stage.h"

enum {
    UNDER_NARRATION = 11 // Spaces, to line up with the text after a time.
};

typedef struct trial {
    const lz_production *production;
    lz_text notes;   // Warnings, and why it failed.
    lz_text failure; // The expectation that failed.
} trial;

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    trial *self = context;
    if (event->kind == LZ_EVENT_WARNING ||
        (event->kind == LZ_EVENT_SCENARIO && event->status == LZ_FAILED)) {
        lz_narrate(&self->notes, self->production->story, self->production->rate, tick, event);
    }
    if (event->kind == LZ_EVENT_SCENARIO) {
        lz_text_add(&self->failure, event->text);
    }
}

static bool play_scenario(lz_play *play, uint32_t index, lz_junit *report)
{
    const lz_production *production = &play->production;
    trial self = {production};
    lz_ensemble ensemble = lz_ensemble_make(production);
    lz_stage *stage = lz_stage_create(&(lz_stage_setup){production->story, production->rate, index,
                                                        &ensemble.transport, on_event, &self});
    lz_stage_give_tree(stage, &play->tree);
    while (!lz_stage_is_over(stage)) {
        lz_stage_tick(stage);
    }
    bool passed = !lz_stage_scenario_failed(stage);
    if (!passed) {
        lz_why_scenario_failed(play, index, lz_stage_now(stage) - 1, lz_text_string(&self.failure),
                               &self.notes, UNDER_NARRATION);
    }
    const lz_scenario *scenario = &production->story->scenarios.items[index];
    printf("%-6s  %s%s%s\n%s", passed ? "ok" : "FAILED", scenario->name,
           scenario->title[0] != '\0' ? ": " : "", scenario->title, lz_text_string(&self.notes));
    lz_junit_add(report, scenario->name, passed ? NULL : lz_text_string(&self.failure),
                 lz_text_string(&self.notes));
    lz_stage_destroy(&stage);
    lz_ensemble_free(&ensemble);
    LZ_FREE(&self.notes);
    LZ_FREE(&self.failure);
    return passed;
}

static lz_exit play_scenarios(lz_play *play, uint32_t only, lz_junit *report)
{
    if (play->story->scenarios.count == 0) {
        return lz_command_error("the story has no scenario to test; add one such as 'scenario calm "
                                "{ wait 5s. expect never ACTION. }'");
    }
    lz_forecast_keep(play);
    uint32_t passed = 0;
    uint32_t failed = 0;
    for (uint32_t i = 0; i < play->story->scenarios.count; i++) {
        if (only == LZ_NONE || only == i) {
            *(play_scenario(play, i, report) ? &passed : &failed) += 1;
        }
    }
    printf("%u passed, %u failed\n", passed, failed);
    return failed == 0 ? LZ_EXIT_DONE : LZ_EXIT_NO;
}

static lz_exit test_story(const lz_arguments *arguments, const lz_config *config, lz_junit *report)
{
    lz_play play = {0};
    lz_diags diags = {0};
    const char *name = lz_flag_text(arguments, "scenario");
    uint32_t only = lz_config_load(config, &play, &diags) && name != NULL
                        ? lz_play_scenario(&play, name, &diags)
                        : LZ_NONE;
    if (diags.errors > 0) {
        lz_junit_add_errors(report, &diags);
    }
    lz_exit status =
        lz_command_report(&diags) ? play_scenarios(&play, only, report) : LZ_EXIT_BAD_INPUT;
    lz_play_free(&play);
    return status;
}

static lz_exit run(const lz_arguments *arguments)
{
    lz_config config;
    lz_exit status = LZ_EXIT_BAD_INPUT;
    lz_junit report = lz_junit_start(arguments->operands.items[0]);
    if (lz_configure(arguments, arguments->operands.items[0], &config)) {
        status = test_story(arguments, &config, &report);
    }
    if (status == LZ_EXIT_BAD_INPUT && report.tests == 0) {
        lz_junit_add_errors(&report, &(lz_diags){0});
    }
    if (!lz_junit_finish(&report, lz_flag_text(arguments, "junit"))) {
        status = LZ_EXIT_BAD_INPUT;
    }
    lz_config_free(&config);
    return status;
}

static const lz_flag flags[] = {{"scenario", "NAME", "Play only this scenario"},
                                {"junit", "FILE", "Also write the results as JUnit XML"},
                                LZ_STORY_FLAGS,
                                {0}};

const lz_command lz_command_test = {
    .name = "test",
    .operands = "CONFIG",
    .summary = "Play a story's scenarios, and say which fail",
    .example = "lazzi test guild",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
