/* SCRATCH/root stands for `/`, and the link SCRATCH/here for the working directory. Having both
 * lets a name be turned back into just what the user wrote, whether relative or absolute. */
#include "launch/mirror.h"

#include "launch/invocation.h"
#include "clang/paths.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROOT "/root"
#define HERE "/here"

/* No header is named so, and a build directory has thousands. Without its .gch, GCC reads a header
 * itself, whereas #pragma once would not know the mirror's copies from those that were compiled. */
static const char unlinked_entries[] = ". .. *.o *.d *.a *.so *.gch";

typedef struct MirroredDirectory {
    const char *real;
    bool is_searched; /* and not just on the way to one that is */
} MirroredDirectory;

const char *mirror_name(const Scratch *scratch, const char *path)
{
    return format_text(scratch->arena, "%s%s%s", scratch->path, *path == '/' ? ROOT : HERE "/",
                       path);
}

/* A line marker has its name in quotes. A depfile has not, and omits "./" and standard input. */
static void restore_relative(Buffer *restored, bool is_quoted, Text *rest)
{
    while (!is_quoted && text_strip_prefix(rest, "./"))
        continue;
    if (rest->length > 1 && rest->start[0] == '-' && strchr(" \n\"", rest->start[1])) {
        buffer_add(restored, text_of(is_quoted ? STANDARD_INPUT_NAME : ""));
        *rest = text_after(*rest, 1);
    }
}

bool mirror_restore_names(const Scratch *scratch, Text *text)
{
    Buffer restored = {.arena = scratch->arena};
    Text rest = *text;
    for (const char *at; (at = memchr(rest.start, '/', rest.length));) {
        buffer_add(&restored, text_between(rest.start, at));
        rest = text_between(at, rest.start + rest.length);
        if (!text_strip_prefix(&rest, scratch->path)) {
            buffer_add_char(&restored, '/');
            rest = text_after(rest, 1);
        } else if (!text_strip_prefix(&rest, ROOT) && text_strip_prefix(&rest, HERE "/")) {
            restore_relative(&restored, at > text->start && at[-1] == '"', &rest);
        }
    }
    buffer_add(&restored, rest);
    bool is_changed = restored.bytes.count != text->length;
    *text = buffer_text(&restored);
    return is_changed;
}

/* Of an absolute path; "/" is its own. */
static const char *parent_of(Arena *arena, const char *path)
{
    Text directory = path_directory(path);
    directory.length -= directory.length > 1;
    return text_copy(arena, directory);
}

static MirroredDirectory *make_directory(Mirror *mirror, const char *real)
{
    Arena *arena = mirror->scratch->arena;
    MirroredDirectory *directory = map_find(&mirror->made, text_of(real));
    if (directory)
        return directory;
    if (real[1])
        make_directory(mirror, parent_of(arena, real));
    const char *path = mirror_name(mirror->scratch, real);
    if (mkdir(path, S_IRWXU) != 0)
        scratch_fail(mirror->scratch, "make", path, strerror(errno));
    directory = NEW(arena, MirroredDirectory);
    directory->real = real;
    *map_slot(arena, &mirror->made, text_of(real)) = directory;
    PUSH(arena, &mirror->directories, directory);
    return directory;
}

static void make_link(Mirror *mirror, const char *target, const char *path)
{
    if (symlink(target, path) != 0 && errno != EEXIST)
        scratch_fail(mirror->scratch, "make", path, strerror(errno));
}

static const char *entry_of(Arena *arena, const char *directory, const char *name)
{
    return format_text(arena, "%s/%s", directory[1] ? directory : "", name);
}

/* The real path for an absolute one, or NULL. Each link on the way is made anew in the mirror. */
static const char *reach(Mirror *mirror, const char *path)
{
    Scratch *scratch = mirror->scratch;
    Arena *arena = scratch->arena;
    char *real = map_find(&mirror->reached, text_of(path));
    if (real || !path[1])
        return real ? real : make_directory(mirror, path)->real;
    const char *parent = reach(mirror, parent_of(arena, path));
    const char *name = path_last_part(path);
    const char *entry = parent ? entry_of(arena, parent, name) : "";
    char resolved[PATH_MAX];
    struct stat status;
    if (!realpath(entry, resolved) || stat(resolved, &status) != 0)
        return NULL;
    real = text_copy(arena, text_of(resolved));
    make_directory(mirror, S_ISDIR(status.st_mode) ? real : parent_of(arena, real));
    if (*name && !word_matches(text_of(name), ". ..") && strcmp(entry, real) != 0)
        make_link(mirror, mirror_name(scratch, real), mirror_name(scratch, entry));
    *map_slot(arena, &mirror->reached, text_of(path)) = real;
    return real;
}

static const char *reach_from_here(Mirror *mirror, const char *path)
{
    Arena *arena = mirror->scratch->arena;
    path = path_join(arena, path_resolve(arena, "."), path);
    return *path == '/' ? reach(mirror, path) : NULL;
}

bool mirror_reach(Mirror *mirror, const char *path)
{
    Arena *arena = mirror->scratch->arena;
    const char *real = reach_from_here(mirror, path);
    if (!real)
        return false;
    MirroredDirectory *directory = map_find(&mirror->made, text_of(real));
    if (!directory)
        directory = make_directory(mirror, parent_of(arena, real));
    directory->is_searched = true;
    return true;
}

void mirror_put(Mirror *mirror, const char *path, Text text)
{
    Scratch *scratch = mirror->scratch;
    if (!mirror_reach(mirror, path)) {
        scratch_fail(scratch, "find", path, strerror(errno));
        return;
    }
    const char *real = reach_from_here(mirror, path);
    if (set_add(scratch->arena, &mirror->files, text_of(real)))
        scratch_write(scratch, mirror_name(scratch, real), text, real);
}

/* Where the entry that `path` names would be, though it may not exist. */
static const char *real_entry(Mirror *mirror, const char *path)
{
    Arena *arena = mirror->scratch->arena;
    const char *directory = format_text(arena, "%.*s.", TEXT_ARGUMENTS(path_directory(path)));
    mirror_reach(mirror, directory);
    return entry_of(arena, path_resolve(arena, directory), path_last_part(path));
}

void mirror_put_standard_input(Mirror *mirror, Text text)
{
    scratch_write(mirror->scratch, mirror_name(mirror->scratch, real_entry(mirror, "-")), text,
                  NULL);
}

void mirror_let_out(Mirror *mirror, const char *path)
{
    const char *real = real_entry(mirror, path);
    make_link(mirror, real, mirror_name(mirror->scratch, real));
}

static void link_entries(Mirror *mirror, const MirroredDirectory *directory)
{
    /* A sticky directory, such as /tmp, is full of everyone's files. */
    struct stat status;
    if (!directory->is_searched && stat(directory->real, &status) == 0 && status.st_mode & S_ISVTX)
        return;
    DIR *listing = opendir(directory->real);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (word_matches(text_of(entry->d_name), unlinked_entries))
            continue;
        const char *real = entry_of(mirror->scratch->arena, directory->real, entry->d_name);
        make_link(mirror, real, mirror_name(mirror->scratch, real));
    }
    closedir(listing);
}

void mirror_finish(Mirror *mirror)
{
    Scratch *scratch = mirror->scratch;
    const char *home = reach_from_here(mirror, ".");
    if (home)
        make_link(mirror, mirror_name(scratch, home),
                  format_text(scratch->arena, "%s" HERE, scratch->path));
    EACH (MirroredDirectory *, directory, mirror->directories)
        link_entries(mirror, *directory);
}
