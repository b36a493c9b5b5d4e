// Tells an inquiry how a character's question was decided.
#pragma once

#include "argument/rules.h"
#include "inquiry/inquiry.h"

/// Continues `step` with the verdict on an LZ_MAIL_ARGUE, and adds the arguments under it.
void lz_argument_testify(lz_inquiry *inquiry, const lz_delp_rules *rules, lz_mail mail,
                         lz_telling telling, lz_step *step);
