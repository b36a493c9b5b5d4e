// The two passes over whole files, and the declarations too small for a file of their own.
#include "tactics/compiler/parser.h"

/// In the order in which they are read.
typedef enum sort {
    SORT_CLASS,
    SORT_PROPERTY,
    SORT_REGISTER,
    SORT_SETTING,
    SORT_VARIABLES,
    SORT_BEHAVIOR,
    SORT_CONFLICT,
    SORT_INITIAL_TREE,
    SORT_IGNORED,
} sort;

typedef struct declaration {
    sort sort;
    uint32_t entity;
    lz_lexer lexer;
    lz_abl_behavior *behavior;
} declaration;

typedef LZ_ARRAY(declaration) declarations;

static const struct {
    const char *word;
    sort sort;
} first_words[] = {
    {"wme", SORT_CLASS},
    {"property", SORT_PROPERTY},
    {"register", SORT_REGISTER},
    {"joint_goal_success_negotiation", SORT_SETTING},
    {"decision_cycle_sm_call", SORT_SETTING},
    {"joint", SORT_BEHAVIOR},
    {"atomic", SORT_BEHAVIOR},
    {"sequential", SORT_BEHAVIOR},
    {"parallel", SORT_BEHAVIOR},
    {"collection", SORT_BEHAVIOR},
    {"behavior", SORT_BEHAVIOR},
    {"conflict", SORT_CONFLICT},
    {"initial_tree", SORT_INITIAL_TREE},
    {"package", SORT_IGNORED},
    {"import", SORT_IGNORED},
    {"constants", SORT_IGNORED},
    {";", SORT_IGNORED},
};

static sort next_sort(const lz_abl_parser *parser)
{
    for (size_t i = 0; i < LZ_COUNT(first_words); i++) {
        if (lz_abl_at(parser, first_words[i].word)) {
            return first_words[i].sort;
        }
    }
    return SORT_VARIABLES;
}

static void skip_qualified_name(lz_abl_parser *parser)
{
    do {
        if (!lz_abl_accept(parser, "*")) {
            lz_abl_take_name(parser, "a name");
        }
    } while (lz_abl_accept(parser, "."));
    lz_abl_expect(parser, ";");
}

static void find_declaration(lz_abl_parser *parser, declarations *found)
{
    declaration next = {next_sort(parser), parser->entity, parser->lexer};
    if (next.sort == SORT_IGNORED) {
        if (!lz_token_is(lz_lexer_advance(&parser->lexer), ";")) {
            lz_abl_accept(parser, "static");
            skip_qualified_name(parser);
        }
        return;
    }
    if (parser->lexer.token.kind != LZ_TOKEN_NAME) {
        lz_abl_unexpected(parser, "a declaration or a behaviour");
        return;
    }
    next.lexer.diags = NULL; // This pass reports what the lexer finds.
    while (parser->lexer.token.kind != LZ_TOKEN_END && !lz_abl_at(parser, "}") &&
           !lz_abl_accept(parser, ";")) {
        if (lz_abl_at(parser, "{")) {
            lz_abl_skip_block(parser);
            break;
        }
        lz_lexer_advance(&parser->lexer);
    }
    LZ_PUSH(found, next);
}

static uint32_t add_entity(lz_abl_parser *parser, lz_token name)
{
    lz_abl_library *library = parser->library;
    lz_symbol symbol = lz_abl_symbol(parser, name);
    for (uint32_t entity = 0; entity < library->entities.count; entity++) {
        if (library->entities.items[entity].name == symbol) {
            return entity;
        }
    }
    if (library->entities.count == LZ_ABL_MAX_ENTITIES) {
        lz_abl_error(parser, name.span, "there are more than %d entities", LZ_ABL_MAX_ENTITIES);
        lz_abl_give_up(parser);
    }
    LZ_PUSH(&library->entities, (lz_abl_entity){symbol});
    return library->entities.count - 1;
}

