// The mind's resources as Lua values. There is one handle for each, so they compare with `==` and
// serve as keys.
#include "mind/emotion/feelings.h"
#include "mind/script/call.h"

#include <string.h>

static const char FRAME[] = "frame";
static const char SCENE[] = "scene";
static const char HANDLES[] = "handles";

// A handle holds a frame, or a scene with this added.
static const uint64_t SCENE_BIT = (uint64_t)1 << 32;

lz_thought *lz_call_thought(lua_State *lua)
{
    lz_thought *thought = lz_call_of(lua)->thought;
    if (thought == NULL) {
        luaL_error(lua, "this needs a character, so it works only inside a function");
        __builtin_unreachable();
    }
    return thought;
}

static const lz_memory *memory_of(lua_State *lua)
{
    return lz_call_thought(lua)->character->states[LZ_DECIDER_MEMORY];
}

const lz_survey *lz_call_survey(lua_State *lua)
{
    lz_script_call *call = lz_call_of(lua);
    const lz_memory *memory = memory_of(lua);
    call->outcome->reads = UINT64_MAX;
    if (call->survey == NULL && memory != NULL) {
        call->own_survey = lz_alloc(1, sizeof *call->own_survey);
        lz_memory_survey(call->thought, memory, call->own_survey);
        call->survey = call->own_survey;
    }
    return call->survey;
}

static void push_handle(lua_State *lua, uint64_t content, const char *name)
{
    luaL_checkstack(lua, 4, NULL);
    lua_getfield(lua, LUA_REGISTRYINDEX, HANDLES);
    if (lua_rawgeti(lua, -1, (lua_Integer)content) == LUA_TNIL) {
        lua_pop(lua, 1);
        *(uint64_t *)lua_newuserdatauv(lua, sizeof content, 1) = content;
        lua_pushstring(lua, name);
        lua_setiuservalue(lua, -2, 1);
        luaL_setmetatable(lua, content >= SCENE_BIT ? SCENE : FRAME);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, (lua_Integer)content);
    }
    lua_remove(lua, -2);
}

void lz_push_frame(lua_State *lua, lz_frame frame)
{
    if (frame == LZ_NONE) {
        lua_pushnil(lua);
    } else {
        push_handle(lua, frame, lz_frame_name(lz_call_of(lua)->story, frame));
    }
}

void lz_push_scene(lua_State *lua, uint32_t scene)
{
    lz_script_call *call = lz_call_of(lua);
    call->scratch.count = 0;
    lz_write_scene(&call->scratch, call->story,
                   (scene & LZ_LEARNT_SCENE) != 0 ? memory_of(lua) : NULL, scene);
    push_handle(lua, SCENE_BIT | scene, lz_text_string(&call->scratch));
}

void lz_push_value(lua_State *lua, lz_value value)
{
    int32_t number = lz_value_number(value);
    if (!lz_value_is_number(value)) {
        lz_push_frame(lua, value != LZ_NOTHING ? lz_object_frame(value) : LZ_NONE);
    } else if (number % LZ_NUMBER_ONE == 0) {
        lua_pushinteger(lua, number / LZ_NUMBER_ONE);
    } else {
        lua_pushnumber(lua, (double)number / LZ_NUMBER_ONE);
    }
}

static uint32_t check_handle(lua_State *lua, int index, const char *type)
{
    return (uint32_t) * (const uint64_t *)luaL_checkudata(lua, index, type);
}

lz_frame lz_check_frame(lua_State *lua, int index)
{
    if (lua_type(lua, index) != LUA_TSTRING) {
        return check_handle(lua, index, FRAME);
    }
    const char *name = lua_tostring(lua, index);
    lz_frame frame = lz_frame_named(lz_call_of(lua)->story, name, strlen(name));
    if (frame == LZ_NONE) {
        luaL_error(lua, "the story has nothing called '%s'", name);
    }
    return frame;
}

