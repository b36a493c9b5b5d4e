// The two cases in which the plot fails an act that would have succeeded.
#include "story/sketch.h"
#include "world/world.h"

bool lz_world_vetoes(const lz_world *world, const lz_term *action, lz_text *reason)
{
    const lz_story *story = world->story;
    for (uint32_t i = 0; i < world->foiled.count; i++) {
        if (lz_term_equal(&world->foiled.items[i].action, action)) {
            lz_text_add(reason, story->plot->foils[world->foiled.items[i].foil].text);
            return true;
        }
    }
    // A character goes by its beliefs, which may be wrong or a tick late.
    bool is_bound = story->plot != NULL && story->plot->never_count > 0 &&
                    lz_plot_directs(story, lz_value_object(lz_performer(story, action)));
    uint32_t never = is_bound ? lz_plot_breach(story, &world->view, action) : LZ_NONE;
    if (never != LZ_NONE) {
        lz_text_add(reason, "the plot says ");
        lz_plot_write_never(reason, story, never);
    }
    return never != LZ_NONE;
}
