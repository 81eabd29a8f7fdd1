/* Says where each lane of a result comes from, by the operation that the row names. The sources
 * are the operands that are read, in the row's order; a constant operand comes after them. */
#include "isa/x86/usage.h"

enum {
    TERNARY_INPUTS = 3,
};

static Slice result_of(const Usage *usage)
{
    return usage->destination ? usage->destination->slice : (Slice){0};
}

static Slice source(const Usage *usage, size_t position)
{
    if (position < usage->source_count)
        return usage->sources[position]->access & ACCESS_READ ? usage->sources[position]->slice
                                                              : (Slice){0};
    if (position > usage->source_count || !has_known_immediate(usage))
        return (Slice){0};
    unsigned size = result_of(usage).size;
    int64_t constant = usage->immediate->slice.constant;
    return constant_slice(size && size < 8 ? sign_extend((uint64_t)constant, 8 * size) : constant);
}

static void transfer(const Usage *usage, TransferKind kind, Slice a, Slice b, Slice c)
{
    effects_transfer(usage->effects, (Transfer){kind, 0, result_of(usage), a, b, c});
}

static void transfer_two(const Usage *usage, TransferKind kind, Slice a, Slice b)
{
    transfer(usage, kind, a, b, (Slice){0});
}

static Slice flags_slice(Lanes flags)
{
    if (!flags)
        return (Slice){0};
    return part_of(register_slice(flags_register()), first_bit(flags),
                   bit_length(flags) - first_bit(flags));
}

static bool are_one_register(const Use *a, const Use *b)
{
    return a->slice.kind == SLICE_REGISTER && b->slice.kind == SLICE_REGISTER &&
           same_register(a->slice.reg, b->slice.reg) && a->slice.offset == b->slice.offset;
}

/* Returns whether the result is then a constant, or nothing at all. */
static bool cancel_inputs(const Usage *usage, bool is_exact)
{
    Use *first = usage->sources[0];
    Use *second = usage->source_count > 1 ? usage->sources[1] : usage->destination;
    if (!second || !are_one_register(first, second))
        return false;
    first->access &= ~ACCESS_READ;
    /* With one source this is a move of a register to itself, made only for the sake of a pop. */
    second->access &= usage->source_count > 1 ? ~ACCESS_READ : 0;
    if (usage->form->cancellation == CANCELS_INPUTS)
        return usage->source_count == 1;
    if (is_exact)
        effects_copy(usage->effects, result_of(usage),
                     constant_slice(usage->form->cancellation == CANCELS_TO_ONES ? -1 : 0));
    return true;
}

/* Sources of another size than the result's count as one element. */
static void add_elements(const Usage *usage, uint8_t element)
{
    Slice inputs[TERNARY_INPUTS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < usage->source_count && count < COUNT_OF(inputs); i++) {
        inputs[count] = source(usage, i);
        if (!inputs[count].kind)
            continue;
        element = inputs[count].size == result_of(usage).size ? element : 0;
        count++;
    }
    effects_transfer(usage->effects, (Transfer){TRANSFER_ELEMENTS, element, result_of(usage),
                                                inputs[0], inputs[1], inputs[2]});
}

static void add_bitwise(const Usage *usage, TransferKind kind)
{
    if (source(usage, 1).kind)
        transfer_two(usage, kind, source(usage, 0), source(usage, 1));
    else
        add_elements(usage, 1);
}

/* vpternlog's truth table, rewritten so that a register that is given twice counts once. */
static unsigned truth_table(const Usage *usage)
{
    unsigned table = 0;
    for (unsigned row = 0; row < BIT(TERNARY_INPUTS); row++) {
        unsigned real_row = 0;
        for (unsigned input = 0; input < TERNARY_INPUTS; input++) {
            unsigned first = 0;
            while (first < input && !are_one_register(usage->sources[first], usage->sources[input]))
                first++;
            real_row = real_row << 1 | (row >> (TERNARY_INPUTS - 1 - first) & 1);
        }
        table |= (unsigned)((uint64_t)usage->immediate->slice.constant >> real_row & 1) << row;
    }
    return table;
}

