// Watches one character through a replay, and takes down the reasons for what it does as it does
// it.
#include "director/testimony.h"
#include "host/why/dossier.h"
#include "mind/testimony/testimony.h"
#include "wire/game.h"
#include "world/testimony.h"

void lz_dossier_tell_intention(lz_dossier *dossier, uint32_t intention, lz_step *under)
{
    for (uint32_t i = dossier->intentions.count; i-- > 0;) {
        if (dossier->intentions.items[i].number == intention) {
            lz_step_graft(under, dossier->intentions.items[i].causes);
            return;
        }
    }
    lz_mind_testify(&dossier->inquiry, lz_dossier_actor(dossier, LZ_MIND), intention, LZ_NONE,
                    under);
}

static lz_noted_act *note_act(lz_dossier *dossier, const lz_act *act)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    lz_noted_act noted = {*act,       LZ_NONE, LZ_NONE,
                          LZ_STARTED, LZ_NONE, lz_step_root(&inquiry->arena)};
    if (act->ticket == LZ_NONE) {
        lz_step_add(noted.causes, "input", (lz_span){0},
                    "It came from outside the story: from the player, the game or a scenario");
    } else if (inquiry->character == LZ_NONE) {
        lz_director_testify_step(inquiry, lz_dossier_actor(dossier, LZ_DIRECTOR), &act->action,
                                 noted.causes);
    } else {
        noted.intention =
            lz_tactics_testify_act(inquiry, lz_dossier_troupe(dossier), act->ticket, noted.causes);
        lz_dossier_tell_intention(dossier, noted.intention, noted.causes);
    }
    LZ_PUSH(&dossier->acts, noted);
    return &LZ_LAST(&dossier->acts);
}

// For an act that the world has, or is about to get.
static void note_numbered(lz_dossier *dossier, const lz_act *act)
{
    for (uint32_t i = dossier->acts.count; i-- > 0;) {
        lz_act *known = &dossier->acts.items[i].act;
        if (known->id == act->id || (known->id == 0 && known->ticket == act->ticket)) {
            known->id = act->id;
            return;
        }
    }
    note_act(dossier, act);
}

void lz_dossier_catch_up(lz_dossier *dossier)
{
    lz_acts acts = {0};
    lz_world_list_acts(&dossier->inquiry, lz_dossier_actor(dossier, LZ_WORLD), &acts);
    for (uint32_t i = 0; i < acts.count; i++) {
        note_numbered(dossier, &acts.items[i]);
    }
    LZ_FREE(&acts);
    dossier->has_begun = true;
}

static bool is_own(const lz_inquiry *inquiry, const lz_term *action)
{
    bool has_performer = inquiry->story->actions.items[action->head].has_performer;
    return (has_performer ? lz_value_object(action->args[0]) : LZ_NONE) == inquiry->character;
}

static void on_abl_failure(void *context, lz_step *steps, uint32_t intention)
{
    lz_dossier *dossier = context;
    lz_step *noted = lz_step_root(&dossier->inquiry.arena);
    lz_step *copy = lz_step_add(noted, "", (lz_span){0}, "%s", "");
    *copy = *steps->first->step;
    lz_dossier_tell_intention(dossier, intention, copy);
    LZ_PUSH(&dossier->setbacks, (lz_setback){dossier->inquiry.tick, intention, LZ_NONE, noted});
}

// An intention is explained as tactics gets it, by when the mind's events have been seen too.
static void read_letter(lz_dossier *dossier, lz_mail *mail)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    bool is_for_it = inquiry->character != LZ_NONE &&
                     (mail->to == inquiry->character || mail->to == LZ_EVERY_SHARD);
    if (mail->kind == LZ_MAIL_ACT) {
        lz_act act;
        LZ_RECEIVE(mail, &act);
        if (is_own(inquiry, &act.action)) {
            note_numbered(dossier, &act);
        }
    } else if (mail->kind == LZ_MAIL_LESSON && is_for_it) {
        lz_past_lesson lesson = {inquiry->tick};
        LZ_RECEIVE(mail, &lesson.teach);
        LZ_PUSH(&inquiry->lessons, lesson);
    } else if (mail->kind == LZ_MAIL_START && is_for_it) {
        lz_start start;
        LZ_RECEIVE(mail, &start);
        lz_noted_intention noted = {start.intention, lz_step_root(&inquiry->arena)};
        lz_mind_testify(inquiry, lz_dossier_actor(dossier, LZ_MIND), start.intention, inquiry->tick,
                        noted.causes);
        LZ_PUSH(&dossier->intentions, noted);
    }
}

