/* Writes a relocatable ELF file of 32 or 64 bits: the header, each section's bytes, and then the
 * table of sections. */
#include "write/object/elf.h"

#include "base/binary.h"
#include "write/object/dwarf.h"

enum {
    CLASS_32 = 1,
    CLASS_64 = 2,
    LITTLE_ENDIAN_DATA = 1,
    VERSION = 1,
    IDENTITY_SIZE = 16,
    RELOCATABLE_FILE = 1,
    HEADER_SIZE_32 = 52,
    HEADER_SIZE_64 = 64,
    SECTION_HEADER_SIZE_32 = 40,
    SECTION_HEADER_SIZE_64 = 64,
    SYMBOL_SIZE_32 = 16,
    SYMBOL_SIZE_64 = 24,
    /* Numbers end at 0xff00, and one with code brings up to five more. */
    CODE_SECTION_LIMIT = 10000,
    ATTRIBUTE_VERSION = 'A',
    ATTRIBUTES_OF_FILE = 1,
};

static ElfSection *list_section(ElfFile *file, ObjectSection *contents, ElfSectionType type,
                                uint32_t flags)
{
    PUSH(file->object->arena, &file->sections, (ElfSection){contents, .type = type});
    contents->flags = flags;
    contents->index = (uint32_t)file->sections.count;
    return &file->sections.items[file->sections.count - 1];
}

ElfSection *add_elf_section(ElfFile *file, const char *name, ElfSectionType type, uint32_t flags,
                            uint64_t alignment)
{
    return list_section(file, object_add_section(file->object, name, alignment), type, flags);
}

bool has_tagged_address(const Object *object, const ObjectFunction *function)
{
    const ElfRules *rules = elf_rules(object);
    return rules->is_tagged && rules->is_tagged(entry_mode(object->target, function));
}

static void add_frames(ElfFile *file)
{
    Object *object = file->object;
    bool has_index = elf_rules(object)->has_unwind_index;
    for (size_t i = 0, count = object->sections.count; has_index && i < count; i++)
        add_unwind_index(file, object->sections.items[i]);
    ElfSection *frames =
        add_elf_section(file, has_index ? ".debug_frame" : ".eh_frame", ELF_PROGRAM_BITS,
                        has_index ? 0 : ELF_ALLOCATED, object->target->pointer_size);
    write_frame_table(object, &(FrameTable){frames->contents, has_index, .address_size = 4});
}

/* One vendor's part, which holds one list. Each starts with its own size. */
static void add_attributes(ElfFile *file)
{
    const ElfRules *rules = elf_rules(file->object);
    Buffer *bytes =
        &add_elf_section(file, rules->attribute_section, ELF_ATTRIBUTES, 0, 1)->contents->bytes;
    buffer_add_integer(bytes, ATTRIBUTE_VERSION, 1);
    size_t part = bytes->bytes.count;
    buffer_add_zeros(bytes, 4);
    buffer_add_string(bytes, rules->attribute_vendor);
    size_t list = bytes->bytes.count;
    buffer_add_integer(bytes, ATTRIBUTES_OF_FILE, 1);
    buffer_add_zeros(bytes, 4);
    rules->add_attributes(file->object->target, bytes);
    buffer_set_integer(bytes, part, bytes->bytes.count - part, 4);
    buffer_set_integer(bytes, list + 1, bytes->bytes.count - list, 4);
}

static const ObjectSection *add_symbols(ElfFile *file)
{
    uint8_t word = file->object->target->pointer_size;
    ObjectSection *names = add_elf_section(file, ".strtab", ELF_STRINGS, 0, 1)->contents;
    ElfSection *table = add_elf_section(file, ".symtab", ELF_SYMBOLS, 0, word);
    table->link = names;
    table->entry_size = word == 8 ? SYMBOL_SIZE_64 : SYMBOL_SIZE_32;
    table->info = write_elf_symbols(file->object, &table->contents->bytes, &names->bytes);
    return table->contents;
}

static void add_relocations(ElfFile *file, const ObjectSection *section,
                            const ObjectSection *symbols)
{
    const Object *object = file->object;
    const ElfRules *rules = elf_rules(object);
    uint8_t word = object->target->pointer_size;
    bool has_addends = !rules->has_addends_in_place || !rules->has_addends_in_place(object->target);
    ElfSection *table = add_elf_section(
        file, format_text(object->arena, ".rel%s%s", has_addends ? "a" : "", section->name),
        has_addends ? ELF_RELOCATIONS_WITH_ADDENDS : ELF_RELOCATIONS, ELF_INFO_IS_SECTION, word);
    table->link = symbols;
    table->info = section->index;
    table->entry_size = word * (has_addends ? 3U : 2U);
    Buffer *bytes = &table->contents->bytes;
    unsigned type_bits = word == 8 ? 32 : 8;
    EACH (const ObjectRelocation, relocation, section->relocations) {
        const NativeRelocation *native = &relocation->native;
        buffer_add_integer(bytes, native->offset, word);
        buffer_add_integer(bytes, (uint64_t)relocation->symbol->index << type_bits | native->type,
                           word);
        if (has_addends)
            buffer_add_integer(bytes, (uint64_t)native->addend, word);
    }
}

