// Reads terms, atoms, numeric expressions and conditions.
#include "planner/pddl/reader.h"

static uint32_t read_term(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    if (node->word == LZ_NONE) {
        lz_pddl_expected(reader, node, NULL, "an object or a variable");
        return LZ_NONE;
    }
    uint32_t object = reader->meanings[node->word].object;
    for (uint32_t i = reader->scope.count; object == LZ_NONE && i-- > 0;) {
        if (reader->scope.items[i].word == node->word) {
            return reader->scope.items[i].term;
        }
    }
    if (object == LZ_NONE) {
        const char *text = lz_pddl_text(reader, node);
        lz_pddl_error(reader, node,
                      text[0] == '?'
                          ? "unknown variable '%s'; add it to the parameters or to a quantifier"
                          : "unknown object '%s'; declare it in (:objects ...) or (:constants ...)",
                      text);
    }
    return object;
}

static uint32_t find_relation(lz_pddl_reader *reader, const lz_pddl_node *name, bool is_function)
{
    lz_pddl_meaning *meaning = &reader->meanings[name->word];
    if (is_function && name->word == LZ_PDDL_TOTAL_COST && meaning->function == LZ_NONE) {
        lz_pddl_warning(reader, name, "(total-cost) is not declared in (:functions ...)");
        meaning->function = lz_task_add_relation(
            reader->task, (lz_task_relation){lz_pddl_text(reader, name), .is_function = true,
                                             .starts_at_zero = true});
    }
    uint32_t relation = is_function ? meaning->function : meaning->predicate;
    if (relation == LZ_NONE && name->word < LZ_PDDL_EITHER) {
        lz_pddl_expected(reader, name, NULL, is_function ? "a function" : "a predicate");
    } else if (relation == LZ_NONE && !lz_pddl_refuse(reader, name)) {
        const char *kind = is_function ? "function" : "predicate";
        lz_pddl_error(reader, name, "unknown %s '%s'; declare it in (:%ss ...)", kind,
                      lz_pddl_text(reader, name), kind);
    }
    return relation;
}

uint32_t lz_pddl_read_terms(lz_pddl_reader *reader, const lz_pddl_node *node, bool is_function,
                            uint32_t terms[LZ_TASK_MAX_ARITY])
{
    // A function with no arguments may go without parentheses.
    const lz_pddl_node bare_name = {node->word, node->offset};
    const lz_pddl_node wrapped = {LZ_NONE, node->offset, &bare_name};
    const lz_pddl_node *list = is_function && node->word != LZ_NONE ? &wrapped : node;
    if (lz_pddl_head(list) == LZ_NONE) {
        lz_pddl_expected(reader, list->word != LZ_NONE ? list : list->first, list,
                         is_function ? "a function such as (fuel ?x)"
                                     : "a fact such as (at ?x ?y)");
        return LZ_NONE;
    }
    uint32_t relation = find_relation(reader, list->first, is_function);
    if (relation == LZ_NONE ||
        !lz_pddl_has_operands(reader, list, reader->task->relations.items[relation].arity)) {
        return LZ_NONE;
    }
    for (const lz_pddl_node *item = list->first->next; item != NULL; item = item->next) {
        *terms = read_term(reader, item);
        relation = *terms++ != LZ_NONE ? relation : LZ_NONE;
    }
    return relation;
}

const lz_formula *lz_pddl_read_atom(lz_pddl_reader *reader, const lz_pddl_node *node,
                                    bool is_function)
{
    uint32_t terms[LZ_TASK_MAX_ARITY];
    uint32_t relation = lz_pddl_read_terms(reader, node, is_function, terms);
    return relation != LZ_NONE ? lz_formula_atom(reader->task, relation, terms) : NULL;
}

