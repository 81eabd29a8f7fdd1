#include "write/lines.h"

#include "base/file.h"

Text line_at(Lines *lines, FilePlace place)
{
    Arena *arena = lines->sources.arena;
    if (!place.file || !place.line)
        return text_of("");
    void **slot = map_slot(arena, &lines->by_file, text_of(place.file));
    Text text;
    if (!*slot && !file_read(arena, place.file, SOURCES_SIZE_LIMIT, &text))
        *slot = (void *)sources_add(&lines->sources, place.file, text);
    return *slot ? sources_line(&lines->sources, *slot, place.line) : text_of("");
}
