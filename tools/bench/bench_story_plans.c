// The scaling test of Lima, Feijó and Furtado: a kidnapping story at the five sizes of their
// Table I. The stories here are generated to the same counts. Every
// character knows every fact and plans for each of its goals; then it takes its plan's first step,
// and they all plan again. Each request goes to a new actor, so nothing is cached.
#include "facts/match.h"
#include "measure.h"
#include "planner/actor.h"
#include "story/compile.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

typedef struct size {
    uint32_t characters;
    uint32_t things; // Objects and places.
    uint32_t facts;
    uint32_t actions;
} size;

static const size sizes[] = {
    {3, 20, 89, 12}, {4, 25, 171, 23}, {5, 30, 233, 32}, {6, 35, 272, 36}, {7, 40, 315, 40},
};

enum {
    CORE_ACTIONS = 12,
    QUEST_ACTIONS = 4,
    ROUNDS = 12,
    REPEATS = 3,
};

static const char core[] =
    "public road(place, place). public has(character, item). public opens(item, place).\n"
    "public locked(place). public free(character). public holds(character, character).\n"
    "public beaten(character). public married(character, character). public warned(character).\n"
    "public strength(character): number. public protection(place): number.\n"
    "public weapon(item). public wields(character). public protected(character).\n"
    "public likes(character, character).\n"
    "whenever at(C, P), character(C), protection(P) < 1 makes not protected(C).\n"
    "action go(Self: character, To: place) { needs at(Self, From), road(From, To), not "
    "locked(To).\n"
    "  makes at(Self, To). }\n"
    "action take(Self: character, It: item) { needs at(Self, P), at(It, P).\n"
    "  makes has(Self, It), not at(It, P). }\n"
    "action give(Self: character, To: character, It: item) {\n"
    "  needs at(Self, P), at(To, P), has(Self, It), To != Self. makes has(To, It), not has(Self, "
    "It). }\n"
    "action ask(Self: character, Of: character, It: item) {\n"
    "  needs at(Self, P), at(Of, P), has(Of, It), likes(Of, Self). makes has(Self, It), not "
    "has(Of, It). }\n"
    "action unlock(Self: character, To: place, Key: item) {\n"
    "  needs at(Self, P), road(P, To), opens(Key, To), has(Self, Key). makes not locked(To). }\n"
    "action wield(Self: character, It: item) { needs has(Self, It), weapon(It), not wields(Self).\n"
    "  makes wields(Self), strength(Self) += 2. }\n"
    "action raid(Self: character, P: place) { needs at(Self, P), protection(P) > 0.\n"
    "  makes protection(P) -= 1. }\n"
    "action kidnap(Self: character, Who: character) {\n"
    "  needs at(Self, P), at(Who, P), free(Who), not protected(Who), Who != Self.\n"
    "  makes not free(Who), holds(Self, Who). }\n"
    "action warn(Self: character, Who: character) { needs at(Self, P), at(Who, P). makes "
    "warned(Who). }\n"
    "action fight(Self: character, Who: character) { needs at(Self, P), at(Who, P).\n"
    "  succeeds if strength(Self) > strength(Who). makes beaten(Who). }\n"
    "action release(Self: character, Who: character, From: character) {\n"
    "  needs at(Self, P), at(Who, P), holds(From, Who), beaten(From). makes free(Who), not "
    "holds(From, Who). }\n"
    "action marry(Self: character, Who: character) {\n"
    "  needs at(Self, P), at(Who, P), free(Who), likes(Who, Self). makes married(Self, Who). }\n";

// A quest is a chain of actions, each with a place and an item, and its last gives strength.
static void write_quest_step(lz_text *out, uint32_t index, bool is_last, uint32_t places,
                             uint32_t items)
{
    lz_text_printf(out, "public done%u(character).\naction deed%u(Self: character, It: item) {\n",
                   index, index);
    lz_text_printf(out, "  needs at(Self, p%u), not done%u(Self), ", (index * 5 + 1) % places,
                   index);
    if (index % QUEST_ACTIONS == 0) {
        lz_text_printf(out, "has(Self, It), It = i%u.\n", (index / QUEST_ACTIONS + 2) % items);
    } else {
        lz_text_printf(out, "done%u(Self), has(Self, It).\n", index - 1);
    }
    lz_text_printf(out, "  makes done%u(Self)%s. }\n", index,
                   is_last ? ", strength(Self) += 1" : "");
}

