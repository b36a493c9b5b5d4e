#include "story/story.h"

#include "story/psyche.h"

#include <string.h>

static void free_role(lz_role *role)
{
    for (uint32_t c = 0; c < role->callings.count; c++) {
        lz_calling *calling = &role->callings.items[c];
        for (uint32_t i = 0; i < calling->reach.count; i++) {
            LZ_FREE(&calling->reach.items[i].predicates);
            LZ_FREE(&calling->reach.items[i].rules);
        }
        LZ_FREE(&calling->reach);
    }
    for (uint32_t i = 0; i < role->want_reach.count; i++) {
        LZ_FREE(&role->want_reach.items[i]);
    }
    LZ_FREE(&role->routines);
    void *lists[] = {role->rules.items,     role->supertasks.items, role->reflexes.items,
                     role->wants.items,     role->persona.items,    role->believes.items,
                     role->initially.items, role->callings.items,   role->want_reach.items};
    for (size_t i = 0; i < LZ_COUNT(lists); i++) {
        free(lists[i]);
    }
}

static void free_inner_lists(lz_story *story)
{
    for (uint32_t i = 0; i < story->actions.count; i++) {
        LZ_FREE(&story->actions.items[i].lessons);
    }
    for (uint32_t i = 0; i < story->supertasks.count; i++) {
        LZ_FREE(&story->supertasks.items[i].behaviors);
        LZ_FREE(&story->supertasks.items[i].assumptions);
    }
    for (uint32_t i = 0; i < story->reflexes.count; i++) {
        LZ_FREE(&story->reflexes.items[i].watches);
    }
    for (uint32_t i = 0; i < story->wants.count; i++) {
        LZ_FREE(&story->wants.items[i].watches);
    }
    for (uint32_t i = 0; i < story->roles.count; i++) {
        free_role(&story->roles.items[i]);
    }
    for (uint32_t i = 0; i < story->scenarios.count; i++) {
        lz_scenario *scenario = &story->scenarios.items[i];
        for (uint32_t cue = 0; cue < scenario->cues.count; cue++) {
            LZ_FREE(&scenario->cues.items[cue].chosen);
        }
        LZ_FREE(&scenario->cues);
    }
}

void lz_story_destroy(lz_story **story)
{
    lz_story *gone = *story;
    if (gone == NULL) {
        return;
    }
    free_inner_lists(gone);
    void *lists[] = {gone->behavior_files.items, gone->kinds.items,         gone->objects.items,
                     gone->predicates.items,     gone->layouts.items,       gone->actions.items,
                     gone->goals.items,          gone->general_rules.items, gone->lessons.items,
                     gone->rules.items,          gone->preferences.items,   gone->supertasks.items,
                     gone->reflexes.items,       gone->wants.items,         gone->roles.items,
                     gone->scenarios.items};
    for (size_t i = 0; i < LZ_COUNT(lists); i++) {
        free(lists[i]);
    }
    LZ_FREE(&gone->reserves);
    LZ_FREE(&gone->standings);
    lz_life_free(&gone->life);
    lz_dialogue_free(&gone->dialogue);
    LZ_FREE(&gone->districts.originals);
    LZ_FREE(&gone->districts.ranks);
    lz_psyches_destroy(&gone->psyches);
    lz_terrain_free(&gone->terrain);
    lz_symbols_free(&gone->object_names);
    lz_symbols_free(&gone->action_names);
    lz_symbols_free(&gone->resources);
    lz_symbols_free(&gone->rule_sets);
    lz_store_free(&gone->fixed);
    lz_store_free(&gone->fixed_named);
    lz_store_free(&gone->public);
    lz_store_free(&gone->truth);
    lz_arena_free(&gone->arena);
    free(gone);
    *story = NULL;
}

bool lz_kind_within(const lz_story *story, uint32_t kind, uint32_t ancestor)
{
    while (kind != LZ_NONE && kind != ancestor) {
        kind = story->kinds.items[kind].parent;
    }
    return kind != LZ_NONE;
}

bool lz_story_is_a(const lz_story *story, lz_value value, uint32_t kind)
{
    if (lz_value_is_number(value)) {
        return kind == LZ_KIND_NUMBER;
    }
    uint32_t object = lz_value_object(value);
    return object < story->objects.count &&
           lz_kind_within(story, story->objects.items[object].kind, kind);
}

void lz_role_pursue(lz_role *role, const lz_pattern *call)
{
    role->pursues = *call;
    role->assumption_reach.count = 0;
    for (uint32_t i = 0; i < role->callings.count; i++) {
        const lz_calling *calling = &role->callings.items[i];
        if (calling->supertask == call->head) {
            role->assumption_reach.items = calling->reach.items;
            role->assumption_reach.count = calling->reach.count;
        }
    }
}

lz_pose lz_story_first_pose(const lz_story *story, uint32_t object)
{
    uint32_t role = story->objects.items[object].role;
    return (lz_pose){story->terrain.sites.items[object].tile,
                     role != LZ_NONE ? story->terrain.builds.items[role].facing : LZ_SOUTH};
}

lz_bindings lz_action_bindings(const lz_term *action)
{
    lz_bindings bindings = {0};
    memcpy(bindings.values, action->args, sizeof action->args);
    return bindings;
}

const char *lz_story_forbids(const lz_story *story, const lz_term *action)
{
    const lz_role *role = lz_story_role(story, lz_value_object(action->args[0]));
    if (story->actions.items[action->head].has_performer && (role == NULL || !role->played)) {
        return "its performer is not a played character; only those, and actions with no Self, can "
               "be driven from outside";
    }
    return NULL;
}

uint32_t lz_story_scenario(const lz_story *story, const char *name)
{
    for (uint32_t i = 0; i < story->scenarios.count; i++) {
        if (strcmp(story->scenarios.items[i].name, name) == 0) {
            return i;
        }
    }
    return LZ_NONE;
}

uint32_t lz_ticks_in(uint32_t ms, uint32_t rate)
{
    return (uint32_t)(((uint64_t)ms * rate + 999) / 1000);
}
