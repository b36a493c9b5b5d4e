#include "bus/endpoint.h"

#include "base/numbers.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <zmq.h>

enum {
    SCHEME = 6,
    IPC_PATH_MAX = 107,
    ENDPOINT_MAX = 256,
    KEEPALIVE_S = 5,
    KEEPALIVE_PROBES = 4,
};

bool lz_endpoint_is_ipc(const char *endpoint)
{
    return strncmp(endpoint, "ipc://", SCHEME) == 0;
}

const char *lz_endpoint_problem(const char *endpoint)
{
    if (lz_endpoint_is_ipc(endpoint)) {
        size_t length = strlen(endpoint + SCHEME);
        bool is_path =
            length > 0 && length <= IPC_PATH_MAX && strchr("*@", endpoint[SCHEME]) == NULL;
        return is_path ? NULL : "an ipc endpoint needs a path of 1 to 107 bytes";
    }
    const char *colon = strrchr(endpoint, ':');
    if (strncmp(endpoint, "tcp://", SCHEME) != 0 || colon <= endpoint + SCHEME ||
        strlen(endpoint) >= ENDPOINT_MAX) {
        return "an endpoint looks like tcp://127.0.0.1:5570 or ipc:///tmp/lazzi.sock";
    }
    uint64_t port = 0;
    bool has_port = strcmp(colon + 1, "*") == 0 ||
                    lz_parse_whole(colon + 1, strlen(colon + 1), 0, UINT16_MAX, &port);
    return has_port ? NULL : "its port must be a number up to 65535, or * for any";
}

static char *host_of(const char *endpoint)
{
    return lz_copy_bytes(endpoint + SCHEME, (size_t)(strrchr(endpoint, ':') - endpoint) - SCHEME);
}

bool lz_endpoint_is_local(const char *endpoint)
{
    if (lz_endpoint_is_ipc(endpoint)) {
        return true;
    }
    char *host = host_of(endpoint);
    struct in_addr address;
    bool local = strcmp(host, "localhost") == 0 || strcmp(host, "lo") == 0 ||
                 strcmp(host, "[::1]") == 0 ||
                 (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
    free(host);
    return local;
}

uint16_t lz_endpoint_port(const char *endpoint)
{
    return (uint16_t)strtoul(strrchr(endpoint, ':') + 1, NULL, 10);
}

void lz_endpoint_with_port(lz_text *out, const char *endpoint, uint32_t port)
{
    lz_text_add_bytes(out, endpoint, (size_t)(strrchr(endpoint, ':') - endpoint));
    lz_text_printf(out, port != 0 ? ":%u" : ":*", port);
}

static bool is_tcp(const char *endpoint)
{
    return !lz_endpoint_is_ipc(endpoint) && lz_endpoint_problem(endpoint) == NULL;
}

void lz_endpoint_reached_by(lz_text *out, const char *bound, const char *reached)
{
    if (is_tcp(bound) && is_tcp(reached) &&
        (strstr(bound, "//0.0.0.0:") != NULL || strstr(bound, "//[::]:") != NULL)) {
        lz_endpoint_with_port(out, reached, lz_endpoint_port(bound));
    } else {
        lz_text_add(out, bound);
    }
}

void lz_socket_set(void *socket, int option, int value)
{
    zmq_setsockopt(socket, option, &value, sizeof value);
}

void *lz_socket_open(void *context, int type)
{
    void *socket = zmq_socket(context, type);
    lz_socket_set(socket, ZMQ_LINGER, 0);
    // Otherwise a quiet connection to a machine that has gone stays open for ever.
    lz_socket_set(socket, ZMQ_TCP_KEEPALIVE, 1);
    lz_socket_set(socket, ZMQ_TCP_KEEPALIVE_IDLE, KEEPALIVE_S);
    lz_socket_set(socket, ZMQ_TCP_KEEPALIVE_INTVL, KEEPALIVE_S);
    lz_socket_set(socket, ZMQ_TCP_KEEPALIVE_CNT, KEEPALIVE_PROBES);
    if (type == ZMQ_SUB || type == ZMQ_XSUB) {
        lz_socket_set(socket, ZMQ_SNDHWM, 0); // At its limit, it would drop subscriptions.
    }
    return socket;
}

void *lz_socket_watch(void *context, void *socket, int events)
{
    char name[48];
    snprintf(name, sizeof name, "inproc://watch-%p", socket);
    void *watch = lz_socket_open(context, ZMQ_PAIR);
    lz_socket_set(watch, ZMQ_RCVHWM, 0); // If it filled, libzmq's thread would stop.
    if (zmq_socket_monitor(socket, name, events) != 0 || zmq_connect(watch, name) != 0) {
        lz_socket_unwatch(watch, socket);
        return NULL;
    }
    return watch;
}

void lz_socket_unwatch(void *watch, void *socket)
{
    zmq_socket_monitor(socket, NULL, 0);
    zmq_close(watch);
}

void lz_context_close(void *context)
{
    while (zmq_ctx_term(context) != 0 && errno == EINTR) {
    }
}

bool lz_socket_exists(const void *socket, lz_diags *diags)
{
    if (socket == NULL) {
        lz_diags_error(diags, (lz_span){0},
                       "cannot make a socket, as too many files are open; see 'ulimit -n'");
    }
    return socket != NULL;
}

static void lock_path(lz_text *path, const char *endpoint)
{
    lz_text_printf(path, "%s.lock", endpoint + SCHEME);
}

// libzmq removes whatever lies at an ipc path, be it another cluster's socket or a user's file.
// Returns an errno value.
static int claim_path(lz_bound *bound, const char *endpoint)
{
    struct stat status;
    if (lstat(endpoint + SCHEME, &status) == 0 && !S_ISSOCK(status.st_mode)) {
        return EEXIST;
    }
    lz_text path = {0};
    lock_path(&path, endpoint);
    int lock = open(lz_text_string(&path), O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);
    int error = lock < 0 ? errno : 0;
    LZ_FREE(&path);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0) {
        close(lock);
        return EADDRINUSE;
    }
    bound->lock = lock;
    return error;
}

