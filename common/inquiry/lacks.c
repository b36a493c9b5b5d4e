// Why a condition does not hold: the character has missed something, has it wrong, or is right.
#include "facts/match.h"
#include "inquiry/inquiry.h"

enum {
    TEACHERS_MAX = 3
};

typedef struct comparison {
    lz_inquiry *inquiry;
    const lz_bindings *bindings;
    lz_step *under;
    bool is_in_heads; // Whether it reads anything that has no truth.
} comparison;

static bool passes(const lz_view *view, const lz_test *test, lz_bindings *bindings)
{
    return view->own != NULL && lz_match_first(view, &(lz_condition){test, 1}, bindings);
}

static bool is_in_heads(const lz_story *story, uint32_t relation)
{
    const lz_predicate *predicate = lz_story_predicate(story, relation);
    return predicate->visibility >= LZ_BELIEF || predicate->known != LZ_NONE;
}

// The world keeps `~p` only where the story states it, so a `p` that is absent counts as denied.
static bool is_true(const lz_inquiry *inquiry, const lz_test *test, lz_bindings *bindings)
{
    if (lz_test_is_comparison(test) || !lz_relation_negated(test->pattern.head) ||
        lz_story_predicate(inquiry->story, test->pattern.head)->visibility == LZ_PUBLIC) {
        return passes(&inquiry->truth, test, bindings);
    }
    lz_test turned = *test;
    turned.kind = test->kind == LZ_TEST_PRESENT ? LZ_TEST_ABSENT : LZ_TEST_PRESENT;
    turned.pattern.head = lz_relation_opposite(test->pattern.head);
    return passes(&inquiry->truth, &turned, bindings);
}

// Adds the belief that stands in the fact's place: its opposite, or another value.
static bool tell_rival(lz_inquiry *inquiry, const lz_term *fact, lz_step *under)
{
    lz_term opposite = *fact;
    opposite.head = lz_relation_opposite(fact->head);
    lz_term other = *fact;
    uint32_t single = inquiry->story->layouts.items[lz_relation_predicate(fact->head)].single;
    bool has_other = single != LZ_NONE && fact->args[0] != LZ_NOTHING;
    if (has_other) {
        other.args[single] = LZ_NOTHING;
    }
    return lz_explain_belief(inquiry, &opposite, under) != NULL ||
           (has_other && lz_explain_belief(inquiry, &other, under) != NULL);
}

static void tell_teachers(lz_inquiry *inquiry, const lz_term *fact, lz_step *under)
{
    uint32_t told = 0;
    for (uint32_t i = 0; i < inquiry->story->lessons.count && told < TEACHERS_MAX; i++) {
        const lz_lesson *lesson = &inquiry->story->lessons.items[i];
        lz_bindings bindings = {{lz_object_value(inquiry->character)}};
        if (lz_effects_can_make(&lesson->learns, &(lz_change){*fact, true}, &bindings)) {
            lz_term action = lz_pattern_fill(&lesson->action, &bindings);
            lz_step_add(under, "lesson", lesson->span, "It can be learnt %s %s",
                        lesson->audience == LZ_AUDIENCE_NEAR ? "by witnessing" : "from",
                        lz_say_action(inquiry, &action));
            told++;
        }
    }
}

// The latest time that the replay saw the character give up the belief, or NULL.
static const lz_past_event *find_loss(const lz_inquiry *inquiry, const lz_term *fact)
{
    for (uint32_t i = inquiry->events.count; i-- > 0;) {
        const lz_event *event = &inquiry->events.items[i].event;
        if (event->kind == LZ_EVENT_BELIEF && !event->status && lz_term_fits(&event->term, fact)) {
            return &inquiry->events.items[i];
        }
    }
    return NULL;
}

static void tell_ignorance(lz_inquiry *inquiry, const lz_term *fact, lz_span span, lz_step *under)
{
    const lz_predicate *predicate = lz_story_predicate(inquiry->story, fact->head);
    const lz_past_event *loss = find_loss(inquiry, fact);
    const char *said = lz_say_fact(inquiry, fact);
    if (loss != NULL) {
        lz_step_reason(under, LZ_REASON_BELIEVES_OTHERWISE, span,
                       "%s stopped believing %s at tick %u", inquiry->who, said, loss->tick);
        return;
    }
    lz_step *step = lz_step_reason(under, LZ_REASON_NEVER_PERCEIVED, span, "%s", "");
    if (is_in_heads(inquiry->story, fact->head)) {
        lz_step_extend(step, "%s has not learnt %s", inquiry->who, said);
    } else if (predicate->visibility == LZ_SECRET) {
        lz_step_extend(step, "%s is true, but it is a secret, and %s has not been told", said,
                       inquiry->who);
    } else {
        lz_step_extend(step, "%s is true, but %s has not perceived it", said, inquiry->who);
    }
    tell_teachers(inquiry, fact, step);
}

static void tell_missing(lz_inquiry *inquiry, const lz_test *test, const lz_bindings *bindings,
                         lz_step *under)
{
    lz_bindings truly = *bindings;
    bool in_heads = is_in_heads(inquiry->story, test->pattern.head);
    bool holds = !in_heads && is_true(inquiry, test, &truly);
    lz_term fact = lz_pattern_fill(&test->pattern, &truly);
    const char *said = lz_say_fact(inquiry, &fact);
    lz_step *rival = lz_step_root(&inquiry->arena);
    bool has_rival = tell_rival(inquiry, &fact, rival);
    if (!holds && !in_heads) {
        lz_step_graft(lz_step_reason(under, LZ_REASON_NOT_SO, test->span, "%s is not so", said),
                      rival);
    } else if (has_rival) {
        lz_step_graft(lz_step_reason(under, LZ_REASON_BELIEVES_OTHERWISE, test->span,
                                     holds ? "%s is true, but %s believes otherwise"
                                           : "It takes %s, and %s believes otherwise",
                                     said, inquiry->who),
                      rival);
    } else {
        tell_ignorance(inquiry, &fact, test->span, under);
    }
}

