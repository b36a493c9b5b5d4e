#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *lz_allocated(void *block)
{
    if (block == NULL) {
        fputs("lazzi: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *lz_alloc(size_t count, size_t size)
{
    return lz_allocated(calloc(count > 0 ? count : 1, size > 0 ? size : 1));
}

void *lz_realloc(void *block, size_t size)
{
    return lz_allocated(realloc(block, size > 0 ? size : 1));
}

char *lz_copy_bytes(const void *bytes, size_t length)
{
    char *copy = lz_realloc(NULL, length + 1);
    if (length > 0) {
        memcpy(copy, bytes, length);
    }
    copy[length] = '\0';
    return copy;
}

char *lz_copy_string(const char *string)
{
    return lz_copy_bytes(string, strlen(string));
}
