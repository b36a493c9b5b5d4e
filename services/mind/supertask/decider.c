// A supertask: argues its assumptions whenever a belief that they can reach changes, and runs the
// behaviours that the verdicts allow. Verdicts come back within the tick that asked for them.
#include "mind/decider.h"

#include "mind/evidence.h"
#include "mind/handling.h"
#include "mind/supertask/pursuit.h"
#include "mind/supertask/selection.h"
#include "story/writing.h"

enum {
    CROWD_IN_AN_ARGUMENT = 64
};

lz_term lz_pursuit_fill(const lz_thought *thought, const lz_pattern *pattern)
{
    lz_bindings bindings = lz_thought_self(thought);
    lz_term call = lz_pattern_fill(&thought->character->role->pursues, &bindings);
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        bindings.values[i + 1] = call.args[i];
    }
    return lz_pattern_fill(pattern, &bindings);
}

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    (void)story;
    for (uint32_t c = 0; c < role->callings.count; c++) {
        const lz_calling *calling = &role->callings.items[c];
        for (uint32_t i = 0; i < calling->reach.count; i++) {
            const lz_ids *predicates = &calling->reach.items[i].predicates;
            lz_words_append(watched, predicates->items, predicates->count);
        }
    }
    return role->pursues.head != LZ_NONE;
}

static bool holds_rule(const lz_thought *thought, uint32_t rule)
{
    uint32_t set = thought->story->rules.items[rule].rule_set;
    lz_term holding = {lz_relation(LZ_PREDICATE_RULES, false), {lz_number_value(set)}};
    return set == LZ_NONE || lz_store_has(thought->view.own, &holding);
}

void lz_pursuit_ask(lz_thought *thought, uint32_t assumption)
{
    const lz_reach *reach = &thought->character->role->assumption_reach.items[assumption];
    lz_argue request = {
        assumption,
        lz_pursuit_fill(thought, &lz_thought_supertask(thought)->assumptions.items[assumption])};
    lz_evidence evidence = {0};
    lz_evidence_gather(&evidence, thought, &reach->predicates, CROWD_IN_AN_ARGUMENT);
    lz_evidence_add_zeros(&evidence, thought, &reach->predicates);
    lz_ids rules = {0};
    for (uint32_t i = 0; i < reach->rules.count; i++) {
        if (holds_rule(thought, reach->rules.items[i])) {
            LZ_PUSH(&rules, reach->rules.items[i]);
        }
    }
    lz_words *body = lz_mail_begin(thought->outbox, LZ_MAIL_ARGUE, LZ_NONE, thought->character->id);
    lz_words_put_record(body, &request, sizeof request);
    lz_words_put_ids(body, &rules);
    lz_words_put_terms(body, &evidence.facts);
    lz_mail_end(thought->outbox);
    LZ_FREE(&rules);
    lz_evidence_free(&evidence);
}

static void take_verdict(lz_thought *thought, lz_pursuit *self, lz_mail *mail)
{
    static const char *const opinions[] = {"undecided", "yes", "no"};
    lz_verdict verdict;
    LZ_RECEIVE(mail, &verdict);
    if (verdict.ticket >= thought->character->role->assumption_reach.count) {
        return; // It was asked for a supertask that has been replaced.
    }
    const char *reason = lz_read_bytes(&mail->body, NULL);
    uint32_t bit = 1U << verdict.ticket;
    uint32_t yes = (self->yes & ~bit) | (verdict.opinion == LZ_OPINION_YES ? bit : 0);
    uint32_t no = (self->no & ~bit) | (verdict.opinion == LZ_OPINION_NO ? bit : 0);
    bool is_news = (self->answered & bit) == 0 || yes != self->yes || no != self->no;
    self->answered |= bit;
    self->yes = yes;
    self->no = no;
    if (!is_news && !verdict.troubled) {
        return;
    }
    uint32_t start = self->news.count;
    lz_term query =
        lz_pursuit_fill(thought, &lz_thought_supertask(thought)->assumptions.items[verdict.ticket]);
    lz_write_fact(&self->news, thought->story, &query);
    lz_text_printf(&self->news, ": %s, %s", opinions[verdict.opinion], reason);
    if (verdict.troubled) {
        lz_event_warn(thought->outbox, thought->character->id, "%s",
                      lz_text_string(&self->news) + start);
    }
    lz_text_add(&self->news, "\n");
}

static void take_supertask(lz_thought *thought, lz_pursuit *self, lz_term call)
{
    lz_pattern pattern = {call.head};
    for (; pattern.count < LZ_ARITY_MAX && call.args[pattern.count] != LZ_NOTHING;
         pattern.count++) {
        pattern.args[pattern.count] = (lz_operand){LZ_OPERAND_CONSTANT, call.args[pattern.count]};
    }
    lz_role *role = lz_handling_role(thought->character);
    lz_role_pursue(role, &pattern);
    LZ_FREE(&self->choices);
    LZ_FREE(&self->news);
    *self = (lz_pursuit){0};
    for (uint32_t i = 0; i < role->assumption_reach.count; i++) {
        lz_thought_notice(thought, role->assumption_reach.items[i].predicates.items[0]);
    }
    if (call.head == LZ_NONE) {
        lz_thought_report(thought, LZ_DECIDER_SUPERTASK, &(lz_ids){0}, &self->news);
        LZ_FREE(&self->news);
    }
}

