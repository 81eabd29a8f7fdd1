/* Sorts an operand into the table's classes, a bit each. */
#ifndef INLAY_ISA_X86_CLASSES_H
#define INLAY_ISA_X86_CLASSES_H

#include "isa/x86/forms.h"

static inline uint64_t general_classes(const Register *reg)
{
    static const uint64_t by_size[] = {
        [1] = CLASS(R8), [2] = CLASS(R16), [4] = CLASS(R32), [8] = CLASS(R64)};
    static const uint64_t fixed[][16] = {
        [X86_AX] = {[1] = CLASS(AL), [2] = CLASS(AX), [4] = CLASS(EAX), [8] = CLASS(RAX)},
        [X86_CX] = {[1] = CLASS(CL), [4] = CLASS(ECX), [8] = CLASS(RCX)},
        [X86_DX] = {[2] = CLASS(DX), [4] = CLASS(EDX), [8] = CLASS(RDX)},
        [X86_BX] = {[4] = CLASS(EBX)},
        [X86_R15] = {0},
    };
    return by_size[reg->size] | (reg->offset ? 0 : fixed[reg->number][reg->size]);
}

static inline uint64_t register_classes(const Register *reg)
{
    static const uint64_t by_file[X86_FILE_COUNT] = {
        [X86_MASK] = CLASS(K),   [X86_MMX] = CLASS(MM),    [X86_CONTROL] = CLASS(CR),
        [X86_DEBUG] = CLASS(DR), [X86_BOUND] = CLASS(BND), [X86_TILE] = CLASS(TMM),
    };
    if (reg->file == X86_GENERAL)
        return general_classes(reg);
    if (reg->file == X86_VECTOR)
        return BIT(X86_CLASS_XMM + reg->size / 32) |
               (reg->size == 16 && !reg->number ? CLASS(XMM0) : 0);
    if (reg->file == X86_X87)
        return CLASS(STI) | (reg->number ? 0 : CLASS(ST));
    if (reg->file == X86_SEGMENT)
        return CLASS(SREG) | BIT(X86_CLASS_ES + reg->number);
    return by_file[reg->file];
}

/* A value counts as negative when that is what it comes to at the operand's size. */
static inline uint64_t classes_of_value(const Mode *mode, int64_t value)
{
    if (!is_long_mode(mode) && (fits_unsigned(value, 32) || !fits_signed(value, 32)))
        value = sign_extend((uint64_t)value, 32);
    int64_t as_word = fits_unsigned(value, 16) ? sign_extend((uint64_t)value, 16) : value;
    int64_t as_double = fits_unsigned(value, 32) ? sign_extend((uint64_t)value, 32) : value;
    uint64_t classes = CLASS(IMM);
    classes |= (uint64_t)fits_unsigned(value, 4) << X86_CLASS_IMM4;
    classes |= (uint64_t)(value >= INT8_MIN && value <= UINT8_MAX) << X86_CLASS_IMM8;
    classes |= (uint64_t)(value >= INT16_MIN && value <= UINT16_MAX) << X86_CLASS_IMM16;
    classes |= (uint64_t)(fits_signed(as_word, 8) || fits_signed(as_double, 8)) << X86_CLASS_SIMM8W;
    classes |= (uint64_t)fits_signed(as_double, 8) << X86_CLASS_SIMM8D;
    classes |= (uint64_t)fits_signed(value, 8) << X86_CLASS_SIMM8Q;
    classes |= (uint64_t)fits_signed(value, 32) << X86_CLASS_SIMM32;
    return classes | (uint64_t)(value == 1) << X86_CLASS_ONE |
           (uint64_t)(value == 3) << X86_CLASS_THREE;
}

static inline uint64_t immediate_classes(const Mode *mode, Expression expression)
{
    if (expression.term)
        return CLASS(IMM) | CLASS(IMM8) | CLASS(IMM16) | CLASS(SIMM32);
    int64_t value = expression.constant;
    /* Told the range of most values, a compiler drops most of the tests. */
    if (value >= INT8_MIN && value <= INT8_MAX)
        return classes_of_value(mode, (int8_t)value);
    return classes_of_value(mode, value);
}

static inline uint64_t memory_classes(const Mode *mode, const Instruction *instruction,
                                      const Operand *operand)
{
    static const uint8_t by_size[] = {
        [1] = X86_CLASS_M8,    [2] = X86_CLASS_M16,   [4] = X86_CLASS_M32,
        [6] = X86_CLASS_M48,   [8] = X86_CLASS_M64,   [10] = X86_CLASS_M80,
        [16] = X86_CLASS_M128, [32] = X86_CLASS_M256, [64] = X86_CLASS_M512};
    unsigned size = operand->size;
    uint64_t broadcasts = CLASS(B16) | CLASS(B32) | CLASS(B64);
    if (operand->detail & DETAIL_BROADCAST)
        return size == 2 || size == 4 || size == 8 ? BIT(X86_CLASS_B16 + size / 4)
                                                   : (size ? 0 : broadcasts);
    if (operand->index.file == X86_VECTOR)
        return BIT(X86_CLASS_VMX + operand->index.size / 32);
    uint64_t classes = size ? BIT(by_size[size]) : MEMORY_CLASSES;
    if (operand->reg.file || operand->index.file)
        return classes;
    bool is_far_off = !operand->value.term && !fits_signed(operand->value.constant, 32);
    bool is_narrow = !is_long_mode(mode) || instruction->modifiers & WITH_ADDRESS_SIZE;
    return classes | (is_far_off || is_narrow ? CLASS(MOFFS) : 0);
}

/* A number is an absolute address, which may be anywhere. */
static inline uint64_t target_classes(const Instruction *instruction, const Operand *operand)
{
    bool may_be_near = operand->detail & DETAIL_DISTANCE
                           ? fits_signed(operand->value.constant - 2, 8)
                           : operand->value.term && !instruction->reach;
    return CLASS(TARGET) |
           (may_be_near && !(instruction->modifiers & WANTS_DISP32) ? CLASS(SHORT) : 0);
}

/* Whether the operand that could have had several sizes says which it has. */
static inline bool has_evident_size(const Form *form, const Operand *operands)
{
    bool takes_memory = false;
    for (size_t i = form->operand_count; i-- > 0;) {
        if (operands[i].kind == OPERAND_MEMORY)
            return operands[i].size && !(operands[i].detail & DETAIL_BROADCAST);
        takes_memory |= operand_slots(form)[i].takes_memory;
    }
    return takes_memory || !x86_suffix(form);
}

#endif
