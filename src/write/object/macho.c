/* A Mach-O object file: one nameless segment that holds every section, a build version, and the
 * symbols. Each function is a subsection that the linker may move or drop, so whatever refers to a
 * place in one names the function. */
#include "write/object/macho.h"

#include "base/binary.h"

#include <ctype.h>
#include <stdlib.h>

#define MAGIC 0xfeedfacf

enum {
    OBJECT_FILE = 1,
    SUBSECTIONS_VIA_SYMBOLS = 0x2000,
    HEADER_SIZE = 32,
    COMMAND_COUNT = 4,
    SEGMENT_COMMAND = 0x19,
    SEGMENT_COMMAND_SIZE = 72,
    SECTION_HEADER_SIZE = 80,
    VERSION_COMMAND = 0x32,
    VERSION_COMMAND_SIZE = 24,
    SYMBOLS_COMMAND = 0x2,
    SYMBOLS_COMMAND_SIZE = 24,
    GROUPS_COMMAND = 0xb,
    GROUPS_COMMAND_SIZE = 80,
    SYMBOL_SIZE = 16,
    RELOCATION_SIZE = 8,
    ANY_ACCESS = 7,
};

/* Parts of a symbol's type, and of its description. */
enum {
    EXTERNAL = 0x01,
    IN_SECTION = 0x0e,
    PRIVATE_EXTERNAL = 0x10,
    WEAK_DEFINITION = 0x80,
};

enum {
    PLATFORM_MACOS = 1,
    PLATFORM_IOS = 2,
    PLATFORM_CATALYST = 6,
    PLATFORM_IOS_SIMULATOR = 7,
    OLDEST_IOS = 0x000e0000,
};

/* In the order of the symbol table. */
typedef enum SymbolGroup {
    GROUP_LOCAL,
    GROUP_EXTERNAL,
    GROUP_UNDEFINED,
    GROUP_COUNT,
} SymbolGroup;

typedef struct MachoWriter {
    Object *object;
    Buffer relocations;
    Buffer symbols;
    Buffer strings;
    uint32_t group_sizes[GROUP_COUNT];
} MachoWriter;

/* GROUP_COUNT for one that is left out of the table. */
static SymbolGroup group_of(const ObjectSymbol *symbol)
{
    if (symbol->kind == OBJECT_SYMBOL_UNDEFINED)
        return GROUP_UNDEFINED;
    if (symbol->kind == OBJECT_SYMBOL_FUNCTION)
        return symbol->function->linkage == LINKAGE_LOCAL ? GROUP_LOCAL : GROUP_EXTERNAL;
    return symbol->kind == OBJECT_SYMBOL_LABEL && !symbol->function ? GROUP_LOCAL : GROUP_COUNT;
}

static int compare_symbols(const void *left, const void *right)
{
    const ObjectSymbol *a = *(ObjectSymbol *const *)left;
    const ObjectSymbol *b = *(ObjectSymbol *const *)right;
    return group_of(a) != group_of(b) ? (int)group_of(a) - (int)group_of(b)
                                      : strcmp(a->name, b->name);
}

static void add_symbol(MachoWriter *writer, ObjectSymbol *symbol, SymbolGroup group)
{
    Buffer *table = &writer->symbols;
    bool is_exported = group == GROUP_EXTERNAL;
    unsigned type = (symbol->section ? IN_SECTION : 0) | (group == GROUP_LOCAL ? 0 : EXTERNAL) |
                    (is_exported && symbol->function->is_hidden ? PRIVATE_EXTERNAL : 0);
    bool is_weak = is_exported && symbol->function->linkage == LINKAGE_WEAK;
    symbol->index = (uint32_t)(table->bytes.count / SYMBOL_SIZE);
    writer->group_sizes[group]++;
    buffer_add_integer(table, buffer_add_string(&writer->strings, symbol->name), MACHO_WORD);
    buffer_add_integer(table, type, 1);
    buffer_add_integer(table, symbol->section ? symbol->section->index : 0, 1);
    buffer_add_integer(table, is_weak ? WEAK_DEFINITION : 0, 2);
    buffer_add_integer(table, macho_symbol_address(writer->object, symbol), MACHO_ADDRESS);
}

