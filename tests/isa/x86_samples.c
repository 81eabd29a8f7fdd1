/* Operands are drawn for each slot until the encoder chooses the form for them. */
#include "x86_samples.h"

enum {
    ATTEMPTS = 200
};

typedef struct Sampler {
    const Mode *mode;
    const Form *form;
    uint64_t *seed;
    unsigned address_size;
    bool has_memory;
} Sampler;

Mode x86_test_mode(unsigned address_size, X86Syntax syntax)
{
    Mode mode = {.address_size = (uint8_t)address_size, .syntax = (uint8_t)syntax};
    memset(&mode.features, 0xff, sizeof mode.features);
    return mode;
}

static unsigned below(const Sampler *sampler, unsigned limit)
{
    return random_below(sampler->seed, limit);
}

/* Of every magnitude up to `bits` signed bits, and often a multiple of a power of two. */
static int64_t random_number(const Sampler *sampler, unsigned bits)
{
    uint64_t value = next_random(sampler->seed);
    value &= ~low_bits(below(sampler, 2) * below(sampler, 7));
    return sign_extend(value, below(sampler, 3) ? 1 + below(sampler, bits) : bits);
}

static Register random_register(const Sampler *sampler, unsigned file, unsigned size)
{
    unsigned count = x86_isa.files[file].count;
    if (!is_long_mode(sampler->mode) && count > 8)
        count = 8;
    else if (x86_space(sampler->form) != X86_SPACE_EVEX && count > 16)
        count = 16;
    Register reg = {(uint8_t)file, (uint8_t)below(sampler, count), .size = (uint8_t)size};
    if (file == X86_CONTROL || file == X86_DEBUG)
        reg.number = reg.number % 2 ? 0 : 3;
    reg.offset = size == 1 && reg.number < 4 && below(sampler, 2);
    return reg;
}

static void random_address(const Sampler *sampler, const Slot *slot, Operand *operand)
{
    unsigned size = sampler->address_size;
    operand->value.constant = below(sampler, 4) ? random_number(sampler, size == 2 ? 16 : 32) : 0;
    if (size == 2) {
        operand->reg = (Register){X86_GENERAL, below(sampler, 2) ? X86_BX : X86_BP, .size = 2};
        if (below(sampler, 2))
            operand->index = (Register){X86_GENERAL, X86_SI + below(sampler, 2), .size = 2};
        operand->scale = 1;
    } else {
        if (size != sampler->mode->address_size || below(sampler, 6))
            operand->reg = random_register(sampler, X86_GENERAL, size);
        if (below(sampler, 2))
            operand->index = random_register(sampler, X86_GENERAL, size);
        else if (is_long_mode(sampler->mode) && !below(sampler, 6))
            operand->reg = (Register){X86_IP, .size = (uint8_t)size};
        operand->scale = (uint8_t)(1 << below(sampler, 4));
    }
    for (unsigned width = 0; width < 3; width++)
        if (slot->classes & BIT(X86_CLASS_VMX + width))
            operand->index = random_register(sampler, X86_VECTOR, 16U << width);
    if (slot->element && below(sampler, 2))
        operand->detail = DETAIL_BROADCAST | slot->size / slot->element << DETAIL_COPIES_SHIFT;
}

static void random_memory(Sampler *sampler, const Slot *slot, Operand *operand)
{
    operand->kind = OPERAND_MEMORY;
    sampler->has_memory = true;
    if (slot->place == X86_PLACE_RM)
        random_address(sampler, slot, operand);
    else if (slot->place == X86_PLACE_OFFSET)
        operand->value.constant = sampler->address_size > 2 && below(sampler, 2)
                                      ? MEMORY_ADDRESS + below(sampler, MEMORY_SIZE)
                                      : random_number(sampler, 8 * sampler->mode->address_size);
    else
        operand->reg = (Register){X86_GENERAL, (uint8_t)implied_base(slot->place),
                                  .size = (uint8_t)sampler->address_size};
    if (slot->place != X86_PLACE_DI && !below(sampler, 8))
        operand->detail |= SEGMENT_FS + 1 + below(sampler, 2);
    if (!(operand->detail & DETAIL_BROADCAST))
        operand->size = named_size(slot);
}

