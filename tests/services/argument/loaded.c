#include "loaded.h"

#include <string.h>

static void assert_clean(lz_diags *diags, const char *text)
{
    if (diags->errors > 0) {
        fail_msg("%s in:\n%s", diags->list.items[0].message, text);
    }
    lz_diags_free(diags);
}

loaded load_program(const char *text, uint64_t budget)
{
    lz_diags diags = {0};
    loaded result = {.source = lz_test_source("test.delp", text)};
    result.program = lz_delp_program_read(result.source, &diags);
    assert_clean(&diags, text);
    result.solver = lz_delp_solver_create();
    lz_delp_case given = lz_delp_program_case(result.program, budget);
    result.soundness = lz_delp_load(result.solver, &given);
    return result;
}

void unload_program(loaded *program)
{
    lz_delp_solver_destroy(&program->solver);
    lz_delp_program_destroy(&program->program);
    lz_source_destroy(&program->source);
}

lz_delp_query parse_query(loaded *program, const char *text)
{
    lz_diags diags = {0};
    lz_delp_query query = {0};
    lz_delp_program_query(program->program, 1, text, &query, &diags);
    assert_clean(&diags, text);
    return query;
}

lz_delp_answer ask(loaded *program, const char *query)
{
    lz_delp_query parsed = parse_query(program, query);
    return lz_delp_ask(program->solver, &parsed.literal);
}

void assert_answer(const char *text, const char *query, const char *expected)
{
    loaded program = load_program(text, LZ_DELP_DEFAULT_BUDGET);
    lz_delp_query parsed = parse_query(&program, query);
    lz_arena arena = {0};
    lz_text line = {0};
    lz_delp_report report = lz_delp_report_on(program.solver, &parsed, query, false, &arena);
    lz_delp_write_text(&report, 1, &line);
    line.count--;
    if (strcmp(lz_text_string(&line), expected) != 0) {
        fail_msg("%s gave %s, not %s, in:\n%.2000s", query, line.items, expected, text);
    }
    LZ_FREE(&line);
    lz_arena_free(&arena);
    unload_program(&program);
}
