// A thread that calls a function twice a second, to show that a process is alive however long its
// work takes.
#pragma once

#include <pthread.h>
#include <stdbool.h>

enum {
    LZ_PULSE_MS = 500
};

typedef struct lz_pulse {
    void (*beat)(void *context); // NULL unless the thread is running.
    void *context;
    pthread_t thread;
    int wake[2]; // A pipe, whose closing ends the thread.
} lz_pulse;

/// The pulse must stay where it is until it is stopped. Returns false if no thread can be started.
bool lz_pulse_start(lz_pulse *self, void (*beat)(void *context), void *context);

/// Does nothing to a zeroed one.
void lz_pulse_stop(lz_pulse *self);
