/* What an instruction reads and writes. The row lists its operands; this file adds what follows
 * from the architecture's rules: the zero register, the lanes above a result, and conditions. */
#include "isa/aarch64/usage.h"
#include "isa/conditions.h"

#define FIRST_HINT 0xd503201f

enum {
    HINT_SHIFT = 5
};

static Use *add_use(Usage *usage, const Operand *operand, Slice slice, unsigned access)
{
    Use *use = &usage->uses[usage->count++];
    Lanes lanes = slice.kind == SLICE_REGISTER ? slice_lanes(slice) : 0;
    *use = (Use){operand, slice, access, access & ACCESS_READ ? lanes : 0,
                 .written = access & ACCESS_WRITE ? lanes : 0};
    if (access & ACCESS_WRITE && !usage->destination)
        usage->destination = use;
    if (access & ACCESS_READ)
        usage->sources[usage->source_count++] = use;
    return use;
}

static void use_register(Usage *usage, const Slot *slot, const Operand *operand, Register reg)
{
    unsigned access = slot->access;
    Slice slice = register_slice(reg);
    bool is_element = operand && names_element(operand);
    if (slot->lane_count)
        slice = part_of(slice, slot->first_lane, slot->lane_count);
    if (is_element && operand->is_hole) {
        usage->has_hole = true;
        access |= access & ACCESS_WRITE ? ACCESS_OPTIONAL_WRITE : ACCESS_OPTIONAL_READ;
    } else if (is_element) {
        unsigned size = shape_of(operand)->size * slot->count;
        slice = part_of(slice, operand->scale * size, size);
    }
    if (reg.file == AARCH64_ZERO)
        slice = (Slice){SLICE_CONSTANT, .size = slice.size};
    add_use(usage, operand, slice, access)->clears = !is_element && !slice.offset;
}

static void use_list(Usage *usage, const Slot *slot, const Operand *operand)
{
    Register member = operand->reg;
    for (unsigned i = 0; i < aarch64_members(usage->form); i++) {
        member.number = (uint8_t)((operand->reg.number + i) % AARCH64_REGISTER_COUNT);
        use_register(usage, slot, operand, list_member(usage->instruction, member));
    }
}

/* A number is a distance here even if it was written, and a target with no place says so. */
static void use_target(Usage *usage, const Operand *operand)
{
    Operand *target = arena_copy(usage->effects->arena, operand, 1, sizeof *operand);
    if (!target->value.term && !target->is_hole)
        target->span = (Span){0};
    usage->effects->target = target;
}

static void use_operand(Usage *usage, const Slot *slot, const Operand *operand)
{
    if (slot->takes_memory) {
        aarch64_use_address(usage, slot, operand);
    } else if (operand->kind == OPERAND_REGISTER) {
        use_register(usage, slot, operand, operand->reg);
    } else if (operand->kind == OPERAND_LIST) {
        use_list(usage, slot, operand);
    } else if (operand->kind == OPERAND_TARGET) {
        if (usage->form->flow)
            use_target(usage, operand);
    } else if (class_of(operand) == CLASS(MODIFIER)) {
        usage->modifier = operand;
        usage->has_hole |= operand->is_hole;
    } else if (operand->kind == OPERAND_IMMEDIATE) {
        bool is_known = !is_symbolic(operand) && !operand->is_hole;
        int64_t constant = operand->value.constant;
        bool is_inverted = slot->codec == AARCH64_CODEC_LOGICAL && slot->argument;
        add_use(usage, operand,
                is_known ? constant_slice(is_inverted ? ~constant : constant) : (Slice){0},
                ACCESS_READ);
    }
}

static Lanes flags_read(const Instruction *instruction)
{
    Lanes flags = instruction->form->flags_read;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (class_of(operand) == CLASS(CONDITION))
            flags |= condition_flags((Condition)operand->value.constant);
    }
    return flags;
}

