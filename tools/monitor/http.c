#include "monitor/http.h"

#include <pthread.h>
#include <signal.h>

struct mg_context *lz_http_start(const char *host, uint16_t *port, uint32_t threads,
                                 int (*handle)(struct mg_connection *connection), void *user_data,
                                 lz_diags *diags)
{
    char place[64];
    char count[16];
    snprintf(place, sizeof place, "%s:%u", host, *port);
    snprintf(count, sizeof count, "%u", threads);
    const char *options[] = {"listening_ports",    place,  "num_threads", count,
                             "request_timeout_ms", "2000", NULL};
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    mg_init_library(0);
    struct mg_context *server =
        mg_start(&(struct mg_callbacks){.begin_request = handle}, user_data, options);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (server == NULL) {
        mg_exit_library();
        lz_diags_error(diags, (lz_span){0},
                       "cannot listen for HTTP at %s; is the port free, and the address this "
                       "machine's?",
                       place);
        return NULL;
    }
    struct mg_server_port bound = {0};
    mg_get_server_ports(server, 1, &bound);
    *port = (uint16_t)bound.port;
    return server;
}

void lz_http_stop(struct mg_context *server)
{
    if (server != NULL) {
        mg_stop(server);
        mg_exit_library();
    }
}
