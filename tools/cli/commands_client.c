// The commands that send one request to a running cluster.
#include "client.h"
#include "commands.h"

#include <stdio.h>

static const lz_flag flags[] = {LZ_CLIENT_FLAGS, {0}};

static long long number_in(const json_t *map, const char *key)
{
    return json_integer_value(json_object_get(map, key));
}

static void print_id(const json_t *reply)
{
    printf("act %lld\n", number_in(reply, "id"));
}

static lz_exit run_do(const lz_arguments *arguments)
{
    json_t *args = json_array();
    for (uint32_t i = 1; i < arguments->operands.count; i++) {
        json_array_append_new(args, lz_client_value(arguments->operands.items[i]));
    }
    return lz_client_ask(
        arguments,
        json_pack("{ssssso}", "type", "do", "action", arguments->operands.items[0], "args", args),
        print_id);
}

const lz_command lz_command_do = {
    .name = "do",
    .operands = "ACTION [ARGUMENT...]",
    .summary = "Act for a played character in a running cluster",
    .setup = LZ_SETUP_CLUSTER,
    .example = "lazzi do assist player alera --connect tcp://127.0.0.1:5570",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .flags = flags,
    .run = run_do,
};

static json_t *about_character(const char *type, const lz_arguments *arguments)
{
    return json_pack("{ssss}", "type", type, "character", arguments->operands.items[0]);
}

static void print_beliefs(const json_t *reply)
{
    const json_t *beliefs = json_object_get(reply, "beliefs");
    printf("%-50s %8s  SOURCE\n", "BELIEF", "TICK");
    for (size_t i = 0; i < json_array_size(beliefs); i++) {
        const json_t *belief = json_array_get(beliefs, i);
        const char *from = lz_document_text(belief, "from");
        printf("%-50s %8lld  %s%s%s\n", lz_document_text(belief, "fact"), number_in(belief, "tick"),
               lz_document_text(belief, "source"), from[0] != '\0' ? ", from " : "", from);
    }
}

static lz_exit run_beliefs(const lz_arguments *arguments)
{
    return lz_client_ask(arguments, about_character("beliefs", arguments), print_beliefs);
}

const lz_command lz_command_beliefs = {
    .name = "beliefs",
    .operands = "CHARACTER",
    .summary = "Show what a character in a running cluster believes, and how it learnt it",
    .setup = LZ_SETUP_CLUSTER,
    .example = "lazzi beliefs wurguth --connect tcp://127.0.0.1:5570",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run_beliefs,
};

static void print_strengths(const char *heading, const json_t *list, const char *key)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *status = lz_document_text(item, "status");
        printf("%-11s %-30s %.3f%s%s\n", heading, lz_document_text(item, key),
               json_number_value(json_object_get(item, "strength")), status[0] != '\0' ? "  " : "",
               status);
    }
}

static void print_memory(const json_t *reply)
{
    json_t *feelings = json_object_get(reply, "feelings");
    for (void *at = json_object_iter(feelings); at != NULL;
         at = json_object_iter_next(feelings, at)) {
        printf("%-11s %-30s %.3f\n", "feels", json_object_iter_key(at),
               json_number_value(json_object_iter_value(at)));
    }
    print_strengths("active", json_object_get(reply, "active"), "frame");
    print_strengths("recognizes", json_object_get(reply, "recognized"), "scene");
    const json_t *learnt = json_object_get(reply, "learnt");
    for (size_t i = 0; i < json_array_size(learnt); i++) {
        const json_t *scene = json_array_get(learnt, i);
        printf("%-11s %-30s %s\n", "learnt", lz_document_text(scene, "scene"),
               lz_document_text(scene, "status"));
    }
    const json_t *tried = json_object_get(reply, "tried");
    for (size_t i = 0; i < json_array_size(tried); i++) {
        const json_t *way = json_array_get(tried, i);
        printf("%-11s %-30s worked %lld, failed %lld since\n", "tried",
               lz_document_text(way, "way"), number_in(way, "successes"),
               number_in(way, "setbacks"));
    }
}

static lz_exit run_memory(const lz_arguments *arguments)
{
    return lz_client_ask(arguments, about_character("memory", arguments), print_memory);
}

const lz_command lz_command_memory = {
    .name = "memory",
    .operands = "CHARACTER",
    .summary = "Show what a character in a running cluster feels, recalls and has learnt",
    .setup = "lazzi run dog --quiet --listen tcp://127.0.0.1:5570 &",
    .example = "lazzi memory joe --connect tcp://127.0.0.1:5570",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run_memory,
};

static void print_tree(const json_t *reply)
{
    fputs(lz_document_text(reply, "tree"), stdout);
}

static lz_exit run_tree(const lz_arguments *arguments)
{
    return lz_client_ask(arguments, about_character("tree", arguments), print_tree);
}

const lz_command lz_command_tree = {
    .name = "tree",
    .operands = "CHARACTER",
    .summary = "Show the live ABL goal tree of a character in a running cluster",
    .setup = LZ_SETUP_CLUSTER,
    .example = "lazzi tree wurguth --connect tcp://127.0.0.1:5570",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run_tree,
};
