/* AArch64 for the tests of every table. */
#include "samples.h"

#include "isa/aarch64/fixups.h"
#include "isa/conditions.h"

#include <inttypes.h>
#include <stdlib.h>

static const Variant variants[] = {
    {"aarch64", "aarch64",
     .assembler =
         "aarch64-linux-gnu-as -march=armv8.5-a+crypto+sha3+sm4+fp16fml+memtag+rng+profile+sve",
     .compiler = "aarch64-linux-gnu-gcc",
     .emulator = "qemu-aarch64 -cpu max,sve=off,sme=off,pauth-impdef=on", .llvm_triple = "aarch64",
     .llvm_features = "+all", .template_head = ".arch aarch64"},
    {0},
};

static const Exception beyond_gnu_as[] = {
    {"adrp", "it takes only a symbol, and leaves the field to the linker"},
    {0},
};

static const Exception never_chosen[] = {
    {"ldr ?N, =value", "the value is not in the word, so cases/ has these"},
    {0},
};

static const Exception not_executed[] = {
    {"hlt", "qemu may take it as a call on the host"},
    {"ldg|stg|st2g", "it can fault on an address whose tag is all that it touches"},
    {"fcvtzs h*, h*, #*", "qemu 7.2 extends the sign past the element"},
    {0},
};

static const Exception unlike_llvm[] = {
    {"sysl", "it has the result as an input"},
    {"ereta?", "it reads x30 in place of the exception's link register"},
    {0},
};

/* An exclusive store succeeds only after a load of its size from its address. */
static const char *prologue(Arena *arena, const char *line, uint64_t *seed)
{
    Text rest = text_of(line);
    if (!(text_strip_prefix(&rest, "stx") || text_strip_prefix(&rest, "stlx")) ||
        !random_below(seed, 4))
        return NULL;
    Text kind = text_split(&rest, ' ');
    const char *zero = strchr(rest.start, ' ')[1] == 'x' ? "xzr, " : "wzr, ";
    return format_text(arena, "ldx%.*s %s%s%s", TEXT_ARGUMENTS(kind), zero,
                       text_is(kind, "p") ? zero : "", strchr(line, '['));
}

static const char *const template_lines[] = {
    "mov x1, #5",
    "mov w1, #5",
    "mov sp, #255",
    "mov sp, sp",
    "add sp, sp, x3",
    "add sp, sp, x3, lsl #2",
    "add x1, sp, #8",
    "cmp w1, #8, lsl #12",
    "and x1, x2, #3",
    "bic w1, w2, #3",
    "lsl w1, w2, #3",
    "ubfx x1, x2, #3, #4",
    "bfi w1, w2, #3, #4",
    "movk x1, #2, lsl #16",
    "tbz x1, #40, .",
    "ldr x1, [sp, #8]",
    "strh w1, [x2, #2]",
    "ldr x1, [x2, #8]!",
    "ldp x1, x2, [sp], #16",
    "ldr q1, [x2, w3, sxtw #4]",
    "stxr w1, x2, [x3]",
    "casp x2, x3, x4, x5, [x6]",
    "ld2 {v1.s, v2.s}[1], [x3], #8",
    "mul v1.8h, v2.8h, v3.h[4]",
    "mov v1.s[1], v2.s[3]",
    "sshr v1.4s, v2.4s, #3",
    "fcmla v1.4s, v2.4s, v3.4s, #90",
    "fmov d1, #1.5",
    "movi v1.2d, #255",
    "movi v1.4s, #3, msl #8",
    "scvtf s1, w2, #3",
    NULL,
};

static const char *picked_name(Arena *arena, const Picker *picker, int64_t number)
{
    char letter = lower_case(picker->name[0]);
    if (picker->file == AARCH64_GENERAL && number == AARCH64_SP && !picker->name[1])
        return format_text(arena, "%czr", letter);
    return picker->file == AARCH64_VECTOR && (uint64_t)number < AARCH64_REGISTER_COUNT
               ? format_text(arena, "%c%" PRId64, letter, number)
               : NULL;
}

/* A constant that no one instruction makes is a `mov` and then `movk`s, each of which is needed. */
static bool same_at_run_time(Arena *arena, const Mode *mode, const char *line, bool is_static,
                             const uint8_t *bytes, size_t size)
{
    const char *number = strchr(line, '#');
    if (is_static || strncmp(line, "mov ", strlen("mov ")) != 0 || !number)
        return false;
    uint64_t wanted;
    uint64_t value = 0;
    unsigned bits = line[strlen("mov ")] == 'w' ? 32 : 64;
    for (size_t at = 0; at < size; at += AARCH64_INSTRUCTION_SIZE) {
        Mode own = *mode;
        Instruction part;
        if (!aarch64_decode(&own, bytes + at, size - at, &part) ||
            (part.mnemonic == AARCH64_MNEMONIC_MOVK) != (at > 0))
            return false;
        const char *text = printed(arena, &aarch64_isa, mode, &part);
        uint64_t shift = part.operand_count > 2 ? (uint64_t)part.operands[2].value.constant : 0;
        uint64_t former = value;
        value &= ~((uint64_t)UINT16_MAX << shift);
        value |= (uint64_t)part.operands[1].value.constant << shift;
        value = part.mnemonic == AARCH64_MNEMONIC_MOVN ? ~value : value;
        if ((at && value == former) || strncmp(strchr(text, ' '), strchr(line, ' '),
                                               (size_t)(number - strchr(line, ' '))) != 0)
            return false;
    }
    return narrow_constant(strtoll(number + 1, NULL, 0), bits, &wanted) &&
           (value & low_bits(bits)) == wanted;
}

const Suite aarch64_suite = {
    .name = "aarch64",
    .table = &aarch64_table,
    .variants = variants,
    .patterns = &aarch64_patterns,
    .prologue = prologue,
    .unlike_llvm = unlike_llvm,
    .template_lines = template_lines,
    .picked_name = picked_name,
    .same_at_run_time = same_at_run_time,
    .beyond_gnu_as = beyond_gnu_as,
    .never_chosen = never_chosen,
    .not_executed = not_executed,
    .areas = {[AARCH64_GENERAL] = AREA_GENERAL,
              [AARCH64_VECTOR] = AREA_VECTOR,
              [AARCH64_FLAGS] = AREA_FLAGS},
    .flag_bits = {[FLAG_NEGATIVE] = BIT(31),
                  [FLAG_ZERO] = BIT(30),
                  [FLAG_CARRY] = BIT(29),
                  [FLAG_OVERFLOW] = BIT(28)},
};
