// A DeLP program. The heads of its first rules are the queries.
#include "argument/report.h"
#include "fuzz.h"

enum {
    QUERIES = 3,
    BUDGET = 20000
};

static void ask(lz_delp_program *program, const char *text)
{
    lz_diags diags = {0};
    lz_delp_query query;
    if (lz_delp_program_query(program, 1, text, &query, &diags)) {
        lz_arena arena = {0};
        lz_text out = {0};
        lz_delp_case given = lz_delp_program_case(program, BUDGET);
        lz_delp_solver *solver = lz_delp_solver_create();
        lz_delp_load(solver, &given);
        lz_delp_report report = lz_delp_report_on(solver, &query, text, true, &arena);
        if (report.answer == LZ_DELP_CONTRADICTORY) {
            lz_delp_report_clash(solver, &diags);
        } else {
            lz_delp_write_text(&report, 1, &out);
            lz_delp_write_json(&report, 1, &out);
            lz_delp_write_dot(&report, 1, &out);
        }
        lz_delp_solver_destroy(&solver);
        lz_arena_free(&arena);
        LZ_FREE(&out);
    }
    lz_fuzz_settle(&diags);
}

static bool run(const char *bytes, size_t length)
{
    lz_diags diags = {0};
    lz_source *source = lz_source_create("fuzz.delp", bytes, length, &diags);
    lz_delp_program *program = source != NULL ? lz_delp_program_read(source, &diags) : NULL;
    for (uint32_t i = 0, asked = 0;
         program != NULL && i < source->line_starts.count && asked < QUERIES; i++) {
        const char *line = source->text + source->line_starts.items[i];
        size_t head = strcspn(line, "<-\n");
        if (line[head] == '<' || line[head] == '-') {
            char *query = lz_copy_bytes(line, head);
            ask(program, query);
            free(query);
            asked++;
        }
    }
    lz_delp_program_destroy(&program);
    lz_source_destroy(&source);
    return lz_fuzz_settle(&diags);
}

static void seed(lz_sower *sow)
{
    static const char everything[] =
        "flies(X) -< bird(X), not odd(X).\n~flies(X) -< penguin(X), age(X, N), N > 2.5, X \\= b.\n"
        "bird(X) <- penguin(X).\npenguin(a). penguin(b). age(a, 3). odd(b) -< true.\n";
    sow(everything, strlen(everything));
    lz_fuzz_sow_files(sow, "tests/services/argument/*/*.delp");
    lz_fuzz_sow_examples(sow, "text");
}

const lz_fuzz_target lz_fuzz_delp = {"delp", run, seed};
