// Perception by name: what each sense is following. The rest follows from the world.
#pragma once

#include "perception/field.h"

/// Both take NULL for a story with no map.
void lz_field_save(const lz_field *field, lz_saving *saving);
void lz_field_load(lz_field *field, lz_loading *loading);
