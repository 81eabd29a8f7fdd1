/* A COFF object file: the header, the table of sections, each one's bytes and relocations, the
 * symbols, and the strings that are too long for those tables. */
#include "write/object/coff.h"

#include "base/binary.h"

enum {
    HEADER_SIZE = 20,
    SYMBOL_TABLE_FIELD = 8,
    SECTION_HEADER_SIZE = 40,
    RELOCATION_SIZE = 10,
    SYMBOL_SIZE = 18,
    NAME_SIZE = 8,
    SECTION_LIMIT = 0xfeff,
    SECTION_NAME_LIMIT = 9999999, /* the farthest string that "/" and seven digits can name */
    WEAK_EXTERNAL = 105,
    WEAK_IS_ALIAS = 3,
};

/* A section's characteristics. */
enum {
    CODE = 0x60000020,
    CONSTANT_DATA = 0x40000040,
    ALIGNMENT_SHIFT = 20,
    MANY_RELOCATIONS = 0x01000000,
};

typedef struct Writer {
    Object *object;
    Buffer *bytes;
    Buffer symbols;
    Buffer strings;
} Writer;

static ObjectSection *data_section(Object *object, const char *name, uint64_t alignment)
{
    ObjectSection *section = object_section(object, name);
    section->alignment = section->alignment < alignment ? alignment : section->alignment;
    section->flags |= CONSTANT_DATA;
    buffer_align(&section->bytes, alignment);
    return section;
}

static void add_pointers(Object *object)
{
    CoffPointers pointers = coff_redirect(object);
    uint8_t size = object->target->pointer_size;
    EACH (CoffPointer, pointer, pointers) {
        ObjectSection *section = data_section(object, ".rdata", size);
        pointer->label->section = section;
        pointer->label->offset = section->bytes.bytes.count;
        object_add_address(object, section, pointer->target, 0, size, false);
    }
}

static void add_image_address(Object *object, ObjectSection *table, const ObjectSection *section,
                              uint64_t offset)
{
    NativeRelocation native = {table->bytes.bytes.count,
                               .type = coff_rules(object)->image_relative};
    PUSH(object->arena, &table->relocations, (ObjectRelocation){native, .symbol = section->symbol});
    buffer_add_integer(&table->bytes, offset, COFF_WORD);
}

/* A weak function's data describes this code whichever definition wins, so it names the section. */
static bool add_unwind_data(Object *object, const ObjectSymbol *function)
{
    WindowsUnwind unwind;
    if (!coff_describe(object, function->function, &unwind))
        return false;
    if (!unwind.record.count)
        return true;
    ObjectSection *records = data_section(object, ".xdata", COFF_WORD);
    ObjectSection *table = data_section(object, ".pdata", COFF_WORD);
    add_image_address(object, table, function->section, function->offset);
    if (unwind.lists_end)
        add_image_address(object, table, function->section, function->offset + unwind.length);
    add_image_address(object, table, records, records->bytes.bytes.count);
    buffer_add_bytes(&records->bytes, unwind.record.items, unwind.record.count);
    return true;
}

static void add_short_name(Buffer *table, const char *name)
{
    buffer_add(table, text_of(name));
    buffer_add_zeros(table, NAME_SIZE - strlen(name));
}

static uint32_t symbol_count(const Writer *writer)
{
    return (uint32_t)(writer->symbols.bytes.count / SYMBOL_SIZE);
}

/* An auxiliary record is to follow if the class is that of a weak symbol, or this is a section. */
static void add_symbol(Writer *writer, const ObjectSymbol *symbol, unsigned class)
{
    Buffer *table = &writer->symbols;
    if (strlen(symbol->name) <= NAME_SIZE) {
        add_short_name(table, symbol->name);
    } else {
        buffer_add_zeros(table, COFF_WORD);
        buffer_add_integer(table, buffer_add_string(&writer->strings, symbol->name), COFF_WORD);
    }
    buffer_add_integer(table, symbol->offset, COFF_WORD);
    buffer_add_integer(table, symbol->section ? symbol->section->index : 0, 2);
    buffer_add_integer(table, symbol->kind == OBJECT_SYMBOL_FUNCTION ? COFF_FUNCTION_TYPE : 0, 2);
    buffer_add_integer(table, class, 1);
    buffer_add_integer(table, class == WEAK_EXTERNAL || symbol->kind == OBJECT_SYMBOL_SECTION, 1);
}

