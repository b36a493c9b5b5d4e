#include "mind/script/sandbox.h"

#include "base/numbers.h"

#include <stdio.h>
#include <string.h>

enum {
    STEPS_BETWEEN_CHECKS = 100,
    ALIGNMENT = 16
};

// Memory is never given back, so the budget does not depend on when the collector runs, and the
// whole state goes with one `free`.
typedef struct sandbox {
    void *context;
    char *memory;
    size_t used;
    uint64_t steps;
    bool long_string; // Whether that is why memory was refused.
} sandbox;

static sandbox *sandbox_of(lua_State *lua)
{
    void *self = NULL;
    lua_getallocf(lua, &self);
    return self;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size)
{
    sandbox *self = context;
    if (size == 0 || (block != NULL && size <= old_size)) {
        return size > 0 ? block : NULL;
    }
    // For a new block, Lua passes the type of its object as the old size.
    self->long_string = block == NULL && old_size == LUA_TSTRING && size > LZ_SANDBOX_STRING_BYTES;
    if (self->long_string || size > LZ_SANDBOX_BYTES - self->used) {
        return NULL;
    }
    void *fresh = self->memory + self->used;
    self->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return block != NULL ? memcpy(fresh, block, old_size) : fresh;
}

void *lz_sandbox_context(lua_State *lua)
{
    return sandbox_of(lua)->context;
}

void lz_sandbox_charge(lua_State *lua, uint64_t steps)
{
    sandbox *self = sandbox_of(lua);
    self->steps += steps < LZ_SANDBOX_STEPS ? steps : LZ_SANDBOX_STEPS + 1;
    if (self->steps > LZ_SANDBOX_STEPS) {
        lua_pushfstring(lua, "it did not finish within %d steps", LZ_SANDBOX_STEPS);
        lua_error(lua);
    }
}

static void count_steps(lua_State *lua, lua_Debug *event)
{
    (void)event;
    lz_sandbox_charge(lua, STEPS_BETWEEN_CHECKS);
}

// The message goes into the trace, so it is one line of well-formed text.
static void set_message(lz_script_fault *fault, const char *message)
{
    size_t length = lz_utf8_clip(message, strcspn(message, "\n"), sizeof fault->message - 1);
    snprintf(fault->message, sizeof fault->message, "%.*s", (int)length, message);
    if (!lz_utf8_valid(fault->message, length)) {
        snprintf(fault->message, sizeof fault->message, "an error that is not UTF-8 text");
    }
}

bool lz_script_fault_parse(lz_script_fault *fault, const char *file, const char *message)
{
    size_t length = strlen(file);
    if (strncmp(message, file, length) != 0 || message[length] != ':') {
        return false;
    }
    const char *digits = message + length + 1;
    size_t count = strspn(digits, "0123456789");
    uint64_t line = 0;
    if (!lz_parse_whole(digits, count, 1, UINT32_MAX, &line) ||
        strncmp(digits + count, ": ", 2) != 0) {
        return false;
    }
    snprintf(fault->file, sizeof fault->file, "%s", file);
    fault->line = (uint32_t)line;
    set_message(fault, digits + count + 2);
    return true;
}

// A thread that failed keeps its calls, so even running out of memory has a line.
static void describe_fault(lua_State *thread, int status, lz_script_fault *fault)
{
    const char *message =
        lua_type(thread, -1) == LUA_TSTRING ? lua_tostring(thread, -1) : "an error with no text";
    *fault = (lz_script_fault){0};
    set_message(fault, message);
    if (status == LUA_ERRMEM) {
        bool long_string = sandbox_of(thread)->long_string;
        snprintf(fault->message, sizeof fault->message, "it needs %s of more than %d KiB",
                 long_string ? "a string" : "memory",
                 (long_string ? LZ_SANDBOX_STRING_BYTES : LZ_SANDBOX_BYTES) >> 10);
    }
    lua_Debug call;
    for (int level = 0; level < 3 && lua_getstack(thread, level, &call); level++) {
        lua_getinfo(thread, "Sl", &call);
        if (call.currentline > 0 && fault->line == 0) {
            snprintf(fault->file, sizeof fault->file, "%s", call.short_src);
            fault->line = (uint32_t)call.currentline;
        }
        if (lz_script_fault_parse(fault, call.short_src, message)) {
            return;
        }
    }
}

bool lz_sandbox_run(lua_CFunction body, void *context, lz_script_fault *fault)
{
    sandbox self = {context, lz_realloc(NULL, LZ_SANDBOX_BYTES)};
    lua_State *lua = lua_newstate(allocate, &self);
    lua_gc(lua, LUA_GCSTOP);
    lz_sandbox_open_library(lua);
    lua_State *thread = lua_newthread(lua);
    lua_sethook(thread, count_steps, LUA_MASKCOUNT, STEPS_BETWEEN_CHECKS);
    lua_pushcfunction(thread, body);
    int results = 0;
    int status = lua_resume(thread, NULL, 0, &results);
    if (status != LUA_OK) {
        describe_fault(thread, status, fault);
    }
    free(self.memory);
    return status == LUA_OK;
}
