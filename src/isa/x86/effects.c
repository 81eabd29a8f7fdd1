/* What an instruction reads and writes. The row lists its operands; this file adds what follows
 * from x86's rules: the registers of addresses, the stack and string pointers, masks, and the lanes
 * above a result that are cleared or merged. */
#include "isa/x86/address.h"
#include "isa/x86/usage.h"

static unsigned address_size_of(const Usage *usage)
{
    const Instruction *instruction = usage->instruction;
    if (x86_address(usage->form))
        return size_in_bytes(x86_address(usage->form));
    for (size_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_MEMORY)
            return x86_address_size(usage->mode, instruction, &instruction->operands[i]);
    return address_size_with(usage->mode, instruction->modifiers & WITH_ADDRESS_SIZE);
}

static Slice slice_of_register(const Usage *usage, const Slot *slot, const Operand *operand)
{
    Register reg = {slot->file, slot->number, slot->offset,
                    .size = slot->width ? slot->width : (uint8_t)address_size_of(usage)};
    Slice slice = register_slice(operand ? operand->reg : reg);
    if (slot->lane_count)
        return part_of(slice, slot->first_lane, slot->lane_count);
    /* A register stands in for memory of the row's size, but a general one is written whole. */
    bool is_whole = slot->file == X86_GENERAL && slot->access & ACCESS_WRITE;
    return slot->size && slot->size < slice.size && !is_whole ? part_of(slice, 0, slot->size)
                                                              : slice;
}

static Address address_of_operand(const Operand *operand)
{
    bool has_vector = operand->index.file == X86_VECTOR;
    bool is_near_code = operand->reg.file == X86_IP;
    return (Address){
        .base = is_near_code ? (Register){0} : operand->reg,
        .index = has_vector ? (Register){0} : operand->index,
        .scale = operand->index.file ? operand->scale : 1,
        .displacement = operand->value,
        .is_inexact = has_vector || operand->is_hole || (is_near_code && !operand->value.term),
    };
}

static Address implied_address(const Usage *usage, const Slot *slot, const Operand *operand)
{
    Address address = {.scale = 1};
    if (slot->place == X86_PLACE_BX)
        address.index = general_register(X86_AX, 1);
    if (slot->place >= X86_PLACE_PUSH) {
        address.base = general_register(slot->place == X86_PLACE_FRAME ? X86_BP : X86_SP,
                                        usage->mode->address_size);
        address.displacement.constant = slot->place == X86_PLACE_PUSH ? -slot->size : 0;
        return address;
    }
    address.base = general_register(implied_base(slot->place), address_size_of(usage));
    if (operand && operand->reg.file == X86_GENERAL && operand->reg.number == address.base.number)
        address.base = operand->reg;
    /* These two name the register that holds the address. */
    if ((slot->place == X86_PLACE_REG || slot->place == X86_PLACE_AX) &&
        usage->instruction->operand_count)
        address.base = usage->instruction->operands[0].reg;
    return address;
}

/* Only fs and gs have a base, and the stack and a string's destination cannot be moved to them. */
static bool is_in_based_segment(const Usage *usage, const Slot *slot, const Operand *operand)
{
    unsigned segment = operand ? operand->detail & DETAIL_SEGMENT : 0;
    bool is_fixed = slot->place >= X86_PLACE_PUSH || slot->place == X86_PLACE_REG ||
                    (slot->place == X86_PLACE_DI && x86_string(usage->form));
    return !is_fixed && (segment ? segment : segment_prefix_of(usage->instruction)) > SEGMENT_FS;
}

/* A gather or scatter has as many indices as its data has elements; an odd opcode has wide ones. */
static void read_vector_index(const Usage *usage, Register index, unsigned access)
{
    const Form *form = usage->form;
    unsigned size = index.size;
    if (x86_length(form) == X86_LENGTH_128 && form->element == 8 && x86_opcode(form) % 2 == 0)
        size /= 2;
    effects_use(usage->effects, index, low_bits(size), access);
}

static void read_address(const Usage *usage, const Address *address, const Operand *operand)
{
    unsigned operation = usage->form->operation;
    unsigned access = ACCESS_READ | ACCESS_CONTROL;
    Lanes lanes = UINT64_MAX;
    if (operation == X86_OPERATION_HINT) {
        access = ACCESS_READ | ACCESS_OPTIONAL_READ;
    } else if (operation == X86_OPERATION_ADDRESS) {
        access = ACCESS_READ;
        lanes = register_lanes(usage->instruction->operands[0].reg);
    }
    effects_use(usage->effects, address->base, register_lanes(address->base) & lanes, access);
    effects_use(usage->effects, address->index, register_lanes(address->index) & lanes, access);
    if (operand && operand->index.file == X86_VECTOR)
        read_vector_index(usage, operand->index, access);
}

