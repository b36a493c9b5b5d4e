#include "mind/memory/recall.h"

#include "base/heap.h"

#include <string.h>

enum {
    FAINTEST = 10,
    SCENES_OF_A_FRAME = 32, // How many of the scenes that have one frame are weighed.
    SCENES_WEIGHED = 128,
    SOURCE = 1 << 15, // In a queued key: its index is into the present, not the active frames.
};

// An active frame offers its neighbours one at a time, so a kind with thousands of instances costs
// no more than any other frame.
typedef struct fan {
    const lz_frame_node *node;
    uint32_t position; // 0 for its parent, then the long-term things, then its node's links.
    uint32_t turn;
    lz_frame_link offered; // Its `to` is LZ_NONE until the frame's first turn has come.
} fan;

typedef struct spread {
    const lz_story *story;
    const lz_psyche *psyche;
    const lz_experience *experience;
    lz_activation *activation;
    lz_heap queue;
    fan fans[LZ_ACTIVE_MAX];
} spread;

// The slot that holds the frame, or the empty one where it belongs.
static uint32_t slot_of(const lz_activation *activation, lz_frame frame)
{
    uint32_t slot = (frame * 2654435761U >> 16) % LZ_ACTIVE_SLOTS;
    while (activation->slots[slot] != 0 &&
           activation->active[activation->slots[slot] - 1].frame != frame) {
        slot = (slot + 1) % LZ_ACTIVE_SLOTS;
    }
    return slot;
}

uint32_t lz_activation_of(const lz_activation *activation, lz_frame frame)
{
    uint32_t position = activation->slots[slot_of(activation, frame)];
    return position != 0 ? activation->active[position - 1].strength : 0;
}

// Between equal signals, frames take turns, so that one large kind does not fill the cap.
static void enqueue(spread *self, uint32_t strength, uint32_t turn, uint32_t index)
{
    if (strength >= FAINTEST) {
        lz_heap_push(&self->queue, (uint64_t)(LZ_NUMBER_ONE - strength) << 32 | turn << 16 | index);
    }
}

static bool next_link(const spread *self, lz_frame frame, fan *from, lz_frame_link *link)
{
    const lz_ids *things = &self->experience->things;
    *link = (lz_frame_link){LZ_NONE, LZ_NUMBER_ONE, LZ_NONE};
    if (from->position == 0) {
        link->to = lz_frame_parent(self->story, frame);
        from->position = lz_frame_is(frame, LZ_FRAME_KIND) ? 1 : things->count + 1;
    }
    while (link->to == LZ_NONE && from->position <= things->count) {
        lz_frame thing = things->items[from->position++ - 1];
        bool belongs =
            self->story->objects.items[lz_frame_index(thing)].kind == lz_frame_index(frame);
        link->to = belongs ? thing : LZ_NONE;
    }
    uint32_t index = from->position - things->count - 1;
    if (link->to == LZ_NONE && from->node != NULL && index < from->node->links.count) {
        *link = from->node->links.items[index];
        from->position++;
    }
    return link->to != LZ_NONE;
}

static void offer_next(spread *self, uint32_t index)
{
    lz_signal signal = self->activation->active[index];
    fan *from = &self->fans[index];
    for (lz_frame_link link; next_link(self, signal.frame, from, &link);) {
        if (lz_activation_of(self->activation, link.to) == 0) {
            uint32_t passed = signal.strength * self->psyche->settings[LZ_RECALL_SPREADS];
            from->offered = link;
            enqueue(self, passed * link.weight / (LZ_NUMBER_ONE * LZ_NUMBER_ONE), ++from->turn,
                    index);
            return;
        }
    }
}

// `node` is LZ_NONE if it has to be looked up. A frame queues the best signal that it could pass
// on, and reads its links only if that comes up before the cap is reached.
static void activate(spread *self, lz_signal signal, uint32_t node)
{
    lz_activation *activation = self->activation;
    uint32_t slot = slot_of(activation, signal.frame);
    if (activation->slots[slot] != 0) {
        return;
    }
    uint32_t index = activation->count++;
    activation->active[index] = signal;
    activation->slots[slot] = (uint8_t)(index + 1);
    const lz_network *network = self->psyche->network;
    self->fans[index] = (fan){node != LZ_NONE ? &network->nodes.items[node]
                                              : lz_network_node(network, signal.frame),
                              .offered.to = LZ_NONE};
    __builtin_prefetch(self->fans[index].node);
    enqueue(self, signal.strength * self->psyche->settings[LZ_RECALL_SPREADS] / LZ_NUMBER_ONE, 0,
            index);
}

