// What a game says is true, believed and perceived.
#include "stage/requests/handlers.h"
#include "stage/state.h"
#include "story/assertion.h"

#include <string.h>

enum {
    FACTS_MAX = 10000
};

static uint32_t find_object(const void *context, const char *name, size_t length)
{
    const lz_desk *desk = context;
    return lz_names_find(lz_stage_names(desk->stage), desk->story, name, length);
}

static json_t *refuse_ghosts(const lz_desk *desk, const lz_assertion *assertion)
{
    json_t *error = NULL;
    for (int i = 0; error == NULL && assertion->kind != LZ_EFFECT_REMOVE && i < LZ_ARITY_MAX; i++) {
        lz_value value = assertion->fact.args[i];
        if (!lz_story_outlasts(desk->story, assertion->fact.head, value)) {
            error = lz_request_refuse_absent(desk, lz_value_object(value));
        }
    }
    return error;
}

static json_t *read_fact(const lz_desk *desk, const char *text, bool is_belief,
                         lz_assertion *assertion)
{
    static const char *const codes[] = {[LZ_ASSERTION_MALFORMED] = "bad_request",
                                        [LZ_ASSERTION_UNKNOWN_NAME] = "unknown_name",
                                        [LZ_ASSERTION_FORBIDDEN] = "forbidden"};
    if (text == NULL) {
        return lz_reply_error("bad_request",
                              "each of 'facts' is a string, such as \"at(ann, hall)\"");
    }
    lz_text problem = {0};
    lz_assertion_fault fault =
        lz_assertion_read(&(lz_assertion_reader){desk->story, is_belief, find_object, desk}, text,
                          assertion, &problem);
    json_t *error = fault != LZ_ASSERTION_SOUND
                        ? lz_reply_error(codes[fault], "in '%.*s': %s", lz_quoted_length(text),
                                         text, lz_text_string(&problem))
                        : NULL;
    LZ_FREE(&problem);
    return error != NULL || is_belief ? error : refuse_ghosts(desk, assertion);
}

// Ends the open letter with the request's facts, and posts it if all are sound.
static json_t *post_facts(const lz_desk *desk, const json_t *request, bool is_belief,
                          lz_outbox *outbox)
{
    const json_t *facts = json_object_get(request, "facts");
    json_t *error = lz_request_list(request, "facts", "strings", FACTS_MAX);
    lz_words_put(&outbox->words, (uint32_t)json_array_size(facts));
    for (size_t i = 0; error == NULL && i < json_array_size(facts); i++) {
        lz_assertion assertion = {0};
        error = read_fact(desk, json_string_value(json_array_get(facts, i)), is_belief, &assertion);
        lz_words_put_record(&outbox->words, &assertion, sizeof assertion);
    }
    lz_mail_end(outbox);
    if (error != NULL) {
        LZ_FREE(&outbox->words);
        return error;
    }
    lz_stage_post_own(desk->stage, outbox);
    return lz_reply_ok();
}

json_t *lz_on_facts(const lz_desk *desk, const json_t *request)
{
    lz_outbox outbox = {0};
    lz_mail_begin(&outbox, LZ_MAIL_FACTS, LZ_NONE, LZ_NONE);
    return post_facts(desk, request, false, &outbox);
}

json_t *lz_on_believe(const lz_desk *desk, const json_t *request)
{
    const json_t *from = json_object_get(request, "from");
    uint32_t character = 0;
    uint32_t teller = LZ_NONE;
    json_t *error = lz_request_character(desk, request, &character);
    if (error == NULL && from != NULL) {
        error = lz_request_object(desk, from, LZ_KIND_THING, &teller);
    }
    if (error != NULL) {
        return error;
    }
    lz_outbox outbox = {0};
    lz_words_put(lz_mail_begin(&outbox, LZ_MAIL_TELL, character, LZ_NONE), lz_object_value(teller));
    return post_facts(desk, request, true, &outbox);
}

static json_t *read_sense(const lz_story *story, const json_t *request, lz_perceive *perceive)
{
    const lz_ids *senses =
        &story->terrain.builds.items[story->objects.items[perceive->character].role].senses;
    const json_t *given = json_object_get(request, "sense");
    const char *name = json_is_string(given) ? json_string_value(given) : "";
    perceive->sense = senses->count > 0 && given == NULL ? senses->items[0] : LZ_NONE;
    for (uint32_t i = 0; i < senses->count; i++) {
        uint32_t predicate = story->terrain.senses.items[senses->items[i]].predicate;
        if (strcmp(story->predicates.items[predicate].signature.name, name) == 0) {
            perceive->sense = senses->items[i];
        }
    }
    return given == NULL || perceive->sense != LZ_NONE
               ? NULL
               : lz_reply_error("unknown_name",
                                "the character has no sense '%.*s'; its role needs a line such as "
                                "'sense sight.'",
                                lz_quoted_length(name), name);
}

static json_t *read_strength(const json_t *request, size_t index, uint32_t *strength)
{
    const json_t *strengths = json_object_get(request, "strengths");
    double given = strengths != NULL ? json_number_value(json_array_get(strengths, index)) : 1;
    if (given <= 0 || given > 1) {
        return lz_reply_error("bad_request",
                              "'strengths' has a number above 0 and up to 1 for each subject");
    }
    uint32_t thousandths = (uint32_t)(given * LZ_NUMBER_ONE);
    thousandths += given * LZ_NUMBER_ONE - thousandths >= 0.5;
    *strength = thousandths > 0 ? thousandths : 1;
    return NULL;
}

// A game's senses may run a frame behind, so a subject that has just been removed is passed over.
json_t *lz_on_perceive(const lz_desk *desk, const json_t *request)
{
    const json_t *subjects = json_object_get(request, "subjects");
    lz_perceive perceive = {0};
    json_t *error = lz_request_refuse_built_in(desk, "'perceive'");
    error = error != NULL ? error : lz_request_character(desk, request, &perceive.character);
    error = error != NULL ? error : read_sense(desk->story, request, &perceive);
    error = error != NULL ? error : lz_request_list(request, "subjects", "names", LZ_SUBJECTS_MAX);
    lz_glimpse glimpses[LZ_SUBJECTS_MAX];
    uint32_t count = 0;
    for (size_t i = 0; error == NULL && i < json_array_size(subjects); i++) {
        lz_glimpse next = {0};
        error = lz_request_object(desk, json_array_get(subjects, i), LZ_KIND_THING, &next.subject);
        error = error != NULL ? error : read_strength(request, i, &next.strength);
        bool counts = next.subject != perceive.character &&
                      (lz_stage_standing(desk->stage, next.subject) & LZ_ABSENT) == 0;
        for (uint32_t earlier = 0; earlier < count; earlier++) {
            counts &= glimpses[earlier].subject != next.subject;
        }
        glimpses[count] = next;
        count += counts;
    }
    if (error != NULL) {
        return error;
    }
    lz_outbox outbox = {0};
    lz_words *body = lz_mail_begin(&outbox, LZ_MAIL_PERCEIVE, LZ_NONE, LZ_NONE);
    lz_words_put_record(body, &perceive, sizeof perceive);
    lz_words_put(body, count);
    lz_words_put_record(body, glimpses, count * sizeof *glimpses);
    lz_mail_end(&outbox);
    lz_stage_post_own(desk->stage, &outbox);
    return lz_reply_ok();
}
