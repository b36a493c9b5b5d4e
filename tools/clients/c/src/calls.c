// Requests on their way, and the tickets that stand for them.
#include "bus/clock.h"
#include "client.h"

#include <inttypes.h>
#include <string.h>

enum {
    CALLS_MAX = 256,
    NAP_MS = 1000
};

lazzi_draft *lazzi_request(lazzi_client *client, const char *type)
{
    LZ_PUSH(&client->unsent, lz_draft_create(type));
    return LZ_LAST(&client->unsent);
}

// A type that is not listed gets a key, which is always safe. These spare the cluster the keeping
// of their replies, as they change nothing.
static bool is_safe_to_repeat(const char *type)
{
    static const char *const types[] = {"status", "statistics", "beliefs", "memory", "tree",
                                        "state",  "since",      "argue",   "plan",   "save"};
    for (size_t i = 0; i < LZ_COUNT(types); i++) {
        if (strcmp(type, types[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void add_key(const lz_line *line, lz_call *call)
{
    if (line->key_prefix != NULL && !is_safe_to_repeat(lz_draft_type(call->draft)) &&
        !lz_draft_is_marked(call->draft)) {
        lz_text key = {0};
        lz_text_printf(&key, "%s-%" PRIu64, line->key_prefix, call->ticket);
        lazzi_put_text(call->draft, "key", lz_text_string(&key));
        LZ_FREE(&key);
    }
}

static bool take_unsent(lazzi_client *client, const lazzi_draft *request)
{
    for (uint32_t i = client->unsent.count; i-- > 0;) {
        if (client->unsent.items[i] == request) {
            LZ_REMOVE(&client->unsent, i);
            return true;
        }
    }
    return lz_client_fail(client, "lazzi_send takes what this client's lazzi_request returned, "
                                  "once; an input goes with lazzi_step");
}

static bool can_send(lazzi_client *client)
{
    if (client->line == NULL) {
        return lz_client_fail(client, "the client is not open; call lazzi_embed or lazzi_connect");
    }
    return client->calls.count < CALLS_MAX ||
           lz_client_fail(client,
                          "%d replies have not been taken; call lazzi_reply for each ticket",
                          CALLS_MAX);
}

lazzi_ticket lazzi_send(lazzi_client *client, lazzi_draft *request)
{
    if (!take_unsent(client, request)) {
        return 0;
    }
    if (!can_send(client)) {
        lz_draft_destroy(request);
        return 0;
    }
    lz_call call = {++client->last_ticket, request};
    add_key(client->line, &call);
    lz_draft_pack(request, &call.request);
    LZ_PUSH(&client->calls, call);
    lz_steps_note_request(client, &call);
    client->line->exchange(client->line, &client->calls, 0);
    return call.ticket;
}

static void free_call(lz_call *call)
{
    lz_draft_destroy(call->draft);
    LZ_FREE(&call->request);
}

static bool await(lazzi_client *client, const lz_call *call, int wait_ms)
{
    int64_t deadline_ms = lz_clock_ms() + wait_ms;
    for (int64_t left_ms = wait_ms; call->reply == NULL;) {
        const char *trouble = client->line->exchange(
            client->line, &client->calls, wait_ms < 0 || left_ms > NAP_MS ? NAP_MS : (int)left_ms);
        left_ms = deadline_ms - lz_clock_ms();
        if (call->reply == NULL && wait_ms >= 0 && left_ms <= 0) {
            return lz_client_fail(client, "%s", trouble);
        }
    }
    return true;
}

lazzi_value *lazzi_reply(lazzi_client *client, lazzi_ticket ticket, int wait_ms)
{
    for (uint32_t i = 0; i < client->calls.count; i++) {
        lz_call *call = &client->calls.items[i];
        if (call->ticket != ticket) {
            continue;
        }
        if (!await(client, call, wait_ms)) {
            return NULL;
        }
        lazzi_value *reply = call->reply;
        lz_steps_note_reply(client, call);
        free_call(call);
        LZ_REMOVE(&client->calls, i);
        return reply;
    }
    // Ticket 0 comes of a failure to send, whose reason says more.
    if (ticket != 0) {
        lz_client_fail(client, "ticket %" PRIu64 " is unknown, or its reply has been taken",
                       ticket);
    }
    return NULL;
}

void lz_calls_free(lazzi_client *client)
{
    for (uint32_t i = 0; i < client->calls.count; i++) {
        lazzi_free(client->calls.items[i].reply);
        free_call(&client->calls.items[i]);
    }
    for (uint32_t i = 0; i < client->unsent.count; i++) {
        lz_draft_destroy(client->unsent.items[i]);
    }
    LZ_FREE(&client->calls);
    LZ_FREE(&client->unsent);
}
