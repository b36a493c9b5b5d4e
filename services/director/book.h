// The prompt book: all of a tree that a run needs, in a form small enough for every snapshot. It
// finds a branch by a hash of the broken course and the facts. A zeroed book is empty and ready.
#pragma once

#include "director/tree.h"

/// It is a record.
typedef struct lz_branch {
    uint32_t key_high;
    uint32_t key_low;
    uint32_t tier;   // Or LZ_NONE for a dead end.
    uint32_t target; // A course, or for a dead end a reason.
} lz_branch;

typedef struct lz_book {
    lz_symbols courses; // The opening first, unless the plot cannot be achieved.
    lz_symbols reasons; // In that case the first says why.
    LZ_ARRAY(lz_branch) branches;
    lz_table by_key;
} lz_book;

/// For a tree that is finished.
lz_book lz_book_make(const lz_tree *tree);

uint64_t lz_book_key(const lz_terms *facts, const lz_course *course);

/// The branch for these very facts, else one whose facts differ only in where things are, else
/// NULL. So the caller must check its course against the truth.
const lz_branch *lz_book_find(const lz_book *book, const lz_terms *facts, const lz_course *course);

void lz_book_put(const lz_book *book, lz_words *words);

/// For an empty book. Fails the reader unless the words are a book for this story.
void lz_book_read(lz_book *book, const lz_story *story, lz_reader *reader);

/// Leaves the book empty and ready.
void lz_book_free(lz_book *book);
