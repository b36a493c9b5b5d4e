// Puts the services' testimony together into one answer.
#include "director/testimony.h"
#include "facts/match.h"
#include "host/why/dossier.h"
#include "mind/testimony/testimony.h"
#include "story/plot.h"
#include "story/writing.h"
#include "world/testimony.h"

#include <string.h>

enum {
    SETBACKS_TOLD = 3
};

static lz_step *open_act(lz_inquiry *inquiry, const lz_noted_act *noted, lz_step *under)
{
    const lz_action *action = &inquiry->story->actions.items[noted->act.action.head];
    const char *call = lz_say_action(inquiry, &noted->act.action);
    lz_step *step = lz_step_add(under, "act", action->signature.span, "%s", call);
    if (action->text != NULL) {
        lz_text text = {0};
        lz_write_action_text(&text, inquiry->story, &noted->act.action);
        lz_step_extend(step, ", \"%s\",", lz_say_text(inquiry, &text));
    }
    lz_step_set_text(step, "name", action->signature.name);
    lz_step_set_text(step, "status", lz_status_name(noted->status));
    if (noted->act.id != 0) {
        lz_step_set_number(step, "id", noted->act.id);
    }
    if (noted->started != LZ_NONE) {
        lz_step_set_number(step, "tick", noted->started);
    }
    return step;
}

// Says how the act stands, and what stops it if anything does.
static lz_step *tell_act(lz_dossier *dossier, const lz_noted_act *noted, lz_step *under)
{
    static const char *const endings[] = {"", "succeeded", "failed", "was cancelled"};
    lz_inquiry *inquiry = &dossier->inquiry;
    lz_step *step = open_act(inquiry, noted, under);
    if (noted->status != LZ_STARTED) {
        lz_step_extend(step, " %s at tick %u", endings[noted->status], noted->ended);
    } else if (noted->act.id == 0) {
        lz_step_extend(step, " begins in the next tick");
    } else if (lz_world_testify_wait(inquiry, lz_dossier_actor(dossier, LZ_WORLD), noted->act.id,
                                     step)) {
        lz_step_extend(step, " is waiting to begin");
    } else if (noted->started != LZ_NONE) {
        lz_step_extend(step, " is under way, since tick %u", noted->started);
    } else {
        lz_step_extend(step, " is under way");
    }
    if (noted->failure != NULL) {
        lz_step_graft(step, noted->failure);
    }
    return step;
}

static void tell_setback(lz_dossier *dossier, const lz_setback *setback, lz_step *under)
{
    lz_step_graft(setback->act != LZ_NONE
                      ? tell_act(dossier, &dossier->acts.items[setback->act], under)
                      : under,
                  setback->steps);
}

static bool names_way_to(lz_inquiry *inquiry, const lz_step *step, const lz_wish *wish)
{
    for (const lz_step_detail *detail = step->details; detail != NULL; detail = detail->next) {
        if (strcmp(detail->key, "name") == 0 &&
            (strcmp(detail->text, wish->name) == 0 ||
             inquiry->witnesses->reaches(inquiry, detail->text, wish->name))) {
            return true;
        }
    }
    return false;
}

static bool stood_in_way(lz_dossier *dossier, const lz_setback *setback, const lz_wish *wish)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    const lz_step *causes = setback->steps;
    if (setback->act != LZ_NONE) {
        const lz_term *action = &dossier->acts.items[setback->act].act.action;
        if (lz_wish_is_action(inquiry->story, wish, action) ||
            (wish->name != NULL && wish->call.head == action->head)) {
            return lz_wish_is_action(inquiry->story, wish, action);
        }
    } else {
        causes = causes->first->step;
    }
    if (wish->name == NULL) {
        return lz_wish_is_open(wish);
    }
    bool found = names_way_to(inquiry, causes, wish);
    for (const lz_step_link *link = causes->first; link != NULL; link = link->next) {
        found |= names_way_to(inquiry, link->step, wish);
    }
    return found;
}

