// The minimal sets of defeasible rules that derive each atom, as a least fixed point over the
// instances, much as an assumption-based truth maintenance system keeps its labels. The work
// follows the number of minimal sets, and not the far larger number of derivations.
#include "argument/search.h"

bool lz_delp_is_subset(delp_search *search, const delp_support *part, const delp_support *whole)
{
    lz_delp_spend(search, 1);
    if ((part->signature & ~whole->signature) != 0 || part->count > whole->count) {
        return false;
    }
    lz_delp_spend(search, whole->count / 2);
    uint32_t found = 0;
    for (uint32_t i = 0; i < whole->count && found < part->count; i++) {
        found += whole->rules[i] == part->rules[found];
    }
    return found == part->count;
}

// The result lives in the buffer, until the next union.
static delp_support unite(delp_search *search, const delp_support *left, const delp_support *right)
{
    delp_instances *buffer = &search->buffers->rules;
    LZ_RESERVE(buffer, (size_t)left->count + right->count);
    delp_support both = {left->signature | right->signature, 0, buffer->items};
    uint32_t i = 0;
    uint32_t j = 0;
    while (i < left->count || j < right->count) {
        uint32_t left_id = i < left->count ? left->rules[i]->entry.id : LZ_NONE;
        uint32_t right_id = j < right->count ? right->rules[j]->entry.id : LZ_NONE;
        bool takes_left = i < left->count && left_id <= right_id;
        both.rules[both.count++] = takes_left ? left->rules[i] : right->rules[j];
        i += takes_left;
        j += right_id <= left_id;
    }
    lz_delp_spend(search, 1 + both.count);
    return both;
}

// Appends a copy unless the list has a subset of it, and drops its supersets.
static bool offer(delp_search *search, delp_option **list, const delp_support *support)
{
    while (*list != NULL) {
        if (lz_delp_is_subset(search, &(*list)->support, support)) {
            return false;
        }
        if (lz_delp_is_subset(search, support, &(*list)->support)) {
            *list = (*list)->next;
        } else {
            list = &(*list)->next;
        }
    }
    *list = lz_delp_allocate(search, sizeof **list);
    (*list)->support = lz_delp_copy_support(search, support);
    return true;
}

delp_support lz_delp_copy_support(delp_search *search, const delp_support *support)
{
    size_t size = support->count * sizeof *support->rules;
    lz_delp_spend(search, size / 4);
    return (delp_support){support->signature, support->count,
                          lz_arena_copy(search->arena, support->rules, size)};
}

static bool share_a_rule(delp_search *search, const delp_option *left, const delp_option *right)
{
    uint64_t stamp = ++search->stamp;
    for (; left != NULL; left = left->next) {
        for (uint32_t i = 0; i < left->support.count; i++) {
            left->support.rules[i]->marked = stamp;
        }
    }
    for (; right != NULL && lz_delp_spend(search, right->support.count); right = right->next) {
        for (uint32_t i = 0; i < right->support.count; i++) {
            if (right->support.rules[i]->marked == stamp) {
                return true;
            }
        }
    }
    return false;
}

// If the two lists have no rule in common, no union can be a subset of another.
static delp_option *multiply(delp_search *search, const delp_option *left, const delp_option *right)
{
    bool overlap = share_a_rule(search, left, right);
    delp_option *product = NULL;
    delp_option **end = &product;
    for (; left != NULL; left = left->next) {
        for (const delp_option *other = right; other != NULL && !lz_delp_exhausted(search);
             other = other->next) {
            delp_support both = unite(search, &left->support, &other->support);
            offer(search, end, &both);
            end = overlap ? end : &(*end)->next;
        }
    }
    return product;
}

static bool derives_head_twice(const delp_instance *instance, const delp_support *support)
{
    for (uint32_t i = 0; i < support->count; i++) {
        if (support->rules[i]->head == instance->head && support->rules[i] != instance) {
            return true;
        }
    }
    return false;
}

// Where only defeasible rules give an atom, each of its supports holds just one of them. So those
// of a rule that is used for the first time need not be compared with any other.
static bool add_product(delp_search *search, const delp_instance *instance, bool is_first,
                        const delp_option *product)
{
    delp_atom *head = instance->head;
    bool changed = false;
    for (; product != NULL && !lz_delp_exhausted(search); product = product->next) {
        if (!is_first || head->strict_rules != NULL) {
            changed |= offer(search, &head->options, &product->support);
        } else if (!derives_head_twice(instance, &product->support)) {
            delp_option *added = NULL;
            changed |= offer(search, &added, &product->support);
            added->next = head->options;
            head->options = added;
        }
    }
    return changed;
}

static bool is_stale(const delp_instance *instance)
{
    for (uint32_t i = 0; i < instance->body_count; i++) {
        if (instance->atoms[i]->changed > instance->combined) {
            return true;
        }
    }
    return instance->combined == 0;
}

// Gives the head whatever the instance adds, and returns whether that was anything.
static bool combine(delp_search *search, delp_instance *instance)
{
    lz_delp_spend(search, 1 + instance->body_count);
    if (!is_stale(instance)) {
        return false;
    }
    bool is_first = instance->combined == 0;
    instance->combined = ++search->stamp;
    delp_option own = {0};
    if (instance->defeasible) {
        own.support = (delp_support){lz_delp_bit(instance->entry.id % 64), 1, &instance};
    }
    const delp_option *product = &own;
    for (uint32_t i = 0; i < instance->body_count; i++) {
        if (!instance->atoms[i]->strict) {
            product = multiply(search, product, instance->atoms[i]->options);
        }
    }
    bool changed = add_product(search, instance, is_first, product);
    if (changed) {
        instance->head->changed = ++search->stamp;
    }
    return changed;
}

static void add_to_cone(delp_search *search, delp_instance *list, uint64_t stamp)
{
    delp_cone *cone = &search->buffers->cones[0];
    for (delp_instance *instance = list; instance != NULL; instance = instance->sibling) {
        LZ_PUSH(&cone->rules, instance);
        lz_delp_spend(search, 1 + instance->body_count);
        for (uint32_t i = 0; i < instance->body_count; i++) {
            if (!instance->atoms[i]->strict && !instance->atoms[i]->has_options) {
                lz_delp_visit(&cone->atoms, instance->atoms[i], stamp);
            }
        }
    }
}

const delp_option *lz_delp_options(delp_search *search, delp_atom *atom)
{
    if (atom->has_options) {
        return atom->options;
    }
    delp_cone *cone = &search->buffers->cones[0];
    uint64_t stamp = ++search->stamp;
    cone->atoms.count = 0;
    cone->rules.count = 0;
    lz_delp_visit(&cone->atoms, atom, stamp);
    for (uint32_t i = 0; i < cone->atoms.count; i++) {
        cone->atoms.items[i]->has_options = true;
        add_to_cone(search, cone->atoms.items[i]->strict_rules, stamp);
        add_to_cone(search, cone->atoms.items[i]->defeasible_rules, stamp);
    }
    for (bool changed = true; changed && !lz_delp_exhausted(search);) {
        changed = false;
        for (uint32_t i = cone->rules.count; i-- > 0;) {
            changed |= combine(search, cone->rules.items[i]);
        }
    }
    return atom->options;
}
