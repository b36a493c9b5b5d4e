// libsodium, which must be started before any other of its functions is called.
#pragma once

#include <stdlib.h>

#include <sodium.h>

/// May be called again, and from any thread. Preparing a play and reading a key both do it.
static inline void lz_sodium_start(void)
{
    if (sodium_init() < 0) {
        abort(); // It fails only if it cannot take a mutex.
    }
}