static bool looks_after(const lz_dossier *dossier, const lz_job *job, lz_service service)
{
    uint32_t character = dossier->inquiry.character;
    return (character != LZ_NONE || service == LZ_WORLD) &&
           job->header.actor == lz_actor_for(service, character);
}

static bool before_step(void *context, lz_job *job)
{
    lz_dossier *dossier = context;
    bool is_tactics = looks_after(dossier, job, LZ_TACTICS);
    if (!is_tactics && !looks_after(dossier, job, LZ_MIND) &&
        !looks_after(dossier, job, LZ_WORLD)) {
        return true;
    }
    lz_dossier_attend(dossier, job->header.tick);
    if (!dossier->has_begun) {
        lz_dossier_catch_up(dossier);
    }
    lz_reader letters = lz_reader_over(job->input.items, job->input.count);
    for (lz_mail mail; lz_mail_next(&letters, &mail);) {
        read_letter(dossier, &mail);
    }
    if (is_tactics) {
        dossier->vigil = (lz_tactics_vigil){&dossier->inquiry, on_abl_failure, dossier};
        lz_tactics_keep_vigil(lz_dossier_troupe(dossier), &dossier->vigil);
    }
    return dossier->given_up == NULL || !atomic_load(dossier->given_up);
}

static void after_step(void *context, lz_job *job)
{
    lz_dossier *dossier = context;
    lz_reader letters = lz_reader_over(job->output.items, job->output.count);
    for (lz_mail mail; looks_after(dossier, job, LZ_TACTICS) && lz_mail_next(&letters, &mail);) {
        if (mail.kind == LZ_MAIL_ACT && mail.from == dossier->inquiry.character) {
            lz_act act;
            LZ_RECEIVE(&mail, &act);
            note_act(dossier, &act);
        }
    }
}

static void see_act(lz_dossier *dossier, uint32_t tick, const lz_event *event)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    uint32_t index = dossier->acts.count;
    while (index > 0 && dossier->acts.items[index - 1].act.id != event->id) {
        index--;
    }
    lz_noted_act *noted = index > 0 ? &dossier->acts.items[index - 1]
                                    : note_act(dossier, &(lz_act){event->id, LZ_NONE, event->term});
    *(event->status == LZ_STARTED ? &noted->started : &noted->ended) = tick;
    noted->status = event->status;
    if (event->status == LZ_FAILED) {
        noted->failure = lz_step_root(&inquiry->arena);
        lz_world_testify_failure(inquiry, &event->term, event->text, noted->failure);
        LZ_PUSH(&dossier->setbacks,
                (lz_setback){tick, noted->intention, (uint32_t)(noted - dossier->acts.items),
                             noted->causes});
    }
}

// A spare may have played another character until now.
static void forget_predecessor(lz_dossier *dossier)
{
    dossier->acts.count = 0;
    dossier->intentions.count = 0;
    dossier->setbacks.count = 0;
    dossier->inquiry.events.count = 0;
    dossier->inquiry.lessons.count = 0;
}

static bool names(const lz_term *term, uint32_t object)
{
    bool found = false;
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        found |= term->args[i] == lz_object_value(object);
    }
    return found;
}

// What was done to an earlier holder of the spare's place would be told with the new name.
static void forget_dealings(lz_dossier *dossier, uint32_t spare)
{
    for (uint32_t i = dossier->acts.count; i-- > 0;) {
        const lz_noted_act *noted = &dossier->acts.items[i];
        if (noted->status != LZ_STARTED && names(&noted->act.action, spare)) {
            LZ_REMOVE(&dossier->acts, i);
            dossier->setbacks.count = 0;
        }
    }
    for (uint32_t i = dossier->inquiry.events.count; i-- > 0;) {
        const lz_event *past = &dossier->inquiry.events.items[i].event;
        if (past->kind == LZ_EVENT_BELIEF && names(&past->term, spare)) {
            LZ_REMOVE(&dossier->inquiry.events, i);
        }
    }
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    lz_dossier *dossier = context;
    bool is_spawn = event->kind == LZ_EVENT_CHARACTER && event->status == LZ_CAST_SPAWNED;
    if (is_spawn && event->actor == dossier->inquiry.character) {
        forget_predecessor(dossier);
    } else if (is_spawn && event->actor >= dossier->inquiry.story->first_spare) {
        forget_dealings(dossier, event->actor);
    }
    lz_inquiry_note(&dossier->inquiry, tick, event);
    if (event->kind == LZ_EVENT_ACTION && event->actor == dossier->inquiry.character) {
        lz_dossier_attend(dossier, tick);
        see_act(dossier, tick, event);
    }
}

lz_onlooker lz_dossier_onlooker(lz_dossier *dossier)
{
    return (lz_onlooker){dossier, before_step, after_step, on_event};
}
