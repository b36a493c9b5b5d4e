// Health checks and Prometheus metrics over HTTP. Its threads read only what the stage last posted,
// so no scraper can hold up a tick, and a stage that is held up still answers.
#pragma once

#include "stage/requests.h"

typedef struct lz_monitor lz_monitor;

/// Listens at `address`, which is a port on loopback or ADDRESS:PORT, and logs the URL. Port 0
/// takes a free one. Returns NULL after reporting.
lz_monitor *lz_monitor_start(const char *address, lz_service service, lz_diags *diags);

/// An lz_desk_watcher. The stage is ready for as long as it keeps calling this.
void lz_monitor_post(void *monitor, const lz_desk *desk);

/// Does nothing if `*monitor` is NULL.
void lz_monitor_stop(lz_monitor **monitor);
