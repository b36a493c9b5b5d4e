// Defeat, acceptable lines and warrant. A tree is searched only until a node's fate is known.
#include "argument/search.h"

enum {
    LONGEST_LINE = 2000,     // Bounds the recursion. A longer line counts as running out of budget.
    FIRST_TRANSPOSITION = 4, // The least depth at which two lines are likely to meet.
    LAST_TRANSPOSITION = 64,
};

/// A line's fate depends on which arguments each side has used, and not on their order.
typedef struct position {
    delp_entry entry;
    uint32_t depth;
    bool is_blocking;
    bool is_defeated;
    const delp_argument *arguments[]; // The last first.
} position;

static bool is_proper(lz_delp_force force)
{
    return force > LZ_DELP_EVEN;
}

static bool is_blocking(const delp_line *line)
{
    return line->depth > 0 && !is_proper(line->attack.force);
}

// The attack at its strongest point.
static delp_attack weigh(delp_search *search, const delp_threat *threat,
                         const delp_argument *attacker)
{
    bool is_new = false;
    delp_attack *best = lz_delp_pair(search, &search->attacks, attacker->entry.id,
                                     threat->target->entry.id, sizeof *best, &is_new);
    for (const delp_point *point = threat->points;
         is_new && point != NULL && !is_proper(best->force) && !lz_delp_exhausted(search);
         point = point->next) {
        lz_delp_force force = point->attacked != NULL
                                  ? lz_delp_compare(search, attacker, point->attacked)
                                  : LZ_DELP_REFUTES_ASSUMPTION;
        if (point == threat->points || force > best->force) {
            *best = (delp_attack){force, point->attacked};
        }
    }
    return *best;
}

static bool is_circular(delp_search *search, const delp_line *line, const delp_argument *attacker)
{
    for (; line != NULL; line = line->before) {
        if (lz_delp_is_subset(search, &attacker->support, &line->argument->support)) {
            return true;
        }
    }
    return false;
}

static const delp_line *last_on_same_side(const delp_line *line)
{
    return line->depth >= 2 ? line->before->before : NULL;
}

// A side that derived `p` and assumed `not p` could win for both a literal and its complement.
static bool agrees_with_its_side(delp_search *search, const delp_line *line)
{
    if (line->depth < 2) {
        return true;
    }
    lz_delp_closure_start(search);
    for (const delp_line *ally = line; ally != NULL; ally = last_on_same_side(ally)) {
        lz_delp_closure_add_heads(search, &ally->argument->support);
    }
    bool agrees = lz_delp_closure_settle(search);
    for (const delp_line *ally = line; agrees && ally != NULL; ally = last_on_same_side(ally)) {
        agrees = !lz_delp_closure_refutes(search, &ally->argument->support);
    }
    return agrees;
}

lz_delp_standing lz_delp_extend(delp_search *search, const delp_line *line,
                                const delp_threat *threat, delp_argument *attacker,
                                delp_line *longer)
{
    *longer = (delp_line){.before = line, .argument = attacker, .depth = line->depth + 1};
    if (is_circular(search, line, attacker)) {
        return LZ_DELP_CIRCULAR;
    }
    lz_delp_spend(search, 4);
    longer->attack = weigh(search, threat, attacker);
    if (longer->attack.force < LZ_DELP_EVEN) {
        return LZ_DELP_TOO_WEAK;
    }
    if (is_blocking(line) && !is_proper(longer->attack.force)) {
        return LZ_DELP_BLOCKS_A_BLOCKER;
    }
    return agrees_with_its_side(search, longer) ? LZ_DELP_UNDEFEATED : LZ_DELP_DISCORDANT;
}

static bool wins(delp_search *search, const delp_line *line, const delp_threat *threat,
                 delp_argument *attacker, delp_line *reply)
{
    if (lz_delp_exhausted(search) ||
        lz_delp_extend(search, line, threat, attacker, reply) != LZ_DELP_UNDEFEATED) {
        return false;
    }
    delp_line answer = {0};
    if (lz_delp_is_defeated(search, reply, &answer)) {
        if (line->depth == 0) {
            search->objection = (delp_exchange){attacker, answer.argument, answer.attack.force};
        }
        return false;
    }
    threat->rival->champion = attacker;
    return true;
}

static const delp_cell *proper_defeaters(delp_search *search, delp_threat *threat)
{
    delp_argument *attacker = NULL;
    while (threat->sifting != DELP_FINISHED &&
           (attacker = lz_delp_next_argument(search, threat->rival, attacker)) != NULL) {
        if (is_proper(weigh(search, threat, attacker).force)) {
            lz_delp_prepend(search, &threat->proper, attacker);
        }
    }
    threat->sifting = DELP_FINISHED;
    return threat->proper;
}

