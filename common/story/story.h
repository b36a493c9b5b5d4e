// A compiled story: plain data that every service reads and none changes once the run starts.
// Its parts refer to each other by index. In every clause that has a `Self`, that is variable 0.
#pragma once

#include "base/diags.h"
#include "base/symbols.h"
#include "facts/view.h"
#include "story/dialogue.h"
#include "story/districts.h"
#include "story/life.h"
#include "story/terrain.h"

enum {
    LZ_SELF = 0,
    LZ_OBJECTS_MAX = 2000000,
    LZ_BEHAVIORS_MAX = 16, // In one supertask.
    LZ_RESOURCES_MAX = 31,
};

/// As a set of resources: the whole character, which fits with no other intention.
#define LZ_WHOLE_CHARACTER UINT32_MAX

/// As a set of resources: an aside, which fits with every other intention.
#define LZ_ASIDE (1U << LZ_RESOURCES_MAX)

/// The kinds that every story starts with. `number` is the only one that is not under `thing`.
enum {
    LZ_KIND_THING,
    LZ_KIND_NUMBER,
    LZ_KIND_CHARACTER,
    LZ_KIND_PLACE,
    LZ_KIND_DOOR,
    LZ_KIND_ITEM
};

/// The predicates that every story starts with.
enum {
    LZ_PREDICATE_AT,
    LZ_PREDICATE_RULES,  // Whether a character holds a rule set; its argument is the set's index.
    LZ_PREDICATE_ABSENT, // Only the world changes it, and only for named characters.
};

typedef struct lz_kind {
    const char *name;
    uint32_t parent;    // LZ_NONE at the top.
    uint32_t predicate; // A kind is also a fixed public predicate that holds for its objects.
    uint32_t role;      // LZ_NONE unless the kind is a role.
} lz_kind;

typedef struct lz_object {
    uint32_t kind;
    uint32_t role; // LZ_NONE for things, and for support characters, which have no mind.
} lz_object;

/// The name and parameters of a predicate, action, goal or supertask.
typedef struct lz_signature {
    const char *name;
    lz_span span;
    uint32_t arity;
    uint32_t kinds[LZ_ARITY_MAX];
} lz_signature;

typedef enum lz_visibility {
    LZ_PUBLIC,    // Everyone knows it at once.
    LZ_VISIBLE,   // Learnt by perceiving its first argument.
    LZ_SECRET,    // Known only to its first argument until told.
    LZ_BELIEF,    // Exists only in heads.
    LZ_CONCLUDED, // Never declared: only rules conclude it.
} lz_visibility;

typedef struct lz_predicate {
    lz_signature signature; // A quantity's arity leaves out its number.
    lz_visibility visibility;
    bool is_quantity;
    uint32_t kind; // The kind that it stands for, or LZ_NONE.
    /// `knows(C, p(X))` is a fact `(C, X)` of a predicate of its own, whose `known` is the relation
    /// of `p`. Otherwise LZ_NONE.
    uint32_t known;
    bool tested;         // Whether any ABL test reads it. Tactics sets this before the run.
    bool is_game_stated; // Whether a `game changes` names it.
} lz_predicate;

typedef struct lz_variable {
    const char *name;
    uint32_t kind; // The narrowest that its uses call for, or LZ_NONE if none does.
} lz_variable;

typedef struct lz_scope {
    const lz_variable *items;
    uint32_t count;
} lz_scope;

typedef struct lz_action {
    lz_signature signature; // Parameter i is variable i. A performer is the first.
    bool has_performer;
    lz_scope scope;          // Variables after the parameters are bound by `needs`.
    lz_condition needs;      // As a planner tests it, against beliefs.
    lz_condition true_needs; // As the world tests it: without what exists only in heads.
    lz_condition succeeds_if;
    uint32_t chance; // Of success, in thousandths.
    lz_effects makes;
    lz_effects otherwise; // What it makes when `succeeds` goes against it.
    uint32_t least_ms;
    uint32_t most_ms;
    uint32_t cost;          // In thousandths.
    uint32_t resources;     // The performer's, as bits that index the story's `resources`.
    uint32_t locks;         // The parameters whose objects it has to itself while it runs.
    uint32_t major;         // Its rank among major actions, higher first, or 0 if it is not one.
    const char *text;       // With `{Parameter}` for each name. NULL if the author gave none.
    uint32_t goal;          // The goal of the same name, or LZ_NONE if it has no performer.
    lz_operand destination; // What the performer first walks to, or LZ_OPERAND_ANY.
    lz_sharing sharing;
    lz_ids lessons;
} lz_action;

