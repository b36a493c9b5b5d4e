// Lazzi, for a game written in C or C++: one interface to a cluster, or to the engine in your own
// thread. The manual's library page is the guide, and its protocol page lists the requests.
//
// No struct is public, and requests, replies and options go by name, so a program built against
// this header runs with every later library of the same major version.
//
// Use each client from one thread at a time. Clients share nothing. Strings are UTF-8, and are
// copied before the call returns. Running out of memory aborts.
#ifndef LAZZI_H
#define LAZZI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define LAZZI_API __attribute__((visibility("default")))
#else
#define LAZZI_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lazzi_client lazzi_client;

/// A request being written, or a map or list inside one. Its client owns it.
typedef struct lazzi_draft lazzi_draft;

/// A reply, or a part of one.
typedef struct lazzi_value lazzi_value;

/// Stands for a request until its reply is taken. 0 means that nothing was sent.
typedef uint64_t lazzi_ticket;

/// Such as "0.1.0".
LAZZI_API const char *lazzi_version(void);

// Opening: create a client, give it options and files, and then embed or connect. After a failure
// to open, it can be corrected and opened again.

LAZZI_API lazzi_client *lazzi_create(void);

/// Ends an embedded story, and leaves a cluster running. Replies already taken stay valid. NULL is
/// allowed.
LAZZI_API void lazzi_destroy(lazzi_client *client);

/// Why the latest call that returned false, 0 or NULL did so. After `lazzi_embed` has succeeded,
/// the story's warnings. Never NULL, and valid until the next call with this client.
LAZZI_API const char *lazzi_error(const lazzi_client *client);

/// To embed: "seed", "rate", "characters", "world" and "scenario". To connect: "key", the text of a
/// key file. Each means what it does in a cluster file or as a flag.
LAZZI_API bool lazzi_set_option(lazzi_client *client, const char *name, const char *value);

/// Gives a file of the story, the main one first. `name` is its path as the others reach it, with
/// `/` between folders. A file given again replaces the one of that name.
LAZZI_API bool lazzi_add_file(lazzi_client *client, const char *name, const void *bytes,
                              size_t length);

/// Starts the story here. The engine then works only inside the calls that send a request, and
/// uses no socket, thread or signal, and no file of the story's.
LAZZI_API bool lazzi_embed(lazzi_client *client);

/// Returns at once. The client connects when the cluster is there and again after any break, and
/// each request takes effect once, in order.
LAZZI_API bool lazzi_connect(lazzi_client *client, const char *endpoint);

// Any request.

/// Starts a request of that type. It stays valid until it is sent.
LAZZI_API lazzi_draft *lazzi_request(lazzi_client *client, const char *type);

/// Each adds to a map under `key`, or to the end of a list, where `key` is ignored. NULL text is
/// nil.
LAZZI_API void lazzi_put_text(lazzi_draft *draft, const char *key, const char *text);
LAZZI_API void lazzi_put_integer(lazzi_draft *draft, const char *key, int64_t integer);
LAZZI_API void lazzi_put_number(lazzi_draft *draft, const char *key, double number);
LAZZI_API void lazzi_put_bool(lazzi_draft *draft, const char *key, bool truth);
LAZZI_API void lazzi_put_bytes(lazzi_draft *draft, const char *key, const void *bytes,
                               size_t length);
LAZZI_API lazzi_draft *lazzi_put_list(lazzi_draft *draft, const char *key);
LAZZI_API lazzi_draft *lazzi_put_map(lazzi_draft *draft, const char *key);

/// Sends what `lazzi_request` returned, and frees it even on failure. Never waits for a cluster.
/// Take every ticket's reply: at most 256 may be outstanding.
LAZZI_API lazzi_ticket lazzi_send(lazzi_client *client, lazzi_draft *request);

/// Takes the ticket's reply, waiting up to `wait_ms` for it: 0 for not at all, or -1 for ever.
/// Returns NULL if it has not come, and the ticket then stays good. A refusal is a reply too, whose
/// "ok" is false. Release the result with `lazzi_free`.
LAZZI_API lazzi_value *lazzi_reply(lazzi_client *client, lazzi_ticket ticket, int wait_ms);

/// Frees a reply and all its parts. NULL is allowed.
LAZZI_API void lazzi_free(lazzi_value *reply);

// Reading a reply. Each of these takes NULL or a value of another type, and then returns NULL, "",
// 0 or false, so that look-ups can be chained. Results last as long as their reply.

typedef enum lazzi_type {
    LAZZI_NIL = 0,
    LAZZI_BOOL = 1,
    LAZZI_INTEGER = 2,
    LAZZI_NUMBER = 3,
    LAZZI_TEXT = 4,
    LAZZI_BYTES = 5,
    LAZZI_LIST = 6,
    LAZZI_MAP = 7
} lazzi_type;

LAZZI_API lazzi_type lazzi_type_of(const lazzi_value *value);

/// The entries of a map or list, or the bytes of text or bytes.
LAZZI_API size_t lazzi_count(const lazzi_value *value);

LAZZI_API const lazzi_value *lazzi_get(const lazzi_value *map, const char *key);
LAZZI_API const lazzi_value *lazzi_at(const lazzi_value *map_or_list, size_t index);
LAZZI_API const char *lazzi_key_at(const lazzi_value *map, size_t index);

LAZZI_API const char *lazzi_text(const lazzi_value *value);
LAZZI_API int64_t lazzi_integer(const lazzi_value *value);
/// Also reads an integer.
LAZZI_API double lazzi_number(const lazzi_value *value);
LAZZI_API bool lazzi_bool(const lazzi_value *value);
LAZZI_API const void *lazzi_bytes(const lazzi_value *value);

// The game's loop.

/// Says which actions the game performs, or with NULL leaves that as it is. Take the reply before
/// the first step, and again after a load: it lists the "acts" that are under way.
LAZZI_API lazzi_ticket lazzi_hello(lazzi_client *client, const char *const *acts, size_t count);

/// Starts an input, such as "facts" or "spawn", which goes with the next step. Finish writing it
/// before that.
LAZZI_API lazzi_draft *lazzi_input(lazzi_client *client, const char *type);

/// An input that ends an act: "succeeded", "failed", "cancelled" or "done". A "reason" may be
/// added.
LAZZI_API lazzi_draft *lazzi_result(lazzi_client *client, int64_t act, const char *status);

/// Has steps return the events whose topic starts so: "speech/", "action/keeper/", or "" for all.
/// The first call replaces the protocol's default topics.
LAZZI_API void lazzi_subscribe(lazzi_client *client, const char *prefix);

/// Sends the inputs and runs that many ticks. The reply has "acts", "routes", "cancels", "events",
/// and "replies" to the inputs. Fails until the last step's reply is taken; inputs then wait.
LAZZI_API lazzi_ticket lazzi_step(lazzi_client *client, uint32_t ticks);

/// The reply's "save" is the bytes to keep. Inputs that no step has carried yet are not in it.
LAZZI_API lazzi_ticket lazzi_save(lazzi_client *client);

/// A load that succeeds discards the inputs from before it. One that is refused changes nothing.
LAZZI_API lazzi_ticket lazzi_load(lazzi_client *client, const void *save, size_t length);

#ifdef __cplusplus
}
#endif

#endif
