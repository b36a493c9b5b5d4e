#include "world/clock.h"

static void advance(lz_world *world)
{
    const lz_life *life = &world->story->life;
    const int64_t day = (int64_t)LZ_HOURS_IN_A_DAY * LZ_NUMBER_ONE;
    lz_pattern time = {lz_relation(life->time, false)};
    int64_t now = lz_value_number(lz_view_value(&world->view, &(lz_term){time.head}));
    lz_value next = lz_number_value(((now + life->clock_step) % day + day) % day);
    lz_expression amount = {LZ_EXPRESSION_OPERAND, {LZ_OPERAND_CONSTANT, next}};
    lz_effect effect = {LZ_EFFECT_ASSIGN, time, &amount};
    lz_world_apply(world, &(lz_effects){&effect, 1}, &(lz_bindings){0}, LZ_NOTHING);
}

uint32_t lz_world_keep_time(lz_world *world)
{
    uint32_t period = lz_ticks_in(world->story->life.clock_ms, world->setup.rate);
    if (period == 0) {
        return LZ_NONE;
    }
    if (world->tick > 0 && world->tick % period == 0) {
        advance(world);
    }
    return lz_tick_after(world->tick, period - world->tick % period);
}
