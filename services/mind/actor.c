#include "mind/actor.h"

#include "mind/beliefs.h"
#include "mind/control.h"
#include "mind/handling.h"
#include "mind/memory/memory.h"
#include "mind/routine/deeds.h"
#include "mind/saves/saves.h"
#include "mind/shard.h"
#include "mind/switch/switch.h"
#include "mind/want/wants.h"
#include "wire/game.h"

static void receive(lz_mind_shard *self, lz_thought *thought, lz_mail mail);

static void read_held_letters(lz_mind_shard *self, lz_thought *thought)
{
    lz_words held = thought->character->handling->held;
    thought->character->handling->held = (lz_words){0};
    lz_reader letters = lz_reader_over(held.items, held.count);
    for (lz_mail mail; lz_mail_next(&letters, &mail);) {
        receive(self, thought, mail);
    }
    LZ_FREE(&held);
}

// Turns to a character, which will think at the end of the step.
static lz_thought *attend(lz_mind_shard *self, uint32_t index)
{
    lz_character *character = &self->characters.items[index];
    if (!character->stirred) {
        character->stirred = true;
        LZ_PUSH(&self->stirred, index);
    }
    self->thought.character = character;
    self->thought.view = lz_story_view(self->setup.story, &character->beliefs, &self->public);
    self->thought.view.standings = &self->standings;
    if (character->handling != NULL && (character->standing & LZ_DORMANT) == 0) {
        read_held_letters(self, &self->thought);
    }
    return &self->thought;
}

static void answer_offer(lz_mind_shard *self, lz_mail *mail, lz_thought *thought)
{
    lz_offer offer;
    LZ_RECEIVE(mail, &offer);
    lz_offer_answer answer = {offer.ticket,
                              thought != NULL ? lz_control_offer(thought, &offer) : LZ_NONE};
    LZ_SEND(self->thought.outbox, LZ_MAIL_OFFER_ANSWER, mail->to, mail->to, answer);
}

static void pass_to_deciders(lz_thought *thought, const lz_mail *mail)
{
    for (int decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        void **state = &thought->character->states[decider];
        if ((lz_deciders[decider]->letters >> mail->kind & 1) == 0) {
            continue;
        }
        if (*state == NULL && lz_deciders[decider]->is_on_demand) {
            *state = lz_alloc(1, lz_deciders[decider]->state_size);
        }
        if (*state != NULL) {
            lz_mail copy = *mail;
            lz_deciders[decider]->receive(thought, *state, &copy);
        }
    }
}

static void receive(lz_mind_shard *self, lz_thought *thought, lz_mail mail)
{
    if (mail.kind == LZ_MAIL_BELIEVE) {
        lz_believe believe;
        LZ_RECEIVE(&mail, &believe);
        lz_beliefs_change(thought, &believe.change, believe.origin, believe.from);
    } else if (mail.kind == LZ_MAIL_SIGHT) {
        lz_sight sight;
        LZ_RECEIVE(&mail, &sight);
        lz_read_terms(&mail.body, &self->seen);
        lz_beliefs_see(thought, &sight, &self->seen);
    } else if (mail.kind == LZ_MAIL_LESSON) {
        lz_teach teach;
        LZ_RECEIVE(&mail, &teach);
        lz_beliefs_learn(thought, &teach);
    } else if (mail.kind == LZ_MAIL_AUTOPLAY) {
        lz_autoplay autoplay;
        LZ_RECEIVE(&mail, &autoplay);
        thought->character->autoplay = autoplay.on != 0;
    } else if (mail.kind == LZ_MAIL_RESUME) {
        thought->character->is_new = true;
    } else if (mail.kind == LZ_MAIL_ENDED) {
        lz_ended ended;
        LZ_RECEIVE(&mail, &ended);
        lz_control_ended(thought, &ended);
    } else if (mail.kind == LZ_MAIL_OFFER) {
        answer_offer(self, &mail,
                     (thought->character->standing & LZ_DORMANT) == 0 ? thought : NULL);
    } else if (mail.kind == LZ_MAIL_TELL) {
        lz_handling_tell(thought, &mail.body);
    } else if (!lz_senses_receive(thought, &self->senses, &mail)) {
        pass_to_deciders(thought, &mail);
    }
}