/// Something that a mind can ask tactics to do. The performer is not among its parameters.
typedef struct lz_goal {
    lz_signature signature; // The span is where it was first named.
    uint32_t action;        // The act that serves it when ABL has no behaviour, or LZ_NONE.
    bool is_title;          // Whether it only names a routine, so that nothing has to perform it.
} lz_goal;

/// `whenever CONDITION makes EFFECTS`, or with a name, `ending NAME when CONDITION`.
typedef struct lz_general_rule {
    lz_span span;
    lz_scope scope;
    lz_condition condition;
    lz_effects makes;
    const char *ending; // NULL for a `whenever`.
} lz_general_rule;

typedef enum lz_status {
    LZ_STARTED,
    LZ_SUCCEEDED,
    LZ_FAILED,
    LZ_CANCELLED
} lz_status;

typedef enum lz_audience {
    LZ_AUDIENCE_PARTICIPANTS,
    LZ_AUDIENCE_ONE,  // `who`: a name, or a variable that may range over a faction.
    LZ_AUDIENCE_NEAR, // Those in the same place as `who`.
    LZ_AUDIENCE_EVERYONE,
} lz_audience;

/// One line of a knowledge-update rule. `Self` is the learner.
typedef struct lz_lesson {
    lz_span span;
    lz_pattern action;
    lz_status status;
    lz_audience audience;
    lz_operand who;
    lz_condition when;        // Tested once against the truth.
    lz_condition if_believed; // Tested by each learner against its beliefs.
    lz_effects learns;
} lz_lesson;

/// A DeLP rule. Its body holds literals, `not` literals, and comparisons of plain operands; a
/// quantity is a literal with its number as the last argument.
typedef struct lz_rule {
    lz_span span;
    const char *label; // Or NULL.
    bool strict;
    lz_scope scope;
    lz_pattern head;
    lz_condition body;
    uint32_t rule_set; // LZ_NONE if it is written in a role.
} lz_rule;

/// `prefer stronger > weaker`, as indexes of rules. These have no cycle and are not closed.
typedef struct lz_preference {
    uint32_t stronger;
    uint32_t weaker;
} lz_preference;

typedef struct lz_behavior {
    lz_pattern goal;
    uint32_t resources;
    uint32_t assumptions;  // As bits that index the supertask's.
    uint32_t incompatible; // As bits that index the supertask's behaviours.
    lz_span span;
} lz_behavior;

typedef struct lz_supertask {
    lz_signature signature; // Parameter i is variable i + 1.
    LZ_ARRAY(lz_behavior) behaviors;
    LZ_ARRAY(lz_pattern) assumptions;
} lz_supertask;

typedef struct lz_reflex {
    lz_span span;
    lz_pattern goal;
    lz_condition when;
    uint32_t resources;
    lz_ids watches; // The predicates in `when`.
} lz_reflex;

/// A production rule: `want GOAL when CONDITION`. `when` binds every variable of the goal.
typedef struct lz_want {
    lz_span span;
    lz_scope scope;
    lz_condition goal;
    lz_condition when;
    uint32_t priority;
    lz_ids watches; // The predicates in `when`.
} lz_want;

/// All that one assumption can depend on, for the characters of one role. Both lists are sorted.
typedef struct lz_reach {
    lz_ids predicates;
    lz_ids rules;
} lz_reach;

/// A supertask that a role has, and what each of its assumptions can depend on there.
typedef struct lz_calling {
    uint32_t supertask;
    LZ_ARRAY(lz_reach) reach;
} lz_calling;

