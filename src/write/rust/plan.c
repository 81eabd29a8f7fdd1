/* Decides how each value reaches its register. rustc picks the registers where it can. It may pick
 * one that it refuses to have named, though, so once the template touches such a register, or needs
 * a spare one, every general register is named. */
#include "write/rust/writer.h"

enum {
    LEAST_SLOT_SIZE = 16
};

bool rust_refuse(RustWriter *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    writer->lowered->refusal = format_text_list(writer->arena, format, arguments);
    va_end(arguments);
    return false;
}

const char *rust_fresh_name(RustWriter *writer, const char *wanted)
{
    while (words_have(&writer->names, wanted))
        wanted = format_text(writer->arena, "%s_", wanted);
    PUSH(writer->arena, &writer->names, wanted);
    return wanted;
}

Register rust_general(const RustWriter *writer, unsigned number)
{
    return (Register){writer->general, (uint8_t)number, .size = writer->target->mode.address_size};
}

int rust_modifier(const RustClass *class, const LoweredPiece *piece)
{
    Text name = text_of(piece->text);
    if (!piece->modifier && class->plain_prefix && !text_strip_prefix(&name, class->plain_prefix))
        return -1;
    for (Text pairs = text_of(class->modifiers); pairs.length;) {
        Text pair = text_split(&pairs, ' ');
        if (pair.start[0] == (piece->modifier ? piece->modifier : '-'))
            return pair.start[1] == '-' ? 0 : pair.start[1];
    }
    return -1;
}

static uint64_t refused(const RustWriter *writer)
{
    return writer->rules->refused(writer->target);
}

static uint64_t clobbers_only(const RustWriter *writer, unsigned file)
{
    const RustRules *rules = writer->rules;
    return file == writer->general && rules->clobbers_only ? rules->clobbers_only(writer->target)
                                                           : 0;
}

static uint64_t allocatable(const RustWriter *writer, unsigned file)
{
    return writer->target->allocatable.numbers[file] & ~clobbers_only(writer, file);
}

/* The registers of a file that can be explicit operands. */
static uint64_t usable(const RustWriter *writer, unsigned file)
{
    return allocatable(writer, file) & ~(file == writer->general ? refused(writer) : 0);
}

static bool holds_values(const RustWriter *writer, const RustClass *class,
                         const RustBinding *binding)
{
    if (class->file != binding->reg.file ||
        (class->address_size && class->address_size != writer->target->mode.address_size))
        return false;
    const char *type = NULL;
    const LoweredTransfer transfers[] = {binding->input, binding->output};
    for (size_t i = 0; i < COUNT_OF(transfers); i++) {
        if (!transfers[i].parameter)
            continue;
        const char *next = rust_register_type(writer, class, transfers[i]);
        if (!next || (type && strcmp(type, next) != 0))
            return false;
        type = next;
    }
    return true;
}

static bool may_choose(const RustWriter *writer, const RustClass *class, const RustBinding *binding)
{
    const Lowered *lowered = writer->lowered;
    const LoweredOperand *operand = binding->operand;
    uint64_t choices = class->numbers & allocatable(writer, class->file);
    if (operand->is_pinned || choices & ~operand->numbers)
        return false;
    EACH (const LoweredPiece, piece, lowered->pieces)
        if (piece->kind == PIECE_OPERAND && &lowered->operands.items[piece->index] == operand &&
            rust_modifier(class, piece) < 0)
            return false;
    return true;
}

static void choose_route(const RustWriter *writer, RustBinding *binding)
{
    binding->route = ROUTE_MEMORY;
    for (size_t i = 0; i < writer->rules->class_count; i++) {
        const RustClass *class = &writer->rules->classes[i];
        if (!holds_values(writer, class, binding))
            continue;
        if (may_choose(writer, class, binding)) {
            binding->route = ROUTE_CLASS;
            binding->class = class;
            return;
        }
        uint64_t nameable = class->numbers & ~clobbers_only(writer, class->file);
        if (!binding->class && nameable & BIT(binding->reg.number)) {
            binding->route = ROUTE_EXPLICIT;
            binding->class = class;
        }
    }
}

static RustBinding *add_binding(RustWriter *writer, RustBinding binding)
{
    RustBinding *added = arena_copy(writer->arena, &binding, 1, sizeof binding);
    PUSH(writer->arena, &writer->bindings, added);
    return added;
}

