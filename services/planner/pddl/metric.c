// Turns the metric into action costs. That works for a weighted sum of `total-time` and of values
// that actions only increase or decrease. With any other metric, each step costs 1.
#include "planner/pddl/reader.h"

enum {
    MOST_CHARGES = 256
};

// A value that the metric counts.
typedef struct charge {
    const lz_formula *value;
    lz_amount weight;
} charge;

typedef struct metric {
    lz_pddl_reader *reader;
    LZ_ARRAY(charge) charges;
    lz_amount step_cost;
    uint32_t unread; // `total-cost`, if only the metric reads it.
} metric;

static bool add_sum(metric *sum, const lz_pddl_node *node, lz_amount weight);

static bool add_product(metric *sum, const lz_pddl_node *factor, lz_amount weight)
{
    const lz_pddl_node *scaled = NULL;
    for (; factor != NULL; factor = factor->next) {
        lz_amount number = 0;
        if (lz_pddl_read_number(sum->reader, factor, &number)) {
            weight = lz_amount_multiply(weight, number);
        } else if (scaled == NULL) {
            scaled = factor;
        } else {
            return false;
        }
    }
    return scaled == NULL || (weight != LZ_AMOUNT_UNDEFINED && add_sum(sum, scaled, weight));
}

static bool add_sum(metric *sum, const lz_pddl_node *node, lz_amount weight)
{
    lz_amount number = 0;
    lz_symbol head = lz_pddl_head(node);
    if (lz_pddl_read_number(sum->reader, node, &number)) {
        return true;
    }
    if (lz_pddl_is(sum->reader, node->word != LZ_NONE ? node : node->first, "total-time")) {
        sum->step_cost = lz_amount_add(sum->step_cost, weight);
        return sum->step_cost >= 0;
    }
    if (head == LZ_PDDL_TIMES || head == LZ_PDDL_OVER) {
        return head == LZ_PDDL_TIMES && add_product(sum, node->first->next, weight);
    }
    if (head != LZ_PDDL_PLUS && head != LZ_PDDL_MINUS) {
        const lz_formula *value = lz_pddl_read_atom(sum->reader, node, true);
        if (value != NULL) {
            LZ_PUSH(&sum->charges, (charge){value, weight});
        }
        return true;
    }
    bool is_linear = true;
    const lz_pddl_node *first = node->first->next;
    for (const lz_pddl_node *term = first; is_linear && term != NULL; term = term->next) {
        bool is_subtracted = head == LZ_PDDL_MINUS && (term != first || term->next == NULL);
        is_linear = add_sum(sum, term, is_subtracted ? -weight : weight);
    }
    return is_linear;
}

static bool is_negative(const lz_formula *amount)
{
    return amount->kind == LZ_FORMULA_NUMBER
               ? amount->number < 0
               : amount->kind == LZ_FORMULA_SUBTRACT &&
                     amount->parts.items[0]->kind == LZ_FORMULA_NUMBER &&
                     amount->parts.items[0]->number == 0;
}

// Whether every change to a counted value is a sum that makes the metric worse.
static bool only_costs(const lz_task *task, const charge *counted)
{
    for (uint32_t i = 0; i < task->schemas.count; i++) {
        const lz_task_schema *schema = &task->schemas.items[i];
        for (uint32_t k = 0; k < schema->effect_count; k++) {
            const lz_task_effect *effect = &schema->effects[k];
            if (effect->target->relation == counted->value->relation &&
                (effect->kind != LZ_CHANGE_INCREASE ||
                 is_negative(effect->amount) != (counted->weight < 0))) {
                return false;
            }
        }
    }
    return true;
}

