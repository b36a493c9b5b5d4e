// Replies to clients. In memory a request or reply is a Jansson value; document.h turns it into
// msgpack and back. The caller owns each result.
#pragma once

#include "base/diags.h"
#include "wire/document.h"

/// A map with `ok` true, for the caller to add to.
json_t *lz_reply_ok(void);

/// A map with `ok` false and an `error`. docs/protocol.md lists the codes.
json_t *lz_reply_error(const char *code, const char *format, ...) LZ_PRINTF(2, 3);

/// The error `bad_input`, with the diagnostics as its message.
json_t *lz_reply_diags(const lz_diags *diags);

/// False for NULL too.
bool lz_reply_is_ok(const json_t *reply);

/// The message of a reply's error, or "". It belongs to the reply.
const char *lz_reply_message(const json_t *reply);