static MemoryUse describe_access(const Usage *usage, const Slot *slot, const Operand *operand)
{
    const Instruction *instruction = usage->instruction;
    unsigned access = slot->access;
    bool must_read = access & ACCESS_READ && !(access & ACCESS_OPTIONAL_READ);
    bool must_write = access & ACCESS_WRITE && !(access & ACCESS_OPTIONAL_WRITE);
    bool is_spelled = operand && slot->place < X86_PLACE_SI;
    MemoryUse use = {
        .address = is_spelled ? address_of_operand(operand) : implied_address(usage, slot, operand),
        .size = slot->size,
        .reads = access & ACCESS_READ,
        .writes = access & ACCESS_WRITE,
        .is_optional = (!must_read && !must_write) || instruction->predicate.file,
        .span = operand ? operand->span : (Span){0},
    };
    if (!is_spelled)
        return use;
    if (operand->detail & DETAIL_BROADCAST)
        use.size = slot->element;
    else if (operand->index.file == X86_VECTOR)
        use.size = usage->form->element;
    else if (slot->classes == CLASS(MOFFS))
        use.size = instruction->operands[operand == instruction->operands].reg.size;
    if (usage->form->operation == X86_OPERATION_BIT_TEST) {
        use.bit = use.address.is_inexact ? (Register){0} : instruction->operands[1].reg;
        use.address.is_inexact = true;
    }
    /* pop moves the stack pointer before it works out where to store. */
    if (usage->form->mnemonic == X86_MNEMONIC_POP && operand->reg.file == X86_GENERAL &&
        operand->reg.number == X86_SP)
        use.address.displacement.constant += slot->size;
    return use;
}

static Slice use_memory(Usage *usage, const Slot *slot, const Operand *operand)
{
    Effects *effects = usage->effects;
    unsigned operation = usage->form->operation;
    MemoryUse use = describe_access(usage, slot, operand);
    bool is_access = slot->access && operation != X86_OPERATION_HINT;
    if (is_access || operation == X86_OPERATION_HINT || operation == X86_OPERATION_ADDRESS)
        read_address(usage, &use.address, operand);
    if (operation == X86_OPERATION_ADDRESS)
        effects->address = use.address;
    if (!is_access)
        return (Slice){0};
    use.address.is_distinct = is_in_based_segment(usage, slot, operand);
    if (usage->is_repeated)
        use.repeats = general_register(X86_CX, use.address.base.size);
    usage->is_broadcast |= operand && operand->detail & DETAIL_BROADCAST;
    PUSH(effects->arena, &effects->memory, use);
    return (Slice){SLICE_MEMORY, .size = use.size <= MAX_LANES ? (uint8_t)use.size : 0,
                   .access = (uint8_t)(effects->memory.count - 1)};
}

static void find_use(Usage *usage, Use *use, const Operand *operand)
{
    const Slot *slot = use->slot;
    use->access = slot->access;
    if (operand ? operand->kind == OPERAND_MEMORY : slot->takes_memory) {
        use->slice = use_memory(usage, slot, operand);
    } else if (slot->file) {
        use->slice = slice_of_register(usage, slot, operand);
        /* A bit's number also chooses the word of memory that holds it. */
        if (usage->form->operation == X86_OPERATION_BIT_TEST && usage->effects->memory.count)
            use->access |= ACCESS_CONTROL;
    } else if (slot->place == X86_PLACE_TARGET) {
        usage->effects->target = operand;
    } else {
        /* The only constant that can be left out is a shift's count of one. */
        if (!operand || (!operand->value.term && !operand->is_hole))
            use->slice = constant_slice(operand ? operand->value.constant : 1);
        usage->immediate = usage->immediate ? usage->immediate : use;
    }
    if (use->access & ACCESS_WRITE && !usage->destination)
        usage->destination = use;
    if (use->access & ACCESS_READ)
        usage->sources[usage->source_count++] = use;
}

