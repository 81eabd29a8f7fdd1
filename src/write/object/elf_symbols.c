/* ELF's symbol table. Local symbols come first; among them are the mapping symbols, which tell
 * disassemblers and linkers where instructions and data start. */
#include "base/binary.h"
#include "write/object/elf.h"

typedef enum ElfBinding {
    BINDING_LOCAL,
    BINDING_GLOBAL,
    BINDING_WEAK,
} ElfBinding;

typedef enum SymbolType {
    TYPE_NONE,
    TYPE_FUNCTION = 2,
    TYPE_SECTION = 3,
    TYPE_THREAD_LOCAL = 6,
} SymbolType;

enum {
    BINDING_SHIFT = 4,
    VISIBILITY_HIDDEN = 2,
};

typedef struct ElfSymbol {
    const char *name;
    uint32_t section;
    uint64_t value;
    uint64_t size;
    ElfBinding binding;
    SymbolType type;
    bool is_hidden;
} ElfSymbol;

typedef struct SymbolWriter {
    const Object *object;
    Buffer *table;
    Buffer *names;
    uint32_t count;
} SymbolWriter;

static void add_extent(Buffer *table, const ElfSymbol *entry, uint8_t word)
{
    buffer_add_integer(table, entry->value, word);
    buffer_add_integer(table, entry->size, word);
}

static uint32_t add_entry(SymbolWriter *writer, ElfSymbol entry)
{
    uint8_t word = writer->object->target->pointer_size;
    Buffer *table = writer->table;
    buffer_add_integer(table, entry.name ? buffer_add_string(writer->names, entry.name) : 0, 4);
    if (word == 4)
        add_extent(table, &entry, word);
    buffer_add_integer(table, entry.binding << BINDING_SHIFT | entry.type, 1);
    buffer_add_integer(table, entry.is_hidden ? VISIBILITY_HIDDEN : 0, 1);
    buffer_add_integer(table, entry.section, 2);
    if (word == 8)
        add_extent(table, &entry, word);
    return writer->count++;
}

static ElfSymbol entry_of(const Object *object, const ObjectSymbol *symbol)
{
    static const ElfBinding bindings[] = {[LINKAGE_GLOBAL] = BINDING_GLOBAL,
                                          [LINKAGE_LOCAL] = BINDING_LOCAL,
                                          [LINKAGE_WEAK] = BINDING_WEAK};
    if (symbol->kind == OBJECT_SYMBOL_UNDEFINED)
        return (ElfSymbol){symbol->name, .binding = BINDING_GLOBAL,
                           .type = symbol->is_thread_local ? TYPE_THREAD_LOCAL : TYPE_NONE};
    if (symbol->kind == OBJECT_SYMBOL_SECTION)
        return (ElfSymbol){.section = symbol->section->index, .type = TYPE_SECTION};
    ElfSymbol entry = {symbol->name, symbol->section->index, .value = symbol->offset};
    if (symbol->kind == OBJECT_SYMBOL_FUNCTION) {
        const ObjectFunction *function = symbol->function;
        entry.value |= has_tagged_address(object, function);
        entry.size = function_code(function)->size;
        entry.binding = bindings[function->linkage];
        entry.type = TYPE_FUNCTION;
        entry.is_hidden = function->is_hidden;
    }
    return entry;
}

static void add_mapping_symbols(SymbolWriter *writer, const ObjectSymbol *function)
{
    const Object *object = writer->object;
    const char *last = NULL;
    EACH (const Item, item, function_code(function->function)->items) {
        const char *name = item->is_code ? elf_rules(object)->mapping_symbol(&item->mode) : "$d";
        if (!last || strcmp(name, last) != 0)
            add_entry(writer, (ElfSymbol){name, function->section->index,
                                          .value = function->offset + item->offset});
        last = name;
    }
}

/* Until it is numbered, a section's symbol has an index only if a relocation names it. */
static void add_symbols(SymbolWriter *writer, bool are_local)
{
    EACH (ObjectSymbol *, each, writer->object->symbols) {
        ObjectSymbol *symbol = *each;
        ElfSymbol entry = entry_of(writer->object, symbol);
        if ((entry.binding == BINDING_LOCAL) == are_local &&
            (symbol->kind != OBJECT_SYMBOL_SECTION || symbol->index))
            symbol->index = add_entry(writer, entry);
    }
}

uint32_t write_elf_symbols(Object *object, Buffer *table, Buffer *names)
{
    EACH (ObjectSection *, section, object->sections)
        EACH (ObjectRelocation, relocation, (*section)->relocations)
            relocation->symbol->index = UINT32_MAX;
    SymbolWriter writer = {object, table, names, 0};
    buffer_add_string(names, "");
    add_entry(&writer, (ElfSymbol){0});
    add_symbols(&writer, true);
    if (elf_rules(object)->mapping_symbol)
        EACH (ObjectSymbol *, function, object->functions)
            add_mapping_symbols(&writer, *function);
    uint32_t first_global = writer.count;
    add_symbols(&writer, false);
    return first_global;
}
