/* AArch64 for the tests of every table. */
#include "samples.h"

#include "isa/aarch64/forms.h"
#include "isa/conditions.h"

static const Variant variants[] = {
    {"aarch64", "aarch64",
     .assembler =
         "aarch64-linux-gnu-as -march=armv8.5-a+crypto+sha3+sm4+fp16fml+memtag+rng+profile+sve",
     .compiler = "aarch64-linux-gnu-gcc",
     .emulator = "qemu-aarch64 -cpu max,sve=off,sme=off,pauth-impdef=on", .llvm_triple = "aarch64",
     .llvm_features = "+all"},
    {0},
};

static const Exception beyond_gnu_as[] = {
    {"adrp", "it takes only a symbol, and leaves the field to the linker"},
    {0},
};

static const Exception never_chosen[] = {
    {"ldr ?, literal", "the value is not in the word, so cases/ has these"},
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

const Suite aarch64_suite = {
    .name = "aarch64",
    .table = &aarch64_table,
    .variants = variants,
    .patterns = &aarch64_patterns,
    .prologue = prologue,
    .unlike_llvm = unlike_llvm,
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
