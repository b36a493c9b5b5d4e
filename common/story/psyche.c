#include "story/psyche.h"

#include <string.h>

static void destroy_network(lz_network *network)
{
    for (uint32_t i = 0; i < network->nodes.count; i++) {
        LZ_FREE(&network->nodes.items[i].links);
        LZ_FREE(&network->nodes.items[i].scenes);
        LZ_FREE(&network->nodes.items[i].slots);
    }
    for (uint32_t i = 0; i < network->episodes.count; i++) {
        LZ_FREE(&network->episodes.items[i]);
    }
    lz_table_free(&network->node_ids);
    lz_table_free(&network->episode_ids);
    LZ_FREE(&network->nodes);
    LZ_FREE(&network->bare_scenes);
    LZ_FREE(&network->episodes);
    LZ_FREE(&network->predicates);
    free(network);
}

static void free_psyche(lz_psyche *psyche)
{
    LZ_FREE(&psyche->modes);
    LZ_FREE(&psyche->emotions);
    LZ_FREE(&psyche->appraisals);
    LZ_FREE(&psyche->scripts);
    LZ_FREE(&psyche->shifts);
}

void lz_psyches_destroy(lz_psyches **psyches)
{
    lz_psyches *gone = *psyches;
    if (gone == NULL) {
        return;
    }
    for (uint32_t i = 0; i < gone->networks.count; i++) {
        destroy_network(gone->networks.items[i]);
    }
    for (uint32_t i = 0; i < gone->roles.count; i++) {
        free_psyche(&gone->roles.items[i]);
    }
    for (uint32_t i = 0; i < gone->appraisals.count; i++) {
        LZ_FREE(&gone->appraisals.items[i].watches);
    }
    void *lists[] = {gone->remembered_parents.items,
                     gone->slots.items,
                     gone->scenes.items,
                     gone->episodes.items,
                     gone->appraisals.items,
                     gone->script_files.items,
                     gone->scripted.items,
                     gone->needs_wants.items,
                     gone->roles.items,
                     gone->networks.items};
    for (size_t i = 0; i < LZ_COUNT(lists); i++) {
        free(lists[i]);
    }
    lz_symbols_free(&gone->remembered_names);
    lz_symbols_free(&gone->scene_names);
    lz_symbols_free(&gone->episode_names);
    free(gone);
    *psyches = NULL;
}

lz_frame lz_frame_parent(const lz_story *story, lz_frame frame)
{
    uint32_t index = lz_frame_index(frame);
    if (lz_frame_is(frame, LZ_FRAME_REMEMBERED)) {
        return story->psyches->remembered_parents.items[index];
    }
    uint32_t kind = lz_frame_is(frame, LZ_FRAME_OBJECT) ? story->objects.items[index].kind
                                                        : story->kinds.items[index].parent;
    return kind != LZ_NONE ? lz_frame_of(LZ_FRAME_KIND, kind) : LZ_NONE;
}

uint32_t lz_kind_of_frame(const lz_story *story, lz_frame frame)
{
    while (!lz_frame_is(frame, LZ_FRAME_KIND)) {
        frame = lz_frame_parent(story, frame);
    }
    return lz_frame_index(frame);
}

const char *lz_frame_name(const lz_story *story, lz_frame frame)
{
    if (lz_frame_is(frame, LZ_FRAME_KIND)) {
        return story->kinds.items[lz_frame_index(frame)].name;
    }
    return lz_symbols_name(lz_frame_is(frame, LZ_FRAME_OBJECT) ? &story->object_names
                                                               : &story->psyches->remembered_names,
                           lz_frame_index(frame));
}

lz_frame lz_frame_named(const lz_story *story, const char *name, size_t length)
{
    uint32_t index = lz_symbols_find(&story->psyches->remembered_names, name, length);
    if (index != LZ_NONE) {
        return lz_frame_of(LZ_FRAME_REMEMBERED, index);
    }
    index = lz_symbols_find(&story->object_names, name, length);
    if (index != LZ_NONE) {
        return lz_frame_of(LZ_FRAME_OBJECT, index);
    }
    for (uint32_t kind = 0; kind < story->kinds.count; kind++) {
        const char *known = story->kinds.items[kind].name;
        if (kind != LZ_KIND_NUMBER && strlen(known) == length && memcmp(known, name, length) == 0) {
            return lz_frame_of(LZ_FRAME_KIND, kind);
        }
    }
    return LZ_NONE;
}

const lz_frame_node *lz_network_node(const lz_network *network, lz_frame frame)
{
    uint32_t index = lz_table_get(&network->node_ids, frame);
    return index != LZ_NONE ? &network->nodes.items[index] : NULL;
}

const lz_ids *lz_network_episodes(const lz_network *network, uint32_t scene)
{
    uint32_t index = lz_table_get(&network->episode_ids, scene);
    return index != LZ_NONE ? &network->episodes.items[index] : NULL;
}

const lz_slot *lz_network_slot(const lz_story *story, const lz_network *network, lz_frame frame,
                               const char *name)
{
    for (; frame != LZ_NONE; frame = lz_frame_parent(story, frame)) {
        const lz_frame_node *node = lz_network_node(network, frame);
        for (uint32_t i = 0; node != NULL && i < node->slots.count; i++) {
            const lz_slot *slot = &story->psyches->slots.items[node->slots.items[i]];
            if (slot->name != NULL && strcmp(slot->name, name) == 0) {
                return slot;
            }
        }
    }
    return NULL;
}

const char *lz_scene_status_name(lz_scene_status status)
{
    static const char *const names[] = {"good", "neutral", "bad", "critical"};
    return names[status];
}
