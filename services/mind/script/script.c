#include "mind/script/script.h"

#include "base/hash.h"
#include "mind/emotion/feelings.h"
#include "mind/script/call.h"
#include "story/writing.h"

#include <stdio.h>
#include <string.h>

// The call comes first, so that the sandbox's context is both.
typedef struct invocation {
    lz_script_call call;
    lz_thought *thought;
    const char *function;
    const lz_script_turn *turn;
    lz_diags *diags;
} invocation;

// With no folder, as it goes into the trace, and short enough for Lua to keep it whole.
static void name_chunk(char name[LUA_IDSIZE], const lz_source *source)
{
    const char *slash = strrchr(source->label, '/');
    const char *base = slash != NULL ? slash + 1 : source->label;
    snprintf(name, LUA_IDSIZE, "=%.*s", (int)lz_utf8_clip(base, strlen(base), LUA_IDSIZE - 2),
             base);
}

static void run_files(lua_State *lua)
{
    const lz_psyches *all = lz_call_of(lua)->story->psyches;
    lz_open_functions(lua);
    lz_open_resources(lua);
    for (uint32_t i = 0; i < all->script_files.count; i++) {
        const lz_script_file *file = &all->script_files.items[i];
        if (luaL_loadbufferx(lua, file->code, file->code_size, "", "b") != LUA_OK) {
            luaL_error(lua, "the scripts do not fit in %d KiB, with no string over %d KiB",
                       LZ_SANDBOX_BYTES >> 10, LZ_SANDBOX_STRING_BYTES >> 10);
        }
        lua_call(lua, 0, 0);
    }
}

// The function is at the bottom of the stack, as it may have changed what its name stands for.
static void take_state(lua_State *lua, lz_script_outcome *outcome)
{
    size_t length = 0;
    const char *state = lua_isstring(lua, -1) ? lua_tolstring(lua, -1, &length) : NULL;
    if (state != NULL && length < LZ_SCRIPT_STATE_BYTES && lz_utf8_valid(state, length)) {
        memset(outcome->state, 0, sizeof outcome->state);
        memcpy(outcome->state, state, strlen(state));
    } else if (!lua_isnil(lua, -1)) {
        lua_Debug where;
        lua_pushvalue(lua, 1);
        lua_getinfo(lua, ">S", &where);
        luaL_error(lua,
                   "%s:%d: it must return its next state, as text of under %d bytes, or nothing",
                   where.short_src, where.linedefined, LZ_SCRIPT_STATE_BYTES);
    }
}

static int push_turn(lua_State *lua, const lz_thought *thought, const lz_script_turn *turn)
{
    bool ended = turn->result != LZ_STARTED;
    lua_pushstring(lua, turn->state[0] != '\0' ? turn->state : NULL);
    lua_pushnumber(lua, (double)turn->ticks / thought->setup->rate);
    lua_pushstring(lua, ended ? lz_status_name(turn->result) : NULL);
    lua_pushstring(lua, ended ? thought->story->goals.items[turn->goal].signature.name : NULL);
    return 4;
}

