/* Codecs for the immediates of floating-point and vector instructions, whose ranges and encodings
 * depend on the size of an element. */
#include "isa/arm/codecs.h"

#define NO_SUCH_CONSTANT "is not a constant that one instruction can hold"

static int64_t element_bits(const Form *form)
{
    return 8 * (int64_t)element_bytes(form);
}

/* An integer may be the bits of a single-precision number, or the number itself. */
static bool find_float_byte(const Operand *operand, uint8_t *byte)
{
    uint64_t bits = (uint64_t)operand->value.constant;
    if (operand->detail & IS_FLOAT)
        return pack_float_constant(bits, ARM_D_SIZE, byte);
    return !operand->value.term &&
           ((bits <= UINT32_MAX && pack_float_constant(bits, ARM_WORD, byte)) ||
            pack_float_constant(float_of_integer(operand->value.constant), ARM_D_SIZE, byte));
}

const char *arm_put_float(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint8_t byte;
    if (!find_float_byte(operand, &byte))
        return NO_SUCH_CONSTANT;
    put_number(coding, slot, byte);
    return NULL;
}

const char *arm_get_float(Coding *coding, const Slot *slot, Operand *operand)
{
    operand->detail = IS_FLOAT;
    return give_number(
        operand, (int64_t)expand_float_constant((uint8_t)get_number(coding, slot), ARM_D_SIZE));
}

const char *arm_put_fraction(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (!is_between(operand, slot->argument == WORD_BITS, slot->argument))
        return OUT_OF_RANGE;
    put_number(coding, slot, (uint64_t)(slot->argument - operand->value.constant));
    return NULL;
}

const char *arm_get_fraction(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_number(operand, slot->argument - (int64_t)get_number(coding, slot));
}

/* The highest bit that is set in a shift's field tells the size of the elements. */
const char *arm_put_left(Coding *coding, const Slot *slot, const Operand *operand)
{
    int64_t bits = element_bits(coding->form);
    if (!is_between(operand, slot->argument, bits - 1))
        return OUT_OF_RANGE;
    put_number(coding, slot, (uint64_t)(bits + operand->value.constant));
    return NULL;
}

const char *arm_get_left(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_number(operand, get_number(coding, slot) - element_bits(coding->form));
}

const char *arm_put_right(Coding *coding, const Slot *slot, const Operand *operand)
{
    int64_t bits = element_bits(coding->form) >> slot->argument;
    if (!is_between(operand, 1, bits))
        return OUT_OF_RANGE;
    put_number(coding, slot, (uint64_t)(2 * bits - operand->value.constant));
    return NULL;
}

const char *arm_get_right(Coding *coding, const Slot *slot, Operand *operand)
{
    int64_t bits = element_bits(coding->form) >> slot->argument;
    return give_number(operand, 2 * bits - get_number(coding, slot));
}

const char *arm_put_whole(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)slot;
    int64_t bits = element_bits(coding->form);
    return is_between(operand, bits, bits) ? NULL : OUT_OF_RANGE;
}

const char *arm_get_whole(Coding *coding, const Slot *slot, Operand *operand)
{
    (void)slot;
    return give_number(operand, element_bits(coding->form));
}

const char *arm_put_position(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned order = element_order(coding->form);
    if (!is_between(operand, 0, (coding->instruction->operands[0].reg.size >> order) - 1))
        return OUT_OF_RANGE;
    put_number(coding, slot, (uint64_t)operand->value.constant << order);
    return NULL;
}

const char *arm_get_position(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t bytes = get_number(coding, slot);
    unsigned element = element_bytes(coding->form);
    return bytes % element ? OUT_OF_RANGE : give_number(operand, bytes / element);
}

static uint64_t repeated(uint64_t element, unsigned size)
{
    return (element & low_bits(8 * size)) * (UINT64_MAX / low_bits(8 * size));
}

uint64_t arm_vector_bits(const Form *form, const Slot *slot, const Operand *operand)
{
    uint64_t element = (uint64_t)operand->value.constant;
    uint8_t byte;
    if (slot->codec == ARM_CODEC_FLOAT && find_float_byte(operand, &byte))
        element = expand_float_constant(byte, element_bytes(form));
    return repeated(slot->argument ? ~element : element, element_bytes(form));
}

