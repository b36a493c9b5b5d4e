// Reads what a request asks about: a call such as `attack(player)`, or a fact.
#include "base/lexer.h"
#include "base/suggest.h"
#include "host/why/dossier.h"
#include "story/plot.h"

#include <stdlib.h>
#include <string.h>

enum {
    GOAL_MAX_BYTES = 1024
};

typedef struct reader {
    const lz_story *story;
    const lz_names *names;
    const void *abl;
    const char *text;
    lz_lexer lexer;
    json_t *error;
} reader;

typedef struct call {
    lz_token name;
    uint32_t count; // LZ_NONE if it has no brackets.
    lz_value args[LZ_ARITY_MAX];
} call;

#define TOKEN_TEXT(token) (int)(token).span.length, lz_span_text((token).span)

static bool refuse(reader *self, json_t *error)
{
    self->error = error;
    return false;
}

static bool unexpected(reader *self, const char *wanted)
{
    lz_token found = self->lexer.token;
    return refuse(self, found.kind == LZ_TOKEN_END
                            ? lz_reply_error("bad_request", "'%s' ends where %s should be",
                                             self->text, wanted)
                            : lz_reply_error("bad_request", "expected %s in '%s', found '%.*s'",
                                             wanted, self->text, TOKEN_TEXT(found)));
}

static bool unknown(reader *self, lz_token name, const lz_symbols *names, const char *noun)
{
    const char *near = lz_symbols_count(names) <= 10000
                           ? lz_suggest(names, lz_span_text(name.span), name.span.length)
                           : NULL;
    return refuse(self, lz_reply_error("unknown_name", "the story has no %s '%.*s'%s%s%s", noun,
                                       TOKEN_TEXT(name), near != NULL ? "; did you mean '" : "",
                                       near != NULL ? near : "", near != NULL ? "'?" : ""));
}

static bool read_value(reader *self, lz_value *value)
{
    bool is_negative = lz_lexer_accept(&self->lexer, "-");
    lz_token token = self->lexer.token;
    if (token.kind != LZ_TOKEN_NUMBER && (token.kind != LZ_TOKEN_NAME || is_negative)) {
        return unexpected(self, "a name, a number or '_'");
    }
    lz_lexer_advance(&self->lexer);
    if (token.kind == LZ_TOKEN_NUMBER) {
        double size = strtod(lz_span_text(token.span), NULL) * LZ_NUMBER_ONE + 0.5;
        int64_t thousandths = size < LZ_NUMBER_MAX ? (int64_t)size : LZ_NUMBER_MAX;
        *value = lz_number_value(is_negative ? -thousandths : thousandths);
        return true;
    }
    const lz_symbols *names = &self->story->object_names;
    uint32_t object =
        lz_names_find(self->names, self->story, lz_span_text(token.span), token.span.length);
    *value = lz_object_value(object);
    return object != LZ_NONE || lz_token_is(token, "_") || unknown(self, token, names, "object");
}

static bool read_call(reader *self, call *made)
{
    *made = (call){self->lexer.token, LZ_NONE};
    if (made->name.kind != LZ_TOKEN_NAME) {
        return unexpected(self, "the name of an action, a behaviour or a fact");
    }
    lz_lexer_advance(&self->lexer);
    if (!lz_lexer_accept(&self->lexer, "(")) {
        return true;
    }
    for (made->count = 0; !lz_lexer_accept(&self->lexer, ")"); made->count++) {
        if (made->count == LZ_ARITY_MAX ||
            (made->count > 0 && !lz_lexer_accept(&self->lexer, ","))) {
            return unexpected(self, made->count == LZ_ARITY_MAX ? "')'" : "',' or ')'");
        }
        if (!read_value(self, &made->args[made->count])) {
            return false;
        }
    }
    return true;
}

static bool check_arity(reader *self, const call *given, uint32_t arity)
{
    return given->count == LZ_NONE || given->count == arity ||
           refuse(self, lz_reply_error("bad_request",
                                       "'%.*s' takes %u argument%s, not %u; write '_' for any, or "
                                       "leave out the brackets",
                                       TOKEN_TEXT(given->name), arity, arity == 1 ? "" : "s",
                                       given->count));
}

