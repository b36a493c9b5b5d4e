// A shipped story's name, and then a request on each line: as JSON, or as the bytes to send.
#include "fuzz.h"
#include "host/embedded.h"
#include "wire/document.h"

enum {
    TICKS_MAX = 60
};

// A step of many ticks, or a search with its whole budget, is slow by right.
static void hurry(lz_text *request)
{
    const char *problem = NULL;
    json_t *document = lz_document_unpack(request->items, request->count, &problem);
    json_int_t ticks = json_integer_value(json_object_get(document, "ticks"));
    const char *type = json_string_value(json_object_get(document, "type"));
    bool is_long = ticks > TICKS_MAX && ticks <= 1000;
    if (is_long || (type != NULL && strcmp(type, "plan") == 0)) {
        json_object_set_new(document, is_long ? "ticks" : "budget",
                            json_integer(is_long ? TICKS_MAX : 100000));
        request->count = 0;
        lz_document_pack(document, request);
    }
    json_decref(document);
}

static bool send_line(lz_embedded *engine, const char *bytes, size_t length)
{
    lz_text request = {0};
    lz_fuzz_pack(bytes, length, &request);
    hurry(&request);
    const lz_text *packed = lz_embedded_answer(engine, &request);
    const char *problem = NULL;
    json_t *reply = lz_document_unpack(packed->items, packed->count, &problem);
    if (!json_is_boolean(json_object_get(reply, "ok"))) {
        fprintf(stderr, "a request got no proper reply: %s\n", problem != NULL ? problem : "no ok");
        abort();
    }
    bool is_ok = json_is_true(json_object_get(reply, "ok"));
    json_decref(reply);
    LZ_FREE(&request);
    return is_ok;
}

static bool run(const char *bytes, size_t length)
{
    char *name = lz_fuzz_take_line(&bytes, &length);
    const lz_play *play = lz_fuzz_shipped(name);
    free(name);
    if (play == NULL) {
        return false;
    }
    lz_diags diags = {0};
    lz_embedded_setup setup = {
        &play->bundle, {1, 10, LZ_NONE}, lz_bundle_is_external(&play->bundle)};
    lz_embedded *engine = lz_embedded_open(&setup, &diags);
    bool all_ok = true;
    while (length > 0) {
        const char *line = bytes;
        free(lz_fuzz_take_line(&bytes, &length));
        all_ok &= send_line(engine, line, (size_t)(bytes - line) - (bytes[-1] == '\n'));
    }
    static const char step[] = "{\"type\":\"step\",\"ticks\":3,\"events\":[\"\"]}";
    send_line(engine, step, strlen(step));
    lz_embedded_close(&engine);
    lz_diags_free(&diags);
    return all_ok;
}

static void seed(lz_sower *sow)
{
    lz_fuzz_sow_files(sow, "tests/fuzz/requests/*");
}

const lz_fuzz_target lz_fuzz_client = {"client", run, seed};
