// Times a recall, from percepts to recognised scenes, among more and more frames, and a call of a
// small Lua script. Usage: bench_memory
#include "base/random.h"
#include "measure.h"
#include "mind/script/script.h"
#include "story/compile.h"

#include <stdio.h>
#include <string.h>

enum {
    SAMPLES = 15,
    SITUATIONS = 256, // Taken in turn, so that the caches do not hold just one.
    SEEN = 6,
    THINGS_IN_A_KIND = 20,
};

static const char SCRIPT[] =
    "function decide(state)\n"
    "    if #find('at', nil, value('at', self)) > 3 then return 'shy' end\n"
    "    return 'bold'\n"
    "end\n";

typedef struct bench {
    lz_bundle bundle;
    lz_story *story;
    lz_store public;
    lz_outbox outbox;
    lz_character characters[SITUATIONS];
    lz_memory memories[SITUATIONS];
    lz_thought thoughts[SITUATIONS];
    uint64_t active;
    uint64_t recognized;
} bench;

// Each kind has one real object. Of the frames a fifth are scenes of three things, and the rest are
// kinds and remembered things, each with a slot and a similarity link.
static void write_story(lz_text *text, uint32_t frames, uint32_t kinds)
{
    uint32_t scenes = frames / 5;
    uint32_t things = frames - scenes - kinds;
    lz_rng rng = {frames};
    lz_text_add(text, "scripts \"bench.lua\". here: place.\n");
    for (uint32_t i = 0; i < kinds; i++) {
        lz_text_printf(text, "kind k%u. o%u: k%u.\n", i, i, i);
    }
    lz_text_add(text, "character joe { emotion fear { negative. } script decide.\n");
    for (uint32_t i = 0; i < things; i++) {
        uint32_t filler = lz_rng_below(&rng, things);
        lz_text_printf(text, "remembered t%u: k%u { near = t%u. like t%u 0.7. }\n", i, i % kinds,
                       filler, lz_rng_below(&rng, things));
    }
    for (uint32_t i = 0; i < scenes; i++) {
        uint32_t first = lz_rng_below(&rng, things - 2);
        lz_text_printf(
            text, "scene s%u { has t%u, t%u, t%u. at(Self, P), at(t%u, P). feels fear 0.8. }\n", i,
            first, first + 1, first + 2, first);
    }
    lz_text_add(text, "}\n");
}

static lz_value object_named(const lz_story *story, const char *name)
{
    return lz_object_value(lz_symbols_find(&story->object_names, name, strlen(name)));
}

static void set_situation(bench *self, uint32_t index, uint32_t kinds)
{
    static const lz_actor_setup setup = {.rate = 10};
    const lz_story *story = self->story;
    lz_value joe = object_named(story, "joe");
    lz_character *character = &self->characters[index];
    *character = (lz_character){lz_story_role(story, lz_value_object(joe)), lz_value_object(joe)};
    lz_term fact = {lz_relation(story->psyches->feeling, false),
                    {joe, object_named(story, "fear"), lz_number_value(600)}};
    lz_store_add(&character->beliefs, &fact, (lz_provenance){0});
    for (uint32_t i = 0; i <= SEEN; i++) {
        char name[16];
        snprintf(name, sizeof name, "o%u", (index * 7 + i) % kinds);
        fact = (lz_term){lz_relation(LZ_PREDICATE_AT, false),
                         {i < SEEN ? object_named(story, name) : joe, object_named(story, "here")}};
        lz_store_add(&character->beliefs, &fact, (lz_provenance){0});
    }
    self->thoughts[index] =
        (lz_thought){.setup = &setup,
                     .story = story,
                     .outbox = &self->outbox,
                     .character = character,
                     .view = lz_story_view(story, &character->beliefs, &self->public)};
}

static bench *create(uint32_t frames, uint32_t kinds)
{
    bench *self = lz_alloc(1, sizeof *self);
    lz_text text = {0};
    lz_diags diags = {0};
    write_story(&text, frames, kinds);
    lz_bundle_add(&self->bundle, "bench.play", text.items, text.count, &diags);
    lz_bundle_add(&self->bundle, "bench.lua", SCRIPT, strlen(SCRIPT), &diags);
    self->story = lz_story_compile(&self->bundle, LZ_NONE, &diags);
    if (self->story == NULL) {
        text.count = 0;
        lz_diags_format(&diags, &text);
        fputs(lz_text_string(&text), stderr);
        exit(2);
    }
    lz_scripts_prepare(self->story, &diags);
    for (uint32_t i = 0; i < SITUATIONS; i++) {
        set_situation(self, i, kinds);
    }
    LZ_FREE(&text);
    lz_diags_free(&diags);
    return self;
}

static void destroy(bench *self)
{
    for (uint32_t i = 0; i < SITUATIONS; i++) {
        lz_store_free(&self->characters[i].beliefs);
        LZ_FREE(&self->memories[i].short_term);
    }
    LZ_FREE(&self->outbox.words);
    lz_story_destroy(&self->story);
    lz_bundle_free(&self->bundle);
    free(self);
}

static void recall(bench *self, uint32_t index)
{
    lz_survey survey;
    lz_memory_perceive(&self->thoughts[index], &self->memories[index]);
    lz_memory_survey(&self->thoughts[index], &self->memories[index], &survey);
    self->active += survey.activation.count;
    self->recognized += survey.count;
}

static void call_script(bench *self, uint32_t index)
{
    lz_script_outcome outcome;
    uint32_t fault = 0;
    if (!lz_script_decide(&self->thoughts[index], "decide", &(lz_script_turn){""}, &fault,
                          &outcome)) {
        fputs("the script failed\n", stderr);
        exit(1);
    }
}

static double median_microseconds(bench *self, void (*run)(bench *self, uint32_t index))
{
    double samples[SAMPLES];
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        double start = lz_cpu_seconds();
        for (uint32_t i = 0; i < SITUATIONS; i++) {
            run(self, i);
        }
        samples[sample] = (lz_cpu_seconds() - start) * 1e6 / SITUATIONS;
    }
    return lz_quantile(samples, SAMPLES, 0.5);
}

static void time_recall(uint32_t frames, uint32_t kinds)
{
    bench *self = create(frames, kinds);
    double microseconds = median_microseconds(self, recall);
    printf("%7u %6u %7.1f %11.1f %10.1f\n", frames, kinds,
           (double)self->active / (SAMPLES * SITUATIONS),
           (double)self->recognized / (SAMPLES * SITUATIONS), microseconds);
    destroy(self);
}

int main(void)
{
    printf("%7s %6s %7s %11s %10s\n", "frames", "kinds", "active", "recognised", "us/recall");
    time_recall(1000, 1000 / THINGS_IN_A_KIND);
    time_recall(10000, 10000 / THINGS_IN_A_KIND);
    time_recall(10000, 1000 / THINGS_IN_A_KIND);
    bench *self = create(100, 10);
    printf("\nA call of a Lua script: %.1f us\n", median_microseconds(self, call_script));
    destroy(self);
    return 0;
}
