// What is left for one piece of planning. A step is one small unit of work, such as a match tried
// or an action examined. Neither count depends on the machine.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct lz_plan_budget {
    int64_t steps;
    int64_t bytes; // For ground actions and stored states.
} lz_plan_budget;

static inline bool lz_plan_budget_spent(const lz_plan_budget *budget)
{
    return budget->steps < 0 || budget->bytes < 0;
}
