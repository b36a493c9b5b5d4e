#include "bus/guard.h"

#include "bus/porter.h"

#include <dirent.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <sodium.h>

enum {
    HANDSHAKE_MS = 10000
};

typedef struct gate {
    const void *socket;
    lz_gate kind;
    lz_text domain;
    uint16_t port;
} gate;

// What a message has shown about the connection that has a file descriptor.
typedef struct connection {
    uint64_t serial;
    ino_t inode; // Tells it from a later one with the same descriptor.
    char key[LZ_KEY_LENGTH + 1];
} connection;

struct lz_guard {
    lz_key key;
    lz_allow_list list;
    lz_porter *porter;
    lz_log log;
    LZ_ARRAY(gate) gates;
    LZ_ARRAY(connection) connections; // By descriptor.
};

lz_guard *lz_guard_create(void *context, const lz_guard_setup *setup, lz_diags *diags)
{
    lz_guard *guard = lz_alloc(1, sizeof *guard);
    *guard = (lz_guard){.list = {setup->allow}, .log = setup->log};
    uint32_t errors = diags->errors;
    lz_key_read(&guard->key, setup->key, diags);
    lz_allow_list_refresh(&guard->list, diags);
    if (diags->errors == errors) {
        guard->porter = lz_porter_start(context, guard->key.public_key, setup, diags);
    }
    if (guard->porter == NULL) {
        lz_guard_destroy(&guard);
    }
    return guard;
}

void lz_guard_destroy(lz_guard **guard)
{
    lz_guard *self = *guard;
    if (self == NULL) {
        return;
    }
    lz_porter_stop(&self->porter);
    for (uint32_t i = 0; i < self->gates.count; i++) {
        LZ_FREE(&self->gates.items[i].domain);
    }
    LZ_FREE(&self->gates);
    LZ_FREE(&self->connections);
    lz_allow_list_free(&self->list);
    sodium_memzero(&self->key, sizeof self->key);
    free(self);
    *guard = NULL;
}

static bool protect(const lz_guard *guard, void *socket, const lz_text *domain)
{
    const int yes = 1;
    lz_socket_set(socket, ZMQ_HANDSHAKE_IVL, HANDSHAKE_MS);
    return zmq_setsockopt(socket, ZMQ_CURVE_SERVER, &yes, sizeof yes) == 0 &&
           zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, guard->key.secret_key, LZ_KEY_LENGTH + 1) ==
               0 &&
           zmq_setsockopt(socket, ZMQ_ZAP_DOMAIN, domain->items, domain->count) == 0;
}

bool lz_guard_bind(lz_guard *guard, lz_gate kind, const char *character, lz_bound *bound,
                   void *socket, const char *endpoint, lz_diags *diags)
{
    static const char *const purposes[] = {"clients", "workers", "subscribers"};
    if (guard == NULL || socket == NULL || lz_endpoint_is_ipc(endpoint)) {
        return lz_bind(bound, socket, endpoint, purposes[kind], diags);
    }
    gate made = {socket, kind};
    lz_gate_domain(&made.domain, kind, character);
    if (!protect(guard, socket, &made.domain)) {
        lz_diags_error(diags, (lz_span){0}, "cannot turn on CURVE for %s", endpoint);
        zmq_close(socket);
    } else if (lz_bind(bound, socket, endpoint, purposes[kind], diags)) {
        made.port = lz_endpoint_port(bound->endpoint);
        LZ_PUSH(&guard->gates, made);
        return true;
    }
    LZ_FREE(&made.domain);
    return false;
}

static bool may_pass(lz_guard *guard, gate *at, const char *key, lz_caller *caller)
{
    return lz_gate_admits(&guard->list, guard->key.public_key, lz_text_string(&at->domain), key,
                          caller);
}

// The gate that a descriptor's connection came in by, or NULL if it is anything else.
static gate *gate_of(lz_guard *guard, int descriptor)
{
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } address = {0};
    socklen_t size = sizeof address;
    if (getpeername(descriptor, &address.any, &size) != 0 ||
        (address.any.sa_family != AF_INET && address.any.sa_family != AF_INET6) ||
        getsockname(descriptor, &address.any, &size) != 0) {
        return NULL;
    }
    uint16_t port =
        ntohs(address.any.sa_family == AF_INET ? address.four.sin_port : address.six.sin6_port);
    for (uint32_t i = 0; i < guard->gates.count; i++) {
        if (guard->gates.items[i].port == port && guard->gates.items[i].kind != LZ_GATE_CLIENTS) {
            return &guard->gates.items[i];
        }
    }
    return NULL;
}

