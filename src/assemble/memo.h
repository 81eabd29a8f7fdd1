/* Remembers the bytes of recent lines. Most lines of a large text have been seen before (`ret`,
 * `mov %rbx, %rdi`), and one that names no symbol gives the same bytes again in the same mode.
 * A line is stored when it is seen for the second time, so one that never repeats costs only a hash
 * and a look at a small table. */
#ifndef INLAY_ASSEMBLE_MEMO_H
#define INLAY_ASSEMBLE_MEMO_H

#include "isa/isa.h"

enum {
    MEMO_WORDS = 6, /* a longer line is not remembered */
    MEMO_SLOT_BITS = 14,
    MEMO_ENTRY_COUNT = 4096,
    MEMO_SMALLEST_TEXT = 16 * 1024, /* a smaller one would not repay the table */
};

typedef struct MemoLine {
    uint64_t words[MEMO_WORDS]; /* its text and its newline, then zeros */
} MemoLine;

typedef struct MemoEntry {
    MemoLine line;
    uint8_t bytes[MAX_INSTRUCTION_SIZE];
    uint32_t epoch;
    uint32_t size;
} MemoEntry;

typedef struct MemoSlot {
    uint16_t tag;   /* more bits of the hash of the last line that led here */
    uint16_t entry; /* an index plus one, or zero; the entry may since hold another line */
} MemoSlot;

typedef struct Memo {
    Mode mode;
    uint32_t epoch; /* counts changes of mode or of macros; entries of an earlier one are void */
    ARRAY(MemoEntry) entries;
    size_t stored; /* once all entries are in use, the oldest is replaced */
    MemoSlot slots[1 << MEMO_SLOT_BITS];
} Memo;

typedef struct MemoSearch {
    MemoLine line;
    const char *line_end;
    MemoSlot *slot;
    const MemoEntry *found; /* or NULL */
} MemoSearch;

/* Looks for the line at the front of `rest`. False unless it is there or is one to
 * store. */
bool memo_search(Memo *memo, const Mode *mode, Text rest, MemoSearch *search);
void memo_store(Arena *arena, Memo *memo, const MemoSearch *search, const Encoding *encoding);

#endif
