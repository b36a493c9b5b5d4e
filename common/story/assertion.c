#include "story/assertion.h"

#include <string.h>

enum {
    QUOTED_MAX = 100
};

typedef struct scan {
    const lz_assertion_reader *reader;
    const char *at;
    lz_text *problem;
    lz_assertion_fault fault;
} scan;

LZ_PRINTF(3, 4)
static bool fail(scan *self, lz_assertion_fault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lz_text_vprintf(self->problem, format, arguments);
    va_end(arguments);
    self->fault = fault;
    return false;
}

static int clipped(const char *text, size_t length)
{
    return (int)lz_utf8_clip(text, length, QUOTED_MAX);
}

static bool unexpected(scan *self, const char *wanted)
{
    if (*self->at == '\0') {
        return fail(self, LZ_ASSERTION_MALFORMED, "expected %s, found the end", wanted);
    }
    return fail(self, LZ_ASSERTION_MALFORMED, "expected %s, found '%.*s'", wanted,
                clipped(self->at, strlen(self->at)), self->at);
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

size_t lz_name_length(const char *text)
{
    size_t length = 0;
    for (char next; (next = text[length]) != '\0'; length++) {
        bool is_letter = (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z') ||
                         (unsigned char)next >= 0x80;
        if (!is_letter && !is_digit(next) && next != '_') {
            break;
        }
    }
    return length;
}

bool lz_name_is_fit(const char *name)
{
    size_t length = lz_name_length(name);
    return length > 0 && length <= LZ_NAME_MAX_BYTES && name[length] == '\0' &&
           !is_digit(name[0]) && strcmp(name, "_") != 0;
}

static void advance(scan *self, size_t length)
{
    self->at += length;
    self->at += strspn(self->at, " \t\r\n");
}

static bool accept(scan *self, const char *token)
{
    size_t length = strlen(token);
    bool found = strncmp(self->at, token, length) == 0 &&
                 (lz_name_length(token) == 0 || lz_name_length(self->at) == length);
    advance(self, found ? length : 0);
    return found;
}

// Digits past the third decimal are rounded, as a game's floats print with many.
static bool read_number(scan *self, lz_value *value)
{
    bool is_negative = accept(self, "-");
    if (!is_digit(*self->at)) {
        return unexpected(self, "a number");
    }
    int64_t thousandths = 0;
    for (; is_digit(*self->at) && thousandths <= LZ_NUMBER_MAX; self->at++) {
        thousandths = thousandths * 10 + (int64_t)(*self->at - '0') * LZ_NUMBER_ONE;
    }
    self->at += *self->at == '.' && is_digit(self->at[1]);
    int64_t fraction = 0;
    for (int64_t unit = LZ_NUMBER_ONE; is_digit(*self->at); self->at++, unit /= 10) {
        fraction += (*self->at - '0') * unit;
    }
    thousandths += (fraction + 5) / 10;
    advance(self, 0);
    *value = lz_number_value(is_negative ? -thousandths : thousandths);
    return thousandths <= LZ_NUMBER_MAX ||
           fail(self, LZ_ASSERTION_MALFORMED, "a number is from -1000000 to 1000000");
}

static bool read_argument(scan *self, uint32_t kind, bool may_be_open, lz_value *value)
{
    const lz_story *story = self->reader->story;
    if (accept(self, "_")) {
        return may_be_open || fail(self, LZ_ASSERTION_MALFORMED, "'_' can stand only after 'not'");
    }
    if (kind == LZ_KIND_NUMBER) {
        return read_number(self, value);
    }
    const char *name = self->at;
    size_t length = lz_name_length(name);
    if (length == 0) {
        return unexpected(self, "a name");
    }
    advance(self, length);
    uint32_t object = self->reader->find(self->reader->context, name, length);
    if (object == LZ_NONE) {
        return fail(self, LZ_ASSERTION_UNKNOWN_NAME, "the story has no %s '%.*s'",
                    story->kinds.items[kind].name, clipped(name, length), name);
    }
    *value = lz_object_value(object);
    return lz_story_is_a(story, *value, kind) ||
           fail(self, LZ_ASSERTION_MALFORMED, "'%.*s' is not of kind '%s'", clipped(name, length),
                name, story->kinds.items[kind].name);
}

static bool read_arguments(scan *self, const lz_signature *signature, lz_assertion *assertion)
{
    bool is_open = accept(self, "(");
    uint32_t count = 0;
    for (; is_open && count < signature->arity && (count == 0 || accept(self, ",")); count++) {
        if (!read_argument(self, signature->kinds[count], assertion->kind == LZ_EFFECT_REMOVE,
                           &assertion->fact.args[count])) {
            return false;
        }
    }
    if (count < signature->arity || (is_open && *self->at == ',')) {
        return fail(self, LZ_ASSERTION_MALFORMED, "'%s' takes %u argument%s", signature->name,
                    signature->arity, signature->arity == 1 ? "" : "s");
    }
    return !is_open || accept(self, ")") || unexpected(self, "')'");
}

static bool read_amount(scan *self, const lz_signature *signature, lz_assertion *assertion)
{
    if (assertion->kind == LZ_EFFECT_REMOVE || lz_relation_negated(assertion->fact.head)) {
        return fail(self, LZ_ASSERTION_MALFORMED,
                    "a quantity takes neither 'not' nor '~'; set it with '= 0'");
    }
    assertion->kind = accept(self, "=")    ? LZ_EFFECT_ASSIGN
                      : accept(self, "+=") ? LZ_EFFECT_INCREASE
                      : accept(self, "-=") ? LZ_EFFECT_DECREASE
                                           : LZ_EFFECT_ADD;
    return assertion->kind != LZ_EFFECT_ADD
               ? read_number(self, &assertion->fact.args[signature->arity])
               : unexpected(self, "'=', '+=' or '-=' after a quantity");
}

static bool may_change(scan *self, uint32_t index)
{
    const lz_story *story = self->reader->story;
    const lz_predicate *predicate = &story->predicates.items[index];
    const char *refusal = NULL;
    if (predicate->kind != LZ_NONE) {
        refusal = "is a kind, and an object's kind never changes";
    } else if (index == LZ_PREDICATE_ABSENT) {
        refusal = "changes only by 'spawn' and 'remove'";
    } else if (predicate->visibility == LZ_CONCLUDED) {
        refusal = "is only concluded by rules; declare it as a 'belief' to state it";
    } else if (predicate->visibility == LZ_PUBLIC && self->reader->is_belief) {
        refusal = "is public, so nobody believes otherwise; send it in 'facts'";
    } else if (predicate->visibility == LZ_BELIEF && !self->reader->is_belief) {
        refusal = "exists only in heads; send it in 'believe'";
    } else if (story->layouts.items[index].home == LZ_HOME_FIXED) {
        return fail(self, LZ_ASSERTION_FORBIDDEN,
                    "nothing in the story changes '%s'; add 'game changes %s.' to it",
                    predicate->signature.name, predicate->signature.name);
    }
    return refusal == NULL ||
           fail(self, LZ_ASSERTION_FORBIDDEN, "'%s' %s", predicate->signature.name, refusal);
}

// Those behind `knows` and `did` are passed over, as their arguments are not the name's.
static uint32_t find_predicate(const lz_story *story, const char *name, size_t length)
{
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        const lz_predicate *predicate = &story->predicates.items[i];
        if (strncmp(predicate->signature.name, name, length) == 0 &&
            predicate->signature.name[length] == '\0' && predicate->known == LZ_NONE &&
            lz_life_deed(&story->life, i) == NULL) {
            return i;
        }
    }
    return LZ_NONE;
}

static bool read_fact(scan *self, lz_assertion *assertion)
{
    const lz_story *story = self->reader->story;
    bool is_negated = accept(self, "~");
    size_t length = lz_name_length(self->at);
    if (length == 0) {
        return unexpected(self, "a fact such as 'at(ann, hall)'");
    }
    uint32_t index = find_predicate(story, self->at, length);
    if (index == LZ_NONE) {
        return fail(self, LZ_ASSERTION_UNKNOWN_NAME, "the story has no predicate '%.*s'",
                    clipped(self->at, length), self->at);
    }
    advance(self, length);
    const lz_predicate *predicate = &story->predicates.items[index];
    assertion->fact.head = lz_relation(index, is_negated);
    return may_change(self, index) && read_arguments(self, &predicate->signature, assertion) &&
           (!predicate->is_quantity || read_amount(self, &predicate->signature, assertion));
}

static bool read_rule_set(scan *self, lz_assertion *assertion)
{
    size_t length = lz_name_length(self->at);
    uint32_t set = lz_symbols_find(&self->reader->story->rule_sets, self->at, length);
    if (set == LZ_NONE) {
        return fail(self, LZ_ASSERTION_UNKNOWN_NAME, "the story has no rule set '%.*s'",
                    clipped(self->at, length), self->at);
    }
    advance(self, length);
    assertion->fact = (lz_term){lz_relation(LZ_PREDICATE_RULES, false), {lz_number_value(set)}};
    return self->reader->is_belief ||
           fail(self, LZ_ASSERTION_FORBIDDEN, "only a character holds rules; send it in 'believe'");
}

lz_assertion_fault lz_assertion_read(const lz_assertion_reader *reader, const char *text,
                                     lz_assertion *assertion, lz_text *problem)
{
    scan self = {reader, text, problem};
    advance(&self, 0);
    *assertion = (lz_assertion){accept(&self, "not") ? LZ_EFFECT_REMOVE : LZ_EFFECT_ADD};
    scan ahead = self;
    bool names_rules = accept(&ahead, "rules") && lz_name_length(ahead.at) > 0;
    self.at = names_rules ? ahead.at : self.at;
    if (names_rules ? read_rule_set(&self, assertion) : read_fact(&self, assertion)) {
        accept(&self, ".");
        if (*self.at != '\0') {
            unexpected(&self, "the end of the fact, as each has a string of its own");
        }
    }
    return self.fault;
}
