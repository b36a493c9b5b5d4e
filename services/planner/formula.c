// Builds the conditions and numeric expressions of a task.
#include "base/words.h"
#include "planner/task.h"

static const lz_formula *keep(lz_task *task, lz_formula formula)
{
    return lz_arena_copy(&task->arena, &formula, sizeof formula);
}

static lz_task_terms keep_terms(lz_task *task, const uint32_t *terms, uint32_t count)
{
    return (lz_task_terms){lz_arena_copy(&task->arena, terms, count * sizeof *terms), count};
}

static lz_formulas keep_parts(lz_task *task, const lz_formula *const *parts, uint32_t count)
{
    return (lz_formulas){lz_arena_copy(&task->arena, parts, count * sizeof *parts), count};
}

const lz_formula *lz_formula_atom(lz_task *task, uint32_t relation, const uint32_t *terms)
{
    const lz_task_relation *declared = &task->relations.items[relation];
    return keep(task, (lz_formula){
                          .kind = declared->is_function ? LZ_FORMULA_VALUE : LZ_FORMULA_ATOM,
                          .relation = relation,
                          .terms = keep_terms(task, terms, declared->arity),
                      });
}

const lz_formula *lz_formula_same(lz_task *task, uint32_t left, uint32_t right)
{
    uint32_t terms[] = {left, right};
    return keep(task, (lz_formula){.kind = LZ_FORMULA_SAME, .terms = keep_terms(task, terms, 2)});
}

const lz_formula *lz_formula_number(lz_task *task, lz_amount number)
{
    return keep(task, (lz_formula){.kind = LZ_FORMULA_NUMBER, .number = number});
}

const lz_formula *lz_formula_not(lz_task *task, const lz_formula *formula)
{
    if (formula->kind == LZ_FORMULA_NOT) {
        return formula->parts.items[0];
    }
    return keep(task, (lz_formula){.kind = LZ_FORMULA_NOT, .parts = keep_parts(task, &formula, 1)});
}

const lz_formula *lz_formula_group(lz_task *task, lz_formula_kind kind, lz_formulas parts)
{
    if (parts.count == 1) {
        return parts.items[0];
    }
    return keep(task,
                (lz_formula){.kind = kind, .parts = keep_parts(task, parts.items, parts.count)});
}

const lz_formula *lz_formula_pair(lz_task *task, lz_formula_kind kind, const lz_formula *left,
                                  const lz_formula *right)
{
    const lz_formula *parts[] = {left, right};
    return keep(task, (lz_formula){.kind = kind, .parts = keep_parts(task, parts, 2)});
}

typedef struct splitter {
    lz_task *task;
    const lz_formula *guards[LZ_TASK_MAX_GUARDS];
    uint32_t guard_count;
    lz_formula_list rest;
    lz_ids *variables; // If not NULL, inner `exists` are merged in, and add their variables here.
} splitter;

static void split(splitter *into, const lz_formula *formula, bool positive);

static void split_all(splitter *into, lz_formulas parts, bool positive)
{
    for (uint32_t i = 0; i < parts.count; i++) {
        split(into, parts.items[i], positive);
    }
}

static void split(splitter *into, const lz_formula *formula, bool positive)
{
    if (formula->kind == LZ_FORMULA_NOT) {
        split_all(into, formula->parts, !positive);
    } else if (formula->kind == (positive ? LZ_FORMULA_AND : LZ_FORMULA_OR)) {
        split_all(into, formula->parts, positive);
    } else if (!positive) {
        LZ_PUSH(&into->rest, lz_formula_not(into->task, formula));
    } else if (formula->kind == LZ_FORMULA_ATOM && into->guard_count < LZ_TASK_MAX_GUARDS) {
        into->guards[into->guard_count++] = formula;
    } else if (formula->kind == LZ_FORMULA_EXISTS && into->variables != NULL) {
        const lz_task_pattern *inner = formula->pattern;
        lz_words_append(into->variables, inner->variables.items, inner->variables.count);
        split_all(into, inner->guards, true);
        split_all(into, inner->rest, true);
    } else {
        LZ_PUSH(&into->rest, formula);
    }
}

static const lz_task_pattern *finish_pattern(splitter *parts, lz_task_terms variables)
{
    lz_task_pattern *pattern = LZ_NEW(&parts->task->arena, lz_task_pattern, 1);
    pattern->variables = keep_terms(parts->task, variables.items, variables.count);
    pattern->guards = keep_parts(parts->task, parts->guards, parts->guard_count);
    pattern->rest = keep_parts(parts->task, parts->rest.items, parts->rest.count);
    LZ_FREE(&parts->rest);
    return pattern;
}

const lz_task_pattern *lz_formula_pattern(lz_task *task, lz_task_terms variables,
                                          const lz_formula *condition)
{
    splitter parts = {.task = task};
    if (condition != NULL) {
        split(&parts, condition, true);
    }
    return finish_pattern(&parts, variables);
}

const lz_formula *lz_formula_exists(lz_task *task, lz_task_terms variables, const lz_formula *body)
{
    lz_ids merged = {0};
    lz_words_append(&merged, variables.items, variables.count);
    // Only a quantifier that is the whole body is merged: two side by side would multiply.
    splitter parts = {.task = task, .variables = body->kind == LZ_FORMULA_EXISTS ? &merged : NULL};
    split(&parts, body, true);
    const lz_task_pattern *pattern =
        finish_pattern(&parts, (lz_task_terms){merged.items, merged.count});
    LZ_FREE(&merged);
    return keep(task, (lz_formula){.kind = LZ_FORMULA_EXISTS, .pattern = pattern});
}

const lz_formula *lz_formula_forall(lz_task *task, lz_task_terms variables, const lz_formula *body)
{
    return lz_formula_not(task, lz_formula_exists(task, variables, lz_formula_not(task, body)));
}

lz_formula_kind lz_formula_opposite(lz_formula_kind comparison)
{
    switch (comparison) {
    case LZ_FORMULA_LESS:
        return LZ_FORMULA_AT_LEAST;
    case LZ_FORMULA_AT_MOST:
        return LZ_FORMULA_GREATER;
    case LZ_FORMULA_EQUAL:
        return LZ_FORMULA_UNEQUAL;
    case LZ_FORMULA_UNEQUAL:
        return LZ_FORMULA_EQUAL;
    case LZ_FORMULA_AT_LEAST:
        return LZ_FORMULA_LESS;
    default:
        return LZ_FORMULA_AT_MOST;
    }
}

lz_amount lz_formula_calculate(lz_formula_kind kind, lz_amount left, lz_amount right)
{
    switch (kind) {
    case LZ_FORMULA_ADD:
        return lz_amount_add(left, right);
    case LZ_FORMULA_SUBTRACT:
        return lz_amount_subtract(left, right);
    case LZ_FORMULA_MULTIPLY:
        return lz_amount_multiply(left, right);
    default:
        return lz_amount_divide(left, right);
    }
}

bool lz_formula_compare(lz_formula_kind comparison, lz_amount difference)
{
    if (difference == LZ_AMOUNT_UNDEFINED) {
        return false;
    }
    switch (comparison) {
    case LZ_FORMULA_LESS:
        return difference < 0;
    case LZ_FORMULA_AT_MOST:
        return difference <= 0;
    case LZ_FORMULA_EQUAL:
        return difference == 0;
    case LZ_FORMULA_UNEQUAL:
        return difference != 0;
    case LZ_FORMULA_AT_LEAST:
        return difference >= 0;
    default:
        return difference > 0;
    }
}
