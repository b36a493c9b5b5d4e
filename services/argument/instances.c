// The ground rules found so far. Adding one may make its head derivable, or strictly so.
#include "argument/search.h"

#include <string.h>

void lz_delp_wake(delp_search *search, const delp_cell *waiting, delp_atom *answer)
{
    for (; waiting != NULL && lz_delp_spend(search, 4); waiting = waiting->next) {
        LZ_PUSH(&search->buffers->tasks, (delp_task){waiting->item, answer});
    }
}

static bool body_is_strict(const delp_instance *instance)
{
    for (uint32_t i = 0; i < instance->body_count; i++) {
        if (!instance->atoms[i]->strict) {
            return false;
        }
    }
    return true;
}

static void prove(delp_search *search, delp_instance *instance)
{
    if (!instance->head->strict && body_is_strict(instance)) {
        instance->head->strict = true;
        instance->head->first = instance;
        LZ_PUSH(&search->buffers->proved, instance->head);
    }
}

static void add_strict_instance(delp_search *search, delp_instance *instance)
{
    for (uint32_t i = 0; i < instance->body_count; i++) {
        lz_delp_prepend(search, &instance->atoms[i]->uses, instance);
    }
    prove(search, instance);
    delp_atoms *proved = &search->buffers->proved;
    while (proved->count > 0) {
        const delp_atom *atom = proved->items[--proved->count];
        for (const delp_cell *use = atom->uses; use != NULL; use = use->next) {
            lz_delp_spend(search, ((delp_instance *)use->item)->body_count);
            prove(search, use->item);
        }
    }
}

// Drops repeats, and folds the set into the hash whatever its order.
static uint32_t make_set(delp_search *search, delp_atom *const *atoms, uint32_t count,
                         delp_atom **set, uint64_t *hash)
{
    uint64_t stamp = ++search->stamp;
    uint64_t sum = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (atoms[i]->in_body != stamp) {
            atoms[i]->in_body = stamp;
            sum += atoms[i]->entry.hash;
            set[kept++] = atoms[i];
        }
    }
    *hash = lz_delp_fold(*hash, sum);
    return kept;
}

static bool same_set(delp_search *search, delp_atom *const *left, delp_atom *const *right,
                     uint32_t count)
{
    uint64_t stamp = ++search->stamp;
    for (uint32_t i = 0; i < count; i++) {
        left[i]->in_body = stamp;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (right[i]->in_body != stamp) {
            return false;
        }
    }
    return true;
}

static bool is_known_instance(delp_search *search, const delp_instance *wanted,
                              delp_atom *const *atoms, uint32_t hash)
{
    uint32_t body = wanted->body_count;
    for (delp_entry *entry = lz_delp_chain(&search->instances, hash); entry; entry = entry->next) {
        const delp_instance *old = (const delp_instance *)entry;
        if (entry->hash == hash && old->head == wanted->head && old->rank == wanted->rank &&
            old->defeasible == wanted->defeasible && old->body_count == body &&
            old->assumption_count == wanted->assumption_count &&
            same_set(search, old->atoms, atoms, body) &&
            same_set(search, old->atoms + body, atoms + body, old->assumption_count)) {
            return true;
        }
    }
    return false;
}

static void link_instance(delp_search *search, delp_instance *instance)
{
    delp_atom *head = instance->head;
    delp_instance **list = instance->defeasible ? &head->defeasible_rules : &head->strict_rules;
    instance->sibling = *list;
    *list = instance;
    if (!head->derivable) {
        head->derivable = true;
        head->first = instance;
        lz_delp_wake(search, head->waiting, head);
    }
    if (!instance->defeasible) {
        add_strict_instance(search, instance);
    }
}

void lz_delp_add_instance(delp_search *search, const delp_rule *rule, delp_atom *head,
                          delp_atom **atoms)
{
    delp_instance wanted = {.rule = rule, .head = head, .defeasible = rule->defeasible};
    wanted.rank = rule->defeasible ? search->rules->labels.items[rule->label].rank : LZ_NONE;
    uint64_t hash = lz_table_pair(head->entry.hash, wanted.rank);
    wanted.body_count = make_set(search, atoms, rule->body_count, atoms, &hash);
    wanted.assumption_count = make_set(search, atoms + rule->body_count, rule->assumption_count,
                                       atoms + wanted.body_count, &hash);
    if (!is_known_instance(search, &wanted, atoms, (uint32_t)(hash >> 32))) {
        size_t size = (wanted.body_count + wanted.assumption_count) * sizeof *atoms;
        delp_instance *instance = lz_delp_allocate(search, sizeof *instance + size);
        *instance = wanted;
        memcpy(instance->atoms, atoms, size);
        lz_delp_insert(search, &search->instances, &instance->entry, (uint32_t)(hash >> 32));
        link_instance(search, instance);
    }
}
