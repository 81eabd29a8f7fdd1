/* Which headers a file includes is known only after a parse, so the first file to include one that
 * needs rewriting is parsed twice. Any other file costs a worker one read and one search. */
#include "clang/rewriting.h"

#include "base/file.h"
#include "base/search.h"
#include "clang/msvc_scan.h"
#include "clang/muffling.h"

/* Both texts join the worker's sources, where their locations are different ones. */
static const Passage *keep(Worker *worker, const char *name, Text text, const Passage *rewritten)
{
    Buffer copy = {.arena = &worker->arena};
    buffer_add(&copy, text);
    const Passage *original = sources_add(&worker->sources, name, buffer_text(&copy));
    if (!original || !rewritten)
        return original;
    Derivation derivation = derivation_start(&worker->sources);
    buffer_add(&derivation.buffer, rewritten->text);
    Location shift = original->start - 1;
    for (size_t i = 0; i < rewritten->piece_count; i++) {
        Piece piece = rewritten->pieces[i];
        piece.from = (Span){piece.from.begin + shift, piece.from.end + shift};
        PUSH(&worker->arena, &derivation.pieces, piece);
    }
    return sources_add_derived(&worker->sources, &derivation, (Span){0});
}

/* What a worker knows of the file at some path. */
typedef struct OfferedFile {
    RewrittenFile *rewritten; /* NULL if it is plain */
    FileMark mark;            /* if the project has an archive */
} OfferedFile;

static const FileDraft *find_draft(const Worker *worker, const char *path)
{
    const Map *drafts = &worker->drafts;
    return drafts->count ? map_find(drafts, text_of(paths_name(&worker->paths, path))) : NULL;
}

/* `text` has no start unless the file has been read already. */
static RewrittenFile *rewrite(Worker *worker, const char *path, Text text)
{
    const Rewriter *rewriter = &worker->project->rewriter;
    const FileDraft *draft = find_draft(worker, path);
    text = draft ? draft->text : text;
    if (!draft && !text.start && file_read(&worker->scratch, path, SOURCES_SIZE_LIMIT, &text))
        return NULL;
    worker->may_meet_targets |= may_set_target(text);
    const Passage *passage =
        rewriter->rewrite ? rewriter->rewrite(rewriter->context, &worker->scratch, path, text)
                          : NULL;
    Text masked = msvc_scan(&worker->scratch, passage ? passage->text : text).masked;
    if (!passage && !masked.start && !draft)
        return NULL;
    const char *name = paths_name(&worker->paths, path);
    EACH (RewrittenFile *, file, worker->rewritten)
        if (strcmp((*file)->name, name) == 0)
            return *file;
    RewrittenFile *file = NEW(&worker->arena, RewrittenFile);
    *file = (RewrittenFile){path, name, .passage = keep(worker, name, text, passage)};
    if (!file->passage)
        return NULL;
    file->is_reported = !passage;
    if (masked.start)
        file->masked = (Text){text_copy(&worker->arena, masked), masked.length};
    *map_slot(&worker->arena, &worker->passages, text_of(name)) = (void *)file->passage;
    PUSH(&worker->arena, &worker->rewritten, file);
    return file;
}

static RewrittenFile *offer(Worker *worker, const char *path, Text text)
{
    OfferedFile *file = map_find(&worker->offered, text_of(path));
    if (!file) {
        path = text_copy(&worker->arena, text_of(path));
        file = NEW(&worker->arena, OfferedFile);
        file->rewritten = rewrite(worker, path, text);
        if (worker->project->archive)
            file->mark = file_mark(paths_name(&worker->paths, path));
        *map_slot(&worker->arena, &worker->offered, text_of(path)) = file;
        arena_reset(&worker->scratch);
    }
    if (worker->project->archive)
        PUSH(&worker->job_arena, &worker->read, file->mark);
    return file->rewritten;
}

void note_reading(Worker *worker, const Job *job, const char *path)
{
    if (worker->project->archive)
        offer(worker, path_join(&worker->job_arena, job->entry.directory, path), (Text){0});
}

bool rewrite_file(Worker *worker, const char *path, bool is_header)
{
    RewrittenFile *file = offer(worker, path, (Text){0});
    if (!file)
        return false;
    if (!is_header)
        worker->rewritten_main = file;
    bool is_new = is_header && !file->is_header;
    file->is_header |= is_header;
    return is_new;
}

const RewrittenFile *rewrite_text(Worker *worker, const char *path, Text text, bool is_header)
{
    const RewrittenFile *file = offer(worker, path, text);
    rewrite_file(worker, path, is_header);
    return file;
}

bool rewrite_inclusions(Worker *worker, const Job *job, CXTranslationUnit translation)
{
    Arena *arena = &worker->job_arena;
    bool has_new = false;
    IncludedFiles files = included_files(arena, translation);
    EACH (const IncludedFile, file, files) {
        const char *name = take_string(arena, libclang.getFileName(file->handle));
        if (file->is_header)
            has_new |= rewrite_file(worker, path_join(arena, job->entry.directory, name), true);
    }
    return has_new;
}

bool is_rewritten_at(const Worker *worker, Location location)
{
    const Passage *passage = sources_passage(&worker->sources, location);
    if (!passage || !passage->piece_count)
        return false;
    size_t count;
    COUNT_WHILE(count, passage->piece_count,
                passage->pieces[count].offset <= location - passage->start);
    return !passage->pieces[count - 1].verbatim;
}
