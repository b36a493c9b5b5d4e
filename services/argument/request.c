#include "argument/request.h"

#include "argument/report.h"
#include "wire/reply.h"

#include <string.h>

typedef struct hearing {
    const json_t *texts;
    uint32_t count;
    bool explain;
    lz_delp_solver *solver;
    lz_arena arena;
    lz_diags diags;
} hearing;

static bool is_list_of_queries(const json_t *texts)
{
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const json_t *text = json_array_get(texts, i);
        if (!json_is_string(text) || strlen(json_string_value(text)) != json_string_length(text)) {
            return false;
        }
    }
    return json_is_array(texts) && json_array_size(texts) <= LZ_DELP_MAX_QUERIES;
}

static const char *query_text(const hearing *run, uint32_t index)
{
    return json_string_value(json_array_get(run->texts, index));
}

static json_t *instances_to_json(const lz_delp_report *report)
{
    json_t *instances = json_array();
    for (uint32_t i = 0; i < report->instance_count; i++) {
        json_array_append_new(instances, json_string(report->instances[i].query));
    }
    return instances;
}

static json_t *reply_with(const hearing *run, const lz_delp_report *reports)
{
    json_t *answers = json_array();
    json_t *instances = json_array();
    bool any_listing = false;
    for (uint32_t i = 0; i < run->count; i++) {
        json_array_append_new(answers, json_string(lz_delp_answer_name(reports[i].answer)));
        json_array_append_new(instances, instances_to_json(&reports[i]));
        any_listing = any_listing || reports[i].is_listing;
    }
    json_t *reply = lz_reply_ok();
    json_object_set_new(reply, "answers", answers);
    if (any_listing) {
        json_object_set(reply, "instances", instances);
    }
    json_decref(instances);
    if (run->explain) {
        json_object_set_new(reply, "explanations", lz_delp_reports_to_json(reports, run->count));
    }
    return reply;
}

static json_t *refuse_over_budget(const char *what)
{
    return lz_reply_error("budget",
                          "%s ran past the request's budget of %d steps; ask less at once, or use "
                          "'lazzi argue --budget'",
                          what, LZ_DELP_DEFAULT_BUDGET);
}

// The queries share one budget, so that a long list cannot keep a worker for long.
static json_t *answer_queries(hearing *run, const lz_delp_query *queries)
{
    lz_delp_report *reports = LZ_NEW(&run->arena, lz_delp_report, run->count);
    uint64_t steps = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        if (steps > LZ_DELP_DEFAULT_BUDGET) {
            return refuse_over_budget("the list of queries");
        }
        reports[i] = lz_delp_report_on(run->solver, &queries[i], query_text(run, i), run->explain,
                                       &run->arena);
        steps += reports[i].steps;
        if (reports[i].answer == LZ_DELP_CONTRADICTORY) {
            lz_delp_report_clash(run->solver, &run->diags);
            return lz_reply_diags(&run->diags);
        }
        if (reports[i].answer == LZ_DELP_OVER_BUDGET) {
            return refuse_over_budget(query_text(run, i));
        }
    }
    return reply_with(run, reports);
}

static json_t *hear(hearing *run, lz_delp_program *program)
{
    lz_delp_query *queries = LZ_NEW(&run->arena, lz_delp_query, run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        lz_delp_program_query(program, i + 1, query_text(run, i), &queries[i], &run->diags);
    }
    if (run->diags.errors > 0) {
        return lz_reply_diags(&run->diags);
    }
    lz_delp_case given = lz_delp_program_case(program, LZ_DELP_DEFAULT_BUDGET);
    run->solver = lz_delp_solver_create();
    if (lz_delp_load(run->solver, &given) == LZ_DELP_CONTRADICTORY) {
        lz_delp_report_clash(run->solver, &run->diags);
        return lz_reply_diags(&run->diags);
    }
    return answer_queries(run, queries);
}

json_t *lz_delp_answer_request(const json_t *request)
{
    const json_t *text = json_object_get(request, "program");
    const json_t *explain = json_object_get(request, "explain");
    hearing run = {.texts = json_object_get(request, "queries"), .explain = json_is_true(explain)};
    if (!json_is_string(text)) {
        return lz_reply_error("bad_request", "'program' must be a string of facts and rules");
    }
    if (!is_list_of_queries(run.texts)) {
        return lz_reply_error("bad_request", "'queries' must be a list of at most %d strings",
                              LZ_DELP_MAX_QUERIES);
    }
    if (explain != NULL && !json_is_boolean(explain)) {
        return lz_reply_error("bad_request", "'explain' must be true or false");
    }
    run.count = (uint32_t)json_array_size(run.texts);
    lz_source *source =
        lz_source_create("program", json_string_value(text), json_string_length(text), &run.diags);
    lz_delp_program *program = source != NULL ? lz_delp_program_read(source, &run.diags) : NULL;
    json_t *reply = program != NULL ? hear(&run, program) : lz_reply_diags(&run.diags);
    lz_delp_solver_destroy(&run.solver);
    lz_delp_program_destroy(&program);
    lz_source_destroy(&source);
    lz_arena_free(&run.arena);
    lz_diags_free(&run.diags);
    return reply;
}
