// `lazzi abl`: runs ABL with no story, in one troupe whose acts take no time.
#include "commands.h"
#include "tactics/troupe.h"

#include <stdio.h>
#include <string.h>

enum {
    TICKS_PER_SECOND = 10,
    STEPS_PER_TICK = 100000,
};

typedef struct rehearsal {
    const lz_abl_library *library;
    lz_troupe *troupe;
    bool quiet;
    bool names_performer;
    bool *fails;   // By act.
    lz_words mail; // Each letter is its sender, its addressee and its words.
    lz_text line;
} rehearsal;

static lz_abl_status on_act(void *context, const lz_abl_call *call, uint32_t ticket)
{
    (void)ticket;
    rehearsal *run = context;
    if (!run->quiet) {
        run->line.count = 0;
        if (run->names_performer) {
            lz_text_printf(&run->line, "%s: ", lz_abl_entity_name(run->library, call->character));
        }
        lz_text_add(&run->line, lz_abl_act_name(run->library, call->number));
        for (uint32_t i = 0; i < call->count; i++) {
            lz_text_add(&run->line, " ");
            lz_troupe_write_value(run->troupe, call->arguments[i], &run->line);
        }
        puts(lz_text_string(&run->line));
    }
    return run->fails[call->number] ? LZ_ABL_FAILED : LZ_ABL_SUCCEEDED;
}

static void on_send(void *context, uint32_t from, uint32_t to, const lz_words *letter)
{
    rehearsal *run = context;
    lz_words_put(&run->mail, from);
    lz_words_put(&run->mail, to);
    lz_words_put_ids(&run->mail, letter);
}

static void on_print(void *context, uint32_t character, const char *text)
{
    (void)character;
    const rehearsal *run = context;
    if (!run->quiet) {
        fputs(text, stdout);
    }
}

static void on_report(void *context, uint32_t character, bool is_error, lz_span span,
                      const char *message)
{
    (void)character;
    const rehearsal *run = context;
    lz_diags diags = {0};
    if (is_error) {
        lz_diags_error(&diags, span, "%s", message);
    } else if (!run->quiet) {
        lz_diags_warning(&diags, span, "%s", message);
    }
    fflush(stdout);
    lz_command_report(&diags);
}

static void deliver_mail(rehearsal *run)
{
    lz_words batch = run->mail;
    run->mail = (lz_words){0};
    for (lz_reader reader = lz_reader_over(batch.items, batch.count); reader.left > 0;) {
        uint32_t from = lz_read(&reader);
        uint32_t to = lz_read(&reader);
        lz_troupe_deliver(run->troupe, from, to, lz_read_slice(&reader, lz_read(&reader)));
    }
    LZ_FREE(&batch);
}

static void rehearse(rehearsal *run, uint64_t most_steps)
{
    for (uint32_t entity = 0; entity < lz_abl_entity_count(run->library); entity++) {
        lz_troupe_add(run->troupe, entity, entity, true);
    }
    // A tick with no step in it counts as one, or a test that watches the clock would escape.
    uint64_t empty_ticks = 0;
    uint64_t steps = 0;
    for (uint32_t tick = 0;
         tick != LZ_NONE && steps + empty_ticks < most_steps && !ferror(stdout);) {
        lz_troupe_begin(run->troupe, tick);
        deliver_mail(run);
        uint32_t next = lz_troupe_run(run->troupe, most_steps - empty_ticks);
        tick = run->mail.count > 0 ? tick + 1 : next;
        empty_ticks += lz_troupe_count(run->troupe).steps == steps;
        steps = lz_troupe_count(run->troupe).steps;
        fflush(stdout); // A program that never goes idle ends by a signal.
    }
}

static void print_trees(const rehearsal *run)
{
    lz_text trees = {0};
    for (uint32_t entity = 0; entity < lz_abl_entity_count(run->library); entity++) {
        lz_troupe_write_tree(run->troupe, entity, &trees);
    }
    fputs(lz_text_string(&trees), stdout);
    LZ_FREE(&trees);
}

