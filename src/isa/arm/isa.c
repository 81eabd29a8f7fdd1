/* Arm as an Isa: its register files, its directives and its padding. */
#include "isa/arm/codecs.h"
#include "isa/arm/convention.h"
#include "isa/comparisons.h"

static const char *const flag_names[ARM_FLAG_COUNT] = {"n", "z", "c", "v", "q", "ge", "fpcc"};

static const RegisterFile files[ARM_FILE_COUNT] = {
    [ARM_CORE] = {ROLE_VALUE, ARM_REGISTER_COUNT, ARM_WORD, NULL},
    [ARM_VECTOR] = {ROLE_VALUE, ARM_REGISTER_COUNT, ARM_Q_SIZE, NULL},
    [ARM_FLAGS] = {ROLE_FLAGS, 1, ARM_FLAG_COUNT, flag_names},
};

static const char *const syntaxes[] = {"unified", NULL};

/* These describe unwinding and the object file, and put no bytes in the section. */
static const char *const silent_directives[] = {
    ".fnstart",     ".fnend",      ".cantunwind",     ".personality", ".personalityindex",
    ".handlerdata", ".save",       ".vsave",          ".pad",         ".movsp",
    ".setfp",       ".unwind_raw", ".eabi_attribute", ".object_arch", ".tlsdescseq",
};

static const struct {
    const char *name;
    const char *what;
    bool (*select)(Text name, Mode *mode);
} selectors[] = {
    {".arch", "architecture", arm_select_architecture},
    {".arch_extension", "extension", arm_select_extension},
    {".cpu", "processor", arm_select_processor},
    {".fpu", "floating-point unit", arm_select_unit},
};

static bool read_selection(Scanner *scanner, Mode *mode, size_t index)
{
    const char *end = scanner->at;
    while (character_is(*end, CHARACTER_NAME) || *end == '-' || *end == '+')
        end++;
    Text name = text_between(scanner->at, end);
    if (!name.length)
        return scanner_expected(scanner, "a name");
    scanner_advance_to(scanner, end);
    if (!selectors[index].select(name, mode))
        return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                           scanner_span_of(scanner, name), "unknown %s '%.*s'",
                           selectors[index].what, TEXT_ARGUMENTS(name));
    return true;
}

static void set_state(Mode *mode, unsigned bit, bool is_set)
{
    mode->state = (uint16_t)(is_set ? mode->state | bit : mode->state & ~bit);
}

static bool set_syntax(Scanner *scanner, Mode *mode)
{
    Text word = name_at(scanner->at);
    bool is_divided = text_is_any_case(word, "divided");
    if (!is_divided && !text_is_any_case(word, "unified"))
        return scanner_expected(scanner, "'unified' or 'divided'");
    scanner_take_name(scanner);
    set_state(mode, ARM_DIVIDED, is_divided);
    return true;
}

static DirectiveResult switch_state(Scanner *scanner, Mode *mode, Text name, bool to_thumb)
{
    if (!to_thumb && !has_feature(&mode->features, ARM_FEATURE_APPLICATION)) {
        diagnose(scanner->diagnostics, scanner_span_of(scanner, name),
                 "this processor has no Arm state");
        return DIRECTIVE_FAILED;
    }
    bool needs_alignment = is_thumb(mode) && !to_thumb;
    set_state(mode, ARM_THUMB, to_thumb);
    return needs_alignment ? DIRECTIVE_ALIGN_WORD : DIRECTIVE_DONE;
}

static DirectiveResult read_code(Scanner *scanner, Mode *mode, Text name)
{
    const char *start = scanner->at;
    int64_t bits;
    if (!expression_parse_constant(scanner, &bits))
        return DIRECTIVE_FAILED;
    if (bits == WORD_BITS || bits == WORD_BITS / 2)
        return switch_state(scanner, mode, name, bits != WORD_BITS);
    diagnose(scanner->diagnostics, scanner_span_from(scanner, start), "'.code' takes 16 or 32");
    return DIRECTIVE_FAILED;
}

