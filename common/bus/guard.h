// Secures a stage's tcp endpoints: CURVE, the allow-list at each handshake and at each message, and
// hanging up on a key that leaves the list. Every function takes NULL for a stage with no keys.
#pragma once

#include "bus/allow_list.h"
#include "bus/log.h"
#include "bus/parcel.h"

typedef struct lz_guard lz_guard;

typedef enum lz_gate {
    LZ_GATE_CLIENTS,
    LZ_GATE_WORKERS,
    LZ_GATE_FEED,
} lz_gate;

typedef struct lz_guard_setup {
    const char *key;   // The path of the stage's secret key.
    const char *allow; // The path of the allow-list. It must outlive the guard.
    lz_log log;
} lz_guard_setup;

/// Who sent a message. On an endpoint that takes no keys it is an operator whose key is "".
typedef struct lz_visitor {
    lz_caller caller;
    char key[LZ_KEY_LENGTH + 1];
} lz_visitor;

/// Call it before binding anything in the context. Returns NULL after reporting.
lz_guard *lz_guard_create(void *context, const lz_guard_setup *setup, lz_diags *diags);

/// Close the sockets that it guards first: libzmq admits any key when nothing checks them.
void lz_guard_destroy(lz_guard **guard);

/// Like `lz_bind`. A feed with a `character` is for its players alone, and one with "" for no
/// player.
bool lz_guard_bind(lz_guard *guard, lz_gate kind, const char *character, lz_bound *bound,
                   void *socket, const char *endpoint, lz_diags *diags);

/// Returns whether the allow-list admits the sender at this moment. `visitor` may be NULL.
bool lz_guard_admits(lz_guard *guard, const lz_bound *bound, lz_parcel *parcel,
                     lz_visitor *visitor);

/// Acts on any change to the allow-list. Admitting a message does so too.
void lz_guard_refresh(lz_guard *guard);

/// The characters that players' keys have named, in order of first appearance.
const lz_symbols *lz_guard_characters(const lz_guard *guard);

/// Logs the diagnostics, and frees them.
void lz_guard_log(const lz_guard *guard, lz_diags *diags);
