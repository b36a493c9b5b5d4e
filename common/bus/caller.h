// Who holds a key, as the allow-list says. docs/security.md describes the roles.
#pragma once

typedef enum lz_key_role {
    LZ_KEY_OPERATOR,
    LZ_KEY_GAME,
    LZ_KEY_OBSERVER,
    LZ_KEY_PLAYER,
    LZ_KEY_WORKER,
    LZ_KEY_ROLES,
} lz_key_role;

typedef struct lz_caller {
    lz_key_role role;
    const char *character; // A player's own, and otherwise "".
} lz_caller;

static inline const char *lz_key_role_name(lz_key_role role)
{
    static const char *const names[LZ_KEY_ROLES] = {"operator", "game", "observer", "player",
                                                    "worker"};
    return names[role];
}
