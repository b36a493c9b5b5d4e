// A PDDL domain, a form feed, and a problem. A task that can be read gets a short search.
#include "planner/pddl/pddl.h"

#include "fuzz.h"

#include <glob.h>

enum {
    STEPS = 200000,
    BYTES = 16 << 20
};

static void solve(const lz_pddl *pddl)
{
    lz_plan_options options = {
        .budget = {STEPS, BYTES}, .cheapest_steps = STEPS / 2, .partial_order = true};
    lz_solution solution = lz_task_solve(&pddl->task, &pddl->start, &options);
    lz_text out = {0};
    if (solution.kind == LZ_SOLUTION_NO_PLAN) {
        lz_pddl_write_obstacle(&pddl->task, &solution, &out);
    }
    for (uint32_t i = 0; i < solution.steps.count; i++) {
        lz_pddl_write_step(&pddl->task, &solution.steps.items[i], &out);
    }
    for (uint32_t i = 0; i < solution.links.count; i++) {
        lz_pddl_write_link(&pddl->task, &solution.links.items[i], &out);
    }
    LZ_FREE(&out);
    lz_solution_free(&solution);
}

static bool run(const char *bytes, size_t length)
{
    const char *feed = memchr(bytes, '\f', length);
    size_t first = feed != NULL ? (size_t)(feed - bytes) : length;
    size_t second = first + (feed != NULL);
    lz_diags diags = {0};
    lz_source *domain = lz_source_create("domain.pddl", bytes, first, &diags);
    lz_source *problem = lz_source_create("problem.pddl", bytes + second, length - second, &diags);
    lz_pddl pddl = {0};
    if (domain != NULL && problem != NULL) {
        lz_pddl_read(&pddl, domain, problem, &diags);
    }
    lz_source_destroy(&domain);
    lz_source_destroy(&problem);
    if (diags.errors == 0) {
        solve(&pddl);
    }
    lz_pddl_free(&pddl);
    return lz_fuzz_settle(&diags);
}

static void seed(lz_sower *sow)
{
    static const char everything[] =
        "(define (domain d) (:requirements :adl :fluents :derived-predicates)\n"
        "(:types room - place key) (:constants home - room)\n"
        "(:predicates (at ?p - place) (has ?k - key) (in ?k - key ?p - (either room place)) "
        "(rich))\n"
        "(:functions (fuel) (toll ?p - place) - number (total-cost))\n"
        "(:derived (rich) (forall (?k - key) (has ?k)))\n"
        "(:action go :parameters (?a ?b - place)\n"
        " :precondition (and (at ?a) (not (= ?a ?b)) (>= (fuel) (* 2 (toll ?b)))\n"
        "  (imply (= ?b home) (or (rich) (exists (?k - key) (has ?k)))))\n"
        " :effect (and (not (at ?a)) (at ?b) (decrease (fuel) (/ (toll ?b) 1.5))\n"
        "  (increase (total-cost) (toll ?b)) (forall (?k - key) (when (in ?k ?b) (has ?k)))))\n"
        "(:action fill :effect (scale-up (fuel) 2)))\f"
        "(define (problem p) (:domain d) (:objects a b - place k - key)\n"
        "(:init (at a) (in k b) (= (fuel) 3) (= (toll a) 1) (= (toll b) 2) (= (toll home) 1))\n"
        "(:goal (and (at home) (rich))) (:metric minimize (total-cost)))";
    sow(everything, strlen(everything));
    glob_t found = {0};
    glob(LZ_PROJECT_DIR "/tests/services/planner/everyday/*/*.pddl", 0, NULL, &found);
    for (size_t i = 0; i + 1 < found.gl_pathc; i += 2) {
        lz_text both = {0};
        lz_fuzz_read(found.gl_pathv[i], &both);
        lz_text_add(&both, "\f");
        lz_fuzz_read(found.gl_pathv[i + 1], &both);
        sow(both.items, both.count);
        LZ_FREE(&both);
    }
    globfree(&found);
}

const lz_fuzz_target lz_fuzz_pddl = {"pddl", run, seed};
