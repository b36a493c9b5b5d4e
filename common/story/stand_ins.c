#include "story/stand_ins.h"

#include "base/numbers.h"
#include "story/writing.h"

#include <string.h>

lz_value lz_stand_in(lz_stand_ins *stand_ins, const lz_story *story, lz_value value)
{
    if (!lz_story_is_anonymous(story, value)) {
        return value;
    }
    uint32_t index = lz_ids_find(&stand_ins->originals, value);
    if (index == LZ_NONE) {
        index = stand_ins->originals.count;
        LZ_PUSH(&stand_ins->originals, value);
    }
    return lz_object_value(story->objects.count + index);
}

void lz_stand_in_term(lz_stand_ins *stand_ins, const lz_story *story, lz_term *term)
{
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        term->args[i] = lz_stand_in(stand_ins, story, term->args[i]);
    }
}

lz_value lz_stand_in_original(const lz_stand_ins *stand_ins, const lz_story *story, lz_value value)
{
    uint32_t object = lz_value_object(value);
    bool stands_in = object != LZ_NONE && object >= story->objects.count;
    return stands_in ? stand_ins->originals.items[object - story->objects.count] : value;
}

void lz_stand_ins_name(const lz_stand_ins *stand_ins, const lz_story *story, const char *text,
                       lz_text *out)
{
    for (const char *brace = strchr(text, '{'); brace != NULL; brace = strchr(brace + 1, '{')) {
        size_t digits = strspn(brace + 1, "0123456789");
        uint64_t index = 0;
        if (brace[1 + digits] == '}' && lz_parse_whole(brace + 1, digits, 0, UINT32_MAX, &index) &&
            index < stand_ins->originals.count) {
            lz_text_add_bytes(out, text, (size_t)(brace - text));
            lz_write_value(out, story, stand_ins->originals.items[index]);
            text = brace + digits + 2;
        }
    }
    lz_text_add(out, text);
}
