#include "author/explore/outing.h"

#include "host/forecast.h"
#include "story/writing.h"

#include <inttypes.h>

enum {
    WAIT_MAX_S = 1000000
};

lz_territory lz_territory_make(lz_play *play, uint32_t ticks)
{
    lz_forecast_keep(play);
    return (lz_territory){play, lz_playbook_make(play->story), lz_parts_of(play->story), ticks};
}

void lz_territory_free(lz_territory *territory)
{
    lz_playbook_free(&territory->playbook);
    lz_parts_free(&territory->parts);
}

static void submit(lz_transport *transport, lz_job *job)
{
    lz_outing *self = (lz_outing *)transport;
    lz_reader letters = lz_reader_over(job->input.items, job->input.count);
    for (lz_mail mail; job->header.kind == LZ_JOB_STEP && lz_mail_next(&letters, &mail);) {
        lz_usage_overhear(&self->usage, mail);
        lz_chronicle_overhear(&self->chronicle, mail);
    }
    lz_ensemble_perform(&self->ensemble, job);
}

static bool await(lz_transport *transport, lz_job *job)
{
    (void)transport;
    return job->done;
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    lz_outing *self = context;
    if (event->kind == LZ_EVENT_FACT) {
        lz_view_change(&self->truth, &(lz_change){event->term, event->status}, (lz_provenance){0},
                       NULL);
        lz_usage_survey(&self->usage, &self->truth, lz_relation_predicate(event->term.head));
        self->truth_changed = true;
    }
    lz_usage_observe(&self->usage, event);
    lz_chronicle_observe(&self->chronicle, tick, event);
    if (self->has_player) {
        lz_player_observe(&self->player, tick, event);
    }
    if (self->on_event != NULL) {
        self->on_event(self->context, tick, event);
    }
}

lz_outing *lz_outing_create(const lz_territory *territory)
{
    lz_outing *self = lz_alloc(1, sizeof *self);
    self->transport = (lz_transport){.submit = submit, .await = await};
    self->territory = territory;
    self->production = territory->play->production;
    self->ensemble = lz_ensemble_make(&self->production);
    self->usage = lz_usage_make(&self->production, &territory->parts);
    return self;
}

// The pools stay, as what they have cached changes no answer.
static void end_run(lz_outing *self)
{
    lz_ensemble fresh = lz_ensemble_make(&self->production);
    for (uint32_t actor = LZ_STATEFUL_ACTORS; actor < LZ_ACTORS; actor++) {
        fresh.actors[actor] = self->ensemble.actors[actor];
        self->ensemble.actors[actor] = NULL;
    }
    lz_stage_destroy(&self->stage);
    lz_ensemble_free(&self->ensemble);
    self->ensemble = fresh;
    lz_store_free(&self->own);
    lz_store_free(&self->public);
    lz_player_free(&self->player);
    lz_chronicle_free(&self->chronicle);
}

void lz_outing_begin(lz_outing *outing, uint64_t seed, uint32_t scenario)
{
    lz_outing *self = outing;
    const lz_story *story = self->production.story;
    uint32_t rate = self->production.rate;
    end_run(self);
    self->production.seed = seed;
    self->own.indexed = true;
    lz_store_add_all(&self->own, &story->truth);
    lz_store_add_all(&self->public, &story->public);
    self->truth = lz_story_view(story, &self->own, &self->public);
    lz_usage_survey(&self->usage, &self->truth, LZ_NONE);
    self->chronicle = lz_chronicle_make(story, &self->truth, rate);
    self->stage =
        lz_stage_create(&(lz_stage_setup){story, rate, scenario, &self->transport, on_event, self});
    lz_stage_give_tree(self->stage, &self->territory->play->tree);
    self->is_still = false;
    self->has_player = scenario == LZ_NONE;
    if (self->has_player) {
        self->player =
            lz_player_make(&self->territory->playbook, &self->ensemble, self->stage, &self->truth);
    }
}

bool lz_outing_advance(lz_outing *outing)
{
    lz_outing *self = outing;
    if (self->has_player) {
        lz_player_act(&self->player);
    }
    lz_stage_tick(self->stage);
    if (self->truth_changed) {
        lz_chronicle_review(&self->chronicle);
        self->truth_changed = false;
    }
    if (!self->has_player) {
        return !lz_stage_is_over(self->stage);
    }
    uint32_t now = lz_stage_now(self->stage);
    self->is_still = lz_player_is_done(&self->player) && lz_stage_is_idle(self->stage) &&
                     !self->chronicle.has_ended;
    return !self->is_still && now <= self->chronicle.stops_at && now < self->territory->ticks;
}

void lz_outing_tell(lz_outing *outing, lz_finding_handler *handle, void *context)
{
    lz_chronicle_tell(&outing->chronicle, lz_stage_now(outing->stage), outing->is_still, handle,
                      context);
}

// A duration is rounded up to whole ticks as it is read, so this rounds down. The longest that one
// cue can state is shorter than the longest run.
static void write_wait(lz_text *out, const lz_production *production, uint32_t ticks)
{
    while (ticks > 0) {
        uint32_t part =
            ticks < WAIT_MAX_S * production->rate ? ticks : WAIT_MAX_S * production->rate;
        lz_text_add(out, "    wait ");
        lz_write_value(out, production->story,
                       lz_number_value((int64_t)part * 1000 / production->rate));
        lz_text_add(out, "s.\n");
        ticks -= part;
    }
}

// Returns the tick at which the scenario goes on. `next` is that of the next input.
static uint32_t write_input(lz_text *out, const lz_story *story, const lz_input *input,
                            uint32_t next)
{
    bool waits = input->kind == LZ_CUE_DO && input->ended <= next;
    if (input->kind == LZ_CUE_AUTOPLAY) {
        lz_text_add(out, "    autoplay ");
        lz_write_value(out, story, input->term.args[0]);
        lz_text_add(out, input->term.head != 0 ? "" : " off");
    } else {
        lz_text_printf(out, "    %s ",
                       input->kind == LZ_CUE_CHOOSE ? "choose"
                       : waits                      ? "do"
                                                    : "start");
        lz_write_action(out, story, &input->term);
    }
    lz_text_add(out, ".\n");
    return waits ? input->ended : input->tick;
}

void lz_outing_write_scenario(const lz_outing *outing, lz_text *out)
{
    const lz_production *production = &outing->production;
    const lz_input *inputs = outing->player.inputs.items;
    uint32_t count = outing->player.inputs.count;
    uint32_t end = lz_stage_now(outing->stage);
    uint32_t tick = 0;
    lz_text_printf(out, "// Play it with --seed %" PRIu64 ".\nscenario player_%" PRIu64 " {\n",
                   production->seed, production->seed);
    for (uint32_t i = 0; i < count; i++) {
        write_wait(out, production, inputs[i].tick - tick);
        tick = write_input(out, production->story, &inputs[i],
                           i + 1 < count ? inputs[i + 1].tick : end);
    }
    write_wait(out, production, end - tick);
    if (outing->chronicle.has_ended) {
        lz_text_printf(out, "    expect once ending %.*s.\n", (int)outing->chronicle.ending.count,
                       outing->chronicle.ending.items);
    }
    lz_text_add(out, "}\n");
}

void lz_outing_destroy(lz_outing **outing)
{
    if (*outing != NULL) {
        end_run(*outing);
        lz_ensemble_free(&(*outing)->ensemble);
        lz_usage_free(&(*outing)->usage);
        free(*outing);
        *outing = NULL;
    }
}
