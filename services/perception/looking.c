// What one sense perceives. Of doors and of named things it takes the nearest. Of crowds it keeps
// those that it follows already and fills any vacancy with the nearest, so that a packed square
// costs no more than a busy street and reports no flicker.
#include "facts/match.h"
#include "perception/field.h"

// How many candidates one look may turn down before it gives up on a group.
enum {
    NAMED_REJECTIONS_MAX = 256,
    CROWD_REJECTIONS_MAX = 32,
    FIRST_CROWD_RING = 2,
};

typedef struct look {
    lz_field *field;
    const lz_sense *sense;
    uint32_t character;
    lz_pose pose;
    uint32_t vacancies;
    uint32_t patience;
} look;

bool lz_field_rule_holds(const lz_field *field, const lz_sense_rule *rule, uint32_t character,
                         uint32_t subject, lz_bindings *bindings)
{
    *bindings = (lz_bindings){
        {[LZ_SELF] = lz_object_value(character), [LZ_SUBJECT] = lz_object_value(subject)}};
    return lz_match_first(&field->view, &rule->when, bindings);
}

bool lz_field_hides(const lz_field *field, uint32_t character, const lz_sense *sense,
                    uint32_t subject)
{
    for (uint32_t i = 0; i < sense->rules.count; i++) {
        const lz_sense_rule *rule = &sense->rules.items[i];
        lz_bindings bindings;
        if (rule->kind == LZ_SENSE_HIDES &&
            lz_field_rule_holds(field, rule, character, subject, &bindings)) {
            return true;
        }
    }
    return false;
}

bool lz_sense_notices(const lz_story *story, const lz_sense *sense, uint32_t kind)
{
    for (uint32_t i = 0; i < sense->notices.count; i++) {
        if (lz_kind_within(story, kind, sense->notices.items[i])) {
            return true;
        }
    }
    return sense->notices.count == 0;
}

// It halves from the middle of the cone to its edge, and again with the square of the distance.
static uint32_t strength_at(const lz_field *field, const lz_sense *sense, lz_pose from,
                            lz_tile tile)
{
    if (from.tile == tile) {
        return LZ_NUMBER_ONE;
    }
    uint32_t distance = lz_distance_squared(from.tile, tile);
    if (distance > sense->range * sense->range) {
        return 0;
    }
    uint32_t off = sense->cone < 360 ? lz_angle_off(from.tile, from.facing, tile) : 0;
    if (2 * off > sense->cone * LZ_DEGREE ||
        !(sense->through_walls ||
          lz_map_in_sight(field->story->terrain.map, field->shut, from.tile, tile))) {
        return 0;
    }
    uint32_t centrality = LZ_NUMBER_ONE - off * LZ_NUMBER_ONE / (sense->cone * LZ_DEGREE);
    uint32_t nearness =
        LZ_NUMBER_ONE - distance * LZ_NUMBER_ONE / (2 * sense->range * sense->range);
    return centrality * nearness / LZ_NUMBER_ONE;
}

static uint32_t strength_of(const lz_field *field, uint32_t character, const lz_sense *sense,
                            uint32_t subject)
{
    lz_pose from = field->index.occupants.items[character].pose;
    lz_tile tile = lz_field_tile(field, subject);
    uint32_t strength =
        from.tile != LZ_NONE && tile != LZ_NONE ? strength_at(field, sense, from, tile) : 0;
    return strength > 0 && !lz_field_hides(field, character, sense, subject) ? strength : 0;
}

static bool is_seen(const lz_field *field, uint32_t subject)
{
    for (uint32_t i = 0; i < field->seen.count; i++) {
        if (field->seen.items[i].subject == subject) {
            return true;
        }
    }
    return false;
}

static void consider(look *self, uint32_t subject, uint32_t strength)
{
    lz_field *field = self->field;
    if (subject == self->character || is_seen(field, subject)) {
        return;
    }
    if (lz_sense_notices(field->story, self->sense, field->story->objects.items[subject].kind) &&
        !lz_field_hides(field, self->character, self->sense, subject)) {
        LZ_PUSH(&field->seen, (lz_track){subject, strength});
        self->vacancies--;
    } else {
        self->patience--;
    }
}

