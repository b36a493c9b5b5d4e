#include "run_flags.h"

#include "host/saves/file.h"
#include "inspecting.h"

#include <string.h>

static void check_source(const lz_arguments *arguments, const char *path, lz_diags *diags)
{
    static const char *const settled[] = {"scenario", "seed", "characters", "record", "load"};
    bool resumes = lz_flag_text(arguments, "resume") != NULL;
    if (path == NULL && !resumes) {
        lz_diags_error(diags, (lz_span){0},
                       "name a cluster file or a story, as in: lazzi run guild");
    }
    for (size_t i = 0; resumes && i < LZ_COUNT(settled); i++) {
        if (lz_flag_text(arguments, settled[i]) != NULL) {
            lz_diags_error(diags, (lz_span){0},
                           "--%s cannot go with --resume, as the recording has settled it",
                           settled[i]);
        }
    }
}

static void check_saves(const lz_arguments *arguments, lz_diags *diags)
{
    static const char *const pairs[][2] = {
        {"save", "record"}, {"save", "trace"}, {"load", "trace"}, {"record", "trace"}};
    const char *save = lz_flag_text(arguments, "save");
    for (size_t i = 0; i < LZ_COUNT(pairs); i++) {
        const char *first = lz_flag_text(arguments, pairs[i][0]);
        const char *second = lz_flag_text(arguments, pairs[i][1]);
        if (first != NULL && second != NULL && strcmp(first, second) == 0) {
            lz_diags_error(diags, (lz_span){0}, "--%s and --%s each need a file of their own",
                           pairs[i][0], pairs[i][1]);
        }
    }
    if (save != NULL) {
        lz_save_file_check(save, diags);
    }
}

bool lz_configure(const lz_arguments *arguments, const char *path, lz_config *config)
{
    lz_diags diags = {0};
    const char *listen = lz_flag_text(arguments, "listen");
    check_source(arguments, path, &diags);
    check_saves(arguments, &diags);
    if (lz_config_read(config, path, &diags) && listen != NULL) {
        lz_config_listen(config, listen, &diags);
    }
    if (lz_flag_text(arguments, "plot-tree") != NULL) {
        free(config->tree);
        config->tree = lz_copy_string(lz_flag_text(arguments, "plot-tree"));
    }
    uint64_t workers = 0;
    bool read = lz_command_report(&diags) &&
                lz_flag_number(arguments, "seed", 0, UINT64_MAX, &config->seed) &&
                lz_flag_number(arguments, "characters", 0, LZ_OBJECTS_MAX, &config->characters) &&
                lz_flag_number(arguments, "rate", 1, LZ_RATE_MAX, &config->rate) &&
                lz_flag_number(arguments, "workers", 1, LZ_WORKERS_MAX, &workers);
    config->uncached = lz_flag_text(arguments, "no-caches") != NULL;
    if (workers > 0) {
        lz_config_scale(config, (uint32_t)workers);
    }
    return read;
}

lz_monitor *lz_monitor_as_flagged(const lz_arguments *arguments, lz_service service,
                                  lz_diags *diags)
{
    const char *address = lz_flag_text(arguments, "http");
    return address != NULL ? lz_monitor_start(address, service, diags) : NULL;
}

bool lz_read_patience(const lz_arguments *arguments, int64_t *milliseconds)
{
    uint64_t seconds = 5;
    bool read = lz_flag_number(arguments, "patience", 2, 86400, &seconds);
    *milliseconds = (int64_t)seconds * 1000;
    return read;
}

static void open_save(const lz_arguments *arguments, const lz_config *config, lz_play *play,
                      lz_run_options *options, lz_diags *diags)
{
    lz_settled settled = {lz_flag_text(arguments, "seed") != NULL,
                          lz_flag_text(arguments, "characters") != NULL, options->scenario};
    if (!lz_save_file_open(lz_flag_text(arguments, "load"), *config, settled, play, diags)) {
        return;
    }
    const lz_opening *opening = &play->opening;
    if (opening->scenario != LZ_NONE) {
        options->scenario = play->story->scenarios.items[opening->scenario].name;
    }
    if (options->ticks < opening->tick) {
        lz_diags_warning(diags, (lz_span){0},
                         "the save is of tick %u, so --ticks %u ends the run at once",
                         opening->tick, options->ticks);
    }
}

