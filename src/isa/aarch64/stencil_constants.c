/* Run-time constants whose fields are computed, by the functions of <inlay/jit_aarch64.h>. */
#include "isa/aarch64/stencils.h"

enum {
    MOVK = 0x72800000,
    MOVZ = 0x52800000,
    WIDE_BIT = 31,
    REGISTER_BITS = 5,
    HALFWORD_NUMBER_SHIFT = 21,
    WORD_BITS = 32,
};

/* Derives a result of one of the functions, which is zero for a value that does not fit. */
static const char *pack(Stenciller *stenciller, Stencil *rules, const Unknown *unknown,
                        const char *call, const char *complaint)
{
    const char *fields = derive(stenciller, rules, "inlay_aarch64_%s", call);
    demand(stenciller, rules, unknown->hole, complaint, "(%s != 0)", fields);
    return fields;
}

static void draft_addend(Stenciller *stenciller, StencilDraft *draft, const Unknown *unknown,
                         const Slot *slot)
{
    Arena *arena = stenciller->arena;
    bool may_shift = slot->fields[1];
    const char *fields =
        pack(stenciller, &draft->rules, unknown,
             format_text(arena, "addend((uint64_t)%s, %d)", unknown->value, may_shift),
             may_shift ? "must be from -4095 to 4095, or that times 4096"
                       : "must be from -4095 to 4095");
    deposit_value(arena, &draft->chunk, slot->fields[0] | slot->fields[1], fields);
    PUSH(arena, &draft->chunk.fields,
         (StencilField){fields, ADDEND_BITS + 1, 1, SUBTRACT_BIT, false});
}

/* The width of a bit field, where it or the position before it is unknown. */
static void draft_width(Stenciller *stenciller, StencilDraft *draft, size_t operand,
                        const Slot *slot)
{
    const Unknown *culprit = find_unknown(stenciller, operand, PART_VALUE);
    const char *position = value_in_c(stenciller, operand - 1, PART_VALUE);
    const char *width = value_in_c(stenciller, operand, PART_VALUE);
    unsigned bits = 8U * stenciller->instruction.operands[0].reg.size;
    culprit = culprit ? culprit : find_unknown(stenciller, operand - 1, PART_VALUE);
    demand(stenciller, &draft->rules, culprit->hole, "must keep the field within the register",
           "(%s - 1 < %u - %s)", width, bits, position);
    deposit_value(
        stenciller->arena, &draft->chunk, slot->fields[0],
        derive(stenciller, &draft->rules, "%s + %s - 1", slot->argument ? position : "0", width));
}

Handling aarch64_draft_constant(Stenciller *stenciller, StencilDraft *draft, size_t operand)
{
    Arena *arena = stenciller->arena;
    const Slot *slot = &aarch64_table.slots[draft->form->operands + operand];
    const Unknown *unknown = find_unknown(stenciller, operand, PART_VALUE);
    if (slot->codec == AARCH64_CODEC_WIDTH &&
        (unknown || find_unknown(stenciller, operand - 1, PART_VALUE))) {
        draft_width(stenciller, draft, operand, slot);
        return HANDLING_DONE;
    }
    if (!unknown || (slot->classes & BIT(CLASS(IMMEDIATE)) &&
                     variant_of(&stenciller->instruction.operands[operand])))
        return HANDLING_BY_TRIAL;
    const char *call;
    const char *complaint;
    switch (slot->codec) {
    case AARCH64_CODEC_ADDEND:
        draft_addend(stenciller, draft, unknown, slot);
        return HANDLING_DONE;
    case AARCH64_CODEC_LOGICAL:
        call = format_text(arena, "logical(%s(uint64_t)%s, %u)", slot->argument ? "~" : "",
                           unknown->value, 8U * stenciller->instruction.operands[0].reg.size);
        complaint = "must be a run of ones, rotated and repeated";
        break;
    case AARCH64_CODEC_BYTE_MASK:
        call = format_text(arena, "byte_mask((uint64_t)%s)", unknown->value);
        complaint = "must have only bytes that are 0 or 0xff";
        break;
    case AARCH64_CODEC_FLOAT:
        call = format_text(arena, "float((uint64_t)%s)", unknown->value);
        complaint = "must be inlay_aarch64_double() of 16 to 31 sixteenths, times a power of two "
                    "from 1/8 to 16";
        break;
    default:
        return HANDLING_BY_TRIAL;
    }
    deposit_value(arena, &draft->chunk, slot->fields[0] | slot->fields[1],
                  pack(stenciller, &draft->rules, unknown, call, complaint));
    return HANDLING_DONE;
}

bool aarch64_is_long_move(const Stenciller *stenciller)
{
    const Instruction *instruction = &stenciller->instruction;
    const Operand *source = &instruction->operands[1];
    if (instruction->operand_count != 2 || class_of(instruction->operands) > CLASS(X) ||
        is_symbolic(source))
        return false;
    if (instruction->mnemonic == AARCH64_MNEMONIC_LDR)
        return class_of(source) == CLASS(LITERAL) && !is_stack_pointer(instruction->operands->reg);
    return instruction->mnemonic == AARCH64_MNEMONIC_MOV && class_of(source) == CLASS(IMMEDIATE) &&
           find_unknown(stenciller, 1, PART_VALUE);
}

