#include "bus/hand.h"

#include "bus/identity.h"

enum {
    // A large batch goes back in parts, so that neither side holds several copies of all of it.
    PART_WORDS = 1 << 15
};

static void send_frame(lz_hand *self, lz_frame_kind kind, const lz_words *body)
{
    self->stamp.count += lz_frame_is_counted(kind);
    self->setup.send(self->setup.context, &(lz_bus_frame){kind, self->stamp, *body});
}

void lz_hand_beat(lz_hand *self)
{
    lz_words body = {0};
    if (self->is_welcome) {
        lz_words_put(&body, self->is_leaving);
    } else {
        lz_words_put_string(&body, lz_build_identity());
        lz_words_put_string(&body, self->setup.host);
        lz_words_put_record(&body, &self->setup.hello, sizeof self->setup.hello);
    }
    send_frame(self, self->is_welcome ? LZ_FRAME_PULSE : LZ_FRAME_HELLO, &body);
    LZ_FREE(&body);
}

void lz_hand_rejoin(lz_hand *self)
{
    self->stamp = (lz_stamp){self->stamp.attempt + 1};
    self->received = 0;
    self->is_welcome = false;
    lz_hand_beat(self);
}

static bool begin_epoch(lz_hand *self, lz_reader welcome)
{
    lz_ensemble_free(&self->ensemble);
    self->ensemble = lz_ensemble_make(self->setup.study(self->setup.context, welcome));
    return self->ensemble.production != NULL;
}

static bool do_jobs(lz_hand *self, lz_reader jobs, lz_diags *diags)
{
    lz_job *job = &self->job;
    lz_service service = self->setup.hello.service;
    while (jobs.left > 0) {
        lz_read_record(&jobs, &job->header, sizeof job->header);
        lz_read_ids(&jobs, &job->input);
        if (jobs.failed || job->header.kind >= LZ_JOB_KINDS || job->header.actor >= LZ_ACTORS ||
            lz_actor_service(job->header.actor) != service) {
            lz_diags_error(diags, (lz_span){0},
                           "the %s worker got a job that it does not understand",
                           lz_service_name(service));
            return false;
        }
        int64_t began_us = self->setup.now_us();
        lz_ensemble_perform(&self->ensemble, job);
        lz_words_put(&self->results, (uint32_t)(self->setup.now_us() - began_us));
        lz_words_put_record(&self->results, &job->result, sizeof job->result);
        lz_words_put_ids(&self->results, &job->output);
        if (self->results.count >= PART_WORDS && jobs.left > 0) {
            self->setup.set_busy(self->setup.context, false);
            send_frame(self, LZ_FRAME_RESULTS, &self->results);
            self->setup.set_busy(self->setup.context, true);
            self->results.count = 0;
        }
    }
    return true;
}

static bool work(lz_hand *self, const lz_bus_frame *frame, lz_diags *diags)
{
    bool is_welcome = frame->kind == LZ_FRAME_WELCOME;
    lz_reader body = lz_reader_over(frame->body.items, frame->body.count);
    self->received++;
    self->is_welcome = true;
    self->stamp.ticket = frame->stamp.ticket;
    self->setup.set_busy(self->setup.context, true);
    bool done = is_welcome ? begin_epoch(self, body) : do_jobs(self, body, diags);
    self->setup.set_busy(self->setup.context, false);
    if (done) {
        send_frame(self, is_welcome ? LZ_FRAME_READY : LZ_FRAME_RESULTS, &self->results);
    }
    lz_words_recycle(&self->results);
    if (self->job.header.kind != LZ_JOB_STEP) {
        lz_job_free(&self->job); // A snapshot is far larger than the next job will be.
        LZ_FREE(&self->results);
    }
    return done;
}

bool lz_hand_take(lz_hand *self, const lz_bus_frame *frame, lz_diags *diags)
{
    if (frame->kind == LZ_FRAME_BYE) {
        lz_reader body = lz_reader_over(frame->body.items, frame->body.count);
        const char *refusal = lz_read_bytes(&body, NULL);
        if (refusal[0] != '\0') {
            lz_diags_error(diags, (lz_span){0}, "the %s worker was refused: %s",
                           lz_service_name(self->setup.hello.service), refusal);
        }
        return false;
    }
    if (frame->stamp.attempt != self->stamp.attempt ||
        (self->is_welcome && frame->stamp.ticket != self->stamp.ticket)) {
        return true;
    }
    lz_arrival arrival = lz_frame_arrival(frame, self->received);
    bool is_work =
        frame->kind == LZ_FRAME_WELCOME || (frame->kind == LZ_FRAME_JOBS && self->is_welcome);
    if (frame->kind == LZ_FRAME_REJOIN || arrival == LZ_AFTER_A_GAP) {
        lz_hand_rejoin(self);
    } else if (arrival == LZ_IN_ORDER && is_work) {
        return work(self, frame, diags);
    }
    return true;
}

void lz_hand_free(lz_hand *self)
{
    lz_ensemble_free(&self->ensemble);
    lz_job_free(&self->job);
    LZ_FREE(&self->results);
}