static void receive(lz_thought *thought, void *state, lz_mail *mail)
{
    lz_pursuit *self = state;
    if (mail->kind == LZ_MAIL_VERDICT) {
        take_verdict(thought, self, mail);
    } else if (mail->kind == LZ_MAIL_PURSUE) {
        take_supertask(thought, self, lz_read_term(&mail->body));
    } else {
        lz_read_ids(&mail->body, &lz_handling_role(thought->character)->persona);
        lz_text_add(&self->news, self->has_chosen ? "its persona has changed\n" : "");
    }
}

static void explain_selection(const lz_thought *thought, lz_selection selection, lz_text *reasons)
{
    const lz_supertask *supertask = lz_thought_supertask(thought);
    if (selection.doubtful) {
        lz_text_add(reasons,
                    "no behaviour has all its assumptions warranted, so undecided ones count\n");
    }
    for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
        const lz_behavior *behavior = &supertask->behaviors.items[i];
        if (((selection.candidates & ~selection.chosen) >> i & 1) != 0) {
            const lz_behavior *rival =
                &supertask->behaviors
                     .items[__builtin_ctz(behavior->incompatible & selection.chosen)];
            const lz_goal *goals = thought->story->goals.items;
            lz_text_printf(reasons, "%s is left out, as it is incompatible with %s\n",
                           goals[behavior->goal.head].signature.name,
                           goals[rival->goal.head].signature.name);
        }
    }
}

static lz_choice choice_for(lz_thought *thought, const lz_pursuit *self, uint32_t behavior)
{
    for (uint32_t i = 0; i < self->choices.count; i++) {
        if (self->choices.items[i].behavior == behavior) {
            return self->choices.items[i];
        }
    }
    return (lz_choice){behavior, lz_thought_number(thought)};
}

static void choose(lz_thought *thought, lz_pursuit *self)
{
    const lz_supertask *supertask = lz_thought_supertask(thought);
    uint32_t order[LZ_BEHAVIORS_MAX];
    lz_persona_order(supertask, &thought->character->role->persona, order);
    lz_selection selection = lz_select(supertask, order, self->yes, self->no);
    uint32_t before = 0;
    for (uint32_t i = 0; i < self->choices.count; i++) {
        before |= 1U << self->choices.items[i].behavior;
    }
    if (self->has_chosen && selection.chosen == before) {
        return;
    }
    lz_choice chosen[LZ_BEHAVIORS_MAX];
    uint32_t goals[LZ_BEHAVIORS_MAX];
    uint32_t count = 0;
    for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
        if ((selection.chosen >> order[i] & 1) != 0) {
            goals[count] = supertask->behaviors.items[order[i]].goal.head;
            chosen[count++] = choice_for(thought, self, order[i]);
        }
    }
    self->choices.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        LZ_PUSH(&self->choices, chosen[i]);
    }
    self->has_chosen = true;
    explain_selection(thought, selection, &self->news);
    lz_thought_report(thought, LZ_DECIDER_SUPERTASK, &(lz_ids){goals, count}, &self->news);
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    lz_pursuit *self = state;
    if (thought->character->role->pursues.head == LZ_NONE) {
        return;
    }
    const lz_supertask *supertask = lz_thought_supertask(thought);
    for (uint32_t i = 0; i < supertask->assumptions.count; i++) {
        if (lz_thought_noticed(thought,
                               &thought->character->role->assumption_reach.items[i].predicates)) {
            lz_pursuit_ask(thought, i);
        }
    }
    if (self->news.count > 0 || (!self->has_chosen && supertask->assumptions.count == 0)) {
        choose(thought, self);
        LZ_FREE(&self->news);
    }
    for (uint32_t i = 0; i < self->choices.count; i++) {
        const lz_choice *each = &self->choices.items[i];
        const lz_behavior *behavior = &supertask->behaviors.items[each->behavior];
        if (!each->finished) {
            LZ_PUSH(proposals,
                    (lz_proposal){LZ_DECIDER_SUPERTASK, each->key, LZ_RANK_AIM, behavior->resources,
                                  lz_pursuit_fill(thought, &behavior->goal)});
        }
    }
}

static void ended(lz_thought *thought, void *state, uint32_t key, lz_status status)
{
    (void)thought;
    (void)status;
    lz_pursuit *self = state;
    for (uint32_t i = 0; i < self->choices.count; i++) {
        self->choices.items[i].finished |= self->choices.items[i].key == key;
    }
}

static void snapshot(const void *state, lz_words *words)
{
    const lz_pursuit *self = state;
    lz_words_append(words, (uint32_t[]){self->answered, self->yes, self->no, self->has_chosen}, 4);
    LZ_PUT_RECORDS(words, &self->choices);
    lz_words_put_bytes(words, self->news.count > 0 ? self->news.items : "", self->news.count);
}

static void restore(void *state, lz_reader *reader)
{
    lz_pursuit *self = state;
    self->answered = lz_read(reader);
    self->yes = lz_read(reader);
    self->no = lz_read(reader);
    self->has_chosen = lz_read(reader) != 0;
    LZ_READ_RECORDS(reader, &self->choices);
    lz_text_add(&self->news, lz_read_bytes(reader, NULL));
}

static void release(void *state)
{
    lz_pursuit *self = state;
    LZ_FREE(&self->choices);
    LZ_FREE(&self->news);
}

const lz_decider lz_supertask_decider = {
    .state_size = sizeof(lz_pursuit),
    .serves = serves,
    .receive = receive,
    .letters = LZ_LETTER(LZ_MAIL_VERDICT) | LZ_LETTER(LZ_MAIL_PURSUE) | LZ_LETTER(LZ_MAIL_PERSONA),
    .think = think,
    .ended = ended,
    .snapshot = snapshot,
    .restore = restore,
    .release = release,
    .is_on_demand = true,
};
