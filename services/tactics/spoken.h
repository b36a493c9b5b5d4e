// Finds the lines that ABL code can speak, by following strings back from the act that says them.
#pragma once

#include "story/dialogue.h"
#include "tactics/library.h"

void lz_abl_find_lines(const lz_abl_library *library, uint32_t speaking_act, lz_dialogue *dialogue);