static DirectiveResult directive(Scanner *scanner, Mode *mode, Text name)
{
    if (text_is_any_case(name, ".inst") || text_is_any_case(name, ".inst.n") ||
        text_is_any_case(name, ".inst.w"))
        return DIRECTIVE_INSTRUCTION;
    if (text_is_any_case(name, ".syntax"))
        return set_syntax(scanner, mode) ? DIRECTIVE_DONE : DIRECTIVE_FAILED;
    if (text_is_any_case(name, ".code"))
        return read_code(scanner, mode, name);
    bool to_thumb = text_is_any_case(name, ".thumb") || text_is_any_case(name, ".thumb_func") ||
                    text_is_any_case(name, ".force_thumb");
    if (to_thumb || text_is_any_case(name, ".arm"))
        return switch_state(scanner, mode, name, to_thumb);
    for (size_t i = 0; i < COUNT_OF(selectors); i++)
        if (text_is_any_case(name, selectors[i].name))
            return read_selection(scanner, mode, i) ? DIRECTIVE_DONE : DIRECTIVE_FAILED;
    for (size_t i = 0; i < COUNT_OF(silent_directives); i++) {
        if (text_is_any_case(name, silent_directives[i])) {
            scanner_skip_statement(scanner);
            return DIRECTIVE_DONE;
        }
    }
    return DIRECTIVE_UNKNOWN;
}

/* Zeros up to the size of an instruction, and then the longest no-ops that fit. Before Thumb-2
 * these are moves of a register to itself. */
static void pad(const Mode *mode, uint8_t *bytes, size_t size)
{
    static const uint32_t arm_nops[] = {0xe1a00000, 0xe320f000};
    static const uint32_t narrow_nops[] = {0x46c0, 0xbf00};
    static const uint32_t wide_nops[] = {0x46c046c0, 0xf3af8000};
    bool in_thumb = is_thumb(mode);
    bool has_hints = has_feature(&mode->features, ARM_FEATURE_THUMB2);
    size_t done = size % (in_thumb ? NARROW_SIZE : ARM_WORD);
    memset(bytes, 0, done);
    if ((size - done) % ARM_WORD) {
        arm_store_word(bytes + done, narrow_nops[has_hints], NARROW_SIZE, true);
        done += NARROW_SIZE;
    }
    for (; done < size; done += ARM_WORD)
        arm_store_word(bytes + done, (in_thumb ? wide_nops : arm_nops)[has_hints], ARM_WORD,
                       in_thumb);
}

static const char *mnemonic(const Instruction *instruction)
{
    return table_mnemonic(&arm_table, instruction->form->mnemonic);
}

static const char *register_name(Register reg)
{
    return reg.file == ARM_FLAGS ? "flags" : table_register_name(&arm_table, reg);
}

static bool find_register(Text name, Register *reg)
{
    return table_find_register(&arm_table, name, reg);
}

static const ComparisonRow comparisons[] = {
    {"cmp", COMPARISON_SETS_FLAGS, CONDITION_AL},
    {"b", COMPARISON_OF_FLAGS, CONDITION_AL},
    {"cbz", COMPARISON_OF_OPERANDS, CONDITION_EQ},
    {"cbnz", COMPARISON_OF_OPERANDS, CONDITION_NE},
    {0},
};

const Isa arm_isa = {
    .name = "32-bit Arm",
    .files = files,
    .file_count = ARM_FILE_COUNT,
    .syntaxes = syntaxes,
    .comment = "@",
    .word_punctuation = "[]{}",
    .word_size = ARM_WORD,
    .align_is_power = true,
    .usual_alignment = 2,
    .has_slash_comments = true,
    .function_alignment = ARM_WORD,
    .code_alignment = ARM_WORD,
    .table = &arm_table,
    .extensions = arm_extensions,
    .unsupported = arm_unsupported,
    .comparisons = comparisons,
    .compilers = &arm_compilers,
    .dialect = &arm_dialect,
    .llvm = &arm_llvm,
    .rust = &arm_rust,
    .formats[FORMAT_ELF] = &arm_elf,
    .unwinding = &arm_unwinding,
    .verbatim = &arm_verbatim,
    .parse = arm_parse,
    .has_mnemonic = arm_has_mnemonic,
    .directive = directive,
    .encode = arm_encode,
    .patch = arm_patch,
    .decode = arm_decode,
    .print = arm_print,
    .pad = pad,
    .effects = arm_effects,
    .mnemonic = mnemonic,
    .register_name = register_name,
    .find_register = find_register,
};