static void add_ternary(const Usage *usage, bool is_exact)
{
    static const uint8_t rows_without[TERNARY_INPUTS] = {0x0f, 0x33, 0x55};
    bool is_known = has_known_immediate(usage);
    unsigned table = is_known ? truth_table(usage) : 0;
    for (unsigned input = 0; is_known && input < TERNARY_INPUTS; input++)
        if (!((table ^ table >> (4 >> input)) & rows_without[input]))
            usage->sources[input]->access &= ~ACCESS_READ;
    if (is_exact && is_known && (table == 0 || table == UINT8_MAX))
        effects_copy(usage->effects, result_of(usage), constant_slice(table ? -1 : 0));
    else if (is_exact)
        add_elements(usage, 1);
}

/* The count, after the processor has masked it. */
static Slice shift_count(const Usage *usage)
{
    Slice result = result_of(usage);
    if (!usage->immediate)
        return usage->sources[usage->source_count - 1]->slice;
    Slice count = usage->immediate->slice;
    bool is_general = !usage->form->element && result.reg.file != X86_MASK;
    count.constant &= !is_general ? UINT8_MAX : result.size == 8 ? 63 : 31;
    return count;
}

static void add_shift(Usage *usage, bool is_exact)
{
    unsigned operation = usage->form->operation;
    uint8_t element = usage->form->element;
    Slice count = shift_count(usage);
    usage->keeps_flags = count.kind == SLICE_CONSTANT && !count.constant;
    if (!is_exact || !count.kind || operation == X86_OPERATION_SHIFT_OTHER ||
        (operation == X86_OPERATION_ROTATE_RIGHT && count.kind != SLICE_CONSTANT))
        return;
    TransferKind kind = operation == X86_OPERATION_SHIFT_LEFT     ? TRANSFER_SHIFT_LEFT
                        : operation == X86_OPERATION_SHIFT_RIGHT  ? TRANSFER_SHIFT_RIGHT
                        : operation == X86_OPERATION_SHIFT_SIGNED ? TRANSFER_SHIFT_RIGHT_SIGNED
                                                                  : TRANSFER_ROTATE_LEFT;
    if (kind == TRANSFER_ROTATE_LEFT) {
        int64_t bits = 8 * (int64_t)(element ? element : result_of(usage).size);
        count.constant *= operation == X86_OPERATION_ROTATE_RIGHT ? -1 : 1;
        count.constant &= bits - 1;
    }
    effects_transfer(usage->effects,
                     (Transfer){kind, element, result_of(usage), source(usage, 0), .b = count});
}

/* The immediate picks the part of a vector that is written or read; the rest is a plain copy. */
static void add_part(Usage *usage, bool is_exact)
{
    bool inserts = usage->form->operation == X86_OPERATION_INSERT;
    Use *whole = inserts ? usage->destination : usage->sources[0];
    Slice part = inserts ? usage->sources[0]->slice : result_of(usage);
    unsigned size = !inserts && part.reg.file == X86_GENERAL ? usage->form->element : part.size;
    if (!has_known_immediate(usage) ||
        (inserts && !is_exact)) { /* Any lane may stay as it was: in the destination, or in the
                                     source that is merged. */
        if (inserts)
            usage->uses[x86_upper(usage->form) == X86_UPPER_MERGES].access |=
                ACCESS_READ | ACCESS_OPTIONAL_READ;
        return;
    }
    uint64_t position = (uint64_t)usage->immediate->slice.constant * size;
    whole->slice = part_of(whole->slice, position & (whole->slice.size - 1U), size);
    if (is_exact)
        effects_copy(usage->effects, result_of(usage), source(usage, 0));
}

