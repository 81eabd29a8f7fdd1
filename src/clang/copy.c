/* Walks the #include directives and the statements in the order in which the preprocessor met
 * them. A header is written out if the next of those is in it. A statement's replacement goes
 * where its first token was, and all that lay between its tokens stays, so lines keep their
 * numbers and an #if within a statement keeps its #endif. */
#include "clang/occurrence.h"

#include "base/c_string.h"

#include <stdlib.h>

typedef struct Inclusion {
    CXSourceLocation start;
    Span span;
    const Passage *header;
    const char *path;
} Inclusion;

typedef struct Copier {
    Unit *unit;
    Arena *arena;
    Sources *sources;
    const Occurrences *occurrences;
    size_t next_occurrence;
    ARRAY(Inclusion) inclusions; /* those in files that change */
    size_t next_inclusion;
    Map changing; /* by name */
    Map written;
    Buffer text; /* since the last part */
    Copy copy;
} Copier;

static const Passage *passage_at(const Copier *copier, Location location)
{
    return sources_passage(copier->sources, location);
}

static Text passage_key(const Passage *passage)
{
    return (Text){(const char *)&passage->start, sizeof passage->start};
}

static bool is_changing(const Copier *copier, const Passage *passage)
{
    return passage && (passage->piece_count || map_find(&copier->changing, passage_key(passage)));
}

static Inclusion read_inclusion(const Copier *copier, CXCursor directive)
{
    Unit *unit = copier->unit;
    CXSourceRange extent = libclang.getCursorExtent(directive);
    CXFile file = libclang.getIncludedFile(directive);
    Inclusion inclusion = {.start = libclang.getRangeStart(extent)};
    inclusion.span =
        (Span){unit_used(unit, inclusion.start), unit_used(unit, libclang.getRangeEnd(extent))};
    if (!file || !inclusion.span.begin)
        return inclusion;
    inclusion.header = passage_at(
        copier, unit_used(unit, libclang.getLocationForOffset(unit->translation, file, 0)));
    inclusion.path = path_join(copier->arena, unit->job->entry.directory,
                               take_string(copier->arena, libclang.getFileName(file)));
    return inclusion;
}

/* A file changes if it has a statement, or includes one that changes. */
static void find_changes(Copier *copier, const Passage *main)
{
    Arena *arena = copier->arena;
    set_add(arena, &copier->changing, passage_key(main));
    EACH (const Occurrence, occurrence, *copier->occurrences)
        if (occurrence->spelled)
            set_add(arena, &copier->changing,
                    passage_key(passage_at(copier, occurrence->site->span.begin)));
    ARRAY(Inclusion) all = {0};
    EACH (const CXCursor, directive, copier->unit->inclusions) {
        Inclusion inclusion = read_inclusion(copier, *directive);
        if (inclusion.header)
            PUSH(arena, &all, inclusion);
    }
    for (bool grows = true; grows;) {
        grows = false;
        EACH (const Inclusion, inclusion, all)
            if (is_changing(copier, inclusion->header))
                grows |= set_add(arena, &copier->changing,
                                 passage_key(passage_at(copier, inclusion->span.begin)));
    }
    EACH (const Inclusion, inclusion, all)
        if (is_changing(copier, passage_at(copier, inclusion->span.begin)))
            PUSH(arena, &copier->inclusions, *inclusion);
}

static const Occurrence *peek_occurrence(Copier *copier)
{
    for (; copier->next_occurrence < copier->occurrences->count; copier->next_occurrence++)
        if (copier->occurrences->items[copier->next_occurrence].spelled)
            return &copier->occurrences->items[copier->next_occurrence];
    return NULL;
}

/* NULL unless a directive comes before the next statement. */
static const Inclusion *peek_inclusion(Copier *copier)
{
    if (copier->next_inclusion == copier->inclusions.count)
        return NULL;
    const Inclusion *inclusion = &copier->inclusions.items[copier->next_inclusion];
    const Occurrence *occurrence = peek_occurrence(copier);
    return occurrence && libclang.isBeforeInTranslationUnit(occurrence->start, inclusion->start)
               ? NULL
               : inclusion;
}

static Span occurrence_span(const Occurrence *occurrence)
{
    return occurrence->body.begin ? occurrence->body : occurrence->site->span;
}

/* Of the next directive or statement; none at the end. */
static Span peek_span(Copier *copier)
{
    const Inclusion *inclusion = peek_inclusion(copier);
    const Occurrence *occurrence = peek_occurrence(copier);
    return inclusion ? inclusion->span : occurrence ? occurrence_span(occurrence) : (Span){0};
}

static const char *copied(const Copier *copier, Span span)
{
    return text_copy(copier->arena, sources_text(copier->sources, span));
}

static void end_text(Copier *copier)
{
    PUSH(copier->arena, &copier->copy.parts,
         (CopyPart){.original = buffer_text(&copier->text).start});
    copier->text = (Buffer){.arena = copier->arena};
}

