// How clients want the clock to go. It is no part of the run, so it is in no snapshot and no hash.
// A zeroed pace is the ordinary one.
#pragma once

#include "stage/recording/recording.h"

typedef struct lz_pace {
    bool is_paused;
    uint32_t pauses_at; // If it is, the number of ticks at which the clock stands.
    uint32_t speed;     // In thousandths, or 0 for the story's own.
} lz_pace;

static inline bool lz_pace_stands(const lz_pace *pace, uint32_t now)
{
    return pace->is_paused && now >= pace->pauses_at;
}

static inline uint32_t lz_pace_speed(const lz_pace *pace)
{
    return pace->speed != 0 ? pace->speed : LZ_NUMBER_ONE;
}

/// These keep it in the recording, for a stage that replaces one that has died.
void lz_pace_note(const lz_pace *pace, lz_recording *recording);
lz_pace lz_pace_recall(lz_recording *recording);