static void bind_operand(RustWriter *writer, const LoweredOperand *operand)
{
    Register reg = {operand->file, operand->number,
                    .size = writer->target->used_lanes[operand->file]};
    RustBinding binding = {.name = operand->name,
                           .operand = operand,
                           .reg =
                               reg.file == writer->general ? rust_general(writer, reg.number) : reg,
                           .input = operand->input,
                           .output = operand->output,
                           .is_changed = operand->is_changed || !operand->input.parameter,
                           .is_early = operand->is_early};
    choose_route(writer, add_binding(writer, binding));
}

static RustBinding *add_own_binding(RustWriter *writer, const char *name, RustRoute route,
                                    unsigned number)
{
    return add_binding(writer, (RustBinding){.name = rust_fresh_name(writer, name),
                                             .route = route,
                                             .reg = rust_general(writer, number),
                                             .class = writer->rules->classes,
                                             .is_changed = true});
}

/* The files in which some value goes through memory. */
static unsigned files_in_memory(const RustWriter *writer)
{
    unsigned files = 0;
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->route == ROUTE_MEMORY)
            files |= 1U << (*each)->reg.file;
    return files;
}

static bool needs_selector(const RustWriter *writer, bool has_epilogue)
{
    EACH (RustBinding *, each, writer->bindings)
        has_epilogue |= (*each)->is_changed;
    return writer->lowered->labels.count && has_epilogue;
}

/* Whether LLVM might run out of registers in a class. */
static bool is_crowded(const RustWriter *writer, unsigned file)
{
    uint64_t room = usable(writer, file);
    unsigned count = file == writer->general && needs_selector(writer, false);
    EACH (RustBinding *, each, writer->bindings) {
        count += (*each)->reg.file == file;
        if ((*each)->reg.file == file && (*each)->route == ROUTE_CLASS)
            room &= (*each)->class->numbers;
    }
    return count > count_bits(room & ~writer->clobbers.numbers[file]);
}

static uint64_t named_generals(const RustWriter *writer, bool counts_classes)
{
    uint64_t numbers = writer->clobbers.numbers[writer->general];
    EACH (RustBinding *, each, writer->bindings) {
        const RustBinding *binding = *each;
        if (binding->reg.file == writer->general &&
            (counts_classes || binding->route != ROUTE_CLASS))
            numbers |= BIT(binding->reg.number) |
                       (binding->route == ROUTE_SWAPPED ? BIT(binding->carrier) : 0);
    }
    return numbers;
}

static uint64_t spare_generals(const RustWriter *writer)
{
    return usable(writer, writer->general) & ~named_generals(writer, true);
}

static void pin_file(RustWriter *writer, unsigned file, RustRoute route)
{
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->reg.file == file && (*each)->route < route)
            (*each)->route = route;
}

static RustBinding *binding_in(const RustWriter *writer, unsigned number)
{
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->reg.file == writer->general && (*each)->reg.number == number)
            return *each;
    return NULL;
}

/* Makes one binding of an input and a late output that share a named general register. */
static void merge_shared(RustWriter *writer)
{
    size_t kept = 0;
    EACH (RustBinding *, each, writer->bindings) {
        RustBinding *binding = *each;
        bool is_general = binding->reg.file == writer->general;
        RustBinding *first = is_general ? binding_in(writer, binding->reg.number) : binding;
        if (first == binding) {
            writer->bindings.items[kept++] = binding;
            continue;
        }
        first->input = binding->input.parameter ? binding->input : first->input;
        first->output = binding->output.parameter ? binding->output : first->output;
        first->is_changed |= binding->is_changed;
        first->route = binding->route > first->route ? binding->route : first->route;
    }
    writer->bindings.count = kept;
}

static void protect_refused(RustWriter *writer, unsigned number)
{
    RustBinding *binding = binding_in(writer, number);
    uint64_t spare = spare_generals(writer);
    writer->clobbers.numbers[writer->general] &= ~BIT(number);
    if (writer->rules->swap && spare && (!binding || binding->route != ROUTE_MEMORY)) {
        binding = binding ? binding : add_own_binding(writer, "saved", ROUTE_SWAPPED, number);
        binding->route = ROUTE_SWAPPED;
        binding->carrier = (uint8_t)first_bit(spare);
        binding->is_changed = binding->is_early = true;
        return;
    }
    writer->stacked |= BIT(number);
    if (binding)
        binding->route = ROUTE_MEMORY;
}

