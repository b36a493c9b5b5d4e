// Events and values as clients and the trace have them: by name, never by number.
#pragma once

#include "wire/event.h"

#include <jansson.h>

/// The caller owns the result.
json_t *lz_describe_event(const lz_story *story, uint32_t tick, const lz_event *event);

/// Adds `fact`, `source` and, if there is one, `from` to a map.
void lz_describe_belief(json_t *map, const lz_story *story, const lz_term *fact, lz_origin origin,
                        lz_value from);

/// Adds the `name` and `args` of an action or a goal.
void lz_describe_call(json_t *map, const lz_story *story, const lz_signature *signature,
                      const lz_term *call);
