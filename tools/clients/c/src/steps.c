// The game's loop: numbered steps, and the inputs that wait for one.
#include "client.h"
#include "wire/document.h"

#include <string.h>

enum {
    STEP_INPUTS_MAX = 10000,
    STEP_INPUT_BYTES_MAX = LZ_DOCUMENT_MAX_BYTES / 4 * 3 // The rest is for its topics.
};

lazzi_ticket lazzi_hello(lazzi_client *client, const char *const *acts, size_t count)
{
    lazzi_draft *hello = lazzi_request(client, "hello");
    lazzi_put_integer(hello, "protocol", 1);
    lazzi_draft *names = acts != NULL ? lazzi_put_list(hello, "acts") : NULL;
    for (size_t i = 0; acts != NULL && i < count; i++) {
        lazzi_put_text(names, NULL, acts[i]);
    }
    return lazzi_send(client, hello);
}

lazzi_draft *lazzi_input(lazzi_client *client, const char *type)
{
    LZ_PUSH(&client->inputs, lz_draft_create(type));
    return LZ_LAST(&client->inputs);
}

lazzi_draft *lazzi_result(lazzi_client *client, int64_t act, const char *status)
{
    lazzi_draft *result = lazzi_input(client, "result");
    lazzi_put_integer(result, "id", act);
    lazzi_put_text(result, "status", status);
    return result;
}

void lazzi_subscribe(lazzi_client *client, const char *prefix)
{
    const char *wanted = prefix != NULL ? prefix : "";
    for (uint32_t i = 0; i < client->topics.count; i++) {
        if (strcmp(client->topics.items[i], wanted) == 0) {
            return;
        }
    }
    LZ_PUSH(&client->topics, lz_copy_string(wanted));
}

// Those that do not fit go with later steps.
static uint32_t put_inputs(const lazzi_client *client, lazzi_draft *list)
{
    lz_text packed = {0};
    size_t bytes = 0;
    uint32_t count = 0;
    for (; count < client->inputs.count && count < STEP_INPUTS_MAX; count++) {
        packed.count = 0;
        lz_draft_pack(client->inputs.items[count], &packed);
        bytes += packed.count;
        if (count > 0 && bytes > STEP_INPUT_BYTES_MAX) {
            break;
        }
        lz_draft_put_packed(list, NULL, &packed);
    }
    LZ_FREE(&packed);
    return count;
}

static const char *why_no_step(const lazzi_client *client)
{
    for (uint32_t i = 0; i < client->calls.count; i++) {
        if (strcmp(lz_draft_type(client->calls.items[i].draft), "load") == 0) {
            return "a load is under way; take its reply first";
        }
    }
    return client->stepping != 0    ? "the last step is under way; take its reply first"
           : client->next_step == 0 ? "take the reply to lazzi_hello before the first step, and "
                                      "again after a load"
                                    : NULL;
}

lazzi_ticket lazzi_step(lazzi_client *client, uint32_t ticks)
{
    const char *obstacle = why_no_step(client);
    if (obstacle != NULL) {
        lz_client_fail(client, "%s", obstacle);
        return 0;
    }
    lazzi_draft *step = lazzi_request(client, "step");
    lazzi_put_integer(step, "step", client->next_step);
    lazzi_put_integer(step, "ticks", ticks);
    lazzi_draft *topics = client->topics.count > 0 ? lazzi_put_list(step, "events") : NULL;
    for (uint32_t i = 0; i < client->topics.count; i++) {
        lazzi_put_text(topics, NULL, client->topics.items[i]);
    }
    uint32_t riding = put_inputs(client, lazzi_put_list(step, "inputs"));
    client->stepping = lazzi_send(client, step);
    client->inputs_riding = client->stepping != 0 ? riding : 0;
    return client->stepping;
}

lazzi_ticket lazzi_save(lazzi_client *client)
{
    return lazzi_send(client, lazzi_request(client, "save"));
}

lazzi_ticket lazzi_load(lazzi_client *client, const void *save, size_t length)
{
    lazzi_draft *load = lazzi_request(client, "load");
    lazzi_put_bytes(load, "save", save, length);
    return lazzi_send(client, load);
}

static void drop_inputs(lazzi_client *client, uint32_t count)
{
    lz_drafts *inputs = &client->inputs;
    for (uint32_t i = 0; i < inputs->count; i++) {
        if (i < count) {
            lz_draft_destroy(inputs->items[i]);
        } else {
            inputs->items[i - count] = inputs->items[i];
        }
    }
    inputs->count -= count;
    client->inputs_riding -= count < client->inputs_riding ? count : client->inputs_riding;
    client->inputs_stale -= count < client->inputs_stale ? count : client->inputs_stale;
}

void lz_steps_note_request(lazzi_client *client, const lz_call *call)
{
    if (strcmp(lz_draft_type(call->draft), "load") == 0) {
        client->inputs_stale = client->inputs.count;
    }
}

// The inputs of a refused step go again, unless they are what no step could carry.
static void end_step(lazzi_client *client, const lazzi_value *reply, bool ok)
{
    const char *code = lazzi_text(lazzi_get(lazzi_get(reply, "error"), "code"));
    if (ok || strcmp(code, "too_large") == 0 || strcmp(code, "malformed") == 0) {
        drop_inputs(client, client->inputs_riding);
    }
    client->inputs_riding = 0;
    client->stepping = 0;
}

void lz_steps_note_reply(lazzi_client *client, const lz_call *call)
{
    const char *type = lz_draft_type(call->draft);
    bool ok = lazzi_bool(lazzi_get(call->reply, "ok"));
    int64_t number = lazzi_integer(lazzi_get(call->reply, "step"));
    bool is_load = strcmp(type, "load") == 0;
    if (call->ticket == client->stepping) {
        end_step(client, call->reply, ok);
    }
    if (ok && is_load) {
        drop_inputs(client, client->inputs_stale);
    }
    // Replies may be taken in any order, and the latest request knows best.
    bool counts = is_load || strcmp(type, "hello") == 0 || strcmp(type, "step") == 0;
    if (ok && counts && call->ticket > client->counted_by) {
        client->counted_by = call->ticket;
        client->next_step = is_load ? 0 : strcmp(type, "step") == 0 ? number + 1 : number;
    }
}

void lz_steps_free(lazzi_client *client)
{
    drop_inputs(client, client->inputs.count);
    for (uint32_t i = 0; i < client->topics.count; i++) {
        free(client->topics.items[i]);
    }
    LZ_FREE(&client->inputs);
    LZ_FREE(&client->topics);
}
