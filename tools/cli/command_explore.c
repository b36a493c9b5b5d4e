#include "author/explore/report.h"
#include "author/shell.h"
#include "base/suggest.h"
#include "commands.h"
#include "host/reporter.h"
#include "run_flags.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_RUNS = 10000,
    DEFAULT_PATIENCE_S = 30,
    RUNS_MAX = 100000000,
    DEFAULT_SECONDS = 600,
    TICKS_MAX = 100000000,
    DEFAULT_TOP = 10,
    BAR_WIDTH = 30,
};

typedef struct options {
    uint64_t runs;
    uint64_t ticks;
    uint64_t top;
    uint64_t threads;
    uint64_t replay;
} options;

static volatile sig_atomic_t is_interrupted;

// A second Ctrl-C ends the process as usual.
static void on_interrupt(int number)
{
    is_interrupted = 1;
    signal(number, SIG_DFL);
}

static bool show_progress(uint32_t done, uint32_t runs, uint32_t storylines)
{
    static const char bar[BAR_WIDTH + 1] = "##############################";
    if (isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r[%-*.*s] %u of %u runs, %u storylines\033[K", BAR_WIDTH,
                (int)((uint64_t)done * BAR_WIDTH / runs), bar, done, runs, storylines);
    }
    return !is_interrupted;
}

static void add_given_flag(lz_text *out, const lz_arguments *arguments, const char *name)
{
    if (lz_flag_text(arguments, name) != NULL) {
        lz_text_printf(out, " --%s %s", name, lz_flag_text(arguments, name));
    }
}

static lz_exit print_report(const lz_arguments *arguments, const lz_expedition *expedition,
                            uint32_t top)
{
    lz_text config = {0};
    lz_text flags = {0};
    lz_text limit = {0};
    lz_text text = {0};
    lz_shell_add_operand(&config, arguments->operands.items[0]);
    add_given_flag(&flags, arguments, "characters");
    add_given_flag(&limit, arguments, "ticks");
    lz_report report = {expedition, lz_text_string(&config), lz_text_string(&flags),
                        lz_text_string(&limit)};
    lz_exit status = LZ_EXIT_DONE;
    if (expedition->setup.sought.count > 0) {
        status = lz_report_write_search(&report, &text) ? LZ_EXIT_DONE : LZ_EXIT_NO;
    } else if (lz_flag_text(arguments, "json") != NULL) {
        json_t *document = lz_report_describe(&report);
        json_dumpf(document, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6));
        json_decref(document);
        lz_text_add(&text, "\n");
    } else {
        lz_report_write(&report, top, &text);
    }
    fputs(lz_text_string(&text), stdout);
    LZ_FREE(&config);
    LZ_FREE(&flags);
    LZ_FREE(&limit);
    LZ_FREE(&text);
    return status;
}

static lz_exit refuse_search(const lz_parts *parts, const char *name)
{
    lz_symbols names = {0};
    for (uint32_t i = 0; i < parts->list.count; i++) {
        lz_symbols_intern(&names, parts->list.items[i].name, strlen(parts->list.items[i].name));
    }
    const char *near = lz_suggest(&names, name, strlen(name));
    if (near != NULL && *near != '\0') {
        lz_command_error("the story has no '%s' to find; did you mean '%s'?", name, near);
    } else {
        lz_command_error("the story has no '%s' to find; name an action, an ending, a routine or "
                         "the like, or give the FILE:LINE where a rule starts",
                         name);
    }
    lz_symbols_free(&names);
    return LZ_EXIT_BAD_INPUT;
}

static lz_exit explore(const lz_arguments *arguments, const lz_territory *territory,
                       const options *given)
{
    lz_expedition_setup setup = {territory, territory->play->production.seed, (uint32_t)given->runs,
                                 (uint32_t)given->threads, .progress = show_progress};
    const char *sought = lz_flag_text(arguments, "find");
    if (sought != NULL) {
        setup.sought = lz_parts_named(&territory->parts, sought);
        if (setup.sought.count == 0) {
            return refuse_search(&territory->parts, sought);
        }
    }
    signal(SIGINT, on_interrupt);
    signal(SIGALRM, on_interrupt);
    alarm(lz_flag_text(arguments, "runs") == NULL ? DEFAULT_PATIENCE_S : 0);
    lz_expedition expedition = lz_explore(&setup);
    alarm(0);
    fputs(isatty(STDERR_FILENO) ? "\r\033[K" : "", stderr);
    lz_exit status = print_report(arguments, &expedition, (uint32_t)given->top);
    lz_expedition_free(&expedition);
    LZ_FREE(&setup.sought);
    return status;
}

static void on_event(void *reporter, uint32_t tick, const lz_event *event)
{
    lz_reporter_write(reporter, tick, event);
}