/* How far a write to a register clears the lanes above it. */
static unsigned cleared_end(const Usage *usage, Slice slice)
{
    if (slice.reg.file == X86_GENERAL && slice.reg.size >= 4)
        return is_long_mode(usage->mode) ? 8 : slice.reg.size;
    if (slice.reg.file == X86_VECTOR && x86_space(usage->form) != X86_SPACE_LEGACY)
        return MAX_LANES;
    return slice.reg.file == X86_MASK ? slice.reg.size : 0;
}

static void use_register(const Usage *usage, Slice slice, Lanes ignored, unsigned access)
{
    Effects *effects = usage->effects;
    effects_use(effects, slice.reg, slice_lanes(slice) & ~ignored, access & ~ACCESS_WRITE);
    if (!(access & ACCESS_WRITE))
        return;
    unsigned first = x86_upper(usage->form) ? slice.reg.size : slice.offset + slice.size;
    unsigned end = cleared_end(usage, slice);
    Slice cleared = {SLICE_REGISTER, (uint8_t)first, end > first ? (uint8_t)(end - first) : 0,
                     .reg = slice.reg};
    /* A false condition or a mask keeps the old value, but still clears what is above it. */
    bool always_clears = !(access & ACCESS_OPTIONAL_WRITE) ||
                         usage->form->operation == X86_OPERATION_SELECT ||
                         usage->instruction->predicate.file;
    Lanes lanes = slice_lanes(slice);
    if (always_clears && access & ACCESS_OPTIONAL_WRITE)
        effects_use(effects, slice.reg, slice_lanes(cleared), ACCESS_WRITE);
    else
        lanes |= slice_lanes(cleared);
    effects_use(effects, slice.reg, lanes, access & ~ACCESS_READ);
    if (always_clears)
        effects_copy(effects, cleared, constant_slice(0));
}

static void use_registers(const Usage *usage, const Use *use)
{
    for (unsigned i = 0; i < use->slot->count; i++) {
        Slice member = member_of(use, i);
        bool is_stack_pointer =
            use->slot->count > 1 && member.reg.file == X86_GENERAL && member.reg.number == X86_SP;
        if (x86_register_exists(usage->mode, &member.reg) && !is_stack_pointer)
            use_register(usage, member, use->ignored, use->access);
    }
}

/* Around a VEX instruction's partial result, the lanes come from its first source. */
static void merge_other_lanes(const Usage *usage)
{
    Slice result = usage->destination->slice;
    Slice to = register_slice(result.reg);
    Slice from = register_slice(usage->uses[1].slice.reg);
    Lanes others = slice_lanes(to) & ~slice_lanes(result);
    unsigned end = result.offset + result.size;
    effects_use(usage->effects, from.reg, others, ACCESS_READ);
    effects_use(usage->effects, to.reg, others, ACCESS_WRITE);
    effects_copy(usage->effects, part_of(to, 0, result.offset), part_of(from, 0, result.offset));
    effects_copy(usage->effects, part_of(to, end, to.size - end),
                 part_of(from, end, to.size - end));
}

/* A mask has a bit for each element of the result, or of what is compared or stored. */
static void use_mask(const Usage *usage)
{
    const Form *form = usage->form;
    const Slot *slots = operand_slots(form);
    bool is_scatter = x86_masking(form) == X86_MASKING_CONSUME && slots[0].takes_memory;
    size_t measured = form->operand_count > 1 && (slots[0].file == X86_MASK || is_scatter);
    unsigned size =
        slots[measured].element ? slots[measured].size : usage->uses[measured].slice.size;
    unsigned lanes = (size / form->element + 7) / 8;
    Slice mask = register_slice(usage->instruction->predicate);
    effects_use(usage->effects, mask.reg, low_bits(lanes ? lanes : 1), ACCESS_READ);
    if (x86_masking(form) == X86_MASKING_CONSUME && form->operation != X86_OPERATION_HINT) {
        use_register(usage, mask, 0, ACCESS_WRITE);
        effects_copy(usage->effects, mask, constant_slice(0));
    }
}

static bool merges_by_mask(const Usage *usage)
{
    return usage->instruction->predicate.file && x86_masking(usage->form) == X86_MASKING_EITHER &&
           !(usage->instruction->modifiers & WITH_ZEROING);
}