static void add_symbols(MachoWriter *writer)
{
    Object *object = writer->object;
    if (object->symbols.count)
        qsort((void *)object->symbols.items, object->symbols.count, sizeof *object->symbols.items,
              compare_symbols);
    buffer_add_string(&writer->strings, "");
    EACH (ObjectSymbol *, symbol, object->symbols)
        if (group_of(*symbol) != GROUP_COUNT)
            add_symbol(writer, *symbol, group_of(*symbol));
    buffer_align(&writer->strings, MACHO_ADDRESS);
}

/* `number` is that of a symbol if it is external; otherwise that of a section, or an addend. */
static void add_entry(Buffer *table, const NativeRelocation *native, uint64_t number,
                      bool is_external)
{
    buffer_add_integer(table, native->offset, MACHO_WORD);
    buffer_add_integer(table, number, 3);
    buffer_add_integer(table,
                       native->is_relative | first_bit(native->size) << 1 |
                           (unsigned)is_external << 3 | native->type << 4,
                       1);
}

static void add_relocation(MachoWriter *writer, const ObjectRelocation *relocation)
{
    const NativeRelocation *native = &relocation->native;
    const ObjectSymbol *symbol = relocation->symbol;
    if (native->addend) {
        NativeRelocation addend = {native->offset, macho_rules(writer->object)->addend,
                                   .size = native->size};
        add_entry(&writer->relocations, &addend, (uint64_t)native->addend, false);
    }
    bool is_section = symbol->kind == OBJECT_SYMBOL_SECTION;
    add_entry(&writer->relocations, native, is_section ? symbol->section->index : symbol->index,
              !is_section);
}

static void add_words(Buffer *bytes, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_add_integer(bytes, words[i], MACHO_WORD);
}