static void find_declarations(lz_abl_parser *parser, const lz_source *source, declarations *found)
{
    parser->lexer = lz_abl_lexer(source, parser->diags);
    parser->gave_up = false;
    while (parser->lexer.token.kind != LZ_TOKEN_END) {
        parser->entity = LZ_ABL_EVERYONE;
        if (!lz_abl_accept(parser, "behaving_entity")) {
            find_declaration(parser, found);
            continue;
        }
        uint32_t entity = add_entity(parser, lz_abl_take_name(parser, "a name for the entity"));
        parser->entity = parser->vocabulary->one_entity ? LZ_ABL_EVERYONE : entity;
        lz_abl_expect(parser, "{");
        while (lz_abl_more(parser, "}")) {
            find_declaration(parser, found);
        }
    }
}

static void parse_register(lz_abl_parser *parser)
{
    lz_abl_expect(parser, "register");
    if (lz_abl_accept(parser, "wme")) {
        lz_token name = lz_abl_take_name(parser, "a WME type");
        lz_diags_warning(parser->diags, name.span,
                         "sensors are never called; a story's percepts arrive as beliefs");
    } else {
        lz_abl_expect(parser, "act");
        lz_token name = lz_abl_take_name(parser, "a name for the act");
        lz_abl_signature signature = {lz_abl_spelling(parser, name)};
        lz_abl_expect(parser, "(");
        while (lz_abl_more_items(parser, signature.count)) {
            signature.parameters[signature.count++] = lz_abl_parse_type(parser);
        }
        uint32_t act =
            lz_abl_add_task(parser, &parser->library->acts, &signature, false, name.span);
        if (parser->vocabulary->one_entity && act >= parser->vocabulary->act_count) {
            lz_abl_error(parser, name.span,
                         "the story has no action '%s' with these parameters; declare it there",
                         signature.name);
        }
    }
    if (lz_abl_accept(parser, "with")) {
        skip_qualified_name(parser);
    } else {
        lz_abl_expect(parser, ";");
    }
}

static void parse_setting(lz_abl_parser *parser)
{
    lz_token word = lz_lexer_advance(&parser->lexer);
    if (lz_token_is(word, "decision_cycle_sm_call")) {
        lz_diags_warning(parser->diags, word.span,
                         "decision_cycle_sm_call is never called; use a persistent goal");
        skip_qualified_name(parser);
        return;
    }
    bool team_needed = lz_abl_accept(parser, "team_needed_for_success");
    if (!team_needed && !lz_abl_accept(parser, "one_needed_for_success")) {
        lz_abl_unexpected(parser, "'team_needed_for_success' or 'one_needed_for_success'");
    }
    lz_abl_expect(parser, ";");
    for (uint32_t entity = 0; entity < parser->library->entities.count; entity++) {
        if (lz_abl_belongs(parser->entity, entity)) {
            parser->library->entities.items[entity].team_needed = team_needed;
        }
    }
}

static lz_abl_behavior *add_opening(lz_abl_parser *parser)
{
    parser->owner = lz_abl_new_behavior(parser, LZ_ABL_COLLECTION, parser->lexer.token.span);
    LZ_PUSH(&parser->library->openings, parser->owner);
    return parser->owner;
}

static void parse_globals(lz_abl_parser *parser)
{
    lz_abl_behavior *opening = add_opening(parser);
    lz_abl_chain values = {0};
    lz_abl_parse_variables(parser, true, &values);
    opening->locals = lz_abl_make(parser, LZ_ABL_BLOCK, LZ_ABL_VOID, opening->span, values.first);
}

static void parse_initial_tree(lz_abl_parser *parser)
{
    lz_abl_behavior *opening = add_opening(parser);
    lz_abl_expect(parser, "initial_tree");
    lz_abl_expect(parser, "{");
    lz_abl_parse_locals(parser, opening);
    lz_abl_parse_steps(parser, opening);
}