static uint16_t stated_relocations(const ObjectSection *section)
{
    return section->relocations.count < UINT16_MAX ? (uint16_t)section->relocations.count
                                                   : UINT16_MAX;
}

static void add_section_symbol(Writer *writer, const ObjectSection *section)
{
    add_symbol(writer, section->symbol, COFF_STATIC);
    buffer_add_integer(&writer->symbols, section->bytes.bytes.count, COFF_WORD);
    buffer_add_integer(&writer->symbols, stated_relocations(section), 2);
    buffer_add_zeros(&writer->symbols, SYMBOL_SIZE - COFF_WORD - 2);
}

/* A weak symbol is an undefined one with a fallback, which is global. So that two objects may both
 * have one, its name also holds that of a function which only this object can define. */
static void add_weak_symbol(Writer *writer, const ObjectSymbol *symbol, const char *unique)
{
    add_symbol(writer, &(ObjectSymbol){OBJECT_SYMBOL_FUNCTION, .name = symbol->name},
               WEAK_EXTERNAL);
    buffer_add_integer(&writer->symbols, symbol_count(writer) + 1, COFF_WORD);
    buffer_add_integer(&writer->symbols, WEAK_IS_ALIAS, COFF_WORD);
    buffer_add_zeros(&writer->symbols, SYMBOL_SIZE - 2 * COFF_WORD);
    ObjectSymbol fallback = *symbol;
    fallback.name = format_text(writer->object->arena, ".weak.%s.default.%s", symbol->name, unique);
    add_symbol(writer, &fallback, COFF_EXTERNAL);
}

static void add_symbols(Writer *writer)
{
    const char *unique = "";
    EACH (ObjectSymbol *, function, writer->object->functions)
        if (!*unique && (*function)->function->linkage == LINKAGE_GLOBAL)
            unique = (*function)->name;
    EACH (ObjectSymbol *, each, writer->object->symbols) {
        ObjectSymbol *symbol = *each;
        Linkage linkage = symbol->section ? LINKAGE_LOCAL : LINKAGE_GLOBAL;
        if (symbol->kind == OBJECT_SYMBOL_FUNCTION)
            linkage = symbol->function->linkage;
        symbol->index = symbol_count(writer);
        if (symbol->section && symbol == symbol->section->symbol)
            add_section_symbol(writer, symbol->section);
        else if (linkage == LINKAGE_WEAK)
            add_weak_symbol(writer, symbol, unique);
        else
            add_symbol(writer, symbol, linkage == LINKAGE_LOCAL ? COFF_STATIC : COFF_EXTERNAL);
    }
}

static void add_relocation(Buffer *bytes, uint64_t offset, uint32_t symbol, uint32_t type)
{
    buffer_add_integer(bytes, offset, COFF_WORD);
    buffer_add_integer(bytes, symbol, COFF_WORD);
    buffer_add_integer(bytes, type, 2);
}

