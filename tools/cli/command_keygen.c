#include "base/paths.h"
#include "bus/allow_list.h"
#include "commands.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void check_flags(const lz_arguments *arguments, lz_diags *diags)
{
    const char *name = lz_flag_text(arguments, "role");
    const char *character = lz_flag_text(arguments, "character");
    lz_key_role role = LZ_KEY_OPERATOR;
    const char *problem = NULL;
    if (name != NULL && !lz_key_role_named(name, strlen(name), &role)) {
        problem = "--role takes worker, game, player, observer or operator";
    } else if ((name == NULL) != (lz_flag_text(arguments, "stage") == NULL)) {
        problem = "--role and --stage go together; the stage's own key takes neither";
    } else if ((role == LZ_KEY_PLAYER) != (character != NULL)) {
        problem = "--role player and --character go together";
    } else if (character != NULL) {
        problem = lz_allowed_name_problem(character, strlen(character));
    }
    if (problem != NULL) {
        lz_diags_error(diags, (lz_span){0}, "%s", problem);
    }
}

// Both files or neither.
static bool write_pair(const lz_key *key, const char *secret, const char *public, lz_diags *diags)
{
    lz_key shown = {0};
    memcpy(shown.public_key, key->public_key, sizeof shown.public_key);
    if (!lz_key_write(key, secret, diags)) {
        return false;
    }
    if (!lz_key_write(&shown, public, diags)) {
        unlink(secret);
        return false;
    }
    return true;
}

static void print_line(const lz_arguments *arguments, const lz_key *key, const char *stem)
{
    const char *character = lz_flag_text(arguments, "character");
    const char *name = strrchr(stem, '/') != NULL ? strrchr(stem, '/') + 1 : stem;
    printf("%s %s%s%s # %.*s\n", lz_flag_text(arguments, "role"), key->public_key,
           character != NULL ? " " : "", character != NULL ? character : "",
           (int)strcspn(name, "\r\n"), name);
}

static lz_exit keygen(const lz_arguments *arguments)
{
    const char *name = arguments->operands.items[0];
    const char *stage = lz_flag_text(arguments, "stage");
    size_t ending = lz_path_ends_with(name, ".key") ? strlen(".key") : 0;
    char *stem = lz_copy_bytes(name, strlen(name) - ending);
    lz_text secret = {0};
    lz_text public = {0};
    lz_text_printf(&secret, "%s.key", stem);
    lz_text_printf(&public, "%s.pub", stem);
    lz_diags diags = {0};
    lz_key key;
    check_flags(arguments, &diags);
    if (diags.errors == 0 && lz_key_generate(&key, &diags) &&
        (stage == NULL || lz_key_read_public(key.stage_key, stage, &diags)) &&
        write_pair(&key, lz_text_string(&secret), lz_text_string(&public), &diags)) {
        fprintf(stderr, "Wrote %s, which is secret, and %s.\n", secret.items, public.items);
        if (stage != NULL) {
            print_line(arguments, &key, stem);
        }
    }
    free(stem);
    LZ_FREE(&secret);
    LZ_FREE(&public);
    return lz_command_report(&diags) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"role", "worker|game|player|observer|operator",
     "What the key may do. Prints its line for the allow-list"},
    {"stage", "FILE", "With --role: the .pub file of the stage that the key is for"},
    {"character", "NAME", "For a player: the character that it plays"},
    {0},
};

const lz_command lz_command_keygen = {
    .name = "keygen",
    .operands = "NAME",
    .summary = "Make NAME.key and NAME.pub: a stage's key, or with --role a worker's or client's",
    .setup = "lazzi keygen stage",
    .example = "lazzi keygen workers --role worker --stage stage.pub >> allowed.txt",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = keygen,
};