static lz_symbol parse_rival(lz_abl_parser *parser)
{
    const lz_abl_library *library = parser->library;
    lz_token name = lz_abl_take_name(parser, "the name of an act or a goal");
    if (lz_abl_look_up(parser, &library->acts.by_name, name) == LZ_NONE &&
        lz_abl_look_up(parser, &library->goals.by_name, name) == LZ_NONE && !parser->gave_up) {
        lz_diags_warning(parser->diags, name.span,
                         "'%s' is neither an act nor a goal, so it conflicts with nothing",
                         lz_abl_spelling(parser, name));
    }
    return lz_abl_symbol(parser, name);
}

static void parse_conflict(lz_abl_parser *parser)
{
    lz_symbol names[LZ_ABL_MAX_RIVALS];
    uint32_t count = 0;
    lz_abl_expect(parser, "conflict");
    while (count < 2 || lz_abl_more(parser, ";")) {
        if (count == LZ_ABL_MAX_RIVALS ||
            parser->library->conflicts.count > 2 * LZ_ABL_MAX_CONFLICTS) {
            lz_abl_error(parser, parser->lexer.token.span,
                         "a conflict has at most %d names, and a library at most %d pairs",
                         LZ_ABL_MAX_RIVALS, LZ_ABL_MAX_CONFLICTS);
            return;
        }
        lz_symbol name = parse_rival(parser);
        for (uint32_t i = 0; i < count; i++) {
            LZ_PUSH(&parser->library->conflicts, (lz_abl_conflict){parser->entity, name, names[i]});
            LZ_PUSH(&parser->library->conflicts, (lz_abl_conflict){parser->entity, names[i], name});
        }
        names[count++] = name;
    }
}

static int compare_conflicts(const void *left_item, const void *right_item)
{
    const lz_abl_conflict *left = left_item;
    const lz_abl_conflict *right = right_item;
    return left->name != right->name     ? lz_order(left->name, right->name)
           : left->rival != right->rival ? lz_order(left->rival, right->rival)
                                         : lz_order(left->entity, right->entity);
}

static void link_conflicts(lz_abl_parser *parser)
{
    lz_abl_library *library = parser->library;
    LZ_SORT(&library->conflicts, compare_conflicts);
    for (uint32_t i = library->conflicts.count; i-- > 0;) {
        lz_table_put(&library->first_conflicts, library->conflicts.items[i].name, i);
    }
    for (uint32_t i = 0; i < library->steps.count; i++) {
        lz_abl_step *step = library->steps.items[i];
        if (step->kind == LZ_ABL_STEP_ACT || step->kind == LZ_ABL_STEP_GOAL) {
            lz_symbol name = lz_abl_intern(parser, lz_abl_task_of(library, step)->signature.name);
            bool has_rivals = lz_table_get(&library->first_conflicts, name) != LZ_NONE;
            step->rival_name = has_rivals ? name : LZ_NONE;
        }
    }
}

/// Points the parser at a declaration if it is of the sort wanted.
static bool turn_to(lz_abl_parser *parser, const declaration *next, sort wanted)
{
    if (next->sort != wanted || lz_diags_full(parser->diags)) {
        return false;
    }
    parser->lexer = next->lexer;
    parser->entity = next->entity;
    parser->gave_up = false;
    parser->in_joint = false;
    parser->scope.count = 0;
    return true;
}

static void read_each(lz_abl_parser *parser, const declarations *found, sort wanted,
                      void (*read)(lz_abl_parser *))
{
    for (uint32_t i = 0; i < found->count; i++) {
        if (turn_to(parser, &found->items[i], wanted)) {
            read(parser);
        }
    }
}

static void read_behaviors(lz_abl_parser *parser, declarations *found)
{
    for (uint32_t i = 0; i < found->count; i++) {
        if (turn_to(parser, &found->items[i], SORT_BEHAVIOR)) {
            found->items[i].behavior = lz_abl_declare_behavior(parser);
        }
    }
    for (uint32_t i = 0; i < found->count; i++) {
        if (found->items[i].behavior != NULL && turn_to(parser, &found->items[i], SORT_BEHAVIOR)) {
            lz_abl_define_behavior(parser, found->items[i].behavior);
        }
    }
}

