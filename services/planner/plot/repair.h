// The director's requests.
#pragma once

#include "wire/direction.h"

/// Answers LZ_MAIL_REPAIR_REQUEST with one LZ_MAIL_REPAIR.
void lz_repair_answer(const lz_story *story, lz_mail *mail, lz_outbox *outbox);
