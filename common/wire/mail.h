// Mail between actors. A batch is one column of words, in which each letter is a small header and
// then its body. messages.h defines the bodies.
#pragma once

#include "base/text.h"
#include "base/words.h"
#include "wire/tally.h"

typedef enum lz_service {
    LZ_WORLD,
    LZ_PERCEPTION,
    LZ_DIRECTOR,
    LZ_MIND,
    LZ_TACTICS,
    LZ_ARGUMENT,
    LZ_PLANNER,
    LZ_STAGE,
} lz_service;

enum {
    LZ_WORKER_SERVICES = LZ_STAGE,
    LZ_SHARDS = 64, // Of mind and of tactics, however many workers there are.
};

/// As the `to` of a letter for mind or tactics: each shard gets one copy.
#define LZ_EVERY_SHARD (LZ_NONE - 1)

/// The kind of a letter decides which service it goes to.
typedef enum lz_mail_kind {
    // To the world.
    LZ_MAIL_ACT,
    LZ_MAIL_CANCEL,
    LZ_MAIL_MAKE,
    LZ_MAIL_CHOOSE,
    LZ_MAIL_TURNS,
    LZ_MAIL_FOILS,
    LZ_MAIL_HEADING, // terrain.h has the letters of walking and sensing.
    LZ_MAIL_RETHINK,
    LZ_MAIL_CAST, // game.h has the letters that come of a game's inputs.
    LZ_MAIL_REPERTOIRE,
    LZ_MAIL_OUTCOME,
    LZ_MAIL_DEED,
    LZ_MAIL_FACTS,
    LZ_MAIL_ROUTE,
    // To perception.
    LZ_MAIL_VISIBLE,
    LZ_MAIL_WITNESS,
    LZ_MAIL_LEG,
    LZ_MAIL_CAST_SEEN,
    LZ_MAIL_PERCEIVE,
    // To the director. direction.h has its letters.
    LZ_MAIL_WATCH,
    LZ_MAIL_TREE,
    LZ_MAIL_REVIEW, // After a load by name: it is to check its course. There is no body.
    LZ_MAIL_REPORT,
    LZ_MAIL_REPAIR,
    // To a mind.
    LZ_MAIL_BELIEVE,
    LZ_MAIL_RESUME, // After a load by name: every decider is to look afresh. There is no body.
    LZ_MAIL_SIGHT,
    LZ_MAIL_LESSON,
    LZ_MAIL_DID,
    LZ_MAIL_AUTOPLAY,
    LZ_MAIL_ENDED,
    LZ_MAIL_OFFER,
    LZ_MAIL_VERDICT,
    LZ_MAIL_PLAN,
    LZ_MAIL_DIRECTIVE,
    LZ_MAIL_PERCEPT,
    LZ_MAIL_WHICH_WAY,
    LZ_MAIL_SHARE,
    LZ_MAIL_NEWS,
    LZ_MAIL_COUNSEL, // counsel.h has these two.
    LZ_MAIL_ADVICE,
    LZ_MAIL_CAST_MIND,
    LZ_MAIL_FORGET,
    LZ_MAIL_TELL,
    LZ_MAIL_PURSUE,
    LZ_MAIL_PERSONA,
    // To tactics.
    LZ_MAIL_START,
    LZ_MAIL_STOP,
    LZ_MAIL_TESTED,
    LZ_MAIL_RESULT,
    LZ_MAIL_OFFER_ANSWER,
    LZ_MAIL_JOINT,
    LZ_MAIL_CAST_TACTICS,
    // To the pools and the stage.
    LZ_MAIL_ARGUE,
    LZ_MAIL_PLAN_REQUEST,
    LZ_MAIL_REPAIR_REQUEST,
    LZ_MAIL_EVENT,
    LZ_MAIL_KINDS,
} lz_mail_kind;

_Static_assert(LZ_MAIL_KINDS <= 64, "a set of kinds of letter is one word");

/// The set that holds just this kind of letter.
#define LZ_LETTER(kind) (UINT64_C(1) << (kind))

typedef struct lz_mail {
    lz_mail_kind kind;
    uint32_t to;   // A character, LZ_EVERY_SHARD, or LZ_NONE for a service that has no shards.
    uint32_t from; // The character it is sent for, or LZ_NONE. It decides the order of delivery.
    lz_reader body;
} lz_mail;

enum {
    LZ_MAIL_HEADER_WORDS = 4
};

/// The letters that an actor sends in one step. A zeroed outbox is empty and ready.
typedef struct lz_outbox {
    lz_words words;
    uint32_t open; // Where the letter being written starts.
    lz_tally tally;
} lz_outbox;

/// Sends a letter whose body is one record.
#define LZ_SEND(outbox, kind, to, from, ...)                                                       \
    lz_mail_send((outbox), (kind), (to), (from), &(__VA_ARGS__), sizeof(__VA_ARGS__))

/// Reads the next record of a letter's body into `*record`.
#define LZ_RECEIVE(mail, record) lz_read_record(&(mail)->body, (record), sizeof *(record))

void lz_mail_send(lz_outbox *outbox, lz_mail_kind kind, uint32_t to, uint32_t from,
                  const void *record, size_t size);

/// Starts a letter with a longer body. Write that to the result, then call `lz_mail_end`.
static inline lz_words *lz_mail_begin(lz_outbox *outbox, lz_mail_kind kind, uint32_t to,
                                      uint32_t from)
{
    outbox->open = outbox->words.count;
    lz_words_append(&outbox->words, (uint32_t[]){kind, to, from, 0}, LZ_MAIL_HEADER_WORDS);
    return &outbox->words;
}

static inline void lz_mail_end(lz_outbox *outbox)
{
    uint32_t body = outbox->open + LZ_MAIL_HEADER_WORDS;
    outbox->words.items[body - 1] = outbox->words.count - body;
}

/// Takes the next letter of a batch. Returns false at its end, or if it is malformed.
static inline bool lz_mail_next(lz_reader *batch, lz_mail *mail)
{
    if (batch->left == 0) {
        *mail = (lz_mail){.body.failed = true};
        return false;
    }
    mail->kind = lz_read_below(batch, LZ_MAIL_KINDS);
    mail->to = lz_read(batch);
    mail->from = lz_read(batch);
    mail->body = lz_read_slice(batch, lz_read(batch));
    return !batch->failed;
}

/// Appends a letter, with what is left of its body, to a batch.
void lz_mail_append(lz_words *batch, const lz_mail *mail);

lz_service lz_mail_service(lz_mail_kind kind);

const char *lz_service_name(lz_service service);

/// Appends the names of the services up to `last`, as "world, perception and director".
void lz_service_list(lz_service last, lz_text *out);

/// Returns false if no service has that name.
bool lz_service_named(const char *name, lz_service *service);

/// A character is an index into the story's objects. Within its shard it is number
/// `character / LZ_SHARDS`.
static inline uint32_t lz_shard_of(uint32_t character)
{
    return character % LZ_SHARDS;
}
