// The name by which a process says which machine it is on.
#pragma once

#include <unistd.h>

enum {
    LZ_HOST_NAME_BYTES = 65
};

/// Fills in and returns `name`, in plain ASCII.
static inline const char *lz_host_name(char name[LZ_HOST_NAME_BYTES])
{
    if (gethostname(name, LZ_HOST_NAME_BYTES) != 0) {
        name[0] = '\0';
    }
    name[LZ_HOST_NAME_BYTES - 1] = '\0';
    for (char *each = name; *each != '\0'; each++) {
        if (*each < ' ' || *each > '~') {
            *each = '?';
        }
    }
    return name;
}
