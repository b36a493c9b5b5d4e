// The frames between the stage and its workers. The input is a list of moves, each a byte that says
// which, a byte of length, and that many more. A real dispatcher and a real hand talk to each
// other, and the moves put forged frames between theirs. The actors only echo, as a job's letters
// are trusted.
#include "bus/dispatcher.h"
#include "bus/hand.h"
#include "fuzz.h"

typedef enum move {
    TO_THE_STAGE,
    TO_A_WORKER,
    BEAT,
    CARRY, // The frames that are on their way.
    LOSE,
    SUBMIT,
    WAIT,
    EPOCH,
    MOVES
} move;

enum {
    HANDS = LZ_WORKER_SERVICES + 1,
    JOBS = 16,
    CARRIED_MAX = 64
};

typedef struct parcel {
    uint32_t hand;
    bool is_for_stage;
    lz_text bytes;
} parcel;

typedef struct post {
    struct network *network;
    lz_hand hand;
    lz_play play;
    bool has_ended;
} post;

typedef struct network {
    lz_carrier carrier;
    lz_dispatcher *dispatcher;
    post posts[HANDS];
    LZ_ARRAY(parcel) parcels;
    parcel arrived; // For the stage, if it has bytes.
    lz_job jobs[JOBS];
    uint32_t submitted;
    int64_t now_ms;
    lz_words welcome;
} network;

static void queue(network *self, uint32_t hand, bool is_for_stage, const lz_bus_frame *frame)
{
    parcel sent = {hand, is_for_stage};
    lz_frame_pack(frame, &sent.bytes);
    LZ_PUSH(&self->parcels, sent);
}

static bool send_down(lz_carrier *carrier, const lz_text *address, const lz_bus_frame *frame)
{
    network *self = (network *)carrier;
    queue(self, (uint32_t)address->items[0], false, frame);
    return !self->posts[(int)address->items[0]].has_ended;
}

static void send_up(void *context, const lz_bus_frame *frame)
{
    post *from = context;
    queue(from->network, (uint32_t)(from - from->network->posts), true, frame);
}

static bool receive(lz_carrier *carrier, lz_text *address, lz_bus_frame *frame)
{
    parcel *arrived = &((network *)carrier)->arrived;
    bool has_come = arrived->bytes.count > 0 &&
                    lz_frame_unpack(arrived->bytes.items, arrived->bytes.count, frame);
    address->count = 0;
    LZ_PUSH(address, (char)arrived->hand);
    LZ_FREE(&arrived->bytes);
    return has_come;
}

// Nothing comes while the stage waits, so it gives up.
static void wait(lz_carrier *carrier, int milliseconds)
{
    (void)milliseconds;
    lz_dispatcher_fail(((network *)carrier)->dispatcher, "nothing comes");
}

static int64_t now_ms(lz_carrier *carrier)
{
    return ((network *)carrier)->now_ms;
}

static int64_t now_us(void)
{
    return 0;
}

static void on_loss(void *context, const lz_loss *loss)
{
    (void)context;
    if (!lz_utf8_valid(loss->worker.host, strlen(loss->worker.host))) {
        abort();
    }
}

static void set_busy(void *context, bool is_busy)
{
    (void)context;
    (void)is_busy;
}

static void *create_echo(const lz_actor_setup *setup)
{
    (void)setup;
    return lz_alloc(1, sizeof(lz_words));
}

static void destroy_echo(void *self)
{
    LZ_FREE((lz_words *)self);
    free(self);
}

static uint32_t step_echo(void *self, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    (void)self;
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        lz_mail_append(&outbox->words, &mail);
    }
    return tick;
}

static void snapshot_echo(const void *self, lz_words *words)
{
    lz_words_put_ids(words, self);
}

static void restore_echo(void *self, lz_reader *reader)
{
    lz_read_ids(reader, self);
}

static json_t *answer_echo(void *self, uint32_t character, const json_t *request)
{
    (void)self;
    return json_pack("{sbsIsO?}", "ok", true, "character", (json_int_t)character, "was", request);
}

