/* Remembers the bytes of recent lines. Most lines of a large text have been seen before (`ret`,
 * `mov %rbx, %rdi`), and one that names no symbol gives the same bytes again in the same mode. */
#ifndef INLAY_ASSEMBLE_MEMO_H
#define INLAY_ASSEMBLE_MEMO_H

#include "isa/isa.h"

enum {
    MEMO_WORDS = 6, /* a longer line is not remembered */
    MEMO_INDEX_BITS = 13,
    MEMO_SMALLEST_TEXT = 64 * 1024, /* a smaller one would not repay the table */
};

typedef struct MemoLine {
    uint64_t words[MEMO_WORDS]; /* its text, then zeros */
} MemoLine;

typedef struct MemoEntry {
    MemoLine line;
    uint8_t bytes[MAX_INSTRUCTION_SIZE];
    uint32_t epoch;
    uint32_t size; /* zero in a free entry */
} MemoEntry;

typedef struct Memo {
    Mode mode;
    uint32_t epoch; /* counts changes of mode or of macros; entries of an earlier one are void */
    MemoEntry entries[1 << MEMO_INDEX_BITS];
} Memo;

/* The one place where a line can be, and whether it is there. */
typedef struct MemoSearch {
    MemoLine line;
    const char *line_end;
    MemoEntry *entry;
    bool is_found;
} MemoSearch;

/* Looks for the line that starts at `at`, in padded text. False if it is not one to remember. */
bool memo_search(Memo *memo, const Mode *mode, const char *at, MemoSearch *search);
void memo_store(const Memo *memo, const MemoSearch *search, const Encoding *encoding);

#endif
