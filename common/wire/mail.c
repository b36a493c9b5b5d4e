#include "wire/mail.h"

#include <string.h>

lz_words *lz_mail_begin(lz_outbox *outbox, lz_mail_kind kind, uint32_t to, uint32_t from)
{
    outbox->open = outbox->words.count;
    lz_words_append(&outbox->words, (uint32_t[]){kind, to, from, 0}, LZ_MAIL_HEADER_WORDS);
    return &outbox->words;
}

void lz_mail_end(lz_outbox *outbox)
{
    uint32_t body = outbox->open + LZ_MAIL_HEADER_WORDS;
    outbox->words.items[body - 1] = outbox->words.count - body;
}

void lz_mail_send(lz_outbox *outbox, lz_mail_kind kind, uint32_t to, uint32_t from,
                  const void *record, size_t size)
{
    lz_words_put_record(lz_mail_begin(outbox, kind, to, from), record, size);
    lz_mail_end(outbox);
}

bool lz_mail_next(lz_reader *batch, lz_mail *mail)
{
    if (batch->left == 0) {
        return false;
    }
    mail->kind = lz_read_below(batch, LZ_MAIL_KINDS);
    mail->to = lz_read(batch);
    mail->from = lz_read(batch);
    mail->body = lz_read_slice(batch, lz_read(batch));
    return !batch->failed;
}

void lz_mail_append(lz_words *batch, const lz_mail *mail)
{
    lz_words_append(batch,
                    (uint32_t[]){mail->kind, mail->to, mail->from, (uint32_t)mail->body.left},
                    LZ_MAIL_HEADER_WORDS);
    lz_words_append(batch, mail->body.next, mail->body.left);
}

lz_service lz_mail_service(lz_mail_kind kind)
{
    static const struct {
        lz_mail_kind first;
        lz_service service;
    } groups[] = {
        {LZ_MAIL_EVENT, LZ_STAGE},        {LZ_MAIL_PLAN_REQUEST, LZ_PLANNER},
        {LZ_MAIL_ARGUE, LZ_ARGUMENT},     {LZ_MAIL_START, LZ_TACTICS},
        {LZ_MAIL_BELIEVE, LZ_MIND},       {LZ_MAIL_WATCH, LZ_DIRECTOR},
        {LZ_MAIL_VISIBLE, LZ_PERCEPTION},
    };
    for (size_t i = 0; i < LZ_COUNT(groups); i++) {
        if (kind >= groups[i].first) {
            return groups[i].service;
        }
    }
    return LZ_WORLD;
}

const char *lz_service_name(lz_service service)
{
    static const char *const names[] = {"world",   "perception", "director", "mind",
                                        "tactics", "argument",   "planner",  "stage"};
    return names[service];
}

bool lz_service_named(const char *name, lz_service *service)
{
    for (*service = LZ_WORLD; *service <= LZ_STAGE; (*service)++) {
        if (strcmp(name, lz_service_name(*service)) == 0) {
            return true;
        }
    }
    return false;
}
