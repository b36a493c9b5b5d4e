#define _GNU_SOURCE // For sched_getaffinity.

#include "load/machine.h"

#include "load/figures.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum {
    LINE_BYTES = 512
};

// Finds a line of the form "key: value" in a file under /proc. Returns the value, or "".
static const char *read_field(const char *path, const char *key, char line[LINE_BYTES])
{
    FILE *file = fopen(path, "re");
    char *value = NULL;
    while (file != NULL && value == NULL && fgets(line, LINE_BYTES, file) != NULL) {
        value = strncmp(line, key, strlen(key)) == 0 ? strchr(line, ':') : NULL;
    }
    if (file != NULL) {
        fclose(file);
    }
    if (value == NULL) {
        return "";
    }
    value[strcspn(value, "\n")] = '\0';
    return value + strspn(value, ": \t");
}

static double read_megabytes(const char *path, const char *key)
{
    char line[LINE_BYTES];
    const char *kilobytes = read_field(path, key, line);
    return kilobytes[0] != '\0' ? strtod(kilobytes, NULL) / 1024 : NAN;
}

json_t *lz_machine_describe(void)
{
    struct utsname system = {0};
    uname(&system);
    char line[LINE_BYTES];
    const char *model = read_field("/proc/cpuinfo", "model name", line);
    cpu_set_t usable;
    long cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
    json_t *machine = json_object();
    json_object_set_new(machine, "cpu", json_string(model[0] != '\0' ? model : system.machine));
    lz_figure_put_count(machine, "cores", cores);
    lz_figure_put(machine, "memory_mb", round(read_megabytes("/proc/meminfo", "MemTotal")));
    json_object_set_new(machine, "system",
                        json_sprintf("%s %s %s", system.sysname, system.release, system.machine));
    return machine;
}

double lz_file_bytes(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? (double)file.st_size : NAN;
}

double lz_process_cpu_s(pid_t pid)
{
    clockid_t clock;
    struct timespec used;
    return clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0
               ? (double)used.tv_sec + (double)used.tv_nsec / 1e9
               : NAN;
}

double lz_process_rss_mb(pid_t pid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    return read_megabytes(path, "VmRSS");
}
