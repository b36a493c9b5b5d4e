#include "bus/roster.h"

static const uint32_t first_actors[LZ_WORKER_SERVICES + 1] = {
    0,        1, 2, LZ_FIRST_MIND, LZ_FIRST_TACTICS, LZ_STATEFUL_ACTORS, LZ_STATEFUL_ACTORS + 1,
    LZ_ACTORS};

bool lz_service_is_pool(lz_service service)
{
    return service == LZ_ARGUMENT || service == LZ_PLANNER;
}

bool lz_service_scales(lz_service service)
{
    return service == LZ_MIND || service == LZ_TACTICS || lz_service_is_pool(service);
}

uint32_t lz_first_actor(lz_service service)
{
    return first_actors[service];
}

uint32_t lz_actor_count(lz_service service)
{
    return first_actors[service + 1] - first_actors[service];
}

lz_service lz_actor_service(uint32_t actor)
{
    lz_service service = LZ_WORLD;
    while (first_actors[service + 1] <= actor) {
        service++;
    }
    return service;
}

uint32_t lz_actor_for(lz_service service, uint32_t character)
{
    return first_actors[service] + (lz_actor_count(service) > 1 ? lz_shard_of(character) : 0);
}
