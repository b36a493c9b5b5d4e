#include "host/launcher.h"

#include "bus/clock.h"
#include "bus/dispatcher.h"
#include "host/child.h"
#include "host/private_folder.h"
#include "host/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TURN_MS = 100,
    STAGE_GRACE_MS = 7000,
    WORKER_GRACE_MS = 500,
    STOPPED_MS = 600, // How long SIGSTOP may hold a child before it is replaced.
    SHORT_LIFE_MS = 2000,
    FREE_RESTARTS = 3, // After this many short lives in a row, each restart waits longer.
    DELAY_MAX_MS = 2000,
};

// One of the processes that the cluster should have, whichever is filling the place.
typedef struct place {
    lz_service service;
    pid_t pid; // 0 while it is empty.
    int64_t started_ms;
    int64_t restart_at_ms;
    int64_t stopped_at_ms; // 0 unless SIGSTOP is holding it.
    uint32_t short_lives;
    uint32_t deaths; // Since the run last moved on.
} place;

typedef struct launcher {
    const lz_launch *launch;
    lz_log log;
    int signals;
    int64_t now_ms;         // A clock that stands still while this process is itself held up.
    LZ_ARRAY(place) places; // The stage first.
    bool stopping;
    int64_t kill_at_ms; // 0 for never.
    int status;
    lz_diags *diags;

    // What the stage has said; see lifeline.h.
    int lifeline; // Or -1.
    lz_text heard;
    int64_t heard_at_ms; // 0 until it first speaks.
    lz_text recording;
    lz_text bus;
    long tick;
    bool has_ended;
} launcher;

static void stop_stage(launcher *self)
{
    if (!self->stopping) {
        if (self->places.items[0].pid != 0) {
            kill(self->places.items[0].pid, SIGTERM);
        }
        self->kill_at_ms = self->now_ms + STAGE_GRACE_MS;
    }
    self->stopping = true;
}

static void hang_up(launcher *self)
{
    if (self->lifeline >= 0) {
        close(self->lifeline);
    }
    self->lifeline = -1;
    self->heard.count = 0;
}