static void read_declarations(lz_abl_parser *parser, declarations *found)
{
    read_each(parser, found, SORT_CLASS, lz_abl_name_class);
    read_each(parser, found, SORT_CLASS, lz_abl_parse_class);
    read_each(parser, found, SORT_PROPERTY, lz_abl_parse_property);
    read_each(parser, found, SORT_REGISTER, parse_register);
    read_each(parser, found, SORT_SETTING, parse_setting);
    read_each(parser, found, SORT_VARIABLES, parse_globals);
    read_behaviors(parser, found);
    read_each(parser, found, SORT_CONFLICT, parse_conflict);
    read_each(parser, found, SORT_INITIAL_TREE, parse_initial_tree);
    link_conflicts(parser);
}

static void learn_vocabulary(lz_abl_parser *parser)
{
    const lz_abl_vocabulary *vocabulary = parser->vocabulary;
    lz_abl_library *library = parser->library;
    lz_abl_add_builtin_types(parser);
    for (uint32_t i = 0; i < vocabulary->act_count; i++) {
        lz_abl_add_task(parser, &library->acts, &vocabulary->acts[i], false, (lz_span){0});
    }
    for (uint32_t i = 0; i < vocabulary->predicate_count; i++) {
        const lz_abl_signature *signature = &vocabulary->predicates[i];
        LZ_PUSH(&library->predicates,
                (lz_abl_predicate){signature->count, signature->result == LZ_ABL_DOUBLE});
        lz_table_put(&parser->predicates, lz_abl_intern(parser, signature->name), i);
    }
    for (uint32_t i = 0; i < vocabulary->function_count; i++) {
        lz_table_put(&parser->functions, lz_abl_intern(parser, vocabulary->functions[i].name), i);
    }
}

static void free_parser(lz_abl_parser *parser)
{
    lz_table_free(&parser->types);
    lz_table_free(&parser->kinds);
    lz_table_free(&parser->predicates);
    lz_table_free(&parser->functions);
    lz_table_free(&parser->memories);
    lz_table_free(&parser->globals);
    lz_table_free(&parser->variables);
    LZ_FREE(&parser->scope);
}

lz_abl_library *lz_abl_compile(const lz_source *const *sources, uint32_t count,
                               const lz_abl_vocabulary *vocabulary, lz_diags *diags)
{
    static const char *const only_kind[] = {"character"};
    static const lz_abl_vocabulary bare = {.kinds = only_kind, .kind_count = 1};
    uint32_t errors = diags->errors;
    lz_abl_library *library = lz_alloc(1, sizeof *library);
    lz_abl_parser parser = {library, vocabulary != NULL ? vocabulary : &bare, diags};
    lz_abl_make_string(&parser, "", 0); // The signature of the root and of blocks.
    lz_abl_new_behavior(&parser, LZ_ABL_COLLECTION, (lz_span){0});
    LZ_PUSH(&library->memories, LZ_NONE);
    learn_vocabulary(&parser);

    declarations found = {0};
    for (uint32_t i = 0; i < count; i++) {
        // Run-time errors name places in the sources, so the library keeps copies.
        lz_source *copy =
            lz_source_create(sources[i]->name, sources[i]->text, sources[i]->length, diags);
        if (copy != NULL) {
            LZ_PUSH(&library->sources, copy);
            find_declarations(&parser, copy, &found);
        }
    }
    if (library->entities.count == 0) {
        LZ_PUSH(&library->entities, (lz_abl_entity){lz_abl_intern(&parser, "Agent")});
    }
    if (diags->errors == errors) {
        read_declarations(&parser, &found);
    }
    LZ_FREE(&found);
    free_parser(&parser);
    if (diags->errors != errors) {
        lz_abl_library_destroy(&library);
    }
    return library;
}
