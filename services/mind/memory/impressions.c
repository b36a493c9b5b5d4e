// How experience becomes memory: percepts fade or last, and strong feelings store their scene.
#include "base/heap.h"
#include "mind/emotion/curves.h"
#include "mind/emotion/feelings.h"
#include "mind/memory/memory.h"
#include "mind/senses/senses.h"
#include "story/writing.h"

#include <string.h>

enum {
    OF_A_KIND_MAX = 3, // So that a crowd does not hide the one dog among it.
    OVERWHELMING = 900,
};

typedef struct percepts {
    uint32_t count;
    lz_short_term items[LZ_SHORT_TERM_MAX];
} percepts;

static lz_value place_of_self(const lz_thought *thought)
{
    lz_term key = {lz_relation(LZ_PREDICATE_AT, false), {lz_object_value(thought->character->id)}};
    return lz_view_value(&thought->view, &key);
}

static void add_percept(const lz_thought *thought, percepts *now, lz_value thing, int32_t strength)
{
    const lz_object *objects = thought->story->objects.items;
    uint32_t alike = 0;
    for (uint32_t i = 0; i < now->count; i++) {
        if (now->items[i].thing == thing) {
            return;
        }
        alike += i > 0 && objects[lz_value_object(now->items[i].thing)].kind ==
                              objects[lz_value_object(thing)].kind;
    }
    if (alike < OF_A_KIND_MAX && now->count < LZ_SHORT_TERM_MAX) {
        now->items[now->count++] =
            (lz_short_term){thing, lz_logistic(strength), thought->tick, LZ_NONE};
    }
}

// Adds what its senses report, the strongest first. Returns false if the character has no senses.
static bool gather_sensed(const lz_thought *thought, percepts *now)
{
    const lz_ids *senses = &lz_thought_build(thought)->senses;
    lz_heap strongest = {0};
    for (uint32_t i = 0; i < senses->count; i++) {
        uint32_t predicate = thought->story->terrain.senses.items[senses->items[i]].predicate;
        for (lz_walk walk = lz_view_walk(&thought->view, &(lz_term){lz_relation(predicate, false)});
             lz_walk_next(&walk);) {
            int32_t strength = lz_value_number(walk.entry.fact.args[1]);
            if (strength > 0) {
                lz_heap_push(&strongest,
                             (uint64_t)(LZ_NUMBER_MAX - strength) << 32 | walk.entry.fact.args[0]);
            }
        }
    }
    while (strongest.count > 0) {
        uint64_t key = lz_heap_pop(&strongest);
        add_percept(thought, now, (lz_value)key, LZ_NUMBER_MAX - (int32_t)(key >> 32));
    }
    LZ_FREE(&strongest);
    return senses->count > 0;
}

static void gather_percepts(const lz_thought *thought, percepts *now)
{
    lz_value place = place_of_self(thought);
    add_percept(thought, now, lz_object_value(thought->character->id), LZ_NUMBER_ONE);
    if (place == LZ_NOTHING) {
        return;
    }
    add_percept(thought, now, place, LZ_NUMBER_ONE);
    if (gather_sensed(thought, now)) {
        return;
    }
    lz_term here = {lz_relation(LZ_PREDICATE_AT, false), {LZ_NOTHING, place}};
    for (lz_walk walk = lz_view_walk(&thought->view, &here); lz_walk_next(&walk);) {
        add_percept(thought, now, walk.entry.fact.args[0], LZ_NUMBER_ONE);
    }
}

static uint32_t strength_now(const lz_thought *thought, const lz_short_term *memory)
{
    if (memory->lost == LZ_NONE) {
        return memory->strength;
    }
    uint64_t faded = (uint64_t)(thought->tick - memory->lost) *
                     lz_thought_psyche(thought)->settings[LZ_RECALL_FADES] / thought->setup->rate;
    return faded < memory->strength ? memory->strength - (uint32_t)faded : 0;
}

