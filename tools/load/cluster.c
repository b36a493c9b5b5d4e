#include "load/cluster.h"

#include "bus/clock.h"
#include "bus/endpoint.h"
#include "bus/log.h"
#include "bus/parcel.h"
#include "wire/document.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char listening[] = "Clients connect to ";
static const char recording[] = "Recording to ";
static const char started[] = "A cluster of ";

bool lz_request_send(void *socket, const json_t *request)
{
    lz_text bytes = {0};
    lz_document_pack(request, &bytes);
    bool sent = lz_send(socket, bytes.items, bytes.count, ZMQ_DONTWAIT);
    LZ_FREE(&bytes);
    return sent;
}

static void take_line(lz_cluster *cluster)
{
    const char *line = lz_text_string(&cluster->line);
    if (strncmp(line, listening, strlen(listening)) == 0) {
        lz_text_add(&cluster->endpoint, line + strlen(listening));
    } else if (strncmp(line, recording, strlen(recording)) == 0) {
        lz_text_add(&cluster->recording, line + strlen(recording));
    } else if (strncmp(line, started, strlen(started)) != 0) {
        fprintf(stderr, "%s%s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", line);
    }
    cluster->line.count = 0;
}

static void read_log(lz_cluster *cluster)
{
    char bytes[PIPE_BUF];
    ssize_t got = read(cluster->log, bytes, sizeof bytes);
    cluster->ended = got == 0 || (got < 0 && errno != EINTR);
    for (ssize_t i = 0; i < got; i++) {
        if (bytes[i] == '\n') {
            take_line(cluster);
        } else {
            LZ_PUSH(&cluster->line, bytes[i]);
        }
    }
}

bool lz_cluster_watch(lz_cluster *cluster, long milliseconds)
{
    zmq_pollitem_t items[] = {{NULL, cluster->log, ZMQ_POLLIN},
                              {NULL, cluster->stop_signal, ZMQ_POLLIN},
                              {cluster->socket, 0, ZMQ_POLLIN}};
    if (!cluster->ended && zmq_poll(items, cluster->socket != NULL ? 3 : 2, milliseconds) > 0) {
        cluster->interrupted = items[1].revents != 0;
        if (items[0].revents != 0) {
            read_log(cluster);
        }
    }
    return !cluster->ended && !cluster->interrupted;
}

// It leaves the process group, so that Ctrl-C lets the measurement end before the cluster does.
static void become(pid_t parent, int log, const char *const *words)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0);
    lz_log_configure("info", "plain", &(lz_diags){0}); // Its log is read for its endpoint.
    if (getppid() == parent && dup2(log, STDERR_FILENO) >= 0) {
        execv(words[0], (char *const *)words);
        perror(words[0]);
    }
    _exit(EXIT_FAILURE);
}

static bool spawn(lz_cluster *cluster, const char *const *more)
{
    char program[PATH_MAX] = {0};
    int ends[2];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 || pipe(ends) != 0) {
        return false;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    LZ_ARRAY(const char *) words = {0};
    LZ_PUSH(&words, program);
    LZ_PUSH(&words, "run");
    for (; *more != NULL; more++) {
        LZ_PUSH(&words, *more);
    }
    LZ_PUSH(&words, NULL);
    pid_t parent = getpid();
    cluster->pid = fork();
    if (cluster->pid == 0) {
        become(parent, ends[1], words.items);
    }
    LZ_FREE(&words);
    close(ends[1]);
    cluster->log = ends[0];
    return cluster->pid > 0;
}

bool lz_cluster_start(lz_cluster *cluster, const char *const *words, int stop_signal,
                      lz_diags *diags)
{
    *cluster = (lz_cluster){.log = -1, .stop_signal = stop_signal};
    if (!spawn(cluster, words)) {
        lz_diags_error(diags, (lz_span){0}, "cannot start the cluster: %s", strerror(errno));
        return false;
    }
    while (cluster->endpoint.count == 0) {
        if (!lz_cluster_watch(cluster, -1)) {
            return false;
        }
    }
    cluster->context = zmq_ctx_new();
    cluster->socket = lz_socket_open(cluster->context, ZMQ_DEALER);
    return lz_connect(cluster->socket, lz_text_string(&cluster->endpoint), diags);
}

json_t *lz_cluster_ask(lz_cluster *cluster, json_t *request)
{
    bool sent = lz_request_send(cluster->socket, request);
    json_decref(request);
    json_t *reply = NULL;
    while (sent && reply == NULL && lz_cluster_watch(cluster, -1)) {
        reply = lz_message_take(cluster->socket);
    }
    return reply;
}

void lz_cluster_wait(lz_cluster *cluster, int64_t milliseconds)
{
    int64_t until = lz_clock_ms() + milliseconds;
    for (int64_t left = milliseconds; left > 0 && lz_cluster_watch(cluster, left);) {
        left = until - lz_clock_ms();
    }
}

void lz_cluster_stop(lz_cluster *cluster)
{
    if (cluster->context != NULL) {
        zmq_close(cluster->socket);
        lz_context_close(cluster->context);
    }
    if (cluster->pid > 0) {
        kill(cluster->pid, SIGTERM);
        while (!cluster->ended) {
            read_log(cluster);
        }
        waitpid(cluster->pid, NULL, 0);
    }
    if (cluster->log >= 0) {
        close(cluster->log);
    }
    LZ_FREE(&cluster->line);
    LZ_FREE(&cluster->endpoint);
    LZ_FREE(&cluster->recording);
}
