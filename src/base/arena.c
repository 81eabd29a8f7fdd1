/* Small allocations are cut from shared chunks. A large one has a chunk to itself, so that a large
 * array grows with realloc and leaves no copies behind. Under AddressSanitizer, all of a shared
 * chunk is poisoned but the allocations in use, and these have gaps between them. */
#include "base/arena.h"

#include "base/speed.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define GAP_SIZE 16
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
#define GAP_SIZE 0
#endif

enum {
    SHARED_CHUNK_SIZE = 128 * 1024 - 64,
    SPARE_LIMIT = 16, /* shared chunks */
    LARGE_SIZE = 32 * 1024,
    SMALLEST_PAGE_SIZE = 4096,
    HUGE_PAGE_SIZE = 2 * 1024 * 1024,
    FIRST_SIZE = 96, /* of an array, unless it needs more */
};

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    struct ArenaChunk *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
} ArenaChunk;

static _Noreturn void give_up(Arena *arena)
{
    if (!arena->out_of_memory)
        abort();
    longjmp(*arena->out_of_memory, 1);
}

static size_t total_size(Arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 4)
        give_up(arena);
    return total;
}

static char *link_chunk(Arena *arena, ArenaChunk *chunk)
{
    if (chunk->next)
        chunk->next->previous = chunk;
    if (chunk->previous)
        chunk->previous->next = chunk;
    else
        arena->chunks = chunk;
    return chunk->bytes;
}

static char *add_chunk(Arena *arena, size_t size)
{
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        give_up(arena);
    *chunk = (ArenaChunk){.next = arena->chunks, .size = size};
    return link_chunk(arena, chunk);
}

static size_t padded(size_t size)
{
    return (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

/* Pages that will soon be written cost less all at once than one fault at a time. */
static void populate(char *memory, size_t size)
{
#ifdef MADV_POPULATE_WRITE
    size_t skipped = (0 - (uintptr_t)memory) % SMALLEST_PAGE_SIZE;
    madvise(memory + skipped, size - skipped, MADV_POPULATE_WRITE);
#else
    (void)memory;
    (void)size;
#endif
}

static Arena *keeper_of_spares(Arena *arena)
{
    return arena->lender ? arena->lender : arena;
}

static void add_shared_chunk(Arena *arena)
{
    Arena *keeper = keeper_of_spares(arena);
    ArenaChunk *spare = keeper->spares;
    bool is_first = !arena->next;
    if (spare) {
        keeper->spares = spare->next;
        keeper->spare_count--;
        *spare = (ArenaChunk){.next = arena->chunks, .size = SHARED_CHUNK_SIZE};
    }
    arena->next = spare ? link_chunk(arena, spare) : add_chunk(arena, SHARED_CHUNK_SIZE);
    arena->left = SHARED_CHUNK_SIZE;
    if (!spare && !is_first)
        populate(arena->next, SHARED_CHUNK_SIZE);
    ASAN_POISON_MEMORY_REGION(arena->next, SHARED_CHUNK_SIZE);
}

void arena_expect_growth(Arena *arena)
{
#ifdef MADV_HUGEPAGE
    ArenaChunk *chunk = arena->huge_page ? NULL : aligned_alloc(HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);
    if (!chunk)
        return;
    madvise(chunk, HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    *chunk = (ArenaChunk){.next = arena->chunks, .size = HUGE_PAGE_SIZE - sizeof *chunk};
    arena->huge_page = arena->next = link_chunk(arena, chunk);
    arena->left = chunk->size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->left);
#else
    (void)arena;
#endif
}

/* While it has room, a huge page holds large allocations too. */
static bool is_in_huge_page(const Arena *arena, const void *memory)
{
    return arena->huge_page &&
           (uintptr_t)memory - (uintptr_t)arena->huge_page < HUGE_PAGE_SIZE - sizeof(ArenaChunk);
}

static inline void *take(Arena *arena, size_t size)
{
    if (size >= LARGE_SIZE && !(is_in_huge_page(arena, arena->next) && size < arena->left / 2))
        return add_chunk(arena, size);
    size_t room = padded(size) + GAP_SIZE;
    if (room >= arena->left)
        add_shared_chunk(arena);
    void *memory = arena->next;
    arena->next += room;
    arena->left -= room;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t total = total_size(arena, count, size);
    void *memory = take(arena, total);
    if (total >= LARGE_SIZE && !is_in_huge_page(arena, memory))
        populate(memory, total);
    return memset(memory, 0, total);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    size_t total = total_size(arena, count, size);
    void *copy = take(arena, total);
    return total ? memcpy(copy, items, total) : copy;
}

/* The last small allocation can change its size where it stands. A gap prevents that, so the
 * sanitizer sees every pointer that growing could have left stale. */
static bool resize_last(Arena *arena, char *memory, size_t old_size, size_t size)
{
    size_t room = arena->left + padded(old_size);
    if (memory + padded(old_size) != arena->next || size >= LARGE_SIZE || padded(size) >= room)
        return false;
    arena->next = memory + padded(size);
    arena->left = room - padded(size);
    return true;
}

static OUT_OF_LINE void *grow_again(Arena *arena, void *items, size_t *capacity, size_t needed,
                                    size_t size)
{
    size_t old_total = *capacity * size;
    size_t grown = *capacity * 2 < needed ? needed : *capacity * 2;
    size_t total = total_size(arena, grown, size);
    void *moved;
    if (old_total >= LARGE_SIZE && !is_in_huge_page(arena, items)) {
        ArenaChunk *old = (ArenaChunk *)((char *)items - offsetof(ArenaChunk, bytes));
        ArenaChunk *chunk = realloc(old, sizeof *chunk + total);
        if (!chunk)
            give_up(arena);
        chunk->size = total;
        moved = link_chunk(arena, chunk);
    } else if (resize_last(arena, items, old_total, total)) {
        moved = items;
    } else {
        moved = memcpy(take(arena, total), items, old_total);
        ASAN_POISON_MEMORY_REGION(items, old_total);
    }
    *capacity = grown;
    return moved;
}

void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t size)
{
    if (*capacity)
        return grow_again(arena, items, capacity, needed, size);
    size_t fitting = size < FIRST_SIZE ? FIRST_SIZE / (unsigned)size : 1;
    *capacity = fitting < needed ? needed : fitting;
    return take(arena, total_size(arena, *capacity, size));
}

void arena_reset(Arena *arena)
{
    Arena *keeper = keeper_of_spares(arena);
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        if (chunk->size != SHARED_CHUNK_SIZE || keeper->spare_count == SPARE_LIMIT) {
            free(chunk);
            continue;
        }
        ASAN_POISON_MEMORY_REGION(chunk->bytes, SHARED_CHUNK_SIZE);
        chunk->next = keeper->spares;
        keeper->spares = chunk;
        keeper->spare_count++;
    }
    arena->chunks = NULL;
    arena->next = arena->huge_page = NULL;
    arena->left = 0;
}

void arena_free(Arena *arena)
{
    arena_reset(arena);
    for (ArenaChunk *next; arena->spares; arena->spares = next) {
        next = arena->spares->next;
        free(arena->spares);
    }
    arena->spare_count = 0;
}