/// What the characters of one role hold, with all that they inherit. Each `character` and `crowd`
/// has a role of its own, under the one that it names.
typedef struct lz_role {
    uint32_t kind;
    uint32_t parent;
    lz_span span;
    uint32_t index; // Its own, which a character's altered copy keeps.
    bool played;
    bool autoplays; // From the start.
    bool absent;    // Until a client spawns it.
    bool quiet;     // Whether the narration keeps to its lines and its acts that have a text.
    lz_ids rules;
    lz_ids supertasks;
    lz_ids reflexes;
    lz_ids wants;
    lz_ids routines;
    lz_ids persona;     // Goals, the favourite first.
    lz_pattern pursues; // Its head is a supertask, or LZ_NONE.
    LZ_ARRAY(lz_effects) believes;
    LZ_ARRAY(lz_effects) initially;
    LZ_ARRAY(lz_calling) callings;
    LZ_ARRAY(lz_reach) assumption_reach; // That of the calling which it pursues, borrowed.
    LZ_ARRAY(lz_ids) want_reach;         // For each of `wants`: the predicates a plan depends on.
} lz_role;

typedef enum lz_cue_kind {
    LZ_CUE_WAIT,
    LZ_CUE_DO,
    LZ_CUE_MAKES,
    LZ_CUE_AUTOPLAY,
    LZ_CUE_CHOOSE,
    LZ_CUE_EXPECT, // Waits for its sign for up to `ms`.
    LZ_CUE_COUNT,  // Its sign must show `times` times in the whole run.
} lz_cue_kind;

typedef enum lz_sign {
    LZ_SIGN_FACTS,
    LZ_SIGN_ACTION,
    LZ_SIGN_DECISION,
    LZ_SIGN_SPEECH,
    LZ_SIGN_ENDING
} lz_sign;

/// One line of a scenario.
typedef struct lz_cue {
    lz_cue_kind kind;
    lz_span span;
    uint32_t ms;
    uint32_t times; // For LZ_CUE_AUTOPLAY, 1 for on and 0 for off.
    lz_sign sign;
    lz_pattern action;
    lz_status status;
    uint32_t character;
    lz_ids chosen;     // Goals, sorted.
    uint32_t ending;   // A general rule.
    const char *words; // Part of a spoken line.
    lz_condition facts;
    lz_effects makes;
    bool goes_on; // For LZ_CUE_DO: it is a `start`, which waits for no result.
} lz_cue;

typedef struct lz_scenario {
    const char *name;
    const char *title;
    LZ_ARRAY(lz_cue) cues;
} lz_scenario;

/// `spare N ROLE`: a crowd that starts absent, and whose members a client names as it spawns them.
typedef struct lz_reserve {
    uint32_t role;
    uint32_t first;
    uint32_t count;
} lz_reserve;

/// The spares' own names are this and a number. Clients see the names that they gave instead.
#define LZ_SPARE_PREFIX "spare#"

typedef struct lz_psyches lz_psyches; // In psyche.h.

typedef struct lz_story {
    const char *title;
    LZ_ARRAY(const lz_source *) behavior_files;
    uint32_t plan_ms;     // How long after it is asked for a plan arrives.
    bool turns_by_choice; // Whether the player picks among waiting major actions.
    bool external;        // Whether a game performs the acts and says who perceives what.

    LZ_ARRAY(lz_kind) kinds;
    LZ_ARRAY(lz_object) objects; // The named, then districts' copies, then the members of crowds.
    uint32_t named_objects;
    uint32_t first_member;
    uint32_t first_spare; // They are the last of the members.
    LZ_ARRAY(lz_reserve) reserves;
    lz_standings standings;  // At the start.
    lz_symbols object_names; // An object's index is its symbol.
    LZ_ARRAY(lz_predicate) predicates;
    LZ_ARRAY(lz_layout) layouts; // By predicate.
    LZ_ARRAY(lz_action) actions;
    lz_symbols action_names; // An action's index is its symbol.
    LZ_ARRAY(lz_goal) goals;
    lz_symbols resources;
    LZ_ARRAY(lz_general_rule) general_rules;
    LZ_ARRAY(lz_lesson) lessons;
    LZ_ARRAY(lz_rule) rules;
    lz_symbols rule_sets;
    LZ_ARRAY(lz_preference) preferences;
    LZ_ARRAY(lz_supertask) supertasks;
    LZ_ARRAY(lz_reflex) reflexes;
    LZ_ARRAY(lz_want) wants;
    LZ_ARRAY(lz_role) roles;
    LZ_ARRAY(lz_scenario) scenarios;
    lz_life life;
    lz_dialogue dialogue; // Tactics adds the lines of the ABL before the run.
    lz_districts districts;
    lz_psyches *psyches;
    lz_terrain terrain;
    struct lz_plot *plot; // In plot.h. NULL if the story has none.

    lz_store fixed;       // The public facts that never change.
    lz_store fixed_named; // Those of them that name nothing anonymous.
    lz_store public;      // The other public facts, at the start.
    lz_store truth;       // The visible and secret facts, at the start.
    lz_arena arena;
} lz_story;