static bool inputs_cancel(Usage *usage)
{
    if (!usage->form->cancellation || usage->source_count != 2 || usage->has_hole ||
        (usage->modifier && usage->modifier->value.constant))
        return false;
    Use *a = usage->sources[0];
    Use *b = usage->sources[1];
    if (a->slice.kind != SLICE_REGISTER || b->slice.kind != SLICE_REGISTER ||
        !same_register(a->slice.reg, b->slice.reg))
        return false;
    a->read = b->read = 0;
    if (usage->form->cancellation != CANCELS_INPUTS)
        add_copy(usage, usage->destination->slice,
                 constant_slice(usage->form->cancellation == CANCELS_TO_ONES ? -1 : 0));
    return true;
}

/* tbz and tbnz look at one bit. */
static void narrow_tested_bit(Usage *usage)
{
    if (usage->form->flow == FLOW_BRANCH && usage->source_count == 2 &&
        usage->sources[1]->slice.kind == SLICE_CONSTANT)
        read_only(usage->sources[0], BIT(usage->sources[1]->slice.constant / 8));
}

static void list_use(const Usage *usage, const Use *use)
{
    Slice slice = use->slice;
    if (slice.kind != SLICE_REGISTER)
        return;
    Lanes written = use->written;
    if (use->access & ACCESS_WRITE && use->clears) {
        unsigned whole = aarch64_isa.files[slice.reg.file].lanes;
        Slice above = part_of(slice, slice.size, whole - slice.size);
        written |= slice_lanes(above);
        add_copy(usage, above, constant_slice(0));
    }
    effects_use(usage->effects, slice.reg, use->read, (use->access | ACCESS_READ) & ~ACCESS_WRITE);
    effects_use(usage->effects, slice.reg, written, use->access & ~ACCESS_READ);
}

static void describe(const Instruction *instruction, Effects *effects)
{
    const Form *form = instruction->form;
    Usage usage = {instruction, form, .effects = effects};
    effects_of_form(effects, form);
    const Operand *operand = instruction->operands;
    for (size_t i = 0; i < form->slot_count; i++) {
        const Slot *slot = &aarch64_table.slots[form->slots + i];
        if (!slot->is_implicit)
            use_operand(&usage, slot, operand++);
        else if (slot->file)
            use_register(&usage, slot, NULL,
                         (Register){slot->file, slot->number, .size = slot->width});
    }
    Lanes flags = flags_read(instruction);
    if (flags)
        usage.flags = register_slice(flags_register());
    effects_use(effects, flags_register(), flags,
                form->flow ? ACCESS_READ | ACCESS_CONTROL : ACCESS_READ);
    effects_use(effects, flags_register(), form->flags_written, ACCESS_WRITE);
    if (!inputs_cancel(&usage) && !aarch64_add_access(&usage) &&
        !aarch64_add_system_operation(&usage) && !aarch64_add_vector_operation(&usage) &&
        !aarch64_add_computation(&usage))
        narrow_tested_bit(&usage);
    for (size_t i = 0; i < usage.count; i++)
        list_use(&usage, &usage.uses[i]);
}

/* `hint #25` is paciasp. A hint with no name may have been given a meaning since. */
void aarch64_effects(const Mode *mode, const Instruction *instruction, Effects *effects)
{
    if (instruction->form->operation != AARCH64_OPERATION_HINT) {
        describe(instruction, effects);
        return;
    }
    const Operand *number = instruction->operands;
    Instruction named;
    Coding coding = {mode, &named,
                     .word = FIRST_HINT | (uint32_t)number->value.constant << HINT_SHIFT};
    if (!number->is_hole && pattern_decode(&aarch64_patterns, &coding, AARCH64_INSTRUCTION_SIZE) &&
        named.mnemonic != instruction->mnemonic)
        describe(&named, effects);
    else
        effects->traits |= TRAIT_SIDE_EFFECT;
}
