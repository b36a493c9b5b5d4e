#include "commands.h"
#include "host/play.h"
#include "host/reporter.h"

#include <string.h>

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    lz_reporter_write(context, tick, event);
}

// The last tick also differs if the run ended there in another state.
static lz_replayed finish(lz_recording *recording, lz_stage *stage, uint32_t *differs_at)
{
    char recorded[LZ_HASH_TEXT];
    char hash[LZ_HASH_TEXT];
    *differs_at = lz_stage_now(stage);
    lz_stage_end(stage, hash);
    bool has_end = lz_recording_hash_at(recording, *differs_at, recorded);
    return has_end && strcmp(hash, recorded) != 0 ? LZ_REPLAY_DIFFERS : LZ_REPLAY_SAME;
}

static lz_exit replay(lz_play *play, lz_reporter *reporter, bool verifies, lz_diags *diags)
{
    uint32_t scenario = play->premise.scenario != NULL
                            ? lz_play_scenario(play, play->premise.scenario, diags)
                            : LZ_NONE;
    lz_ensemble ensemble = lz_ensemble_make(&play->production);
    lz_stage *stage = lz_stage_create(&(lz_stage_setup){
        play->story, play->production.rate, scenario, &ensemble.transport, on_event, reporter});
    uint32_t tick = 0;
    lz_replayed outcome =
        lz_recording_replay(play->recording, play->story, stage, verifies ? &tick : NULL, diags);
    outcome = outcome == LZ_REPLAY_SAME ? finish(play->recording, stage, &tick) : outcome;
    lz_reporter_flush(reporter, diags);
    if (verifies && outcome == LZ_REPLAY_SAME) {
        printf("All %u ticks are as recorded.\n", tick);
    } else if (verifies && outcome == LZ_REPLAY_DIFFERS) {
        printf("The replay differs from the recording at tick %u.\n", tick);
    }
    lz_stage_destroy(&stage);
    lz_ensemble_free(&ensemble);
    return verifies && outcome != LZ_REPLAY_SAME ? LZ_EXIT_NO : LZ_EXIT_DONE;
}

static lz_exit run(const lz_arguments *arguments)
{
    bool verifies = lz_flag_text(arguments, "verify") != NULL;
    lz_diags diags = {0};
    lz_play play = {0};
    lz_reporter reporter = {0};
    lz_exit status = LZ_EXIT_BAD_INPUT;
    if (lz_play_recorded(&play, arguments->operands.items[0], false, &diags) &&
        lz_reporter_open(&reporter, &play.production, verifies ? NULL : stdout,
                         lz_flag_text(arguments, "trace"), &diags)) {
        status = replay(&play, &reporter, verifies, &diags);
    }
    lz_reporter_close(&reporter);
    lz_recording_close(&play.recording, true, &diags);
    lz_play_free(&play);
    return lz_command_report(&diags) ? status : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"verify", NULL, "Instead of narrating, name the first tick that differs from the recording"},
    {"trace", "FILE", "Write every event to this file as JSON Lines"},
    {0},
};

const lz_command lz_command_replay = {
    .name = "replay",
    .operands = "RECORDING",
    .summary = "Play a recorded run again",
    .example = "lazzi replay evening.recording --verify",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
