#include "author/explore/expedition.h"

#include "host/threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

typedef struct camp {
    lz_expedition *expedition;
    pthread_mutex_t lock; // Over the expedition and `storylines`.
    uint32_t storylines;
    atomic_uint next;
    atomic_bool is_called_off;
} camp;

typedef struct explorer {
    camp *camp;
    lz_outing *outing;
    uint32_t scenario; // Of the run being told, or LZ_NONE.
} explorer;

static lz_finding *finding_for(camp *self, lz_finding_kind kind, const char *key)
{
    lz_expedition *expedition = self->expedition;
    lz_text name = {0};
    lz_text_printf(&name, "%u %s", kind, key);
    lz_symbol index = lz_symbols_intern(&expedition->keys, name.items, name.count);
    if (index == expedition->findings.count) {
        LZ_PUSH(&expedition->findings, (lz_finding){kind, lz_symbols_name(&expedition->keys, index),
                                                    .run = LZ_NONE, .inputs = LZ_NONE});
        self->storylines += kind == LZ_FOUND_STORYLINE;
    }
    LZ_FREE(&name);
    return &expedition->findings.items[index];
}

static void on_finding(void *context, lz_finding_kind kind, const char *key, const char *text,
                       uint32_t tick)
{
    const explorer *self = context;
    const lz_outing *outing = self->outing;
    if (self->scenario != LZ_NONE &&
        (kind != LZ_FOUND_STORYLINE || outing->chronicle.ending.count == 0)) {
        return;
    }
    lz_finding *finding = finding_for(self->camp, kind, key);
    if (self->scenario != LZ_NONE) {
        LZ_PUSH(&finding->scenarios, self->scenario);
        finding->text = finding->text != NULL ? finding->text : lz_copy_string(text);
        return;
    }
    uint32_t inputs = outing->player.inputs.count;
    finding->runs++;
    if (lz_table_pair(inputs, outing->usage.run) < lz_table_pair(finding->inputs, finding->run)) {
        free(finding->text);
        finding->text = lz_copy_string(text);
        finding->run = outing->usage.run;
        finding->inputs = inputs;
        finding->tick = tick;
    }
}

static void play(explorer *self, uint32_t run, uint32_t scenario)
{
    camp *base = self->camp;
    lz_expedition *expedition = base->expedition;
    const lz_expedition_setup *setup = &expedition->setup;
    self->scenario = scenario;
    self->outing->usage.run = run;
    lz_outing_begin(self->outing, setup->seed + (scenario == LZ_NONE ? run : 0), scenario);
    while (lz_outing_advance(self->outing)) {
    }
    pthread_mutex_lock(&base->lock);
    lz_outing_tell(self->outing, on_finding, self);
    expedition->runs += scenario == LZ_NONE;
    for (uint32_t part = 0; part < expedition->first_uses.count; part++) {
        uint32_t first = self->outing->usage.first_runs[part];
        if (first < expedition->first_uses.items[part]) {
            expedition->first_uses.items[part] = first;
            if (lz_ids_find(&setup->sought, part) != LZ_NONE) {
                base->is_called_off = true;
            }
        }
    }
    pthread_mutex_unlock(&base->lock);
}

static void report_progress(camp *self)
{
    const lz_expedition_setup *setup = &self->expedition->setup;
    pthread_mutex_lock(&self->lock);
    uint32_t done = self->expedition->runs;
    uint32_t storylines = self->storylines;
    pthread_mutex_unlock(&self->lock);
    if (setup->progress != NULL && !setup->progress(done, setup->runs, storylines)) {
        self->is_called_off = true;
    }
}

// Runs are taken in order and each is finished, so those that were made are always the first ones.
static void work(void *context, bool is_caller)
{
    camp *base = context;
    const lz_expedition_setup *setup = &base->expedition->setup;
    explorer self = {base, lz_outing_create(setup->territory)};
    while (!base->is_called_off) {
        uint32_t run = base->next++;
        if (run >= setup->runs) {
            break;
        }
        play(&self, run, LZ_NONE);
        if (is_caller) {
            report_progress(base);
        }
    }
    lz_outing_destroy(&self.outing);
}

static void play_scenarios(camp *base)
{
    const lz_expedition_setup *setup = &base->expedition->setup;
    explorer self = {base, lz_outing_create(setup->territory)};
    for (uint32_t i = 0; i < setup->territory->play->story->scenarios.count; i++) {
        play(&self, setup->runs + i, i);
    }
    lz_outing_destroy(&self.outing);
}

static int compare_findings(const void *left, const void *right)
{
    const lz_finding *first = left;
    const lz_finding *second = right;
    int order = lz_order(first->kind, second->kind);
    order = order != 0 ? order : lz_order(second->runs, first->runs);
    return order != 0 ? order : strcmp(first->key, second->key);
}

lz_expedition lz_explore(const lz_expedition_setup *setup)
{
    lz_expedition self = {*setup};
    for (uint32_t part = 0; part < setup->territory->parts.list.count; part++) {
        LZ_PUSH(&self.first_uses, LZ_NONE);
    }
    camp base = {&self, PTHREAD_MUTEX_INITIALIZER};
    lz_threads_run(setup->threads < setup->runs ? setup->threads : setup->runs, work, &base);
    play_scenarios(&base);
    pthread_mutex_destroy(&base.lock);
    LZ_SORT(&self.findings, compare_findings);
    return self;
}

void lz_expedition_free(lz_expedition *expedition)
{
    for (uint32_t i = 0; i < expedition->findings.count; i++) {
        LZ_FREE(&expedition->findings.items[i].scenarios);
        free(expedition->findings.items[i].text);
    }
    LZ_FREE(&expedition->findings);
    LZ_FREE(&expedition->first_uses);
    lz_symbols_free(&expedition->keys);
}
