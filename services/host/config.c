#include "host/config.h"

#include "base/lexer.h"
#include "base/numbers.h"
#include "base/paths.h"
#include "bus/allow_list.h"
#include "host/forecast.h"
#include "host/tree_file.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <yaml.h>

// libyaml takes time in the square of the nesting, so the file is kept small.
enum {
    FILE_MAX_BYTES = 16384,
    REQUEST_RATE_MAX = 1000000,
};

typedef struct reader {
    lz_config *config;
    yaml_document_t document;
    lz_diags *diags;
    lz_span endpoint_spans[LZ_PORTS];
    lz_span keys_span;
} reader;

static lz_span span_at(const lz_source *source, yaml_mark_t mark)
{
    uint32_t offset = mark.line < source->line_starts.count ? source->line_starts.items[mark.line]
                                                            : source->length;
    for (size_t column = 0; column < mark.column && offset < source->length; column++) {
        offset += (uint32_t)lz_utf8_length(source->text + offset, source->length - offset);
    }
    return (lz_span){source, offset};
}

static lz_span span_of(const reader *self, const yaml_node_t *node)
{
    return span_at(self->config->source, node->start_mark);
}

// A scalar may hold "\0", and must not pass for what comes before that. It counts as empty.
static const char *text_of(const yaml_node_t *node)
{
    if (node->type != YAML_SCALAR_NODE) {
        return node->type == YAML_MAPPING_NODE ? "{...}" : "[...]";
    }
    const char *text = (const char *)node->data.scalar.value;
    return strlen(text) == node->data.scalar.length ? text : "";
}

static bool read_number(reader *self, const char *key, const yaml_node_t *node, uint64_t least,
                        uint64_t most, uint64_t *value)
{
    const char *text = text_of(node);
    bool read = lz_parse_whole(text, strlen(text), least, most, value);
    if (!read) {
        lz_diags_error(self->diags, span_of(self, node),
                       "'%s' takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", key,
                       least, most, text);
    }
    return read;
}

static void read_switch(reader *self, const char *key, const yaml_node_t *node, bool *value)
{
    const char *text = text_of(node);
    *value = strcasecmp(text, "true") == 0 || strcasecmp(text, "yes") == 0;
    if (!*value && strcasecmp(text, "false") != 0 && strcasecmp(text, "no") != 0) {
        lz_diags_error(self->diags, span_of(self, node), "'%s' takes true or false, not '%s'", key,
                       text);
    }
}

static void read_path(reader *self, const char *key, const yaml_node_t *node, const char *what,
                      char **value)
{
    if (node->type != YAML_SCALAR_NODE || text_of(node)[0] == '\0') {
        lz_diags_error(self->diags, span_of(self, node), "'%s' takes the path of %s", key, what);
        return;
    }
    lz_text path = {0};
    lz_path_beside(&path, self->config->source->name, text_of(node));
    *value = lz_copy_string(lz_text_string(&path));
    LZ_FREE(&path);
}

typedef void entry_reader(reader *self, const yaml_node_t *key, const yaml_node_t *value);

static void read_entries(reader *self, const yaml_node_t *mapping, entry_reader *read)
{
    lz_symbols seen = {0};
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&self->document, pair->key);
        uint32_t fresh = lz_symbols_count(&seen);
        if (lz_symbols_intern(&seen, text_of(key), strlen(text_of(key))) != fresh) {
            lz_diags_error(self->diags, span_of(self, key), "'%s' is given twice; keep one",
                           text_of(key));
        } else {
            read(self, key, yaml_document_get_node(&self->document, pair->value));
        }
    }
    lz_symbols_free(&seen);
}

