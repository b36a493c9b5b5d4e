// A character's beliefs by name, and the way to each of its deciders.
#include "mind/beliefs.h"
#include "mind/decider.h"
#include "mind/saves/saves.h"
#include "mind/senses/senses.h"

#include <string.h>

static const struct {
    const char *key;
    lz_decider_kind decider;
    lz_decider_saver *save;
    lz_decider_loader *load;
    const char *what; // For the report, if the character has lost the decider.
} keepers[] = {
    {"client", LZ_DECIDER_CLIENT, lz_client_save, lz_client_load, "client deciders"},
    {"routines", LZ_DECIDER_ROUTINE, lz_routines_save, lz_routines_load, "routines"},
    {"emotions", LZ_DECIDER_EMOTION, lz_feelings_save, lz_feelings_load, "emotions"},
    {"handlers", LZ_DECIDER_HANDLER, lz_handlers_save, lz_handlers_load, "reactions"},
    {"reflexes", LZ_DECIDER_REFLEX, lz_reflexes_save, lz_reflexes_load, "reactions"},
    {"memory", LZ_DECIDER_MEMORY, lz_memory_save, lz_memory_load, "memories"},
    {"scripts", LZ_DECIDER_SCRIPT, lz_machines_save, lz_machines_load, "script states"},
    {"supertask", LZ_DECIDER_SUPERTASK, lz_pursuit_save, lz_pursuit_load, "supertasks"},
    {"wants", LZ_DECIDER_WANT, lz_wants_save, lz_wants_load, "goals"},
};

json_t *lz_triggers_save(const lz_thought *thought, const lz_triggers *triggers,
                         lz_clause_writer *write)
{
    lz_ids held = {0};
    for (uint32_t i = 0; i < triggers->count; i++) {
        LZ_PUSH(&held, triggers->items[i].trigger);
    }
    lz_ids_sort_unique(&held);
    json_t *saved = json_array();
    for (uint32_t i = 0; i < held.count; i++) {
        lz_text text = {0};
        write(thought, held.items[i], &text);
        json_array_append_new(saved, lz_saved_text(&text));
    }
    LZ_FREE(&held);
    return saved;
}

void lz_triggers_load(const lz_thought *thought, lz_triggers *triggers, uint32_t count,
                      lz_clause_writer *write, const json_t *saved)
{
    lz_matches fresh = {0};
    lz_symbols known = lz_saved_texts(saved);
    for (uint32_t i = 0; json_array_size(saved) > 0 && i < count; i++) {
        lz_text text = {0};
        const lz_condition *condition = write(thought, i, &text);
        if (lz_saved_has(&known, lz_text_string(&text))) {
            lz_triggers_check(triggers, thought, i, condition, &fresh);
        }
        LZ_FREE(&text);
    }
    lz_symbols_free(&known);
    LZ_FREE(&fresh);
}

// Fills an empty store with what the story has the character believe at the start.
static void find_opening(const lz_thought *thought, lz_store *opening)
{
    lz_character blank = {thought->character->role, thought->character->id};
    lz_outbox unheard = {0};
    lz_thought apart = *thought;
    apart.character = &blank;
    apart.outbox = &unheard;
    apart.view.own = opening;
    lz_beliefs_take_role(&apart);
    LZ_FREE(&blank.changed);
    LZ_FREE(&unheard.words);
}

static json_t *saved_beliefs(const lz_story *story, const lz_store *beliefs)
{
    json_t *list = json_array();
    for (lz_walk walk = lz_store_walk_all(beliefs); lz_walk_next(&walk);) {
        lz_provenance provenance = walk.entry.provenance;
        json_t *belief = json_array();
        json_array_append_new(belief, lz_saved_fact(story, &walk.entry.fact));
        json_array_append_new(belief, json_string_nocheck(lz_saved_origin(provenance.origin)));
        json_array_append_new(belief, lz_saved_value(story, provenance.from));
        json_array_append_new(belief, json_integer(provenance.tick));
        json_array_append_new(list, belief);
    }
    return list;
}

void lz_character_save(lz_thought *thought, lz_saving *saving)
{
    const lz_character *character = thought->character;
    json_t *saved = json_pack("{sI}", "numbers", (json_int_t)character->numbers);
    if (character->autoplay != character->role->autoplays) {
        json_object_set_new(saved, "autoplay", json_boolean(character->autoplay));
    }
    lz_store opening = {0};
    find_opening(thought, &opening);
    lz_saved_set(saved, "beliefs", saved_beliefs(thought->story, &character->beliefs));
    lz_saved_set(saved, "opening", lz_saved_facts(thought->story, &opening));
    lz_store_free(&opening);
    for (size_t i = 0; i < LZ_COUNT(keepers); i++) {
        if (character->states[keepers[i].decider] != NULL) {
            json_t *kept = json_object();
            keepers[i].save(thought, character->states[keepers[i].decider], kept);
            lz_saved_set(saved, keepers[i].key, kept);
        }
    }
    lz_saving_add(saving, "mind", character->id, saved);
}

