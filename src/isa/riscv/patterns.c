/* RISC-V as a PatternSet, with what belongs to no operand: the width of the machine, a mask, a
 * rounding mode, and the opcode of an `.insn`. */
#include "isa/riscv/codecs.h"

static const Codec codecs[] = {
    [RISCV_CODEC_REGISTER] = {riscv_encode_register, riscv_decode_register},
    [RISCV_CODEC_VECTOR] = {riscv_encode_vector, riscv_decode_vector},
    [RISCV_CODEC_SAME] = {riscv_encode_same, riscv_decode_same},
    [RISCV_CODEC_FIXED] = {riscv_encode_fixed, riscv_decode_fixed},
    [RISCV_CODEC_SIGNED] = {riscv_encode_number, riscv_decode_number},
    [RISCV_CODEC_UNSIGNED] = {riscv_encode_number, riscv_decode_number},
    [RISCV_CODEC_SIGNED_NONZERO] = {riscv_encode_nonzero, riscv_decode_nonzero},
    [RISCV_CODEC_UNSIGNED_NONZERO] = {riscv_encode_nonzero, riscv_decode_nonzero},
    [RISCV_CODEC_LESS_ONE] = {riscv_encode_less_one, riscv_decode_less_one},
    [RISCV_CODEC_ZERO] = {riscv_encode_zero, riscv_decode_zero},
    [RISCV_CODEC_SHIFT] = {riscv_encode_shift, riscv_decode_shift},
    [RISCV_CODEC_SHORT_HIGH] = {riscv_encode_short_high, riscv_decode_short_high},
    [RISCV_CODEC_CONSTANT] = {riscv_encode_constant, riscv_decode_nothing},
    [RISCV_CODEC_LOW] = {riscv_encode_low, riscv_decode_low},
    [RISCV_CODEC_HIGH] = {riscv_encode_high, riscv_decode_number},
    [RISCV_CODEC_MARKER] = {riscv_encode_marker, riscv_decode_nothing},
    [RISCV_CODEC_TARGET] = {riscv_encode_target, riscv_decode_target},
    [RISCV_CODEC_SYMBOL] = {riscv_encode_symbol, riscv_decode_nothing},
    [RISCV_CODEC_ADDRESS] = {riscv_encode_address, riscv_decode_address},
    [RISCV_CODEC_SHORT_ADDRESS] = {riscv_encode_short_address, riscv_decode_short_address},
    [RISCV_CODEC_STACK_ADDRESS] = {riscv_encode_stack_address, riscv_decode_stack_address},
    [RISCV_CODEC_BASE_ADDRESS] = {riscv_encode_base_address, riscv_decode_base_address},
};

static bool has_form(const Mode *mode, const Form *form)
{
    return riscv_xlen(form) != (is_rv32(mode) ? RISCV_XLEN_64 : RISCV_XLEN_32);
}

static const char *check_opcode(const Coding *coding, uint32_t opcode)
{
    if (opcode <= coding->form->modifier_fields[ROUNDING_FIELD] &&
        instruction_length(opcode) == coding->form->pattern_size)
        return NULL;
    return coding->form->pattern_size == SHORT_SIZE
               ? "needs an opcode from 0 to 2"
               : "needs an opcode of seven bits that ends in 11, but not in 11111";
}

static const char *check_comparison(const Instruction *instruction)
{
    bool is_masked = instruction->predicate.file;
    if (instruction->operand_count > COMPARISON_TEMPORARY)
        return is_masked && instruction->operands[COMPARISON_TEMPORARY].reg.number
                   ? NULL
                   : "takes a temporary only after 'v0.t', and not v0";
    return is_masked && !instruction->operands[0].reg.number
               ? "needs a temporary after 'v0.t' to write to v0"
               : NULL;
}

static const char *finish_encoding(Coding *coding)
{
    const Instruction *instruction = coding->instruction;
    const uint32_t *fields = coding->form->modifier_fields;
    if (!instruction->predicate.file)
        coding->word |= fields[MASK_FIELD];
    else if (!fields[MASK_FIELD])
        return "takes no mask with these operands";
    else if (instruction->predicate.number)
        return "can only be masked by v0";
    if (riscv_expansion(coding->form) == RISCV_EXPANSION_COMPARE)
        return check_comparison(instruction);
    if (!fields[ROUNDING_FIELD])
        return instruction->modifiers ? "takes no rounding mode" : NULL;
    uint32_t value = instruction->modifiers ? instruction->modifiers - 1 : ROUNDING_DYNAMIC;
    coding->word |= deposit_bits(fields[ROUNDING_FIELD], value);
    return riscv_raw(coding->form) ? check_opcode(coding, value) : NULL;
}

static const char *finish_decoding(Coding *coding)
{
    Instruction *instruction = coding->instruction;
    const uint32_t *fields = coding->form->modifier_fields;
    if (fields[MASK_FIELD] & ~coding->word)
        instruction->predicate = whole_register(coding->mode, RISCV_VECTOR, 0);
    if (riscv_expansion(coding->form) == RISCV_EXPANSION_COMPARE)
        return check_comparison(instruction);
    if (!fields[ROUNDING_FIELD])
        return NULL;
    uint32_t value = extract_bits(fields[ROUNDING_FIELD], coding->word);
    instruction->modifiers = value + 1;
    if (riscv_raw(coding->form))
        return check_opcode(coding, value);
    if (value == ROUNDING_DYNAMIC)
        instruction->modifiers = 0;
    return table_keyword_name(&riscv_table, (Keyword){value, RISCV_KEYWORDS_ROUNDING})
               ? NULL
               : "has a reserved rounding mode";
}

const PatternSet riscv_patterns = {&riscv_table, codecs, has_form,
                                   .finish_encoding = finish_encoding,
                                   .finish_decoding = finish_decoding};

FLATTENED bool riscv_choose_form(Coding *coding, Diagnostics *diagnostics)
{
    uint64_t classes[MAX_OPERANDS] = NO_OPERANDS;
    for (size_t i = 0; i < coding->instruction->operand_count; i++)
        classes[i] = class_of(&coding->instruction->operands[i]);
    return pattern_encode(&riscv_patterns, coding, classes, diagnostics);
}
