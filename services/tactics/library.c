#include "tactics/program.h"

#include <string.h>

static void free_tasks(lz_abl_tasks *tasks)
{
    for (uint32_t i = 0; i < tasks->list.count; i++) {
        LZ_FREE(&tasks->list.items[i].behaviors);
    }
    LZ_FREE(&tasks->list);
    lz_table_free(&tasks->by_name);
}

static void free_parts(lz_abl_library *library)
{
    for (uint32_t i = 0; i < library->sources.count; i++) {
        lz_source_destroy(&library->sources.items[i]);
    }
    for (uint32_t i = 0; i < library->classes.count; i++) {
        LZ_FREE(&library->classes.items[i].fields);
        LZ_FREE(&library->classes.items[i].indexed_slots);
    }
    for (uint32_t i = 0; i < library->predicates.count; i++) {
        LZ_FREE(&library->predicates.items[i].masks);
    }
    for (uint32_t i = 0; i < library->behaviors.count; i++) {
        LZ_FREE(&library->behaviors.items[i]->steps);
        LZ_FREE(&library->behaviors.items[i]->slot_types);
        LZ_FREE(&library->behaviors.items[i]->kinds);
    }
    free_tasks(&library->goals);
    free_tasks(&library->acts);
}

void lz_abl_library_destroy(lz_abl_library **library)
{
    lz_abl_library *doomed = *library;
    if (doomed == NULL) {
        return;
    }
    free_parts(doomed);
    LZ_FREE(&doomed->sources);
    LZ_FREE(&doomed->entities);
    LZ_FREE(&doomed->classes);
    LZ_FREE(&doomed->predicates);
    LZ_FREE(&doomed->behaviors);
    LZ_FREE(&doomed->steps);
    LZ_FREE(&doomed->strings);
    LZ_FREE(&doomed->conflicts);
    LZ_FREE(&doomed->global_types);
    LZ_FREE(&doomed->memories);
    LZ_FREE(&doomed->openings);
    lz_table_free(&doomed->first_conflicts);
    lz_symbols_free(&doomed->names);
    lz_arena_free(&doomed->arena);
    free(doomed);
    *library = NULL;
}

uint32_t lz_abl_entity_count(const lz_abl_library *library)
{
    return library->entities.count;
}

const char *lz_abl_entity_name(const lz_abl_library *library, uint32_t entity)
{
    return lz_symbols_name(&library->names, library->entities.items[entity].name);
}

uint32_t lz_abl_act_count(const lz_abl_library *library)
{
    return library->acts.list.count;
}

const char *lz_abl_act_name(const lz_abl_library *library, uint32_t act)
{
    return library->acts.list.items[act].signature.name;
}

bool lz_abl_tests_predicate(const lz_abl_library *library, uint32_t predicate)
{
    return predicate < library->predicates.count &&
           library->predicates.items[predicate].masks.count > 0;
}

bool lz_abl_has_goal(const lz_abl_library *library, const char *name, const lz_abl_type *types,
                     uint32_t count)
{
    return lz_abl_find_entry(library, (lz_abl_request){name, types, count}) != NULL;
}

bool lz_abl_has_initial_tree(const lz_abl_library *library)
{
    for (uint32_t i = 0; i < library->openings.count; i++) {
        if (library->openings.items[i]->steps.count > 0) {
            return true;
        }
    }
    return false;
}

const char *lz_abl_type_name(const lz_abl_library *library, lz_abl_type type)
{
    static const char *const names[LZ_ABL_WME] = {"null",  "boolean", "int",    "long",
                                                  "float", "double",  "Thing",  "Random",
                                                  "void",  "?",       "String", "List"};
    return type < LZ_ABL_WME
               ? names[type]
               : lz_symbols_name(&library->names, lz_abl_class_of(library, type)->name);
}

bool lz_abl_fits(const lz_abl_library *library, lz_abl_type from, lz_abl_type to)
{
    if (from == LZ_ABL_UNKNOWN || to == LZ_ABL_UNKNOWN) {
        return true;
    }
    if (from == LZ_ABL_NULL) {
        return to == LZ_ABL_NULL || (to > LZ_ABL_DOUBLE && to != LZ_ABL_VOID);
    }
    if (lz_abl_is_number(from)) {
        return lz_abl_is_number(to) && from <= to;
    }
    while (from > LZ_ABL_WME && from != to) {
        from = lz_abl_class_of(library, from)->parent;
    }
    return from == to;
}

static bool takes(const lz_abl_library *library, const lz_abl_task *task, const lz_abl_type *types,
                  bool narrows)
{
    for (uint32_t i = 0; i < task->signature.count; i++) {
        lz_abl_type wanted = task->signature.parameters[i];
        bool numbers = narrows && lz_abl_is_number(types[i]) && lz_abl_is_number(wanted);
        if (!numbers && !lz_abl_fits(library, types[i], wanted)) {
            return false;
        }
    }
    return true;
}

static bool serves(const lz_abl_task *task, const lz_abl_request *request)
{
    if (task->is_joint != request->is_joint || task->signature.count != request->count) {
        return false;
    }
    for (uint32_t i = 0; i < task->behaviors.count; i++) {
        if (lz_abl_belongs(task->behaviors.items[i]->entity, request->entity)) {
            return true;
        }
    }
    return task->behaviors.count == 0;
}

uint32_t lz_abl_find_task(const lz_abl_library *library, const lz_abl_tasks *tasks,
                          const lz_abl_request *request)
{
    lz_symbol name = lz_symbols_find(&library->names, request->name, strlen(request->name));
    uint32_t best = LZ_NONE;
    for (uint32_t id = lz_table_get(&tasks->by_name, name); id != LZ_NONE;
         id = tasks->list.items[id].namesake) {
        const lz_abl_task *task = &tasks->list.items[id];
        if (serves(task, request) && takes(library, task, request->types, request->narrows) &&
            (best == LZ_NONE ||
             takes(library, &tasks->list.items[best], task->signature.parameters, false))) {
            best = id;
        }
    }
    return best;
}

static const lz_abl_step *entry_among(const lz_abl_library *library, const lz_abl_tasks *tasks,
                                      lz_abl_request request)
{
    uint32_t id = lz_abl_find_task(library, tasks, &request);
    if (id == LZ_NONE) {
        request.narrows = true;
        id = lz_abl_find_task(library, tasks, &request);
    }
    return id != LZ_NONE ? tasks->list.items[id].entry : NULL;
}

const lz_abl_step *lz_abl_find_entry(const lz_abl_library *library, lz_abl_request request)
{
    const lz_abl_step *entry = entry_among(library, &library->goals, request);
    if (entry == NULL) {
        lz_abl_request joint = request;
        joint.is_joint = true;
        entry = entry_among(library, &library->goals, joint);
    }
    return entry != NULL ? entry : entry_among(library, &library->acts, request);
}