static void print_finding(void *context, lz_finding_kind kind, const char *key, const char *text,
                          uint32_t tick)
{
    static const char *const labels[LZ_FOUND_KINDS] = {"Ending", "Storyline", "Stuck", "Warning"};
    (void)context;
    (void)key;
    (void)tick;
    printf("%s: %s\n", labels[kind], text);
}

static lz_exit replay(const lz_arguments *arguments, const lz_territory *territory, uint64_t seed)
{
    bool narrates = lz_flag_text(arguments, "as-scenario") == NULL;
    lz_outing *outing = lz_outing_create(territory);
    lz_diags diags = {0};
    lz_reporter reporter;
    if (lz_reporter_open(&reporter, &outing->production, narrates ? stdout : NULL,
                         lz_flag_text(arguments, "trace"), false, &diags)) {
        outing->on_event = on_event;
        outing->context = &reporter;
        lz_outing_begin(outing, seed, LZ_NONE);
        while (lz_outing_advance(outing) && lz_reporter_flush(&reporter, &diags)) {
        }
        if (diags.errors == 0 && lz_reporter_flush(&reporter, &diags) && narrates) {
            lz_outing_tell(outing, print_finding, NULL);
        } else if (diags.errors == 0) {
            lz_text text = {0};
            lz_outing_write_scenario(outing, &text);
            fputs(lz_text_string(&text), stdout);
            LZ_FREE(&text);
        }
    }
    lz_reporter_close(&reporter);
    lz_outing_destroy(&outing);
    return lz_command_report(&diags) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static bool check_modes(const lz_arguments *arguments)
{
    static const char *const of_replay[] = {"as-scenario", "trace"};
    bool replays = lz_flag_text(arguments, "replay") != NULL;
    for (size_t i = 0; !replays && i < LZ_COUNT(of_replay); i++) {
        if (lz_flag_text(arguments, of_replay[i]) != NULL) {
            lz_command_error("--%s goes with --replay SEED", of_replay[i]);
            return false;
        }
    }
    if (replays + (lz_flag_text(arguments, "find") != NULL) +
            (lz_flag_text(arguments, "json") != NULL) >
        1) {
        lz_command_error("give only one of --replay, --find and --json");
        return false;
    }
    return true;
}

static bool read_options(const lz_arguments *arguments, const lz_config *config, options *given)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    *given = (options){DEFAULT_RUNS, DEFAULT_SECONDS * config->rate, DEFAULT_TOP,
                       cores > 1 ? (uint64_t)cores : 1};
    return check_modes(arguments) && lz_flag_number(arguments, "runs", 1, RUNS_MAX, &given->runs) &&
           lz_flag_number(arguments, "ticks", 1, TICKS_MAX, &given->ticks) &&
           lz_flag_number(arguments, "top", 0, RUNS_MAX, &given->top) &&
           lz_flag_number(arguments, "workers", 1, LZ_WORKERS_MAX, &given->threads) &&
           lz_flag_number(arguments, "replay", 0, UINT64_MAX, &given->replay);
}

static lz_exit run(const lz_arguments *arguments)
{
    lz_config config;
    lz_play play = {0};
    options given;
    lz_exit status = LZ_EXIT_BAD_INPUT;
    if (lz_configure(arguments, arguments->operands.items[0], &config) &&
        read_options(arguments, &config, &given)) {
        lz_diags diags = {0};
        lz_config_load(&config, &play, &diags);
        if (lz_command_report(&diags)) {
            lz_territory territory = lz_territory_make(&play, (uint32_t)given.ticks);
            status = lz_flag_text(arguments, "replay") != NULL
                         ? replay(arguments, &territory, given.replay)
                         : explore(arguments, &territory, &given);
            lz_territory_free(&territory);
        }
    }
    lz_play_free(&play);
    lz_config_free(&config);
    return status;
}

static const lz_flag flags[] = {
    {"runs", "N", "How many random players to try (default 10000, or as many as 30 seconds allow)"},
    {"ticks", "N", "The most that one run lasts (default: ten minutes' worth)"},
    {"top", "N", "List this many findings of each kind (default 10)"},
    {"json", NULL, "Print every finding as JSON"},
    {"find", "NAME", "Stop at the first run that uses this action, ending, or rule at FILE:LINE"},
    {"replay", "SEED", "Narrate the one run that has this seed"},
    {"as-scenario", NULL, "With --replay: print what its player did, as a scenario"},
    {"trace", "FILE", "With --replay: write every event to this file as JSON Lines"},
    {"workers", "N", "Threads to use (default: one for each core)"},
    LZ_STORY_FLAGS,
    {0},
};

const lz_command lz_command_explore = {
    .name = "explore",
    .operands = "CONFIG",
    .summary = "Let random players loose on a story, and report what comes of it",
    .example = "lazzi explore guild --runs 100",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
