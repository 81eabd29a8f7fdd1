#include "write/report/lines.h"

#include "base/file.h"

static const Passage *passage_of(Lines *lines, const char *file)
{
    Arena *arena = lines->sources.arena;
    void **slot = map_slot(arena, &lines->by_file, text_of(file));
    Text text;
    if (!*slot && !file_read(arena, file, SOURCES_SIZE_LIMIT, &text))
        *slot = (void *)sources_add(&lines->sources, file, text);
    return *slot;
}

Text line_at(Lines *lines, FilePlace place)
{
    const Passage *passage = place.file && place.line ? passage_of(lines, place.file) : NULL;
    return passage ? sources_line(&lines->sources, passage, place.line) : text_of("");
}

FilePlace place_at_offset(Lines *lines, const char *file, size_t offset)
{
    const Passage *passage = passage_of(lines, file);
    if (!passage || offset > passage->text.length)
        return (FilePlace){.file = file};
    Location location = passage->start + (Location)offset;
    return sources_file_place(&lines->sources, (Span){location, location}, NULL);
}
