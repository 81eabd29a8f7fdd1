/* x86 as an Isa: its register files, its directives and its padding. */
#include "isa/comparisons.h"
#include "isa/system_formats.h"
#include "isa/x86/forms.h"

enum {
    LONGEST_NOP = 11,
    OPCODE_JUMP_SHORT = 0xeb,
    OPCODE_JUMP = 0xe9,
    JUMP_SIZE = 5,
};

static const char *const flag_names[X86_FLAG_COUNT] = {"cf", "pf", "af", "zf", "sf", "of", "df"};

static const RegisterFile files[X86_FILE_COUNT] = {
    [X86_GENERAL] = {ROLE_VALUE, 16, 8, NULL},
    [X86_VECTOR] = {ROLE_VALUE, 32, 64, NULL},
    [X86_MASK] = {ROLE_VALUE, 8, 8, NULL},
    [X86_MMX] = {ROLE_VALUE, 8, 8, NULL},
    [X86_X87] = {ROLE_STACK, 8, X86_X87_SIZE, NULL},
    [X86_FLAGS] = {ROLE_FLAGS, 1, X86_FLAG_COUNT, flag_names},
    [X86_SEGMENT] = {ROLE_SYSTEM, SEGMENT_COUNT, 2, NULL},
    [X86_CONTROL] = {ROLE_SYSTEM, 16, 8, NULL},
    [X86_DEBUG] = {ROLE_SYSTEM, 16, 8, NULL},
    [X86_BOUND] = {ROLE_SYSTEM, 4, 16, NULL},
    [X86_TILE] = {ROLE_SYSTEM, 8, MAX_LANES, NULL},
    [X86_IP] = {ROLE_SYSTEM, 1, 8, NULL},
};

static const char *const syntaxes[] = {"att", "intel", NULL};

static bool set_syntax(Scanner *scanner, Mode *mode, X86Syntax syntax)
{
    Text word = name_at(scanner->at);
    bool has_bare_sizes = syntax == X86_INTEL && text_is_any_case(word, "bare");
    bool is_bare = has_bare_sizes || text_is_any_case(word, "noprefix");
    if (word.length && !is_bare && !text_is_any_case(word, "prefix"))
        return scanner_expected(scanner, "'prefix' or 'noprefix'");
    scanner_take_name(scanner);
    mode->syntax = syntax;
    mode->state &= X86_WIDE_STACK;
    mode->state |= has_bare_sizes ? X86_BARE_SIZES : 0;
    mode->state |= is_bare ? X86_BARE_REGISTERS : X86_PREFIXED_REGISTERS;
    return true;
}

/* `.arch .name` and `.arch .noname` switch one extension. Which extensions each processor has is
 * not recorded, so a processor's name allows them all. */
static bool set_architecture(Scanner *scanner, Mode *mode)
{
    Text name = scanner_take_name(scanner);
    Span span = scanner_span_of(scanner, name);
    if (!name.length)
        return scanner_expected(scanner, "a processor or an extension");
    if (scanner_take(scanner, ','))
        scanner_take_name(scanner);
    if (!text_strip_prefix(&name, ".")) {
        memset(&mode->features, 0xff, sizeof mode->features);
        return true;
    }
    bool is_off = text_strip_prefix(&name, "no");
    unsigned feature = table_find_feature(&x86_table, name);
    if (!feature)
        return !is_off || diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED, span,
                                      "unknown extension '%.*s'", TEXT_ARGUMENTS(name));
    set_feature(&mode->features, feature, !is_off);
    return true;
}

static void set_code_size(Mode *mode, uint8_t address_size, bool has_wide_stack)
{
    mode->address_size = address_size;
    mode->state &= ~X86_WIDE_STACK;
    mode->state |= has_wide_stack ? X86_WIDE_STACK : 0;
}

static DirectiveResult directive(Scanner *scanner, Mode *mode, Text name)
{
    bool is_done = true;
    if (text_is_any_case(name, ".intel_syntax"))
        is_done = set_syntax(scanner, mode, X86_INTEL);
    else if (text_is_any_case(name, ".att_syntax"))
        is_done = set_syntax(scanner, mode, X86_ATT);
    else if (text_is_any_case(name, ".arch"))
        is_done = set_architecture(scanner, mode);
    else if (text_is_any_case(name, ".code16"))
        set_code_size(mode, 2, false);
    else if (text_is_any_case(name, ".code16gcc"))
        set_code_size(mode, 2, true);
    else if (text_is_any_case(name, ".code32"))
        set_code_size(mode, 4, false);
    else if (text_is_any_case(name, ".code64"))
        set_code_size(mode, 8, false);
    else
        return DIRECTIVE_UNKNOWN;
    return is_done ? DIRECTIVE_DONE : DIRECTIVE_FAILED;
}

/* The no-ops of one mode, by length. One that is missing is made of the next shorter and a nop. */
typedef struct Nops {
    size_t longest;
    size_t most; /* of the longest that are run through rather than jumped over */
    const char *bytes[LONGEST_NOP + 1];
} Nops;

