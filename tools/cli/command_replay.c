#include "commands.h"
#include "host/play.h"
#include "host/reporter.h"

#include <string.h>

typedef struct screening {
    lz_reporter reporter;
    bool verifies;
    const char *copy; // Where to salvage to, or NULL.
    uint32_t tick;
    unsigned long long played;
    lz_diags *diags;
} screening;

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    screening *self = context;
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

// Only the last take has an end.
static lz_exit replay(lz_play *play, lz_stage *stage, screening *show, bool is_last)
{
    uint32_t first = lz_stage_now(stage);
    uint32_t tick = 0;
    lz_replayed outcome = lz_recording_replay(play->recording, play->story, stage,
                                              show->verifies ? &tick : NULL, show->diags);
    if (outcome == LZ_REPLAY_SAME && !lz_recording_agrees(play->recording, stage)) {
        lz_diags_warning(show->diags, (lz_span){0},
                         "this build does not repeat the recording exactly; --extract gives its "
                         "events as they were");
    }
    if (outcome == LZ_REPLAY_SAME && is_last) {
        outcome = finish(play->recording, stage, &tick);
    }
    show->played += lz_stage_now(stage) - first;
    if (show->verifies && outcome == LZ_REPLAY_SAME && is_last) {
        printf("All %llu ticks are as recorded.\n", show->played);
    } else if (show->verifies && outcome == LZ_REPLAY_DIFFERS) {
        uint32_t take = lz_recording_take(play->recording);
        printf("The replay differs from the recording at tick %u", tick);
        printf(take > 0 ? " of take %u.\n" : ".\n", take);
    }
    return show->verifies && outcome != LZ_REPLAY_SAME ? LZ_EXIT_NO : LZ_EXIT_DONE;
}

static lz_exit perform(lz_play *play, screening *show, bool is_last)
{
    uint32_t scenario = play->premise.scenario != NULL
                            ? lz_play_scenario(play, play->premise.scenario, show->diags)
                            : LZ_NONE;
    lz_ensemble ensemble = lz_ensemble_make(&play->production);
    lz_stage *stage = lz_stage_create(&(lz_stage_setup){
        play->story, play->production.rate, scenario, &ensemble.transport, on_event, show});
    lz_reader opening = lz_reader_over(play->opening.snapshot.items, play->opening.snapshot.count);
    show->reporter.production = &play->production;
    lz_exit status = opening.left > 0 && !lz_stage_restore(stage, &opening) ? LZ_EXIT_BAD_INPUT
                     : show->copy != NULL ? salvage(play, stage, show->copy, show->diags)
                                          : replay(play, stage, show, is_last);
    lz_reporter_flush(&show->reporter, show->diags);
    lz_stage_destroy(&stage);
    lz_ensemble_free(&ensemble);
    return status;
}

// A salvage looks only at the last take, as that needs none of the others.
static lz_exit perform_takes(lz_play *last, screening *show)
{
    const char *path = lz_recording_path(last->recording);
    uint32_t earlier = show->copy == NULL ? lz_recording_take(last->recording) : 0;
    lz_exit status = LZ_EXIT_DONE;
    for (uint32_t take = 0; take < earlier && status == LZ_EXIT_DONE; take++) {
        lz_play play = {0};
        status = lz_play_recorded_take(&play, path, take, show->diags) ? perform(&play, show, false)
                                                                       : LZ_EXIT_BAD_INPUT;
        lz_recording_close(&play.recording, true, show->diags);
        lz_play_free(&play);
    }
    return status == LZ_EXIT_DONE && show->diags->errors == 0 ? perform(last, show, true) : status;
}

static lz_exit extract(const char *path, const char *folder)
{
    lz_diags diags = {0};
    lz_bundle bundle = {0};
    lz_recording *recording =
        lz_recording_open(path, LZ_NONE, false, &bundle, &(lz_premise){0}, &diags);
    uint32_t takes = recording != NULL ? lz_recording_extract(recording, folder, &diags) : 0;
    if (takes > 0) {
        printf("Wrote %u take%s to %s.\n", takes, takes == 1 ? "" : "s", folder);
    }
    lz_recording_close(&recording, true, &diags);
    lz_bundle_free(&bundle);
    return lz_command_report(&diags) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static lz_exit run(const lz_arguments *arguments)
{
    if (lz_flag_text(arguments, "extract") != NULL) {
        return extract(arguments->operands.items[0], lz_flag_text(arguments, "extract"));
    }
    lz_diags diags = {0};
    lz_play play = {0};
    screening show = {.verifies = lz_flag_text(arguments, "verify") != NULL,
                      .copy = lz_flag_text(arguments, "salvage"),
                      .diags = &diags};
    lz_exit status = LZ_EXIT_BAD_INPUT;
    if (lz_play_recorded(&play, arguments->operands.items[0], false, &diags) &&
        lz_reporter_open(&show.reporter, &play.production,
                         show.verifies || show.copy != NULL ? NULL : stdout,
                         lz_flag_text(arguments, "trace"), false, &diags)) {
        status = perform_takes(&play, &show);
    }
    lz_reporter_close(&show.reporter);
    lz_recording_close(&play.recording, true, &diags);
    lz_play_free(&play);
    lz_diags_tidy(&diags); // The takes' stories have the same warnings.
    return lz_command_report(&diags) ? status : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"verify", NULL, "Instead of narrating, name the first tick that differs from the recording"},
    {"salvage", "FILE", "Instead, copy what is good of a damaged recording to this new file"},
    {"extract", "FOLDER",
     "Instead, write its stories, saves, inputs and events to this new folder"},
    {"trace", "FILE", "Write every event to this file as JSON Lines"},
    {0},
};

const lz_command lz_command_replay = {
    .name = "replay",
    .operands = "RECORDING",
    .summary = "Play a recorded run again",
    .setup = LZ_SETUP_RECORDING,
    .example = "lazzi replay evening.recording --verify",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