// A stronger percept takes longer to fade, so it is likelier to last.
static bool has_lasted(const lz_thought *thought, const lz_short_term *memory)
{
    const uint32_t *settings = lz_thought_psyche(thought)->settings;
    uint32_t rate = thought->setup->rate;
    uint32_t end = thought->tick;
    if (strength_now(thought, memory) == 0 && settings[LZ_RECALL_FADES] > 0) {
        end = memory->lost + memory->strength * rate / settings[LZ_RECALL_FADES];
    }
    return end - memory->since >= lz_ticks_in(settings[LZ_RECALL_KEEPS_MS], rate);
}

bool lz_memory_is_long_term(const lz_thought *thought, const lz_memory *memory, lz_frame frame)
{
    for (uint32_t i = 1; i < memory->short_term.count; i++) {
        const lz_short_term *recent = &memory->short_term.items[i];
        if (lz_object_frame(recent->thing) == frame && has_lasted(thought, recent)) {
            return true;
        }
    }
    return lz_ids_find(&memory->experience.things, frame) != LZ_NONE ||
           lz_network_node(lz_thought_psyche(thought)->network, frame) != NULL;
}

static bool is_in_a_scene(const lz_experience *experience, lz_frame frame)
{
    for (uint32_t i = 0; i < experience->scenes.count; i++) {
        const lz_impression *impression = &experience->scenes.items[i].impression;
        for (uint32_t e = 0; e < impression->element_count; e++) {
            if (impression->elements[e] == frame) {
                return true;
            }
        }
    }
    return false;
}

// Things that are in a scene go ahead of those that are not, and so are forgotten last.
static void keep(lz_experience *experience, lz_frame frame)
{
    lz_ids *things = &experience->things;
    uint32_t known = lz_ids_find(things, frame);
    if (known != LZ_NONE) {
        LZ_REMOVE(things, known);
    }
    uint32_t at = 0;
    while (at < things->count && !is_in_a_scene(experience, frame) &&
           is_in_a_scene(experience, things->items[at])) {
        at++;
    }
    LZ_INSERT(things, at, frame);
    things->count -= things->count > LZ_LONG_TERM_MAX;
}

static lz_short_term *find_percept(percepts *now, lz_value thing)
{
    for (uint32_t i = 0; i < now->count; i++) {
        if (now->items[i].thing == thing) {
            return &now->items[i];
        }
    }
    return NULL;
}

void lz_memory_perceive(lz_thought *thought, lz_memory *memory)
{
    percepts now = {0};
    gather_percepts(thought, &now);
    for (uint32_t i = 0; i < memory->short_term.count; i++) {
        lz_short_term before = memory->short_term.items[i];
        lz_frame frame = lz_object_frame(before.thing);
        if (i > 0 && has_lasted(thought, &before) &&
            lz_ids_find(&memory->experience.things, frame) == LZ_NONE) {
            keep(&memory->experience, frame);
        }
        if (strength_now(thought, &before) == 0) {
            continue;
        }
        lz_short_term *again = find_percept(&now, before.thing);
        if (again != NULL) {
            again->since = before.since;
        } else if (now.count < LZ_SHORT_TERM_MAX) {
            before.lost = before.lost != LZ_NONE ? before.lost : thought->tick;
            now.items[now.count++] = before;
        }
    }
    LZ_RESIZE(&memory->short_term, now.count);
    memcpy(memory->short_term.items, now.items, now.count * sizeof *now.items);
}

void lz_memory_present(const lz_thought *thought, const lz_memory *memory, lz_present *present)
{
    const lz_psyche *psyche = lz_thought_psyche(thought);
    *present = (lz_present){.feeling_count = psyche->emotions.count};
    for (uint32_t i = 0; i < memory->short_term.count && i < LZ_SHORT_TERM_MAX; i++) {
        const lz_short_term *recent = &memory->short_term.items[i];
        lz_signal signal = {lz_object_frame(recent->thing), strength_now(thought, recent)};
        if (signal.strength > 0) {
            present->things[present->count++] = signal;
            present->perceived += recent->lost == LZ_NONE;
        }
    }
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        lz_value emotion = psyche->emotions.items[i].name;
        present->feelings[i] = (lz_feeling){emotion, lz_feelings_intensity(thought, emotion)};
    }
}

