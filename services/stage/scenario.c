#include "stage/scenario.h"

#include "facts/match.h"
#include "stage/rehearsal.h"
#include "stage/state.h"
#include "story/writing.h"

#include <string.h>

enum {
    SETTLING_TICKS = 10
}; // Or a second, if that is more.

lz_rehearsal *lz_rehearsal_create(const lz_story *story, uint32_t scenario, uint32_t rate)
{
    lz_rehearsal *self = lz_alloc(1, sizeof *self);
    *self = (lz_rehearsal){story, &story->scenarios.items[scenario], scenario, rate,
                           .truth.indexed = true};
    for (uint32_t i = 0; i < self->scenario->cues.count; i++) {
        if (self->scenario->cues.items[i].kind == LZ_CUE_COUNT) {
            self->settling = rate > SETTLING_TICKS ? rate : SETTLING_TICKS;
        }
    }
    self->at.settled = self->settling + 1;
    LZ_RESIZE(&self->tallies, self->scenario->cues.count);
    lz_store_add_all(&self->truth, &story->truth);
    lz_store_add_all(&self->public, &story->public);
    return self;
}

void lz_rehearsal_destroy(lz_rehearsal **rehearsal)
{
    if (*rehearsal != NULL) {
        LZ_FREE(&(*rehearsal)->tallies);
        LZ_FREE(&(*rehearsal)->sightings);
        lz_store_free(&(*rehearsal)->truth);
        lz_store_free(&(*rehearsal)->public);
        free(*rehearsal);
        *rehearsal = NULL;
    }
}

static bool chose(const lz_cue *cue, lz_reader goals)
{
    lz_ids chosen = {0};
    lz_words_append(&chosen, goals.next, goals.left);
    lz_ids_sort_unique(&chosen);
    bool same = chosen.count == cue->chosen.count &&
                (chosen.count == 0 ||
                 memcmp(chosen.items, cue->chosen.items, chosen.count * sizeof *chosen.items) == 0);
    LZ_FREE(&chosen);
    return same;
}

static bool shows(const lz_cue *cue, const lz_event *event)
{
    switch (cue->sign) {
    case LZ_SIGN_ACTION:
        return event->kind == LZ_EVENT_ACTION && event->status == cue->status &&
               lz_pattern_unify(&cue->action, &event->term, &(lz_bindings){0});
    case LZ_SIGN_DECISION:
        return event->kind == LZ_EVENT_DECISION && event->actor == cue->character &&
               chose(cue, event->list);
    case LZ_SIGN_SPEECH:
        return event->kind == LZ_EVENT_SPEECH && event->actor == cue->character &&
               strstr(event->text, cue->words) != NULL;
    case LZ_SIGN_ENDING:
        return event->kind == LZ_EVENT_ENDING && event->id == cue->ending;
    default:
        return false;
    }
}

void lz_rehearsal_observe(lz_rehearsal *self, const lz_event *event)
{
    if (self->at.status != LZ_STARTED) {
        return;
    }
    self->at.events++;
    if (event->kind == LZ_EVENT_FACT) {
        lz_view view = lz_story_view(self->story, &self->truth, &self->public);
        lz_view_change(&view, &(lz_change){event->term, event->status}, (lz_provenance){0}, NULL);
    } else if (event->kind == LZ_EVENT_ACTION && event->id == self->at.act &&
               event->status != LZ_STARTED) {
        self->at.act = 0;
    }
    for (uint32_t i = 0; i < self->scenario->cues.count; i++) {
        const lz_cue *cue = &self->scenario->cues.items[i];
        if (shows(cue, event)) {
            self->tallies.items[i].times++;
            if (cue->kind == LZ_CUE_EXPECT && i >= self->at.cue) {
                LZ_PUSH(&self->sightings, (lz_sighting){i, self->at.events});
            }
        }
    }
}

static bool facts_hold(lz_rehearsal *self, const lz_cue *cue)
{
    lz_view view = lz_story_view(self->story, &self->truth, &self->public);
    return lz_match_first(&view, &cue->facts, &(lz_bindings){0});
}

static bool is_met(lz_rehearsal *self, const lz_cue *cue)
{
    for (uint32_t i = 0; i < self->sightings.count; i++) {
        lz_sighting seen = self->sightings.items[i];
        if (seen.cue == self->at.cue && seen.event > self->at.mark) {
            self->at.mark = seen.event;
            return true;
        }
    }
    return cue->sign == LZ_SIGN_FACTS && facts_hold(self, cue);
}

static void conclude(lz_rehearsal *self, lz_stage *stage, const lz_cue *broken, const char *what)
{
    lz_text reason = {0};
    if (broken != NULL) {
        lz_write_place(&reason, broken->span);
        lz_text_printf(&reason, ": %.*s: %s", (int)broken->span.length, lz_span_text(broken->span),
                       what);
    }
    self->at.status = broken != NULL ? LZ_FAILED : LZ_SUCCEEDED;
    lz_outbox outbox = {0};
    lz_event_send(&outbox, LZ_NONE,
                  &(lz_event){LZ_EVENT_SCENARIO, LZ_NONE, self->index, self->at.status,
                              .text = lz_text_string(&reason)});
    lz_stage_post_own(stage, &outbox);
    LZ_FREE(&reason);
}

