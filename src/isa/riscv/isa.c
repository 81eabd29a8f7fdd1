/* RISC-V as an Isa: its register files and its padding. */
#include "isa/comparisons.h"
#include "isa/riscv/forms.h"

enum {
    NOP = 0x13,
    SHORT_NOP = 0x01,
};

static const RegisterFile files[RISCV_FILE_COUNT] = {
    [RISCV_GENERAL] = {ROLE_VALUE, RISCV_REGISTER_COUNT, sizeof(uint64_t), NULL},
    [RISCV_FLOAT] = {ROLE_VALUE, RISCV_REGISTER_COUNT, RISCV_FLOAT_SIZE, NULL},
    [RISCV_VECTOR] = {ROLE_VALUE, RISCV_REGISTER_COUNT, RISCV_VECTOR_SIZE, NULL},
    [RISCV_CONFIGURATION] = {ROLE_VALUE, RISCV_CONFIGURATION_COUNT, sizeof(uint64_t), NULL},
};

/* As in GNU as, the odd bytes come first, so that the words are aligned. */
static void pad(const Mode *mode, uint8_t *bytes, size_t size)
{
    (void)mode;
    memset(bytes, 0, size);
    if (size % WORD_SIZE >= SHORT_SIZE)
        bytes[size % SHORT_SIZE] = SHORT_NOP;
    for (size_t at = size % WORD_SIZE; at < size; at += WORD_SIZE)
        bytes[at] = NOP;
}

static const char *mnemonic(const Instruction *instruction)
{
    return table_mnemonic(&riscv_table, instruction->mnemonic);
}

/* One name serves every view of a register. */
static const char *register_name(Register reg)
{
    if (!reg.file || reg.file >= RISCV_FILE_COUNT)
        return NULL;
    reg.offset = 0;
    reg.size = files[reg.file].lanes;
    return table_register_name(&riscv_table, reg);
}

static bool find_register(Text name, Register *reg)
{
    return table_find_register(&riscv_table, name, reg);
}

static const ComparisonRow comparisons[] = {
    {"beq", COMPARISON_OF_OPERANDS, CONDITION_EQ},
    {"bne", COMPARISON_OF_OPERANDS, CONDITION_NE},
    {"blt", COMPARISON_OF_OPERANDS, CONDITION_LT},
    {"bge", COMPARISON_OF_OPERANDS, CONDITION_GE},
    {"bltu", COMPARISON_OF_OPERANDS, CONDITION_CC},
    {"bgeu", COMPARISON_OF_OPERANDS, CONDITION_CS},
    {"bgt", COMPARISON_OF_OPERANDS, CONDITION_GT},
    {"ble", COMPARISON_OF_OPERANDS, CONDITION_LE},
    {"bgtu", COMPARISON_OF_OPERANDS, CONDITION_HI},
    {"bleu", COMPARISON_OF_OPERANDS, CONDITION_LS},
    {"beqz", COMPARISON_OF_OPERANDS, CONDITION_EQ},
    {"bnez", COMPARISON_OF_OPERANDS, CONDITION_NE},
    {"bltz", COMPARISON_OF_OPERANDS, CONDITION_LT},
    {"bgez", COMPARISON_OF_OPERANDS, CONDITION_GE},
    {"bgtz", COMPARISON_OF_OPERANDS, CONDITION_GT},
    {"blez", COMPARISON_OF_OPERANDS, CONDITION_LE},
    {"c.beqz", COMPARISON_OF_OPERANDS, CONDITION_EQ},
    {"c.bnez", COMPARISON_OF_OPERANDS, CONDITION_NE},
    {0},
};

const Isa riscv_isa = {
    .name = "RISC-V",
    .files = files,
    .file_count = RISCV_FILE_COUNT,
    .syntaxes = (const char *const[]){"gnu", NULL},
    .comment = "#",
    .word_punctuation = "",
    .word_size = WORD_SIZE,
    .align_is_power = true,
    .branches_shrink = true,
    .function_alignment = WORD_SIZE,
    .code_alignment = SHORT_SIZE,
    .table = &riscv_table,
    .extensions = riscv_extensions,
    .unsupported = riscv_unsupported,
    .comparisons = comparisons,
    .compilers = &riscv_compilers,
    .dialect = &riscv_dialect,
    .llvm = &riscv_llvm,
    .rust = &riscv_rust,
    .stencils = &riscv_stencils,
    .formats[FORMAT_ELF] = &riscv_elf,
    .unwinding = &riscv_unwinding,
    .verbatim = &riscv_verbatim,
    .parse = riscv_parse,
    .has_mnemonic = riscv_has_mnemonic,
    .directive = riscv_directive,
    .encode = riscv_encode,
    .patch = riscv_patch,
    .decode = riscv_decode,
    .print = riscv_print,
    .pad = pad,
    .effects = riscv_effects,
    .mnemonic = mnemonic,
    .register_name = register_name,
    .find_register = find_register,
};