// The failures of the latest attempt at the wish, if that was made after `since`.
static void tell_setbacks(lz_dossier *dossier, const lz_wish *wish, uint32_t since, lz_step *under)
{
    const lz_setback *told[SETBACKS_TOLD];
    uint32_t count = 0;
    for (uint32_t i = dossier->setbacks.count; i-- > 0 && count < SETBACKS_TOLD;) {
        const lz_setback *setback = &dossier->setbacks.items[i];
        if (setback->tick < since || (count > 0 && (setback->intention != told[0]->intention ||
                                                    told[0]->intention == LZ_NONE))) {
            break;
        }
        if (stood_in_way(dossier, setback, wish)) {
            told[count++] = setback;
        }
    }
    while (count > 0) {
        tell_setback(dossier, told[--count], under);
    }
}

static void on_wait(void *context, lz_step *step, uint32_t intention)
{
    lz_dossier_tell_intention(context, intention, step);
}

static void tell_idleness(lz_dossier *dossier, lz_step *root)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    void *mind = lz_dossier_actor(dossier, LZ_MIND);
    lz_step *step = lz_step_add(root, "idle", (lz_span){0}, "%s is doing nothing", inquiry->who);
    const lz_noted_act *last = NULL;
    for (uint32_t i = 0; i < dossier->acts.count; i++) {
        const lz_noted_act *noted = &dossier->acts.items[i];
        last = last == NULL || noted->ended >= last->ended ? noted : last;
    }
    if (last != NULL && last->status != LZ_FAILED) {
        tell_act(dossier, last, step);
    }
    if (lz_mind_testify_standing(inquiry, mind, step)) {
        return;
    }
    tell_setbacks(dossier, &(lz_wish){0}, last != NULL ? last->ended : 0, step);
    lz_mind_testify_losers(inquiry, mind, step);
    lz_mind_testify_absence(inquiry, mind, &(lz_wish){0}, step);
    if (lz_step_reasons(step) == 0) {
        lz_step_reason(step, LZ_REASON_NO_SOURCE, (lz_span){0}, "Nothing calls on %s to act",
                       inquiry->who);
    }
}

static bool tell_why(lz_dossier *dossier, const lz_query *query, lz_step *root)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    lz_ids tickets = {0};
    for (uint32_t i = 0; i < dossier->acts.count; i++) {
        const lz_noted_act *noted = &dossier->acts.items[i];
        if (query->act != 0 ? noted->act.id == query->act
                            : noted->status == LZ_STARTED || noted->ended == inquiry->tick) {
            lz_step_graft(tell_act(dossier, noted, root), noted->causes);
            LZ_PUSH(&tickets, noted->act.ticket);
        }
    }
    if (query->act == 0 && query->of_director) {
        lz_director_testify(inquiry, lz_dossier_actor(dossier, LZ_DIRECTOR), root);
    } else if (query->act == 0) {
        lz_tactics_testify_waits(inquiry, lz_dossier_troupe(dossier), &tickets, root, on_wait,
                                 dossier);
        if (root->first == NULL) {
            tell_idleness(dossier, root);
        } else {
            lz_mind_testify_losers(inquiry, lz_dossier_actor(dossier, LZ_MIND), root);
        }
    }
    LZ_FREE(&tickets);
    return root->first != NULL;
}

// Returns true if an act that would fulfil the wish is in the world now.
static bool tell_attempts(lz_dossier *dossier, const lz_wish *wish, lz_step *root)
{
    const lz_noted_act *last = NULL;
    for (uint32_t i = 0; i < dossier->acts.count; i++) {
        const lz_noted_act *noted = &dossier->acts.items[i];
        if (!lz_wish_is_action(dossier->inquiry.story, wish, &noted->act.action)) {
            continue;
        }
        if (noted->status == LZ_STARTED) {
            tell_setbacks(dossier, wish, last != NULL ? last->ended : 0, root);
            lz_step *step = tell_act(dossier, noted, root);
            step->reason = lz_step_reasons(step) == 0 ? LZ_REASON_DOING : LZ_REASON_NONE;
            return true;
        }
        last = noted;
    }
    if (last != NULL && last->status != LZ_FAILED) {
        tell_act(dossier, last, root)->reason =
            last->status == LZ_SUCCEEDED ? LZ_REASON_DONE : LZ_REASON_NONE;
    }
    tell_setbacks(dossier, wish, last != NULL && last->status == LZ_SUCCEEDED ? last->ended : 0,
                  root);
    return false;
}

