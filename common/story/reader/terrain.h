// The parts of the reader that fill in a story's terrain.
#pragma once

#include "story/reader/parser.h"

// map.c
bool lz_read_map(lz_parser *parser);
/// Reports, at the keyword just taken, if the story has no `map` statement.
bool lz_require_map(lz_parser *parser);

// districts.c
bool lz_read_districts(lz_parser *parser);
/// Repeats the map for so many members of crowds, and adds its copies to the named objects.
void lz_link_districts(lz_parser *parser, uint64_t members);

// senses.c
bool lz_read_sense(lz_parser *parser);

// builds.c: the other clauses of roles, and those of actions.
lz_build *lz_parser_build(lz_parser *parser);
bool lz_read_speed(lz_parser *parser);
bool lz_read_facing(lz_parser *parser);
bool lz_read_lapse(lz_parser *parser);
bool lz_read_walking(lz_parser *parser);
bool lz_read_sharing(lz_parser *parser);
void lz_inherit_builds(lz_story *story);

// placing.c
/// Once the opening facts are made: puts everything on its tile, and tells every role the map.
void lz_link_terrain(lz_story *story);
