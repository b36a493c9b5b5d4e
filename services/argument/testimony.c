#include "argument/testimony.h"

#include "argument/counsel.h"
#include "argument/report.h"
#include "facts/match.h"

#include <string.h>

enum {
    DEEPEST_GAP = 6,
    GAPS_MAX = 12, // Rules that do not apply, in one answer.
};

typedef struct testimony {
    lz_inquiry *inquiry;
    lz_telling telling;
    lz_counsel *counsel;
    lz_question question;
    lz_store accepted; // Its facts, and all that its rules warrant.
    lz_terms sought;   // The claims whose rules have been gone through.
    uint32_t gaps;
} testimony;

static lz_step *tell_fact(const testimony *self, const char *text, lz_step *under)
{
    for (uint32_t i = 0; i < self->question.facts.count; i++) {
        const lz_term *fact = &self->question.facts.items[i];
        if (strcmp(lz_say_fact(self->inquiry, fact), text) == 0) {
            return lz_explain_belief(self->inquiry, fact, under);
        }
    }
    return NULL;
}

static bool is_presumption(const lz_delp_clause *clause)
{
    const char *arrow = strstr(clause->text, " -< ");
    return arrow != NULL && strcmp(arrow, " -< true") == 0;
}

static void tell_rule(const lz_delp_clause *clause, lz_step *step)
{
    const char *arrow = strstr(clause->text, clause->kind == LZ_DELP_STRICT ? " <- " : " -< ");
    if (arrow == NULL) {
        lz_step_extend(step, "%s, as a fact", clause->text);
    } else if (is_presumption(clause)) {
        lz_step_extend(step, "%.*s, by presumption", (int)(arrow - clause->text), clause->text);
    } else {
        lz_step_extend(step, "%.*s, because %s", (int)(arrow - clause->text), clause->text,
                       arrow + strlen(" -< "));
    }
}

static void tell_standing(const lz_delp_node *node, lz_step *step)
{
    static const char *const forces[] = {
        [LZ_DELP_RANKED_LOWER] = "'prefer' ranks it lower",
        [LZ_DELP_LESS_SPECIFIC] = "it is less specific",
        [LZ_DELP_EVEN] = "neither is stronger",
        [LZ_DELP_MORE_SPECIFIC] = "it is more specific",
        [LZ_DELP_RANKED_HIGHER] = "'prefer' ranks it higher",
        [LZ_DELP_REFUTES_ASSUMPTION] = "it shows what was taken to be absent",
    };
    static const char *const standings[] = {
        [LZ_DELP_DEFEATED] = "is defeated",
        [LZ_DELP_BLOCKS_A_BLOCKER] = "does not count, as a tie cannot answer a tie",
        [LZ_DELP_DISCORDANT] = "does not count, as it contradicts its own side",
        [LZ_DELP_CIRCULAR] = "does not count, as it repeats an earlier argument",
    };
    if (node->standing == LZ_DELP_TOO_WEAK) {
        lz_step_extend(step, ". This loses, as %s", forces[node->force]);
    } else if (node->standing != LZ_DELP_UNDEFEATED) {
        lz_step_extend(step, ". This %s", standings[node->standing]);
    } else if (node->point != NULL) {
        lz_step_extend(step, ". This %s, as %s", node->force == LZ_DELP_EVEN ? "blocks it" : "wins",
                       forces[node->force]);
    }
}

static void tell_argument(const testimony *self, const lz_delp_node *node, const char *side,
                          lz_step *under)
{
    const lz_delp_clause *top = node->clauses;
    lz_step *step = lz_step_add(under, "argument", top->span, "%s: ", side);
    lz_step_set_text(step, "claim", node->claim);
    lz_step_set_text(step, "status", lz_delp_standing_name(node->standing));
    tell_rule(top, step);
    tell_standing(node, step);
    for (const lz_delp_clause *clause = top; clause != NULL; clause = clause->next) {
        if (clause->kind == LZ_DELP_FACT && clause->span.source == NULL) {
            tell_fact(self, clause->text, step);
        } else if (clause != top) {
            tell_rule(clause, lz_step_add(step, "rule", clause->span, "%s", ""));
        }
    }
    for (const lz_delp_node *other = node->attackers; other != NULL; other = other->next) {
        if (other->standing != LZ_DELP_CIRCULAR || self->telling == LZ_TELL_ALL) {
            tell_argument(self, other, "Against that", step);
        }
    }
}

static void list_warranted(testimony *self, uint32_t relation)
{
    const lz_predicate *predicate = lz_story_predicate(self->inquiry->story, relation);
    lz_delp_term terms[LZ_ARITY_MAX];
    for (uint32_t i = 0; i < LZ_ARITY_MAX; i++) {
        terms[i] = (lz_delp_term){i, true};
    }
    lz_delp_rows rows = {0};
    lz_delp_list(
        lz_counsel_solver(self->counsel),
        &(lz_delp_literal){lz_relation_predicate(relation), lz_relation_negated(relation), terms},
        &rows);
    for (uint32_t row = 0; row < rows.count; row++) {
        lz_term fact = {relation};
        for (uint32_t i = 0; i < predicate->signature.arity; i++) {
            fact.args[i] = rows.constants.items[row * predicate->signature.arity + i];
        }
        lz_store_add(&self->accepted, &fact, (lz_provenance){0});
    }
    LZ_FREE(&rows.constants);
}

