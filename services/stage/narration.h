// Tells the run in lines for people.
#pragma once

#include "wire/event.h"

/// The members of crowds are narrated only if there are no more of them than this.
enum {
    LZ_NARRATED_CROWD_MAX = 30
};

/// Appends the event's lines, if it has any.
void lz_narrate(lz_text *out, const lz_story *story, uint32_t rate, uint32_t tick,
                const lz_event *event);
