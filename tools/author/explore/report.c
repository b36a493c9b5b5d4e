#include "author/explore/report.h"

#include "author/json_text.h"
#include "author/shell.h"
#include "story/writing.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *heading;
    const char *key;
} kinds[LZ_FOUND_KINDS] = {
    [LZ_FOUND_ENDING] = {"Endings", "endings"},
    [LZ_FOUND_STORYLINE] = {"Storylines", "storylines"},
    [LZ_FOUND_STUCK] = {"Stuck", "stuck"},
    [LZ_FOUND_WARNING] = {"Warnings", "warnings"},
};

static const char indent[] = "          ";

static const lz_story *story_of(const lz_report *report)
{
    return report->expedition->setup.territory->play->story;
}

static const lz_parts *parts_of(const lz_report *report)
{
    return &report->expedition->setup.territory->parts;
}

// Runs past the players' are scenarios.
static void write_command(lz_text *out, const lz_report *report, uint32_t run)
{
    const lz_expedition_setup *setup = &report->expedition->setup;
    if (run < setup->runs) {
        lz_text_printf(out, "lazzi explore %s%s%s --replay %" PRIu64, report->config, report->flags,
                       report->limit, setup->seed + run);
    } else {
        lz_text_printf(out, "lazzi run %s%s --seed %" PRIu64 " --scenario %s --fast",
                       report->config, report->flags, setup->seed,
                       story_of(report)->scenarios.items[run - setup->runs].name);
    }
}

static uint32_t example_of(const lz_report *report, const lz_finding *finding)
{
    return finding->runs > 0 ? finding->run
                             : report->expedition->setup.runs + finding->scenarios.items[0];
}

static void write_search_command(lz_text *out, const lz_report *report, const lz_part *part)
{
    const lz_expedition *expedition = report->expedition;
    lz_text name = {0};
    lz_ids namesakes = lz_parts_named(parts_of(report), part->name);
    if (namesakes.count == 1) {
        lz_text_add(&name, part->name);
    } else {
        lz_write_place(&name, part->span);
    }
    lz_text_printf(out, "lazzi explore %s%s%s --seed %" PRIu64 " --runs %u --find ", report->config,
                   report->flags, report->limit, expedition->setup.seed, expedition->runs);
    lz_shell_add_operand(out, lz_text_string(&name));
    LZ_FREE(&name);
    LZ_FREE(&namesakes);
}

lz_ids lz_parts_named(const lz_parts *parts, const char *name)
{
    lz_ids named = {0};
    const char *slash = strrchr(name, '/');
    const char *place = slash != NULL ? slash + 1 : name;
    for (uint32_t i = 0; *name != '\0' && i < parts->list.count; i++) {
        const lz_part *part = &parts->list.items[i];
        if (strcmp(part->name, name) == 0 ||
            (strlen(part->citation) == strlen(place) + 2 &&
             strncmp(part->citation + 1, place, strlen(place)) == 0)) {
            LZ_PUSH(&named, i);
        }
    }
    return named;
}

static void write_part(lz_text *out, const lz_part *part)
{
    lz_text_printf(out, "%s %s%s%s", part->noun, part->name, *part->name != '\0' ? " " : "",
                   part->citation);
}

static void write_finding(lz_text *out, const lz_report *report, const lz_finding *finding)
{
    if (finding->runs > 0) {
        double share = 100.0 * finding->runs / report->expedition->runs;
        lz_text_printf(out, "  %5.*f%%  ", share < 0.05 ? 2 : 1, share);
    } else {
        lz_text_add(out, "    none  ");
    }
    lz_text_add(out, finding->text);
    if (finding->kind == LZ_FOUND_STUCK || finding->kind == LZ_FOUND_WARNING) {
        lz_text_printf(out, " (at %us)",
                       finding->tick / report->expedition->setup.territory->play->production.rate);
    }
    for (uint32_t i = 0; i < finding->scenarios.count; i++) {
        lz_text_printf(out, "%s%s%s", i == 0 ? "  [" : ", ",
                       story_of(report)->scenarios.items[finding->scenarios.items[i]].name,
                       i + 1 == finding->scenarios.count ? "]" : "");
    }
    lz_text_printf(out, "\n%s", indent);
    write_command(out, report, example_of(report, finding));
    lz_text_add(out, "\n");
}