static void write_characters(lz_text *out, size wanted, uint32_t places, uint32_t items)
{
    for (uint32_t i = 0; i < wanted.characters; i++) {
        uint32_t next = (i + 1) % wanted.characters;
        lz_text_printf(out, "character c%u { at p%u.\n", i, i * 3 % places);
        lz_text_printf(out, "  want holds(Self, c%u). want married(Self, c%u). want beaten(c%u).\n",
                       next, next, next);
        lz_text_printf(out, "  want warned(c%u). want has(c%u, i%u). }\n", next, next,
                       (i + 3) % items);
        lz_text_printf(
            out, "initially free(c%u), protected(c%u), likes(c%u, c%u), strength(c%u) = %u.\n", i,
            i, next, i, i, 1 + i % 3);
    }
}

// Returns how many facts it wrote.
static uint32_t write_map(lz_text *out, uint32_t places, uint32_t items)
{
    for (uint32_t i = 0; i < places; i++) {
        uint32_t next = (i + 1) % places;
        lz_text_printf(
            out, "p%u: place. initially road(p%u, p%u), road(p%u, p%u), protection(p%u) = %u.\n", i,
            i, next, next, i, i, 1 + i % 2);
    }
    for (uint32_t i = 0; i < items; i++) {
        lz_text_printf(out, "i%u: item. initially at(i%u, p%u).\n", i, i, (i * 7 + 3) % places);
    }
    lz_text_add(out, "initially locked(p2), opens(i1, p2), weapon(i0).\n");
    return 3 * places + items + 3;
}

static void write_story(lz_text *out, size wanted)
{
    uint32_t places = wanted.things / 2;
    uint32_t items = wanted.things - places;
    assert(places > 0 && items > 0);
    lz_text_add(out, core);
    for (uint32_t i = 0; i < wanted.actions - CORE_ACTIONS; i++) {
        bool is_last =
            i % QUEST_ACTIONS == QUEST_ACTIONS - 1 || i + 1 == wanted.actions - CORE_ACTIONS;
        write_quest_step(out, i, is_last, places, items);
    }
    write_characters(out, wanted, places, items);
    // Each object's kind counts as a fact, as in the paper. Further roads make up the number.
    uint32_t facts = write_map(out, places, items) + 6 * wanted.characters + wanted.things;
    for (uint32_t i = 0; facts + i < wanted.facts; i++) {
        lz_text_printf(out, "initially road(p%u, p%u).\n", i % places,
                       (i + 2 + i / places) % places);
    }
}

typedef struct trial {
    lz_story *story;
    lz_view view;
    LZ_ARRAY(double) times;
    uint32_t steps;
    uint32_t findings[LZ_FINDING_OUT_OF_BUDGET + 1];
} trial;

static void write_request(const trial *run, uint32_t character, uint32_t want, lz_outbox *sent)
{
    lz_ids objects = {0};
    for (uint32_t i = 0; i < run->story->objects.count; i++) {
        LZ_PUSH(&objects, lz_object_value(i));
    }
    lz_terms facts = {0};
    for (uint32_t head = 0; head < 2 * run->story->predicates.count; head++) {
        lz_walk walk = lz_view_walk(&run->view, &(lz_term){head});
        while (lz_story_predicate(run->story, head)->kind == LZ_NONE && lz_walk_next(&walk)) {
            LZ_PUSH(&facts, walk.entry.fact);
        }
    }
    lz_plan_request request = {.want = want};
    lz_words *body = lz_mail_begin(sent, LZ_MAIL_PLAN_REQUEST, LZ_NONE, character);
    lz_words_put_record(body, &request, sizeof request);
    lz_words_put_ids(body, &objects);
    lz_words_put_terms(body, &facts);
    lz_mail_end(sent);
    LZ_FREE(&objects);
    LZ_FREE(&facts);
}

// Replaces `steps` with the plan. A goal that holds already is not counted.
static void time_request(trial *run, const lz_outbox *sent, lz_terms *steps)
{
    double samples[REPEATS];
    lz_outbox answered = {0};
    for (size_t i = 0; i < REPEATS; i++) {
        answered.words.count = 0;
        double before = lz_cpu_seconds();
        void *actor = lz_planner_actor.create(&(lz_actor_setup){.story = run->story});
        lz_planner_actor.step(actor, 0, lz_reader_over(sent->words.items, sent->words.count),
                              &answered);
        lz_planner_actor.destroy(actor);
        samples[i] = (lz_cpu_seconds() - before) * 1e3;
    }
    lz_reader batch = lz_reader_over(answered.words.items, answered.words.count);
    lz_mail mail;
    lz_plan_reply reply;
    lz_mail_next(&batch, &mail);
    LZ_RECEIVE(&mail, &reply);
    lz_read_terms(&mail.body, steps);
    LZ_FREE(&answered.words);
    if (steps->count > 0 || reply.finding != LZ_FINDING_PLAN) {
        LZ_PUSH(&run->times, lz_quantile(samples, REPEATS, 0.5));
        run->findings[reply.finding]++;
        run->steps += steps->count;
    }
}

