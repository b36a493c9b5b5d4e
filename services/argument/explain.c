// Dialectical trees and clashes, copied out of a search for people to read.
#include "argument/search.h"

#include <inttypes.h>

enum {
    MOST_NODES = 1000,
    DEEPEST_NODE = 100,
    MOST_CLAUSES = 100000, // In a whole tree.
    STEPS_PER_CLAUSE = 256,
    MOST_CLASHING = 40, // Clauses in a message.
};

typedef struct explainer {
    lz_delp_solver *solver;
    lz_arena *arena;
    lz_text text;
    uint32_t nodes;
    uint32_t clauses;
    bool truncated;
} explainer;

static const char *keep_text(explainer *writer)
{
    const char *kept = lz_arena_string(writer->arena, writer->text.items, writer->text.count);
    writer->text.count = 0;
    return kept;
}

static const char *name_of(explainer *writer, const char *prefix, const delp_atom *atom)
{
    lz_text_add(&writer->text, prefix);
    lz_delp_write_atom(writer->solver, atom, &writer->text);
    return keep_text(writer);
}

static lz_delp_clause *clause_for(explainer *writer, const delp_atom *atom)
{
    const delp_instance *rule = lz_delp_reason_for(atom);
    lz_delp_clause *clause = LZ_NEW(writer->arena, lz_delp_clause, 1);
    lz_delp_write_atom(writer->solver, atom, &writer->text);
    if (rule == NULL) {
        clause->span = atom->fact->span;
    } else {
        clause->span = rule->rule->span;
        clause->label = writer->solver->search.rules->labels.items[rule->rule->label].name;
    }
    if (rule != NULL && (rule->defeasible || lz_delp_has_body(rule))) {
        clause->kind = rule->defeasible ? LZ_DELP_DEFEASIBLE : LZ_DELP_STRICT;
        lz_text_add(&writer->text, rule->defeasible ? " -< " : " <- ");
        lz_text_add(&writer->text, lz_delp_has_body(rule) ? "" : "true");
        lz_delp_write_body(writer->solver, rule, ", ", &writer->text);
    }
    clause->text = keep_text(writer);
    return clause;
}

static lz_delp_clause *clauses_for(explainer *writer, const delp_atoms *atoms)
{
    lz_delp_clause *first = NULL;
    for (uint32_t i = atoms->count; i-- > 0;) {
        lz_delp_clause *clause = clause_for(writer, atoms->items[i]);
        clause->next = first;
        first = clause;
    }
    writer->clauses += atoms->count;
    writer->solver->steps += (uint64_t)atoms->count * STEPS_PER_CLAUSE;
    return first;
}

static lz_delp_node *node_for(explainer *writer, delp_atom *claim, const delp_argument *argument)
{
    lz_delp_node *node = LZ_NEW(writer->arena, lz_delp_node, 1);
    node->claim = name_of(writer, "", claim);
    node->clauses =
        clauses_for(writer, lz_delp_unfold(&writer->solver->search, &claim, 1, argument));
    writer->nodes++;
    return node;
}

static lz_delp_node *explain_line(explainer *writer, const delp_line *line,
                                  lz_delp_standing standing);

static lz_delp_node *explain_attackers(explainer *writer, const delp_line *line)
{
    delp_search *search = &writer->solver->search;
    lz_delp_node *first = NULL;
    lz_delp_node **end = &first;
    for (const delp_threat *threat = lz_delp_threats(search, line->argument); threat != NULL;
         threat = threat->next) {
        delp_argument *attacker = NULL;
        while ((attacker = lz_delp_next_argument(search, threat->rival, attacker)) != NULL) {
            delp_line longer;
            lz_delp_standing standing = lz_delp_extend(search, line, threat, attacker, &longer);
            *end = explain_line(writer, &longer, standing);
            if (*end == NULL) {
                return first;
            }
            end = &(*end)->next;
        }
    }
    return first;
}

