#include "host/worker.h"

#include "bus/link.h"
#include "bus/sodium.h"
#include "host/footprint.h"
#include "host/play.h"
#include "host/signals.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <zmq.h>

enum {
    STACK_BYTES = 64 << 20
};

typedef struct worker {
    lz_link_setup link;
    lz_diags *diags;
    lz_words welcome; // That `play` came from.
    lz_play *play;

    // A pool's worker answers clients in a thread of its own, so that a long search for one of them
    // never holds up the tick. Their requests bring their own programs, so any story will do.
    pthread_t errand_thread;
    lz_play *errand_play; // NULL unless that thread is running.
} worker;

static void destroy_play(lz_play *play)
{
    if (play != NULL) {
        lz_play_free(play);
        free(play);
    }
}

static const lz_production *study_for_errands(void *context, lz_reader welcome)
{
    (void)welcome;
    return &((const worker *)context)->errand_play->production;
}

static void *run_errands(void *context)
{
    lz_link_setup link = ((const worker *)context)->link;
    link.hello.errands = 1;
    link.study = study_for_errands;
    link.log = NULL;
    lz_diags unheard = {0}; // The main connection reports the same troubles.
    lz_link_run(&link, &unheard);
    lz_diags_free(&unheard);
    return NULL;
}

static bool start_errands(worker *self)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    self->errand_play = self->play;
    if (pthread_create(&self->errand_thread, &attributes, run_errands, self) != 0) {
        self->errand_play = NULL;
        lz_diags_error(self->diags, (lz_span){0},
                       "the %s worker cannot start its thread for clients",
                       lz_service_name(self->link.hello.service));
    }
    pthread_attr_destroy(&attributes);
    return self->errand_play != NULL;
}

// A new stage sends the story again, which need not be compiled again.
static bool knows(const worker *self, lz_reader welcome)
{
    return self->play != NULL &&
           (welcome.left == 0 ||
            (welcome.left == self->welcome.count &&
             memcmp(welcome.next, self->welcome.items, welcome.left * sizeof(uint32_t)) == 0));
}

static const lz_production *study(void *context, lz_reader welcome)
{
    worker *self = context;
    if (!knows(self, welcome)) {
        destroy_play(self->play != self->errand_play ? self->play : NULL);
        self->play = lz_alloc(1, sizeof *self->play);
        self->welcome.count = 0;
        lz_words_append(&self->welcome, welcome.next, welcome.left);
        if (!lz_play_receive(self->play, welcome, self->diags)) {
            return NULL;
        }
        lz_diags_free(self->diags); // The stage has shown the story's warnings.
        lz_footprint_shed(self->play->story, self->link.hello.service);
    }
    bool needs_thread = lz_service_is_pool(self->link.hello.service) && self->errand_play == NULL;
    return !needs_thread || start_errands(self) ? &self->play->production : NULL;
}

bool lz_worker_run(lz_service service, const char *endpoint, const lz_key *key, lz_diags *diags)
{
    lz_log log = lz_log_make(lz_service_name(service));
    int stop_signal = lz_signals_watch(0);
    int quit_signal = eventfd(0, EFD_CLOEXEC);
    if (quit_signal < 0) {
        lz_diags_error(diags, (lz_span){0}, "the %s worker cannot start: %s",
                       lz_service_name(service), strerror(errno));
        close(stop_signal);
        return false;
    }
    worker self = {{zmq_ctx_new(),
                    endpoint,
                    key,
                    {service, (uint32_t)getpid()},
                    stop_signal,
                    quit_signal,
                    &log,
                    study,
                    &self},
                   diags};
    lz_sodium_start();
    randombytes_buf(self.link.hello.process, sizeof self.link.hello.process);
    lz_link_run(&self.link, diags);
    // Not by shutting the context down: libzmq then leaks the events of a watched socket.
    eventfd_write(quit_signal, 1);
    if (self.errand_play != NULL) {
        pthread_join(self.errand_thread, NULL);
    }
    lz_context_close(self.link.sockets);
    destroy_play(self.play != self.errand_play ? self.play : NULL);
    destroy_play(self.errand_play);
    LZ_FREE(&self.welcome);
    close(quit_signal);
    close(stop_signal);
    return diags->errors == 0;
}
