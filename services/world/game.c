// Acts that the game performs, and its word on how they end and on what is true.
#include "base/hash.h"
#include "world/acts.h"

bool lz_game_performs(const lz_world *world, const lz_act *act)
{
    uint32_t standing = lz_standing(&world->standings, lz_act_actor(world, act));
    return act->action.head < world->repertoire.count &&
           world->repertoire.items[act->action.head] != 0 &&
           (standing & (LZ_BACKGROUND | LZ_DORMANT)) == 0;
}

static void send_order(lz_world *world, const lz_running *running, lz_order_status status,
                       lz_reader route)
{
    const lz_act *act = &running->act;
    lz_words list = {0};
    lz_words_put(&list, running->abroad.ms);
    lz_words_append(&list, route.next, route.left);
    lz_event_send(world->outbox, LZ_NONE,
                  &(lz_event){LZ_EVENT_ORDER, lz_act_actor(world, act), act->id, status,
                              act->action,
                              .from = lz_operand_value(lz_act_action(world, act)->destination,
                                                       &running->bindings),
                              .list = lz_reader_over(list.items, list.count)});
    LZ_FREE(&list);
}

// The game's word is final, so the plot has its say before the game has the act.
void lz_game_hand_over(lz_world *world, lz_running *running, lz_reader route)
{
    lz_abroad *abroad = &running->abroad;
    uint32_t digest =
        route.left > 0 ? (uint32_t)lz_hash_bytes(route.next, route.left * sizeof *route.next) : 0;
    bool is_new = digest != abroad->route;
    lz_text reason = {0};
    abroad->route = digest;
    if (abroad->custody == LZ_WITH_GAME && is_new) {
        send_order(world, running, LZ_ORDER_REROUTED, route);
    } else if (abroad->custody != LZ_WITH_WORLD) {
        return;
    } else if (lz_world_vetoes(world, &running->act.action, &reason)) {
        lz_acts_abort(world, running->act.id, LZ_FAILED, lz_text_string(&reason));
    } else {
        abroad->custody = LZ_WITH_GAME;
        abroad->ms = lz_acts_duration(world, &running->act);
        send_order(world, running, LZ_ORDER_STARTED, route);
    }
    LZ_FREE(&reason);
}

void lz_game_recall(lz_world *world, lz_running *running, lz_order_status status)
{
    lz_custody next = status == LZ_ORDER_WITHDRAWN ? LZ_WITH_WORLD : LZ_RECALLED;
    if (running->abroad.custody != LZ_WITH_WORLD && running->abroad.custody != next) {
        running->abroad.custody = next;
        send_order(world, running, status, (lz_reader){0});
    }
}

// The bindings with which the story would judge the act now.
static lz_bindings bindings_at_end(const lz_world *world, const lz_running *running)
{
    return lz_action_walks(lz_act_action(world, &running->act))
               ? running->bindings
               : lz_action_bindings(&running->act.action);
}

// Where the needs no longer hold, what they bound at the start stands, and each binds what it can.
static lz_bindings bind_regardless(const lz_world *world, const lz_running *running)
{
    const lz_condition *needs = &lz_act_action(world, &running->act)->true_needs;
    lz_bindings bindings = bindings_at_end(world, running);
    if (!lz_match_first(&world->view, needs, &bindings)) {
        bindings = running->bindings;
        for (uint32_t i = 0; i < needs->count; i++) {
            lz_match_first(&world->view, &(lz_condition){&needs->tests[i], 1}, &bindings);
        }
    }
    return bindings;
}

// An effect is left out if it names one who has gone, or a variable that nothing could bind.
static void succeed(lz_world *world, const lz_running *running)
{
    const lz_term *action = &running->act.action;
    const lz_effects *makes = &lz_act_action(world, &running->act)->makes;
    lz_bindings bindings = bind_regardless(world, running);
    uint32_t missing = running->abroad.lost;
    for (uint32_t i = 0; i < LZ_VARIABLES_MAX; i++) {
        missing |= (uint32_t)(bindings.values[i] == LZ_NOTHING) << i;
    }
    LZ_ARRAY(lz_effect) kept = {0};
    for (const lz_effect *effect = makes->items; effect < makes->items + makes->count; effect++) {
        uint32_t used =
            lz_pattern_variables(&effect->pattern) | lz_expression_variables(effect->amount) |
            (effect->learner.kind == LZ_OPERAND_VARIABLE ? 1U << effect->learner.value : 0);
        if ((used & missing) == 0) {
            LZ_PUSH(&kept, *effect);
        }
    }
    lz_acts_report(world, &running->act, LZ_SUCCEEDED, NULL);
    lz_world_apply(world, &(lz_effects){kept.items, kept.count}, &bindings,
                   lz_performer(world->story, action));
    lz_world_share(world, action, &bindings);
    lz_world_teach(world, action, LZ_SUCCEEDED);
    LZ_FREE(&kept);
}

// Writes why the world recalled the act, if it was not its performer's wish.
static void explain_recall(lz_world *world, const lz_running *running, lz_text *reason)
{
    for (uint32_t i = 0; i < LZ_ARITY_MAX && reason->count == 0; i++) {
        if ((running->abroad.lost >> i & 1) != 0 && running->act.action.args[i] != LZ_NOTHING) {
            lz_acts_miss(world, &running->act, running->act.action.args[i], reason);
        }
    }
    if (reason->count == 0 && running->abroad.finding != LZ_ROUTE_FOUND) {
        lz_route_explain(world, running, reason);
    }
}