bool lz_pddl_read_number(lz_pddl_reader *reader, const lz_pddl_node *node, lz_amount *amount)
{
    const char *text = lz_pddl_text(reader, node);
    lz_amount_reading reading = lz_amount_parse(text, amount);
    if (reading == LZ_AMOUNT_ROUNDED) {
        lz_pddl_warning(reader, node, "%s is rounded to six decimal places", text);
    } else if (reading == LZ_AMOUNT_TOO_LARGE) {
        lz_pddl_error(reader, node, "%s is too large; numbers go up to 9 million million", text);
    }
    return reading != LZ_AMOUNT_NOT_A_NUMBER;
}

// Sums and products are balanced, so that a long one is not also a deep one.
static const lz_formula *read_balanced(lz_pddl_reader *reader, lz_formula_kind kind,
                                       const lz_pddl_node **next, uint32_t count)
{
    if (count == 1) {
        const lz_pddl_node *node = *next;
        *next = node->next;
        return lz_pddl_read_quantity(reader, node);
    }
    const lz_formula *left = read_balanced(reader, kind, next, count - count / 2);
    return lz_formula_pair(reader->task, kind, left, read_balanced(reader, kind, next, count / 2));
}

static const lz_formula *read_arithmetic(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    lz_formula_kind kind = (lz_formula_kind)(LZ_FORMULA_ADD + (node->first->word - LZ_PDDL_PLUS));
    const lz_pddl_node *operand = node->first->next;
    uint32_t count = lz_pddl_count(operand);
    const lz_formula *zero = lz_formula_number(reader->task, 0);
    if (kind == LZ_FORMULA_SUBTRACT && count == 1) {
        return lz_formula_pair(reader->task, kind, zero, lz_pddl_read_quantity(reader, operand));
    }
    bool takes_many = kind == LZ_FORMULA_ADD || kind == LZ_FORMULA_MULTIPLY;
    if (!(takes_many && count > 0) && !lz_pddl_has_operands(reader, node, 2)) {
        return zero;
    }
    return read_balanced(reader, kind, &operand, count);
}

const lz_formula *lz_pddl_read_quantity(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    lz_amount number = 0;
    if (lz_pddl_read_number(reader, node, &number)) {
        return lz_formula_number(reader->task, number);
    }
    lz_symbol head = lz_pddl_head(node);
    if (head >= LZ_PDDL_PLUS && head <= LZ_PDDL_OVER) {
        return read_arithmetic(reader, node);
    }
    reader->reads_total_cost |= head == LZ_PDDL_TOTAL_COST || node->word == LZ_PDDL_TOTAL_COST;
    const lz_formula *value = lz_pddl_read_atom(reader, node, true);
    return value != NULL ? value : lz_formula_number(reader->task, 0);
}

static bool is_term(const lz_pddl_reader *reader, const lz_pddl_node *node)
{
    lz_amount number = 0;
    return node->word != LZ_NONE &&
           (reader->meanings[node->word].object != LZ_NONE ||
            (reader->meanings[node->word].function == LZ_NONE &&
             lz_amount_parse(lz_pddl_text(reader, node), &number) == LZ_AMOUNT_NOT_A_NUMBER));
}

static const lz_formula *read_comparison(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    static const lz_formula_kind kinds[] = {LZ_FORMULA_LESS, LZ_FORMULA_AT_MOST, LZ_FORMULA_EQUAL,
                                            LZ_FORMULA_AT_LEAST, LZ_FORMULA_GREATER};
    const lz_pddl_node *left = node->first->next;
    if (node->first->word == LZ_PDDL_EQUAL && is_term(reader, left) &&
        is_term(reader, left->next)) {
        lz_pddl_use(reader, node, LZ_PDDL_EQUALITY);
        uint32_t first = read_term(reader, left);
        return lz_formula_same(reader->task, first, read_term(reader, left->next));
    }
    lz_pddl_use(reader, node, LZ_PDDL_NUMBERS);
    const lz_formula *first = lz_pddl_read_quantity(reader, left);
    return lz_formula_pair(reader->task, kinds[node->first->word - LZ_PDDL_LESS], first,
                           lz_pddl_read_quantity(reader, left->next));
}

