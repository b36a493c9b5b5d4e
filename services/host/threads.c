#include "host/threads.h"

#include "base/array.h"

#include <pthread.h>

enum {
    STACK_BYTES = 64 << 20
};

typedef struct task {
    lz_thread_work *work;
    void *context;
} task;

static void *work_in_thread(void *context)
{
    const task *self = context;
    self->work(self->context, false);
    return NULL;
}

void lz_threads_run(uint32_t count, lz_thread_work *work, void *context)
{
    task shared = {work, context};
    LZ_ARRAY(pthread_t) threads = {0};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (uint32_t i = 1; i < count; i++) {
        pthread_t thread;
        if (pthread_create(&thread, &attributes, work_in_thread, &shared) == 0) {
            LZ_PUSH(&threads, thread);
        }
    }
    pthread_attr_destroy(&attributes);
    work(context, true);
    for (uint32_t i = 0; i < threads.count; i++) {
        pthread_join(threads.items[i], NULL);
    }
    LZ_FREE(&threads);
}
