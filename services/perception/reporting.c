// Turns the difference between two looks into CogBot's four events: a subject entered the view,
// left it or changed its state, or a condition was met.
#include "base/hash.h"
#include "perception/field.h"

/// A strength is reported again when it has moved this far.
enum {
    STRENGTH_STEP = 200
};

static void alter(lz_field *field, const lz_change *change)
{
    lz_term same = change->fact;
    lz_term opposite = change->fact;
    opposite.head = lz_relation_opposite(same.head);
    uint32_t single = field->view.layouts[lz_relation_predicate(same.head)].single;
    if (change->holds && single != LZ_NONE && !lz_relation_negated(same.head)) {
        same.args[single] = LZ_NOTHING;
    }
    for (uint32_t i = field->facts.count; i-- > 0;) {
        const lz_term *fact = &field->facts.items[i];
        if (lz_term_fits(fact, &same) || (change->holds && lz_term_equal(fact, &opposite))) {
            LZ_REMOVE(&field->facts, i);
        }
    }
    if (change->holds) {
        LZ_PUSH(&field->facts, change->fact);
    }
}

// Leaves in `field->facts` what the sense conveys of the subject, and returns their digest.
static uint32_t describe(lz_field *field, const lz_watcher *watcher, uint32_t subject)
{
    const lz_sense *sense = lz_watcher_sense(field, watcher);
    lz_terms *facts = &field->facts;
    facts->count = 0;
    lz_places_describe(field->places, subject, facts);
    field->alterations.count = 0;
    for (uint32_t i = 0; i < sense->rules.count; i++) {
        const lz_sense_rule *rule = &sense->rules.items[i];
        lz_bindings bindings;
        if (rule->kind == LZ_SENSE_SHOWS &&
            lz_field_rule_holds(field, rule, watcher->character, subject, &bindings)) {
            lz_view_resolve(&field->view, &rule->effects, &bindings, LZ_NOTHING,
                            &field->alterations);
        }
    }
    for (uint32_t i = 0; i < field->alterations.count; i++) {
        alter(field, &field->alterations.items[i]);
    }
    uint32_t kept = 0;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < facts->count; i++) {
        if (lz_sense_conveys(sense, facts->items[i].head)) {
            digest += lz_hash_bytes(&facts->items[i], sizeof facts->items[i]);
            facts->items[kept++] = facts->items[i];
        }
    }
    facts->count = kept;
    return (uint32_t)digest;
}

// What a crowd perceives would swamp the trace, so only named characters' percepts are in it.
static void record(lz_field *field, const lz_watcher *watcher, const lz_track *track,
                   lz_happening happening, lz_term fact)
{
    if (watcher->character < field->story->first_member) {
        lz_event_send(field->outbox, LZ_NONE,
                      &(lz_event){LZ_EVENT_PERCEPT, watcher->character, watcher->sense, happening,
                                  fact, .from = lz_object_value(track->subject),
                                  .list = lz_reader_over(&track->strength, 1)});
    }
}

// If it is `described`, sends `field->facts` too.
static void send(lz_field *field, const lz_watcher *watcher, const lz_track *track,
                 lz_happening happening, bool described)
{
    lz_percept percept = {watcher->sense, lz_object_value(track->subject), happening,
                          track->strength, described};
    lz_words *body = lz_mail_begin(field->outbox, LZ_MAIL_PERCEPT, watcher->character, LZ_NONE);
    lz_words_put_record(body, &percept, sizeof percept);
    if (described) {
        lz_words_put_terms(body, &field->facts);
    }
    lz_mail_end(field->outbox);
    if (happening != LZ_PERCEPT_SAME) {
        record(field, watcher, track, happening, (lz_term){0});
    }
}

