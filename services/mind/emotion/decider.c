// Emotions propose nothing, but think first so that the deciders can test them. An intensity is
// worked out from its last peak, and the character wakes only when it has faded by a whole step.
#include "mind/decider.h"

#include "mind/beliefs.h"
#include "mind/emotion/curves.h"
#include "mind/emotion/levels.h"
#include "story/writing.h"

enum {
    STEP = 50,
    QUEUED_MAX = 64
};

static const lz_psyche *psyche_of(const lz_thought *thought)
{
    return lz_psyche_of(thought->story, thought->character->role);
}

static lz_term feeling_fact(const lz_thought *thought, lz_value emotion, lz_value intensity)
{
    return (lz_term){lz_relation(thought->story->psyches->feeling, false),
                     {lz_object_value(thought->character->id), emotion, intensity}};
}

static uint32_t within_one(int64_t amount)
{
    return (uint32_t)(amount < 0 ? 0 : amount > LZ_NUMBER_ONE ? LZ_NUMBER_ONE : amount);
}

uint32_t lz_feelings_intensity(const lz_thought *thought, lz_value emotion)
{
    lz_term key = feeling_fact(thought, emotion, LZ_NOTHING);
    return within_one(lz_value_number(lz_view_value(&thought->view, &key)));
}

void lz_feelings_stir(lz_thought *thought, lz_feeling stimulus, lz_stirrer stirrer)
{
    lz_feelings *self = thought->character->states[LZ_DECIDER_EMOTION];
    if (self != NULL && self->queue.count < QUEUED_MAX) {
        LZ_PUSH(&self->queue, (lz_stimulus){stimulus, stirrer});
        lz_thought_wake_at(thought, thought->tick + 1);
    }
}

const lz_shock *lz_feelings_shock(const lz_thought *thought)
{
    const lz_feelings *self = thought->character->states[LZ_DECIDER_EMOTION];
    return self != NULL && self->shock.rise.amount > 0 ? &self->shock : NULL;
}

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    const lz_psyche *psyche = lz_psyche_of(story, role);
    for (uint32_t i = 0; i < psyche->appraisals.count; i++) {
        const lz_ids *watches =
            &story->psyches->appraisals.items[psyche->appraisals.items[i]].watches;
        lz_words_append(watched, watches->items, watches->count);
    }
    return psyche->emotions.count > 0;
}

static uint64_t faded(const lz_thought *thought, const lz_emotion *emotion, const lz_level *state)
{
    return (uint64_t)(thought->tick - state->since) * emotion->traits[LZ_TRAIT_FADES] /
           thought->setup->rate;
}

static uint32_t toward_rest(const lz_emotion *emotion, uint32_t from, uint64_t by)
{
    uint32_t rest = emotion->traits[LZ_TRAIT_RESTS];
    uint32_t gap = from > rest ? from - rest : rest - from;
    uint32_t moved = by < gap ? (uint32_t)by : gap;
    return from > rest ? from - moved : from + moved;
}

static void report(lz_thought *thought, lz_value emotion, uint32_t intensity, const char *cause)
{
    uint32_t id = thought->character->id;
    lz_event_send(thought->outbox, id,
                  &(lz_event){LZ_EVENT_FEELING, id,
                              .term = feeling_fact(thought, emotion, lz_number_value(intensity)),
                              .text = cause});
}

static void note_shock(lz_feelings *self, const lz_shock *shock)
{
    if (shock->rise.amount > self->shock.rise.amount) {
        self->shock = *shock;
    }
}

// Returns the rise, which is 0 if the character lacks the emotion.
static lz_shock stimulate(lz_thought *thought, lz_feelings *self, lz_feeling stimulus,
                          const char *cause)
{
    const lz_psyche *psyche = psyche_of(thought);
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        const lz_emotion *emotion = &psyche->emotions.items[i];
        lz_level *state = &self->levels.items[i];
        uint32_t rise =
            emotion->name == stimulus.emotion ? lz_emotion_response(emotion, stimulus.amount) : 0;
        if (rise > 0) {
            uint32_t now = toward_rest(emotion, state->peak, faded(thought, emotion, state));
            *state = (lz_level){within_one(now + rise), thought->tick, state->shown};
            report(thought, emotion->name, state->peak, cause);
            return (lz_shock){{emotion->name, rise}, emotion->traits[LZ_TRAIT_POSITIVE] != 0};
        }
    }
    return (lz_shock){0};
}

