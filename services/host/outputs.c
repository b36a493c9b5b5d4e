// What a run tells: its log, its narration, its trace and its feed.
#include "host/session.h"

static void count_process(void *count, const lz_worker_view *worker)
{
    (void)worker;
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
    if (self->options->inspector != NULL) {
        self->options->on_listening(self->options->listener, lz_door_socket(self->door)->endpoint);
        lz_log_write(self->options->log, LZ_LOG_INFO, "The inspector is at %s",
                     self->options->inspector);
    }
    if (narration != NULL && story->title[0] != '\0' && !self->follows_a_death) {
        const char *subtitle = scenario != LZ_NONE ? story->scenarios.items[scenario].title : "";
        fprintf(narration, "%s%s%s\n", story->title, subtitle[0] != '\0' ? ": " : "", subtitle);
    }
}

void lz_session_on_event(void *session, uint32_t tick, const lz_event *event)
{
    lz_session *self = session;
    if (!self->is_recovering || tick >= self->told) {
        lz_reporter_write(&self->reporter, tick, event);
        lz_event_send(&self->held, LZ_NONE, event);
        self->held_count++;
        lz_meter_count_event(&self->meter, event);
    } else if (self->is_mending && tick >= self->mend_from) {
        lz_reporter_trace(&self->reporter, tick, event);
    }
}

lz_output_marks lz_session_marks(const lz_session *self)
{
    const lz_trace_file *trace = &self->reporter.trace;
    return (lz_output_marks){self->events + self->held_count,
                             trace->is_regular ? trace->offset + self->reporter.traced.count : -1};
}

bool lz_session_tell(lz_session *self, uint32_t tick)
{
    bool written = lz_reporter_flush(&self->reporter, self->diags);
    lz_reader letters = lz_reader_over(self->held.words.items, self->held.words.count);
    uint64_t seq = (uint64_t)self->events;
    for (lz_mail mail; self->feed != NULL && lz_mail_next(&letters, &mail);) {
        lz_event event = lz_event_read(mail.body);
        event.names = lz_stage_names(self->stage);
        lz_feed_publish(self->feed, self->play->story, tick, &event);
        lz_backlog_add(&self->backlog, self->play->story, ++seq, tick, &event);
    }
    self->events += self->held_count;
    lz_session_drop_events(self);
    return written;
}

void lz_session_drop_events(lz_session *self)
{
    lz_reporter_drop(&self->reporter);
    lz_words_recycle(&self->held.words);
    self->held_count = 0;
}
