#include "bus/pulse.h"

#include <poll.h>
#include <unistd.h>

static void *run(void *context)
{
    lz_pulse *self = context;
    while (poll(&(struct pollfd){self->wake[0], POLLIN}, 1, LZ_PULSE_MS) <= 0) {
        self->beat(self->context);
    }
    return NULL;
}

bool lz_pulse_start(lz_pulse *self, void (*beat)(void *context), void *context)
{
    *self = (lz_pulse){beat, context};
    if (pipe(self->wake) != 0) {
        self->beat = NULL;
    } else if (pthread_create(&self->thread, NULL, run, self) != 0) {
        close(self->wake[0]);
        close(self->wake[1]);
        self->beat = NULL;
    }
    return self->beat != NULL;
}

void lz_pulse_stop(lz_pulse *self)
{
    if (self->beat != NULL) {
        close(self->wake[1]);
        pthread_join(self->thread, NULL);
        close(self->wake[0]);
        self->beat = NULL;
    }
}
