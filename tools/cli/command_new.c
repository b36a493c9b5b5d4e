#include "author/shell.h"
#include "author/template.h"
#include "commands.h"

#include <stdio.h>
#include <string.h>

static bool is_usable(const char *name)
{
    bool usable = *name != '\0' && *name != '.' && lz_utf8_valid(name, strlen(name));
    for (const char *at = name; *at != '\0'; at++) {
        usable &= (unsigned char)*at >= ' ' && *at != '\\' && *at != ':' && *at != 0x7F;
    }
    return usable;
}

static void print_next_steps(const char *folder, const char *name)
{
    lz_text path = {0};
    lz_text config = {0};
    lz_text_printf(&path, "%s/%s.yaml", folder, name);
    lz_shell_add_operand(&config, lz_text_string(&path));
    printf("Made %s.play, %s.abl and %s.yaml in %s. Try:\n", name, name, name, folder);
    printf("  lazzi run %s --scenario fare --fast\n", lz_text_string(&config));
    printf("  lazzi check %s\n", lz_text_string(&config));
    printf("  lazzi test %s\n", lz_text_string(&config));
    LZ_FREE(&path);
    LZ_FREE(&config);
}

static lz_exit run(const lz_arguments *arguments)
{
    char *folder = lz_copy_string(arguments->operands.items[0]);
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/';) {
        folder[--length] = '\0';
    }
    const char *slash = strrchr(folder, '/');
    const char *name = slash != NULL ? slash + 1 : folder;
    lz_diags diags = {0};
    if (!is_usable(name)) {
        lz_diags_error(&diags, (lz_span){0},
                       "a story's name is text that does not start with '.' and has no ':' or "
                       "'\\', as in: lazzi new ferry");
    } else if (lz_template_write(folder, name, &diags)) {
        print_next_steps(folder, name);
    }
    free(folder);
    return lz_command_report(&diags) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {{0}};

const lz_command lz_command_new = {
    .name = "new",
    .operands = "NAME",
    .summary = "Make a folder with a small story to start from",
    .example = "lazzi new ferry",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
