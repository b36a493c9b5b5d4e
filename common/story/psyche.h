// What the characters of each role remember and feel, their scripts, and how they switch between
// deciders. Strengths, factors and rates are in thousandths.
#pragma once

#include "base/table.h"
#include "story/story.h"

enum {
    LZ_SCENE_ELEMENTS_MAX = 8, // Besides `Self`.
    LZ_SCENE_FEELINGS_MAX = 4,
    LZ_EPISODE_SCENES_MAX = 16,
    LZ_EMOTIONS_MAX = 16,
    LZ_ACTIVE_MAX = 128,
    LZ_MODES_MAX = 8,
    LZ_SCRIPT_DECIDERS_MAX = 8,
};

/// A node of memory: a kind, an object, or a thing that exists only in memory.
typedef uint32_t lz_frame;

typedef enum lz_frame_sort {
    LZ_FRAME_KIND,
    LZ_FRAME_OBJECT,
    LZ_FRAME_REMEMBERED,
} lz_frame_sort;

static inline lz_frame lz_frame_of(lz_frame_sort sort, uint32_t index)
{
    return index << 2 | sort;
}

static inline bool lz_frame_is(lz_frame frame, lz_frame_sort sort)
{
    return (frame & 3) == sort;
}

static inline uint32_t lz_frame_index(lz_frame frame)
{
    return frame >> 2;
}

static inline lz_frame lz_object_frame(lz_value object)
{
    return lz_frame_of(LZ_FRAME_OBJECT, lz_value_object(object));
}

/// A Lua function, as the story names it.
typedef struct lz_script_name {
    const char *name;
    lz_span span;
} lz_script_name;

/// It holds a frame, a number or a function.
typedef struct lz_slot {
    uint32_t role;
    lz_frame owner;
    const char *name; // NULL for a similarity link, whose strength is `number`.
    lz_frame filler;  // Or LZ_NONE.
    int32_t number;
    lz_script_name function;
} lz_slot;

typedef enum lz_scene_status {
    LZ_SCENE_GOOD,
    LZ_SCENE_NEUTRAL,
    LZ_SCENE_BAD,
    LZ_SCENE_CRITICAL
} lz_scene_status;

/// It is a record.
typedef struct lz_feeling {
    lz_value emotion;
    uint32_t amount;
} lz_feeling;

/// The part of a scene that stirs memory. Authored and learnt scenes share it. It is a record.
typedef struct lz_impression {
    uint32_t status; // An lz_scene_status.
    uint32_t element_count;
    lz_frame elements[LZ_SCENE_ELEMENTS_MAX]; // Element i is variable i + 1 of the relations.
    uint32_t feeling_count;
    lz_feeling feelings[LZ_SCENE_FEELINGS_MAX];
} lz_impression;

typedef struct lz_scene {
    lz_span span;
    uint32_t role;
    lz_impression impression;
    lz_condition relations;
    uint32_t want; // The story's want whose goal is `relations`.
} lz_scene;

/// A remembered action. Where `frames` has one, that stands for the argument in `action`.
typedef struct lz_recalled_act {
    lz_pattern action; // Its head is LZ_NONE where no action is remembered.
    lz_frame frames[LZ_ARITY_MAX];
} lz_recalled_act;

/// A remembered story. Deed i leads from scene i to scene i + 1.
typedef struct lz_episode {
    const char *name;
    lz_span span;
    uint32_t role;
    lz_condition when; // It can be recalled only while this holds.
    uint32_t scene_count;
    const uint32_t *scenes;
    const lz_recalled_act *deeds;
} lz_episode;

typedef struct lz_frame_link {
    lz_frame to;
    uint32_t weight;
    uint32_t node; // That of `to`.
} lz_frame_link;

typedef struct lz_frame_node {
    LZ_ARRAY(lz_frame_link) links; // All but the one to its parent, the strongest first.
    lz_ids scenes;                 // Those that have it, the most vivid first.
    lz_ids slots; // With similarity links to and from it. A role's own come before its parent's.
} lz_frame_node;

/// The authored memory of a role. Roles under it that add nothing share it.
typedef struct lz_network {
    lz_table node_ids; // By frame.
    LZ_ARRAY(lz_frame_node) nodes;
    lz_ids bare_scenes;   // Those that have only `Self`.
    lz_table episode_ids; // By scene: an index into `episodes`.
    LZ_ARRAY(lz_ids) episodes;
    lz_ids predicates; // Those that its scenes and episodes test.
} lz_network;

