// Reports as text for people, and as CSV.
#pragma once

#include <jansson.h>
#include <stdio.h>

/// One sentence: whether the run held its rate, and if not, by how much it missed.
void lz_summary_verdict(FILE *out, const json_t *report);

void lz_summary_print(FILE *out, const json_t *report);

/// A line for each report in the list.
void lz_summary_print_table(FILE *out, const json_t *reports);

void lz_summary_csv_header(FILE *out);
void lz_summary_csv_row(FILE *out, const json_t *report);

/// "AMD EPYC 7B13, 2 cores". The caller owns it.
json_t *lz_summary_hardware(const json_t *report);
