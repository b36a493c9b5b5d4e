// Working memory. A memory is nothing but its WMEs' entries in the troupe's index, and a test that
// reads one of those lists waits on the same key.
//
// Every troupe keeps a copy of the named memories. All apply the same letters in the same order,
// so the copies agree.
#include "tactics/runtime/runtime.h"

uint64_t lz_abl_class_key(const lz_abl_character *owner, uint32_t memory, lz_abl_type type)
{
    return lz_abl_key(owner, LZ_ABL_KEY_CLASS, memory, type);
}

uint64_t lz_abl_value_key(const lz_abl_character *owner, uint32_t memory, lz_abl_type type,
                          uint32_t slot, lz_abl_value value)
{
    // WMEs equal their copies, and a look-up may come from another heap, so they share one list.
    uint64_t hash = value.type == LZ_ABL_STRING
                        ? lz_hash_bytes(value.object->slots, value.object->count)
                    : value.type < LZ_ABL_STRING ? (uint64_t)value.whole
                                                 : 1;
    return lz_abl_key(owner, LZ_ABL_KEY_VALUE, lz_hash_mix(lz_table_pair(memory, type)) + slot,
                      hash);
}

static void file_under(lz_troupe *troupe, uint64_t key, lz_abl_object *wme, bool present)
{
    if (present) {
        lz_abl_index_add(&troupe->wmes, key, wme->stamp, wme);
    } else {
        lz_abl_index_remove(&troupe->wmes, key, wme->stamp, wme);
    }
    lz_abl_touch(troupe, key);
}

/// Files the WME by the value in one slot, or with LZ_NONE by its classes and all its slots.
static void file_slots(lz_abl_character *owner, lz_abl_object *wme, uint32_t only, bool present)
{
    lz_troupe *troupe = owner->troupe;
    for (lz_abl_type type = wme->type; type != LZ_ABL_NULL;) {
        const lz_abl_class *class = lz_abl_class_of(troupe->library, type);
        if (class->is_scanned && only == LZ_NONE) {
            file_under(troupe, lz_abl_class_key(owner, wme->memory, type), wme, present);
        }
        for (uint32_t i = 0; i < class->indexed_slots.count; i++) {
            uint32_t slot = class->indexed_slots.items[i];
            if (only == LZ_NONE || only == slot) {
                uint64_t key = lz_abl_value_key(owner, wme->memory, type, slot, wme->slots[slot]);
                file_under(troupe, key, wme, present);
            }
        }
        type = class->parent;
    }
}

static uint64_t origin_key(const lz_troupe *troupe, uint32_t memory, uint64_t origin)
{
    return lz_abl_key(&troupe->commons, LZ_ABL_KEY_ORIGIN, memory, origin);
}

void lz_abl_file_wme(lz_abl_character *owner, lz_abl_object *wme, bool present)
{
    file_slots(owner, wme, LZ_NONE, present);
    if (wme->memory != 0) {
        file_under(owner->troupe, origin_key(owner->troupe, wme->memory, wme->origin), wme,
                   present);
    }
}

static void enter(lz_abl_character *owner, lz_abl_object *wme)
{
    if (wme->stamp == 0) {
        wme->stamp = ++owner->serials;
        lz_abl_file_wme(owner, wme, true);
    }
}

static void leave(lz_abl_character *owner, lz_abl_object *wme)
{
    if (wme != NULL && wme->stamp != 0) {
        lz_abl_file_wme(owner, wme, false);
        wme->stamp = 0;
    }
}

static void clear_class(lz_abl_character *owner, uint32_t memory, lz_abl_type type)
{
    lz_abl_list wmes =
        lz_abl_index_list(&owner->troupe->wmes, lz_abl_class_key(owner, memory, type));
    // From the end, so that each removal leaves the rest of the list where it is.
    for (uint32_t i = wmes.count; i-- > 0;) {
        lz_abl_object *wme = wmes.items[i].item;
        if (!lz_abl_is_mirror(wme->type)) {
            leave(owner, wme);
        }
    }
}

static lz_words *begin_change(lz_abl_character *character, lz_abl_letter_kind kind, uint32_t memory)
{
    lz_words *letter = lz_abl_begin_letter(character->troupe, kind);
    lz_words_put(letter, memory);
    return letter;
}

