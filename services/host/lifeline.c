#include "host/lifeline.h"

#include "bus/clock.h"
#include "bus/host_name.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    PROGRESS_MS = 100
};

// A launcher that is held up must not hold up the stage.
static bool has_room(const lz_lifeline *self)
{
    struct pollfd room = {self->descriptor, POLLOUT};
    return poll(&room, 1, 0) > 0 && room.revents == POLLOUT;
}

static void beat(void *context)
{
    const lz_lifeline *self = context;
    if (has_room(self)) {
        dprintf(self->descriptor, "\n");
    }
}

void lz_lifeline_open(lz_lifeline *self, int descriptor)
{
    *self = (lz_lifeline){descriptor >= 0, descriptor};
    if (self->is_open) {
        lz_pulse_start(&self->pulse, beat, self);
    }
}

void lz_lifeline_say(const lz_lifeline *self, const char *word, const char *value)
{
    if (self->is_open && strchr(value, '\n') == NULL) {
        dprintf(self->descriptor, "%s %s\n", word, value);
    }
}

void lz_lifeline_moved(lz_lifeline *self, uint32_t tick, bool urgent)
{
    if (self->is_open && (urgent || lz_clock_ms() - self->moved_at_ms >= PROGRESS_MS) &&
        has_room(self)) {
        self->moved_at_ms = lz_clock_ms();
        dprintf(self->descriptor, "tick %u\n", tick);
    }
}

void lz_lifeline_frozen(const lz_lifeline *self, const char *host, uint32_t pid)
{
    char own[LZ_HOST_NAME_BYTES];
    char number[16];
    snprintf(number, sizeof number, "%u", pid);
    if (strcmp(host, lz_host_name(own)) == 0) {
        lz_lifeline_say(self, "frozen", number);
    }
}

bool lz_lifeline_is_cut(const lz_lifeline *self)
{
    return self->is_open && poll(&(struct pollfd){self->descriptor}, 1, 0) > 0;
}

void lz_lifeline_close(lz_lifeline *self)
{
    lz_pulse_stop(&self->pulse);
    if (self->is_open) {
        close(self->descriptor);
    }
    self->is_open = false;
}
