#include "argument/counsel.h"

#include "argument/explain.h"
#include "argument/story_rules.h"
#include "story/stand_ins.h"
#include "story/writing.h"

typedef struct advice {
    lz_delp_answer answer;
    const char *reason; // With stand-ins.
} advice;

struct lz_counsel {
    const lz_story *story;
    const lz_delp_rules *rules;
    lz_delp_solver *solver;
    uint64_t solved;
    lz_symbols questions;
    LZ_ARRAY(advice) answers; // By question. The reasons live in the questions' arena.
    size_t bytes;
    // The rest is kept between questions only for its memory.
    lz_stand_ins stand_ins;
    lz_words key;
    lz_words enabled;
    LZ_ARRAY(lz_delp_fact) facts;
    lz_text reason;
};

lz_counsel *lz_counsel_create(const lz_story *story, const lz_delp_rules *rules)
{
    lz_counsel *counsel = lz_alloc(1, sizeof *counsel);
    *counsel = (lz_counsel){story, rules, lz_delp_solver_create()};
    return counsel;
}

void lz_counsel_destroy(lz_counsel **counsel)
{
    lz_counsel *old = *counsel;
    if (old == NULL) {
        return;
    }
    lz_delp_solver_destroy(&old->solver);
    lz_symbols_free(&old->questions);
    LZ_FREE(&old->answers);
    LZ_FREE(&old->stand_ins.originals);
    LZ_FREE(&old->key);
    LZ_FREE(&old->enabled);
    LZ_FREE(&old->facts);
    LZ_FREE(&old->reason);
    free(old);
    *counsel = NULL;
}

static void rename_crowd(lz_counsel *counsel, lz_question *question)
{
    lz_stand_ins *stand_ins = &counsel->stand_ins;
    stand_ins->originals.count = 0;
    question->asker = lz_stand_in(stand_ins, counsel->story, question->asker);
    lz_stand_in_term(stand_ins, counsel->story, &question->query);
    for (uint32_t i = 0; i < question->facts.count; i++) {
        lz_stand_in_term(stand_ins, counsel->story, &question->facts.items[i]);
    }
    // Where the asker stood among the others must not tell two questions apart.
    if (stand_ins->originals.count > 1) {
        lz_terms_sort_unique(&question->facts);
    }
}

static void load(lz_counsel *counsel, const lz_question *question)
{
    counsel->enabled.count = 0;
    LZ_RESIZE(&counsel->enabled, counsel->story->rules.count / 32 + 1);
    for (uint32_t i = 0; i < question->rules.count; i++) {
        counsel->enabled.items[question->rules.items[i] / 32] |= 1U
                                                                 << question->rules.items[i] % 32;
    }
    counsel->facts.count = 0;
    for (uint32_t i = 0; i < question->facts.count; i++) {
        const lz_term *fact = &question->facts.items[i];
        LZ_PUSH(&counsel->facts, (lz_delp_fact){lz_relation_predicate(fact->head),
                                                lz_relation_negated(fact->head), fact->args});
    }
    lz_delp_case given = {.rules = counsel->rules,
                          .enabled = counsel->enabled.items,
                          .facts = counsel->facts.items,
                          .fact_count = counsel->facts.count,
                          .constants = lz_delp_story_constants(counsel->story),
                          .budget = LZ_COUNSEL_BUDGET,
                          .self = question->asker};
    lz_delp_load(counsel->solver, &given);
}

lz_delp_answer lz_counsel_hear(lz_counsel *counsel, const lz_question *question)
{
    lz_delp_term terms[LZ_ARITY_MAX];
    for (uint32_t i = 0; i < LZ_ARITY_MAX; i++) {
        terms[i] = (lz_delp_term){question->query.args[i], false};
    }
    lz_delp_literal query = {lz_relation_predicate(question->query.head),
                             lz_relation_negated(question->query.head), terms};
    load(counsel, question);
    return lz_delp_ask(counsel->solver, &query);
}

lz_delp_solver *lz_counsel_solver(const lz_counsel *counsel)
{
    return counsel->solver;
}

static advice solve(lz_counsel *counsel, const lz_question *question)
{
    lz_delp_answer answer = lz_counsel_hear(counsel, question);
    lz_text *reason = &counsel->reason;
    reason->count = 0;
    lz_delp_describe(counsel->solver, true, lz_write_place, reason);
    counsel->solved++;
    counsel->bytes += counsel->key.count * sizeof *counsel->key.items + reason->count;
    return (advice){answer,
                    lz_arena_string(&counsel->questions.arena, reason->items, reason->count)};
}

void lz_counsel_forget(lz_counsel *counsel)
{
    lz_symbols_clear(&counsel->questions);
    counsel->answers.count = 0;
    counsel->bytes = 0;
}

lz_delp_answer lz_counsel_ask(lz_counsel *counsel, lz_question *question, lz_text *reason)
{
    if (counsel->bytes > LZ_COUNSEL_MEMORY) {
        lz_counsel_forget(counsel);
    }
    rename_crowd(counsel, question);
    lz_words *key = &counsel->key;
    key->count = 0;
    lz_words_put(key, question->asker);
    lz_words_put_term(key, &question->query);
    lz_words_put_ids(key, &question->rules);
    lz_words_put_terms(key, &question->facts);
    lz_symbol id =
        lz_symbols_intern(&counsel->questions, key->items, key->count * sizeof *key->items);
    if (id == counsel->answers.count) {
        advice fresh = solve(counsel, question);
        LZ_PUSH(&counsel->answers, fresh);
    }
    lz_stand_ins_name(&counsel->stand_ins, counsel->story, counsel->answers.items[id].reason,
                      reason);
    return counsel->answers.items[id].answer;
}

uint64_t lz_counsel_solved(const lz_counsel *counsel)
{
    return counsel->solved;
}
