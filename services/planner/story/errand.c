#include "planner/story/errand.h"

#include "story/writing.h"

#include <string.h>

static uint32_t kind_of(const lz_story *story, const lz_plan_question *question, lz_value value)
{
    uint32_t object = lz_value_object(lz_stand_in_original(&question->stand_ins, story, value));
    return object != LZ_NONE ? story->objects.items[object].kind : LZ_KIND_NUMBER;
}

static uint32_t add_object(lz_errand *errand, lz_value value, uint32_t kind)
{
    uint32_t object = lz_table_get(&errand->objects, value);
    if (object == LZ_NONE) {
        object = lz_task_add_object(&errand->task, "");
        lz_table_put(&errand->objects, value, object);
        LZ_PUSH(&errand->values, value);
        LZ_PUSH(&errand->kinds, kind);
    }
    return object;
}

uint32_t lz_errand_object(lz_errand *errand, lz_value value)
{
    uint32_t object = lz_value_object(value);
    const lz_story *story = errand->story;
    bool is_named = object < story->objects.count;
    return add_object(errand, value, is_named ? story->objects.items[object].kind : LZ_KIND_NUMBER);
}

static void add_objects(lz_errand *errand, const lz_plan_question *question, const lz_value *values,
                        uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] != LZ_NOTHING) {
            add_object(errand, values[i], kind_of(errand->story, question, values[i]));
        }
    }
}

static void read_pattern(void *context, const lz_pattern *pattern)
{
    lz_errand *errand = context;
    if (errand->relations[pattern->head] != LZ_NONE) {
        return;
    }
    const lz_predicate *predicate = lz_story_predicate(errand->story, pattern->head);
    lz_layout layout = errand->story->layouts.items[lz_relation_predicate(pattern->head)];
    lz_task_relation relation = {
        .name = predicate->signature.name,
        .arity = predicate->signature.arity,
        .is_function = predicate->is_quantity,
        .starts_at_zero = true,
        .is_single_valued = layout.single != LZ_NONE && !lz_relation_negated(pattern->head),
    };
    errand->relations[pattern->head] = lz_task_add_relation(&errand->task, relation);
    LZ_PUSH(&errand->heads, pattern->head);
}

// Whether any effect changes a relation that is read; if so, their amounts are read too.
static bool read_effects(lz_errand *errand, const lz_effects *effects)
{
    bool matter = false;
    for (uint32_t i = 0; i < effects->count; i++) {
        const lz_effect *effect = &effects->items[i];
        uint32_t head = effect->pattern.head;
        if (errand->relations[head] != LZ_NONE ||
            (effect->kind == LZ_EFFECT_ADD &&
             errand->relations[lz_relation_opposite(head)] != LZ_NONE)) {
            matter = true;
            if (effect->amount != NULL) {
                lz_expression_visit(effect->amount, read_pattern, errand);
            }
        }
    }
    return matter;
}

static bool is_own(const lz_errand *errand, const lz_action *action, uint32_t asker_kind)
{
    return action->has_performer &&
           lz_kind_within(errand->story, asker_kind, action->signature.kinds[0]);
}

// Adds the relations that the goal depends on, through the actions and rules that change them.
static void add_relations(lz_errand *errand, uint32_t asker_kind)
{
    const lz_story *story = errand->story;
    lz_condition_visit(&errand->want->goal, read_pattern, errand);
    for (uint32_t before = 0; before < errand->heads.count;) {
        before = errand->heads.count;
        for (uint32_t i = 0; i < story->actions.count; i++) {
            const lz_action *action = &story->actions.items[i];
            if (is_own(errand, action, asker_kind) && read_effects(errand, &action->makes)) {
                lz_condition_visit(&action->needs, read_pattern, errand);
                lz_condition_visit(&action->succeeds_if, read_pattern, errand);
            }
        }
        for (uint32_t i = 0; i < story->general_rules.count; i++) {
            const lz_general_rule *rule = &story->general_rules.items[i];
            if (rule->ending == NULL && read_effects(errand, &rule->makes)) {
                lz_condition_visit(&rule->condition, read_pattern, errand);
            }
        }
    }
    lz_task_relation number_of = {.name = "number", .arity = 1, .is_function = true};
    errand->number_of = lz_task_add_relation(&errand->task, number_of);
    LZ_PUSH(&errand->heads, LZ_NONE);
}

static void add_schemas(lz_errand *errand, lz_value asker, uint32_t asker_kind)
{
    const lz_story *story = errand->story;
    for (uint32_t i = 0; i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        if (is_own(errand, action, asker_kind) && read_effects(errand, &action->makes)) {
            lz_errand_add_action(errand, i, asker);
        }
    }
    for (uint32_t i = 0; i < story->general_rules.count; i++) {
        const lz_general_rule *rule = &story->general_rules.items[i];
        if (rule->ending == NULL && read_effects(errand, &rule->makes)) {
            lz_errand_add_rule(errand, rule, asker);
        }
    }
}

// This comes last, since the schemas may name more numbers.
static void fill_types(lz_errand *errand)
{
    for (uint32_t kind = 0; kind < errand->story->kinds.count; kind++) {
        for (uint32_t i = 0; errand->types[kind] != LZ_NONE && i < errand->values.count; i++) {
            if ((i < errand->open_count || kind == LZ_KIND_NUMBER) &&
                lz_kind_within(errand->story, errand->kinds.items[i], kind)) {
                lz_task_add_member(&errand->task, errand->types[kind], i);
            }
        }
    }
}

