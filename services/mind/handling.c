#include "mind/handling.h"

#include "mind/beliefs.h"
#include "wire/game.h"

static lz_handling *handling_of(lz_character *character)
{
    if (character->handling == NULL) {
        character->handling = lz_alloc(1, sizeof *character->handling);
    }
    return character->handling;
}

static bool is_perceived(lz_mail mail)
{
    lz_believe believe = {0};
    if (mail.kind == LZ_MAIL_BELIEVE) {
        LZ_RECEIVE(&mail, &believe);
    }
    return mail.kind == LZ_MAIL_SIGHT || mail.kind == LZ_MAIL_PERCEPT ||
           believe.origin == LZ_ORIGIN_SEEN;
}

bool lz_handling_holds(lz_character *character, const lz_mail *mail)
{
    // A decider expects to think in the step in which it gets one of these.
    const uint64_t pressing = LZ_LETTER(LZ_MAIL_ENDED) | LZ_LETTER(LZ_MAIL_VERDICT) |
                              LZ_LETTER(LZ_MAIL_PLAN) | LZ_LETTER(LZ_MAIL_DIRECTIVE) |
                              LZ_LETTER(LZ_MAIL_DID) | LZ_LETTER(LZ_MAIL_COUNSEL) |
                              LZ_LETTER(LZ_MAIL_ADVICE);
    bool waits = (character->standing & LZ_DORMANT) != 0
                     ? (pressing & LZ_LETTER(mail->kind)) != 0
                     : (character->standing & LZ_BACKGROUND) != 0 && !character->stirred &&
                           is_perceived(*mail);
    if (waits) {
        lz_mail_append(&handling_of(character)->held, mail);
    }
    return waits;
}

uint32_t lz_handling_beat(const lz_character *character, uint32_t tick, uint32_t rate)
{
    return lz_tick_after(tick, rate - (uint32_t)(((uint64_t)tick + character->id) % rate));
}

lz_role *lz_handling_role(lz_character *character)
{
    lz_handling *handling = handling_of(character);
    if (!handling->has_role) {
        const lz_ids *persona = &character->role->persona;
        handling->role = *character->role;
        handling->role.persona = (lz_ids){0};
        lz_words_append(&handling->role.persona, persona->items, persona->count);
        handling->has_role = true;
        character->role = &handling->role;
    }
    return &handling->role;
}

void lz_handling_tell(lz_thought *thought, lz_reader *body)
{
    lz_value from = lz_read(body);
    lz_changes wanted = {0};
    for (uint32_t left = lz_read_count(body); left > 0; left--) {
        lz_assertion assertion;
        lz_read_record(body, &assertion, sizeof assertion);
        wanted.count = 0;
        lz_assertion_resolve(&thought->view, &assertion, &wanted);
        for (uint32_t i = 0; i < wanted.count; i++) {
            lz_beliefs_change(thought, &wanted.items[i], LZ_ORIGIN_TOLD, from);
        }
    }
    LZ_FREE(&wanted);
}

static int compare_values(const void *left, const void *right)
{
    return lz_order(*(const lz_value *)left, *(const lz_value *)right);
}

static bool names_any(const lz_term *fact, const lz_ids *values)
{
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        if (fact->args[i] >= values->items[0] &&
            bsearch(&fact->args[i], values->items, values->count, sizeof(lz_value),
                    compare_values) != NULL) {
            return true;
        }
    }
    return false;
}

void lz_handling_find_beliefs(const lz_story *story, const lz_character *character,
                              const lz_ids *values, lz_terms *beliefs)
{
    for (uint32_t relation = 0; relation < lz_relation(story->predicates.count, false);
         relation++) {
        if (story->layouts.items[lz_relation_predicate(relation)].home != LZ_HOME_OWN) {
            continue;
        }
        for (lz_walk walk = lz_store_walk(&character->beliefs, &(lz_term){relation});
             lz_walk_next(&walk);) {
            if (names_any(&walk.entry.fact, values)) {
                LZ_PUSH(beliefs, walk.entry.fact);
            }
        }
    }
}

// Most characters take one word.
void lz_handling_snapshot(const lz_character *character, lz_words *words)
{
    const lz_handling *handling = character->handling;
    bool has_letters = handling != NULL && handling->held.count > 0;
    bool has_role = handling != NULL && handling->has_role;
    lz_words_put(words, (uint32_t)has_letters | (uint32_t)has_role << 1);
    if (has_letters) {
        lz_words_put_ids(words, &handling->held);
    }
    if (has_role) {
        lz_words_put_record(words, &handling->role.pursues, sizeof handling->role.pursues);
        lz_words_put_ids(words, &handling->role.persona);
    }
    if ((character->standing & LZ_DORMANT) != 0) {
        lz_words_put(words, character->is_new);
        lz_words_put_ids(words, &character->changed);
    }
}

void lz_handling_restore(lz_character *character, lz_reader *reader)
{
    uint32_t parts = lz_read_below(reader, character->role != NULL ? 4 : 1);
    if ((parts & 1) != 0) {
        lz_read_ids(reader, &handling_of(character)->held);
    }
    if ((parts & 2) != 0) {
        lz_pattern call;
        lz_read_record(reader, &call, sizeof call);
        lz_role_pursue(lz_handling_role(character), &call);
        lz_read_ids(reader, &lz_handling_role(character)->persona);
    }
    if ((character->standing & LZ_DORMANT) != 0) {
        character->is_new = lz_read(reader) != 0;
        lz_read_ids(reader, &character->changed);
    }
}

void lz_handling_release(lz_character *character)
{
    if (character->handling != NULL) {
        LZ_FREE(&character->handling->held);
        LZ_FREE(&character->handling->role.persona);
        free(character->handling);
        character->handling = NULL;
    }
}
