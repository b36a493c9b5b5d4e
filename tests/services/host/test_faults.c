// Plays stories through a real session, door, feed and recording, over a network that a seed fills
// with faults. LAZZI_SLOW=1 runs 10,000 seeds, and LAZZI_SEED=N only that one, or with
// LAZZI_SEEDS so many from there.
#include "bus/parcel.h"
#include "host/session.h"
#include "network.h"
#include "support/support.h"
#include "wire/document.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TICKS = 30,
    RATE = 2, // So that much happens in a few ticks.
    FAULTS = 8,
    CUES = 2,
};

typedef struct cue {
    uint32_t tick;
    const char *request;
} cue;

typedef struct programme {
    const char *config;
    const char *scenario;
    const char *character; // Whose beliefs are asked for all along.
    cue cues[CUES];
    uint32_t crowd;
} programme;

static const programme programmes[] = {
    {LZ_PROJECT_DIR "/configs/guild.yaml",
     NULL,
     "wurguth",
     {{3, "{\"type\": \"do\", \"action\": \"assist\", \"args\": [\"player\", \"alera\"], "
          "\"key\": 1}"},
      {17, "{\"type\": \"do\", \"action\": \"draw_weapon\", \"args\": [\"player\"], "
           "\"key\": \"two\"}"}}},
    {LZ_PROJECT_DIR "/configs/kidnap.yaml", "baseline", "luke"},
    {LZ_PROJECT_DIR "/configs/heist.yaml", "fuses", "milo"},
    {LZ_PROJECT_DIR "/configs/dog.yaml", "escape", "joe"},
    {LZ_PROJECT_DIR "/configs/market.yaml", "mixing", "hassan"},
    {LZ_PROJECT_DIR "/configs/town.yaml", "theft", "odile", .crowd = 20},
};

// The last two take long to start, so they get one seed in a hundred each.
static size_t programme_of(uint64_t seed)
{
    return seed % 100 >= 98 ? seed % 100 - 94 : seed % 4;
}

// One run, through however many stages it takes.
typedef struct trial {
    const programme *programme;
    lz_config config;
    lz_run_options options;
    network *network; // NULL for an undisturbed run.
    lz_rng dice;
    json_t *replies[CUES];
    json_int_t last_heard; // The number of the last event on the feed.
    int64_t recoveries;

    // Of the live stage.
    lz_session session;
    void *client;
    void *reader; // A second client, whose requests are answered by workers.
    bool is_reading;
    void *subscriber;
} trial;

static void send_request(void *socket, json_t *request)
{
    lz_text bytes = {0};
    lz_document_pack(request, &bytes);
    assert_true(lz_send(socket, bytes.items, bytes.count, 0));
    LZ_FREE(&bytes);
    json_decref(request);
}

static json_t *receive(void *socket)
{
    lz_parcel parcel;
    if (!lz_parcel_receive(&parcel, socket, ZMQ_DONTWAIT)) {
        return NULL;
    }
    const char *problem = NULL;
    json_t *message = lz_document_unpack(lz_parcel_bytes(&parcel, parcel.count - 1),
                                         lz_parcel_size(&parcel, parcel.count - 1), &problem);
    lz_parcel_close(&parcel);
    return message;
}

static void serve(trial *self)
{
    lz_desk desk = lz_session_desk(&self->session);
    lz_door_serve(self->session.door, &desk, self->session.transport);
}

// The client also repeats old requests, as if their replies had been lost.
static void give_cues(trial *self)
{
    for (int i = 0; i < CUES; i++) {
        const cue *each = &self->programme->cues[i];
        if (each->request == NULL || each->tick > self->session.told ||
            (self->replies[i] != NULL && lz_rng_below(&self->dice, 4) > 0)) {
            continue;
        }
        send_request(self->client, json_loads(each->request, 0, NULL));
        json_t *reply = NULL;
        while ((reply = receive(self->client)) == NULL) {
            serve(self);
        }
        assert_true(json_is_true(json_object_get(reply, "ok")));
        assert_true(self->replies[i] == NULL || json_equal(reply, self->replies[i]));
        json_decref(self->replies[i]);
        self->replies[i] = reply;
    }
}

