// Starts and stops CivetWeb for those who serve HTTP beside their other work.
#pragma once

#include "base/diags.h"

#include <civetweb.h>

/// Listens at an IPv4 address. A `*port` of 0 is set to a free one. Its threads call `handle`,
/// whose request has `user_data`, and leave signals to the process's main loop. Returns NULL after
/// reporting.
struct mg_context *lz_http_start(const char *host, uint16_t *port, uint32_t threads,
                                 int (*handle)(struct mg_connection *connection), void *user_data,
                                 lz_diags *diags);

/// Waits for the requests under way. Does nothing for NULL.
void lz_http_stop(struct mg_context *server);
