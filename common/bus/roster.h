// The actors of a run, numbered the same way in every process.
#pragma once

#include "wire/mail.h"

enum {
    LZ_FIRST_MIND = 3, // After the world, perception and the director.
    LZ_FIRST_TACTICS = LZ_FIRST_MIND + LZ_SHARDS,
    LZ_STATEFUL_ACTORS = LZ_FIRST_TACTICS + LZ_SHARDS,
    LZ_ACTORS = LZ_STATEFUL_ACTORS + 2, // Any worker of a pool can be its one actor.
};

/// Whether the service holds no state, so that any of its workers can serve any request.
bool lz_service_is_pool(lz_service service);

/// Whether the service can use more than one worker.
bool lz_service_scales(lz_service service);

uint32_t lz_first_actor(lz_service service);
uint32_t lz_actor_count(lz_service service);
lz_service lz_actor_service(uint32_t actor);

/// The service's actor that looks after `character`.
uint32_t lz_actor_for(lz_service service, uint32_t character);