static const lz_rule *rule_at(const testimony *self, uint32_t index)
{
    return &self->inquiry->story->rules.items[self->question.rules.items[index]];
}

static void gather_accepted(testimony *self)
{
    lz_ids heads = {0};
    for (uint32_t i = 0; i < self->question.facts.count; i++) {
        lz_store_add(&self->accepted, &self->question.facts.items[i], (lz_provenance){0});
    }
    for (uint32_t i = 0; i < self->question.rules.count; i++) {
        LZ_PUSH(&heads, rule_at(self, i)->head.head);
    }
    lz_ids_sort_unique(&heads);
    for (uint32_t i = 0; i < heads.count; i++) {
        list_warranted(self, heads.items[i]);
    }
    LZ_FREE(&heads);
}

static bool concludes(const testimony *self, const lz_rule *rule, const lz_term *claim,
                      lz_bindings *bindings)
{
    *bindings = (lz_bindings){{self->question.asker}};
    lz_effect head = {LZ_EFFECT_ADD, rule->head};
    return lz_effects_can_make(&(lz_effects){&head, 1}, &(lz_change){*claim, true}, bindings);
}

static bool has_rules(const testimony *self, const lz_term *claim)
{
    lz_bindings bindings;
    for (uint32_t i = 0; i < self->question.rules.count; i++) {
        if (concludes(self, rule_at(self, i), claim, &bindings)) {
            return true;
        }
    }
    return false;
}

static void tell_verdict(testimony *self, const lz_term *claim, uint32_t depth, lz_step *step);
static void tell_gaps(testimony *self, const lz_term *claim, uint32_t depth, lz_step *under);

// A rule reads a quantity and then compares it, which an author wrote as one test.
static void tell_comparison(const testimony *self, const lz_condition *body, const lz_test *test,
                            const lz_bindings *bindings, lz_step *under)
{
    lz_expression sides[2] = {*test->left, *test->right};
    for (const lz_test *reading = body->tests; reading < test; reading++) {
        if (reading->kind != LZ_TEST_PRESENT ||
            !lz_story_predicate(self->inquiry->story, reading->pattern.head)->is_quantity) {
            continue;
        }
        lz_pattern quantity = reading->pattern;
        lz_operand number = quantity.args[--quantity.count];
        for (int side = 0; side < 2; side++) {
            if (memcmp(&sides[side].operand, &number, sizeof number) == 0) {
                sides[side] = (lz_expression){LZ_EXPRESSION_QUANTITY, .quantity = quantity};
            }
        }
    }
    lz_test whole = {test->kind, .left = &sides[0], .right = &sides[1], .span = test->span};
    lz_explain_lack(self->inquiry, &whole, bindings, under);
}

static void tell_gap(testimony *self, const lz_rule *rule, lz_bindings bindings, uint32_t depth,
                     lz_step *under)
{
    lz_inquiry *inquiry = self->inquiry;
    lz_view view = {inquiry->story->layouts.items, &self->accepted, &self->accepted,
                    &self->accepted};
    if (lz_match_first(&view, &rule->body, &bindings)) {
        return;
    }
    const lz_test *test = lz_match_obstacle(&view, &rule->body, &bindings);
    lz_term head = lz_pattern_fill(&rule->head, &bindings);
    lz_step *step = lz_step_add(under, "rule", rule->span, "The rule for %s does not apply",
                                lz_say_fact(inquiry, &head));
    self->gaps++;
    if (lz_test_is_comparison(test)) {
        tell_comparison(self, &rule->body, test, &bindings, step);
        return;
    }
    lz_term claim = lz_pattern_fill(&test->pattern, &bindings);
    bool is_ground = true;
    for (uint32_t i = 0; i < test->pattern.count; i++) {
        is_ground &= claim.args[i] != LZ_NOTHING;
    }
    if (!has_rules(self, &claim)) {
        lz_explain_lack(inquiry, test, &bindings, step);
        return;
    }
    lz_step_extend(step, ": it takes %s", lz_say_test(inquiry, test, &bindings));
    if (test->kind == LZ_TEST_ABSENT) {
        lz_step_extend(step, ", and %s concludes otherwise", inquiry->who);
        step->reason = LZ_REASON_DEFEATED;
    } else if (is_ground) {
        tell_verdict(self, &claim, depth + 1, step);
    } else {
        tell_gaps(self, &claim, depth + 1, step);
    }
}

