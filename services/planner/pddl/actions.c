// Reads actions and derived predicates.
#include "planner/pddl/reader.h"

enum {
    MOST_EFFECT_CONDITIONS = 1 << 22 // Each nested `when` repeats those around it.
};

// The `forall` and `when` around an effect.
typedef struct setting {
    lz_ids *variables;
    const lz_formula *condition;
    const lz_task_pattern *each; // The two together, once an effect has needed them.
} setting;

static void read_effect(lz_pddl_reader *reader, const lz_pddl_node *node, setting *around);

static void add_effect(lz_pddl_reader *reader, const lz_pddl_node *node, setting *around,
                       lz_task_effect effect)
{
    if (effect.target == NULL || reader->effect_conditions > MOST_EFFECT_CONDITIONS) {
        return;
    }
    if (around->each == NULL && (around->variables->count > 0 || around->condition != NULL)) {
        lz_task_terms variables = {around->variables->items, around->variables->count};
        around->each = lz_formula_pattern(reader->task, variables, around->condition);
        reader->effect_conditions += around->each->guards.count + around->each->rest.count;
        if (reader->effect_conditions > MOST_EFFECT_CONDITIONS) {
            lz_pddl_error(reader, node, "the effects have more than %d conditions in all",
                          MOST_EFFECT_CONDITIONS);
        }
    }
    effect.each = around->each;
    LZ_PUSH(&reader->effects, effect);
}

static void read_literal(lz_pddl_reader *reader, const lz_pddl_node *node, setting *around,
                         lz_change_kind kind)
{
    const lz_formula *atom = lz_pddl_read_atom(reader, node, false);
    if (atom != NULL && reader->task->relations.items[atom->relation].is_derived) {
        lz_pddl_error(reader, node, "'%s' is derived, so an effect cannot change it",
                      lz_pddl_text(reader, node->first));
    }
    add_effect(reader, node, around, (lz_task_effect){kind, atom});
}

static void read_update(lz_pddl_reader *reader, const lz_pddl_node *node, setting *around)
{
    static const lz_change_kind kinds[] = {LZ_CHANGE_ASSIGN, LZ_CHANGE_INCREASE, LZ_CHANGE_INCREASE,
                                           LZ_CHANGE_SCALE_UP, LZ_CHANGE_SCALE_DOWN};
    const lz_pddl_node *target = node->first->next;
    lz_pddl_use(reader, node,
                lz_pddl_head(target) == LZ_PDDL_TOTAL_COST ? LZ_PDDL_COSTS : LZ_PDDL_NUMBERS);
    lz_task_effect effect = {.kind = kinds[node->first->word - LZ_PDDL_ASSIGN]};
    effect.target = lz_pddl_read_atom(reader, target, true);
    effect.amount = lz_pddl_read_quantity(reader, target->next);
    if (node->first->word == LZ_PDDL_DECREASE) {
        effect.amount = lz_formula_pair(reader->task, LZ_FORMULA_SUBTRACT,
                                        lz_formula_number(reader->task, 0), effect.amount);
    }
    add_effect(reader, node, around, effect);
}

static void read_nested(lz_pddl_reader *reader, const lz_pddl_node *node, const setting *around)
{
    lz_pddl_use(reader, node, LZ_PDDL_CONDITIONAL);
    const lz_pddl_node *operand = node->first->next;
    setting inner = {around->variables, around->condition};
    uint32_t outer_scope = reader->scope.count;
    uint32_t outer_variables = around->variables->count;
    if (node->first->word == LZ_PDDL_WHEN) {
        const lz_formula *condition = lz_pddl_read_condition(reader, operand);
        inner.condition = around->condition != NULL ? lz_formula_pair(reader->task, LZ_FORMULA_AND,
                                                                      around->condition, condition)
                                                    : condition;
    } else if (operand->word == LZ_NONE) {
        lz_pddl_read_variables(reader, operand->first, inner.variables);
    } else {
        lz_pddl_expected(reader, operand, NULL, "a list of variables");
    }
    read_effect(reader, operand->next, &inner);
    reader->scope.count = outer_scope;
    around->variables->count = outer_variables;
}

static void read_effect(lz_pddl_reader *reader, const lz_pddl_node *node, setting *around)
{
    lz_symbol head = lz_pddl_head(node);
    if (head == LZ_PDDL_AND) {
        for (const lz_pddl_node *item = node->first->next; item != NULL; item = item->next) {
            read_effect(reader, item, around);
        }
    } else if (head == LZ_PDDL_NOT) {
        if (lz_pddl_has_operands(reader, node, 1)) {
            read_literal(reader, node->first->next, around, LZ_CHANGE_DELETE);
        }
    } else if (head == LZ_PDDL_FORALL || head == LZ_PDDL_WHEN) {
        if (lz_pddl_has_operands(reader, node, 2)) {
            read_nested(reader, node, around);
        }
    } else if (head >= LZ_PDDL_ASSIGN && head <= LZ_PDDL_SCALE_DOWN &&
               reader->meanings[head].predicate == LZ_NONE) {
        if (lz_pddl_has_operands(reader, node, 2)) {
            read_update(reader, node, around);
        }
    } else if (node->word != LZ_NONE || node->first != NULL) {
        read_literal(reader, node, around, LZ_CHANGE_ADD);
    }
}

