// Defeat, acceptable lines and warrant. A tree is searched only until a node's fate is known.
#include "argument/search.h"

enum {
    LONGEST_LINE = 2000 // Bounds the recursion. A longer line counts as running out of budget.
};

static bool is_proper(lz_delp_force force)
{
    return force > LZ_DELP_EVEN;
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

static bool agrees_with_its_side(delp_search *search, const delp_line *line)
{
    if (line->depth < 2) {
        return true;
    }
    lz_delp_closure_start(search);
    for (const delp_line *earlier = line; earlier != NULL; earlier = earlier->before) {
        if ((line->depth - earlier->depth) % 2 == 0) {
            lz_delp_closure_add_heads(search, &earlier->argument->support);
        }
    }
    return lz_delp_closure_settle(search);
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
    if (line->depth > 0 && !is_proper(line->attack.force) && !is_proper(longer->attack.force)) {
        return LZ_DELP_BLOCKS_A_BLOCKER;
    }
    return agrees_with_its_side(search, longer) ? LZ_DELP_UNDEFEATED : LZ_DELP_DISCORDANT;
}

bool lz_delp_is_defeated(delp_search *search, const delp_line *line, delp_line *reply)
{
    if (line->depth >= LONGEST_LINE) {
        search->steps_left = -1;
        return false;
    }
    for (const delp_threat *threat = lz_delp_threats(search, line->argument); threat != NULL;
         threat = threat->next) {
        delp_argument *attacker = NULL;
        while ((attacker = lz_delp_next_argument(search, threat->rival, attacker)) != NULL) {
            delp_line answer;
            if (lz_delp_extend(search, line, threat, attacker, reply) == LZ_DELP_UNDEFEATED &&
                !lz_delp_is_defeated(search, reply, &answer)) {
                return true;
            }
        }
    }
    return false;
}

delp_verdict lz_delp_judge(delp_search *search, delp_atom *atom)
{
    delp_verdict verdict = {.warranted = atom->strict};
    delp_line root = {0};
    while (!atom->strict &&
           (root.argument = lz_delp_next_argument(search, atom, root.argument)) != NULL) {
        delp_line reply;
        if (!lz_delp_is_defeated(search, &root, &reply)) {
            return (delp_verdict){.warranted = true, .argument = root.argument};
        }
        if (verdict.argument == NULL) {
            verdict = (delp_verdict){false, root.argument, reply.argument, reply.attack};
        }
    }
    return verdict;
}
