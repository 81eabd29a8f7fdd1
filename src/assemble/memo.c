#include "assemble/memo.h"

/* Read from the right place, this keeps any number of a line's first bytes. */
static const uint64_t masks[2 * MEMO_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                               UINT64_MAX, UINT64_MAX, UINT64_MAX};

/* Copies the line and hashes it, with no branch on its length. */
static uint64_t take_line(Text text, MemoLine *line)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const char *mask = (const char *)masks + sizeof *line - text.length;
    uint64_t hash = 0;
    for (size_t i = 0; i < MEMO_WORDS; i++) {
        uint64_t word;
        uint64_t kept;
        memcpy(&word, text.start + i * sizeof word, sizeof word);
        memcpy(&kept, mask + i * sizeof kept, sizeof kept);
        line->words[i] = word & kept;
        hash = (hash << 13 | hash >> 51) + line->words[i];
    }
    hash *= golden_ratio;
    return (hash ^ hash >> 32) * golden_ratio;
}

static bool holds(const Memo *memo, const MemoEntry *entry, const MemoLine *line)
{
    uint64_t difference = entry->epoch ^ memo->epoch;
    for (size_t i = 0; i < MEMO_WORDS; i++)
        difference |= entry->line.words[i] ^ line->words[i];
    return !difference;
}

bool memo_search(Memo *memo, const Mode *mode, Text rest, MemoSearch *search)
{
    if (rest.length < sizeof(MemoLine))
        return false;
    search->line_end = memchr(rest.start, '\n', sizeof(MemoLine));
    if (!search->line_end)
        return false;
    uint64_t hash = take_line(text_between(rest.start, search->line_end + 1), &search->line);
    MemoSlot *slot = &memo->slots[hash >> (64 - MEMO_SLOT_BITS)];
    uint16_t tag = (uint16_t)(hash >> 32);
    if (slot->tag != tag) {
        *slot = (MemoSlot){.tag = tag};
        return false;
    }
    if (!same_mode(mode, &memo->mode)) {
        memo->mode = *mode;
        memo->epoch++;
    }
    const MemoEntry *entry = slot->entry ? &memo->entries.items[slot->entry - 1] : NULL;
    search->slot = slot;
    search->found = entry && holds(memo, entry, &search->line) ? entry : NULL;
    return true;
}

void memo_store(Arena *arena, Memo *memo, const MemoSearch *search, const Encoding *encoding)
{
    size_t index = memo->stored++ % MEMO_ENTRY_COUNT;
    if (index == memo->entries.count)
        PUSH(arena, &memo->entries, (MemoEntry){0});
    MemoEntry *entry = &memo->entries.items[index];
    entry->line = search->line;
    entry->epoch = memo->epoch;
    entry->size = encoding->size;
    memcpy(entry->bytes, encoding->bytes, sizeof entry->bytes);
    search->slot->entry = (uint16_t)(index + 1);
}
