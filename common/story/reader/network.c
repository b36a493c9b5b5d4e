// Joins the memories of a role, and of those above it, into one network.
#include "story/reader/psyche.h"

// Under the cap on what is active, a frame's first links are the ones that count.
typedef struct ranked {
    uint32_t weight;
    uint32_t vividness;
    uint32_t id;
} ranked;

typedef struct builder {
    const lz_story *story;
    lz_network *network;
    bool *has_scene;
    LZ_ARRAY(ranked) order;
} builder;

static uint32_t node_id(builder *self, lz_frame frame)
{
    lz_network *network = self->network;
    uint32_t id = lz_table_get(&network->node_ids, frame);
    if (id == LZ_NONE) {
        id = network->nodes.count;
        lz_table_put(&network->node_ids, frame, id);
        LZ_RESIZE(&network->nodes, id + 1);
    }
    return id;
}

static lz_frame_node *node_of(builder *self, lz_frame frame)
{
    uint32_t id = node_id(self, frame);
    return &self->network->nodes.items[id];
}

static void add_link(builder *self, lz_frame from, lz_frame to, uint32_t weight)
{
    lz_frame_node *node = node_of(self, from);
    LZ_PUSH(&node->links, (lz_frame_link){to, weight});
}

// Adds the frame and its ancestors, with a link down from each.
static lz_frame_node *add_frame(builder *self, lz_frame frame)
{
    lz_frame child = frame;
    for (bool is_new = lz_network_node(self->network, child) == NULL; is_new;) {
        lz_frame parent = lz_frame_parent(self->story, child);
        if (parent == LZ_NONE) {
            break;
        }
        is_new = lz_network_node(self->network, parent) == NULL;
        add_link(self, parent, child, LZ_NUMBER_ONE);
        child = parent;
    }
    return node_of(self, frame);
}

static void add_slot(builder *self, uint32_t index)
{
    const lz_slot *slot = &self->story->psyches->slots.items[index];
    lz_frame_node *node = add_frame(self, slot->owner);
    if (slot->name != NULL) {
        LZ_PUSH(&node->slots, index);
    }
    if (slot->filler == LZ_NONE) {
        return;
    }
    uint32_t weight = slot->name != NULL ? LZ_NUMBER_ONE : (uint32_t)slot->number;
    lz_frame_node *other = add_frame(self, slot->filler);
    if (slot->name == NULL) {
        LZ_PUSH(&other->slots, index);
        node = node_of(self, slot->owner);
        LZ_PUSH(&node->slots, index);
    }
    add_link(self, slot->owner, slot->filler, weight);
    add_link(self, slot->filler, slot->owner, weight);
}

static void add_scene(builder *self, uint32_t index)
{
    const lz_scene *scene = &self->story->psyches->scenes.items[index];
    if (self->has_scene[index]) {
        return;
    }
    self->has_scene[index] = true;
    for (uint32_t i = 0; i < scene->impression.element_count; i++) {
        lz_frame_node *node = add_frame(self, scene->impression.elements[i]);
        LZ_PUSH(&node->scenes, index);
    }
    if (scene->impression.element_count == 0) {
        LZ_PUSH(&self->network->bare_scenes, index);
    }
    lz_add_tested(&self->network->predicates, &scene->relations);
}

static void add_episode(builder *self, uint32_t index)
{
    lz_network *network = self->network;
    const lz_episode *episode = &self->story->psyches->episodes.items[index];
    lz_add_tested(&network->predicates, &episode->when);
    for (uint32_t i = 0; i < episode->scene_count; i++) {
        add_scene(self, episode->scenes[i]);
        uint32_t id = lz_table_get(&network->episode_ids, episode->scenes[i]);
        if (id == LZ_NONE) {
            id = network->episodes.count;
            lz_table_put(&network->episode_ids, episode->scenes[i], id);
            LZ_RESIZE(&network->episodes, id + 1);
        }
        lz_ids *holders = &network->episodes.items[id];
        if (holders->count == 0 || LZ_LAST(holders) != index) {
            LZ_PUSH(holders, index);
        }
    }
}

static void add_role(builder *self, uint32_t role)
{
    const lz_psyches *all = self->story->psyches;
    for (uint32_t i = 0; i < all->slots.count; i++) {
        if (all->slots.items[i].role == role) {
            add_slot(self, i);
        }
    }
    for (uint32_t i = 0; i < all->scenes.count; i++) {
        if (all->scenes.items[i].role == role) {
            add_scene(self, i);
        }
    }
    for (uint32_t i = 0; i < all->episodes.count; i++) {
        if (all->episodes.items[i].role == role) {
            add_episode(self, i);
        }
    }
}

static uint32_t vividness(const builder *self, uint32_t scene)
{
    const lz_impression *impression = &self->story->psyches->scenes.items[scene].impression;
    uint32_t total = 1;
    for (uint32_t i = 0; i < impression->feeling_count; i++) {
        total += impression->feelings[i].amount;
    }
    return total;
}

static int compare_ranked(const void *left, const void *right)
{
    const ranked *a = left;
    const ranked *b = right;
    return a->weight != b->weight         ? lz_order(b->weight, a->weight)
           : a->vividness != b->vividness ? lz_order(b->vividness, a->vividness)
                                          : lz_order(a->id, b->id);
}

static void sort_scenes(builder *self, lz_ids *scenes)
{
    LZ_RESIZE(&self->order, scenes->count);
    for (uint32_t i = 0; i < scenes->count; i++) {
        self->order.items[i] = (ranked){0, vividness(self, scenes->items[i]), scenes->items[i]};
    }
    LZ_SORT(&self->order, compare_ranked);
    for (uint32_t i = 0; i < scenes->count; i++) {
        scenes->items[i] = self->order.items[i].id;
    }
}

static void sort_links(builder *self, lz_frame_node *node)
{
    LZ_RESIZE(&self->order, node->links.count);
    for (uint32_t i = 0; i < node->links.count; i++) {
        lz_frame_link link = node->links.items[i];
        const lz_ids *scenes = &lz_network_node(self->network, link.to)->scenes;
        self->order.items[i] = (ranked){
            link.weight, scenes->count > 0 ? vividness(self, scenes->items[0]) : 0, link.to};
    }
    LZ_SORT(&self->order, compare_ranked);
    for (uint32_t i = 0; i < node->links.count; i++) {
        ranked link = self->order.items[i];
        node->links.items[i] = (lz_frame_link){link.id, link.weight, node_id(self, link.id)};
    }
}

lz_network *lz_build_network(const lz_story *story, uint32_t role)
{
    lz_network *network = lz_alloc(1, sizeof *network);
    builder self = {story, network, lz_alloc(story->psyches->scenes.count, sizeof *self.has_scene)};
    for (; role != LZ_NONE; role = story->roles.items[role].parent) {
        add_role(&self, role);
    }
    sort_scenes(&self, &network->bare_scenes);
    for (uint32_t i = 0; i < network->nodes.count; i++) {
        sort_scenes(&self, &network->nodes.items[i].scenes);
    }
    for (uint32_t i = 0; i < network->nodes.count; i++) {
        sort_links(&self, &network->nodes.items[i]);
    }
    lz_ids_sort_unique(&network->predicates);
    free(self.has_scene);
    LZ_FREE(&self.order);
    return network;
}
