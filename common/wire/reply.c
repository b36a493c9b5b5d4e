#include "wire/reply.h"

// A message may quote the request.
enum {
    MESSAGE_MAX = 16384
};

json_t *lz_reply_ok(void)
{
    return json_pack("{sb}", "ok", true);
}

json_t *lz_reply_error(const char *code, const char *format, ...)
{
    lz_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    lz_text_vprintf(&message, format, arguments);
    va_end(arguments);
    size_t length = lz_utf8_clip(lz_text_string(&message), message.count, MESSAGE_MAX);
    json_t *reply = json_pack("{sbs{ssso}}", "ok", false, "error", "code", code, "message",
                              json_stringn_nocheck(message.items, length));
    LZ_FREE(&message);
    return reply;
}

json_t *lz_reply_diags(const lz_diags *diags)
{
    lz_text text = {0};
    lz_diags_format(diags, &text);
    text.count -= text.count > 0; // The last line end.
    json_t *reply = lz_reply_error("bad_input", "%s", lz_text_string(&text));
    LZ_FREE(&text);
    return reply;
}

bool lz_reply_is_ok(const json_t *reply)
{
    return json_is_true(json_object_get(reply, "ok"));
}

const char *lz_reply_message(const json_t *reply)
{
    return lz_document_text(json_object_get(reply, "error"), "message");
}
