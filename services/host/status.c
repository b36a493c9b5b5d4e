// What only the host knows of the reply to `status`.
#include "bus/host_name.h"
#include "host/session.h"

#include <unistd.h>

static void add_worker(void *processes, const lz_worker_view *worker)
{
    json_t *shards = json_array();
    for (int shard = 0; shard < LZ_SHARDS; shard++) {
        if ((worker->shards >> shard & 1) != 0) {
            json_array_append_new(shards, json_integer(shard));
        }
    }
    json_array_append_new(processes,
                          json_pack("{sssIsssssosIsf}", "service", lz_service_name(worker->service),
                                    "pid", (json_int_t)worker->pid, "host", worker->host, "state",
                                    worker->state, "shards", shards, "lag_ms",
                                    (json_int_t)worker->lag_ms, "load", worker->load / 1000.0));
}

static json_t *list_processes(const lz_session *self)
{
    char host[LZ_HOST_NAME_BYTES];
    json_t *processes = json_pack("[{sssIsssss[]sI}]", "service", lz_service_name(LZ_STAGE), "pid",
                                  (json_int_t)getpid(), "host", lz_host_name(host), "state",
                                  "working", "shards", "lag_ms", (json_int_t)(self->lag_us / 1000));
    if (self->dispatcher != NULL) {
        lz_dispatcher_processes(self->dispatcher, add_worker, processes);
    }
    return processes;
}

static void describe_recovery(const lz_session *self, json_t *reply)
{
    lz_text missing = {0};
    if (self->dispatcher != NULL) {
        lz_dispatcher_missing(self->dispatcher, &missing);
    }
    if (self->is_recovering) {
        json_object_set_new(reply, "tick", json_integer(self->told));
    }
    json_object_set_new(
        reply, "state",
        json_string(self->is_recovering || missing.count > 0 ? "recovering" : "running"));
    json_object_set_new(reply, "epoch", json_integer(self->epoch));
    json_object_set_new(reply, "recoveries", json_integer(self->recoveries));
    json_object_set_new(reply, "last_recovery_ms", json_integer(self->last_recovery_ms));
    LZ_FREE(&missing);
}

static void describe_inspection(const lz_session *self, json_t *reply)
{
    if (self->options->inspector != NULL) {
        json_object_set_new(reply, "inspector", json_string(self->options->inspector));
    }
    const lz_recording *recording = self->play->recording;
    char *path = recording != NULL ? realpath(lz_recording_path(recording), NULL) : NULL;
    if (path != NULL) {
        json_object_set_new(reply, "recording", json_string(path));
    }
    free(path);
}

void lz_session_fill_status(void *session, json_t *reply)
{
    lz_session *self = session;
    json_object_set_new(reply, "rate", json_integer(self->play->production.rate));
    json_object_set_new(reply, "lag_ms", json_integer(self->lag_us / 1000));
    json_object_set_new(reply, "seq", json_integer(self->events));
    json_object_set_new(reply, "processes", list_processes(self));
    json_object_set_new(reply, "paused", json_boolean(lz_pace_stands(&self->pace, self->told)));
    json_object_set_new(reply, "speed",
                        json_real((double)lz_pace_speed(&self->pace) / LZ_NUMBER_ONE));
    describe_recovery(self, reply);
    describe_inspection(self, reply);
}

static lz_desk renew_desk(void *session)
{
    return lz_session_desk(session);
}

lz_desk lz_session_desk(lz_session *self)
{
    return (lz_desk){self->play->story,
                     self->stage,
                     lz_session_fill_status,
                     self,
                     .feed = self->feed,
                     .backlog = self->feed != NULL ? &self->backlog : NULL,
                     .bundle = &self->play->bundle,
                     .meter = &self->meter,
                     .pace = self->is_recovering ? NULL : &self->pace,
                     .answer_saving = lz_session_answer_saving,
                     .renew = renew_desk,
                     .recording = self->play->recording};
}
