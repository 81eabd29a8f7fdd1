/* Divides regions into blocks. Free blocks are joined to their free neighbours and kept in bins by
 * size, so that each operation takes constant time. The bookkeeping is all outside the regions. */
#include "heap.h"

#include <stdlib.h>

enum {
    MOST_TRIES = 8 /* in the bin whose blocks may be too small */
};

static unsigned bin_of(size_t size)
{
    return 31 - (unsigned)__builtin_clz((uint32_t)size);
}

static void add_to_bin(JitHeap *heap, JitBlock *block)
{
    unsigned bin = bin_of(block->size);
    block->is_free = true;
    block->previous = NULL;
    block->next = heap->bins[bin];
    if (block->next)
        block->next->previous = block;
    heap->bins[bin] = block;
    heap->full_bins |= 1U << bin;
}

static void take_from_bin(JitHeap *heap, JitBlock *block)
{
    unsigned bin = bin_of(block->size);
    block->is_free = false;
    *(block->previous ? &block->previous->next : &heap->bins[bin]) = block->next;
    if (block->next)
        block->next->previous = block->previous;
    if (!heap->bins[bin])
        heap->full_bins &= ~(1U << bin);
}

static void add_spare(JitHeap *heap, JitBlock *block)
{
    block->next = heap->spare;
    heap->spare = block;
}

static JitBlock *take_spare(JitHeap *heap)
{
    JitBlock *block = heap->spare;
    heap->spare = block->next;
    return block;
}

/* Enough for a new region, a split and a trim. */
static bool has_spares(JitHeap *heap)
{
    while (!heap->spare || !heap->spare->next || !heap->spare->next->next) {
        JitBlock *block = malloc(sizeof *block);
        if (!block)
            return false;
        add_spare(heap, block);
    }
    return true;
}

static JitBlock *find_free(const JitHeap *heap, size_t size)
{
    unsigned bin = bin_of(size);
    JitBlock *block = heap->bins[bin];
    for (int tries = 0; block && tries < MOST_TRIES; tries++, block = block->next)
        if (block->size >= size)
            return block;
    uint32_t larger = heap->full_bins & (~1U << bin);
    return larger ? heap->bins[__builtin_ctz(larger)] : NULL;
}

JitBlock *jit_allocate(JitHeap *heap, size_t size)
{
    size = (size_t)jit_round_up(size ? size : 1, JIT_LINE);
    if (!has_spares(heap))
        return NULL;
    JitBlock *block = find_free(heap, size);
    if (block) {
        take_from_bin(heap, block);
    } else {
        JitRegion *region = jit_map_region(heap, size);
        if (!region)
            return NULL;
        block = take_spare(heap);
        *block = (JitBlock){.code = region->code, .size = region->size, .region = region};
    }
    jit_trim(heap, block, size);
    return block;
}

void jit_trim(JitHeap *heap, JitBlock *block, size_t size)
{
    size = (size_t)jit_round_up(size ? size : 1, block->region->granule);
    if (size == block->size)
        return;
    JitBlock *rest = take_spare(heap);
    rest->code = block->code + size;
    rest->size = block->size - size;
    rest->region = block->region;
    rest->below = block;
    rest->above = block->above;
    if (rest->above)
        rest->above->below = rest;
    block->above = rest;
    block->size = size;
    jit_deallocate(heap, rest);
}

static void absorb_above(JitHeap *heap, JitBlock *block)
{
    JitBlock *above = block->above;
    block->size += above->size;
    block->above = above->above;
    if (block->above)
        block->above->below = block;
    add_spare(heap, above);
}

void jit_deallocate(JitHeap *heap, JitBlock *block)
{
    if (block->above && block->above->is_free) {
        take_from_bin(heap, block->above);
        absorb_above(heap, block);
    }
    if (block->below && block->below->is_free) {
        block = block->below;
        take_from_bin(heap, block);
        absorb_above(heap, block);
    }
    add_to_bin(heap, block);
}

static void free_list(JitBlock *block)
{
    while (block) {
        JitBlock *next = block->next;
        free(block);
        block = next;
    }
}

void jit_free_heap(JitHeap *heap)
{
    for (unsigned bin = 0; bin < JIT_BINS; bin++)
        free_list(heap->bins[bin]);
    free_list(heap->spare);
    jit_unmap_regions(heap);
}
