/* Reads what stands in braces: a pseudo-prefix before a mnemonic, and AVX-512's masks, broadcasts
 * and roundings among the operands. */
#include "isa/x86/parse.h"

enum {
    MOST_COPIES = 32
};

const PseudoPrefix x86_pseudo_prefixes[] = {
    {"vex", WANTS_VEX},       {"vex3", WANTS_VEX3},   {"evex", WANTS_EVEX},
    {"load", WANTS_LOAD},     {"store", WANTS_STORE}, {"disp8", WANTS_DISP8},
    {"disp32", WANTS_DISP32}, {"vex2", WANTS_VEX},    {"disp16", WANTS_DISP32},
    {"rex", WITH_REX},        {"nooptimize", 0},      {0},
};

const char *const x86_rounding_names[ROUNDING_COUNT] = {"",       "rn-sae", "rd-sae",
                                                        "ru-sae", "rz-sae", "sae"};

/* Takes what stands in braces, whose opening one is taken, if it is one word. */
static Text take_braced_word(Scanner *scanner)
{
    const char *start = scanner->at;
    const char *end = start;
    while (character_is(*end, CHARACTER_NAME) || *end == '-')
        end++;
    scanner_advance_to(scanner, end);
    return text_between(start, end);
}

bool x86_parse_pseudo_prefix(Scanner *scanner, Instruction *instruction)
{
    Text word = take_braced_word(scanner);
    for (const PseudoPrefix *prefix = x86_pseudo_prefixes; prefix->name; prefix++) {
        if (text_is_any_case(word, prefix->name)) {
            instruction->modifiers |= prefix->modifiers;
            return scanner_expect(scanner, '}');
        }
    }
    return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED, scanner_span_of(scanner, word),
                       "unknown pseudo-prefix '{%.*s}'", TEXT_ARGUMENTS(word));
}

static unsigned copies_named(Text word)
{
    unsigned copies = 0;
    if (!text_strip_prefix(&word, "1to") || word.length > 2)
        return 0;
    for (size_t i = 0; i < word.length; i++)
        copies = copies * 10 + (unsigned char)(word.start[i] - '0');
    return copies > 1 && copies <= MOST_COPIES && count_bits(copies) == 1 ? copies : 0;
}

/* `operand` is what the braces follow; it has no kind if they stand alone. */
static bool apply_decoration(Instruction *instruction, Operand *operand, Text word)
{
    unsigned copies = copies_named(word);
    if (copies && operand->kind == OPERAND_MEMORY && !(operand->detail >> DETAIL_COPIES_SHIFT)) {
        operand->detail |= DETAIL_BROADCAST | copies << DETAIL_COPIES_SHIFT;
        return true;
    }
    if (text_is_any_case(word, "z") && operand->kind) {
        instruction->modifiers |= WITH_ZEROING;
        return true;
    }
    for (unsigned rounding = ROUNDING_NEAREST; rounding < ROUNDING_COUNT; rounding++) {
        if (text_is_any_case(word, x86_rounding_names[rounding]) && !rounding_of(instruction)) {
            instruction->modifiers |= rounding << ROUNDING_SHIFT;
            return true;
        }
    }
    return false;
}

/* Sets `is_masked` if the braces hold a mask or {z}, which only a destination can have. */
static bool parse_decoration(Parser *parser, Operand *operand, bool *is_masked)
{
    Scanner *scanner = parser->scanner;
    Instruction *instruction = parser->instruction;
    const char *start = scanner->at;
    uint32_t zeroing = instruction->modifiers & WITH_ZEROING;
    Register mask;
    if (!take_register(parser, &mask))
        return false;
    bool is_valid = mask.file == X86_MASK && operand->kind && !instruction->predicate.file;
    if (is_valid)
        instruction->predicate = mask;
    else if (!mask.file)
        is_valid = apply_decoration(instruction, operand, take_braced_word(scanner));
    *is_masked |= mask.file || zeroing != (instruction->modifiers & WITH_ZEROING);
    if (!is_valid)
        return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                        "'{%.*s}' is not a mask, a broadcast or a rounding that can stand here",
                        TEXT_ARGUMENTS(text_between(start, scanner->token_end)));
    return scanner_expect(scanner, '}');
}

bool x86_parse_decorations(Parser *parser, Operand *operand)
{
    bool is_masked = false;
    while (scanner_take(parser->scanner, '{'))
        if (!parse_decoration(parser, operand, &is_masked))
            return false;
    /* Of several, the one that cannot be the destination is kept. */
    if (is_masked && (!parser->masked || parser->mode->syntax == X86_INTEL))
        parser->masked = parser->instruction->operand_count;
    return true;
}

bool x86_check_mask_place(const Parser *parser)
{
    size_t destination = parser->mode->syntax == X86_INTEL ? 1 : parser->instruction->operand_count;
    return parser->masked == destination ||
           diagnose(parser->scanner->diagnostics, operand_at(parser, parser->masked - 1U)->span,
                    "only the destination takes a mask");
}
