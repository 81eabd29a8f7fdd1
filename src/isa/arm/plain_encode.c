/* A short way through the encoder, for an instruction outside an IT block that has no data type and
 * up to three operands. It makes the same tests as arm_encode_any, but tells the compiler enough to
 * drop most of them, and leaves to that function anything that might be a mistake. */
#include "isa/arm/suitability.h"

enum {
    PLAIN_MODIFIERS = CONDITION_BITS | SETS_FLAGS | WANTS_NARROW | WANTS_WIDE
};

/* The fields that a plain form leaves zero. */
#define UNUSUAL_FIELDS (ARM_FIELD_DIVIDED_ONLY | ARM_FIELD_TYPE | ARM_FIELD_FROM)

static ALWAYS_INLINE bool put_operand(Coding *coding, const Slot *slot, const Operand *operand)
{
    return slot->codec == ARM_CODEC_CORE ? !arm_put_core(coding, slot, operand)
                                         : !arm_codecs[slot->codec].encode(coding, slot, operand);
}

static ALWAYS_INLINE bool put_operands(Coding *coding, const Form *form, const Operand *operands)
{
    const Slot *slots = slots_of(form);
    size_t count = form->operand_count;
    coding->form = form;
    coding->word = form->pattern;
    coding->encoding->fixup_count = 0;
    return put_operand(coding, &slots[0], &operands[0]) &&
           (count < 2 || put_operand(coding, &slots[1], &operands[1])) &&
           (count < 3 || put_operand(coding, &slots[2], &operands[2]));
}

/* `known` has the state of `mode`, as a constant. */
static ALWAYS_INLINE const Form *find_form(const Mode *known, Coding *coding)
{
    const Operand *operands = coding->instruction->operands;
    size_t count = coding->instruction->operand_count;
    unsigned mnemonic = coding->instruction->mnemonic;
    Instruction heading; /* all that start_encoding and sift look at */
    heading.modifiers = coding->instruction->modifiers & PLAIN_MODIFIERS;
    heading.reach = 0;
    const uint64_t classes[MAX_OPERANDS] = {
        arm_classes_of(known, &operands[0]),
        count > 1 ? arm_classes_of(known, &operands[1]) : UINT64_MAX,
        count > 2 ? arm_classes_of(known, &operands[2]) : UINT64_MAX};
    const FormSieve *sieve = table_sieve(&arm_table, mnemonic);
    Coding trial = {known, .instruction = &heading};
    EACH_BIT (position, sift_operands(&arm_table, sieve, count, classes) & sift(&trial, sieve)) {
        trial.form = first_form(mnemonic) + position;
        if (!takes_leading_classes(trial.form, classes))
            continue;
        if (SELDOM(trial.form->encoding & UNUSUAL_FIELDS)) {
            if (has_form(known, trial.form))
                break;
        } else if (!missing_feature(trial.form, &coding->mode->features) &&
                   !start_encoding(&trial) && put_operands(coding, trial.form, operands)) {
            return trial.form;
        }
    }
    return NULL;
}

static ALWAYS_INLINE bool encode_plainly(const Mode *mode, uint16_t state, Instruction *instruction,
                                         Encoding *encoding)
{
    const Mode known = {.state = state};
    Coding coding = {mode, instruction, .encoding = encoding};
    const Form *form = find_form(&known, &coding);
    if (!form)
        return false;
    const Operand *operands = instruction->operands;
    if (is_thumb(&known) &&
        (arm_state(form) == ARM_STATE_BOTH ||
         (condition_of(instruction) != CONDITION_AL && !is_conditional_branch(form))))
        return false;
    if ((may_be_restricted(&known, form, operands) &&
         arm_check_registers(mode, form, instruction)) ||
        (may_be_doubtful(form, operands) && arm_find_doubt(form, operands)))
        return false;
    encoding->size = is_thumb(&known) ? form->pattern_size : ARM_WORD;
    encoding->is_data = false;
    arm_store_word(encoding->bytes, coding.word | modifier_bits(form, instruction), encoding->size,
                   is_thumb(&known));
    instruction->form = form;
    return true;
}

FLATTENED bool arm_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                          Diagnostics *diagnostics)
{
    bool is_plain = !(mode->state & (ARM_IT_STATE | ARM_DIVIDED)) &&
                    !(instruction->modifiers & ~PLAIN_MODIFIERS) && !instruction->reach &&
                    instruction->operand_count >= 1 &&
                    instruction->operand_count <= LEADING_OPERANDS;
    if (is_plain && (is_thumb(mode) ? encode_plainly(mode, ARM_THUMB, instruction, encoding)
                                    : encode_plainly(mode, 0, instruction, encoding)))
        return true;
    return arm_encode_any(mode, instruction, encoding, diagnostics);
}