static const Nops nops_16 = {4, 2, {"", "\x90", "\x66\x90", "\x8d\x74\x00", "\x8d\xb4\x00\x00"}};

static const Nops nops_32 = {7,
                             2,
                             {"", "\x90", "\x66\x90", "\x8d\x76\x00", "\x8d\x74\x26\x00", NULL,
                              "\x8d\xb6\x00\x00\x00\x00", "\x8d\xb4\x26\x00\x00\x00\x00"}};

static const Nops nops_64 = {
    LONGEST_NOP,
    7,
    {"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00",
     "\x66\x0f\x1f\x44\x00\x00", "\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00",
     "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
     "\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00"}};

/* Writes a jump to the end of a gap, and returns its size. */
static size_t jump_over(const Mode *mode, uint8_t *bytes, size_t size)
{
    if (size - 2 <= INT8_MAX) {
        bytes[0] = OPCODE_JUMP_SHORT;
        bytes[1] = (uint8_t)(size - 2);
        return 2;
    }
    size_t prefixes = mode->address_size == 2;
    bytes[0] = PREFIX_DATA_SIZE;
    bytes[prefixes] = OPCODE_JUMP;
    const Fixup distance = {.kind = 4, .offset = (uint8_t)(prefixes + 1)};
    x86_patch(&distance, (int64_t)(size - prefixes - JUMP_SIZE), 0, bytes);
    return prefixes + JUMP_SIZE;
}

static void pad(const Mode *mode, uint8_t *bytes, size_t size)
{
    const Nops *nops = is_long_mode(mode)        ? &nops_64
                       : mode->address_size == 4 ? &nops_32
                                                 : &nops_16;
    size_t done = size / nops->longest > nops->most ? jump_over(mode, bytes, size) : 0;
    while (done < size) {
        size_t length = size - done < nops->longest ? size - done : nops->longest;
        length -= !nops->bytes[length];
        memcpy(bytes + done, nops->bytes[length], length);
        done += length;
    }
}

static const char *register_name(Register reg)
{
    return reg.file == X86_FLAGS ? "flags" : table_register_name(&x86_table, reg);
}

static bool find_register(Text name, Register *reg)
{
    return table_find_register(&x86_table, text_is_any_case(name, "st(0)") ? text_of("st") : name,
                               reg);
}

static const ComparisonRow comparisons[] = {
    {"cmp", COMPARISON_SETS_FLAGS, CONDITION_AL},
    {"je", COMPARISON_OF_FLAGS, CONDITION_EQ},
    {"jne", COMPARISON_OF_FLAGS, CONDITION_NE},
    {"jae", COMPARISON_OF_FLAGS, CONDITION_CS},
    {"jb", COMPARISON_OF_FLAGS, CONDITION_CC},
    {"js", COMPARISON_OF_FLAGS, CONDITION_MI},
    {"jns", COMPARISON_OF_FLAGS, CONDITION_PL},
    {"ja", COMPARISON_OF_FLAGS, CONDITION_HI},
    {"jbe", COMPARISON_OF_FLAGS, CONDITION_LS},
    {"jge", COMPARISON_OF_FLAGS, CONDITION_GE},
    {"jl", COMPARISON_OF_FLAGS, CONDITION_LT},
    {"jg", COMPARISON_OF_FLAGS, CONDITION_GT},
    {"jle", COMPARISON_OF_FLAGS, CONDITION_LE},
    {"cmove", COMPARISON_OF_FLAGS, CONDITION_EQ},
    {"cmovne", COMPARISON_OF_FLAGS, CONDITION_NE},
    {"loop", COMPARISON_OF_COUNT, CONDITION_NE},
    {0},
};

const Isa x86_isa = {
    .name = "x86",
    .files = files,
    .file_count = X86_FILE_COUNT,
    .syntaxes = syntaxes,
    .comment = "#",
    .word_punctuation = "*%-([{}",
    .word_size = 2,
    .function_alignment = 16,
    .code_alignment = 1,
    .table = &x86_table,
    .extensions = x86_extensions,
    .unsupported = x86_unsupported,
    .comparisons = comparisons,
    .compilers = &x86_compilers,
    .dialect = &x86_dialect,
    .llvm = &x86_llvm,
    .rust = &x86_rust,
    .stencils = &x86_stencils,
    .formats[FORMAT_ELF] = &x86_elf,
    .formats[FORMAT_COFF] = &x86_coff_rules,
    .formats[FORMAT_MACHO] = &x86_macho_rules,
    .unwinding = &x86_unwinding,
    .parse = x86_parse,
    .has_mnemonic = x86_has_mnemonic,
    .directive = directive,
    .encode = x86_encode,
    .patch = x86_patch,
    .decode = x86_decode,
    .print = x86_print,
    .pad = pad,
    .effects = x86_effects,
    .mnemonic = mnemonic_name,
    .register_name = register_name,
    .find_register = find_register,
};