// On its own tile it starts from itself, so that those who share one do not all follow the same
// few.
static void look_at_tile(look *self, uint32_t group, lz_tile tile)
{
    const lz_index *index = &self->field->index;
    uint32_t strength = strength_at(self->field, self->sense, self->pose, tile);
    if (strength == 0) {
        return;
    }
    bool is_own = tile == self->pose.tile && index->occupants.items[self->character].group == group;
    uint32_t first = is_own ? self->character : lz_index_first(index, group, tile);
    for (uint32_t subject = first; subject != LZ_NONE && self->vacancies > 0 && self->patience > 0;
         subject = lz_index_next(index, subject, first)) {
        consider(self, subject, strength);
    }
}

static void look_for(look *self, uint32_t group)
{
    const lz_sense *sense = self->sense;
    bool is_crowd = group >= LZ_GROUP_CROWDS;
    lz_sweep sweep = {&self->field->index,
                      group,
                      self->pose,
                      sense->range,
                      sense->cone,
                      &self->field->tiles,
                      is_crowd ? FIRST_CROWD_RING : sense->range};
    self->patience = is_crowd ? CROWD_REJECTIONS_MAX : NAMED_REJECTIONS_MAX;
    while (self->vacancies > 0 && self->patience > 0) {
        lz_tile tile = lz_sweep_next(&sweep);
        if (tile == LZ_NONE) {
            return;
        }
        look_at_tile(self, group, tile);
    }
}

void lz_field_look(lz_field *field, const lz_watcher *watcher)
{
    const lz_sense *sense = lz_watcher_sense(field, watcher);
    look self = {field, sense, watcher->character,
                 field->index.occupants.items[watcher->character].pose, sense->tracks};
    field->seen.count = 0;
    const lz_standings *standings = field->view.standings;
    if (self.pose.tile == LZ_NONE ||
        (standings != NULL && (lz_standing(standings, self.character) & LZ_DORMANT) != 0)) {
        return;
    }
    for (uint32_t i = 0; i < watcher->tracks.count; i++) {
        lz_track track = {watcher->tracks.items[i].subject};
        if (track.subject >= field->story->first_member) {
            track.strength = strength_of(field, self.character, sense, track.subject);
        }
        if (track.strength > 0) {
            LZ_PUSH(&field->seen, track);
            self.vacancies--;
        }
    }
    for (uint32_t i = 0; i < field->crowd_kinds.count; i++) {
        if (lz_sense_notices(field->story, sense, field->crowd_kinds.items[i])) {
            look_for(&self, LZ_GROUP_CROWDS + i);
        }
    }
    for (uint32_t group = 0; group < LZ_GROUP_CROWDS; group++) {
        self.vacancies = sense->tracks;
        look_for(&self, group);
    }
}

static bool perceives(const lz_field *field, uint32_t character, uint32_t subject)
{
    const uint32_t *first = &field->first_watchers.items[character];
    for (uint32_t i = first[0]; i < first[1]; i++) {
        const lz_sense *sense = lz_watcher_sense(field, &field->watchers.items[i]);
        if (character == subject ||
            (lz_sense_notices(field->story, sense, field->story->objects.items[subject].kind) &&
             strength_of(field, character, sense, subject) > 0)) {
            return true;
        }
    }
    return false;
}

static void find_witnesses(lz_field *field, uint32_t subject, uint32_t group, uint32_t candidates,
                           lz_ids *witnesses)
{
    const lz_index *index = &field->index;
    lz_sweep sweep = {index,           group, index->occupants.items[subject].pose,
                      field->range,    360,   &field->tiles,
                      FIRST_CROWD_RING};
    for (lz_tile tile; candidates > 0 && (tile = lz_sweep_next(&sweep)) != LZ_NONE;) {
        bool is_own = tile == sweep.from.tile && index->occupants.items[subject].group == group;
        uint32_t first = is_own ? subject : lz_index_first(index, group, tile);
        for (uint32_t object = first; object != LZ_NONE && candidates > 0;
             object = lz_index_next(index, object, first), candidates--) {
            if (perceives(field, object, subject)) {
                LZ_PUSH(witnesses, object);
            }
        }
    }
}

void lz_field_witnesses(lz_field *field, uint32_t subject, lz_ids *witnesses)
{
    for (uint32_t group = LZ_GROUP_NAMED; group < field->index.groups; group++) {
        bool among_strangers = group >= LZ_GROUP_CROWDS && subject >= field->story->first_member;
        find_witnesses(field, subject, group, among_strangers ? 1 + LZ_NEIGHBOURS : UINT32_MAX,
                       witnesses);
    }
}