static void apply(const trial *run, const lz_effects *effects, const lz_bindings *bindings)
{
    lz_changes changes = {0};
    lz_view_resolve(&run->view, effects, bindings, LZ_NOTHING, &changes);
    for (uint32_t i = 0; i < changes.count; i++) {
        lz_view_change(&run->view, &changes.items[i], (lz_provenance){0}, NULL);
    }
    LZ_FREE(&changes);
}

static void perform(const trial *run, const lz_term *step)
{
    const lz_action *action = &run->story->actions.items[step->head];
    lz_bindings bindings = lz_action_bindings(step);
    if (!lz_match_first(&run->view, &action->needs, &bindings)) {
        fputs("a plan's first step cannot be done\n", stderr);
        exit(1);
    }
    apply(run, &action->makes, &bindings);
    // The story's one general rule does no harm by firing again.
    const lz_general_rule *rule = &run->story->general_rules.items[0];
    lz_matches matches = {0};
    lz_match_all(&run->view, &rule->condition, &(lz_bindings){0}, UINT32_MAX, &matches);
    for (uint32_t i = 0; i < matches.count; i++) {
        apply(run, &rule->makes, &matches.items[i]);
    }
    LZ_FREE(&matches);
}

static void take_turn(trial *run, uint32_t character, const lz_role *role)
{
    lz_terms steps = {0};
    lz_term first = {LZ_NONE};
    for (uint32_t i = 0; i < role->wants.count; i++) {
        lz_outbox sent = {0};
        write_request(run, character, role->wants.items[(character + i) % role->wants.count],
                      &sent);
        time_request(run, &sent, &steps);
        first = steps.count > 0 && first.head == LZ_NONE ? steps.items[0] : first;
        LZ_FREE(&sent.words);
    }
    if (first.head != LZ_NONE) {
        perform(run, &first);
    }
    LZ_FREE(&steps);
}

static void measure(lz_story *story)
{
    trial run = {story, lz_story_view(story, &story->truth, &story->public)};
    for (uint32_t turn = 0; turn < ROUNDS * story->objects.count; turn++) {
        const lz_role *role = lz_story_role(story, turn % story->objects.count);
        if (role != NULL) {
            take_turn(&run, turn % story->objects.count, role);
        }
    }
    printf(" %6u %6.1f %7u %6u", run.findings[LZ_FINDING_PLAN],
           (double)run.steps / run.findings[LZ_FINDING_PLAN], run.findings[LZ_FINDING_NO_PLAN],
           run.findings[LZ_FINDING_OUT_OF_BUDGET]);
    static const double fractions[] = {0.5, 0.9, 1};
    for (size_t i = 0; i < LZ_COUNT(fractions); i++) {
        printf(" %9.3f", lz_quantile(run.times.items, run.times.count, fractions[i]));
    }
    printf("\n");
    LZ_FREE(&run.times);
}

int main(void)
{
    puts("characters things facts actions  plans  steps no plan budget median ms    p90 ms    max "
         "ms");
    for (size_t i = 0; i < LZ_COUNT(sizes); i++) {
        lz_text text = {0};
        lz_bundle bundle = {0};
        lz_diags diags = {0};
        write_story(&text, sizes[i]);
        lz_bundle_add(&bundle, "scaling.play", text.items, text.count, &diags);
        lz_story *story = lz_story_compile(&bundle, LZ_NONE, &diags);
        if (story == NULL) {
            text.count = 0;
            lz_diags_format(&diags, &text);
            fputs(lz_text_string(&text), stderr);
            return 1;
        }
        printf("%10u %6u %5u %7u", sizes[i].characters, sizes[i].things, sizes[i].facts,
               story->actions.count);
        measure(story);
        lz_story_destroy(&story);
        lz_bundle_free(&bundle);
        lz_diags_free(&diags);
        LZ_FREE(&text);
    }
    return 0;
}
