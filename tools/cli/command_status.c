#include "client.h"
#include "commands.h"

#include <stdio.h>
#include <string.h>

typedef struct column {
    const char *heading;
    const char *key;
    const char *unit;
    bool is_number;
    bool is_share; // Of 1, shown as a percentage.
} column;

static const column summary[] = {
    {"story", "story", ""},           {"state", "state", ""},   {"tick", "tick", ""},
    {"rate", "rate", " Hz"},          {"lag", "lag_ms", " ms"}, {"epoch", "epoch", ""},
    {"recoveries", "recoveries", ""}, {"feed", "feed", ""},
};

static const column columns[] = {
    {"SERVICE", "service", ""},     {"HOST", "host", ""},
    {"PID", "pid", "", true},       {"STATE", "state", ""},
    {"SHARDS", "shards", "", true}, {"LOAD", "load", "%", true, true},
    {"LAG", "lag_ms", " ms", true},
};

// A list, such as that of a worker's shards, is shown as its length.
static const char *cell(const json_t *map, const column *which, lz_text *text)
{
    const json_t *value = json_object_get(map, which->key);
    text->count = 0;
    if (json_is_string(value)) {
        lz_text_add(text, json_string_value(value));
    } else if (json_is_number(value)) {
        double number = json_number_value(value) * (which->is_share ? 100 : 1);
        lz_text_printf(text, "%.0f%s", number, which->unit);
    } else if (json_is_array(value)) {
        lz_text_printf(text, "%zu", json_array_size(value));
    }
    return lz_text_string(text);
}

// 0 if no process has anything to put there.
static int width_of(const json_t *processes, const column *which, lz_text *text)
{
    size_t widest = 0;
    for (size_t i = 0; i < json_array_size(processes); i++) {
        size_t width = strlen(cell(json_array_get(processes, i), which, text));
        widest = width > widest ? width : widest;
    }
    return (int)(widest == 0 || widest > strlen(which->heading) ? widest : strlen(which->heading));
}

// With no process, it prints the headings.
static void print_row(const json_t *process, const int *widths, lz_text *text)
{
    for (size_t i = 0; i < LZ_COUNT(columns); i++) {
        const char *content =
            process != NULL ? cell(process, &columns[i], text) : columns[i].heading;
        if (widths[i] > 0) {
            printf("%s%*s", i > 0 ? "  " : "", columns[i].is_number ? widths[i] : -widths[i],
                   content[0] != '\0' ? content : "-");
        }
    }
    putchar('\n');
}

static void print_status(const json_t *reply)
{
    lz_text text = {0};
    for (size_t i = 0; i < LZ_COUNT(summary); i++) {
        if (cell(reply, &summary[i], &text)[0] != '\0') {
            printf("%-11s %s\n", summary[i].heading, lz_text_string(&text));
        }
    }
    putchar('\n');
    const json_t *processes = json_object_get(reply, "processes");
    int widths[LZ_COUNT(columns)];
    for (size_t i = 0; i < LZ_COUNT(columns); i++) {
        widths[i] = width_of(processes, &columns[i], &text);
    }
    print_row(NULL, widths, &text);
    for (size_t i = 0; i < json_array_size(processes); i++) {
        print_row(json_array_get(processes, i), widths, &text);
    }
    LZ_FREE(&text);
}

static lz_exit run_status(const lz_arguments *arguments)
{
    return lz_client_ask(arguments, json_pack("{ss}", "type", "status"), print_status);
}

static const lz_flag flags[] = {LZ_CLIENT_FLAGS, {0}};

const lz_command lz_command_status = {
    .name = "status",
    .operands = "",
    .summary = "Show a running cluster's tick, and its processes with their shards and lag",
    .setup = LZ_SETUP_CLUSTER,
    .example = "lazzi status --connect tcp://127.0.0.1:5570",
    .flags = flags,
    .run = run_status,
};
