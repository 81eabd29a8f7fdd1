/* Keeps a parent and its child from changing each other's code. A region that is mapped twice is
 * shared memory, which a fork does not copy. So every writable mapping is removed just before the
 * fork, and whichever process next writes to a region first takes a copy of its own. */
#include "heap.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static int handler_error;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static JitHeap *heaps;

void jit_wait_for_heap(JitHeap *heap)
{
    while (atomic_exchange_explicit(&heap->is_busy, true, memory_order_acquire))
        sched_yield();
}

static void before_fork(void)
{
    pthread_mutex_lock(&mutex);
    for (JitHeap *heap = heaps; heap; heap = heap->next) {
        jit_enter(heap);
        for (JitRegion *region = heap->regions; region; region = region->next) {
            if (region->writable)
                munmap(region->writable, region->size);
            region->writable = NULL;
        }
    }
}

static void after_fork(void)
{
    for (JitHeap *heap = heaps; heap; heap = heap->next)
        jit_leave(heap);
    pthread_mutex_unlock(&mutex);
}

static void install_handlers(void)
{
    handler_error = pthread_atfork(before_fork, after_fork, after_fork);
}

bool jit_lock_process(void)
{
    pthread_once(&once, install_handlers);
    if (handler_error) {
        errno = handler_error;
        return false;
    }
    pthread_mutex_lock(&mutex);
    return true;
}

void jit_unlock_process(void)
{
    pthread_mutex_unlock(&mutex);
}

bool jit_enrol(JitHeap *heap)
{
    if (!jit_lock_process())
        return false;
    heap->next = heaps;
    heap->link = &heaps;
    if (heaps)
        heaps->link = &heap->next;
    heaps = heap;
    jit_unlock_process();
    return true;
}

void jit_withdraw(JitHeap *heap)
{
    pthread_mutex_lock(&mutex);
    *heap->link = heap->next;
    if (heap->next)
        heap->next->link = heap->link;
    pthread_mutex_unlock(&mutex);
}
