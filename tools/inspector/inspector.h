// The inspector: serves a page on loopback, and carries its requests to a cluster or a recording.
#pragma once

#include "bus/key.h"

enum {
    LZ_TOKEN_TEXT_BYTES = 33
};

typedef struct lz_inspector lz_inspector;

/// Where the page is, and what lets it change the run. A restarted stage keeps both.
typedef struct lz_inspector_seat {
    uint16_t port; // 0 takes a free one.
    char token[LZ_TOKEN_TEXT_BYTES];
} lz_inspector_seat;

lz_inspector_seat lz_inspector_seat_make(uint16_t port);

/// Starts to serve, and sets the seat's port. Until it is given something to show, the page waits.
/// Returns NULL after reporting.
lz_inspector *lz_inspector_start(lz_inspector_seat *seat, lz_diags *diags);

/// Call one of these, once.
void lz_inspector_show_cluster(lz_inspector *self, const char *endpoint, const lz_key *key);
bool lz_inspector_show_recording(lz_inspector *self, const char *path, lz_diags *diags);

/// The page's URL, with the token after a `#`.
const char *lz_inspector_address(const lz_inspector *self);

/// Does nothing if `*inspector` is NULL.
void lz_inspector_stop(lz_inspector **inspector);
