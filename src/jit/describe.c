/* Says what was emitted: in a listing, and by name to perf and to debuggers. A commit's start has
 * the name that it was given, and each global label in it starts a further function. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "assembler.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BYTES_PER_ROW = 16,
    SHORT_TEXT = 48
};

static void list_bytes(Jit *jit, uint64_t base, size_t from, size_t to)
{
    while (from < to) {
        jit_print(&jit->listing, "%08" PRIx64 " ", base + from);
        for (int i = 0; i < BYTES_PER_ROW && from < to; i++)
            jit_print(&jit->listing, " %02x", jit->head.start[from++]);
        jit_print(&jit->listing, "\n");
    }
}

static void list_site(JitBytes *listing, const inlay_jit_site *site)
{
    if (!site->line) {
        jit_print(listing, "; %s\n", site->file);
        return;
    }
    jit_print(listing, "; %s:%u\n", site->file, site->line);
    for (const char *line = site->what; *line;) {
        size_t length = strcspn(line, "\n");
        jit_print(listing, ";   %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

bool jit_list(Jit *jit, uint64_t base, size_t code_size)
{
    const JitNote *notes = (void *)jit->notes.data;
    size_t count = jit->notes.size / sizeof *notes;
    jit_clear(&jit->listing);
    for (size_t i = 0; i < count; i++) {
        size_t end = i + 1 < count ? (size_t)notes[i + 1].offset : code_size;
        bool continues_pool = i && !notes[i].site->line && notes[i].site == notes[i - 1].site;
        if (!continues_pool)
            list_site(&jit->listing, notes[i].site);
        list_bytes(jit, base, (size_t)notes[i].offset, end);
    }
    if (code_size < jit_pending(jit)) {
        jit_print(&jit->listing, "; veneers\n");
        list_bytes(jit, base, code_size, jit_pending(jit));
    }
    return !(jit->listing.has_failed || jit->notes.has_failed) || jit_out_of_memory(jit, NULL);
}

const char *inlay_jit_listing(const inlay_jit *j)
{
    const Jit *jit = jit_of(j);
    return jit->listing.size && !jit_has_failed(jit) ? jit->listing.data : "";
}

void inlay_jit_name(inlay_jit *j, const char *name)
{
    Jit *jit = jit_of(j);
    if (!(jit->options & (INLAY_JIT_PERF_MAP | INLAY_JIT_GDB)))
        return;
    jit_clear(&jit->name);
    jit_print(&jit->name, "%s", name);
    if (jit->name.has_failed)
        jit_out_of_memory(jit, NULL);
    /* The map has a line for each name. */
    for (size_t i = 0; i < jit->name.size; i++)
        if (jit->name.data[i] == '\n')
            jit->name.data[i] = ' ';
}

/* Anyone can write to /tmp, so the file must be a plain one of this user's. */
static bool append_to_map(const JitBytes *text)
{
    char path[SHORT_TEXT];
    snprintf(path, sizeof path, "/tmp/perf-%ld.map", (long)getpid());
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    int file = open(path, flags, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    struct stat status;
    errno = EPERM;
    bool is_sound = fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                    status.st_uid == geteuid() && status.st_nlink == 1;
    for (size_t done = 0; is_sound && done < text->size;) {
        ssize_t written = write(file, text->data + done, text->size - done);
        is_sound = written > 0;
        done += (size_t)written;
    }
    return close(file) == 0 && is_sound;
}

static bool tell_perf(Jit *jit, uint64_t base, const JitSymbol *symbols, size_t count)
{
    JitBytes text = {0};
    for (size_t i = 0; i < count; i++)
        if (symbols[i].size)
            jit_print(&text, "%" PRIx64 " %zx %s\n", base + symbols[i].offset, symbols[i].size,
                      symbols[i].name);
    if (text.has_failed)
        jit_out_of_memory(jit, NULL);
    else if (!append_to_map(&text))
        jit_system_failed(jit, "write the perf map");
    free(text.data);
    return !jit_has_failed(jit);
}

static int compare_symbols(const void *first, const void *second)
{
    const JitSymbol *a = first;
    const JitSymbol *b = second;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : strcmp(a->name, b->name);
}

/* The global labels of the pending code, in order. Returns how many there are. */
static size_t find_globals(const Jit *jit, JitSymbol *symbols)
{
    size_t count = 0;
    for (size_t i = 0; i <= jit->head.name_mask; i++) {
        const inlay_jit_named *named = &jit->head.names[i];
        int32_t offset;
        if (named->name && jit_pending_offset(jit, named->next, &offset))
            symbols[count++] = (JitSymbol){named->name, (size_t)offset, 0};
    }
    qsort(symbols, count, sizeof *symbols, compare_symbols);
    return count;
}

bool jit_announce(Jit *jit, JitCommit *commit)
{
    JitSymbol *all = malloc((jit->name_count + 1) * sizeof *all);
    if (!all)
        return jit_out_of_memory(jit, NULL);
    char unnamed[SHORT_TEXT];
    snprintf(unnamed, sizeof unnamed, "jit_%" PRIx64, commit->base);
    JitSymbol *symbols = all + 1;
    size_t count = find_globals(jit, symbols);
    if (!count || symbols->offset) {
        *--symbols = (JitSymbol){unnamed, 0, 0};
        count++;
    }
    if (jit->name.size)
        symbols->name = jit->name.data;
    /* Of the names for one place, the first has the size. */
    size_t end = commit->size;
    for (size_t i = count; i-- > 0;) {
        if (i && symbols[i - 1].offset == symbols[i].offset)
            continue;
        symbols[i].size = end - symbols[i].offset;
        end = symbols[i].offset;
    }
    bool is_told =
        (!(jit->options & INLAY_JIT_PERF_MAP) || tell_perf(jit, commit->base, symbols, count)) &&
        (!(jit->options & INLAY_JIT_GDB) || jit_tell_debugger(jit, commit, symbols, count));
    free(all);
    return is_told;
}