enum {
    PARAMETERS,
    PRECONDITION,
    EFFECT,
    PART_COUNT
};

static bool find_parts(lz_pddl_reader *reader, const lz_pddl_node *key,
                       const lz_pddl_node *parts[PART_COUNT])
{
    static const char *const names[PART_COUNT] = {":parameters", ":precondition", ":effect"};
    for (; key != NULL; key = key->next->next) {
        uint32_t part = 0;
        while (part < PART_COUNT && !lz_pddl_is(reader, key, names[part])) {
            part++;
        }
        if (part == PART_COUNT) {
            if (!lz_pddl_refuse(reader, key)) {
                lz_pddl_expected(reader, key, NULL, "':parameters', ':precondition' or ':effect'");
            }
            return false;
        }
        if (parts[part] != NULL || key->next == NULL || key->next->word != LZ_NONE) {
            lz_pddl_error(reader, key, "an action takes one '%s', followed by a list", names[part]);
            return false;
        }
        parts[part] = key->next;
    }
    return true;
}

void lz_pddl_read_action(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    const lz_pddl_node *name = section->first->next;
    if (name == NULL || name->word == LZ_NONE || lz_pddl_text(reader, name)[0] == ':') {
        lz_pddl_expected(reader, name, section, "the action's name");
        return;
    }
    const lz_pddl_node *parts[PART_COUNT] = {0};
    if (!find_parts(reader, name->next, parts)) {
        return;
    }
    if (reader->meanings[name->word].action != LZ_NONE) {
        lz_pddl_warning(reader, name, "there is already an action called '%s'",
                        lz_pddl_text(reader, name));
    }
    reader->meanings[name->word].action = reader->task->schemas.count;
    lz_ids terms = {0};
    lz_pddl_read_variables(reader, parts[PARAMETERS] != NULL ? parts[PARAMETERS]->first : NULL,
                           &terms);
    lz_task_schema schema = {.kind = LZ_SCHEMA_ACTION, .name = lz_pddl_text(reader, name)};
    schema.needs = lz_formula_pattern(reader->task, (lz_task_terms){terms.items, terms.count},
                                      lz_pddl_read_condition(reader, parts[PRECONDITION]));
    terms.count = 0;
    reader->effects.count = 0;
    if (parts[EFFECT] != NULL) {
        read_effect(reader, parts[EFFECT], &(setting){&terms});
    }
    schema.effects = reader->effects.items;
    schema.effect_count = reader->effects.count;
    lz_task_add_schema(reader->task, schema);
    reader->scope.count = 0;
    LZ_FREE(&terms);
}

static bool can_derive(lz_pddl_reader *reader, const lz_pddl_node *head, uint32_t arity)
{
    uint32_t id = reader->meanings[head->first->word].predicate;
    if (id == LZ_NONE || reader->task->relations.items[id].arity != arity) {
        lz_pddl_error(reader, head, "declare '%s', with %u argument%s, in (:predicates ...)",
                      lz_pddl_text(reader, head->first), arity, arity == 1 ? "" : "s");
        return false;
    }
    if (!reader->task->relations.items[id].is_derived &&
        ++reader->derived_count > LZ_TASK_MAX_DERIVED) {
        lz_pddl_error(reader, head, "there are more than %d derived predicates",
                      LZ_TASK_MAX_DERIVED);
        return false;
    }
    return true;
}

void lz_pddl_read_axiom(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    lz_pddl_use(reader, section, LZ_PDDL_DERIVED);
    const lz_pddl_node *head = section->first->next;
    if (!lz_pddl_has_operands(reader, section, 2)) {
        return;
    }
    if (lz_pddl_head(head) == LZ_NONE) {
        lz_pddl_expected(reader, head, NULL, "a predicate such as (above ?x ?y)");
        return;
    }
    lz_ids terms = {0};
    lz_pddl_read_variables(reader, head->first->next, &terms);
    if (can_derive(reader, head, terms.count)) {
        uint32_t relation = reader->meanings[head->first->word].predicate;
        lz_task_effect effect = {LZ_CHANGE_ADD,
                                 lz_formula_atom(reader->task, relation, terms.items)};
        lz_task_schema schema = {LZ_SCHEMA_AXIOM, lz_pddl_text(reader, head->first),
                                 .tag = head->offset, .effects = &effect, .effect_count = 1};
        schema.needs = lz_formula_pattern(reader->task, (lz_task_terms){terms.items, terms.count},
                                          lz_pddl_read_condition(reader, head->next));
        lz_task_add_schema(reader->task, schema);
    }
    reader->scope.count = 0;
    LZ_FREE(&terms);
}