/// Frees the story and sets `*story` to NULL. Does nothing if it is NULL already.
void lz_story_destroy(lz_story **story);

/// Whether `kind` is `ancestor` or lies under it.
bool lz_kind_within(const lz_story *story, uint32_t kind, uint32_t ancestor);

/// Whether `value` is an object of the story within `kind`, or a number where that is the kind.
bool lz_story_is_a(const lz_story *story, lz_value value, uint32_t kind);

static inline bool lz_story_in_crowd(const lz_story *story, lz_value value)
{
    uint32_t object = lz_value_object(value);
    return object != LZ_NONE && object >= story->first_member;
}

/// Whether the story cannot name it: it is a member of a crowd, or a district's copy of something.
static inline bool lz_story_is_anonymous(const lz_story *story, lz_value value)
{
    uint32_t object = lz_value_object(value);
    return object != LZ_NONE && object >= story->named_objects;
}

/// The role of an object with a mind, or NULL. `object` may be LZ_NONE.
static inline const lz_role *lz_story_role(const lz_story *story, uint32_t object)
{
    uint32_t role = object < story->objects.count ? story->objects.items[object].role : LZ_NONE;
    return role != LZ_NONE ? &story->roles.items[role] : NULL;
}

static inline const lz_predicate *lz_story_predicate(const lz_story *story, uint32_t relation)
{
    return &story->predicates.items[lz_relation_predicate(relation)];
}

/// Whether such facts about a character stay true while it is absent: the public ones do, if it has
/// a name in the story.
static inline bool lz_story_outlasts(const lz_story *story, uint32_t relation, lz_value character)
{
    return lz_story_predicate(story, relation)->visibility == LZ_PUBLIC &&
           !lz_story_is_anonymous(story, character);
}

static inline lz_view lz_story_view(const lz_story *story, lz_store *own, lz_store *public)
{
    return (lz_view){story->layouts.items, own, public, &story->fixed};
}

/// Has the role, or one character's own copy of it, pursue a supertask. The head of `call` is one
/// of its callings' supertasks, or LZ_NONE.
void lz_role_pursue(lz_role *role, const lz_pattern *call);

/// Where an object stands at the start, in a story with a map.
lz_pose lz_story_first_pose(const lz_story *story, uint32_t object);

/// The bindings in which an action's parameters have the arguments of `action`.
lz_bindings lz_action_bindings(const lz_term *action);

/// Why a client or a scenario may not perform this action, or NULL if it may.
const char *lz_story_forbids(const lz_story *story, const lz_term *action);

/// The predicates that a plan for the want can depend on, sorted. The caller frees them. `diags`
/// gets warnings about actions that no plan can use, and may be NULL.
lz_ids lz_want_reach(const lz_story *story, const lz_role *role, const lz_want *want,
                     lz_diags *diags);

/// The scenario's index, or LZ_NONE.
uint32_t lz_story_scenario(const lz_story *story, const char *name);

/// The whole ticks that cover `ms` at `rate` ticks a second.
uint32_t lz_ticks_in(uint32_t ms, uint32_t rate);

/// `tick` plus `ticks`, stopping short of LZ_NONE, which means never.
static inline uint32_t lz_tick_after(uint32_t tick, uint32_t ticks)
{
    return ticks < LZ_NONE - tick ? tick + ticks : LZ_NONE - 1;
}
