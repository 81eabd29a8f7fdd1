/* Finds headers where Clang would, and keeps what it learns of the file system for the next unit.
 */
#include "clang/skim/unit.h"

#include "base/file.h"
#include "clang/rewriting.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
    DEPTH_LIMIT = 190,    /* Clang's is a little more */
    SIZE_LIMIT = 1 << 26, /* of a file, whose tokens may take sixteen times as much */
    INCLUSION_LIMIT = 1 << 20,
};

/* Clang's driver adds the directories in these. */
static const char *const search_variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};

/* Hard links are one file to libclang and two in a report, so the skim knows only the first. */
static SkimFile *identify(Skim *skim, const char *path, const struct stat *status)
{
    Arena *arena = &skim->worker->arena;
    skim_require(skim, S_ISDIR(status->st_mode) || S_ISREG(status->st_mode));
    SkimFile *file = NEW(arena, SkimFile);
    *file = (SkimFile){{status->st_dev, status->st_ino}, .is_directory = S_ISDIR(status->st_mode)};
    if (!file->is_directory && status->st_nlink > 1)
        file->real_path = path_resolve(arena, path);
    Text key = {(const char *)&file->identity, sizeof file->identity};
    void **slot = map_slot(arena, &skim->skimmer->files, key);
    SkimFile *known = *slot = *slot ? *slot : file;
    skim_require(skim, !file->real_path ||
                           (known->real_path && strcmp(file->real_path, known->real_path) == 0));
    return known;
}

/* NULL if there is nothing at the absolute path. */
static SkimFile *file_at(Skim *skim, Text path)
{
    static SkimFile absent;
    Arena *arena = &skim->worker->arena;
    Map *files = &skim->skimmer->files;
    SkimFile *file = map_find(files, path);
    if (!file) {
        struct stat status;
        path.start = text_copy(arena, path);
        file = stat(path.start, &status) == 0 ? identify(skim, path.start, &status) : &absent;
        *map_slot(arena, files, path) = file;
    }
    return file == &absent ? NULL : file;
}

static const char *absolute(const Skim *skim, const char *path)
{
    return path_join(skim->arena, skim->job->entry.directory, path);
}

/* Each flag has its value joined to it. */
static void gather_flags(Skim *skim, const Words *words)
{
    static const char *const names[] = {"-D",      "-U",         "-I",      "-isystem",
                                        "-iquote", "-idirafter", "-include"};
    EACH (const char *const, word, *words) {
        Text rest = text_of(*word);
        if (word_matches(rest, "-nostdinc --gcc-toolchain=*"))
            continue;
        text_strip_prefix(&rest, "-Xclang=");
        size_t i = 0;
        while (!text_strip_prefix(&rest, names[i]))
            skim_require(skim, ++i < COUNT_OF(names));
        PUSH(skim->arena, &skim->flags, (PreprocessorFlag){names[i], rest.start});
    }
}

/* Of two alike, the first stays, unless only the second is the system's. */
static void add_directory(Skim *skim, SearchDirectory directory)
{
    for (size_t i = skim->first_angled; i < skim->directories.count; i++) {
        SearchDirectory *earlier = &skim->directories.items[i];
        if (earlier->file != directory.file)
            continue;
        if (earlier->is_system || !directory.is_system)
            return;
        memmove(earlier, earlier + 1, (--skim->directories.count - i) * sizeof *earlier);
        break;
    }
    PUSH(skim->arena, &skim->directories, directory);
}

static void add_directories(Skim *skim, const char *name, bool is_system)
{
    EACH (const PreprocessorFlag, flag, skim->flags) {
        if (strcmp(flag->name, name) != 0)
            continue;
        skim_require(skim, *flag->value && !strchr("=$", *flag->value));
        const SkimFile *file = file_at(skim, text_of(absolute(skim, flag->value)));
        if (!file)
            continue;
        skim_require(skim, file->is_directory);
        add_directory(skim, (SearchDirectory){flag->value, file, is_system});
    }
}

void skim_set_search_path(Skim *skim)
{
    for (size_t i = 0; i < COUNT_OF(search_variables); i++) {
        const char *value = getenv(search_variables[i]);
        skim_require(skim, !value || !*value);
    }
    gather_flags(skim, &skim->job->command.preprocessor);
    gather_flags(skim, &skim->job->toolchain->headers);
    add_directories(skim, "-iquote", false);
    skim->first_angled = skim->directories.count;
    add_directories(skim, "-I", false);
    add_directories(skim, "-isystem", true);
    add_directories(skim, "-idirafter", true);
    EACH (const Overlay, overlay, skim->job->toolchain->overlays)
        PUSH(skim->arena, &skim->overlaid, file_at(skim, text_of(overlay->path)));
}

SkimText *skim_made_up(Skim *skim, const char *text)
{
    Arena *arena = &skim->worker->arena;
    Skimmer *skimmer = skim->skimmer;
    Text key = text_of(text);
    void **slot = map_slot(arena, &skimmer->made_up, key);
    if (!*slot)
        *slot = skim_text(arena, skim->macros.lexicon, key, (uint32_t)text_hash(key));
    return *slot;
}