static void write_welcome(lz_words *welcome)
{
    lz_words_put_record(welcome, &(lz_welcome){1, 0, 10, LZ_NONE, 1}, sizeof(lz_welcome));
    lz_words_put_string(welcome, "a.play");
    lz_words_put_string(welcome, "story \"A\". hall: place. role r. crowd 2 r in hall.");
}

static const lz_production *study(void *context, lz_reader welcome)
{
    static const lz_actor_type echo = {.create = create_echo,
                                       .destroy = destroy_echo,
                                       .step = step_echo,
                                       .snapshot = snapshot_echo,
                                       .restore = restore_echo,
                                       .answer = answer_echo};
    static lz_production echoes;
    for (int service = 0; service < LZ_WORKER_SERVICES; service++) {
        echoes.types[service] = &echo;
    }
    lz_play *play = &((post *)context)->play;
    lz_diags diags = {0};
    const lz_words *real = &((post *)context)->network->welcome;
    bool is_real = welcome.left == real->count &&
                   memcmp(welcome.next, real->items, real->count * sizeof(uint32_t)) == 0;
    if (welcome.left > 0 && !is_real) {
        lz_play_free(play);
        *play = (lz_play){0};
        lz_play_receive(play, welcome, &diags);
    }
    return lz_fuzz_settle(&diags) ? &echoes : NULL;
}

static void deliver(network *self, parcel sent)
{
    if (sent.is_for_stage) {
        self->arrived = sent;
        lz_dispatcher_pump(self->dispatcher);
        return;
    }
    post *to = &self->posts[sent.hand];
    lz_bus_frame frame = {0};
    lz_diags diags = {0};
    if (!to->has_ended && lz_frame_unpack(sent.bytes.items, sent.bytes.count, &frame)) {
        to->has_ended = !lz_hand_take(&to->hand, &frame, &diags);
    }
    lz_diags_free(&diags);
    LZ_FREE(&frame.body);
    LZ_FREE(&sent.bytes);
}

static void carry(network *self, uint32_t most, bool is_lost)
{
    for (uint32_t i = 0; i < most && self->parcels.count > 0; i++) {
        parcel next = self->parcels.items[0];
        LZ_REMOVE(&self->parcels, 0);
        if (is_lost) {
            LZ_FREE(&next.bytes);
        } else {
            deliver(self, next);
        }
    }
}

static void submit(network *self, uint32_t hand, size_t length)
{
    if (self->submitted < JOBS) {
        lz_job *job = &self->jobs[self->submitted++];
        job->header = (lz_job_header){(uint32_t)length % LZ_JOB_KINDS,
                                      lz_first_actor((lz_service)(hand % LZ_WORKER_SERVICES))};
        lz_transport *transport = lz_dispatcher_transport(self->dispatcher);
        transport->submit(transport, job);
        lz_dispatcher_flush(self->dispatcher);
    }
}

static void make_move(network *self, unsigned char code, const char *bytes, size_t length)
{
    uint32_t hand = code / MOVES % HANDS;
    move kind = code % MOVES;
    if (kind == TO_THE_STAGE || kind == TO_A_WORKER) {
        parcel forged = {hand, kind == TO_THE_STAGE};
        lz_text_add_bytes(&forged.bytes, bytes, length);
        deliver(self, forged);
    } else if (kind == BEAT) {
        self->posts[hand].hand.is_leaving |= length > 0;
        lz_hand_beat(&self->posts[hand].hand);
    } else if (kind == CARRY || kind == LOSE) {
        carry(self, kind == CARRY && length == 0 ? CARRIED_MAX : 1, kind == LOSE);
    } else if (kind == SUBMIT) {
        submit(self, hand, length);
    } else if (kind == WAIT) {
        self->now_ms += 900;
        lz_dispatcher_pump(self->dispatcher);
    } else {
        lz_dispatcher_end_epoch(self->dispatcher);
        if (lz_dispatcher_gather(self->dispatcher, NULL)) {
            lz_dispatcher_begin_epoch(self->dispatcher, length > 0);
            lz_dispatcher_resume(self->dispatcher);
        }
    }
}