static bool unknown_goal(reader *self, lz_token name)
{
    const lz_story *story = self->story;
    lz_symbols names = {0};
    for (uint32_t i = 0; i < story->goals.count + story->actions.count + story->predicates.count;
         i++) {
        uint32_t action = i - story->goals.count;
        const char *known =
            i < story->goals.count ? story->goals.items[i].signature.name
            : action < story->actions.count
                ? story->actions.items[action].signature.name
                : story->predicates.items[action - story->actions.count].signature.name;
        lz_symbols_intern(&names, known, strlen(known));
    }
    unknown(self, name, &names, "action, behaviour, routine or fact");
    lz_symbols_free(&names);
    return false;
}

static uint32_t find_predicate(const lz_story *story, lz_token name, uint32_t known)
{
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        const lz_predicate *predicate = &story->predicates.items[i];
        if (predicate->known == known && i != LZ_PREDICATE_RULES &&
            (known != LZ_NONE || lz_token_is(name, predicate->signature.name))) {
            return i;
        }
    }
    return LZ_NONE;
}

static bool read_fact(reader *self, lz_term *fact, bool may_know);

static bool read_knowing(reader *self, lz_term *fact)
{
    lz_term known = {0};
    if (!read_value(self, &fact->args[0]) ||
        (!lz_lexer_accept(&self->lexer, ",") && !unexpected(self, "','")) ||
        !read_fact(self, &known, false)) {
        return false;
    }
    uint32_t predicate = find_predicate(self->story, (lz_token){0}, known.head);
    if (predicate == LZ_NONE) {
        return refuse(self, lz_reply_error("unknown_name", "the story never asks who knows that"));
    }
    fact->head = lz_relation(predicate, false);
    memcpy(fact->args + 1, known.args, (LZ_ARITY_MAX - 1) * sizeof *known.args);
    return lz_lexer_accept(&self->lexer, ")") || unexpected(self, "')'");
}

static bool read_fact(reader *self, lz_term *fact, bool may_know)
{
    if (may_know && lz_lexer_accept(&self->lexer, "knows")) {
        return lz_lexer_accept(&self->lexer, "(") ? read_knowing(self, fact)
                                                  : unexpected(self, "'('");
    }
    bool denies = lz_lexer_accept(&self->lexer, "~");
    call given;
    if (!read_call(self, &given)) {
        return false;
    }
    uint32_t predicate = find_predicate(self->story, given.name, LZ_NONE);
    if (predicate == LZ_NONE) {
        return unknown_goal(self, given.name);
    }
    const lz_predicate *declared = &self->story->predicates.items[predicate];
    fact->head = lz_relation(predicate, denies);
    memcpy(fact->args, given.args, sizeof fact->args);
    return check_arity(self, &given, declared->signature.arity) &&
           (!declared->is_quantity || !lz_lexer_accept(&self->lexer, "=") ||
            read_value(self, &fact->args[declared->signature.arity]));
}

// The author's steps say who would perform an action that the question leaves open.
static uint32_t find_performer(const lz_story *story, const lz_wish *wish)
{
    for (uint32_t i = 0; i < story->plot->step_count; i++) {
        if (lz_wish_is_action(story, wish, &story->plot->steps[i].action)) {
            return lz_value_object(story->plot->steps[i].action.args[0]);
        }
    }
    return LZ_NONE;
}

// The performer may be given or left out.
static bool read_action(reader *self, const call *given, lz_query *query)
{
    const lz_story *story = self->story;
    const lz_action *action = &story->actions.items[query->wish.call.head];
    uint32_t skipped = action->has_performer && given->count == action->signature.arity;
    uint32_t performer = skipped ? lz_value_object(given->args[0]) : LZ_NONE;
    memcpy(query->wish.call.args, given->args + skipped,
           (LZ_ARITY_MAX - skipped) * sizeof *given->args);
    if (query->of_director && action->has_performer) {
        performer = performer != LZ_NONE ? performer : find_performer(story, &query->wish);
        query->character = lz_story_role(story, performer) != NULL ? performer : LZ_NONE;
    } else if (performer != LZ_NONE && performer != query->character) {
        return refuse(self, lz_reply_error("bad_request",
                                           "the first argument of '%s' is its performer, who must "
                                           "be the character in question",
                                           action->signature.name));
    }
    return skipped || check_arity(self, given, action->signature.arity - action->has_performer);
}

