// Reads types, objects, predicates, functions and variables.
#include "planner/pddl/reader.h"

// Walks a typed list such as `a b - t c`, giving each name with its type.
typedef struct typed_list {
    const lz_pddl_node *name;
    const lz_pddl_node *type; // NULL if the name has none.
    const lz_pddl_node *next;
} typed_list;

static bool next_name(lz_pddl_reader *reader, typed_list *list)
{
    while (list->next != NULL && list->next->word == LZ_PDDL_MINUS) {
        if (list->next->next == NULL) {
            lz_pddl_error(reader, list->next, "expected a type after '-'");
            return false;
        }
        list->next = list->next->next->next;
        list->name = NULL;
    }
    if (list->next == NULL) {
        return false;
    }
    if (list->name == NULL) {
        const lz_pddl_node *end = list->next;
        while (end != NULL && end->word != LZ_PDDL_MINUS) {
            end = end->next;
        }
        list->type = end != NULL ? end->next : NULL;
    }
    list->name = list->next;
    list->next = list->next->next;
    return true;
}

static bool check_name(lz_pddl_reader *reader, const lz_pddl_node *node, const char *wanted)
{
    char first = lz_pddl_text(reader, node)[0];
    bool is_name = first != '(' && first != '?' && first != ':';
    if (!is_name) {
        lz_pddl_expected(reader, node, NULL, wanted);
    }
    return is_name;
}

static uint32_t add_type(lz_pddl_reader *reader, const lz_pddl_node *at)
{
    if (reader->task->types.count == LZ_PDDL_MAX_TYPES) {
        lz_pddl_error(reader, at, "there are more than %d types", LZ_PDDL_MAX_TYPES);
        return LZ_NONE;
    }
    LZ_PUSH(&reader->supertypes, (lz_ids){0});
    return lz_task_add_type(reader->task);
}

// Returns LZ_NONE for `object`, the type of everything.
static uint32_t named_type(lz_pddl_reader *reader, const lz_pddl_node *name, bool declares)
{
    if (name->word == LZ_PDDL_OBJECT || !check_name(reader, name, "a type's name")) {
        return LZ_NONE;
    }
    lz_pddl_use(reader, name, LZ_PDDL_TYPING);
    uint32_t *type = &reader->meanings[name->word].type;
    if (*type == LZ_NONE) {
        if (!declares) {
            lz_pddl_warning(reader, name, "the type '%s' is not declared in (:types ...)",
                            lz_pddl_text(reader, name));
        }
        *type = add_type(reader, name);
    }
    return *type;
}

// Replaces `types` with the one named, or the several in an `either`.
static void list_types(lz_pddl_reader *reader, const lz_pddl_node *node, bool declares,
                       lz_ids *types)
{
    types->count = 0;
    if (lz_pddl_head(node) != LZ_PDDL_EITHER) {
        LZ_PUSH(types, node != NULL ? named_type(reader, node, declares) : LZ_NONE);
        return;
    }
    for (const lz_pddl_node *name = node->first->next; name != NULL; name = name->next) {
        LZ_PUSH(types, named_type(reader, name, declares));
    }
    lz_ids_sort_unique(types);
}

void lz_pddl_read_types(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    lz_ids parents = {0};
    typed_list list = {.next = section->first->next};
    while (next_name(reader, &list) && !lz_diags_full(reader->diags)) {
        uint32_t type = named_type(reader, list.name, true);
        list_types(reader, list.type, true, &parents);
        for (uint32_t i = 0; type != LZ_NONE && i < parents.count; i++) {
            if (lz_ids_find(&reader->supertypes.items[type], parents.items[i]) == LZ_NONE) {
                LZ_PUSH(&reader->supertypes.items[type], parents.items[i]);
            }
        }
    }
    LZ_FREE(&parents);
}

static void add_member(lz_pddl_reader *reader, uint32_t type, uint32_t object)
{
    if (type != LZ_NONE && lz_task_add_member(reader->task, type, object)) {
        const lz_ids *parents = &reader->supertypes.items[type];
        for (uint32_t i = 0; i < parents->count; i++) {
            add_member(reader, parents->items[i], object);
        }
    }
}

void lz_pddl_read_objects(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    lz_ids types = {0};
    typed_list list = {.next = section->first->next};
    while (next_name(reader, &list) && !lz_diags_full(reader->diags)) {
        if (reader->task->objects.count == LZ_PDDL_MAX_OBJECTS) {
            lz_pddl_error(reader, list.name, "there are more than %d objects", LZ_PDDL_MAX_OBJECTS);
            break;
        }
        if (!check_name(reader, list.name, "an object's name")) {
            continue;
        }
        uint32_t *object = &reader->meanings[list.name->word].object;
        if (*object == LZ_NONE) {
            *object = lz_task_add_object(reader->task, lz_pddl_text(reader, list.name));
        }
        list_types(reader, list.type, false, &types);
        for (uint32_t i = 0; i < types.count; i++) {
            add_member(reader, types.items[i], *object);
        }
    }
    LZ_FREE(&types);
}

