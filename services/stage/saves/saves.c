#include "stage/saves/saves.h"

#include "stage/saves/parts.h"

// A transport that saves each actor as it is restored, so that only one is alive at a time.
typedef struct exporter {
    lz_transport transport;
    const lz_production *production;
    lz_stage *stage;
    lz_saving *saving;
} exporter;

static void export_actor(lz_transport *transport, lz_job *job)
{
    exporter *self = (exporter *)transport;
    if (job->header.kind != LZ_JOB_RESTORE) {
        return; // A plan that was under way.
    }
    uint32_t actor = job->header.actor;
    const lz_actor_type *type = self->production->types[lz_actor_service(actor)];
    lz_ensemble alone = lz_ensemble_make(self->production);
    lz_ensemble_perform(&alone, job);
    if (!job->result.failed && self->saving != NULL && type->save != NULL) {
        self->saving->tick = self->stage->tick;
        const lz_words *mailbox = &self->stage->mailboxes[actor];
        type->save(lz_ensemble_actor(&alone, actor), self->saving,
                   lz_reader_over(mailbox->items, mailbox->count));
        lz_stage_post_own(self->stage, &self->saving->outbox);
    }
    lz_ensemble_free(&alone);
}

static bool is_done(lz_transport *transport, lz_job *job)
{
    (void)transport;
    return job->done;
}

static void save_own(const lz_stage *stage, lz_saving *saving)
{
    json_t *digest = json_array();
    for (int i = 0; i < LZ_DIGEST_WORDS; i++) {
        json_array_append_new(digest, json_integer(stage->digest[i]));
    }
    lz_saving_add(saving, "stage", LZ_NONE,
                  json_pack("{sIsbso}", "acts", (json_int_t)stage->acts, "ended", stage->has_ending,
                            "digest", digest));
    lz_cast_save(&stage->cast, saving);
    lz_ledger_save(&stage->ledger, saving);
    if (stage->rehearsal != NULL) {
        lz_rehearsal_save(stage->rehearsal, saving);
    }
}

uint32_t lz_stage_scenario(const lz_stage *stage)
{
    return stage->setup.scenario;
}

bool lz_stage_export(const lz_production *production, uint32_t scenario, lz_reader snapshot,
                     lz_saving *saving)
{
    exporter self = {{export_actor, is_done}, production, NULL, saving};
    lz_stage *stage = lz_stage_create(
        &(lz_stage_setup){production->story, production->rate, scenario, &self.transport});
    self.stage = stage;
    bool restored = lz_stage_restore(stage, &snapshot);
    if (restored && saving != NULL) {
        save_own(stage, saving);
    }
    lz_stage_destroy(&stage);
    return restored;
}

void lz_stage_announce(lz_words *snapshot, const lz_event *event)
{
    lz_outbox outbox = {*snapshot};
    lz_event_send(&outbox, LZ_NONE, event);
    *snapshot = outbox.words;
}

static void load_own(lz_stage *stage, lz_loading *loading)
{
    json_t *saved = lz_loading_take(loading, "stage", LZ_NONE);
    stage->tick = loading->tick;
    stage->acts = lz_load_count(saved, "acts");
    stage->has_ending = json_is_true(json_object_get(saved, "ended"));
    for (size_t i = 0; i < LZ_DIGEST_WORDS; i++) {
        stage->digest[i] =
            lz_load_number(json_array_get(json_object_get(saved, "digest"), i), UINT32_MAX);
    }
    json_decref(saved);
    lz_ledger_load(&stage->ledger, loading);
    if (stage->rehearsal != NULL) {
        lz_rehearsal_load(stage->rehearsal, loading);
    }
}

static void load_actor(lz_ensemble *ensemble, uint32_t actor, lz_loading *loading)
{
    const lz_actor_type *type = ensemble->production->types[lz_actor_service(actor)];
    if (type->load != NULL) {
        type->load(lz_ensemble_actor(ensemble, actor), loading);
    }
}

// Letters go to their mailboxes now. Events wait for the next tick, so that they are part of it.
static void post(lz_stage *stage, const lz_outbox *outbox)
{
    lz_outbox letters = {0};
    lz_reader all = lz_reader_over(outbox->words.items, outbox->words.count);
    for (lz_mail mail; lz_mail_next(&all, &mail);) {
        bool is_event = lz_mail_service(mail.kind) == LZ_STAGE;
        lz_mail_append(is_event ? &stage->overture.words : &letters.words, &mail);
    }
    lz_mail_begin(&letters, LZ_MAIL_RESUME, LZ_EVERY_SHARD, LZ_NONE);
    lz_mail_end(&letters);
    lz_stage_post_own(stage, &letters);
}

// Every actor but the world keeps a copy of some of the truth, which it takes from the story when
// it is created. So they are created from a story that opens with the saved facts.
void lz_stage_import(const lz_production *production, uint32_t scenario, const lz_words *tree,
                     lz_loading *loading, lz_words *snapshot)
{
    lz_production own = *production;
    lz_ensemble ensemble = lz_ensemble_make(&own);
    lz_cast cast = lz_cast_load(loading);
    lz_story recast = *production->story;
    recast.standings = cast.standings;
    own.story = &recast;
    load_actor(&ensemble, lz_first_actor(LZ_WORLD), loading);
    lz_story reopened = recast;
    reopened.truth = loading->truth;
    reopened.public = loading->public;
    own.story = &reopened;
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        if (actor != lz_first_actor(LZ_WORLD)) {
            load_actor(&ensemble, actor, loading);
        }
    }
    lz_stage *stage =
        lz_stage_create(&(lz_stage_setup){&reopened, own.rate, scenario, &ensemble.transport});
    lz_cast_free(&stage->cast);
    stage->cast = cast;
    load_own(stage, loading);
    lz_stage_give_tree(stage, tree);
    post(stage, &loading->outbox);
    lz_stage_snapshot(stage, snapshot);
    lz_stage_destroy(&stage);
    lz_ensemble_free(&ensemble);
}
