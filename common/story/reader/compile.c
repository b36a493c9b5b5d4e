// The statements of a story, and the passes over them.
#include "base/paths.h"
#include "story/library.h"
#include "story/reader/life.h"
#include "story/reader/parser.h"
#include "story/reader/psyche.h"
#include "story/reader/terrain.h"

enum {
    DEFAULT_PLAN_MS = 200
};

static void add_file(lz_parser *parser, const lz_source *source)
{
    static const char *const marks[] = {"<-", "-<", "<=", ">=", "!=", "+=", "-=", NULL};
    static const lz_syntax syntax = {"//", true, marks};
    for (uint32_t i = 0; i < parser->included.count; i++) {
        if (parser->included.items[i] == source) {
            return;
        }
    }
    LZ_PUSH(&parser->included, source);
    lz_lexer lexer = lz_lexer_start(source, &syntax, parser->diags);
    while (lexer.token.kind != LZ_TOKEN_END && !lz_diags_full(parser->diags)) {
        LZ_PUSH(&parser->statements, (lz_statement){lexer, LZ_NONE});
        lz_skip_clause(&lexer);
    }
}

const lz_source *lz_read_file_name(lz_parser *parser)
{
    lz_span span = parser->lexer.token.span;
    const char *name = NULL;
    if (!lz_parser_string(parser, &name)) {
        return NULL;
    }
    lz_text path = {0};
    lz_path_beside(&path, lz_library_names(name) ? "" : span.source->name, name);
    const lz_source *source =
        lz_bundle_open(parser->bundle, lz_text_string(&path), span, parser->diags);
    LZ_FREE(&path);
    return source;
}

static const lz_source *read_file_name(lz_parser *parser)
{
    const lz_source *source = lz_read_file_name(parser);
    return source != NULL && lz_parser_stop(parser) ? source : NULL;
}

static bool read_include(lz_parser *parser)
{
    const lz_source *source = read_file_name(parser);
    if (source != NULL) {
        add_file(parser, source);
    }
    return source != NULL;
}

static bool read_behaviors(lz_parser *parser)
{
    const lz_source *source = read_file_name(parser);
    bool is_new = source != NULL;
    for (uint32_t i = 0; i < parser->story->behavior_files.count; i++) {
        is_new &= parser->story->behavior_files.items[i] != source;
    }
    if (is_new) {
        LZ_PUSH(&parser->story->behavior_files, source);
    }
    return source != NULL;
}

static bool read_scripts(lz_parser *parser)
{
    const lz_source *source = read_file_name(parser);
    if (source != NULL) {
        lz_add_script_file(parser, source);
    }
    return source != NULL;
}

static bool read_translations(lz_parser *parser)
{
    lz_dialogue *dialogue = &parser->story->dialogue;
    lz_span span = parser->lexer.token.span;
    const lz_source *source = read_file_name(parser);
    if (source == NULL) {
        return false;
    }
    if (dialogue->table != NULL) {
        lz_parser_error(parser, span,
                        "a story has one table of translations, and this is a second");
    } else {
        dialogue->table = source;
        lz_translations_read(&dialogue->translations, source, parser->diags);
    }
    return true;
}

// The main file's statements come first, so its title wins over that of a file it includes.
static bool read_title(lz_parser *parser)
{
    const char *title = NULL;
    bool read = lz_parser_string(parser, &title) && lz_parser_stop(parser);
    if (read && parser->story->title[0] == '\0') {
        parser->story->title = title;
    }
    return read;
}

static bool read_plan_time(lz_parser *parser)
{
    return lz_parser_expect(parser, "take") &&
           lz_parser_duration(parser, &parser->story->plan_ms) && lz_parser_stop(parser);
}

static bool read_turns(lz_parser *parser)
{
    if (!lz_parser_expect(parser, "by")) {
        return false;
    }
    parser->story->turns_by_choice = lz_parser_accept(parser, "choice");
    return (parser->story->turns_by_choice || lz_parser_accept(parser, "rank") ||
            lz_lexer_unexpected(&parser->lexer, "'rank' or 'choice'")) &&
           lz_parser_stop(parser);
}

static bool read_initially(lz_parser *parser)
{
    lz_effects effects;
    lz_scope_open(parser, LZ_NONE);
    if (!lz_read_effects(parser, LZ_IN_OPENING, &effects)) {
        return false;
    }
    LZ_PUSH(&parser->initially, effects);
    return lz_parser_stop(parser);
}

static bool declares_objects(const lz_parser *parser)
{
    lz_token next = lz_lexer_peek(&parser->lexer);
    return lz_token_is(next, ":") || lz_token_is(next, ",");
}

