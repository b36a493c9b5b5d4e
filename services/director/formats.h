// A survey as text, JSON and DOT. Each shows the nodes of the first `levels` depths; the counts and
// the dead ends always cover the whole tree.
#pragma once

#include "director/survey.h"

void lz_survey_write_text(const lz_survey *survey, uint32_t levels, lz_text *out);
void lz_survey_write_dot(const lz_survey *survey, uint32_t levels, lz_text *out);

/// The caller owns the result.
json_t *lz_survey_describe(const lz_survey *survey, uint32_t levels);

/// Adds one plan's `outcome`, `steps` and `links`, as a node of the tree has them.
void lz_course_describe(json_t *map, const lz_story *story, const lz_course *course);
