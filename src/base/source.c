#include "base/source.h"

static Passage *add_passage(Sources *sources, Passage passage)
{
    size_t count = sources->passages.count;
    const Passage *last = count ? sources->passages.items[count - 1] : NULL;
    /* The end of a text is a place too, so one location is left between passages. */
    passage.start = last ? last->start + (Location)last->text.length + 1 : 1;
    if (passage.start + passage.text.length > SOURCES_SIZE_LIMIT)
        return NULL;
    Passage *added = arena_copy(sources->arena, &passage, 1, sizeof passage);
    PUSH(sources->arena, &sources->passages, added);
    return added;
}

const Passage *sources_add(Sources *sources, const char *name, Text text)
{
    return add_passage(sources, (Passage){.text = text, .name = name});
}

Derivation derivation_start(const Sources *sources)
{
    return (Derivation){.buffer = {.arena = sources->arena}};
}

static void add_piece(Derivation *derivation, Text text, Span from, bool verbatim)
{
    if (!text.length)
        return;
    Piece piece = {(uint32_t)derivation->buffer.bytes.count, from, verbatim};
    PUSH(derivation->buffer.arena, &derivation->pieces, piece);
    buffer_add(&derivation->buffer, text);
}

void derivation_copy(Derivation *derivation, Text text, Location from)
{
    add_piece(derivation, text, (Span){from, from + (Location)text.length}, true);
}

void derivation_substitute(Derivation *derivation, Text text, Span from)
{
    add_piece(derivation, text, from, false);
}

const Passage *sources_add_derived(Sources *sources, Derivation *derivation, Span use)
{
    return add_passage(sources, (Passage){.text = buffer_text(&derivation->buffer),
                                          .pieces = derivation->pieces.items,
                                          .piece_count = derivation->pieces.count,
                                          .use = use});
}

/* Sets `found` to the last index below `count` at which `key`, an expression in `found` that
 * ascends with it, is at most `value`. */
#define FIND_LAST_AT_MOST(found, count, key, value)       \
    do {                                                  \
        size_t low = 0;                                   \
        for (size_t high = (count); high - low > 1;) {    \
            (found) = low + (high - low) / 2;             \
            *((key) <= (value) ? &low : &high) = (found); \
        }                                                 \
        (found) = low;                                    \
    } while (0)

static Passage *find_passage(const Sources *sources, Location location)
{
    if (!location || !sources->passages.count)
        return NULL;
    size_t i;
    FIND_LAST_AT_MOST(i, sources->passages.count, sources->passages.items[i]->start, location);
    return sources->passages.items[i];
}

const Passage *sources_passage(const Sources *sources, Location location)
{
    return find_passage(sources, location);
}

Text sources_text(const Sources *sources, Span span)
{
    const Passage *passage = find_passage(sources, span.begin);
    if (!passage)
        return text_of("");
    Text text = text_after(passage->text, span.begin - passage->start);
    if (span.end - span.begin < text.length)
        text.length = span.end - span.begin;
    return text;
}

/* Where one byte of a derived passage was copied from. */
static Span byte_origin(const Passage *passage, Location location)
{
    if (!passage->piece_count)
        return passage->use;
    uint32_t offset = location - passage->start;
    size_t i;
    FIND_LAST_AT_MOST(i, passage->piece_count, passage->pieces[i].offset, offset);
    const Piece *piece = &passage->pieces[i];
    if (!piece->verbatim)
        return piece->from;
    Location from = piece->from.begin + (offset - piece->offset);
    return (Span){from, from + 1};
}

Span sources_spelling(const Sources *sources, Span span)
{
    for (;;) {
        const Passage *passage = find_passage(sources, span.begin);
        if (!passage || passage->name)
            return span;
        Span first = byte_origin(passage, span.begin);
        Span last = span.end > span.begin ? byte_origin(passage, span.end - 1) : first;
        bool together = last.end > first.begin &&
                        find_passage(sources, first.begin) == find_passage(sources, last.begin);
        span = together ? (Span){first.begin, last.end} : first;
    }
}

Span sources_outermost_use(const Sources *sources, Span span, const Passage *passage)
{
    for (;;) {
        const Passage *holder = find_passage(sources, span.begin);
        if (!holder || holder == passage || !holder->use.begin)
            return span;
        span = holder->use;
    }
}

static void index_lines(Arena *arena, Passage *passage)
{
    PUSH(arena, &passage->line_starts, 0);
    for (size_t i = 0; i < passage->text.length; i++)
        if (passage->text.start[i] == '\n')
            PUSH(arena, &passage->line_starts, (uint32_t)i + 1);
}

FilePlace sources_file_place(const Sources *sources, Span span, Text *line)
{
    span = sources_spelling(sources, span);
    Passage *passage = find_passage(sources, span.begin);
    if (line)
        *line = text_of("");
    if (!passage)
        return (FilePlace){0};
    if (!passage->line_starts.count)
        index_lines(sources->arena, passage);

    uint32_t offset = span.begin - passage->start;
    size_t i;
    FIND_LAST_AT_MOST(i, passage->line_starts.count, passage->line_starts.items[i], offset);
    uint32_t start = passage->line_starts.items[i];
    bool is_last = i + 1 == passage->line_starts.count;
    uint32_t end = is_last ? (uint32_t)passage->text.length : passage->line_starts.items[i + 1] - 1;
    if (end > start && passage->text.start[end - 1] == '\r')
        end--;
    if (line)
        *line = (Text){passage->text.start + start, end - start};
    uint32_t room = end > offset ? end - offset : 0;
    uint32_t length = span.end - span.begin < room ? span.end - span.begin : room;
    return (FilePlace){passage->name, (uint32_t)i + 1, offset - start + 1, length};
}