static pid_t start_stage(launcher *self)
{
    int ends[2];
    if (pipe(ends) != 0) {
        return -1;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    char number[16];
    snprintf(number, sizeof number, "%d", ends[1]);
    const char *flags[] = {"--announce", number, self->recording.count > 0 ? "--restart" : NULL,
                           lz_text_string(&self->recording), NULL};
    pid_t pid = lz_child_start(LZ_STAGE, flags, self->launch->stage_words);
    close(ends[1]);
    self->lifeline = ends[0];
    self->heard_at_ms = 0;
    return pid;
}

static void fill(launcher *self, place *empty)
{
    const char *flags[] = {"--connect", lz_text_string(&self->bus), NULL};
    pid_t pid = empty->service == LZ_STAGE ? start_stage(self)
                                           : lz_child_start(empty->service, flags, NULL);
    if (pid < 0) {
        lz_diags_error(self->diags, (lz_span){0}, "cannot start the %s process: %s",
                       lz_service_name(empty->service), strerror(errno));
        stop_stage(self);
    } else {
        empty->pid = pid;
        empty->started_ms = self->now_ms;
    }
}

static void kill_frozen(launcher *self, place *frozen)
{
    lz_log_write(&self->log, LZ_LOG_WARNING, "The %s process (%d) is frozen, and will be killed.",
                 lz_service_name(frozen->service), frozen->pid);
    kill(frozen->pid, SIGKILL);
    frozen->stopped_at_ms = 0;
}

// The workers find a new stage by themselves, unless it could not have the old endpoint.
static void move_bus(launcher *self, const char *endpoint)
{
    bool has_moved = strcmp(endpoint, lz_text_string(&self->bus)) != 0;
    for (uint32_t i = 1; has_moved && i < self->places.count; i++) {
        if (self->places.items[i].pid != 0) {
            kill(self->places.items[i].pid, SIGKILL);
        }
    }
    self->bus.count = 0;
    lz_text_add(&self->bus, endpoint);
    self->places.items[0].deaths = 0; // From here on the stage counts its own deaths.
}

static void hear_line(launcher *self, char *word)
{
    char *value = strchr(word, ' ');
    if (value == NULL) {
        return;
    }
    *value++ = '\0';
    long number = strtol(value, NULL, 10);
    if (strcmp(word, "recording") == 0) {
        self->recording.count = 0;
        lz_text_add(&self->recording, value);
    } else if (strcmp(word, "bus") == 0) {
        move_bus(self, value);
    } else if (strcmp(word, "tick") == 0) {
        self->tick = number;
        for (uint32_t i = 0; i < self->places.count; i++) {
            self->places.items[i].deaths = 0;
        }
    } else if (strcmp(word, "end") == 0) {
        self->has_ended = true;
        self->status = (int)number;
    }
    for (uint32_t i = 1; strcmp(word, "frozen") == 0 && i < self->places.count; i++) {
        if (self->places.items[i].pid == number && number != 0) {
            kill_frozen(self, &self->places.items[i]);
        }
    }
}

static void listen_to_stage(launcher *self)
{
    char bytes[PIPE_BUF];
    ssize_t got = -1;
    while (self->lifeline >= 0 && (got = read(self->lifeline, bytes, sizeof bytes)) > 0) {
        self->heard_at_ms = self->now_ms;
        for (ssize_t i = 0; i < got; i++) {
            LZ_PUSH(&self->heard, (char)(bytes[i] != '\n' ? bytes[i] : '\0'));
            if (bytes[i] == '\n') {
                hear_line(self, self->heard.items);
                self->heard.count = 0;
            }
        }
    }
    if (got == 0) {
        hang_up(self);
    }
}

static void plan_restart(launcher *self, place *empty, pid_t dead, int status)
{
    bool was_short = self->now_ms - empty->started_ms < SHORT_LIFE_MS;
    empty->short_lives = was_short ? empty->short_lives + 1 : 0;
    int64_t delay_ms = ((int64_t)empty->short_lives - FREE_RESTARTS) * TURN_MS;
    empty->restart_at_ms = self->now_ms + (delay_ms < DELAY_MAX_MS ? delay_ms : DELAY_MAX_MS);
    char death[128];
    snprintf(death, sizeof death, "%s process (%d) %s %d", lz_service_name(empty->service), dead,
             WIFSIGNALED(status) ? "was killed by signal" : "exited with status",
             WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    if (++empty->deaths == LZ_DEATHS_MAX) {
        lz_diags_error(self->diags, (lz_span){0},
                       "the %s, the third to die in its place at tick %ld, so the cluster has "
                       "stopped%s%s",
                       death, self->tick,
                       self->recording.count > 0 ? "; carry on with: lazzi run --resume " : "",
                       lz_text_string(&self->recording));
        stop_stage(self);
    } else {
        lz_log_write(&self->log, LZ_LOG_WARNING, "The %s, and is being restarted.", death);
    }
}

static void on_exit_of(launcher *self, place *empty, int status)
{
    pid_t dead = empty->pid;
    bool is_stage = empty->service == LZ_STAGE;
    empty->pid = 0;
    empty->stopped_at_ms = 0;
    listen_to_stage(self); // A worker that was sent home exits after the stage has said `end`.
    if (is_stage) {
        hang_up(self);
    }
    if (!self->stopping && !self->has_ended && !(is_stage && WIFEXITED(status))) {
        plan_restart(self, empty, dead, status);
    } else if (is_stage) {
        if (WIFEXITED(status)) {
            self->status = WEXITSTATUS(status);
        } else if (!self->has_ended) {
            lz_diags_error(
                self->diags, (lz_span){0},
                "the stage process (%d) was killed by signal %d before the run had ended", dead,
                WTERMSIG(status));
        }
        self->stopping = true;
        self->kill_at_ms = self->now_ms + WORKER_GRACE_MS;
    }
}

static void tend(launcher *self, place *each)
{
    int status = 0;
    if (each->pid != 0 && waitpid(each->pid, &status, WNOHANG | WUNTRACED | WCONTINUED) > 0) {
        if (WIFSTOPPED(status) || WIFCONTINUED(status)) {
            each->stopped_at_ms =
                WIFSTOPPED(status) && WSTOPSIG(status) == SIGSTOP ? self->now_ms : 0;
        } else {
            on_exit_of(self, each, status);
        }
    }
    bool is_stage = each->service == LZ_STAGE;
    bool is_silent = is_stage && self->lifeline >= 0 && self->heard_at_ms != 0 &&
                     self->now_ms - self->heard_at_ms > self->launch->patience_ms;
    if (each->pid == 0) {
        if (!self->stopping && !self->has_ended && self->now_ms >= each->restart_at_ms &&
            (is_stage || self->bus.count > 0)) {
            fill(self, each);
        }
    } else if (self->kill_at_ms != 0 && self->now_ms >= self->kill_at_ms) {
        kill(each->pid, SIGKILL);
    } else if (is_silent ||
               (each->stopped_at_ms != 0 && self->now_ms - each->stopped_at_ms >= STOPPED_MS)) {
        kill_frozen(self, each);
        self->heard_at_ms = is_stage ? 0 : self->heard_at_ms;
    }
}

// Returns whether there is anything left to watch.
static bool tend_all(launcher *self)
{
    bool is_any_alive = false;
    for (uint32_t i = 0; i < self->places.count; i++) {
        tend(self, &self->places.items[i]);
        is_any_alive |= self->places.items[i].pid != 0;
    }
    return is_any_alive || !self->stopping;
}

static void wait_a_turn(launcher *self)
{
    struct pollfd waits[] = {{self->signals, POLLIN}, {self->lifeline, POLLIN}};
    int64_t began_ms = lz_clock_ms();
    poll(waits, LZ_COUNT(waits), TURN_MS);
    int64_t waited_ms = lz_clock_ms() - began_ms;
    self->now_ms += waited_ms < TURN_MS ? waited_ms : TURN_MS;
    if (waits[0].revents != 0 && lz_signals_take(self->signals) != SIGCHLD) {
        stop_stage(self);
    }
    listen_to_stage(self);
}

int lz_launcher_run(const lz_launch *launch, lz_diags *diags)
{
    launcher self = {launch,      lz_log_make("launcher"), lz_signals_watch(SIGCHLD),
                     .now_ms = 1, .diags = diags,          .lifeline = -1};
    LZ_PUSH(&self.places, (place){LZ_STAGE});
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        for (uint32_t i = 0; i < launch->workers[service]; i++) {
            LZ_PUSH(&self.places, (place){service});
        }
    }
    while (tend_all(&self)) {
        wait_a_turn(&self);
    }
    hang_up(&self);
    lz_sweep_private_folder(lz_text_string(&self.bus));
    LZ_FREE(&self.heard);
    LZ_FREE(&self.recording);
    LZ_FREE(&self.bus);
    LZ_FREE(&self.places);
    close(self.signals);
    return diags->errors > 0 ? -1 : self.status;
}