static void queue_rousing(lz_mind_shard *self, lz_rousing wanted)
{
    for (uint32_t i = 0; i < self->rousings.count; i++) {
        const lz_rousing *queued = &self->rousings.items[i];
        if (queued->predicate == wanted.predicate && queued->next == wanted.next &&
            queued->end == wanted.end) {
            return;
        }
    }
    LZ_PUSH(&self->rousings, wanted);
}

// A change that concerns a whole crowd, such as dawn, reaches only so many of it in each tick.
static void rouse_crowds(lz_mind_shard *self)
{
    for (; self->rousings.count > 0 && self->roused < LZ_WAKE_QUOTA; self->roused++) {
        lz_rousing *first = &self->rousings.items[0];
        lz_thought_notice(attend(self, first->next++), first->predicate);
        if (first->next == first->end) {
            LZ_REMOVE(&self->rousings, 0);
        }
    }
}

static void rouse_watchers(lz_mind_shard *self, uint32_t predicate)
{
    for (uint32_t r = 0; r < self->runs.count; r++) {
        const lz_role_run *run = &self->runs.items[r];
        bool watches = lz_ids_find(&self->habits->items[run->role].watched, predicate) != LZ_NONE;
        if (watches && run->count == 1) {
            lz_thought_notice(attend(self, run->first), predicate);
        } else if (watches) {
            queue_rousing(self, (lz_rousing){predicate, run->first, run->first + run->count});
        }
    }
}

static void on_public_change(lz_mind_shard *self, lz_mail *mail)
{
    lz_believe believe;
    LZ_RECEIVE(mail, &believe);
    lz_view view = lz_story_view(self->setup.story, NULL, &self->public);
    lz_view_change(&view, &believe.change, (lz_provenance){0}, NULL);
    uint32_t predicate = lz_relation_predicate(believe.change.fact.head);
    rouse_watchers(self, predicate);
}

static void recast_own(lz_mind_shard *self, const lz_recasting *recasting)
{
    uint32_t index = recasting->character / LZ_SHARDS;
    lz_character *character = &self->characters.items[index];
    uint8_t standing = (uint8_t)lz_standing(&self->standings, character->id);
    if (character->role == NULL) {
        character->standing = standing;
        return;
    }
    attend(self, index);
    character->standing = standing;
    if (recasting->change == LZ_CAST_REMOVED || recasting->change == LZ_CAST_SPAWNED) {
        lz_mind_shard_reset(self, character);
    }
    if (recasting->change == LZ_CAST_SPAWNED) {
        character->is_new = true;
        lz_beliefs_take_role(attend(self, index));
    } else if ((character->standing & LZ_RESTING) != 0) {
        lz_control_halt(character);
    }
    attend(self, index); // One that wakes reads its letters before any that come later.
}

// The fixed facts about one who comes or goes, such as its kind, start or cease to match.
static void recast(lz_mind_shard *self, lz_mail *mail)
{
    const lz_story *story = self->setup.story;
    lz_recasting recasting;
    LZ_RECEIVE(mail, &recasting);
    lz_standings_recast(&self->standings, &recasting);
    if (lz_shard_of(recasting.character) == self->setup.shard) {
        recast_own(self, &recasting);
    }
    for (uint32_t kind = story->objects.items[recasting.character].kind;
         mail->to == LZ_EVERY_SHARD && kind != LZ_NONE; kind = story->kinds.items[kind].parent) {
        rouse_watchers(self, story->kinds.items[kind].predicate);
    }
}

