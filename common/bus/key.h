// CURVE keys, their files, and connecting with one. The files are ZeroMQ certificates, so pyzmq and
// CZMQ read them too.
#pragma once

#include "bus/endpoint.h"

#include <zmq.h>

enum {
    LZ_KEY_LENGTH = 40, // In Z85.
    LZ_KEY_BYTES = 32,
    LZ_REFUSAL_EVENTS = ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL,
};

/// Each part is Z85 text. A zeroed value is no key at all.
typedef struct lz_key {
    char public_key[LZ_KEY_LENGTH + 1];
    char secret_key[LZ_KEY_LENGTH + 1];
    char stage_key[LZ_KEY_LENGTH + 1]; // The public key of the stage that it connects to.
} lz_key;

bool lz_key_is_valid(const char *text, size_t length);

/// Makes a pair with no stage key.
bool lz_key_generate(lz_key *key, lz_diags *diags);

/// Reads a secret key's file. One that names no stage is taken for the stage's own.
bool lz_key_read(lz_key *key, const char *path, lz_diags *diags);

/// The same for the text of such a file, which errors call `name`.
bool lz_key_parse(lz_key *key, const char *name, const char *text, lz_diags *diags);

/// Reads only the public key, from either kind of file.
bool lz_key_read_public(char public_key[LZ_KEY_LENGTH + 1], const char *path, lz_diags *diags);

/// Writes the parts that are not empty to a new file, which only its owner can read if the secret
/// is among them. It never replaces a file.
bool lz_key_write(const lz_key *key, const char *path, lz_diags *diags);

/// Connects with CURVE, unless the key is NULL or zeroed or the endpoint is ipc.
bool lz_connect_as(void *socket, const char *endpoint, const lz_key *key, lz_diags *diags);

/// If a monitor's event is a refusal, says what went wrong and what would work. Otherwise NULL.
const char *lz_refusal_in(uint16_t event, const lz_key *key);

/// Likewise for a watch's next event, if it has one. It never waits.
const char *lz_refusals_take(void *watch, const lz_key *key);
