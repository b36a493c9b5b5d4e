#include "bench_flags.h"

#include "base/numbers.h"
#include "run_flags.h"
#include "shipped.h"

#include <string.h>

enum {
    DEFAULT_CROWD = 1000,
    DEFAULT_SECONDS = 10,
    DEFAULT_WARMUP_S = 20, // The town takes that long to settle.
    DEFAULT_ACT_EVERY_MS = 2000,
    SECONDS_MAX = 86400,
    TOPIC_MAX_BYTES = 1000,
    TOPICS_MAX = 1000,
};

static const char *keep(lz_bench_plan *plan, lz_text *text)
{
    const char *kept = lz_arena_string(&plan->arena, text->items, text->count);
    LZ_FREE(text);
    return kept;
}

static const char *find_town(lz_bench_plan *plan)
{
    lz_text path = {0};
    lz_diags diags = {0};
    if (lz_shipped_folder(&path, &diags)) {
        lz_text_add(&path, "/town.yaml");
    }
    return lz_command_report(&diags) ? keep(plan, &path) : NULL;
}

static bool read_list(const lz_arguments *arguments, const char *name, uint32_t least,
                      uint32_t most, lz_ids *list)
{
    const char *text = lz_flag_text(arguments, name);
    if (text == NULL) {
        LZ_PUSH(list, LZ_NONE);
        return true;
    }
    for (const char *at = text;; at++) {
        size_t length = strcspn(at, ",");
        uint64_t value = 0;
        // A leading zero is most likely a thousands separator, as in 30,000.
        if (!lz_parse_whole(at, length, least, most, &value) || (length > 1 && at[0] == '0')) {
            lz_command_error("--%s takes a whole number from %u to %u with no separators, or "
                             "several with commas between them, not '%s'",
                             name, least, most, text);
            return false;
        }
        LZ_PUSH(list, (uint32_t)value);
        at += length;
        if (*at == '\0') {
            return true;
        }
    }
}

static bool read_number(const lz_arguments *arguments, const char *name, uint32_t least,
                        uint32_t most, uint32_t *number)
{
    uint64_t value = *number;
    bool read = lz_flag_number(arguments, name, least, most, &value);
    *number = (uint32_t)value;
    return read;
}

static bool read_numbers(lz_bench_plan *plan, const lz_arguments *arguments)
{
    lz_trial_setup *trial = &plan->trial;
    lz_clients_setup *clients = &trial->clients;
    trial->seconds = DEFAULT_SECONDS;
    trial->warmup_s = DEFAULT_WARMUP_S;
    *clients = (lz_clients_setup){1, 0, DEFAULT_ACT_EVERY_MS, &plan->repertoire};
    return read_list(arguments, "characters", 0, LZ_OBJECTS_MAX, &plan->crowds) &&
           read_list(arguments, "workers", 1, LZ_WORKERS_MAX, &plan->workers) &&
           lz_flag_number(arguments, "rate", 1, LZ_RATE_MAX, &(uint64_t){0}) &&
           lz_flag_number(arguments, "seed", 0, UINT64_MAX, &(uint64_t){0}) &&
           read_number(arguments, "seconds", 1, SECONDS_MAX, &trial->seconds) &&
           read_number(arguments, "warmup", 0, SECONDS_MAX, &trial->warmup_s) &&
           read_number(arguments, "clients", 0, LZ_CLIENTS_MAX, &clients->count) &&
           read_number(arguments, "frozen", 0, LZ_CLIENTS_MAX, &clients->frozen) &&
           read_number(arguments, "act-every", 0, SECONDS_MAX * 1000, &clients->act_every_ms);
}

static bool check_clashes(const lz_bench_plan *plan, const lz_arguments *arguments)
{
    const lz_clients_setup *clients = &plan->trial.clients;
    const char *clash = NULL;
    if (clients->frozen > 0 && clients->frozen >= clients->count) {
        clash = "--frozen must leave a client that reads; give a larger --clients";
    } else if (lz_flag_text(arguments, "embedded") != NULL && plan->workers.items[0] != LZ_NONE) {
        clash = "an embedded run has no workers; drop --embedded or --workers";
    } else if (lz_flag_text(arguments, "find-max") != NULL &&
               (plan->crowds.count > 1 || plan->workers.count > 1 || plan->crowds.items[0] == 0)) {
        clash = "--find-max starts from one crowd of at least 1, on one count of workers";
    } else if (plan->is_series && (lz_flag_text(arguments, "record") != NULL ||
                                   lz_flag_text(arguments, "trace") != NULL)) {
        clash = "--record and --trace hold one run, so they cannot go with a sweep or --find-max";
    }
    if (clash != NULL) {
        lz_command_error("%s", clash);
    }
    return clash == NULL;
}