static bool fits_element(const Form *form, const Operand *operand)
{
    unsigned bits = (unsigned)element_bits(form);
    int64_t value = operand->value.constant;

    return !operand->value.term && (fits_unsigned(value, bits) || fits_signed(value, bits));
}

/* The first cmode that gives the bits, of those for elements of that size or smaller. */
static bool find_cmode(uint64_t bits, unsigned size, VectorConstant *constant)
{
    static const uint8_t order[] = {0, 2, 4, 6, 12, 13, 8, 10, CMODE_BYTES};
    const size_t first_for_halves = 6;
    size_t last = COUNT_OF(order) - 1;
    for (size_t i = size == 1 ? last : size == 2 ? first_for_halves : 0; i <= last; i++) {
        *constant = (VectorConstant){.cmode = order[i]};
        if (pack_vector_constant(bits, constant))
            return true;
    }
    return false;
}

/* As GNU as does, the instruction as written is tried first, and then its opposite. */
const char *arm_put_splat(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned size = element_bytes(coding->form);
    uint64_t bits = arm_vector_bits(coding->form, slot, operand);
    if (!fits_element(coding->form, operand))
        return NO_SUCH_CONSTANT;
    VectorConstant constant = {.op = 1, .cmode = CMODE_BYTES};
    bool is_found = size == ARM_D_SIZE && pack_vector_constant(bits, &constant);
    for (unsigned turn = 0; turn < 2 && !is_found; turn++) {
        bool is_inverted = turn != (unsigned)slot->argument;
        is_found = find_cmode(is_inverted ? ~bits : bits, size, &constant) &&
                   !(is_inverted && constant.cmode == CMODE_BYTES);
        constant.op = is_inverted;
    }
    put_field(coding, slot, 0, constant.op);
    put_field(coding, slot, 1, constant.cmode);
    put_field(coding, slot, 2, constant.byte);
    return is_found ? NULL : NO_SUCH_CONSTANT;
}

static const char *give_element(const Form *form, VectorConstant constant, bool is_inverted,
                                Operand *operand)
{
    unsigned size = constant.cmode == CMODE_BYTES ? (constant.op ? ARM_D_SIZE : 1)
                    : constant.cmode >= CMODE_HALVES && constant.cmode < CMODE_ONES_IN ? 2
                                                                                       : ARM_WORD;
    uint64_t bits = expand_vector_constant(constant);
    if (form->is_pseudo && size < element_bytes(form))
        size = element_bytes(form);
    if (size != element_bytes(form))
        return NO_SUCH_CONSTANT;
    return give_number(operand, (int64_t)((is_inverted ? ~bits : bits) & low_bits(8 * size)));
}

static bool is_mask_cmode(unsigned cmode)
{
    return cmode % 2 && cmode < CMODE_ONES_IN;
}

const char *arm_get_splat(Coding *coding, const Slot *slot, Operand *operand)
{
    VectorConstant constant = {(uint8_t)get_field(coding, slot, 0),
                               (uint8_t)get_field(coding, slot, 1),
                               (uint8_t)get_field(coding, slot, 2)};
    if (is_mask_cmode(constant.cmode) || constant.cmode == CMODE_FLOAT)
        return NO_SUCH_CONSTANT;
    bool is_inverted = constant.op && constant.cmode != CMODE_BYTES;
    if (is_inverted != slot->argument && !coding->form->is_pseudo)
        return NO_SUCH_CONSTANT;
    return give_element(coding->form, constant, is_inverted != slot->argument, operand);
}

/* The constant of a vorr or a vbic, whose cmode is one more than that of a vmov. */
const char *arm_put_mask(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned size = element_bytes(coding->form);
    VectorConstant constant;
    if (!fits_element(coding->form, operand) ||
        !find_cmode(arm_vector_bits(coding->form, slot, operand), size, &constant) ||
        !is_mask_cmode(constant.cmode + 1U))
        return NO_SUCH_CONSTANT;
    put_field(coding, slot, 0, constant.cmode + 1U);
    put_field(coding, slot, 1, constant.byte);
    return NULL;
}

const char *arm_get_mask(Coding *coding, const Slot *slot, Operand *operand)
{
    unsigned cmode = get_field(coding, slot, 0);
    VectorConstant constant = {0, (uint8_t)(cmode - 1), (uint8_t)get_field(coding, slot, 1)};
    return is_mask_cmode(cmode) ? give_element(coding->form, constant, slot->argument, operand)
                                : NO_SUCH_CONSTANT;
}
