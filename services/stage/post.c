// Carries letters to their mailboxes, and events to those who watch the run.
#include "stage/state.h"
#include "wire/direction.h"

static void track_turns(lz_stage *stage, const lz_event *event)
{
    if (event->kind == LZ_EVENT_CHOICE) {
        LZ_PUSH(&stage->waiting, (lz_act){event->id, LZ_NONE, event->term});
    }
    for (uint32_t i = stage->waiting.count; event->kind == LZ_EVENT_ACTION && i-- > 0;) {
        if (stage->waiting.items[i].id == event->id) {
            LZ_REMOVE(&stage->waiting, i);
        }
    }
}

static void tell(const lz_stage *stage, const lz_event *event)
{
    if (stage->setup.on_event != NULL) {
        stage->setup.on_event(stage->setup.context, stage->tick, event);
    }
}

static void publish(lz_stage *stage, const lz_mail *mail)
{
    lz_event event = lz_event_read(mail->body);
    if (event.kind == LZ_EVENT_LOAD) {
        tell(stage, &event); // It leaves no mark, so that a run that was loaded keeps its hash.
        return;
    }
    event.names = lz_stage_names(stage);
    lz_words_append(&stage->events, mail->body.next, mail->body.left);
    stage->has_ending |= event.kind == LZ_EVENT_ENDING;
    track_turns(stage, &event);
    lz_ledger_note(&stage->ledger, stage->setup.story, stage->tick, &event);
    if (lz_direction_watches(stage->setup.story, &event)) {
        lz_mail_append(&stage->mailboxes[lz_first_actor(LZ_DIRECTOR)],
                       &(lz_mail){LZ_MAIL_WATCH, LZ_NONE, LZ_NONE, mail->body});
    }
    if (stage->rehearsal != NULL) {
        lz_rehearsal_observe(stage->rehearsal, &event);
    }
    tell(stage, &event);
}

static void deliver(lz_stage *stage, const lz_mail *mail)
{
    lz_service service = lz_mail_service(mail->kind);
    if (service == LZ_STAGE) {
        publish(stage, mail);
    } else if (mail->to == LZ_EVERY_SHARD) {
        for (uint32_t shard = 0; shard < lz_actor_count(service); shard++) {
            lz_mail_append(&stage->mailboxes[lz_first_actor(service) + shard], mail);
        }
    } else {
        lz_words *mailbox = &stage->mailboxes[lz_actor_for(service, mail->to)];
        lz_mail_append(mailbox, mail);
        if (mail->kind == LZ_MAIL_ACT && mail->body.left > 0) {
            mailbox->items[mailbox->count - mail->body.left] = ++stage->acts; // The id comes first.
        }
    }
}

static int compare_places(const void *left, const void *right)
{
    uint64_t first = ((const lz_place_in_line *)left)->order;
    uint64_t second = ((const lz_place_in_line *)right)->order;
    return (first > second) - (first < second);
}

