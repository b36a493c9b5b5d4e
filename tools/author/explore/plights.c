// Characters who get stuck: with a goal that they have no plan for, with an act that keeps failing,
// or with nothing to do after their ABL has failed.
#include "author/explore/chronicle.h"
#include "facts/match.h"
#include "story/writing.h"

#include <string.h>

enum {
    FOLLOWED_MEMBERS = 32, // Of crowds. Every named character is followed.
    FAILURES_IN_A_ROW = 3,
    STUCK_AFTER_S = 30,
};

typedef enum plight_kind {
    NO_PLAN,
    FAILING,
    GAVE_UP,
} plight_kind;

struct lz_plight {
    plight_kind kind;
    uint32_t character;
    uint32_t since;
    uint32_t times;
    lz_term term;            // The act or the goal that failed.
    lz_plan_request request; // For NO_PLAN.
    char *reason;
};

// A sample from all through the crowds. Returns LZ_NONE for a character that is not followed.
static uint32_t place_among_followed(const lz_story *story, uint32_t character)
{
    const lz_role *role = lz_story_role(story, character);
    if (role == NULL || role->played) {
        return LZ_NONE;
    }
    if (character < story->named_objects) {
        return character;
    }
    uint32_t stride = (story->objects.count - story->first_member) / FOLLOWED_MEMBERS + 1;
    uint32_t number = character - story->first_member;
    return number % stride == 0 ? story->named_objects + number / stride : LZ_NONE;
}

void lz_chronicle_overhear(lz_chronicle *chronicle, lz_mail mail)
{
    uint32_t place = mail.kind == LZ_MAIL_PLAN_REQUEST
                         ? place_among_followed(chronicle->story, mail.from)
                         : LZ_NONE;
    if (place != LZ_NONE) {
        LZ_RESIZE(&chronicle->requests, chronicle->story->named_objects + FOLLOWED_MEMBERS + 1);
        LZ_RECEIVE(&mail, &chronicle->requests.items[place]);
    }
}

static void relieve(lz_chronicle *self, uint32_t index)
{
    free(self->plights.items[index].reason);
    LZ_REMOVE(&self->plights, index);
}

// A character has one plight for each goal, and at most one of each other kind.
static uint32_t find(const lz_chronicle *self, const lz_plight *like)
{
    for (uint32_t i = 0; i < self->plights.count; i++) {
        const lz_plight *each = &self->plights.items[i];
        if (each->kind == like->kind && each->character == like->character &&
            each->request.want == like->request.want &&
            memcmp(&each->request.bindings, &like->request.bindings, sizeof(lz_bindings)) == 0) {
            return i;
        }
    }
    return LZ_NONE;
}

static void end_plight(lz_chronicle *self, lz_plight plight)
{
    uint32_t index = find(self, &plight);
    if (index != LZ_NONE) {
        relieve(self, index);
    }
}

static void note_plight(lz_chronicle *self, lz_plight plight, const char *reason)
{
    uint32_t index = find(self, &plight);
    if (index != LZ_NONE && lz_term_equal(&self->plights.items[index].term, &plight.term)) {
        self->plights.items[index].times++;
        return;
    }
    end_plight(self, plight);
    plight.times = 1;
    plight.reason = lz_copy_string(reason);
    LZ_PUSH(&self->plights, plight);
}

