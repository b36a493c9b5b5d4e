// A Lua state for one call. It has no files, processes or clock, nothing in it depends on an
// address, and it has a budget of steps and of memory.
#pragma once

#include "base/text.h"

#include <lauxlib.h>
#include <lua.h>

enum {
    LZ_SANDBOX_STEPS = 100000,
    LZ_SANDBOX_BYTES = 1 << 20,
    LZ_SANDBOX_STRING_BYTES = 16 << 10,
};

/// Where a call failed, and why.
typedef struct lz_script_fault {
    char file[LUA_IDSIZE]; // Empty if no script was running.
    uint32_t line;
    char message[256];
} lz_script_fault;

/// Runs `body` in a new state that has the safe part of Lua's library. Returns false, and fills in
/// `fault`, if it raised an error or outran a budget.
bool lz_sandbox_run(lua_CFunction body, void *context, lz_script_fault *fault);

void *lz_sandbox_context(lua_State *lua);

/// Counts work done in C against the budget, and raises an error once that is spent.
void lz_sandbox_charge(lua_State *lua, uint64_t steps);

/// Splits a message of Lua's, `FILE:LINE: TEXT`, if it is about `file`.
bool lz_script_fault_parse(lz_script_fault *fault, const char *file, const char *message);

// library.c
void lz_sandbox_open_library(lua_State *lua);

// order.c: `next`, `pairs` and `table.sort`, in an order that never varies. Keys go booleans,
// numbers, strings, then userdata by what `tostring` gives.
int lz_sandbox_next(lua_State *lua);
int lz_sandbox_pairs(lua_State *lua);
int lz_sandbox_sort(lua_State *lua);
