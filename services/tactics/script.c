#include "tactics/script.h"

#include "tactics/spoken.h"

#include <string.h>

typedef LZ_ARRAY(lz_abl_signature) signatures;

/// Leaves out the first `skipped` parameters.
static lz_abl_signature translate(const lz_signature *signature, uint32_t skipped)
{
    lz_abl_signature translated = {.name = signature->name, .result = LZ_ABL_BOOLEAN};
    for (uint32_t i = skipped; i < signature->arity; i++) {
        translated.parameters[translated.count++] =
            signature->kinds[i] == LZ_KIND_NUMBER ? LZ_ABL_DOUBLE : LZ_ABL_THING;
    }
    return translated;
}

static uint32_t find_object(const void *context, const char *name)
{
    const lz_story *story = context;
    return lz_symbols_find(&story->object_names, name, strlen(name));
}

static void list_acts(const lz_story *story, signatures *acts, lz_ids *actions)
{
    for (uint32_t i = 0; i < story->actions.count; i++) {
        if (story->actions.items[i].has_performer) {
            LZ_PUSH(acts, translate(&story->actions.items[i].signature, 1));
            LZ_PUSH(actions, i);
        }
    }
    LZ_PUSH(acts, (lz_abl_signature){"say", 1, {LZ_ABL_STRING}, LZ_ABL_BOOLEAN});
    LZ_PUSH(actions, LZ_NONE); // It changes nothing, so the world has no part in it.
}

/// A predicate that is never among beliefs keeps its number, under a name that no code can spell.
static const char *name_predicate(const lz_story *story, uint32_t index, lz_arena *arena)
{
    const lz_predicate *predicate = &story->predicates.items[index];
    if (predicate->known == LZ_NONE) {
        bool is_believed = index != LZ_PREDICATE_RULES && predicate->visibility != LZ_CONCLUDED;
        return is_believed ? predicate->signature.name : "";
    }
    lz_text text = {0};
    lz_text_printf(&text, "knows %s%s", lz_relation_negated(predicate->known) ? "~" : "",
                   lz_story_predicate(story, predicate->known)->signature.name);
    const char *name = lz_arena_string(arena, text.items, text.count);
    LZ_FREE(&text);
    return name;
}

static void list_predicates(const lz_story *story, lz_arena *arena, signatures *predicates)
{
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        const lz_predicate *predicate = &story->predicates.items[i];
        lz_abl_signature signature = translate(&predicate->signature, 0);
        signature.result = predicate->is_quantity ? LZ_ABL_DOUBLE : LZ_ABL_BOOLEAN;
        signature.name = name_predicate(story, i, arena);
        LZ_PUSH(predicates, signature);
    }
}

static lz_abl_library *compile(const lz_story *story, lz_ids *actions, lz_diags *diags)
{
    signatures acts = {0};
    signatures predicates = {0};
    lz_arena arena = {0};
    const char **kinds = LZ_NEW(&arena, const char *, story->kinds.count);
    list_acts(story, &acts, actions);
    list_predicates(story, &arena, &predicates);
    for (uint32_t i = 0; i < story->kinds.count; i++) {
        kinds[i] = story->kinds.items[i].name;
    }
    lz_abl_vocabulary vocabulary = {.one_entity = true,
                                    .acts = acts.items,
                                    .act_count = acts.count,
                                    .predicates = predicates.items,
                                    .predicate_count = predicates.count,
                                    .kinds = kinds,
                                    .kind_count = story->kinds.count,
                                    .character_kind = LZ_KIND_CHARACTER,
                                    .find_thing = find_object,
                                    .context = story};
    lz_abl_library *library = lz_abl_compile(story->behavior_files.items,
                                             story->behavior_files.count, &vocabulary, diags);
    LZ_FREE(&acts);
    LZ_FREE(&predicates);
    lz_arena_free(&arena);
    return library;
}

static void check_goal(const lz_story *story, const lz_abl_library *library,
                       const lz_signature *goal, lz_diags *diags)
{
    lz_abl_signature wanted = translate(goal, 0);
    if (lz_abl_has_goal(library, wanted.name, wanted.parameters, wanted.count)) {
        return;
    }
    lz_text parameters = {0};
    for (uint32_t i = 0; i < goal->arity; i++) {
        uint32_t kind = goal->kinds[i] != LZ_NONE ? goal->kinds[i] : LZ_KIND_THING;
        lz_text_printf(&parameters, "%s%s %c", i > 0 ? ", " : "", story->kinds.items[kind].name,
                       (char)('a' + i));
    }
    lz_diags_error(diags, goal->span,
                   "nothing performs '%s'; declare an action of that name, or write 'sequential "
                   "behavior %s(%s) { ... }' in an ABL file",
                   goal->name, goal->name, lz_text_string(&parameters));
    LZ_FREE(&parameters);
}

lz_abl_script *lz_abl_script_compile(lz_story *story, lz_diags *diags)
{
    lz_abl_script *script = lz_alloc(1, sizeof *script);
    script->library = compile(story, &script->actions, diags);
    if (script->library == NULL) {
        return script;
    }
    lz_abl_find_lines(script->library, script->actions.count - 1, &story->dialogue);
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        story->predicates.items[i].tested = lz_abl_tests_predicate(script->library, i);
    }
    for (uint32_t i = 0; i < story->goals.count; i++) {
        if (!story->goals.items[i].is_title) {
            check_goal(story, script->library, &story->goals.items[i].signature, diags);
        }
    }
    return script;
}

void lz_abl_script_destroy(lz_abl_script **script)
{
    if (*script != NULL) {
        lz_abl_library_destroy(&(*script)->library);
        LZ_FREE(&(*script)->actions);
        free(*script);
        *script = NULL;
    }
}
