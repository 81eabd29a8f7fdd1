/* Whether a form takes an instruction: what the choice of a form shares with the explanation of why
 * there is none. */
#ifndef INLAY_ISA_X86_MATCH_H
#define INLAY_ISA_X86_MATCH_H

#include "isa/x86/classes.h"

typedef struct Match {
    const Mode *mode;
    const Instruction *instruction;
    uint64_t classes[MAX_OPERANDS];
    const Operand *memory;
    const Form *forms; /* of the mnemonic */
    size_t form_count;
    bool needs_evex;
} Match;

/* Why a form that takes the operands is not the one; the later, the nearer it came. */
typedef enum Objection {
    OBJECTION_NONE,
    OBJECTION_OPERANDS,
    OBJECTION_SUFFIX,
    OBJECTION_MODE,
    OBJECTION_ENCODING,
    OBJECTION_BROADCAST,
    OBJECTION_ROUNDING,
    OBJECTION_MASK,
    OBJECTION_FEATURE,
} Objection;

static inline bool takes_operands(const Match *match, const Form *form)
{
    size_t count = match->instruction->operand_count;
    return takes_classes(&x86_table, form, count, match->classes);
}

static inline const Slot *memory_slot(const Match *match, const Form *form)
{
    return &operand_slots(form)[match->memory - match->instruction->operands];
}

static inline bool takes_mask(const Match *match, const Form *form)
{
    const Instruction *instruction = match->instruction;
    unsigned masking = x86_masking(form);
    if (!instruction->predicate.file)
        return masking != X86_MASKING_CONSUME && !(instruction->modifiers & WITH_ZEROING);
    bool can_zero = (masking == X86_MASKING_EITHER || masking == X86_MASKING_SELECT) &&
                    match->memory != instruction->operands;
    return masking && (can_zero || !(instruction->modifiers & WITH_ZEROING));
}

static inline Objection object_to_evex(const Match *match, const Form *form)
{
    Rounding rounding = rounding_of(match->instruction);
    unsigned copies = match->memory ? match->memory->detail >> DETAIL_COPIES_SHIFT : 0;
    if (match->instruction->modifiers & (WANTS_VEX | WANTS_VEX3))
        return OBJECTION_ENCODING;
    if (copies && copies * memory_slot(match, form)->element != memory_slot(match, form)->size)
        return OBJECTION_BROADCAST;
    unsigned wanted = rounding == ROUNDING_QUIET ? X86_ROUNDING_SAE : X86_ROUNDING_ER;
    if (rounding && (match->memory || rounding_allowed(form) != wanted))
        return OBJECTION_ROUNDING;
    return takes_mask(match, form) ? OBJECTION_NONE : OBJECTION_MASK;
}

/* What classes cannot say. */
static inline bool is_exception(const Match *match, const Form *form)
{
    const Operand *operands = match->instruction->operands;
    /* After f3, 90 is `pause`. In 64-bit mode it does not clear the top of rax, as `xchg eax, eax`
     * must. */
    if (form->mnemonic == X86_MNEMONIC_XCHG)
        return x86_opcode(form) == OPCODE_NOP &&
               (match->instruction->modifiers & WITH_REP ||
                (is_long_mode(match->mode) && match->classes[0] & match->classes[1] & CLASS(EAX)));
    return (form->leading_classes[0] == CLASS(MOFFS) || form->leading_classes[1] == CLASS(MOFFS)) &&
           match->memory && match->memory->size &&
           match->memory->size != operands[match->memory == operands].reg.size;
}

static inline Objection object_to(const Match *match, const Form *form)
{
    const Instruction *instruction = match->instruction;
    unsigned suffix = suffix_of(instruction);
    if (suffix && suffix != x86_suffix(form))
        return OBJECTION_SUFFIX;
    if (!form_exists_in(match->mode, form))
        return OBJECTION_MODE;
    if (x86_space(form) == X86_SPACE_EVEX) {
        Objection objection = object_to_evex(match, form);
        if (objection)
            return objection;
    } else if (match->needs_evex || (instruction->modifiers & (WANTS_VEX | WANTS_VEX3) &&
                                     x86_space(form) == X86_SPACE_LEGACY)) {
        return OBJECTION_ENCODING;
    } else if (is_exception(match, form)) {
        return OBJECTION_OPERANDS;
    }
    return missing_feature(form, &match->mode->features) ? OBJECTION_FEATURE : OBJECTION_NONE;
}

/* The first form from the mnemonic's `from`th on that takes the instruction; NULL if none does. */
static ALWAYS_INLINE const Form *find_match(const Match *match, size_t from)
{
    const Instruction *instruction = match->instruction;
    const FormSieve *sieve = table_sieve(&x86_table, instruction->mnemonic);
    unsigned suffix = suffix_of(instruction);
    uint32_t sifted = sift_operands(&x86_table, sieve, instruction->operand_count, match->classes) &
                      (suffix ? x86_forms_with_suffix(sieve, suffix) : UINT32_MAX);
    EACH_SIFTED (position, sifted, match->form_count) {
        const Form *form = &match->forms[position];
        if (position >= from && takes_operands(match, form) && !object_to(match, form))
            return form;
    }
    return NULL;
}

/* refusals.c. Each reports to `diagnostics` unless that is NULL. */
bool x86_refuse_register(const Mode *mode, const Register *reg, Span span,
                         Diagnostics *diagnostics) SELDOM_RUN;
void x86_refuse_operands(const Match *match, Diagnostics *diagnostics) SELDOM_RUN;

#endif
