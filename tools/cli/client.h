// What the commands that talk to a running cluster share.
#pragma once

#include "bus/connection.h"
#include "command.h"
#include "wire/reply.h"

// clang-format off
#define LZ_KEY_FLAG {"key", "FILE", "The .key file for a secured cluster (default $LAZZI_KEY)"}
#define LZ_CLIENT_FLAGS \
    {"connect", "ENDPOINT", "Where the cluster listens for clients"}, \
    LZ_KEY_FLAG, \
    {"timeout", "SECONDS", "How long to wait for its reply (default 5)"}, \
    {"json", NULL, "Print the reply as JSON"}
// clang-format on

/// Reads the key that --key or LAZZI_KEY names. With neither, zeroes it and succeeds.
bool lz_client_key(const lz_arguments *arguments, lz_key *key, lz_diags *diags);

/// Opens a zeroed connection as --connect and --key say. Close it either way.
bool lz_client_connect(const lz_arguments *arguments, lz_connection *connection, lz_diags *diags);

/// Frees the request. Returns the reply if it is `ok`, and otherwise NULL after reporting.
json_t *lz_client_call(const lz_arguments *arguments, lz_connection *connection, json_t *request,
                       lz_diags *diags);

/// A word that the user typed, as a number if it is one and otherwise as a name.
json_t *lz_client_value(const char *word);

/// Sends the request, which it frees, and prints the reply: as JSON if the flags say so, else an
/// error's message, else with `print`.
lz_exit lz_client_ask(const lz_arguments *arguments, json_t *request,
                      void (*print)(const json_t *reply));
