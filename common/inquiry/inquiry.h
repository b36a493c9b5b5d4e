// One question about one character, put to the actors of a run that are all in this process. Each
// service explains its own part, by running the code that decides on the state that it has.
#pragma once

#include "inquiry/step.h"
#include "wire/event.h"
#include "wire/messages.h"

/// What `why-not` asks about: a call, a fact, or if it is zeroed anything at all.
typedef struct lz_wish {
    const char *name; // Of an action, a goal, a routine or an ABL behaviour; or NULL.
    lz_term call;     // Without the performer. Its head is the action of that name, or LZ_NONE.
    bool is_fact;
    bool is_unmet; // Whether the asker knows that the fact is not as it should be.
    lz_change fact;
    const char *text;
} lz_wish;

typedef struct lz_past_event {
    uint32_t tick;
    lz_event event; // Its text and list are the inquiry's.
} lz_past_event;

typedef struct lz_past_lesson {
    uint32_t tick;
    lz_teach teach;
} lz_past_lesson;

typedef struct lz_inquiry lz_inquiry;

/// How much of a dialectical tree to tell.
typedef enum lz_telling {
    LZ_TELL_WHY,     // The argument that carried the day.
    LZ_TELL_WHY_NOT, // Those that lost, or what is missing for one.
    LZ_TELL_ALL,
} lz_telling;

/// What one service needs to know of another.
typedef struct lz_witnesses {
    /// Continues `step` with the verdict on an LZ_MAIL_ARGUE, and adds the arguments under it.
    void (*argue)(lz_inquiry *inquiry, lz_mail question, lz_telling telling, lz_step *step);
    /// Replaces `reply` with the planner's answers to the letters.
    void (*plan)(lz_inquiry *inquiry, const lz_words *request, lz_words *reply);
    /// Whether ABL for the first of these names can come to the second.
    bool (*reaches)(lz_inquiry *inquiry, const char *goal, const char *name);
    /// Adds how far tactics has got with an intention, on its way to the wish.
    void (*progress)(lz_inquiry *inquiry, uint32_t intention, const lz_wish *wish, lz_step *under);
    /// Adds why the plot has this step.
    void (*direct)(lz_inquiry *inquiry, const lz_term *action, lz_step *under);
} lz_witnesses;

struct lz_inquiry {
    const lz_story *story;
    const lz_witnesses *witnesses;
    uint32_t rate;
    uint32_t tick;      // The latest that has begun.
    uint32_t character; // LZ_NONE if it is about the director alone.
    const char *who;    // Its name, as narration says it.
    lz_view beliefs;
    lz_view truth; // Its `own` is NULL where the world is in another process.
    lz_arena arena;
    // What has been seen of the character and of the plot, since the replay began.
    LZ_ARRAY(lz_past_event) events;
    LZ_ARRAY(lz_past_lesson) lessons;
};

void lz_inquiry_free(lz_inquiry *inquiry);

// words.c. The strings are the inquiry's.

/// Frees the text.
const char *lz_say_text(lz_inquiry *inquiry, lz_text *text);
const char *lz_say_name(lz_inquiry *inquiry, lz_value value);
const char *lz_say_value(lz_inquiry *inquiry, lz_value value);
const char *lz_say_fact(lz_inquiry *inquiry, const lz_term *fact);
const char *lz_say_action(lz_inquiry *inquiry, const lz_term *action);
const char *lz_say_actions(lz_inquiry *inquiry, const lz_terms *actions);
const char *lz_say_goal(lz_inquiry *inquiry, const lz_term *goal);
const char *lz_say_test(lz_inquiry *inquiry, const lz_test *test, const lz_bindings *bindings);
const char *lz_say_condition(lz_inquiry *inquiry, const lz_condition *condition,
                             const lz_bindings *bindings);
const char *lz_say_resources(lz_inquiry *inquiry, uint32_t resources);

// inquiry.c

/// Keeps the event if it is about the character or the plot.
void lz_inquiry_note(lz_inquiry *inquiry, uint32_t tick, const lz_event *event);

/// The latest event of the kind whose `status` is this one, or any with LZ_NONE; or NULL.
const lz_past_event *lz_inquiry_latest(const lz_inquiry *inquiry, lz_event_kind kind,
                                       uint32_t status);

static inline bool lz_wish_is_open(const lz_wish *wish)
{
    return wish->name == NULL && !wish->is_fact;
}

/// Whether two calls or facts could be the same, whatever their heads.
bool lz_arguments_agree(const lz_term *left, const lz_term *right);

/// The action's goal, which leaves out the performer. One that has none is returned as it is.
lz_term lz_goal_of_action(const lz_story *story, const lz_term *action);

/// Whether the action is what is wished, or makes it.
bool lz_wish_is_action(const lz_story *story, const lz_wish *wish, const lz_term *action);

/// Whether the effects can make the change. If so, extends `bindings` to those under which they do.
bool lz_effects_can_make(const lz_effects *effects, const lz_change *change, lz_bindings *bindings);

/// The test that passes once the change is made.
lz_test lz_test_of_change(const lz_change *change);

/// Whether the change would help one of the condition's tests to pass.
bool lz_condition_asks_for(const lz_condition *condition, const lz_bindings *bindings,
                           const lz_change *change);

/// Whether the goal is what is wished, or its behaviours can come to that.
bool lz_wish_is_served(lz_inquiry *inquiry, const lz_wish *wish, const lz_term *goal);

// beliefs.c

/// Adds how the character came by a belief that it holds. Does nothing for any other fact.
lz_step *lz_explain_belief(lz_inquiry *inquiry, const lz_term *fact, lz_step *under);

/// Adds the beliefs that meet the condition, if it holds, and extends `bindings` to that match.
bool lz_explain_support(lz_inquiry *inquiry, const lz_condition *condition, lz_bindings *bindings,
                        lz_step *under);

// lacks.c

/// Adds why a test fails in the character's beliefs.
void lz_explain_lack(lz_inquiry *inquiry, const lz_test *test, const lz_bindings *bindings,
                     lz_step *under);

/// Likewise for a condition. Returns false, and adds nothing, if it holds.
bool lz_explain_unmet(lz_inquiry *inquiry, const lz_condition *condition,
                      const lz_bindings *bindings, lz_step *under);

/// Adds the tests that fail in the character's beliefs though they are true.
void lz_explain_misjudged(lz_inquiry *inquiry, const lz_condition *condition,
                          const lz_bindings *bindings, lz_step *under);

/// Like `lz_explain_unmet`, for a condition on the truth.
bool lz_explain_untruth(lz_inquiry *inquiry, const lz_condition *condition,
                        const lz_bindings *bindings, lz_step *under);
