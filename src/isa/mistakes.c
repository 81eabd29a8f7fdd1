/* The parts of error messages that take a search. None of this runs for correct input. */
#include "isa/mistakes.h"

#include "base/spelling.h"
#include "isa/target.h"

#include <inttypes.h>

enum {
    LARGEST_STEP = 64,
    PROBED_BITS = 32,
};

static bool is_listed(const char *mnemonics, Text name)
{
    for (Text rest = text_of(mnemonics); rest.length;) {
        Text listed = text_split(&rest, ' ');
        Text stem = text_split(&(Text){listed.start, listed.length}, '*');
        bool is_prefix = stem.length < listed.length && stem.length <= name.length;
        if (text_equal_any_case((Text){name.start, is_prefix ? stem.length : name.length}, stem))
            return true;
    }
    return false;
}

/* ": it belongs to x86 and RISC-V", or nothing. */
static const char *name_owners(Arena *arena, const Isa *own, Text name)
{
    const char *names[INSTRUCTION_SET_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < INSTRUCTION_SET_COUNT; i++)
        if (instruction_sets[i] != own && instruction_sets[i]->has_mnemonic(name))
            names[count++] = instruction_sets[i]->name;
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        buffer_format(&text, "%s%s",
                      !i              ? ": it belongs to "
                      : i + 1 < count ? ", "
                                      : " and ",
                      names[i]);
    if (count)
        buffer_format(&text, ", not to %s", own->name);
    return buffer_text(&text).start;
}

bool refuse_unknown_instruction(const Isa *isa, Scanner *scanner, Text name, Text stem)
{
    if (!name.length)
        return scanner_expected(scanner, "an instruction");
    Diagnostics *diagnostics = scanner->diagnostics;
    Span span = scanner_span_of(scanner, name);
    if (diagnostics->is_wordless)
        return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, span, "unknown instruction");
    for (const Unsupported *group = isa->unsupported; group->extension; group++)
        if (is_listed(group->mnemonics, stem))
            return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, span,
                               "'%.*s' is part of %s, which is recognised but not supported",
                               TEXT_ARGUMENTS(name), group->extension);
    return diagnose_as(
        diagnostics, DIAGNOSTIC_UNSUPPORTED, span, "unknown instruction '%.*s'%s%s",
        TEXT_ARGUMENTS(name), name_owners(diagnostics->arena, isa, name),
        table_suggest(diagnostics->arena, isa->table, &isa->table->spelling_names, stem));
}

const char *suggest_operand(Arena *arena, const Table *table, const Instruction *instruction)
{
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        const Term *term = operand->value.term;
        if (operand->kind != OPERAND_IMMEDIATE || !term || term->operation != OPERATOR_SYMBOL ||
            term->symbol->kind != SYMBOL_UNDEFINED)
            continue;
        Text name = term->symbol->name;
        const char *phrase = table_suggest(arena, table, &table->register_names, name);
        phrase = *phrase ? phrase : table_suggest(arena, table, &table->keyword_names, name);
        if (*phrase)
            return phrase;
    }
    return "";
}

typedef struct RangeProbe {
    bool (*accepts)(void *context, int64_t value);
    void *context;
} RangeProbe;

/* How many steps from `start` are accepted. The counts that are tried end in ones, which a constant
 * that is made by shifting or repeating does not. */
static int64_t count_steps(RangeProbe probe, int64_t start, int64_t step)
{
    int64_t good = 0;
    int64_t bad = 1;
    while (bad < (int64_t)BIT(PROBED_BITS) && probe.accepts(probe.context, start + bad * step)) {
        good = bad;
        bad = 2 * bad + 1;
    }
    while (bad - good > 1) {
        int64_t middle = good + (bad - good) / 2;
        *(probe.accepts(probe.context, start + middle * step) ? &good : &bad) = middle;
    }
    return good;
}

/* The least power of two that is accepted when it is added to `start`; zero if there is none. */
static int64_t least_step(RangeProbe probe, int64_t start)
{
    for (int64_t step = 1; step <= LARGEST_STEP; step *= 2)
        if (probe.accepts(probe.context, start + step))
            return step;
    return 0;
}

const char *probe_range(Arena *arena, bool (*accepts)(void *context, int64_t value), void *context)
{
    RangeProbe probe = {accepts, context};
    int64_t start = accepts(context, 0) ? 0 : least_step(probe, 0);
    int64_t step = least_step(probe, start);
    if (!accepts(context, start))
        return "";
    if (!step)
        return format_text(arena, ": it can only be %" PRId64, start);
    int64_t least = start - count_steps(probe, start, -step) * step;
    int64_t most = start + count_steps(probe, start, step) * step;
    bool has_more = accepts(context, (int64_t)BIT(bit_length((uint64_t)most) + 1));
    return format_text(arena, ": it can be %sfrom %" PRId64 " to %" PRId64 "%s",
                       step > 1 ? format_text(arena, "a multiple of %" PRId64 " ", step) : "",
                       least, most, has_more ? ", or a byte that is shifted or repeated" : "");
}
