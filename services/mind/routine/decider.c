// Routines: what a character does when nothing else is asked of it, and with whatever its other
// intentions leave free. After Riedl and Stern's local autonomous behaviours.
#include "mind/decider.h"

#include "mind/routine/day.h"
#include "mind/routine/deeds.h"
#include "mind/routine/remarks.h"

enum {
    SETTLE_MS = 2000,  // Before it turns to a routine, so that it does not between two directives.
    SETBACK_MS = 5000, // The least rest of a routine that has failed.
    NOTICED_MS = 1000, // Until a routine has run this long, leaving it needs no excuse.
};

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    for (uint32_t i = 0; i < role->routines.count; i++) {
        const lz_ids *watches = &story->life.routines.items[role->routines.items[i]].watches;
        lz_words_append(watched, watches->items, watches->count);
    }
    return role->routines.count > 0;
}

// A large crowd starts its day over several ticks.
static void wake_up(const lz_thought *thought, lz_routines *self)
{
    const lz_story *story = thought->story;
    uint32_t id = thought->character->id;
    uint32_t place_in_crowd = id > story->first_member ? id - story->first_member : 0;
    self->rng =
        lz_rng_stream(thought->setup->seed, lz_symbols_name(&story->object_names, id), "routines");
    self->day.has_begun = 1;
    self->day.stopped.key = LZ_NONE;
    self->day.key = LZ_NONE;
    self->day.bids_at = thought->tick + place_in_crowd / (LZ_WAKE_QUOTA * LZ_SHARDS);
}

static void clear(lz_day *now, lz_errand *errand)
{
    *errand = (lz_errand){0};
    now->key = errand == &now->current ? LZ_NONE : now->key;
}

// The errand is the current one or the shelved one.
static void conclude(lz_thought *thought, lz_routines *self, lz_errand *errand, lz_status status)
{
    const lz_routine *routine = lz_errand_routine(thought->story, errand);
    uint32_t rest_ms = routine->rest_ms;
    if (status == LZ_SUCCEEDED) {
        lz_deeds_note(thought, &(lz_term){routine->name});
    } else {
        lz_remark(thought, errand, status == LZ_FAILED ? "fails at" : "drops", false);
        rest_ms = status == LZ_FAILED ? SETBACK_MS : 0;
    }
    if (rest_ms > 0) {
        LZ_PUSH(&self->rests, (lz_rest){errand->routine, lz_thought_after(thought, rest_ms)});
    }
    clear(&self->day, errand);
}

// Whether anything has happened that could make a routine bid which did not before.
static bool has_news(const lz_thought *thought, lz_routines *self)
{
    const lz_ids *own = &thought->character->role->routines;
    bool news = false;
    for (uint32_t i = self->rests.count; i-- > 0;) {
        if (self->rests.items[i].until <= thought->tick) {
            LZ_REMOVE(&self->rests, i);
            news = true;
        }
    }
    for (uint32_t i = 0; !news && i < own->count; i++) {
        news = lz_thought_noticed(thought,
                                  &thought->story->life.routines.items[own->items[i]].watches);
    }
    return news;
}

// It proposes nothing here, as it does not yet know what will be left for it.
static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    (void)proposals;
    lz_routines *self = state;
    lz_day *now = &self->day;
    if (!now->has_begun) {
        wake_up(thought, self);
    }
    bool news = has_news(thought, self);
    if (news && now->bids_at == LZ_NONE) {
        now->bids_at = thought->tick;
    }
    if (now->current.routine == 0) {
        return;
    }
    if (now->key == LZ_NONE && !lz_errand_advance(thought, &now->current)) {
        conclude(thought, self, &now->current, LZ_SUCCEEDED);
    } else if (lz_thought_is_played(thought) ||
               (news && !lz_errand_lasts(thought, &now->current))) {
        conclude(thought, self, &now->current, LZ_CANCELLED);
    }
}

