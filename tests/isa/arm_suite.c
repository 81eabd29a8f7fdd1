/* Arm and Thumb, the latter also inside an IT block and as the microcontrollers have it. */
#include "samples.h"

#include "isa/arm/arm.h"

#include "arm_table.h"

#define GNU_AS "arm-linux-gnueabihf-as "
#define APPLICATION ".syntax unified; .arch armv8-a; .fpu crypto-neon-fp-armv8; .arch_extension crc"
#define RUNNER(state) .compiler = "arm-linux-gnueabihf-gcc " state, .emulator = "qemu-arm -cpu max"
#define LLVM_FEATURES "+neon,+vfp4,+trustzone,+virtualization"
#define MICROCONTROLLER(name, target, flags) \
    {name,                                   \
     target,                                 \
     ".syntax unified",                      \
     GNU_AS "-mthumb " flags,                \
     .has_halfwords = true,                  \
     .llvm_triple = target,                  \
     .llvm_features = "+fp-armv8d16sp"}

static const Variant variants[] = {
    {"arm", "arm", APPLICATION, GNU_AS, RUNNER("-marm"), .llvm_triple = "armv7a",
     .llvm_features = LLVM_FEATURES},
    {"thumb", "thumb", APPLICATION, GNU_AS "-mthumb", .has_halfwords = true, RUNNER("-mthumb"),
     .llvm_triple = "thumbv7a", .llvm_features = LLVM_FEATURES},
    {"thumb_it", "thumb", APPLICATION, GNU_AS "-mthumb", "nop; it gt", true, RUNNER("-mthumb")},
    MICROCONTROLLER("thumbv6m", "thumbv6m-none-eabi", "-march=armv6s-m -mfpu=softvfp"),
    MICROCONTROLLER("thumbv7em", "thumbv7em-none-eabihf", "-march=armv7e-m -mfpu=fpv4-sp-d16"),
    MICROCONTROLLER("thumbv8m_base", "thumbv8m.base-none-eabi",
                    "-march=armv8-m.base -mfpu=softvfp"),
    MICROCONTROLLER("thumbv8m_main", "thumbv8m.main-none-eabihf",
                    "-march=armv8-m.main -mfpu=fpv5-sp-d16"),
    {0},
};

/* An `it` is followed by an instruction for each of its letters. */
static const char *sequel(Arena *arena, const char *line)
{
    Text operand = text_of(line);
    Text name = text_split(&operand, ' ');
    Condition condition;
    if (!text_strip_prefix(&name, "i") || !find_condition(operand, &condition))
        return NULL;
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < name.length; i++)
        buffer_format(&text, "%smov%s r8, r8", i ? "; " : "",
                      condition_name((Condition)(condition ^ (name.start[i] == 'e'))));
    return buffer_text(&text).start;
}

/* An exclusive store succeeds only after a load of its size from its address. The load goes to the
 * status register, so the store must have no condition. */
static const char *prologue(Arena *arena, const char *line, uint64_t *seed)
{
    Text rest = text_of(line);
    if (!(text_strip_prefix(&rest, "strex") || text_strip_prefix(&rest, "stlex")) ||
        !random_below(seed, 4))
        return NULL;
    Text size = text_split(&rest, ' ');
    Text status = text_split(&rest, ',');
    if (size.length > 1 || text_is(size, "d"))
        return NULL;
    return format_text(arena, "ldrex%.*s %.*s, %s", TEXT_ARGUMENTS(size), TEXT_ARGUMENTS(status),
                       strchr(line, '['));
}

static const Exception not_executed[] = {
    {"hlt", "qemu takes some of its numbers for requests to the host"},
    {"mov* pc, pc|bx* pc", "its target is the end of the code"},
    {0},
};

static const Exception beyond_gnu_as[] = {
    {"swp|swpb", "ARMv8 dropped them, and cases/arm.s has them"},
    {"*ldc* p9, *|*stc* p9, *", "it scales the offset as for half precision"},
    {"*mrc2* APSR_nzcv, *", "it takes only `pc` there"},
    {"vmov??.[su]8 *|vmov??.[su]16 *", "it allows no condition on a move from a narrow lane"},
    {"vmov.32 *", "it wants double precision for a move from a lane"},
    {"vmrs* mvfr2|vmsr* mvfr2, *", "it has this register only for ARMv8-A"},
    {"movs.w *, [la]s[lr] *|movs.w *, ror *|*movgt.w *, [la]s[lr] *|*movgt.w *, ror *",
     "it takes the 16-bit shift, and then objects to '.w'"},
    {"ldr.w *, =*", "it refuses '.w' on ARMv8-M Baseline"},
    {"bl .[+-]0x[4-9a-f]?????", "without Thumb-2 it has the reach of ARMv5"},
    {"msr* #*, *", "it takes no rotation there"},
    {"ssbb|pssbb", "it wants Thumb-2 for these encodings of dsb"},
    {"it* al*", "it allows nothing in such a block"},
    {0},
};

static const Exception unlike_llvm[] = {
    {"ldm*}^", "it has the loaded registers as inputs"},
    {"rfe*!|srs* sp!, *|ldc*!|stc*!|ldc*], #*|stc*], #*", "it leaves out the write-back"},
    {"smc|subs.w pc, lr, *", "it gives smc the stack pointer, and leaves out this lr"},
    {"* p1[01], *", "it keeps these coprocessors for floating point"},
    {"vmrs* mvfr2|vmsr* mvfr?, *|mrs *_ns|msr *_ns, *|mrs *splim|msr ?splim, *|"
     "mrs *, basepri*|msr basepri*|mrs *, faultmask|msr faultmask, *",
     "it decodes a special register only where that exists and allows the access"},
    {0},
};

static const Exception never_chosen[] = {
    {"adr|ldr*|vldr|pld|pli", "a label's distance depends on alignment, so cases/ has these"},
    {"mov|nop", "they are for divided syntax, and cases/ has them"},
    {0},
};

const Suite arm_suite = {
    .name = "arm",
    .table = &arm_table,
    .variants = variants,
    .patterns = &arm_patterns,
    .stored_word = arm_stored_word,
    .sequel = sequel,
    .prologue = prologue,
    .not_executed = not_executed,
    .beyond_gnu_as = beyond_gnu_as,
    .never_chosen = never_chosen,
    .areas = {[ARM_CORE] = AREA_GENERAL, [ARM_VECTOR] = AREA_VECTOR, [ARM_FLAGS] = AREA_FLAGS},
    .flag_bits = {BIT(31), BIT(30), BIT(29), BIT(28), BIT(27), 0xf0000, 0xf000000000000000},
    .constant_registers = BIT(ARM_PC),
    .unlike_llvm = unlike_llvm,
};
