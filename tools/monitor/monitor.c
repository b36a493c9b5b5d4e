#include "monitor/monitor.h"

#include "base/numbers.h"
#include "bus/clock.h"
#include "bus/log.h"
#include "monitor/http.h"
#include "monitor/metrics.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <string.h>

enum {
    THREADS = 4,
    POSTING_MS = 200,
    STALE_MS = 5000, // Ticks are at most a second apart.
};

struct lz_monitor {
    struct mg_context *server;
    lz_service service;
    pthread_mutex_t lock; // Over the rest. The stage alone writes them, so it may read them freely.
    int64_t posted_ms;
    lz_readings readings;
};

static json_t *ask(const lz_desk *desk, json_t *request)
{
    json_t *reply = lz_desk_answer(desk, request, &(lz_job_header){0});
    json_decref(request);
    return reply;
}

void lz_monitor_post(void *monitor, const lz_desk *desk)
{
    lz_monitor *self = monitor;
    int64_t now_ms = lz_clock_ms();
    if (self->readings.status != NULL && now_ms - self->posted_ms < POSTING_MS) {
        return;
    }
    json_t *since = json_object_get(self->readings.statistics, "ticks");
    json_t *status = ask(desk, json_pack("{ss}", "type", "status"));
    json_t *statistics =
        ask(desk, json_pack("{sssI}", "type", "statistics", "since", json_integer_value(since)));
    pthread_mutex_lock(&self->lock);
    lz_readings_update(&self->readings, status, statistics);
    self->posted_ms = now_ms;
    pthread_mutex_unlock(&self->lock);
}

static const char *why_not_ready(const lz_monitor *self)
{
    if (self->service != LZ_STAGE) {
        return NULL;
    }
    return self->readings.status == NULL                ? "starting: no tick has run yet\n"
           : lz_clock_ms() - self->posted_ms > STALE_MS ? "stalled: a tick is waiting for workers\n"
                                                        : NULL;
}

// Returns the status code.
static int answer(const lz_monitor *self, const char *path, lz_text *body)
{
    const char *trouble = why_not_ready(self);
    if (strcmp(path, "/healthz") == 0) {
        lz_text_add(body, "ok\n");
        return 200;
    }
    if (strcmp(path, "/readyz") == 0) {
        lz_text_add(body, trouble != NULL ? trouble : "ok\n");
        return trouble != NULL ? 503 : 200;
    }
    if (strcmp(path, "/metrics") == 0) {
        lz_metrics_write_process(body, self->service, trouble == NULL);
        lz_metrics_write_run(body, &self->readings);
        return 200;
    }
    lz_text_add(body, "the paths are /healthz, /readyz and /metrics\n");
    return 404;
}

static int on_request(struct mg_connection *connection)
{
    const struct mg_request_info *request = mg_get_request_info(connection);
    lz_monitor *self = request->user_data;
    bool is_head = strcmp(request->request_method, "HEAD") == 0;
    lz_text body = {0};
    int code = 405;
    if (is_head || strcmp(request->request_method, "GET") == 0) {
        pthread_mutex_lock(&self->lock);
        code = answer(self, request->local_uri != NULL ? request->local_uri : "", &body);
        pthread_mutex_unlock(&self->lock);
    }
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
              "Content-Length: %u\r\nAllow: GET, HEAD\r\nCache-Control: no-store\r\n"
              "Connection: close\r\n\r\n",
              code, mg_get_response_code_text(connection, code), body.count);
    if (!is_head && body.count > 0) {
        mg_write(connection, body.items, body.count);
    }
    LZ_FREE(&body);
    return code;
}

// CivetWeb's own syntax has lists and suffixes, and takes a bare port to mean every interface.
static bool read_address(const char *address, lz_text *host, uint64_t *port)
{
    const char *colon = strrchr(address, ':');
    const char *digits = colon != NULL ? colon + 1 : address;
    if (colon != NULL) {
        lz_text_add_bytes(host, address, (size_t)(colon - address));
    } else {
        lz_text_add(host, "127.0.0.1");
    }
    return inet_pton(AF_INET, lz_text_string(host), &(struct in_addr){0}) == 1 &&
           lz_parse_whole(digits, strlen(digits), 0, UINT16_MAX, port);
}

static void listen_at(lz_monitor *self, const char *host, uint16_t port, lz_diags *diags)
{
    self->server = lz_http_start(host, &port, THREADS, on_request, self, diags);
    if (self->server != NULL) {
        lz_log log = lz_log_make(lz_service_name(self->service));
        lz_log_write(&log, LZ_LOG_INFO, "Health and metrics are at http://%s:%u", host, port);
    }
}

lz_monitor *lz_monitor_start(const char *address, lz_service service, lz_diags *diags)
{
    lz_monitor *self = lz_alloc(1, sizeof *self);
    self->service = service;
    pthread_mutex_init(&self->lock, NULL);
    lz_text host = {0};
    uint64_t port = 0;
    if (read_address(address, &host, &port)) {
        listen_at(self, lz_text_string(&host), (uint16_t)port, diags);
    } else {
        lz_diags_error(diags, (lz_span){0},
                       "--http takes a port, or an IPv4 address and a port as in 0.0.0.0:5573, not "
                       "'%s'",
                       address);
    }
    LZ_FREE(&host);
    if (self->server == NULL) {
        lz_monitor_stop(&self);
    }
    return self;
}

void lz_monitor_stop(lz_monitor **monitor)
{
    if (*monitor == NULL) {
        return;
    }
    lz_http_stop((*monitor)->server);
    lz_readings_free(&(*monitor)->readings);
    pthread_mutex_destroy(&(*monitor)->lock);
    free(*monitor);
    *monitor = NULL;
}
