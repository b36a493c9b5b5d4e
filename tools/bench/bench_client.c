// The CPU time that a frame spends in liblazzi, with 500 characters. In every step, 50 of them see
// someone new, and every act that came in the last step ends.
//
//     bench_client tools/bench/client.play     embedded
//     bench_client ENDPOINT                    with `lazzi run tools/bench/client.play`
#include "base/diags.h"
#include "measure.h"

#include <lazzi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    CHARACTERS = 500,
    SIGHTINGS = 50,
    STEPS = 1000,
    FRAME_NS = 4000000
};

static void put_name(lazzi_draft *draft, const char *key, int number)
{
    char name[16];
    snprintf(name, sizeof name, "c%d", number % CHARACTERS);
    lazzi_put_text(draft, key, name);
}

static bool open_story(lazzi_client *client, const char *where)
{
    if (strstr(where, "://") != NULL) {
        return lazzi_connect(client, where);
    }
    lz_diags diags = {0};
    lz_source *source = lz_source_read(where, (lz_span){0}, &diags);
    bool added = source != NULL && lazzi_add_file(client, where, source->text, source->length);
    lz_source_destroy(&source);
    lz_diags_free(&diags);
    return lazzi_embed(client) && added;
}

static bool succeeds(lazzi_client *client, lazzi_ticket ticket)
{
    lazzi_value *reply = lazzi_reply(client, ticket, 30000);
    bool ok = lazzi_bool(lazzi_get(reply, "ok"));
    lazzi_free(reply);
    return ok;
}

static bool fill_square(lazzi_client *client)
{
    for (int i = 0; i < CHARACTERS; i++) {
        lazzi_draft *spawn = lazzi_input(client, "spawn");
        lazzi_put_text(spawn, "role", "citizen");
        put_name(spawn, "character", i);
    }
    return succeeds(client, lazzi_hello(client, (const char *[]){"greet"}, 1)) &&
           succeeds(client, lazzi_step(client, 1));
}

// Takes the last step's reply, which may be NULL, and sends the next.
static lazzi_ticket answer(lazzi_client *client, lazzi_value *reply, int step, size_t *acts)
{
    const lazzi_value *started = lazzi_get(reply, "acts");
    for (size_t i = 0; i < lazzi_count(started); i++) {
        lazzi_result(client, lazzi_integer(lazzi_get(lazzi_at(started, i), "id")), "succeeded");
    }
    *acts += lazzi_count(started);
    lazzi_free(reply);
    for (int i = step * SIGHTINGS; i < (step + 1) * SIGHTINGS; i++) {
        lazzi_draft *sight = lazzi_input(client, "perceive");
        put_name(sight, "character", i);
        put_name(lazzi_put_list(sight, "subjects"), NULL, i + 1 + i / CHARACTERS);
    }
    return lazzi_step(client, 1);
}

// On a machine with few cores, sending a request lets the cluster take this thread's.
static double thread_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int count, char **words)
{
    lazzi_client *client = lazzi_create();
    if (count != 2 || !open_story(client, words[1]) || !fill_square(client)) {
        fprintf(stderr, "usage: bench_client STORY or ENDPOINT\n%s\n", lazzi_error(client));
        lazzi_destroy(client);
        return 2;
    }
    static double frames_ms[STEPS];
    size_t acts = 0;
    lazzi_ticket ticket = answer(client, NULL, 0, &acts);
    for (int step = 0; step < STEPS;) {
        nanosleep(&(struct timespec){0, FRAME_NS}, NULL);
        double began = thread_ms();
        lazzi_value *reply = lazzi_reply(client, ticket, 0);
        if (reply != NULL) {
            ticket = answer(client, reply, step + 1, &acts);
            frames_ms[step++] = thread_ms() - began;
        }
    }
    printf("%.1f acts a step; a frame that takes one reply and sends the next step: "
           "CPU median %.3f ms, p99 %.3f ms\n",
           (double)acts / STEPS, lz_quantile(frames_ms, STEPS, 0.5),
           lz_quantile(frames_ms, STEPS, 0.99));
    lazzi_destroy(client);
    return 0;
}