#define ADD_WORDS(bytes, ...) \
    add_words(bytes, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

static void add_name(Buffer *bytes, Text name)
{
    buffer_add(bytes, name);
    buffer_add_zeros(bytes, MACHO_NAME_SIZE - name.length);
}

/* The sections' bytes will be at `start` in the file, and the relocations at `end`. */
static void add_segment(MachoWriter *writer, uint64_t start, uint64_t end, Buffer *bytes)
{
    const Object *object = writer->object;
    size_t count = object->sections.count;
    ADD_WORDS(bytes, SEGMENT_COMMAND, SEGMENT_COMMAND_SIZE + count * SECTION_HEADER_SIZE);
    buffer_add_zeros(bytes, MACHO_NAME_SIZE + MACHO_ADDRESS);
    buffer_add_integer(bytes, macho_section_address(object, NULL), MACHO_ADDRESS);
    buffer_add_integer(bytes, start, MACHO_ADDRESS);
    buffer_add_integer(bytes, macho_section_address(object, NULL), MACHO_ADDRESS);
    ADD_WORDS(bytes, ANY_ACCESS, ANY_ACCESS, count, 0);
    EACH (ObjectSection *, each, object->sections) {
        const ObjectSection *section = *each;
        uint64_t address = macho_section_address(object, section);
        size_t first = writer->relocations.bytes.count;
        EACH (ObjectRelocation, relocation, section->relocations)
            add_relocation(writer, relocation);
        size_t entries = (writer->relocations.bytes.count - first) / RELOCATION_SIZE;
        add_name(bytes, macho_section_name(section).section);
        add_name(bytes, macho_section_name(section).segment);
        buffer_add_integer(bytes, address, MACHO_ADDRESS);
        buffer_add_integer(bytes, section->bytes.bytes.count, MACHO_ADDRESS);
        ADD_WORDS(bytes, start + address, first_bit(section->alignment), entries ? end + first : 0,
                  entries, section->flags, 0, 0, 0);
    }
}

/* The version in a triple such as arm64-apple-ios15.2, in 16, 8 and 8 bits; zero if it has none. */
static uint32_t version_after(const char *system)
{
    uint32_t version = 0;
    const char *at = system + strcspn(system, "-0123456789");
    for (int shift = 16; shift >= 0 && isdigit((unsigned char)*at); shift -= 8) {
        char *end;
        version |= (uint32_t)(strtoul(at, &end, 10) & UINT8_MAX) << shift;
        at = end + (*end == '.');
    }
    return version;
}

/* Linkers refuse an object for another platform, and warn of one for a later version. */
static void add_build_version(const Object *object, Buffer *bytes)
{
    const char *triple = object->target->triple;
    const char *ios = strstr(triple, "-ios");
    const char *system = ios ? ios : strstr(triple, "-macos");
    uint32_t platform = !ios                        ? PLATFORM_MACOS
                        : strstr(ios, "-simulator") ? PLATFORM_IOS_SIMULATOR
                        : strstr(ios, "-macabi")    ? PLATFORM_CATALYST
                                                    : PLATFORM_IOS;
    uint32_t version = system ? version_after(system + 1) : 0;
    if (!version)
        version = ios ? OLDEST_IOS : macho_rules(object)->oldest_macos;
    ADD_WORDS(bytes, VERSION_COMMAND, VERSION_COMMAND_SIZE, platform, version, 0, 0);
}

static void add_symbol_commands(const MachoWriter *writer, uint64_t start, Buffer *bytes)
{
    const uint32_t *sizes = writer->group_sizes;
    size_t table_size = writer->symbols.bytes.count;
    ADD_WORDS(bytes, SYMBOLS_COMMAND, SYMBOLS_COMMAND_SIZE, start, table_size / SYMBOL_SIZE,
              start + table_size, writer->strings.bytes.count);
    size_t end = bytes->bytes.count + GROUPS_COMMAND_SIZE;
    ADD_WORDS(bytes, GROUPS_COMMAND, GROUPS_COMMAND_SIZE);
    for (uint32_t group = 0, first = 0; group < GROUP_COUNT; first += sizes[group++])
        ADD_WORDS(bytes, first, sizes[group]);
    buffer_add_zeros(bytes, end - bytes->bytes.count);
}

static void write_file(Object *object, Buffer *bytes)
{
    Buffer empty = {.arena = object->arena};
    MachoWriter writer = {object, empty, empty, .strings = empty};
    for (size_t i = 0; i < object->sections.count; i++)
        object->sections.items[i]->index = (uint32_t)i + 1;
    add_symbols(&writer);

    uint64_t commands_size = SEGMENT_COMMAND_SIZE + object->sections.count * SECTION_HEADER_SIZE +
                             VERSION_COMMAND_SIZE + SYMBOLS_COMMAND_SIZE + GROUPS_COMMAND_SIZE;
    uint64_t start = HEADER_SIZE + commands_size;
    uint64_t end = (start + macho_section_address(object, NULL) + MACHO_ADDRESS - 1) /
                   MACHO_ADDRESS * MACHO_ADDRESS;
    ADD_WORDS(bytes, MAGIC, object->rules->machine(object->target),
              macho_rules(object)->processor_subtype, OBJECT_FILE, COMMAND_COUNT, commands_size,
              SUBSECTIONS_VIA_SYMBOLS, 0);
    add_segment(&writer, start, end, bytes);
    add_build_version(object, bytes);
    add_symbol_commands(&writer, end + writer.relocations.bytes.count, bytes);
    EACH (ObjectSection *, section, object->sections) {
        buffer_add_zeros(bytes,
                         start + macho_section_address(object, *section) - bytes->bytes.count);
        buffer_add(bytes, buffer_text(&(*section)->bytes));
    }
    buffer_align(bytes, MACHO_ADDRESS);
    buffer_add(bytes, buffer_text(&writer.relocations));
    buffer_add(bytes, buffer_text(&writer.symbols));
    buffer_add(bytes, buffer_text(&writer.strings));
}

static bool write_macho(Object *object, Buffer *bytes)
{
    if (!macho_accept_functions(object))
        return false;
    macho_complete_sections(object);
    write_file(object, bytes);
    return true;
}

const Format macho_format = {"Mach-O",
                             "_",
                             "L",
                             "__TEXT,__text",
                             .moves_functions = true,
                             .write = write_macho,
                             .write_directives = macho_write_directives};
