// Spreading activation. What is in short-term memory stirs the frames near it, the strongest signal
// first until the cap is reached, and they stir the scenes that have them. The work depends on the
// cap and not on how much is remembered. Strengths are in thousandths.
#pragma once

#include "story/psyche.h"

enum {
    LZ_SHORT_TERM_MAX = 16,
    LZ_LONG_TERM_MAX = 64,
    LZ_LEARNT_RELATIONS_MAX = 6,
    LZ_STIRRED_SCENES_MAX = 16,
    LZ_ACTIVE_SLOTS = 4 * LZ_ACTIVE_MAX,
};

/// Set in the id of a scene that the character stored itself; the rest is its number.
#define LZ_LEARNT_SCENE 0x80000000U

/// It is a record.
typedef struct lz_learnt_scene {
    uint32_t id;
    uint32_t recalled; // The tick at which it was last recognised.
    lz_impression impression;
    uint32_t relation_count;
    lz_pattern relations[LZ_LEARNT_RELATIONS_MAX];
} lz_learnt_scene;

/// What one character has added to the network of its role.
typedef struct lz_experience {
    lz_ids things; // The objects in its long-term memory, as frames, the latest first.
    LZ_ARRAY(lz_learnt_scene) scenes;
} lz_experience;

typedef struct lz_signal {
    lz_frame frame;
    uint32_t strength;
} lz_signal;

/// The character's state of mind, from which a recall starts.
typedef struct lz_present {
    uint32_t count;
    uint32_t perceived;                  // So many come first, and the rest are fading.
    lz_signal things[LZ_SHORT_TERM_MAX]; // The character itself comes first.
    uint32_t feeling_count;
    lz_feeling feelings[LZ_EMOTIONS_MAX];
} lz_present;

typedef struct lz_stirred_scene {
    uint32_t scene;
    uint32_t strength;
} lz_stirred_scene;

typedef struct lz_activation {
    uint32_t threshold; // The strength that a scene needs.
    uint32_t count;
    lz_signal active[LZ_ACTIVE_MAX]; // The strongest first.
    uint8_t slots[LZ_ACTIVE_SLOTS];  // A hash of `active`: each is a position plus one, or 0.
    uint32_t scene_count;
    lz_stirred_scene scenes[LZ_STIRRED_SCENES_MAX]; // Those that reach it, the strongest first.
} lz_activation;

void lz_recall(const lz_story *story, const lz_psyche *psyche, const lz_experience *experience,
               const lz_present *present, lz_activation *activation);

/// 0 for a frame that is not active.
uint32_t lz_activation_of(const lz_activation *activation, lz_frame frame);

/// The mean activation of the character and the scene's elements, times 1 plus the mean of
/// intensity times factor over the scene's emotions.
uint32_t lz_scene_strength(const lz_activation *activation, const lz_present *present,
                           const lz_impression *impression);
