// The letters by which a client serves as a character's decider, and the event that asks it.
#pragma once

#include "wire/event.h"

enum {
    LZ_ADVISED_GOALS_MAX = 4
};

/// LZ_MAIL_COUNSEL: a client starts to decide for the character, or with 0 stops.
typedef struct lz_counsel {
    uint32_t deadline_ms;
} lz_counsel;

/// LZ_MAIL_ADVICE, followed by a string: the client's reason.
typedef struct lz_advice {
    uint32_t question; // The one that it answers, or LZ_NONE if it was not asked.
    uint32_t again_ms; // When to ask again even if no goal has ended, or LZ_NONE.
    uint32_t count;
    lz_term goals[LZ_ADVISED_GOALS_MAX];
} lz_advice;

/// Why a question is asked. It is the `status` of LZ_EVENT_QUESTION.
typedef enum lz_question_cause {
    LZ_ASKED_FIRST,
    LZ_ASKED_SUCCEEDED, // These two have the goal in the event's `term`.
    LZ_ASKED_FAILED,
    LZ_ASKED_AGAIN,
    LZ_ASKED_LATE,
} lz_question_cause;
