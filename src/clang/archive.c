/* A record lists the files that its job read, and those of them that were drafts. It is good for as
 * long as the drafts among those files are the same. */
#include "clang/archive.h"

/* Each is the one copy of a draft, in the order of the job's files. */
typedef ARRAY(const char *) Versions;

typedef struct JobRecord {
    FileMarks marks;
    Versions versions;
    Text result;
    const struct JobRecord *earlier;
} JobRecord;

ReadingArchive *reading_archive_new(Arena *arena)
{
    ReadingArchive *archive = NEW(arena, ReadingArchive);
    archive->arena = arena;
    return archive;
}

static Text mark_key(const FileMark *mark)
{
    return (Text){(const char *)mark, sizeof *mark};
}

void archive_take_drafts(ReadingArchive *archive, const FileDrafts *drafts)
{
    Arena *arena = archive->arena;
    archive->versions = (Map){0};
    EACH (const FileDraft, draft, *drafts) {
        FileMark *mark = NEW(arena, FileMark);
        *mark = file_mark(draft->name);
        Buffer bytes = {.arena = arena};
        buffer_add(&bytes, mark_key(mark));
        buffer_add(&bytes, draft->text);
        Text version = buffer_text(&bytes);
        set_add(arena, &archive->texts, version);
        *map_slot(arena, &archive->versions, mark_key(mark)) = map_find(&archive->texts, version);
    }
}

static Versions versions_in_force(const ReadingArchive *archive, const FileMarks *marks)
{
    Versions versions = {0};
    EACH (const FileMark, mark, *marks) {
        const char *version = map_find(&archive->versions, mark_key(mark));
        if (version)
            PUSH(archive->arena, &versions, version);
    }
    return versions;
}

/* The database is read afresh each time, so a job's number alone would not do. */
static Text job_key(Arena *arena, const Job *job)
{
    uint64_t hash = 0;
    EACH (const char *const, argument, job->entry.arguments)
        hash = hash * 3 + text_hash(text_of(*argument));
    return text_of(format_text(arena, "%zu %zx %s", job->number, (size_t)hash, job->entry.file));
}

Text archive_wrap(Arena *arena, const FileMarks *marks, Text result)
{
    Buffer bytes = {.arena = arena};
    buffer_add(&bytes, (Text){(const char *)&marks->count, sizeof marks->count});
    EACH (const FileMark, mark, *marks)
        buffer_add(&bytes, mark_key(mark));
    buffer_add(&bytes, result);
    return buffer_text(&bytes);
}

Text archive_keep(ReadingArchive *archive, const Job *job, Text wrapped)
{
    Arena *arena = archive->arena;
    JobRecord *record = NEW(arena, JobRecord);
    FileMarks *marks = &record->marks;
    memcpy(&marks->count, wrapped.start, sizeof marks->count);
    wrapped = text_after(wrapped, sizeof marks->count);
    marks->items = arena_copy(arena, wrapped.start, marks->count, sizeof(FileMark));
    wrapped = text_after(wrapped, marks->count * sizeof(FileMark));
    record->result = (Text){text_copy(arena, wrapped), wrapped.length};
    record->versions = versions_in_force(archive, marks);
    void **slot = map_slot(arena, &archive->records, job_key(arena, job));
    record->earlier = *slot;
    *slot = record;
    return record->result;
}

static bool is_current(const ReadingArchive *archive, const JobRecord *record)
{
    Versions now = versions_in_force(archive, &record->marks);
    bool is_same = now.count == record->versions.count;
    for (size_t i = 0; is_same && i < now.count; i++)
        is_same = now.items[i] == record->versions.items[i];
    return is_same;
}

Text archive_recall(const ReadingArchive *archive, const Job *job)
{
    const JobRecord *record = map_find(&archive->records, job_key(archive->arena, job));
    while (record && !is_current(archive, record))
        record = record->earlier;
    return record ? record->result : (Text){0};
}
