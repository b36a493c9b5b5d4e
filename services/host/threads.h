// Spreads work that has no order over several threads.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef void lz_thread_work(void *context, bool is_caller);

/// Calls `work` on `count` threads, the caller's among them, and waits for all. A thread that
/// cannot start is left out, so each call should take tasks until there are none.
void lz_threads_run(uint32_t count, lz_thread_work *work, void *context);
