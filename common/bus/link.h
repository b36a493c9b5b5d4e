// A worker's connection to the stage. It outlasts the stage: it connects again and again until one
// answers, and ends only when a stage tells it to or the process is asked to stop.
#pragma once

#include "bus/ensemble.h"
#include "bus/key.h"
#include "bus/log.h"

typedef struct lz_link_setup {
    void *sockets; // A ZeroMQ context.
    const char *endpoint;
    const lz_key *key;
    lz_hello hello;
    int stop_signal; // A descriptor that becomes readable when the worker should drain.
    int quit_signal; // One that does when the link should end at once.
    const lz_log *log;
    const lz_production *(*study)(void *context, lz_reader welcome); // As in lz_hand_setup.
    void *context;
} lz_link_setup;

/// Does the stage's jobs in this thread. Reports it if the stage refuses the worker.
void lz_link_run(const lz_link_setup *setup, lz_diags *diags);
