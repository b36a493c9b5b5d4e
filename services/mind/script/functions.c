// The functions through which a script reads a character's beliefs and asks for things.
#include "mind/script/call.h"

#include <string.h>

enum {
    EFFECTS_MAX = 64, // Of each sort, in one call.
    NOTES_BYTES = 4096,
};

// Reads a predicate's name and its arguments. Those that are nil match anything.
static lz_term check_fact(lua_State *lua, bool is_definite)
{
    const lz_story *story = lz_call_of(lua)->story;
    const char *name = luaL_checkstring(lua, 1);
    bool negated = name[0] == '~';
    uint32_t index = 0;
    while (index < story->predicates.count &&
           strcmp(story->predicates.items[index].signature.name, name + negated) != 0) {
        index++;
    }
    if (index == story->predicates.count ||
        story->predicates.items[index].visibility == LZ_CONCLUDED) {
        luaL_error(lua, "the story declares no predicate '%s'", name + negated);
    }
    const lz_predicate *predicate = &story->predicates.items[index];
    int arity = (int)predicate->signature.arity;
    int count = arity + predicate->is_quantity;
    if (lua_gettop(lua) - 1 > count || (negated && predicate->is_quantity)) {
        luaL_error(lua, "'%s' cannot take %d arguments", name, lua_gettop(lua) - 1);
    }
    lz_term fact = {lz_relation(index, negated)};
    for (int i = 0; i < count; i++) {
        uint32_t kind = i < arity ? predicate->signature.kinds[i] : LZ_KIND_NUMBER;
        if (is_definite || !lua_isnoneornil(lua, i + 2)) {
            // Asking about an object of the wrong kind is no error; the answer is no.
            fact.args[i] = lz_check_value(
                lua, i + 2, is_definite || kind == LZ_KIND_NUMBER ? kind : LZ_KIND_THING);
        }
    }
    lz_call_thought(lua);
    lz_call_of(lua)->outcome->reads |= (uint64_t)1 << index % 64;
    lz_sandbox_charge(lua, 10);
    return fact;
}

static int holds(lua_State *lua)
{
    lz_term wanted = check_fact(lua, false);
    lz_walk walk = lz_view_walk(&lz_call_thought(lua)->view, &wanted);
    lua_pushboolean(lua, lz_walk_next(&walk));
    return 1;
}

// Pushes the one argument that was left open, or a list of them if there are more.
static void push_match(lua_State *lua, const lz_term *wanted, const lz_term *fact)
{
    int count = 0;
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        if (wanted->args[i] != fact->args[i]) {
            lz_push_value(lua, fact->args[i]);
            count++;
        }
    }
    if (count != 1) {
        lua_createtable(lua, count, 0);
        lua_insert(lua, -count - 1);
        for (int i = count; i > 0; i--) {
            lua_rawseti(lua, -i - 1, i);
        }
    }
}