/* What lies between a site's tokens, where that spans lines. */
static void add_gaps(const Copier *copier, const Site *site, Buffer *text)
{
    for (size_t i = 1; i < site->consumed.count; i++) {
        Span span = {site->consumed.items[i - 1].end, site->consumed.items[i].begin};
        Text gap = sources_text(copier->sources, span);
        while (gap.length && strchr(" \t", gap.start[gap.length - 1]))
            gap.length--;
        if (memchr(gap.start, '\n', gap.length))
            buffer_add(text, gap);
    }
}

/* A name that was not expanded within its own macro must not be expanded in the copy either. */
static void add_shields(const Site *site, bool opens, Buffer *text)
{
    EACH (const CToken, token, site->tokens) {
        if (token->is_painted && opens)
            buffer_format(text, "\n#pragma push_macro(\"%.*s\")\n#undef %.*s\n",
                          TEXT_ARGUMENTS(token->text), TEXT_ARGUMENTS(token->text));
        else if (token->is_painted)
            buffer_format(text, "\n#pragma pop_macro(\"%.*s\")\n", TEXT_ARGUMENTS(token->text));
    }
}

static void add_site(Copier *copier, const Site *site, CopyPart *part)
{
    Arena *arena = copier->arena;
    Buffer text = {.arena = arena};
    size_t done = 0;
    add_shields(site, true, &text);
    size_t first = copier->next_occurrence;
    for (const Occurrence *next; (next = peek_occurrence(copier)) && next->site == site;)
        copier->next_occurrence++;
    EACH (const SpelledAsm, spelled, site->statements) {
        CopySlot slot = {0};
        for (size_t i = first; i < copier->next_occurrence; i++)
            if (copier->occurrences->items[i].spelled == spelled)
                PUSH(arena, &slot.serials, copier->occurrences->items[i].serial);
        /* One inside another's operand stays as it is. */
        if (!slot.serials.count || spelled->tokens.begin < done)
            continue;
        buffer_add(&text,
                   text_of(site_text(arena, site, (TokenRange){done, spelled->tokens.begin})));
        if (spelled->tokens.begin)
            buffer_add_char(&text, ' ');
        slot.before = buffer_text(&text).start;
        slot.spelled = site_text(arena, site, spelled->tokens);
        PUSH(arena, &part->slots, slot);
        text = (Buffer){.arena = arena};
        done = spelled->tokens.end;
    }
    buffer_add(&text, text_of(site_text(arena, site, (TokenRange){done, site->tokens.count})));
    add_shields(site, false, &text);
    add_gaps(copier, site, &text);
    part->after = buffer_text(&text).start;
}

static void add_body(Copier *copier, Span body, CopyPart *part)
{
    CopySlot slot = {"", .spelled = part->original};
    for (const Occurrence *next; (next = peek_occurrence(copier)) && next->body.begin == body.begin;
         copier->next_occurrence++)
        PUSH(copier->arena, &slot.serials, next->serial);
    PUSH(copier->arena, &part->slots, slot);
    Buffer lines = {.arena = copier->arena};
    for (const char *at = part->original; (at = strchr(at, '\n')); at++)
        buffer_add_char(&lines, '\n');
    part->after = buffer_text(&lines).start;
}

static void add_occurrences(Copier *copier)
{
    const Occurrence *occurrence = peek_occurrence(copier);
    CopyPart part = {.original = copied(copier, occurrence_span(occurrence))};
    end_text(copier);
    if (occurrence->body.begin)
        add_body(copier, occurrence->body, &part);
    else
        add_site(copier, occurrence->site, &part);
    PUSH(copier->arena, &copier->copy.parts, part);
}

static void add_line_mark(Copier *copier, Location location)
{
    FilePlace place = unit_place(copier->unit, (Span){location, location});
    if (!place.file)
        return;
    buffer_format(&copier->text, "#line %u ", place.line);
    buffer_add_c_string(&copier->text, text_of(place.file));
    buffer_add_char(&copier->text, '\n');
}

/* No span if the header has no such line. */
static Span find_pragma_once(const Copier *copier, const Passage *header)
{
    CLexer lexer = c_lexer_at(copier->arena, copier->sources, header->start);
    CToken mark = {0};
    CToken word = {0};
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END; mark = word, word = token)
        if (token_is(&mark, "#") && token_is(&word, "pragma") && token_is(&token, "once"))
            return (Span){mark.span.begin, token.span.end};
    return (Span){0};
}

static Text directory_of(Arena *arena, const char *path)
{

    return text_of(path_resolve(arena, text_copy(arena, path_directory(path))));
}

