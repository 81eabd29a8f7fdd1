#include "samples.h"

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

Arena test_arena(void)
{
    static jmp_buf out_of_memory;
    return (Arena){.out_of_memory = &out_of_memory};
}

Mode test_mode(unsigned address_size, X86Syntax syntax)
{
    Mode mode = {.address_size = (uint8_t)address_size, .syntax = (uint8_t)syntax};
    memset(&mode.features, 0xff, sizeof mode.features);
    return mode;
}

uint64_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed ^ *seed >> 29) * 0xbf58476d1ce4e5b9 >> 8;
}

static unsigned below(const Sampler *sampler, unsigned limit)
{
    return (unsigned)(next_random(sampler->seed) % limit);
}

/* Of every magnitude up to `bits` signed bits, and often a multiple of a power of two. */
static int64_t random_number(const Sampler *sampler, unsigned bits)
{
    uint64_t value = next_random(sampler->seed) << 8 | below(sampler, 256);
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
        operand->value.constant = random_number(sampler, 8 * sampler->mode->address_size);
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

bool sample_form(Arena *arena, const Mode *mode, const Form *form, uint64_t *seed,
                 Instruction *instruction, Encoding *encoding)
{
    Diagnostics ignored = {.arena = arena};
    if (x86_is_prefix(form))
        return assemble_line(&ignored, *mode, table_mnemonic(&x86_table, form->mnemonic),
                             instruction, encoding);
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

static bool patch_fixups(Encoding *encoding, bool *can_widen)
{
    for (const Fixup *fixup = encoding->fixups; fixup < encoding->fixups + encoding->fixup_count;
         fixup++) {
        Value value;
        *can_widen = fixup->can_widen;
        if (expression_evaluate(fixup->value, &value) ||
            !x86_patch(fixup, value.number, 0, encoding->bytes))
            return false;
    }
    return true;
}

bool assemble_line(Diagnostics *diagnostics, Mode mode, const char *line, Instruction *instruction,
                   Encoding *encoding)
{
    static const Anchor start = {0};
    Arena *arena = diagnostics->arena;
    Sources sources = {.arena = arena};
    Symbols symbols = {.arena = arena, .here.anchor = &start};
    Buffer text = {.arena = arena};
    buffer_add(&text, text_of(line));
    const Passage *passage = sources_add(&sources, "line", buffer_text(&text));
    Scanner scanner = {.passage = passage,
                       .comment = x86_isa.comment,
                       .symbols = &symbols,
                       .diagnostics = diagnostics};
    scanner_advance_to(&scanner, passage->text.start);
    if (!x86_isa.parse(&scanner, &mode, scanner_take_name(&scanner), instruction))
        return false;
    for (bool can_widen = true; can_widen; instruction->reach++) {
        if (!x86_isa.encode(&mode, instruction, encoding, diagnostics))
            return false;
        if (patch_fixups(encoding, &can_widen))
            return true;
    }
    return diagnose(diagnostics, instruction->span, "a value does not fit");
}

const char *printed(Arena *arena, const Mode *mode, const Instruction *instruction)
{
    Buffer text = {.arena = arena};
    x86_isa.print(mode, instruction, &text);
    return buffer_text(&text).start;
}

const char *in_hex(Arena *arena, const uint8_t *bytes, size_t size)
{
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < size; i++)
        buffer_format(&text, "%s%02x", i ? " " : "", bytes[i]);
    return buffer_text(&text).start;
}

bool is_listed(Arena *arena, const char *list, const char *name)
{
    return strstr(list, format_text(arena, " %s ", name));
}