// The cost that an effect adds when its target is the counted value.
static lz_task_effect cost_of(lz_task *task, const lz_task_effect *effect, const charge *counted)
{
    lz_task_effect cost = {LZ_CHANGE_COST, NULL, effect->amount, effect->each};
    if (counted->weight != LZ_AMOUNT_ONE) {
        cost.amount = lz_formula_pair(task, LZ_FORMULA_MULTIPLY,
                                      lz_formula_number(task, counted->weight), effect->amount);
    }
    for (uint32_t i = 0; i < effect->target->terms.count; i++) {
        const lz_formula *condition =
            lz_formula_same(task, effect->target->terms.items[i], counted->value->terms.items[i]);
        lz_task_pattern each = cost.each != NULL ? *cost.each : (lz_task_pattern){0};
        condition = lz_formula_pair(task, LZ_FORMULA_AND, condition,
                                    lz_formula_group(task, LZ_FORMULA_AND, each.guards));
        condition = lz_formula_pair(task, LZ_FORMULA_AND, condition,
                                    lz_formula_group(task, LZ_FORMULA_AND, each.rest));
        cost.each = lz_formula_pattern(task, each.variables, condition);
    }
    return cost;
}

static void charge_action(const metric *sum, lz_task_schema *action)
{
    lz_pddl_reader *reader = sum->reader;
    reader->effects.count = 0;
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const lz_task_effect *effect = &action->effects[i];
        // Keeping an effect on a value that nothing reads would only slow grounding.
        if (effect->kind != LZ_CHANGE_INCREASE || effect->target->relation != sum->unread) {
            LZ_PUSH(&reader->effects, *effect);
        }
        for (uint32_t k = 0; k < sum->charges.count; k++) {
            if (effect->target->relation == sum->charges.items[k].value->relation) {
                lz_task_effect cost = cost_of(reader->task, effect, &sum->charges.items[k]);
                LZ_PUSH(&reader->effects, cost);
            }
        }
    }
    action->cost = sum->step_cost;
    action->effect_count = reader->effects.count;
    action->effects = lz_arena_copy(&reader->task->arena, reader->effects.items,
                                    action->effect_count * sizeof *action->effects);
}

static bool read_metric(metric *sum, const lz_pddl_node *section)
{
    lz_pddl_reader *reader = sum->reader;
    const lz_pddl_node *direction = section->first->next;
    if (!lz_pddl_has_operands(reader, section, 2)) {
        return true;
    }
    bool minimizes = lz_pddl_is(reader, direction, "minimize");
    if (!minimizes && !lz_pddl_is(reader, direction, "maximize")) {
        lz_pddl_expected(reader, direction, NULL, "'minimize' or 'maximize'");
        return true;
    }
    return add_sum(sum, direction->next, minimizes ? LZ_AMOUNT_ONE : -LZ_AMOUNT_ONE);
}

void lz_pddl_apply_metric(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    lz_task *task = reader->task;
    uint32_t total_cost = reader->meanings[LZ_PDDL_TOTAL_COST].function;
    metric sum = {.reader = reader, .unread = reader->reads_total_cost ? LZ_NONE : total_cost};
    bool usable = section != NULL && read_metric(&sum, section);
    if (section == NULL && total_cost != LZ_NONE && task->relations.items[total_cost].is_changed &&
        task->relations.items[total_cost].arity == 0) {
        LZ_PUSH(&sum.charges, (charge){lz_formula_atom(task, total_cost, NULL), LZ_AMOUNT_ONE});
        usable = true;
    }
    for (uint32_t i = 0; usable && i < sum.charges.count; i++) {
        usable = i < MOST_CHARGES && only_costs(task, &sum.charges.items[i]);
    }
    if (!usable) {
        sum.charges.count = 0;
        sum.step_cost = LZ_AMOUNT_ONE;
    }
    if (!usable && section != NULL) {
        lz_pddl_warning(reader, section,
                        "this metric is not a sum of costs that actions add to, so it is ignored "
                        "and each step costs 1");
    }
    for (uint32_t i = 0; i < task->schemas.count; i++) {
        charge_action(&sum, &task->schemas.items[i]);
    }
    LZ_FREE(&sum.charges);
}
