// A client's life: its options and files, and the opening and closing of its line.
#include "base/paths.h"
#include "client.h"

#include <string.h>

static const char *const option_names[LZ_OPTIONS] = {"seed",  "rate",     "characters",
                                                     "world", "scenario", "key"};

const char *lazzi_version(void)
{
    return LAZZI_VERSION;
}

lazzi_client *lazzi_create(void)
{
    lazzi_client *client = lz_alloc(1, sizeof *client);
    lz_text_string(&client->error);
    return client;
}

void lazzi_destroy(lazzi_client *client)
{
    if (client == NULL) {
        return;
    }
    if (client->line != NULL) {
        client->line->close(client->line);
    }
    lz_calls_free(client);
    lz_steps_free(client);
    for (int option = 0; option < LZ_OPTIONS; option++) {
        free(client->options[option]);
    }
    lz_bundle_free(&client->files);
    LZ_FREE(&client->error);
    free(client);
}

const char *lazzi_error(const lazzi_client *client)
{
    return client->error.items;
}

bool lz_client_fail(lazzi_client *client, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    client->error.count = 0;
    lz_text_vprintf(&client->error, format, arguments);
    lz_text_string(&client->error);
    va_end(arguments);
    return false;
}

// Frees the diagnostics, and returns whether there were no errors.
static bool report(lazzi_client *client, lz_diags *diags)
{
    bool clean = diags->errors == 0;
    client->error.count = 0;
    lz_diags_format(diags, &client->error);
    client->error.count -= client->error.count > 0; // The last line end.
    lz_text_string(&client->error);
    lz_diags_free(diags);
    return clean;
}

static bool is_closed(lazzi_client *client)
{
    return client->line == NULL ||
           lz_client_fail(client, "the client is open already; create another");
}

bool lazzi_set_option(lazzi_client *client, const char *name, const char *value)
{
    for (int option = 0; name != NULL && option < LZ_OPTIONS; option++) {
        if (strcmp(name, option_names[option]) == 0 && is_closed(client)) {
            free(client->options[option]);
            client->options[option] = value != NULL ? lz_copy_string(value) : NULL;
            return true;
        }
    }
    return is_closed(client) &&
           lz_client_fail(client,
                          "unknown option '%s'; the options are seed, rate, characters, world, "
                          "scenario and key",
                          name != NULL ? name : "");
}

static void keep_file(lazzi_client *client, lz_source *file)
{
    for (uint32_t i = 0; i < client->files.sources.count; i++) {
        if (strcmp(client->files.sources.items[i]->name, file->name) == 0) {
            lz_source_destroy(&client->files.sources.items[i]);
            client->files.sources.items[i] = file;
            return;
        }
    }
    LZ_PUSH(&client->files.sources, file);
}

bool lazzi_add_file(lazzi_client *client, const char *name, const void *bytes, size_t length)
{
    if (name == NULL || (bytes == NULL && length > 0)) {
        return lz_client_fail(client, "lazzi_add_file needs a name and bytes");
    }
    if (!is_closed(client)) {
        return false;
    }
    lz_text path = {0};
    lz_path_beside(&path, "", name); // Tidied as the names in includes are.
    lz_diags diags = {0};
    lz_source *file =
        lz_source_create(lz_text_string(&path), length > 0 ? bytes : "", length, &diags);
    if (file != NULL) {
        keep_file(client, file);
    }
    LZ_FREE(&path);
    return report(client, &diags);
}

bool lazzi_embed(lazzi_client *client)
{
    if (!is_closed(client)) {
        return false;
    }
    lz_diags diags = {0};
    client->line = lz_line_embed(client, &diags);
    return report(client, &diags);
}

bool lazzi_connect(lazzi_client *client, const char *endpoint)
{
    if (!is_closed(client)) {
        return false;
    }
    lz_diags diags = {0};
    client->line =
        lz_line_connect(endpoint != NULL ? endpoint : "", client->options[LZ_OPTION_KEY], &diags);
    return report(client, &diags);
}
