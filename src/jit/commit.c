/* The three ways for pending code to go: into new executable memory, into a buffer, or over
 * committed code. Each links it where it waits, and copies it only when nothing else can fail. */
#include "assembler.h"
#include "host.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Executable code is filed under its start and under each multiple of this within it, so that
     * any address in it is a few look-ups from its commit. */
    STRIDE = 4096
};

static bool prepare(JitPlacement *placement)
{
    Jit *jit = placement->jit;
    if (jit->constants)
        inlay_jit_pool(&jit->head);
    if (jit_has_failed(jit))
        return false;
    /* A patch keeps its long jumps, so that the next one can change a distance alone. */
    if (jit->options & INLAY_JIT_SHORT_JUMPS && !jit_compact(jit, !placement->patched))
        return false;
    return jit_link_inside(placement);
}

static bool place(JitPlacement *placement, uint64_t base)
{
    Jit *jit = placement->jit;
    size_t code_size = jit_pending(jit);
    if (base & (jit->alignment - 1))
        return jit_fail(jit, NULL,
                        "the code must be aligned to %zu bytes, and 0x%" PRIx64 " is not",
                        jit->alignment, base);
    placement->base = base;
    if (placement->link_count && !jit_link_outside(placement))
        return false;
    return !(jit->options & INLAY_JIT_LISTING) || jit_list(jit, base, code_size);
}

/* Describes the pending code, and makes sure that it can be filed. */
static JitCommit *new_commit(Jit *jit, uint64_t base, JitBlock *block)
{
    const inlay_jit *j = &jit->head;
    size_t size = jit_pending(jit);
    JitCommit *commit = NULL;
    if ((!j->label_count || jit_table_reserve(&jit->commits_by_label, 1)) &&
        (!block || jit_table_reserve(&jit->commits_by_address, size / STRIDE + 2)))
        commit = malloc(sizeof *commit + j->label_count * sizeof *j->places);
    if (!commit) {
        jit_out_of_memory(jit, NULL);
        return NULL;
    }
    commit->base = base;
    commit->size = size;
    commit->block = block;
    commit->islands = NULL;
    commit->debug_entry = NULL;
    commit->first_label = j->first_label;
    commit->label_count = j->label_count;
    if (j->label_count)
        memcpy(commit->places, j->places, j->label_count * sizeof *j->places);
    return commit;
}

/* Steps through the keys of executable code, from its base. Returns false after the last. */
static bool next_key(const JitCommit *commit, uint64_t *key)
{
    *key = jit_round_up(*key + 1, STRIDE);
    return *key - commit->base < commit->size;
}

static void file_commit(Jit *jit, JitCommit *commit)
{
    commit->late = jit->late;
    jit->late = NULL;
    for (JitLate *late = commit->late; late; late = late->next)
        late->commit = commit;
    if (commit->label_count)
        jit_table_add(&jit->commits_by_label, commit->first_label, commit);
    uint64_t key = commit->base;
    for (bool has_key = commit->block; has_key; has_key = next_key(commit, &key))
        jit_table_add(&jit->commits_by_address, key, commit);
    commit->next = jit->commits;
    commit->link = &jit->commits;
    if (commit->next)
        commit->next->link = &commit->next;
    jit->commits = commit;
}

static void release(Jit *jit, JitCommit *commit)
{
    *commit->link = commit->next;
    if (commit->next)
        commit->next->link = commit->link;
    uint64_t key = commit->base;
    for (bool has_key = commit->block; has_key; has_key = next_key(commit, &key))
        jit_table_remove(&jit->commits_by_address, key);
    if (commit->label_count)
        jit_table_remove(&jit->commits_by_label, commit->first_label);
    if (commit->late)
        jit_drop_late(jit, commit->late);
    if (commit->debug_entry)
        jit_untell_debugger(commit);
    while (commit->islands) {
        JitIsland *island = commit->islands;
        commit->islands = island->next;
        jit_deallocate(&jit->heap, island->block);
        free(island);
    }
    if (commit->block)
        jit_deallocate(&jit->heap, commit->block);
    free(commit);
}

static bool commit_to_block(JitPlacement *placement, JitBlock *block, unsigned char *code)
{
    Jit *jit = placement->jit;
    if (!place(placement, (uintptr_t)code))
        return false;
    size_t size = jit_pending(jit);
    jit_trim(&jit->heap, block, (size_t)(code - block->code) + (size ? size : 1));
    JitCommit *commit = new_commit(jit, (uintptr_t)code, block);
    if (!commit)
        return false;
    if (!jit_write(&jit->heap, block, code, jit->head.start, size))
        jit_system_failed(jit, "write executable memory");
    else if (jit->options & (INLAY_JIT_PERF_MAP | INLAY_JIT_GDB))
        jit_announce(jit, commit);
    if (jit_has_failed(jit)) {
        free(commit);
        return false;
    }
    file_commit(jit, commit);
    return true;
}

