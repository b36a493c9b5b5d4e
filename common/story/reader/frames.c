// `remembered NAME: PARENT { SLOTS }`, `recall { SETTINGS }` and `reasons by MODES`.
#include "story/reader/psyche.h"

enum {
    LEARNT_SCENES_MAX = 64,
    FADES_MAX = 100 * LZ_NUMBER_ONE
};

static lz_frame find_frame(const lz_parser *parser, lz_token name)
{
    return lz_frame_named(parser->story, lz_span_text(name.span), name.span.length);
}

bool lz_read_frame(lz_parser *parser, lz_frame *frame)
{
    lz_token name;
    if (!lz_parser_name(parser, "a remembered thing, an object or a kind", &name)) {
        return false;
    }
    *frame = find_frame(parser, name);
    return *frame != LZ_NONE ||
           lz_parser_unknown(parser, name, &parser->story->psyches->remembered_names, "thing",
                             "declare it first, as 'remembered NAME: KIND.'");
}

static uint32_t depth_below_kind(const lz_story *story, lz_frame frame)
{
    uint32_t depth = 0;
    for (; !lz_frame_is(frame, LZ_FRAME_KIND); frame = lz_frame_parent(story, frame)) {
        depth++;
    }
    return depth;
}

// Several roles may remember the same thing.
static bool declare_thing(lz_parser *parser, lz_frame parent)
{
    lz_psyches *all = parser->story->psyches;
    lz_token name = parser->lexer.token;
    lz_frame known = find_frame(parser, name);
    if (known == LZ_NONE) {
        if (!lz_parser_fresh(parser, &all->remembered_names, "remembered thing", &name)) {
            return false;
        }
        LZ_PUSH(&all->remembered_parents, parent);
        return true;
    }
    lz_lexer_advance(&parser->lexer);
    return (lz_frame_is(known, LZ_FRAME_REMEMBERED) &&
            lz_frame_parent(parser->story, known) == parent) ||
           lz_parser_error(parser, name.span,
                           "'%.*s' is declared already; to add to it, leave out the ':' and what "
                           "it is",
                           LZ_TOKEN_TEXT(name));
}

// The parent comes last and is read first.
static bool declare_things(lz_parser *parser)
{
    lz_lexer names = parser->lexer;
    do {
        lz_lexer_advance(&parser->lexer);
    } while (lz_parser_accept(parser, ","));
    lz_frame parent = 0;
    if (!lz_parser_accept(parser, ":") || !lz_read_frame(parser, &parent)) {
        return false;
    }
    if (depth_below_kind(parser->story, parent) == LZ_NESTING_MAX) {
        return lz_parser_error(parser, parser->lexer.previous.span,
                               "remembered things may inherit at most %d deep", LZ_NESTING_MAX);
    }
    parser->lexer = names;
    bool read = true;
    do {
        read = declare_thing(parser, parent);
    } while (read && lz_parser_accept(parser, ","));
    return read;
}

static bool add_slot(lz_parser *parser, lz_slot slot)
{
    slot.role = parser->role;
    slot.owner = parser->owner;
    LZ_PUSH(&parser->story->psyches->slots, slot);
    return lz_parser_stop(parser);
}

static bool read_likeness(lz_parser *parser)
{
    lz_slot slot = {0};
    uint32_t strength = 0;
    if (!lz_read_frame(parser, &slot.filler) || !lz_read_amount(parser, LZ_NUMBER_ONE, &strength)) {
        return false;
    }
    slot.number = (int32_t)strength;
    return add_slot(parser, slot);
}

static bool is_slot(const lz_parser *parser)
{
    return lz_token_is(lz_lexer_peek(&parser->lexer), "=");
}

static bool read_filler(lz_parser *parser, lz_slot *slot)
{
    if (parser->lexer.token.kind != LZ_TOKEN_NAME) {
        int64_t number = 0;
        bool read = lz_parser_number(parser, &number);
        slot->number = (int32_t)number;
        return read;
    }
    if (lz_lexer_peek(&parser->lexer).kind == LZ_TOKEN_NAME && lz_parser_accept(parser, "script")) {
        return lz_read_script_name(parser, &slot->function);
    }
    return lz_read_frame(parser, &slot->filler);
}

static bool read_slot(lz_parser *parser)
{
    static const char *const taken[] = {"name",    "kind",      "activation",
                                        "present", "long_term", "intensity"};
    lz_token name;
    if (!lz_parser_name(parser, "the name of a slot", &name)) {
        return false;
    }
    for (size_t i = 0; i < LZ_COUNT(taken); i++) {
        if (lz_token_is(name, taken[i])) {
            return lz_parser_error(parser, name.span,
                                   "every frame has '%s' already; give this slot another name",
                                   taken[i]);
        }
    }
    lz_slot slot = {.name = lz_parser_keep(parser, name), .filler = LZ_NONE};
    return lz_parser_expect(parser, "=") && read_filler(parser, &slot) && add_slot(parser, slot);
}

