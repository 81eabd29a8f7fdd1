/* Turns instructions into words and back. The table and its codecs do most of it; this file adds
 * the rules that span operands. */
#include "isa/aarch64/codecs.h"
#include "isa/aarch64/keywords.h"

#define CODEC_ENTRY(constant, name) \
    [AARCH64_CODEC_##constant] = {aarch64_encode_##name, aarch64_decode_##name},

static const Codec codecs[] = {EACH_CODEC(CODEC_ENTRY)};

static bool has_form(const Mode *mode, const Form *form)
{
    (void)mode;
    (void)form;
    return true;
}

static bool overlaps(const Operand *a, const Operand *b)
{
    return a->reg.file == b->reg.file && a->reg.number == b->reg.number;
}

const char *aarch64_conflict(const Instruction *instruction, const Form *form, size_t first,
                             size_t second)
{
    size_t address = instruction->operand_count - 1U;
    if (form->traits & TRAIT_DISTINCT_REGISTERS && first == 0)
        return "its status register is also a source";
    bool is_load = form->operation == AARCH64_OPERATION_LOAD ||
                   form->operation == AARCH64_OPERATION_LOAD_SIGNED;
    if (is_load && address == 2 && second == 1)
        return "it loads one register twice";
    bool moves_data = is_load || (form->operation == AARCH64_OPERATION_STORE &&
                                  form->mnemonic != AARCH64_MNEMONIC_STGP);
    return moves_data && second == address && writes_back(&instruction->operands[address])
               ? "it writes back to a register that it transfers"
               : NULL;
}

/* NULL, or why the architecture does not say what this load or store does. */
static const char *unpredictability(const Instruction *instruction, const Form *form)
{
    const Operand *operands = instruction->operands;
    const char *reason = NULL;
    for (size_t first = 0; first < instruction->operand_count; first++)
        for (size_t second = first + 1; !reason && second < instruction->operand_count; second++)
            if (overlaps(&operands[first], &operands[second]))
                reason = aarch64_conflict(instruction, form, first, second);
    return reason;
}

static const char *finish_decoding(Coding *coding)
{
    const Form *form = coding->form;
    /* An operand that is left out stands for zeros. */
    for (size_t i = 0; i < form->slot_count; i++) {
        const Slot *slot = &aarch64_table.slots[form->slots + i];
        if (slot->is_implicit && get_number(coding, slot))
            return RESERVED;
    }
    return aarch64_bytes(form) ? unpredictability(coding->instruction, form) : NULL;
}

const PatternSet aarch64_patterns = {&aarch64_table, codecs, has_form,
                                     .finish_decoding = finish_decoding};

static void check_direction(const Instruction *instruction, Diagnostics *diagnostics)
{
    bool reads = instruction->mnemonic == AARCH64_MNEMONIC_MRS;
    const Operand *name = &instruction->operands[reads];
    if (variant_of(name) & wrong_direction(instruction))
        diagnose_as(diagnostics, DIAGNOSTIC_DOUBTFUL, name->span,
                    "this system register cannot be %s", reads ? "read" : "written");
}

static void add_doubts(const Instruction *instruction, Diagnostics *diagnostics)
{
    const Form *form = instruction->form;
    const char *reason = aarch64_bytes(form) ? unpredictability(instruction, form) : NULL;
    if (reason)
        diagnose_as(diagnostics, DIAGNOSTIC_DOUBTFUL, instruction->span,
                    "'%s' is unpredictable here, as %s",
                    table_mnemonic(&aarch64_table, form->mnemonic), reason);
    if (form->operation == AARCH64_OPERATION_READ_SYSTEM ||
        form->operation == AARCH64_OPERATION_WRITE_SYSTEM)
        check_direction(instruction, diagnostics);
}

/* In a 64-bit sum, only uxtx and sxtx extend an x register. */
static bool check_extended_width(const Instruction *instruction, Diagnostics *diagnostics)
{
    const Operand *operands = instruction->operands;
    for (size_t i = 1; i < instruction->operand_count; i++) {
        unsigned modifier = variant_of(&operands[i]);
        if (class_of(&operands[i]) != CLASS(MODIFIER) || modifier < MODIFIER_UXTB ||
            modifier > MODIFIER_SXTX || class_of(operands) != CLASS(X))
            continue;
        bool needs_x = modifier == MODIFIER_UXTX || modifier == MODIFIER_SXTX;
        if (needs_x != (class_of(&operands[i - 1]) == CLASS(X)))
            return diagnose(diagnostics, operands[i - 1].span, "%s extends %s register",
                            aarch64_modifier_names[modifier], needs_x ? "an x" : "a w");
    }
    return true;
}

static bool encode_word(Coding *coding, Diagnostics *diagnostics)
{
    const Operand *operand = coding->instruction->operands;
    uint64_t word;
    if (operand->value.term)
        return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, operand->span,
                           "the word of an instruction must be known here");
    if (!narrow_constant(operand->value.constant, 32, &word))
        diagnose_as(diagnostics, DIAGNOSTIC_DOUBTFUL, operand->span,
                    "this does not fit in 32 bits, and would lose the rest");
    coding->word = (uint32_t)word;
    return true;
}

bool aarch64_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                    Diagnostics *diagnostics)
{
    Coding coding = {mode, instruction, .encoding = encoding};
    uint64_t classes[MAX_OPERANDS] = NO_OPERANDS;
    for (size_t i = 0; i < instruction->operand_count; i++)
        classes[i] = BIT(class_of(&instruction->operands[i]));
    encoding->size = AARCH64_INSTRUCTION_SIZE;
    encoding->fixup_count = 0;
    encoding->is_data = instruction->modifiers == GIVEN_AS_WORD;
    if (!(encoding->is_data ? encode_word(&coding, diagnostics)
                            : pattern_encode(&aarch64_patterns, &coding, classes, diagnostics)))
        return false;
    store_word(encoding->bytes, coding.word);
    if (!encoding->is_data)
        add_doubts(instruction, diagnostics);
    return !(mode->state & STRICT_WIDTHS) || check_extended_width(instruction, diagnostics);
}

size_t aarch64_decode(Mode *mode, const uint8_t *bytes, size_t size, Instruction *instruction)
{
    if (size < AARCH64_INSTRUCTION_SIZE)
        return 0;
    Coding coding = {mode, instruction, .word = load_word(bytes)};
    return pattern_decode(&aarch64_patterns, &coding, AARCH64_INSTRUCTION_SIZE)
               ? AARCH64_INSTRUCTION_SIZE
               : 0;
}
