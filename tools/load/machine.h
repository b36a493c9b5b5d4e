// What Linux says of this machine and of its processes.
#pragma once

#include <jansson.h>
#include <sys/types.h>

/// `cpu`, `cores` (those that this process may use), `memory_mb` and `system`.
json_t *lz_machine_describe(void);

/// NaN if there is no such file.
double lz_file_bytes(const char *path);

/// The CPU time of all the process's threads so far. Both are NaN once the process has gone.
double lz_process_cpu_s(pid_t pid);
double lz_process_rss_mb(pid_t pid);
