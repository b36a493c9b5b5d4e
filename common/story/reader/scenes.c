// `scene NAME { has THINGS. RELATIONS. feels EMOTION AMOUNT. STATUS. }` and
// `memory NAME { SCENE. ACTION. SCENE. }`.
#include "story/reader/psyche.h"

#include <string.h>

static lz_scene *scene_being_read(lz_parser *parser)
{
    return &LZ_LAST(&parser->story->psyches->scenes);
}

// Each element is a variable of the scene, as something present will stand in for it.
static bool read_element(lz_parser *parser, lz_impression *impression)
{
    lz_span span = parser->lexer.token.span;
    lz_frame frame = 0;
    if (lz_parser_accept(parser, "Self")) {
        return true;
    }
    if (!lz_read_frame(parser, &frame)) {
        return false;
    }
    const char *name = lz_frame_name(parser->story, frame);
    if (lz_ids_find(&(lz_ids){impression->elements, impression->element_count}, frame) != LZ_NONE) {
        return lz_parser_error(parser, span, "this scene has '%s' already", name);
    }
    if (impression->element_count == LZ_SCENE_ELEMENTS_MAX) {
        return lz_parser_error(parser, span, "a scene may have at most %d things",
                               LZ_SCENE_ELEMENTS_MAX);
    }
    lz_operand variable;
    if (!lz_scope_add(parser, span, name, lz_kind_of_frame(parser->story, frame), &variable)) {
        return false;
    }
    parser->bound |= 1U << variable.value;
    impression->elements[impression->element_count++] = frame;
    return true;
}

static bool read_elements(lz_parser *parser)
{
    bool read = true;
    do {
        read = read_element(parser, &scene_being_read(parser)->impression);
    } while (read && lz_parser_accept(parser, ","));
    return read && lz_parser_stop(parser);
}

