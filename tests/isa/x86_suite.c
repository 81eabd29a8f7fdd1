/* x86 in its three modes and two syntaxes. */
#include "x86_samples.h"

#include <stdlib.h>

#define GNU_AS "x86_64-linux-gnu-as"
#define INTEL ".intel_syntax noprefix"

static const Variant variants[] = {
    {"att_64", "x86_64", .assembler = GNU_AS},
    {"att_32", "x86", .assembler = GNU_AS " --32"},
    {"att_16", "x86", ".code16", .assembler = GNU_AS " --32"},
    {"intel_64", "x86_64", INTEL, GNU_AS, .compiler = "x86_64-linux-gnu-gcc", .emulator = "",
     .template_head = ".arch x86_64"},
    {"intel_32", "x86", INTEL, GNU_AS " --32", .compiler = "i686-linux-gnu-gcc", .emulator = "",
     .template_head = ".arch x86"},
    {"intel_16", "x86", ".code16; " INTEL, .assembler = GNU_AS " --32"},
    {0},
};

/* The comparison with Zydis covers these. */
static const Exception beyond_gnu_as[] = {
    {"movzww *|movsww *|salc", "it has no name for them"},
    {"es|ss", "it refuses these prefixes in 64-bit mode"},
    {"encodekey128|encodekey256", "it adds a 66 prefix in 16-bit mode"},
    {0},
};

static const Exception not_executed[] = {
    {"in|out|ins|outs|cli|sti", "it needs I/O privilege"},
    {"ljmp|lcall|retf|iret", "it loads a code segment"},
    {"vmfunc|enclu|getsec|senduipi|enqcmd", "it calls on firmware, a hypervisor or a device"},
    {"wrpkru", "it can take the runner's own memory away"},
    {"umwait|tpause|mwaitx", "it waits"},
    {"bsf|bsr", "its result is undefined for zero, and the row does not keep the old one"},
    {"enter", "it probes the bottom of the new frame, which may lie outside the window"},
    {"retw*|callw *|jmpw *|call word *|jmp word *|call ?[xpi]|jmp ?[xpi]|call r*w|jmp r*w",
     "processors differ on a jump with a 16-bit operand"},
    {"sldt|str|smsw|sgdt|sidt", "the kernel may emulate it"},
    {"bndmov", "it does nothing unless the kernel turns MPX on"},
    {"push [c-gs]s", "it may store only two bytes"},
    {0},
};

static const char *const template_lines[] = {
    "mov cl, byte ptr [ebx+8]",
    "lea eax, [ebx+ecx*4+8]",
    "mov eax, dword ptr [0x100]",
    "add dword ptr [ebx+8], 5",
    "imul cx, dx, 5",
    "xchg ecx, edx",
    "{evex} vaddps xmm1, xmm2, xmm3",
    "vmovaps xmm1, xmm2",
    "vpaddd ymm1, ymm2, ymmword ptr [ebx+32]",
    "vaddps zmm1{k1}{z}, zmm2, dword bcst [ebx+ecx*2+8]",
    "vblendvps xmm1, xmm2, xmm3, xmm4",
    "vgatherdps zmm1{k1}, [ebx+zmm2*4+8]",
    NULL,
};

static const Exception without_holes[] = {
    {"callw .*", "a label needs more than 16 bits"},
    {0},
};

static const Exception refused_at_run_time[] = {
    {"mov al, *\\[[-0-9]*|mov *ax, *\\[[-0-9]*|mov *\\[[-0-9]*, al|mov *\\[[-0-9]*ax",
     "only an accumulator that is written out can have a 64-bit address"},
    {0},
};

static bool is_fixed(const Instruction *instruction, size_t position)
{
    const Operand *operand = &instruction->operands[position];
    unsigned place = operand_slots(instruction->form)[position].place;
    if (operand->kind == OPERAND_MEMORY)
        return place >= X86_PLACE_SI || operand->reg.size == 2;
    return operand->kind == OPERAND_REGISTER && place == X86_PLACE_FIXED;
}

static const char *assembled(Arena *arena, const Mode *mode, const char *line)
{
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    return assemble_text(&diagnostics, &x86_isa, *mode, line, &assembly)
               ? assembly_in_hex(arena, &assembly)
               : line;
}

/* A template has no use for a form that only one value has, such as that of `int 3`. The static
 * assembler finds that form again in the text of the general one. */
static bool same_at_run_time(Arena *arena, const Mode *mode, const char *line, bool is_static,
                             const uint8_t *bytes, size_t size)
{
    Mode own = *mode;
    Instruction instruction;
    if (!is_static || x86_decode(&own, bytes, size, &instruction) != size)
        return false;
    Text text = text_of(printed(arena, &x86_isa, mode, &instruction));
    if (*line != '{' && !text_strip_prefix(&text, "{load} "))
        text_strip_prefix(&text, "{store} ");
    if (text_strip_prefix(&text, "movabs "))
        text = text_of(format_text(arena, "mov %s", text.start));
    return strcmp(assembled(arena, mode, text.start), assembled(arena, mode, line)) == 0;
}

static unsigned space_of(Arena *arena, const Mode *mode, const char *line)
{
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    Instruction instruction;
    Encoding encoding;
    bool is_read = assemble_text(&diagnostics, &x86_isa, *mode, line, &assembly) &&
                   instruction_at(&assembly, 0, &instruction, &encoding);
    return is_read ? x86_space(instruction.form) : X86_SPACE_LEGACY;
}

/* An instruction keeps its size there, so VEX does not give way to EVEX for a high register. */
static bool is_refused_in_switch(Arena *arena, const Mode *mode, const char *line)
{
    enum {
        VEX_REGISTERS = 16
    };
    Buffer low = {.arena = arena};
    const char *rest = line;
    for (const char *name; (name = strstr(rest, "mm"));) {
        char *end;
        unsigned long number = strtoul(name + 2, &end, 10);
        buffer_add(&low, text_between(rest, name + 2));
        if (end != name + 2)
            buffer_format(&low, "%lu", number % VEX_REGISTERS);
        rest = end;
    }
    buffer_add(&low, text_of(rest));
    return space_of(arena, mode, line) == X86_SPACE_EVEX &&
           space_of(arena, mode, buffer_text(&low).start) == X86_SPACE_VEX;
}

const Suite x86_suite = {
    .name = "x86",
    .table = &x86_table,
    .variants = variants,
    .sample = x86_sample,
    .beyond_gnu_as = beyond_gnu_as,
    .areas = {[X86_GENERAL] = AREA_GENERAL,
              [X86_VECTOR] = AREA_VECTOR,
              [X86_MASK] = AREA_SCALAR,
              [X86_MMX] = AREA_MMX,
              [X86_X87] = AREA_STACK,
              [X86_FLAGS] = AREA_FLAGS},
    .flag_bits = {BIT(0), BIT(2), BIT(4), BIT(6), BIT(7), BIT(11), BIT(10)},
    .lenient_file = X86_FLAGS, /* one that is undefined counts as written */
    .not_executed = not_executed,
    .template_lines = template_lines,
    .without_holes = without_holes,
    .refused_at_run_time = refused_at_run_time,
    .is_fixed = is_fixed,
    .same_at_run_time = same_at_run_time,
    .is_refused_in_switch = is_refused_in_switch,
};
