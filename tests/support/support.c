#include "support/support.h"

#include "base/arena.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static lz_arena paths;
static char scratch[] = "/tmp/lazzi-test-XXXXXX";
static bool scratch_made;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static const char *join(const char *folder, const char *name)
{
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = lz_arena_alloc(&paths, size);
    snprintf(path, size, "%s/%s", folder, name);
    return path;
}

const char *lz_test_file(const char *name, const char *content)
{
    if (!scratch_made) {
        assert_non_null(mkdtemp(scratch));
        atexit(remove_scratch);
        scratch_made = true;
    }
    const char *path = join(scratch, name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *lz_test_case(const char *relative)
{
    const char *path = join(LZ_PROJECT_DIR "/../shared/cases", relative);
    if (access(path, R_OK) != 0) {
        print_message("skipped: the outside case %s is not here\n", relative);
        skip();
    }
    return path;
}

static char *content_of(const char *path)
{
    lz_diags diags = {0};
    lz_source *source = lz_source_read(path, (lz_span){0}, &diags);
    assert_non_null(source);
    char *content = lz_copy_string(source->text);
    lz_source_destroy(&source);
    return content;
}

lz_outcome lz_test_lazzi(const char *first, ...)
{
    LZ_ARRAY(char *) words = {0};
    LZ_PUSH(&words, LZ_PROGRAM);
    va_list rest;
    va_start(rest, first);
    for (const char *word = first; word != NULL; word = va_arg(rest, const char *)) {
        LZ_PUSH(&words, (char *)word);
    }
    va_end(rest);
    LZ_PUSH(&words, NULL);

    const char *out = lz_test_file("stdout", "");
    const char *err = lz_test_file("stderr", "");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out, O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err, O_WRONLY, 0);
    pid_t child = 0;
    assert_int_equal(posix_spawn(&child, LZ_PROGRAM, &files, NULL, words.items, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    LZ_FREE(&words);

    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (lz_outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                        content_of(out), content_of(err)};
}

void lz_outcome_free(lz_outcome *outcome)
{
    free(outcome->out);
    free(outcome->err);
}

lz_source *lz_test_source(const char *name, const char *text)
{
    lz_diags diags = {0};
    lz_source *source = lz_source_create(name, text, strlen(text), &diags);
    assert_non_null(source);
    return source;
}

void lz_assert_contains(const char *text, const char *part)
{
    if (strstr(text, part) == NULL) {
        fprintf(stderr, "expected to find:\n%s\nin:\n%s\n", part, text);
        fail();
    }
}

void lz_assert_reported(const lz_diags *diags, const char *part)
{
    lz_text text = {0};
    lz_diags_format(diags, &text);
    lz_assert_contains(lz_text_string(&text), part);
    LZ_FREE(&text);
}