uint32_t lz_check_scene(lua_State *lua, int index)
{
    if (lua_type(lua, index) != LUA_TSTRING) {
        return check_handle(lua, index, SCENE);
    }
    const char *name = lua_tostring(lua, index);
    uint32_t scene =
        lz_symbols_find(&lz_call_of(lua)->story->psyches->scene_names, name, strlen(name));
    if (scene == LZ_NONE) {
        luaL_error(lua, "the story has no scene '%s'", name);
    }
    return scene;
}

lz_value lz_check_value(lua_State *lua, int index, uint32_t kind)
{
    const lz_story *story = lz_call_of(lua)->story;
    if (kind == LZ_KIND_NUMBER) {
        double number = luaL_checknumber(lua, index) * LZ_NUMBER_ONE;
        luaL_argcheck(lua, number >= -LZ_NUMBER_MAX && number <= LZ_NUMBER_MAX, index,
                      "numbers go up to 1000000");
        return lz_number_value((int64_t)(number < 0 ? number - 0.5 : number + 0.5));
    }
    lz_frame frame = lz_check_frame(lua, index);
    lz_value value = lz_object_value(lz_frame_index(frame));
    if (!lz_frame_is(frame, LZ_FRAME_OBJECT) || !lz_story_is_a(story, value, kind)) {
        luaL_error(lua, "'%s' is not an object of kind '%s'", lz_frame_name(story, frame),
                   story->kinds.items[kind].name);
    }
    return value;
}

static void push_slot(lua_State *lua, lz_frame frame, const char *name)
{
    const lz_thought *thought = lz_call_thought(lua);
    const lz_network *network = lz_thought_psyche(thought)->network;
    const lz_slot *slot =
        network != NULL ? lz_network_slot(thought->story, network, frame, name) : NULL;
    if (slot == NULL) {
        lua_pushnil(lua);
    } else if (slot->function.name != NULL) {
        lua_getglobal(lua, slot->function.name);
        lz_push_frame(lua, frame);
        lua_call(lua, 1, 1);
    } else if (slot->filler != LZ_NONE) {
        lz_push_frame(lua, slot->filler);
    } else {
        lz_push_value(lua, lz_number_value(slot->number));
    }
}

static bool is_perceived(lua_State *lua, lz_frame frame)
{
    const lz_memory *memory = memory_of(lua);
    lz_call_of(lua)->outcome->reads = UINT64_MAX;
    for (uint32_t i = 0; memory != NULL && i < memory->short_term.count; i++) {
        if (lz_object_frame(memory->short_term.items[i].thing) == frame) {
            return memory->short_term.items[i].lost == LZ_NONE;
        }
    }
    return false;
}

static void push_intensity(lua_State *lua, lz_frame frame)
{
    const lz_thought *thought = lz_call_thought(lua);
    const lz_psyches *all = thought->story->psyches;
    lz_value emotion = lz_object_value(lz_frame_index(frame));
    lz_call_of(lua)->outcome->reads |= (uint64_t)1 << all->feeling % 64;
    bool is_emotion = lz_frame_is(frame, LZ_FRAME_OBJECT) &&
                      lz_story_is_a(thought->story, emotion, all->emotion_kind);
    lz_push_value(lua, is_emotion ? lz_number_value(lz_feelings_intensity(thought, emotion))
                                  : LZ_NOTHING);
}

static int index_frame(lua_State *lua)
{
    lz_frame frame = check_handle(lua, 1, FRAME);
    const char *field = luaL_checkstring(lua, 2);
    if (strcmp(field, "name") == 0) {
        lua_getiuservalue(lua, 1, 1);
    } else if (strcmp(field, "kind") == 0) {
        lz_push_frame(lua, lz_frame_parent(lz_call_of(lua)->story, frame));
    } else if (strcmp(field, "activation") == 0) {
        const lz_survey *survey = lz_call_survey(lua);
        lz_push_value(lua, lz_number_value(
                               survey != NULL ? lz_activation_of(&survey->activation, frame) : 0));
    } else if (strcmp(field, "present") == 0) {
        lua_pushboolean(lua, is_perceived(lua, frame));
    } else if (strcmp(field, "long_term") == 0) {
        const lz_memory *memory = memory_of(lua);
        lua_pushboolean(lua, memory != NULL &&
                                 lz_memory_is_long_term(lz_call_thought(lua), memory, frame));
    } else if (strcmp(field, "intensity") == 0) {
        push_intensity(lua, frame);
    } else {
        push_slot(lua, frame, field);
    }
    return 1;
}

