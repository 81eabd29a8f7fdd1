/* Directives that choose the section, and the joining of subsections. A section gets its nature
 * from its name and from the flags that it is first opened with. */
#include "assemble/directives.h"

#include <stdlib.h>

static const char *const code_names[] = {".text", ".init", ".fini", ".plt", "__TEXT,__text"};
static const char *const blank_names[] = {".bss", ".tbss"};

/* `.text` covers `.text.hot`, and COFF's `.text$hot`. */
static bool is_among(Text name, const char *const *families, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Text rest = name;
        if (text_strip_prefix(&rest, families[i]) &&
            (!rest.length || rest.start[0] == '.' || rest.start[0] == '$'))
            return true;
    }
    return false;
}

void start_sections(Assembler *assembler)
{
    assembler->drafts.count = 0;
    assembler->pushed_sections.count = 0;
    assembler->drafts_by_name = assembler->subsections = (Map){0};
    Section text = {.name = text_of(".text"), .is_code = true, .is_loaded = true};
    assembler->section = (SectionChoice){.current = add_draft(assembler, text)};
}

/* What a directive says about the section that it names. */
typedef struct Request {
    Text name;
    int64_t subsection;
    bool is_code;
    bool is_blank;
} Request;

static SectionDraft *find_first(Assembler *assembler, Request request)
{
    /* Most texts have one section, and need no map. */
    if (text_equal(request.name, assembler->drafts.items[0]->section.name))
        return assembler->drafts.items[0];
    void **slot = map_slot(assembler->arena, &assembler->drafts_by_name, request.name);
    if (*slot)
        return *slot;
    Text name = request.name;
    Section section = {.name = name, .subsection = request.subsection};
    section.is_code = request.is_code || is_among(name, code_names, COUNT_OF(code_names));
    section.is_loaded = !text_strip_prefix(&name, ".debug");
    SectionDraft *draft = add_draft(assembler, section);
    draft->span = statement_span(assembler);
    draft->is_blank =
        request.is_blank || is_among(request.name, blank_names, COUNT_OF(blank_names));
    return *slot = draft;
}

static SectionDraft *find_subsection(Assembler *assembler, SectionDraft *first, int64_t number)
{
    if (first->section.subsection == number)
        return first;
    const int64_t key[] = {first->index, number};
    SectionDraft *draft = map_find(&assembler->subsections, (Text){(const char *)key, sizeof key});
    if (draft)
        return draft;
    draft = add_draft(assembler,
                      (Section){first->section.name, number, .is_code = first->section.is_code,
                                .is_loaded = first->section.is_loaded});
    draft->span = statement_span(assembler);
    draft->is_blank = first->is_blank;
    draft->first = first;
    draft->next_subsection = first->next_subsection;
    first->next_subsection = draft;
    Text kept = {arena_copy(assembler->arena, key, 1, sizeof key), sizeof key};
    return *map_slot(assembler->arena, &assembler->subsections, kept) = draft;
}

static bool enter(Assembler *assembler, Request request)
{
    SectionDraft *draft =
        find_subsection(assembler, find_first(assembler, request), request.subsection);
    assembler->section = (SectionChoice){draft, assembler->section.current};
    return true;
}

static bool take_subsection(Assembler *assembler, int64_t *number)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    if (scanner_at_statement_end(scanner))
        return true;
    if (!expression_parse_constant(scanner, number))
        return false;
    return (*number >= 0 && *number <= SUBSECTION_LIMIT) ||
           diagnose_as(assembler->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                       scanner_span_from(scanner, start),
                       "a subsection's number must be from 0 to %d", SUBSECTION_LIMIT);
}

bool read_named_section(Assembler *assembler, int variant)
{
    (void)variant;
    Request request = {.name = text_of(find_directive(name_at(assembler->statement))->name)};
    return take_subsection(assembler, &request.subsection) && enter(assembler, request);
}

bool read_subsection(Assembler *assembler, int variant)
{
    (void)variant;
    Request request = {.name = assembler->section.current->section.name};
    return take_subsection(assembler, &request.subsection) && enter(assembler, request);
}

