#include "host/worker.h"

#include "bus/link.h"
#include "host/play.h"

#include <pthread.h>
#include <unistd.h>

#include <zmq.h>

enum {
    STACK_BYTES = 64 << 20
};

// A pool's worker answers clients in a thread of its own, so that a long search for one of them
// never holds up the tick.
typedef struct errand_runner {
    pthread_t thread;
    lz_link link;
    const lz_production *production;
} errand_runner;

static void *run_errands(void *context)
{
    errand_runner *runner = context;
    lz_diags unheard = {0}; // The main connection reports the same troubles.
    lz_link_serve(&runner->link, runner->production, &unheard);
    lz_link_close(&runner->link);
    lz_diags_free(&unheard);
    return NULL;
}

static bool start_errands(errand_runner *runner, void *context, const char *endpoint,
                          const lz_key *key, lz_hello hello, lz_diags *diags)
{
    hello.errands = 1;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = lz_link_open(&runner->link, context, endpoint, key, hello, diags) &&
                   pthread_create(&runner->thread, &attributes, run_errands, runner) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) {
        lz_diags_error(diags, (lz_span){0}, "the %s worker cannot start its thread for clients",
                       lz_service_name(hello.service));
        lz_link_close(&runner->link);
    }
    return started;
}

bool lz_worker_run(lz_service service, const char *endpoint, const lz_key *key, lz_diags *diags)
{
    void *context = zmq_ctx_new();
    lz_hello hello = {service, (uint32_t)getpid()};
    lz_link link;
    lz_play play = {0};
    errand_runner runner = {.production = &play.production};
    bool has_runner = false;
    if (lz_link_open(&link, context, endpoint, key, hello, diags) &&
        lz_link_await_welcome(&link, diags) &&
        lz_play_receive(&play, lz_reader_over(link.incoming.items, link.incoming.count), diags)) {
        lz_diags_free(diags); // The stage has shown the story's warnings.
        has_runner = lz_service_is_pool(service) &&
                     start_errands(&runner, context, endpoint, key, hello, diags);
        if (diags->errors == 0) {
            lz_link_serve(&link, &play.production, diags);
        }
    }
    lz_link_close(&link);
    zmq_ctx_shutdown(context);
    if (has_runner) {
        pthread_join(runner.thread, NULL);
    }
    zmq_ctx_term(context);
    lz_play_free(&play);
    return diags->errors == 0;
}
