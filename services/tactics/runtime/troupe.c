// A troupe's characters, its tick, and its words to the host.
#include "tactics/runtime/runtime.h"

lz_troupe *lz_troupe_create(const lz_troupe_setup *setup)
{
    lz_troupe *troupe = lz_alloc(1, sizeof *troupe);
    troupe->library = setup->library;
    troupe->setup = *setup;
    troupe->commons = (lz_abl_character){.troupe = troupe, .id = LZ_NONE};
    return troupe;
}

/// The nodes themselves lie in the troupe's slabs.
static void free_tree(lz_abl_node *node)
{
    for (; node != NULL; node = node->next) {
        free_tree(node->first);
        if (node->step != NULL && node->extra != NULL) {
            LZ_FREE(&node->extra->failed);
            free(node->extra->joint);
            free(node->extra);
        }
        free(node->watches[0]);
        free(node->watches[1]);
    }
}

static void free_character(lz_abl_character *character)
{
    free_tree(character->root);
    lz_abl_free_heap(character);
    lz_store_free(&character->beliefs);
    LZ_FREE(&character->ready);
    LZ_FREE(&character->due);
    LZ_FREE(&character->ticketed);
    LZ_FREE(&character->holds);
    LZ_FREE(&character->reported);
    free(character);
}

void lz_troupe_destroy(lz_troupe **troupe)
{
    lz_troupe *doomed = *troupe;
    if (doomed == NULL) {
        return;
    }
    for (uint32_t i = 0; i < doomed->characters.count; i++) {
        free_character(doomed->characters.items[i].item);
    }
    for (uint32_t i = 0; i < doomed->slabs.count; i++) {
        free(doomed->slabs.items[i]);
    }
    LZ_FREE(&doomed->slabs);
    lz_abl_free_heap(&doomed->commons);
    lz_abl_index_free(&doomed->wmes);
    lz_abl_index_free(&doomed->watches);
    lz_abl_index_free(&doomed->nodes);
    LZ_FREE(&doomed->characters);
    LZ_FREE(&doomed->awake);
    LZ_FREE(&doomed->expected);
    LZ_FREE(&doomed->alarms);
    LZ_FREE(&doomed->reads);
    LZ_FREE(&doomed->trail);
    LZ_FREE(&doomed->orders);
    LZ_FREE(&doomed->letter);
    free(doomed);
    *troupe = NULL;
}

lz_abl_character *lz_abl_find_character(const lz_troupe *troupe, uint32_t id)
{
    // A crowd comes last and its numbers are evenly spaced, so a guess is nearly always right.
    const lz_abl_list *all = &troupe->characters;
    if (all->count >= 2 && id <= LZ_LAST(all).order) {
        uint32_t last = (uint32_t)LZ_LAST(all).order;
        uint32_t spacing = last - (uint32_t)all->items[all->count - 2].order;
        uint32_t behind = spacing > 0 ? (last - id) / spacing : 0;
        if (behind < all->count && all->items[all->count - 1 - behind].order == id) {
            return all->items[all->count - 1 - behind].item;
        }
    }
    return lz_abl_list_find(all, id);
}

bool lz_troupe_has(const lz_troupe *troupe, uint32_t who)
{
    return lz_abl_find_character(troupe, who) != NULL;
}

const char *lz_abl_thing_name(const lz_troupe *troupe, uint32_t thing)
{
    const lz_troupe_host *host = &troupe->setup.host;
    if (host->name != NULL) {
        return host->name(host->context, thing);
    }
    return lz_abl_entity_name(troupe->library, thing < troupe->library->entities.count ? thing : 0);
}

lz_abl_character *lz_abl_new_character(lz_troupe *troupe, uint32_t id, uint32_t entity)
{
    lz_abl_character *character = lz_alloc(1, sizeof *character);
    character->troupe = troupe;
    character->id = id;
    character->entity = entity;
    lz_abl_list_add(&troupe->characters, id, character);
    return character;
}

static void run_opening(lz_abl_character *character, const lz_abl_behavior *opening)
{
    lz_abl_object *frame = lz_abl_new_frame(character, &opening->slot_types);
    lz_abl_run_code(character, frame, opening->locals);
    character->root->needed += opening->steps.count > 0 ? opening->needed : 0;
    for (uint32_t i = 0; i < opening->steps.count; i++) {
        lz_abl_add_step(character, character->root, opening->steps.items[i], frame);
    }
}

void lz_troupe_add(lz_troupe *troupe, uint32_t who, uint32_t entity, bool with_initial_tree)
{
    if (lz_troupe_has(troupe, who)) {
        return;
    }
    const lz_abl_library *library = troupe->library;
    lz_abl_character *character = lz_abl_new_character(troupe, who, entity);
    character->random =
        lz_rng_stream(troupe->setup.seed, lz_abl_thing_name(troupe, who), "tactics");
    character->globals = lz_abl_new_frame(character, &library->global_types);
    lz_abl_plant_root(character);
    for (uint32_t i = 0; i < library->openings.count; i++) {
        const lz_abl_behavior *opening = library->openings.items[i];
        if (lz_abl_belongs(opening->entity, entity) &&
            (with_initial_tree || opening->steps.count == 0)) {
            run_opening(character, opening);
        }
    }
}

