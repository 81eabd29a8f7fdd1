/* Writes a function's bytes as directives, item by item, each with its source as a comment. */
#include "write/object/directives.h"

#include "isa/verbatim.h"
#include "write/object/dwarf.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    BYTES_IN_LINE = 16,
    COMMENT_LIMIT = 100,
};

typedef struct BodyWriter {
    Object *object;
    DirectiveLines *lines;
    Annotations annotations; /* those that are still to come */
    Annotations labels;      /* likewise */
    const char *selection;   /* the last directive that chose a mode */
} BodyWriter;

const char *quoted_name(const Object *object, const char *name)
{
    if (text_is_plain(text_of(name), "_.") && !isdigit((unsigned char)*name))
        return name;
    Buffer quoted = {.arena = object->arena};
    buffer_add_char(&quoted, '"');
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            buffer_add_char(&quoted, '\\');
        buffer_add_char(&quoted, *name);
    }
    buffer_add_char(&quoted, '"');
    return buffer_text(&quoted).start;
}

const char *symbol_expression(const Object *object, const ObjectSymbol *symbol, int64_t addend)
{
    const char *name = quoted_name(object, symbol->name);
    return addend ? format_text(object->arena, "%s%+" PRId64, name, addend) : name;
}

static const uint8_t *bytes_at(const Object *object, uint64_t offset)
{
    return (const uint8_t *)object->functions.items[0]->section->bytes.bytes.items + offset;
}

void add_byte_directives(const Object *object, uint64_t offset, uint64_t size,
                         DirectiveLines *lines)
{
    const uint8_t *bytes = bytes_at(object, offset);
    for (uint64_t first = 0; first < size; first += BYTES_IN_LINE) {
        Buffer line = {.arena = object->arena};
        for (uint64_t i = first; i < size && i < first + BYTES_IN_LINE; i++)
            buffer_format(&line, "%s0x%02x", i == first ? ".byte " : ",", bytes[i]);
        PUSH(object->arena, lines, buffer_text(&line).start);
    }
}

Annotations frame_annotations(const Object *object)
{
    Annotations annotations = {0};
    FrameSteps steps = frame_steps(object, object->functions.items[0]->function);
    EACH (const FrameStep, step, steps)
        PUSH(object->arena, &annotations,
             (Annotation){step->offset, frame_step_directive(object->arena, step)});
    return annotations;
}

static int compare_offsets(const void *first, const void *second)
{
    const Annotation *a = first;
    const Annotation *b = second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static Annotations label_annotations(const Object *object)
{
    Annotations labels = {0};
    EACH (ObjectSymbol *, each, object->symbols) {
        const ObjectSymbol *label = *each;
        if (label->kind != OBJECT_SYMBOL_LABEL || !label->function)
            continue;
        const char *line = format_text(object->arena, "%s:", quoted_name(object, label->name));
        PUSH(object->arena, &labels, (Annotation){label->offset, line});
    }
    if (labels.count)
        qsort(labels.items, labels.count, sizeof *labels.items, compare_offsets);
    return labels;
}

static void take_lines(BodyWriter *writer, Annotations *waiting, uint64_t offset)
{
    for (; waiting->count && waiting->items->offset <= offset; waiting->items++, waiting->count--)
        PUSH(writer->object->arena, writer->lines, waiting->items->line);
}

static void annotate(BodyWriter *writer, uint64_t offset)
{
    take_lines(writer, &writer->annotations, offset);
    take_lines(writer, &writer->labels, offset);
}

static const char *selection_of(const Object *object, const Mode *mode)
{
    const Verbatim *verbatim = object->target->isa->verbatim;
    return verbatim && verbatim->select ? verbatim->select(mode) : NULL;
}

static void add_item_bytes(BodyWriter *writer, const Item *item)
{
    const Object *object = writer->object;
    const Verbatim *verbatim = object->target->isa->verbatim;
    uint64_t end = item->offset + item->size;
    uint64_t offset = item->offset;
    while (verbatim && item->is_code && offset < end) {
        Buffer line = {.arena = object->arena};
        const char *label =
            format_text(object->arena, "%s%s.from.%" PRIu64, object->format->label_prefix,
                        object->functions.items[0]->name, offset);
        size_t size =
            verbatim->print(&item->mode, bytes_at(object, offset), end - offset, label, &line);
        if (!size)
            break;
        annotate(writer, offset);
        PUSH(object->arena, writer->lines, buffer_text(&line).start);
        offset += size;
    }
    add_byte_directives(object, offset, end - offset, writer->lines);
}

/* Only text that cannot end the comment, or the statement, in any assembler. */
static void add_comment(BodyWriter *writer, const Item *item)
{
    const Function *function = &writer->object->functions.items[0]->function->function;
    Text source = sources_text(function->sources, item->statement);
    if (item->kind != ITEM_INSTRUCTION || !source.length || source.length > COMMENT_LIMIT ||
        !text_is_plain(source, " _.,:+-*#!=%$@()[]{}"))
        return;
    const char **line = &writer->lines->items[writer->lines->count - 1];
    *line = format_text(writer->object->arena, "%s %s %.*s", *line,
                        writer->object->target->isa->comment, TEXT_ARGUMENTS(source));
}

void add_mode_directives(const Object *object, DirectiveLines *before, DirectiveLines *after)
{
    const Verbatim *verbatim = object->target->isa->verbatim;
    const char *selection =
        selection_of(object, entry_mode(object->target, object->functions.items[0]->function));
    if (!selection)
        return;
    if (verbatim->save)
        PUSH(object->arena, before, verbatim->save);
    PUSH(object->arena, before, selection);
    PUSH(object->arena, after,
         verbatim->restore ? verbatim->restore : selection_of(object, &object->target->mode));
}

void add_body_directives(Object *object, const Annotations *annotations,
                         RelocationWriter *write_relocations, DirectiveLines *lines)
{
    const ObjectSymbol *function = object->functions.items[0];
    BodyWriter writer = {object, lines, *annotations, label_annotations(object),
                         selection_of(object, entry_mode(object->target, function->function))};
    const ObjectSection *section = function->section;
    size_t next = 0;
    EACH (const Item, item, function_code(function->function)->items) {
        const char *selection = selection_of(object, &item->mode);
        if (item->kind == ITEM_INSTRUCTION && selection != writer.selection) {
            PUSH(object->arena, lines, selection);
            writer.selection = selection;
        }
        annotate(&writer, item->offset);
        size_t first = next;
        while (next < section->relocations.count &&
               section->relocations.items[next].native.offset < item->offset + item->size)
            next++;
        if (first == next || !write_relocations(object, item, section->relocations.items + first,
                                                next - first, lines))
            add_item_bytes(&writer, item);
        add_comment(&writer, item);
    }
    annotate(&writer, UINT64_MAX);
}
