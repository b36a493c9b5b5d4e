// Replies as the caller reads them.
#pragma once

#include "lazzi.h"

/// Copies the reply out of its msgpack. Bytes that are not a reply become the error `malformed`.
lazzi_value *lz_value_read_reply(const void *bytes, size_t length);
