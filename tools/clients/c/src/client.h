// The inside of a client.
#pragma once

#include "base/diags.h"
#include "draft.h"
#include "story/compile.h"

/// A request whose reply the caller has not taken.
typedef struct lz_call {
    lazzi_ticket ticket;
    lazzi_draft *draft; // For its type.
    lz_text request;
    bool sent;          // On the connection that stands now.
    lazzi_value *reply; // NULL until it comes.
} lz_call;

typedef LZ_ARRAY(lz_call) lz_calls;
typedef LZ_ARRAY(lazzi_draft *) lz_drafts;

/// How requests reach the engine.
typedef struct lz_line lz_line;

struct lz_line {
    /// Sends the calls that are not sent, and fills in the replies that have come. If none has, it
    /// may first wait up to `wait_ms`. Returns what keeps replies from coming, as far as it knows.
    const char *(*exchange)(lz_line *line, lz_calls *calls, int wait_ms);
    void (*close)(lz_line *line);
    const char *key_prefix; // NULL unless it may send a request twice.
};

typedef enum lz_option {
    LZ_OPTION_SEED,
    LZ_OPTION_RATE,
    LZ_OPTION_CHARACTERS,
    LZ_OPTION_WORLD,
    LZ_OPTION_SCENARIO,
    LZ_OPTION_KEY,
    LZ_OPTIONS
} lz_option;

struct lazzi_client {
    lz_text error;

    // opening.c
    char *options[LZ_OPTIONS]; // NULL where not set.
    lz_bundle files;
    lz_line *line; // NULL until it is open.

    // calls.c
    lz_drafts unsent;
    lz_calls calls; // In the order of their tickets.
    lazzi_ticket last_ticket;

    // steps.c
    int64_t next_step;       // 0 until a hello has told it.
    lazzi_ticket counted_by; // The request whose reply last set that.
    lazzi_ticket stepping;   // The step whose reply has not been taken, or 0.
    lz_drafts inputs;
    uint32_t inputs_riding; // How many of the first went with that step.
    uint32_t inputs_stale;  // How many of the first were written before a load that is under way.
    LZ_ARRAY(char *) topics;
};

/// Sets the client's error, and returns false.
bool lz_client_fail(lazzi_client *client, const char *format, ...) LZ_PRINTF(2, 3);

/// Each returns NULL after reporting.
lz_line *lz_line_embed(const lazzi_client *client, lz_diags *diags);
lz_line *lz_line_connect(const char *endpoint, const char *key_text, lz_diags *diags);

void lz_calls_free(lazzi_client *client);

/// Keeps the count of steps right. Call these as a request goes and as its reply is taken.
void lz_steps_note_request(lazzi_client *client, const lz_call *call);
void lz_steps_note_reply(lazzi_client *client, const lz_call *call);

void lz_steps_free(lazzi_client *client);
