#include "planner/pddl/pddl.h"

enum {
    LONGEST_FORMULA = 400 // Bytes, after which the parts that are left become "...".
};

static void write_call(const lz_task *task, const char *name, const uint32_t *objects,
                       uint32_t count, lz_text *out)
{
    lz_text_add(out, "(");
    lz_text_add(out, name);
    for (uint32_t i = 0; i < count; i++) {
        lz_text_add(out, " ");
        lz_text_add(out, objects[i] != LZ_NONE ? task->objects.items[objects[i]] : "?");
    }
    lz_text_add(out, ")");
}

void lz_pddl_write_step(const lz_task *task, const lz_solution_step *step, lz_text *out)
{
    const lz_task_schema *schema = &task->schemas.items[step->schema];
    write_call(task, schema->name, step->objects, schema->needs->variables.count, out);
}

void lz_pddl_write_link(const lz_task *task, const lz_solution_link *link, lz_text *out)
{
    const lz_task_relation *relation = &task->relations.items[link->relation];
    lz_text_add(out, link->negated ? "(not " : "");
    write_call(task, relation->name, link->objects, relation->arity, out);
    lz_text_add(out, link->negated ? ")" : "");
}

typedef struct writer {
    const lz_task *task;
    const uint32_t *bindings;
    lz_text *out;
    uint32_t limit;
} writer;

static void write_formula(const writer *write, const lz_formula *formula);

static void write_parts(const writer *write, lz_formulas parts)
{
    for (uint32_t i = 0; i < parts.count; i++) {
        if (write->out->count > write->limit) {
            lz_text_add(write->out, " ...");
            return;
        }
        lz_text_add(write->out, " ");
        write_formula(write, parts.items[i]);
    }
}

static void write_formula(const writer *write, const lz_formula *formula)
{
    static const char *const heads[] = {
        [LZ_FORMULA_NOT] = "not",       [LZ_FORMULA_AND] = "and",    [LZ_FORMULA_OR] = "or",
        [LZ_FORMULA_EXISTS] = "exists", [LZ_FORMULA_LESS] = "<",     [LZ_FORMULA_AT_MOST] = "<=",
        [LZ_FORMULA_EQUAL] = "=",       [LZ_FORMULA_UNEQUAL] = "!=", [LZ_FORMULA_AT_LEAST] = ">=",
        [LZ_FORMULA_GREATER] = ">",     [LZ_FORMULA_ADD] = "+",      [LZ_FORMULA_SUBTRACT] = "-",
        [LZ_FORMULA_MULTIPLY] = "*",    [LZ_FORMULA_DIVIDE] = "/",
    };
    if (formula->kind == LZ_FORMULA_NUMBER) {
        lz_amount_format(formula->number, write->out);
    } else if (heads[formula->kind] == NULL) {
        uint32_t objects[LZ_TASK_MAX_ARITY];
        for (uint32_t i = 0; i < formula->terms.count; i++) {
            objects[i] = lz_task_resolve(write->bindings, formula->terms.items[i]);
        }
        const char *name = formula->kind == LZ_FORMULA_SAME
                               ? "="
                               : write->task->relations.items[formula->relation].name;
        write_call(write->task, name, objects, formula->terms.count, write->out);
    } else {
        lz_text_printf(write->out, "(%s", heads[formula->kind]);
        if (formula->kind == LZ_FORMULA_EXISTS) {
            write_parts(write, formula->pattern->guards);
        }
        write_parts(write,
                    formula->kind == LZ_FORMULA_EXISTS ? formula->pattern->rest : formula->parts);
        lz_text_add(write->out, ")");
    }
}

static void write_need(const void *task, const lz_solution_need *need, lz_text *out)
{
    lz_text_add(out, need->negated ? "(not " : "");
    write_formula(&(writer){task, need->bindings, out, out->count + LONGEST_FORMULA},
                  need->formula);
    lz_text_add(out, need->negated ? ")" : "");
}

void lz_pddl_write_obstacle(const lz_task *task, const lz_solution *solution, lz_text *out)
{
    lz_solution_write_obstacle(task, solution, write_need, task, out);
}
