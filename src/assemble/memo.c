#include "assemble/memo.h"

enum {
    TEXT_PER_ENTRY = 512,
    FEWEST_BITS = 7,
    MOST_BITS = 12,
};

Memo memo_for(Arena *arena, size_t text_size, const Mode *mode)
{
    unsigned bits = bit_length(text_size / TEXT_PER_ENTRY / 2);
    bits = bits < FEWEST_BITS ? FEWEST_BITS : bits > MOST_BITS ? MOST_BITS : bits;
    return (Memo){NEW_ARRAY(arena, MemoEntry, BIT(bits)), 64 - bits, .credit = MEMO_FULL_CREDIT,
                  .mode = *mode};
}

void memo_forget(Memo *memo)
{
    if (!++memo->epoch && memo->entries)
        memset(memo->entries, 0, BIT(64 - memo->shift) * sizeof *memo->entries);
}

void memo_follow(Memo *memo, const Mode *mode)
{
    memo->mode.state = mode->state;
    if (!same_mode(mode, &memo->mode))
        memo_forget(memo);
    memo->mode = *mode;
}
