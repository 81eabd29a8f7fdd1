/* Inline assembly in LLVM's AArch64 back end. */
#include "isa/llvm.h"
#include "isa/aarch64/convention.h"

#define VECTOR_CLASSES {{"w", UINT32_MAX}, {"x", 0xffff}}
#define RESERVABLE 0x1ffcfefeU /* x1 to x7, x9 to x15 and x18 to x28 */

/* With no modifier a vector register is printed as `v0`, whatever it holds. */
static const LlvmCarrier carriers[] = {
    {AARCH64_GENERAL, 8, 0, "i64", "wx", 8, {{"r", INT32_MAX}}, NULL},
    {AARCH64_VECTOR, 4, 0, "float", "bhsdq", AARCH64_VECTOR_SIZE, VECTOR_CLASSES, NULL},
    {AARCH64_VECTOR, 8, 0, "double", "bhsdq", AARCH64_VECTOR_SIZE, VECTOR_CLASSES, NULL},
    {AARCH64_VECTOR, 16, 0, "<2 x i64>", "bhsdq", AARCH64_VECTOR_SIZE, VECTOR_CLASSES, NULL},
    {0},
};

/* LLVM silently ignores a clobber under any other name. */
static void add_register(const Target *target, Register reg, Buffer *text)
{
    (void)target;
    if (reg.file == AARCH64_VECTOR)
        buffer_format(text, "%c%u", reg.size == 4 ? 's' : reg.size == 8 ? 'd' : 'q', reg.number);
    else if (reg.number >= AARCH64_FP)
        buffer_add(text, text_of(reg.number == AARCH64_FP ? "fp" : "lr"));
    else
        buffer_format(text, "x%u", reg.number);
}

/* "all" opens the assembler to every extension, and leaves the code generator as it is. */
static void add_features(const LlvmNeeds *needs, Buffer *text)
{
    bool has_vectors = needs->target->allocatable.numbers[AARCH64_VECTOR];
    buffer_add(text, text_of(has_vectors ? ",+all,+fp-armv8,+neon" : ",+all,-fp-armv8"));
    llvm_add_reserved(needs->target, "x", RESERVABLE, text);
}

static void add_directives(const LlvmNeeds *needs, Buffer *before, Buffer *after)
{
    (void)after;
    if (!needs->is_file_scope)
        return;
    for (unsigned feature = 1; feature < aarch64_isa.table->feature_count; feature++) {
        const char *name = extension_with_feature(&aarch64_isa, feature);
        if (has_feature(&needs->used, feature) && extension_named(&aarch64_isa, text_of(name)))
            buffer_format(before, ".arch_extension %s\n", name);
    }
}

const Llvm aarch64_llvm = {
    .carriers = carriers,
    .symbol_code = "S",
    .flag_clobbers = "~{cc}",
    .has_unwind_tables = true,
    .add_register = add_register,
    .add_features = add_features,
    .add_directives = add_directives,
};