static void pass_on_flags(lz_bench_plan *plan, const lz_arguments *arguments)
{
    static const char *const names[] = {"rate",  "seed",   "scenario",  "embedded", "no-caches",
                                        "trace", "record", "plot-tree", "fast"};
    for (size_t i = 0; i < LZ_COUNT(names); i++) {
        const char *value = lz_flag_text(arguments, names[i]);
        if (value != NULL) {
            lz_text word = {0};
            lz_text_printf(&word, "--%s%s%s", names[i], value[0] != '\0' ? "=" : "", value);
            LZ_PUSH(&plan->run_flags, keep(plan, &word));
        }
    }
    LZ_PUSH(&plan->run_flags, NULL);
    plan->trial.flags = plan->run_flags.items;
}

static void read_repertoire(lz_repertoire *repertoire, const lz_arguments *arguments,
                            const lz_story *story, lz_diags *diags)
{
    for (uint32_t i = 0; i < arguments->flags.count && diags->errors == 0; i++) {
        const lz_given_flag *flag = &arguments->flags.items[i];
        if (strcmp(flag->name, "do") == 0) {
            lz_repertoire_add_act(repertoire, story, flag->value, diags);
        } else if (strcmp(flag->name, "topic") == 0 &&
                   (strlen(flag->value) > TOPIC_MAX_BYTES ||
                    json_array_size(repertoire->topics) == TOPICS_MAX ||
                    !lz_repertoire_add_topic(repertoire, flag->value))) {
            lz_diags_error(diags, (lz_span){0},
                           "--topic takes UTF-8 text of up to %d bytes, at most %d times",
                           TOPIC_MAX_BYTES, TOPICS_MAX);
        }
    }
    if (diags->errors == 0) {
        lz_repertoire_complete(repertoire, story);
    }
}

static bool read_story(lz_bench_plan *plan, const lz_arguments *arguments)
{
    lz_diags diags = {0};
    lz_config config;
    lz_play play = {0};
    if (lz_config_read(&config, plan->trial.config, &diags) &&
        lz_config_load(&config, &play, &diags)) {
        lz_diags_free(&diags); // The stage shows the story's warnings.
        read_repertoire(&plan->repertoire, arguments, play.story, &diags);
        lz_clients_make_room(plan->trial.clients.count, &diags);
    }
    bool read = lz_command_report(&diags);
    lz_play_free(&play);
    lz_config_free(&config);
    return read;
}

bool lz_bench_plan_read(lz_bench_plan *plan, const lz_arguments *arguments)
{
    *plan = (lz_bench_plan){.repertoire = lz_repertoire_make()};
    if (!read_numbers(plan, arguments)) {
        return false;
    }
    bool searches = lz_flag_text(arguments, "find-max") != NULL;
    plan->is_series = searches || plan->crowds.count > 1 || plan->workers.count > 1;
    if (!check_clashes(plan, arguments)) {
        return false;
    }
    bool is_town = arguments->operands.count == 0;
    if (plan->crowds.items[0] == LZ_NONE && (is_town || searches)) {
        plan->crowds.items[0] = DEFAULT_CROWD;
    }
    pass_on_flags(plan, arguments);
    plan->trial.config = is_town ? find_town(plan) : arguments->operands.items[0];
    return plan->trial.config != NULL && read_story(plan, arguments);
}

void lz_bench_plan_free(lz_bench_plan *plan)
{
    LZ_FREE(&plan->crowds);
    LZ_FREE(&plan->workers);
    LZ_FREE(&plan->run_flags);
    lz_repertoire_free(&plan->repertoire);
    lz_arena_free(&plan->arena);
}
