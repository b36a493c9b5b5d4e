// Whom a `why` or a `why_not` is about.
#pragma once

#include "story/story.h"

#include <jansson.h>

/// Whether the request names no `character`, or names "director" in a story with none of that name.
bool lz_request_is_about_director(const lz_story *story, const json_t *request);
