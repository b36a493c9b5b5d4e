#include "director/formats.h"

#include "story/writing.h"

#include <inttypes.h>

typedef struct writer {
    const lz_survey *survey;
    const lz_tree *tree;
    const lz_story *story;
    uint32_t shown; // How many nodes.
    lz_course course;
    lz_text scratch;
} writer;

static writer begin(const lz_survey *survey, uint32_t levels)
{
    writer self = {survey, survey->tree, survey->tree->story};
    while (self.shown < survey->nodes.count && survey->nodes.items[self.shown].depth < levels) {
        self.shown++;
    }
    return self;
}

static void end(writer *self)
{
    lz_course_free(&self->course);
    LZ_FREE(&self->scratch);
}

// Also loads its course.
static const lz_survey_node *turn_to(writer *self, uint32_t id)
{
    const lz_survey_node *node = &self->survey->nodes.items[id];
    lz_courses_get(&self->tree->courses, self->tree->positions.items[node->position].course,
                   &self->course);
    return node;
}

static const char *text_of(const writer *self, uint32_t text)
{
    return lz_symbols_name(&self->tree->texts, text);
}

// These four are valid until the next of them is called.
static const char *action_name(writer *self, const lz_term *action)
{
    self->scratch.count = 0;
    lz_write_action(&self->scratch, self->story, action);
    return lz_text_string(&self->scratch);
}

static const char *move_name(writer *self, uint32_t move)
{
    action_name(self, &self->tree->moves.items[move].action);
    lz_text_add(&self->scratch, self->tree->moves.items[move].fails ? " failed" : "");
    return lz_text_string(&self->scratch);
}

static const char *outcome_name(writer *self)
{
    self->scratch.count = 0;
    lz_course_write_outcome(&self->scratch, self->story, self->course.outcome);
    return lz_text_string(&self->scratch);
}

static const char *need_name(writer *self, const lz_course_link *link)
{
    self->scratch.count = 0;
    lz_write_test(&self->scratch, self->story, link->need, &link->bindings);
    return lz_text_string(&self->scratch);
}

static void write_branch(writer *self, const lz_survey_branch *branch, lz_text *out)
{
    lz_text_printf(out, "    %s: %s -> ", move_name(self, branch->move),
                   text_of(self, branch->link));
    if (branch->fate == LZ_FATE_REPAIRED) {
        lz_text_printf(out, "plan %u (tier %u)\n", branch->target, branch->tier);
    } else if (branch->fate == LZ_FATE_DEAD_END) {
        lz_text_printf(out, "dead end %u\n", branch->target);
    } else if (branch->fate == LZ_FATE_FOILED) {
        lz_text_printf(out, "it fails: %s\n", self->story->plot->foils[branch->target].text);
    } else {
        lz_text_add(out, "planned live\n");
    }
}

static void write_dead_end(writer *self, uint32_t id, lz_text *out)
{
    const lz_dead_end *dead_end = &self->survey->dead_ends.items[id];
    lz_text_printf(out, "Dead end %u: %s\n", id, text_of(self, dead_end->link));
    for (uint32_t i = 0; i < dead_end->route.count; i++) {
        uint32_t move = dead_end->route.items[i];
        lz_text_printf(out, "    %s %s\n", move < self->tree->player_moves ? "do  " : "wait",
                       move_name(self, move));
    }
    lz_text_printf(out, "    Then %s.\n\n", text_of(self, dead_end->reason));
}

