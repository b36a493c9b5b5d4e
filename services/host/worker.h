// A worker process: the actors of one service, joined to a stage.
#pragma once

#include "bus/actor.h"
#include "bus/key.h"

/// Serves until a stage ends its run, or a signal has it drain. It waits for a stage that is not up
/// yet or has gone. Returns false after reporting if a stage refuses it.
bool lz_worker_run(lz_service service, const char *endpoint, const lz_key *key, lz_diags *diags);
