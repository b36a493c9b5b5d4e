// PDDL's keywords and requirements, and the reader's messages.
#include "planner/pddl/reader.h"

#include <string.h>

#define BIT(feature) (1U << LZ_PDDL_##feature)

static const char *const keywords[LZ_PDDL_KEYWORD_COUNT] = {
    "and",    "or",       "not",      "imply",    "exists",     "forall", "when",   "<",
    "<=",     "=",        ">=",       ">",        "+",          "-",      "*",      "/",
    "assign", "increase", "decrease", "scale-up", "scale-down", "either", "object", "total-cost",
};

// The first entries are in the order of the features that they declare.
static const struct {
    const char *name;
    uint32_t features;
} requirements[] = {
    {":typing", BIT(TYPING)},
    {":negative-preconditions", BIT(NEGATION)},
    {":disjunctive-preconditions", BIT(DISJUNCTION) | BIT(NEGATION)},
    {":equality", BIT(EQUALITY)},
    {":existential-preconditions", BIT(EXISTENTIAL)},
    {":universal-preconditions", BIT(UNIVERSAL)},
    {":conditional-effects", BIT(CONDITIONAL)},
    {":derived-predicates", BIT(DERIVED)},
    {":numeric-fluents", BIT(NUMBERS) | BIT(COSTS)},
    {":action-costs", BIT(COSTS)},
    {":strips", 0},
    {":fluents", BIT(NUMBERS) | BIT(COSTS)},
    {":quantified-preconditions", BIT(EXISTENTIAL) | BIT(UNIVERSAL)},
    {":adl", BIT(DERIVED) - 1},
};

static const struct {
    const char *word;
    const char *feature;
} unsupported[] = {
    {":durative-action", "durative actions"},
    {":durative-actions", "durative actions"},
    {":duration-inequalities", "durative actions"},
    {":continuous-effects", "continuous effects"},
    {":timed-initial-literals", "timed initial literals"},
    {":preferences", "preferences"},
    {"preference", "preferences"},
    {"is-violated", "preferences"},
    {":constraints", "trajectory constraints"},
    {":object-fluents", "object fluents"},
    {":time", "processes and events"},
    {":process", "processes and events"},
    {":event", "processes and events"},
    {":probabilistic-effects", "probabilistic effects"},
    {"probabilistic", "probabilistic effects"},
    {":non-deterministic", "non-deterministic effects"},
    {"oneof", "non-deterministic effects"},
    {"unknown", "uncertain initial states"},
    {":observe", "sensing actions"},
    {":hierarchy", "hierarchical tasks"},
    {":task", "hierarchical tasks"},
    {":method", "hierarchical tasks"},
    {":htn", "hierarchical tasks"},
    {":axiom", "PDDL 1 axioms"},
    {":agent", "multi-agent actions"},
};

void lz_pddl_intern_keywords(lz_symbols *words)
{
    for (size_t i = 0; i < LZ_COUNT(keywords); i++) {
        lz_symbols_intern(words, keywords[i], strlen(keywords[i]));
    }
}

void lz_pddl_error(lz_pddl_reader *reader, const lz_pddl_node *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lz_diags_add(reader->diags, true, (lz_span){reader->source, at->offset, 0}, format, arguments);
    va_end(arguments);
}

void lz_pddl_warning(lz_pddl_reader *reader, const lz_pddl_node *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lz_diags_add(reader->diags, false, (lz_span){reader->source, at->offset, 0}, format, arguments);
    va_end(arguments);
}

void lz_pddl_expected(lz_pddl_reader *reader, const lz_pddl_node *found, const lz_pddl_node *list,
                      const char *wanted)
{
    if (found != NULL) {
        lz_pddl_error(reader, found, "expected %s, found '%s'", wanted,
                      lz_pddl_text(reader, found));
    } else {
        lz_pddl_error(reader, list, "expected %s before the end of this list", wanted);
    }
}

const char *lz_pddl_text(const lz_pddl_reader *reader, const lz_pddl_node *node)
{
    if (node == NULL) {
        return "";
    }
    return node->word != LZ_NONE ? lz_symbols_name(&reader->pddl->words, node->word) : "(";
}

bool lz_pddl_is(const lz_pddl_reader *reader, const lz_pddl_node *node, const char *text)
{
    return strcmp(lz_pddl_text(reader, node), text) == 0;
}

bool lz_pddl_has_operands(lz_pddl_reader *reader, const lz_pddl_node *list, uint32_t count)
{
    uint32_t found = lz_pddl_count(list->first->next);
    if (found != count) {
        lz_pddl_error(reader, list, "'%s' takes %u argument%s, not %u",
                      lz_pddl_text(reader, list->first), count, count == 1 ? "" : "s", found);
    }
    return found == count;
}

void lz_pddl_use(lz_pddl_reader *reader, const lz_pddl_node *at, lz_pddl_feature feature)
{
    if ((reader->features >> feature & 1) == 0) {
        reader->features |= requirements[feature].features;
        lz_pddl_warning(reader, at, "this needs %s, which is not among the requirements",
                        requirements[feature].name);
    }
}

static const char *unsupported_feature(const lz_pddl_reader *reader, const lz_pddl_node *word)
{
    for (size_t i = 0; i < LZ_COUNT(unsupported); i++) {
        if (lz_pddl_is(reader, word, unsupported[i].word)) {
            return unsupported[i].feature;
        }
    }
    return NULL;
}

bool lz_pddl_refuse(lz_pddl_reader *reader, const lz_pddl_node *word)
{
    const char *feature = unsupported_feature(reader, word);
    if (feature != NULL) {
        lz_pddl_error(reader, word, "%s ('%s') are not supported", feature,
                      lz_pddl_text(reader, word));
    }
    return feature != NULL;
}

// Files often declare more than they use, so only a use of what is unsupported is an error.
void lz_pddl_read_requirements(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    for (const lz_pddl_node *item = section->first->next; item != NULL; item = item->next) {
        size_t known = 0;
        while (known < LZ_COUNT(requirements) &&
               !lz_pddl_is(reader, item, requirements[known].name)) {
            known++;
        }
        if (known < LZ_COUNT(requirements)) {
            reader->features |= requirements[known].features;
        } else {
            lz_pddl_warning(reader, item, "the requirement '%s' is %s, and is ignored",
                            lz_pddl_text(reader, item),
                            unsupported_feature(reader, item) != NULL ? "not supported"
                                                                      : "unknown");
        }
    }
}
