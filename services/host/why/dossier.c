// Lets the services of one process answer each other's questions.
#include "host/why/dossier.h"

#include "argument/testimony.h"
#include "director/testimony.h"
#include "mind/testimony/testimony.h"
#include "tactics/actor.h"
#include "world/testimony.h"

void *lz_dossier_actor(lz_dossier *dossier, lz_service service)
{
    uint32_t character = dossier->inquiry.character;
    return lz_ensemble_actor(dossier->ensemble,
                             lz_actor_for(service, character != LZ_NONE ? character : 0));
}

lz_troupe *lz_dossier_troupe(lz_dossier *dossier)
{
    return lz_tactics_troupe(lz_dossier_actor(dossier, LZ_TACTICS));
}

static void argue(lz_inquiry *inquiry, lz_mail question, lz_telling telling, lz_step *step)
{
    const lz_production *production = ((lz_dossier *)inquiry)->ensemble->production;
    lz_argument_testify(inquiry, production->shared[LZ_ARGUMENT], question, telling, step);
}

static void plan(lz_inquiry *inquiry, const lz_words *request, lz_words *reply)
{
    lz_job job = {{LZ_JOB_STEP, lz_first_actor(LZ_PLANNER)}, *request, *reply};
    lz_ensemble_perform(((lz_dossier *)inquiry)->ensemble, &job);
    *reply = job.output;
}

static bool reaches(lz_inquiry *inquiry, const char *goal, const char *name)
{
    return lz_tactics_reaches(lz_dossier_troupe((lz_dossier *)inquiry), goal, name);
}

static void progress(lz_inquiry *inquiry, uint32_t intention, const lz_wish *wish, lz_step *under)
{
    lz_tactics_testify_progress(inquiry, lz_dossier_troupe((lz_dossier *)inquiry), intention, wish,
                                under);
}

// A worker that holds minds has neither the director nor the truth.
static void direct(lz_inquiry *inquiry, const lz_term *action, lz_step *under)
{
    if (inquiry->truth.own != NULL) {
        lz_director_testify_step(inquiry, lz_dossier_actor((lz_dossier *)inquiry, LZ_DIRECTOR),
                                 action, under);
    }
}

void lz_dossier_open(lz_dossier *dossier, lz_ensemble *ensemble, uint32_t character)
{
    static const lz_witnesses witnesses = {argue, plan, reaches, progress, direct};
    const lz_production *production = ensemble->production;
    *dossier = (lz_dossier){
        {production->story, &witnesses, production->rate, .character = character}, ensemble};
    dossier->inquiry.who = character != LZ_NONE
                               ? lz_say_name(&dossier->inquiry, lz_object_value(character))
                               : "The director";
}

void lz_dossier_close(lz_dossier *dossier)
{
    if (dossier->vigil.inquiry != NULL) {
        lz_tactics_keep_vigil(lz_dossier_troupe(dossier), NULL);
    }
    LZ_FREE(&dossier->acts);
    LZ_FREE(&dossier->intentions);
    LZ_FREE(&dossier->setbacks);
    lz_inquiry_free(&dossier->inquiry);
}

void lz_dossier_attend(lz_dossier *dossier, uint32_t tick)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    inquiry->tick = tick;
    inquiry->truth = lz_world_truth(lz_dossier_actor(dossier, LZ_WORLD));
    inquiry->beliefs = inquiry->character != LZ_NONE
                           ? lz_mind_beliefs(lz_dossier_actor(dossier, LZ_MIND), inquiry->character)
                           : inquiry->truth;
}
