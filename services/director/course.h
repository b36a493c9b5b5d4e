// A course is what is left of a plot: its steps and the outcome that they lead to. The steps are
// listed in one order that works. The partial order and the causal links follow from what each
// step needs and makes, so they are worked out, never stored.
#pragma once

#include "story/sketch.h"

/// It is a record.
typedef struct lz_course_step {
    lz_term action;
    uint32_t written; // Which of the author's steps it is, or LZ_NONE.
} lz_course_step;

/// A zeroed course is empty and ready.
typedef struct lz_course {
    uint32_t outcome;
    LZ_ARRAY(lz_course_step) steps;
} lz_course;

/// Step `consumer` relies on step `producer` for one of its needs.
typedef struct lz_course_link {
    uint32_t producer; // LZ_NONE for the state that the course starts from.
    uint32_t consumer; // LZ_NONE for the outcome.
    const lz_test *need;
    lz_bindings bindings;
} lz_course_link;

typedef LZ_ARRAY(lz_course_link) lz_course_links;

/// The author's steps and first outcome.
lz_course lz_course_written(const lz_story *story);

void lz_course_put(const lz_course *course, lz_words *words);

/// Replaces the content. Fails the reader unless the words are a course of this story.
void lz_course_read(lz_course *course, const lz_story *story, lz_reader *reader);

/// A set of courses, each with a number.
uint32_t lz_courses_intern(lz_symbols *courses, const lz_course *course);
void lz_courses_get(const lz_symbols *courses, uint32_t id, lz_course *course);

/// Whether step `early` must end before the later step `late` begins.
bool lz_course_orders(const lz_story *story, const lz_course *course, uint32_t early,
                      uint32_t late);

/// Whether no other step must come first.
bool lz_course_is_ready(const lz_story *story, const lz_course *course, uint32_t step);

/// Replaces the content of `links`.
void lz_course_list_links(const lz_story *story, const lz_course *course, lz_course_links *links);

/// Whether the step makes something that `condition` needs under `bindings`.
bool lz_course_feeds(const lz_story *story, const lz_term *step, const lz_condition *condition,
                     const lz_bindings *bindings);

void lz_course_write_outcome(lz_text *out, const lz_story *story, uint32_t outcome);

void lz_course_free(lz_course *course);