lz_exit lz_run_stage(const lz_arguments *arguments, const lz_config *config, int announce,
                     const char *earlier)
{
    uint64_t ticks = LZ_NONE;
    uint64_t snapshot_ticks = 0;
    int64_t patience_ms = 0;
    if (!lz_flag_number(arguments, "ticks", 0, LZ_NONE - 1, &ticks) ||
        !lz_flag_number(arguments, "snapshot-every", 1, LZ_NONE - 1, &snapshot_ticks) ||
        !lz_read_patience(arguments, &patience_ms)) {
        return LZ_EXIT_BAD_INPUT;
    }
    const char *resume = lz_flag_text(arguments, "resume");
    lz_log log = lz_log_make("stage");
    lz_run_options options = {
        .scenario = lz_flag_text(arguments, "scenario"),
        .trace = lz_flag_text(arguments, "trace"),
        .record = lz_flag_text(arguments, "record"),
        .save = lz_flag_text(arguments, "save"),
        .watches_story = lz_flag_text(arguments, "watch") != NULL,
        .keeps_recording = resume != NULL || lz_flag_text(arguments, "record") != NULL,
        .narration = lz_flag_text(arguments, "quiet") == NULL ? stdout : NULL,
        .log = &log,
        .ticks = (uint32_t)ticks,
        .fast = lz_flag_text(arguments, "fast") != NULL,
        .embedded = lz_flag_text(arguments, "embedded") != NULL,
        .announce = announce,
        .patience_ms = patience_ms,
        .snapshot_ticks = (uint32_t)snapshot_ticks,
    };
    lz_diags diags = {0};
    lz_monitor *monitor = lz_monitor_as_flagged(arguments, LZ_STAGE, &diags);
    lz_inspection inspection;
    if (!lz_command_report(&diags) ||
        !lz_inspection_start(&inspection, arguments, config, &options)) {
        lz_monitor_stop(&monitor);
        return LZ_EXIT_BAD_INPUT;
    }
    options.watch = monitor != NULL ? lz_monitor_post : NULL;
    options.watcher = monitor;
    lz_play play = {0};
    if (resume == NULL && earlier != NULL && lz_recording_is_begun(earlier)) {
        lz_log_write(&log, LZ_LOG_INFO,
                     "Carrying on from %s, with the story and seed that it holds.", earlier);
        resume = earlier;
    }
    if (resume != NULL) {
        if (lz_play_recorded(&play, resume, true, &diags) && !options.keeps_recording) {
            lz_recording_mark_temporary(play.recording);
        }
        options.scenario = play.premise.scenario;
    } else if (lz_flag_text(arguments, "load") != NULL) {
        open_save(arguments, config, &play, &options, &diags);
    } else {
        lz_config_load(config, &play, &diags);
    }
    // An embedded run that ends by itself opens no socket unless it is asked to.
    bool ends = options.scenario != NULL || options.ticks != LZ_NONE;
    options.has_door = !options.embedded || !ends || monitor != NULL || options.inspector != NULL ||
                       lz_flag_text(arguments, "listen") != NULL;

    bool loaded = lz_command_report(&diags);
    bool passed = loaded && lz_server_run(config, &play, &options, &diags);
    lz_inspector_stop(&inspection.inspector);
    lz_recording_close(&play.recording, true, &diags);
    lz_play_free(&play);
    lz_monitor_stop(&monitor);
    return !lz_command_report(&diags) || !loaded ? LZ_EXIT_BAD_INPUT
           : passed                              ? LZ_EXIT_DONE
                                                 : LZ_EXIT_NO;
}