static void fall_short(lz_world *world, const lz_running *running, lz_status status,
                       const char *word, lz_text *reason)
{
    if (reason->count > 0) {
        status = LZ_FAILED;
    } else if (status == LZ_FAILED) {
        lz_bindings bindings = bindings_at_end(world, running);
        lz_acts_check_needs(world, &running->act, false, &bindings, reason); // For the lesson.
        reason->count = 0;
        lz_text_printf(reason, "the game says%s%s", word[0] != '\0' ? ": " : " so", word);
    } else if (word[0] != '\0') {
        lz_text_printf(reason, "the game says: %s", word);
    }
    lz_acts_report(world, &running->act, status, lz_text_string(reason));
    lz_world_teach(world, &running->act.action, status);
}

static void conclude(lz_world *world, lz_running *running, uint32_t status, const char *word)
{
    lz_text reason = {0};
    if (status == LZ_SUCCEEDED) {
        succeed(world, running);
        return;
    }
    explain_recall(world, running, &reason);
    if (status == LZ_DONE && reason.count == 0) {
        running->bindings = bindings_at_end(world, running);
        lz_acts_finish(world, running);
    } else {
        fall_short(world, running, status, word, &reason);
    }
    LZ_FREE(&reason);
}

static void take_outcome(lz_world *world, lz_mail *mail)
{
    lz_act_outcome outcome;
    LZ_RECEIVE(mail, &outcome);
    const lz_running *running = lz_acts_find(world, outcome.id);
    if (running != NULL && running->abroad.custody != LZ_WITH_WORLD) {
        lz_running ended = lz_acts_forget(world, outcome.id);
        conclude(world, &ended, outcome.status, lz_read_bytes(&mail->body, NULL));
    }
}

// An act that was over before Lazzi heard of it takes no lock. If the game says that it succeeded,
// whoever holds what it used has to let go; if the story is to judge, they keep it.
static bool gets_its_objects(lz_world *world, const lz_act *act, uint32_t status)
{
    const lz_action *action = lz_act_action(world, act);
    for (uint32_t i = 0; action->locks >> i != 0; i++) {
        uint64_t lock = lz_table_pair(lz_value_object(act->action.args[i]), LZ_LOCK_WHOLE_OBJECT);
        const lz_running *holder = (action->locks >> i & 1) != 0
                                       ? lz_acts_find(world, lz_table_get(&world->locks, lock))
                                       : NULL;
        if (holder != NULL && status == LZ_DONE) {
            return false;
        }
        if (holder != NULL && status == LZ_SUCCEEDED) {
            lz_acts_abort(world, holder->act.id, LZ_FAILED, "another has taken what it was using");
        }
    }
    return true;
}

static void take_deed(lz_world *world, lz_mail *mail)
{
    lz_act_outcome outcome;
    LZ_RECEIVE(mail, &outcome);
    lz_running deed = {{outcome.id, LZ_NONE, lz_read_term(&mail->body)}};
    deed.bindings = lz_action_bindings(&deed.act.action);
    lz_text reason = {0};
    if (!gets_its_objects(world, &deed.act, outcome.status)) {
        lz_text_add(&reason, "another is using what it needs");
    } else if (outcome.status == LZ_DONE) {
        lz_acts_check_needs(world, &deed.act, true, &deed.bindings, &reason);
    }
    lz_acts_report(world, &deed.act, LZ_STARTED, lz_text_string(&reason));
    if (reason.count > 0) {
        lz_acts_report(world, &deed.act, LZ_FAILED, lz_text_string(&reason));
    } else {
        lz_world_teach(world, &deed.act.action, LZ_STARTED);
        conclude(world, &deed, outcome.status, lz_read_bytes(&mail->body, NULL));
    }
    LZ_FREE(&reason);
}

// General rules see the facts of one request together.
static void take_facts(lz_world *world, lz_mail *mail)
{
    lz_changes wanted = {0};
    lz_changes done = {0};
    for (uint32_t left = lz_read_count(&mail->body); left > 0; left--) {
        lz_assertion assertion;
        LZ_RECEIVE(mail, &assertion);
        wanted.count = 0;
        lz_assertion_resolve(&world->view, &assertion, &wanted);
        lz_world_make(world, &wanted, LZ_NOTHING, &done);
    }
    lz_world_follow(world, &done, LZ_NOTHING);
    LZ_FREE(&wanted);
}

void lz_world_take_input(lz_world *world, lz_mail *mail)
{
    lz_recasting recasting;
    switch (mail->kind) {
    case LZ_MAIL_CAST:
        LZ_RECEIVE(mail, &recasting);
        lz_world_recast(world, &recasting);
        break;
    case LZ_MAIL_REPERTOIRE:
        lz_read_ids(&mail->body, &world->repertoire);
        break;
    case LZ_MAIL_OUTCOME:
        take_outcome(world, mail);
        break;
    case LZ_MAIL_DEED:
        take_deed(world, mail);
        break;
    case LZ_MAIL_FACTS:
        take_facts(world, mail);
        break;
    default:
        break;
    }
}