static void write_kind(lz_text *out, const lz_report *report, lz_finding_kind kind, uint32_t top)
{
    const lz_expedition *expedition = report->expedition;
    uint32_t count = 0;
    uint32_t hidden = 0;
    lz_text list = {0};
    for (uint32_t i = 0; i < expedition->findings.count; i++) {
        const lz_finding *finding = &expedition->findings.items[i];
        if (finding->kind != kind) {
            continue;
        }
        if (count < top || finding->scenarios.count > 0) {
            write_finding(&list, report, finding);
        } else {
            hidden++;
        }
        count += finding->runs > 0;
    }
    lz_text_printf(out, "\n%s: %u\n%s", kinds[kind].heading, count, lz_text_string(&list));
    if (hidden > 0) {
        lz_text_printf(out, "%s... and %u more; --top %u lists them all\n", indent, hidden, count);
    }
    LZ_FREE(&list);
}

void lz_report_write(const lz_report *report, uint32_t top, lz_text *out)
{
    const lz_expedition *expedition = report->expedition;
    const char *title = story_of(report)->title;
    lz_text_printf(out, "%s%s%u run%s from seed %" PRIu64 "\n", title, *title != '\0' ? ": " : "",
                   expedition->runs, expedition->runs == 1 ? "" : "s", expedition->setup.seed);
    for (lz_finding_kind kind = 0; kind < LZ_FOUND_KINDS; kind++) {
        write_kind(out, report, kind, top);
    }
    lz_text list = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < expedition->first_uses.count; i++) {
        if (expedition->first_uses.items[i] == LZ_NONE) {
            lz_text_add(&list, "  ");
            write_part(&list, &parts_of(report)->list.items[i]);
            lz_text_printf(&list, "\n%s", indent);
            write_search_command(&list, report, &parts_of(report)->list.items[i]);
            lz_text_add(&list, "\n");
            count++;
        }
    }
    lz_text_printf(out, "\nNever used: %u\n%s", count, lz_text_string(&list));
    LZ_FREE(&list);
}

bool lz_report_write_search(const lz_report *report, lz_text *out)
{
    const lz_expedition *expedition = report->expedition;
    const lz_ids *sought = &expedition->setup.sought;
    uint32_t best = sought->items[0];
    for (uint32_t i = 1; i < sought->count; i++) {
        if (expedition->first_uses.items[sought->items[i]] < expedition->first_uses.items[best]) {
            best = sought->items[i];
        }
    }
    uint32_t run = expedition->first_uses.items[best];
    lz_text_add(out, "The ");
    write_part(out, &parts_of(report)->list.items[best]);
    if (run == LZ_NONE) {
        lz_text_printf(out, " is never used, in %u runs or by a scenario.\n", expedition->runs);
        return false;
    }
    lz_text_add(out, run < expedition->setup.runs ? " is used in:\n  "
                                                  : " is used only by a scenario:\n  ");
    write_command(out, report, run);
    lz_text_add(out, "\n");
    return true;
}

static json_t *describe_finding(const lz_report *report, const lz_finding *finding)
{
    json_t *scenarios = json_array();
    for (uint32_t i = 0; i < finding->scenarios.count; i++) {
        json_array_append_new(
            scenarios,
            json_string(story_of(report)->scenarios.items[finding->scenarios.items[i]].name));
    }
    lz_text command = {0};
    write_command(&command, report, example_of(report, finding));
    json_t *described = json_pack("{sosIsfsIsoso}", "text", lz_json_text(finding->text), "runs",
                                  (json_int_t)finding->runs, "share",
                                  (double)finding->runs / report->expedition->runs, "tick",
                                  (json_int_t)finding->tick, "scenarios", scenarios, "command",
                                  lz_json_text(lz_text_string(&command)));
    LZ_FREE(&command);
    return described;
}

static json_t *describe_part(const lz_report *report, const lz_part *part)
{
    lz_text command = {0};
    write_search_command(&command, report, part);
    json_t *described =
        json_pack("{sssssosiso}", "kind", part->noun, "name", part->name, "file",
                  lz_json_text(part->span.source->name), "line", (int)lz_span_line(part->span),
                  "command", lz_json_text(lz_text_string(&command)));
    LZ_FREE(&command);
    return described;
}

json_t *lz_report_describe(const lz_report *report)
{
    const lz_expedition *expedition = report->expedition;
    json_t *document = json_pack("{sI}", "runs", (json_int_t)expedition->runs);
    for (int kind = 0; kind < LZ_FOUND_KINDS; kind++) {
        json_object_set_new(document, kinds[kind].key, json_array());
    }
    for (uint32_t i = 0; i < expedition->findings.count; i++) {
        const lz_finding *finding = &expedition->findings.items[i];
        json_array_append_new(json_object_get(document, kinds[finding->kind].key),
                              describe_finding(report, finding));
    }
    json_t *unused = json_array();
    for (uint32_t i = 0; i < expedition->first_uses.count; i++) {
        if (expedition->first_uses.items[i] == LZ_NONE) {
            json_array_append_new(unused, describe_part(report, &parts_of(report)->list.items[i]));
        }
    }
    json_object_set_new(document, "never_used", unused);
    return document;
}