static int push_scenes(lua_State *lua, const lz_survey *survey)
{
    lua_newtable(lua);
    for (uint32_t i = 0; i < survey->count; i++) {
        lz_push_scene(lua, survey->scenes[i].scene);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int call_function(lua_State *lua)
{
    invocation *self = lz_sandbox_context(lua);
    run_files(lua);
    self->call.thought = self->thought;
    lua_getglobal(lua, self->function);
    lua_pushvalue(lua, -1);
    if (self->turn == NULL) {
        lua_call(lua, push_scenes(lua, self->call.survey), 0);
    } else {
        lua_call(lua, push_turn(lua, self->thought, self->turn), 1);
        take_state(lua, self->call.outcome);
    }
    return 0;
}

// Beliefs change by mail, so that every decider sees them change at once, in the next tick.
static void apply_effects(lz_thought *thought, lz_script_call *call)
{
    uint32_t id = thought->character->id;
    for (uint32_t i = 0; i < call->feelings.count; i++) {
        lz_feelings_stir(thought, call->feelings.items[i], LZ_STIRRED_BY_SCRIPT);
    }
    // Mail wakes the character, so a script that keeps saying the same thing sends none.
    bool is_news = false;
    for (uint32_t i = 0; i < call->changes.count; i++) {
        lz_walk walk = lz_view_walk(&thought->view, &call->changes.items[i].fact);
        is_news |= lz_walk_next(&walk) != call->changes.items[i].holds;
    }
    for (uint32_t i = 0; is_news && i < call->changes.count; i++) {
        LZ_SEND(thought->outbox, LZ_MAIL_BELIEVE, id, id,
                (lz_believe){call->changes.items[i], LZ_ORIGIN_SELF});
    }
    for (const char *line = lz_text_string(&call->notes); *line != '\0';) {
        size_t length = strcspn(line, "\n");
        lz_text text = {0};
        lz_text_printf(&text, "notes: %.*s", (int)length, line);
        lz_thought_tell(thought, LZ_DECIDER_SCRIPT, &text);
        line += length + (line[length] == '\n');
    }
}

static void report_fault(lz_thought *thought, const char *function, const lz_script_fault *fault,
                         uint32_t *last_fault)
{
    lz_text text = {0};
    if (fault->line > 0) {
        lz_text_printf(&text, "%s:%u: ", fault->file, fault->line);
    }
    lz_text_printf(&text, "%s (in the script '%s')", fault->message, function);
    uint32_t hash = (uint32_t)lz_hash_bytes(text.items, text.count) | 1;
    if (hash != *last_fault) {
        lz_event_warn(thought->outbox, thought->character->id, "%s", lz_text_string(&text));
    }
    *last_fault = hash;
    LZ_FREE(&text);
}

static void free_call(lz_script_call *call)
{
    free(call->own_survey);
    LZ_FREE(&call->scratch);
    LZ_FREE(&call->feelings);
    LZ_FREE(&call->changes);
    LZ_FREE(&call->notes);
}

static bool invoke(invocation *self, uint32_t *last_fault)
{
    lz_thought *thought = self->thought;
    const char *name = lz_symbols_name(&thought->story->object_names, thought->character->id);
    uint64_t moment = (uint64_t)thought->tick << 32 | lz_thought_number(thought);
    self->call.story = thought->story;
    self->call.dice =
        lz_rng_stream(thought->setup->seed ^ lz_hash_mix(moment), name, self->function);
    lz_script_fault fault;
    bool succeeded = lz_sandbox_run(call_function, self, &fault);
    if (succeeded) {
        apply_effects(thought, &self->call);
    } else {
        report_fault(thought, self->function, &fault, last_fault);
    }
    free_call(&self->call);
    return succeeded;
}

bool lz_script_decide(lz_thought *thought, const char *function, const lz_script_turn *turn,
                      uint32_t *last_fault, lz_script_outcome *outcome)
{
    *outcome = (lz_script_outcome){.pursued = LZ_NONE, .due = LZ_NONE};
    snprintf(outcome->state, sizeof outcome->state, "%s", turn->state);
    return invoke(&(invocation){{.outcome = outcome}, thought, function, turn}, last_fault);
}

bool lz_script_reason(lz_thought *thought, const char *function, const lz_survey *survey,
                      uint32_t *last_fault, lz_script_outcome *outcome)
{
    *outcome = (lz_script_outcome){.pursued = LZ_NONE, .due = LZ_NONE};
    lz_script_call call = {.outcome = outcome, .is_mode = true, .survey = survey};
    return invoke(&(invocation){call, thought, function}, last_fault);
}

static lz_span span_of(const lz_psyches *all, const lz_script_fault *fault)
{
    for (uint32_t i = 0; i < all->script_files.count; i++) {
        const lz_source *source = all->script_files.items[i].source;
        char name[LUA_IDSIZE];
        name_chunk(name, source);
        if (strcmp(name + 1, fault->file) == 0 && fault->line - 1 < source->line_starts.count) {
            return (lz_span){source, source->line_starts.items[fault->line - 1]};
        }
    }
    return (lz_span){all->script_files.items[0].source};
}

static int write_code(lua_State *lua, const void *bytes, size_t size, void *code)
{
    (void)lua;
    lz_text_add_bytes(code, bytes, size);
    return 0;
}

static bool compile(lz_story *story, lz_script_file *file, lz_diags *diags)
{
    const lz_source *source = file->source;
    char name[LUA_IDSIZE];
    name_chunk(name, source);
    lua_State *lua = lz_allocated(luaL_newstate());
    bool compiled = luaL_loadbufferx(lua, source->text, source->length, name, "t") == LUA_OK;
    lz_script_fault fault = {0};
    if (compiled) {
        lz_text code = {0};
        lua_dump(lua, write_code, &code, 0);
        file->code = lz_arena_copy(&story->arena, code.items, code.count);
        file->code_size = code.count;
        LZ_FREE(&code);
    } else if (lz_script_fault_parse(&fault, name + 1, lua_tostring(lua, -1))) {
        uint32_t lines = source->line_starts.count;
        lz_span line = {source,
                        source->line_starts.items[(fault.line < lines ? fault.line : lines) - 1]};
        lz_diags_error(diags, line, "%s", fault.message);
    } else {
        lz_diags_error(diags, (lz_span){source}, "%s", lua_tostring(lua, -1));
    }
    lua_close(lua);
    return compiled;
}

static void check_function(lua_State *lua, const lz_script_name *function)
{
    if (function->name == NULL) {
        return;
    }
    const invocation *self = lz_sandbox_context(lua);
    if (lua_getglobal(lua, function->name) != LUA_TFUNCTION || lua_iscfunction(lua, -1)) {
        lz_diags_error(self->diags, function->span,
                       "no script defines the function '%s'; name its file with 'scripts "
                       "\"FILE.lua\".', and do not make it local",
                       function->name);
    }
    lua_pop(lua, 1);
}

static int check_functions(lua_State *lua)
{
    const lz_psyches *all = lz_call_of(lua)->story->psyches;
    run_files(lua);
    for (uint32_t i = 0; i < all->slots.count; i++) {
        check_function(lua, &all->slots.items[i].function);
    }
    for (const lz_psyche *psyche = all->roles.items; psyche != all->roles.items + all->roles.count;
         psyche++) {
        for (uint32_t i = 0; i < psyche->scripts.count; i++) {
            check_function(lua, &psyche->scripts.items[i]);
        }
        for (uint32_t i = 0; i < psyche->modes.count; i++) {
            check_function(lua, &psyche->modes.items[i].function);
        }
    }
    return 0;
}

void lz_scripts_prepare(lz_story *story, lz_diags *diags)
{
    lz_psyches *all = story->psyches;
    bool compiled = all->roles.count > 0;
    for (uint32_t i = 0; i < all->script_files.count; i++) {
        compiled &= compile(story, &all->script_files.items[i], diags);
    }
    lz_script_outcome outcome = {0};
    invocation self = {{story, .outcome = &outcome}, .diags = diags};
    lz_script_fault fault;
    if (compiled && !lz_sandbox_run(check_functions, &self, &fault)) {
        lz_diags_error(diags, all->script_files.count > 0 ? span_of(all, &fault) : (lz_span){0},
                       "%s", fault.message);
    }
    free_call(&self.call);
    lz_diags_tidy(diags);
}