// Returns the newest of its other intentions if that has only now come, or else NULL.
static const lz_proposal *note_company(const lz_thought *thought, lz_day *now,
                                       const lz_proposals *others)
{
    const lz_proposal *newest = NULL;
    for (uint32_t i = 0; i < others->count; i++) {
        const lz_proposal *other = &others->items[i];
        if (other->resources != LZ_ASIDE && (newest == NULL || other->key > newest->key)) {
            newest = other;
        }
    }
    uint32_t before = now->company;
    now->company = newest != NULL ? newest->key + 1 : 0;
    if (now->company != before) {
        now->bids_at = lz_thought_after(thought, SETTLE_MS);
    } else if (newest != NULL && now->bids_at == LZ_NONE) {
        now->bids_at = thought->tick; // An older one may have gone, or what it demands has moved.
    }
    return now->company > before ? newest : NULL;
}

// The transition out. A reflex leaves no time for one.
static void leave(const lz_occasion *occasion, lz_routines *self, const lz_conflict *conflict)
{
    lz_thought *thought = occasion->thought;
    lz_day *now = &self->day;
    lz_remark_conflict(thought, &now->current, NULL, conflict);
    if (conflict->rival.rank < LZ_RANK_REFLEX &&
        thought->tick - now->began >= lz_ticks_in(NOTICED_MS, thought->setup->rate)) {
        lz_remark_aloud(occasion, &lz_errand_routine(thought->story, &now->current)->leaving);
        now->excused = 1;
    }
    if (now->shelved.routine == 0) {
        now->shelved = now->current;
    }
    now->bids_at = lz_thought_after(thought, SETTLE_MS);
    clear(now, &now->current);
}

static lz_conflict conflict_of(const lz_occasion *occasion, const lz_errand *errand)
{
    return lz_mixing_check(occasion->thought, lz_errand_form(occasion->thought->story, errand),
                           &errand->bindings, occasion->others);
}

// The goal under way goes on, or is reduced, or is put off for another, or the routine is left.
static void make_way(const lz_occasion *occasion, lz_routines *self, const lz_proposal *newcomer)
{
    lz_day *now = &self->day;
    lz_errand before = now->current;
    lz_conflict conflict = conflict_of(occasion, &before);
    if (conflict.friction == LZ_FRICTION_NONE) {
        if (newcomer != NULL) {
            lz_remark_alongside(occasion->thought, &before, newcomer);
        }
        return;
    }
    now->stopped = (lz_stopped_goal){now->key, before.routine, before.goal};
    if (lz_errand_reduce(occasion, &now->current) || lz_errand_pick(occasion, &now->current)) {
        lz_remark_conflict(occasion->thought, &before, &now->current, &conflict);
        now->key = lz_thought_number(occasion->thought);
    } else {
        leave(occasion, self, &conflict);
    }
}

// What would keep the errand from its next goal is what that goal would meet with no rivals.
static void start_next_goal(const lz_occasion *occasion, lz_routines *self)
{
    lz_day *now = &self->day;
    if (lz_errand_pick(occasion, &now->current)) {
        now->key = lz_thought_number(occasion->thought);
        return;
    }
    lz_errand_pick(&(lz_occasion){occasion->thought, &(lz_proposals){0}, occasion->rng},
                   &now->current);
    lz_conflict conflict = conflict_of(occasion, &now->current);
    leave(occasion, self, &conflict);
}

static bool is_resting(const lz_routines *self, uint32_t routine)
{
    for (uint32_t i = 0; i < self->rests.count; i++) {
        if (self->rests.items[i].routine == routine) {
            return true;
        }
    }
    return false;
}

static bool resume(const lz_occasion *occasion, lz_routines *self)
{
    lz_thought *thought = occasion->thought;
    lz_errand *shelved = &self->day.shelved;
    if (shelved->routine == 0) {
        return false;
    }
    if (!lz_errand_advance(thought, shelved)) {
        conclude(thought, self, shelved, LZ_SUCCEEDED);
    } else if (!lz_errand_pick(occasion, shelved)) {
        return false; // Its `while` may be failing only for as long as the character is away.
    } else if (!lz_errand_lasts(thought, shelved)) {
        conclude(thought, self, shelved, LZ_CANCELLED);
    } else {
        lz_remark(thought, shelved, "returns to", true);
        self->day.current = *shelved;
        clear(&self->day, shelved);
    }
    return self->day.current.routine != 0;
}

