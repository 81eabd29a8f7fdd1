/* The effects of addresses, and transfers for loads, stores and atomic operations. */
#include "isa/aarch64/usage.h"

static Address address_of(const Operand *operand)
{
    Address address = {.base = operand->reg, .scale = 1, .is_inexact = operand->is_hole};
    unsigned class = class_of(operand);
    if (class == CLASS(INDEXED) && operand->index.file != AARCH64_ZERO) {
        address.index = operand->index;
        address.scale = (uint8_t)BIT(operand->scale);
        address.is_inexact |= variant_of(operand) == MODIFIER_SXTW;
    } else if (class == CLASS(POST_INDEX) || class == CLASS(POST_REGISTER)) {
        address.is_inexact = false;
    } else if (class != CLASS(INDEXED)) {
        address.displacement = operand->value;
        /* Only a part of the symbol's value is added, or it is a distance from the instruction. */
        address.is_inexact |=
            variant_of(operand) || (class == CLASS(TARGET) && !operand->value.term);
    }
    return address;
}

static void write_back(const Usage *usage, const Operand *operand)
{
    Slice base = register_slice(operand->reg);
    Slice step = {0};
    if (operand->index.file)
        step = register_slice(operand->index);
    else if (!operand->is_hole && !is_symbolic(operand))
        step = constant_slice(operand->value.constant);
    effects_use(usage->effects, operand->index, register_lanes(operand->index), ACCESS_READ);
    effects_use(usage->effects, operand->reg, slice_lanes(base), ACCESS_WRITE);
    add_transfer(usage, (Transfer){TRANSFER_ADD, 0, base, base, .b = step});
}

void aarch64_use_address(Usage *usage, const Slot *slot, const Operand *operand)
{
    Effects *effects = usage->effects;
    Address address = address_of(operand);
    unsigned access =
        ACCESS_READ | (OPERATION_IS(usage, PREFETCH) ? ACCESS_OPTIONAL_READ : ACCESS_CONTROL);
    effects_use(effects, address.base, register_lanes(address.base), access);
    effects_use(effects, address.index, register_lanes(address.index), access);
    if (writes_back(operand))
        write_back(usage, operand);
    if (!slot->access)
        return;
    unsigned size = aarch64_access_size(usage->form, usage->instruction);
    PUSH(effects->arena, &effects->memory,
         (MemoryUse){address, size, slot->access & ACCESS_READ, slot->access & ACCESS_WRITE,
                     slot->access & ACCESS_OPTIONAL_WRITE, .span = operand->span});
    usage->memory = (Slice){SLICE_MEMORY, .size = (uint8_t)size};
}

/* Part `index` of `count` equal parts of the access. */
static Slice memory_part(const Usage *usage, size_t index, size_t count)
{
    unsigned size = usage->memory.size / (unsigned)count;
    return part_of(usage->memory, (unsigned)index * size, size);
}

/* A source as far as the access is wide. */
static Slice stored_part(Use *source, Slice memory)
{
    read_only(source, low_bits(memory.size));
    return part(source->slice, 0, memory.size);
}

static void add_load(const Usage *usage, TransferKind kind)
{
    for (size_t i = 0; i < usage->count; i++)
        add_transfer(usage, (Transfer){kind, .to = usage->uses[i].slice,
                                       .a = memory_part(usage, i, usage->count)});
}

/* An exclusive store has a status, and may store nothing. */
static void add_store(const Usage *usage)
{
    for (size_t i = 0; i < usage->source_count; i++) {
        Slice to = memory_part(usage, i, usage->source_count);
        Slice from = stored_part(usage->sources[i], to);
        if (!usage->destination)
            add_copy(usage, to, from);
    }
    if (usage->destination)
        set_small_result(usage);
}

/* In memory, the elements of the registers take turns. */
static void add_interleaved(const Usage *usage)
{
    unsigned element = shape_of(usage->instruction->operands)->element;
    for (unsigned i = 0; i < usage->count; i++) {
        Slice reg = usage->uses[i].slice;
        for (unsigned lane = 0; lane < reg.size; lane += element) {
            unsigned turn = OPERATION_IS(usage, REPLICATE) ? 0 : lane * (unsigned)usage->count;
            Slice in_memory = part_of(usage->memory, turn + i * element, element);
            Slice in_register = part_of(reg, lane, element);
            if (usage->destination)
                add_copy(usage, in_register, in_memory);
            else
                add_copy(usage, in_memory, in_register);
        }
    }
}

static void add_atomic(const Usage *usage, TransferKind kind)
{
    Slice memory = usage->memory;
    Slice source = stored_part(usage->sources[0], memory);
    if (usage->destination)
        add_copy(usage, usage->destination->slice, memory);
    if (kind == TRANSFER_COPY)
        add_copy(usage, memory, source);
    else
        add_transfer(usage, (Transfer){kind, 0, memory, memory, .b = source});
}

/* The registers that are compared come first, and get the old value. */
static void add_compare_and_swap(const Usage *usage)
{
    size_t count = usage->source_count / 2;
    for (size_t i = 0; i < count; i++) {
        Slice memory = memory_part(usage, i, count);
        Slice expected = stored_part(usage->sources[i], memory);
        Slice stored = stored_part(usage->sources[count + i], memory);
        add_copy(usage, usage->sources[i]->slice, memory);
        if (count == 1)
            add_transfer(usage,
                         (Transfer){TRANSFER_SWAP_IF_EQUAL, 0, memory, memory, stored, expected});
    }
}

bool aarch64_add_access(Usage *usage)
{
    static const TransferKind atomic_kinds[] = {TRANSFER_ELEMENTS, TRANSFER_ADD, TRANSFER_OR,
                                                TRANSFER_XOR, TRANSFER_COPY};
    unsigned operation = usage->form->operation;
    if (operation < AARCH64_OPERATION_LOAD || operation > AARCH64_OPERATION_PREFETCH)
        return false;
    if (usage->has_hole || operation == AARCH64_OPERATION_PREFETCH)
        return true;
    if (operation <= AARCH64_OPERATION_LOAD_SIGNED)
        add_load(usage, operation == AARCH64_OPERATION_LOAD ? TRANSFER_COPY : TRANSFER_SIGN_EXTEND);
    else if (operation == AARCH64_OPERATION_STORE)
        add_store(usage);
    else if (operation <= AARCH64_OPERATION_REPLICATE)
        add_interleaved(usage);
    else if (operation <= AARCH64_OPERATION_SWAP)
        add_atomic(usage, atomic_kinds[operation - AARCH64_OPERATION_ATOMIC]);
    else
        add_compare_and_swap(usage);
    return true;
}
