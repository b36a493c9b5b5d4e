// The inspector that `run --inspect` serves from the stage's process.
#pragma once

#include "command.h"
#include "host/server.h"
#include "inspector/inspector.h"

typedef struct lz_inspection {
    lz_inspector *inspector; // NULL if the flags ask for none.
    lz_key key;
} lz_inspection;

/// For the launcher: settles the port and the token, so that every stage it starts has the same.
/// Like the next, it returns false after printing why not.
bool lz_inspection_reserve(const lz_arguments *arguments);

/// Starts the inspector, and has the run tell it where to connect. Stop it after the run.
bool lz_inspection_start(lz_inspection *self, const lz_arguments *arguments,
                         const lz_config *config, lz_run_options *options);
