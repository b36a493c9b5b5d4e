// Times the DeLP solver with no cache: each query starts from the indexed facts and the rules.
// Usage: bench_argument [FILE QUERY]...
#include "argument/program.h"
#include "measure.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    SAMPLES = 15
};

static const double SAMPLE_SECONDS = 0.01;

static const char SUSPECT_RULES[] =
    "friend(A, B) <- member(A, G), member(B, G).\n"
    "threat(P) -< seen_at(P, Place), secret(Place).\n"
    "~threat(P) -< helped(P, A), friend(guard, A).\n"
    "arrest(P) -< threat(P), armed(P).\n"
    "~arrest(P) -< true.\n"
    "member(guard, watch). member(sergeant, watch). secret(vault).\n";

typedef struct trial {
    lz_delp_solver *solver;
    lz_delp_case given;
    lz_delp_query query;
    bool reloads;
} trial;

static double seconds_for(const trial *run, uint64_t repeats)
{
    double start = lz_cpu_seconds();
    for (uint64_t i = 0; i < repeats; i++) {
        if (run->reloads) {
            lz_delp_load(run->solver, &run->given);
        }
        lz_delp_ask(run->solver, &run->query.literal);
    }
    return lz_cpu_seconds() - start;
}

static double median_microseconds(const trial *run)
{
    uint64_t repeats = 1;
    while (seconds_for(run, repeats) < SAMPLE_SECONDS) {
        repeats *= 2;
    }
    double samples[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        samples[i] = seconds_for(run, repeats) * 1e6 / (double)repeats;
    }
    return lz_quantile(samples, SAMPLES, 0.5);
}

static void time_query(trial *run, const char *name, const char *query)
{
    run->solver = lz_delp_solver_create();
    lz_delp_load(run->solver, &run->given);
    lz_delp_answer answer = lz_delp_ask(run->solver, &run->query.literal);
    uint64_t steps = lz_delp_steps(run->solver);
    double asking = median_microseconds(run);
    run->reloads = true;
    printf("%9.2f %11.2f %7" PRIu64 "  %-9s  %s  %s\n", asking, median_microseconds(run), steps,
           lz_delp_answer_name(answer), name, query);
    lz_delp_solver_destroy(&run->solver);
}

// Takes the source, which may be NULL.
static void measure(lz_source *source, const char *query, lz_diags *diags)
{
    lz_delp_program *program = source != NULL ? lz_delp_program_read(source, diags) : NULL;
    trial run = {0};
    if (program != NULL && lz_delp_program_query(program, 1, query, &run.query, diags)) {
        const char *slash = strrchr(source->name, '/');
        run.given = lz_delp_program_case(program, LZ_DELP_DEFAULT_BUDGET);
        if (run.query.has_variables) {
            lz_diags_error(diags, (lz_span){0}, "'%s' has a variable; name a constant", query);
        } else {
            time_query(&run, slash != NULL ? slash + 1 : source->name, query);
        }
    }
    lz_delp_program_destroy(&program);
    lz_source_destroy(&source);
}

static lz_source *suspects(uint32_t count, lz_diags *diags)
{
    lz_text text = {0};
    lz_text_add(&text, SUSPECT_RULES);
    for (uint32_t i = 0; i < count; i++) {
        lz_text_printf(&text, "seen_at(p%u, vault). helped(p%u, sergeant). armed(p%u).\n", i, i, i);
    }
    char name[32];
    snprintf(name, sizeof name, "%u suspects", count);
    lz_source *source = lz_source_create(name, text.items, text.count, diags);
    LZ_FREE(&text);
    return source;
}

int main(int count, char **words)
{
    if (count % 2 == 0) {
        fputs("usage: bench_argument [FILE QUERY]...\n", stderr);
        return 2;
    }
    lz_diags diags = {0};
    puts(" query us  + load, us   steps  answer     program and query");
    for (int i = 1; i < count; i += 2) {
        measure(lz_source_read(words[i], (lz_span){0}, &diags), words[i + 1], &diags);
    }
    for (uint32_t size = 10; count == 1 && size <= 10000; size *= 10) {
        measure(suspects(size, &diags), "arrest(p2)", &diags);
    }
    lz_text errors = {0};
    lz_diags_format(&diags, &errors);
    fputs(lz_text_string(&errors), stderr);
    int status = diags.errors > 0 ? 2 : 0;
    LZ_FREE(&errors);
    lz_diags_free(&diags);
    return status;
}