static void *commit_to_heap(JitPlacement *placement)
{
    Jit *jit = placement->jit;
    size_t skew = jit->alignment > JIT_LINE ? jit->alignment : 0;
    JitBlock *block = jit_allocate(&jit->heap, skew + jit_pending(jit) + placement->veneer_space);
    if (!block) {
        jit_system_failed(jit, "map executable memory");
        return NULL;
    }
    unsigned char *code = block->code + (-(uintptr_t)block->code & (jit->alignment - 1));
    if (commit_to_block(placement, block, code))
        return code;
    jit_deallocate(&jit->heap, block);
    return NULL;
}

void *inlay_jit_commit(inlay_jit *j)
{
    JitPlacement placement = {.jit = jit_of(j)};
    void *code = prepare(&placement) ? commit_to_heap(&placement) : NULL;
    jit_restart(jit_of(j));
    return code;
}

static bool commit_to_buffer(Jit *jit, void *buffer, size_t capacity, uint64_t base)
{
    JitPlacement placement = {.jit = jit};
    if (!prepare(&placement) || !place(&placement, base))
        return false;
    size_t size = jit_pending(jit);
    if (size > capacity)
        return jit_fail(jit, NULL, "the code has %zu bytes, and the buffer only %zu", size,
                        capacity);
    if (jit->head.label_count || jit->late) {
        JitCommit *commit = new_commit(jit, base, NULL);
        if (!commit)
            return false;
        file_commit(jit, commit);
    }
    if (size)
        memcpy(buffer, jit->head.start, size);
    return true;
}

size_t inlay_jit_commit_to(inlay_jit *j, void *buffer, size_t capacity, uint64_t base)
{
    Jit *jit = jit_of(j);
    size_t size = commit_to_buffer(jit, buffer, capacity, base) ? jit_pending(jit) : 0;
    jit_restart(jit);
    return size;
}

/* The commit that holds all of these bytes, or NULL. */
static JitCommit *commit_around(const Jit *jit, uint64_t address, size_t size)
{
    uint64_t key = address - address % JIT_LINE;
    JitCommit *commit;
    while (!(commit = jit_table_find(&jit->commits_by_address, key)) && key % STRIDE)
        key -= JIT_LINE;
    bool is_inside =
        commit && size <= commit->size && address - commit->base <= commit->size - size;
    return is_inside ? commit : NULL;
}

static bool patch(Jit *jit, void *address, size_t size)
{
    JitPlacement placement = {.jit = jit, .patched = commit_around(jit, (uintptr_t)address, size)};
    if (!placement.patched)
        return jit_fail(jit, NULL, "the %zu bytes to patch at %p are not within one commit's code",
                        size, address);
    if (jit->constants)
        return jit_fail(jit, NULL, "a patch must place its constants with inlay_jit_pool");
    if (!prepare(&placement))
        return false;
    size_t used = jit_pending(jit);
    if (used > size)
        return jit_fail(jit, NULL, "the patch has %zu bytes, and room for only %zu", used, size);
    if (!jit_make_room(jit, size - used, NULL) || !place(&placement, (uintptr_t)address))
        return false;
    jit_fill(jit->head.cursor, size - used, HOST_MACHINE);
    return jit_overwrite(&jit->heap, placement.patched->block, address, jit->head.start, size) ||
           jit_system_failed(jit, "write executable memory");
}

bool inlay_jit_patch(inlay_jit *j, void *address, size_t size)
{
    bool is_done = patch(jit_of(j), address, size);
    jit_restart(jit_of(j));
    return is_done;
}

static JitCommit *commit_at(const Jit *jit, const void *code)
{
    JitCommit *commit = jit_table_find(&jit->commits_by_address, (uintptr_t)code);
    return commit && commit->base == (uintptr_t)code ? commit : NULL;
}

size_t inlay_jit_size(const inlay_jit *j, const void *code)
{
    const JitCommit *commit = commit_at(jit_of(j), code);
    return commit ? commit->size : 0;
}

void inlay_jit_release(inlay_jit *j, void *code)
{
    JitCommit *commit = commit_at(jit_of(j), code);
    if (commit)
        release(jit_of(j), commit);
    else if (code)
        jit_fail(jit_of(j), NULL, "%p is not the start of committed code", code);
}

void jit_release_all(Jit *jit)
{
    for (JitCommit *commit = jit->commits, *next; commit; commit = next) {
        next = commit->next;
        release(jit, commit);
    }
}
