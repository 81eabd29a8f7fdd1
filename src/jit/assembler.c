/* An assembler's life, its errors, and the buffer of its pending code.
 *
 * Templates write to ordinary memory, which a commit copies. So the code's size is known before
 * its place is chosen, and nothing half made is ever executable. */
#include "assembler.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_SIZE = 16384,
    FIRST_NAMES = 64
};

_Static_assert(FIRST_SIZE > INLAY_JIT_MOST_BYTES + INLAY_JIT_SLACK +
                                INLAY_JIT_MOST_LINKS * sizeof(inlay_jit_link),
               "after an error, any template must fit in the buffer that there is");

bool jit_fail(Jit *jit, const inlay_jit_site *site, const char *format, ...)
{
    if (jit_has_failed(jit))
        return false;
    if (site) {
        /* Of a very long path, the end says most. */
        size_t length = strlen(site->file);
        size_t skip = length > JIT_ERROR_SIZE / 2 ? length - JIT_ERROR_SIZE / 2 : 0;
        snprintf(jit->error, sizeof jit->error, "%s:%u: ", site->file + skip, site->line);
    }
    size_t used = strlen(jit->error);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(jit->error + used, sizeof jit->error - used, format, arguments);
    va_end(arguments);
    return false;
}

bool jit_out_of_memory(Jit *jit, const inlay_jit_site *site)
{
    return jit_fail(jit, site, "out of memory");
}

bool jit_system_failed(Jit *jit, const char *action)
{
    if (errno == ENOMEM)
        return jit_out_of_memory(jit, NULL);
    return jit_fail(jit, NULL, "cannot %s: %s", action, strerror(errno));
}

void inlay_jit_fail(inlay_jit *j, const inlay_jit_site *site, int64_t value)
{
    jit_fail(jit_of(j), site, "%s, not %" PRId64, site->what, value);
}

const char *inlay_jit_error(const inlay_jit *j)
{
    return jit_has_failed(jit_of(j)) ? jit_of(j)->error : NULL;
}

/* For a listing, every template is made to ask for room, so that others pay nothing for it. */
static void set_limit(Jit *jit)
{
    inlay_jit *j = &jit->head;
    bool is_listing = jit->options & INLAY_JIT_LISTING;
    j->limit = is_listing ? (uintptr_t)j->start : (uintptr_t)j->links - INLAY_JIT_SLACK;
}

static void rewind_buffer(Jit *jit)
{
    jit->head.cursor = jit->head.start;
    jit->head.links = (void *)jit->end;
    set_limit(jit);
    /* What held links may now hold code, and the two types do not alias. */
    atomic_signal_fence(memory_order_seq_cst);
}

bool jit_make_room(Jit *jit, uint64_t size, const inlay_jit_site *site)
{
    inlay_jit *j = &jit->head;
    if (jit_has_failed(jit))
        return false;
    size_t code = jit_pending(jit);
    size_t links = (size_t)(jit->end - (unsigned char *)j->links);
    size_t capacity = (size_t)(jit->end - j->start);
    uint64_t needed = size + code + links + INLAY_JIT_SLACK;
    if (needed < capacity)
        return true;
    if (needed >= JIT_MOST_CODE)
        return jit_fail(jit, site, "one commit's code and links cannot pass 1 GiB");
    size_t grown = capacity;
    while (grown <= needed)
        grown *= 2;
    unsigned char *start = realloc(j->start, grown);
    if (!start)
        return jit_out_of_memory(jit, site);
    j->links = memmove(start + grown - links, start + capacity - links, links);
    j->start = start;
    j->cursor = start + code;
    jit->end = start + grown;
    set_limit(jit);
    return true;
}

unsigned char *inlay_jit_make_room(inlay_jit *j, size_t size, const inlay_jit_site *site)
{
    Jit *jit = jit_of(j);
    if (!jit_make_room(jit, size, site)) {
        rewind_buffer(jit);
    } else if (jit->options & INLAY_JIT_LISTING) {
        JitNote note = {site, (int32_t)jit_pending(jit)};
        jit_append(&jit->notes, &note, sizeof note);
    }
    return j->cursor;
}

size_t inlay_jit_pending(const inlay_jit *j)
{
    return jit_pending(jit_of(j));
}

void jit_restart(Jit *jit)
{
    rewind_buffer(jit);
    jit->alignment = 1;
    if (jit->head.label_count)
        jit->head.first_label += JIT_MOST_LABELS;
    jit->head.label_count = 0;
    if (jit->late)
        jit_drop_late(jit, jit->late);
    jit->late = NULL;
    if (jit->constants)
        jit_drop_constants(jit);
    jit_clear(&jit->name);
    jit_clear(&jit->notes);
}

void inlay_jit_discard(inlay_jit *j)
{
    jit_restart(jit_of(j));
    jit_of(j)->error[0] = '\0';
}

void inlay_jit_reset(inlay_jit *j)
{
    Jit *jit = jit_of(j);
    inlay_jit_discard(j);
    jit_release_all(jit);
    jit_clear(&jit->listing);
    jit->oldest_label = j->first_label;
    for (size_t i = 0; jit->name_count && i <= j->name_mask; i++) {
        j->names[i].last = 0;
        j->names[i].next = 0;
    }
}

inlay_jit *inlay_jit_new_with(unsigned options)
{
    Jit *jit = calloc(1, sizeof *jit);
    unsigned char *start = malloc(FIRST_SIZE);
    inlay_jit_named *names = calloc(FIRST_NAMES, sizeof *names);
    if (!jit || !start || !names) {
        free(jit);
        free(start);
        free(names);
        return NULL;
    }
    jit->head.start = start;
    jit->end = start + FIRST_SIZE;
    jit->head.names = names;
    jit->head.name_mask = FIRST_NAMES - 1;
    jit->head.first_label = JIT_MOST_LABELS;
    jit->oldest_label = JIT_MOST_LABELS;
    jit->last_constant = &jit->constants;
    jit->options = options;
    jit->heap.avoids_dual = options & INLAY_JIT_PAGE_PROTECTION;
    jit_restart(jit);
    return &jit->head;
}

inlay_jit *inlay_jit_new(void)
{
    return inlay_jit_new_with(0);
}

void inlay_jit_free(inlay_jit *j)
{
    if (!j)
        return;
    Jit *jit = jit_of(j);
    inlay_jit_reset(j);
    jit_free_heap(&jit->heap);
    free(jit->late_by_label.entries);
    free(jit->constants_by_hash.entries);
    free(jit->commits_by_label.entries);
    free(jit->commits_by_address.entries);
    free(jit->name.data);
    free(jit->notes.data);
    free(jit->listing.data);
    free(j->start);
    free(j->places);
    free(j->names);
    free(jit);
}