static lz_provenance load_provenance(lz_loading *loading, const json_t *belief)
{
    const char *origin = json_string_value(json_array_get(belief, 1));
    lz_provenance provenance = {LZ_ORIGIN_EVENT,
                                .tick = lz_load_past_tick(loading, json_array_get(belief, 3))};
    for (lz_origin each = LZ_ORIGIN_STORY; origin != NULL && each <= LZ_ORIGIN_ASSUMED; each++) {
        provenance.origin = strcmp(origin, lz_saved_origin(each)) == 0 ? each : provenance.origin;
    }
    uint32_t teller = 0;
    if (lz_load_object(loading, NULL, json_array_get(belief, 2), &teller)) {
        provenance.from = lz_object_value(teller);
    }
    return provenance;
}

// Only a sense can take back its report that it perceives something.
static bool is_from_lost_sense(const lz_thought *thought, uint32_t predicate)
{
    const lz_terrain *terrain = &thought->story->terrain;
    const lz_ids *own = &lz_thought_build(thought)->senses;
    bool is_lost = lz_ids_find(&terrain->strengths, predicate) != LZ_NONE;
    for (uint32_t i = 0; is_lost && i < own->count; i++) {
        is_lost = terrain->senses.items[own->items[i]].predicate != predicate;
    }
    return is_lost;
}

static void load_belief(lz_thought *thought, lz_loading *loading, const json_t *belief)
{
    const lz_story *story = thought->story;
    lz_change change = {.holds = true};
    if (!lz_load_fact(loading, "beliefs", json_array_get(belief, 0), &change.fact)) {
        return;
    }
    uint32_t index = lz_relation_predicate(change.fact.head);
    const lz_predicate *predicate = &story->predicates.items[index];
    if (story->layouts.items[index].home != LZ_HOME_OWN || predicate->visibility == LZ_CONCLUDED) {
        lz_loading_drop(loading, "beliefs", "'%s' is %s now", predicate->signature.name,
                        predicate->visibility == LZ_CONCLUDED ? "only concluded" : "public");
    } else if (is_from_lost_sense(thought, index)) {
        lz_loading_drop(loading, "beliefs", "the character has lost the sense '%s'",
                        predicate->signature.name);
    } else {
        uint32_t id = thought->character->id;
        lz_view_change(&thought->view, &change, load_provenance(loading, belief), NULL);
        if (predicate->tested) {
            LZ_SEND(thought->outbox, LZ_MAIL_TESTED, id, id, change);
        }
    }
}

static void load_deciders(lz_thought *thought, lz_loading *loading, const json_t *saved)
{
    for (size_t i = 0; i < LZ_COUNT(keepers); i++) {
        const lz_decider *decider = lz_deciders[keepers[i].decider];
        void **state = &thought->character->states[keepers[i].decider];
        const json_t *kept = json_object_get(saved, keepers[i].key);
        if (kept != NULL && *state == NULL && decider->is_on_demand) {
            *state = lz_alloc(1, decider->state_size);
        }
        if (kept != NULL && *state != NULL) {
            keepers[i].load(thought, *state, loading, kept);
        } else if (kept != NULL) {
            lz_loading_drop(loading, keepers[i].what, "the character has no %s now",
                            keepers[i].key);
        }
    }
}

static void apply_edits(lz_thought *thought, lz_loading *loading, const json_t *opening)
{
    lz_store old_opening = {0};
    lz_store new_opening = {0};
    lz_changes edits = {0};
    lz_load_facts(loading, opening, &old_opening);
    find_opening(thought, &new_opening);
    lz_load_edits(thought->story, &old_opening, &new_opening, &thought->character->beliefs, &edits);
    for (uint32_t i = 0; i < edits.count; i++) {
        // A belief that it has since come by in another way outlives the line that gave it.
        lz_walk held = lz_store_walk(&thought->character->beliefs, &edits.items[i].fact);
        if (edits.items[i].holds ||
            (lz_walk_next(&held) && held.entry.provenance.origin == LZ_ORIGIN_STORY)) {
            lz_beliefs_change(thought, &edits.items[i], LZ_ORIGIN_STORY, LZ_NOTHING);
        }
    }
    lz_store_free(&old_opening);
    lz_store_free(&new_opening);
    LZ_FREE(&edits);
}

void lz_character_load(lz_thought *thought, lz_loading *loading)
{
    lz_character *character = thought->character;
    json_t *saved = lz_loading_take(loading, "mind", character->id);
    if (saved == NULL) {
        lz_beliefs_start(thought);
        return;
    }
    const json_t *beliefs = json_object_get(saved, "beliefs");
    const json_t *autoplay = json_object_get(saved, "autoplay");
    character->numbers = lz_load_count(saved, "numbers");
    character->autoplay = autoplay != NULL ? json_is_true(autoplay) : character->autoplay;
    for (size_t i = 0; i < json_array_size(beliefs); i++) {
        load_belief(thought, loading, json_array_get(beliefs, i));
    }
    load_deciders(thought, loading, saved);
    apply_edits(thought, loading, json_object_get(saved, "opening"));
    json_decref(saved);
}
