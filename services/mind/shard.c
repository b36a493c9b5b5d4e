#include "mind/shard.h"

#include "mind/handling.h"
#include "mind/script/script.h"
#include "mind/switch/switch.h"

void *lz_mind_shard_prepare(lz_story *story, lz_diags *diags)
{
    lz_scripts_prepare(story, diags);
    lz_switch_prepare(story, diags);
    lz_habit_list *habits = lz_alloc(1, sizeof *habits);
    LZ_RESIZE(habits, story->roles.count);
    for (uint32_t role = 0; role < story->roles.count; role++) {
        lz_role_habits *own = &habits->items[role];
        for (int decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
            own->uses[decider] =
                lz_deciders[decider]->serves(story, &story->roles.items[role], &own->watched);
        }
        lz_ids_sort_unique(&own->watched);
    }
    return habits;
}

void lz_mind_shard_release(void *shared)
{
    lz_habit_list *habits = shared;
    for (uint32_t i = 0; i < habits->count; i++) {
        LZ_FREE(&habits->items[i].watched);
    }
    LZ_FREE(habits);
    free(habits);
}

static lz_character make_character(const lz_mind_shard *self, uint32_t id)
{
    lz_character character = {lz_story_role(self->setup.story, id), id};
    character.standing = (uint8_t)lz_standing(&self->standings, id);
    character.autoplay = character.role != NULL && character.role->autoplays;
    for (int decider = 0; character.role != NULL && decider < LZ_DECIDER_KINDS; decider++) {
        bool used = self->habits->items[character.role->index].uses[decider];
        character.states[decider] = used ? lz_alloc(1, lz_deciders[decider]->state_size) : NULL;
    }
    return character;
}

static void free_character(lz_character *character)
{
    for (int decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        if (character->states[decider] != NULL) {
            lz_deciders[decider]->release(character->states[decider]);
            free(character->states[decider]);
        }
    }
    lz_handling_release(character);
    lz_store_free(&character->beliefs);
    LZ_FREE(&character->intentions);
    LZ_FREE(&character->changed);
}

static void add_character(lz_mind_shard *self, uint32_t id)
{
    uint32_t role = self->setup.story->objects.items[id].role;
    lz_character character = make_character(self, id);
    if (character.role != NULL) {
        if (self->runs.count == 0 || LZ_LAST(&self->runs).role != role) {
            LZ_PUSH(&self->runs, (lz_role_run){role, self->characters.count});
        }
        LZ_LAST(&self->runs).count++;
    }
    LZ_PUSH(&self->characters, character);
}

void *lz_mind_shard_create(const lz_actor_setup *setup)
{
    lz_mind_shard *self = lz_alloc(1, sizeof *self);
    *self = (lz_mind_shard){*setup, setup->shared, .public.indexed = true};
    self->thought = (lz_thought){&self->setup, setup->story, .scratch = &self->changes};
    lz_store_add_all(&self->public, &setup->story->public);
    lz_words_append(&self->standings, setup->story->standings.items, setup->story->standings.count);
    for (uint32_t id = setup->shard; id < setup->story->objects.count; id += LZ_SHARDS) {
        add_character(self, id);
    }
    return self;
}

void lz_mind_shard_destroy(void *actor)
{
    lz_mind_shard *self = actor;
    for (uint32_t i = 0; i < self->characters.count; i++) {
        free_character(&self->characters.items[i]);
    }
    LZ_FREE(&self->standings);
    lz_store_free(&self->public);
    LZ_FREE(&self->characters);
    LZ_FREE(&self->runs);
    LZ_FREE(&self->alarms);
    LZ_FREE(&self->rousings);
    LZ_FREE(&self->stirred);
    LZ_FREE(&self->changes);
    LZ_FREE(&self->seen);
    lz_senses_scratch_free(&self->senses);
    LZ_FREE(&self->proposals);
    free(self);
}

// Its numbers go on, so that nothing still on its way to the old character fits the next.
void lz_mind_shard_reset(lz_mind_shard *self, lz_character *character)
{
    lz_character fresh = make_character(self, character->id);
    fresh.numbers = character->numbers;
    fresh.stirred = character->stirred;
    free_character(character);
    *character = fresh;
}

void lz_mind_shard_set_alarm(lz_mind_shard *self, lz_character *character, uint32_t tick)
{
    if (tick != 0 && tick != character->alarm) {
        lz_heap_push(&self->alarms, (uint64_t)tick << 32 | character->id / LZ_SHARDS);
    }
    character->alarm = tick;
}

void lz_mind_shard_snapshot(const void *actor, lz_words *words)
{
    const lz_mind_shard *self = actor;
    lz_words_put(words, self->has_begun);
    lz_store_snapshot(&self->public, words);
    LZ_PUT_RECORDS(words, &self->rousings);
    lz_words_put_ids(words, &self->standings);
    for (uint32_t i = 0; i < self->characters.count; i++) {
        const lz_character *character = &self->characters.items[i];
        lz_words_put(words, character->numbers);
        lz_words_put(words, character->alarm);
        lz_words_put(words, character->autoplay);
        lz_store_snapshot(&character->beliefs, words);
        LZ_PUT_RECORDS(words, &character->intentions);
        lz_handling_snapshot(character, words);
        for (int decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
            if (lz_deciders[decider]->is_on_demand) {
                lz_words_put(words, character->states[decider] != NULL);
            }
            if (character->states[decider] != NULL) {
                lz_deciders[decider]->snapshot(character->states[decider], words);
            }
        }
    }
}

void lz_mind_shard_restore(void *actor, lz_reader *reader)
{
    lz_mind_shard *self = actor;
    self->has_begun = lz_read(reader) != 0;
    lz_store_restore(&self->public, reader);
    LZ_READ_RECORDS(reader, &self->rousings);
    lz_read_ids(reader, &self->standings);
    for (uint32_t i = 0; i < self->characters.count; i++) {
        lz_character *character = &self->characters.items[i];
        character->numbers = lz_read(reader);
        lz_mind_shard_set_alarm(self, character, lz_read(reader));
        character->autoplay = lz_read(reader) != 0;
        lz_store_restore(&character->beliefs, reader);
        LZ_READ_RECORDS(reader, &character->intentions);
        character->standing = (uint8_t)lz_standing(&self->standings, character->id);
        lz_handling_restore(character, reader);
        for (int decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
            if (lz_deciders[decider]->is_on_demand && lz_read(reader) != 0 &&
                character->states[decider] == NULL) {
                character->states[decider] = lz_alloc(1, lz_deciders[decider]->state_size);
            }
            if (character->states[decider] != NULL) {
                lz_deciders[decider]->restore(character->states[decider], reader);
            }
        }
    }
}
