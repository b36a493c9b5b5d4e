// One call of a script, as the functions that Lua calls back see it. An error leaves those by a
// long jump, so all that they allocate belongs to the call.
#pragma once

#include "base/random.h"
#include "mind/script/sandbox.h"
#include "mind/script/script.h"

typedef struct lz_script_call {
    const lz_story *story;
    lz_thought *thought; // NULL while the files' top levels run.
    lz_script_outcome *outcome;
    bool is_mode;
    lz_rng dice;
    const lz_survey *survey; // NULL until it is needed.
    lz_survey *own_survey;
    lz_text scratch;

    // What takes effect if the call succeeds.
    LZ_ARRAY(lz_feeling) feelings;
    lz_changes changes;
    lz_text notes; // A line each.
} lz_script_call;

static inline lz_script_call *lz_call_of(lua_State *lua)
{
    return lz_sandbox_context(lua);
}

/// Raises an error at a file's top level, which belongs to no character.
lz_thought *lz_call_thought(lua_State *lua);

// resources.c: frames, emotions and scenes as Lua values.
/// Makes every resource a global of its name.
void lz_open_resources(lua_State *lua);
void lz_push_value(lua_State *lua, lz_value value);
void lz_push_frame(lua_State *lua, lz_frame frame);
void lz_push_scene(lua_State *lua, uint32_t scene);
/// These take a resource or its name.
lz_frame lz_check_frame(lua_State *lua, int index);
uint32_t lz_check_scene(lua_State *lua, int index);
/// An object or a number within `kind`.
lz_value lz_check_value(lua_State *lua, int index, uint32_t kind);
/// NULL for a character with no memory.
const lz_survey *lz_call_survey(lua_State *lua);

// functions.c
void lz_open_functions(lua_State *lua);
