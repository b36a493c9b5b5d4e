// The part of Lua's library that scripts get. It is a list of what is allowed. Left out are files,
// loading code, catching errors (which could outlast a budget), metatables, patterns (whose cost
// has no bound) and the functions whose results vary between machines.
#include "mind/script/sandbox.h"

#include <lualib.h>
#include <string.h>

enum {
    BYTES_IN_A_STEP = 16
};

static uint64_t size_of(lua_State *lua, int index)
{
    int type = lua_type(lua, index);
    return type == LUA_TSTRING  ? lua_rawlen(lua, index) / BYTES_IN_A_STEP
           : type == LUA_TTABLE ? lua_rawlen(lua, index) / 4
                                : 0;
}

static int call_original(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// For a function whose work grows with its first argument.
static int call_charged(lua_State *lua)
{
    lz_sandbox_charge(lua, size_of(lua, 1));
    return call_original(lua);
}

static int call_insert(lua_State *lua)
{
    return lua_gettop(lua) > 2 ? call_charged(lua) : call_original(lua);
}

static int call_remove(lua_State *lua)
{
    return lua_gettop(lua) > 1 ? call_charged(lua) : call_original(lua);
}

static int call_unpack(lua_State *lua)
{
    int count = call_original(lua);
    lz_sandbox_charge(lua, (uint64_t)count / 4);
    return count;
}

static int call_rep(lua_State *lua)
{
    lua_Integer times = luaL_checkinteger(lua, 2);
    lz_sandbox_charge(lua, times > 0 ? (uint64_t)times / 4 : 0);
    return call_original(lua);
}

static int call_find(lua_State *lua)
{
    lz_sandbox_charge(lua, size_of(lua, 1) * (size_of(lua, 2) + 1));
    lua_settop(lua, 3);
    lua_pushboolean(lua, 1);
    return call_original(lua);
}

static void hide_address(lua_State *lua, int index)
{
    if (lua_istable(lua, index) || lua_isfunction(lua, index)) {
        lua_pushstring(lua, luaL_typename(lua, index));
        lua_replace(lua, index);
    }
}

static int call_tostring(lua_State *lua)
{
    hide_address(lua, 1);
    return call_original(lua);
}

static int call_format(lua_State *lua)
{
    size_t length = 0;
    const char *format = luaL_checklstring(lua, 1, &length);
    for (const char *at = format; at < format + length; at++) {
        if (*at == '%') {
            at += 1 + strspn(at + 1, "-+ #.0123456789");
            luaL_argcheck(lua, *at != 'p', 1, "'%p' differs from run to run");
        }
    }
    for (int i = 2; i <= lua_gettop(lua); i++) {
        hide_address(lua, i);
    }
    return call_charged(lua);
}

// Makes a table of the named members of a library. An entry with a function wraps its member.
static void push_chosen(lua_State *lua, lua_CFunction open, const luaL_Reg *chosen)
{
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
    lua_createtable(lua, 0, 32);
    for (; chosen->name != NULL; chosen++) {
        lua_getfield(lua, -2, chosen->name);
        if (chosen->func != NULL) {
            lua_pushcclosure(lua, chosen->func, 1);
        }
        lua_setfield(lua, -2, chosen->name);
    }
    lua_remove(lua, -2);
}

static void open_strings(lua_State *lua)
{
    static const luaL_Reg strings[] = {{"byte", call_charged},
                                       {"char"},
                                       {"find", call_find},
                                       {"format", call_format},
                                       {"len"},
                                       {"lower"},
                                       {"rep", call_rep},
                                       {"reverse"},
                                       {"sub"},
                                       {"upper"},
                                       {NULL}};
    push_chosen(lua, luaopen_string, strings);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 2);
    lua_setglobal(lua, "string");
}

void lz_sandbox_open_library(lua_State *lua)
{
    static const luaL_Reg basics[] = {{"assert"},
                                      {"error"},
                                      {"ipairs"},
                                      {"select"},
                                      {"tonumber", call_charged},
                                      {"tostring", call_tostring},
                                      {"type"},
                                      {"pairs", lz_sandbox_pairs},
                                      {"next", lz_sandbox_next},
                                      {NULL}};
    static const luaL_Reg tables[] = {
        {"concat", call_charged},  {"insert", call_insert}, {"pack"}, {"remove", call_remove},
        {"sort", lz_sandbox_sort}, {"unpack", call_unpack}, {NULL}};
    static const luaL_Reg numbers[] = {
        {"abs"},        {"ceil"},       {"floor"}, {"fmod"}, {"huge"},      {"max"},  {"min"},
        {"maxinteger"}, {"mininteger"}, {"pi"},    {"sqrt"}, {"tointeger"}, {"type"}, {NULL}};
    push_chosen(lua, luaopen_base, basics);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    open_strings(lua);
    push_chosen(lua, luaopen_table, tables);
    lua_setglobal(lua, "table");
    push_chosen(lua, luaopen_math, numbers);
    lua_setglobal(lua, "math");
}
