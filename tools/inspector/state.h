// The inside of the inspector, shared by its files. Each request has a thread of the HTTP server.
// Functions that return a json_t return a reply, which the caller owns.
#pragma once

#include "bus/connection.h"
#include "host/playback.h"
#include "inspector/inspector.h"
#include "stage/backlog.h"

#include <pthread.h>
#include <stdatomic.h>

/// The run as it was at one tick.
typedef struct lz_past {
    pthread_mutex_t lock;
    lz_playback *playback;
    uint32_t ticks; // Where that stands, or LZ_NONE.
    lz_backlog events;
} lz_past;

typedef struct lz_foresight {
    pthread_mutex_t lock;
    json_t *files; // Those of the story that `tree` is for.
    json_t *tree;
} lz_foresight;

struct lz_inspector {
    struct mg_context *server;
    lz_inspector_seat seat;
    lz_text address;
    atomic_bool is_stopping;

    pthread_mutex_t lock; // Over these five.
    char *endpoint;       // NULL unless it shows a cluster.
    lz_key key;
    char *recording; // NULL if none is known on this machine.
    json_int_t epoch;
    LZ_ARRAY(lz_connection) idle;

    lz_past past;
    lz_foresight foresight;
};

// http.c
struct mg_connection;
int lz_inspector_serve(struct mg_connection *connection);

// routing.c
/// Whether anyone who reaches the page may send it.
bool lz_inspector_only_reads(const json_t *request);
/// `tick` is LZ_NONE for the present.
json_t *lz_inspector_answer(lz_inspector *self, json_t *request, uint32_t tick);

// past.c
/// Answers as at `tick`, or with LZ_NONE wherever the playback stands.
json_t *lz_past_answer(lz_inspector *self, const char *path, const json_t *request, uint32_t tick);
void lz_past_forget(lz_past *past);

// foresight.c
/// The contingency tree of the story in a reply to `files`, which it takes.
json_t *lz_foresight_answer(lz_foresight *foresight, json_t *files);
