#include "story/plot.h"

bool lz_plot_touched_by(const lz_story *story, const lz_effects *effects, uint32_t bearings)
{
    for (uint32_t i = 0; i < effects->count; i++) {
        const lz_effect *effect = &effects->items[i];
        if (effect->learner.kind == LZ_OPERAND_ANY &&
            lz_plot_bears(story, effect->pattern.head, bearings)) {
            return true;
        }
    }
    return false;
}

bool lz_plot_directs(const lz_story *story, uint32_t object)
{
    const lz_role *role = lz_story_role(story, object);
    return object < story->named_objects && role != NULL && !role->played;
}

bool lz_plot_can_perform(const lz_story *story, const lz_action *action, bool played)
{
    if (!action->has_performer) {
        return !played;
    }
    for (uint32_t object = 0; object < story->named_objects; object++) {
        const lz_role *role = lz_story_role(story, object);
        if (role != NULL && role->played == played &&
            lz_story_is_a(story, lz_object_value(object), action->signature.kinds[0])) {
            return true;
        }
    }
    return false;
}

bool lz_plot_overlooks(const lz_story *story, const lz_term *term)
{
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        if (lz_story_is_anonymous(story, term->args[i])) {
            return true;
        }
    }
    return false;
}

uint32_t lz_plot_foil_for(const lz_story *story, const lz_term *action)
{
    for (uint32_t i = 0; i < story->plot->foil_count; i++) {
        if (lz_pattern_unify(&story->plot->foils[i].action, action, &(lz_bindings){0})) {
            return i;
        }
    }
    return LZ_NONE;
}