void lz_survey_write_text(const lz_survey *survey, uint32_t levels, lz_text *out)
{
    writer self = begin(survey, levels);
    for (uint32_t id = 0; id < self.shown; id++) {
        const lz_survey_node *node = turn_to(&self, id);
        lz_text_printf(out, "Plan %u, at depth %u: ", id, node->depth);
        for (uint32_t i = 0; i < self.course.steps.count; i++) {
            lz_text_printf(out, "%s, ", action_name(&self, &self.course.steps.items[i].action));
        }
        lz_text_printf(out, "for %s\n", outcome_name(&self));
        for (uint32_t i = 0; i < node->branch_count; i++) {
            write_branch(&self, &survey->branches.items[node->first_branch + i], out);
        }
        lz_text_add(out, "\n");
    }
    for (uint32_t id = 0; id < survey->dead_ends.count; id++) {
        write_dead_end(&self, id, out);
    }
    lz_text_printf(out,
                   "Plot '%s'\n    plans: %u\n    paths: %" PRIu64 "\n    dead ends: %u\n"
                   "    repairs by tier: %u, %u, %u\n    branches that fail believably: %u\n"
                   "    branches left to live planning: %u\n",
                   self.story->plot->name, survey->nodes.count, survey->paths,
                   survey->dead_ends.count, survey->repairs[0], survey->repairs[1],
                   survey->repairs[2], survey->foiled, survey->unexplored);
    end(&self);
}

static void write_dot_branch(writer *self, uint32_t from, const lz_survey_branch *branch,
                             lz_text *out)
{
    if (branch->fate == LZ_FATE_REPAIRED && branch->target < self->shown) {
        lz_text_printf(out, "    plan%u -> plan%u [label=", from, branch->target);
        move_name(self, branch->move);
        lz_text_printf(&self->scratch, "\ntier %u", branch->tier);
    } else if (branch->fate == LZ_FATE_DEAD_END) {
        lz_text_printf(out, "    plan%u -> dead%u [color=red, label=", from, branch->target);
        move_name(self, branch->move);
    } else {
        return;
    }
    lz_text_add_quoted(out, lz_text_string(&self->scratch));
    lz_text_add(out, "];\n");
}

void lz_survey_write_dot(const lz_survey *survey, uint32_t levels, lz_text *out)
{
    writer self = begin(survey, levels);
    lz_text label = {0};
    lz_text_add(out, "digraph plot {\n    rankdir=LR;\n    node [shape=box];\n");
    for (uint32_t id = 0; id < self.shown; id++) {
        const lz_survey_node *node = turn_to(&self, id);
        label.count = 0;
        for (uint32_t i = 0; i < self.course.steps.count; i++) {
            lz_text_printf(&label, "%s\n", action_name(&self, &self.course.steps.items[i].action));
        }
        lz_text_printf(&label, "for %s", outcome_name(&self));
        lz_text_printf(out, "    plan%u [label=", id);
        lz_text_add_quoted(out, lz_text_string(&label));
        lz_text_add(out, "];\n");
        for (uint32_t i = 0; i < node->branch_count; i++) {
            write_dot_branch(&self, id, &survey->branches.items[node->first_branch + i], out);
        }
    }
    for (uint32_t id = 0; id < survey->dead_ends.count; id++) {
        lz_text_printf(out, "    dead%u [shape=octagon, color=red, label=", id);
        lz_text_add_quoted(out, text_of(&self, survey->dead_ends.items[id].link));
        lz_text_add(out, "];\n");
    }
    lz_text_add(out, "}\n");
    LZ_FREE(&label);
    end(&self);
}

static json_t *describe_index(uint32_t index)
{
    return index != LZ_NONE ? json_integer(index) : json_null();
}

static json_t *describe_steps(writer *self)
{
    json_t *steps = json_array();
    for (uint32_t i = 0; i < self->course.steps.count; i++) {
        json_t *after = json_array();
        for (uint32_t early = 0; early < i; early++) {
            if (lz_course_orders(self->story, &self->course, early, i)) {
                json_array_append_new(after, json_integer(early));
            }
        }
        json_array_append_new(steps,
                              json_pack("{ssso}", "action",
                                        action_name(self, &self->course.steps.items[i].action),
                                        "after", after));
    }
    return steps;
}

