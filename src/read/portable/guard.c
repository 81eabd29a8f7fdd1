/* Turns the registers that an arm writes into clobbers. A frame, base or platform register cannot
 * be one: compilers refuse it in some functions and ignore it in others. It is saved instead, and
 * as the compiler might put an operand in it, every operand is then told where to be. */
#include "read/portable/stages.h"

static Register general_register(const Portable *portable, unsigned number)
{
    uint8_t file = portable->target->stack_pointer.file;
    return (Register){file, (uint8_t)number, .size = portable->target->used_lanes[file]};
}

static bool needs_ferry(const Portable *portable, const Binding *binding)
{
    const Binding *partner = shares_pin(portable, binding);
    bool is_result = binding->is_output || (partner && partner->is_output);
    return is_general(portable, binding) && binding->pin.file &&
           (is_result ? portable->reserved : portable->unpinnable) & BIT(binding->pin.number);
}

/* A function's `target` attribute can give it registers that no macro tells of. Where the block
 * names such a register, the clobber stays, and a build that lacks it fails. */
static void clobber_view(Portable *portable, Register view, bool is_named)
{
    clobber_list_add(portable->arena, &portable->clobbers, portable->target, view,
                     is_named && !has_register(&portable->usual_registers, view));
}

/* Where parts of a register are given out separately, an operand may have only one of them. */
static void clobber_beside_pins(Portable *portable, const WrittenRegister *written, Lanes pinned)
{
    enum {
        SMALLEST_PART = 4
    };
    const Target *target = portable->target;
    Register own = {written->reg.file, written->reg.number, (uint8_t)first_bit(pinned),
                    .size = SMALLEST_PART};
    for (Register part = {own.file, own.number, .size = SMALLEST_PART};
         part.offset < target->used_lanes[part.file]; part.offset += SMALLEST_PART)
        if (register_lanes(part) & written->lanes && !(register_lanes(part) & pinned) &&
            strcmp(target->isa->compilers->clobber_name(target, part),
                   target->isa->compilers->clobber_name(target, own)) != 0)
            clobber_view(portable, part, written->is_named);
}

static Lanes pinned_lanes(const Portable *portable, Register reg)
{
    Lanes lanes = 0;
    EACH (Binding *, binding, portable->bindings)
        if (same_register((*binding)->pin, reg) && !(*binding)->is_ferried)
            lanes |= register_lanes((*binding)->pin);
    return lanes;
}

static void save(Portable *portable, Register reg)
{
    EACH (const Saved, saved, portable->saved)
        if (same_register(saved->reg, reg))
            return;
    if (!has_register(&portable->sets, reg))
        PUSH(portable->arena, &portable->saved,
             (Saved){.reg = general_register(portable, reg.number)});
}

/* Returns whether the operands must be kept out of the register by name. */
static bool give_away(Portable *portable, const WrittenRegister *written, RegisterSet *taken)
{
    const Target *target = portable->target;
    Register reg = written->reg;
    Lanes pinned = pinned_lanes(portable, reg);
    Lanes lanes = written->lanes & low_bits(target->used_lanes[reg.file]);
    taken->numbers[reg.file] |= BIT(reg.number);
    if (pinned) {
        clobber_beside_pins(portable, written, pinned);
    } else if (is_reserved(portable, reg)) {
        if (written->is_changed)
            save(portable, reg);
        return has_register(&target->allocatable, reg);
    } else if (lanes && has_register(&target->allocatable, reg)) {
        reg.offset = (uint8_t)first_bit(lanes);
        reg.size = (uint8_t)(bit_length(lanes) - reg.offset);
        clobber_view(portable, reg, written->is_named);
    }
    return false;
}

/* One that a callee may change costs the function nothing. False if none is free. */
static bool take_register(const Portable *portable, uint64_t allowed, RegisterSet *taken,
                          Register *reg)
{
    uint8_t file = portable->target->stack_pointer.file;
    uint64_t free = allowed & ~taken->numbers[file] & ~portable->unpinnable;
    uint64_t cheap = free & ~portable->target->preserved.numbers[file];
    uint64_t plain = free & ~portable->reserved;
    *reg = general_register(portable, first_bit(cheap & plain ? cheap & plain
                                                : plain       ? plain
                                                              : free) %
                                          64);
    taken->numbers[file] |= free ? BIT(reg->number) : 0;
    return free;
}

static bool refuse_crowding(const Portable *portable, const Binding *binding)
{
    return diagnose(portable->diagnostics, binding->span,
                    "the instructions and the other operands leave no register for '%s'",
                    binding->name);
}

static uint64_t carrier_numbers(const Portable *portable, const Binding *binding)
{
    const Target *target = portable->target;
    if (binding->kind == BINDING_FLAG)
        return letter_numbers(portable, text_of(portable->dialect->flag_constraint), 1);
    if (binding->is_ferried)
        return target->allocatable.numbers[binding->file];
    return binding_numbers(portable, binding);
}

static uint64_t wanted_numbers(const Portable *portable, const Binding *binding)
{
    return binding->scarce_view ? view_numbers(portable, binding->scarce_view)
                                : carrier_numbers(portable, binding);
}