static bool draw_lots(const lz_occasion *occasion, lz_routines *self)
{
    const lz_ids *own = &occasion->thought->character->role->routines;
    lz_lottery lottery = {0};
    for (uint32_t i = 0; i < own->count; i++) {
        uint32_t routine = own->items[i];
        if (routine + 1 != self->day.shelved.routine && !is_resting(self, routine + 1)) {
            lz_lottery_enter(&lottery, occasion, routine);
        }
    }
    if (lottery.total > 0) {
        lz_remark_lottery(occasion->thought, &lottery);
        self->day.current = lottery.winner;
    }
    return lottery.total > 0;
}

// The transition in belongs to the routine that was left, or if that has lapsed, to its successor.
static void take_up(const lz_occasion *occasion, lz_routines *self)
{
    lz_thought *thought = occasion->thought;
    lz_day *now = &self->day;
    if (!resume(occasion, self) && !draw_lots(occasion, self)) {
        now->bids_at = LZ_NONE;
        return;
    }
    now->key = lz_thought_number(thought);
    now->began = thought->tick;
    if (now->excused && now->shelved.routine == 0) {
        lz_remark_aloud(occasion, &lz_errand_routine(thought->story, &now->current)->returning);
        now->excused = 0;
    }
}

static void fill(lz_thought *thought, void *state, lz_proposals *winners)
{
    lz_routines *self = state;
    lz_day *now = &self->day;
    lz_occasion occasion = {thought, winners, &self->rng};
    const lz_proposal *newcomer = note_company(thought, now, winners);
    if (now->key != LZ_NONE) {
        make_way(&occasion, self, newcomer);
    } else if (now->current.routine != 0) {
        start_next_goal(&occasion, self);
    } else if (now->bids_at <= thought->tick) {
        take_up(&occasion, self);
    }
    if (now->key != LZ_NONE) {
        const lz_form *form = lz_errand_form(thought->story, &now->current);
        LZ_PUSH(winners, (lz_proposal){LZ_DECIDER_ROUTINE, now->key, LZ_RANK_ROUTINE,
                                       lz_mixing_resources(thought->story, form),
                                       lz_pattern_fill(&form->goal, &now->current.bindings)});
        return;
    }
    lz_thought_wake_at(thought, now->bids_at);
    for (uint32_t i = 0; i < self->rests.count; i++) {
        lz_thought_wake_at(thought, self->rests.items[i].until);
    }
}

static void credit_stopped_goal(lz_day *now)
{
    bool is_current = now->current.routine == now->stopped.routine;
    if (is_current || now->shelved.routine == now->stopped.routine) {
        (is_current ? &now->current : &now->shelved)->done |= 1U << now->stopped.goal;
    }
    if (is_current && now->current.goal == now->stopped.goal) {
        now->key = LZ_NONE; // It has no more need of a reduced form.
    }
}

static void ended(lz_thought *thought, void *state, uint32_t key, lz_status status)
{
    lz_routines *self = state;
    lz_day *now = &self->day;
    if (key == now->stopped.key && status == LZ_SUCCEEDED) {
        credit_stopped_goal(now);
    }
    if (key != now->key) {
        return;
    }
    now->key = LZ_NONE;
    if (status == LZ_SUCCEEDED) {
        now->current.done |= 1U << now->current.goal;
    } else {
        conclude(thought, self, &now->current, LZ_FAILED);
    }
}

static void snapshot(const void *state, lz_words *words)
{
    const lz_routines *self = state;
    lz_words_put_record(words, &self->day, sizeof self->day);
    lz_words_put64(words, self->rng.state);
    LZ_PUT_RECORDS(words, &self->rests);
}

static void restore(void *state, lz_reader *reader)
{
    lz_routines *self = state;
    lz_read_record(reader, &self->day, sizeof self->day);
    self->rng.state = lz_read64(reader);
    LZ_READ_RECORDS(reader, &self->rests);
}

static void release(void *state)
{
    lz_routines *self = state;
    LZ_FREE(&self->rests);
}

const lz_decider lz_routine_decider = {sizeof(lz_routines), serves,
                                       .think = think,      .fill = fill,
                                       .ended = ended,      .snapshot = snapshot,
                                       .restore = restore,  .release = release};
