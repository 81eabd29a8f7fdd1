/* Remembers the bytes of recent lines. Most lines of a large text have been seen before (`ret`,
 * `mov %rbx, %rdi`), and one that names no symbol gives the same bytes again in the same mode.
 * Where too few are found to repay the search, the memo rests for a while. */
#ifndef INLAY_ASSEMBLE_MEMO_H
#define INLAY_ASSEMBLE_MEMO_H

#include "isa/isa.h"

enum {
    MEMO_CODE_SIZE = 11,            /* a longer instruction is not remembered */
    MEMO_SMALLEST_TEXT = 16 * 1024, /* a smaller one would not repay the table */
    MEMO_FULL_CREDIT = 512,
    MEMO_FIND_CREDIT = 3, /* what finding a line saves, counted in searches */
    MEMO_REST = 8192,     /* statements */
};

/* It fills one line of a cache. */
typedef struct MemoEntry {
    uint8_t bytes[MEMO_CODE_SIZE]; /* first, so that they can be copied as if there were more */
    uint8_t size;
    uint32_t stamp;
    char line[SHORT_LINE_SIZE]; /* with its newline, and whatever came after */
} MemoEntry;

/* All zeros is one that is never searched. */
typedef struct Memo {
    MemoEntry *entries;
    unsigned shift; /* from a hash to an index */
    uint16_t epoch; /* entries of an earlier one are void */
    int credit;     /* searches that may still fail; if negative, statements that it has rested */
    Mode mode;      /* of this epoch, but for the state, which may change with every line */
} Memo;

typedef struct MemoSearch {
    MemoEntry *entry; /* where the line is or would go; NULL if it was not looked for */
    Text line;
    uint32_t stamp;
} MemoSearch;

Memo memo_for(Arena *arena, size_t text_size, const Mode *mode);

/* For when a line may have come to mean something else. */
void memo_forget(Memo *memo);

/* To be called after a directive that may have changed the mode. */
void memo_follow(Memo *memo, const Mode *mode);

static inline bool memo_is_awake(Memo *memo)
{
    if (memo->credit > 0)
        return true;
    if (--memo->credit == -MEMO_REST)
        memo->credit = memo->entries ? MEMO_FULL_CREDIT : 0;
    return false;
}

static inline uint32_t memo_stamp(const Memo *memo, const Mode *mode)
{
    return (uint32_t)memo->epoch << 16 | mode->state;
}

/* Of the line's first, middle and last words, with no branch on its length. */
static inline uint64_t memo_hash(Text line)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    size_t span = line.length < sizeof(uint64_t) ? line.length : sizeof(uint64_t);
    size_t last = line.length - span;
    uint64_t hash = load_characters(line.start) * 3 + load_characters(line.start + last / 2) * 17 +
                    load_characters(line.start + last) * 257;
    hash <<= 64 - 8 * span;
    return (hash ^ hash >> 29) * golden_ratio;
}

/* Looks for the line at the front of `rest`, and returns whether it is there. */
static inline bool memo_search(Memo *memo, const Mode *mode, Text rest, MemoSearch *search)
{
    memo->credit--;
    Text line = {rest.start, rest.length < SHORT_LINE_SIZE ? 0 : short_line_length(rest.start)};
    if (!line.length)
        return false;
    *search =
        (MemoSearch){&memo->entries[memo_hash(line) >> memo->shift], line, memo_stamp(memo, mode)};
    if (!is_same_short_line(search->entry->line, line) || search->entry->stamp != search->stamp)
        return false;
    memo->credit += memo->credit < MEMO_FULL_CREDIT ? MEMO_FIND_CREDIT : 0;
    return true;
}

/* Whether a search failed for the line that ends at `end`. */
static inline bool memo_wants(const MemoSearch *search, const char *end)
{
    return search->entry && end == search->line.start + search->line.length - 1;
}

/* Stores what a search did not find. */
static inline void memo_store(const MemoSearch *search, const Encoding *encoding)
{
    MemoEntry *entry = search->entry;
    if (encoding->size > sizeof entry->bytes)
        return;
    memcpy(entry->bytes, encoding->bytes, sizeof entry->bytes);
    memcpy(entry->line, search->line.start, sizeof entry->line);
    entry->size = encoding->size;
    entry->stamp = search->stamp;
}

#endif