/* `contents` will be at `start` in the file. */
static void add_section(Writer *writer, const ObjectSection *section, const char *name,
                        Buffer *contents, size_t start)
{
    Buffer *header = writer->bytes;
    size_t size = section->bytes.bytes.count;
    size_t count = section->relocations.count;
    bool has_many = count >= UINT16_MAX;
    add_short_name(header, name);
    buffer_add_zeros(header, (size_t)2 * COFF_WORD); /* its size and address in memory */
    buffer_add_integer(header, size, COFF_WORD);
    buffer_add_integer(header, size ? start + contents->bytes.count : 0, COFF_WORD);
    buffer_add_integer(header, count ? start + contents->bytes.count + size : 0, COFF_WORD);
    buffer_add_zeros(header, COFF_WORD); /* where its line numbers are */
    buffer_add_integer(header, stated_relocations(section), 2);
    buffer_add_zeros(header, 2);
    buffer_add_integer(header,
                       section->flags | bit_length(section->alignment) << ALIGNMENT_SHIFT |
                           (has_many ? MANY_RELOCATIONS : 0),
                       COFF_WORD);

    buffer_add_bytes(contents, section->bytes.bytes.items, size);
    if (has_many)
        add_relocation(contents, count + 1, 0, 0);
    EACH (ObjectRelocation, relocation, section->relocations)
        add_relocation(contents, relocation->native.offset, relocation->symbol->index,
                       relocation->native.type);
}

static bool write_file(Object *object, Buffer *bytes)
{
    Writer writer = {object, bytes, {.arena = object->arena}, {.arena = object->arena}};
    ARRAY(const char *) names = {0};
    buffer_add_zeros(&writer.strings, COFF_WORD);
    EACH (ObjectSection *, section, object->sections) {
        const char *name = (*section)->name;
        if (strlen(name) > NAME_SIZE || *name == '/')
            name = format_text(object->arena, "/%zu", buffer_add_string(&writer.strings, name));
        PUSH(object->arena, &names, name);
        (*section)->index = (uint32_t)names.count;
    }
    if (names.count > SECTION_LIMIT || writer.strings.bytes.count > SECTION_NAME_LIMIT)
        return diagnose(object->diagnostics, object->functions.items[0]->function->function.span,
                        "COFF cannot hold this many sections");
    add_symbols(&writer);

    buffer_add_integer(bytes, object->rules->machine(object->target), 2);
    buffer_add_integer(bytes, names.count, 2);
    buffer_add_zeros(bytes,
                     (size_t)2 * COFF_WORD); /* no time, and the symbols' place comes later */
    buffer_add_integer(bytes, symbol_count(&writer), COFF_WORD);
    buffer_add_zeros(bytes, COFF_WORD); /* no optional header, and no flags */
    Buffer contents = {.arena = object->arena};
    for (size_t i = 0; i < names.count; i++)
        add_section(&writer, object->sections.items[i], names.items[i], &contents,
                    HEADER_SIZE + names.count * SECTION_HEADER_SIZE);
    buffer_add(bytes, buffer_text(&contents));
    buffer_set_integer(bytes, SYMBOL_TABLE_FIELD, bytes->bytes.count, COFF_WORD);
    buffer_add(bytes, buffer_text(&writer.symbols));
    buffer_set_integer(&writer.strings, 0, writer.strings.bytes.count, COFF_WORD);
    buffer_add(bytes, buffer_text(&writer.strings));
    return true;
}

static bool write_coff(Object *object, Buffer *bytes)
{
    EACH (ObjectSection *, section, object->sections)
        (*section)->flags = CODE;
    add_pointers(object);
    bool is_sound = true;
    EACH (ObjectSymbol *, function, object->functions)
        is_sound &= add_unwind_data(object, *function);
    return is_sound && write_file(object, bytes);
}

static bool refuse_narrow(Object *object, Buffer *bytes)
{
    (void)bytes;
    Span span =
        object->functions.count ? object->functions.items[0]->function->function.span : (Span){0};
    return diagnose(object->diagnostics, span,
                    "inlay writes no object files for 32-bit Windows; compile with 'inlay cc'");
}

const Format coff_format = {"COFF",
                            "",
                            ".L",
                            ".text",
                            .padding = coff_padding,
                            .write = write_coff,
                            .write_directives = coff_write_directives};

const Format narrow_coff_format = {
    "COFF", "_", "L", ".text", .write = refuse_narrow, .write_directives = coff_write_directives};