bool lz_read_remembered(lz_parser *parser)
{
    static const lz_clause clauses[] = {{"like", LZ_PASS_BODIES, read_likeness}, {0}};
    static const lz_grammar grammar = {
        clauses, is_slot, {NULL, LZ_PASS_BODIES, read_slot}, "'SLOT = VALUE'"};
    if (parser->pass == LZ_PASS_HEADS) {
        return declare_things(parser);
    }
    lz_parser_psyche(parser)->adds_memories = true;
    uint32_t count = 0;
    do {
        if (!lz_read_frame(parser, &parser->owner)) {
            return false;
        }
        // An empty slot puts the thing in the role's network.
        lz_slot presence = {parser->role, parser->owner, .filler = LZ_NONE};
        LZ_PUSH(&parser->story->psyches->slots, presence);
        count++;
    } while (lz_parser_accept(parser, ","));
    if (lz_parser_accept(parser, ":")) {
        lz_lexer_advance(&parser->lexer);
    }
    return count == 1 && lz_parser_sees(parser, "{") ? lz_read_block(parser, &grammar)
                                                     : lz_parser_stop(parser);
}

static bool read_setting(lz_parser *parser)
{
    lz_token keyword = parser->lexer.previous;
    uint32_t *settings = lz_parser_psyche(parser)->settings;
    bool read = false;
    if (lz_token_is(keyword, "spreads")) {
        read = lz_read_amount(parser, LZ_NUMBER_ONE, &settings[LZ_RECALL_SPREADS]);
    } else if (lz_token_is(keyword, "active")) {
        read = lz_parser_whole(parser, 1, LZ_ACTIVE_MAX, &settings[LZ_RECALL_ACTIVE]);
    } else if (lz_token_is(keyword, "recognizes")) {
        read = lz_read_amount(parser, LZ_NUMBER_ONE, &settings[LZ_RECALL_RECOGNIZES]);
    } else if (lz_token_is(keyword, "fades")) {
        read = lz_read_amount(parser, FADES_MAX, &settings[LZ_RECALL_FADES]);
    } else if (lz_token_is(keyword, "keeps")) {
        read = lz_parser_expect(parser, "after") &&
               lz_parser_duration(parser, &settings[LZ_RECALL_KEEPS_MS]);
    } else if (lz_token_is(keyword, "learns")) {
        read = lz_parser_expect(parser, "from") &&
               lz_read_amount(parser, LZ_NUMBER_ONE, &settings[LZ_RECALL_LEARNS]);
    } else {
        read = lz_parser_whole(parser, 0, LEARNT_SCENES_MAX, &settings[LZ_RECALL_SCENES]);
    }
    return read && lz_parser_stop(parser);
}

bool lz_read_recall(lz_parser *parser)
{
    static const lz_clause clauses[] = {
        {"spreads", LZ_PASS_BODIES, read_setting},    {"active", LZ_PASS_BODIES, read_setting},
        {"recognizes", LZ_PASS_BODIES, read_setting}, {"fades", LZ_PASS_BODIES, read_setting},
        {"keeps", LZ_PASS_BODIES, read_setting},      {"learns", LZ_PASS_BODIES, read_setting},
        {"scenes", LZ_PASS_BODIES, read_setting},     {0}};
    static const lz_grammar grammar = {clauses};
    lz_parser_psyche(parser)->remembers = true;
    return lz_read_block(parser, &grammar);
}

static bool read_mode(lz_parser *parser, lz_reasoning_mode *mode)
{
    *mode = (lz_reasoning_mode){LZ_MODE_RECALL};
    if (lz_parser_accept(parser, "script")) {
        mode->kind = LZ_MODE_SCRIPT;
        return lz_read_script_name(parser, &mode->function);
    }
    if (lz_parser_accept(parser, "avoidance")) {
        mode->kind = LZ_MODE_AVOID;
        return true;
    }
    return lz_parser_accept(parser, "recall") ||
           lz_lexer_unexpected(&parser->lexer, "'recall', 'avoidance' or 'script NAME'");
}

bool lz_read_modes(lz_parser *parser)
{
    lz_psyche *psyche = lz_parser_psyche(parser);
    psyche->remembers = true;
    if (!lz_parser_expect(parser, "by")) {
        return false;
    }
    do {
        lz_reasoning_mode mode;
        if (psyche->modes.count == LZ_MODES_MAX) {
            return lz_parser_error(parser, parser->lexer.token.span,
                                   "a character may have at most %d modes", LZ_MODES_MAX);
        }
        if (!read_mode(parser, &mode)) {
            return false;
        }
        LZ_PUSH(&psyche->modes, mode);
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}
