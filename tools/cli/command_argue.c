#include "argument/report.h"
#include "commands.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef void (*report_writer)(const lz_delp_report *reports, uint32_t count, lz_text *out);

typedef struct session {
    const char *const *texts;
    uint32_t count;
    uint64_t budget;
    uint64_t repeats;
    bool explain;
    report_writer write;
    lz_delp_solver *solver;
    lz_arena arena;
    lz_diags diags;
} session;

static bool read_flags(const lz_arguments *arguments, session *run)
{
    if (!lz_flags_apart(arguments, "json", "dot")) {
        return false;
    }
    run->write = lz_flag_text(arguments, "json") != NULL  ? lz_delp_write_json
                 : lz_flag_text(arguments, "dot") != NULL ? lz_delp_write_dot
                                                          : lz_delp_write_text;
    run->explain = run->write != lz_delp_write_text || lz_flag_text(arguments, "explain") != NULL;
    return lz_flag_number(arguments, "budget", 1, INT64_MAX, &run->budget) &&
           lz_flag_number(arguments, "repeat", 1, UINT32_MAX, &run->repeats);
}

static const lz_delp_query *read_queries(session *run, lz_delp_program *program)
{
    lz_delp_query *queries = LZ_NEW(&run->arena, lz_delp_query, run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        lz_delp_program_query(program, i + 1, run->texts[i], &queries[i], &run->diags);
    }
    return queries;
}

static lz_delp_report answer(session *run, const lz_delp_query *query, const char *text)
{
    lz_arena_mark mark = lz_arena_save(&run->arena);
    for (uint64_t i = 1; i < run->repeats; i++) {
        lz_delp_report_on(run->solver, query, text, false, &run->arena);
        lz_arena_restore(&run->arena, mark);
    }
    return lz_delp_report_on(run->solver, query, text, run->explain, &run->arena);
}

static lz_exit answer_all(session *run, const lz_delp_query *queries)
{
    lz_exit status = LZ_EXIT_DONE;
    lz_delp_report *reports = LZ_NEW(&run->arena, lz_delp_report, run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        reports[i] = answer(run, &queries[i], run->texts[i]);
        if (reports[i].answer == LZ_DELP_CONTRADICTORY) {
            lz_delp_report_clash(run->solver, &run->diags);
            return LZ_EXIT_BAD_INPUT;
        }
        if (reports[i].answer == LZ_DELP_OVER_BUDGET) {
            lz_diags_error(&run->diags, (lz_span){0},
                           "'%s' ran past the budget of %" PRIu64 " steps; raise it with --budget",
                           run->texts[i], run->budget);
            status = LZ_EXIT_BUDGET;
        }
    }
    lz_text text = {0};
    run->write(reports, run->count, &text);
    fputs(lz_text_string(&text), stdout);
    LZ_FREE(&text);
    return status;
}

static lz_exit argue_over(session *run, lz_delp_program *program)
{
    const lz_delp_query *queries = read_queries(run, program);
    if (run->diags.errors > 0) {
        return LZ_EXIT_BAD_INPUT;
    }
    lz_delp_case given = lz_delp_program_case(program, run->budget);
    run->solver = lz_delp_solver_create();
    lz_delp_load(run->solver, &given);
    lz_exit status = answer_all(run, queries);
    lz_delp_solver_destroy(&run->solver);
    return status;
}

static lz_exit argue(const lz_arguments *arguments)
{
    session run = {.texts = arguments->operands.items + 1,
                   .count = arguments->operands.count - 1,
                   .budget = LZ_DELP_DEFAULT_BUDGET,
                   .repeats = 1};
    if (!read_flags(arguments, &run)) {
        return LZ_EXIT_BAD_INPUT;
    }
    lz_source *source = lz_source_read(arguments->operands.items[0], (lz_span){0}, &run.diags);
    lz_delp_program *program = source != NULL ? lz_delp_program_read(source, &run.diags) : NULL;
    lz_exit status = program != NULL ? argue_over(&run, program) : LZ_EXIT_BAD_INPUT;
    lz_command_report(&run.diags);
    lz_delp_program_destroy(&program);
    lz_source_destroy(&source);
    lz_arena_free(&run.arena);
    return status;
}

static const lz_flag flags[] = {
    {"explain", NULL, "Show the arguments for and against, and why each won or lost"},
    {"json", NULL, "Print the explanation as JSON"},
    {"dot", NULL, "Print the explanation for Graphviz"},
    {"budget", "STEPS", "Give up on a query after this many steps (default 50000000)"},
    {"repeat", "N", "Solve each query N times with no cache, for timing"},
    {0},
};

const lz_command lz_command_argue = {
    .name = "argue",
    .operands = "FILE QUERY...",
    .summary = "Answer queries about a defeasible logic program",
    .setup = "echo 'has_pass(ada). armed(ada). admit(X) -< has_pass(X).' > guard.delp\n"
             "echo '~admit(X) -< has_pass(X), armed(X).' >> guard.delp",
    .example = "lazzi argue guard.delp 'admit(ada)' --explain",
    .least_operands = 2,
    .most_operands = UINT32_MAX,
    .flags = flags,
    .run = argue,
};
