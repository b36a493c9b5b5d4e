// The parts of the reader that fill in story/life.h.
#pragma once

#include "story/reader/parser.h"

// routines.c
bool lz_read_routine(lz_parser *parser);

// demands.c: the first three start after `uses`, `at` and `seems`.
bool lz_read_demanded_resources(lz_parser *parser, lz_demands *demands);
bool lz_read_demanded_place(lz_parser *parser, lz_demands *demands);
bool lz_read_demanded_manner(lz_parser *parser, lz_demands *demands);
/// Reads whichever of the three are next. Each replaces its part of `demands`.
bool lz_read_demands(lz_parser *parser, lz_demands *demands);
uint32_t lz_demands_variables(const lz_demands *demands);
/// Reads `when CONDITION` if that is next, and then requires that `variables` have values.
bool lz_read_proviso(lz_parser *parser, lz_span span, uint32_t variables, lz_condition *when);
bool lz_read_announcement(lz_parser *parser);

// deeds.c
/// Whether `did(` is next.
bool lz_sees_deed(const lz_parser *parser);
bool lz_read_deed(lz_parser *parser, lz_pattern *pattern);
bool lz_read_deed_span(lz_parser *parser);
/// Finds what each deed names, and adds the update rules by which actions are remembered.
void lz_link_deeds(lz_parser *parser);

// handlers.c
bool lz_read_handler(lz_parser *parser);

// clock.c
void lz_declare_time(lz_parser *parser);
bool lz_read_clock(lz_parser *parser);
