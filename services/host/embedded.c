#include "host/embedded.h"

#include "bus/clock.h"
#include "host/forecast.h"
#include "host/session.h"
#include "host/tree_file.h"

#include <locale.h>

struct lz_embedded {
    lz_config config;
    lz_run_options options;
    lz_play play;
    lz_diags troubles;
    lz_session session;
    lz_text tray;
    int64_t answered_at_us;
    // Lua compares text and spells numbers by the locale, which the game may have set.
    locale_t plain;
};

static bool prepare(lz_play *play, const lz_embedded_setup *setup, lz_diags *diags)
{
    const lz_premise *premise = &setup->premise;
    const char *story = setup->files->sources.items[0]->name;
    play->bundle.shelf = setup->files;
    lz_bundle_open(&play->bundle, story, (lz_span){0}, diags);
    if (setup->is_external) {
        lz_bundle_make_external(&play->bundle, diags);
    }
    bool prepared =
        lz_play_prepare(play, premise->seed, premise->rate, premise->crowd_size, diags) &&
        lz_forecast_check(play, diags);
    play->bundle.shelf = NULL;
    lz_text tree_name = {0};
    lz_tree_file_beside(&tree_name, story);
    const lz_source *tree = lz_bundle_find(setup->files, lz_text_string(&tree_name));
    if (prepared && tree != NULL && play->story->plot != NULL) {
        lz_tree_file_take(play, tree, tree->name, diags);
    }
    LZ_FREE(&tree_name);
    return prepared;
}

static bool begin(lz_embedded *self, const char *scenario, lz_diags *diags)
{
    lz_session *session = &self->session;
    self->options =
        (lz_run_options){.scenario = scenario, .ticks = LZ_NONE, .embedded = true, .announce = -1};
    *session = (lz_session){&self->config, &self->play, &self->options, diags, -1};
    bool begun = lz_session_open(session) && lz_session_raise_curtain(session, false);
    self->options.scenario = NULL;
    session->diags = &self->troubles;
    session->door = lz_door_create_inner(&self->tray);
    return begun;
}

lz_embedded *lz_embedded_open(const lz_embedded_setup *setup, lz_diags *diags)
{
    lz_embedded *self = lz_alloc(1, sizeof *self);
    self->plain = lz_allocated(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    locale_t callers = uselocale(self->plain);
    bool begun = prepare(&self->play, setup, diags) && begin(self, setup->premise.scenario, diags);
    uselocale(callers);
    if (!begun) {
        lz_embedded_close(&self);
    }
    return self;
}

// With no workers, recording or trace, a tick has nothing that can fail.
static void run_owed_ticks(lz_embedded *self)
{
    lz_session *session = &self->session;
    while (lz_stage_owes_tick(session->stage)) {
        lz_meter_lap(&session->meter);
        if (!lz_session_tick(session)) {
            return;
        }
    }
}

const lz_text *lz_embedded_answer(lz_embedded *self, const lz_text *request)
{
    lz_session *session = &self->session;
    locale_t callers = uselocale(self->plain);
    lz_meter_rested(&session->meter, self->answered_at_us);
    self->tray.count = 0;
    lz_desk desk = lz_session_desk(session);
    lz_door_hand_in(session->door, request, &desk, session->transport);
    run_owed_ticks(self);
    desk = lz_session_desk(session);
    lz_door_finish_errands(session->door, &desk, true);
    self->answered_at_us = lz_clock_us();
    uselocale(callers);
    return &self->tray;
}

void lz_embedded_close(lz_embedded **embedded)
{
    lz_embedded *self = *embedded;
    if (self == NULL) {
        return;
    }
    if (self->session.play != NULL) {
        lz_session_close(&self->session);
    }
    lz_play_free(&self->play);
    lz_diags_free(&self->troubles);
    LZ_FREE(&self->tray);
    freelocale(self->plain);
    free(self);
    *embedded = NULL;
}
