// Lua's own order of keys follows a seed that changes from run to run, and its sort draws pivots
// from the clock. These take their place. What they charge does not depend on that order either.
#include "mind/script/sandbox.h"

#include <string.h>

static int rank_of(lua_State *lua, int index)
{
    int type = lua_type(lua, index);
    if (type == LUA_TTABLE || type == LUA_TFUNCTION) {
        luaL_error(lua, "tables and functions have no order as keys; use numbers or names");
    }
    return type;
}

// Both indexes are absolute.
static bool key_precedes(lua_State *lua, int left, int right)
{
    int type = rank_of(lua, left);
    if (type != rank_of(lua, right)) {
        return type < rank_of(lua, right);
    }
    if (type == LUA_TBOOLEAN) {
        return lua_toboolean(lua, left) < lua_toboolean(lua, right);
    }
    if (type == LUA_TNUMBER) {
        return lua_compare(lua, left, right, LUA_OPLT);
    }
    if (type == LUA_TUSERDATA) {
        // The host keeps a handle's name as its user value, and a unique number as its content.
        lua_getiuservalue(lua, left, 1);
        lua_getiuservalue(lua, right, 1);
        int order = strcmp(lua_tostring(lua, -2), lua_tostring(lua, -1));
        lua_pop(lua, 2);
        return order != 0 ? order < 0
                          : *(const uint64_t *)lua_touserdata(lua, left) <
                                *(const uint64_t *)lua_touserdata(lua, right);
    }
    size_t left_length = lua_rawlen(lua, left);
    size_t right_length = lua_rawlen(lua, right);
    int order = memcmp(lua_tostring(lua, left), lua_tostring(lua, right),
                       left_length < right_length ? left_length : right_length);
    return order != 0 ? order < 0 : left_length < right_length;
}

// Uses the caller's function, which is argument 2, if there is one.
static bool item_precedes(lua_State *lua, int left, int right)
{
    if (lua_isnil(lua, 2)) {
        return lua_compare(lua, left, right, LUA_OPLT);
    }
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, left);
    lua_pushvalue(lua, right);
    lua_call(lua, 2, 1);
    bool precedes = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return precedes;
}

typedef struct sorting {
    bool (*precedes)(lua_State *lua, int left, int right);
    int list;
    int spare;
} sorting;

// A stable merge sort of the items from `first` up to, but not including, `end`.
static void sort_range(lua_State *lua, const sorting *how, lua_Integer first, lua_Integer end)
{
    lua_Integer middle = first + (end - first) / 2;
    if (middle == first) {
        return;
    }
    lz_sandbox_charge(lua, (uint64_t)(end - first));
    sort_range(lua, how, first, middle);
    sort_range(lua, how, middle, end);
    for (lua_Integer i = first; i < middle; i++) {
        lua_rawgeti(lua, how->list, i);
        lua_rawseti(lua, how->spare, i - first + 1);
    }
    int top = lua_gettop(lua);
    for (lua_Integer left = 1, right = middle, to = first; to < right; to++) {
        lua_rawgeti(lua, how->spare, left);
        if (right < end) {
            lua_rawgeti(lua, how->list, right);
        }
        if (right < end && how->precedes(lua, top + 2, top + 1)) {
            right++;
        } else {
            lua_settop(lua, top + 1);
            left++;
        }
        lua_rawseti(lua, how->list, to);
        lua_settop(lua, top);
    }
}

static void sort_list(lua_State *lua, sorting how)
{
    lua_Unsigned count = lua_rawlen(lua, how.list);
    lz_sandbox_charge(lua, count);
    lua_createtable(lua, (int)count / 2, 0);
    how.spare = lua_gettop(lua);
    sort_range(lua, &how, 1, (lua_Integer)count + 1);
    lua_pop(lua, 1);
}

int lz_sandbox_sort(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_isfunction(lua, 2), 2, "function");
    sort_list(lua, (sorting){item_precedes, 1});
    return 0;
}

int lz_sandbox_next(lua_State *lua)
{
    enum {
        TABLE = 1,
        AFTER,
        BEST,
        KEY
    };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, AFTER);
    lua_settop(lua, KEY);
    while (lua_next(lua, TABLE)) {
        lua_pop(lua, 1);
        lz_sandbox_charge(lua, 1);
        rank_of(lua, KEY);
        if ((lua_isnil(lua, AFTER) || key_precedes(lua, AFTER, KEY)) &&
            (lua_isnil(lua, BEST) || key_precedes(lua, KEY, BEST))) {
            lua_copy(lua, KEY, BEST);
        }
    }
    lua_pushvalue(lua, BEST);
    lua_rawget(lua, TABLE);
    return 2;
}

// Its upvalues are the table, its sorted keys and how many it has passed.
static int next_pair(lua_State *lua)
{
    lua_Integer passed = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++passed) != LUA_TNIL) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(lua, passed);
            lua_replace(lua, lua_upvalueindex(3));
            return 2;
        }
        lua_pop(lua, 2);
        lz_sandbox_charge(lua, 1);
    }
    return 1;
}

int lz_sandbox_pairs(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    lua_newtable(lua);
    lua_pushnil(lua);
    for (lua_Integer count = 0; lua_next(lua, 1);) {
        lua_copy(lua, -2, -1);
        rank_of(lua, -1);
        lua_rawseti(lua, 2, ++count);
    }
    sort_list(lua, (sorting){key_precedes, 2});
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    return 1;
}
