#include "director/course.h"

#include "story/writing.h"

lz_course lz_course_written(const lz_story *story)
{
    lz_course course = {0};
    for (uint32_t i = 0; i < story->plot->step_count; i++) {
        LZ_PUSH(&course.steps, (lz_course_step){story->plot->steps[i].action, i});
    }
    return course;
}

void lz_course_put(const lz_course *course, lz_words *words)
{
    lz_words_put(words, course->outcome);
    LZ_PUT_RECORDS(words, &course->steps);
}

static bool is_step(const lz_story *story, const lz_course_step *step)
{
    if (step->action.head >= story->actions.count ||
        (step->written != LZ_NONE && step->written >= story->plot->step_count)) {
        return false;
    }
    const lz_signature *signature = &story->actions.items[step->action.head].signature;
    bool fits = true;
    for (uint32_t i = 0; i < LZ_ARITY_MAX; i++) {
        fits &= i < signature->arity
                    ? lz_story_is_a(story, step->action.args[i], signature->kinds[i])
                    : step->action.args[i] == LZ_NOTHING;
    }
    return fits;
}

void lz_course_read(lz_course *course, const lz_story *story, lz_reader *reader)
{
    course->outcome = lz_read_below(reader, story->plot->outcome_count);
    LZ_READ_RECORDS(reader, &course->steps);
    for (uint32_t i = 0; i < course->steps.count; i++) {
        reader->failed |= !is_step(story, &course->steps.items[i]);
    }
}

uint32_t lz_courses_intern(lz_symbols *courses, const lz_course *course)
{
    lz_words words = {0};
    lz_course_put(course, &words);
    uint32_t id = lz_symbols_intern(courses, words.items, words.count * sizeof *words.items);
    LZ_FREE(&words);
    return id;
}

void lz_courses_get(const lz_symbols *courses, uint32_t id, lz_course *course)
{
    const void *words = lz_symbols_name(courses, id);
    lz_reader reader = lz_reader_over(words, lz_symbols_length(courses, id) / sizeof(uint32_t));
    course->outcome = lz_read(&reader);
    LZ_READ_RECORDS(&reader, &course->steps);
}

// Whether the two could be the same fact, in their first `count` arguments.
static bool may_meet(const lz_term *left, const lz_term *right, uint32_t count)
{
    bool meet = lz_relation_predicate(left->head) == lz_relation_predicate(right->head);
    for (uint32_t i = 0; meet && i < count; i++) {
        meet = left->args[i] == right->args[i] || left->args[i] == LZ_NOTHING ||
               right->args[i] == LZ_NOTHING;
    }
    return meet;
}

// The search for a pattern whose truth one effect could change.
typedef struct contact {
    const lz_story *story;
    lz_term changed;
    const lz_bindings *bindings;
    bool found;
} contact;

static void note_contact(void *context, const lz_pattern *pattern)
{
    contact *search = context;
    lz_term fact = lz_pattern_fill(pattern, search->bindings);
    uint32_t single = search->story->layouts.items[lz_relation_predicate(fact.head)].single;
    search->found |= may_meet(&search->changed, &fact, single != LZ_NONE ? single : LZ_ARITY_MAX);
}

static bool bears(const lz_story *story, const lz_effect *effect)
{
    return lz_plot_touched_by(story, &(lz_effects){effect, 1}, LZ_BEARS_ON_PLAN);
}

// Whether `writer` changes something that `other` reads or changes.
static bool interferes(const lz_story *story, const lz_term *writer, const lz_term *other)
{
    const lz_effects *makes = &story->actions.items[writer->head].makes;
    const lz_action *action = &story->actions.items[other->head];
    lz_bindings own = lz_action_bindings(writer);
    lz_bindings others = lz_action_bindings(other);
    contact search = {story, .bindings = &others};
    for (uint32_t i = 0; i < makes->count && !search.found; i++) {
        if (!bears(story, &makes->items[i])) {
            continue;
        }
        search.changed = lz_pattern_fill(&makes->items[i].pattern, &own);
        lz_condition_visit(&action->true_needs, note_contact, &search);
        lz_condition_visit(&action->succeeds_if, note_contact, &search);
        for (uint32_t k = 0; k < action->makes.count; k++) {
            note_contact(&search, &action->makes.items[k].pattern);
            lz_expression_visit(action->makes.items[k].amount, note_contact, &search);
        }
    }
    return search.found;
}

// What a general rule goes on to change is not followed, so such a step keeps its place.
static bool may_fire_rule(const lz_story *story, const lz_term *step)
{
    const lz_effects *makes = &story->actions.items[step->head].makes;
    lz_bindings own = lz_action_bindings(step);
    contact search = {story, .bindings = &(lz_bindings){{0}}};
    for (uint32_t r = 0; r < story->general_rules.count; r++) {
        const lz_general_rule *rule = &story->general_rules.items[r];
        bool matters = lz_plot_touched_by(story, &rule->makes, LZ_BEARS_ON_PLAN);
        for (uint32_t i = 0; matters && i < makes->count; i++) {
            search.changed = lz_pattern_fill(&makes->items[i].pattern, &own);
            lz_condition_visit(&rule->condition, note_contact, &search);
        }
    }
    return search.found;
}

