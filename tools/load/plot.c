#include "load/plot.h"

#include "load/figures.h"
#include "load/summary.h"

#include <math.h>
#include <stdbool.h>

enum {
    PANEL_WIDTH = 400,
    CHART_WIDTH = 310,
    CHART_HEIGHT = 240,
    CHART_LEFT = 60,
    CHART_TOP = 96,
    PICTURE_HEIGHT = 420,
    LEGEND_STEP = 110,
};

// Okabe and Ito's colours, which colour-blind readers can tell apart.
static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73",
                                      "#cc79a7", "#56b4e9", "#000"};
static const char dashed[] = "stroke-dasharray='5 4'";
static const char alarm_colour[] = "#d55e00";

typedef struct axis {
    double step;
    double end; // Every axis starts at 0.
} axis;

typedef struct panel {
    const char *title;
    const char *path;
    bool has_budget;
} panel;

typedef struct picture {
    FILE *out;
    const json_t *rows;
    const char *across; // The path of each row's x.
    const char *across_title;
    double budget_ms;
    lz_ids lines; // The count of workers that each is for. With none, one line has every row.
    bool has_dots;
    // For the panel being drawn.
    double left;
    axis x;
    axis y;
} picture;

// About five steps, each 1, 2 or 5 times a power of ten.
static axis axis_up_to(double most)
{
    most = most > 0 ? most : 1;
    double power = pow(10, floor(log10(most / 5)));
    double step = power * (most <= 5 * power    ? 1
                           : most <= 10 * power ? 2
                           : most <= 25 * power ? 5
                                                : 10);
    return (axis){step, step * ceil(most / step - 1e-9)};
}

static double most_of(const json_t *rows, const char *path)
{
    double most = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        most = fmax(most, lz_figure(json_array_get(rows, i), path));
    }
    return most;
}

static lz_xy place(const picture *self, double x, double y)
{
    return (lz_xy){self->left + CHART_WIDTH * x / self->x.end,
                   CHART_TOP + CHART_HEIGHT * (1 - y / self->y.end)};
}

static void draw_text(FILE *out, lz_xy at, const char *attributes, const char *text)
{
    fprintf(out, "<text x='%.1f' y='%.1f' %s>", at.x, at.y, attributes);
    for (; text != NULL && *text != '\0'; text++) {
        if (*text == '<' || *text == '>' || *text == '&') {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
        }
    }
    fputs("</text>\n", out);
}

static void draw_number(FILE *out, lz_xy at, const char *attributes, double number)
{
    char text[32];
    snprintf(text, sizeof text, "%.7g", number);
    draw_text(out, at, attributes, text);
}

static void draw_rule(FILE *out, lz_xy from, lz_xy to, const char *colour, const char *more)
{
    fprintf(out, "<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' stroke='%s' %s/>\n", from.x, from.y,
            to.x, to.y, colour, more);
}

static void draw_axes(const picture *self)
{
    for (int i = 0; i <= lround(self->y.end / self->y.step); i++) {
        double y = i * self->y.step;
        lz_xy start = place(self, 0, y);
        draw_rule(self->out, start, place(self, self->x.end, y), i == 0 ? "#444" : "#ddd", "");
        draw_number(self->out, (lz_xy){start.x - 8, start.y + 4}, "text-anchor='end'", y);
    }
    for (int i = 0; i <= lround(self->x.end / self->x.step); i++) {
        lz_xy foot = place(self, i * self->x.step, 0);
        draw_rule(self->out, foot, (lz_xy){foot.x, foot.y + 4}, "#444", "");
        draw_number(self->out, (lz_xy){foot.x, foot.y + 18}, "text-anchor='middle'",
                    i * self->x.step);
    }
    lz_xy middle = place(self, self->x.end / 2, 0);
    draw_text(self->out, (lz_xy){middle.x, middle.y + 38}, "text-anchor='middle'",
              self->across_title);
}

static int compare_points(const void *left, const void *right)
{
    double first = ((const lz_xy *)left)->x;
    double second = ((const lz_xy *)right)->x;
    return (first > second) - (first < second);
}

static void draw_line(const picture *self, const char *path, uint32_t line)
{
    const char *colour = colours[line % LZ_COUNT(colours)];
    lz_curve points = {0};
    for (size_t i = 0; i < json_array_size(self->rows); i++) {
        const json_t *row = json_array_get(self->rows, i);
        if (isnan(lz_figure(row, path)) ||
            (self->lines.count > 0 && lz_figure(row, "workers") != self->lines.items[line])) {
            continue;
        }
        lz_xy at = place(self, lz_figure(row, self->across), lz_figure(row, path));
        LZ_PUSH(&points, at);
        if (self->has_dots) {
            fprintf(self->out, "<circle cx='%.1f' cy='%.1f' r='4' stroke='%s' fill='%s'/>\n", at.x,
                    at.y, colour, json_is_true(json_object_get(row, "held")) ? colour : "#fff");
        }
    }
    LZ_SORT(&points, compare_points);
    fprintf(self->out, "<polyline fill='none' stroke='%s' stroke-width='1.5' points='", colour);
    for (uint32_t i = 0; i < points.count; i++) {
        fprintf(self->out, "%.1f,%.1f ", points.items[i].x, points.items[i].y);
    }
    fputs("'/>\n", self->out);
    LZ_FREE(&points);
}

