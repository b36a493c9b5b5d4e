#include "story/sketch.h"

#include "story/writing.h"

#include <string.h>

enum {
    ROUNDS_MAX = 100,
    MATCHES_MAX = 4096
};

typedef struct rule_match {
    uint32_t rule;
    lz_bindings bindings;
} rule_match;

typedef LZ_ARRAY(rule_match) match_list;

lz_sketch lz_sketch_make(const lz_story *story, uint32_t bearings)
{
    lz_sketch sketch = {story, bearings};
    for (uint32_t i = 0; i < story->general_rules.count; i++) {
        if (lz_plot_touched_by(story, &story->general_rules.items[i].makes, bearings)) {
            LZ_PUSH(&sketch.rules, i);
        }
    }
    return sketch;
}

void lz_sketch_load(lz_sketch *sketch, const lz_term *facts, uint32_t count)
{
    lz_store_free(&sketch->store);
    sketch->log.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (lz_plot_bears(sketch->story, facts[i].head, sketch->bearings)) {
            lz_store_add(&sketch->store, &facts[i], (lz_provenance){0});
        }
    }
}

void lz_sketch_copy(lz_sketch *sketch, const lz_view *view)
{
    const lz_story *story = sketch->story;
    lz_sketch_load(sketch, NULL, 0);
    for (uint32_t relation = 0; relation < lz_relation(story->predicates.count, false);
         relation++) {
        if (!lz_plot_bears(story, relation, sketch->bearings) ||
            story->layouts.items[lz_relation_predicate(relation)].home == LZ_HOME_FIXED) {
            continue;
        }
        // What is anonymous sorts after every named object.
        for (lz_walk walk = lz_view_walk(view, &(lz_term){relation});
             lz_walk_next(&walk) && !lz_story_is_anonymous(story, walk.entry.fact.args[0]);) {
            if (!lz_plot_overlooks(story, &walk.entry.fact)) {
                lz_store_add(&sketch->store, &walk.entry.fact, (lz_provenance){0});
            }
        }
    }
}

void lz_sketch_list(const lz_sketch *sketch, uint32_t bearings, lz_terms *facts)
{
    facts->count = 0;
    for (lz_walk walk = lz_store_walk_all(&sketch->store); lz_walk_next(&walk);) {
        if (lz_plot_bears(sketch->story, walk.entry.fact.head, bearings)) {
            LZ_PUSH(facts, walk.entry.fact);
        }
    }
}

static void make(lz_sketch *sketch, const lz_effects *effects, const lz_bindings *bindings)
{
    lz_view view = lz_sketch_view(sketch);
    sketch->wanted.count = 0;
    lz_view_resolve(&view, effects, bindings, LZ_NOTHING, &sketch->wanted);
    for (uint32_t i = 0; i < sketch->wanted.count; i++) {
        const lz_change *change = &sketch->wanted.items[i];
        if (lz_plot_bears(sketch->story, change->fact.head, sketch->bearings)) {
            lz_view_change(&view, change, (lz_provenance){0}, &sketch->log);
        }
    }
}

static void add_matches(lz_sketch *sketch, const lz_condition *condition, uint32_t rule,
                        match_list *list)
{
    lz_view view = lz_sketch_view(sketch);
    lz_matches matches = {0};
    lz_match_all(&view, condition, &(lz_bindings){0}, MATCHES_MAX, &matches);
    for (uint32_t i = 0; i < matches.count; i++) {
        LZ_PUSH(list, (rule_match){rule, matches.items[i]});
    }
    LZ_FREE(&matches);
}

static match_list match_rules(lz_sketch *sketch)
{
    match_list list = {0};
    for (uint32_t i = 0; i < sketch->rules.count; i++) {
        uint32_t rule = sketch->rules.items[i];
        add_matches(sketch, &sketch->story->general_rules.items[rule].condition, rule, &list);
    }
    return list;
}

static bool is_among(const match_list *list, const rule_match *match)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (memcmp(&list->items[i], match, sizeof *match) == 0) {
            return true;
        }
    }
    return false;
}

// A rule fires when a match becomes true. Takes ownership of `before`.
static void follow_rules(lz_sketch *sketch, match_list before)
{
    bool fired = sketch->rules.count > 0;
    for (uint32_t round = 0; fired && round < ROUNDS_MAX; round++) {
        match_list now = match_rules(sketch);
        fired = false;
        for (uint32_t i = 0; i < now.count; i++) {
            if (!is_among(&before, &now.items[i])) {
                make(sketch, &sketch->story->general_rules.items[now.items[i].rule].makes,
                     &now.items[i].bindings);
                fired = true;
            }
        }
        LZ_FREE(&before);
        before = now;
    }
    LZ_FREE(&before);
}

void lz_sketch_open(lz_sketch *sketch)
{
    lz_store truth = sketch->story->truth;
    lz_store public = sketch->story->public;
    lz_view view = lz_story_view(sketch->story, &truth, &public);
    lz_sketch_copy(sketch, &view);
    follow_rules(sketch, (match_list){0});
    sketch->log.count = 0;
}

void lz_sketch_apply(lz_sketch *sketch, const lz_effects *effects, const lz_bindings *bindings)
{
    match_list before = match_rules(sketch);
    make(sketch, effects, bindings);
    follow_rules(sketch, before);
}

void lz_sketch_undo(lz_sketch *sketch, uint32_t mark)
{
    while (sketch->log.count > mark) {
        const lz_change *change = &sketch->log.items[--sketch->log.count];
        if (change->holds) {
            lz_store_remove(&sketch->store, &change->fact);
        } else {
            lz_store_add(&sketch->store, &change->fact, (lz_provenance){0});
        }
    }
}

void lz_sketch_free(lz_sketch *sketch)
{
    lz_store_free(&sketch->store);
    LZ_FREE(&sketch->rules);
    LZ_FREE(&sketch->log);
    LZ_FREE(&sketch->wanted);
}

static match_list match_nevers(lz_sketch *sketch)
{
    match_list list = {0};
    for (uint32_t i = 0; i < sketch->story->plot->never_count; i++) {
        add_matches(sketch, &sketch->story->plot->nevers[i].condition, i, &list);
    }
    return list;
}

uint32_t lz_plot_breach(const lz_story *story, const lz_view *view, const lz_term *action)
{
    const lz_action *declared = &story->actions.items[action->head];
    if (!lz_plot_touched_by(story, &declared->makes, LZ_BEARS_ON_NEVER)) {
        return LZ_NONE;
    }
    lz_bindings bindings = lz_action_bindings(action);
    lz_match_first(view, &declared->true_needs, &bindings);
    lz_sketch sketch = lz_sketch_make(story, LZ_BEARS_ON_NEVER);
    lz_sketch_copy(&sketch, view);
    match_list before = match_nevers(&sketch);
    lz_sketch_apply(&sketch, &declared->makes, &bindings);
    match_list after = match_nevers(&sketch);
    uint32_t broken = LZ_NONE;
    for (uint32_t i = 0; i < after.count && broken == LZ_NONE; i++) {
        broken = is_among(&before, &after.items[i]) ? LZ_NONE : after.items[i].rule;
    }
    LZ_FREE(&before);
    LZ_FREE(&after);
    lz_sketch_free(&sketch);
    return broken;
}

void lz_plot_write_never(lz_text *out, const lz_story *story, uint32_t never)
{
    lz_text_add(out, "never ");
    lz_write_condition(out, story, &story->plot->nevers[never].condition, &(lz_bindings){0});
    lz_text_add(out, " (");
    lz_write_place(out, story->plot->nevers[never].span);
    lz_text_add(out, ")");
}