static int find(lua_State *lua)
{
    lz_term wanted = check_fact(lua, false);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (lz_walk walk = lz_view_walk(&lz_call_thought(lua)->view, &wanted); lz_walk_next(&walk);) {
        lz_sandbox_charge(lua, 10);
        push_match(lua, &wanted, &walk.entry.fact);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

static int value(lua_State *lua)
{
    lz_term key = check_fact(lua, false);
    const lz_thought *thought = lz_call_thought(lua);
    uint32_t single = thought->story->layouts.items[lz_relation_predicate(key.head)].single;
    luaL_argcheck(lua, single != LZ_NONE, 1, "it is neither a quantity nor 'at'");
    for (uint32_t i = 0; i < single && i < LZ_ARITY_MAX; i++) {
        luaL_argexpected(lua, key.args[i] != LZ_NOTHING, (int)i + 2, "value");
    }
    lz_value found = lz_view_value(&thought->view, &key);
    bool is_quantity = lz_story_predicate(thought->story, key.head)->is_quantity;
    lz_push_value(lua, found == LZ_NOTHING && is_quantity ? lz_number_value(0) : found);
    return 1;
}

static int is_a(lua_State *lua)
{
    lz_frame frame = lz_check_frame(lua, 1);
    lz_frame ancestor = lz_check_frame(lua, 2);
    while (frame != LZ_NONE && frame != ancestor) {
        frame = lz_frame_parent(lz_call_of(lua)->story, frame);
    }
    lua_pushboolean(lua, frame != LZ_NONE);
    return 1;
}

static int active(lua_State *lua)
{
    const lz_survey *survey = lz_call_survey(lua);
    lua_newtable(lua);
    for (uint32_t i = 0; survey != NULL && i < survey->activation.count; i++) {
        lz_push_frame(lua, survey->activation.active[i].frame);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int recognized(lua_State *lua)
{
    const lz_survey *survey = lz_call_survey(lua);
    lua_newtable(lua);
    for (uint32_t i = 0; survey != NULL && i < survey->count; i++) {
        lz_push_scene(lua, survey->scenes[i].scene);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int change_belief(lua_State *lua, bool is_held)
{
    lz_script_call *call = lz_call_of(lua);
    lz_term fact = check_fact(lua, is_held);
    const lz_predicate *predicate = lz_story_predicate(call->story, fact.head);
    uint32_t index = lz_relation_predicate(fact.head);
    luaL_argcheck(lua, predicate->visibility != LZ_PUBLIC, 1, "nobody can doubt what is public");
    luaL_argcheck(lua,
                  index != call->story->psyches->feeling && index != call->story->psyches->mood, 1,
                  "use 'feel' for emotions");
    luaL_argcheck(lua, index != LZ_PREDICATE_RULES, 1, "only lessons change the rules");
    luaL_argcheck(lua, call->changes.count < EFFECTS_MAX, 1, "too many changes in one call");
    LZ_PUSH(&call->changes, (lz_change){fact, is_held});
    return 0;
}

static int believe(lua_State *lua)
{
    return change_belief(lua, true);
}

static int forget(lua_State *lua)
{
    return change_belief(lua, false);
}

static int feel(lua_State *lua)
{
    lz_script_call *call = lz_call_of(lua);
    lz_call_thought(lua);
    lz_value emotion = lz_check_value(lua, 1, call->story->psyches->emotion_kind);
    int32_t amount = lz_value_number(lz_check_value(lua, 2, LZ_KIND_NUMBER));
    luaL_argcheck(lua, amount >= 0 && amount <= LZ_NUMBER_ONE, 2, "a stimulus goes from 0 to 1");
    luaL_argcheck(lua, call->feelings.count < EFFECTS_MAX, 1, "too many feelings in one call");
    LZ_PUSH(&call->feelings, (lz_feeling){emotion, (uint32_t)amount});
    return 0;
}

static uint32_t check_goal(lua_State *lua, const lz_thought *thought)
{
    const lz_story *story = thought->story;
    const char *name = luaL_checkstring(lua, 1);
    for (uint32_t i = 0; i < story->goals.count; i++) {
        const lz_goal *goal = &story->goals.items[i];
        if (strcmp(goal->signature.name, name) != 0) {
            continue;
        }
        if (goal->action != LZ_NONE &&
            !lz_kind_within(story, thought->character->role->kind,
                            story->actions.items[goal->action].signature.kinds[0])) {
            luaL_error(lua, "this character's role cannot perform '%s'", name);
        }
        return i;
    }
    luaL_error(lua, "'%s' is not an action; name a behaviour after 'performs' in the story", name);
    return 0;
}

static int perform(lua_State *lua)
{
    lz_script_call *call = lz_call_of(lua);
    lz_term goal = {check_goal(lua, lz_call_thought(lua))};
    const lz_signature *signature = &call->story->goals.items[goal.head].signature;
    if (lua_gettop(lua) - 1 != (int)signature->arity) {
        luaL_error(lua, "'%s' takes %d besides the performer, not %d arguments", signature->name,
                   (int)signature->arity, lua_gettop(lua) - 1);
    }
    for (uint32_t i = 0; i < signature->arity; i++) {
        goal.args[i] = lz_check_value(lua, (int)i + 2, signature->kinds[i]);
    }
    lz_script_outcome *outcome = call->outcome;
    for (uint32_t i = 0; i < outcome->goal_count; i++) {
        if (lz_term_equal(&outcome->goals[i], &goal)) {
            return 0;
        }
    }
    if (outcome->goal_count == LZ_SCRIPT_GOALS_MAX) {
        return luaL_error(lua, "one call may perform at most %d things", LZ_SCRIPT_GOALS_MAX);
    }
    outcome->goals[outcome->goal_count++] = goal;
    return 0;
}

static int pursue(lua_State *lua)
{
    lz_script_call *call = lz_call_of(lua);
    lz_call_thought(lua);
    uint32_t scene = lz_check_scene(lua, 1);
    luaL_argcheck(lua, call->is_mode, 1, "only a reasoning mode can pursue a scene");
    luaL_argcheck(lua, (scene & LZ_LEARNT_SCENE) == 0, 1, "only an authored scene can be a goal");
    call->outcome->pursued = scene;
    return 0;
}

static int wake(lua_State *lua)
{
    lz_script_call *call = lz_call_of(lua);
    const lz_thought *thought = lz_call_thought(lua);
    int32_t ms = lz_value_number(lz_check_value(lua, 1, LZ_KIND_NUMBER));
    luaL_argcheck(lua, !call->is_mode, 1, "only a decider can ask to be woken");
    uint32_t ticks = lz_ticks_in(ms > 0 ? (uint32_t)ms : 1, thought->setup->rate);
    uint32_t due = lz_tick_after(thought->tick, ticks);
    call->outcome->due = due < call->outcome->due ? due : call->outcome->due;
    return 0;
}

static int print(lua_State *lua)
{
    lz_script_call *call = lz_call_of(lua);
    lz_call_thought(lua);
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        bool has_address = lua_istable(lua, i) || lua_isfunction(lua, i);
        const char *text = has_address ? luaL_typename(lua, i) : luaL_tolstring(lua, i, NULL);
        luaL_argcheck(lua, lz_utf8_valid(text, strlen(text)), i, "it is not UTF-8 text");
        luaL_argcheck(lua, call->notes.count + strlen(text) < NOTES_BYTES, i,
                      "too much is printed in one call");
        lz_text_printf(&call->notes, "%s%s", text, i < count ? " " : "\n");
        lua_settop(lua, count);
    }
    return 0;
}

// Like Lua's own, but from the run's seed.
static int draw(lua_State *lua)
{
    lz_script_call *call = lz_call_of(lua);
    lz_call_thought(lua);
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, (double)(lz_rng_next(&call->dice) >> 11) / (double)((uint64_t)1 << 53));
        return 1;
    }
    lua_Integer least = count > 1 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer most = luaL_checkinteger(lua, count > 1 ? 2 : 1);
    uint64_t span = (uint64_t)most - (uint64_t)least;
    luaL_argcheck(lua, least <= most && span < UINT32_MAX, 1, "the range is empty or too wide");
    lua_pushinteger(lua, least + lz_rng_below(&call->dice, (uint32_t)span + 1));
    return 1;
}

void lz_open_functions(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"holds", holds},     {"find", find},
                                         {"value", value},     {"is_a", is_a},
                                         {"active", active},   {"recognized", recognized},
                                         {"believe", believe}, {"forget", forget},
                                         {"feel", feel},       {"perform", perform},
                                         {"pursue", pursue},   {"wake", wake},
                                         {"print", print},     {NULL}};
    lua_pushglobaltable(lua);
    luaL_setfuncs(lua, functions, 0);
    lua_getfield(lua, -1, "math");
    lua_pushcfunction(lua, draw);
    lua_setfield(lua, -2, "random");
    lua_pop(lua, 2);
}
