/* The sections of a Mach-O object: their names and addresses, and the two that unwinding needs. */
#include "write/object/macho.h"

#include "base/binary.h"
#include "write/object/dwarf.h"

#include <ctype.h>

#define CODE_SECTION 0x80000400 /* it has instructions, and nothing else */

enum {
    DEBUG_SECTION = 0x02000000,
    FRAME_SECTION = 0x6800000b, /* coalesced, and kept only as far as its functions are */
    SECTION_LIMIT = 253,        /* with those two, all that a symbol can name */
    ALIGNMENT_LIMIT = 1 << 15,
};

static Text next_part(Text *rest)
{
    Text part = text_split(rest, ',');
    while (text_strip_prefix(&part, " "))
        ;
    while (part.length && part.start[part.length - 1] == ' ')
        part.length--;
    return part;
}

MachoSectionName macho_section_name(const ObjectSection *section)
{
    Text rest = text_of(section->name);
    Text segment = next_part(&rest);
    return (MachoSectionName){segment, next_part(&rest)};
}

static bool is_name(Text name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!isalnum((unsigned char)name.start[i]) && !strchr("_.$", name.start[i]))
            return false;
    return name.length && name.length <= MACHO_NAME_SIZE;
}

bool macho_accept_functions(const Object *object)
{
    EACH (ObjectSymbol *, each, object->functions) {
        const ObjectFunction *function = (*each)->function;
        MachoSectionName name = macho_section_name((*each)->section);
        if (!is_name(name.segment) || !is_name(name.section))
            return diagnose(object->diagnostics, function->function.span,
                            "Mach-O names a section like \"__TEXT,__hot\", with up to %d letters "
                            "in each part, and this is \"%s\"",
                            MACHO_NAME_SIZE, function->section);
        if (function_alignment(object->target, function) > ALIGNMENT_LIMIT)
            return diagnose(object->diagnostics, function->function.span,
                            "Mach-O cannot align a function to more than %d bytes",
                            ALIGNMENT_LIMIT);
        if (object->sections.count > SECTION_LIMIT)
            return diagnose(object->diagnostics, function->function.span,
                            "Mach-O cannot hold more than %d sections of code", SECTION_LIMIT);
    }
    return true;
}

uint64_t macho_section_address(const Object *object, const ObjectSection *wanted)
{
    uint64_t address = 0;
    EACH (ObjectSection *, section, object->sections) {
        address += (0 - address) & ((*section)->alignment - 1);
        if (*section == wanted)
            break;
        address += (*section)->bytes.bytes.count;
    }
    return address;
}

uint64_t macho_symbol_address(const Object *object, const ObjectSymbol *symbol)
{
    return symbol->section ? macho_section_address(object, symbol->section) + symbol->offset : 0;
}

static void add_frame_distance(Object *object, ObjectSection *section, ObjectSymbol *function)
{
    uint64_t offset = section->bytes.bytes.count;
    if (!macho_rules(object)->relocates_frames) {
        buffer_add_integer(&section->bytes,
                           macho_symbol_address(object, function) -
                               macho_section_address(object, section) - offset,
                           MACHO_ADDRESS);
        return;
    }
    ObjectSymbol *start = object_symbol(object, "ltmp.eh_frame");
    *start = (ObjectSymbol){OBJECT_SYMBOL_LABEL, start->name, .section = section};
    object_add_address(object, section, function, -(int64_t)offset, MACHO_ADDRESS, true);
    section->relocations.items[section->relocations.count - 2].symbol = start;
}

/* The linker builds its index from __compact_unwind, where each entry says to look in __eh_frame:
 * a compact encoding would be right only at calls, and only for some frames. */
static void add_unwind_sections(Object *object)
{
    ObjectSection *index = object_add_section(object, "__LD,__compact_unwind", MACHO_ADDRESS);
    index->flags = DEBUG_SECTION;
    EACH (ObjectSymbol *, each, object->functions) {
        const ObjectSymbol *function = *each;
        object_add_address(object, index, function->section->symbol,
                           (int64_t)macho_symbol_address(object, function), MACHO_ADDRESS, false);
        buffer_add_integer(&index->bytes, function_code(function->function)->size, MACHO_WORD);
        buffer_add_integer(&index->bytes, macho_rules(object)->dwarf_encoding, MACHO_WORD);
        buffer_add_zeros(&index->bytes,
                         (size_t)2 * MACHO_ADDRESS); /* no personality, nor data for one */
    }
    ObjectSection *frames = object_add_section(object, "__TEXT,__eh_frame", MACHO_ADDRESS);
    frames->flags = FRAME_SECTION;
    write_frame_table(object, &(FrameTable){frames, .address_size = MACHO_ADDRESS,
                                            .add_distance = add_frame_distance});
}

/* A label that is subtracted becomes its function, and the field makes up the difference. */
static void subtract_functions(Object *object, ObjectSection *section)
{
    EACH (ObjectRelocation, relocation, section->relocations) {
        const NativeRelocation *native = &relocation->native;
        const ObjectSymbol *label = relocation->symbol;
        if (!native->names_instruction)
            continue;
        relocation->symbol =
            object_symbol(object, format_text(object->arena, "%s%s", object->format->symbol_prefix,
                                              label->function->function.name));
        uint8_t *field = (uint8_t *)section->bytes.bytes.items + native->offset;
        uint64_t distance = label->offset - relocation->symbol->offset;
        store_integer(field, load_integer(field, native->size) - distance, native->size);
    }
}

void macho_complete_sections(Object *object)
{
    EACH (ObjectSection *, section, object->sections) {
        (*section)->flags = CODE_SECTION;
        subtract_functions(object, *section);
    }
    if (object->functions.count)
        add_unwind_sections(object);
}