// Goes through the rules that could conclude the claim, and says what each lacks.
static void tell_gaps(testimony *self, const lz_term *claim, uint32_t depth, lz_step *under)
{
    for (uint32_t i = 0; i < self->sought.count; i++) {
        if (lz_term_equal(&self->sought.items[i], claim)) {
            return;
        }
    }
    if (self->sought.count == 0) {
        gather_accepted(self);
    }
    LZ_PUSH(&self->sought, *claim);
    for (uint32_t i = 0;
         i < self->question.rules.count && depth < DEEPEST_GAP && self->gaps < GAPS_MAX; i++) {
        lz_bindings bindings;
        if (concludes(self, rule_at(self, i), claim, &bindings)) {
            tell_gap(self, rule_at(self, i), bindings, depth, under);
        }
    }
    if (lz_story_predicate(self->inquiry->story, claim->head)->visibility != LZ_CONCLUDED &&
        !has_rules(self, claim)) {
        lz_test test = lz_test_of_change(&(lz_change){*claim, true});
        lz_explain_lack(self->inquiry, &test, &(lz_bindings){0}, under);
    }
}

typedef struct debate {
    bool has_case;      // Whether there is an argument for the claim.
    bool has_objection; // Whether more than a presumption stands against it.
} debate;

// The arguments against a claim are among the attackers of those for it, if there are any.
static debate tell_tree(const testimony *self, const lz_term *claim, lz_delp_answer answer,
                        lz_step *step)
{
    const char *said = lz_say_fact(self->inquiry, claim);
    lz_delp_tree tree = lz_delp_explain(lz_counsel_solver(self->counsel), &self->inquiry->arena);
    bool wants_winner = self->telling != LZ_TELL_ALL && answer == LZ_DELP_YES;
    debate found = {0};
    for (const lz_delp_node *root = tree.roots; root != NULL; root = root->next) {
        bool is_for = strcmp(root->claim, said) == 0;
        bool stands = root->standing == LZ_DELP_UNDEFEATED;
        if (wants_winner ? is_for && stands && !found.has_case
                         : is_for || !found.has_case || self->telling == LZ_TELL_ALL) {
            tell_argument(self, root, is_for ? "For" : "Against", step);
            found.has_case |= is_for;
        }
        found.has_objection |= !is_for && stands && !is_presumption(root->clauses);
    }
    return found;
}

static void tell_trouble(const testimony *self, lz_delp_answer answer, lz_step *step)
{
    lz_text reason = {0};
    lz_delp_describe(lz_counsel_solver(self->counsel), false, NULL, &reason);
    lz_step_extend(step, ", which cannot be decided: %s", lz_say_text(self->inquiry, &reason));
    if (self->telling == LZ_TELL_WHY_NOT) {
        step->reason =
            answer == LZ_DELP_OVER_BUDGET ? LZ_REASON_OUT_OF_BUDGET : LZ_REASON_UNDECIDED;
    }
}

static void tell_verdict(testimony *self, const lz_term *claim, uint32_t depth, lz_step *step)
{
    self->question.query = *claim;
    lz_delp_answer answer = lz_counsel_hear(self->counsel, &self->question);
    lz_step_set_text(step, "claim", lz_say_fact(self->inquiry, claim));
    lz_step_set_text(step, "verdict",
                     answer == LZ_DELP_YES  ? "yes"
                     : answer == LZ_DELP_NO ? "no"
                                            : "undecided");
    if (answer == LZ_DELP_OVER_BUDGET || answer == LZ_DELP_CONTRADICTORY) {
        tell_trouble(self, answer, step);
        return;
    }
    debate found = tell_tree(self, claim, answer, step);
    lz_step_extend(step, "%s",
                   answer == LZ_DELP_YES  ? ", which is warranted"
                   : !found.has_case      ? ", and there is no argument for that"
                   : answer == LZ_DELP_NO ? ", and the argument for that is defeated"
                                          : ", and the arguments leave that undecided");
    if (answer == LZ_DELP_YES || self->telling != LZ_TELL_WHY_NOT) {
        return;
    }
    if (!found.has_case) {
        tell_gaps(self, claim, depth, step);
    }
    if (found.has_case || found.has_objection || lz_step_reasons(step) == 0 ||
        (answer != LZ_DELP_NO && depth == 0)) {
        step->reason = answer == LZ_DELP_NO ? LZ_REASON_DEFEATED : LZ_REASON_UNDECIDED;
    }
}

void lz_argument_testify(lz_inquiry *inquiry, const lz_delp_rules *rules, lz_mail mail,
                         lz_telling telling, lz_step *step)
{
    testimony self = {
        inquiry, telling, lz_counsel_create(inquiry->story, rules), {lz_object_value(mail.from)}};
    lz_argue request = {0};
    LZ_RECEIVE(&mail, &request);
    lz_read_ids(&mail.body, &self.question.rules);
    lz_read_terms(&mail.body, &self.question.facts);
    tell_verdict(&self, &request.query, 0, step);
    lz_counsel_destroy(&self.counsel);
    LZ_FREE(&self.question.rules);
    LZ_FREE(&self.question.facts);
    LZ_FREE(&self.sought);
    lz_store_free(&self.accepted);
}