static json_t *describe_links(writer *self)
{
    json_t *list = json_array();
    lz_course_links links = {0};
    lz_course_list_links(self->story, &self->course, &links);
    for (const lz_course_link *link = links.items; link < links.items + links.count; link++) {
        json_array_append_new(list, json_pack("{sososs}", "from", describe_index(link->producer),
                                              "to", describe_index(link->consumer), "condition",
                                              need_name(self, link)));
    }
    LZ_FREE(&links);
    return list;
}

static void describe_course(writer *self, json_t *map)
{
    json_object_set_new(map, "outcome", json_string(outcome_name(self)));
    json_object_set_new(map, "steps", describe_steps(self));
    json_object_set_new(map, "links", describe_links(self));
}

void lz_course_describe(json_t *map, const lz_story *story, const lz_course *course)
{
    writer self = {.story = story, .course = *course};
    describe_course(&self, map);
    LZ_FREE(&self.scratch);
}

static json_t *describe_branch(writer *self, const lz_survey_branch *branch)
{
    json_t *map = json_pack("{ssss}", "action", move_name(self, branch->move), "link",
                            text_of(self, branch->link));
    if (branch->fate == LZ_FATE_REPAIRED) {
        json_object_set_new(map, "tier", json_integer(branch->tier));
        json_object_set_new(map, "node", json_integer(branch->target));
    } else if (branch->fate == LZ_FATE_DEAD_END) {
        json_object_set_new(map, "dead_end", json_integer(branch->target));
    } else if (branch->fate == LZ_FATE_FOILED) {
        json_object_set_new(map, "fails",
                            json_string(self->story->plot->foils[branch->target].text));
    }
    return map;
}

static json_t *describe_node(writer *self, uint32_t id)
{
    const lz_survey_node *node = turn_to(self, id);
    json_t *branches = json_array();
    for (uint32_t i = 0; i < node->branch_count; i++) {
        json_array_append_new(
            branches, describe_branch(self, &self->survey->branches.items[node->first_branch + i]));
    }
    json_t *map = json_pack("{sIsI}", "id", (json_int_t)id, "depth", (json_int_t)node->depth);
    describe_course(self, map);
    json_object_set_new(map, "branches", branches);
    return map;
}

static json_t *describe_dead_end(writer *self, const lz_dead_end *dead_end)
{
    json_t *actions = json_array();
    json_t *route = json_array();
    for (uint32_t i = 0; i < dead_end->route.count; i++) {
        uint32_t move = dead_end->route.items[i];
        json_array_append_new(route, json_string(move_name(self, move)));
        if (move < self->tree->player_moves) {
            json_array_append_new(actions, json_string(move_name(self, move)));
        }
    }
    return json_pack("{sssssoso}", "link", text_of(self, dead_end->link), "reason",
                     text_of(self, dead_end->reason), "player_actions", actions, "route", route);
}

json_t *lz_survey_describe(const lz_survey *survey, uint32_t levels)
{
    writer self = begin(survey, levels);
    json_t *routes = json_array();
    json_t *nodes = json_array();
    for (uint32_t id = 0; id < survey->dead_ends.count; id++) {
        json_array_append_new(routes, describe_dead_end(&self, &survey->dead_ends.items[id]));
    }
    for (uint32_t id = 0; id < self.shown; id++) {
        json_array_append_new(nodes, describe_node(&self, id));
    }
    end(&self);
    return json_pack("{ss sI sI sI s[III] sI sI so so}", "plot", self.story->plot->name, "nodes",
                     (json_int_t)survey->nodes.count, "paths", (json_int_t)survey->paths,
                     "dead_ends", (json_int_t)survey->dead_ends.count, "repairs",
                     (json_int_t)survey->repairs[0], (json_int_t)survey->repairs[1],
                     (json_int_t)survey->repairs[2], "foiled", (json_int_t)survey->foiled,
                     "unexplored", (json_int_t)survey->unexplored, "dead_end_routes", routes,
                     "tree", nodes);
}
