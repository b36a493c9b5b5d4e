// A worker process: the actors of one service, joined to a stage.
#pragma once

#include "bus/actor.h"
#include "bus/key.h"

/// Serves until the run ends. Returns false after reporting if the stage refuses it or goes.
bool lz_worker_run(lz_service service, const char *endpoint, const lz_key *key, lz_diags *diags);
