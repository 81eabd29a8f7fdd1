/* A short way through the encoder for nine instructions in ten: those with a legacy form, no prefix
 * in their text, and only general registers, numbers and an address with a base. It leaves all
 * else, and anything that might be a mistake, to x86_encode_any, and must give the bytes that
 * would. */
#include "isa/x86/classes.h"
#include "isa/x86/encoder.h"

/* The fields that a plain form leaves zero. */
#define UNUSUAL_FIELDS                                                           \
    (X86_FIELD_SPACE | X86_FIELD_PREFIX | X86_FIELD_WAIT | X86_FIELD_IS_PREFIX | \
     X86_FIELD_ADDRESS | X86_FIELD_MODRM | X86_FIELD_SIB)

enum {
    MOST_PLAIN_OPERANDS = 2
};

/* Whether it is a general register that the mode has, other than ah and its kin. */
static ALWAYS_INLINE bool is_plain_register(const Mode *mode, const Register *reg)
{
    if (reg->file != X86_GENERAL || reg->offset)
        return false;
    return is_long_mode(mode) ? reg->number <= X86_R15
                              : reg->size <= 4 && reg->number < (reg->size == 1 ? X86_SP : X86_R8);
}

static ALWAYS_INLINE bool is_plain_address(const Mode *mode, const Operand *operand)
{
    const Register *index = &operand->index;
    return !operand->detail && !operand->value.term &&
           operand->value.constant == (int32_t)operand->value.constant &&
           operand->reg.size == mode->address_size && is_plain_register(mode, &operand->reg) &&
           is_usual_address(operand) && (!index->file || is_plain_register(mode, index));
}

/* None if it is not plain. */
static ALWAYS_INLINE uint64_t plain_classes(const Mode *mode, const Instruction *instruction,
                                            const Operand *operand)
{
    if (operand->kind == OPERAND_REGISTER)
        return is_plain_register(mode, &operand->reg) ? general_classes(operand->reg) : 0;
    if (operand->kind == OPERAND_MEMORY)
        return is_plain_address(mode, operand) ? memory_classes(mode, instruction, operand) : 0;
    bool is_number = operand->kind == OPERAND_IMMEDIATE && !operand->value.term;
    return is_number ? immediate_classes(mode, operand->value) : 0;
}

/* The form that x86_match would choose, if that is the first to take the operands, and is plain. */
static ALWAYS_INLINE const Form *find_plain_form(const Mode *mode, const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    size_t count = instruction->operand_count;
    uint64_t classes[MAX_OPERANDS] = NO_OPERANDS;
    if (count > 0)
        classes[0] = plain_classes(mode, instruction, &operands[0]);
    if (count > 1)
        classes[1] = plain_classes(mode, instruction, &operands[1]);
    if (!classes[0] || !classes[1])
        return NULL;
    const FormSieve *sieve = table_sieve(&x86_table, instruction->mnemonic);
    unsigned suffix = suffix_of(instruction);
    const Form *forms = first_form(instruction->mnemonic);
    EACH_BIT (position, sift_operands(&x86_table, sieve, count, classes) &
                            (suffix ? x86_forms_with_suffix(sieve, suffix) : UINT32_MAX)) {
        const Form *form = &forms[position];
        if (!takes_leading_classes(form, classes) || !form_exists_in(mode, form))
            continue;
        bool is_plain = !(form->encoding & UNUSUAL_FIELDS) && x86_map(form) <= X86_MAP_0F &&
                        !missing_feature(form, &mode->features) &&
                        (suffix || !form->has_rival || has_evident_size(form, operands));
        return is_plain ? form : NULL;
    }
    return NULL;
}

typedef struct PlainFields {
    unsigned rex;
    unsigned opcode;
    unsigned reg;
    ModRM rm;
    bool has_modrm;
    int64_t immediate;
    unsigned immediate_size;
} PlainFields;

static ALWAYS_INLINE bool place_plainly(const Mode *mode, const Slot *slot, const Operand *operand,
                                        PlainFields *fields)
{
    unsigned number = operand->reg.number;
    if (operand->kind == OPERAND_MEMORY) {
        x86_encode_address(mode, operand, &(AddressStyle){mode->address_size, .unit = 1},
                           &fields->rm);
        fields->rex |= number >> 3 | (operand->index.number >> 2 & REX_X);
        return fields->has_modrm = slot->place == X86_PLACE_RM;
    }
    if (operand->kind == OPERAND_IMMEDIATE) {
        if (slot->place != X86_PLACE_IMMEDIATE || fields->immediate_size)
            return slot->place == X86_PLACE_FIXED;
        fields->immediate = operand->value.constant;
        fields->immediate_size = slot->size;
        return !(slot->classes & CLASS(IMM)) || fits_field(fields->immediate, slot->size);
    }
    fields->rex |= ((operand->reg.size == 1) & (number >= X86_SP)) ? WITH_REX : 0;
    if (slot->place == X86_PLACE_REG) {
        fields->reg = number;
        fields->rex |= number >> 1 & REX_R;
        return fields->has_modrm = true;
    }
    if (slot->place == X86_PLACE_RM) {
        fields->rm.byte |= number & 7;
        fields->has_modrm = true;
    } else if (slot->place == X86_PLACE_OPCODE) {
        fields->opcode += number & 7;
    } else {
        return slot->place == X86_PLACE_FIXED;
    }
    fields->rex |= number >> 3;
    return true;
}

static ALWAYS_INLINE bool put_plainly(const Mode *mode, const Form *form, const Operand *operands,
                                      Encoding *encoding)
{
    PlainFields fields = {x86_w(form) == X86_W_1 ? REX_W : 0, x86_opcode(form), x86_digit(form),
                          .rm.byte = MOD_REGISTER << 6};
    const Slot *slots = operand_slots(form);
    size_t count = form->operand_count;
    if ((count > 0 && !place_plainly(mode, &slots[0], &operands[0], &fields)) ||
        (count > 1 && !place_plainly(mode, &slots[1], &operands[1], &fields)))
        return false;
    bool has_data_prefix = needs_data_prefix(mode, form);
    bool has_escape = x86_map(form);
    uint8_t *at = put_if(encoding->bytes, has_data_prefix, PREFIX_DATA_SIZE);
    at = put_if(at, fields.rex, PREFIX_REX | (fields.rex & REX_BITS));
    at = put_if(at, has_escape, OPCODE_ESCAPE);
    at = put_if(at, true, fields.opcode);
    at = put_if(at, fields.has_modrm, fields.rm.byte | (fields.reg & 7) << 3);
    at = put_if(at, fields.rm.has_sib, fields.rm.sib);
    put_word(at, fields.rm.displacement);
    at += fields.rm.displacement_size;
    put_word(at, fields.immediate);
    encoding->size = (uint8_t)(at + fields.immediate_size - encoding->bytes);
    encoding->fixup_count = 0;
    encoding->is_data = false;
    return true;
}

FLATTENED bool x86_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                          Diagnostics *diagnostics)
{
    bool may_be_plain = !(instruction->modifiers & low_bits(SUFFIX_SHIFT)) &&
                        !instruction->predicate.file &&
                        instruction->operand_count <= MOST_PLAIN_OPERANDS &&
                        instruction->mnemonic != X86_MNEMONIC_XCHG;
    const Form *form = may_be_plain ? find_plain_form(mode, instruction) : NULL;
    if (!form || !put_plainly(mode, form, instruction->operands, encoding))
        return x86_encode_any(mode, instruction, encoding, diagnostics);
    instruction->form = form;
    return true;
}