static void read_worker_count(reader *self, const yaml_node_t *key, const yaml_node_t *value)
{
    lz_service service = LZ_WORLD;
    uint64_t count = 1;
    if (!lz_service_named(text_of(key), &service) || service == LZ_STAGE) {
        lz_text known = {0};
        lz_service_list(LZ_WORKER_SERVICES - 1, &known);
        lz_diags_error(self->diags, span_of(self, key), "unknown service '%s'; the workers are %s",
                       text_of(key), lz_text_string(&known));
        LZ_FREE(&known);
    } else if (read_number(self, text_of(key), value, 1,
                           lz_service_scales(service) ? LZ_WORKERS_MAX : 1, &count)) {
        self->config->workers[service] = (uint32_t)count;
    }
}

static void read_workers(reader *self, const yaml_node_t *node)
{
    uint64_t count = 1;
    if (node->type == YAML_MAPPING_NODE) {
        read_entries(self, node, read_worker_count);
    } else if (read_number(self, "workers", node, 1, LZ_WORKERS_MAX, &count)) {
        lz_config_scale(self->config, (uint32_t)count);
    }
}

static void read_request_rate(reader *self, const yaml_node_t *key, const yaml_node_t *value)
{
    const char *name = text_of(key);
    lz_key_role role = LZ_KEY_WORKER;
    if (!lz_key_role_named(name, strlen(name), &role) || role == LZ_KEY_WORKER) {
        lz_diags_error(self->diags, span_of(self, key),
                       "'%s' is no client's role; they are game, player, observer and operator",
                       name);
    } else {
        read_number(self, name, value, 1, REQUEST_RATE_MAX, &self->config->request_rates[role]);
    }
}

static void read_request_rates(reader *self, const yaml_node_t *node)
{
    if (node->type == YAML_MAPPING_NODE) {
        read_entries(self, node, read_request_rate);
    } else {
        lz_diags_error(self->diags, span_of(self, node),
                       "'request_rates' takes requests a second by role, such as {player: 20}");
    }
}

static void read_world(reader *self, const yaml_node_t *node)
{
    self->config->external = strcmp(text_of(node), "external") == 0;
    if (!self->config->external && strcmp(text_of(node), "built-in") != 0) {
        lz_diags_error(self->diags, span_of(self, node),
                       "'world' takes external or built-in, not '%s'", text_of(node));
    }
}

static void read_setting(reader *self, const yaml_node_t *key, const yaml_node_t *value)
{
    static const char *const ports[LZ_PORTS] = {"listen", "feed", "bus", "player_feeds"};
    lz_config *config = self->config;
    const char *name = text_of(key);
    for (int port = 0; port < LZ_PORTS; port++) {
        if (strcmp(name, ports[port]) == 0) {
            config->endpoints[port] = lz_copy_string(text_of(value));
            self->endpoint_spans[port] = span_of(self, value);
            return;
        }
    }
    if (strcmp(name, "story") == 0) {
        config->story_named_at = span_of(self, value);
        read_path(self, name, value, "a .play file", &config->story);
    } else if (strcmp(name, "plot_tree") == 0) {
        read_path(self, name, value, "a file from 'lazzi direct --out'", &config->tree);
    } else if (strcmp(name, "key") == 0) {
        self->keys_span = span_of(self, key);
        read_path(self, name, value, "a .key file from 'lazzi keygen'", &config->key);
    } else if (strcmp(name, "allow") == 0) {
        self->keys_span = span_of(self, key);
        read_path(self, name, value, "an allow-list", &config->allow);
    } else if (strcmp(name, "request_rates") == 0) {
        read_request_rates(self, value);
    } else if (strcmp(name, "seed") == 0) {
        read_number(self, name, value, 0, UINT64_MAX, &config->seed);
    } else if (strcmp(name, "rate") == 0) {
        read_number(self, name, value, 1, LZ_RATE_MAX, &config->rate);
    } else if (strcmp(name, "characters") == 0) {
        read_number(self, name, value, 0, LZ_OBJECTS_MAX, &config->characters);
    } else if (strcmp(name, "workers") == 0) {
        read_workers(self, value);
    } else if (strcmp(name, "world") == 0) {
        read_world(self, value);
    } else if (strcmp(name, "insecure") == 0) {
        read_switch(self, name, value, &config->insecure);
    } else {
        lz_diags_error(self->diags, span_of(self, key),
                       "unknown key '%s'; the keys are story, world, plot_tree, seed, rate, "
                       "characters, workers, "
                       "listen, feed, bus, player_feeds, key, allow, request_rates and insecure",
                       name);
    }
}

