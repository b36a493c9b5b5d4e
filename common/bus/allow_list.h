// The file that says which keys a stage admits, and as what. Each line reads `ROLE KEY`, and a
// player's ends with its character. A list is for one thread.
#pragma once

#include "base/symbols.h"
#include "bus/caller.h"
#include "bus/key.h"

#include <sys/stat.h>

enum {
    LZ_ALLOWED_CHARACTERS_MAX = 128, // Each has a socket for its feed.
    LZ_ALLOWED_NAME_MAX = 200,
};

/// Set `path`, which is borrowed, and zero the rest.
typedef struct lz_allow_list {
    const char *path;
    struct stat status; // Of the file when it was last read.
    bool is_settled;    // Whether a change since then would show in its status.
    bool was_read;
    lz_source *source;
    lz_symbols keys;
    LZ_ARRAY(lz_caller) callers; // By key.
    lz_symbols characters;       // Never forgotten, so that a caller outlasts a change.
} lz_allow_list;

/// Reads the file again if it may have changed, and returns whether it had. A bad line admits
/// nobody, and nor does a file that cannot be read; each change's mistakes are reported once.
bool lz_allow_list_refresh(lz_allow_list *list, lz_diags *diags);

/// Looks up LZ_KEY_LENGTH characters. The caller's character lasts as long as the list.
bool lz_allow_list_find(const lz_allow_list *list, const char *key, lz_caller *caller);

void lz_allow_list_free(lz_allow_list *list);

/// Why a player's character cannot have this name, or NULL if it can.
const char *lz_allowed_name_problem(const char *name, size_t length);

bool lz_key_role_named(const char *name, size_t length, lz_key_role *role);