static bool choose_pointer(RustWriter *writer)
{
    uint64_t spare = spare_generals(writer);
    uint64_t clobbered =
        usable(writer, writer->general) & writer->clobbers.numbers[writer->general];
    writer->scratch = rust_fresh_name(writer, "scratch");
    writer->is_borrowed = !spare;
    if (spare || clobbered) {
        unsigned number = first_bit(spare ? spare : clobbered);
        writer->pointer = add_own_binding(writer, "address", ROUTE_EXPLICIT, number);
        writer->clobbers.numbers[writer->general] &= ~BIT(number);
    }
    EACH (RustBinding *, each, writer->bindings)
        if (!writer->pointer && (*each)->reg.file == writer->general &&
            (*each)->route == ROUTE_EXPLICIT)
            writer->pointer = *each;
    if (!writer->pointer)
        return rust_refuse(writer, "it leaves no register for the address of its other operands");
    writer->pointer->is_changed = writer->pointer->is_early = true;
    return true;
}

static void lay_out_scratch(RustWriter *writer)
{
    EACH (RustBinding *, each, writer->bindings) {
        RustBinding *binding = *each;
        bool is_displaced = binding == writer->pointer && binding->input.parameter;
        if (binding->route != ROUTE_MEMORY && !is_displaced)
            continue;
        unsigned size = LEAST_SLOT_SIZE;
        while (size < binding->input.type.size || size < binding->output.type.size)
            size *= 2;
        binding->slot = writer->scratch_size;
        writer->scratch_size += size;
        bool is_stacked =
            binding->reg.file == writer->general && writer->stacked & BIT(binding->reg.number);
        if (!is_displaced && !is_stacked)
            writer->clobbers.numbers[binding->reg.file] |= BIT(binding->reg.number);
    }
}

/* It is set after the template, so any register will do that brings nothing out. */
static bool choose_selector(RustWriter *writer, bool is_pinned)
{
    uint64_t free = usable(writer, writer->general);
    EACH (RustBinding *, each, writer->bindings) {
        const RustBinding *binding = *each;
        if (binding->reg.file == writer->general && binding->is_changed)
            free &= ~BIT(binding->route == ROUTE_SWAPPED ? binding->carrier : binding->reg.number);
    }
    if (is_pinned && !free)
        return rust_refuse(writer, "it leaves no register to say which label it jumps to");
    unsigned number = is_pinned ? first_bit(free) : 0;
    writer->selector =
        add_own_binding(writer, "edge", is_pinned ? ROUTE_EXPLICIT : ROUTE_CLASS, number);
    if (is_pinned)
        writer->clobbers.numbers[writer->general] &= ~BIT(number);
    return true;
}

/* Rust empties a stack of registers only if all of them are clobbered. */
static void clobber_whole_stacks(RustWriter *writer)
{
    const Isa *isa = writer->target->isa;
    for (unsigned file = 1; file < isa->file_count; file++)
        if (is_stack_file(writer->target, file) && writer->clobbers.numbers[file])
            writer->clobbers.numbers[file] = low_bits(isa->files[file].count);
}

static bool name_every_general(RustWriter *writer)
{
    pin_file(writer, writer->general, ROUTE_EXPLICIT);
    merge_shared(writer);
    uint64_t touched = named_generals(writer, true);
    if (touched & BIT(writer->target->stack_pointer.number))
        return rust_refuse(writer, "the stack pointer is one of its operands");
    EACH_BIT (number, touched & refused(writer))
        protect_refused(writer, (unsigned)number);
    if (files_in_memory(writer) && !choose_pointer(writer))
        return false;
    lay_out_scratch(writer);
    return true;
}

bool rust_plan(RustWriter *writer)
{
    const Lowered *lowered = writer->lowered;
    writer->clobbers = lowered->clobbers;
    EACH (const LoweredParameter, parameter, lowered->parameters)
        PUSH(writer->arena, &writer->names, parameter->name);
    EACH (const LoweredOperand, operand, lowered->operands) {
        PUSH(writer->arena, &writer->names, operand->name);
        if (operand->kind == LOWERED_REGISTER)
            bind_operand(writer, operand);
    }

    unsigned in_memory = files_in_memory(writer);
    for (unsigned file = 1; file < writer->target->isa->file_count; file++) {
        if (file != writer->general && in_memory & BIT(file))
            pin_file(writer, file, ROUTE_MEMORY);
        else if (file != writer->general && is_crowded(writer, file))
            pin_file(writer, file, ROUTE_EXPLICIT);
    }
    bool has_epilogue = in_memory || named_generals(writer, false) & refused(writer);
    bool is_pinned = has_epilogue || is_crowded(writer, writer->general);
    if (is_pinned && !name_every_general(writer))
        return false;
    clobber_whole_stacks(writer);
    has_epilogue |= is_pinned && named_generals(writer, true) & refused(writer);
    has_epilogue |= writer->stacked != 0;
    return !needs_selector(writer, has_epilogue) || choose_selector(writer, is_pinned);
}
