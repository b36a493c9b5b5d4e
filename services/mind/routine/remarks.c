#include "mind/routine/remarks.h"

#include "story/writing.h"

enum {
    USUAL_LENGTH = 128
};

static lz_text open_remark(const lz_story *story, const lz_errand *errand, const char *verb)
{
    lz_text text = {0};
    LZ_RESERVE(&text, USUAL_LENGTH);
    lz_text_add(&text, verb);
    lz_text_add(&text, " ");
    lz_text_add(&text, story->goals.items[lz_errand_routine(story, errand)->name].signature.name);
    return text;
}

// Frees the text.
static void report(lz_thought *thought, const lz_errand *chosen, lz_text *text)
{
    uint32_t name = chosen != NULL ? lz_errand_routine(thought->story, chosen)->name : LZ_NONE;
    lz_thought_report(thought, LZ_DECIDER_ROUTINE, &(lz_ids){&name, chosen != NULL}, text);
    LZ_FREE(text);
}

void lz_remark_lottery(lz_thought *thought, const lz_lottery *lottery)
{
    lz_text text = open_remark(thought->story, &lottery->winner, "takes up");
    lz_text_add(&text, ", with a bid of ");
    lz_write_value(&text, thought->story, lz_number_value((int64_t)lottery->bid));
    lz_text_add(&text, " in ");
    lz_write_value(&text, thought->story, lz_number_value((int64_t)lottery->total));
    report(thought, &lottery->winner, &text);
}

void lz_remark(lz_thought *thought, const lz_errand *errand, const char *verb, bool goes_on)
{
    lz_text text = open_remark(thought->story, errand, verb);
    report(thought, goes_on ? errand : NULL, &text);
}

void lz_remark_alongside(lz_thought *thought, const lz_errand *errand, const lz_proposal *other)
{
    lz_text text = open_remark(thought->story, errand, "goes on with");
    lz_text_add(&text, " alongside ");
    lz_mixing_write_rival(&text, thought->story, other);
    report(thought, errand, &text);
}

static void write_goal(lz_text *out, const char *before, const lz_story *story,
                       const lz_errand *errand)
{
    lz_term goal = lz_pattern_fill(&lz_errand_form(story, errand)->goal, &errand->bindings);
    lz_text_add(out, before);
    lz_write_call(out, story, &story->goals.items[goal.head].signature, &goal);
}

void lz_remark_conflict(lz_thought *thought, const lz_errand *before, const lz_errand *after,
                        const lz_conflict *conflict)
{
    const lz_story *story = thought->story;
    lz_text text = {0};
    if (after == NULL) {
        text = open_remark(story, before, "leaves");
    } else {
        bool is_reduced = after->goal == before->goal && after->form > before->form;
        write_goal(&text, is_reduced ? "reduces " : "puts off ", story, before);
        write_goal(&text, is_reduced ? " to " : " for ", story, after);
    }
    lz_text_add(&text, ", as ");
    lz_mixing_write(&text, story, conflict);
    report(thought, after, &text);
}

void lz_remark_aloud(const lz_occasion *occasion, const lz_lines *lines)
{
    if (lines->count > 0) {
        lz_event_say(occasion->thought->outbox, occasion->thought->character->id,
                     lines->items[lz_rng_below(occasion->rng, lines->count)]);
    }
}