// `believes` and lessons may set a feeling outright. Returns the intensity that it believes,
// or LZ_NOTHING.
static lz_value adopt_belief(lz_thought *thought, lz_feelings *self, const lz_emotion *emotion,
                             lz_level *state)
{
    lz_term key = feeling_fact(thought, emotion->name, LZ_NOTHING);
    lz_walk walk = lz_view_walk(&thought->view, &key);
    lz_value value = lz_walk_next(&walk) ? walk.entry.fact.args[2] : LZ_NOTHING;
    uint32_t believed = within_one(lz_value_number(value));
    if (value == LZ_NOTHING || walk.entry.provenance.origin == LZ_ORIGIN_SELF ||
        believed == state->shown) {
        return value;
    }
    if (believed > state->shown && walk.entry.provenance.origin != LZ_ORIGIN_STORY) {
        lz_value from = walk.entry.provenance.from;
        note_shock(self, &(lz_shock){{emotion->name, believed - state->shown},
                                     emotion->traits[LZ_TRAIT_POSITIVE] != 0,
                                     {from != key.args[0] ? from : LZ_NOTHING}});
    }
    *state = (lz_level){believed, thought->tick, believed};
    return value;
}

static void believe(lz_thought *thought, const lz_term *fact)
{
    lz_beliefs_change(thought, &(lz_change){*fact, true}, LZ_ORIGIN_SELF, LZ_NOTHING);
}

static void publish(lz_thought *thought, lz_feelings *self, lz_value *believed)
{
    const lz_psyche *psyche = psyche_of(thought);
    uint32_t intensities[2][LZ_EMOTIONS_MAX] = {0};
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        const lz_emotion *emotion = &psyche->emotions.items[i];
        lz_level *state = &self->levels.items[i];
        state->shown =
            toward_rest(emotion, state->peak, faded(thought, emotion, state) / STEP * STEP);
        intensities[emotion->traits[LZ_TRAIT_POSITIVE]][i] = state->shown;
        if (believed[i] != lz_number_value(state->shown)) {
            believed[i] = lz_number_value(state->shown);
            lz_term fact = feeling_fact(thought, emotion->name, believed[i]);
            believe(thought, &fact);
        }
    }
    const lz_psyches *all = thought->story->psyches;
    if (!lz_thought_noticed(thought, &(lz_ids){(uint32_t[]){all->feeling, all->mood}, 2})) {
        return;
    }
    int64_t mood = (int64_t)within_one(lz_logarithmic_sum(intensities[1], psyche->emotions.count)) -
                   within_one(lz_logarithmic_sum(intensities[0], psyche->emotions.count));
    believe(thought, &(lz_term){lz_relation(all->mood, false),
                                {lz_object_value(thought->character->id), lz_number_value(mood)}});
}

// A feeling is about the things that its condition matched, or failing those about the place.
static void find_culprits(const lz_thought *thought, const lz_bindings *bindings, lz_shock *shock)
{
    const lz_story *story = thought->story;
    lz_value place = LZ_NOTHING;
    uint32_t count = 0;
    for (uint32_t i = 1; i < LZ_VARIABLES_MAX && count < LZ_CULPRITS_MAX; i++) {
        lz_value value = bindings->values[i];
        if (lz_story_is_a(story, value, LZ_KIND_PLACE)) {
            place = value;
        } else if (lz_story_is_a(story, value, LZ_KIND_THING) &&
                   !lz_story_is_a(story, value, story->psyches->emotion_kind) &&
                   value != bindings->values[LZ_SELF] && value != shock->culprits[0]) {
            shock->culprits[count++] = value;
        }
    }
    shock->culprits[0] = count > 0 ? shock->culprits[0] : place;
}

