#include "tactics/actor.h"

#include "story/writing.h"
#include "tactics/script.h"
#include "tactics/troupe.h"
#include "wire/game.h"

#include <string.h>

enum {
    STEPS_PER_TICK = 1000
};

typedef struct tactics {
    const lz_story *story;
    const lz_abl_script *script;
    uint32_t shard;
    bool has_opened;
    lz_store public;
    lz_troupe *troupe;
    lz_standings standings; // Of its own characters, and who is absent of all.
    lz_outbox *outbox;      // During a step.
    lz_ids addressees;
} tactics;

static const char *on_name(void *context, uint32_t thing)
{
    const tactics *actor = context;
    return lz_symbols_name(&actor->story->object_names, thing);
}

static bool on_is_a(void *context, uint32_t thing, uint32_t kind)
{
    const tactics *actor = context;
    return lz_story_is_a(actor->story, lz_object_value(thing), kind);
}

static void on_report(void *context, uint32_t character, bool is_error, lz_span span,
                      const char *message)
{
    const tactics *actor = context;
    lz_text place = {0};
    if (span.source != NULL) {
        lz_write_place(&place, span);
        lz_text_add(&place, ": ");
    }
    lz_event_warn(actor->outbox, character, "%s%s%s", lz_text_string(&place),
                  is_error ? "error: " : "", message);
    LZ_FREE(&place);
}

static void on_print(void *context, uint32_t character, const char *text)
{
    const tactics *actor = context;
    size_t length = strlen(text);
    length -= length > 0 && text[length - 1] == '\n';
    lz_event_warn(actor->outbox, character, "%.*s", (int)length, text);
}

static void explain_misfit(const lz_story *story, const lz_term *action, uint32_t position,
                           lz_text *out)
{
    uint32_t kind = story->actions.items[action->head].signature.kinds[position];
    lz_text_add(out, "in ");
    lz_write_action(out, story, action);
    lz_text_add(out, ", ");
    lz_write_value(out, story, action->args[position]);
    lz_text_printf(out, " is not of the kind '%s'", story->kinds.items[kind].name);
}

static lz_abl_status say(const tactics *actor, const lz_abl_call *call)
{
    lz_text line = {0};
    lz_troupe_write_value(actor->troupe, call->arguments[0], &line);
    lz_event_say(actor->outbox, call->character, lz_text_string(&line));
    LZ_FREE(&line);
    return LZ_ABL_SUCCEEDED;
}

static lz_abl_status on_act(void *context, const lz_abl_call *call, uint32_t ticket)
{
    tactics *actor = context;
    lz_act act = {.ticket = ticket, .action.head = actor->script->actions.items[call->number]};
    if (act.action.head == LZ_NONE) {
        return say(actor, call);
    }
    act.action.args[0] = lz_object_value(call->character);
    for (uint32_t i = 0; i < call->count; i++) {
        act.action.args[i + 1] = lz_abl_to_argument(call->arguments[i]);
    }
    const lz_signature *signature = &actor->story->actions.items[act.action.head].signature;
    for (uint32_t i = 0; i < signature->arity; i++) {
        if (!lz_story_is_a(actor->story, act.action.args[i], signature->kinds[i])) {
            explain_misfit(actor->story, &act.action, i, call->complaint);
            return LZ_ABL_FAILED;
        }
    }
    LZ_SEND(actor->outbox, LZ_MAIL_ACT, LZ_NONE, call->character, act);
    return LZ_ABL_RUNNING;
}

static void on_cancel(void *context, uint32_t character, uint32_t ticket)
{
    const tactics *actor = context;
    if (!lz_is_absent(&actor->standings, character)) { // Else a later life could own the ticket.
        LZ_SEND(actor->outbox, LZ_MAIL_CANCEL, LZ_NONE, character, (lz_cancel){ticket});
    }
}

static void on_ended(void *context, uint32_t character, uint32_t intention, lz_abl_status status)
{
    const tactics *actor = context;
    lz_ended ended = {intention, status == LZ_ABL_SUCCEEDED ? LZ_SUCCEEDED
                                 : status == LZ_ABL_FAILED  ? LZ_FAILED
                                                            : LZ_CANCELLED};
    LZ_SEND(actor->outbox, LZ_MAIL_ENDED, character, character, ended);
}

static void on_send(void *context, uint32_t from, uint32_t to, const lz_words *letter)
{
    const tactics *actor = context;
    lz_words *body = lz_mail_begin(actor->outbox, LZ_MAIL_JOINT,
                                   to == LZ_EVERY_TROUPE ? LZ_EVERY_SHARD : to, from);
    lz_words_append(body, letter->items, letter->count);
    lz_mail_end(actor->outbox);
}

