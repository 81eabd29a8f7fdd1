#include "base/source.h"

enum {
    FIRST_FEW = 2, /* passages: a file, and its text with spliced lines joined */
    LAST_FEW = 4,
};

/* The end of a text is a place too, so one location is left between passages. */
static Location next_start(const Sources *sources)
{
    size_t count = sources->passages.count;
    if (!count)
        return sources->outer ? next_start(sources->outer) : 1;
    const Passage *last = sources->passages.items[count - 1];
    return last->start + (Location)last->text.length + 1;
}

static Passage *add_passage(Sources *sources, Passage passage)
{
    passage.start = next_start(sources);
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

/* Whether the last piece can be made longer, instead of adding another. */
static bool continues(const Derivation *derivation, Piece next)
{
    size_t count = derivation->pieces.count;
    const Piece *last = count ? &derivation->pieces.items[count - 1] : NULL;
    if (!last || last->verbatim != next.verbatim)
        return false;
    return next.verbatim ? next.from.begin - last->from.begin == next.offset - last->offset
                         : last->from.begin == next.from.begin && last->from.end == next.from.end;
}

static void add_piece(Derivation *derivation, Text text, Span from, bool verbatim)
{
    if (!text.length)
        return;
    Piece piece = {(uint32_t)derivation->buffer.bytes.count, from, verbatim};
    if (continues(derivation, piece))
        derivation->pieces.items[derivation->pieces.count - 1].from.end = from.end;
    else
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

void derivation_add_spelled(Derivation *derivation, Text text, Span from)
{
    if (from.end - from.begin == text.length)
        derivation_copy(derivation, text, from.begin);
    else
        derivation_substitute(derivation, text, from);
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

static const Sources *owner_of(const Sources *sources, Location location)
{
    while (sources->outer &&
           (!sources->passages.count || location < sources->passages.items[0]->start))
        sources = sources->outer;
    return sources;
}

static Passage *find_passage(const Sources *sources, Location location)
{
    sources = owner_of(sources, location);
    size_t count = sources->passages.count;
    Passage *const *passages = sources->passages.items;
    if (!location || !count)
        return NULL;
    /* Most are in a passage that was just made, or in the file that it came from. */
    for (size_t back = 1; back <= count && back <= LAST_FEW; back++)
        if (location >= passages[count - back]->start)
            return passages[count - back];
    size_t searched =
        count > FIRST_FEW && location < passages[FIRST_FEW]->start ? FIRST_FEW : count;
    size_t i;
    FIND_LAST_AT_MOST(i, searched, passages[i]->start, location);
    return passages[i];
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
        if (span.end - span.begin == 1) {
            span = first;
            continue;
        }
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

static Passage *index_lines(const Sources *sources, Location location)
{
    Passage *passage = find_passage(sources, location);
    if (!passage || passage->line_starts.count)
        return passage;
    Arena *arena = owner_of(sources, location)->arena;
    const char *text = passage->text.start;
    const char *end = text + passage->text.length;
    PUSH(arena, &passage->line_starts, 0);
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at)));)
        PUSH(arena, &passage->line_starts, (uint32_t)(++at - text));
    return passage;
}

Text sources_line(const Sources *sources, const Passage *passage, uint32_t number)
{
    index_lines(sources, passage->start);
    if (!number || number > passage->line_starts.count)
        return text_of("");
    const uint32_t *starts = passage->line_starts.items;
    size_t end = number < passage->line_starts.count ? starts[number] - 1 : passage->text.length;
    Text line = text_between(passage->text.start + starts[number - 1], passage->text.start + end);
    line.length -= line.length && line.start[line.length - 1] == '\r';
    return line;
}

FilePlace sources_file_place(const Sources *sources, Span span, Text *line)
{
    span = sources_spelling(sources, span);
    const Passage *passage = index_lines(sources, span.begin);
    if (line)
        *line = text_of("");
    if (!passage)
        return (FilePlace){0};

    uint32_t offset = span.begin - passage->start;
    size_t i;
    FIND_LAST_AT_MOST(i, passage->line_starts.count, passage->line_starts.items[i], offset);
    Text text = sources_line(sources, passage, (uint32_t)i + 1);
    if (line)
        *line = text;
    uint32_t before = offset - passage->line_starts.items[i];
    uint32_t room = text.length > before ? (uint32_t)text.length - before : 0;
    uint32_t length = span.end - span.begin < room ? span.end - span.begin : room;
    return (FilePlace){passage->name, (uint32_t)i + 1, before + 1, length};
}