typedef enum lz_recall_setting {
    LZ_RECALL_SPREADS,    // What is left of a signal after one hop.
    LZ_RECALL_ACTIVE,     // How many frames can be active.
    LZ_RECALL_RECOGNIZES, // The part of the present's strength that a scene needs.
    LZ_RECALL_FADES,      // What a short-term memory loses in a second.
    LZ_RECALL_KEEPS_MS,   // How long it must be active to become long-term.
    LZ_RECALL_LEARNS,     // How strong a feeling must be for its scene to be stored.
    LZ_RECALL_SCENES,     // How many scenes a character can store.
    LZ_RECALL_SETTINGS,
} lz_recall_setting;

typedef enum lz_trait {
    LZ_TRAIT_POSITIVE, // 1 or 0.
    LZ_TRAIT_GAIN,
    LZ_TRAIT_MIDPOINT,
    LZ_TRAIT_STEEPNESS,
    LZ_TRAIT_FADES, // In a second.
    LZ_TRAIT_RESTS,
    LZ_TRAITS,
} lz_trait;

typedef struct lz_emotion {
    lz_span span;
    lz_value name; // An object of the kind `emotion`.
    uint32_t traits[LZ_TRAITS];
} lz_emotion;

/// `feels EMOTION AMOUNT when CONDITION`.
typedef struct lz_appraisal {
    lz_span span;
    lz_feeling stimulus;
    lz_condition when;
    lz_ids watches;
    uint32_t role;
} lz_appraisal;

typedef enum lz_mode_kind {
    LZ_MODE_RECALL,
    LZ_MODE_AVOID,
    LZ_MODE_SCRIPT
} lz_mode_kind;

typedef struct lz_reasoning_mode {
    lz_mode_kind kind;
    lz_script_name function;
} lz_reasoning_mode;

/// `decides by NAMES when CONDITION`. The mind resolves the names.
typedef struct lz_shift {
    lz_span span;
    uint32_t name_count;
    const lz_script_name *names;
    lz_condition when;
    uint32_t deciders; // A set that the mind fills in before the run.
} lz_shift;

/// What one role holds, with all that it inherits.
typedef struct lz_psyche {
    bool remembers;
    bool adds_memories;        // Whether it has a network of its own.
    const lz_network *network; // NULL unless it remembers.
    uint32_t settings[LZ_RECALL_SETTINGS];
    LZ_ARRAY(lz_reasoning_mode) modes;
    LZ_ARRAY(lz_emotion) emotions;
    lz_ids appraisals;
    LZ_ARRAY(lz_script_name) scripts; // Those that are deciders.
    LZ_ARRAY(lz_shift) shifts;        // Its own come first.
} lz_psyche;

typedef struct lz_script_file {
    const lz_source *source;
    const char *code; // The mind compiles it before the run.
    size_t code_size;
} lz_script_file;

struct lz_psyches {
    uint32_t emotion_kind;
    uint32_t feeling; // The predicate `feeling(character, emotion): number`.
    uint32_t mood;    // The predicate `mood(character): number`.
    lz_symbols remembered_names;
    lz_ids remembered_parents; // Frames.
    LZ_ARRAY(lz_slot) slots;
    lz_symbols scene_names;
    LZ_ARRAY(lz_scene) scenes;
    lz_symbols episode_names;
    LZ_ARRAY(lz_episode) episodes;
    LZ_ARRAY(lz_appraisal) appraisals;
    LZ_ARRAY(lz_script_file) script_files;
    lz_ids scripted;    // The predicates whose names occur in the scripts.
    lz_ids needs_wants; // By action: the story's want whose goal is what the action needs.
    LZ_ARRAY(lz_psyche) roles;
    LZ_ARRAY(lz_network *) networks;
};

void lz_psyches_destroy(lz_psyches **psyches);

static inline const lz_psyche *lz_psyche_of(const lz_story *story, const lz_role *role)
{
    return &story->psyches->roles.items[role->index];
}

/// The frame that it inherits from, or LZ_NONE.
lz_frame lz_frame_parent(const lz_story *story, lz_frame frame);

/// The nearest kind that it is or inherits from.
uint32_t lz_kind_of_frame(const lz_story *story, lz_frame frame);

const char *lz_frame_name(const lz_story *story, lz_frame frame);

/// The remembered thing, object or kind of that name, or LZ_NONE.
lz_frame lz_frame_named(const lz_story *story, const char *name, size_t length);

/// NULL if the network says nothing of the frame.
const lz_frame_node *lz_network_node(const lz_network *network, lz_frame frame);

/// The episodes that hold the scene, or NULL.
const lz_ids *lz_network_episodes(const lz_network *network, uint32_t scene);

/// The frame's slot of that name, or else that of its nearest ancestor that has one, or NULL.
const lz_slot *lz_network_slot(const lz_story *story, const lz_network *network, lz_frame frame,
                               const char *name);

const char *lz_scene_status_name(lz_scene_status status);