static bool *find_failing_acts(const lz_arguments *arguments, const lz_abl_library *library)
{
    bool *fails = lz_alloc(lz_abl_act_count(library) + 1, sizeof *fails);
    for (uint32_t i = 0; i < arguments->flags.count; i++) {
        const lz_given_flag *flag = &arguments->flags.items[i];
        uint32_t act = 0;
        if (strcmp(flag->name, "fail") != 0) {
            continue;
        }
        while (act < lz_abl_act_count(library) &&
               strcmp(flag->value, lz_abl_act_name(library, act)) != 0) {
            act++;
        }
        if (act == lz_abl_act_count(library)) {
            lz_diags diags = {0};
            lz_diags_warning(&diags, (lz_span){0}, "--fail names '%s', which is not an act",
                             flag->value);
            lz_command_report(&diags);
        }
        fails[act] = true;
    }
    return fails;
}

static lz_abl_library *compile_files(const lz_arguments *arguments)
{
    lz_diags diags = {0};
    uint32_t count = arguments->operands.count;
    lz_source **sources = lz_alloc(count, sizeof *sources);
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = lz_source_read(arguments->operands.items[i], (lz_span){0}, &diags);
    }
    lz_abl_library *library =
        diags.errors == 0 ? lz_abl_compile((const lz_source *const *)sources, count, NULL, &diags)
                          : NULL;
    if (library != NULL && !lz_abl_has_initial_tree(library)) {
        lz_diags_warning(&diags, (lz_span){sources[0]},
                         "there is nothing to run; add 'initial_tree { ... }' with some steps");
    }
    lz_command_report(&diags);
    for (uint32_t i = 0; i < count; i++) {
        lz_source_destroy(&sources[i]);
    }
    free(sources);
    return library;
}

static lz_exit run_abl(const lz_arguments *arguments)
{
    uint64_t most_steps = UINT64_MAX;
    uint64_t seed = 1;
    if (!lz_flag_number(arguments, "steps", 0, UINT64_MAX, &most_steps) ||
        !lz_flag_number(arguments, "seed", 0, UINT64_MAX, &seed)) {
        return LZ_EXIT_BAD_INPUT;
    }
    lz_abl_library *library = compile_files(arguments);
    if (library == NULL) {
        return LZ_EXIT_BAD_INPUT;
    }
    rehearsal run = {.library = library,
                     .quiet = lz_flag_text(arguments, "quiet") != NULL,
                     .names_performer = lz_flag_text(arguments, "names") != NULL,
                     .fails = find_failing_acts(arguments, library)};
    lz_troupe_host host = {&run, on_act, .send = on_send, .print = on_print, .report = on_report};
    run.troupe =
        lz_troupe_create(&(lz_troupe_setup){library, host, seed, TICKS_PER_SECOND, STEPS_PER_TICK});
    rehearse(&run, most_steps);
    if (lz_flag_text(arguments, "tree") != NULL) {
        print_trees(&run);
    }
    lz_troupe_destroy(&run.troupe);
    lz_abl_library_destroy(&library);
    LZ_FREE(&run.mail);
    LZ_FREE(&run.line);
    free(run.fails);
    return LZ_EXIT_DONE;
}

static const lz_flag flags[] = {
    {"fail", "NAME", "Make the acts of this name fail; may be repeated"},
    {"steps", "N", "Stop after N steps"},
    {"seed", "N", "Seed the random choices (default 1)"},
    {"names", NULL, "Start each act's line with the entity that performs it"},
    {"tree", NULL, "Print each entity's goal tree at the end"},
    {"quiet", NULL, "Print no acts"},
    {0},
};

const lz_command lz_command_abl = {
    .name = "abl",
    .operands = "FILE...",
    .summary = "Run ABL programs until they are idle, printing each act",
    .setup = "echo 'register act unlock(); register act knock();' > guard.abl\n"
             "echo 'sequential behavior enter() { specificity 1; act unlock(); }' >> guard.abl\n"
             "echo 'sequential behavior enter() { act knock(); }' >> guard.abl\n"
             "echo 'initial_tree { subgoal enter(); }' >> guard.abl",
    .example = "lazzi abl guard.abl --fail unlock",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .flags = flags,
    .run = run_abl,
};
