// A game that owns its world. It is valid C and C++.
//
//     inn configs/stories/inn.play     runs the story in this process
//     inn tcp://127.0.0.1:5570         joins `lazzi run configs/inn.yaml`
#include <lazzi.h>
#include <stdio.h>
#include <string.h>

enum {
    STEPS = 20,
    FRAME_MS = 16,
    PATIENCE_MS = 30000
};

// A real game would take the text from its own archives.
static bool embed(lazzi_client *client, const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        perror(path);
        return lazzi_embed(client); // Which fails, having no story.
    }
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    return lazzi_set_option(client, "world", "external") &&
           lazzi_add_file(client, path, text, length) && lazzi_embed(client);
}

static bool is_ok(const lazzi_value *reply)
{
    const lazzi_value *error = lazzi_get(reply, "error");
    if (error != NULL) {
        fprintf(stderr, "refused: %s\n", lazzi_text(lazzi_get(error, "message")));
    }
    return lazzi_bool(lazzi_get(reply, "ok"));
}

// A real game would start an animation, and send the result when that ends or is cancelled.
static void perform(lazzi_client *client, const lazzi_value *acts)
{
    for (size_t i = 0; i < lazzi_count(acts); i++) {
        const lazzi_value *act = lazzi_at(acts, i);
        const lazzi_value *args = lazzi_get(act, "args");
        printf("%s", lazzi_text(lazzi_get(act, "name")));
        for (size_t k = 0; k < lazzi_count(args); k++) {
            printf(" %s", lazzi_text(lazzi_at(args, k)));
        }
        printf("\n");
        lazzi_result(client, lazzi_integer(lazzi_get(act, "id")), "succeeded");
    }
}

static bool take(lazzi_client *client, lazzi_value *reply)
{
    bool ok = is_ok(reply);
    perform(client, lazzi_get(reply, "acts"));
    lazzi_free(reply);
    return ok;
}

static void set_the_scene(lazzi_client *client)
{
    lazzi_draft *sight = lazzi_input(client, "perceive");
    lazzi_put_text(sight, "character", "keeper");
    lazzi_put_text(lazzi_put_list(sight, "subjects"), NULL, "player");

    lazzi_draft *guest = lazzi_input(client, "spawn");
    lazzi_put_text(guest, "role", "guest");
    lazzi_put_text(guest, "character", "ada");

    lazzi_put_text(lazzi_put_list(lazzi_input(client, "facts"), "facts"), NULL, "raining");
}

static bool play(lazzi_client *client)
{
    const char *acts[] = {"go", "greet", "warn", "sit"};
    bool ok = take(client, lazzi_reply(client, lazzi_hello(client, acts, 4), PATIENCE_MS));
    set_the_scene(client);
    lazzi_ticket step = 0;
    for (int done = 0; ok && done < STEPS;) {
        step = step != 0 ? step : lazzi_step(client, 1);
        // A real game would pass 0, and go on to draw its frame.
        lazzi_value *reply = lazzi_reply(client, step, FRAME_MS);
        if (reply != NULL) {
            ok = take(client, reply);
            step = 0;
            done++;
        }
    }
    return ok;
}

int main(int count, char **words)
{
    if (count != 2) {
        fprintf(stderr, "usage: inn STORY.play, or inn ENDPOINT\n");
        return 2;
    }
    lazzi_client *client = lazzi_create();
    bool is_endpoint = strstr(words[1], "://") != NULL;
    bool ok =
        (is_endpoint ? lazzi_connect(client, words[1]) : embed(client, words[1])) && play(client);
    if (!ok) {
        fprintf(stderr, "%s\n", lazzi_error(client));
    }
    lazzi_destroy(client);
    return ok ? 0 : 1;
}
