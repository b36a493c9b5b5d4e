#include "director/book.h"

#include "base/hash.h"

#include <string.h>

// Routines move characters about in ways that the tree does not foresee.
static uint64_t make_key(const lz_terms *facts, const lz_course *course, bool with_places)
{
    lz_words words = {0};
    lz_words_put(&words, with_places);
    lz_course_put(course, &words);
    for (uint32_t i = 0; i < facts->count; i++) {
        if (with_places || lz_relation_predicate(facts->items[i].head) != LZ_PREDICATE_AT) {
            lz_words_put_term(&words, &facts->items[i]);
        }
    }
    uint64_t key = lz_hash_bytes(words.items, words.count * sizeof *words.items);
    LZ_FREE(&words);
    return key;
}

uint64_t lz_book_key(const lz_terms *facts, const lz_course *course)
{
    return make_key(facts, course, true);
}

static void add_branch(lz_book *book, uint64_t key, uint32_t tier, uint32_t target)
{
    if (lz_table_get(&book->by_key, key) == LZ_NONE) {
        lz_table_put(&book->by_key, key, book->branches.count);
        LZ_PUSH(&book->branches, (lz_branch){(uint32_t)(key >> 32), (uint32_t)key, tier, target});
    }
}

static uint32_t copy_symbol(lz_symbols *to, const lz_symbols *from, uint32_t id)
{
    return lz_symbols_intern(to, lz_symbols_name(from, id), lz_symbols_length(from, id));
}

static void add_position(lz_book *book, const lz_tree *tree, const lz_position *position,
                         const lz_course *course)
{
    lz_terms facts = lz_tree_facts(tree, position->facts);
    if (position->reason != LZ_NONE) {
        add_branch(book, lz_book_key(&facts, course), LZ_NONE,
                   copy_symbol(&book->reasons, &tree->texts, position->reason));
        return;
    }
    uint32_t target = copy_symbol(&book->courses, &tree->courses,
                                  tree->positions.items[position->repaired].course);
    add_branch(book, lz_book_key(&facts, course), position->tier, target);
    if (lz_plot_bears(tree->story, lz_relation(LZ_PREDICATE_AT, false), LZ_BEARS_ON_PLAN)) {
        add_branch(book, make_key(&facts, course, false), position->tier, target);
    }
}

lz_book lz_book_make(const lz_tree *tree)
{
    lz_book book = {0};
    if (tree->situations.count == 0) {
        lz_symbols_intern(&book.reasons, tree->refusal.items, tree->refusal.count);
        return book;
    }
    copy_symbol(&book.courses, &tree->courses, tree->positions.items[0].course);
    lz_course course = {0};
    for (uint32_t i = 0; i < tree->positions.count; i++) {
        const lz_position *position = &tree->positions.items[i];
        if (position->reason != LZ_NONE || position->repaired != LZ_NONE) {
            lz_courses_get(&tree->courses, position->course, &course);
            add_position(&book, tree, position, &course);
        }
    }
    lz_course_free(&course);
    return book;
}

const lz_branch *lz_book_find(const lz_book *book, const lz_terms *facts, const lz_course *course)
{
    uint32_t id = lz_table_get(&book->by_key, lz_book_key(facts, course));
    if (id == LZ_NONE) {
        id = lz_table_get(&book->by_key, make_key(facts, course, false));
    }
    return id != LZ_NONE ? &book->branches.items[id] : NULL;
}

void lz_book_put(const lz_book *book, lz_words *words)
{
    lz_words_put(words, lz_symbols_count(&book->courses));
    for (uint32_t i = 0; i < lz_symbols_count(&book->courses); i++) {
        lz_words_put_record(words, lz_symbols_name(&book->courses, i),
                            lz_symbols_length(&book->courses, i));
    }
    lz_words_put(words, lz_symbols_count(&book->reasons));
    for (uint32_t i = 0; i < lz_symbols_count(&book->reasons); i++) {
        lz_words_put_string(words, lz_symbols_name(&book->reasons, i));
    }
    LZ_PUT_RECORDS(words, &book->branches);
}

void lz_book_read(lz_book *book, const lz_story *story, lz_reader *reader)
{
    lz_course course = {0};
    for (uint32_t left = lz_read_count(reader); left > 0 && !reader->failed; left--) {
        lz_course_read(&course, story, reader);
        lz_courses_intern(&book->courses, &course);
    }
    lz_course_free(&course);
    for (uint32_t left = lz_read_count(reader); left > 0 && !reader->failed; left--) {
        const char *reason = lz_read_bytes(reader, NULL);
        reader->failed |= !lz_utf8_valid(reason, strlen(reason));
        lz_symbols_intern(&book->reasons, reason, strlen(reason));
    }
    for (uint32_t left = lz_read_count(reader); left > 0 && !reader->failed; left--) {
        lz_branch branch;
        lz_read_record(reader, &branch, sizeof branch);
        const lz_symbols *targets = branch.tier == LZ_NONE ? &book->reasons : &book->courses;
        reader->failed |= branch.target >= lz_symbols_count(targets);
        add_branch(book, lz_table_pair(branch.key_high, branch.key_low), branch.tier,
                   branch.target);
    }
}

void lz_book_free(lz_book *book)
{
    lz_symbols_free(&book->courses);
    lz_symbols_free(&book->reasons);
    LZ_FREE(&book->branches);
    lz_table_free(&book->by_key);
    *book = (lz_book){0};
}