/* Adds a word that writes the first operand. */
static Chunk *add_word(Stenciller *stenciller, uint32_t word)
{
    Stencil *stencil = stenciller->stencil;
    Register reg = stenciller->instruction.operands[0].reg;
    const Unknown *unknown = find_unknown(stenciller, 0, PART_REGISTER);
    Chunk chunk = {word | (uint64_t)(reg.size == AARCH64_GENERAL_SIZE) << WIDE_BIT,
                   .size = AARCH64_INSTRUCTION_SIZE};
    if (unknown)
        PUSH(stenciller->arena, &chunk.fields,
             (StencilField){unknown->value, 0, REGISTER_BITS, 0, true});
    else
        chunk.bytes |= reg.number;
    PUSH(stenciller->arena, &stencil->chunks, chunk);
    return &stencil->chunks.items[stencil->chunks.count - 1];
}

static Chunk *add_halfword(Stenciller *stenciller, uint32_t opcode, const char *value,
                           unsigned halfword)
{
    Chunk *chunk = add_word(stenciller, opcode | halfword << HALFWORD_NUMBER_SHIFT);
    PUSH(stenciller->arena, &chunk->fields,
         (StencilField){value, (uint8_t)(halfword * HALFWORD_BITS), HALFWORD_BITS, REGISTER_BITS,
                        false});
    return chunk;
}

/* An unsigned width leaves out the halfwords above it. */
static void add_fixed_move(Stenciller *stenciller, const Unknown *number, unsigned bits)
{
    const Hole *hole = number->hole;
    if (hole->is_unsigned && hole->fixed_bits < bits && number->value == hole->value) {
        bits = hole->fixed_bits;
        require_domain(stenciller, stenciller->stencil, number,
                       &(Domain){.least = 0, .most = (int64_t)low_bits(bits)});
    } else if (bits == WORD_BITS) {
        require_domain(stenciller, stenciller->stencil, number,
                       &(Domain){.least = -(int64_t)BIT(WORD_BITS), .most = UINT32_MAX});
    }
    for (unsigned i = 0; i * HALFWORD_BITS < bits; i++)
        add_halfword(stenciller, i ? MOVK : MOVZ, number->value, i);
}

static void add_shortest_move(Stenciller *stenciller, const Hole *culprit, unsigned bits)
{
    Stencil *stencil = stenciller->stencil;
    bool is_stack = is_stack_pointer(stenciller->instruction.operands[0].reg);
    const char *is_plain = derive(stenciller, stencil, "(uint64_t)(%s != %d)",
                                  value_in_c(stenciller, 0, PART_REGISTER), AARCH64_SP);
    const char *value = derive(stenciller, stencil, "%s", value_in_c(stenciller, 1, PART_VALUE));
    const char *plan = derive(stenciller, stencil, "inlay_aarch64_move(%s, %u, (int)%s, (int)%s)",
                              value, bits, is_stack ? is_plain : "1", is_stack ? "1" : is_plain);
    if (culprit && (is_stack || bits == WORD_BITS))
        demand(stenciller, stencil, culprit,
               is_stack ? "is a constant that the register cannot be given" : "must fit in 32 bits",
               "(%s != 0)", plan);
    Chunk *first = add_word(stenciller, 0);
    PUSH(stenciller->arena, &first->fields, (StencilField){plan, 0, WORD_BITS, 0, false});
    for (unsigned i = 1; i * HALFWORD_BITS < bits; i++)
        add_halfword(stenciller, MOVK, value, i)->varying_size =
            derive(stenciller, stencil, "(%s >> %u & 1) * %d", plan, WORD_BITS + i,
                   AARCH64_INSTRUCTION_SIZE);
}

bool aarch64_add_long_move(Stenciller *stenciller)
{
    const Operand *operands = stenciller->instruction.operands;
    const Unknown *reg = find_unknown(stenciller, 0, PART_REGISTER);
    const Unknown *number = find_unknown(stenciller, 1, PART_VALUE);
    unsigned bits = 8U * operands[0].reg.size;
    bool is_fixed = stenciller->request->wants_fixed_size || (number && number->hole->fixed_bits);
    bool is_stack = is_stack_pointer(operands[0].reg);
    uint64_t known;
    if (!narrow_constant(operands[1].value.constant, bits, &known))
        return diagnose(stenciller->diagnostics, operands[1].span, "this must fit in 32 bits");
    if (is_fixed && is_stack && !reg)
        return diagnose(stenciller->diagnostics, operands[0].span,
                        "the stack pointer cannot be given a constant by halfwords");
    if (reg)
        require_domain(stenciller, stenciller->stencil, reg,
                       &(Domain){.least = 0, .most = AARCH64_SP - (is_fixed && is_stack)});
    if (is_fixed && number) {
        add_fixed_move(stenciller, number, bits);
    } else if (is_fixed) {
        for (unsigned i = 0; i * HALFWORD_BITS < bits; i++)
            add_word(stenciller, (i ? MOVK : MOVZ) | i << HALFWORD_NUMBER_SHIFT |
                                     (uint32_t)(uint16_t)(known >> i * HALFWORD_BITS)
                                         << REGISTER_BITS);
    } else {
        add_shortest_move(stenciller, number ? number->hole : NULL, bits);
    }
    return true;
}
