#include "wire/mail.h"

#include <string.h>

void lz_mail_send(lz_outbox *outbox, lz_mail_kind kind, uint32_t to, uint32_t from,
                  const void *record, size_t size)
{
    lz_words_put_record(lz_mail_begin(outbox, kind, to, from), record, size);
    lz_mail_end(outbox);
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

void lz_service_list(lz_service last, lz_text *out)
{
    for (lz_service service = LZ_WORLD; service <= last; service++) {
        lz_text_add(out, service == LZ_WORLD ? "" : service == last ? " and " : ", ");
        lz_text_add(out, lz_service_name(service));
    }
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