static void add_section_header(Buffer *table, uint8_t word, const ElfSection *section, size_t name,
                               size_t offset)
{
    const ObjectSection *contents = section->contents;
    buffer_add_integer(table, name, 4);
    buffer_add_integer(table, section->type, 4);
    buffer_add_integer(table, contents->flags, word);
    buffer_add_zeros(table, word); /* its address */
    buffer_add_integer(table, offset, word);
    buffer_add_integer(table, contents->bytes.bytes.count, word);
    buffer_add_integer(table, section->link ? section->link->index : 0, 4);
    buffer_add_integer(table, section->info, 4);
    buffer_add_integer(table, contents->alignment, word);
    buffer_add_integer(table, section->entry_size, word);
}

static size_t header_size(uint8_t word)
{
    return word == 8 ? HEADER_SIZE_64 : HEADER_SIZE_32;
}

static size_t section_header_size(uint8_t word)
{
    return word == 8 ? SECTION_HEADER_SIZE_64 : SECTION_HEADER_SIZE_32;
}

/* The names of the sections are in the last one. */
static void add_header(const ElfFile *file, size_t table_offset, Buffer *bytes)
{
    const Object *object = file->object;
    const ElfRules *rules = elf_rules(object);
    uint8_t word = object->target->pointer_size;
    const uint8_t identity[IDENTITY_SIZE] = {
        0x7f, 'E', 'L', 'F', word == 8 ? CLASS_64 : CLASS_32, LITTLE_ENDIAN_DATA, VERSION};
    buffer_add_bytes(bytes, identity, sizeof identity);
    buffer_add_integer(bytes, RELOCATABLE_FILE, 2);
    buffer_add_integer(bytes, object->rules->machine(object->target), 2);
    buffer_add_integer(bytes, VERSION, 4);
    buffer_add_zeros(bytes, (size_t)2 * word); /* no entry point, and no program headers */
    buffer_add_integer(bytes, table_offset, word);
    buffer_add_integer(bytes, rules->flags ? rules->flags(object->target) : 0, 4);
    buffer_add_integer(bytes, header_size(word), 2);
    buffer_add_zeros(bytes, 4); /* the size and number of program headers */
    buffer_add_integer(bytes, section_header_size(word), 2);
    buffer_add_integer(bytes, file->sections.count + 1, 2);
    buffer_add_integer(bytes, file->sections.count, 2);
}

static void write_sections(ElfFile *file, Buffer *bytes)
{
    uint8_t word = file->object->target->pointer_size;
    Buffer *names = &add_elf_section(file, ".shstrtab", ELF_STRINGS, 0, 1)->contents->bytes;
    Buffer contents = {.arena = file->object->arena};
    Buffer table = {.arena = file->object->arena};
    buffer_add_string(names, "");
    buffer_add_zeros(&contents, header_size(word));
    buffer_add_zeros(&table, section_header_size(word));
    EACH (const ElfSection, section, file->sections) {
        size_t name = buffer_add_string(names, section->contents->name);
        buffer_align(&contents, section->contents->alignment);
        add_section_header(&table, word, section, name, contents.bytes.count);
        buffer_add(&contents, buffer_text(&section->contents->bytes));
    }
    buffer_align(&contents, word);
    add_header(file, contents.bytes.count, bytes);
    buffer_add(bytes, text_after(buffer_text(&contents), header_size(word)));
    buffer_add(bytes, buffer_text(&table));
}

static bool write_elf(Object *object, Buffer *bytes)
{
    if (object->sections.count > CODE_SECTION_LIMIT)
        return diagnose(object->diagnostics, object->functions.items[0]->function->function.span,
                        "the functions of one file can lie in at most %d sections",
                        CODE_SECTION_LIMIT);
    ElfFile file = {.object = object};
    EACH (ObjectSection *, code, object->sections)
        list_section(&file, *code, ELF_PROGRAM_BITS, ELF_ALLOCATED | ELF_EXECUTABLE);
    if (object->functions.count)
        add_frames(&file);
    if (elf_rules(object)->add_attributes)
        add_attributes(&file);
    add_elf_section(&file, ".note.GNU-stack", ELF_PROGRAM_BITS, 0, 1);
    const ObjectSection *symbols = add_symbols(&file);
    for (size_t i = 0, count = object->sections.count; i < count; i++)
        if (object->sections.items[i]->relocations.count)
            add_relocations(&file, object->sections.items[i], symbols);
    write_sections(&file, bytes);
    return true;
}

const Format elf_format = {
    .name = "ELF",
    .symbol_prefix = "",
    .label_prefix = ".L",
    .code_section = ".text",
    .write = write_elf,
    .write_directives = write_elf_directives,
};
