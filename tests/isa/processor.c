/* The instruction is put between code that loads every register from a State and code that stores
 * them all back. The State lies at a low address, so that code needs no register to reach it. */
#include "processor.h"

#include <signal.h>
#include <sys/mman.h>

enum {
    CODE_SIZE = 8192,
    SIGNAL_STACK_SIZE = 1 << 17,
    LOW_ADDRESS = 0x10000000,
    PRESERVED_REGISTERS = 1 << X86_BX | 1 << X86_BP | 15 << X86_R12,
};

typedef struct Pages {
    uint8_t code[CODE_SIZE];
    State state;
    uint64_t flags;
    uint64_t saved_stack;

} Pages;

static const uint8_t flag_bits[X86_FLAG_COUNT] = {0, 2, 4, 6, 7, 11, 10};
static sigjmp_buf fault;

static void on_fault(int signal_number)
{
    (void)signal_number;
    siglongjmp(fault, 1);
}

static bool catch_faults(void)
{
    static uint8_t signal_stack[SIGNAL_STACK_SIZE]; /* far from where rsp may point */
    stack_t stack = {.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_SIZE};
    struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_ONSTACK | SA_NODEFER};
    return !sigaltstack(&stack, NULL) && !sigaction(SIGILL, &action, NULL) &&
           !sigaction(SIGSEGV, &action, NULL) && !sigaction(SIGFPE, &action, NULL) &&
           !sigaction(SIGBUS, &action, NULL);
}

static void emit(Buffer *code, const char *line)
{
    Diagnostics diagnostics = {.arena = code->arena};
    Instruction instruction;
    Encoding encoding;
    if (assemble_line(&diagnostics, test_mode(8, X86_INTEL), line, &instruction, &encoding))
        buffer_add(code, (Text){(const char *)encoding.bytes, encoding.size});
    else
        emit(code, "ud2");
}

static void emit_move(Buffer *code, const char *mnemonic, const char *name, const void *place,
                      bool loads)
{
    emit(code, loads ? format_text(code->arena, "%s %s, [%p]", mnemonic, name, place)
                     : format_text(code->arena, "%s [%p], %s", mnemonic, place, name));
}

static void emit_registers(const Processor *processor, Buffer *code, bool loads)
{
    const State *state = &((const Pages *)processor->pages)->state;
    const char *moves[] = {"", "mov", processor->counts[X86_MASK] ? "vmovdqu64" : "vmovdqu",
                           "kmovq", "movq"};
    for (unsigned file = X86_GENERAL; file <= X86_MMX; file++)
        for (uint8_t number = 0; number < processor->counts[file]; number++)
            emit_move(
                code, moves[file],
                x86_isa.register_name((Register){file, number, .size = processor->lanes[file]}),
                state->registers[file][number], loads);
}

static void emit_frame(Processor *processor, Buffer *entry, Buffer *exit)
{
    Pages *pages = (Pages *)processor->pages;
    for (unsigned number = 0; number <= X86_R15; number++)
        if (PRESERVED_REGISTERS >> number & 1)
            emit(entry,
                 format_text(entry->arena, "push %s",
                             x86_isa.register_name((Register){X86_GENERAL, number, .size = 8})));
    emit_move(entry, "mov", "rsp", &pages->saved_stack, false);
    emit(entry, format_text(entry->arena, "push [%p]", (void *)&pages->flags));
    emit(entry, "popf");
    emit_registers(processor, entry, true);

    emit_registers(processor, exit, false);
    emit_move(exit, "mov", "rsp", &pages->saved_stack, true);
    emit(exit, "pushf");
    emit(exit, format_text(exit->arena, "pop [%p]", (void *)&pages->flags));
    for (uint8_t number = X86_R15 + 1; number--;)
        if (PRESERVED_REGISTERS >> number & 1)
            emit(exit,
                 format_text(exit->arena, "pop %s",
                             x86_isa.register_name((Register){X86_GENERAL, number, .size = 8})));
    emit(exit, "cld");
    emit(exit, "emms");
    emit(exit, "vzeroupper");
    emit(exit, "ret");
}

bool processor_start(Arena *arena, Processor *processor)
{
#ifdef __x86_64__
    bool has_avx = __builtin_cpu_supports("avx");
    bool is_wide = __builtin_cpu_supports("avx512bw");
#else
    bool has_avx = false;
    bool is_wide = false;
#endif
    /* NOLINTNEXTLINE(performance-no-int-to-ptr, clang-analyzer-security.MmapWriteExec) */
    Pages *pages = mmap((void *)LOW_ADDRESS, sizeof *pages, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!has_avx || (uintptr_t)pages > INT32_MAX || !catch_faults())
        return false;
    *processor = (Processor){
        .pages = (uint8_t *)pages,
        .memory = (uintptr_t)pages->state.memory,
        .counts = {0, 16, is_wide ? 32 : 16, is_wide ? 8 : 0, 8, 0, 1},
        .lanes = {0, 8, is_wide ? 64 : 32, 8, 8, 0, X86_FLAG_COUNT},
    };
    Buffer entry = {.arena = arena};
    Buffer exit = {.arena = arena};
    emit_frame(processor, &entry, &exit);
    processor->entry_size = entry.bytes.count;
    processor->exit = buffer_text(&exit);
    memcpy(pages->code, buffer_text(&entry).start, processor->entry_size);
    return true;
}

/* The function is not one that a compiler made, so a sanitizer must not look for its type. */
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
static bool call_code(Pages *pages)
{
    void (*code)(void);
    const uint8_t *start = pages->code;
    memcpy((void *)&code, (const void *)&start, sizeof code);
    if (sigsetjmp(fault, 0))
        return false;
    code();
    return true;
}

bool processor_run(const Processor *processor, const Encoding *encoding, const State *before,
                   State *after)
{
    Pages *pages = (Pages *)processor->pages;
    uint8_t *slot = pages->code + processor->entry_size;
    /* Rewriting code is slow, and most runs repeat the last instruction. */
    if (memcmp(slot, encoding->bytes, encoding->size) != 0) {
        memcpy(slot, encoding->bytes, encoding->size);
        memcpy(slot + encoding->size, processor->exit.start, processor->exit.length);
    }
    pages->state = *before;
    pages->flags = 0;
    for (size_t flag = 0; flag < X86_FLAG_COUNT; flag++)
        pages->flags |= (uint64_t)before->registers[X86_FLAGS][0][flag] << flag_bits[flag];
    if (!call_code(pages))
        return false;
    *after = pages->state;
    for (size_t flag = 0; flag < X86_FLAG_COUNT; flag++)
        after->registers[X86_FLAGS][0][flag] = pages->flags >> flag_bits[flag] & 1;
    return true;
}