static void forget(lz_mind_shard *self, lz_mail *mail)
{
    lz_ids values = {0};
    lz_read_ids(&mail->body, &values);
    for (uint32_t i = 0; i < self->characters.count; i++) {
        lz_character *character = &self->characters.items[i];
        lz_wants *wants = character->states[LZ_DECIDER_WANT];
        bool has_letters = character->handling != NULL && character->handling->held.count > 0;
        if ((wants != NULL && lz_aims_forget(wants, &values)) || has_letters) {
            attend(self, i);
        }
        self->seen.count = 0;
        lz_handling_find_beliefs(self->setup.story, character, &values, &self->seen);
        for (uint32_t b = 0; b < self->seen.count; b++) {
            lz_beliefs_change(attend(self, i), &(lz_change){self->seen.items[b], false},
                              LZ_ORIGIN_SELF, LZ_NOTHING);
        }
    }
    LZ_FREE(&values);
}

static bool is_present(const lz_character *character)
{
    return character->role != NULL && (character->standing & LZ_ABSENT) == 0;
}

static void deliver_to(lz_mind_shard *self, lz_character *character, const lz_mail *mail)
{
    if (character->standing == 0 || !lz_handling_holds(character, mail)) {
        receive(self, attend(self, character->id / LZ_SHARDS), *mail);
    } else if ((character->standing & LZ_BACKGROUND) != 0) {
        uint32_t beat = lz_handling_beat(character, self->thought.tick, self->setup.rate);
        lz_mind_shard_set_alarm(self, character,
                                character->alarm != 0 && character->alarm < beat ? character->alarm
                                                                                 : beat);
    }
}

static void deliver(lz_mind_shard *self, lz_mail *mail)
{
    if (mail->kind == LZ_MAIL_CAST_MIND) {
        recast(self, mail);
    } else if (mail->to != LZ_EVERY_SHARD) {
        uint32_t index = mail->to / LZ_SHARDS;
        if (index < self->characters.count && is_present(&self->characters.items[index])) {
            deliver_to(self, &self->characters.items[index], mail);
        } else if (mail->kind == LZ_MAIL_OFFER) {
            answer_offer(self, mail, NULL);
        }
    } else if (mail->kind == LZ_MAIL_BELIEVE) {
        on_public_change(self, mail);
    } else if (mail->kind == LZ_MAIL_FORGET) {
        forget(self, mail);
    } else {
        for (uint32_t i = 0; i < self->characters.count; i++) {
            if (is_present(&self->characters.items[i])) {
                deliver_to(self, &self->characters.items[i], mail);
            }
        }
    }
}

// Returns the tick of the earliest alarm that is still set, or LZ_NONE.
static uint32_t next_alarm(lz_mind_shard *self)
{
    while (self->alarms.count > 0) {
        uint64_t first = self->alarms.items[0];
        if (self->characters.items[(uint32_t)first].alarm == first >> 32) {
            return (uint32_t)(first >> 32);
        }
        lz_heap_pop(&self->alarms);
    }
    return LZ_NONE;
}

static void think(lz_mind_shard *self, lz_thought *thought)
{
    lz_character *character = thought->character;
    if ((character->standing & (LZ_ABSENT | LZ_DORMANT)) != 0) {
        character->alarm = 0;
        character->wake_at = 0;
        character->stirred = false;
        return;
    }
    self->proposals.count = 0;
    lz_deeds_fade(thought);
    lz_senses_think(thought);
    for (lz_decider_kind decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        if (character->states[decider] != NULL) {
            lz_switch_think(thought, decider, &self->proposals);
        }
    }
    lz_control_run(thought, &self->proposals);
    lz_mind_shard_set_alarm(self, character, character->wake_at);
    character->wake_at = 0;
    character->changed.count = 0;
    character->is_new = false;
    character->stirred = false;
}

