#include "host/play.h"

#include "argument/actor.h"
#include "bus/sodium.h"
#include "director/actor.h"
#include "host/saves/save.h"
#include "host/why/why.h"
#include "mind/actor.h"
#include "perception/actor.h"
#include "planner/actor.h"
#include "tactics/actor.h"
#include "world/actor.h"

static const lz_actor_type *const types[LZ_WORKER_SERVICES] = {
    [LZ_WORLD] = &lz_world_actor,       [LZ_PERCEPTION] = &lz_perception_actor,
    [LZ_MIND] = &lz_mind_actor,         [LZ_TACTICS] = &lz_tactics_actor,
    [LZ_ARGUMENT] = &lz_argument_actor, [LZ_PLANNER] = &lz_planner_actor,
    [LZ_DIRECTOR] = &lz_director_actor,
};

bool lz_play_prepare(lz_play *play, uint64_t seed, uint32_t rate, uint32_t crowd_size,
                     lz_diags *diags)
{
    lz_sodium_start();
    play->crowd_size = crowd_size;
    play->story = lz_story_compile(&play->bundle, crowd_size, diags);
    play->production.story = play->story;
    play->production.seed = seed;
    play->production.rate = rate;
    play->production.answer = lz_why_present;
    // Every process prepares every service, as one may mark the story for another.
    for (int service = 0; play->story != NULL && service < LZ_WORKER_SERVICES; service++) {
        play->production.types[service] = types[service];
        if (types[service]->prepare != NULL) {
            play->production.shared[service] = types[service]->prepare(play->story, diags);
        }
    }
    return diags->errors == 0;
}

static bool open_take(lz_play *play, const char *path, uint32_t take, bool to_resume,
                      lz_diags *diags)
{
    const lz_premise *premise = &play->premise;
    play->recording =
        lz_recording_open(path, take, to_resume, &play->bundle, &play->premise, diags);
    if (play->recording == NULL ||
        !lz_play_prepare(play, premise->seed, premise->rate, premise->crowd_size, diags)) {
        return false;
    }
    uint32_t scenario =
        premise->scenario != NULL ? lz_play_scenario(play, premise->scenario, diags) : LZ_NONE;
    if (diags->errors == 0 && premise->save != NULL &&
        lz_save_fit(play, scenario, premise->save, premise->save_length,
                    "the save in the recording", diags)) {
        if (lz_recording_take(play->recording) > 0) {
            lz_save_announce(play);
        }
        lz_recording_open_with(play->recording, &play->opening.snapshot, play->opening.tick);
    }
    return diags->errors == 0;
}

bool lz_play_recorded(lz_play *play, const char *path, bool to_resume, lz_diags *diags)
{
    return open_take(play, path, LZ_NONE, to_resume, diags);
}

bool lz_play_recorded_take(lz_play *play, const char *path, uint32_t take, lz_diags *diags)
{
    return open_take(play, path, take, false, diags);
}

void lz_play_send(const lz_play *play, lz_words *welcome)
{
    const lz_production *production = &play->production;
    lz_welcome header = {(uint32_t)production->seed, (uint32_t)(production->seed >> 32),
                         production->rate, play->crowd_size, play->bundle.sources.count};
    header.uncached = production->uncached;
    lz_words_put_record(welcome, &header, sizeof header);
    for (uint32_t i = 0; i < header.files; i++) {
        lz_words_put_string(welcome, play->bundle.sources.items[i]->name);
        lz_words_put_string(welcome, play->bundle.sources.items[i]->text);
    }
}

bool lz_play_receive(lz_play *play, lz_reader welcome, lz_diags *diags)
{
    lz_welcome header;
    lz_read_record(&welcome, &header, sizeof header);
    for (uint32_t i = 0; i < header.files && !welcome.failed; i++) {
        const char *name = lz_read_bytes(&welcome, NULL);
        size_t length = 0;
        const char *text = lz_read_bytes(&welcome, &length);
        lz_bundle_add(&play->bundle, name, text, length, diags);
    }
    if (welcome.failed || play->bundle.sources.count == 0 || header.rate == 0) {
        lz_diags_error(diags, (lz_span){0}, "the story that the stage sent is damaged");
        return false;
    }
    play->production.uncached = header.uncached != 0;
    return lz_play_prepare(play, (uint64_t)header.seed_high << 32 | header.seed_low, header.rate,
                           header.crowd_size, diags);
}

uint32_t lz_play_scenario(const lz_play *play, const char *name, lz_diags *diags)
{
    uint32_t scenario = lz_story_scenario(play->story, name);
    if (scenario == LZ_NONE) {
        lz_text known = {0};
        for (uint32_t i = 0; i < play->story->scenarios.count; i++) {
            lz_text_printf(&known, "%s%s", i > 0 ? ", " : "", play->story->scenarios.items[i].name);
        }
        lz_diags_error(diags, (lz_span){0}, "the story has no scenario '%s'; it has %s", name,
                       known.count > 0 ? lz_text_string(&known) : "none");
        LZ_FREE(&known);
    }
    return scenario;
}

void lz_opening_free(lz_opening *opening)
{
    LZ_FREE(&opening->save);
    LZ_FREE(&opening->snapshot);
    json_decref(opening->report);
    opening->report = NULL;
}

void lz_play_free(lz_play *play)
{
    for (int service = 0; service < LZ_WORKER_SERVICES; service++) {
        if (play->production.shared[service] != NULL) {
            types[service]->release(play->production.shared[service]);
        }
    }
    lz_story_destroy(&play->story);
    lz_bundle_free(&play->bundle);
    LZ_FREE(&play->tree);
    lz_opening_free(&play->opening);
}
