// Where a character's beliefs came from.
#include "facts/match.h"
#include "inquiry/inquiry.h"
#include "story/psyche.h"
#include "wire/describe.h"

typedef struct support {
    lz_inquiry *inquiry;
    const lz_bindings *bindings;
    lz_step *under;
} support;

// The effect that adds the fact, or NULL.
static const lz_effect *giver_among(const lz_effects *effects, const lz_term *fact,
                                    lz_bindings *bindings)
{
    for (uint32_t i = 0; i < effects->count; i++) {
        if (lz_effects_can_make(&(lz_effects){&effects->items[i], 1}, &(lz_change){*fact, true},
                                bindings)) {
            return &effects->items[i];
        }
    }
    return NULL;
}

static bool cite_lesson(lz_inquiry *inquiry, const lz_entry *belief, lz_teach teach, lz_step *step)
{
    const lz_lesson *lesson = &inquiry->story->lessons.items[teach.lesson];
    teach.bindings.values[LZ_SELF] = lz_object_value(inquiry->character);
    const lz_effect *effect = giver_among(&lesson->learns, &belief->fact, &teach.bindings);
    lz_term action = lz_pattern_fill(&lesson->action, &teach.bindings);
    lz_value from = belief->provenance.from;
    bool has_performer = inquiry->story->actions.items[action.head].has_performer;
    if (effect == NULL ||
        (has_performer && action.args[0] != LZ_NOTHING && action.args[0] != from)) {
        return false;
    }
    action.args[0] = has_performer ? from : action.args[0];
    step->span = effect->span.source != NULL ? effect->span : lesson->span;
    lz_step_extend(step, ", when %s %s", lz_say_action(inquiry, &action),
                   lesson->status == LZ_STARTED     ? "began"
                   : lesson->status == LZ_SUCCEEDED ? "succeeded"
                   : lesson->status == LZ_FAILED    ? "failed"
                                                    : "was cancelled");
    return true;
}

// A lesson from before the replay is named only if no other could have taught the same.
static void find_lesson(lz_inquiry *inquiry, const lz_entry *belief, lz_step *step)
{
    for (uint32_t i = 0; i < inquiry->lessons.count; i++) {
        const lz_past_lesson *past = &inquiry->lessons.items[i];
        if (past->tick == belief->provenance.tick && past->teach.from == belief->provenance.from &&
            cite_lesson(inquiry, belief, past->teach, step)) {
            return;
        }
    }
    uint32_t candidates = 0;
    lz_step found = *step;
    for (uint32_t i = 0; i < inquiry->story->lessons.count; i++) {
        lz_step trial = *step;
        if (cite_lesson(inquiry, belief, (lz_teach){i}, &trial)) {
            found = trial;
            candidates++;
        }
    }
    if (candidates == 1) {
        *step = found;
    }
}

static void cite_opening(lz_inquiry *inquiry, const lz_term *fact, lz_step *step)
{
    const lz_role *role = lz_story_role(inquiry->story, inquiry->character);
    for (uint32_t i = 0; i < role->believes.count + role->initially.count; i++) {
        lz_bindings self = {{lz_object_value(inquiry->character)}};
        const lz_effect *effect =
            giver_among(i < role->believes.count ? &role->believes.items[i]
                                                 : &role->initially.items[i - role->believes.count],
                        fact, &self);
        step->span = effect != NULL ? effect->span : step->span;
    }
}

static void cite_telling(lz_inquiry *inquiry, const lz_term *fact, lz_step *step)
{
    for (uint32_t i = 0; i < inquiry->story->actions.count; i++) {
        const lz_action *action = &inquiry->story->actions.items[i];
        const lz_effect *effect = giver_among(&action->makes, fact, &(lz_bindings){0});
        if (effect != NULL && effect->learner.kind != LZ_OPERAND_ANY) {
            step->span = effect->span;
            return;
        }
        for (uint32_t k = 0; k < action->sharing.count; k++) {
            if (action->sharing.predicates[k] == lz_relation_predicate(fact->head)) {
                step->span = action->signature.span;
            }
        }
    }
}

static void tell_source(lz_inquiry *inquiry, const lz_entry *belief, lz_step *step)
{
    uint32_t tick = belief->provenance.tick;
    lz_value from = belief->provenance.from;
    lz_origin origin = belief->provenance.origin;
    if (tick == 0 && (origin == LZ_ORIGIN_STORY || origin == LZ_ORIGIN_SELF)) {
        lz_step_extend(step, "from the start");
        cite_opening(inquiry, &belief->fact, step);
    } else if (origin == LZ_ORIGIN_STORY) {
        lz_step_extend(step, "briefed by the director at tick %u", tick);
    } else if (origin == LZ_ORIGIN_SELF) {
        lz_step_extend(step, "at first hand, since tick %u", tick);
    } else if (origin == LZ_ORIGIN_SEEN) {
        lz_step_extend(step, "perceived at tick %u", tick);
    } else if (origin == LZ_ORIGIN_TOLD) {
        lz_step_extend(step, "told%s%s, as of tick %u", from != LZ_NOTHING ? " by " : "",
                       from != LZ_NOTHING ? lz_say_name(inquiry, from) : "", tick);
        cite_telling(inquiry, &belief->fact, step);
    } else if (origin == LZ_ORIGIN_EVENT) {
        lz_step_extend(step, "learnt at tick %u%s%s", tick, from != LZ_NOTHING ? " from " : "",
                       from != LZ_NOTHING ? lz_say_name(inquiry, from) : "");
        find_lesson(inquiry, belief, step);
    } else if (origin == LZ_ORIGIN_FAILURE) {
        lz_step_extend(step, "learnt at tick %u, when an act failed because of it", tick);
    } else {
        lz_step_extend(step, "assumed at tick %u, when an older belief lapsed", tick);
    }
}