// A crowd's minds are not in the processor's cache, so they are all fetched before any is used. The
// first pass fetches what says where the rest of each one is.
static void foresee(lz_mind_shard *self, lz_reader inbox)
{
    lz_mail mail;
    for (lz_reader all = inbox; lz_mail_next(&all, &mail);) {
        if (mail.to / LZ_SHARDS < self->characters.count) {
            lz_prefetch(&self->characters.items[mail.to / LZ_SHARDS], sizeof(lz_character));
        }
    }
    for (uint32_t last = LZ_NONE; lz_mail_next(&inbox, &mail); last = mail.to) {
        if (mail.to != last && mail.to / LZ_SHARDS < self->characters.count) {
            lz_character_prefetch(&self->characters.items[mail.to / LZ_SHARDS]);
        }
    }
}

static uint32_t step(void *actor, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    lz_mind_shard *self = actor;
    self->roused = tick == self->thought.tick ? self->roused : 0;
    self->thought.tick = tick;
    self->thought.outbox = outbox;
    for (uint32_t i = 0; !self->has_begun && i < self->characters.count; i++) {
        if (is_present(&self->characters.items[i])) {
            self->characters.items[i].is_new = true;
            lz_beliefs_start(attend(self, i));
        }
    }
    self->has_begun = true;
    foresee(self, inbox);
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        deliver(self, &mail);
    }
    rouse_crowds(self);
    while (next_alarm(self) <= tick) {
        lz_character_prefetch(attend(self, (uint32_t)lz_heap_pop(&self->alarms))->character);
    }
    for (uint32_t i = 0; i < self->stirred.count; i++) {
        think(self, attend(self, self->stirred.items[i]));
    }
    self->stirred.count = 0;
    return self->rousings.count > 0 ? tick + 1 : next_alarm(self);
}

lz_thought lz_mind_thought(void *actor, uint32_t character)
{
    lz_mind_shard *self = actor;
    lz_thought thought = self->thought;
    thought.character = &self->characters.items[character / LZ_SHARDS];
    thought.view = lz_story_view(thought.story, &thought.character->beliefs, &self->public);
    thought.view.standings = &self->standings;
    return thought;
}

// The mail is read first, so that what has ended is not done again.
static void save(void *actor, lz_saving *saving, lz_reader inbox)
{
    lz_mind_shard *self = actor;
    lz_outbox unheard = {0};
    self->thought.tick = saving->tick;
    self->thought.outbox = &unheard;
    for (lz_mail mail; self->has_begun && lz_mail_next(&inbox, &mail);) {
        deliver(self, &mail);
    }
    for (uint32_t i = 0; self->has_begun && i < self->characters.count; i++) {
        if (is_present(&self->characters.items[i])) {
            lz_character_save(attend(self, i), saving);
        }
    }
    LZ_FREE(&unheard.words);
}

static void load(void *actor, lz_loading *loading)
{
    lz_mind_shard *self = actor;
    self->has_begun = true;
    self->thought.tick = loading->tick;
    self->thought.outbox = &loading->outbox;
    for (uint32_t i = 0; i < self->characters.count; i++) {
        if (is_present(&self->characters.items[i])) {
            lz_character_load(attend(self, i), loading);
        }
    }
}

static json_t *answer(void *actor, uint32_t character, const json_t *request)
{
    lz_thought thought = lz_mind_thought(actor, character);
    return lz_request_is(request, "memory") ? lz_memory_describe(&thought)
                                            : lz_beliefs_describe(thought.story, thought.character);
}

const lz_actor_type lz_mind_actor = {
    .prepare = lz_mind_shard_prepare,
    .release = lz_mind_shard_release,
    .create = lz_mind_shard_create,
    .destroy = lz_mind_shard_destroy,
    .step = step,
    .snapshot = lz_mind_shard_snapshot,
    .restore = lz_mind_shard_restore,
    .answer = answer,
    .save = save,
    .load = load,
};
