// Tests: terms are tried left to right, with backtracking. Bindings go straight into their
// variables, and a trail takes them back.
#include "tactics/runtime/runtime.h"

enum {
    FEW_CANDIDATES = 16 // With more, a test waits on a field of every WME, rather than on each.
};

static bool solve(lz_abl_context *context, const lz_abl_term *term);

static void bind(lz_abl_context *context, const lz_abl_code *variable, lz_abl_value value)
{
    lz_abl_character *character = context->character;
    lz_abl_object *frame =
        variable->operation == LZ_ABL_LOCAL ? context->frame : character->globals;
    lz_abl_value *slot = &frame->slots[variable->number];
    LZ_PUSH(&character->troupe->trail, (lz_abl_binding){frame, variable->number, *slot});
    *slot = lz_abl_convert(value, variable->type);
}

static void unbind(lz_troupe *troupe, uint32_t kept)
{
    while (troupe->trail.count > kept) {
        const lz_abl_binding *binding = &troupe->trail.items[--troupe->trail.count];
        binding->frame->slots[binding->slot] = binding->earlier;
    }
}

static bool passes(lz_abl_context *context, const lz_abl_check *check, lz_abl_value value)
{
    if (check->operation != LZ_ABL_ASSIGN) {
        lz_abl_value operand = lz_abl_evaluate(context, check->operand);
        return lz_abl_compare(context->character, check->operation, value, operand);
    }
    if (value.type == LZ_ABL_NULL && check->operand->type <= LZ_ABL_DOUBLE) {
        return false; // An absent property has no number to give.
    }
    bind(context, check->operand, value);
    return true;
}

/// Copies a value out of a named memory, so that the character refers only to its own heap.
static lz_abl_value import(lz_abl_context *context, const lz_abl_term *term, lz_abl_value value)
{
    if (term->memory == 0 || value.type < LZ_ABL_STRING) {
        return value;
    }
    lz_troupe *troupe = context->character->troupe;
    troupe->letter.count = 0;
    lz_abl_pack(&troupe->commons, value, &troupe->letter);
    lz_abl_work(context, troupe->letter.count / 4, term->span);
    lz_reader reader = lz_reader_over(troupe->letter.items, troupe->letter.count);
    return lz_abl_unpack(context->character, &reader);
}

static bool wme_passes(lz_abl_context *context, const lz_abl_term *term, lz_abl_object *wme,
                       bool note_each)
{
    for (const lz_abl_check *check = term->checks; check != NULL; check = check->next) {
        if (note_each && !check->is_key) {
            lz_abl_note_slot(context, wme, check->field->id);
        }
        lz_abl_value value = lz_abl_field_value(context->character, wme, check->field);
        if (value.type == LZ_ABL_LIST) {
            lz_abl_work(context, value.object->count, term->span);
        }
        if (check->operation == LZ_ABL_ASSIGN) {
            value = import(context, term, value);
        }
        if (!passes(context, check, value)) {
            return false;
        }
    }
    if (term->code != NULL) {
        bind(context, term->code, import(context, term, lz_abl_reference(wme)));
    }
    return true;
}

static lz_abl_list candidates_for(lz_abl_context *context, const lz_abl_term *term)
{
    const lz_troupe *troupe = context->character->troupe;
    const lz_abl_character *owner = term->memory == 0 ? context->character : &troupe->commons;
    const lz_abl_check *check = term->checks;
    while (check != NULL && !check->is_key) {
        check = check->next;
    }
    uint64_t key = check == NULL
                       ? lz_abl_class_key(owner, term->memory, term->subject)
                       : lz_abl_value_key(owner, term->memory, term->subject, check->field->slot,
                                          lz_abl_evaluate(context, check->operand));
    lz_abl_note_read(context, key);
    return lz_abl_index_list(&troupe->wmes, key);
}

