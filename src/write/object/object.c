/* Lays functions out in sections, finds the symbol that each relocation names, has the instruction
 * set restate it for the format, and hands the whole to that format's writer. */
#include "base/binary.h"
#include "write/object/layout.h"

#include <inttypes.h>

enum {
    ALIGNMENT_LIMIT = 1 << 16
};

static const Format *const formats[FORMAT_COUNT] = {
    [FORMAT_ELF] = &elf_format,
    [FORMAT_COFF] = &coff_format,
    [FORMAT_MACHO] = &macho_format,
};

static ObjectFormat format_of(const Target *target)
{
    if (target->system == SYSTEM_WINDOWS)
        return FORMAT_COFF;
    return target->system == SYSTEM_DARWIN ? FORMAT_MACHO : FORMAT_ELF;
}

static ObjectSymbol *add_symbol(Object *object, ObjectSymbol model)
{
    ObjectSymbol *symbol = arena_copy(object->arena, &model, 1, sizeof model);
    PUSH(object->arena, &object->symbols, symbol);
    return symbol;
}

ObjectSymbol *object_symbol(Object *object, const char *name)
{
    void **slot = map_slot(object->arena, &object->symbols_by_name, text_of(name));
    if (!*slot)
        *slot = add_symbol(object, (ObjectSymbol){OBJECT_SYMBOL_UNDEFINED, .name = name});
    return *slot;
}

static ObjectSymbol *c_symbol(Object *object, Text name)
{
    return object_symbol(object, format_text(object->arena, "%s%.*s", object->format->symbol_prefix,
                                             TEXT_ARGUMENTS(name)));
}

/* The name is unique among the functions of a translation unit, which are written one by one. */
static ObjectSymbol *label_symbol(Object *object, const ObjectSymbol *owner, uint64_t offset)
{
    const char *name = format_text(object->arena, "%s%s.%" PRIu64, object->format->label_prefix,
                                   owner->function->function.name, offset);
    ObjectSymbol *label = object_symbol(object, name);
    *label = (ObjectSymbol){OBJECT_SYMBOL_LABEL, name, owner->section, owner->offset + offset,
                            .function = owner->function};
    return label;
}

ObjectSection *object_add_section(Object *object, const char *name, uint64_t alignment)
{
    ObjectSection *section = NEW(object->arena, ObjectSection);
    *section = (ObjectSection){name, {.arena = object->arena}, .alignment = alignment};
    section->symbol =
        add_symbol(object, (ObjectSymbol){OBJECT_SYMBOL_SECTION, name, .section = section});
    PUSH(object->arena, &object->sections, section);
    return section;
}

ObjectSection *object_section(Object *object, const char *name)
{
    EACH (ObjectSection *, section, object->sections)
        if (strcmp((*section)->name, name) == 0)
            return *section;
    return object_add_section(object, name, 1);
}

uint64_t function_alignment(const Target *target, const ObjectFunction *function)
{
    const Isa *isa = target->isa;
    uint64_t alignment = function->alignment ? function->alignment : isa->function_alignment;
    uint64_t relied_on = function_code(function)->alignment;
    alignment = alignment < relied_on ? relied_on : alignment;
    return alignment < isa->code_alignment ? isa->code_alignment : alignment;
}

const Mode *entry_mode(const Target *target, const ObjectFunction *function)
{
    const Section *code = function_code(function);
    return code->items.count ? &code->items.items->mode : &target->mode;
}

static bool accept_function(Object *object, const ObjectFunction *function)
{
    const Function *body = &function->function;
    EACH (const Section, section, body->assembly.sections)
        if (section != function_code(function) && section->size)
            return diagnose(object->diagnostics,
                            section->items.count ? section->items.items->statement : body->span,
                            "an asm func lies in one section, and this is in '%.*s'; "
                            "put data after the last instruction, or define it in C",
                            TEXT_ARGUMENTS(section->name));
    if (function_alignment(object->target, function) > ALIGNMENT_LIMIT)
        return diagnose(object->diagnostics, body->span,
                        "a function cannot be aligned to more than %d bytes", ALIGNMENT_LIMIT);
    return true;
}

static bool place_function(Object *object, const ObjectFunction *function)
{
    const Function *body = &function->function;
    ObjectSymbol *symbol = c_symbol(object, text_of(body->name));
    if (symbol->kind != OBJECT_SYMBOL_UNDEFINED)
        return diagnose(object->diagnostics, body->span, "'%s' is defined twice", body->name);
    ObjectSection *section = object_section(
        object, function->section ? function->section : object->format->code_section);
    uint64_t alignment = function_alignment(object->target, function);
    section->alignment = section->alignment < alignment ? alignment : section->alignment;

    Buffer *bytes = &section->bytes;
    size_t end = bytes->bytes.count;
    buffer_align(bytes, alignment);
    object->target->isa->pad(&object->target->mode, (uint8_t *)bytes->bytes.items + end,
                             bytes->bytes.count - end);
    *symbol = (ObjectSymbol){OBJECT_SYMBOL_FUNCTION, symbol->name, section, bytes->bytes.count,
                             .function = function};
    buffer_add_bytes(bytes, function_code(function)->bytes, function_code(function)->size);
    if (object->format->padding)
        buffer_add_zeros(bytes, object->format->padding(object, function));
    PUSH(object->arena, &object->functions, symbol);
    return true;
}

