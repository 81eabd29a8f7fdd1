#include "clang/unit.h"

#include <sys/stat.h>

typedef struct UnitFile {
    CXFile file;
    const char *path;
    const Passage *passage; /* NULL until a place in it is asked for */
    const PatchedFile *patched;
    bool is_judged; /* as the system's or not, which takes libclang a search */
    bool is_system;
} UnitFile;

static UnitFile *find_file(Unit *unit, CXFile file)
{
    UnitFile *found = map_find(&unit->files, (Text){(const char *)&file, sizeof file});
    if (found)
        return found;
    found = NEW(unit->arena, UnitFile);
    found->file = file;
    found->path = path_join(unit->arena, unit->job->entry.directory,
                            take_string(unit->arena, libclang.getFileName(file)));
    *map_slot(unit->arena, &unit->files, (Text){(const char *)&found->file, sizeof file}) = found;
    return found;
}

const ThinnedFile *unit_thinned_file(const Unit *unit, const char *path)
{
    struct stat status;
    if (!unit->job->thinning.files.count || stat(path, &status))
        return NULL;
    EACH (const ThinnedFile, file, unit->job->thinning.files)
        if (file->identity.inode == status.st_ino && file->identity.device == status.st_dev)
            return file;
    return NULL;
}

/* A patched file was read in the first parse, so what is kept is always the original. */
static const Passage *load_passage(const Unit *unit, const UnitFile *file)
{
    Worker *worker = unit->worker;
    Arena *arena = &worker->arena;
    const Passage *passage = map_find(&worker->passages, text_of(file->path));
    if (passage)
        return passage;
    const char *name = paths_name(&worker->paths, file->path);
    void **slot = map_slot(arena, &worker->passages, text_of(name));
    if (!*slot) {
        const ThinnedFile *thinned = unit_thinned_file(unit, file->path);
        Text contents = thinned ? thinned->original : (Text){0};
        if (!thinned)
            contents.start =
                libclang.getFileContents(unit->translation, file->file, &contents.length);
        Buffer copy = {.arena = arena};
        RESERVE(arena, &copy.bytes, contents.length + TEXT_PADDING);
        buffer_add(&copy, contents);
        *slot = (void *)sources_add(&worker->sources, name, buffer_text(&copy));
    }
    void *loaded = *slot;
    *map_slot(arena, &worker->passages, text_of(text_copy(arena, text_of(file->path)))) = loaded;
    return loaded;
}

const char *unit_keep_file(Unit *unit, CXFile handle)
{
    const UnitFile *file = find_file(unit, handle);
    load_passage(unit, file);
    return file->path;
}

/* An offset within inserted text stands for the place of the insertion. */
static unsigned original_offset(const PatchedFile *patched, unsigned offset)
{
    size_t earlier;
    COUNT_WHILE(earlier, patched->insertions.count,
                patched->insertions.items[earlier].begin <= offset);
    if (!earlier)
        return offset;
    const InsertedRange *last = &patched->insertions.items[earlier - 1];
    return last->offset + (offset < last->end ? 0 : offset - last->end);
}

static Location locate(Unit *unit, CXFile handle, unsigned offset)
{
    if (!handle)
        return 0;
    UnitFile *file = find_file(unit, handle);
    if (!file->passage) {
        if (strcmp(file->path, MACROS_FILE) == 0)
            return 0;
        file->passage = load_passage(unit, file);
        PUSH(unit->arena, &unit->located, file);
        EACH (const PatchedFile, patched, unit->patched)
            if (patched->original == file->passage)
                file->patched = patched;
    }
    if (file->patched)
        offset = original_offset(file->patched, offset);
    return file->passage && offset <= file->passage->text.length ? file->passage->start + offset
                                                                 : 0;
}

Location unit_spelled(Unit *unit, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    libclang.getSpellingLocation(location, &file, NULL, NULL, &offset);
    return locate(unit, file, offset);
}

Location unit_used(Unit *unit, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    libclang.getExpansionLocation(location, &file, NULL, NULL, &offset);
    return locate(unit, file, offset);
}

FilePlace unit_place(const Unit *unit, Span span)
{
    return sources_file_place(&unit->worker->sources, span, NULL);
}

const char *unit_system_file(Unit *unit, Span span)
{
    const Passage *passage = sources_passage(&unit->worker->sources, span.begin);
    EACH (UnitFile *, each, unit->located) {
        UnitFile *file = *each;
        if (!passage || file->passage != passage)
            continue;
        if (!file->is_judged)
            file->is_system = libclang.Location_isInSystemHeader(libclang.getLocationForOffset(
                unit->translation, file->file, span.begin - passage->start));
        file->is_judged = true;
        return file->is_system ? unit_place(unit, span).file : NULL;
    }
    return NULL;
}

bool unit_is_blanked(const Unit *unit, Location location)
{
    const Passage *passage = sources_passage(&unit->worker->sources, location);
    EACH (UnitFile *, file, unit->located) {
        const ThinnedFile *thinned =
            passage && (*file)->passage == passage ? unit_thinned_file(unit, (*file)->path) : NULL;
        if (thinned)
            return thinned->blanked[location - passage->start] == ' ';
    }
    return false;
}

bool unit_is_foreign(Unit *unit, CXSourceLocation location)
{
    CXFile file;
    libclang.getExpansionLocation(location, &file, NULL, NULL, NULL);
    Text path = text_of(file ? find_file(unit, file)->path : "");
    return unit->job->toolchain->is_gcc && text_strip_prefix(&path, libclang_resources());
}

const char *unit_only_inclusion(Unit *unit, const Passage *passage)
{
    const char *path = NULL;
    IncludedFiles files = included_files(unit->arena, unit->translation);
    EACH (const IncludedFile, included, files) {
        const UnitFile *file = find_file(unit, included->handle);
        if (file->passage == passage && path)
            return NULL;
        if (file->passage == passage)
            path = file->path;
    }
    return path;
}
