// Answers HTTP requests, and keeps other sites' pages out.
#include "monitor/http.h"

#include "base/embedded.h"
#include "base/numbers.h"
#include "base/paths.h"
#include "inspector/state.h"
#include "wire/document.h"

#include <string.h>

#include <sodium.h>

extern const lz_embedded_file lz_inspector_page[];

static int respond(struct mg_connection *connection, int code, const char *type, const char *body,
                   size_t length)
{
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\n"
              "Content-Security-Policy: default-src 'self'; base-uri 'none'; frame-ancestors 'none'"
              "\r\nX-Content-Type-Options: nosniff\r\nReferrer-Policy: same-origin\r\n"
              "Cache-Control: no-store\r\nConnection: close\r\n\r\n",
              code, mg_get_response_code_text(connection, code), type, length);
    if (strcmp(mg_get_request_info(connection)->request_method, "HEAD") != 0) {
        mg_write(connection, body, length);
    }
    return code;
}

// Frees the reply.
static int reply_with(struct mg_connection *connection, int code, json_t *reply)
{
    char *text = json_dumps(reply, JSON_COMPACT);
    respond(connection, code, "application/json", text != NULL ? text : "{}",
            text != NULL ? strlen(text) : 2);
    free(text);
    json_decref(reply);
    return code;
}

// Any port will do, so that a tunnel may use another. A name that is not loopback's is a site
// whose address has been pointed here.
static bool is_own_host(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host != NULL && i < LZ_COUNT(names); i++) {
        if (strncmp(host, names[i], strlen(names[i])) == 0) {
            const char *rest = host + strlen(names[i]);
            return rest[0] == '\0' ||
                   (rest[0] == ':' && rest[1 + strspn(rest + 1, "0123456789")] == '\0');
        }
    }
    return false;
}

static bool is_from_own_page(const struct mg_connection *connection)
{
    const char *host = mg_get_header(connection, "Host");
    const char *origin = mg_get_header(connection, "Origin");
    return is_own_host(host) && (origin == NULL || (strncmp(origin, "http://", 7) == 0 &&
                                                    strcmp(origin + 7, host) == 0));
}

static bool has_token(const lz_inspector *self, const struct mg_connection *connection)
{
    const char *given = mg_get_header(connection, "X-Lazzi-Token");
    return given != NULL && strlen(given) == strlen(self->seat.token) &&
           sodium_memcmp(given, self->seat.token, strlen(given)) == 0;
}

static json_t *read_body(struct mg_connection *connection, size_t length)
{
    char *bytes = lz_alloc(length + 1, 1);
    size_t got = 0;
    for (int more; got < length && (more = mg_read(connection, bytes + got, length - got)) > 0;) {
        got += (size_t)more;
    }
    json_t *request = json_loadb(bytes, got, JSON_REJECT_DUPLICATES, NULL);
    free(bytes);
    return request;
}

static int serve_request(lz_inspector *self, struct mg_connection *connection)
{
    const struct mg_request_info *info = mg_get_request_info(connection);
    const char *query = info->query_string;
    uint64_t tick = LZ_NONE;
    if (info->content_length < 0 || info->content_length > LZ_DOCUMENT_MAX_BYTES) {
        return reply_with(connection, 413,
                          lz_reply_error("too_large",
                                         "a request needs a Content-Length of at most %d",
                                         LZ_DOCUMENT_MAX_BYTES));
    }
    json_t *request = read_body(connection, (size_t)info->content_length);
    int code = 200;
    json_t *reply = NULL;
    if (!json_is_object(request) ||
        (query != NULL && (strncmp(query, "tick=", 5) != 0 ||
                           !lz_parse_whole(query + 5, strlen(query + 5), 0, LZ_NONE - 1, &tick)))) {
        code = 400;
        reply = lz_reply_error("malformed", "send a JSON object to /api, or to /api?tick=N");
    } else if (!lz_inspector_only_reads(request) &&
               (tick != LZ_NONE || !has_token(self, connection))) {
        code = 403;
        reply = lz_reply_error("forbidden",
                               tick != LZ_NONE ? "the past cannot be changed"
                                               : "this page can only look; to change the run, open "
                                                 "the whole address that lazzi printed");
    } else {
        reply = lz_inspector_answer(self, request, (uint32_t)tick);
    }
    json_decref(request);
    return reply_with(connection, code, reply);
}

static int serve_file(struct mg_connection *connection, const char *path)
{
    const char *name = strcmp(path, "/") == 0 ? "index.html" : path + (path[0] == '/');
    for (const lz_embedded_file *file = lz_inspector_page; file->name != NULL; file++) {
        if (strcmp(file->name, name) == 0) {
            const char *type = lz_path_ends_with(name, ".js")    ? "text/javascript"
                               : lz_path_ends_with(name, ".css") ? "text/css"
                               : lz_path_ends_with(name, ".svg") ? "image/svg+xml"
                                                                 : "text/html";
            return respond(connection, 200, type, file->text, file->length);
        }
    }
    return reply_with(connection, 404, lz_reply_error("unknown_name", "the page is at /"));
}

int lz_inspector_serve(struct mg_connection *connection)
{
    const struct mg_request_info *info = mg_get_request_info(connection);
    const char *path = info->local_uri != NULL ? info->local_uri : "";
    if (!is_from_own_page(connection)) {
        return reply_with(connection, 403,
                          lz_reply_error("forbidden", "only the inspector's own page may ask, at "
                                                      "127.0.0.1 or localhost"));
    }
    if (strcmp(info->request_method, "POST") == 0 && strcmp(path, "/api") == 0) {
        return serve_request(info->user_data, connection);
    }
    if (strcmp(info->request_method, "GET") == 0 || strcmp(info->request_method, "HEAD") == 0) {
        return serve_file(connection, path);
    }
    return reply_with(connection, 405,
                      lz_reply_error("bad_request", "GET a file, or POST to /api"));
}