void lz_plights_observe(lz_chronicle *chronicle, uint32_t tick, const lz_event *event)
{
    lz_chronicle *self = chronicle;
    uint32_t place = place_among_followed(self->story, event->actor);
    if (place == LZ_NONE) {
        return;
    }
    if (event->kind == LZ_EVENT_DECISION && event->status == LZ_DECIDER_WANT &&
        place < self->requests.count) {
        // It is about the goal that the character last asked a plan for. Its first line is that.
        lz_plight plight = {NO_PLAN, event->actor, tick, .request = self->requests.items[place]};
        const char *reason = strchr(event->text, '\n');
        if (event->list.left == 0) {
            note_plight(self, plight, reason != NULL ? reason + 1 : "");
        } else {
            end_plight(self, plight);
        }
    } else if (event->kind == LZ_EVENT_INTENTION &&
               self->story->goals.items[event->term.head].action == LZ_NONE) {
        note_plight(self, (lz_plight){GAVE_UP, event->actor, tick, .term = event->term}, "");
    } else if (event->kind == LZ_EVENT_ACTION && event->status == LZ_FAILED) {
        note_plight(self, (lz_plight){FAILING, event->actor, tick, .term = event->term},
                    event->text);
    } else if (event->kind == LZ_EVENT_ACTION && event->status == LZ_SUCCEEDED) {
        end_plight(self, (lz_plight){FAILING, event->actor});
        end_plight(self, (lz_plight){GAVE_UP, event->actor});
    }
}

void lz_chronicle_review(lz_chronicle *chronicle)
{
    for (uint32_t i = chronicle->plights.count; i-- > 0;) {
        lz_plight plight = chronicle->plights.items[i];
        if (plight.kind == NO_PLAN &&
            lz_match_first(chronicle->truth,
                           &chronicle->story->wants.items[plight.request.want].goal,
                           &plight.request.bindings)) {
            relieve(chronicle, i);
        }
    }
}

static void write_key(lz_text *key, const lz_story *story, const lz_plight *plight)
{
    const lz_role *role = lz_story_role(story, plight->character);
    lz_text_printf(key, "%u %u %u", role->index, plight->kind,
                   plight->kind == NO_PLAN ? plight->request.want : plight->term.head);
}

static void write_plight(lz_text *out, const lz_story *story, const lz_plight *plight)
{
    lz_text_add(out, lz_symbols_name(&story->object_names, plight->character));
    if (plight->kind == NO_PLAN) {
        const lz_want *want = &story->wants.items[plight->request.want];
        lz_text_add(out, " wants ");
        lz_write_condition(out, story, &want->goal, &plight->request.bindings);
        lz_text_add(out, " (");
        lz_write_place(out, want->span);
        lz_text_printf(out, "), and %.*s", (int)strcspn(plight->reason, "\n"), plight->reason);
    } else if (plight->kind == FAILING) {
        lz_text_add(out, " keeps failing at ");
        lz_write_action(out, story, &plight->term);
        lz_text_printf(out, ": %s", plight->reason);
    } else {
        lz_text_add(out, " gives up ");
        lz_write_call(out, story, &story->goals.items[plight->term.head].signature, &plight->term);
        lz_text_add(out, ", and achieves nothing afterwards");
    }
}

void lz_plights_tell(lz_chronicle *chronicle, uint32_t tick, bool is_still,
                     lz_finding_handler *handle, void *context)
{
    lz_symbols told = {0};
    for (uint32_t i = 0; i < chronicle->plights.count; i++) {
        const lz_plight *plight = &chronicle->plights.items[i];
        if ((plight->kind == FAILING && plight->times < FAILURES_IN_A_ROW) ||
            (!is_still && tick - plight->since < STUCK_AFTER_S * chronicle->rate)) {
            continue;
        }
        lz_text key = {0};
        lz_text text = {0};
        write_key(&key, chronicle->story, plight);
        write_plight(&text, chronicle->story, plight);
        uint32_t count = lz_symbols_count(&told);
        if (lz_symbols_intern(&told, key.items, key.count) == count) {
            handle(context, LZ_FOUND_STUCK, lz_text_string(&key), lz_text_string(&text),
                   plight->since);
        }
        LZ_FREE(&key);
        LZ_FREE(&text);
    }
    lz_symbols_free(&told);
}

void lz_plights_free(lz_chronicle *chronicle)
{
    while (chronicle->plights.count > 0) {
        relieve(chronicle, chronicle->plights.count - 1);
    }
    LZ_FREE(&chronicle->plights);
    LZ_FREE(&chronicle->requests);
}
