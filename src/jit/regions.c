/* Maps executable memory and writes to it.
 *
 * A dual region is an anonymous file that is mapped twice, once to run and once to write, so that
 * writing takes no system call. Where that is forbidden, each block has whole pages, which are
 * writable only before anything runs in them; a patch swaps in a changed copy of its pages. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "heap.h"
#include "host.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/membarrier.h>
#include <sys/syscall.h>
#endif

enum {
    REGION_SIZE = sizeof(void *) == 8 ? 32 << 20 : 2 << 20, /* only what is written costs memory */
    NEAR_SLOTS = 32,
    RUNNABLE = PROT_READ | PROT_EXEC,
    WRITABLE = PROT_READ | PROT_WRITE,
    PRIVATE = MAP_PRIVATE | MAP_ANONYMOUS
};

/* The most that one store can change. */
#if ATOMIC_LLONG_LOCK_FREE == 2 || defined(__i386__)
typedef uint64_t Word __attribute__((aligned(8)));
#else
typedef uint32_t Word;
#endif

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static unsigned char *map(void *address, size_t size, int protection, int flags, int file)
{
    void *start = mmap(address, size, protection, flags, file, 0);
    return start == MAP_FAILED ? NULL : start;
}

static void flush(unsigned char *code, size_t size)
{
    __builtin___clear_cache((char *)code, (char *)code + size);
}

/* Reserves addresses, if it can within a gigabyte and a half of the program, whose functions and
 * variables a 32-bit distance then reaches. */
static unsigned char *reserve(size_t size)
{
    uintptr_t program = (uintptr_t)&reserve & -(uintptr_t)page_size();
    for (uintptr_t slot = 0; sizeof(void *) == 8 && slot < NEAR_SLOTS; slot++) {
        uintptr_t distance = (NEAR_SLOTS / 2 + slot) * REGION_SIZE;
        uintptr_t wanted = program > UINT32_MAX / 2 ? program - distance : program + distance;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        unsigned char *start = map((void *)wanted, size, PROT_NONE, PRIVATE, -1);
        if (!start || (uintptr_t)start == wanted)
            return start;
        munmap(start, size);
    }
    return map(NULL, size, PROT_NONE, PRIVATE, -1);
}