static void on_offer(void *context, uint32_t character, uint32_t leader, lz_abl_intention wanted)
{
    const tactics *actor = context;
    LZ_SEND(actor->outbox, LZ_MAIL_OFFER, character, character,
            (lz_offer){wanted.id, leader, wanted.rank, wanted.resources});
}

static void *prepare(lz_story *story, lz_diags *diags)
{
    return lz_abl_script_compile(story, diags);
}

static void release(void *shared)
{
    lz_abl_script *script = shared;
    lz_abl_script_destroy(&script);
}

static void copy_tested_facts(const lz_story *story, lz_store *public)
{
    for (uint32_t relation = 0; relation < 2 * story->predicates.count; relation++) {
        lz_walk walk = lz_store_walk(&story->public, &(lz_term){relation});
        while (lz_story_predicate(story, relation)->tested && lz_walk_next(&walk)) {
            lz_store_add(public, &walk.entry.fact, (lz_provenance){0});
        }
    }
}

static void *create(const lz_actor_setup *setup)
{
    tactics *actor = lz_alloc(1, sizeof *actor);
    *actor = (tactics){setup->story, setup->shared, setup->shard, .public.indexed = true};
    copy_tested_facts(actor->story, &actor->public);
    lz_words_append(&actor->standings, actor->story->standings.items,
                    actor->story->standings.count);
    lz_view beliefs = lz_story_view(actor->story, NULL, &actor->public);
    beliefs.standings = &actor->standings;
    actor->troupe = lz_troupe_create(&(lz_troupe_setup){
        .library = actor->script->library,
        .host = {.context = actor,
                 .act = on_act,
                 .cancel = on_cancel,
                 .ended = on_ended,
                 .send = on_send,
                 .offer = on_offer,
                 .print = on_print,
                 .report = on_report,
                 .name = on_name,
                 .is_a = on_is_a},
        .seed = setup->seed,
        .rate = setup->rate,
        .quota = STEPS_PER_TICK,
        .beliefs = beliefs,
    });
    return actor;
}

static void destroy(void *state)
{
    tactics *actor = state;
    lz_troupe_destroy(&actor->troupe);
    lz_store_free(&actor->public);
    LZ_FREE(&actor->standings);
    LZ_FREE(&actor->addressees);
    free(actor);
}

/// Played characters run only what they are sent, but the rest start on the initial tree.
static void open_character(tactics *actor, uint32_t object)
{
    const lz_role *role = lz_story_role(actor->story, object);
    if (role != NULL && !role->played && !lz_is_absent(&actor->standings, object) &&
        lz_abl_has_initial_tree(actor->script->library)) {
        lz_troupe_add(actor->troupe, object, 0, true);
        if ((lz_standing(&actor->standings, object) & LZ_RESTING) != 0) { // As it was saved.
            lz_troupe_rest(actor->troupe, object, true);
        }
    }
}

static void open_shard(tactics *actor)
{
    actor->has_opened = true;
    for (uint32_t object = actor->shard; object < actor->story->objects.count;
         object += LZ_SHARDS) {
        open_character(actor, object);
    }
}

static void recast(tactics *actor, lz_mail *mail)
{
    lz_recasting recasting;
    LZ_RECEIVE(mail, &recasting);
    uint32_t who = recasting.character;
    bool rested = (lz_standings_recast(&actor->standings, &recasting) & LZ_RESTING) != 0;
    if (recasting.change == LZ_CAST_REMOVED) {
        lz_troupe_remove(actor->troupe, who);
    } else if (recasting.change == LZ_CAST_SPAWNED && lz_shard_of(who) == actor->shard) {
        open_character(actor, who);
    } else if (rested != ((lz_standing(&actor->standings, who) & LZ_RESTING) != 0)) {
        lz_troupe_rest(actor->troupe, who, !rested);
    }
}

static void receive_start(tactics *actor, lz_mail *mail)
{
    lz_start start;
    LZ_RECEIVE(mail, &start);
    if (mail->body.failed || start.goal.head >= actor->story->goals.count) {
        return;
    }
    const lz_signature *goal = &actor->story->goals.items[start.goal.head].signature;
    lz_abl_value arguments[LZ_ARITY_MAX];
    for (uint32_t i = 0; i < goal->arity; i++) {
        arguments[i] = lz_abl_from_argument(start.goal.args[i]);
    }
    lz_troupe_start(actor->troupe, mail->to,
                    (lz_abl_intention){start.intention, start.rank, start.resources}, goal->name,
                    arguments, goal->arity);
}