// The shock's own emotion comes first, and then the highest of the others.
static void take_feelings(const lz_thought *thought, const lz_shock *shock,
                          lz_impression *impression)
{
    enum {
        NOTICEABLE = 500
    };
    const lz_psyche *psyche = lz_thought_psyche(thought);
    uint32_t intensity = lz_feelings_intensity(thought, shock->rise.emotion);
    impression->feelings[0] = (lz_feeling){shock->rise.emotion, intensity};
    impression->feeling_count = 1;
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        lz_value emotion = psyche->emotions.items[i].name;
        lz_feeling other = {emotion, lz_feelings_intensity(thought, emotion)};
        if (emotion != shock->rise.emotion && other.amount >= NOTICEABLE &&
            other.amount > impression->feelings[1].amount) {
            impression->feelings[1] = other;
            impression->feeling_count = 2;
        }
    }
    impression->status = shock->positive             ? LZ_SCENE_GOOD
                         : intensity >= OVERWHELMING ? LZ_SCENE_CRITICAL
                                                     : LZ_SCENE_BAD;
}

// With no culprit, the scene is about the characters at hand, or else about the place.
static void take_elements(const lz_thought *thought, const lz_memory *memory, const lz_shock *shock,
                          lz_impression *impression)
{
    lz_frame *elements = impression->elements;
    for (uint32_t i = 0; i < LZ_CULPRITS_MAX && shock->culprits[i] != LZ_NOTHING; i++) {
        elements[impression->element_count++] = lz_object_frame(shock->culprits[i]);
    }
    for (uint32_t i = 1; shock->culprits[0] == LZ_NOTHING && i < memory->short_term.count; i++) {
        const lz_short_term *recent = &memory->short_term.items[i];
        if (impression->element_count < LZ_CULPRITS_MAX && recent->lost == LZ_NONE &&
            lz_story_is_a(thought->story, recent->thing, LZ_KIND_CHARACTER)) {
            elements[impression->element_count++] = lz_object_frame(recent->thing);
        }
    }
    if (impression->element_count == 0 && place_of_self(thought) != LZ_NOTHING) {
        elements[impression->element_count++] = lz_object_frame(place_of_self(thought));
    }
}

// Turns a fact into a pattern over `cast`, if it joins two or more of them and names nothing else.
static bool generalize(const lz_term *fact, uint32_t arity, const lz_ids *cast, lz_pattern *pattern)
{
    *pattern = (lz_pattern){fact->head, arity};
    for (uint32_t i = 0; i < arity; i++) {
        uint32_t variable = lz_ids_find(cast, fact->args[i]);
        if (variable == LZ_NONE) {
            return false;
        }
        pattern->args[i] = (lz_operand){LZ_OPERAND_VARIABLE, variable};
    }
    return __builtin_popcount(lz_pattern_variables(pattern)) >= 2;
}

// The scene is what could be seen just before the shock, as that is the time to recognise it. The
// place is a plain variable unless it is the culprit, so the scene can come again anywhere.
static void take_relations(const lz_thought *thought, lz_learnt_scene *scene)
{
    const lz_story *story = thought->story;
    lz_value values[LZ_CULPRITS_MAX + 2] = {lz_object_value(thought->character->id)};
    lz_ids cast = {values, 1};
    for (uint32_t i = 0; i < scene->impression.element_count; i++) {
        values[cast.count++] = lz_object_value(lz_frame_index(scene->impression.elements[i]));
    }
    values[cast.count++] = place_of_self(thought);
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        const lz_predicate *predicate = &story->predicates.items[i];
        if (predicate->visibility != LZ_VISIBLE || predicate->is_quantity) {
            continue;
        }
        for (lz_walk walk = lz_view_walk(&thought->view, &(lz_term){lz_relation(i, false)});
             scene->relation_count < LZ_LEARNT_RELATIONS_MAX && lz_walk_next(&walk);) {
            lz_pattern pattern;
            if ((i == LZ_PREDICATE_AT || walk.entry.provenance.tick < thought->tick) &&
                generalize(&walk.entry.fact, predicate->signature.arity, &cast, &pattern)) {
                scene->relations[scene->relation_count++] = pattern;
            }
        }
    }
}