static bool is_mistaken(const lz_inquiry *inquiry, lz_term fact)
{
    const lz_predicate *predicate = lz_story_predicate(inquiry->story, fact.head);
    if (inquiry->truth.own == NULL || predicate->known != LZ_NONE ||
        (predicate->visibility != LZ_VISIBLE && predicate->visibility != LZ_SECRET)) {
        return false;
    }
    if (predicate->is_quantity) {
        return lz_value_number(lz_view_value(&inquiry->truth, &fact)) !=
               lz_value_number(fact.args[predicate->signature.arity]);
    }
    bool denies = lz_relation_negated(fact.head);
    fact.head = lz_relation(lz_relation_predicate(fact.head), false);
    lz_walk walk = lz_view_walk(&inquiry->truth, &fact);
    return lz_walk_next(&walk) == denies;
}

static void tell_stimulus(lz_inquiry *inquiry, const lz_term *feeling, lz_step *under)
{
    for (uint32_t i = inquiry->events.count; i-- > 0;) {
        const lz_past_event *past = &inquiry->events.items[i];
        if (past->event.kind == LZ_EVENT_FEELING && past->event.term.args[1] == feeling->args[1]) {
            lz_step_add(under, "emotion", (lz_span){0}, "It rose to %s at tick %u, from %s",
                        lz_say_value(inquiry, past->event.term.args[2]), past->tick,
                        past->event.text);
            return;
        }
    }
}

static void set_provenance(lz_inquiry *inquiry, const lz_entry *belief, lz_step *step)
{
    json_t *map = json_object();
    lz_text source = {0};
    lz_describe_belief(map, inquiry->story, &belief->fact, belief->provenance.origin, LZ_NOTHING);
    lz_text_add(&source, json_string_value(json_object_get(map, "source")));
    json_decref(map);
    lz_step_set_text(step, "source", lz_say_text(inquiry, &source));
    lz_step_set_number(step, "tick", belief->provenance.tick);
    if (belief->provenance.from != LZ_NOTHING) {
        lz_step_set_text(step, "from", lz_say_value(inquiry, belief->provenance.from));
    }
}

lz_step *lz_explain_belief(lz_inquiry *inquiry, const lz_term *fact, lz_step *under)
{
    const lz_predicate *predicate = lz_story_predicate(inquiry->story, fact->head);
    lz_walk walk = lz_view_walk(&inquiry->beliefs, fact);
    if (!lz_walk_next(&walk) || predicate->kind != LZ_NONE) {
        return NULL;
    }
    const lz_entry *belief = &walk.entry;
    const char *said = lz_say_fact(inquiry, &belief->fact);
    lz_step *step = lz_step_add(under, "belief", predicate->signature.span, "%s", "");
    lz_step_set_text(step, "fact", said);
    if (lz_view_store(&inquiry->beliefs, fact->head) != inquiry->beliefs.own) {
        lz_step_extend(step, "Everyone knows %s", said);
        lz_step_set_text(step, "source", "public");
        return step;
    }
    set_provenance(inquiry, belief, step);
    lz_step_extend(step, "%s believes %s: ", inquiry->who, said);
    tell_source(inquiry, belief, step);
    lz_step_extend(step, "%s", is_mistaken(inquiry, belief->fact) ? ". In truth it is not so" : "");
    if (lz_relation_predicate(fact->head) == inquiry->story->psyches->feeling) {
        tell_stimulus(inquiry, &belief->fact, step);
    }
    return step;
}

static void tell_pattern(void *context, const lz_pattern *pattern)
{
    const support *told = context;
    lz_term fact = lz_pattern_fill(pattern, told->bindings);
    lz_explain_belief(told->inquiry, &fact, told->under);
}

bool lz_explain_support(lz_inquiry *inquiry, const lz_condition *condition, lz_bindings *bindings,
                        lz_step *under)
{
    if (!lz_match_first(&inquiry->beliefs, condition, bindings)) {
        return false;
    }
    for (const lz_test *test = condition->tests; test < condition->tests + condition->count;
         test++) {
        if (test->kind != LZ_TEST_ABSENT) {
            lz_test_visit(test, tell_pattern, &(support){inquiry, bindings, under});
        }
    }
    return true;
}
