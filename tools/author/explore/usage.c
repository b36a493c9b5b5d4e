#include "author/explore/usage.h"

#include "argument/explain.h"
#include "base/hash.h"
#include "facts/match.h"
#include "story/psyche.h"
#include "wire/messages.h"

#include <string.h>

enum {
    QUESTIONS_MAX = 1 << 20 // Past this many, it forgets which it has argued.
};

typedef bool part_test(const lz_part *part, const void *clue);

lz_usage lz_usage_make(const lz_production *production, const lz_parts *parts)
{
    lz_usage self = {production->story, parts,
                     .first_runs = lz_alloc(parts->list.count, sizeof *self.first_runs),
                     .counsel =
                         lz_counsel_create(production->story, production->shared[LZ_ARGUMENT])};
    for (int kind = 0; kind < LZ_PART_KINDS; kind++) {
        for (uint32_t part = parts->starts[kind]; part < parts->starts[kind + 1]; part++) {
            self.first_runs[part] = LZ_NONE;
            LZ_PUSH(&self.unseen[kind], part);
        }
    }
    return self;
}

static void mark(lz_usage *self, lz_part_kind kind, part_test *is_used, const void *clue)
{
    lz_ids *unseen = &self->unseen[kind];
    for (uint32_t i = unseen->count; i-- > 0;) {
        if (is_used(&self->parts->list.items[unseen->items[i]], clue)) {
            self->first_runs[unseen->items[i]] = self->run;
            LZ_REMOVE(unseen, i);
        }
    }
}

static bool has_index(const lz_part *part, const void *index)
{
    return part->index == *(const uint32_t *)index;
}

static bool is_cited(const lz_part *part, const void *text)
{
    return strstr(text, part->citation) != NULL;
}

static bool starts_at(const lz_part *part, const void *clue)
{
    const lz_span *span = clue;
    return part->span.source == span->source && part->span.offset == span->offset;
}

typedef struct remark {
    const lz_psyches *psyches;
    const char *text;
} remark;

// A memory that is never acted on still colours the scenes that lead into it.
static bool is_stirred(const lz_part *part, const void *clue)
{
    const remark *thought = clue;
    const lz_episode *episode = &thought->psyches->episodes.items[part->index];
    bool found = false;
    for (uint32_t i = 0; i + 1 < episode->scene_count; i++) {
        lz_text phrase = {0};
        lz_text_printf(&phrase, "reminded of %s ",
                       lz_symbols_name(&thought->psyches->scene_names, episode->scenes[i]));
        found |= strstr(thought->text, lz_text_string(&phrase)) != NULL;
        LZ_FREE(&phrase);
    }
    return found;
}

static void observe_decision(lz_usage *self, const lz_event *event)
{
    if (event->status == LZ_DECIDER_SUPERTASK || event->status == LZ_DECIDER_ROUTINE) {
        for (lz_reader goals = event->list; goals.left > 0;) {
            uint32_t goal = lz_read(&goals);
            mark(self, event->status == LZ_DECIDER_ROUTINE ? LZ_PART_ROUTINE : LZ_PART_BEHAVIOR,
                 has_index, &goal);
        }
    } else if (event->status == LZ_DECIDER_WANT) {
        mark(self, LZ_PART_WANT, is_cited, event->text);
    } else if (event->status == LZ_DECIDER_REFLEX) {
        mark(self, LZ_PART_REFLEX, is_cited, event->text);
    }
}

void lz_usage_observe(lz_usage *usage, const lz_event *event)
{
    if (event->kind == LZ_EVENT_ACTION && event->status == LZ_STARTED && event->text[0] == '\0') {
        mark(usage, LZ_PART_ACTION, has_index, &event->term.head);
    } else if (event->kind == LZ_EVENT_ENDING) {
        mark(usage, LZ_PART_GENERAL_RULE, has_index, &event->id);
    } else if (event->kind == LZ_EVENT_DECISION) {
        observe_decision(usage, event);
    } else if (event->kind == LZ_EVENT_FEELING) {
        mark(usage, LZ_PART_APPRAISAL, is_cited, event->text);
    } else if (event->kind == LZ_EVENT_THOUGHT && event->id == LZ_DECIDER_MEMORY) {
        mark(usage, LZ_PART_MEMORY, is_stirred, &(remark){usage->story->psyches, event->text});
    }
}

static void mark_arguments(lz_usage *self, const lz_delp_node *node)
{
    for (; node != NULL; node = node->next) {
        for (const lz_delp_clause *clause = node->clauses; clause != NULL; clause = clause->next) {
            mark(self, LZ_PART_RULE, starts_at, &clause->span);
        }
        mark_arguments(self, node->attackers);
    }
}

// A rule is used once it is part of an argument, whether or not that wins.
static void overhear_question(lz_usage *self, lz_mail *mail)
{
    uint64_t hash = lz_hash_bytes(mail->body.next, mail->body.left * sizeof(uint32_t)) + mail->from;
    if (lz_table_get(&self->questions, hash) != LZ_NONE) {
        return;
    }
    if (self->questions.count == QUESTIONS_MAX) {
        lz_table_clear(&self->questions);
    }
    lz_table_put(&self->questions, hash, 0);
    lz_argue request = {0};
    LZ_RECEIVE(mail, &request);
    lz_question question = {lz_object_value(mail->from), request.query};
    lz_read_ids(&mail->body, &question.rules);
    lz_read_terms(&mail->body, &question.facts);
    lz_arena arena = {0};
    lz_counsel_hear(self->counsel, &question);
    mark_arguments(self, lz_delp_explain(lz_counsel_solver(self->counsel), &arena).roots);
    lz_arena_free(&arena);
    LZ_FREE(&question.rules);
    LZ_FREE(&question.facts);
}

void lz_usage_overhear(lz_usage *usage, lz_mail mail)
{
    if (mail.kind == LZ_MAIL_LESSON) {
        lz_teach teach = {0};
        LZ_RECEIVE(&mail, &teach);
        mark(usage, LZ_PART_LESSON, has_index, &teach.lesson);
    } else if (mail.kind == LZ_MAIL_ARGUE && usage->unseen[LZ_PART_RULE].count > 0) {
        overhear_question(usage, &mail);
    }
}

typedef struct survey {
    const lz_story *story;
    const lz_view *truth;
    uint32_t predicate;
    bool is_read;
} survey;

static void note_reading(void *context, const lz_pattern *pattern)
{
    survey *self = context;
    self->is_read |= lz_relation_predicate(pattern->head) == self->predicate;
}

static bool holds(const lz_part *part, const void *clue)
{
    survey self = *(const survey *)clue;
    const lz_general_rule *rule = &self.story->general_rules.items[part->index];
    lz_condition_visit(&rule->condition, note_reading, &self);
    return rule->ending == NULL && self.is_read &&
           lz_match_first(self.truth, &rule->condition, &(lz_bindings){0});
}

void lz_usage_survey(lz_usage *usage, const lz_view *truth, uint32_t predicate)
{
    mark(usage, LZ_PART_GENERAL_RULE, holds,
         &(survey){usage->story, truth, predicate, predicate == LZ_NONE});
}

void lz_usage_free(lz_usage *usage)
{
    for (int kind = 0; kind < LZ_PART_KINDS; kind++) {
        LZ_FREE(&usage->unseen[kind]);
    }
    free(usage->first_runs);
    lz_counsel_destroy(&usage->counsel);
    lz_table_free(&usage->questions);
}
