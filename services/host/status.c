// What only the host knows of the reply to `status`.
#include "host/session.h"

#include <unistd.h>

static void add_process(void *context, lz_service service, uint32_t pid)
{
    json_array_append_new(
        context, json_pack("{sssI}", "service", lz_service_name(service), "pid", (json_int_t)pid));
}

static json_t *list_processes(const lz_session *self)
{
    json_t *processes = json_array();
    add_process(processes, LZ_STAGE, (uint32_t)getpid());
    if (self->dispatcher != NULL) {
        lz_dispatcher_processes(self->dispatcher, add_process, processes);
    }
    return processes;
}

void lz_session_fill_status(void *session, json_t *reply)
{
    lz_session *self = session;
    json_object_set_new(reply, "rate", json_integer(self->play->production.rate));
    json_object_set_new(reply, "lag_ms", json_integer(self->lag_us / 1000));
    json_object_set_new(reply, "processes", list_processes(self));
}
