// Lists the parts of a story that a run can use or leave unused.
#include "author/explore/usage.h"
#include "story/library.h"
#include "story/psyche.h"
#include "story/writing.h"

static void add_part(lz_parts *self, const char *noun, const char *name, lz_span span,
                     uint32_t index)
{
    if (span.source == NULL || lz_library_names(span.source->name)) {
        return;
    }
    lz_text citation = {0};
    lz_text_add(&citation, "(");
    lz_write_place(&citation, span);
    lz_text_add(&citation, ")");
    LZ_PUSH(&self->list, (lz_part){noun, name != NULL ? name : "", span, index,
                                   lz_arena_string(&self->arena, citation.items, citation.count)});
    LZ_FREE(&citation);
}

static const char *goal_name(const lz_story *story, uint32_t goal)
{
    return story->goals.items[goal].signature.name;
}

static void add_world(lz_parts *self, const lz_story *story)
{
    for (uint32_t i = 0; i < story->actions.count; i++) {
        const lz_signature *action = &story->actions.items[i].signature;
        add_part(self, "action", action->name, action->span, i);
    }
    self->starts[LZ_PART_GENERAL_RULE] = self->list.count;
    for (uint32_t i = 0; i < story->general_rules.count; i++) {
        const lz_general_rule *rule = &story->general_rules.items[i];
        add_part(self, rule->ending != NULL ? "ending" : "general rule", rule->ending, rule->span,
                 i);
    }
    self->starts[LZ_PART_LESSON] = self->list.count;
    for (uint32_t i = 0; i < story->lessons.count; i++) {
        const lz_lesson *lesson = &story->lessons.items[i];
        uint32_t learnt = lz_relation_predicate(lesson->learns.items[0].pattern.head);
        if (lz_life_deed(&story->life, learnt) == NULL) { // The reader writes those for deeds.
            add_part(self, "update rule", NULL, lesson->span, i);
        }
    }
}

// The story also has wants that no role holds, as goals for the planner.
static void add_wants(lz_parts *self, const lz_story *story)
{
    lz_ids held = {0};
    for (uint32_t i = 0; i < story->roles.count; i++) {
        lz_words_append(&held, story->roles.items[i].wants.items,
                        story->roles.items[i].wants.count);
    }
    lz_ids_sort_unique(&held);
    for (uint32_t i = 0; i < held.count; i++) {
        add_part(self, "want", NULL, story->wants.items[held.items[i]].span, held.items[i]);
    }
    LZ_FREE(&held);
}

static void add_deciders(lz_parts *self, const lz_story *story)
{
    self->starts[LZ_PART_RULE] = self->list.count;
    for (uint32_t i = 0; i < story->rules.count; i++) {
        add_part(self, "rule", story->rules.items[i].label, story->rules.items[i].span, i);
    }
    self->starts[LZ_PART_BEHAVIOR] = self->list.count;
    for (uint32_t i = 0; i < story->supertasks.count; i++) {
        const lz_supertask *supertask = &story->supertasks.items[i];
        for (uint32_t k = 0; k < supertask->behaviors.count; k++) {
            const lz_behavior *each = &supertask->behaviors.items[k];
            add_part(self, "behaviour", goal_name(story, each->goal.head), each->span,
                     each->goal.head);
        }
    }
    self->starts[LZ_PART_ROUTINE] = self->list.count;
    for (uint32_t i = 0; i < story->life.routines.count; i++) {
        const lz_routine *routine = &story->life.routines.items[i];
        add_part(self, "routine", goal_name(story, routine->name), routine->span, routine->name);
    }
    self->starts[LZ_PART_WANT] = self->list.count;
    add_wants(self, story);
    self->starts[LZ_PART_REFLEX] = self->list.count;
    for (uint32_t i = 0; i < story->reflexes.count; i++) {
        const lz_reflex *reflex = &story->reflexes.items[i];
        add_part(self, "reflex", goal_name(story, reflex->goal.head), reflex->span, i);
    }
}

lz_parts lz_parts_of(const lz_story *story)
{
    const lz_psyches *all = story->psyches;
    lz_parts self = {0};
    add_world(&self, story);
    add_deciders(&self, story);
    self.starts[LZ_PART_APPRAISAL] = self.list.count;
    for (uint32_t i = 0; i < all->appraisals.count; i++) {
        add_part(&self, "feeling", NULL, all->appraisals.items[i].span, i);
    }
    self.starts[LZ_PART_MEMORY] = self.list.count;
    for (uint32_t i = 0; i < all->episodes.count; i++) {
        add_part(&self, "memory", all->episodes.items[i].name, all->episodes.items[i].span, i);
    }
    self.starts[LZ_PART_KINDS] = self.list.count;
    return self;
}

void lz_parts_free(lz_parts *parts)
{
    LZ_FREE(&parts->list);
    lz_arena_free(&parts->arena);
}