// Returns true if the fact is so already, or is not the kind that acts bring about.
static bool tell_fact(lz_dossier *dossier, const lz_query *query, lz_step *root)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    const lz_change *fact = &query->wish.fact;
    const lz_predicate *predicate = lz_story_predicate(inquiry->story, fact->fact.head);
    lz_test test = lz_test_of_change(fact);
    lz_condition condition = {&test, 1};
    bool in_heads = predicate->visibility == LZ_BELIEF;
    if (predicate->visibility == LZ_CONCLUDED ||
        !lz_match_first(in_heads ? &inquiry->beliefs : &inquiry->truth, &condition,
                        &(lz_bindings){0})) {
        if (in_heads && !query->of_director) {
            lz_explain_lack(inquiry, &test, &(lz_bindings){0}, root);
        }
        return false;
    }
    if (query->of_director || !lz_explain_unmet(inquiry, &condition, &(lz_bindings){0}, root)) {
        lz_step *step = lz_step_reason(root, LZ_REASON_DONE, predicate->signature.span,
                                       "%s is so already", query->wish.text);
        if (!query->of_director) {
            lz_explain_support(inquiry, &condition, &(lz_bindings){0}, step);
        }
    }
    return true;
}

static void tell_no_source(lz_inquiry *inquiry, const lz_query *query, lz_step *root)
{
    const lz_wish *wish = &query->wish;
    if (query->of_director && inquiry->story->plot != NULL) {
        lz_step_reason(root, LZ_REASON_NO_SOURCE, inquiry->story->plot->span,
                       "The plot '%s' has no need of %s", inquiry->story->plot->name, wish->text);
        return;
    }
    lz_step *step = lz_step_reason(root, LZ_REASON_NO_SOURCE, (lz_span){0},
                                   "Nothing that %s holds leads to %s", inquiry->who, wish->text);
    const lz_action *action = wish->name != NULL && wish->call.head != LZ_NONE
                                  ? &inquiry->story->actions.items[wish->call.head]
                                  : NULL;
    if (action != NULL && !action->has_performer) {
        lz_step_add(step, "act", action->signature.span,
                    "It has no performer, so only the director or the game can do it");
    } else if (action != NULL && !lz_story_is_a(inquiry->story, lz_object_value(inquiry->character),
                                                action->signature.kinds[0])) {
        lz_step_add(step, "act", action->signature.span, "Only one of the kind '%s' can do it",
                    inquiry->story->kinds.items[action->signature.kinds[0]].name);
    }
}

static void tell_why_not(lz_dossier *dossier, const lz_query *query, lz_step *root)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    const lz_wish *wish = &query->wish;
    if ((wish->is_fact && !wish->is_unmet && tell_fact(dossier, query, root)) ||
        tell_attempts(dossier, wish, root)) {
        return;
    }
    lz_step *plot = lz_step_root(&inquiry->arena);
    bool is_ordered =
        inquiry->story->plot != NULL &&
        (query->of_director || lz_plot_directs(inquiry->story, inquiry->character)) &&
        lz_director_testify_absence(inquiry, lz_dossier_actor(dossier, LZ_DIRECTOR), wish, plot);
    if (query->of_director || !is_ordered) {
        lz_step_graft(root, plot);
    }
    if (inquiry->character != LZ_NONE && (is_ordered || !query->of_director)) {
        void *mind = lz_dossier_actor(dossier, LZ_MIND);
        if (!lz_mind_testify_standing(inquiry, mind, root)) {
            lz_mind_testify_absence(inquiry, mind, wish, root);
            lz_tactics_testify_own_tree(inquiry, lz_dossier_troupe(dossier), wish, root);
        }
    }
    if (lz_step_reasons(root) == 0 && is_ordered) {
        lz_step_reason(root, LZ_REASON_NOT_YET, inquiry->story->plot->span,
                       "The director's order is on its way");
    } else if (lz_step_reasons(root) == 0 && (root->first == NULL || !wish->is_fact)) {
        tell_no_source(inquiry, query, root);
    }
}

