#include "stage/cast.h"

#include <string.h>

lz_cast lz_cast_make(const lz_story *story)
{
    lz_cast cast = {story};
    lz_words_append(&cast.standings, story->standings.items, story->standings.count);
    for (uint32_t r = 0; r < story->reserves.count; r++) {
        const lz_reserve *reserve = &story->reserves.items[r];
        lz_vacancies all = {0};
        for (uint32_t i = reserve->count; i-- > 0;) {
            LZ_PUSH(&all, (lz_vacancy){reserve->first + i});
        }
        LZ_PUSH(&cast.vacancies, all);
    }
    return cast;
}

void lz_cast_free(lz_cast *cast)
{
    for (uint32_t i = 0; i < cast->vacancies.count; i++) {
        LZ_FREE(&cast->vacancies.items[i]);
    }
    LZ_FREE(&cast->vacancies);
    LZ_FREE(&cast->standings);
    lz_names_free(&cast->names);
}

static const char *given_name(const lz_cast *cast, uint32_t object)
{
    uint32_t spare = object - cast->story->first_spare;
    return spare < cast->names.given.count ? cast->names.given.items[spare] : NULL;
}

// Forgetting visits every mind, so it is done for the older half of the vacancies at once.
static void forget_oldest(lz_cast *cast, const lz_vacancies *vacancies, uint32_t tick,
                          lz_outbox *outbox)
{
    lz_ids values = {0};
    for (uint32_t i = vacancies->count / 2; i < vacancies->count; i++) {
        if (vacancies->items[i].free_from <= tick) {
            LZ_PUSH(&values, lz_object_value(vacancies->items[i].object));
            lz_names_give(&cast->names, cast->story, vacancies->items[i].object, NULL);
        }
    }
    lz_ids_sort_unique(&values);
    lz_words_put_ids(lz_mail_begin(outbox, LZ_MAIL_FORGET, LZ_EVERY_SHARD, LZ_NONE), &values);
    lz_mail_end(outbox);
    LZ_FREE(&values);
}

const char *lz_cast_role_of(const lz_story *story, uint32_t reserve)
{
    return story->kinds.items[story->roles.items[story->reserves.items[reserve].role].kind].name;
}

static const lz_vacancies *find_vacancies(const lz_cast *cast, const char *role, uint32_t tick)
{
    for (uint32_t i = 0; i < cast->vacancies.count; i++) {
        const lz_vacancies *vacancies = &cast->vacancies.items[i];
        if (vacancies->count > 0 && LZ_LAST(vacancies).free_from <= tick &&
            strcmp(lz_cast_role_of(cast->story, i), role) == 0) {
            return vacancies;
        }
    }
    return NULL;
}

uint32_t lz_cast_recruit(lz_cast *cast, const char *role, const char *name, uint32_t tick,
                         lz_outbox *outbox)
{
    const lz_story *story = cast->story;
    const lz_vacancies *vacancies = find_vacancies(cast, role, tick);
    if (vacancies == NULL) {
        return LZ_NONE;
    }
    uint32_t object = LZ_LAST(vacancies).object;
    if (given_name(cast, object) != NULL) {
        forget_oldest(cast, vacancies, tick, outbox);
    }
    lz_text made = {0};
    while (name == NULL) {
        made.count = 0;
        lz_text_printf(&made, "%s_%u", role, ++cast->numbered);
        if (lz_names_find(&cast->names, story, made.items, made.count) == LZ_NONE) {
            name = lz_text_string(&made);
        }
    }
    lz_names_give(&cast->names, story, object, name);
    LZ_FREE(&made);
    return object;
}

// The events of a tick are told by the names that hold as it runs, so a spare is not someone else
// until the tick of its removal is over.
static void track_vacancy(lz_cast *cast, uint32_t object, bool is_vacant, uint32_t tick)
{
    uint32_t reserve = 0;
    while (object - cast->story->reserves.items[reserve].first >=
           cast->story->reserves.items[reserve].count) {
        reserve++;
    }
    lz_vacancies *vacancies = &cast->vacancies.items[reserve];
    if (is_vacant) {
        LZ_INSERT(vacancies, 0, (lz_vacancy){object, tick + 1});
        return;
    }
    uint32_t at = vacancies->count - 1;
    while (vacancies->items[at].object != object) {
        at--;
    }
    LZ_REMOVE(vacancies, at);
}

void lz_cast_change_one(lz_cast *cast, const lz_recasting *recasting, uint32_t tick,
                        lz_outbox *outbox)
{
    uint32_t character = recasting->character;
    bool is_removed = recasting->change == LZ_CAST_REMOVED;
    bool concerns_all = is_removed || recasting->change == LZ_CAST_SPAWNED;
    lz_standings_recast(&cast->standings, recasting);
    if (concerns_all && character >= cast->story->first_spare) {
        track_vacancy(cast, character, is_removed, tick);
    }
    uint32_t to = concerns_all ? LZ_EVERY_SHARD : character;
    LZ_SEND(outbox, LZ_MAIL_CAST, LZ_NONE, LZ_NONE, *recasting);
    LZ_SEND(outbox, LZ_MAIL_CAST_SEEN, LZ_NONE, LZ_NONE, *recasting);
    LZ_SEND(outbox, LZ_MAIL_CAST_MIND, to, LZ_NONE, *recasting);
    LZ_SEND(outbox, LZ_MAIL_CAST_TACTICS, to, LZ_NONE, *recasting);
}

void lz_cast_snapshot(const lz_cast *cast, lz_words *words)
{
    lz_words_put_ids(words, &cast->standings);
    lz_words_put(words, cast->numbered);
    for (uint32_t i = 0; i < cast->vacancies.count; i++) {
        LZ_PUT_RECORDS(words, &cast->vacancies.items[i]);
    }
    lz_words_put(words, cast->names.given.count);
    for (uint32_t i = 0; i < cast->names.given.count; i++) {
        const char *name = cast->names.given.items[i];
        lz_words_put_string(words, name != NULL ? name : "");
    }
}

void lz_cast_restore(lz_cast *cast, lz_reader *reader)
{
    const lz_story *story = cast->story;
    lz_read_ids(reader, &cast->standings);
    cast->numbered = lz_read(reader);
    for (uint32_t i = 0; i < cast->vacancies.count; i++) {
        LZ_READ_RECORDS(reader, &cast->vacancies.items[i]);
    }
    uint32_t count = lz_read_below(reader, story->objects.count - story->first_spare + 1);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = lz_read_bytes(reader, NULL);
        lz_names_give(&cast->names, story, story->first_spare + i, name[0] != '\0' ? name : NULL);
    }
}
