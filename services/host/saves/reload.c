// Swaps an edited story in between ticks: the run is saved by name, and loaded into the new one.
#include "bus/clock.h"
#include "host/saves/save.h"
#include "host/session.h"

#include <string.h>

enum {
    RETRY_MS = 1000
};

// The run keeps its seed, its rate and the size of its crowd.
static bool read_story(const lz_session *self, lz_play *play, lz_diags *diags)
{
    lz_config config = *self->config;
    config.story = config.story != NULL ? config.story : self->play->bundle.sources.items[0]->name;
    config.external = lz_bundle_is_external(&self->play->bundle);
    config.seed = self->play->production.seed;
    config.rate = self->play->production.rate;
    config.characters = self->play->crowd_size;
    return lz_config_load(&config, play, diags);
}

// An editor may empty a file before it writes it, and an empty story would drop everything.
static void check_for_emptied_files(const lz_bundle *running, const lz_bundle *edited,
                                    lz_diags *diags)
{
    for (uint32_t i = 0; i < edited->sources.count; i++) {
        const lz_source *source = edited->sources.items[i];
        for (uint32_t old = 0; source->length == 0 && old < running->sources.count; old++) {
            if (running->sources.items[old]->length > 0 &&
                strcmp(running->sources.items[old]->name, source->name) == 0) {
                lz_diags_error(diags, (lz_span){0}, "'%s' is empty now", source->name);
            }
        }
    }
}

static void complain(lz_session *self, const lz_diags *diags)
{
    lz_watch *watch = &self->watch;
    lz_text text = {0};
    lz_diags_format(diags, &text);
    if (strcmp(lz_text_string(&text), lz_text_string(&watch->complaint)) != 0) {
        lz_session_log_lines(self, lz_text_string(&text));
        lz_log_write(self->options->log, LZ_LOG_WARNING,
                     "The edited story has mistakes, so the old one plays on.");
    }
    LZ_FREE(&watch->complaint);
    watch->complaint = text;
    watch->retry_ms = lz_clock_ms() + RETRY_MS;
}

static uint32_t same_scenario(const lz_session *self, const lz_play *play)
{
    return self->scenario != LZ_NONE
               ? lz_story_scenario(play->story,
                                   self->play->story->scenarios.items[self->scenario].name)
               : LZ_NONE;
}

static bool swap_in(lz_session *self, lz_play *play, lz_diags *diags)
{
    int64_t began_ms = self->watch.looked_ms;
    lz_text text = {0};
    lz_diags_format(diags, &text);
    lz_session_log_lines(self, lz_text_string(&text));
    text.count = 0;
    bool swapped = lz_session_save(self, LZ_SAVE_TO_RELOAD, &text) &&
                   lz_save_fit(play, same_scenario(self, play), text.items, text.count, "the run",
                               self->diags) &&
                   lz_session_load(self, play, NULL);
    LZ_FREE(&text);
    if (swapped) {
        lz_log_write(self->options->log, LZ_LOG_INFO, "The reload took %lld ms.",
                     (long long)(lz_clock_ms() - began_ms));
    }
    return swapped;
}

bool lz_session_watch_story(lz_session *self)
{
    lz_watch *watch = &self->watch;
    if (!self->options->watches_story || lz_stage_owes_tick(self->stage)) {
        return true;
    }
    lz_watch_follow(watch, &self->play->bundle);
    if (!lz_watch_has_news(watch)) {
        return true;
    }
    lz_diags diags = {0};
    lz_play play = {0};
    bool goes_on = true;
    read_story(self, &play, &diags);
    check_for_emptied_files(&self->play->bundle, &play.bundle, &diags);
    lz_watch_follow(watch, &play.bundle);
    if (diags.errors > 0) {
        complain(self, &diags);
    } else {
        if (!lz_save_same_story(self->play, &play)) {
            goes_on = swap_in(self, &play, &diags);
        } else if (watch->complaint.count > 0) {
            lz_log_write(self->options->log, LZ_LOG_INFO, "The story is as it was again.");
        }
        watch->complaint.count = 0;
        watch->retry_ms = 0;
    }
    lz_play_free(&play);
    lz_diags_free(&diags);
    return goes_on;
}