/* `amount` may be of no kind. */
static void advance(const Usage *usage, Register pointer, Slice amount)
{
    Slice slice = register_slice(pointer);
    effects_transfer(usage->effects,
                     (Transfer){TRANSFER_ADD, .to = slice, .a = slice, .b = amount});
    /* No repeats at all leave the upper half of a short pointer as it was. */
    bool may_stay = usage->is_repeated && pointer.size < usage->mode->address_size;
    use_register(usage, slice, 0, ACCESS_WRITE | (may_stay ? ACCESS_OPTIONAL_WRITE : 0));
}

static Slice stack_movement(const Usage *usage, const Slot *slot)
{
    int64_t amount = slot->size;
    if (usage->form->flow == FLOW_RETURN || usage->form->operation == X86_OPERATION_ENTER) {
        for (const Use *use = usage->uses; use < usage->uses + usage->form->operand_count; use++) {
            if (!use->slice.kind)
                return (Slice){0};
            /* The second operand of enter counts the frame pointers that it also pushes. */
            int64_t count = use->slice.constant;
            amount += use == usage->uses ? (uint16_t)count : (count & 31) * slot->size;
        }
    }
    return slot->size ? constant_slice(slot->place == X86_PLACE_PUSH ? -amount : amount)
                      : (Slice){0};
}

static void move_pointer(const Usage *usage, const Use *use)
{
    Register pointer = usage->effects->memory.items[use->slice.access].address.base;
    unsigned place = use->slot->place;
    if (place == X86_PLACE_PUSH || place == X86_PLACE_POP)
        advance(usage, pointer, stack_movement(usage, use->slot));
    else if (x86_string(usage->form))
        advance(usage, pointer, (Slice){0});
}

/* A repeat counts down to zero, unless a comparison can end it. */
static void use_repeat_count(const Usage *usage)
{
    Slice count = register_slice(general_register(X86_CX, address_size_of(usage)));
    bool may_stay = count.size < usage->mode->address_size;
    use_register(usage, count, 0,
                 ACCESS_READ | ACCESS_CONTROL | ACCESS_WRITE |
                     (may_stay ? ACCESS_OPTIONAL_WRITE : 0));
    if (!usage->form->flags_written)
        effects_copy(usage->effects, count, constant_slice(0));
}

static void use_flags(const Usage *usage)
{
    const Form *form = usage->form;
    Effects *effects = usage->effects;
    Register flags = flags_register();
    effects_use(effects, flags, form->flags_read,
                ACCESS_READ | (form->flow == FLOW_BRANCH ? ACCESS_CONTROL : 0));
    effects_use(effects, flags, form->flags_optionally_read, ACCESS_READ | ACCESS_OPTIONAL_READ);
    if (usage->keeps_flags)
        return;
    effects_use(effects, flags, form->flags_written,
                ACCESS_WRITE | (usage->is_repeated ? ACCESS_OPTIONAL_WRITE : 0));
    effects_use(effects, flags, form->flags_optionally_written,
                ACCESS_WRITE | ACCESS_OPTIONAL_WRITE);
}

void x86_effects(const Mode *mode, const Instruction *instruction, Effects *effects)
{
    const Form *form = instruction->form;
    Usage usage = {mode, instruction, form, effects,
                   .is_repeated =
                       x86_string(form) && instruction->modifiers & (WITH_REP | WITH_REPNE)};
    const Operand *operand = instruction->operands;
    effects_of_form(effects, form);
    for (size_t i = 0; i < form->slot_count; i++) {
        Use *use = &usage.uses[i];
        use->slot = &x86_table.slots[form->slots + i];
        find_use(&usage, use, use->slot->is_implicit ? NULL : operand++);
    }
    if (usage.destination && (usage.is_repeated || merges_by_mask(&usage)))
        usage.destination->access |= ACCESS_OPTIONAL_WRITE;
    if (instruction->predicate.file)
        use_mask(&usage);
    x86_add_transfers(&usage);
    for (const Use *use = usage.uses; use < usage.uses + form->slot_count; use++) {
        if (use->slice.kind == SLICE_REGISTER)
            use_registers(&usage, use);
        else if (use->slice.kind == SLICE_MEMORY)
            move_pointer(&usage, use);
    }
    if (x86_upper(form) == X86_UPPER_MERGES && usage.destination)
        merge_other_lanes(&usage);
    if (usage.is_repeated)
        use_repeat_count(&usage);
    use_flags(&usage);
    if (instruction->modifiers & WITH_LOCK ||
        (form->mnemonic == X86_MNEMONIC_XCHG && effects->memory.count))
        effects->traits |= TRAIT_ORDERS_MEMORY;
}