// Returns NULL if there is no room or budget left for it.
static lz_delp_node *explain_line(explainer *writer, const delp_line *line,
                                  lz_delp_standing standing)
{
    delp_search *search = &writer->solver->search;
    bool fits =
        writer->nodes < MOST_NODES && writer->clauses < MOST_CLAUSES && line->depth <= DEEPEST_NODE;
    bool acceptable = standing == LZ_DELP_UNDEFEATED;
    delp_line reply;
    if (fits && acceptable && lz_delp_is_defeated(search, line, &reply)) {
        standing = LZ_DELP_DEFEATED;
    }
    if (!fits || lz_delp_exhausted(search)) {
        writer->truncated = true;
        return NULL;
    }
    lz_delp_node *node = node_for(writer, line->argument->conclusion, line->argument);
    node->standing = standing;
    if (line->depth > 0 && standing != LZ_DELP_CIRCULAR) {
        const delp_argument *attacked = line->attack.attacked;
        node->force = line->attack.force;
        node->point = attacked != NULL ? name_of(writer, "", attacked->conclusion)
                                       : name_of(writer, "not ", line->argument->conclusion);
    }
    node->attackers = acceptable ? explain_attackers(writer, line) : NULL;
    return node;
}

// Appends a root for each argument for the atom, and returns the new end of the list.
static lz_delp_node **explain_atom(explainer *writer, delp_atom *atom, lz_delp_node **end)
{
    if (atom != NULL && atom->strict) {
        *end = node_for(writer, atom, NULL);
        return &(*end)->next;
    }
    delp_line root = {0};
    while (atom != NULL &&
           (root.argument = lz_delp_next_argument(&writer->solver->search, atom, root.argument)) &&
           (*end = explain_line(writer, &root, LZ_DELP_UNDEFEATED)) != NULL) {
        end = &(*end)->next;
    }
    return end;
}

lz_delp_tree lz_delp_explain(lz_delp_solver *solver, lz_arena *arena)
{
    lz_delp_tree tree = {0};
    if (solver->answer > LZ_DELP_NO) {
        return tree;
    }
    explainer writer = {.solver = solver, .arena = arena};
    delp_search *search = &solver->search;
    delp_atom *query = solver->sides[0];
    search->steps_left = lz_delp_allowance(solver);
    lz_delp_node **end = explain_atom(&writer, query, &tree.roots);
    writer.nodes = 0; // The other side has as much room.
    writer.clauses = 0;
    delp_atom *complement =
        lz_delp_ground(search, query->predicate ^ 1, query->known, query->constants);
    explain_atom(&writer, lz_delp_exhausted(search) ? NULL : complement, end);
    solver->steps += (uint64_t)lz_delp_allowance(solver) - (uint64_t)search->steps_left;
    tree.truncated = writer.truncated || lz_delp_exhausted(search);
    LZ_FREE(&writer.text);
    return tree;
}

lz_delp_clause *lz_delp_clash(lz_delp_solver *solver, lz_arena *arena)
{
    explainer writer = {.solver = solver, .arena = arena};
    lz_delp_clause *clauses =
        clauses_for(&writer, lz_delp_unfold(&solver->search, solver->sides, 2, NULL));
    LZ_FREE(&writer.text);
    return clauses;
}

void lz_delp_report_clash(lz_delp_solver *solver, lz_diags *diags)
{
    lz_arena arena = {0};
    lz_text message = {0};
    const lz_delp_clause *clause = lz_delp_clash(solver, &arena);
    lz_span span = clause->span;
    lz_text_add(&message, "the facts and strict rules derive both ");
    lz_delp_write_atom(solver, solver->sides[0], &message);
    lz_text_add(&message, " and ");
    lz_delp_write_atom(solver, solver->sides[1], &message);
    lz_text_add(&message, "; remove one of these, or make it defeasible with '-<':");
    for (uint32_t i = 0; clause != NULL && i < MOST_CLASHING; i++, clause = clause->next) {
        lz_text_printf(&message, "\n    %s", clause->text);
        if (clause->span.source != NULL) {
            lz_text_printf(&message, "  (%s:%" PRIu32 ")", clause->span.source->label,
                           lz_span_line(clause->span));
        }
    }
    lz_diags_error(diags, span, "%s%s", lz_text_string(&message),
                   clause != NULL ? "\n    and more" : "");
    LZ_FREE(&message);
    lz_arena_free(&arena);
}
