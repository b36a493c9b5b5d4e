// Literals, derivations and the one-line reason for an answer, as text.
#include "argument/search.h"

#include <inttypes.h>

enum {
    MOST_STEPS = 6, // Rules told of one argument.
    MOST_CLASHING_STEPS = 16,
};

typedef struct teller {
    lz_delp_solver *solver;
    lz_delp_place_writer *write_place;
    uint32_t most_steps;
    lz_text *out;
} teller;

static void write_literal(const lz_delp_case *given, uint32_t predicate, uint32_t known,
                          const uint32_t *constants, lz_text *out)
{
    const lz_delp_constants *writer = &given->constants;
    if (writer->write_literal != NULL) {
        writer->write_literal(writer->context, predicate / 2, predicate % 2, known, constants, out);
        return;
    }
    const delp_predicate *named = &given->rules->predicates.items[predicate];
    lz_text_add(out, predicate % 2 == 1 ? "~" : "");
    lz_text_add(out, named->name);
    for (uint32_t i = 0; i < named->arity; i++) {
        lz_text_add(out, i == 0 ? "(" : ", ");
        if (known >> i & 1) {
            writer->write(writer->context, constants[i], out);
        } else {
            lz_text_add(out, "_");
        }
    }
    lz_text_add(out, named->arity > 0 ? ")" : "");
}

void lz_delp_write_literal(const lz_delp_solver *solver, uint32_t predicate, bool negated,
                           const uint32_t *constants, lz_text *out)
{
    write_literal(&solver->premises.given, lz_delp_signed(predicate, negated), UINT32_MAX,
                  constants, out);
}

void lz_delp_write_atom(const lz_delp_solver *solver, const delp_atom *atom, lz_text *out)
{
    write_literal(&solver->premises.given, atom->predicate, atom->known, atom->constants, out);
}

void lz_delp_write_body(const lz_delp_solver *solver, const delp_instance *rule,
                        const char *separator, lz_text *out)
{
    for (uint32_t i = 0; i < rule->body_count + rule->assumption_count; i++) {
        lz_text_add(out, i > 0 ? separator : "");
        lz_text_add(out, i >= rule->body_count ? "not " : "");
        lz_delp_write_atom(solver, rule->atoms[i], out);
    }
}

// Fires the rules one by one, so that no atom's reason depends on the atom itself. An argument
// was checked within the budget, so this needs none.
static void derive_in_order(delp_search *search, const delp_support *support)
{
    int64_t steps_left = search->steps_left;
    search->steps_left = INT64_MAX;
    lz_delp_closure_start(search);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < support->count; i++) {
            delp_instance *rule = support->rules[i];
            if (!lz_delp_holds(search, rule->head) && lz_delp_body_holds(search, rule)) {
                lz_delp_closure_add(search, rule->head, rule);
                lz_delp_closure_settle(search);
                changed = true;
            }
        }
    }
    search->steps_left = steps_left;
}

const delp_atoms *lz_delp_unfold(delp_search *search, delp_atom *const *conclusions, uint32_t count,
                                 const delp_argument *argument)
{
    if (argument != NULL) {
        derive_in_order(search, &argument->support);
    }
    delp_atoms *walk = &search->buffers->walk;
    uint64_t stamp = ++search->stamp;
    walk->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        lz_delp_visit(walk, conclusions[i], stamp);
    }
    for (uint32_t i = 0; i < walk->count; i++) {
        const delp_instance *rule = lz_delp_reason_for(walk->items[i]);
        for (uint32_t j = 0; rule != NULL && j < rule->body_count; j++) {
            lz_delp_visit(walk, rule->atoms[j], stamp);
        }
    }
    return walk;
}

static void add_place(const teller *tell, const delp_instance *rule)
{
    if (tell->write_place != NULL && rule != NULL && rule->rule->span.source != NULL) {
        lz_text_add(tell->out, " (");
        tell->write_place(tell->out, rule->rule->span);
        lz_text_add(tell->out, ")");
    }
}