static void spread_from(spread *self, const lz_present *present)
{
    for (uint32_t i = 0; i < present->count; i++) {
        enqueue(self, present->things[i].strength, 0, SOURCE | i);
    }
    while (self->queue.count > 0 &&
           self->activation->count < self->psyche->settings[LZ_RECALL_ACTIVE]) {
        uint64_t key = lz_heap_pop(&self->queue);
        uint32_t index = key % SOURCE;
        if ((key & SOURCE) != 0) {
            activate(self, present->things[index], LZ_NONE);
            continue;
        }
        lz_frame_link link = self->fans[index].offered;
        if (link.to != LZ_NONE) {
            activate(self, (lz_signal){link.to, LZ_NUMBER_ONE - (uint32_t)(key >> 32)}, link.node);
        }
        offer_next(self, index);
    }
}

static uint32_t intensity_of(const lz_present *present, lz_value emotion)
{
    for (uint32_t i = 0; i < present->feeling_count; i++) {
        if (present->feelings[i].emotion == emotion) {
            return present->feelings[i].amount;
        }
    }
    return 0;
}

uint32_t lz_scene_strength(const lz_activation *activation, const lz_present *present,
                           const lz_impression *impression)
{
    uint32_t sum = present->things[0].strength;
    for (uint32_t i = 0; i < impression->element_count; i++) {
        sum += lz_activation_of(activation, impression->elements[i]);
    }
    uint32_t felt = 0;
    for (uint32_t i = 0; i < impression->feeling_count; i++) {
        felt +=
            intensity_of(present, impression->feelings[i].emotion) * impression->feelings[i].amount;
    }
    uint32_t boost = felt > 0 ? felt / (impression->feeling_count * LZ_NUMBER_ONE) : 0;
    return sum * (LZ_NUMBER_ONE + boost) / ((impression->element_count + 1) * LZ_NUMBER_ONE);
}

static void weigh(lz_activation *activation, const lz_present *present, uint32_t scene,
                  const lz_impression *impression)
{
    uint32_t strength = lz_scene_strength(activation, present, impression);
    if (strength < activation->threshold) {
        return;
    }
    uint32_t at = 0;
    for (; at < activation->scene_count && activation->scenes[at].strength >= strength; at++) {
        if (activation->scenes[at].scene == scene) {
            return;
        }
    }
    if (at < LZ_STIRRED_SCENES_MAX) {
        activation->scene_count += activation->scene_count < LZ_STIRRED_SCENES_MAX;
        memmove(&activation->scenes[at + 1], &activation->scenes[at],
                (activation->scene_count - 1 - at) * sizeof *activation->scenes);
        activation->scenes[at] = (lz_stirred_scene){scene, strength};
    }
}

typedef struct shortlist {
    uint32_t count;
    uint32_t scenes[SCENES_WEIGHED];
} shortlist;

static void list_scenes(shortlist *list, const lz_story *story, const lz_ids *scenes)
{
    for (uint32_t i = 0; i < scenes->count && i < SCENES_OF_A_FRAME && list->count < SCENES_WEIGHED;
         i++) {
        const lz_impression *impression =
            &story->psyches->scenes.items[scenes->items[i]].impression;
        __builtin_prefetch(impression);
        __builtin_prefetch(impression->feelings);
        list->scenes[list->count++] = scenes->items[i];
    }
}

// In a large memory the time goes in waiting for scenes to load, so all are listed before any is
// read.
static void weigh_authored(const spread *self, const lz_present *present)
{
    shortlist list;
    list.count = 0;
    list_scenes(&list, self->story, &self->psyche->network->bare_scenes);
    for (uint32_t i = 0; i < self->activation->count; i++) {
        if (self->fans[i].node != NULL) {
            list_scenes(&list, self->story, &self->fans[i].node->scenes);
        }
    }
    for (uint32_t i = 0; i < list.count; i++) {
        weigh(self->activation, present, list.scenes[i],
              &self->story->psyches->scenes.items[list.scenes[i]].impression);
    }
}

void lz_recall(const lz_story *story, const lz_psyche *psyche, const lz_experience *experience,
               const lz_present *present, lz_activation *activation)
{
    // Each source and each active frame has at most one key queued, so the queue never grows.
    uint64_t keys[LZ_SHORT_TERM_MAX + LZ_ACTIVE_MAX];
    spread self = {story, psyche, experience, activation, {keys, 0, LZ_COUNT(keys)}};
    activation->count = 0;
    activation->scene_count = 0;
    memset(activation->slots, 0, sizeof activation->slots);
    spread_from(&self, present);

    uint32_t sum = 0;
    for (uint32_t i = 0; i < present->count; i++) {
        sum += present->things[i].strength;
    }
    activation->threshold = present->count > 0 ? sum * psyche->settings[LZ_RECALL_RECOGNIZES] /
                                                     (present->count * LZ_NUMBER_ONE)
                                               : LZ_NONE;
    for (uint32_t i = 0; i < experience->scenes.count; i++) {
        const lz_learnt_scene *scene = &experience->scenes.items[i];
        weigh(activation, present, scene->id, &scene->impression);
    }
    weigh_authored(&self, present);
}