static void add_signed_widening(const Usage *usage)
{
    Slice to = result_of(usage);
    Slice from = source(usage, 0);
    unsigned wide = usage->form->element;
    for (unsigned i = 0; i < to.size / wide; i++) {
        unsigned narrow = wide * from.size / to.size;
        effects_transfer(usage->effects,
                         (Transfer){TRANSFER_SIGN_EXTEND, 0, part_of(to, i * wide, wide),
                                    .a = part_of(from, i * narrow, narrow)});
    }
}

/* Packs and horizontal sums: each half of a block comes from one source, an element from two. */
static void add_narrowing(const Usage *usage)
{
    Slice to = result_of(usage);
    unsigned element = usage->form->element;
    unsigned block = to.size < BLOCK_SIZE ? to.size : BLOCK_SIZE;
    for (unsigned lane = 0; lane < to.size; lane += element) {
        unsigned within = 2 * (lane % block);
        Slice from = part_of(source(usage, within / block), lane - lane % block + within % block,
                             2 * element);
        effects_transfer(usage->effects,
                         (Transfer){TRANSFER_ELEMENTS, 0, part_of(to, lane, element), .a = from});
    }
}

/* pusha and popa: ax is at the highest address, and the stack pointer's slot is never loaded. */
static void add_all_registers(const Usage *usage)
{
    const Use *registers = &usage->uses[1];
    unsigned size = registers->slice.size;
    for (unsigned i = 0; i < registers->slot->count; i++) {
        Slice slot = part_of(usage->uses[0].slice, (registers->slot->count - 1 - i) * size, size);
        if (usage->form->operation == X86_OPERATION_PUSH_ALL)
            effects_copy(usage->effects, slot, member_of(registers, i));
        else if (i != X86_SP)
            effects_copy(usage->effects, member_of(registers, i), slot);
    }
}

/* With a nesting level, enter copies outer frames' pointers, and its own, below the saved one. */
static void add_nesting(const Usage *usage, Slice frame)
{
    Effects *effects = usage->effects;
    Slice level = usage->uses[1].slice;
    uint32_t count = level.kind ? level.constant & 31 : 31;
    if (!count)
        return;
    MemoryUse copies = effects->memory.items[0];
    copies.size = count * frame.size;
    copies.address.displacement.constant -= copies.size;
    PUSH(effects->arena, &effects->memory, copies);
    uint32_t outer = copies.size - frame.size;
    Address chain = {frame.reg, .scale = 1, .displacement.constant = -(int64_t)outer};
    if (!outer)
        return;
    PUSH(effects->arena, &effects->memory, (MemoryUse){chain, outer, .reads = true});
    effects_use(effects, frame.reg, slice_lanes(frame), ACCESS_READ | ACCESS_CONTROL);
}

static void add_frame(const Usage *usage)
{
    Effects *effects = usage->effects;
    Slice stack = register_slice(general_register(X86_SP, usage->mode->address_size));
    Slice saved =
        usage->form->operation == X86_OPERATION_ENTER ? result_of(usage) : source(usage, 0);
    Slice frame = register_slice(general_register(X86_BP, saved.size));
    if (usage->form->operation == X86_OPERATION_ENTER) {
        effects_copy(effects, saved, frame);
        add_nesting(usage, frame);
        effects_transfer(effects, (Transfer){TRANSFER_ADD, 0, frame, part_of(stack, 0, frame.size),
                                             .b = constant_slice(-saved.size)});
        return;
    }
    effects_copy(effects, frame, saved);
    effects_use(effects, stack.reg, slice_lanes(stack), ACCESS_WRITE);
    effects_transfer(effects, (Transfer){TRANSFER_ADD, 0, stack,
                                         register_slice(general_register(X86_BP, stack.size)),
                                         .b = constant_slice(saved.size)});
}

/* Whether or not the halves match, dx and ax end up holding what memory held. Only a mismatch
 * clears the lanes above them, so this says nothing where there are any. */