static bool threat_wins(delp_search *search, const delp_line *line, delp_threat *threat,
                        delp_line *reply)
{
    // An argument that won one exchange is likely to win the next, so it goes first.
    delp_argument *champion = threat->rival->champion;
    if (champion != NULL && wins(search, line, threat, champion, reply)) {
        return true;
    }
    // One blocker often meets a great many arguments, and must not go through them all for each.
    if (is_blocking(line) && threat->sifting != DELP_NOT_STARTED) {
        for (const delp_cell *cell = proper_defeaters(search, threat); cell; cell = cell->next) {
            if (cell->item != champion && wins(search, line, threat, cell->item, reply)) {
                return true;
            }
        }
        return false;
    }
    delp_argument *attacker = NULL;
    while ((attacker = lz_delp_next_argument(search, threat->rival, attacker)) != NULL) {
        if (attacker != champion && wins(search, line, threat, attacker, reply)) {
            return true;
        }
    }
    if (threat->sifting == DELP_NOT_STARTED) {
        threat->sifting = DELP_STARTED;
    }
    return false;
}

static bool find_reply(delp_search *search, const delp_line *line, delp_line *reply)
{
    for (delp_threat *threat = lz_delp_threats(search, line->argument); threat != NULL;
         threat = threat->next) {
        if (threat_wins(search, line, threat, reply)) {
            return true;
        }
    }
    return false;
}

static uint32_t hash_line(const delp_line *line)
{
    uint64_t sum = line->argument->entry.id;
    for (; line != NULL; line = line->before) {
        sum += lz_hash_mix(lz_table_pair(line->depth % 2 + 1, line->argument->entry.id));
    }
    return (uint32_t)lz_hash_mix(sum);
}

static bool is_at(delp_search *search, const delp_line *line, const position *known)
{
    if (known->depth != line->depth || known->arguments[0] != line->argument ||
        known->is_blocking != is_blocking(line)) {
        return false;
    }
    uint64_t sides[2] = {search->stamp + 1, search->stamp + 2};
    search->stamp += 2;
    for (const delp_line *earlier = line; earlier != NULL; earlier = earlier->before) {
        earlier->argument->marked = sides[(line->depth - earlier->depth) % 2];
    }
    for (uint32_t i = 0; i <= known->depth; i++) {
        if (known->arguments[i]->marked != sides[i % 2]) {
            return false;
        }
    }
    return true;
}

static bool recall_or_find_reply(delp_search *search, const delp_line *line, delp_line *reply)
{
    uint32_t hash = hash_line(line);
    lz_delp_spend(search, 2 * line->depth);
    for (delp_entry *entry = lz_delp_chain(&search->positions, hash); entry; entry = entry->next) {
        if (entry->hash == hash && is_at(search, line, (const position *)entry)) {
            return ((const position *)entry)->is_defeated;
        }
    }
    position *found =
        lz_delp_allocate(search, sizeof *found + (line->depth + 1) * sizeof *found->arguments);
    found->depth = line->depth;
    found->is_blocking = is_blocking(line);
    found->is_defeated = find_reply(search, line, reply);
    for (const delp_line *earlier = line; earlier != NULL; earlier = earlier->before) {
        found->arguments[line->depth - earlier->depth] = earlier->argument;
    }
    lz_delp_insert(search, &search->positions, &found->entry, hash);
    return found->is_defeated;
}

bool lz_delp_is_defeated(delp_search *search, const delp_line *line, delp_line *reply)
{
    if (line->depth >= LONGEST_LINE) {
        search->steps_left = -1;
        return false;
    }
    return line->depth >= FIRST_TRANSPOSITION && line->depth <= LAST_TRANSPOSITION
               ? recall_or_find_reply(search, line, reply)
               : find_reply(search, line, reply);
}

delp_verdict lz_delp_judge(delp_search *search, delp_atom *atom)
{
    delp_verdict verdict = {.warranted = atom->strict};
    delp_line root = {0};
    while (!atom->strict &&
           (root.argument = lz_delp_next_argument(search, atom, root.argument)) != NULL) {
        delp_line reply = {0};
        search->objection = (delp_exchange){0};
        if (!lz_delp_is_defeated(search, &root, &reply)) {
            return (delp_verdict){true, root.argument, search->objection};
        }
        if (verdict.exchange.loser == NULL) {
            verdict.exchange = (delp_exchange){root.argument, reply.argument, reply.attack.force};
        }
    }
    return verdict;
}