static void read_beliefs(trial *self, bool asks_again)
{
    serve(self);
    json_t *reply = receive(self->reader);
    if (reply != NULL) {
        const json_t *code = json_object_get(json_object_get(reply, "error"), "code");
        assert_true(self->is_reading);
        assert_true(code != NULL ? strcmp(json_string_value(code), "interrupted") == 0
                                 : json_is_array(json_object_get(reply, "beliefs")));
        self->is_reading = false;
    }
    if (asks_again && !self->is_reading && lz_rng_below(&self->dice, 3) == 0) {
        send_request(self->reader, json_pack("{ssss}", "type", "beliefs", "character",
                                             self->programme->character));
        self->is_reading = true;
        serve(self);
    }
    json_decref(reply);
}

static void hear_feed(trial *self)
{
    for (json_t *event; (event = receive(self->subscriber)) != NULL; json_decref(event)) {
        assert_int_equal(json_integer_value(json_object_get(event, "seq")), ++self->last_heard);
    }
}

static bool rest(trial *self)
{
    if (self->network != NULL) {
        self->network->carrier.wait(&self->network->carrier, 1000 / RATE);
    }
    return lz_session_attend(&self->session);
}

// Returns false if the stage is killed.
static bool perform(trial *self, bool resumes)
{
    lz_session *session = &self->session;
    bool is_alive = lz_session_raise_curtain(session, resumes);
    while (is_alive && session->told < TICKS) {
        give_cues(self);
        read_beliefs(self, true);
        uint32_t told = session->told;
        is_alive = lz_session_tick(session);
        // A kill at the tick's very end is noticed later, and counts towards the next.
        if (self->network != NULL && self->network->dispatcher != NULL && session->told > told) {
            self->network->deaths = 0;
        }
        is_alive = is_alive && rest(self);
    }
    while (is_alive && self->is_reading) {
        is_alive = rest(self);
        read_beliefs(self, false);
    }
    return is_alive && lz_session_end(session);
}

static void *connect_to(trial *self, int type, lz_port port)
{
    void *socket = lz_socket_open(self->session.context, type);
    lz_socket_set(socket, ZMQ_RCVHWM, 0);
    zmq_setsockopt(socket, ZMQ_SUBSCRIBE, "", 0);
    assert_int_equal(zmq_connect(socket, self->config.endpoints[port]), 0);
    return socket;
}

static void assert_no_errors(const lz_diags *diags)
{
    if (diags->errors > 0) {
        lz_assert_reported(diags, "no error at all");
    }
}

// Starts a stage as `lazzi serve stage` does, and returns whether it saw the run to its end.
static bool run_stage(trial *self)
{
    lz_diags diags = {0};
    lz_play play = {0};
    lz_session *session = &self->session;
    bool resumes = lz_recording_is_begun(self->options.record);
    assert_true(resumes ? lz_play_recorded(&play, self->options.record, true, &diags)
                        : lz_config_load(&self->config, &play, &diags));
    *session = (lz_session){&self->config, &play, &self->options, &diags, -1};
    lz_session_open(session);
    assert_no_errors(&diags);
    if (self->network != NULL) {
        lz_session_open_bus(session, &self->network->carrier, (uint32_t)lz_rng_next(&self->dice));
        self->network->dispatcher = session->dispatcher;
    }
    self->client = connect_to(self, ZMQ_DEALER, LZ_PORT_LISTEN);
    self->reader = connect_to(self, ZMQ_DEALER, LZ_PORT_LISTEN);
    self->subscriber = connect_to(self, ZMQ_SUB, LZ_PORT_FEED);
    self->is_reading = false;
    lz_feed_update(session->feed);

    bool ended = perform(self, resumes);
    hear_feed(self);
    if (!ended) {
        assert_string_equal(lz_dispatcher_failure(session->dispatcher), "killed");
    }
    self->recoveries = session->recoveries;
    zmq_close(self->client);
    zmq_close(self->reader);
    zmq_close(self->subscriber);
    lz_session_close(session);
    assert_no_errors(&diags);
    lz_play_free(&play);
    lz_diags_free(&diags);
    return ended;
}

// A kill can come while the last lines are being written.
static void tear_trace(trial *self)
{
    struct stat status;
    assert_int_equal(stat(self->options.trace, &status), 0);
    off_t size = status.st_size - lz_rng_below(&self->dice, 500);
    assert_int_equal(truncate(self->options.trace, size > 0 ? size : 0), 0);
}