/* Sets the file and the path if the header is in that directory, which may be empty. */
static bool look_in(Skim *skim, Text directory, Text name, SkimInclusion *found)
{
    Buffer *path = &skim->skimmer->path;
    if (*(directory.length ? directory : name).start != '/') {
        buffer_add(path, text_of(skim->job->entry.directory));
        buffer_add_char(path, '/');
    }
    size_t spelled = path->bytes.count;
    buffer_add(path, directory);
    if (directory.length && directory.start[directory.length - 1] != '/')
        buffer_add_char(path, '/');
    buffer_add(path, name);
    Text whole = {path->bytes.items, path->bytes.count};
    path->bytes.count = 0;

    found->file = file_at(skim, whole);
    if (found->file && found->file->is_directory)
        found->file = NULL;
    for (size_t i = 0; i < skim->overlaid.count; i++) {
        const Overlay *overlay = &skim->job->toolchain->overlays.items[i];
        const SkimFile *overlaid = skim->overlaid.items[i];
        if (overlaid ? overlaid == found->file : text_is(whole, overlay->path)) {
            found->text = skim_made_up(skim, overlay->text);
            found->file = NEW(skim->arena, SkimFile);
        }
    }
    if (found->file)
        found->path = text_copy(skim->arena, text_after(whole, spelled));
    return found->file != NULL;
}

/* From after the `<`. Only what a macro has given is expanded again. */
static Text take_angled_name(Skim *skim)
{
    bool is_written = !skim->macros.run->macro;
    Buffer name = {.arena = skim->arena};
    for (;;) {
        AtomToken token = is_written ? macros_take(&skim->macros) : macros_next(&skim->macros);
        skim_require(skim, token.atom->role > ATOM_STRANGE &&
                               !(token.flags & (TOKEN_SPACED | TOKEN_VAGUE)));
        if (text_is(token.atom->text, ">"))
            return (Text){name.bytes.items, name.bytes.count};
        buffer_add(&name, token.atom->text);
    }
}

SkimInclusion skim_find_header(Skim *skim, bool is_next)
{
    const SkimInclusion *includer = skim->inclusion;
    AtomToken first = macros_next(&skim->macros);
    Text name = first.atom->text;
    bool is_angled = text_is(name, "<");
    skim_require(skim, is_angled || (first.atom->role == ATOM_STRING && *name.start == '"' &&
                                     !(first.flags & TOKEN_VAGUE)));
    name = is_angled ? take_angled_name(skim) : (Text){name.start + 1, name.length - 2};
    skim_require(skim, name.length && !memchr(name.start, '\\', name.length));

    SkimInclusion found = {.flags = includer->flags};
    size_t next = is_next ? includer->next_directory : 0;
    if (*name.start == '/') {
        skim_require(skim, !next);
        look_in(skim, text_of(""), name, &found);
        return found;
    }
    if (!next && !is_angled && look_in(skim, path_directory(includer->path), name, &found))
        return found;
    for (next = next || !is_angled ? next : skim->first_angled; next < skim->directories.count;) {
        const SearchDirectory *directory = &skim->directories.items[next++];
        if (!look_in(skim, text_of(directory->path), name, &found))
            continue;
        found.next_directory = next;
        found.flags |= directory->is_system ? SKIM_SYSTEM : 0;
        break;
    }
    return found;
}

SkimInclusion skim_find_main_file(Skim *skim)
{
    SkimInclusion found = {0};
    skim_require(skim, look_in(skim, text_of(""), text_of(skim->job->entry.file), &found));
    return found;
}

static uint64_t hash_of(const SkimFile *file)
{
    return text_hash(file->real_path
                         ? text_of(file->real_path)
                         : (Text){(const char *)&file->identity, sizeof file->identity});
}

/* A source file is seldom read twice, so it is not kept. */
static void read_file(Skim *skim, const SkimInclusion *inclusion)
{
    SkimFile *file = inclusion->file;
    bool is_header = inclusion->outer != NULL;
    Arena *arena = is_header ? &skim->worker->arena : skim->arena;
    const char *path = absolute(skim, inclusion->path);
    Text text;
    skim_require(skim, !file_read(arena, path, SIZE_LIMIT, &text));
    uint32_t origin = (uint32_t)hash_of(file);
    file->text = skim_text(arena, skim->macros.lexicon, text, origin);
    if (!is_header)
        skim->skimmer->main_file = file;
    const RewrittenFile *rewritten = rewrite_text(skim->worker, path, text, is_header);
    file->is_masked = rewritten != NULL;
    file->text->doubts |= rewritten && rewritten->passage->piece_count ? DOUBT_ALWAYS : 0;
}

void skim_enter(Skim *skim, SkimInclusion inclusion)
{
    SkimFile *file = inclusion.file;
    if (file->unit != skim->skimmer->unit) {
        file->unit = skim->skimmer->unit;
        file->in_unit = (SkimFileUse){0};
    }
    if (file->in_unit.is_once)
        return;
    inclusion.outer = skim->inclusion;
    inclusion.depth = inclusion.outer ? inclusion.outer->depth + 1 : 0;
    if (!inclusion.text && !file->text)
        read_file(skim, &inclusion);
    else if (!inclusion.text && !file->in_unit.reading_count)
        note_reading(skim->worker, skim->job, inclusion.path);
    const SkimText *text = inclusion.text = inclusion.text ? inclusion.text : file->text;
    skim_require(skim, inclusion.depth < DEPTH_LIMIT && !(text->doubts & skim->doubts) &&
                           ++skim->barrier_count < INCLUSION_LIMIT);
    inclusion.next = text->tokens.items;
    inclusion.line = 1;
    skim->inclusion = arena_copy(skim->arena, &inclusion, 1, sizeof inclusion);
}