/* A header that was found beside its includer is not found so from another folder. */
static void add_directive(Copier *copier, const Inclusion *inclusion, const char *includer)
{
    Arena *arena = copier->arena;
    Text directive = sources_text(copier->sources, inclusion->span);
    Text home = directory_of(arena, includer);
    Text rest = directive;
    text_split(&rest, '"');
    const char *beside =
        path_resolve(arena, path_join(arena, home.start, text_copy(arena, text_split(&rest, '"'))));
    /* A header's name has no escapes. Such a folder is left for -I to give. */
    bool is_spellable = !strpbrk(beside, "\"\r\n") && !strstr(beside, "??");
    if (is_spellable && !text_equal(home, directory_of(arena, copier->unit->job->copy_path)) &&
        strcmp(beside, path_resolve(arena, inclusion->path)) == 0)
        buffer_format(&copier->text, "#include \"%s\"", beside);
    else
        buffer_add(&copier->text, directive);
}

static void add_file(Copier *copier, const Passage *file, const char *path);

static void add_inclusion(Copier *copier, const char *includer)
{
    const Inclusion *inclusion = &copier->inclusions.items[copier->next_inclusion++];
    const Passage *header = inclusion->header;
    bool was_written = map_find(&copier->written, passage_key(header));
    bool is_entered = passage_at(copier, peek_span(copier).begin) == header &&
                      passage_at(copier, inclusion->span.begin) != header;
    if (is_entered || (header->piece_count && !was_written)) {
        add_file(copier, header, inclusion->path);
        buffer_add(&copier->text, text_of("\n\n"));
        add_line_mark(copier, inclusion->span.begin);
    } else if (!was_written || !(header->piece_count || find_pragma_once(copier, header).begin)) {
        add_directive(copier, inclusion, includer);
    }
}

/* Copies up to `end`, but for what is in `omitted`. */
static void add_text(Copier *copier, Span span, Span omitted)
{
    if (span.begin <= omitted.begin && omitted.end <= span.end) {
        buffer_add(&copier->text, sources_text(copier->sources, (Span){span.begin, omitted.begin}));
        span.begin = omitted.end;
    }
    if (span.begin < span.end)
        buffer_add(&copier->text, sources_text(copier->sources, span));
}

static void add_file(Copier *copier, const Passage *file, const char *path)
{
    Text text = file->text;
    text = text_after_byte_order_mark(text);
    Location end = file->start + (Location)file->text.length;
    Location done = end - (Location)text.length;
    Span once = find_pragma_once(copier, file);
    set_add(copier->arena, &copier->written, passage_key(file));
    add_line_mark(copier, file->start);
    for (Span next; passage_at(copier, (next = peek_span(copier)).begin) == file;) {
        /* A directive within a statement has been copied with it. */
        if (next.begin < done) {
            ++*(peek_inclusion(copier) ? &copier->next_inclusion : &copier->next_occurrence);
            continue;
        }
        add_text(copier, (Span){done, next.begin}, once);
        done = next.end;
        if (peek_inclusion(copier))
            add_inclusion(copier, path);
        else
            add_occurrences(copier);
    }
    add_text(copier, (Span){done, end}, once);
}

static int compare_occurrences(const void *left, const void *right)
{
    const Occurrence *a = left;
    const Occurrence *b = right;
    if (libclang.equalLocations(a->start, b->start))
        return a->serial < b->serial ? -1 : 1;
    return libclang.isBeforeInTranslationUnit(a->start, b->start) ? -1 : 1;
}

Copy copy_make(Unit *unit, Occurrences *occurrences)
{
    const Job *job = unit->job;
    Arena *arena = unit->arena;
    Copier copier = {unit, arena, &unit->worker->sources, occurrences, .text.arena = arena};
    copier.copy = (Copy){job->toolchain->target.triple, .is_gcc = job->toolchain->is_gcc,
                         .is_cxx = job->command.language == LANGUAGE_CXX};
    EACH (const char *, flag, job->command.settings)
        PUSH(arena, &copier.copy.settings, (Setting){SETTING_FLAG, *flag});
    EACH (const char *, macro, job->toolchain->features)
        PUSH(arena, &copier.copy.settings, (Setting){SETTING_MACRO, *macro});
    if (unit->worker->project->omits_parts)
        return copier.copy;
    if (occurrences->count)
        qsort(occurrences->items, occurrences->count, sizeof(Occurrence), compare_occurrences);
    CXFile file = libclang.getFile(unit->translation, job->entry.file);
    const Passage *main = passage_at(
        &copier, unit_used(unit, libclang.getLocationForOffset(unit->translation, file, 0)));
    if (!main)
        return copier.copy;
    find_changes(&copier, main);
    /* What comes first may be in a header that the command line includes. */
    for (Span next; (next = peek_span(&copier)).begin && passage_at(&copier, next.begin) != main;)
        ++*(peek_inclusion(&copier) ? &copier.next_inclusion : &copier.next_occurrence);
    add_file(&copier, main, job->entry.file);
    end_text(&copier);
    return copier.copy;
}
