// Events: what the trace, the feed, the narration and the hash are made of.
#pragma once

#include "story/story.h"
#include "wire/mail.h"
#include "wire/names.h"

typedef enum lz_event_kind {
    LZ_EVENT_ACTION,    // `id`, `term`, an lz_status in `status`, and why it failed in `text`.
    LZ_EVENT_DECISION,  // An lz_decider_kind in `status`, goals in `list`, the reason in `text`.
    LZ_EVENT_FACT,      // The truth changed: `term`, and in `status` whether it holds.
    LZ_EVENT_BELIEF,    // Likewise for the actor's beliefs, with `origin` and `from`.
    LZ_EVENT_OBJECTIVE, // An action for the player in `term`, an lz_status, and the goal in `text`.
    LZ_EVENT_CHOICE,    // A major act waits for its turn: `id` and `term`.
    LZ_EVENT_INTENTION, // The goal in `term` has failed. Its lz_decider_kind is in `id`.
    LZ_EVENT_SPEECH,    // A line that the actor speaks, in `text`.
    LZ_EVENT_WARNING,   // `text`.
    LZ_EVENT_ENDING,    // The general rule in `id`.
    LZ_EVENT_SCENARIO,  // The scenario in `id`, an lz_status, and why it failed in `text`.
    LZ_EVENT_END,       // The hash in `text`.
    LZ_EVENT_PLOT,   // An lz_status. Steps in `list`; the outcome, or why there is none, in `text`.
    LZ_EVENT_THREAT, // The action behind it in `term`, if its head is one, and the link in `text`.
    LZ_EVENT_REPAIR, // The tier in `status`, 1 in `id` if planned live, and the rest as for PLOT.
    LZ_EVENT_MOVE,   // A leg of the act `id`: its corners in `list`, and its last tick in `status`.
    LZ_EVENT_PERCEPT, // Sense `id`, an lz_happening, the subject in `from`, its strength in `list`.
    LZ_EVENT_FEELING, // A stimulus has raised the `feeling` in `term`. Its cause is in `text`.
    LZ_EVENT_THOUGHT, // What goes on in the lz_decider_kind in `id`, in `text`.
    LZ_EVENT_QUESTION, // To a client that decides: see counsel.h. Its deadline is in `list`.
    LZ_EVENT_LOAD,  // 1 in `status` if it is exact, 1 in `id` for a reload, the report in `text`.
    LZ_EVENT_ORDER, // An act for the game: see game.h.
    LZ_EVENT_CHARACTER, // An lz_cast_change in `status`.
    LZ_EVENT_KINDS,
} lz_event_kind;

typedef enum lz_decider_kind {
    LZ_DECIDER_CLIENT,  // First, as it stands in for some of the rest.
    LZ_DECIDER_ROUTINE, // Next, so that the rest notice the deeds that it completes.
    LZ_DECIDER_EMOTION, // These two propose nothing, and the rest depend on them.
    LZ_DECIDER_SWITCH,
    LZ_DECIDER_HANDLER,
    LZ_DECIDER_REFLEX,
    LZ_DECIDER_MEMORY,
    LZ_DECIDER_SCRIPT,
    LZ_DECIDER_SUPERTASK,
    LZ_DECIDER_WANT,
    LZ_DECIDER_DIRECTIVE,
    LZ_DECIDER_KINDS,
} lz_decider_kind;

/// Once read, `list` and `text` point into the letter.
typedef struct lz_event {
    lz_event_kind kind;
    uint32_t actor; // A character, or LZ_NONE.
    uint32_t id;
    uint32_t status;
    lz_term term;
    lz_origin origin;
    lz_value from;
    lz_reader list;
    const char *text; // NULL counts as "".
    const lz_names
        *names; // Those that spares have been given. The stage adds them, if there are any.
} lz_event;

/// `sender` is the letter's `from`.
void lz_event_send(lz_outbox *outbox, uint32_t sender, const lz_event *event);

void lz_event_put(lz_words *body, const lz_event *event);
lz_event lz_event_read(lz_reader body);

/// Sends a warning about `character`, or with LZ_NONE about the world.
void lz_event_warn(lz_outbox *outbox, uint32_t character, const char *format, ...) LZ_PRINTF(3, 4);

void lz_event_say(lz_outbox *outbox, uint32_t character, const char *line);

const char *lz_event_kind_name(lz_event_kind kind);
const char *lz_decider_name(lz_decider_kind decider);