static ino_t inode_of(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

// libzmq's thread may close the descriptor and reuse its number at any time, so this uses a copy.
static void review(lz_guard *guard, uint32_t descriptor)
{
    int copy = fcntl((int)descriptor, F_DUPFD_CLOEXEC, 0);
    gate *at = gate_of(guard, copy);
    const connection *known =
        descriptor < guard->connections.count ? &guard->connections.items[descriptor] : NULL;
    bool is_known = known != NULL && known->serial > 0 && known->inode == inode_of(copy);
    lz_caller caller;
    if (at != NULL &&
        (is_known ? !may_pass(guard, at, known->key, &caller) : at->kind == LZ_GATE_FEED)) {
        shutdown(copy, SHUT_RDWR);
    }
    close(copy);
}

// Subscribers and workers are sent things unasked, and libzmq has no call that drops one peer. A
// subscriber that has not shown its key in a subscription is dropped too, and comes back if it may.
// Clients stay, since each of their requests is checked and an error tells them more.
static void hang_up_on_strangers(lz_guard *guard)
{
    DIR *folder = opendir("/proc/self/fd");
    if (folder == NULL) {
        for (uint32_t descriptor = 0; descriptor < sysconf(_SC_OPEN_MAX); descriptor++) {
            review(guard, descriptor);
        }
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (entry->d_name[0] != '.') {
            review(guard, (uint32_t)strtoul(entry->d_name, NULL, 10));
        }
    }
    closedir(folder);
}

void lz_guard_log(const lz_guard *guard, lz_diags *diags)
{
    lz_log_diags(&guard->log, diags);
    lz_diags_free(diags);
}

void lz_guard_refresh(lz_guard *guard)
{
    lz_diags diags = {0};
    if (guard != NULL && lz_allow_list_refresh(&guard->list, &diags)) {
        lz_guard_log(guard, &diags);
        hang_up_on_strangers(guard);
    }
}

// A message may outlive its connection, so the latest connection with a descriptor wins.
static void note(lz_guard *guard, int descriptor, const char *user)
{
    uint64_t serial = strtoull(user + LZ_KEY_LENGTH, NULL, 10);
    while (guard->connections.count <= (uint32_t)descriptor) {
        LZ_PUSH(&guard->connections, (connection){0});
    }
    connection *known = &guard->connections.items[descriptor];
    if (serial > known->serial) {
        *known = (connection){serial, inode_of(descriptor)};
        memcpy(known->key, user, LZ_KEY_LENGTH);
    }
}

bool lz_guard_admits(lz_guard *guard, const lz_bound *bound, lz_parcel *parcel, lz_visitor *visitor)
{
    lz_visitor unwanted;
    visitor = visitor != NULL ? visitor : &unwanted;
    *visitor = (lz_visitor){{LZ_KEY_OPERATOR, ""}};
    if (guard == NULL || lz_endpoint_is_ipc(bound->endpoint)) {
        return true;
    }
    // The first frame, a ROUTER's own, may lack what the handshake showed.
    const zmq_msg_t *frame = &parcel->frames[parcel->count - 1];
    const char *user = zmq_msg_gets(frame, "User-Id");
    int descriptor = zmq_msg_get(frame, ZMQ_SRCFD);
    if (user == NULL || strlen(user) <= LZ_KEY_LENGTH || descriptor < 0) {
        return false;
    }
    memcpy(visitor->key, user, LZ_KEY_LENGTH);
    note(guard, descriptor, user);
    lz_guard_refresh(guard);
    for (uint32_t i = guard->gates.count; i-- > 0;) {
        gate *at = &guard->gates.items[i];
        if (at->socket == bound->socket) {
            bool passes = may_pass(guard, at, visitor->key, &visitor->caller);
            if (!passes) {
                review(guard, (uint32_t)descriptor);
            }
            return passes;
        }
    }
    return false;
}

const lz_symbols *lz_guard_characters(const lz_guard *guard)
{
    static const lz_symbols none;
    return guard != NULL ? &guard->list.characters : &none;
}
