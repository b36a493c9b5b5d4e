#include "argument/report.h"
#include "wire/document.h"

#include <inttypes.h>
#include <string.h>

typedef struct wording {
    const char *key; // In JSON.
    const char *words;
} wording;

static const wording FORCES[] = {
    [LZ_DELP_RANKED_LOWER] = {"ranked_lower", "ranked lower"},
    [LZ_DELP_LESS_SPECIFIC] = {"less_specific", "less specific"},
    [LZ_DELP_EVEN] = {"even", "neither is stronger"},
    [LZ_DELP_MORE_SPECIFIC] = {"more_specific", "more specific"},
    [LZ_DELP_RANKED_HIGHER] = {"ranked_higher", "ranked higher"},
    [LZ_DELP_REFUTES_ASSUMPTION] = {"refutes_assumption", "it refutes the assumption"},
};

static const wording STANDINGS[] = {
    [LZ_DELP_UNDEFEATED] = {"undefeated", "undefeated"},
    [LZ_DELP_DEFEATED] = {"defeated", "defeated"},
    [LZ_DELP_TOO_WEAK] = {"too_weak", "ignored, too weak"},
    [LZ_DELP_BLOCKS_A_BLOCKER] = {"blocks_a_blocker", "ignored, a tie cannot answer a tie"},
    [LZ_DELP_DISCORDANT] = {"discordant", "ignored, contradicts its own side"},
    [LZ_DELP_CIRCULAR] = {"circular", "ignored, repeats an earlier argument"},
};

static const char *const KINDS[] = {
    [LZ_DELP_FACT] = "fact",
    [LZ_DELP_STRICT] = "strict",
    [LZ_DELP_DEFEASIBLE] = "defeasible",
};

const char *lz_delp_standing_name(lz_delp_standing standing)
{
    return STANDINGS[standing].key;
}

// What kind of defeater the node is, or NULL if it is none.
static const char *defeat_of(const lz_delp_node *node)
{
    if (node->point == NULL || node->force < LZ_DELP_EVEN) {
        return NULL;
    }
    return node->force == LZ_DELP_EVEN ? "blocking" : "proper";
}

static void write_attack(const lz_delp_node *node, lz_text *out)
{
    if (defeat_of(node) != NULL) {
        lz_text_printf(out, "%s defeater of ", defeat_of(node));
    } else {
        lz_text_add(out, "attacks ");
    }
    lz_text_printf(out, "%s: %s", node->point, FORCES[node->force].words);
}

static void write_clause(const lz_delp_clause *clause, lz_text *out)
{
    if (clause->label != NULL) {
        lz_text_printf(out, "[%s] ", clause->label);
    }
    lz_text_printf(out, "%s.", clause->text);
    if (clause->span.source != NULL) {
        lz_text_printf(out, "  %s:%" PRIu32, clause->span.source->label,
                       lz_span_line(clause->span));
    }
}

static void write_nodes(const lz_delp_node *node, int indent, lz_text *out)
{
    for (; node != NULL; node = node->next) {
        lz_text_printf(out, "%*s%s [%s]", indent, "", node->claim, STANDINGS[node->standing].words);
        if (node->point != NULL) {
            lz_text_add(out, " ");
            write_attack(node, out);
        }
        for (const lz_delp_clause *clause = node->clauses; clause != NULL; clause = clause->next) {
            lz_text_printf(out, "\n%*s| ", indent, "");
            write_clause(clause, out);
        }
        lz_text_add(out, "\n");
        write_nodes(node->attackers, indent + 4, out);
    }
}

static void write_explanation(const lz_delp_report *report, lz_text *out)
{
    if (report->reason != NULL) {
        lz_text_printf(out, "  %s: %s\n", report->query, report->reason);
    }
    write_nodes(report->tree.roots, 4, out);
    if (report->tree.truncated) {
        lz_text_printf(out, "    (more arguments about %s are not shown)\n", report->query);
    }
    for (uint32_t i = 0; i < report->instance_count; i++) {
        write_explanation(&report->instances[i], out);
    }
}

void lz_delp_write_text(const lz_delp_report *reports, uint32_t count, lz_text *out)
{
    for (const lz_delp_report *report = reports; report < reports + count; report++) {
        lz_text_add(out, lz_delp_answer_name(report->answer));
        for (uint32_t i = 0; i < report->instance_count; i++) {
            lz_text_printf(out, "%s%s", i == 0 ? " " : "; ", report->instances[i].query);
        }
        lz_text_add(out, "\n");
        write_explanation(report, out);
    }
}

// A path or a word of the command line may be any bytes; those that are not UTF-8 are replaced.
static json_t *text_to_json(const char *string)
{
    lz_text clean = {0};
    lz_text_add_mended(&clean, string, strlen(string));
    json_t *value = json_string(lz_text_string(&clean));
    LZ_FREE(&clean);
    return value;
}

