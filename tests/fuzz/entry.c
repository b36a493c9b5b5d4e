// libFuzzer's way in. LZ_FUZZ_TARGET names the target. With LZ_FUZZ_SEEDS, the program only writes
// the target's seeds into that folder.
#include "fuzz.h"

#include <stdio.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t most);

static const lz_fuzz_target *target;

static void write_seed(const void *bytes, size_t length)
{
    static int count;
    lz_text path = {0};
    lz_text_printf(&path, "%s/seed-%d", getenv("LZ_FUZZ_SEEDS"), count++);
    FILE *file = fopen(lz_text_string(&path), "wb");
    if (file == NULL || fwrite(bytes, 1, length, file) != length || fclose(file) != 0) {
        perror(lz_text_string(&path));
        exit(2);
    }
    LZ_FREE(&path);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    const char *name = getenv("LZ_FUZZ_TARGET");
    for (const lz_fuzz_target *const *each = lz_fuzz_targets; *each != NULL; each++) {
        if (name == NULL) {
            puts((*each)->name);
        } else if (strcmp(name, (*each)->name) == 0) {
            target = *each;
        }
    }
    if (name != NULL && target == NULL) {
        fprintf(stderr, "there is no target '%s'\n", name);
        exit(2);
    }
    if (name != NULL && getenv("LZ_FUZZ_SEEDS") == NULL) {
        return 0;
    }
    if (name != NULL) {
        target->seed(write_seed);
    }
    exit(0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    target->run((const char *)bytes, length);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t most, unsigned seed)
{
    if (length == 0 || seed % 4 == 0 || memchr(bytes, 0, length) != NULL) {
        return LLVMFuzzerMutate(bytes, length, most);
    }
    lz_text changed = {0};
    lz_fuzz_mutate((const char *)bytes, length, seed, &changed);
    length = changed.count < most ? changed.count : most;
    memcpy(bytes, lz_text_string(&changed), length);
    LZ_FREE(&changed);
    return length;
}