/* A bare name may hold any punctuation (`.note.GNU-stack`), and Mach-O's has two parts. */
static bool take_section_name(Assembler *assembler, Text *name)
{
    Scanner *scanner = &assembler->scanner;
    if (*scanner->at == '"')
        return take_symbol_name(assembler, name);
    const char *start = scanner->at;
    while (!scanner_at_statement_end(scanner) && !character_is(*scanner->at, CHARACTER_BLANK) &&
           (*scanner->at != ',' || strncmp(scanner->at, ",__", strlen(",__")) == 0))
        scanner->at++;
    *name = text_between(start, scanner->at);
    scanner_advance_to(scanner, scanner->at);
    return name->length || scanner_expected(scanner, "a section's name");
}

/* `"flags", @type`, and what only a linker needs after them. */
static bool take_attributes(Assembler *assembler, Request *request)
{
    Scanner *scanner = &assembler->scanner;
    if (*scanner->at == '"') {
        Text flags;
        if (!take_symbol_name(assembler, &flags))
            return false;
        request->is_code = strchr(flags.start, 'x');
        if (scanner_take(scanner, ',') && !scanner_at_statement_end(scanner))
            request->is_blank = text_is(name_at(scanner->at + 1), "nobits");
    }
    scanner_skip_statement(scanner);
    return true;
}

bool read_section(Assembler *assembler, int variant)
{
    Scanner *scanner = &assembler->scanner;
    Request request = {0};
    if (!take_section_name(assembler, &request.name))
        return false;
    bool has_more = scanner_take(scanner, ',');
    if (has_more && variant && character_is(*scanner->at, CHARACTER_DIGIT)) {
        if (!take_subsection(assembler, &request.subsection))
            return false;
        has_more = scanner_take(scanner, ',');
    }
    if (has_more && !take_attributes(assembler, &request))
        return false;
    if (variant)
        PUSH(assembler->arena, &assembler->pushed_sections, assembler->section);
    return enter(assembler, request);
}

bool read_previous(Assembler *assembler, int variant)
{
    (void)variant;
    SectionChoice choice = assembler->section;
    if (!choice.previous)
        return diagnose_as(assembler->diagnostics, unmatched_kind(assembler),
                           statement_span(assembler), "there is no previous section");
    assembler->section = (SectionChoice){choice.previous, choice.current};
    return true;
}

bool read_pop_section(Assembler *assembler, int variant)
{
    (void)variant;
    if (!assembler->pushed_sections.count)
        return diagnose_as(assembler->diagnostics, unmatched_kind(assembler),
                           statement_span(assembler), "'.popsection' has no '.pushsection'");
    assembler->section = assembler->pushed_sections.items[--assembler->pushed_sections.count];
    return true;
}

static int compare_subsections(const void *a, const void *b)
{
    return (int)(((const SectionDraft *)a)->section.subsection -
                 ((const SectionDraft *)b)->section.subsection);
}

static void append_draft(Arena *arena, SectionDraft *whole, const SectionDraft *part)
{
    EACH (Gap *, gap, part->gaps) {
        (*gap)->after.section = whole->index;
        (*gap)->at += (uint32_t)whole->bytes.count;
    }
    APPEND(arena, &whole->gaps, part->gaps);
    APPEND(arena, &whole->bytes, part->bytes);
    APPEND(arena, &whole->patches, part->patches);
    APPEND(arena, &whole->section.items, part->section.items);
    APPEND(arena, &whole->item_places, part->item_places);
}

static void empty_draft(SectionDraft *draft)
{
    Section section = draft->section;
    *draft =
        (SectionDraft){{section.name, .is_code = section.is_code, .is_loaded = section.is_loaded},
                       draft->index,
                       draft->span,
                       draft->is_blank,
                       draft->alignment,
                       .first = draft->first};
}

static void join(Arena *arena, SectionDraft *first)
{
    ARRAY(SectionDraft) parts = {0};
    for (SectionDraft *part = first, *next; part; part = next) {
        next = part->next_subsection;
        PUSH(arena, &parts, *part);
        empty_draft(part);
    }
    qsort(parts.items, parts.count, sizeof *parts.items, compare_subsections);
    EACH (SectionDraft, part, parts)
        append_draft(arena, first, part);
}

void join_subsections(Assembler *assembler)
{
    EACH (SectionDraft *, draft, assembler->drafts)
        if ((*draft)->first == *draft && (*draft)->next_subsection)
            join(assembler->arena, *draft);
}
