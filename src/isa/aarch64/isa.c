/* AArch64 as an Isa: its register files and its padding. */
#include "isa/aarch64/forms.h"
#include "isa/comparisons.h"
#include "isa/conditions.h"
#include "isa/system_formats.h"

#define NOP 0xd503201f

static const char *const flag_names[ARITHMETIC_FLAG_COUNT] = {"n", "z", "c", "v"};

static const RegisterFile files[AARCH64_FILE_COUNT] = {
    [AARCH64_GENERAL] = {ROLE_VALUE, AARCH64_REGISTER_COUNT, AARCH64_GENERAL_SIZE, NULL},
    [AARCH64_VECTOR] = {ROLE_VALUE, AARCH64_REGISTER_COUNT, AARCH64_VECTOR_SIZE, NULL},
    [AARCH64_FLAGS] = {ROLE_FLAGS, 1, ARITHMETIC_FLAG_COUNT, flag_names},
    [AARCH64_ZERO] = {ROLE_SYSTEM, AARCH64_REGISTER_COUNT, AARCH64_GENERAL_SIZE, NULL},
};

/* Zeros reach the next word. */
static void pad(const Mode *mode, uint8_t *bytes, size_t size)
{
    (void)mode;
    size_t done = size % AARCH64_INSTRUCTION_SIZE;
    memset(bytes, 0, done);
    for (; done < size; done += AARCH64_INSTRUCTION_SIZE)
        store_word(bytes + done, NOP);
}

static const char *mnemonic(const Instruction *instruction)
{
    return table_mnemonic(&aarch64_table, instruction->mnemonic);
}

static const char *register_name(Register reg)
{
    return reg.file == AARCH64_FLAGS ? "nzcv" : table_register_name(&aarch64_table, reg);
}

static bool find_register(Text name, Register *reg)
{
    return table_find_register(&aarch64_table, name, reg);
}

static const ComparisonRow comparisons[] = {
    {"cmp", COMPARISON_SETS_FLAGS, CONDITION_AL},   {"b.eq", COMPARISON_OF_FLAGS, CONDITION_EQ},
    {"b.ne", COMPARISON_OF_FLAGS, CONDITION_NE},    {"b.cs", COMPARISON_OF_FLAGS, CONDITION_CS},
    {"b.cc", COMPARISON_OF_FLAGS, CONDITION_CC},    {"b.mi", COMPARISON_OF_FLAGS, CONDITION_MI},
    {"b.pl", COMPARISON_OF_FLAGS, CONDITION_PL},    {"b.hi", COMPARISON_OF_FLAGS, CONDITION_HI},
    {"b.ls", COMPARISON_OF_FLAGS, CONDITION_LS},    {"b.ge", COMPARISON_OF_FLAGS, CONDITION_GE},
    {"b.lt", COMPARISON_OF_FLAGS, CONDITION_LT},    {"b.gt", COMPARISON_OF_FLAGS, CONDITION_GT},
    {"b.le", COMPARISON_OF_FLAGS, CONDITION_LE},    {"cbz", COMPARISON_OF_OPERANDS, CONDITION_EQ},
    {"cbnz", COMPARISON_OF_OPERANDS, CONDITION_NE}, {0},
};

const Isa aarch64_isa = {
    .name = "AArch64",
    .files = files,
    .file_count = AARCH64_FILE_COUNT,
    .syntaxes = (const char *const[]){"gnu", NULL},
    .comment = "//",
    .word_size = 4,
    .align_is_power = true,
    .aligns_instructions = true,
    .word_punctuation = "",
    .function_alignment = AARCH64_INSTRUCTION_SIZE,
    .code_alignment = AARCH64_INSTRUCTION_SIZE,
    .table = &aarch64_table,
    .extensions = aarch64_extensions,
    .unsupported = aarch64_unsupported,
    .comparisons = comparisons,
    .compilers = &aarch64_compilers,
    .dialect = &aarch64_dialect,
    .llvm = &aarch64_llvm,
    .rust = &aarch64_rust,
    .stencils = &aarch64_stencils,
    .formats[FORMAT_ELF] = &aarch64_elf,
    .formats[FORMAT_COFF] = &aarch64_coff_rules,
    .formats[FORMAT_MACHO] = &aarch64_macho_rules,
    .unwinding = &aarch64_unwinding,
    .verbatim = &aarch64_verbatim,
    .parse = aarch64_parse,
    .has_mnemonic = aarch64_has_mnemonic,
    .directive = aarch64_directive,
    .encode = aarch64_encode,
    .patch = aarch64_patch,
    .decode = aarch64_decode,
    .print = aarch64_print,
    .pad = pad,
    .effects = aarch64_effects,
    .mnemonic = mnemonic,
    .register_name = register_name,
    .find_register = find_register,
};
