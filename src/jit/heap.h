/* Executable memory. A heap hands out blocks of the regions that it has mapped. No page is ever
 * writable and executable through one mapping, and a block that is in use stays executable.
 * A function that fails leaves the reason in errno. */
#ifndef INLAY_JIT_HEAP_H
#define INLAY_JIT_HEAP_H

#include "table.h"

#include <stdatomic.h>

enum {
    JIT_LINE = 64, /* blocks share no cache line, so writing one does not stall another */
    JIT_BINS = 32
};

typedef struct JitRegion {
    struct JitRegion *next;
    unsigned char *code;
    unsigned char *writable; /* the second mapping; NULL while a fork has left the pages shared */
    size_t size;
    size_t used; /* nothing beyond this was ever written */
    size_t granule;
    bool is_dual;
} JitRegion;

typedef struct JitBlock {
    unsigned char *code;
    size_t size;
    JitRegion *region;
    struct JitBlock *below, *above;   /* its neighbours in the region */
    struct JitBlock *previous, *next; /* in its bin */
    bool is_free;
} JitBlock;

typedef struct JitHeap {
    JitBlock *bins[JIT_BINS]; /* free blocks, by the logarithm of their size */
    uint32_t full_bins;
    JitBlock *spare; /* descriptions of no block */
    JitRegion *regions;
    bool avoids_dual;

    /* For the thread that forks. */
    atomic_int is_busy; /* RISC-V has no atomic bytes */
    struct JitHeap *next, **link;
} JitHeap;

/* heap.c */
JitBlock *jit_allocate(JitHeap *heap, size_t size);
void jit_trim(JitHeap *heap, JitBlock *block, size_t size);
void jit_deallocate(JitHeap *heap, JitBlock *block);
void jit_free_heap(JitHeap *heap); /* of which no block is in use */

/* regions.c */
JitRegion *jit_map_region(JitHeap *heap, size_t least);
void jit_unmap_regions(JitHeap *heap);

/* Fills a block that nothing runs yet. */
bool jit_write(JitHeap *heap, const JitBlock *block, unsigned char *code, const void *bytes,
               size_t size);

/* Changes code that may be running. Each aligned word changes at once. */
bool jit_overwrite(JitHeap *heap, const JitBlock *block, unsigned char *code, const void *bytes,
                   size_t size);

/* fork.c: the lock on the library's global state, and the heaps that a fork must visit. */
bool jit_lock_process(void);
void jit_unlock_process(void);
bool jit_enrol(JitHeap *heap);
void jit_withdraw(JitHeap *heap);
void jit_wait_for_heap(JitHeap *heap);

/* Holds off a fork. */
static inline void jit_enter(JitHeap *heap)
{
    if (atomic_exchange_explicit(&heap->is_busy, true, memory_order_acquire))
        jit_wait_for_heap(heap);
}

static inline void jit_leave(JitHeap *heap)
{
    atomic_store_explicit(&heap->is_busy, false, memory_order_release);
}

#endif
