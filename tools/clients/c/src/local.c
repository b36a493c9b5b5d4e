// The line to an engine in the caller's thread, which answers each request as it is sent.
#include "base/numbers.h"
#include "client.h"
#include "host/config.h"
#include "host/embedded.h"
#include "value.h"

#include <inttypes.h>
#include <string.h>

typedef struct local {
    lz_line line;
    lz_embedded *engine;
} local;

static const char *exchange(lz_line *line, lz_calls *calls, int wait_ms)
{
    (void)wait_ms;
    for (uint32_t i = 0; i < calls->count; i++) {
        lz_call *call = &calls->items[i];
        if (call->reply == NULL) {
            const lz_text *reply = lz_embedded_answer(((local *)line)->engine, &call->request);
            call->reply = lz_value_read_reply(reply->items, reply->count);
        }
    }
    return "";
}

static void close_line(lz_line *line)
{
    lz_embedded_close(&((local *)line)->engine);
    free(line);
}

static uint64_t read_number(const char *name, const char *text, uint64_t least, uint64_t most,
                            uint64_t usual, lz_diags *diags)
{
    uint64_t value = usual;
    if (text != NULL && !lz_parse_whole(text, strlen(text), least, most, &value)) {
        lz_diags_error(diags, (lz_span){0},
                       "'%s' takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                       least, most, text);
    }
    return value;
}

static bool read_world(const char *text, lz_diags *diags)
{
    bool is_external = text != NULL && strcmp(text, "external") == 0;
    if (text != NULL && !is_external && strcmp(text, "built-in") != 0) {
        lz_diags_error(diags, (lz_span){0}, "'world' takes external or built-in, not '%s'", text);
    }
    return is_external;
}

lz_line *lz_line_embed(const lazzi_client *client, lz_diags *diags)
{
    char *const *options = client->options;
    lz_embedded_setup setup = {&client->files, {.scenario = options[LZ_OPTION_SCENARIO]}};
    lz_premise *premise = &setup.premise;
    premise->seed =
        read_number("seed", options[LZ_OPTION_SEED], 0, UINT64_MAX, LZ_DEFAULT_SEED, diags);
    premise->rate = (uint32_t)read_number("rate", options[LZ_OPTION_RATE], 1, LZ_RATE_MAX,
                                          LZ_DEFAULT_RATE, diags);
    premise->crowd_size = (uint32_t)read_number("characters", options[LZ_OPTION_CHARACTERS], 0,
                                                LZ_OBJECTS_MAX, LZ_NONE, diags);
    setup.is_external = read_world(options[LZ_OPTION_WORLD], diags);
    if (client->files.sources.count == 0) {
        lz_diags_error(diags, (lz_span){0}, "there is no story; give it with lazzi_add_file");
    }
    lz_embedded *engine = diags->errors == 0 ? lz_embedded_open(&setup, diags) : NULL;
    if (engine == NULL) {
        return NULL;
    }
    local *self = lz_alloc(1, sizeof *self);
    *self = (local){{exchange, close_line}, engine};
    return &self->line;
}
