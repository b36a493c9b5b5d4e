#include "bus/key.h"

#include "base/lexer.h"
#include "bus/parcel.h"
#include "bus/sodium.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool lz_key_is_valid(const char *text, size_t length)
{
    char copy[LZ_KEY_LENGTH + 1] = "";
    uint8_t bytes[LZ_KEY_BYTES];
    if (length != LZ_KEY_LENGTH) {
        return false;
    }
    // libzmq looks each character up in a table, and overruns it on those beyond ASCII.
    for (size_t i = 0; i < length; i++) {
        if (text[i] <= ' ' || text[i] > '}') {
            return false;
        }
        copy[i] = text[i];
    }
    return zmq_z85_decode(bytes, copy) != NULL;
}

static bool has_curve(lz_diags *diags)
{
    if (!zmq_has("curve")) {
        lz_diags_error(diags, (lz_span){0},
                       "this system's libzmq has no CURVE; install one built with libsodium");
    }
    return zmq_has("curve");
}

bool lz_key_generate(lz_key *key, lz_diags *diags)
{
    *key = (lz_key){0};
    return has_curve(diags) && zmq_curve_keypair(key->public_key, key->secret_key) == 0;
}

// Finds the line `name = "KEY"`. No message quotes the line, as it may hold a secret.
static void read_part(const lz_source *source, const char *name, char *part, lz_diags *diags)
{
    for (uint32_t i = 0; i < source->line_starts.count; i++) {
        const char *line = source->text + source->line_starts.items[i];
        while (*line != '\n' && lz_space_length(line) > 0) {
            line += lz_space_length(line);
        }
        if (strncmp(line, name, strlen(name)) != 0) {
            continue;
        }
        const char *quote = line + strcspn(line, "\"\n");
        if (*quote == '"' && lz_key_is_valid(quote + 1, strcspn(quote + 1, "\"\n"))) {
            memcpy(part, quote + 1, LZ_KEY_LENGTH);
        } else {
            lz_diags_error(diags, (lz_span){source, (uint32_t)(line - source->text)},
                           "'%s' must be 40 characters of Z85 in double quotes", name);
        }
    }
}

// Wipes and frees the source, which is NULL if it could not be read.
static bool read_parts(lz_key *key, lz_source *source, const char *path, lz_diags *diags)
{
    uint32_t errors = diags->errors;
    *key = (lz_key){0};
    lz_sodium_start();
    if (source == NULL) {
        return false;
    }
    read_part(source, "public-key", key->public_key, diags);
    read_part(source, "secret-key", key->secret_key, diags);
    read_part(source, "stage-key", key->stage_key, diags);
    sodium_memzero(source->text, source->length);
    lz_source_destroy(&source);
    if (diags->errors == errors && key->public_key[0] == '\0') {
        lz_diags_error(diags, (lz_span){0}, "'%s' holds no key; 'lazzi keygen' makes one", path);
    }
    return diags->errors == errors;
}

static bool read_pair(lz_key *key, lz_source *source, const char *path, lz_diags *diags)
{
    char derived[LZ_KEY_LENGTH + 1] = "";
    if (!read_parts(key, source, path, diags) || !has_curve(diags)) {
        return false;
    }
    if (key->secret_key[0] == '\0') {
        lz_diags_error(diags, (lz_span){0},
                       "'%s' holds only a public key; give the .key file that was made with it",
                       path);
        return false;
    }
    if (zmq_curve_public(derived, key->secret_key) != 0 || strcmp(derived, key->public_key) != 0) {
        lz_diags_error(diags, (lz_span){0},
                       "the public and secret keys in '%s' are not a pair; make a new key", path);
        return false;
    }
    if (key->stage_key[0] == '\0') {
        memcpy(key->stage_key, key->public_key, sizeof key->stage_key);
    }
    return true;
}

bool lz_key_read(lz_key *key, const char *path, lz_diags *diags)
{
    return read_pair(key, lz_source_read(path, (lz_span){0}, diags), path, diags);
}

bool lz_key_parse(lz_key *key, const char *name, const char *text, lz_diags *diags)
{
    return read_pair(key, lz_source_create(name, text, strlen(text), diags), name, diags);
}

bool lz_key_read_public(char public_key[LZ_KEY_LENGTH + 1], const char *path, lz_diags *diags)
{
    lz_key key;
    bool read = read_parts(&key, lz_source_read(path, (lz_span){0}, diags), path, diags);
    memcpy(public_key, key.public_key, sizeof key.public_key);
    sodium_memzero(&key, sizeof key);
    return read;
}

static bool write_part(int file, const char *name, const char *part)
{
    return part[0] == '\0' || dprintf(file, "    %s = \"%s\"\n", name, part) > 0;
}

bool lz_key_write(const lz_key *key, const char *path, lz_diags *diags)
{
    bool is_secret = key->secret_key[0] != '\0';
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_secret ? 0600 : 0644);
    bool written = file >= 0 &&
                   dprintf(file, "# A Lazzi key. %s\ncurve\n",
                           is_secret ? "Keep this file secret." : "Anyone may read it.") > 0 &&
                   write_part(file, "public-key", key->public_key) &&
                   write_part(file, "secret-key", key->secret_key) &&
                   write_part(file, "stage-key", key->stage_key) && fsync(file) == 0;
    if (!written) {
        lz_diags_error(diags, (lz_span){0}, "cannot write '%s': %s", path,
                       errno == EEXIST ? "it exists already; remove it, or choose another name"
                                       : strerror(errno));
    }
    if (file >= 0) {
        close(file);
    }
    if (file >= 0 && !written) {
        unlink(path);
    }
    return written;
}

static bool is_given(const lz_key *key)
{
    return key != NULL && key->secret_key[0] != '\0';
}

bool lz_connect_as(void *socket, const char *endpoint, const lz_key *key, lz_diags *diags)
{
    size_t size = LZ_KEY_LENGTH + 1;
    // Going on without a key that was asked for would send the traffic in the clear.
    if (socket != NULL && is_given(key) && !lz_endpoint_is_ipc(endpoint) &&
        (zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, key->stage_key, size) != 0 ||
         zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, key->public_key, size) != 0 ||
         zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, key->secret_key, size) != 0)) {
        lz_diags_error(diags, (lz_span){0}, "cannot use the key: %s", zmq_strerror(errno));
        return false;
    }
    return lz_connect(socket, endpoint, diags);
}

const char *lz_refusals_take(void *watch, const lz_key *key)
{
    uint16_t event = 0;
    lz_parcel parcel;
    if (lz_parcel_receive(&parcel, watch, ZMQ_DONTWAIT)) {
        memcpy(&event, lz_parcel_bytes(&parcel, 0), sizeof event);
        lz_parcel_close(&parcel);
    }
    return lz_refusal_in(event, key);
}

const char *lz_refusal_in(uint16_t event, const lz_key *key)
{
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
        return "the stage refused the key; its allow-list must have it, with a role for this "
               "endpoint";
    }
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL) {
        return is_given(key) ? "that endpoint takes no keys; leave out --key and LAZZI_KEY"
                             : "that endpoint needs a key; give one with --key";
    }
    return NULL;
}