static bool check_endpoint(const lz_config *config, const char *endpoint, lz_span span,
                           lz_diags *diags)
{
    const char *problem = lz_endpoint_problem(endpoint);
    if (problem == NULL && !config->insecure && config->key == NULL &&
        !lz_endpoint_is_local(endpoint)) {
        problem = "other machines could reach it, and nothing checks who they are; use 127.0.0.1 "
                  "or ipc, give the cluster file a 'key' and an 'allow' list (see 'lazzi keygen "
                  "--help'), or put 'insecure: true' in it";
    }
    if (problem != NULL) {
        lz_diags_error(diags, span, "cannot use the endpoint '%s': %s", endpoint, problem);
    }
    return problem == NULL;
}

static void check_keys(const reader *self)
{
    const lz_config *config = self->config;
    const char *players = config->endpoints[LZ_PORT_PLAYER_FEEDS];
    if (self->diags->errors == 0 && (config->key == NULL) != (config->allow == NULL)) {
        lz_diags_error(self->diags, self->keys_span,
                       "'key' and 'allow' go together: the stage's own key, and the list of those "
                       "that it admits");
    } else if (config->key != NULL && config->insecure) {
        lz_diags_error(self->diags, self->keys_span,
                       "with keys every tcp endpoint needs one, so remove 'insecure: true'");
    }
    if (players != NULL && (config->key == NULL || lz_endpoint_is_ipc(players))) {
        lz_diags_error(self->diags, self->endpoint_spans[LZ_PORT_PLAYER_FEEDS],
                       "players are known by their keys, so 'player_feeds' needs 'key', 'allow' "
                       "and a tcp endpoint");
    }
}

static void read_document(reader *self)
{
    lz_config *config = self->config;
    const yaml_node_t *root = yaml_document_get_root_node(&self->document);
    if (root != NULL && root->type == YAML_MAPPING_NODE) {
        read_entries(self, root, read_setting);
    }
    if (config->story_named_at.source == NULL) {
        lz_diags_error(self->diags, (lz_span){config->source},
                       "a cluster file needs a line such as 'story: village.play'");
    }
    check_keys(self);
    for (int port = 0; port < LZ_PORTS; port++) {
        if (config->endpoints[port] != NULL) {
            check_endpoint(config, config->endpoints[port], self->endpoint_spans[port],
                           self->diags);
        }
    }
}

// libyaml loads one document at a time, and gives one with no root at the end.
static bool read_documents(reader *self, yaml_parser_t *parser)
{
    for (bool is_first = true, goes_on = true; goes_on; is_first = false) {
        if (!yaml_parser_load(parser, &self->document)) {
            return false;
        }
        const yaml_node_t *root = yaml_document_get_root_node(&self->document);
        goes_on = root != NULL;
        if (is_first) {
            read_document(self);
        } else if (goes_on && text_of(root)[0] != '\0') {
            lz_diags_error(self->diags, span_of(self, root),
                           "a cluster file is one document; remove the '---' above this");
        }
        yaml_document_delete(&self->document);
    }
    return true;
}

static void parse(lz_config *config, lz_diags *diags)
{
    // YAML forbids indenting with tabs and pasted no-break spaces, but people do it.
    char *text = lz_copy_string(config->source->text);
    for (char *at = text; *at != '\0'; at++) {
        memset(at, ' ', *at != '\n' ? lz_space_length(at) : 0);
    }
    reader self = {config, .diags = diags};
    yaml_parser_t parser;
    lz_allocated(yaml_parser_initialize(&parser) ? &parser : NULL);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, config->source->length);
    if (!read_documents(&self, &parser)) {
        lz_span span = parser.error == YAML_READER_ERROR
                           ? (lz_span){config->source, (uint32_t)parser.problem_offset}
                           : span_at(config->source, parser.problem_mark);
        const char *original = config->source->text;
        bool is_mixed = strstr(original, "\n\t") != NULL && strstr(original, "\n ") != NULL;
        lz_diags_error(diags, span, "this is not YAML: %s; %s",
                       parser.problem != NULL ? parser.problem : "memory ran out",
                       is_mixed ? "indent with spaces or with tabs, and not with both"
                                : "each line should read 'key: value'");
    }
    yaml_parser_delete(&parser);
    free(text);
}

