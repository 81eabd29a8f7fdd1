/* Runs the steps of an assembly: the prelude, the text, layout and resolving. */
#include "assemble/assembler.h"

#include <stdlib.h>

enum {
    LARGE_TEXT = 256 * 1024
};

/* Keeps the equates. An equate may refer to a label, which then lies somewhere else in the file. */
static void forget_labels(Symbols *symbols)
{
    Symbols old = *symbols;
    *symbols = (Symbols){.arena = old.arena};
    EACH (Symbol *, each, old.all) {
        Symbol *symbol = *each;
        if (symbol->kind == SYMBOL_EQUATE) {
            *map_slot(symbols->arena, &symbols->by_name, symbol->name) = symbol;
            PUSH(symbols->arena, &symbols->all, symbol);
        } else {
            symbol->kind = SYMBOL_UNDEFINED;
            symbol->position = (Position){0};
        }
    }
}

static void read_prelude(Assembler *assembler, const Passage *prelude)
{
    const AssemblyOptions *options = assembler->options;
    const AssemblyOptions without_items = {.is_fragment = true};
    Mode mode = assembler->mode;
    assembler->options = &without_items;
    start_sections(assembler);
    read_statements(assembler, prelude, prelude->text);

    forget_labels(&assembler->assembly->symbols);
    assembler->diagnostics->list.count = assembler->first_diagnostic;
    assembler->assembly->remarks.count = 0;
    assembler->options = options;
    assembler->mode = mode;
    assembler->has_stopped = false;
    assembler->expanded = assembler->filled = 0;
}

/* Takes off a byte-order mark. False, after a report, if the text is in a form that would be
 * misread. */
static bool accept_encoding(Diagnostics *diagnostics, const Passage *passage, Text *text)
{
    const char *problem = text_encoding_problem(passage->text);
    *text = text_after_byte_order_mark(passage->text);
    if (problem)
        return diagnose(diagnostics, (Span){passage->start, passage->start + 2}, "%s", problem);
    problem = text_line_end_problem(*text);
    if (!problem)
        return true;
    Location at = passage->start + (Location)strcspn(passage->text.start, "\r");
    return diagnose(diagnostics, (Span){at, at + 1}, "%s", problem);
}

typedef struct RankedDiagnostic {
    Diagnostic diagnostic;
    Location outermost; /* the statement of the text itself that led to it */
    size_t index;
} RankedDiagnostic;

static int compare_ranks(const void *first, const void *second)
{
    const RankedDiagnostic *a = first;
    const RankedDiagnostic *b = second;
    if (a->outermost != b->outermost)
        return a->outermost < b->outermost ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

static bool is_repetition(const Diagnostic *a, const Diagnostic *b)
{
    return a->span.begin == b->span.begin && strcmp(a->message, b->message) == 0;
}

/* Puts those of layout among those of reading, and drops those that a repeat made again. */
static void order_diagnostics(Assembler *assembler, const Passage *passage)
{
    size_t count = assembler->diagnostics->list.count - assembler->first_diagnostic;
    if (count < 2)
        return;
    Diagnostic *list = assembler->diagnostics->list.items + assembler->first_diagnostic;
    RankedDiagnostic *ranked = NEW_ARRAY(assembler->arena, RankedDiagnostic, count);
    for (size_t i = 0; i < count; i++) {
        Span outermost = sources_outermost_use(assembler->sources, list[i].span, passage);
        ranked[i] = (RankedDiagnostic){list[i], outermost.begin, i};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranks);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || !is_repetition(&list[kept - 1], &ranked[i].diagnostic))
            list[kept++] = ranked[i].diagnostic;
    assembler->diagnostics->list.count = assembler->first_diagnostic + kept;
}

static int compare_offsets(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void list_label_offsets(Arena *arena, Assembly *assembly)
{
    EACH (Symbol *, symbol, assembly->symbols.all)
        if ((*symbol)->kind == SYMBOL_LABEL)
            PUSH(arena,
                 &assembly->sections.items[(*symbol)->position.anchor->section].label_offsets,
                 label_offset(*symbol));
    EACH (Section, section, assembly->sections)
        if (section->label_offsets.count)
            qsort(section->label_offsets.items, section->label_offsets.count, sizeof(uint64_t),
                  compare_offsets);
}

static void finish(Assembler *assembler)
{
    /* Labels in text that was never read would all be reported as missing. */
    bool is_cut_short = assembler->has_stopped &&
                        has_mistake_since(assembler->diagnostics, assembler->first_diagnostic);
    assembler->has_stopped = false;
    /* A fragment's literals go somewhere after it. */
    if (!assembler->options->is_fragment || assembler->options->keeps_relocations)
        emit_pools(assembler);
    if (!assembler->options->is_fragment)
        join_subsections(assembler);
    bool is_resolved = !is_cut_short && lay_out(assembler) && resolve(assembler);

    Assembly *assembly = assembler->assembly;
    size_t count = assembler->drafts.count;
    assembly->sections.items = NEW_ARRAY(assembler->arena, Section, count);
    assembly->sections.count = assembly->sections.capacity = count;
    for (size_t i = 0; i < count; i++) {
        Section *section = &assembly->sections.items[i];
        *section = assembler->drafts.items[i]->section;
        section->alignment = assembler->drafts.items[i]->alignment;
        if (!is_resolved)
            section->size = section->items.count = section->relocations.count = 0;
    }
    if (is_resolved && assembler->options->keeps_items)
        list_label_offsets(assembler->arena, assembly);
    assembly->final_mode = assembler->mode;
}

bool assemble(Sources *sources, const Passage *passage, const Target *target,
              const AssemblyOptions *options, Diagnostics *diagnostics, Assembly *assembly)
{
    *assembly = (Assembly){.symbols = {.arena = sources->arena}};
    Assembler assembler = {
        .arena = sources->arena,
        .sources = sources,
        .diagnostics = diagnostics,
        .isa = target->isa,
        .options = options,
        .assembly = assembly,
        .scanner = {.comment = target->isa->comment,
                    .has_slash_comments = target->isa->has_slash_comments,
                    .symbols = &assembly->symbols,
                    .diagnostics = diagnostics},
        .mode = target->mode,
        .scratch = {.arena = sources->arena},
        .first_diagnostic = diagnostics->list.count,
    };
    if (options->prelude)
        read_prelude(&assembler, options->prelude);
    start_sections(&assembler);
    if (!options->keeps_items && passage->text.length >= MEMO_SMALLEST_TEXT)
        assembler.memo = memo_for(assembler.arena, passage->text.length, &assembler.mode);
    /* Most large texts give less than this, and room that is not used costs nothing. */
    if (passage->text.length >= LARGE_TEXT)
        RESERVE(assembler.arena, &assembler.section.current->bytes, passage->text.length / 4);
    Text text;
    if (accept_encoding(diagnostics, passage, &text))
        read_statements(&assembler, passage, text);
    if (options->sequel)
        read_statements(&assembler, options->sequel, options->sequel->text);
    finish(&assembler);
    order_diagnostics(&assembler, passage);
    return !has_mistake_since(diagnostics, assembler.first_diagnostic);
}
