// Each character's strings, WMEs and frames, collected by marking and sweeping.
#include "tactics/runtime/runtime.h"

#include <string.h>

enum {
    MAX_COPIED_OBJECTS = 256
};

typedef LZ_ARRAY(lz_abl_object *) object_stack;

static size_t size_of(lz_abl_type type, uint32_t count)
{
    return sizeof(lz_abl_object) +
           (type == LZ_ABL_STRING ? count + 1 : count * sizeof(lz_abl_value));
}

lz_abl_object *lz_abl_new_object(lz_abl_character *character, lz_abl_type type, uint32_t count)
{
    size_t size = size_of(type, count);
    lz_abl_object *object = lz_realloc(NULL, size);
    *object = (lz_abl_object){
        .next = character->heap, .serial = ++character->serials, .type = type, .count = count};
    memset(object->slots, 0, size - sizeof *object);
    character->heap = object;
    character->new_bytes += (uint32_t)size;
    return object;
}

lz_abl_value lz_abl_new_string(lz_abl_character *character, const char *bytes, size_t length)
{
    lz_abl_object *string = lz_abl_new_object(character, LZ_ABL_STRING, (uint32_t)length);
    memcpy(string->slots, bytes, length);
    return lz_abl_reference(string);
}

lz_abl_object *lz_abl_new_frame(lz_abl_character *character, const lz_ids *types)
{
    if (types->count == 0) {
        return NULL;
    }
    lz_abl_object *frame = lz_abl_new_object(character, LZ_ABL_LIST, types->count);
    for (uint32_t i = 0; i < types->count; i++) {
        frame->slots[i] = lz_abl_zero(types->items[i]);
    }
    return frame;
}

lz_abl_object *lz_abl_new_list(lz_abl_character *character, const lz_abl_value *items,
                               uint32_t count)
{
    lz_abl_object *list = lz_abl_new_object(character, LZ_ABL_LIST, count);
    for (uint32_t i = 0; i < count; i++) {
        list->slots[i] = items[i];
    }
    return list;
}

bool lz_abl_has_room(lz_abl_context *context, lz_span span)
{
    if (context->character->live_bytes > LZ_ABL_MAX_HEAP) {
        lz_abl_fail(context, span, "this character holds more than %d MB; delete some WMEs",
                    LZ_ABL_MAX_HEAP >> 20);
    }
    return !context->failed;
}

static void mark(object_stack *pending, lz_abl_object *object)
{
    if (object != NULL && object->serial != 0 && !object->marked) {
        object->marked = true;
        if (object->type != LZ_ABL_STRING) {
            LZ_PUSH(pending, object);
        }
    }
}

static void mark_tree(object_stack *pending, const lz_abl_node *node)
{
    for (; node != NULL; node = node->next) {
        mark(pending, node->frame);
        if (node->step != NULL && node->extra != NULL) {
            mark(pending, node->extra->arguments);
        }
        const lz_abl_joint *joint = lz_abl_joint_of(node);
        if (joint != NULL) {
            mark(pending, joint->arguments);
            mark(pending, joint->frame);
        }
        mark_tree(pending, node->first);
    }
}

static void sweep(lz_abl_character *character)
{
    character->live_bytes = 0;
    character->new_bytes = 0;
    for (lz_abl_object **link = &character->heap; *link != NULL;) {
        lz_abl_object *object = *link;
        if (object->marked) {
            object->marked = false;
            character->live_bytes += (uint32_t)size_of(object->type, object->count);
            link = &object->next;
        } else {
            *link = object->next;
            free(object);
        }
    }
}

void lz_abl_collect(lz_abl_character *character)
{
    object_stack pending = {0};
    mark(&pending, character->globals);
    mark_tree(&pending, character->root);
    for (lz_abl_object *object = character->heap; object != NULL; object = object->next) {
        if (object->stamp != 0) {
            mark(&pending, object);
        }
    }
    while (pending.count > 0) {
        const lz_abl_object *object = pending.items[--pending.count];
        for (uint32_t i = 0; i < object->count; i++) {
            if (object->slots[i].type >= LZ_ABL_STRING) {
                mark(&pending, object->slots[i].object);
            }
        }
    }
    LZ_FREE(&pending);
    sweep(character);
}

void lz_abl_free_heap(lz_abl_character *character)
{
    sweep(character); // Nothing is marked.
}

uint64_t lz_abl_identity(const lz_abl_character *character, const lz_abl_object *wme)
{
    if (!lz_abl_is_mirror(wme->type) && wme->origin != 0) {
        return wme->origin;
    }
    return lz_abl_key(character, LZ_ABL_KEY_ORIGIN, wme->serial, 0) | 1;
}

/// WMEs may refer to each other in a ring, so a copy stops after so many of them.
static void pack(const lz_abl_character *from, lz_abl_value value, lz_words *words, uint32_t *room)
{
    if (value.type < LZ_ABL_STRING) {
        lz_words_put(words, value.type);
        lz_words_put64(words, (uint64_t)value.whole);
        return;
    }
    const lz_abl_object *object = value.object;
    if (object->type == LZ_ABL_STRING) {
        lz_words_put(words, LZ_ABL_STRING);
        lz_words_put_bytes(words, object->slots, object->count);
    } else if (object->type == LZ_ABL_LIST || lz_abl_is_mirror(object->type) || *room == 0) {
        pack(from, lz_abl_zero(LZ_ABL_NULL), words, room);
    } else {
        (*room)--;
        lz_words_put(words, object->type);
        lz_words_put64(words, lz_abl_identity(from, object));
        for (uint32_t i = 0; i < object->count; i++) {
            pack(from, object->slots[i], words, room);
        }
    }
}

void lz_abl_pack(const lz_abl_character *from, lz_abl_value value, lz_words *words)
{
    uint32_t room = MAX_COPIED_OBJECTS;
    pack(from, value, words, &room);
}

static lz_abl_value unpack(lz_abl_character *to, lz_reader *reader, uint32_t *room)
{
    const lz_abl_library *library = to->troupe->library;
    lz_abl_type type = lz_read_below(reader, LZ_ABL_WME + library->classes.count);
    if (type < LZ_ABL_STRING) {
        int64_t whole = (int64_t)lz_read64(reader);
        return lz_abl_whole(type, type == LZ_ABL_NULL ? 0 : whole);
    }
    if (type == LZ_ABL_STRING) {
        size_t length = 0;
        const char *bytes = lz_read_bytes(reader, &length);
        return lz_abl_new_string(to, bytes, length);
    }
    if (type == LZ_ABL_LIST || lz_abl_is_mirror(type) || *room == 0) {
        lz_read_below(reader, 0); // `pack` writes no such thing.
        return lz_abl_zero(LZ_ABL_NULL);
    }
    (*room)--;
    lz_abl_object *wme = lz_abl_new_object(to, type, lz_abl_class_of(library, type)->slot_count);
    wme->origin = lz_read64(reader);
    for (uint32_t i = 0; i < wme->count; i++) {
        wme->slots[i] = unpack(to, reader, room);
    }
    return lz_abl_reference(wme);
}

lz_abl_value lz_abl_unpack(lz_abl_character *to, lz_reader *reader)
{
    uint32_t room = MAX_COPIED_OBJECTS;
    return unpack(to, reader, &room);
}
