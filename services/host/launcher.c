#include "host/launcher.h"

#include "bus/clock.h"
#include "host/private_folder.h"
#include "host/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STAGE_GRACE_MS = 7000,
    WORKER_GRACE_MS = 500
};

typedef struct child {
    pid_t pid; // 0 once it has been reaped.
    lz_service service;
} child;

typedef struct launcher {
    char program[PATH_MAX];
    int signals;
    LZ_ARRAY(child) children; // The stage first.
    uint32_t alive;
    bool stopping;
    int64_t kill_at; // 0 for never.
    int status;
    lz_diags *diags;
} launcher;

typedef LZ_ARRAY(const char *) word_list;

// The stage ends its run tidily on a signal. It needs its workers for that, so they leave the
// process group, which is what a terminal or `timeout` signals.
static void become(const launcher *self, pid_t parent, lz_service service, const word_list *words)
{
    prctl(PR_SET_PDEATHSIG, service == LZ_STAGE ? SIGTERM : SIGKILL);
    if (getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    if (service != LZ_STAGE) {
        setpgid(0, 0);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
    }
    execv(self->program, (char *const *)words->items);
    perror(self->program);
    _exit(EXIT_FAILURE);
}

static bool spawn(launcher *self, lz_service service, const char *flag, const char *value,
                  const char *const *more)
{
    word_list words = {0};
    const char *first[] = {self->program, "serve", lz_service_name(service), flag, value};
    for (size_t i = 0; i < LZ_COUNT(first); i++) {
        LZ_PUSH(&words, first[i]);
    }
    for (; more != NULL && *more != NULL; more++) {
        LZ_PUSH(&words, *more);
    }
    LZ_PUSH(&words, NULL);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        become(self, parent, service, &words);
    } else if (pid < 0) {
        lz_diags_error(self->diags, (lz_span){0}, "cannot start the %s process: %s",
                       lz_service_name(service), strerror(errno));
    } else {
        LZ_PUSH(&self->children, (child){pid, service});
        self->alive++;
    }
    LZ_FREE(&words);
    return pid > 0;
}

static void stop_stage(launcher *self)
{
    if (!self->stopping && self->children.items[0].pid != 0) {
        kill(self->children.items[0].pid, SIGTERM);
        self->kill_at = lz_clock_ms() + STAGE_GRACE_MS;
    }
    self->stopping = true;
}

// The stage says where it has bound. If it fails first it says nothing, and has reported why.
static bool start_stage(launcher *self, const char *const *stage_words, lz_text *endpoint)
{
    int ends[2];
    if (pipe(ends) != 0) {
        lz_diags_error(self->diags, (lz_span){0}, "cannot make a pipe: %s", strerror(errno));
        return false;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    char number[16];
    snprintf(number, sizeof number, "%d", ends[1]);
    bool started = spawn(self, LZ_STAGE, "--announce", number, stage_words);
    close(ends[1]);
    struct pollfd waits[] = {{ends[0], POLLIN}, {self->signals, POLLIN}};
    char bytes[PIPE_BUF];
    ssize_t got = started && poll(waits, 2, -1) > 0 && waits[0].revents != 0
                      ? read(ends[0], bytes, sizeof bytes)
                      : 0;
    lz_text_add_bytes(endpoint, bytes, got > 0 ? (size_t)got : 0);
    close(ends[0]);
    return started;
}

static void report_death(launcher *self, const child *dead, int status)
{
    const char *name = lz_service_name(dead->service);
    if (WIFSIGNALED(status)) {
        lz_diags_error(self->diags, (lz_span){0},
                       "the %s process (%d) was killed by signal %d, so the cluster has stopped",
                       name, dead->pid, WTERMSIG(status));
    } else {
        lz_diags_error(self->diags, (lz_span){0},
                       "the %s process (%d) exited with status %d, so the cluster has stopped",
                       name, dead->pid, WEXITSTATUS(status));
    }
}

static void on_exit_of(launcher *self, child *dead, int status)
{
    bool is_stage = dead->service == LZ_STAGE;
    bool crashed = is_stage ? WIFSIGNALED(status) : status != 0 && !self->stopping;
    if (crashed) {
        report_death(self, dead, status);
    }
    dead->pid = 0;
    self->alive--;
    if (is_stage) {
        self->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        self->stopping = true;
        self->kill_at = lz_clock_ms() + WORKER_GRACE_MS;
    } else if (crashed) {
        stop_stage(self);
    }
}

static void watch(launcher *self)
{
    while (self->alive > 0) {
        int64_t left = self->kill_at - lz_clock_ms();
        int ready = poll(&(struct pollfd){self->signals, POLLIN}, 1,
                         self->kill_at == 0 ? -1
                         : left > 0         ? (int)left
                                            : 0);
        if (ready > 0 && lz_signals_take(self->signals) != SIGCHLD) {
            stop_stage(self);
        }
        for (uint32_t i = 0; i < self->children.count; i++) {
            child *each = &self->children.items[i];
            int status = 0;
            if (each->pid != 0 && ready == 0) {
                kill(each->pid, SIGKILL);
            }
            if (each->pid != 0 &&
                waitpid(each->pid, &status, ready == 0 ? 0 : WNOHANG) == each->pid) {
                on_exit_of(self, each, status);
            }
        }
    }
}

int lz_launcher_run(const lz_config *config, const char *const *stage_words, lz_diags *diags)
{
    launcher self = {.signals = lz_signals_watch(SIGCHLD), .diags = diags};
    if (readlink("/proc/self/exe", self.program, sizeof self.program - 1) < 0) {
        lz_diags_error(diags, (lz_span){0},
                       "cannot find this program to start the cluster (%s); try --embedded",
                       strerror(errno));
    }
    lz_text endpoint = {0};
    bool started = diags->errors == 0 && start_stage(&self, stage_words, &endpoint);
    for (lz_service service = LZ_WORLD; endpoint.count > 0 && service < LZ_STAGE; service++) {
        for (uint32_t i = 0; started && i < config->workers[service]; i++) {
            started = spawn(&self, service, "--connect", lz_text_string(&endpoint), NULL);
        }
    }
    if (!started && self.alive > 0) {
        stop_stage(&self);
    }
    watch(&self);
    lz_sweep_private_folder(lz_text_string(&endpoint));
    LZ_FREE(&endpoint);
    LZ_FREE(&self.children);
    close(self.signals);
    return diags->errors > 0 ? -1 : self.status;
}
