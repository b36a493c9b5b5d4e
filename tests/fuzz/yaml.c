// A cluster file. Nothing that it names is opened.
#include "fuzz.h"
#include "host/config.h"

#include <stdio.h>
#include <unistd.h>

static bool run(const char *bytes, size_t length)
{
    static FILE *file;
    file = file != NULL ? file : tmpfile();
    if (file == NULL || ftruncate(fileno(file), 0) != 0 ||
        pwrite(fileno(file), bytes, length, 0) != (ssize_t)length) {
        abort();
    }
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    lz_diags diags = {0};
    lz_config config;
    lz_config_read(&config, path, &diags);
    lz_config_free(&config);
    return lz_fuzz_settle(&diags);
}

static void seed(lz_sower *sow)
{
    lz_fuzz_sow_files(sow, "configs/*.yaml");
    lz_fuzz_sow_files(sow, "deploy/*/cluster.yaml");
    lz_fuzz_sow_examples(sow, "yaml");
}

const lz_fuzz_target lz_fuzz_yaml = {"yaml", run, seed};
