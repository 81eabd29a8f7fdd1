#include "assemble/flat.h"

#include <stdlib.h>

const char *flat_target(Arena *arena, const inlay_options *options, Target *target)
{
    if (!target_find(arena, options->target, target))
        return target_complaint(arena, options->target);
    if (!options->syntax || target_set_syntax(target, options->syntax))
        return NULL;
    Buffer message = {.arena = arena};
    buffer_format(&message, "unknown syntax '%s'; %s has", options->syntax, target->name);
    for (size_t i = 0; target->isa->syntaxes[i]; i++)
        buffer_format(&message, "%s %s", i ? "," : "", target->isa->syntaxes[i]);
    return buffer_text(&message).start;
}

static inlay_message message_at(const Sources *sources, Span span, const char *text)
{
    Text line;
    FilePlace place = sources_file_place(sources, span, &line);
    return (inlay_message){text, .line = place.line, .column = place.column, .length = place.length,
                           .source_line = {line.start, line.length}};
}

static inlay_message public_message(const Sources *sources, const Passage *passage, Span span,
                                    const char *text)
{
    inlay_message message = message_at(sources, span, text);
    Span use = sources_outermost_use(sources, span, passage);
    Location spelled = sources_spelling(sources, span).begin;
    if (spelled < use.begin || spelled > use.end) {
        inlay_message call = message_at(sources, use, "in the expansion of this");
        message.call = arena_copy(sources->arena, &call, 1, sizeof call);
    }
    return message;
}

static void add_messages(const Sources *sources, const Passage *passage,
                         const Diagnostics *diagnostics, const Assembly *assembly,
                         inlay_assembly *result)
{
    inlay_message *errors = NEW_ARRAY(sources->arena, inlay_message, diagnostics->list.count);
    inlay_message *remarks = NEW_ARRAY(sources->arena, inlay_message, assembly->remarks.count);
    EACH (Diagnostic, diagnostic, diagnostics->list)
        errors[result->error_count++] =
            public_message(sources, passage, diagnostic->span, diagnostic->message);
    EACH (Remark, remark, assembly->remarks) {
        remarks[result->remark_count] =
            public_message(sources, passage, remark->span, remark->message);
        remarks[result->remark_count++].is_warning = remark->is_warning;
    }
    result->errors = errors;
    result->remarks = remarks;
}

static void add_bytes(Arena *arena, const Assembly *assembly, uint64_t origin,
                      inlay_assembly *result)
{
    const Section *first = assembly->sections.items;
    result->bytes = first->bytes;
    EACH (const Section, section, assembly->sections)
        if (section->is_loaded && section->size)
            result->size = section->address - origin + section->size;
    if (result->size == first->size)
        return;
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, result->size);
    EACH (const Section, section, assembly->sections)
        if (section->is_loaded && section->size)
            memcpy(bytes + (section->address - origin), section->bytes, section->size);
    result->bytes = bytes;
}

static int compare_labels(const void *first, const void *second)
{
    const inlay_symbol *a = first;
    const inlay_symbol *b = second;
    return a->offset != b->offset ? a->offset < b->offset ? -1 : 1 : strcmp(a->name, b->name);
}

static void add_labels(Arena *arena, const Assembly *assembly, uint64_t origin,
                       inlay_assembly *result)
{
    inlay_symbol *labels = NEW_ARRAY(arena, inlay_symbol, assembly->symbols.all.count);
    EACH (Symbol *, each, assembly->symbols.all) {
        const Symbol *symbol = *each;
        if (symbol->kind != SYMBOL_LABEL || text_is(symbol->name, "."))
            continue;
        const Section *section = &assembly->sections.items[symbol->position.anchor->section];
        if (section->is_loaded)
            labels[result->label_count++] = (inlay_symbol){
                text_copy(arena, symbol->name), section->address - origin + label_offset(symbol)};
    }
    qsort(labels, result->label_count, sizeof *labels, compare_labels);
    result->labels = labels;
}

/* The sequel is as in AssemblyOptions, if it has a start. */
static inlay_assembly assemble_parts(Arena *arena, FileView view, Text sequel, const Target *target,
                                     const inlay_options *options)
{
    Sources sources = {.arena = arena};
    Diagnostics diagnostics = {.arena = arena};
    const Passage *passage = sources_add(&sources, "text", view.text);
    AssemblyOptions wishes = {options->detail >= INLAY_LISTING,
                              .sequel = sequel.start ? sources_add(&sources, "text", sequel) : NULL,
                              .origin = options->address,
                              .has_read = view.is_mapped ? file_view_evict : NULL};
    Assembly assembly;
    assemble(&sources, passage, target, &wishes, &diagnostics, &assembly);

    /* What is only doubtful counts too: a guessed size or a cut value is a wrong byte. */
    inlay_assembly result = {.status = diagnostics.list.count ? INLAY_BAD_TEXT : INLAY_OK};
    add_messages(&sources, passage, &diagnostics, &assembly, &result);
    if (result.status != INLAY_OK)
        return result;
    add_bytes(arena, &assembly, options->address, &result);
    if (options->detail >= INLAY_LABELS)
        add_labels(arena, &assembly, options->address, &result);
    if (options->detail >= INLAY_LISTING)
        list_entries(&sources, target->isa, &assembly, options, &result);
    return result;
}

inlay_assembly assemble_flat(Arena *arena, FileView view, const Target *target,
                             const inlay_options *options)
{
    return assemble_parts(arena, view, (Text){0}, target, options);
}

/* The length of the text up to a newline that has room after it, and that no backslash could make
 * part of a string. Zero if there is none. */
static size_t length_before_tail(Text text)
{
    size_t length = text.length > SHORT_LINE_SIZE ? text.length - SHORT_LINE_SIZE - 1 : 0;
    while (length && (text.start[length] != '\n' || text.start[length - 1] == '\\'))
        length--;
    return length;
}

/* A construct that is cut in two is a mistake in the first part, so a result with no message is
 * that of the whole. */
bool assemble_in_place(Arena *arena, Text text, const Target *target, const inlay_options *options,
                       inlay_assembly *result)
{
    size_t length = options->detail < INLAY_LISTING ? length_before_tail(text) : 0;
    if (!length)
        return false;
    *result = assemble_parts(arena, (FileView){.text = {text.start, length}},
                             text_copy_padded(arena, text_after(text, length)), target, options);
    return result->status == INLAY_OK && !result->remark_count;
}