static void configure(lz_config *config, const programme *chosen)
{
    lz_diags diags = {0};
    assert_true(lz_config_read(config, chosen->config, &diags));
    config->rate = RATE;
    config->characters = chosen->crowd > 0 ? chosen->crowd : config->characters;
    lz_config_scale(config, 1);
    for (lz_port port = LZ_PORT_LISTEN; port <= LZ_PORT_FEED; port++) {
        free(config->endpoints[port]);
        config->endpoints[port] =
            lz_copy_string(port == LZ_PORT_LISTEN ? "inproc://door" : "inproc://feed");
    }
}

static lz_source *run_trial(const programme *chosen, network *faults, uint64_t seed,
                            int64_t *recoveries)
{
    static const char *trace;
    static const char *recording;
    trace = trace != NULL ? trace : lz_test_file("trace.jsonl", "");
    recording = recording != NULL ? recording : lz_test_file("run.recording", "");
    trial self = {chosen, .network = faults, .dice = lz_rng_stream(seed, "trial", "clients")};
    self.options = (lz_run_options){.scenario = chosen->scenario,
                                    .trace = trace,
                                    .record = recording,
                                    .ticks = LZ_NONE,
                                    .embedded = true, // It is given the simulated bus instead.
                                    .has_door = true,
                                    .patience_ms = NETWORK_PATIENCE_MS,
                                    .snapshot_ticks = 1 + lz_rng_below(&self.dice, TICKS / 2)};
    configure(&self.config, chosen);
    assert_int_equal(truncate(recording, 0), 0);
    while (!run_stage(&self)) {
        tear_trace(&self);
    }
    *recoveries += self.recoveries;
    lz_diags diags = {0};
    lz_source *written = lz_source_read(trace, (lz_span){0}, &diags);
    assert_non_null(written);
    for (const char *line = written->text; (line = strchr(line, '\n')) != NULL; line++) {
        self.last_heard--;
    }
    assert_int_equal(self.last_heard, 0);
    json_decref(self.replies[0]);
    json_decref(self.replies[1]);
    lz_config_free(&self.config);
    return written;
}

static uint64_t seed_under_way;

static void try_seeds(size_t chosen, uint64_t first, uint64_t end, uint64_t counts[FAULT_KINDS],
                      int64_t *recoveries)
{
    lz_source *calm = NULL;
    lz_config config;
    lz_play play = {0};
    lz_diags diags = {0};
    configure(&config, &programmes[chosen]);
    for (uint64_t seed = first; seed < end; seed++) {
        if (programme_of(seed) != chosen) {
            continue;
        }
        if (calm == NULL) {
            calm = run_trial(&programmes[chosen], NULL, 0, recoveries);
            assert_true(lz_config_load(&config, &play, &diags));
        }
        seed_under_way = seed;
        network faults;
        network_start(&faults, &play.production, seed, FAULTS, counts);
        lz_source *trace = run_trial(&programmes[chosen], &faults, seed, recoveries);
        assert_true(strcmp(trace->text, calm->text) == 0);
        lz_source_destroy(&trace);
        network_free(&faults);
    }
    lz_source_destroy(&calm);
    lz_diags_free(&diags);
    lz_play_free(&play);
    lz_config_free(&config);
}

static void test_faults_leave_the_trace_the_feed_and_the_replies_unchanged(void **state)
{
    (void)state;
    const char *only = getenv("LAZZI_SEED");
    uint64_t first = only != NULL ? strtoull(only, NULL, 10) : 0;
    uint64_t seeds = only != NULL ? 1 : getenv("LAZZI_SLOW") != NULL ? 10000 : 24;
    const char *wanted = getenv("LAZZI_SEEDS");
    seeds = wanted != NULL ? strtoull(wanted, NULL, 10) : seeds;
    uint64_t counts[FAULT_KINDS] = {0};
    int64_t recoveries = 0;
    for (size_t i = 0; i < LZ_COUNT(programmes); i++) {
        try_seeds(i, first, first + seeds, counts, &recoveries);
    }
    uint64_t faults = 0;
    for (int kind = 0; kind < FAULT_KINDS; kind++) {
        assert_true(counts[kind] > 0 || only != NULL);
        faults += counts[kind];
    }
    print_message("%llu seeds, %llu faults, %lld recoveries\n", (unsigned long long)seeds,
                  (unsigned long long)faults, (long long)recoveries);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_faults_leave_the_trace_the_feed_and_the_replies_unchanged),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (failures > 0) {
        print_error("Repeat it with LAZZI_SEED=%llu\n", (unsigned long long)seed_under_way);
    }
    return failures;
}