static bool read_feelings(lz_parser *parser)
{
    lz_impression *impression = &scene_being_read(parser)->impression;
    do {
        if (impression->feeling_count == LZ_SCENE_FEELINGS_MAX) {
            return lz_parser_error(parser, parser->lexer.token.span,
                                   "a scene may have at most %d feelings", LZ_SCENE_FEELINGS_MAX);
        }
        if (!lz_read_feeling(parser, &impression->feelings[impression->feeling_count])) {
            return false;
        }
        impression->feeling_count++;
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}

static bool read_status(lz_parser *parser)
{
    lz_scene_status status = LZ_SCENE_GOOD;
    while (status < LZ_SCENE_CRITICAL &&
           !lz_token_is(parser->lexer.previous, lz_scene_status_name(status))) {
        status++;
    }
    scene_being_read(parser)->impression.status = status;
    return lz_parser_stop(parser);
}

// Names the first remembered thing in the line that the scene does not have.
static bool check_things(lz_parser *parser, const lz_impression *impression)
{
    lz_lexer ahead = parser->lexer;
    ahead.diags = NULL;
    while (ahead.token.kind != LZ_TOKEN_END && !lz_token_is(ahead.token, ".") &&
           !lz_token_is(ahead.token, "}")) {
        lz_token token = lz_lexer_advance(&ahead);
        uint32_t thing = lz_token_find(token, &parser->story->psyches->remembered_names);
        bool missing = thing != LZ_NONE && !lz_token_is(ahead.token, "(");
        for (uint32_t i = 0; missing && i < impression->element_count; i++) {
            missing = impression->elements[i] != lz_frame_of(LZ_FRAME_REMEMBERED, thing);
        }
        if (missing) {
            return lz_parser_error(parser, token.span,
                                   "'%.*s' is not in this scene; add it after 'has'",
                                   LZ_TOKEN_TEXT(token));
        }
    }
    return true;
}

static bool read_relations(lz_parser *parser)
{
    lz_scene *scene = scene_being_read(parser);
    lz_span span = parser->lexer.token.span;
    lz_condition more;
    if (!check_things(parser, &scene->impression) ||
        !lz_read_condition(parser, LZ_IN_MIND, &more)) {
        return false;
    }
    lz_condition before = scene->relations;
    if (before.count + more.count > LZ_TESTS_MAX) {
        return lz_parser_error(parser, span, "a scene may have at most %d relations", LZ_TESTS_MAX);
    }
    lz_test *tests = LZ_NEW(&parser->story->arena, lz_test, before.count + more.count);
    for (uint32_t i = 0; i < before.count + more.count; i++) {
        tests[i] = i < before.count ? before.tests[i] : more.tests[i - before.count];
    }
    scene->relations = (lz_condition){tests, before.count + more.count};
    return lz_parser_stop(parser);
}

// `has` is read first, as it gives the relations their variables.
static const lz_clause scene_clauses[] = {{"has", LZ_PASS_HEADS, read_elements},
                                          {"feels", LZ_PASS_BODIES, read_feelings},
                                          {"good", LZ_PASS_BODIES, read_status},
                                          {"neutral", LZ_PASS_BODIES, read_status},
                                          {"bad", LZ_PASS_BODIES, read_status},
                                          {"critical", LZ_PASS_BODIES, read_status},
                                          {0}};

static bool is_relation(const lz_parser *parser)
{
    const lz_clause *clause = scene_clauses;
    while (clause->keyword != NULL && !lz_parser_sees(parser, clause->keyword)) {
        clause++;
    }
    return clause->keyword == NULL || lz_token_is(lz_lexer_peek(&parser->lexer), "(");
}

bool lz_read_scene(lz_parser *parser)
{
    static const lz_grammar grammar = {
        scene_clauses, is_relation, {NULL, LZ_PASS_BODIES, read_relations}};
    lz_story *story = parser->story;
    lz_token name;
    if (!lz_parser_fresh(parser, &story->psyches->scene_names, "scene", &name)) {
        return false;
    }
    lz_parser_psyche(parser)->adds_memories = true;
    LZ_PUSH(&story->psyches->scenes, (lz_scene){name.span, parser->role, {LZ_SCENE_NEUTRAL}});
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    lz_lexer block = parser->lexer;
    parser->pass = LZ_PASS_HEADS;
    lz_read_block(parser, &grammar);
    parser->lexer = block;
    parser->pass = LZ_PASS_BODIES;
    bool read = lz_read_block(parser, &grammar);
    lz_scene *scene = scene_being_read(parser);
    scene->want = story->wants.count;
    LZ_PUSH(&story->wants, (lz_want){name.span, lz_scope_keep(parser), scene->relations});
    lz_scope_open(parser, LZ_NONE); // Outside it, the names of its things mean the things again.
    return read;
}

static bool read_deed_argument(lz_parser *parser, uint32_t kind, lz_operand *operand,
                               lz_frame *frame)
{
    const lz_story *story = parser->story;
    lz_token token = parser->lexer.token;
    if (lz_token_is_capitalized(token) && !lz_token_is(token, "Self")) {
        return lz_lexer_unexpected(&parser->lexer, "'Self', a name, a number or '_'");
    }
    if (token.kind != LZ_TOKEN_NAME || lz_token_is(token, "Self") || lz_token_is(token, "_")) {
        return lz_read_operand(parser, kind, operand);
    }
    if (!lz_read_frame(parser, frame)) {
        return false;
    }
    uint32_t found = lz_kind_of_frame(story, *frame);
    return lz_kind_within(story, found, kind) ||
           lz_parser_error(parser, token.span, "'%.*s' is of kind '%s', but '%s' is needed here",
                           LZ_TOKEN_TEXT(token), story->kinds.items[found].name,
                           story->kinds.items[kind].name);
}

static bool read_deed(lz_parser *parser, lz_recalled_act *deed)
{
    lz_pattern *call = &deed->action;
    if (!lz_parser_known(parser, &parser->story->action_names, "action", &call->head)) {
        return false;
    }
    const lz_signature *signature = &parser->story->actions.items[call->head].signature;
    for (; call->count < signature->arity; call->count++) {
        uint32_t i = call->count;
        if (!lz_parser_expect(parser, i == 0 ? "(" : ",") ||
            !read_deed_argument(parser, signature->kinds[i], &call->args[i], &deed->frames[i])) {
            return false;
        }
    }
    return signature->arity == 0 || lz_parser_expect(parser, ")");
}

typedef struct telling {
    uint32_t scenes[LZ_EPISODE_SCENES_MAX];
    lz_recalled_act deeds[LZ_EPISODE_SCENES_MAX];
    uint32_t count;
} telling;

static bool read_moment(lz_parser *parser, telling *told)
{
    const lz_symbols *scenes = &parser->story->psyches->scene_names;
    lz_token token = parser->lexer.token;
    bool is_action = lz_token_is(lz_lexer_peek(&parser->lexer), "(") ||
                     (lz_token_find(token, scenes) == LZ_NONE &&
                      lz_token_find(token, &parser->story->action_names) != LZ_NONE);
    if (is_action) {
        if (told->count == 0 || told->deeds[told->count - 1].action.head != LZ_NONE) {
            return lz_lexer_unexpected(&parser->lexer, "a scene, as one comes before each action");
        }
        return read_deed(parser, &told->deeds[told->count - 1]);
    }
    if (told->count == LZ_EPISODE_SCENES_MAX) {
        return lz_parser_error(parser, token.span, "a memory may have at most %d scenes",
                               LZ_EPISODE_SCENES_MAX);
    }
    lz_recalled_act *next = &told->deeds[told->count];
    *next = (lz_recalled_act){.action.head = LZ_NONE};
    memset(next->frames, 0xFF, sizeof next->frames);
    return lz_parser_known(parser, scenes, "scene", &told->scenes[told->count++]);
}

static bool read_telling(lz_parser *parser, lz_episode *episode)
{
    telling told = {.count = 0};
    if (!lz_parser_expect(parser, "{")) {
        return false;
    }
    while (!lz_parser_accept(parser, "}")) {
        if (!read_moment(parser, &told) || !lz_parser_stop(parser)) {
            return false;
        }
    }
    if (told.count < 2 || told.deeds[told.count - 1].action.head != LZ_NONE) {
        return lz_parser_error(parser, episode->span,
                               "a memory goes from one scene to another: 'SCENE. ACTION. SCENE.'");
    }
    lz_arena *arena = &parser->story->arena;
    episode->scene_count = told.count;
    episode->scenes = lz_arena_copy(arena, told.scenes, told.count * sizeof *told.scenes);
    episode->deeds = lz_arena_copy(arena, told.deeds, told.count * sizeof *told.deeds);
    return true;
}

bool lz_read_episode(lz_parser *parser)
{
    lz_psyches *all = parser->story->psyches;
    lz_token name;
    if (!lz_parser_fresh(parser, &all->episode_names, "memory", &name)) {
        return false;
    }
    lz_parser_psyche(parser)->adds_memories = true;
    LZ_PUSH(&all->episodes, (lz_episode){lz_parser_keep(parser, name), name.span, parser->role});
    lz_episode *episode = &LZ_LAST(&all->episodes);
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    return (!lz_parser_accept(parser, "when") ||
            lz_read_condition(parser, LZ_IN_MIND, &episode->when)) &&
           read_telling(parser, episode);
}