static json_t *clauses_to_json(const lz_delp_clause *clause)
{
    json_t *array = json_array();
    for (; clause != NULL; clause = clause->next) {
        json_t *object = json_pack("{ss ss ss*}", "kind", KINDS[clause->kind], "text", clause->text,
                                   "label", clause->label);
        if (clause->span.source != NULL) {
            json_object_set_new(object, "file", json_string(clause->span.source->label));
            json_object_set_new(object, "line", json_integer(lz_span_line(clause->span)));
        }
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *nodes_to_json(const lz_delp_node *node)
{
    json_t *array = json_array();
    for (; node != NULL; node = node->next) {
        const char *force = node->point != NULL ? FORCES[node->force].key : NULL;
        json_array_append_new(array,
                              json_pack("{ss ss ss* ss* ss* so so}", "claim", node->claim, "status",
                                        STANDINGS[node->standing].key, "point", node->point,
                                        "comparison", force, "defeat", defeat_of(node), "clauses",
                                        clauses_to_json(node->clauses), "attackers",
                                        nodes_to_json(node->attackers)));
    }
    return array;
}

json_t *lz_delp_reports_to_json(const lz_delp_report *reports, uint32_t count)
{
    json_t *array = json_array();
    for (const lz_delp_report *report = reports; report < reports + count; report++) {
        json_t *object = json_pack("{so ss ss*}", "query", text_to_json(report->query), "answer",
                                   lz_delp_answer_name(report->answer), "reason", report->reason);
        if (report->is_listing) {
            json_object_set_new(object, "instances",
                                lz_delp_reports_to_json(report->instances, report->instance_count));
        } else {
            json_object_set_new(object, "arguments", nodes_to_json(report->tree.roots));
            json_object_set_new(object, "truncated", json_boolean(report->tree.truncated));
        }
        json_array_append_new(array, object);
    }
    return array;
}

void lz_delp_write_json(const lz_delp_report *reports, uint32_t count, lz_text *out)
{
    json_t *array = lz_delp_reports_to_json(reports, count);
    lz_document_write_json(array, JSON_INDENT(2), out);
    json_decref(array);
    lz_text_add(out, "\n");
}

typedef struct graph {
    lz_text *out;
    lz_text label;
    uint32_t next_id;
} graph;

// Writes `label` as an attribute with its lines flush left, and empties it.
static void flush_label(graph *dot)
{
    lz_text_add(dot->out, "label=\"");
    for (const char *at = lz_text_string(&dot->label); *at != '\0'; at++) {
        if (*at == '\n' || *at == '&') {
            lz_text_add(dot->out, *at == '\n' ? "\\l" : "&amp;");
            continue;
        }
        lz_text_add(dot->out, *at == '"' || *at == '\\' ? "\\" : "");
        LZ_PUSH(dot->out, *at);
    }
    lz_text_add(dot->out, "\"");
    dot->label.count = 0;
}

static void draw_attack(graph *dot, const lz_delp_node *node, uint32_t id, uint32_t parent)
{
    if (node->point != NULL) {
        write_attack(node, &dot->label);
    }
    lz_text_printf(dot->out, "    n%" PRIu32 " -> n%" PRIu32 " [style=%s, ", id, parent,
                   node->standing > LZ_DELP_DEFEATED ? "dotted"
                   : node->force == LZ_DELP_EVEN     ? "dashed"
                                                     : "solid");
    flush_label(dot);
    lz_text_add(dot->out, "];\n");
}

static void draw_nodes(graph *dot, const lz_delp_node *node, uint32_t parent)
{
    for (; node != NULL; node = node->next) {
        uint32_t id = dot->next_id++;
        lz_text_printf(&dot->label, "%s [%s]\n", node->claim, STANDINGS[node->standing].words);
        for (const lz_delp_clause *clause = node->clauses; clause != NULL; clause = clause->next) {
            write_clause(clause, &dot->label);
            lz_text_add(&dot->label, "\n");
        }
        lz_text_printf(dot->out, "    n%" PRIu32 " [fillcolor=%s, ", id,
                       node->standing == LZ_DELP_UNDEFEATED ? "palegreen"
                       : node->standing == LZ_DELP_DEFEATED ? "mistyrose"
                                                            : "gray95");
        flush_label(dot);
        lz_text_add(dot->out, "];\n");
        if (parent != LZ_NONE) {
            draw_attack(dot, node, id, parent);
        }
        draw_nodes(dot, node->attackers, id);
    }
}

static void draw_report(graph *dot, const lz_delp_report *report)
{
    for (uint32_t i = 0; i < report->instance_count; i++) {
        draw_report(dot, &report->instances[i]);
    }
    if (report->instance_count > 0) {
        return;
    }
    lz_text_printf(dot->out, "  subgraph cluster_%" PRIu32 " {\n    ", dot->next_id++);
    lz_text_printf(&dot->label, "%s: %s%s", report->query, lz_delp_answer_name(report->answer),
                   report->tree.truncated ? " (more arguments are not shown)" : "");
    flush_label(dot);
    lz_text_add(dot->out, ";\n");
    if (report->tree.roots == NULL) { // Graphviz leaves an empty cluster out.
        lz_text_add(&dot->label, report->reason != NULL ? report->reason : "");
        lz_text_printf(dot->out, "    n%" PRIu32 " [fillcolor=white, ", dot->next_id++);
        flush_label(dot);
        lz_text_add(dot->out, "];\n");
    }
    draw_nodes(dot, report->tree.roots, LZ_NONE);
    lz_text_add(dot->out, "  }\n");
}

void lz_delp_write_dot(const lz_delp_report *reports, uint32_t count, lz_text *out)
{
    graph dot = {.out = out};
    lz_text_add(out, "digraph arguments {\n  rankdir=BT;\n  node [shape=box, style=filled];\n");
    for (uint32_t i = 0; i < count; i++) {
        draw_report(&dot, &reports[i]);
    }
    lz_text_add(out, "}\n");
    LZ_FREE(&dot.label);
}
