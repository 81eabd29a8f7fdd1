/* Labels. Those made since the last commit are a batch: consecutive numbers that index an array of
 * offsets, which the commit then keeps. Numbers are never reused, and a label that is undefined
 * takes no memory, so releasing code frees all that its labels held. A label that is defined after
 * its own batch was committed is late, and is found through a table. Local and global labels are
 * names for these. */
#include "assembler.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_LABELS = 64
};

inlay_label inlay_jit_make_label(inlay_jit *j)
{
    Jit *jit = jit_of(j);
    if (j->label_capacity == JIT_MOST_LABELS) {
        jit_fail(jit, NULL, "at most %d labels can be made for one commit", JIT_MOST_LABELS);
        return 0;
    }
    uint32_t capacity = j->label_capacity ? 2 * j->label_capacity : FIRST_LABELS;
    int32_t *places = realloc(j->places, capacity * sizeof *places);
    if (!places) {
        jit_out_of_memory(jit, NULL);
        return 0;
    }
    j->places = places;
    j->label_capacity = capacity;
    return inlay_jit_label(j);
}

bool jit_is_label(Jit *jit, inlay_label label, const inlay_jit_site *site)
{
    if (label >= jit->oldest_label && label < jit->head.first_label + jit->head.label_count)
        return true;
    return jit_fail(jit, site, "'%s' was not made by this assembler since its last reset",
                    site->what);
}

bool jit_pending_offset(const Jit *jit, inlay_label label, int32_t *offset)
{
    uint64_t index = label - jit->head.first_label;
    if (index < jit->head.label_count) {
        *offset = jit->head.places[index];
    } else {
        const JitLate *late = jit_table_find(&jit->late_by_label, label);
        *offset = late && !late->commit ? late->offset : INLAY_JIT_UNPLACED;
    }
    return *offset != INLAY_JIT_UNPLACED;
}

static const JitCommit *find_committed(const Jit *jit, inlay_label label, int32_t *offset)
{
    uint64_t index = label % JIT_MOST_LABELS;
    const JitCommit *commit = jit_table_find(&jit->commits_by_label, label - index);
    if (commit && index < commit->label_count && commit->places[index] != INLAY_JIT_UNPLACED) {
        *offset = commit->places[index];
        return commit;
    }
    const JitLate *late = jit_table_find(&jit->late_by_label, label);
    if (!late)
        return NULL;
    *offset = late->offset;
    return late->commit;
}

void inlay_jit_define_older(inlay_jit *j, int32_t offset, inlay_label label,
                            const inlay_jit_site *site)
{
    Jit *jit = jit_of(j);
    if (jit_has_failed(jit) || !jit_is_label(jit, label, site))
        return;
    int32_t other;
    if (jit_pending_offset(jit, label, &other) || find_committed(jit, label, &other)) {
        jit_fail(jit, site, "label '%s' is defined twice", site->what);
        return;
    }
    JitLate *late = jit_table_reserve(&jit->late_by_label, 1) ? malloc(sizeof *late) : NULL;
    if (!late) {
        jit_out_of_memory(jit, site);
        return;
    }
    *late = (JitLate){.next = jit->late, .label = label, .offset = offset};
    jit->late = late;
    jit_table_add(&jit->late_by_label, label, late);
}

void jit_drop_late(Jit *jit, JitLate *late)
{
    while (late) {
        JitLate *next = late->next;
        jit_table_remove(&jit->late_by_label, late->label);
        free(late);
        late = next;
    }
}

/* The name's entry, or the free one where it would go. */
static inlay_jit_named *probe(inlay_jit_named *names, size_t mask, uint64_t key)
{
    size_t i = key & mask;
    while (names[i].key && names[i].key != key)
        i = (i + 1) & mask;
    return &names[i];
}

static bool grow_names(inlay_jit *j)
{
    size_t mask = 2 * j->name_mask + 1;
    inlay_jit_named *names = calloc(mask + 1, sizeof *names);
    if (!names)
        return false;
    for (size_t i = 0; i <= j->name_mask; i++)
        if (j->names[i].key)
            *probe(names, mask, j->names[i].key) = j->names[i];
    free(j->names);
    j->names = names;
    j->name_mask = mask;
    return true;
}

inlay_jit_named *inlay_jit_find_name(inlay_jit *j, uint64_t key)
{
    Jit *jit = jit_of(j);
    inlay_jit_named *named = probe(j->names, j->name_mask, key);
    if (named->key)
        return named;
    /* A sparse table lets a template find most names with its one look. */
    if (4 * jit->name_count > j->name_mask && !grow_names(j)) {
        jit_out_of_memory(jit, NULL);
        return &jit->lost_name;
    }
    named = probe(j->names, j->name_mask, key);
    named->key = key;
    jit->name_count++;
    return named;
}

static inlay_label global_label(const inlay_jit *j, const char *name)
{
    return probe(j->names, j->name_mask, inlay_jit_key(name, strlen(name), true))->next;
}

bool inlay_jit_locate(const inlay_jit *j, inlay_label label, uint64_t *address)
{
    int32_t offset;
    const JitCommit *commit = find_committed(jit_of(j), label, &offset);
    if (commit)
        *address = commit->base + (uint64_t)offset;
    return commit != NULL;
}

bool inlay_jit_locate_global(const inlay_jit *j, const char *name, uint64_t *address)
{
    return inlay_jit_locate(j, global_label(j, name), address);
}

void *inlay_jit_address(const inlay_jit *j, inlay_label label)
{
    uint64_t address;
    if (!inlay_jit_locate(j, label, &address) || (uintptr_t)address != address)
        return NULL;
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

void *inlay_jit_global(const inlay_jit *j, const char *name)
{
    return inlay_jit_address(j, global_label(j, name));
}
