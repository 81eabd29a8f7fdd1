/* GDB's JIT interface, which LLDB has too. The debugger keeps a breakpoint in one function, and at
 * each stop reads an object file from a list. Ours hold only symbols: the code is where it runs. */
#include "assembler.h"
#include "host.h"

#ifdef __ELF__
#include <elf.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

typedef struct JitDebugEntry {
    struct JitDebugEntry *next;
    struct JitDebugEntry *previous;
    char *file;
    uint64_t size;
} JitDebugEntry;

typedef enum DebugAction {
    DEBUG_NOTHING,
    DEBUG_REGISTER,
    DEBUG_UNREGISTER
} DebugAction;

typedef struct DebugDescriptor {
    uint32_t version;
    uint32_t action;
    JitDebugEntry *relevant;
    JitDebugEntry *first;
} DebugDescriptor;

/* The debugger knows these by name. They are weak, as another JIT in the program may have them. */
/* NOLINTBEGIN(misc-use-internal-linkage) */
INLAY_PUBLIC __attribute__((weak)) DebugDescriptor __jit_debug_descriptor = {.version = 1};
INLAY_PUBLIC __attribute__((weak, noinline)) void __jit_debug_register_code(void);
/* NOLINTEND(misc-use-internal-linkage) */

void __jit_debug_register_code(void)
{
    atomic_signal_fence(memory_order_seq_cst);
}

enum {
    TEXT = 1,
    SYMBOLS,
    STRINGS,
    SECTION_COUNT
};

/* The file starts so. Its symbols follow, and then its strings. */
typedef struct Headers {
    ElfW(Ehdr) file;
    ElfW(Shdr) sections[SECTION_COUNT];
    ElfW(Sym) no_symbol;
} Headers;

static const char section_names[] = "\0.text\0.symtab\0.strtab";

static Headers make_headers(const JitCommit *commit, size_t symbol_count, size_t strings_size)
{
    bool is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    return (Headers){
        .file = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
                             sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32,
                             is_little ? ELFDATA2LSB : ELFDATA2MSB, EV_CURRENT},
                 .e_type = ET_REL,
                 .e_machine = HOST_ELF_MACHINE,
                 .e_version = EV_CURRENT,
                 .e_shoff = offsetof(Headers, sections),
                 .e_ehsize = sizeof(ElfW(Ehdr)),
                 .e_shentsize = sizeof(ElfW(Shdr)),
                 .e_shnum = SECTION_COUNT,
                 .e_shstrndx = STRINGS},
        .sections[TEXT] = {.sh_name = sizeof "",
                           .sh_type = SHT_NOBITS,
                           .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                           .sh_addr = (uintptr_t)commit->base,
                           .sh_size = commit->size},
        .sections[SYMBOLS] = {.sh_name = sizeof "\0.text",
                              .sh_type = SHT_SYMTAB,
                              .sh_offset = offsetof(Headers, no_symbol),
                              .sh_size = (symbol_count + 1) * sizeof(ElfW(Sym)),
                              .sh_link = STRINGS,
                              .sh_info = 1,
                              .sh_entsize = sizeof(ElfW(Sym))},
        .sections[STRINGS] = {.sh_name = sizeof "\0.text\0.symtab",
                              .sh_type = SHT_STRTAB,
                              .sh_offset = sizeof(Headers) + symbol_count * sizeof(ElfW(Sym)),
                              .sh_size = strings_size},
    };
}

static void write_file(JitBytes *file, const JitCommit *commit, const JitSymbol *symbols,
                       size_t count)
{
    size_t strings_size = sizeof section_names;
    for (size_t i = 0; i < count; i++)
        strings_size += strlen(symbols[i].name) + 1;
    Headers headers = make_headers(commit, count, strings_size);
    jit_append(file, &headers, sizeof headers);
    size_t name = sizeof section_names;
    for (size_t i = 0; i < count; i++) {
        ElfW(Sym) symbol = {.st_name = (uint32_t)name,
                            .st_info = ELF32_ST_INFO(STB_GLOBAL, STT_FUNC),
                            .st_shndx = TEXT,
                            .st_value = symbols[i].offset,
                            .st_size = symbols[i].size};
        jit_append(file, &symbol, sizeof symbol);
        name += strlen(symbols[i].name) + 1;
    }
    jit_append(file, section_names, sizeof section_names);
    for (size_t i = 0; i < count; i++)
        jit_append(file, symbols[i].name, strlen(symbols[i].name) + 1);
}

static void notify(DebugAction action, JitDebugEntry *entry)
{
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.relevant = entry;
    __jit_debug_register_code();
    __jit_debug_descriptor.action = DEBUG_NOTHING;
    __jit_debug_descriptor.relevant = NULL;
}

bool jit_tell_debugger(Jit *jit, JitCommit *commit, const JitSymbol *symbols, size_t count)
{
    JitBytes file = {0};
    write_file(&file, commit, symbols, count);
    JitDebugEntry *entry = malloc(sizeof *entry);
    if (!entry || file.has_failed || !jit_lock_process()) {
        free(entry);
        free(file.data);
        return jit_out_of_memory(jit, NULL);
    }
    *entry = (JitDebugEntry){__jit_debug_descriptor.first, NULL, file.data, file.size};
    if (entry->next)
        entry->next->previous = entry;
    __jit_debug_descriptor.first = entry;
    notify(DEBUG_REGISTER, entry);
    jit_unlock_process();
    commit->debug_entry = entry;
    return true;
}

void jit_untell_debugger(JitCommit *commit)
{
    JitDebugEntry *entry = commit->debug_entry;
    jit_lock_process(); /* which cannot fail a second time */
    *(entry->previous ? &entry->previous->next : &__jit_debug_descriptor.first) = entry->next;
    if (entry->next)
        entry->next->previous = entry->previous;
    notify(DEBUG_UNREGISTER, entry);
    jit_unlock_process();
    free(entry->file);
    free(entry);
}

#else

bool jit_tell_debugger(Jit *jit, JitCommit *commit, const JitSymbol *symbols, size_t count)
{
    (void)commit, (void)symbols, (void)count;
    return jit_fail(jit, NULL, "INLAY_JIT_GDB needs a system that uses ELF");
}

void jit_untell_debugger(JitCommit *commit)
{
    (void)commit;
}

#endif
