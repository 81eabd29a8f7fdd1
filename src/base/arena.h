/* Memory for one job. Allocations are zeroed, never fail and are freed together. When the system
 * has no more, the arena jumps to the handler that the job gave it. */
#ifndef INLAY_BASE_ARENA_H
#define INLAY_BASE_ARENA_H

#include <setjmp.h>
#include <stddef.h>
#include <string.h>

typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next;
    size_t left;
    jmp_buf *out_of_memory;
    struct ArenaChunk *spares; /* dropped, and kept for the next job */
    size_t spare_count;
    struct Arena *lender; /* if it is not NULL, the spares are that arena's */
    char *huge_page;      /* the bytes of the chunk that arena_expect_growth added */
} Arena;

void *arena_allocate(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);

/* Says that about two megabytes more will soon be used. Where the system has huge pages, one costs
 * a quarter of what that many small ones do. */
void arena_expect_growth(Arena *arena);

/* Both drop every allocation; a reset keeps some memory for the next job. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

/* An empty arena for a part of the job, to be freed apart. */
static inline Arena arena_beside(const Arena *arena)
{
    return (Arena){.out_of_memory = arena->out_of_memory};
}

/* The same for a short part, which shares the job's spare memory. It must be freed first, and stay
 * on the same thread. */
static inline Arena arena_within(Arena *arena)
{
    return (Arena){.out_of_memory = arena->out_of_memory,
                   .lender = arena->lender ? arena->lender : arena};
}

#define NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

/* A growing array. All zeros is an empty one. Growing moves the items. */
#define ARRAY(Type)      \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Moves `items`, which this function returned earlier or which is NULL, to room for `needed`.
 * The added room is not zeroed. */
void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t size);

#define RESERVE(arena, array, extra)                                                             \
    ((array)->capacity - (array)->count < (size_t)(extra)                                        \
         ? (void)((array)->items = arena_grow(arena, (array)->items, &(array)->capacity,         \
                                              (array)->count + (extra), sizeof *(array)->items)) \
         : (void)0)

/* The item must not itself push to, or count, the same array. */
#define PUSH(arena, array, ...) \
    (RESERVE(arena, array, 1), (void)((array)->items[(array)->count++] = (__VA_ARGS__)))

/* Adds the items of `more`, which is another array of the same type. */
#define APPEND(arena, array, more)                                         \
    ((more).count ? (RESERVE(arena, array, (more).count),                  \
                     memcpy((array)->items + (array)->count, (more).items, \
                            (more).count * sizeof *(array)->items),        \
                     (void)((array)->count += (more).count))               \
                  : (void)0)

#define EACH(Type, item, array) \
    for (Type *item = (array).items; item && item < (array).items + (array).count; item++)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
