// The story's terms as strings for a step's sentence.
#include "inquiry/inquiry.h"
#include "story/writing.h"

const char *lz_say_text(lz_inquiry *inquiry, lz_text *text)
{
    const char *kept = lz_arena_string(&inquiry->arena, text->items, text->count);
    LZ_FREE(text);
    return kept;
}

const char *lz_say_name(lz_inquiry *inquiry, lz_value value)
{
    lz_text text = {0};
    lz_write_spoken(&text, inquiry->story, value);
    return lz_say_text(inquiry, &text);
}

const char *lz_say_value(lz_inquiry *inquiry, lz_value value)
{
    lz_text text = {0};
    lz_write_value(&text, inquiry->story, value);
    return lz_say_text(inquiry, &text);
}

const char *lz_say_fact(lz_inquiry *inquiry, const lz_term *fact)
{
    lz_text text = {0};
    lz_write_fact(&text, inquiry->story, fact);
    return lz_say_text(inquiry, &text);
}

const char *lz_say_action(lz_inquiry *inquiry, const lz_term *action)
{
    lz_text text = {0};
    lz_write_action(&text, inquiry->story, action);
    return lz_say_text(inquiry, &text);
}

const char *lz_say_actions(lz_inquiry *inquiry, const lz_terms *actions)
{
    lz_text text = {0};
    for (uint32_t i = 0; i < actions->count; i++) {
        lz_text_add(&text, i > 0 ? ", then " : "");
        lz_write_action(&text, inquiry->story, &actions->items[i]);
    }
    return lz_say_text(inquiry, &text);
}

const char *lz_say_goal(lz_inquiry *inquiry, const lz_term *goal)
{
    lz_text text = {0};
    lz_write_call(&text, inquiry->story, &inquiry->story->goals.items[goal->head].signature, goal);
    return lz_say_text(inquiry, &text);
}

const char *lz_say_test(lz_inquiry *inquiry, const lz_test *test, const lz_bindings *bindings)
{
    return lz_say_condition(inquiry, &(lz_condition){test, 1}, bindings);
}

const char *lz_say_condition(lz_inquiry *inquiry, const lz_condition *condition,
                             const lz_bindings *bindings)
{
    lz_text text = {0};
    lz_write_condition(&text, inquiry->story, condition, bindings);
    return lz_say_text(inquiry, &text);
}

const char *lz_say_resources(lz_inquiry *inquiry, uint32_t resources)
{
    lz_text text = {0};
    for (uint32_t bit = 0; bit < lz_symbols_count(&inquiry->story->resources); bit++) {
        if ((resources >> bit & 1) != 0) {
            lz_text_printf(&text, "%s%s", text.count > 0 ? " and " : "",
                           lz_symbols_name(&inquiry->story->resources, bit));
        }
    }
    return lz_say_text(inquiry, &text);
}
