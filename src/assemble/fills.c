/* Directives that make a run of filler: by count, up to a place, or up to an alignment. */
#include "assemble/directives.h"

#include <inttypes.h>

enum {
    FILL_PATTERN_BITS = 32 /* `.fill` takes no more of its value, however wide the element */
};

/* A further operand, which may be left out or empty; `value` is then not changed. */
typedef struct Option {
    int64_t value;
    bool is_given;
    Span span;
} Option;

static bool take_option(Assembler *assembler, Option *option)
{
    Scanner *scanner = &assembler->scanner;
    if (!scanner_take(scanner, ',') || *scanner->at == ',' || scanner_at_statement_end(scanner))
        return true;
    const char *start = scanner->at;
    option->is_given = expression_parse_constant(scanner, &option->value);
    option->span = scanner_span_from(scanner, start);
    return option->is_given;
}

static bool is_within(Assembler *assembler, Option option, int64_t most, const char *what)
{
    bool is_inside = option.value >= 0 && option.value <= most;
    if (!is_inside)
        diagnose(assembler->diagnostics, option.span, "%s must be from 0 to %" PRId64, what, most);
    return is_inside;
}

static Filler filler_of(Assembler *assembler, Option pattern, int size)
{
    check_integer(assembler, pattern.value, (size_t)size, pattern.span);
    return (Filler){.pattern = (uint64_t)pattern.value, .size = (uint8_t)size};
}

static bool emit_statement(Assembler *assembler, Gap gap)
{
    gap.span = statement_span(assembler);
    emit_gap(assembler, gap);
    return true;
}

static bool read_amount_and_filler(Assembler *assembler, GapKind kind, int size)
{
    Gap gap = {.kind = kind};
    Option pattern = {0};
    if (!expression_parse(&assembler->scanner, &gap.amount) || !take_option(assembler, &pattern))
        return false;
    gap.filler = filler_of(assembler, pattern, size);
    return emit_statement(assembler, gap);
}

bool read_skip(Assembler *assembler, int variant)
{
    return read_amount_and_filler(assembler, GAP_FILL, variant);
}

bool read_org(Assembler *assembler, int variant)
{
    (void)variant;
    return read_amount_and_filler(assembler, GAP_ORG, 1);
}

bool read_fill(Assembler *assembler, int variant)
{
    (void)variant;
    Gap gap = {.kind = GAP_FILL};
    Option size = {.value = 1};
    Option pattern = {0};
    if (!expression_parse(&assembler->scanner, &gap.amount) || !take_option(assembler, &size) ||
        !take_option(assembler, &pattern) || !is_within(assembler, size, 8, "the size"))
        return false;
    gap.filler.pattern = (uint64_t)pattern.value & low_bits(FILL_PATTERN_BITS);
    gap.filler.size = (uint8_t)size.value;
    return emit_statement(assembler, gap);
}

bool read_nops(Assembler *assembler, int variant)
{
    (void)variant;
    Gap gap = {.kind = GAP_FILL, .filler = {.size = 1, .is_nops = true}};
    Option longest = {0};
    if (!expression_parse(&assembler->scanner, &gap.amount) || !take_option(assembler, &longest) ||
        !is_within(assembler, longest, MAX_INSTRUCTION_SIZE - 1, "the size of a no-op"))
        return false;
    gap.most = (uint32_t)longest.value;
    return emit_statement(assembler, gap);
}

/* If the filler is itself the no-op instruction, GNU as feels free to use longer ones. */
static bool is_nop(const Assembler *assembler, Filler filler)
{
    Mode mode = assembler->mode;
    uint8_t nop;
    Instruction instruction;
    assembler->isa->pad(&mode, &nop, 1);
    return filler.size == 1 && (uint8_t)filler.pattern == nop &&
           assembler->isa->decode(&mode, &nop, 1, &instruction);
}

/* `usual` stands in for zero. */
static bool take_boundary(Assembler *assembler, bool is_power, int usual, int64_t *boundary)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    Option written = {0};
    if (!scanner_at_statement_end(scanner) && !expression_parse_constant(scanner, &written.value))
        return false;
    written.span = scanner_span_from(scanner, start);
    written.value = written.value ? written.value : usual;
    if (is_power && !is_within(assembler, written, 62, "the power of two"))
        return false;
    *boundary = is_power ? (int64_t)BIT(written.value) : written.value ? written.value : 1;
    if (*boundary < 0 || count_bits((uint64_t)*boundary) != 1)
        return diagnose(assembler->diagnostics, written.span,
                        "the alignment %" PRId64 " is not a power of two", *boundary);
    return *boundary <= output_limit(assembler) ||
           refuse(assembler, written.span, "the alignment is too large", output_limit(assembler));
}

static bool read_alignment(Assembler *assembler, bool is_power, int usual, int size)
{
    SectionDraft *draft = assembler->section.current;
    int64_t boundary;
    Option pattern = {0};
    Option most = {0};
    if (!take_boundary(assembler, is_power, usual, &boundary) ||
        !take_option(assembler, &pattern) || !take_option(assembler, &most) ||
        !is_within(assembler, most, UINT32_MAX, "the most to skip"))
        return false;
    if (boundary == 1)
        return true;
    Gap gap = {.kind = GAP_ALIGN, .amount = {.constant = boundary}, .most = (uint32_t)most.value};
    gap.filler = filler_of(assembler, pattern, pattern.is_given ? size : 1);
    gap.filler.is_nops =
        draft->section.is_code && (!pattern.is_given || is_nop(assembler, gap.filler));
    if (draft->first->alignment < (uint64_t)boundary)
        draft->first->alignment = (uint64_t)boundary;
    return emit_statement(assembler, gap);
}

bool align_to_word(Assembler *assembler)
{
    SectionDraft *first = assembler->section.current->first;
    uint8_t size = assembler->isa->word_size;
    if (first->alignment < size)
        first->alignment = size;
    return emit_statement(assembler,
                          (Gap){.kind = GAP_ALIGN, .amount.constant = size, .filler.size = 1});
}

bool read_align(Assembler *assembler, int variant)
{
    (void)variant;
    return read_alignment(assembler, assembler->isa->align_is_power,
                          assembler->isa->usual_alignment, 1);
}

bool read_byte_align(Assembler *assembler, int variant)
{
    return read_alignment(assembler, false, 0, variant);
}

bool read_power_align(Assembler *assembler, int variant)
{
    return read_alignment(assembler, true, 0, variant);
}
