#include "draft.h"

#include "wire/document.h"

#include <math.h>
#include <string.h>

#include <msgpack.h>

typedef struct gap {
    uint32_t offset;
    lazzi_draft *draft;
} gap;

struct lazzi_draft {
    char *type;
    bool is_map;
    bool is_marked;
    uint32_t entries;
    lz_text bytes;
    LZ_ARRAY(gap) gaps;
};

static msgpack_packer packer_onto(lz_text *text)
{
    return (msgpack_packer){text, lz_msgpack_write};
}

// A string that is not UTF-8 would have the whole step refused. As bytes it spoils only its input.
static void pack_text(msgpack_packer *packer, const char *text)
{
    size_t length = strlen(text);
    if (lz_utf8_valid(text, length)) {
        msgpack_pack_str(packer, length);
    } else {
        msgpack_pack_bin(packer, length);
    }
    msgpack_pack_str_body(packer, text, length);
}

static msgpack_packer begin_entry(lazzi_draft *draft, const char *key)
{
    msgpack_packer packer = packer_onto(&draft->bytes);
    draft->entries++;
    if (draft->is_map) {
        const char *name = key != NULL ? key : "";
        pack_text(&packer, name);
        bool is_step = draft->type != NULL && strcmp(draft->type, "step") == 0;
        draft->is_marked |= strcmp(name, "key") == 0 || (is_step && strcmp(name, "step") == 0);
    }
    return packer;
}

void lazzi_put_text(lazzi_draft *draft, const char *key, const char *text)
{
    msgpack_packer packer = begin_entry(draft, key);
    if (text != NULL) {
        pack_text(&packer, text);
    } else {
        msgpack_pack_nil(&packer);
    }
}

void lazzi_put_integer(lazzi_draft *draft, const char *key, int64_t integer)
{
    msgpack_packer packer = begin_entry(draft, key);
    msgpack_pack_int64(&packer, integer);
}

// As with text, a number that is not finite must spoil no more than its own input.
void lazzi_put_number(lazzi_draft *draft, const char *key, double number)
{
    msgpack_packer packer = begin_entry(draft, key);
    if (isfinite(number)) {
        msgpack_pack_double(&packer, number);
    } else {
        msgpack_pack_nil(&packer);
    }
}

void lazzi_put_bool(lazzi_draft *draft, const char *key, bool truth)
{
    msgpack_packer packer = begin_entry(draft, key);
    if (truth) {
        msgpack_pack_true(&packer);
    } else {
        msgpack_pack_false(&packer);
    }
}

void lazzi_put_bytes(lazzi_draft *draft, const char *key, const void *bytes, size_t length)
{
    msgpack_packer packer = begin_entry(draft, key);
    msgpack_pack_bin(&packer, length);
    lz_text_add_bytes(&draft->bytes, bytes, length);
}

void lz_draft_put_packed(lazzi_draft *draft, const char *key, const lz_text *value)
{
    begin_entry(draft, key);
    lz_text_add_bytes(&draft->bytes, value->items, value->count);
}

static lazzi_draft *put_inner(lazzi_draft *draft, const char *key, bool is_map)
{
    lazzi_draft *inner = lz_alloc(1, sizeof *inner);
    inner->is_map = is_map;
    begin_entry(draft, key);
    LZ_PUSH(&draft->gaps, (gap){draft->bytes.count, inner});
    return inner;
}

lazzi_draft *lazzi_put_list(lazzi_draft *draft, const char *key)
{
    return put_inner(draft, key, false);
}

lazzi_draft *lazzi_put_map(lazzi_draft *draft, const char *key)
{
    return put_inner(draft, key, true);
}

lazzi_draft *lz_draft_create(const char *type)
{
    lazzi_draft *draft = lz_alloc(1, sizeof *draft);
    draft->type = lz_copy_string(type != NULL ? type : "");
    draft->is_map = true;
    lazzi_put_text(draft, "type", type);
    return draft;
}

void lz_draft_destroy(lazzi_draft *draft)
{
    for (uint32_t i = 0; i < draft->gaps.count; i++) {
        lz_draft_destroy(draft->gaps.items[i].draft);
    }
    LZ_FREE(&draft->gaps);
    LZ_FREE(&draft->bytes);
    free(draft->type);
    free(draft);
}

const char *lz_draft_type(const lazzi_draft *draft)
{
    return draft->type;
}

bool lz_draft_is_marked(const lazzi_draft *draft)
{
    return draft->is_marked;
}

static void copy_part(const lazzi_draft *draft, uint32_t from, uint32_t to, lz_text *out)
{
    if (to > from) {
        lz_text_add_bytes(out, draft->bytes.items + from, to - from);
    }
}

void lz_draft_pack(const lazzi_draft *draft, lz_text *out)
{
    msgpack_packer packer = packer_onto(out);
    if (draft->is_map) {
        msgpack_pack_map(&packer, draft->entries);
    } else {
        msgpack_pack_array(&packer, draft->entries);
    }
    uint32_t copied = 0;
    for (uint32_t i = 0; i < draft->gaps.count; i++) {
        copy_part(draft, copied, draft->gaps.items[i].offset, out);
        copied = draft->gaps.items[i].offset;
        lz_draft_pack(draft->gaps.items[i].draft, out);
    }
    copy_part(draft, copied, draft->bytes.count, out);
}