static const lz_formula *read_group(lz_pddl_reader *reader, const lz_pddl_node *first,
                                    lz_formula_kind kind)
{
    lz_formula_list parts = {0};
    LZ_RESERVE(&parts, lz_pddl_count(first));
    for (const lz_pddl_node *item = first; item != NULL; item = item->next) {
        const lz_formula *part = lz_pddl_read_condition(reader, item);
        LZ_PUSH(&parts, part);
    }
    const lz_formula *group =
        lz_formula_group(reader->task, kind, (lz_formulas){parts.items, parts.count});
    LZ_FREE(&parts);
    return group;
}

static const lz_formula *read_quantifier(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    const lz_pddl_node *list = node->first->next;
    if (list->word != LZ_NONE) {
        lz_pddl_expected(reader, list, NULL, "a list of variables");
        return NULL;
    }
    bool exists = node->first->word == LZ_PDDL_EXISTS;
    lz_pddl_use(reader, node, exists ? LZ_PDDL_EXISTENTIAL : LZ_PDDL_UNIVERSAL);
    uint32_t outer = reader->scope.count;
    lz_ids terms = {0};
    lz_pddl_read_variables(reader, list->first, &terms);
    const lz_formula *body = lz_pddl_read_condition(reader, list->next);
    lz_task_terms variables = {terms.items, terms.count};
    body = exists ? lz_formula_exists(reader->task, variables, body)
                  : lz_formula_forall(reader->task, variables, body);
    reader->scope.count = outer;
    LZ_FREE(&terms);
    return body;
}

static const lz_formula *read_negation(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    if (lz_pddl_head(node->first->next) != LZ_PDDL_EQUAL) {
        lz_pddl_use(reader, node, LZ_PDDL_NEGATION);
    }
    return lz_formula_not(reader->task, lz_pddl_read_condition(reader, node->first->next));
}

static const lz_formula *read_implication(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    lz_pddl_use(reader, node, LZ_PDDL_DISJUNCTION);
    const lz_formula *premise = lz_pddl_read_condition(reader, node->first->next);
    const lz_formula *conclusion = lz_pddl_read_condition(reader, node->first->next->next);
    return lz_formula_pair(reader->task, LZ_FORMULA_OR, lz_formula_not(reader->task, premise),
                           conclusion);
}

// Returns NULL for the empty list, and after an error.
static const lz_formula *read_condition(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    lz_symbol head = lz_pddl_head(node);
    if (head >= LZ_PDDL_LESS && head <= LZ_PDDL_GREATER) {
        return lz_pddl_has_operands(reader, node, 2) ? read_comparison(reader, node) : NULL;
    }
    switch (head) {
    case LZ_PDDL_AND:
        return read_group(reader, node->first->next, LZ_FORMULA_AND);
    case LZ_PDDL_OR:
        lz_pddl_use(reader, node, LZ_PDDL_DISJUNCTION);
        return read_group(reader, node->first->next, LZ_FORMULA_OR);
    case LZ_PDDL_NOT:
        return lz_pddl_has_operands(reader, node, 1) ? read_negation(reader, node) : NULL;
    case LZ_PDDL_IMPLY:
        return lz_pddl_has_operands(reader, node, 2) ? read_implication(reader, node) : NULL;
    case LZ_PDDL_EXISTS:
    case LZ_PDDL_FORALL:
        return lz_pddl_has_operands(reader, node, 2) ? read_quantifier(reader, node) : NULL;
    default:
        return node->word == LZ_NONE && node->first == NULL
                   ? NULL
                   : lz_pddl_read_atom(reader, node, false);
    }
}

const lz_formula *lz_pddl_read_condition(lz_pddl_reader *reader, const lz_pddl_node *node)
{
    const lz_formula *condition = node != NULL ? read_condition(reader, node) : NULL;
    return condition != NULL ? condition
                             : lz_formula_group(reader->task, LZ_FORMULA_AND, (lz_formulas){0});
}