static bool is_same_situation(const lz_story *story, const lz_impression *old,
                              const lz_impression *fresh)
{
    bool same = old->element_count == fresh->element_count &&
                old->feelings[0].emotion == fresh->feelings[0].emotion;
    for (uint32_t i = 0; same && i < old->element_count; i++) {
        uint32_t kind = lz_kind_of_frame(story, old->elements[i]);
        same = lz_kind_within(story, kind, LZ_KIND_PLACE)
                   ? old->elements[i] == fresh->elements[i]
                   : kind == lz_kind_of_frame(story, fresh->elements[i]);
    }
    return same;
}

// A second time tells what mattered: only the relations that both times had are kept.
static void deepen(lz_learnt_scene *old, const lz_learnt_scene *fresh)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < old->relation_count; i++) {
        bool again = false;
        for (uint32_t f = 0; f < fresh->relation_count; f++) {
            again |= memcmp(&old->relations[i], &fresh->relations[f], sizeof(lz_pattern)) == 0;
        }
        if (again) {
            old->relations[kept++] = old->relations[i];
        }
    }
    old->relation_count = kept;
    old->recalled = fresh->recalled;
    if (fresh->impression.feelings[0].amount >= old->impression.feelings[0].amount) {
        old->impression = fresh->impression;
    }
}

// Returns the scene's id. When memory is full, the scene recognised longest ago makes room.
static uint32_t store(lz_thought *thought, lz_experience *experience, lz_learnt_scene *fresh)
{
    uint32_t stalest = 0;
    for (uint32_t i = 0; i < experience->scenes.count; i++) {
        lz_learnt_scene *old = &experience->scenes.items[i];
        if (is_same_situation(thought->story, &old->impression, &fresh->impression)) {
            deepen(old, fresh);
            return old->id;
        }
        stalest = old->recalled < experience->scenes.items[stalest].recalled ? i : stalest;
    }
    if (experience->scenes.count >= lz_thought_psyche(thought)->settings[LZ_RECALL_SCENES]) {
        LZ_REMOVE(&experience->scenes, stalest);
    }
    fresh->id = LZ_LEARNT_SCENE | lz_thought_number(thought);
    LZ_PUSH(&experience->scenes, *fresh);
    return fresh->id;
}

void lz_memory_learn(lz_thought *thought, lz_memory *memory)
{
    const uint32_t *settings = lz_thought_psyche(thought)->settings;
    const lz_shock *shock = lz_feelings_shock(thought);
    if (shock == NULL || shock->rise.amount < settings[LZ_RECALL_LEARNS] ||
        settings[LZ_RECALL_SCENES] == 0) {
        return;
    }
    lz_learnt_scene scene = {.recalled = thought->tick};
    take_feelings(thought, shock, &scene.impression);
    take_elements(thought, memory, shock, &scene.impression);
    take_relations(thought, &scene);
    if (scene.relation_count == 0) {
        return; // Nothing would tell this scene from any other.
    }
    uint32_t id = store(thought, &memory->experience, &scene);
    for (uint32_t i = 0; i < scene.impression.element_count; i++) {
        keep(&memory->experience, scene.impression.elements[i]);
    }
    if (lz_ids_find(&memory->recognized, id) == LZ_NONE) {
        LZ_PUSH(&memory->recognized, id); // It is living the scene, not recalling it.
    }
    lz_text text = {0};
    lz_text_add(&text, "will remember ");
    lz_write_scene(&text, thought->story, memory, id);
    lz_text_printf(&text, " as %s", lz_scene_status_name(scene.impression.status));
    lz_thought_tell(thought, LZ_DECIDER_MEMORY, &text);
}
