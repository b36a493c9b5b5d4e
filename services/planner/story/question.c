#include "planner/story/question.h"

#include "base/table.h"

static bool is_value(const lz_story *story, lz_value value)
{
    return value == LZ_NOTHING || lz_value_is_number(value) ||
           lz_value_object(value) < story->objects.count;
}

static bool rename_all(lz_plan_question *question, const lz_story *story, lz_value *values,
                       uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!is_value(story, values[i])) {
            return false;
        }
        values[i] = lz_stand_in(&question->stand_ins, story, values[i]);
    }
    return true;
}

static bool rename_crowds(lz_plan_question *question, const lz_story *story)
{
    question->stand_ins.originals.count = 0;
    bool valid = rename_all(question, story, &question->asker, 1) &&
                 rename_all(question, story, question->bindings.values, LZ_VARIABLES_MAX) &&
                 rename_all(question, story, question->objects.items, question->objects.count);
    for (uint32_t i = 0; valid && i < question->facts.count; i++) {
        lz_term *fact = &question->facts.items[i];
        valid = lz_relation_predicate(fact->head) < story->predicates.count &&
                rename_all(question, story, fact->args, LZ_ARITY_MAX);
    }
    if (question->stand_ins.originals.count > 0) {
        lz_terms_sort_unique(&question->facts);
    }
    return valid;
}

static void list_others(lz_plan_question *question, const lz_story *story)
{
    lz_table seen = {0};
    for (uint32_t i = 0; i < question->objects.count; i++) {
        lz_table_put(&seen, question->objects.items[i], 0);
    }
    question->others.count = 0;
    for (uint32_t i = 0; i < question->facts.count; i++) {
        const lz_term *fact = &question->facts.items[i];
        for (uint32_t k = 0; k < lz_story_predicate(story, fact->head)->signature.arity; k++) {
            if (lz_table_get(&seen, fact->args[k]) == LZ_NONE) {
                lz_table_put(&seen, fact->args[k], 0);
                LZ_PUSH(&question->others, fact->args[k]);
            }
        }
    }
    lz_ids_sort_unique(&question->others);
    lz_table_free(&seen);
}

static void write_key(lz_plan_question *question, const lz_story *story)
{
    lz_words *key = &question->key;
    key->count = 0;
    lz_words_put(key, question->want);
    lz_words_put(key, question->asker);
    lz_words_append(key, question->bindings.values, LZ_VARIABLES_MAX);
    lz_words_put_ids(key, &question->objects);
    lz_words_put_ids(key, &question->others);
    const lz_ids *originals = &question->stand_ins.originals;
    lz_words_put(key, originals->count);
    for (uint32_t i = 0; i < originals->count; i++) {
        lz_words_put(key, story->objects.items[lz_value_object(originals->items[i])].kind);
    }
    question->task_words = key->count;
    lz_words_put_terms(key, &question->facts);
}

bool lz_plan_question_read(lz_plan_question *question, const lz_story *story,
                           const lz_plan_request *request, lz_mail *mail)
{
    question->want = request->want;
    question->asker = lz_object_value(mail->from);
    question->bindings = request->bindings;
    lz_read_ids(&mail->body, &question->objects);
    lz_read_terms(&mail->body, &question->facts);
    LZ_PUSH(&question->objects, question->asker);
    if (mail->body.failed || mail->from >= story->objects.count ||
        request->want >= story->wants.count || !rename_crowds(question, story)) {
        return false;
    }
    lz_ids_sort_unique(&question->objects);
    list_others(question, story);
    write_key(question, story);
    return true;
}

void lz_plan_question_free(lz_plan_question *question)
{
    LZ_FREE(&question->objects);
    LZ_FREE(&question->facts);
    LZ_FREE(&question->stand_ins.originals);
    LZ_FREE(&question->key);
    LZ_FREE(&question->others);
}