static void draw_panel(picture *self, const panel *shown, size_t position)
{
    // A budget far above every tick is left out, as it would flatten them.
    double most = most_of(self->rows, shown->path);
    bool has_budget = shown->has_budget && self->budget_ms <= 4 * most;
    self->left = (double)position * PANEL_WIDTH + CHART_LEFT;
    self->x = axis_up_to(most_of(self->rows, self->across));
    self->y = axis_up_to(1.05 * (has_budget ? fmax(most, self->budget_ms) : most));
    draw_text(self->out, (lz_xy){self->left, CHART_TOP - 14}, "font-weight='bold'", shown->title);
    draw_axes(self);
    if (has_budget) {
        lz_xy start = place(self, 0, self->budget_ms);
        draw_rule(self->out, start, place(self, self->x.end, self->budget_ms), alarm_colour,
                  dashed);
        lz_xy key = {self->left + CHART_WIDTH - 70, CHART_TOP - 18};
        draw_rule(self->out, key, (lz_xy){key.x + 23, key.y}, alarm_colour, dashed);
        draw_text(self->out, (lz_xy){key.x + 28, key.y + 4}, "", "budget");
    }
    for (uint32_t line = 0; line == 0 || line < self->lines.count; line++) {
        draw_line(self, shown->path, line);
    }
}

static void draw_captions(const picture *self, const json_t *first)
{
    json_t *hardware = lz_summary_hardware(first);
    json_t *caption = json_sprintf(
        "%.0f Hz, %s, on %s.%s", lz_figure(first, "rate"),
        json_is_true(json_object_get(first, "embedded")) ? "embedded" : "as a cluster",
        json_string_value(hardware), self->has_dots ? " A hollow dot missed the rate." : "");
    draw_text(self->out, (lz_xy){CHART_LEFT, 28}, "font-size='16' font-weight='bold'",
              json_string_value(json_object_get(first, "story")));
    draw_text(self->out, (lz_xy){CHART_LEFT, 48}, "", json_string_value(caption));
    json_decref(caption);
    json_decref(hardware);
    for (uint32_t line = 0; line < self->lines.count; line++) {
        lz_xy at = {CHART_LEFT + line * LEGEND_STEP, PICTURE_HEIGHT - 20};
        char label[32];
        snprintf(label, sizeof label, "%u worker%s", self->lines.items[line],
                 self->lines.items[line] == 1 ? "" : "s");
        draw_rule(self->out, at, (lz_xy){at.x + 20, at.y}, colours[line % LZ_COUNT(colours)],
                  "stroke-width='3'");
        draw_text(self->out, (lz_xy){at.x + 26, at.y + 4}, "", label);
    }
}

static void draw(picture *self, const json_t *first, const panel *panels, size_t count)
{
    self->budget_ms = 1000 / lz_figure(first, "rate");
    fprintf(self->out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%zu' height='%d' viewBox='0 0 %zu %d' "
            "font-family='sans-serif' font-size='12'>\n"
            "<rect width='%zu' height='%d' fill='#fff'/>\n",
            count * PANEL_WIDTH, PICTURE_HEIGHT, count * PANEL_WIDTH, PICTURE_HEIGHT,
            count * PANEL_WIDTH, PICTURE_HEIGHT);
    draw_captions(self, first);
    for (size_t i = 0; i < count; i++) {
        draw_panel(self, &panels[i], i);
    }
    fputs("</svg>\n", self->out);
}

static void plot_run(FILE *out, const json_t *report)
{
    static const panel panels[] = {{"Longest tick (ms)", "max_tick_ms", true},
                                   {"Memory of all processes (MB)", "rss_mb"}};
    char title[64];
    snprintf(title, sizeof title, "seconds, with a crowd of %.0f", lz_figure(report, "characters"));
    picture self = {out, json_object_get(report, "timeline"), "second", title};
    draw(&self, report, panels, LZ_COUNT(panels));
}

static void plot_sweep(FILE *out, const json_t *reports)
{
    static const panel panels[] = {{"99th-percentile tick (ms)", "tick_ms.p99", true},
                                   {"CPU (cores)", "cores_used"},
                                   {"Memory of all processes (MB)", "rss_mb"}};
    const json_t *first = json_array_get(reports, 0);
    picture self = {out, reports, .has_dots = true};
    bool crowds_differ = false;
    for (size_t i = 0; i < json_array_size(reports); i++) {
        const json_t *report = json_array_get(reports, i);
        crowds_differ |= lz_figure(report, "characters") != lz_figure(first, "characters");
        if (!isnan(lz_figure(report, "workers"))) {
            LZ_PUSH(&self.lines, (uint32_t)lz_figure(report, "workers"));
        }
    }
    lz_ids_sort_unique(&self.lines);
    self.across = self.across_title =
        crowds_differ || self.lines.count < 2 ? "characters" : "workers";
    self.lines.count = crowds_differ ? self.lines.count : 0;
    draw(&self, first, panels, LZ_COUNT(panels));
    LZ_FREE(&self.lines);
}

void lz_plot_reports(FILE *out, const json_t *reports)
{
    if (json_array_size(reports) == 1) {
        plot_run(out, json_array_get(reports, 0));
    } else {
        plot_sweep(out, reports);
    }
}