static void add_pair_exchange(const Usage *usage)
{
    unsigned size = source(usage, 0).size / 2;
    if (size != usage->mode->address_size)
        return;
    for (unsigned half = 0; half < 2; half++) {
        Slice memory = part_of(source(usage, 0), half * size, size);
        Slice expected = source(usage, 2 - half);
        effects_copy(usage->effects, expected, memory);
        effects_transfer(usage->effects, (Transfer){TRANSFER_SWAP_IF_EQUAL, 0, memory, memory,
                                                    source(usage, 4 - half), expected});
    }
}

/* iret pops an address, a segment and the flags; in 64-bit mode, a stack pointer and its segment
 * too. Elsewhere it does that only on the way to another privilege level. */
static void add_resumption(const Usage *usage)
{
    enum {
        SHORT_FRAME = 3,
        LONG_FRAME = 5
    };
    unsigned size = usage->mode->address_size;
    Slice stack = register_slice(general_register(X86_SP, size));
    Slice frame = usage->uses[0].slice;
    unsigned word = x86_suffix(usage->form) == X86_SUFFIX_Q   ? 8
                    : x86_suffix(usage->form) == X86_SUFFIX_L ? 4
                                                              : 2;
    if (is_long_mode(usage->mode)) {
        usage->effects->memory.items[frame.access].size = LONG_FRAME * word;
        effects_copy(usage->effects, stack, part_of(frame, SHORT_FRAME * word, word));
    } else {
        effects_transfer(usage->effects,
                         (Transfer){TRANSFER_ADD, 0, stack, stack,
                                    .b = constant_slice((int64_t)SHORT_FRAME * word)});
    }
}

/* Sets or clears the one flag that the row writes, or else its registers. */
static void add_constant(const Usage *usage, int64_t value)
{
    const Use *use = usage->destination;
    if (!use)
        effects_copy(usage->effects, flags_slice(usage->form->flags_written),
                     constant_slice(value));
    for (unsigned i = 0; use && i < use->slot->count; i++) {
        Slice member = member_of(use, i);
        if (x86_register_exists(usage->mode, &member.reg))
            effects_copy(usage->effects, member, constant_slice(value));
    }
}

/* The first byte of the flags' image. The second has state that no lane stands for. */
static void add_flag_image(const Usage *usage)
{
    Slice flags = flags_slice(low_bits(X86_OF));
    if (usage->form->operation == X86_OPERATION_SAVE_FLAGS)
        effects_pack(usage->effects, part_of(result_of(usage), 0, 1), flags);
    else
        effects_unpack(usage->effects, flags, part_of(source(usage, 0), 0, 1));
}

static void add_arithmetic(const Usage *usage, Slice a, Slice b)
{
    switch (usage->form->operation) {
    case X86_OPERATION_ADD:
    case X86_OPERATION_SUBTRACT:
        /* Either way, an unknown amount is one that is added. */
        transfer_two(usage,
                     b.kind && usage->form->operation == X86_OPERATION_SUBTRACT ? TRANSFER_SUBTRACT
                                                                                : TRANSFER_ADD,
                     a, b);
        break;
    case X86_OPERATION_INCREMENT:
        transfer_two(usage, TRANSFER_ADD, a, constant_slice(1));
        break;
    case X86_OPERATION_DECREMENT:
        transfer_two(usage, TRANSFER_ADD, a, constant_slice(-1));
        break;
    case X86_OPERATION_AND:
        add_bitwise(usage, TRANSFER_AND);
        break;
    case X86_OPERATION_OR:
        add_bitwise(usage, TRANSFER_OR);
        break;
    case X86_OPERATION_XOR:
        add_bitwise(usage, TRANSFER_XOR);
        break;
    case X86_OPERATION_NOT:
        transfer_two(usage, TRANSFER_XOR, a, constant_slice(-1));
        break;
    case X86_OPERATION_SELECT:
        transfer(usage, TRANSFER_SELECT, a, result_of(usage), flags_slice(usage->form->flags_read));
        if (result_of(usage).reg.file == X86_GENERAL) /* cmov's opcode ends in its condition */
            usage->effects->condition = (uint8_t)x86_opcode(usage->form);
        break;
    case X86_OPERATION_NEGATE:
        transfer_two(usage, TRANSFER_SUBTRACT, constant_slice(0), a);
        break;
    case X86_OPERATION_CARRYING:
        transfer(usage, TRANSFER_CARRYING, a, b, flags_slice(usage->form->flags_read));
        break;
    case X86_OPERATION_ELEMENTS:
        add_elements(usage, usage->form->element);
        break;
    case X86_OPERATION_WIDEN_SIGNED:
        add_signed_widening(usage);
        break;
    case X86_OPERATION_NARROW:
        add_narrowing(usage);
        break;
    default:
        break;
    }
}