// Too many times fails at once, and too few at the end.
static void check_counts(lz_rehearsal *self, lz_stage *stage, bool at_the_end)
{
    for (uint32_t i = 0; i < self->scenario->cues.count && self->at.status == LZ_STARTED; i++) {
        const lz_cue *cue = &self->scenario->cues.items[i];
        lz_cue_tally *count = &self->tallies.items[i];
        if (cue->kind != LZ_CUE_COUNT) {
            continue;
        }
        bool holds = cue->sign == LZ_SIGN_FACTS && facts_hold(self, cue);
        count->times += holds && !count->holds;
        count->holds = holds;
        if (count->times > cue->times || (at_the_end && count->times < cue->times)) {
            lz_text what = {0};
            lz_text_printf(&what, "it happened %u time%s", count->times,
                           count->times == 1 ? "" : "s");
            conclude(self, stage, cue, lz_text_string(&what));
            LZ_FREE(&what);
        }
    }
}

static void enter(lz_rehearsal *self, lz_stage *stage, const lz_cue *cue, uint32_t next)
{
    self->at.entered = 1;
    self->at.deadline = lz_tick_after(next, lz_ticks_in(cue->ms, self->rate));
    if (cue->kind == LZ_CUE_DO) {
        lz_term action = lz_pattern_fill(&cue->action, &(lz_bindings){0});
        self->at.act = lz_stage_do(stage, &action);
    } else if (cue->kind == LZ_CUE_AUTOPLAY) {
        lz_stage_autoplay(stage, cue->character, cue->times != 0);
    } else if (cue->kind == LZ_CUE_MAKES) {
        lz_outbox outbox = {0};
        LZ_SEND(&outbox, LZ_MAIL_MAKE, LZ_NONE, LZ_NONE, (lz_make){self->index, self->at.cue});
        lz_stage_post_own(stage, &outbox);
        self->at.deadline = next + 1; // The next cue comes once the world has made it.
    }
    if (cue->kind == LZ_CUE_DO || cue->kind == LZ_CUE_MAKES) {
        self->at.mark = self->at.events;
        self->sightings.count = 0;
    }
}

static bool is_done(lz_rehearsal *self, lz_stage *stage, const lz_cue *cue, uint32_t next)
{
    switch (cue->kind) {
    case LZ_CUE_WAIT:
    case LZ_CUE_MAKES:
        return next >= self->at.deadline;
    case LZ_CUE_DO:
        return self->at.act == 0 || cue->goes_on;
    case LZ_CUE_CHOOSE:
        return lz_stage_choose(stage, lz_stage_waiting(stage, &cue->action));
    case LZ_CUE_EXPECT:
        return is_met(self, cue);
    default:
        return true;
    }
}

void lz_rehearsal_advance(lz_rehearsal *self, lz_stage *stage, uint32_t next)
{
    check_counts(self, stage, false);
    for (; self->at.status == LZ_STARTED && self->at.cue < self->scenario->cues.count;
         self->at.cue++) {
        const lz_cue *cue = &self->scenario->cues.items[self->at.cue];
        if (!self->at.entered) {
            enter(self, stage, cue, next);
        }
        if (!is_done(self, stage, cue, next)) {
            if (next > self->at.deadline) {
                conclude(self, stage, cue, "it did not happen in time");
            }
            return;
        }
        self->at.entered = 0;
        if (cue->kind == LZ_CUE_DO || cue->kind == LZ_CUE_MAKES) {
            self->at.settled = lz_tick_after(next, self->settling);
        }
    }
    if (next >= self->at.settled) {
        check_counts(self, stage, true);
        if (self->at.status == LZ_STARTED) {
            conclude(self, stage, NULL, NULL);
        }
    }
}

lz_status lz_rehearsal_status(const lz_rehearsal *rehearsal)
{
    return rehearsal->at.status;
}

void lz_rehearsal_snapshot(const lz_rehearsal *self, lz_words *words)
{
    lz_words_put_record(words, &self->at, sizeof self->at);
    lz_words_put_record(words, self->tallies.items,
                        self->tallies.count * sizeof *self->tallies.items);
    LZ_PUT_RECORDS(words, &self->sightings);
    lz_store_snapshot(&self->truth, words);
    lz_store_snapshot(&self->public, words);
}

void lz_rehearsal_restore(lz_rehearsal *self, lz_reader *reader)
{
    lz_read_record(reader, &self->at, sizeof self->at);
    lz_read_record(reader, self->tallies.items, self->tallies.count * sizeof *self->tallies.items);
    LZ_READ_RECORDS(reader, &self->sightings);
    lz_store_restore(&self->truth, reader);
    lz_store_restore(&self->public, reader);
}
