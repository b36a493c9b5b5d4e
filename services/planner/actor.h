// The planner's actor: a pool member that answers minds' plan requests, and clients' in PDDL.
#pragma once

#include "bus/actor.h"

extern const lz_actor_type lz_planner_actor;
