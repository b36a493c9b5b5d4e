// A mind's request for a plan, with the members of crowds renamed, so that characters in like
// situations ask the same question. A zeroed question is empty and ready.
#pragma once

#include "story/stand_ins.h"
#include "wire/messages.h"

typedef struct lz_plan_question {
    uint32_t want;
    lz_value asker;
    lz_bindings bindings;
    lz_ids objects; // Sorted values.
    lz_terms facts; // Sorted.
    lz_stand_ins stand_ins;

    /// The question as words. Those before `task_words` decide the task, and the rest the start.
    lz_words key;
    uint32_t task_words;
    lz_ids others; // The sorted values that are in the facts and not among the objects.
} lz_plan_question;

/// Reads what follows `request` in its letter. Returns false if the letter is malformed.
bool lz_plan_question_read(lz_plan_question *question, const lz_story *story,
                           const lz_plan_request *request, lz_mail *mail);

void lz_plan_question_free(lz_plan_question *question);
