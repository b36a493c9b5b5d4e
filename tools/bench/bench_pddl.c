// Times the planner on a folder of PDDL problems, against other planners' recorded figures.
// FOLDER holds DOMAIN/domain.pddl, DOMAIN/PROBLEM.pddl and peers.tsv, whose columns are domain,
// problem, planner, cpu_ms and length. Each problem is compared with the faster of the planners
// that have "FF" in their name.
//
// Every run is a fresh process, so it pays for cold caches and page faults as the peers did. The
// time of a process that does nothing is taken off ours, and PEER_START_MS off theirs.
#include "base/diags.h"
#include "measure.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NAME_SIZE = 128,
    RUNS = 31
};

typedef struct problem {
    char domain[NAME_SIZE];
    char name[NAME_SIZE];
    double peer_ms; // 0 if no FF solved it.
    double peer_length;
} problem;

typedef LZ_ARRAY(problem) problems;

static void add_row(problems *all, char *line)
{
    char *fields[5];
    char *rest = NULL;
    for (size_t i = 0; i < LZ_COUNT(fields); i++) {
        fields[i] = strtok_r(i == 0 ? line : NULL, "\t\r\n", &rest);
        if (fields[i] == NULL) {
            return;
        }
    }
    double ms = strtod(fields[3], NULL);
    if (ms <= 0) {
        return;
    }
    if (all->count == 0 || strcmp(LZ_LAST(all).domain, fields[0]) != 0 ||
        strcmp(LZ_LAST(all).name, fields[1]) != 0) {
        LZ_RESIZE(all, all->count + 1);
        snprintf(LZ_LAST(all).domain, NAME_SIZE, "%s", fields[0]);
        snprintf(LZ_LAST(all).name, NAME_SIZE, "%s", fields[1]);
    }
    problem *row = &LZ_LAST(all);
    if (strstr(fields[2], "FF") != NULL && (row->peer_ms == 0 || ms < row->peer_ms)) {
        row->peer_ms = ms;
        row->peer_length = strtod(fields[4], NULL);
    }
}

static problems read_peers(const char *folder)
{
    problems all = {0};
    lz_text path = {0};
    lz_text_printf(&path, "%s/peers.tsv", folder);
    FILE *file = fopen(lz_text_string(&path), "r");
    for (char line[512]; file != NULL && fgets(line, sizeof line, file) != NULL;) {
        add_row(&all, line);
    }
    if (file != NULL) {
        fclose(file);
    }
    LZ_FREE(&path);
    return all;
}

static double children_ms(void)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3;
}

// Returns the CPU time of a command, and counts the lines of its output that are steps.
static double run_ms(char *const *words, uint32_t *length)
{
    FILE *output = tmpfile();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    double before = children_ms();
    pid_t child = 0;
    int status = 0;
    if (posix_spawn(&child, words[0], &files, NULL, words, (char *[]){NULL}) != 0 ||
        waitpid(child, &status, 0) != child || status != 0) {
        fprintf(stderr, "%s failed on %s\n", words[0], words[2] != NULL ? words[3] : words[1]);
        exit(1);
    }
    double ms = children_ms() - before;
    rewind(output);
    *length = 0;
    for (int byte = 0; (byte = fgetc(output)) != EOF;) {
        *length += byte == '(';
    }
    posix_spawn_file_actions_destroy(&files);
    fclose(output);
    return ms;
}

// Planning and idle runs alternate, so that a busy spell slows both.
static double net_ms(char *lazzi, const char *folder, const problem *row, uint32_t *length)
{
    lz_text domain = {0};
    lz_text task = {0};
    lz_text_printf(&domain, "%s/%s/domain.pddl", folder, row->domain);
    lz_text_printf(&task, "%s/%s/%s.pddl", folder, row->domain, row->name);
    lz_text_string(&domain);
    lz_text_string(&task);
    double samples[RUNS];
    for (size_t i = 0; i < RUNS; i++) {
        double idle = run_ms((char *[]){lazzi, "--version", NULL}, length);
        samples[i] =
            run_ms((char *[]){lazzi, "plan", domain.items, task.items, NULL}, length) - idle;
    }
    LZ_FREE(&domain);
    LZ_FREE(&task);
    return fmax(lz_quantile(samples, RUNS, 0.5), 0.01);
}

int main(int count, char **words)
{
    problems all = count == 4 ? read_peers(words[2]) : (problems){0};
    if (all.count == 0) {
        fputs("usage: bench_pddl LAZZI FOLDER PEER_START_MS, with a peers.tsv in FOLDER\n", stderr);
        return 2;
    }
    double peer_start = strtod(words[3], NULL);
    double time_logs = 0;
    double length_logs = 0;
    double compared = 0;
    printf("%-20s %-20s %8s %8s %6s %6s %6s\n", "domain", "problem", "ms", "FF ms", "ratio",
           "steps", "FF");
    for (uint32_t i = 0; i < all.count; i++) {
        const problem *row = &all.items[i];
        uint32_t length = 0;
        double ms = net_ms(words[1], words[2], row, &length);
        double peer_ms = row->peer_ms - peer_start;
        printf("%-20s %-20s %8.2f", row->domain, row->name, ms);
        if (peer_ms <= 0) {
            printf(" %8s %6s %6u\n", "", "", length);
            continue;
        }
        printf(" %8.2f %6.2f %6u %6.0f\n", peer_ms, ms / peer_ms, length, row->peer_length);
        time_logs += log(ms / peer_ms);
        length_logs += log(length / row->peer_length);
        compared++;
    }
    printf("Geometric means over %.0f problems: %.3f of FF's time, %.3f of its length\n", compared,
           exp(time_logs / compared), exp(length_logs / compared));
    LZ_FREE(&all);
    return 0;
}