void lz_troupe_remove(lz_troupe *troupe, uint32_t who)
{
    lz_abl_character *character = lz_abl_find_character(troupe, who);
    if (character == NULL) {
        return;
    }
    lz_abl_remove(character, character->root);
    character->root = NULL;
    for (lz_abl_object *object = character->heap; object != NULL; object = object->next) {
        lz_abl_delete_wme(character, 0, object);
    }
    if (character->is_awake) {
        LZ_REMOVE(&troupe->awake, lz_ids_find(&troupe->awake, who));
    }
    lz_abl_list_remove(&troupe->characters, who, character);
    free_character(character);
}

void lz_abl_wake(lz_abl_character *character)
{
    if (!character->is_awake) {
        character->is_awake = true;
        LZ_PUSH(&character->troupe->awake, character->id);
    }
}

void lz_troupe_begin(lz_troupe *troupe, uint32_t tick)
{
    troupe->tick = tick;
    lz_abl_ring_alarms(troupe);
}

// Each pass follows the pointers that the pass before it has fetched.
void lz_troupe_expect(lz_troupe *troupe, const lz_ids *who)
{
    troupe->expected.count = 0;
    for (uint32_t i = 0; i < who->count; i++) {
        const lz_abl_character *character = lz_abl_find_character(troupe, who->items[i]);
        if (character != NULL) {
            lz_prefetch(character, sizeof *character);
            LZ_PUSH(&troupe->expected, character);
        }
    }
    for (uint32_t i = 0; i < troupe->expected.count; i++) {
        const lz_abl_character *character = troupe->expected.items[i];
        lz_prefetch(character->root, sizeof *character->root);
        __builtin_prefetch(character->ticketed.items);
        lz_store_prefetch(&character->beliefs);
    }
    for (uint32_t i = 0; i < troupe->expected.count; i++) {
        const lz_abl_node *goal = troupe->expected.items[i]->root->first;
        lz_prefetch(goal, goal != NULL ? sizeof *goal : 0);
    }
    for (uint32_t i = 0; i < troupe->expected.count; i++) {
        const lz_abl_node *goal = troupe->expected.items[i]->root->first;
        __builtin_prefetch(goal != NULL ? goal->extra : NULL);
    }
}

uint32_t lz_troupe_run(lz_troupe *troupe, uint64_t most_steps)
{
    // A turn wakes nobody else, since all that crosses between characters is mail.
    lz_ids *awake = &troupe->awake;
    uint32_t kept = 0;
    lz_ids_sort_unique(awake);
    for (uint32_t i = 0; i < awake->count; i++) {
        lz_abl_character *character = lz_abl_find_character(troupe, awake->items[i]);
        if (troupe->counts.steps < most_steps) {
            lz_abl_take_turn(character, most_steps - troupe->counts.steps);
        }
        if (character->is_awake) {
            awake->items[kept++] = character->id;
        }
    }
    awake->count = kept;
    return kept > 0 ? troupe->tick + 1 : lz_abl_next_alarm(troupe);
}

lz_troupe_counts lz_troupe_count(const lz_troupe *troupe)
{
    return troupe->counts;
}

lz_words *lz_abl_begin_letter(lz_troupe *troupe, lz_abl_letter_kind kind)
{
    troupe->letter.count = 0;
    lz_words_put(&troupe->letter, kind);
    return &troupe->letter;
}

void lz_abl_send_letter(lz_troupe *troupe, uint32_t from, uint32_t to)
{
    if (troupe->setup.host.send != NULL) {
        troupe->setup.host.send(troupe->setup.host.context, from, to, &troupe->letter);
    }
}

void lz_troupe_deliver(lz_troupe *troupe, uint32_t from, uint32_t to, lz_reader letter)
{
    lz_abl_letter_kind kind = lz_read_below(&letter, LZ_ABL_LETTER_KINDS);
    if (letter.failed) {
        return;
    }
    if (kind < LZ_ABL_LETTER_INVITE) {
        lz_abl_receive_change(troupe, kind, &letter);
    } else {
        lz_abl_receive_joint(troupe, from, to, kind, &letter);
    }
}

/// Returns false if the character has reported this place before.
static bool is_news(lz_abl_character *character, bool is_error, lz_span span)
{
    const lz_abl_library *library = character->troupe->library;
    uint32_t place = span.offset;
    for (uint32_t i = 0; i < library->sources.count && library->sources.items[i] != span.source;
         i++) {
        place += library->sources.items[i]->length + 1;
    }
    place = place * 2 + is_error;
    if (lz_ids_find(&character->reported, place) != LZ_NONE) {
        return false;
    }
    LZ_PUSH(&character->reported, place);
    return true;
}

LZ_PRINTF(4, 0)
static void report(lz_abl_character *character, bool is_error, lz_span span, const char *format,
                   va_list arguments)
{
    const lz_troupe_host *host = &character->troupe->setup.host;
    if (is_news(character, is_error, span) && host->report != NULL) {
        lz_text message = {0};
        lz_text_vprintf(&message, format, arguments);
        host->report(host->context, character->id, is_error, span, lz_text_string(&message));
        LZ_FREE(&message);
    }
}

void lz_abl_report(lz_abl_character *character, bool is_error, lz_span span, const char *format,
                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(character, is_error, span, format, arguments);
    va_end(arguments);
}

lz_abl_value lz_abl_fail(lz_abl_context *context, lz_span span, const char *format, ...)
{
    if (!context->failed) {
        va_list arguments;
        va_start(arguments, format);
        report(context->character, true, span, format, arguments);
        va_end(arguments);
    }
    context->failed = true;
    return lz_abl_zero(LZ_ABL_NULL);
}