/* Those with the least choice go first. */
static bool pin_all(Portable *portable, RegisterSet *taken)
{
    for (unsigned choice = 0; choice <= MAX_LANES; choice++) {
        EACH (Binding *, entry, portable->bindings) {
            Binding *binding = *entry;
            bool needs_one = is_general(portable, binding) || is_in_memory(binding) ||
                             binding->kind == BINDING_FLAG;
            if (!needs_one || binding->carrier.file ||
                count_bits(wanted_numbers(portable, binding)) != choice)
                continue;
            binding->constant_letter = NULL;
            if (!take_register(portable, wanted_numbers(portable, binding), taken,
                               &binding->carrier) &&
                !take_register(portable, carrier_numbers(portable, binding), taken,
                               &binding->carrier))
                return refuse_crowding(portable, binding);
        }
    }
    return true;
}

static Binding *add_temporary(Portable *portable, const char *name)
{
    Binding *binding = add_binding(portable, BINDING_VALUE, name, portable->arm->span);
    binding->file = portable->target->stack_pointer.file;
    binding->letters = "r";
    binding->widest = binding->widest_written = portable->target->pointer_size;
    binding->is_written = binding->is_early = true;
    return binding;
}

static void keep_in_registers(Portable *portable, RegisterSet *taken)
{
    const Target *target = portable->target;
    EACH (Saved, saved, portable->saved) {
        Register keeper;
        uint64_t allowed = target->allocatable.numbers[saved->reg.file] & ~portable->reserved;
        if (saved->keeper || portable->is_opaque ||
            !take_register(portable, allowed, taken, &keeper))
            continue;
        Binding *binding =
            add_temporary(portable, format_text(portable->arena, "static_%s",
                                                target->isa->register_name(saved->reg)));
        binding->carrier = keeper;
        saved->keeper = binding;
    }
}

/* A register can wait in the one that ferries its value. */
static void keep_by_swapping(Portable *portable)
{
    EACH (Saved, saved, portable->saved) {
        EACH (Binding *, entry, portable->bindings) {
            Binding *binding = *entry;
            if (!same_register(binding->pin, saved->reg) || shares_pin(portable, binding))
                continue;
            binding->is_written = binding->is_early = binding->is_swapped = true;
            saved->keeper = binding;
        }
    }
}

/* Where it is needed only for a moment, one that the callee changes anyway will do. */
static void choose_stack_copy(Portable *portable)
{
    const Target *target = portable->target;
    EACH (const WrittenRegister, written, portable->needs.registers) {
        Register reg = written->reg;
        if (portable->dialect->spills_stack_copy && reg.file == target->stack_pointer.file &&
            !is_reserved(portable, reg) && !pinned_lanes(portable, reg)) {
            portable->stack_scratch = general_register(portable, reg.number);
            return;
        }
    }
    portable->stack_copy = add_temporary(portable, "static_stack");
    /* Aligning may borrow an argument's register, so no equal input is to share that. */
    EACH (Binding *, binding, portable->bindings)
        (*binding)->is_early |=
            (*binding)->pin.file && (*binding)->is_input && (*binding)->is_written;
}

static bool check_room(const Portable *portable, RegisterSet *taken)
{
    EACH (Binding *, entry, portable->bindings) {
        Binding *binding = *entry;
        if (!is_in_register(binding) || binding->pin.file)
            continue;
        if (!(binding_numbers(portable, binding) & ~taken->numbers[binding->file]))
            return refuse_crowding(portable, binding);
        taken->numbers[binding->file] |= binding->special;
        if (binding->special)
            binding->carrier =
                (Register){binding->file, .number = (uint8_t)first_bit(binding->special)};
    }
    return true;
}

bool plan_guard(Portable *portable)
{
    RegisterSet taken = {0};
    bool must_pin = false;
    EACH (Binding *, binding, portable->bindings)
        (*binding)->is_ferried = needs_ferry(portable, *binding);
    EACH (const WrittenRegister, written, portable->needs.registers)
        must_pin |= give_away(portable, written, &taken);
    EACH (Binding *, entry, portable->bindings) {
        Binding *binding = *entry;
        taken.numbers[binding->pin.file] |= BIT(binding->pin.number);
        must_pin |= binding->is_ferried;
        if (binding->is_ferried)
            save(portable, binding->pin);
        else
            binding->carrier = binding->pin;
    }
    if (!portable->needs.falls_through && !portable_has_goto(portable))
        portable->saved.count = 0;
    portable->needs.has_call &= !has_register(&portable->sets, portable->target->stack_pointer);
    if (portable->needs.has_call && !portable->dialect->is_stack_aligned)
        choose_stack_copy(portable);
    if (!check_room(portable, &taken) || (must_pin && !pin_all(portable, &taken)))
        return false;
    if (portable->dialect->swap)
        keep_by_swapping(portable);
    if (must_pin)
        keep_in_registers(portable, &taken);
    portable->is_all_pinned = must_pin;
    return true;
}