static const lz_signature *find_goal(const lz_story *story, lz_token name)
{
    for (uint32_t i = 0; i < story->goals.count; i++) {
        if (lz_token_is(name, story->goals.items[i].signature.name)) {
            return &story->goals.items[i].signature;
        }
    }
    return NULL;
}

static bool read_wish(reader *self, lz_query *query)
{
    lz_wish *wish = &query->wish;
    lz_token name = self->lexer.token;
    uint32_t action =
        lz_symbols_find(&self->story->action_names, lz_span_text(name.span), name.span.length);
    const lz_signature *goal = find_goal(self->story, name);
    wish->call.head = action;
    wish->name = action != LZ_NONE ? self->story->actions.items[action].signature.name
                 : goal != NULL    ? goal->name
                                   : lz_tactics_find_goal(self->abl, name);
    if (wish->name == NULL) {
        wish->is_fact = true;
        wish->fact.holds = !lz_lexer_accept(&self->lexer, "not");
        return read_fact(self, &wish->fact.fact, true);
    }
    call given;
    if (!read_call(self, &given)) {
        return false;
    }
    if (action != LZ_NONE) {
        return read_action(self, &given, query);
    }
    memcpy(wish->call.args, given.args, sizeof given.args);
    return goal == NULL || check_arity(self, &given, goal->arity);
}

static bool read_deed(reader *self, lz_query *query)
{
    call given;
    if (!read_call(self, &given)) {
        return false;
    }
    const lz_symbols *names = &self->story->action_names;
    lz_term *action = &query->wish.call;
    action->head = lz_symbols_find(names, lz_span_text(given.name.span), given.name.span.length);
    memcpy(action->args, given.args, sizeof given.args);
    return action->head != LZ_NONE
               ? check_arity(self, &given, self->story->actions.items[action->head].signature.arity)
               : unknown(self, given.name, names, "action");
}

static json_t *read_text(const lz_production *production, const lz_names *names, const char *text,
                         bool (*read)(reader *self, lz_query *query), lz_query *query)
{
    static const char *const no_marks[] = {NULL};
    static const lz_syntax syntax = {"//", false, no_marks};
    lz_diags diags = {0};
    lz_source *source = text != NULL && strlen(text) <= GOAL_MAX_BYTES
                            ? lz_source_create("goal", text, strlen(text), &diags)
                            : NULL;
    reader self = {production->story, names, production->shared[LZ_TACTICS], text};
    if (source == NULL) {
        self.error = lz_reply_error("bad_request",
                                    "a 'goal' is text of at most %d bytes: an action, a behaviour, "
                                    "a routine or a fact, such as \"attack(player)\"",
                                    GOAL_MAX_BYTES);
    } else {
        self.lexer = lz_lexer_start(source, &syntax, &diags);
        query->wish.text = text;
        if (read(&self, query) && self.lexer.token.kind != LZ_TOKEN_END) {
            unexpected(&self, "nothing more");
        }
    }
    lz_source_destroy(&source);
    lz_diags_free(&diags);
    return self.error;
}

json_t *lz_query_read_action(const lz_production *production, const lz_names *names,
                             const char *text, lz_term *action)
{
    lz_query query = {0};
    json_t *error = read_text(production, names, text, read_deed, &query);
    *action = query.wish.call;
    return error;
}

json_t *lz_query_read(const lz_production *production, const lz_names *names, uint32_t character,
                      const json_t *request, lz_query *query)
{
    *query = (lz_query){character, character == LZ_NONE};
    if (query->of_director && production->story->plot == NULL) {
        return lz_reply_error("bad_request",
                              "the story has no plot, and so no director; name a 'character'");
    }
    if (lz_request_is(request, "why_not")) {
        return read_text(production, names, json_string_value(json_object_get(request, "goal")),
                         read_wish, query);
    }
    const json_t *act = json_object_get(request, "act");
    if (act != NULL && (json_integer_value(act) <= 0 || json_integer_value(act) >= LZ_NONE)) {
        return lz_reply_error("bad_request", "'act' must be the 'id' of an 'action' event");
    }
    query->act = (uint32_t)json_integer_value(act);
    return NULL;
}