static bool check_variable(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    bool is_variable = lz_pddl_text(reader, node)[0] == '?';
    if (!is_variable) {
        lz_pddl_expected(reader, node, NULL, "a variable such as '?x'");
    }
    return is_variable;
}

static void declare_relation(lz_pddl_reader *reader, const lz_pddl_node *node, bool is_function)
{
    if (node->first == NULL) {
        lz_pddl_expected(reader, node, NULL, "a declaration such as (name ?x)");
        return;
    }
    if (!check_name(reader, node->first, "a name")) {
        return;
    }
    lz_task_relation relation = {lz_pddl_text(reader, node->first), .is_function = is_function};
    relation.starts_at_zero = node->first->word == LZ_PDDL_TOTAL_COST;
    lz_ids types = {0};
    typed_list list = {.next = node->first->next};
    while (next_name(reader, &list) && relation.arity <= LZ_TASK_MAX_ARITY) {
        check_variable(reader, list.name);
        list_types(reader, list.type, false, &types);
        relation.arity++;
    }
    LZ_FREE(&types);
    lz_pddl_meaning *meaning = &reader->meanings[node->first->word];
    uint32_t *id = is_function ? &meaning->function : &meaning->predicate;
    if (relation.arity > LZ_TASK_MAX_ARITY) {
        lz_pddl_error(reader, node, "'%s' has more than %d arguments", relation.name,
                      LZ_TASK_MAX_ARITY);
    } else if (*id == LZ_NONE) {
        *id = lz_task_add_relation(reader->task, relation);
    } else if (reader->task->relations.items[*id].arity == relation.arity) {
        lz_pddl_warning(reader, node, "'%s' is declared twice", relation.name);
    } else {
        lz_pddl_error(reader, node,
                      "'%s' is declared again with a different number of arguments; rename one",
                      relation.name);
    }
}

void lz_pddl_read_predicates(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    for (const lz_pddl_node *item = section->first->next; item != NULL; item = item->next) {
        declare_relation(reader, item, false);
    }
}

void lz_pddl_read_functions(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    lz_pddl_use(reader, section, LZ_PDDL_COSTS);
    typed_list list = {.next = section->first->next};
    while (next_name(reader, &list)) {
        if (list.type != NULL && !lz_pddl_is(reader, list.type, "number")) {
            lz_pddl_error(reader, list.type,
                          "object fluents are not supported; a function's type must be 'number'");
        }
        declare_relation(reader, list.name, true);
    }
}

static uint32_t variable_type(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    lz_ids types = {0};
    list_types(reader, node, false, &types);
    uint32_t type = types.count == 1 ? types.items[0] : LZ_NONE;
    if (types.count != 1 && lz_ids_find(&types, LZ_NONE) == LZ_NONE) {
        type = add_type(reader, node);
        for (uint32_t i = 0; type != LZ_NONE && i < types.count; i++) {
            const lz_ids *members = &reader->task->types.items[types.items[i]].members;
            for (uint32_t k = 0; k < members->count; k++) {
                lz_task_add_member(reader->task, type, members->items[k]);
            }
        }
    }
    LZ_FREE(&types);
    return type;
}

void lz_pddl_read_variables(lz_pddl_reader *reader, const lz_pddl_node *first, lz_ids *terms)
{
    uint32_t outer = reader->scope.count;
    typed_list list = {.next = first};
    while (next_name(reader, &list)) {
        if (reader->scope.count == LZ_PDDL_MAX_VARIABLES) {
            lz_pddl_error(reader, list.name, "more than %d variables are in use here",
                          LZ_PDDL_MAX_VARIABLES);
            return;
        }
        if (!check_variable(reader, list.name)) {
            continue;
        }
        for (uint32_t i = outer; i < reader->scope.count; i++) {
            if (reader->scope.items[i].word == list.name->word) {
                lz_pddl_error(reader, list.name, "'%s' is in this list twice; rename one",
                              lz_pddl_text(reader, list.name));
            }
        }
        uint32_t term = lz_task_add_variable(reader->task, variable_type(reader, list.type));
        LZ_PUSH(&reader->scope, (lz_pddl_variable){list.name->word, term});
        LZ_PUSH(terms, term);
    }
}
