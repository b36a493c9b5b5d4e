#include "planner/task.h"

#include "base/words.h"

#include <assert.h>

uint32_t lz_task_add_object(lz_task *task, const char *name)
{
    LZ_PUSH(&task->objects, name);
    return task->objects.count - 1;
}

uint32_t lz_task_add_type(lz_task *task)
{
    LZ_PUSH(&task->types, (lz_task_type){0});
    return task->types.count - 1;
}

uint32_t lz_task_add_relation(lz_task *task, lz_task_relation relation)
{
    assert(relation.arity <= LZ_TASK_MAX_ARITY);
    LZ_PUSH(&task->relations, relation);
    return task->relations.count - 1;
}

bool lz_task_add_member(lz_task *task, uint32_t type, uint32_t object)
{
    if (lz_task_is_member(task, type, object)) {
        return false;
    }
    lz_task_type *set = &task->types.items[type];
    if (object / 32 >= set->bits.count) {
        LZ_RESIZE(&set->bits, object / 32 + 1);
    }
    set->bits.items[object / 32] |= 1U << object % 32;
    LZ_PUSH(&set->members, object);
    return true;
}

uint32_t lz_task_add_variable(lz_task *task, uint32_t type)
{
    LZ_PUSH(&task->variable_types, type);
    return (task->variable_types.count - 1) | LZ_TASK_VARIABLE;
}

void lz_task_add_schema(lz_task *task, lz_task_schema schema)
{
    schema.effects =
        lz_arena_copy(&task->arena, schema.effects, schema.effect_count * sizeof *schema.effects);
    schema.readings.items = lz_arena_copy(&task->arena, schema.readings.items,
                                          schema.readings.count * sizeof *schema.readings.items);
    for (uint32_t i = 0; i < schema.effect_count; i++) {
        if (schema.effects[i].target != NULL) {
            lz_task_relation *changed = &task->relations.items[schema.effects[i].target->relation];
            changed->is_changed = true;
            changed->is_derived |= schema.kind == LZ_SCHEMA_AXIOM;
        }
    }
    LZ_PUSH(&task->schemas, schema);
}

void lz_task_free(lz_task *task)
{
    for (uint32_t i = 0; i < task->types.count; i++) {
        LZ_FREE(&task->types.items[i].members);
        LZ_FREE(&task->types.items[i].bits);
    }
    LZ_FREE(&task->objects);
    LZ_FREE(&task->types);
    LZ_FREE(&task->variable_types);
    LZ_FREE(&task->relations);
    LZ_FREE(&task->schemas);
    lz_arena_free(&task->arena);
    task->goal = NULL;
}

void lz_task_start_add(lz_task_start *start, const lz_task *task, uint32_t relation,
                       const uint32_t *objects, lz_amount value)
{
    LZ_PUSH(&start->facts, (lz_task_fact){relation, start->objects.count, value});
    LZ_RESERVE(&start->objects, 1);
    lz_words_append(&start->objects, objects, task->relations.items[relation].arity);
}

void lz_task_start_free(lz_task_start *start)
{
    LZ_FREE(&start->facts);
    LZ_FREE(&start->objects);
}