// The scene's things, or with `recognized` a map from those to what stands for them now.
static void push_things(lua_State *lua, const lz_impression *impression,
                        const lz_recognized *recognized)
{
    lua_newtable(lua);
    for (uint32_t i = 0; i < impression->element_count; i++) {
        lz_push_frame(lua, impression->elements[i]);
        if (recognized == NULL) {
            lua_rawseti(lua, -2, i + 1);
        } else {
            lz_push_value(lua, recognized->bindings.values[i + 1]);
            lua_rawset(lua, -3);
        }
    }
}

static int index_scene(lua_State *lua)
{
    uint32_t id = check_handle(lua, 1, SCENE);
    const char *field = luaL_checkstring(lua, 2);
    const lz_survey *survey = lz_call_survey(lua);
    const lz_recognized *recognized = NULL;
    for (uint32_t i = 0; survey != NULL && i < survey->count; i++) {
        recognized = survey->scenes[i].scene == id ? &survey->scenes[i] : recognized;
    }
    lz_open_scene scene;
    if (!lz_memory_open(lz_call_of(lua)->story, memory_of(lua), id, &scene)) {
        return 0;
    }
    if (strcmp(field, "name") == 0) {
        lua_getiuservalue(lua, 1, 1);
    } else if (strcmp(field, "recognized") == 0) {
        lua_pushboolean(lua, recognized != NULL);
    } else if (strcmp(field, "status") == 0) {
        lua_pushstring(lua, lz_scene_status_name(recognized != NULL ? recognized->outlook
                                                                    : scene.impression->status));
    } else if (strcmp(field, "strength") == 0 && survey != NULL) {
        lz_push_value(lua, lz_number_value(lz_scene_strength(&survey->activation, &survey->present,
                                                             scene.impression)));
    } else if (strcmp(field, "things") == 0) {
        push_things(lua, scene.impression, NULL);
    } else if (strcmp(field, "analogy") == 0 && recognized != NULL) {
        push_things(lua, scene.impression, recognized);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static int name_handle(lua_State *lua)
{
    lua_getiuservalue(lua, 1, 1);
    return 1;
}

static int join_handle(lua_State *lua)
{
    for (int side = 1; side <= 2; side++) {
        if (lua_type(lua, side) == LUA_TUSERDATA) {
            lua_getiuservalue(lua, side, 1);
        } else {
            lua_pushvalue(lua, side);
        }
    }
    luaL_argexpected(lua, lua_isstring(lua, 3) && lua_isstring(lua, 4), 2, "string");
    lua_concat(lua, 2);
    return 1;
}

static int index_globals(lua_State *lua)
{
    const lz_story *story = lz_call_of(lua)->story;
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    lz_frame frame = lz_frame_named(story, name, strlen(name));
    uint32_t scene = lz_symbols_find(&story->psyches->scene_names, name, strlen(name));
    if (strcmp(name, "self") == 0) {
        lz_push_value(lua, lz_object_value(lz_call_thought(lua)->character->id));
    } else if (frame == LZ_NONE && scene != LZ_NONE) {
        lz_push_scene(lua, scene);
    } else {
        lz_push_frame(lua, frame);
    }
    return 1;
}

static void add_handle_type(lua_State *lua, const char *type, lua_CFunction index)
{
    const luaL_Reg methods[] = {
        {"__index", index}, {"__tostring", name_handle}, {"__concat", join_handle}, {NULL}};
    luaL_newmetatable(lua, type);
    luaL_setfuncs(lua, methods, 0);
    lua_pop(lua, 1);
}

void lz_open_resources(lua_State *lua)
{
    add_handle_type(lua, FRAME, index_frame);
    add_handle_type(lua, SCENE, index_scene);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, HANDLES);
    lua_pushglobaltable(lua);
    lua_newtable(lua);
    lua_pushcfunction(lua, index_globals);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
