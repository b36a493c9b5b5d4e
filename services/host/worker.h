// A worker process: the actors of one service, joined to a stage.
#pragma once

#include "bus/actor.h"

/// Serves until the run ends. Returns false after reporting if the stage refuses it or goes.
bool lz_worker_run(lz_service service, const char *endpoint, lz_diags *diags);
