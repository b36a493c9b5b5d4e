// The thread that answers libzmq's question at each handshake: may this key come in? The protocol
// is ZAP, https://rfc.zeromq.org/spec/27/. A stage that waits for a worker cannot answer it itself.
#pragma once

#include "bus/guard.h"

typedef struct lz_porter lz_porter;

/// An admitted connection's "User-Id" is its key, and then a number that grows with each one.
/// Returns NULL after reporting.
lz_porter *lz_porter_start(void *context, const char *own_key, const lz_guard_setup *setup,
                           lz_diags *diags);
void lz_porter_stop(lz_porter **porter);

/// Appends the ZAP domain that stands for a gate.
void lz_gate_domain(lz_text *domain, lz_gate gate, const char *character);

/// Whether the key may pass the gate with this domain. The stage's own key passes as a worker or
/// an operator.
bool lz_gate_admits(const lz_allow_list *list, const char *own_key, const char *domain,
                    const char *key, lz_caller *caller);
