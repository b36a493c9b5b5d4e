// The part of the reader that deals with memory, emotion, scripts and the switching of deciders.
#pragma once

#include "story/psyche.h"
#include "story/reader/parser.h"

// psyches.c
void lz_declare_psyches(lz_parser *parser);
/// That of the role being read. Until the story is linked, what it has not set is LZ_NONE.
lz_psyche *lz_parser_psyche(lz_parser *parser);
/// Reads a number from 0 to `most` thousandths.
bool lz_read_amount(lz_parser *parser, uint32_t most, uint32_t *amount);
/// Appends the predicates that the condition tests.
void lz_add_tested(lz_ids *predicates, const lz_condition *condition);
bool lz_read_script_name(lz_parser *parser, lz_script_name *function);
bool lz_read_script_decider(lz_parser *parser);
bool lz_read_shift(lz_parser *parser);
void lz_add_script_file(lz_parser *parser, const lz_source *source);
void lz_link_psyches(lz_parser *parser);

// emotions.c
bool lz_read_emotion(lz_parser *parser);
bool lz_read_appraisal(lz_parser *parser);
/// Reads `EMOTION AMOUNT`.
bool lz_read_feeling(lz_parser *parser, lz_feeling *feeling);
/// `parent` may be NULL.
void lz_inherit_emotions(lz_parser *parser, lz_psyche *psyche, const lz_psyche *parent);
/// Reports a feeling that the role has no emotion for.
void lz_check_feeling(lz_parser *parser, uint32_t role, lz_span span, lz_feeling feeling);

// frames.c
bool lz_read_frame(lz_parser *parser, lz_frame *frame);
bool lz_read_remembered(lz_parser *parser);
bool lz_read_recall(lz_parser *parser);
bool lz_read_modes(lz_parser *parser);

// scenes.c
bool lz_read_scene(lz_parser *parser);
bool lz_read_episode(lz_parser *parser);

// network.c
lz_network *lz_build_network(const lz_story *story, uint32_t role);
