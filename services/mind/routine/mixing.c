#include "mind/routine/mixing.h"

#include "story/writing.h"

// Demands with their variables filled in.
typedef struct claim {
    uint32_t resources;
    uint32_t manner;
    lz_value place;
    lz_value objects[LZ_DEMANDED_OBJECTS_MAX];
} claim;

uint32_t lz_mixing_resources(const lz_story *story, const lz_form *form)
{
    uint32_t action = story->goals.items[form->goal.head].action;
    return form->demands.resources |
           (action != LZ_NONE ? story->actions.items[action].resources : 0);
}

// A thing whose place it does not know stands for itself, and so for somewhere else.
static lz_value locate(const lz_thought *thought, lz_value thing)
{
    if (thing == LZ_NOTHING || lz_story_is_a(thought->story, thing, LZ_KIND_PLACE)) {
        return thing;
    }
    lz_value place =
        lz_view_value(&thought->view, &(lz_term){lz_relation(LZ_PREDICATE_AT, false), {thing}});
    return place != LZ_NOTHING ? place : thing;
}

static claim claim_of_form(const lz_thought *thought, const lz_form *form,
                           const lz_bindings *bindings)
{
    const lz_demands *demands = &form->demands;
    claim wanted = {lz_mixing_resources(thought->story, form), demands->manner,
                    locate(thought, lz_operand_value(demands->place, bindings))};
    for (int i = 0; i < LZ_DEMANDED_OBJECTS_MAX; i++) {
        wanted.objects[i] = lz_operand_value(demands->objects[i], bindings);
    }
    return wanted;
}

// A directive may take the character anywhere, so one that announces nothing needs all of it.
static claim claim_of_proposal(const lz_thought *thought, const lz_proposal *proposal)
{
    const lz_life *life = &thought->story->life;
    for (uint32_t i = 0; proposal->decider != LZ_NONE && i < life->announcements.count; i++) {
        const lz_announcement *announcement = &life->announcements.items[i];
        lz_bindings bindings = lz_thought_self(thought);
        if (lz_pattern_unify(&announcement->form.goal, &proposal->goal, &bindings) &&
            lz_match_first(&thought->view, &announcement->when, &bindings)) {
            claim wanted = claim_of_form(thought, &announcement->form, &bindings);
            wanted.resources |= proposal->resources != LZ_WHOLE_CHARACTER ? proposal->resources : 0;
            return wanted;
        }
    }
    return (claim){proposal->rank == LZ_RANK_DIRECTIVE ? LZ_WHOLE_CHARACTER : proposal->resources};
}

static bool differ(uint32_t own, uint32_t other)
{
    return own != 0 && other != 0 && own != other;
}

static lz_conflict compare(const claim *own, const claim *other)
{
    if (own->resources == LZ_WHOLE_CHARACTER || other->resources == LZ_WHOLE_CHARACTER) {
        return (lz_conflict){LZ_FRICTION_WHOLE};
    }
    if (differ(own->place, other->place)) {
        return (lz_conflict){LZ_FRICTION_PLACE, other->place};
    }
    if ((own->resources & other->resources) != 0) {
        return (lz_conflict){LZ_FRICTION_BODY, own->resources & other->resources};
    }
    for (int i = 0; i < LZ_DEMANDED_OBJECTS_MAX; i++) {
        for (int j = 0; own->objects[i] != LZ_NOTHING && j < LZ_DEMANDED_OBJECTS_MAX; j++) {
            if (own->objects[i] == other->objects[j]) {
                return (lz_conflict){LZ_FRICTION_OBJECT, own->objects[i]};
            }
        }
    }
    return (lz_conflict){differ(own->manner, other->manner) ? LZ_FRICTION_MANNER : LZ_FRICTION_NONE,
                         other->manner};
}

lz_conflict lz_mixing_check(const lz_thought *thought, const lz_form *form,
                            const lz_bindings *bindings, const lz_proposals *others)
{
    for (uint32_t i = 0; i < others->count; i++) {
        if (others->items[i].resources == LZ_ASIDE) {
            continue;
        }
        claim own = claim_of_form(thought, form, bindings);
        claim other = claim_of_proposal(thought, &others->items[i]);
        lz_conflict conflict = compare(&own, &other);
        if (conflict.friction != LZ_FRICTION_NONE) {
            conflict.rival = others->items[i];
            return conflict;
        }
    }
    return (lz_conflict){LZ_FRICTION_NONE};
}

void lz_mixing_write_rival(lz_text *out, const lz_story *story, const lz_proposal *rival)
{
    if (rival->decider == LZ_NONE) {
        lz_text_add(out, "a joint goal");
    } else {
        lz_write_call(out, story, &story->goals.items[rival->goal.head].signature, &rival->goal);
    }
}

static void write_resources(lz_text *out, const lz_story *story, uint32_t resources)
{
    const char *joint = " needs ";
    for (uint32_t bit = 0; bit < LZ_RESOURCES_MAX; bit++) {
        if ((resources >> bit & 1) != 0) {
            lz_text_printf(out, "%s%s", joint, lz_symbols_name(&story->resources, bit));
            joint = " and ";
        }
    }
}

void lz_mixing_write(lz_text *out, const lz_story *story, const lz_conflict *conflict)
{
    lz_mixing_write_rival(out, story, &conflict->rival);
    switch (conflict->friction) {
    case LZ_FRICTION_BODY:
        write_resources(out, story, conflict->detail);
        break;
    case LZ_FRICTION_PLACE:
    case LZ_FRICTION_OBJECT:
        lz_text_add(out, conflict->friction == LZ_FRICTION_PLACE ? " is at " : " needs ");
        lz_write_value(out, story, conflict->detail);
        break;
    case LZ_FRICTION_MANNER:
        lz_text_printf(out, " must seem %s",
                       lz_symbols_name(&story->life.manners, conflict->detail - 1));
        break;
    default:
        lz_text_add(out, " leaves no room for it");
        break;
    }
}