/// Whether some WME passes, along with the terms in `rest`.
static bool find_wme(lz_abl_context *context, const lz_abl_term *term, const lz_abl_term *rest)
{
    lz_abl_character *character = context->character;
    lz_abl_list candidates = candidates_for(context, term);
    bool may_change = context->is_watching && term->memory == 0;
    bool note_each = may_change && candidates.count <= FEW_CANDIDATES;
    for (const lz_abl_check *check = term->checks; may_change && !note_each && check != NULL;
         check = check->next) {
        lz_abl_note_read(context, lz_abl_key(character, LZ_ABL_KEY_FIELD, check->field->id, 0));
    }
    uint32_t kept = character->troupe->trail.count;
    for (uint32_t i = 0; i < candidates.count && lz_abl_work(context, 1, term->span); i++) {
        if (wme_passes(context, term, candidates.items[i].item, note_each) &&
            solve(context, rest)) {
            return true;
        }
        unbind(character->troupe, kept);
    }
    return false;
}

static bool fact_passes(lz_abl_context *context, const lz_abl_term *term, const lz_term *fact)
{
    for (const lz_abl_check *check = term->checks; check != NULL; check = check->next) {
        if (!check->is_key &&
            !passes(context, check, lz_abl_from_argument(fact->args[check->position]))) {
            return false;
        }
    }
    return true;
}

/// Whether some belief passes, along with the terms in `rest`.
static bool find_belief(lz_abl_context *context, const lz_abl_term *term, const lz_abl_term *rest)
{
    lz_troupe *troupe = context->character->troupe;
    uint32_t arity = troupe->library->predicates.items[term->subject].arity;
    lz_term wanted = {lz_relation(term->subject, term->is_denied)};
    uint32_t mask = 0;
    bool asks_number = false;
    for (const lz_abl_check *check = term->checks; check != NULL; check = check->next) {
        asks_number = check->position == arity;
        if (check->is_key) {
            mask |= 1U << check->position;
            wanted.args[check->position] =
                lz_abl_to_argument(lz_abl_evaluate(context, check->operand));
            if (wanted.args[check->position] == LZ_NOTHING) {
                return false; // No fact is about null.
            }
        }
    }
    uint32_t kept = troupe->trail.count;
    bool is_unset = asks_number && mask == (1U << arity) - 1;
    lz_walk walk = lz_abl_walk_beliefs(context, &wanted, mask);
    while (lz_walk_next(&walk) && lz_abl_work(context, 1, term->span)) {
        if (lz_view_hides(&troupe->setup.beliefs, &walk.entry.fact)) {
            continue;
        }
        if (fact_passes(context, term, &walk.entry.fact) && solve(context, rest)) {
            return true;
        }
        unbind(troupe, kept);
        is_unset = false;
    }
    if (is_unset) {
        wanted.args[arity] = lz_number_value(0);
    }
    return is_unset && fact_passes(context, term, &wanted) && solve(context, rest);
}

static bool find(lz_abl_context *context, const lz_abl_term *term, const lz_abl_term *rest)
{
    switch (term->kind) {
    case LZ_ABL_TERM_WME:
        return find_wme(context, term, rest);
    case LZ_ABL_TERM_BELIEF:
        return find_belief(context, term, rest);
    default:
        return lz_abl_evaluate(context, term->code).whole != 0 && solve(context, rest);
    }
}

static bool solve(lz_abl_context *context, const lz_abl_term *term)
{
    if (term == NULL || context->failed) {
        return !context->failed;
    }
    if (!term->is_absent) {
        return find(context, term, term->next);
    }
    lz_troupe *troupe = context->character->troupe;
    uint32_t kept = troupe->trail.count;
    bool found = find(context, term, NULL);
    unbind(troupe, kept);
    return !found && solve(context, term->next);
}

bool lz_abl_test_holds(lz_abl_context *context, const lz_abl_term *test)
{
    lz_abl_character *character = context->character;
    lz_troupe *troupe = character->troupe;
    bool holds = solve(context, test);
    if (!holds) {
        unbind(troupe, 0);
    }
    for (uint32_t i = 0; i < troupe->trail.count; i++) {
        const lz_abl_binding *binding = &troupe->trail.items[i];
        if (!lz_abl_same(binding->earlier, binding->frame->slots[binding->slot])) {
            context->rebound = true;
            lz_abl_touch_slot(character, binding->frame, binding->slot);
        }
    }
    troupe->trail.count = 0;
    return holds;
}
