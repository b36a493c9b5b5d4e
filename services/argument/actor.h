// The argument service: a pool of workers that hold no character's state. It answers minds'
// LZ_MAIL_ARGUE, and clients' `argue` requests.
#pragma once

#include "bus/actor.h"

extern const lz_actor_type lz_argument_actor;
