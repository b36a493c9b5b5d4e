#include "bus/link.h"

#include "bus/parcel.h"

#include <errno.h>

enum {
    RETRY_MS = 20,
    LAST_WORDS_MS = 200
};

bool lz_link_open(lz_link *link, void *context, const char *endpoint, const lz_key *key,
                  lz_hello hello, lz_diags *diags)
{
    const char *watch = hello.errands ? "inproc://errands" : "inproc://jobs";
    *link = (lz_link){lz_socket_open(context, ZMQ_DEALER), lz_socket_open(context, ZMQ_PAIR),
                      hello.service, key};
    lz_socket_set(link->socket, ZMQ_RECONNECT_IVL, RETRY_MS);
    zmq_socket_monitor(link->socket, watch, ZMQ_EVENT_DISCONNECTED | LZ_REFUSAL_EVENTS);
    zmq_connect(link->monitor, watch);
    if (!lz_connect_as(link->socket, endpoint, key, diags)) {
        return false;
    }
    lz_words column = {0};
    lz_words_put_string(&column, LAZZI_VERSION);
    lz_words_put_record(&column, &hello, sizeof hello);
    lz_send_frame(link->socket, LZ_FRAME_HELLO, &column);
    LZ_FREE(&column);
    return true;
}

// Returns false once the stage has gone, or the context has ended.
static bool await_message(lz_link *link, lz_diags *diags)
{
    zmq_pollitem_t items[] = {{link->socket, 0, ZMQ_POLLIN}, {link->monitor, 0, ZMQ_POLLIN}};
    while (zmq_poll(items, 2, -1) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    // News of the disconnection can overtake the goodbye that came before it.
    if (items[0].revents != 0 || zmq_poll(items, 1, LAST_WORDS_MS) > 0) {
        return true;
    }
    const char *refusal = lz_refusals_take(link->monitor, link->key);
    if (refusal != NULL) {
        lz_diags_error(diags, (lz_span){0}, "the %s worker cannot join: %s",
                       lz_service_name(link->service), refusal);
        return false;
    }
    lz_diags_error(
        diags, (lz_span){0},
        "the %s worker has lost the stage; --connect must name a running stage's bus endpoint",
        lz_service_name(link->service));
    return false;
}

static bool await_frame(lz_link *link, lz_frame_kind wanted, lz_diags *diags)
{
    lz_frame_kind kind = LZ_FRAME_PING;
    while (kind == LZ_FRAME_PING) {
        lz_parcel parcel;
        if (!await_message(link, diags) || !lz_parcel_receive(&parcel, link->socket, 0)) {
            return false;
        }
        if (!lz_frame_unpack(lz_parcel_bytes(&parcel, 0), lz_parcel_size(&parcel, 0), &kind,
                             &link->incoming)) {
            kind = LZ_FRAME_KINDS;
        }
        lz_parcel_close(&parcel);
    }
    if (kind == LZ_FRAME_BYE) {
        lz_reader body = lz_reader_over(link->incoming.items, link->incoming.count);
        const char *refusal = lz_read_bytes(&body, NULL);
        if (refusal[0] != '\0') {
            lz_diags_error(diags, (lz_span){0}, "the %s worker was refused: %s",
                           lz_service_name(link->service), refusal);
        }
    } else if (kind != wanted) {
        lz_diags_error(
            diags, (lz_span){0},
            "what answered the %s worker is not a stage's bus endpoint; clients have another",
            lz_service_name(link->service));
    }
    return kind == wanted;
}

bool lz_link_await_welcome(lz_link *link, lz_diags *diags)
{
    return await_frame(link, LZ_FRAME_WELCOME, diags);
}

static bool do_jobs(lz_link *link, lz_ensemble *ensemble, lz_job *job, lz_words *results)
{
    lz_reader jobs = lz_reader_over(link->incoming.items, link->incoming.count);
    lz_words_recycle(results);
    while (jobs.left > 0) {
        lz_read_record(&jobs, &job->header, sizeof job->header);
        lz_read_ids(&jobs, &job->input);
        if (jobs.failed || job->header.kind >= LZ_JOB_KINDS || job->header.actor >= LZ_ACTORS ||
            lz_actor_service(job->header.actor) != link->service) {
            return false;
        }
        lz_ensemble_perform(ensemble, job);
        lz_words_put_record(results, &job->result, sizeof job->result);
        lz_words_put_ids(results, &job->output);
    }
    return true;
}

void lz_link_serve(lz_link *link, const lz_production *production, lz_diags *diags)
{
    lz_ensemble ensemble = lz_ensemble_make(production);
    lz_job job = {0};
    lz_words results = {0};
    lz_send_frame(link->socket, LZ_FRAME_READY, NULL);
    while (await_frame(link, LZ_FRAME_JOBS, diags)) {
        if (!do_jobs(link, &ensemble, &job, &results)) {
            lz_diags_error(diags, (lz_span){0},
                           "the %s worker got a job that it does not understand",
                           lz_service_name(link->service));
            break;
        }
        lz_send_frame(link->socket, LZ_FRAME_RESULTS, &results);
    }
    LZ_FREE(&results);
    lz_job_free(&job);
    lz_ensemble_free(&ensemble);
}

void lz_link_close(lz_link *link)
{
    zmq_socket_monitor(link->socket, NULL, 0);
    zmq_close(link->monitor);
    zmq_close(link->socket);
    LZ_FREE(&link->incoming);
}
