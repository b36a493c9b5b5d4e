// Brings a dossier to the tick that a request asks about.
#include "host/why/dossier.h"
#include "mind/testimony/testimony.h"
#include "stage/requests/explaining.h"
#include "stage/requests/reading.h"

#include <string.h>

enum {
    // The replay begins at least this far back, divided by the number of characters, so that it
    // sees what led up to the tick and still answers quickly.
    CHARACTER_TICKS = 100000,
    LEAST_LEAD = 10,
    LEAD_MAX = 6000,
};

bool lz_why_is_asked(const json_t *request)
{
    return lz_request_is(request, "why") || lz_request_is(request, "why_not");
}

// The tick that a run is about to begin counts as the last one that it ran.
static json_t *read_tick(const json_t *request, uint32_t ticks, uint32_t *tick)
{
    const json_t *given = json_object_get(request, "tick");
    json_int_t wanted = json_integer_value(given);
    if (ticks == 0) {
        return lz_reply_error("bad_request", "no tick has been run yet");
    }
    if (given != NULL && (!json_is_integer(given) || wanted < 0 || wanted > ticks)) {
        return lz_reply_error(
            "bad_request", "the tick must be from 0 to %u, as the run goes no further", ticks - 1);
    }
    *tick = given != NULL && wanted < ticks ? (uint32_t)wanted : ticks - 1;
    return NULL;
}

static uint32_t lead_for(const lz_story *story)
{
    uint32_t minds = 1;
    for (uint32_t object = 0; object < story->objects.count; object++) {
        minds += lz_story_role(story, object) != NULL;
    }
    uint32_t lead = CHARACTER_TICKS / minds;
    return lead < LEAST_LEAD ? LEAST_LEAD : lead < LEAD_MAX ? lead : LEAD_MAX;
}

static json_t *trouble(const lz_diags *diags)
{
    return lz_reply_error("bad_recording", "%s",
                          diags->list.count > 0 ? diags->list.items[0].message
                                                : "the run ended before the answer was found");
}

static json_t *read_query(lz_playback *playback, const json_t *request, lz_query *query)
{
    const lz_play *play = playback->play;
    const lz_names *names = playback->stage != NULL ? lz_stage_names(playback->stage) : NULL;
    const json_t *name = json_object_get(request, "character");
    uint32_t character =
        json_is_string(name)
            ? lz_names_find(names, play->story, json_string_value(name), json_string_length(name))
            : LZ_NONE;
    if (lz_request_is_about_director(play->story, request)) {
        character = LZ_NONE;
    } else if (lz_story_role(play->story, character) == NULL) {
        return playback->stage != NULL
                   ? lz_request_character(&(lz_desk){play->story, playback->stage}, request,
                                          &character)
                   : lz_reply_error("unknown_name", "the story has no such character");
    }
    return lz_query_read(&play->production, names, character, request, query);
}

// A name that the game gave is known only to the stage, so it takes a replay of its own.
static json_t *find_query(lz_playback *playback, const json_t *request, uint32_t tick,
                          lz_query *query, lz_diags *diags)
{
    json_t *error = read_query(playback, request, query);
    if (error == NULL) {
        return NULL;
    }
    json_decref(error);
    return lz_playback_seek(playback, tick + 1, 0, diags) ? read_query(playback, request, query)
                                                          : trouble(diags);
}

static json_t *replay(lz_playback *playback, const lz_why_source *source, const json_t *request,
                      lz_diags *diags)
{
    const json_t *given = json_object_get(request, "tick");
    json_int_t wanted = json_integer_value(given);
    if (given != NULL && wanted >= 0 && wanted < LZ_NONE - 1 &&
        !lz_playback_turn_to(playback, (uint32_t)wanted + 1, diags)) {
        return trouble(diags);
    }
    uint32_t held = lz_playback_length(playback);
    bool is_live = source->ticks != LZ_NONE && (given == NULL || source->ticks > held);
    uint32_t tick = 0;
    lz_query query = {0};
    json_t *error = read_tick(request, is_live ? source->ticks : held, &tick);
    playback->keeps_take = true;
    error = error != NULL ? error : find_query(playback, request, tick, &query, diags);
    if (error != NULL) {
        return error;
    }
    lz_dossier dossier;
    lz_dossier_open(&dossier, &playback->ensemble, query.character);
    dossier.given_up = source->given_up;
    playback->onlooker = lz_dossier_onlooker(&dossier);
    json_t *reply = lz_playback_seek(playback, tick + 1, lead_for(playback->play->story), diags)
                        ? lz_dossier_answer(&dossier, tick, &query)
                        : trouble(diags);
    if (playback->stage != NULL) {
        lz_names_fill(lz_stage_names(playback->stage), reply);
    }
    lz_dossier_close(&dossier);
    return reply;
}

json_t *lz_why_recorded(const lz_why_source *source, const json_t *request)
{
    lz_diags diags = {0};
    lz_playback *playback = lz_playback_open(source->path, source->take, &diags);
    json_t *reply = playback != NULL ? replay(playback, source, request, &diags) : trouble(&diags);
    lz_playback_close(&playback);
    lz_diags_free(&diags);
    return reply;
}

static json_t *portray(lz_ensemble *ensemble, const lz_job_header *header)
{
    lz_dossier dossier;
    lz_dossier_open(&dossier, ensemble, header->character);
    void *mind = lz_dossier_actor(&dossier, LZ_MIND);
    dossier.inquiry.tick = header->tick > 0 ? header->tick - 1 : 0;
    dossier.inquiry.beliefs = lz_mind_beliefs(mind, header->character);
    json_t *reply = lz_mind_portray(&dossier.inquiry, mind);
    json_object_set_new(reply, "tick", json_integer(header->tick));
    lz_dossier_close(&dossier);
    return reply;
}

json_t *lz_why_present(lz_ensemble *ensemble, const lz_job_header *header, const json_t *request)
{
    if (!lz_why_is_asked(request)) {
        return lz_request_is(request, "mind") ? portray(ensemble, header) : NULL;
    }
    uint32_t tick = 0;
    lz_query query = {0};
    json_t *error = read_tick(request, header->tick, &tick);
    bool has_everyone = ensemble->actors[lz_first_actor(LZ_WORLD)] != NULL;
    if (error == NULL && (tick + 1 != header->tick || !has_everyone)) {
        return lz_reply_error("not_recorded", "this run has no recording, so it can explain only "
                                              "the present; leave out the tick, or use --record");
    }
    lz_names names = lz_names_used_by(request, ensemble->production->story);
    error = error != NULL
                ? error
                : lz_query_read(ensemble->production, &names, header->character, request, &query);
    lz_names_free(&names);
    if (error != NULL) {
        return error;
    }
    lz_dossier dossier;
    lz_dossier_open(&dossier, ensemble, query.character);
    json_t *reply = lz_dossier_answer(&dossier, tick, &query);
    lz_dossier_close(&dossier);
    return reply;
}