static void tell_step(const teller *tell, const delp_atom *atom, bool is_named)
{
    const delp_instance *rule = lz_delp_reason_for(atom);
    if (is_named) {
        lz_delp_write_atom(tell->solver, atom, tell->out);
        lz_text_add(tell->out, " ");
    }
    if (lz_delp_has_body(rule)) {
        lz_text_add(tell->out, "because ");
        lz_delp_write_body(tell->solver, rule, " and ", tell->out);
    } else {
        lz_text_add(tell->out, atom->strict ? "as a fact" : "by presumption");
    }
    add_place(tell, rule);
}

// The facts are named by the rules that use them, and get no step of their own.
static void tell_argument(const teller *tell, delp_atom *conclusion, const delp_argument *argument,
                          bool is_named)
{
    const delp_atoms *atoms = lz_delp_unfold(&tell->solver->search, &conclusion, 1, argument);
    tell_step(tell, conclusion, is_named);
    uint32_t told = 1;
    for (uint32_t i = 1; i < atoms->count; i++) {
        const delp_atom *atom = atoms->items[i];
        if (atom->strict && !lz_delp_has_body(lz_delp_reason_for(atom))) {
            continue;
        }
        if (told++ == tell->most_steps) {
            lz_text_add(tell->out, tell->most_steps > 1 ? ", and so on" : "");
            return;
        }
        lz_text_add(tell->out, ", ");
        tell_step(tell, atom, true);
    }
}

static void tell_named(const teller *tell, const char *before, const delp_argument *argument)
{
    lz_text_add(tell->out, before);
    tell_argument(tell, argument->conclusion, argument, true);
}

static void tell_defeat(const teller *tell, const delp_exchange *exchange)
{
    tell_named(tell, exchange->force == LZ_DELP_EVEN ? "is blocked by " : "is defeated by ",
               exchange->winner);
}

// Where a second argument for the same claim saves the first, the second is the real reason.
static void tell_warrant(const teller *tell, uint32_t side, bool is_named)
{
    delp_atom *claim = tell->solver->sides[side];
    const delp_verdict *verdict = &tell->solver->verdicts[side];
    const delp_exchange *objection = &verdict->exchange;
    bool is_saved = objection->loser != NULL && objection->winner->conclusion == claim;
    tell_argument(tell, claim, is_saved ? objection->winner : verdict->argument, is_named);
    if (objection->loser != NULL) {
        tell_named(tell, ", despite ", objection->loser);
    }
    if (objection->loser != NULL && !is_saved) {
        lz_text_add(tell->out, ", which ");
        tell_defeat(tell, objection);
    }
}

static void tell_undecided(const teller *tell)
{
    const lz_delp_solver *solver = tell->solver;
    const delp_verdict *verdict = &solver->verdicts[solver->verdicts[0].exchange.loser == NULL];
    if (verdict->exchange.loser == NULL) {
        bool derivable = solver->sides[0]->derivable || solver->sides[1]->derivable;
        lz_text_add(tell->out,
                    derivable ? "no consistent argument either way" : "no argument either way");
        return;
    }
    tell_named(tell, "", verdict->exchange.loser);
    lz_text_add(tell->out, ", but it ");
    tell_defeat(tell, &verdict->exchange);
}

void lz_delp_describe(lz_delp_solver *solver, bool brief, lz_delp_place_writer *write_place,
                      lz_text *out)
{
    teller tell = {solver, write_place, brief ? 1 : MOST_STEPS, out};
    switch (solver->answer) {
    case LZ_DELP_YES:
    case LZ_DELP_NO:
        tell_warrant(&tell, solver->answer == LZ_DELP_NO, !brief);
        break;
    case LZ_DELP_UNDECIDED:
        tell_undecided(&tell);
        break;
    case LZ_DELP_UNKNOWN:
        lz_text_add(out, "no fact or rule mentions that name with that many arguments");
        break;
    case LZ_DELP_OVER_BUDGET:
        lz_text_printf(out, "the search ran past its budget of %" PRIu64 " steps",
                       solver->premises.given.budget);
        break;
    case LZ_DELP_CONTRADICTORY:
        tell.most_steps = MOST_CLASHING_STEPS;
        lz_text_add(out, "facts and strict rules clash: ");
        tell_argument(&tell, solver->sides[0], NULL, true);
        lz_text_add(out, "; yet ");
        tell_argument(&tell, solver->sides[1], NULL, true);
        break;
    }
}