static void appraise(lz_thought *thought, lz_feelings *self, const lz_appraisal *appraisal,
                     const lz_bindings *bindings)
{
    lz_text cause = {0};
    lz_write_condition(&cause, thought->story, &appraisal->when, bindings);
    lz_text_add(&cause, cause.count > 0 ? " (" : "(");
    lz_write_place(&cause, appraisal->span);
    lz_text_add(&cause, ")");
    lz_shock shock = stimulate(thought, self, appraisal->stimulus, lz_text_string(&cause));
    find_culprits(thought, bindings, &shock);
    note_shock(self, &shock);
    LZ_FREE(&cause);
}

// Returns whether any fired.
static bool check_appraisals(lz_thought *thought, lz_feelings *self)
{
    const lz_ids *own = &psyche_of(thought)->appraisals;
    lz_matches fresh = {0};
    bool fired = false;
    for (uint32_t i = 0; i < own->count; i++) {
        const lz_appraisal *appraisal = &thought->story->psyches->appraisals.items[own->items[i]];
        if (!self->unsettled && !lz_thought_noticed(thought, &appraisal->watches)) {
            continue;
        }
        lz_triggers_check(&self->triggers, thought, i, &appraisal->when, &fresh);
        for (uint32_t match = 0; match < fresh.count; match++) {
            appraise(thought, self, appraisal, &fresh.items[match]);
            fired = true;
        }
    }
    LZ_FREE(&fresh);
    return fired;
}

static void take_queue(lz_thought *thought, lz_feelings *self)
{
    for (uint32_t i = 0; i < self->queue.count; i++) {
        const lz_stimulus *next = &self->queue.items[i];
        bool recalled = next->stirrer == LZ_STIRRED_BY_MEMORY;
        lz_shock shock =
            stimulate(thought, self, next->stimulus, recalled ? "a memory" : "a script");
        if (!recalled) {
            note_shock(self, &shock);
        }
    }
    self->queue.count = 0;
}

static uint32_t next_step_at(const lz_thought *thought, const lz_emotion *emotion,
                             const lz_level *state)
{
    uint64_t fades = emotion->traits[LZ_TRAIT_FADES];
    if (fades == 0 || state->shown == emotion->traits[LZ_TRAIT_RESTS]) {
        return LZ_NONE;
    }
    uint64_t next = (faded(thought, emotion, state) / STEP + 1) * STEP;
    return lz_tick_after(state->since,
                         (uint32_t)((next * thought->setup->rate + fades - 1) / fades));
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    (void)proposals;
    lz_feelings *self = state;
    const lz_psyche *psyche = psyche_of(thought);
    self->shock = (lz_shock){0};
    while (self->levels.count < psyche->emotions.count) {
        uint32_t rest = psyche->emotions.items[self->levels.count].traits[LZ_TRAIT_RESTS];
        LZ_PUSH(&self->levels, (lz_level){rest, thought->tick, rest});
    }
    lz_value believed[LZ_EMOTIONS_MAX] = {0};
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        believed[i] =
            adopt_belief(thought, self, &psyche->emotions.items[i], &self->levels.items[i]);
    }
    take_queue(thought, self);
    publish(thought, self, believed);
    self->unsettled = check_appraisals(thought, self);
    if (self->unsettled) {
        publish(thought, self, believed);
        lz_thought_wake_at(thought, thought->tick + 1);
    }
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        lz_thought_wake_at(
            thought, next_step_at(thought, &psyche->emotions.items[i], &self->levels.items[i]));
    }
}

static void snapshot(const void *state, lz_words *words)
{
    const lz_feelings *self = state;
    LZ_PUT_RECORDS(words, &self->levels);
    LZ_PUT_RECORDS(words, &self->queue);
    LZ_PUT_RECORDS(words, &self->triggers);
    lz_words_put(words, self->unsettled);
}

static void restore(void *state, lz_reader *reader)
{
    lz_feelings *self = state;
    LZ_READ_RECORDS(reader, &self->levels);
    LZ_READ_RECORDS(reader, &self->queue);
    LZ_READ_RECORDS(reader, &self->triggers);
    self->unsettled = lz_read(reader) != 0;
}

static void release(void *state)
{
    lz_feelings *self = state;
    LZ_FREE(&self->levels);
    LZ_FREE(&self->queue);
    LZ_FREE(&self->triggers);
}

const lz_decider lz_emotion_decider = {sizeof(lz_feelings), serves,
                                       .think = think,      .snapshot = snapshot,
                                       .restore = restore,  .release = release};
