// Reports as an SVG picture.
#pragma once

#include <jansson.h>
#include <stdio.h>

/// Plots a list of one report against time. Plots more against the crowd's size, with a line for
/// each count of workers, or against the count of workers if the crowds are all alike.
void lz_plot_reports(FILE *out, const json_t *reports);