static const lz_clause statements[] = {
    {"story", LZ_PASS_FILES, read_title},
    {"include", LZ_PASS_FILES, read_include},
    {"behaviors", LZ_PASS_FILES, read_behaviors},
    {"scripts", LZ_PASS_FILES, read_scripts},
    {"translations", LZ_PASS_FILES, read_translations},
    {"plans", LZ_PASS_FILES, read_plan_time},
    {"turns", LZ_PASS_FILES, read_turns},
    {"world", LZ_PASS_FILES, lz_read_world},
    {"game", LZ_PASS_BODIES, lz_read_game_changes},
    {"map", LZ_PASS_FILES | LZ_PASS_MAP, lz_read_map},
    {"districts", LZ_PASS_BODIES, lz_read_districts},
    {"kind", LZ_PASS_KINDS | LZ_PASS_PARENTS, lz_read_kinds},
    {"public", LZ_PASS_NAMES, lz_read_predicates},
    {"visible", LZ_PASS_NAMES, lz_read_predicates},
    {"secret", LZ_PASS_NAMES, lz_read_predicates},
    {"belief", LZ_PASS_NAMES, lz_read_predicates},
    {"initially", LZ_PASS_BODIES, read_initially},
    {"action", LZ_PASS_NAMES | LZ_PASS_BODIES, lz_read_action},
    {"whenever", LZ_PASS_BODIES, lz_read_whenever},
    {"ending", LZ_PASS_BODIES, lz_read_ending},
    {"on", LZ_PASS_BODIES, lz_read_update_rule},
    {"rules", LZ_PASS_NAMES | LZ_PASSES_INSIDE, lz_read_rule_set},
    {"role", LZ_PASS_KINDS | LZ_PASS_PARENTS | LZ_PASSES_INSIDE, lz_read_role},
    {"character", LZ_PASS_NAMES | LZ_PASSES_INSIDE, lz_read_character},
    {"crowd", LZ_PASS_NAMES | LZ_PASSES_INSIDE, lz_read_crowd},
    {"spare", LZ_PASS_NAMES | LZ_PASSES_INSIDE, lz_read_crowd},
    {"plot", LZ_PASS_SCENARIOS, lz_read_plot},
    {"clock", LZ_PASS_BODIES, lz_read_clock},
    {"deeds", LZ_PASS_BODIES, lz_read_deed_span},
    {"demands", LZ_PASS_BODIES, lz_read_announcement},
    {"handler", LZ_PASS_BODIES, lz_read_handler},
    {"scenario", LZ_PASS_SCENARIOS, lz_read_scenario},
    {0},
};

static void run_pass(lz_parser *parser, lz_pass pass)
{
    static const lz_grammar grammar = {
        statements, declares_objects, {NULL, LZ_PASS_NAMES, lz_read_objects}, "'NAME: KIND'"};
    for (parser->statement = 0;
         parser->statement < parser->statements.count && !lz_diags_full(parser->diags);
         parser->statement++) {
        parser->pass = pass;
        parser->lexer = lz_parser_statement(parser)->start;
        lz_read_clause(parser, &grammar);
    }
}

static void free_parser(lz_parser *parser)
{
    LZ_FREE(&parser->statements);
    LZ_FREE(&parser->included);
    lz_symbols_free(&parser->kind_names);
    lz_symbols_free(&parser->predicate_names);
    lz_symbols_free(&parser->goal_names);
    lz_symbols_free(&parser->label_names);
    lz_symbols_free(&parser->scenario_names);
    LZ_FREE(&parser->labelled_rules);
    LZ_FREE(&parser->asserted);
    LZ_FREE(&parser->crowds);
    LZ_FREE(&parser->spares);
    LZ_FREE(&parser->initially);
}

// An object has a fact for each kind above it. A line that is too long is cut, so that the later
// passes stay cheap.
static void check_kind_depths(lz_parser *parser)
{
    enum {
        DEPTH_MAX = 100
    };
    lz_story *story = parser->story;
    for (uint32_t i = 0; i < story->kinds.count; i++) {
        lz_kind *kind = &story->kinds.items[i];
        uint32_t above = kind->parent;
        for (int depth = 0; depth < DEPTH_MAX && above != LZ_NONE; depth++) {
            above = story->kinds.items[above].parent;
        }
        if (above != LZ_NONE) {
            lz_parser_error(parser, story->predicates.items[kind->predicate].signature.span,
                            "kinds and roles may extend each other at most %d deep", DEPTH_MAX);
            kind->parent = kind->role != LZ_NONE ? LZ_KIND_CHARACTER : LZ_KIND_THING;
        }
    }
}

lz_story *lz_story_draft(lz_bundle *bundle, uint32_t crowd_size, lz_diags *diags)
{
    lz_story *story = lz_alloc(1, sizeof *story);
    story->title = "";
    story->plan_ms = DEFAULT_PLAN_MS;
    lz_parser parser = {story, bundle, diags};
    lz_declare_built_ins(&parser);
    add_file(&parser, bundle->sources.items[0]);
    story->external = lz_bundle_is_external(bundle);
    for (uint32_t pass = LZ_PASS_FILES; pass <= LZ_PASS_LINKS; pass <<= 1) {
        run_pass(&parser, pass);
        if (pass == LZ_PASS_PARENTS) {
            check_kind_depths(&parser);
        }
    }
    lz_inherit_roles(&parser); // Scenarios need to know who is played.
    run_pass(&parser, LZ_PASS_SCENARIOS);
    lz_link_story(&parser, crowd_size);
    lz_link_plot(&parser);
    lz_link_psyches(&parser);
    free_parser(&parser);
    lz_diags_tidy(diags);
    return story;
}

lz_story *lz_story_compile(lz_bundle *bundle, uint32_t crowd_size, lz_diags *diags)
{
    lz_story *story = lz_story_draft(bundle, crowd_size, diags);
    if (diags->errors > 0) {
        lz_story_destroy(&story);
    }
    return story;
}