// Returns false if the query names an act that the character has not.
static bool explain(lz_dossier *dossier, const lz_query *query, lz_step *root)
{
    const lz_story *story = dossier->inquiry.story;
    root->span =
        query->of_director ? story->plot->span : lz_story_role(story, query->character)->span;
    lz_dossier_catch_up(dossier);
    if (lz_wish_is_open(&query->wish)) {
        return tell_why(dossier, query, root);
    }
    tell_why_not(dossier, query, root);
    return true;
}

static void list_reasons(const lz_step *step, lz_ids *reasons)
{
    if (step->reason != LZ_REASON_NONE && lz_ids_find(reasons, step->reason) == LZ_NONE) {
        LZ_PUSH(reasons, step->reason);
    }
    for (const lz_step_link *link = step->first; link != NULL; link = link->next) {
        list_reasons(link->step, reasons);
    }
}

static json_t *describe(lz_dossier *dossier, const char *question, const lz_step *root,
                        bool names_reasons)
{
    const lz_inquiry *inquiry = &dossier->inquiry;
    lz_ids reasons = {0};
    list_reasons(root, &reasons);
    lz_text summary = {0};
    lz_text_printf(&summary, "%s, at tick %u (%u.%us)", question, inquiry->tick,
                   inquiry->tick / inquiry->rate,
                   inquiry->tick % inquiry->rate * 10 / inquiry->rate);
    json_t *names = json_array();
    for (uint32_t i = 0; i < reasons.count; i++) {
        json_array_append_new(names, json_string(lz_reason_name(reasons.items[i])));
        if (names_reasons) {
            lz_text_printf(&summary, "%s%s", i == 0 ? ": " : "; ",
                           lz_reason_words(reasons.items[i]));
        }
    }
    lz_text_add(&summary, ".");
    json_t *reply =
        json_pack("{sb sI ss so so}", "ok", true, "tick", (json_int_t)inquiry->tick, "summary",
                  lz_text_string(&summary), "reasons", names, "steps", lz_steps_describe(root));
    LZ_FREE(&reasons);
    LZ_FREE(&summary);
    return reply;
}

json_t *lz_dossier_answer(lz_dossier *dossier, uint32_t tick, const lz_query *query)
{
    lz_inquiry *inquiry = &dossier->inquiry;
    const char *who = query->of_director ? "The director" : inquiry->who;
    lz_dossier_attend(dossier, tick);
    lz_step *root = lz_step_root(&inquiry->arena);
    if (!explain(dossier, query, root)) {
        return lz_reply_error("unknown_name",
                              "%s has no act %u about tick %u; give the tick of the act's event",
                              who, query->act, tick);
    }
    lz_text question = {0};
    lz_text_add(&question, who);
    bool is_open = lz_wish_is_open(&query->wish);
    if (!is_open) {
        lz_text_printf(&question, " and %s", query->wish.text);
    }
    return describe(dossier, lz_say_text(inquiry, &question), root, !is_open);
}

void lz_why_write(lz_text *out, const json_t *reply, int margin)
{
    const char *summary = json_string_value(json_object_get(reply, "summary"));
    lz_text_printf(out, "%*s%s\n%s", margin, "", summary != NULL ? summary : "",
                   margin == 0 ? "\n" : "");
    lz_steps_write(out, json_object_get(reply, "steps"), margin);
}
