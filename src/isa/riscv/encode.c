/* Turns an instruction into bytes, and back. Most are one word of the table. A pseudo-instruction
 * becomes the instructions that GNU as makes of it, which are encoded, and so compressed, in turn.
 */
#include "isa/riscv/forms.h"

enum {
    OPCODE_AUIPC = 0x17,
};

static inline void add_word(Encoding *encoding, uint32_t word, size_t size)
{
    store_word(encoding->bytes + encoding->size, word, WORD_SIZE);
    encoding->size = (uint8_t)(encoding->size + size);
}

typedef struct PseudoExpansion {
    const Mode *mode;
    const Instruction *whole;
    Encoding *encoding;
    Diagnostics *diagnostics;
} PseudoExpansion;

static Operand number(int64_t value)
{
    return (Operand){OPERAND_IMMEDIATE, .value.constant = value};
}

/* An operand of no kind is left out. The base and V have every form that this is asked for. */
static void add_part(const PseudoExpansion *expansion, unsigned mnemonic, Operand first,
                     Operand second, Operand third)
{
    Instruction part;
    memset(&part, 0, offsetof(Instruction, operands));
    part.mnemonic = (uint16_t)mnemonic;
    part.operand_count = third.kind ? 3 : 2;
    part.operands[0] = first;
    part.operands[1] = second;
    part.operands[2] = third;
    Coding coding = {expansion->mode, &part, .encoding = expansion->encoding};
    if (riscv_choose_form(&coding, expansion->diagnostics))
        add_word(expansion->encoding, coding.word, coding.form->pattern_size);
}

/* Each level of a wide constant takes twelve bits or more, so there are at most eight parts. */
static void add_constant(const PseudoExpansion *expansion, int64_t value)
{
    Operand result = expansion->whole->operands[0];
    int64_t low = low_part(value);
    uint64_t upper = (uint64_t)value - (uint64_t)low;
    if (!fits_signed(value, 32)) {
        unsigned shift = first_bit(upper);
        add_constant(expansion, sign_extend(upper >> shift, 64 - shift));
        add_part(expansion, RISCV_MNEMONIC_SLLI, result, result, number(shift));
        if (low)
            add_part(expansion, RISCV_MNEMONIC_ADDI, result, result, number(low));
        return;
    }
    Operand source = result;
    if (upper)
        add_part(expansion, RISCV_MNEMONIC_LUI, result, number(high_part(value)), (Operand){0});
    else
        source.reg.number = RISCV_ZERO;
    if (low || source.reg.number == RISCV_ZERO)
        add_part(expansion, is_rv32(expansion->mode) ? RISCV_MNEMONIC_ADDI : RISCV_MNEMONIC_ADDIW,
                 result, source, number(low));
}

static void add_shifts(const PseudoExpansion *expansion)
{
    const Instruction *whole = expansion->whole;
    Operand result = whole->operands[0];
    int64_t dropped = expansion->mode->address_size - operand_slots(whole->form)[1].lane_count;
    bool is_signed = whole->form->operation == RISCV_OPERATION_SIGN_EXTEND;
    add_part(expansion, RISCV_MNEMONIC_SLLI, result, whole->operands[1], number(8 * dropped));
    add_part(expansion, is_signed ? RISCV_MNEMONIC_SRAI : RISCV_MNEMONIC_SRLI, result, result,
             number(8 * dropped));
}

static Expression for_linker(Arena *arena, Expression value, AddressPart relocation)
{
    Term term = {OPERATOR_SPECIFIER, .specifier = text_of(riscv_relocation_names[relocation]),
                 .left = value};
    return (Expression){.term = arena_copy(arena, &term, 1, sizeof term)};
}

static AddressPart linked_part(const Form *form)
{
    if (form->mnemonic == RISCV_MNEMONIC_LA_TLS_IE)
        return RELOCATION_TLS_IE_PCREL_HI;
    return form->mnemonic == RISCV_MNEMONIC_LA_TLS_GD ? RELOCATION_TLS_GD_PCREL_HI
                                                      : RELOCATION_GOT_PCREL_HI;
}

static const Operand *last_of(const Operand *operands, size_t count)
{
    return &operands[count ? count - 1 : 0];
}

static void add_far(const PseudoExpansion *expansion, uint32_t word)
{
    const Form *form = expansion->whole->form;
    const Operand *operands = expansion->whole->operands;
    const Slot *last = &riscv_table.slots[form->slots + form->slot_count - 1];
    uint32_t temporary = last->place != RISCV_PLACE_TEMPORARY ? operands[0].reg.number
                         : last->is_implicit ? last->number
                                             : last_of(operands, form->operand_count)->reg.number;
    add_word(expansion->encoding, OPCODE_AUIPC | temporary << DESTINATION_SHIFT, WORD_SIZE);
    add_word(expansion->encoding, word | temporary << SOURCE_SHIFT, WORD_SIZE);
    Fixup *fixup = expansion->encoding->fixups;
    if (riscv_linked(form))
        fixup->value = for_linker(expansion->diagnostics->arena, fixup->value, linked_part(form));
}

