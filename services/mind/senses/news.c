// One character tells another what it believes, true or not. News keeps the date on which it was
// first learnt, and the listener keeps whichever belief is the newer.
#include "mind/beliefs.h"
#include "mind/senses/senses.h"

typedef LZ_ARRAY(lz_entry) entry_list;

// Guesses are not passed on, and nor are strangers' faces.
static void gather(const lz_thought *thought, uint32_t relation, entry_list *news)
{
    bool is_visible = lz_story_predicate(thought->story, relation)->visibility == LZ_VISIBLE;
    for (lz_walk walk = lz_view_walk(&thought->view, &(lz_term){relation}); lz_walk_next(&walk);) {
        lz_entry item = walk.entry;
        if (lz_percepts_cover(thought, &item.fact)) {
            item.provenance = (lz_provenance){LZ_ORIGIN_SEEN, LZ_NOTHING, thought->tick};
        }
        if (item.provenance.origin != LZ_ORIGIN_ASSUMED &&
            !(is_visible && lz_story_in_crowd(thought->story, item.fact.args[0]))) {
            LZ_PUSH(news, item);
        }
    }
}

void lz_news_give(lz_thought *thought, lz_mail *mail)
{
    lz_share share;
    LZ_RECEIVE(mail, &share);
    const lz_sharing *sharing = &thought->story->actions.items[share.action].sharing;
    entry_list news = {0};
    for (uint32_t i = 0; i < sharing->count; i++) {
        gather(thought, lz_relation(sharing->predicates[i], false), &news);
        gather(thought, lz_relation(sharing->predicates[i], true), &news);
    }
    lz_words *body = lz_mail_begin(thought->outbox, LZ_MAIL_NEWS, lz_value_object(share.listener),
                                   thought->character->id);
    LZ_PUT_RECORDS(body, &news);
    lz_mail_end(thought->outbox);
    LZ_FREE(&news);
}

// What the story gave a character is older than all that has been learnt, and a guess is worth
// less.
static int64_t freshness(lz_provenance provenance)
{
    return provenance.origin == LZ_ORIGIN_ASSUMED || provenance.origin == LZ_ORIGIN_STORY
               ? -1
               : (int64_t)provenance.tick;
}

static bool knows_better(const lz_thought *thought, const lz_term *rival, const lz_entry *item)
{
    lz_walk walk = lz_view_walk(&thought->view, rival);
    return lz_walk_next(&walk) && freshness(walk.entry.provenance) >= freshness(item->provenance);
}

static bool is_news(const lz_thought *thought, const lz_entry *item)
{
    lz_term same = item->fact;
    lz_term opposite = item->fact;
    opposite.head = lz_relation_opposite(same.head);
    uint32_t single = thought->view.layouts[lz_relation_predicate(same.head)].single;
    if (single != LZ_NONE && !lz_relation_negated(same.head)) {
        same.args[single] = LZ_NOTHING;
    }
    bool is_own = same.args[0] == lz_object_value(thought->character->id) &&
                  lz_story_predicate(thought->story, same.head)->visibility != LZ_BELIEF;
    return !is_own && !lz_percepts_cover(thought, &item->fact) &&
           !knows_better(thought, &same, item) && !knows_better(thought, &opposite, item);
}

void lz_news_take(lz_thought *thought, lz_mail *mail)
{
    lz_value teller = lz_object_value(mail->from);
    for (uint32_t left = lz_read_count(&mail->body); left > 0; left--) {
        lz_entry item;
        LZ_RECEIVE(mail, &item);
        if (is_news(thought, &item)) {
            lz_beliefs_change(thought, &(lz_change){item.fact, true}, LZ_ORIGIN_TOLD, teller);
            lz_thought_redate(thought, &item.fact,
                              (lz_provenance){LZ_ORIGIN_TOLD, teller, item.provenance.tick});
        }
    }
}
