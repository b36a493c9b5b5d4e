#include "commands.h"
#include "host/play.h"
#include "host/reporter.h"

#include <string.h>

typedef struct audience {
    lz_reporter reporter;
    uint32_t tick;
    lz_diags *diags;
} audience;

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    audience *self = context;
    if (self->diags->errors == 0 &&
        (tick == self->tick || lz_reporter_flush(&self->reporter, self->diags))) {
        lz_reporter_write(&self->reporter, tick, event);
    }
    self->tick = tick;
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

// Damage is what a salvage expects, so it is no error.
static lz_exit salvage(lz_play *play, lz_stage *stage, const char *path, lz_diags *diags)
{
    lz_diags damage = {0};
    uint32_t ticks = 0;
    if (lz_recording_replay(play->recording, play->story, stage, &ticks, &damage) !=
        LZ_REPLAY_DIFFERS) {
        ticks = lz_stage_now(stage);
    }
    lz_diags_free(&damage);
    if (lz_recording_salvage(play->recording, ticks, path, diags)) {
        printf("Kept the run up to tick %u in %s.\n", ticks, path);
    }
    return LZ_EXIT_DONE;
}

static lz_exit replay(lz_play *play, lz_stage *stage, bool verifies, lz_diags *diags)
{
    uint32_t tick = 0;
    lz_replayed outcome =
        lz_recording_replay(play->recording, play->story, stage, verifies ? &tick : NULL, diags);
    outcome = outcome == LZ_REPLAY_SAME ? finish(play->recording, stage, &tick) : outcome;
    if (verifies && outcome == LZ_REPLAY_SAME) {
        printf("All %u ticks are as recorded.\n", tick);
    } else if (verifies && outcome == LZ_REPLAY_DIFFERS) {
        printf("The replay differs from the recording at tick %u.\n", tick);
    }
    return verifies && outcome != LZ_REPLAY_SAME ? LZ_EXIT_NO : LZ_EXIT_DONE;
}

static lz_exit perform(const lz_arguments *arguments, lz_play *play, lz_diags *diags)
{
    bool verifies = lz_flag_text(arguments, "verify") != NULL;
    const char *copy = lz_flag_text(arguments, "salvage");
    audience watching = {.diags = diags};
    if (!lz_reporter_open(&watching.reporter, &play->production,
                          verifies || copy != NULL ? NULL : stdout,
                          lz_flag_text(arguments, "trace"), false, diags)) {
        return LZ_EXIT_BAD_INPUT;
    }
    uint32_t scenario = play->premise.scenario != NULL
                            ? lz_play_scenario(play, play->premise.scenario, diags)
                            : LZ_NONE;
    lz_ensemble ensemble = lz_ensemble_make(&play->production);
    lz_stage *stage = lz_stage_create(&(lz_stage_setup){
        play->story, play->production.rate, scenario, &ensemble.transport, on_event, &watching});
    lz_exit status =
        copy != NULL ? salvage(play, stage, copy, diags) : replay(play, stage, verifies, diags);
    lz_reporter_flush(&watching.reporter, diags);
    lz_reporter_close(&watching.reporter);
    lz_stage_destroy(&stage);
    lz_ensemble_free(&ensemble);
    return status;
}

static lz_exit run(const lz_arguments *arguments)
{
    lz_diags diags = {0};
    lz_play play = {0};
    lz_exit status = lz_play_recorded(&play, arguments->operands.items[0], false, &diags)
                         ? perform(arguments, &play, &diags)
                         : LZ_EXIT_BAD_INPUT;
    lz_recording_close(&play.recording, true, &diags);
    lz_play_free(&play);
    return lz_command_report(&diags) ? status : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"verify", NULL, "Instead of narrating, name the first tick that differs from the recording"},
    {"salvage", "FILE", "Instead, copy what is good of a damaged recording to this new file"},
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
