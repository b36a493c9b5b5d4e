#include "author/check/check.h"

#include "author/check/review.h"
#include "mind/script/script.h"
#include "stage/stage.h"
#include "tactics/script.h"

#include <string.h>

// Mistakes in the .play files stop a load before it gets to the ABL and the Lua.
static void check_draft(lz_play *play, lz_diags *diags)
{
    lz_diags repeats = {0};
    lz_story *draft = lz_story_draft(&play->bundle, play->crowd_size, &repeats);
    if (!lz_diags_full(&repeats)) {
        lz_diags_free(&repeats);
        lz_abl_script *script = lz_abl_script_compile(draft, diags);
        lz_abl_script_destroy(&script);
        lz_scripts_prepare(draft, diags);
        lz_review_scripts(draft, diags);
    }
    lz_diags_free(&repeats);
    lz_story_destroy(&draft);
}

static void review(const lz_play *play, lz_diags *diags)
{
    const lz_story *story = play->story;
    const lz_abl_script *script = play->production.shared[LZ_TACTICS];
    lz_passages passages = lz_passages_of(story);
    lz_review self = {story, lz_prospects_create(story, &passages, false),
                      lz_prospects_create(story, &passages, true), diags};
    lz_review_passages(&self, &passages);
    lz_review_arguments(&self);
    lz_review_wants(&self);
    lz_review_walks(&self);
    if (script->library != NULL) {
        lz_review_behaviors(&self, script->library);
    }
    lz_review_scripts(story, diags);
    lz_prospects_destroy(&self.prospects);
    lz_prospects_destroy(&self.on_trust);
    LZ_FREE(&passages);
}

typedef struct preview {
    lz_checkup *checkup;
    lz_diags *diags;
    bool *has_opened; // These two are by role.
    bool *has_warned;
} preview;

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    (void)tick;
    preview *self = context;
    const lz_story *story = self->checkup->play.story;
    const lz_role *role = lz_story_role(story, event->actor);
    size_t index = role != NULL ? role->index : story->roles.count;
    if (event->kind == LZ_EVENT_WARNING && !self->has_warned[index]) {
        self->has_warned[index] = true;
        lz_diags_warning(self->diags, role != NULL ? role->span : (lz_span){0},
                         "as the story opens: %s", event->text);
    }
    if (event->kind == LZ_EVENT_DECISION && event->status == LZ_DECIDER_SUPERTASK &&
        !self->has_opened[index]) {
        self->has_opened[index] = true;
        lz_first_choice opening = {event->actor, .reasons = lz_copy_string(event->text)};
        lz_words_append(&opening.chosen, event->list.next, event->list.left);
        LZ_PUSH(&self->checkup->openings, opening);
    }
}

// Plays the first second with no player.
static void play_opening(lz_checkup *checkup, lz_diags *diags)
{
    const lz_production *production = &checkup->play.production;
    const lz_story *story = production->story;
    preview self = {checkup, diags, lz_alloc(story->roles.count + 1, sizeof(bool)),
                    lz_alloc(story->roles.count + 1, sizeof(bool))};
    lz_ensemble ensemble = lz_ensemble_make(production);
    lz_stage *stage = lz_stage_create(
        &(lz_stage_setup){story, production->rate, LZ_NONE, &ensemble.transport, on_event, &self});
    lz_stage_give_tree(stage, &checkup->play.tree);
    while (lz_stage_now(stage) < production->rate) {
        lz_stage_tick(stage);
    }
    lz_stage_destroy(&stage);
    lz_ensemble_free(&ensemble);
    free(self.has_opened);
    free(self.has_warned);
}

static void drop_vouched_warnings(const lz_bundle *bundle, lz_diags *diags)
{
    for (uint32_t i = diags->list.count; i-- > 0;) {
        const lz_diag *diag = &diags->list.items[i];
        bool is_vouched = false;
        for (uint32_t k = 0; !diag->is_error && diag->file != NULL && k < bundle->sources.count;
             k++) {
            is_vouched |= strcmp(bundle->sources.items[k]->name, diag->file) == 0 &&
                          lz_line_is_vouched_for(bundle->sources.items[k], diag->line);
        }
        if (is_vouched) {
            lz_diags_remove(diags, i);
        }
    }
}

void lz_check(const lz_config *config, lz_checkup *checkup, lz_diags *diags)
{
    lz_play *play = &checkup->play;
    bool loaded = lz_config_load(config, play, diags);
    if (play->story != NULL) {
        review(play, diags);
    } else if (play->bundle.sources.count > 0) {
        check_draft(play, diags);
    }
    if (loaded && play->story != NULL &&
        (play->story->supertasks.count > 0 || play->story->psyches->script_files.count > 0)) {
        play_opening(checkup, diags);
    }
    drop_vouched_warnings(&play->bundle, diags);
    lz_diags_tidy(diags);
}

void lz_checkup_free(lz_checkup *checkup)
{
    for (uint32_t i = 0; i < checkup->openings.count; i++) {
        LZ_FREE(&checkup->openings.items[i].chosen);
        free(checkup->openings.items[i].reasons);
    }
    LZ_FREE(&checkup->openings);
    lz_play_free(&checkup->play);
}