// Binding takes addresses and interfaces, not host names. Returns an errno value.
static int bind_to(void *socket, const char *endpoint)
{
    static const char named[] = "tcp://localhost:";
    lz_text address = {0};
    if (strncmp(endpoint, named, strlen(named)) == 0) {
        lz_text_printf(&address, "tcp://127.0.0.1:%s", endpoint + strlen(named));
    } else {
        lz_text_add(&address, endpoint);
    }
    lz_socket_set(socket, ZMQ_IPV6, endpoint[SCHEME] == '[');
    int error = zmq_bind(socket, lz_text_string(&address)) == 0 ? 0 : errno;
    LZ_FREE(&address);
    return error;
}

bool lz_bind(lz_bound *bound, void *socket, const char *endpoint, const char *purpose,
             lz_diags *diags)
{
    *bound = (lz_bound){socket, .lock = -1};
    if (!lz_socket_exists(socket, diags)) {
        return false;
    }
    int error = lz_endpoint_is_ipc(endpoint) ? claim_path(bound, endpoint) : 0;
    error = error == 0 ? bind_to(socket, endpoint) : error;
    char actual[ENDPOINT_MAX] = "";
    size_t size = sizeof actual;
    zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, actual, &size);
    bound->endpoint = lz_copy_string(error == 0 ? actual : endpoint);
    if (error != 0) {
        lz_diags_error(diags, (lz_span){0}, "cannot listen for %s on %s: %s%s", purpose, endpoint,
                       zmq_strerror(error),
                       error == EADDRINUSE ? "; stop what is using it, or give another endpoint"
                                           : "");
        lz_unbind(bound);
    }
    return error == 0;
}

void lz_unbind(lz_bound *bound)
{
    if (bound->socket == NULL) {
        return;
    }
    zmq_close(bound->socket);
    if (bound->lock >= 0) {
        lz_text path = {0};
        lock_path(&path, bound->endpoint);
        unlink(bound->endpoint + SCHEME);
        unlink(lz_text_string(&path));
        close(bound->lock);
        LZ_FREE(&path);
    }
    free(bound->endpoint);
    *bound = (lz_bound){0};
}

bool lz_connect(void *socket, const char *endpoint, lz_diags *diags)
{
    if (!lz_socket_exists(socket, diags)) {
        return false;
    }
    const char *problem = lz_endpoint_problem(endpoint);
    if (problem == NULL) {
        lz_socket_set(socket, ZMQ_IPV6, endpoint[SCHEME] == '[');
        problem = zmq_connect(socket, endpoint) == 0 ? NULL : zmq_strerror(errno);
    }
    if (problem != NULL) {
        lz_diags_error(diags, (lz_span){0}, "cannot connect to '%s': %s", endpoint, problem);
    }
    return problem == NULL;
}