/* vmsge.vx and vmsgeu.vx. `word` finds the elements that are less, under the mask if there is one.
 */
static void add_comparison(const PseudoExpansion *expansion, uint32_t word)
{
    const Instruction *whole = expansion->whole;
    bool has_temporary = whole->operand_count > COMPARISON_TEMPORARY;
    Operand result = whole->operands[0];
    Operand less = has_temporary ? whole->operands[COMPARISON_TEMPORARY] : result;
    Operand mask = {OPERAND_REGISTER, .reg = whole->predicate};
    word ^= (uint32_t)(result.reg.number ^ less.reg.number) << DESTINATION_SHIFT;
    add_word(expansion->encoding, word, WORD_SIZE);
    if (!mask.reg.file) {
        add_part(expansion, RISCV_MNEMONIC_VMNAND_MM, result, result, result);
    } else if (!has_temporary) {
        add_part(expansion, RISCV_MNEMONIC_VMXOR_MM, result, result, mask);
    } else if (!result.reg.number) {
        add_part(expansion, RISCV_MNEMONIC_VMANDN_MM, result, result, less);
    } else {
        add_part(expansion, RISCV_MNEMONIC_VMANDN_MM, less, mask, less);
        add_part(expansion, RISCV_MNEMONIC_VMANDN_MM, result, result, mask);
        add_part(expansion, RISCV_MNEMONIC_VMOR_MM, result, less, result);
    }
}

/* `.insn VALUE` and `.insn LENGTH, VALUE` */
static bool add_literal(const PseudoExpansion *expansion)
{
    const Instruction *whole = expansion->whole;
    const Operand *value = last_of(whole->operands, whole->operand_count);
    size_t length = instruction_length((uint64_t)value->value.constant);
    if (!length)
        return diagnose_as(expansion->diagnostics, DIAGNOSTIC_UNSUPPORTED, value->span,
                           "an instruction of more than 8 bytes is not supported");
    if (!fits_unsigned(value->value.constant, 8 * (unsigned)length) ||
        (whole->operand_count > 1 && whole->operands[0].value.constant != (int64_t)length))
        return diagnose(expansion->diagnostics, value->span,
                        "the low bits of this instruction give it %zu bytes", length);
    store_word(expansion->encoding->bytes, (uint64_t)value->value.constant, length);
    expansion->encoding->size = (uint8_t)length;
    return true;
}

__attribute__((noinline)) static bool expand(const Coding *coding, Diagnostics *diagnostics)
{
    const Instruction *whole = coding->instruction;
    PseudoExpansion expansion = {coding->mode, whole, coding->encoding, diagnostics};
    switch (riscv_expansion(coding->form)) {
    case RISCV_EXPANSION_CONSTANT:
        add_constant(&expansion, register_value(coding->mode, whole->operands[1].value.constant));
        return true;
    case RISCV_EXPANSION_SHIFTS:
        add_shifts(&expansion);
        return true;
    case RISCV_EXPANSION_FAR:
        add_far(&expansion, coding->word);
        return true;
    case RISCV_EXPANSION_COMPARE:
        add_comparison(&expansion, coding->word);
        return true;
    default:
        return add_literal(&expansion);
    }
}

/* An instruction has one fixup at most, and it is for the last operand. */
static void finish_fixup(const Instruction *instruction, Encoding *encoding, Arena *arena)
{
    AddressPart relocation = instruction->operands[instruction->operand_count - 1].detail;
    if (relocation >= RELOCATION_GOT_PCREL_HI)
        encoding->fixups[0].value = for_linker(arena, encoding->fixups[0].value, relocation);
    if (instruction->reach)
        riscv_extend_branch(encoding, instruction->reach);
}

bool riscv_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                  Diagnostics *diagnostics)
{
    Coding coding = {mode, instruction, .encoding = encoding};
    if (!riscv_choose_form(&coding, diagnostics))
        return false;
    encoding->size = 0;
    encoding->is_data = riscv_raw(coding.form);
    if (riscv_expansion(coding.form))
        return expand(&coding, diagnostics);
    add_word(encoding, coding.word, coding.form->pattern_size);
    if (encoding->fixup_count)
        finish_fixup(instruction, encoding, diagnostics->arena);
    return true;
}

size_t riscv_decode(Mode *mode, const uint8_t *bytes, size_t size, Instruction *instruction)
{
    size_t length = size ? instruction_length(bytes[0]) : 0;
    if (!length || length > size || length > WORD_SIZE)
        return 0;
    Coding coding = {mode, instruction, .word = load_word(bytes, length)};
    if (!pattern_decode(&riscv_patterns, &coding, length))
        return 0;
    follow_vtype(mode, instruction);
    return length;
}
