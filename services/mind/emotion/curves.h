// The curves of emotion and memory, in whole numbers so that every machine agrees. Arguments and
// results are in thousandths.
#pragma once

#include "story/psyche.h"

/// 1 / (1 + e^-x).
uint32_t lz_logistic(int32_t x);

/// What a stimulus from 0 to 1 adds to an emotion: Picard's sigmoid, scaled to run from 0 to the
/// emotion's gain.
uint32_t lz_emotion_response(const lz_emotion *emotion, uint32_t stimulus);

/// Reilly and Bates's sum of intensities: the strongest dominates, and each other adds a little.
uint32_t lz_logarithmic_sum(const uint32_t *intensities, uint32_t count);