static int create_file(size_t size)
{
#ifdef MFD_CLOEXEC
    /* To pass the limit would raise a signal. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < size) {
        errno = EFBIG;
        return -1;
    }
    int file = memfd_create("inlay-jit", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)size) == 0)
        return file;
    close(file);
#else
    (void)size;
    errno = ENOSYS;
#endif
    return -1;
}

/* Puts a new file behind a region, with the same contents. Its code can run all the while. */
static bool map_twice(JitRegion *region)
{
    int file = create_file(region->size);
    if (file < 0)
        return false;
    unsigned char *writable = map(NULL, region->size, WRITABLE, MAP_SHARED, file);
    if (writable) {
        memcpy(writable, region->code, region->used);
        flush(writable, region->used);
        if (map(region->code, region->size, RUNNABLE, MAP_SHARED | MAP_FIXED, file))
            region->writable = writable;
        else
            munmap(writable, region->size);
    }
    close(file);
    return region->writable != NULL;
}

/* Some emulators go on running code that was changed through another mapping. */
static bool sees_changes(const JitRegion *region)
{
#ifdef HOST_RETURN
    /* Not at the very start: a sanitizer may read what comes before a function. */
    unsigned char *code = region->code + JIT_LINE;
    int (*function)(void);
    memcpy(&function, &code, sizeof function);
    for (int value = 1; value <= 2; value++) {
        uint64_t bytes = HOST_RETURN(value);
        memcpy(region->writable + JIT_LINE, &bytes, sizeof bytes);
        flush(code, sizeof bytes);
        if (function() != value)
            return false;
    }
#else
    (void)region;
#endif
    return true;
}

static void unmap(JitRegion *region)
{
    if (region->writable)
        munmap(region->writable, region->size);
    if (region->code)
        munmap(region->code, region->size);
    region->writable = NULL;
    region->code = NULL;
}

static bool map_region(JitHeap *heap, JitRegion *region, size_t size)
{
    *region = (JitRegion){.code = reserve(size), .size = size, .granule = page_size()};
    if (!region->code || heap->avoids_dual)
        return region->code != NULL;
    if (map_twice(region) && sees_changes(region)) {
        region->is_dual = true;
        region->granule = JIT_LINE;
        return true;
    }
    unmap(region);
    region->code = reserve(size);
    return region->code != NULL;
}

JitRegion *jit_map_region(JitHeap *heap, size_t least)
{
    if (!heap->link && !jit_enrol(heap))
        return NULL;
    JitRegion *region = malloc(sizeof *region);
    if (!region)
        return NULL;
    least = (size_t)jit_round_up(least, page_size());
    jit_enter(heap);
    if ((least < REGION_SIZE && map_region(heap, region, REGION_SIZE)) ||
        map_region(heap, region, least)) {
        region->next = heap->regions;
        heap->regions = region;
        jit_leave(heap);
        return region;
    }
    jit_leave(heap);
    free(region);
    return NULL;
}

void jit_unmap_regions(JitHeap *heap)
{
    if (!heap->link)
        return;
    jit_enter(heap);
    JitRegion *regions = heap->regions;
    for (JitRegion *region = regions; region; region = region->next)
        unmap(region);
    heap->regions = NULL;
    jit_leave(heap);
    jit_withdraw(heap);
    while (regions) {
        JitRegion *next = regions->next;
        free(regions);
        regions = next;
    }
}

static void store_words(void *destination, const void *source, size_t size)
{
    const unsigned char *bytes = source;
    size_t skip = (uintptr_t)destination % sizeof(Word);
    Word *word = (void *)((unsigned char *)destination - skip);
    for (; size; word++, skip = 0) {
        size_t count = size < sizeof *word - skip ? size : sizeof *word - skip;
        Word value = *word;
        memcpy((unsigned char *)&value + skip, bytes, count);
        if (value != *word)
            __atomic_store_n(word, value, __ATOMIC_RELEASE);
        bytes += count;
        size -= count;
    }
}

static inline bool write_dual(JitHeap *heap, JitRegion *region, unsigned char *code,
                              const void *bytes, size_t size, bool is_running)
{
    size_t offset = (size_t)(code - region->code);
    jit_enter(heap);
    bool is_writable = region->writable || map_twice(region);
    if (is_writable) {
        if (is_running)
            store_words(region->writable + offset, bytes, size);
        else
            memcpy(region->writable + offset, bytes, size);
        if (region->used < offset + size)
            region->used = offset + size;
        flush(code, size);
    }
    jit_leave(heap);
    return is_writable;
}

bool jit_write(JitHeap *heap, const JitBlock *block, unsigned char *code, const void *bytes,
               size_t size)
{
    if (block->region->is_dual)
        return write_dual(heap, block->region, code, bytes, size, false);
    if (mprotect(block->code, block->size, WRITABLE) != 0)
        return false;
    memcpy(code, bytes, size);
    flush(code, size);
    return mprotect(block->code, block->size, RUNNABLE) == 0;
}

static bool swap_pages(size_t page, unsigned char *code, const void *bytes, size_t size)
{
#ifdef MREMAP_FIXED
    size_t skip = (uintptr_t)code % page;
    size_t length = (size_t)jit_round_up(skip + size, page);
    unsigned char *copy = map(NULL, length, WRITABLE, PRIVATE, -1);
    if (!copy)
        return false;
    memcpy(copy, code - skip, length);
    memcpy(copy + skip, bytes, size);
    flush(copy, length);
    if (mprotect(copy, length, RUNNABLE) != 0 ||
        mremap(copy, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, code - skip) == MAP_FAILED) {
        munmap(copy, length);
        return false;
    }
    flush(code, size);
    return true;
#else
    (void)page, (void)code, (void)bytes, (void)size;
    errno = ENOSYS;
    return false;
#endif
}

bool jit_overwrite(JitHeap *heap, const JitBlock *block, unsigned char *code, const void *bytes,
                   size_t size)
{
    if (block->region->is_dual)
        return write_dual(heap, block->region, code, bytes, size, true);
    return !size || swap_pages(block->region->granule, code, bytes, size);
}

bool inlay_jit_synchronize(void)
{
#ifdef __linux__
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0) == 0 &&
           syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0) == 0;
#else
    return false;
#endif
}
