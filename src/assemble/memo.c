#include "assemble/memo.h"

#include "base/bits.h"

/* The first character goes in the low byte. */
static uint64_t load_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* The lowest bit of the result is the top bit of the first zero byte. */
static uint64_t zero_bytes(uint64_t word)
{
    return (word - EACH_BYTE(0x01)) & ~word & EACH_BYTE(0x80);
}

bool memo_search(Memo *memo, const Mode *mode, const char *at, MemoSearch *search)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t hash = 0;
    uint64_t ends = 0;
    search->line = (MemoLine){0};
    for (size_t i = 0; i < MEMO_WORDS && !ends; i++, at += sizeof ends) {
        uint64_t word = load_word(at);
        ends = zero_bytes(word) | zero_bytes(word ^ EACH_BYTE('\n'));
        search->line.words[i] = word & (((ends & (0 - ends)) >> 7) - 1);
        hash = (hash ^ hash >> 29 ^ search->line.words[i]) * golden_ratio;
    }
    if (!ends)
        return false;
    search->line_end = at - sizeof ends + first_bit(ends) / 8;

    if (!same_mode(mode, &memo->mode)) {
        memo->mode = *mode;
        memo->epoch++;
    }
    MemoEntry *entry = &memo->entries[hash >> (64 - MEMO_INDEX_BITS)];
    uint64_t difference = entry->epoch ^ memo->epoch;
    for (size_t i = 0; i < MEMO_WORDS; i++)
        difference |= entry->line.words[i] ^ search->line.words[i];
    search->entry = entry;
    search->is_found = !difference && entry->size;
    return true;
}

void memo_store(const Memo *memo, const MemoSearch *search, const Encoding *encoding)
{
    MemoEntry *entry = search->entry;
    entry->line = search->line;
    entry->epoch = memo->epoch;
    entry->size = encoding->size;
    memcpy(entry->bytes, encoding->bytes, sizeof entry->bytes);
}
