// How fast ABL steps, alone, beside waiting goals and in a crowd, and what an idle character
// weighs. Usage: bench_tactics [FOLDER], where the folder holds the programs (default
// tools/bench/abl).
#include "measure.h"
#include "tactics/troupe.h"

#include <malloc.h>
#include <stdio.h>

enum {
    ROUNDS = 7,
    STEPS_PER_ROUND = 5000000,
    CROWD = 100000,
    CROWD_TICKS = 20,
    SHARDS = 64,
};

static lz_abl_library *load(const char *folder, const char *name)
{
    lz_diags diags = {0};
    lz_text text = {0};
    lz_text_printf(&text, "%s/%s", folder, name);
    lz_source *source = lz_source_read(lz_text_string(&text), (lz_span){0}, &diags);
    lz_abl_library *library =
        source != NULL ? lz_abl_compile((const lz_source *[]){source}, 1, NULL, &diags) : NULL;
    if (library == NULL) {
        text.count = 0;
        lz_diags_format(&diags, &text);
        fputs(lz_text_string(&text), stderr);
        exit(2);
    }
    lz_source_destroy(&source);
    lz_diags_free(&diags);
    LZ_FREE(&text);
    return library;
}

/// Each round starts afresh, so the cost of making the waiting goals counts too.
static double seconds_for_each_step(const lz_abl_library *library)
{
    double began = lz_cpu_seconds();
    lz_troupe *troupe =
        lz_troupe_create(&(lz_troupe_setup){library, .rate = 10, .quota = UINT32_MAX});
    lz_troupe_add(troupe, 0, 0, true);
    lz_troupe_run(troupe, STEPS_PER_ROUND);
    double seconds = (lz_cpu_seconds() - began) / (double)lz_troupe_count(troupe).steps;
    lz_troupe_destroy(&troupe);
    return seconds;
}

static void measure_steps(const char *folder)
{
    lz_abl_library *spin = load(folder, "spin.abl");
    lz_abl_library *waiters = load(folder, "waiters.abl");
    double alone[ROUNDS];
    double beside[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        alone[round] = seconds_for_each_step(spin);
        beside[round] = seconds_for_each_step(waiters);
    }
    double base = lz_quantile(alone, ROUNDS, 0.5);
    double loaded = lz_quantile(beside, ROUNDS, 0.5);
    printf("spin.abl     %.1f million steps a second, %.1f ns each\n", 1e-6 / base, base * 1e9);
    printf("waiters.abl  %.1f million steps a second, %.2f times the cost\n", 1e-6 / loaded,
           loaded / base);
    lz_abl_library_destroy(&spin);
    lz_abl_library_destroy(&waiters);
}

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static lz_abl_status keep_ticket(void *context, const lz_abl_call *call, uint32_t ticket)
{
    uint32_t *tickets = context;
    tickets[call->character] = ticket;
    return LZ_ABL_RUNNING;
}

/// Gives every character the goal, or with NULL the result of its act, and runs one tick.
static void prod_crowd(lz_troupe *const *shards, const uint32_t *tickets, uint32_t tick,
                       const char *goal)
{
    for (uint32_t shard = 0; shard < SHARDS; shard++) {
        lz_troupe_begin(shards[shard], tick);
        for (uint32_t character = shard; character < CROWD; character += SHARDS) {
            if (goal != NULL) {
                lz_troupe_start(shards[shard], character, (lz_abl_intention){tick}, goal, NULL, 0);
            } else {
                lz_troupe_result(shards[shard], character, tickets[character], true);
            }
        }
        lz_troupe_run(shards[shard], UINT64_MAX);
    }
}

static void measure_crowd(const char *folder)
{
    lz_abl_library *library = load(folder, "crowd.abl");
    uint32_t *tickets = lz_alloc(CROWD, sizeof *tickets);
    lz_troupe *shards[SHARDS];
    size_t empty = heap_bytes();
    for (uint32_t character = 0; character < CROWD; character++) {
        if (character < SHARDS) {
            shards[character] =
                lz_troupe_create(&(lz_troupe_setup){library, {tickets, keep_ticket}, 1, 10, 1000});
        }
        lz_troupe_add(shards[character % SHARDS], character, 0, false);
    }
    prod_crowd(shards, tickets, 0, "glance");
    printf("idle         %zu bytes a character\n", (heap_bytes() - empty) / CROWD);
    prod_crowd(shards, tickets, 1, "keep_watch");
    printf("waiting      %zu bytes a character\n", (heap_bytes() - empty) / CROWD);
    prod_crowd(shards, tickets, 2, "patrol");
    double began = lz_cpu_seconds();
    for (uint32_t tick = 3; tick < 3 + CROWD_TICKS; tick++) {
        prod_crowd(shards, tickets, tick, NULL);
    }
    printf("crowd.abl    %.0f ns from one act's result to the next act, among %d characters\n",
           (lz_cpu_seconds() - began) * 1e9 / CROWD / CROWD_TICKS, CROWD);
    for (uint32_t shard = 0; shard < SHARDS; shard++) {
        lz_troupe_destroy(&shards[shard]);
    }
    lz_abl_library_destroy(&library);
    free(tickets);
}

int main(int count, char **words)
{
    const char *folder = count > 1 ? words[1] : "tools/bench/abl";
    measure_steps(folder);
    measure_crowd(folder);
    return 0;
}
