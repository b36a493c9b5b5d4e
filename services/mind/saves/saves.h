// One character's mind by name. What it was doing is not kept: its deciders propose again.
#pragma once

#include "mind/triggers.h"

// character.c
void lz_character_save(lz_thought *thought, lz_saving *saving);
/// For a character that has not thought. One that the save lacks starts as the story has it.
void lz_character_load(lz_thought *thought, lz_loading *loading);

/// Appends what one of a decider's conditions is known by, and returns the condition.
typedef const lz_condition *lz_clause_writer(const lz_thought *thought, uint32_t index,
                                             lz_text *out);

/// Which of the conditions have fired and still hold, so that they do not fire again on loading.
json_t *lz_triggers_save(const lz_thought *thought, const lz_triggers *triggers,
                         lz_clause_writer *write);
void lz_triggers_load(const lz_thought *thought, lz_triggers *triggers, uint32_t count,
                      lz_clause_writer *write, const json_t *saved);

// Each decider that has something to keep fills a map, and reads it back into a zeroed state once
// the beliefs are in place.
typedef void lz_decider_saver(const lz_thought *thought, const void *state, json_t *saved);
typedef void lz_decider_loader(lz_thought *thought, void *state, lz_loading *loading,
                               const json_t *saved);

// goals.c
lz_decider_saver lz_wants_save, lz_pursuit_save, lz_reflexes_save, lz_handlers_save, lz_client_save;
lz_decider_loader lz_wants_load, lz_pursuit_load, lz_reflexes_load, lz_handlers_load,
    lz_client_load;

// routines.c
lz_decider_saver lz_routines_save;
lz_decider_loader lz_routines_load;

// psyche.c
lz_decider_saver lz_feelings_save, lz_machines_save;
lz_decider_loader lz_feelings_load, lz_machines_load;

// memory.c
lz_decider_saver lz_memory_save;
lz_decider_loader lz_memory_load;