static uint32_t *unset_ids(lz_arena *arena, size_t count)
{
    return memset(LZ_NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

lz_errand *lz_errand_create(const lz_story *story, const lz_plan_question *question)
{
    lz_errand *errand = lz_alloc(1, sizeof *errand);
    errand->story = story;
    errand->want = &story->wants.items[question->want];
    errand->bindings = question->bindings;
    errand->bindings.values[LZ_SELF] = question->asker;
    errand->types = unset_ids(&errand->task.arena, story->kinds.count);
    errand->relations = unset_ids(&errand->task.arena, 2 * (size_t)story->predicates.count);
    add_objects(errand, question, question->objects.items, question->objects.count);
    add_objects(errand, question, errand->bindings.values, LZ_VARIABLES_MAX);
    errand->open_count = errand->values.count;
    add_objects(errand, question, question->others.items, question->others.count);
    uint32_t asker_kind = kind_of(story, question, question->asker);
    add_relations(errand, asker_kind);
    add_schemas(errand, question->asker, asker_kind);
    lz_errand_set_goal(errand);
    fill_types(errand);
    return errand;
}

static lz_amount amount_of(lz_value number)
{
    return lz_value_number(number) * LZ_ERRAND_SCALE;
}

static void add_belief(const lz_errand *errand, const lz_term *fact, lz_task_start *start)
{
    uint32_t relation = errand->relations[fact->head];
    if (relation == LZ_NONE) {
        return;
    }
    const lz_task_relation *declared = &errand->task.relations.items[relation];
    uint32_t objects[LZ_ARITY_MAX];
    for (uint32_t i = 0; i < declared->arity; i++) {
        objects[i] = lz_table_get(&errand->objects, fact->args[i]);
        if (objects[i] == LZ_NONE) {
            return;
        }
    }
    lz_amount value = declared->is_function ? amount_of(fact->args[declared->arity]) : 0;
    lz_task_start_add(start, &errand->task, relation, objects, value);
}

static void add_kind_facts(const lz_errand *errand, uint32_t relation, lz_task_start *start)
{
    uint32_t head = errand->heads.items[relation];
    uint32_t kind = head != LZ_NONE && !lz_relation_negated(head)
                        ? lz_story_predicate(errand->story, head)->kind
                        : LZ_NONE;
    for (uint32_t object = 0; kind != LZ_NONE && object < errand->values.count; object++) {
        if (lz_kind_within(errand->story, errand->kinds.items[object], kind)) {
            lz_task_start_add(start, &errand->task, relation, &object, 0);
        }
    }
}

void lz_errand_start(const lz_errand *errand, const lz_plan_question *question,
                     lz_task_start *start)
{
    start->facts.count = 0;
    start->objects.count = 0;
    for (uint32_t i = 0; i < question->facts.count; i++) {
        add_belief(errand, &question->facts.items[i], start);
    }
    for (uint32_t relation = 0; relation < errand->heads.count; relation++) {
        add_kind_facts(errand, relation, start);
    }
    for (uint32_t object = 0; object < errand->values.count; object++) {
        lz_value value = errand->values.items[object];
        if (lz_value_is_number(value)) {
            lz_task_start_add(start, &errand->task, errand->number_of, &object, amount_of(value));
        }
    }
}

lz_term lz_errand_action(const lz_errand *errand, const lz_solution_step *step)
{
    lz_term action = {.head = errand->task.schemas.items[step->schema].tag};
    const lz_errand_clause *clause = errand->clauses.items[step->schema];
    const uint32_t *object = step->objects;
    const lz_amount *reading = step->readings;
    for (uint32_t i = 0; i < errand->story->actions.items[action.head].signature.arity; i++) {
        action.args[i] = clause->numbers[i] != NULL ? lz_number_value(*reading++ / LZ_ERRAND_SCALE)
                                                    : errand->values.items[*object++];
    }
    return action;
}

static lz_value value_in(const lz_errand *errand, const lz_solution_need *need, uint32_t term)
{
    uint32_t object = term != LZ_NONE ? lz_task_resolve(need->bindings, term) : LZ_NONE;
    return object != LZ_NONE ? errand->values.items[object] : LZ_NOTHING;
}

static void write_need(const void *context, const lz_solution_need *need, lz_text *out)
{
    const lz_errand *errand = context;
    const lz_formula *formula = need->formula;
    if (formula->kind == LZ_FORMULA_ATOM) {
        lz_term fact = {.head = errand->heads.items[formula->relation]};
        for (uint32_t i = 0; i < formula->terms.count; i++) {
            fact.args[i] = value_in(errand, need, formula->terms.items[i]);
        }
        lz_text_add(out, need->negated ? "not " : "");
        lz_write_fact(out, errand->story, &fact);
        return;
    }
    for (uint32_t i = 0; i < errand->sources.count; i++) {
        const lz_errand_source *source = &errand->sources.items[i];
        if (source->formula == formula) {
            lz_bindings bindings;
            for (uint32_t k = 0; k < LZ_VARIABLES_MAX; k++) {
                bindings.values[k] = value_in(errand, need, source->clause->terms[k]);
            }
            lz_write_test(out, errand->story, source->test, &bindings);
            return;
        }
    }
    lz_write_condition(out, errand->story, &errand->want->goal, &errand->bindings);
}

void lz_errand_write_obstacle(const lz_errand *errand, const lz_solution *solution, lz_text *out)
{
    lz_solution_write_obstacle(&errand->task, solution, write_need, errand, out);
}

void lz_errand_destroy(lz_errand **errand)
{
    lz_errand *old = *errand;
    if (old == NULL) {
        return;
    }
    lz_task_free(&old->task);
    LZ_FREE(&old->values);
    LZ_FREE(&old->kinds);
    lz_table_free(&old->objects);
    LZ_FREE(&old->heads);
    LZ_FREE(&old->clauses);
    LZ_FREE(&old->sources);
    free(old);
    *errand = NULL;
}