static void add_movement(const Usage *usage, Slice a, Slice b)
{
    const Slice none = {0};
    switch (usage->form->operation) {
    case X86_OPERATION_COPY:
        if (a.kind)
            effects_copy(usage->effects, result_of(usage), a);
        break;
    case X86_OPERATION_SIGN_EXTEND:
        transfer_two(usage, TRANSFER_SIGN_EXTEND, a, none);
        break;
    case X86_OPERATION_SIGN_FILL:
        transfer_two(usage, TRANSFER_SHIFT_RIGHT_SIGNED, a, constant_slice(8 * a.size - 1));
        break;
    case X86_OPERATION_EXCHANGE:
        effects_copy(usage->effects, a, b);
        effects_copy(usage->effects, b, a);
        break;
    case X86_OPERATION_EXCHANGE_ADD:
        transfer_two(usage, TRANSFER_ADD, a, b);
        effects_copy(usage->effects, b, a);
        break;
    case X86_OPERATION_EXCHANGE_PAIR:
        add_pair_exchange(usage);
        break;
    case X86_OPERATION_RESUME:
        add_resumption(usage);
        break;
    case X86_OPERATION_CLEAR:
    case X86_OPERATION_SET:
        add_constant(usage, usage->form->operation == X86_OPERATION_SET);
        break;
    case X86_OPERATION_SAVE_FLAGS:
    case X86_OPERATION_RESTORE_FLAGS:
        add_flag_image(usage);
        break;
    case X86_OPERATION_ADDRESS:
        transfer_two(usage, TRANSFER_ADDRESS, none, none);
        break;
    case X86_OPERATION_PICK:
        transfer(usage, TRANSFER_PICK, a, none, b);
        break;
    case X86_OPERATION_PICK_LAST:
        transfer(usage, TRANSFER_PICK, b, none, a);
        break;
    case X86_OPERATION_PUSH_ALL:
    case X86_OPERATION_POP_ALL:
        add_all_registers(usage);
        break;
    case X86_OPERATION_ENTER:
    case X86_OPERATION_LEAVE:
        add_frame(usage);
        break;
    default:
        add_arithmetic(usage, a, b);
    }
}

void x86_add_transfers(Usage *usage)
{
    unsigned operation = usage->form->operation;
    /* Under a mask, a repeat or a broadcast, the result is left to depend on all that is read. */
    bool is_exact =
        !usage->instruction->predicate.file && !usage->is_repeated && !usage->is_broadcast;
    if (usage->form->cancellation && cancel_inputs(usage, is_exact))
        return;
    if (operation >= X86_OPERATION_SWAP_BYTES)
        x86_add_shuffle(usage, is_exact);
    else if (operation >= X86_OPERATION_SHIFT_LEFT && operation <= X86_OPERATION_SHIFT_OTHER)
        add_shift(usage, is_exact);
    else if (operation == X86_OPERATION_INSERT || operation == X86_OPERATION_EXTRACT)
        add_part(usage, is_exact);
    else if (operation == X86_OPERATION_TERNARY)
        add_ternary(usage, is_exact);
    else if (is_exact)
        add_movement(usage, source(usage, 0), source(usage, 1));
}
