// Signals as something to poll. Only the command line's processes use this: a library must leave
// its caller's signals alone.
#pragma once

#include <signal.h>

/// Blocks SIGINT, SIGTERM, SIGHUP and `extra` (or 0), and returns a descriptor that is readable
/// while one is pending. Call it before starting threads. SIGPIPE is ignored from then on.
int lz_signals_watch(int extra);

/// Takes one pending signal, waiting for it if there is none.
int lz_signals_take(int descriptor);