static void tell_quantity(void *context, const lz_pattern *pattern)
{
    comparison *told = context;
    lz_term key = lz_pattern_fill(pattern, told->bindings);
    told->is_in_heads |= is_in_heads(told->inquiry->story, key.head);
    lz_explain_belief(told->inquiry, &key, told->under);
}

void lz_explain_lack(lz_inquiry *inquiry, const lz_test *test, const lz_bindings *bindings,
                     lz_step *under)
{
    if (test->kind == LZ_TEST_PRESENT) {
        tell_missing(inquiry, test, bindings, under);
        return;
    }
    comparison read = {inquiry, bindings, lz_step_root(&inquiry->arena)};
    lz_test_visit(test, tell_quantity, &read);
    lz_bindings truly = *bindings;
    bool holds = !read.is_in_heads && is_true(inquiry, test, &truly);
    const char *said = lz_say_test(inquiry, test, bindings);
    lz_step *step = NULL;
    if (holds && read.under->first == NULL) {
        step = lz_step_reason(under, LZ_REASON_NEVER_PERCEIVED, test->span,
                              "%s is true, but %s has not perceived it", said, inquiry->who);
    } else if (holds || (read.is_in_heads && test->kind == LZ_TEST_ABSENT)) {
        step = lz_step_reason(under, LZ_REASON_BELIEVES_OTHERWISE, test->span,
                              "It takes %s, %s %s believes otherwise", said,
                              holds ? "which is true, but" : "and", inquiry->who);
    } else {
        step = lz_step_reason(under, LZ_REASON_NOT_SO, test->span, "It takes %s, which is not so",
                              said);
    }
    lz_step_graft(step, read.under);
}

// A variable that only its kind binds has been tried with every object, so none is to blame.
static bool unbind_ranging(const lz_story *story, const lz_condition *condition,
                           const lz_test *obstacle, const lz_bindings *given, lz_bindings *partial)
{
    uint32_t ranging = 0;
    uint32_t joined = 0;
    for (const lz_test *test = condition->tests; test < condition->tests + condition->count;
         test++) {
        if (test->kind == LZ_TEST_PRESENT) {
            bool is_kind = lz_story_predicate(story, test->pattern.head)->kind != LZ_NONE;
            *(is_kind ? &ranging : &joined) |= lz_pattern_variables(&test->pattern);
        }
    }
    bool any = false;
    for (uint32_t i = 0; i < LZ_VARIABLES_MAX; i++) {
        if (((ranging & ~joined & obstacle->inputs) >> i & 1) != 0 &&
            given->values[i] == LZ_NOTHING) {
            partial->values[i] = LZ_NOTHING;
            any = true;
        }
    }
    return any;
}

// If the truth meets the condition, what matters is where the beliefs part from that very match.
bool lz_explain_unmet(lz_inquiry *inquiry, const lz_condition *condition,
                      const lz_bindings *bindings, lz_step *under)
{
    lz_bindings partial = *bindings;
    if (lz_match_first(&inquiry->beliefs, condition, &partial)) {
        return false;
    }
    bool is_met =
        inquiry->truth.own != NULL && lz_match_first(&inquiry->truth, condition, &partial);
    const lz_test *obstacle = lz_match_obstacle(&inquiry->beliefs, condition, &partial);
    if (!is_met && unbind_ranging(inquiry->story, condition, obstacle, bindings, &partial)) {
        lz_step_reason(under, LZ_REASON_NOT_SO, obstacle->span, "It takes %s, which is not so",
                       lz_say_test(inquiry, obstacle, &partial));
    } else {
        lz_explain_lack(inquiry, obstacle, &partial, under);
    }
    return true;
}

void lz_explain_misjudged(lz_inquiry *inquiry, const lz_condition *condition,
                          const lz_bindings *bindings, lz_step *under)
{
    lz_bindings match = *bindings;
    if (inquiry->truth.own != NULL) {
        lz_match_first(&inquiry->truth, condition, &match);
    }
    for (const lz_test *test = condition->tests; test < condition->tests + condition->count;
         test++) {
        lz_bindings believed = match;
        lz_bindings truly = match;
        bool has_truth =
            lz_test_is_comparison(test) || !is_in_heads(inquiry->story, test->pattern.head);
        if (has_truth && !passes(&inquiry->beliefs, test, &believed) &&
            is_true(inquiry, test, &truly)) {
            lz_explain_lack(inquiry, test, &match, under);
        }
    }
}

bool lz_explain_untruth(lz_inquiry *inquiry, const lz_condition *condition,
                        const lz_bindings *bindings, lz_step *under)
{
    lz_bindings partial = *bindings;
    if (lz_match_first(&inquiry->truth, condition, &partial)) {
        return false;
    }
    const lz_test *obstacle = lz_match_obstacle(&inquiry->truth, condition, &partial);
    lz_step_reason(under, LZ_REASON_NOT_SO, obstacle->span, "It takes %s, which is not so",
                   lz_say_test(inquiry, obstacle, &partial));
    return true;
}
