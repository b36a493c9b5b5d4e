#include "director/actor.h"

static void *create(const lz_actor_setup *setup)
{
    return lz_copy_bytes(setup, sizeof *setup);
}

static uint32_t step(void *actor, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    (void)actor, (void)tick, (void)inbox, (void)outbox;
    return LZ_NONE;
}

static void snapshot(const void *actor, lz_words *words)
{
    (void)actor, (void)words;
}

static void restore(void *actor, lz_reader *reader)
{
    (void)actor, (void)reader;
}

const lz_actor_type lz_director_actor = {
    .create = create, .destroy = free, .step = step, .snapshot = snapshot, .restore = restore};
