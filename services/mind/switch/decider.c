#include "mind/decider.h"

#include "mind/client/client.h"
#include "mind/switch/switch.h"
#include "story/psyche.h"
#include "story/writing.h"

#include <assert.h>
#include <string.h>

// A set of deciders has a bit for each kind, and from here on one for each of the role's scripts.
enum {
    FIRST_SCRIPT = 32 - LZ_SCRIPT_DECIDERS_MAX
};

static_assert((int)LZ_DECIDER_KINDS <= (int)FIRST_SCRIPT, "a set of deciders is one word");

typedef struct switches {
    uint32_t line; // The one in force plus one, or 0.
    uint32_t off;
    uint32_t resumed; // For the thought under way.
} switches;

static bool can_be_switched(lz_decider_kind decider)
{
    return decider != LZ_DECIDER_EMOTION && decider != LZ_DECIDER_SWITCH &&
           decider != LZ_DECIDER_SCRIPT && decider != LZ_DECIDER_CLIENT;
}

static uint32_t resolve(const lz_psyche *psyche, const lz_script_name *name, lz_diags *diags)
{
    lz_text known = {0};
    uint32_t found = 0;
    for (uint32_t i = 0; i < psyche->scripts.count; i++) {
        bool named = strcmp(name->name, psyche->scripts.items[i].name) == 0;
        found |= (uint32_t)named << (FIRST_SCRIPT + i);
    }
    for (lz_decider_kind decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        if (can_be_switched(decider)) {
            found |= (uint32_t)(strcmp(name->name, lz_decider_name(decider)) == 0) << decider;
            lz_text_printf(&known, "'%s', ", lz_decider_name(decider));
        }
    }
    if (found == 0) {
        lz_diags_error(diags, name->span,
                       "unknown decider '%s'; name %sor one of this role's scripts", name->name,
                       lz_text_string(&known));
    }
    LZ_FREE(&known);
    return found;
}

void lz_switch_prepare(lz_story *story, lz_diags *diags)
{
    for (uint32_t role = 0; role < story->psyches->roles.count; role++) {
        lz_psyche *psyche = &story->psyches->roles.items[role];
        for (uint32_t line = 0; line < psyche->shifts.count; line++) {
            lz_shift *shift = &psyche->shifts.items[line];
            for (uint32_t i = 0; i < shift->name_count; i++) {
                shift->deciders |= resolve(psyche, &shift->names[i], diags);
            }
        }
    }
    lz_diags_tidy(diags);
}

typedef void deliberation(lz_thought *thought, void *state, lz_proposals *proposals);

bool lz_switch_bars(const lz_thought *thought, lz_decider_kind decider)
{
    const switches *self = thought->character->states[LZ_DECIDER_SWITCH];
    const lz_client_state *client = thought->character->states[LZ_DECIDER_CLIENT];
    return (self != NULL && (self->off >> decider & 1) != 0) ||
           (client != NULL && client->is_leading && lz_client_replaces(decider));
}

static void run_if_on(lz_thought *thought, lz_decider_kind decider, deliberation *run,
                      lz_proposals *proposals)
{
    lz_character *character = thought->character;
    const switches *self = character->states[LZ_DECIDER_SWITCH];
    if (lz_switch_bars(thought, decider)) {
        return;
    }
    const lz_client_state *client = character->states[LZ_DECIDER_CLIENT];
    bool is_new = character->is_new;
    character->is_new |= client != NULL && client->hands_back && lz_client_replaces(decider);
    character->is_new |= self != NULL && (self->resumed >> decider & 1) != 0;
    run(thought, character->states[decider], proposals);
    character->is_new = is_new;
}

// One that fills gaps proposes only then, and its `think` just keeps its books.
void lz_switch_think(lz_thought *thought, lz_decider_kind decider, lz_proposals *proposals)
{
    if (lz_deciders[decider]->fill != NULL) {
        lz_deciders[decider]->think(thought, thought->character->states[decider], proposals);
    } else {
        run_if_on(thought, decider, lz_deciders[decider]->think, proposals);
    }
}

void lz_switch_fill(lz_thought *thought, lz_decider_kind decider, lz_proposals *winners)
{
    run_if_on(thought, decider, lz_deciders[decider]->fill, winners);
}

bool lz_switch_allows_script(const lz_thought *thought, uint32_t script)
{
    const switches *self = thought->character->states[LZ_DECIDER_SWITCH];
    return self == NULL || (self->off >> (FIRST_SCRIPT + script) & 1) == 0;
}

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    const lz_psyche *psyche = lz_psyche_of(story, role);
    for (uint32_t i = 0; i < psyche->shifts.count; i++) {
        lz_condition_visit(&psyche->shifts.items[i].when, lz_collect_predicate, watched);
    }
    return psyche->shifts.count > 0;
}

static void report(lz_thought *thought, const lz_shift *shift)
{
    lz_text text = {0};
    lz_text_add(&text,
                shift != NULL && shift->name_count > 0 ? "decides by " : "decides by nothing");
    for (uint32_t i = 0; shift != NULL && i < shift->name_count; i++) {
        lz_text_printf(&text, "%s%s", i > 0 ? ", " : "", shift->names[i].name);
    }
    if (shift != NULL) {
        lz_text_add(&text, " (");
        lz_write_place(&text, shift->span);
        lz_text_add(&text, ")");
    }
    lz_thought_tell(thought, LZ_DECIDER_SWITCH, &text);
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    (void)proposals;
    switches *self = state;
    const lz_psyche *psyche = lz_psyche_of(thought->story, thought->character->role);
    const lz_shift *chosen = NULL;
    uint32_t named = 0;
    for (uint32_t i = 0; i < psyche->shifts.count; i++) {
        const lz_shift *shift = &psyche->shifts.items[i];
        lz_bindings bindings = lz_thought_self(thought);
        named |= shift->deciders;
        if (chosen == NULL && lz_match_first(&thought->view, &shift->when, &bindings)) {
            chosen = shift;
        }
    }
    uint32_t line = chosen != NULL ? (uint32_t)(chosen - psyche->shifts.items) + 1 : 0;
    uint32_t off = named & ~(chosen != NULL ? chosen->deciders : 0);
    if (line != self->line) {
        report(thought, chosen);
    }
    *self = (switches){line, off, self->off & ~off};
}

static void snapshot(const void *state, lz_words *words)
{
    const switches *self = state;
    lz_words_put(words, self->line);
    lz_words_put(words, self->off);
}

static void restore(void *state, lz_reader *reader)
{
    switches *self = state;
    self->line = lz_read(reader);
    self->off = lz_read(reader);
}

static void release(void *state)
{
    (void)state;
}

const lz_decider lz_switch_decider = {sizeof(switches),   serves,
                                      .think = think,     .snapshot = snapshot,
                                      .restore = restore, .release = release};
