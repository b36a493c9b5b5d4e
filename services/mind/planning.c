#include "mind/planning.h"

#include "mind/evidence.h"

// A plan is made over the named objects and this many members of crowds, the character included.
enum {
    CROWD_IN_A_PLAN = 8
};

static void drop_the_absent(const lz_standings *standings, lz_ids *objects)
{
    for (uint32_t i = standings != NULL && standings->count > 0 ? objects->count : 0; i-- > 0;) {
        if (lz_is_absent(standings, lz_value_object(objects->items[i]))) {
            LZ_REMOVE(objects, i);
        }
    }
}

uint32_t lz_planning_ask(lz_thought *thought, uint32_t want, const lz_bindings *bindings,
                         const lz_ids *reach)
{
    const lz_story *story = thought->story;
    lz_evidence evidence = {0};
    for (uint32_t i = 0; i < LZ_VARIABLES_MAX; i++) {
        lz_evidence_about(&evidence, story, bindings->values[i]);
    }
    lz_ids predicates = {0};
    for (uint32_t i = 0; i < reach->count; i++) {
        if (story->predicates.items[reach->items[i]].kind == LZ_NONE) {
            LZ_PUSH(&predicates, reach->items[i]);
        }
    }
    lz_evidence_gather(&evidence, thought, &predicates, CROWD_IN_A_PLAN);
    lz_ids *objects = &evidence.crowd;
    for (uint32_t object = 0; object < story->named_objects; object++) {
        LZ_PUSH(objects, lz_object_value(object));
    }
    lz_ids_sort_unique(objects);
    drop_the_absent(thought->view.standings, objects);

    lz_plan_request request = {lz_thought_number(thought), want, *bindings};
    lz_words *body =
        lz_mail_begin(thought->outbox, LZ_MAIL_PLAN_REQUEST, LZ_NONE, thought->character->id);
    lz_words_put_record(body, &request, sizeof request);
    lz_words_put_ids(body, objects);
    lz_words_put_terms(body, &evidence.facts);
    lz_mail_end(thought->outbox);
    LZ_FREE(&predicates);
    lz_evidence_free(&evidence);
    return request.ticket;
}