static void receive(tactics *actor, lz_mail *mail)
{
    lz_troupe *troupe = actor->troupe;
    if (mail->kind == LZ_MAIL_CAST_TACTICS) {
        recast(actor, mail);
        return;
    }
    if (lz_story_role(actor->story, mail->to) != NULL &&
        !lz_is_absent(&actor->standings, mail->to)) {
        lz_troupe_add(troupe, mail->to, 0, false);
    }
    if (mail->kind == LZ_MAIL_START) {
        receive_start(actor, mail);
    } else if (mail->kind == LZ_MAIL_STOP) {
        lz_stop stop;
        LZ_RECEIVE(mail, &stop);
        lz_troupe_stop(troupe, mail->to, stop.intention);
    } else if (mail->kind == LZ_MAIL_TESTED) {
        lz_change change;
        LZ_RECEIVE(mail, &change);
        lz_troupe_believe(troupe, mail->to, &change);
    } else if (mail->kind == LZ_MAIL_RESULT) {
        lz_result result;
        LZ_RECEIVE(mail, &result);
        lz_troupe_result(troupe, mail->to, result.ticket, result.status == LZ_SUCCEEDED);
    } else if (mail->kind == LZ_MAIL_OFFER_ANSWER) {
        lz_offer_answer answer;
        LZ_RECEIVE(mail, &answer);
        lz_troupe_answer(troupe, mail->to, answer.ticket, answer.intention);
    } else if (mail->kind == LZ_MAIL_JOINT) {
        lz_troupe_deliver(troupe, mail->from, mail->to, mail->body);
    }
}

static void foresee(tactics *actor, lz_reader inbox)
{
    lz_ids *addressees = &actor->addressees;
    addressees->count = 0;
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        if (addressees->count == 0 || LZ_LAST(addressees) != mail.to) {
            LZ_PUSH(addressees, mail.to);
        }
    }
    lz_troupe_expect(actor->troupe, addressees);
}

static uint32_t step(void *state, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    tactics *actor = state;
    actor->outbox = outbox;
    lz_troupe_begin(actor->troupe, tick);
    if (!actor->has_opened) {
        open_shard(actor);
    }
    foresee(actor, inbox);
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        receive(actor, &mail);
    }
    return lz_troupe_run(actor->troupe, UINT64_MAX);
}

static void snapshot(const void *state, lz_words *words)
{
    const tactics *actor = state;
    lz_words_put(words, actor->has_opened);
    lz_words_put_ids(words, &actor->standings);
    lz_troupe_snapshot(actor->troupe, words);
}

static void restore(void *state, lz_reader *reader)
{
    tactics *actor = state;
    actor->has_opened = lz_read(reader) != 0;
    lz_read_ids(reader, &actor->standings);
    lz_troupe_restore(actor->troupe, reader);
}

static json_t *list_nodes(const lz_troupe *troupe, uint32_t character)
{
    json_t *nodes = json_array();
    lz_abl_rows rows = {0};
    lz_text place = {0};
    lz_arena arena = {0};
    lz_troupe_describe(troupe, character, &arena, &rows);
    for (uint32_t i = 0; i < rows.count; i++) {
        const lz_abl_row *row = &rows.items[i];
        place.count = 0;
        if (row->span.source != NULL) {
            lz_write_place(&place, row->span);
        }
        json_array_append_new(nodes, json_pack("{si ss ss ss si ss}", "depth", (int)row->depth,
                                               "kind", row->kind, "name", row->name, "state",
                                               row->state, "priority", row->priority, "place",
                                               lz_text_string(&place)));
    }
    LZ_FREE(&rows);
    lz_arena_free(&arena);
    LZ_FREE(&place);
    return nodes;
}

static json_t *answer(void *state, uint32_t character, const json_t *request)
{
    const tactics *actor = state;
    if (!lz_request_is(request, "tree") || lz_story_role(actor->story, character) == NULL) {
        return lz_reply_error("bad_request", "'tree' needs a 'character' that has a mind");
    }
    lz_text tree = {0};
    lz_troupe_write_tree(actor->troupe, character, &tree);
    json_t *reply = lz_reply_ok();
    json_object_set_new(reply, "tree", json_string(lz_text_string(&tree)));
    json_object_set_new(reply, "nodes", list_nodes(actor->troupe, character));
    LZ_FREE(&tree);
    return reply;
}

lz_troupe *lz_tactics_troupe(void *state)
{
    return ((tactics *)state)->troupe;
}

const lz_actor_type lz_tactics_actor = {prepare, release,  create,  destroy,
                                        step,    snapshot, restore, answer};