// A stable radix sort by sender. The stage does this while every worker waits.
static void sort_line(lz_stage *stage, uint64_t used_bits)
{
    enum {
        SHORT_LINE = 128,
        DIGIT_BITS = 9,
        DIGITS = 1 << DIGIT_BITS,
    };
    if (stage->line.count <= SHORT_LINE) {
        LZ_SORT(&stage->line, compare_places);
        return;
    }
    LZ_RESIZE(&stage->spare_line, stage->line.count);
    for (int shift = 32; shift < 64 && used_bits >> shift != 0; shift += DIGIT_BITS) {
        const lz_letter_line unsorted = stage->line;
        uint32_t starts[DIGITS + 1] = {0};
        for (uint32_t i = 0; i < unsorted.count; i++) {
            starts[(unsorted.items[i].order >> shift) % DIGITS + 1]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (uint32_t i = 0; i < unsorted.count; i++) {
            stage->spare_line.items[starts[(unsorted.items[i].order >> shift) % DIGITS]++] =
                unsorted.items[i];
        }
        stage->line = stage->spare_line;
        stage->spare_line = unsorted;
    }
}

void lz_stage_post(lz_stage *stage, const lz_job_list *jobs)
{
    bool in_order = true;
    uint64_t used_bits = 0;
    lz_mail mail;
    stage->line.count = 0;
    for (uint32_t i = 0; i < jobs->count; i++) {
        lz_reader letters =
            lz_reader_over(jobs->items[i]->output.items, jobs->items[i]->output.count);
        for (const uint32_t *letter = letters.next; lz_mail_next(&letters, &mail);
             letter = letters.next) {
            // Adding one wraps LZ_NONE round to the front.
            lz_place_in_line place = {(uint64_t)(uint32_t)(mail.from + 1) << 32 | stage->line.count,
                                      letter};
            in_order &= stage->line.count == 0 || LZ_LAST(&stage->line).order < place.order;
            used_bits |= place.order;
            LZ_PUSH(&stage->line, place);
        }
    }
    if (!in_order) {
        sort_line(stage, used_bits);
    }
    for (uint32_t i = 0; i < stage->line.count; i++) {
        lz_reader letter = lz_reader_over(stage->line.items[i].letter, SIZE_MAX); // Checked above.
        lz_mail_next(&letter, &mail);
        deliver(stage, &mail);
    }
}

void lz_stage_post_own(lz_stage *stage, lz_outbox *outbox)
{
    lz_reader letters = lz_reader_over(outbox->words.items, outbox->words.count);
    for (lz_mail mail; lz_mail_next(&letters, &mail);) {
        deliver(stage, &mail);
    }
    LZ_FREE(&outbox->words);
}

void lz_stage_play_overture(lz_stage *stage)
{
    lz_words *overture = &stage->overture.words;
    for (int is_late = 0; is_late <= 1; is_late++) {
        lz_reader letters = lz_reader_over(overture->items, overture->count);
        for (lz_mail mail; lz_mail_next(&letters, &mail);) {
            if ((lz_event_read(mail.body).kind != LZ_EVENT_LOAD) == is_late) {
                publish(stage, &mail);
            }
        }
    }
    LZ_FREE(overture);
}

uint32_t lz_stage_do(lz_stage *stage, const lz_term *action)
{
    lz_outbox outbox = {0};
    LZ_SEND(&outbox, LZ_MAIL_ACT, LZ_NONE, LZ_NONE, (lz_act){0, LZ_NONE, *action});
    lz_stage_post_own(stage, &outbox);
    return stage->acts;
}

void lz_stage_give_tree(lz_stage *stage, const lz_words *tree)
{
    if (tree->count > 0) {
        lz_mail_append(
            &stage->mailboxes[lz_first_actor(LZ_DIRECTOR)],
            &(lz_mail){LZ_MAIL_TREE, LZ_NONE, LZ_NONE, lz_reader_over(tree->items, tree->count)});
    }
}

void lz_stage_autoplay(lz_stage *stage, uint32_t character, bool on)
{
    lz_outbox outbox = {0};
    LZ_SEND(&outbox, LZ_MAIL_AUTOPLAY, character, LZ_NONE, (lz_autoplay){on});
    lz_stage_post_own(stage, &outbox);
}

void lz_stage_give_turns(lz_stage *stage, bool to_author)
{
    stage->ledger.author_has_turns = to_author;
    lz_outbox outbox = {0};
    LZ_SEND(&outbox, LZ_MAIL_TURNS, LZ_NONE, LZ_NONE, (lz_turns){to_author});
    lz_stage_post_own(stage, &outbox);
}

bool lz_stage_choose(lz_stage *stage, uint32_t id)
{
    for (uint32_t i = 0; i < stage->waiting.count; i++) {
        if (stage->waiting.items[i].id == id) {
            lz_outbox outbox = {0};
            LZ_SEND(&outbox, LZ_MAIL_CHOOSE, LZ_NONE, LZ_NONE, (lz_choose){id});
            lz_stage_post_own(stage, &outbox);
            return true;
        }
    }
    return false;
}

uint32_t lz_stage_waiting(const lz_stage *stage, const lz_pattern *action)
{
    for (uint32_t i = 0; i < stage->waiting.count; i++) {
        if (lz_pattern_unify(action, &stage->waiting.items[i].action, &(lz_bindings){0})) {
            return stage->waiting.items[i].id;
        }
    }
    return LZ_NONE;
}
