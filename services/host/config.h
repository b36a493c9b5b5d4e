// A cluster file. docs/cluster.md describes its keys.
#pragma once

#include "bus/caller.h"
#include "host/play.h"

enum {
    LZ_DEFAULT_SEED = 1,
    LZ_DEFAULT_RATE = 10,
    LZ_RATE_MAX = 1000,
    LZ_WORKERS_MAX = LZ_SHARDS
};

typedef enum lz_port {
    LZ_PORT_LISTEN,
    LZ_PORT_FEED,
    LZ_PORT_BUS,
    LZ_PORT_PLAYER_FEEDS,
    LZ_PORTS
} lz_port;

typedef struct lz_config {
    lz_source *source; // The cluster file, or NULL for a bare story.
    char *story;
    lz_span story_named_at;
    char *tree;        // The file of the plot's tree, or NULL to look beside the story.
    bool ignores_tree; // Whether loading leaves that file unread.
    uint64_t seed;
    uint64_t rate;
    uint64_t characters; // LZ_NONE for as the story has it.
    uint32_t workers[LZ_WORKER_SERVICES];
    char *endpoints[LZ_PORTS]; // NULL for one that is chosen freely.
    char *key; // The paths of the stage's secret key and of its allow-list: both or neither.
    char *allow;
    uint64_t request_rates[LZ_KEY_ROLES];
    bool insecure;
    bool external; // Whether a game owns the world, whatever the story says.
    bool uncached; // Only a flag sets it.
} lz_config;

/// Reads a cluster file, or takes the defaults for NULL or a path that ends in `.play`. Returns
/// false after reporting. Free the config either way.
bool lz_config_read(lz_config *config, const char *path, lz_diags *diags);

/// Gives every service that can use several workers this many.
void lz_config_scale(lz_config *config, uint32_t workers);

/// Sets where clients connect, and frees the other endpoints so that clusters can run side by side.
bool lz_config_listen(lz_config *config, const char *endpoint, lz_diags *diags);

/// Reads and prepares the config's story into a zeroed play.
bool lz_config_load(const lz_config *config, lz_play *play, lz_diags *diags);

void lz_config_free(lz_config *config);
