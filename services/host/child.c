#include "host/child.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

static const char running_program[] = "/proc/self/exe";

typedef LZ_ARRAY(const char *) word_list;

static void add_words(word_list *words, const char *const *more)
{
    for (; more != NULL && *more != NULL; more++) {
        LZ_PUSH(words, *more);
    }
}

// The stage ends its run tidily on a signal. It needs its workers for that, so they leave the
// process group, which is what a terminal or `timeout` signals.
static void become(pid_t parent, lz_service service, const word_list *words)
{
    prctl(PR_SET_PDEATHSIG, service == LZ_STAGE ? SIGTERM : SIGKILL);
    if (getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    if (service != LZ_STAGE) {
        setpgid(0, 0);
        signal(SIGTTOU, SIG_IGN); // Or a terminal may stop it for logging from the background.
    }
    // By its path it keeps its name. That fails if a new build has replaced the file.
    execv(words->items[0], (char *const *)words->items);
    execv(running_program, (char *const *)words->items);
    perror(words->items[0]);
    _exit(EXIT_FAILURE);
}

pid_t lz_child_start(lz_service service, const char *const *flags, const char *const *more)
{
    char program[PATH_MAX] = "";
    if (readlink(running_program, program, sizeof program - 1) < 0) {
        return -1;
    }
    word_list words = {0};
    add_words(&words, (const char *[]){program, "serve", lz_service_name(service), NULL});
    add_words(&words, flags);
    add_words(&words, more);
    LZ_PUSH(&words, NULL);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        become(parent, service, &words);
    }
    LZ_FREE(&words);
    return pid;
}