static void raise_alerts(lz_field *field, const lz_watcher *watcher, lz_track *track)
{
    const lz_sense *sense = lz_watcher_sense(field, watcher);
    for (uint32_t i = 0; i < sense->rules.count; i++) {
        const lz_sense_rule *rule = &sense->rules.items[i];
        if (rule->kind != LZ_SENSE_ALERTS) {
            continue;
        }
        lz_bindings bindings;
        bool holds =
            lz_field_rule_holds(field, rule, watcher->character, track->subject, &bindings);
        bool met = holds && track->strength > 0;
        if (met == ((track->alerts >> i & 1) != 0)) {
            continue;
        }
        for (uint32_t other = LZ_SUBJECT + 1; !met && other < LZ_VARIABLES_MAX; other++) {
            bindings.values[other] = LZ_NOTHING;
        }
        lz_term fact = lz_pattern_fill(&rule->effects.items[0].pattern, &bindings);
        track->alerts ^= 1U << i;
        LZ_SEND(field->outbox, LZ_MAIL_BELIEVE, watcher->character, LZ_NONE,
                (lz_believe){{fact, met}, LZ_ORIGIN_SEEN});
        if (met) {
            record(field, watcher, track, LZ_PERCEPT_MET, fact);
        }
    }
}

// Returns whether the description has changed. If it could have, leaves it in `field->facts`.
static bool describe_anew(lz_field *field, const lz_watcher *watcher, lz_track *track)
{
    uint32_t version = field->versions.items[track->subject];
    if (version == track->version && lz_watcher_sense(field, watcher)->rules.count == 0) {
        return false;
    }
    uint32_t before = track->digest;
    track->version = version;
    track->digest = describe(field, watcher, track->subject);
    return track->digest != before;
}

static void report_entry(lz_field *field, const lz_watcher *watcher, lz_track *track)
{
    track->version = field->versions.items[track->subject];
    track->digest = describe(field, watcher, track->subject);
    send(field, watcher, track, LZ_PERCEPT_ENTERED, true);
    raise_alerts(field, watcher, track);
}

static void report_change(lz_field *field, const lz_watcher *watcher, lz_track *track,
                          uint32_t strength)
{
    // A change that was undone between two looks is no event, but the mind may have learnt of it
    // by bumping or acting, so it gets the description again.
    bool stirred = field->versions.items[track->subject] != track->version;
    bool changed = describe_anew(field, watcher, track);
    if (changed || stirred || abs((int)strength - (int)track->strength) >= STRENGTH_STEP) {
        track->strength = strength;
        send(field, watcher, track, changed ? LZ_PERCEPT_CHANGED : LZ_PERCEPT_SAME,
             changed || stirred);
    }
    raise_alerts(field, watcher, track);
}

// A named thing that has just been picked up or gone through a door was seen to, unless it hid.
static void report_exit(lz_field *field, const lz_watcher *watcher, lz_track *track)
{
    bool changed = track->subject < field->story->first_member &&
                   !lz_field_hides(field, watcher->character, lz_watcher_sense(field, watcher),
                                   track->subject) &&
                   describe_anew(field, watcher, track);
    track->strength = 0;
    send(field, watcher, track, LZ_PERCEPT_LEFT, changed);
    raise_alerts(field, watcher, track);
}

static lz_track *find(const lz_tracks *tracks, uint32_t subject)
{
    for (uint32_t i = 0; i < tracks->count; i++) {
        if (tracks->items[i].subject == subject) {
            return &tracks->items[i];
        }
    }
    return NULL;
}

void lz_field_report(lz_field *field, lz_watcher *watcher)
{
    lz_tracks *tracks = &watcher->tracks;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tracks->count; i++) {
        lz_track track = tracks->items[i];
        lz_track *seen = find(&field->seen, track.subject);
        if (seen != NULL) {
            report_change(field, watcher, &track, seen->strength);
            tracks->items[kept++] = track;
            seen->subject = LZ_NONE;
        } else {
            report_exit(field, watcher, &track);
        }
    }
    tracks->count = kept;
    for (uint32_t i = 0; i < field->seen.count; i++) {
        if (field->seen.items[i].subject != LZ_NONE) {
            report_entry(field, watcher, &field->seen.items[i]);
            LZ_PUSH(tracks, field->seen.items[i]);
        }
    }
}
