// A run in its caller's thread, with no socket, file or clock of its own. It is a session like the
// stage's, and its requests go through the same door.
#pragma once

#include "host/play.h"

typedef struct lz_embedded lz_embedded;

typedef struct lz_embedded_setup {
    /// The main file first, and whatever it may reach. A kept tree is taken from beside that file.
    const lz_bundle *files;
    lz_premise premise;
    bool is_external;
} lz_embedded_setup;

/// Keeps no pointer into the setup. Returns NULL after reporting.
lz_embedded *lz_embedded_open(const lz_embedded_setup *setup, lz_diags *diags);

/// Returns the msgpack of the reply, valid until the next call. A step's ticks run meanwhile.
const lz_text *lz_embedded_answer(lz_embedded *self, const lz_text *request);

/// Does nothing if `*embedded` is NULL.
void lz_embedded_close(lz_embedded **embedded);