static Operand random_operand(Sampler *sampler, const Slot *slot)
{
    Operand operand = {.kind = OPERAND_IMMEDIATE};
    if (slot->takes_memory && (!slot->file || below(sampler, 2))) {
        random_memory(sampler, slot, &operand);
    } else if (slot->file) {
        operand.kind = OPERAND_REGISTER;
        operand.reg = slot->place ? random_register(sampler, slot->file, slot->width)
                                  : (Register){slot->file, slot->number, .size = slot->width};
    } else if (slot->place == X86_PLACE_TARGET) {
        operand.kind = OPERAND_TARGET;
        operand.detail = DETAIL_DISTANCE;
        operand.value.constant = random_number(sampler, slot->size ? 7 : 15);
    } else if (!slot->place) {
        operand.value.constant = slot->classes & CLASS(ONE) ? 1 : 3;
    } else {
        operand.value.constant =
            slot->size ? random_number(sampler, 8 * slot->size) : below(sampler, 16);
    }
    return operand;
}

static void random_instruction(Sampler *sampler, Instruction *instruction)
{
    const Form *form = sampler->form;
    *instruction = (Instruction){.operand_count = form->operand_count};
    for (size_t i = 0; i < form->operand_count; i++)
        instruction->operands[i] = random_operand(sampler, &operand_slots(form)[i]);
    if (x86_masking(form) && below(sampler, 2)) {
        instruction->predicate = random_register(sampler, X86_MASK, 8);
        instruction->modifiers |= below(sampler, 2) ? WITH_ZEROING : 0;
    }
    if (rounding_allowed(form) && !sampler->has_memory && below(sampler, 2))
        instruction->modifiers |=
            (x86_rounding(form) == X86_ROUNDING_SAE ? ROUNDING_QUIET
                                                    : ROUNDING_NEAREST + below(sampler, 4))
            << ROUNDING_SHIFT;
    if (x86_lock(form) && sampler->has_memory && !below(sampler, 4))
        instruction->modifiers |= WITH_LOCK;
    if (x86_string(form) && below(sampler, 2))
        instruction->modifiers |= WITH_REP;
}

static bool sample_prefix(Arena *arena, const Mode *mode, const Form *form,
                          Instruction *instruction, Encoding *encoding)
{
    Diagnostics ignored = {.arena = arena};
    *instruction = (Instruction){.mnemonic = form->mnemonic};
    Assembly assembly;
    return assemble_text(&ignored, &x86_isa, *mode, table_mnemonic(&x86_table, form->mnemonic),
                         &assembly) &&
           x86_encode(mode, instruction, encoding, &ignored);
}

bool x86_sample(Arena *arena, const Mode *mode, const Form *form, uint64_t *seed,
                Instruction *instruction, Encoding *encoding)
{
    if (x86_is_prefix(form))
        return sample_prefix(arena, mode, form, instruction, encoding);
    for (unsigned attempt = 0; attempt < ATTEMPTS && form_exists_in(mode, form); attempt++) {
        Sampler sampler = {mode, form, seed, .address_size = size_in_bytes(x86_address(form))};
        /* MPX has only the mode's own addresses. */
        bool is_mpx = x86_table.mnemonics[form->mnemonic].classes & CLASS(BND);
        if (!sampler.address_size)
            sampler.address_size =
                address_size_with(mode, is_mpx ? mode->address_size == 2 : !below(&sampler, 8));
        random_instruction(&sampler, instruction);
        Diagnostics diagnostics = {.arena = arena};
        bool is_near_code = false;
        for (size_t i = 0; i < form->operand_count; i++)
            is_near_code |= instruction->operands[i].reg.file == X86_IP;
        if (!(is_mpx && is_near_code) && x86_insist_on(mode, form, instruction) &&
            x86_encode(mode, instruction, encoding, &diagnostics) && !diagnostics.list.count)
            return true;
    }
    return false;
}
