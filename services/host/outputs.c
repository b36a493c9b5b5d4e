// What a run tells: its log, its narration, its trace and its feed.
#include "host/session.h"

static void count_process(void *count, lz_service service, uint32_t pid)
{
    (void)service;
    (void)pid;
    ++*(size_t *)count;
}

void lz_session_introduce(lz_session *self)
{
    const lz_story *story = self->play->story;
    uint32_t scenario = self->scenario;
    FILE *narration = self->options->narration;
    if (self->dispatcher != NULL) {
        size_t processes = 1;
        lz_dispatcher_processes(self->dispatcher, count_process, &processes);
        lz_log_write(self->options->log, LZ_LOG_INFO, "A cluster of %zu processes is up.",
                     processes);
    }
    if (self->play->recording != NULL) {
        lz_log_write(self->options->log, LZ_LOG_INFO, "Recording to %s",
                     lz_recording_path(self->play->recording));
    }
    if (self->door != NULL) {
        lz_log_write(self->options->log, LZ_LOG_INFO, "Clients connect to %s",
                     lz_door_socket(self->door)->endpoint);
    }
    if (narration != NULL && story->title[0] != '\0') {
        const char *subtitle = scenario != LZ_NONE ? story->scenarios.items[scenario].title : "";
        fprintf(narration, "%s%s%s\n", story->title, subtitle[0] != '\0' ? ": " : "", subtitle);
    }
}

void lz_session_on_event(void *session, uint32_t tick, const lz_event *event)
{
    lz_session *self = session;
    if (self->catching_up) {
        return;
    }
    lz_reporter_write(&self->reporter, tick, event);
    if (self->feed != NULL) {
        lz_feed_publish(self->feed, self->play->story, tick, event);
    }
}