/* Returns as FormatRules.relocate does. */
static const char *add_relocation(Object *object, ObjectSection *section,
                                  const Relocation *relocation, ObjectRelocation model)
{
    NativeRelocations natives = {0};
    uint8_t *bytes = (uint8_t *)section->bytes.bytes.items + relocation->offset;
    const char *objection = object->rules->relocate(object->target, relocation, bytes, &natives);
    for (size_t i = 0; !objection && i < natives.count; i++) {
        model.native = natives.items[i];
        model.symbol->is_thread_local |= model.native.is_thread_local;
        PUSH(object->arena, &section->relocations, model);
    }
    return objection;
}

void object_add_address(Object *object, ObjectSection *section, ObjectSymbol *symbol,
                        int64_t addend, uint8_t size, bool is_relative)
{
    Symbol name = {.name = text_of(symbol->name)};
    Relocation relocation = {.offset = section->bytes.bytes.count,
                             .data_size = size,
                             .is_difference = is_relative,
                             .mode = object->target->mode,
                             .symbol = &name,
                             .addend = addend};
    buffer_add_zeros(&section->bytes, size);
    add_relocation(object, section, &relocation, (ObjectRelocation){.symbol = symbol});
}

/* Where a section's symbol stands for a label, the distance between them joins the addend. */
static ObjectSymbol *find_symbol(Object *object, ObjectSymbol *owner, Relocation *relocation)
{
    if (relocation->symbol->kind != SYMBOL_LABEL)
        return c_symbol(object, relocation->symbol->name);
    uint64_t offset = label_offset(relocation->symbol);
    if (object->is_text || (object->rules->keeps_label && object->rules->keeps_label(relocation)))
        return label_symbol(object, owner, offset);
    ObjectSymbol *base = object->format->moves_functions ? owner : owner->section->symbol;
    offset += owner->offset - base->offset;
    relocation->addend = (int64_t)((uint64_t)relocation->addend + offset);
    return base;
}

static bool relocate(Object *object, ObjectSymbol *owner, const Relocation *source)
{
    ObjectSection *section = owner->section;
    size_t first = section->relocations.count;
    Relocation placed = *source;
    placed.offset += owner->offset;
    ObjectRelocation model = {.symbol = find_symbol(object, owner, &placed), .source = source};
    const char *objection = add_relocation(object, section, &placed, model);
    if (objection)
        return diagnose(object->diagnostics, source->fixup.span,
                        "%s cannot refer to '%.*s' here: %s", object->format->name,
                        TEXT_ARGUMENTS(source->symbol->name), objection);
    for (size_t i = first; i < section->relocations.count; i++) {
        ObjectRelocation *added = &section->relocations.items[i];
        if (added->native.is_thread_local && added->symbol->section)
            return diagnose(object->diagnostics, source->fixup.span,
                            "'%.*s' is code, not a thread-local variable",
                            TEXT_ARGUMENTS(source->symbol->name));
        if (added->native.names_instruction)
            added->symbol = label_symbol(object, owner, source->offset);
    }
    return true;
}

static bool lay_out_object(Object *object, const ObjectFunction *functions, size_t count)
{
    ObjectFormat format = format_of(object->target);
    object->arena = object->diagnostics->arena;
    bool is_narrow = format == FORMAT_COFF && object->target->pointer_size < sizeof(uint64_t);
    object->format = is_narrow ? &narrow_coff_format : formats[format];
    object->rules = object->target->isa->formats[format];
    if (!object->format || !object->rules || !object->rules->machine(object->target))
        return diagnose(object->diagnostics, count ? functions->function.span : (Span){0},
                        "inlay cannot write this system's object files for %s",
                        object->target->name);
    bool is_sound = true;
    for (size_t i = 0; i < count; i++)
        is_sound &= accept_function(object, &functions[i]) && place_function(object, &functions[i]);
    EACH (ObjectSymbol *, owner, object->functions)
        EACH (const Relocation, relocation, function_code((*owner)->function)->relocations)
            is_sound &= relocate(object, *owner, relocation);
    return is_sound;
}

bool write_object(const Target *target, const ObjectFunctions *functions, Buffer *bytes,
                  Diagnostics *diagnostics)
{
    Object object = {.diagnostics = diagnostics, .target = target};
    return lay_out_object(&object, functions->items, functions->count) &&
           object.format->write(&object, bytes);
}

bool write_directives(const Target *target, const ObjectFunction *function, DirectiveLines *lines,
                      Diagnostics *diagnostics)
{
    Object object = {.diagnostics = diagnostics, .target = target, .is_text = true};
    return lay_out_object(&object, function, 1) &&
           (!lines || object.format->write_directives(&object, lines));
}
