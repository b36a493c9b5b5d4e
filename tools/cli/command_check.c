#include "author/check/check.h"
#include "author/json_text.h"
#include "commands.h"
#include "story/writing.h"

#include <string.h>

static lz_text pursuit_of(const lz_story *story, uint32_t character)
{
    const lz_pattern *pursues = &lz_story_role(story, character)->pursues;
    lz_term call = lz_pattern_fill(pursues, &(lz_bindings){{lz_object_value(character)}});
    lz_text text = {0};
    lz_write_call(&text, story, &story->supertasks.items[call.head].signature, &call);
    return text;
}

static void print_opening(const lz_story *story, const lz_first_choice *opening)
{
    lz_text pursuit = pursuit_of(story, opening->character);
    printf("%s pursues %s, and opens with ",
           lz_symbols_name(&story->object_names, opening->character), lz_text_string(&pursuit));
    for (uint32_t i = 0; i < opening->chosen.count; i++) {
        printf("%s%s", i > 0 ? ", " : "",
               story->goals.items[opening->chosen.items[i]].signature.name);
    }
    printf("%s\n", opening->chosen.count == 0 ? "nothing" : "");
    for (const char *line = opening->reasons; *line != '\0';) {
        size_t length = strcspn(line, "\n");
        printf("    %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    LZ_FREE(&pursuit);
}

static bool open_alike(const lz_story *story, const lz_first_choice *first,
                       const lz_first_choice *second)
{
    bool alike = lz_story_role(story, first->character)->pursues.head ==
                     lz_story_role(story, second->character)->pursues.head &&
                 first->chosen.count == second->chosen.count;
    for (uint32_t i = 0; alike && i < first->chosen.count; i++) {
        alike = first->chosen.items[i] == second->chosen.items[i];
    }
    return alike;
}

// Of those who make the same choice, the first gives its reasons.
static void print_openings(const lz_checkup *checkup)
{
    const lz_story *story = checkup->play.story;
    const lz_first_choice *openings = checkup->openings.items;
    bool *is_told = lz_alloc(checkup->openings.count, sizeof *is_told);
    for (uint32_t i = 0; i < checkup->openings.count; i++) {
        if (is_told[i]) {
            continue;
        }
        print_opening(story, &openings[i]);
        uint32_t alike = 0;
        for (uint32_t k = i + 1; k < checkup->openings.count; k++) {
            if (open_alike(story, &openings[i], &openings[k])) {
                printf("%s%s", alike++ == 0 ? "    Likewise: " : ", ",
                       lz_symbols_name(&story->object_names, openings[k].character));
                is_told[k] = true;
            }
        }
        fputs(alike > 0 ? "\n" : "", stdout);
    }
    free(is_told);
}

static void print_text(const lz_checkup *checkup, const lz_diags *diags)
{
    lz_text text = {0};
    lz_diags_show(diags, &text);
    fputs(lz_text_string(&text), stderr);
    LZ_FREE(&text);
    print_openings(checkup);
    printf("%u error%s, %u warning%s\n", diags->errors, diags->errors == 1 ? "" : "s",
           diags->warnings, diags->warnings == 1 ? "" : "s");
}

static json_t *describe_diag(const lz_diag *diag)
{
    return json_pack("{sssosisisiso}", "severity", diag->is_error ? "error" : "warning", "file",
                     lz_json_text(diag->file), "line", (int)diag->line, "column", (int)diag->column,
                     "end_column", (int)(diag->column + diag->width), "message",
                     lz_json_text(diag->message));
}

static json_t *describe_opening(const lz_story *story, const lz_first_choice *opening)
{
    json_t *chosen = json_array();
    for (uint32_t i = 0; i < opening->chosen.count; i++) {
        json_array_append_new(
            chosen, json_string(story->goals.items[opening->chosen.items[i]].signature.name));
    }
    lz_text pursuit = pursuit_of(story, opening->character);
    json_t *described = json_pack("{sssssoso}", "character",
                                  lz_symbols_name(&story->object_names, opening->character),
                                  "supertask", lz_text_string(&pursuit), "chosen", chosen,
                                  "reasons", lz_json_lines(opening->reasons));
    LZ_FREE(&pursuit);
    return described;
}

static void print_json(const lz_checkup *checkup, const lz_diags *diags)
{
    json_t *diagnostics = json_array();
    json_t *openings = json_array();
    for (uint32_t i = 0; i < diags->list.count; i++) {
        json_array_append_new(diagnostics, describe_diag(&diags->list.items[i]));
    }
    for (uint32_t i = 0; i < checkup->openings.count; i++) {
        json_array_append_new(openings,
                              describe_opening(checkup->play.story, &checkup->openings.items[i]));
    }
    json_t *document =
        json_pack("{sisisoso}", "errors", (int)diags->errors, "warnings", (int)diags->warnings,
                  "diagnostics", diagnostics, "openings", openings);
    json_dumpf(document, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(document);
}

static lz_exit run(const lz_arguments *arguments)
{
    lz_config config;
    lz_checkup checkup = {0};
    lz_diags diags = {0};
    if (lz_config_read(&config, arguments->operands.items[0], &diags)) {
        lz_check(&config, &checkup, &diags);
    }
    (lz_flag_text(arguments, "json") != NULL ? print_json : print_text)(&checkup, &diags);
    bool is_strict = lz_flag_text(arguments, "strict") != NULL;
    lz_exit status = diags.errors > 0                  ? LZ_EXIT_BAD_INPUT
                     : is_strict && diags.warnings > 0 ? LZ_EXIT_NO
                                                       : LZ_EXIT_DONE;
    lz_diags_free(&diags);
    lz_checkup_free(&checkup);
    lz_config_free(&config);
    return status;
}

static const lz_flag flags[] = {
    {"json", NULL, "Print the results as JSON, for an editor"},
    {"strict", NULL, "Exit with 1 if there are warnings"},
    {0},
};

const lz_command lz_command_check = {
    .name = "check",
    .operands = "CONFIG",
    .summary = "List a story's mistakes, and the parts of it that can never happen",
    .example = "lazzi check guild",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
