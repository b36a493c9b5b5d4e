#include "mind/emotion/curves.h"

// Inside this file, numbers have this many bits after the point.
enum {
    BITS = 24,
    ONE = 1 << BITS,
    LOG2_OF_E = 24204406,
    POWER_MAX = 15,
    MOOD_SCALE = 10, // Reilly and Bates's intensities run from 0 to 10.
};

static uint64_t thousandths(uint64_t number)
{
    return (number * LZ_NUMBER_ONE + ONE / 2) >> BITS;
}

static uint64_t power_of_two(uint64_t exponent)
{
    enum {
        TERMS = 9
    };
    exponent = exponent < (uint64_t)POWER_MAX * ONE ? exponent : (uint64_t)POWER_MAX * ONE;
    // The fraction's power is the series of e^(fraction * ln 2).
    uint64_t x = (exponent % ONE) * ONE / LOG2_OF_E;
    uint64_t sum = ONE;
    for (uint64_t term = TERMS; term > 0; term--) {
        sum = ONE + (sum * x >> BITS) / term;
    }
    return sum << (exponent >> BITS);
}

// Each squaring of a number from 1 to 2 gives the next bit of its logarithm.
static uint64_t log_of_two(uint64_t number)
{
    uint64_t result = 0;
    for (; number >= 2 * ONE; number >>= 1) {
        result += ONE;
    }
    for (uint64_t bit = ONE / 2; bit > 0; bit >>= 1) {
        number = number * number >> BITS;
        if (number >= 2 * ONE) {
            number >>= 1;
            result += bit;
        }
    }
    return result;
}

static int64_t logistic(int64_t millionths)
{
    uint64_t size = (uint64_t)(millionths < 0 ? -millionths : millionths);
    uint64_t power = power_of_two(size * LOG2_OF_E / 1000000);
    int64_t tail = (int64_t)((uint64_t)ONE * ONE / (power + ONE));
    return millionths < 0 ? tail : ONE - tail;
}

uint32_t lz_logistic(int32_t x)
{
    enum {
        FLAT = 20 * LZ_NUMBER_ONE
    };
    int64_t kept = x > FLAT ? FLAT : x < -FLAT ? -FLAT : x;
    return (uint32_t)thousandths((uint64_t)logistic(kept * LZ_NUMBER_ONE));
}

static int64_t sigmoid(const lz_emotion *emotion, uint32_t stimulus)
{
    return logistic(((int64_t)stimulus - emotion->traits[LZ_TRAIT_MIDPOINT]) *
                    emotion->traits[LZ_TRAIT_STEEPNESS]);
}

uint32_t lz_emotion_response(const lz_emotion *emotion, uint32_t stimulus)
{
    int64_t gain = emotion->traits[LZ_TRAIT_GAIN];
    int64_t low = sigmoid(emotion, 0);
    int64_t range = sigmoid(emotion, LZ_NUMBER_ONE) - low;
    if (range <= 0) {
        return (uint32_t)(gain * stimulus / LZ_NUMBER_ONE); // With no steepness it is a line.
    }
    return (uint32_t)((gain * (sigmoid(emotion, stimulus) - low) + range / 2) / range);
}

uint32_t lz_logarithmic_sum(const uint32_t *intensities, uint32_t count)
{
    uint64_t sum = ONE;
    for (uint32_t i = 0; i < count; i++) {
        sum += power_of_two((uint64_t)intensities[i] * MOOD_SCALE * ONE / LZ_NUMBER_ONE) - ONE;
    }
    return (uint32_t)thousandths(log_of_two(sum) / MOOD_SCALE);
}