bool lz_abl_can_add(lz_abl_context *context, uint32_t memory, lz_span span)
{
    if (memory != 0 && context->character->troupe->commons.live_bytes > LZ_ABL_MAX_HEAP) {
        lz_abl_fail(context, span, "the named memories hold more than %d MB; delete some WMEs",
                    LZ_ABL_MAX_HEAP >> 20);
    }
    return lz_abl_has_room(context, span);
}

void lz_abl_add_wme(lz_abl_character *character, uint32_t memory, lz_abl_object *wme)
{
    if (memory == 0) {
        enter(character, wme);
        return;
    }
    lz_abl_pack(character, lz_abl_reference(wme),
                begin_change(character, LZ_ABL_LETTER_ADD, memory));
    lz_abl_send_letter(character->troupe, character->id, LZ_EVERY_TROUPE);
}

void lz_abl_delete_wme(lz_abl_character *character, uint32_t memory, lz_abl_object *wme)
{
    if (memory == 0) {
        leave(character, wme);
        return;
    }
    lz_words_put64(begin_change(character, LZ_ABL_LETTER_DELETE, memory),
                   lz_abl_identity(character, wme));
    lz_abl_send_letter(character->troupe, character->id, LZ_EVERY_TROUPE);
}

void lz_abl_delete_class(lz_abl_character *character, uint32_t memory, lz_abl_type type)
{
    if (memory == 0) {
        clear_class(character, 0, type);
        return;
    }
    lz_words_put(begin_change(character, LZ_ABL_LETTER_DELETE_CLASS, memory), type);
    lz_abl_send_letter(character->troupe, character->id, LZ_EVERY_TROUPE);
}

static void withdraw(lz_troupe *troupe, uint32_t memory, uint64_t origin)
{
    leave(&troupe->commons, lz_abl_index_first(&troupe->wmes, origin_key(troupe, memory, origin)));
}

void lz_abl_receive_change(lz_troupe *troupe, lz_abl_letter_kind kind, lz_reader *letter)
{
    lz_abl_character *commons = &troupe->commons;
    uint32_t memory = lz_read_below(letter, troupe->library->memories.count);
    if (kind == LZ_ABL_LETTER_DELETE) {
        withdraw(troupe, memory, lz_read64(letter));
    } else if (kind == LZ_ABL_LETTER_DELETE_CLASS) {
        clear_class(commons, memory, lz_read(letter));
    } else {
        lz_abl_value wme = lz_abl_unpack(commons, letter);
        if (wme.type == LZ_ABL_WME && !letter->failed) {
            withdraw(troupe, memory, wme.object->origin);
            wme.object->memory = memory;
            enter(commons, wme.object);
        }
    }
    bool was_full = commons->live_bytes > LZ_ABL_MAX_HEAP && kind != LZ_ABL_LETTER_ADD;
    if (commons->new_bytes > commons->live_bytes / 4 || was_full) {
        lz_abl_collect(commons);
    }
}

lz_abl_value lz_abl_field_value(lz_abl_character *character, const lz_abl_object *wme,
                                const lz_abl_field *field)
{
    return field->id < LZ_ABL_ASPECT_COUNT ? lz_abl_reflect(character, wme->node, field)
                                           : wme->slots[field->slot];
}

void lz_abl_touch_field(lz_abl_character *character, const lz_abl_object *wme, uint32_t field)
{
    lz_abl_touch_slot(character, wme, field);
    if (wme->stamp != 0) {
        lz_abl_touch(character->troupe, lz_abl_key(character, LZ_ABL_KEY_FIELD, field, 0));
    }
}

void lz_abl_set_field(lz_abl_character *character, lz_abl_object *wme, const lz_abl_field *field,
                      lz_abl_value value)
{
    if (lz_abl_same(wme->slots[field->slot], value)) {
        return;
    }
    if (wme->stamp != 0) {
        file_slots(character, wme, field->slot, false);
    }
    wme->slots[field->slot] = value;
    if (wme->stamp != 0) {
        file_slots(character, wme, field->slot, true);
    }
    lz_abl_touch_field(character, wme, field->id);
}