bool lz_config_read(lz_config *config, const char *path, lz_diags *diags)
{
    *config = (lz_config){.seed = LZ_DEFAULT_SEED,
                          .rate = LZ_DEFAULT_RATE,
                          .characters = LZ_NONE,
                          .request_rates = {[LZ_KEY_OPERATOR] = 10000,
                                            [LZ_KEY_GAME] = 10000,
                                            [LZ_KEY_OBSERVER] = 1000,
                                            [LZ_KEY_PLAYER] = 100}};
    for (int service = 0; service < LZ_WORKER_SERVICES; service++) {
        config->workers[service] = 1;
    }
    if (path == NULL) {
        return diags->errors == 0;
    }
    if (lz_path_ends_with(path, ".play")) {
        config->story = lz_copy_string(path);
        return true;
    }
    config->source = lz_source_read(path, (lz_span){0}, diags);
    if (config->source != NULL && config->source->length > FILE_MAX_BYTES) {
        lz_diags_error(diags, (lz_span){config->source},
                       "a cluster file may have at most %d bytes; a story's name must end in .play",
                       FILE_MAX_BYTES);
    } else if (config->source != NULL) {
        parse(config, diags);
    }
    return diags->errors == 0;
}

void lz_config_scale(lz_config *config, uint32_t workers)
{
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        config->workers[service] = lz_service_scales(service) ? workers : 1;
    }
}

static void free_endpoints(lz_config *config)
{
    for (int port = 0; port < LZ_PORTS; port++) {
        free(config->endpoints[port]);
        config->endpoints[port] = NULL;
    }
}

bool lz_config_listen(lz_config *config, const char *endpoint, lz_diags *diags)
{
    free_endpoints(config);
    config->endpoints[LZ_PORT_LISTEN] = lz_copy_string(endpoint);
    return check_endpoint(config, endpoint, (lz_span){0}, diags);
}

// Only a file that the user named is missed.
static void load_tree(const lz_config *config, lz_play *play, lz_diags *diags)
{
    lz_text beside = {0};
    lz_tree_file_beside(&beside, config->story);
    if (config->tree != NULL || access(lz_text_string(&beside), F_OK) == 0) {
        lz_tree_file_read(play, config->tree != NULL ? config->tree : lz_text_string(&beside),
                          diags);
    }
    LZ_FREE(&beside);
}

bool lz_config_load(const lz_config *config, lz_play *play, lz_diags *diags)
{
    // The name is tidied as those of includes are, so that a file that includes this one is known.
    lz_text path = {0};
    lz_path_beside(&path, "", config->story);
    play->bundle.reads_files = true;
    play->production.uncached = config->uncached;
    bool opened =
        lz_bundle_open(&play->bundle, lz_text_string(&path), config->story_named_at, diags) != NULL;
    LZ_FREE(&path);
    if (opened && config->external) {
        lz_bundle_make_external(&play->bundle, diags);
    }
    bool loaded = opened &&
                  lz_play_prepare(play, config->seed, (uint32_t)config->rate,
                                  (uint32_t)config->characters, diags) &&
                  lz_forecast_check(play, diags);
    if (loaded && play->story->plot != NULL && !config->ignores_tree) {
        load_tree(config, play, diags);
    }
    return loaded;
}

void lz_config_free(lz_config *config)
{
    free_endpoints(config);
    free(config->story);
    free(config->key);
    free(config->allow);
    free(config->tree);
    lz_source_destroy(&config->source);
}