bool lz_course_orders(const lz_story *story, const lz_course *course, uint32_t early, uint32_t late)
{
    const lz_course_step *first = &course->steps.items[early];
    const lz_course_step *second = &course->steps.items[late];
    const lz_plot_step *written = story->plot->steps;
    bool share_thread = first->written != LZ_NONE && second->written != LZ_NONE &&
                        written[first->written].thread == written[second->written].thread;
    bool share_performer = story->actions.items[first->action.head].has_performer &&
                           story->actions.items[second->action.head].has_performer &&
                           first->action.args[0] == second->action.args[0];
    return share_thread || share_performer || lz_term_equal(&first->action, &second->action) ||
           interferes(story, &first->action, &second->action) ||
           interferes(story, &second->action, &first->action) ||
           may_fire_rule(story, &first->action) || may_fire_rule(story, &second->action);
}

bool lz_course_is_ready(const lz_story *story, const lz_course *course, uint32_t step)
{
    for (uint32_t early = 0; early < step; early++) {
        if (lz_course_orders(story, course, early, step)) {
            return false;
        }
    }
    return true;
}

static bool supplies(const lz_story *story, const lz_term *step, const lz_test *need,
                     const lz_bindings *bindings)
{
    const lz_effects *makes = &story->actions.items[step->head].makes;
    lz_bindings own = lz_action_bindings(step);
    lz_term wanted = lz_pattern_fill(&need->pattern, bindings);
    contact search = {story, .bindings = bindings};
    for (const lz_effect *effect = makes->items; effect < makes->items + makes->count; effect++) {
        if (!bears(story, effect)) {
            continue;
        }
        search.changed = lz_pattern_fill(&effect->pattern, &own);
        bool adds = effect->kind == LZ_EFFECT_ADD && search.changed.head == wanted.head;
        if (lz_test_is_comparison(need)) {
            lz_test_visit(need, note_contact, &search);
        } else if (may_meet(&search.changed, &wanted, LZ_ARITY_MAX)) {
            search.found |= adds == (need->kind == LZ_TEST_PRESENT);
        } else if (adds && need->kind == LZ_TEST_ABSENT) {
            note_contact(&search, &need->pattern); // A new place displaces the old.
        }
    }
    return search.found;
}

bool lz_course_feeds(const lz_story *story, const lz_term *step, const lz_condition *condition,
                     const lz_bindings *bindings)
{
    for (uint32_t i = 0; i < condition->count; i++) {
        if (supplies(story, step, &condition->tests[i], bindings)) {
            return true;
        }
    }
    return false;
}

static void note_change(void *context, const lz_pattern *pattern)
{
    contact *search = context;
    search->found |=
        search->story->layouts.items[lz_relation_predicate(pattern->head)].home != LZ_HOME_FIXED;
}

// A need that nothing can ever change is no link.
static void link_needs(const lz_story *story, const lz_course *course, lz_course_link link,
                       const lz_condition *needs, lz_course_links *links)
{
    for (link.need = needs->tests; link.need < needs->tests + needs->count; link.need++) {
        contact search = {story};
        lz_test_visit(link.need, note_change, &search);
        link.producer = LZ_NONE;
        for (uint32_t i = 0; i < course->steps.count && i < link.consumer; i++) {
            if (supplies(story, &course->steps.items[i].action, link.need, &link.bindings)) {
                link.producer = i;
            }
        }
        if (search.found) {
            LZ_PUSH(links, link);
        }
    }
}

void lz_course_list_links(const lz_story *story, const lz_course *course, lz_course_links *links)
{
    links->count = 0;
    for (uint32_t i = 0; i < course->steps.count; i++) {
        const lz_term *step = &course->steps.items[i].action;
        lz_course_link link = {.consumer = i, .bindings = lz_action_bindings(step)};
        link_needs(story, course, link, &story->actions.items[step->head].true_needs, links);
        link_needs(story, course, link, &story->actions.items[step->head].succeeds_if, links);
    }
    link_needs(story, course, (lz_course_link){.consumer = LZ_NONE},
               &story->plot->outcomes[course->outcome].condition, links);
}

void lz_course_write_outcome(lz_text *out, const lz_story *story, uint32_t outcome)
{
    lz_write_condition(out, story, &story->plot->outcomes[outcome].condition, &(lz_bindings){0});
}

void lz_course_free(lz_course *course)
{
    LZ_FREE(&course->steps);
}