static void on_wait(void *context, int64_t waited_ms)
{
    (void)context;
    (void)waited_ms;
}

static bool run(const char *bytes, size_t length)
{
    network *self = lz_alloc(1, sizeof *self);
    write_welcome(&self->welcome);
    self->carrier = (lz_carrier){send_down, receive, wait, now_ms};
    self->dispatcher = lz_dispatcher_create(
        &(lz_dispatcher_setup){&self->carrier, &self->welcome, 2000, 1, NULL, on_loss, on_wait});
    for (uint32_t i = 0; i < HANDS; i++) {
        post *each = &self->posts[i];
        each->network = self;
        lz_hello hello = {i < LZ_WORKER_SERVICES ? i : LZ_MIND, i};
        each->hand.setup = (lz_hand_setup){hello, "here", send_up, study, set_busy, now_us, each};
    }
    for (size_t at = 0; at + 2 <= length;) {
        size_t size = (unsigned char)bytes[at + 1];
        size = size < length - at - 2 ? size : length - at - 2;
        make_move(self, (unsigned char)bytes[at], bytes + at + 2, size);
        at += 2 + size;
    }
    bool has_answered = self->jobs[0].done;
    lz_dispatcher_destroy(&self->dispatcher);
    carry(self, UINT32_MAX, true);
    for (uint32_t i = 0; i < HANDS; i++) {
        lz_hand_free(&self->posts[i].hand);
        lz_play_free(&self->posts[i].play);
    }
    for (uint32_t i = 0; i < JOBS; i++) {
        lz_job_free(&self->jobs[i]);
    }
    LZ_FREE(&self->parcels);
    LZ_FREE(&self->welcome);
    free(self);
    return has_answered;
}

static void add_move(lz_text *moves, move kind, uint32_t hand, const lz_bus_frame *frame)
{
    lz_text bytes = {0};
    if (frame != NULL) {
        lz_frame_pack(frame, &bytes);
    }
    lz_text_add_bytes(moves, (char[]){(char)(hand * MOVES + kind), (char)bytes.count}, 2);
    lz_text_add_bytes(moves, bytes.items, bytes.count);
    LZ_FREE(&bytes);
}

// Every worker joins and an epoch begins. Then comes one frame of each kind, each way.
static void seed(lz_sower *sow)
{
    for (int i = 0; i < 2 * LZ_FRAME_KINDS; i++) {
        lz_text moves = {0};
        for (uint32_t hand = 0; hand < HANDS; hand++) {
            add_move(&moves, BEAT, hand, NULL);
        }
        add_move(&moves, CARRY, 0, NULL);
        add_move(&moves, EPOCH, 0, NULL);
        add_move(&moves, CARRY, 0, NULL);
        add_move(&moves, SUBMIT, 0, NULL);
        lz_bus_frame frame = {(lz_frame_kind)(i / 2), {0, 1, 3}};
        if (frame.kind == LZ_FRAME_WELCOME) {
            write_welcome(&frame.body);
        } else {
            size_t result = 2 + sizeof(lz_result_header) / sizeof(uint32_t);
            size_t job = 1 + sizeof(lz_job_header) / sizeof(uint32_t);
            LZ_RESIZE(&frame.body, frame.kind == LZ_FRAME_RESULTS ? result : job);
        }
        add_move(&moves, i % 2 == 0 ? TO_THE_STAGE : TO_A_WORKER, 0, &frame);
        add_move(&moves, CARRY, 0, NULL);
        add_move(&moves, WAIT, 0, NULL);
        sow(moves.items, moves.count);
        LZ_FREE(&frame.body);
        LZ_FREE(&moves);
    }
}

const lz_fuzz_target lz_fuzz_worker = {"worker", run, seed};
