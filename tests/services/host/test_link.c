#include "bus/link.h"
#include "bus/switchboard.h"
#include "support/support.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/eventfd.h>
#include <unistd.h>

static sem_t may_finish;

static const lz_production *study_slowly(void *context, lz_reader welcome)
{
    (void)welcome;
    sem_wait(&may_finish);
    return context;
}

static void *run_link(void *setup)
{
    lz_diags diags = {0};
    lz_link_run(setup, &diags);
    lz_diags_free(&diags);
    return NULL;
}

static void await_kind(lz_carrier *stage, lz_frame_kind kind, lz_text *address, lz_bus_frame *frame)
{
    while (!stage->receive(stage, address, frame) || frame->kind != kind) {
        stage->wait(stage, 100);
    }
}

static void test_link_keeps_its_pulse_however_long_the_work(void **state)
{
    (void)state;
    lz_diags diags = {0};
    lz_production production = {0};
    lz_switchboard board;
    void *sockets = zmq_ctx_new();
    assert_true(lz_switchboard_open(&board, sockets, "tcp://127.0.0.1:*", NULL, &diags));
    lz_link_setup setup = {
        sockets,           board.bound.endpoint,  .hello = {LZ_PLANNER}, .stop_signal = -1,
        .quit_signal = -1, .study = study_slowly, .context = &production};
    sem_init(&may_finish, 0, 0);
    pthread_t worker;
    assert_int_equal(pthread_create(&worker, NULL, run_link, &setup), 0);

    lz_carrier *stage = &board.carrier;
    lz_text address = {0};
    lz_bus_frame frame = {0};
    await_kind(stage, LZ_FRAME_HELLO, &address, &frame);
    lz_stamp stamp = {frame.stamp.attempt, 7, 1};
    assert_true(stage->send(stage, &address, &(lz_bus_frame){LZ_FRAME_WELCOME, stamp}));
    for (int pulses = 0; pulses < 2; pulses++) {
        await_kind(stage, LZ_FRAME_PULSE, &address, &frame);
        assert_int_equal(frame.stamp.ticket, 7);
        assert_int_equal(frame.stamp.count, 0);
    }
    sem_post(&may_finish);
    await_kind(stage, LZ_FRAME_READY, &address, &frame);
    assert_int_equal(frame.stamp.count, 1);

    assert_true(stage->send(stage, &address, &(lz_bus_frame){LZ_FRAME_BYE, stamp}));
    pthread_join(worker, NULL);
    lz_switchboard_close(&board);
    zmq_ctx_term(sockets);
    LZ_FREE(&address);
    LZ_FREE(&frame.body);
}

static void test_link_quits_without_a_word_from_the_stage(void **state)
{
    (void)state;
    lz_diags diags = {0};
    lz_switchboard board;
    void *sockets = zmq_ctx_new();
    assert_true(lz_switchboard_open(&board, sockets, "tcp://127.0.0.1:*", NULL, &diags));
    lz_link_setup setup = {sockets, board.bound.endpoint, .hello = {LZ_PLANNER}, .stop_signal = -1,
                           .quit_signal = eventfd(0, 0)};
    pthread_t worker;
    assert_int_equal(pthread_create(&worker, NULL, run_link, &setup), 0);
    lz_text address = {0};
    lz_bus_frame frame = {0};
    await_kind(&board.carrier, LZ_FRAME_HELLO, &address, &frame);

    assert_int_equal(eventfd_write(setup.quit_signal, 1), 0);
    assert_int_equal(pthread_join(worker, NULL), 0);
    lz_switchboard_close(&board);
    assert_int_equal(zmq_ctx_term(sockets), 0);
    close(setup.quit_signal);
    LZ_FREE(&address);
    LZ_FREE(&frame.body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_link_keeps_its_pulse_however_long_the_work),
        cmocka_unit_test(test_link_quits_without_a_word_from_the_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
