// Orders derived relations so that each is worked out after those it depends on.
#include "planner/task.h"

#include <assert.h>

enum {
    USES = 1,
    USES_NEGATION = 2,
};

typedef struct dependencies {
    lz_ids derived;      // The derived relations.
    uint32_t *positions; // For each relation, its place in `derived`, or LZ_NONE.
    uint8_t *uses;       // A square table over `derived`.
} dependencies;

static void note_uses(const dependencies *graph, uint8_t *row, lz_formulas parts, bool positive)
{
    for (uint32_t i = 0; i < parts.count; i++) {
        const lz_formula *part = parts.items[i];
        if (part->kind == LZ_FORMULA_ATOM && graph->positions[part->relation] != LZ_NONE) {
            row[graph->positions[part->relation]] |= positive ? USES : USES | USES_NEGATION;
        } else if (part->kind == LZ_FORMULA_EXISTS) {
            note_uses(graph, row, part->pattern->guards, positive);
            note_uses(graph, row, part->pattern->rest, positive);
        } else if (part->kind >= LZ_FORMULA_NOT && part->kind <= LZ_FORMULA_OR) {
            note_uses(graph, row, part->parts, positive != (part->kind == LZ_FORMULA_NOT));
        }
    }
}

static dependencies find_dependencies(const lz_task *task)
{
    dependencies graph = {.positions = lz_alloc(task->relations.count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < task->relations.count; i++) {
        graph.positions[i] = task->relations.items[i].is_derived ? graph.derived.count : LZ_NONE;
        if (task->relations.items[i].is_derived) {
            LZ_PUSH(&graph.derived, i);
        }
    }
    assert(graph.derived.count <= LZ_TASK_MAX_DERIVED);
    graph.uses = lz_alloc(graph.derived.count * graph.derived.count, 1);
    for (uint32_t i = 0; i < task->schemas.count; i++) {
        const lz_task_schema *schema = &task->schemas.items[i];
        if (schema->kind == LZ_SCHEMA_AXIOM) {
            uint32_t head = graph.positions[schema->effects[0].target->relation];
            uint8_t *row = &graph.uses[head * graph.derived.count];
            note_uses(&graph, row, schema->needs->guards, true);
            note_uses(&graph, row, schema->needs->rest, true);
        }
    }
    return graph;
}

// Warshall's closure, over USES only.
static void close_uses(uint8_t *uses, uint32_t count)
{
    for (uint32_t via = 0; via < count; via++) {
        for (uint32_t from = 0; from < count; from++) {
            for (uint32_t to = 0; uses[from * count + via] != 0 && to < count; to++) {
                uses[from * count + to] |= uses[via * count + to] & USES;
            }
        }
    }
}

uint32_t lz_task_stratify(lz_task *task)
{
    dependencies graph = find_dependencies(task);
    uint32_t count = graph.derived.count;
    close_uses(graph.uses, count);
    uint32_t paradox = LZ_NONE;
    for (uint32_t from = 0; from < count; from++) {
        // A relation reaches more relations than any that it depends on, outside its own cycle.
        lz_task_relation *relation = &task->relations.items[graph.derived.items[from]];
        relation->is_recursive = graph.uses[from * count + from] != 0;
        relation->stratum = 0;
        for (uint32_t to = 0; to < count; to++) {
            uint8_t use = graph.uses[from * count + to];
            relation->stratum += to != from && use != 0;
            if ((use & USES_NEGATION) != 0 && graph.uses[to * count + from] != 0) {
                paradox = graph.derived.items[from];
            }
        }
    }
    LZ_FREE(&graph.derived);
    free(graph.positions);
    free(graph.uses);
    return paradox;
}
