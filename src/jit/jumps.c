/* Shrinks x86 jumps to two bytes where that reaches, and closes up the code.
 *
 * Padding has its greatest size until the last step, so no distance ever grows and a jump that was
 * found to fit stays fit. A fixed number of rounds keeps the time proportional to n log n. */
#include "assembler.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 3,
    SHORT_SIZE = 2,
    SHORT_JUMP = 0xeb,
    SHORT_BRANCH = 0x70
};

/* A stretch of the code that may get shorter. */
typedef struct Gap {
    inlay_jit_link *link;
    int32_t start;
    int32_t end;
    int32_t target;      /* of a jump */
    int32_t saved;       /* here */
    int32_t total_saved; /* here and before */
} Gap;

typedef struct Gaps {
    Gap *items;
    size_t count;
} Gaps;

static bool find_gap(const Jit *jit, inlay_jit_link *link, bool shrinks, Gap *gap)
{
    int32_t offset = (int32_t)link->offset;
    *gap = (Gap){.link = link, .start = offset, .end = offset + 4};
    switch (link->kind) {
    case INLAY_JIT_PADDING:
        gap->end = offset + (int32_t)link->target - 1;
        return true;
    case INLAY_JIT_X86_JUMP:
    case INLAY_JIT_X86_JUMP32:
        gap->start -= 1;
        break;
    case INLAY_JIT_X86_BRANCH:
    case INLAY_JIT_X86_BRANCH32:
        gap->start -= 2;
        break;
    default:
        return false;
    }
    return shrinks && !link->addend && jit_pending_offset(jit, link->target, &gap->target);
}

/* Where an offset will be. */
static int32_t moved(Gaps gaps, int32_t offset)
{
    size_t low = 0;
    size_t high = gaps.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (gaps.items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? offset - gaps.items[low - 1].total_saved : offset;
}

/* Returns whether any more were found to fit. */
static bool choose_jumps(Gaps gaps)
{
    bool has_changed = false;
    for (Gap *gap = gaps.items; gap < gaps.items + gaps.count; gap++) {
        if (gap->saved || gap->link->kind == INLAY_JIT_PADDING)
            continue;
        int32_t saving = gap->end - gap->start - SHORT_SIZE;
        int32_t distance = moved(gaps, gap->target) - (gap->end - gap->total_saved);
        if (jit_fits(distance < 0 ? distance + saving : distance, 8)) {
            gap->saved = saving;
            has_changed = true;
        }
    }
    int32_t total = 0;
    for (Gap *gap = gaps.items; gap < gaps.items + gaps.count; gap++) {
        total += gap->saved;
        gap->total_saved = total;
    }
    return has_changed;
}

static void close_gaps(Jit *jit, Gaps gaps)
{
    unsigned char *code = jit->head.start;
    size_t from = 0;
    size_t to = 0;
    for (Gap *gap = gaps.items; gap < gaps.items + gaps.count; gap++) {
        inlay_jit_link *link = gap->link;
        bool is_padding = link->kind == INLAY_JIT_PADDING;
        size_t kept = (size_t)(is_padding || gap->saved ? gap->start : gap->end) - from;
        memmove(code + to, code + from, kept);
        to += kept;
        from = (size_t)gap->end;
        if (is_padding) {
            size_t size = -to & (size_t)(link->target - 1);
            jit_fill(code + to, size, (inlay_jit_machine)link->addend);
            to += size;
        } else if (gap->saved) {
            bool is_jump = link->offset == (uint32_t)gap->start + 1;
            code[to] = is_jump ? SHORT_JUMP : SHORT_BRANCH | (code[link->offset - 1] & 0xf);
            to += SHORT_SIZE;
            link->kind = INLAY_JIT_X86_REL8;
            link->offset = (uint32_t)gap->start + 1;
        }
        gap->total_saved = (int32_t)(from - to);
    }
    memmove(code + to, code + from, jit_pending(jit) - from);
    jit->head.cursor -= from - to;
}

static void move_offsets(Jit *jit, Gaps gaps)
{
    inlay_jit *j = &jit->head;
    for (size_t i = 0; i < jit_link_count(jit); i++)
        j->links[i].offset = (uint32_t)moved(gaps, (int32_t)j->links[i].offset);
    for (uint32_t i = 0; i < j->label_count; i++)
        j->places[i] = moved(gaps, j->places[i]);
    for (JitLate *late = jit->late; late; late = late->next)
        late->offset = moved(gaps, late->offset);
    JitNote *notes = (void *)jit->notes.data;
    for (size_t i = 0; i < jit->notes.size / sizeof *notes; i++)
        notes[i].offset = moved(gaps, notes[i].offset);
}

bool jit_compact(Jit *jit, bool shrinks)
{
    size_t link_count = jit_link_count(jit);
    if (!link_count)
        return true;
    Gaps gaps = {malloc(link_count * sizeof(Gap)), 0};
    if (!gaps.items)
        return jit_out_of_memory(jit, NULL);
    for (size_t i = 0; i < link_count; i++)
        gaps.count += find_gap(jit, jit_link(jit, i), shrinks, &gaps.items[gaps.count]);
    for (int round = 0; round < ROUNDS; round++)
        if (!choose_jumps(gaps))
            break;
    close_gaps(jit, gaps);
    move_offsets(jit, gaps);
    free(gaps.items);
    return true;
}
