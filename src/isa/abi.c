/* Finds a function's convention. The instruction set describes it and places each value; this file
 * refuses what no convention here can pass. */
#include "isa/abi_rules.h"

const char *abi_kind_name(AbiKind kind)
{
    static const char *const names[] = {"c", "sysv", "win64", "interrupt", "none"};
    return names[kind];
}

Purpose abi_purpose(const Abi *abi, const Instruction *instruction)
{
    return instruction ? abi->target.isa->compilers->conventions->purpose(abi, instruction)
                       : PURPOSE_NONE;
}

bool abi_is_helper(const Abi *abi, Text name, Register *result)
{
    const Conventions *conventions = abi->target.isa->compilers->conventions;
    *result = (Register){0};
    return conventions->is_helper && conventions->is_helper(name, result);
}

/* Scalar code often works on the whole of the vector register that it names, and comes to no harm.
 */
Lanes abi_argument_lanes(const Abi *abi, Register reg)
{
    Lanes lanes = 0;
    bool is_general = reg.file == abi->target.stack_pointer.file;
    for (size_t i = 0; reg.file && i < abi->parameter_count; i++) {
        const Passing *passing = &abi->parameters[i];
        for (size_t part = 0; part < COUNT_OF(passing->registers); part++)
            if (same_register(passing->registers[part], reg))
                lanes |= is_general ? passing->defined : register_lanes(passing->registers[part]);
    }
    return lanes;
}

bool is_one_of(const Abi *abi, const Instruction *instruction, const char *prefixes)
{
    return starts_with_any(abi->target.isa->mnemonic(instruction), prefixes);
}

Passing pass_in_register(unsigned file, unsigned number, uint64_t size, unsigned defined)
{
    return (Passing){.registers = {{(uint8_t)file, (uint8_t)number, .size = (uint8_t)size}},
                     .defined = low_bits(size > defined ? (unsigned)size : defined)};
}

Passing pass_in_pair(const Abi *abi, unsigned low, unsigned high)
{
    Register word = abi->target.stack_pointer;
    Passing passing = pass_in_register(word.file, low, word.size, 0);
    passing.registers[1] = passing.registers[0];
    passing.registers[1].number = (uint8_t)high;
    return passing;
}

static uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

Passing pass_on_stack(Abi *abi, uint64_t size, uint64_t alignment, uint64_t slot)
{
    uint64_t used = (uint64_t)(abi->arguments_end - abi->entry_distance);
    int64_t offset = abi->entry_distance + (int64_t)round_up(used, alignment);
    abi->arguments_end = offset + (int64_t)round_up(size, slot);
    return (Passing){.stack_offset = offset};
}

void preserve_registers(Arena *arena, Abi *abi, unsigned file, uint64_t numbers, unsigned size)
{
    EACH_BIT (number, numbers) {
        Register reg = {(uint8_t)file, (uint8_t)number, .size = (uint8_t)size};
        if (!same_register(reg, abi->target.stack_pointer) && !same_register(reg, abi->link))
            PUSH(arena, &abi->preserved, reg);
    }
}

/* What a handler calls is taken to be built for handlers, and so to use only general registers. */
void preserve_everything(Arena *arena, Abi *abi)
{
    Target *target = &abi->target;
    for (unsigned file = 1; file < target->isa->file_count; file++) {
        const RegisterFile *about = &target->isa->files[file];
        uint64_t *allocatable = &target->allocatable.numbers[file];
        if (file == target->stack_pointer.file) {
            preserve_registers(arena, abi, file, *allocatable | target->fixed.numbers[file],
                               target->stack_pointer.size);
        } else if (about->role == ROLE_VALUE) {
            preserve_registers(arena, abi, file, low_bits(about->count), target->used_lanes[file]);
            *allocatable = 0;
        }
    }
    target->red_zone = 0;
}

static bool refuse(const Abi *abi, const Parameter *value, const char *verb,
                   Diagnostics *diagnostics)
{
    static const char *const classes[] = {"an integer", "a pointer", "a floating-point value",
                                          "a vector"};
    if (value->type.class == TYPE_AGGREGATE)
        return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, value->span,
                           "an asm func cannot %s a structure or union by value; use a pointer",
                           verb);
    return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, value->span,
                       "an asm func cannot %s %s of %llu bytes under %s; use a pointer", verb,
                       classes[value->type.class], (unsigned long long)value->type.size, abi->name);
}

static bool is_passable(CType type)
{
    return type.class != TYPE_AGGREGATE && type.size && type.size <= MAX_LANES;
}

static bool place_values(const Conventions *conventions, const Signature *signature, Abi *abi,
                         Diagnostics *diagnostics)
{
    Allocation allocation = {.abi = abi};
    const Parameter *result = &signature->result;
    bool is_placed = true;
    if (result->type.size &&
        (!is_passable(result->type) || !conventions->pass_result(abi, result->type, &abi->result)))
        is_placed = refuse(abi, result, "return", diagnostics);
    for (size_t i = 0; i < signature->parameters.count; i++) {
        const Parameter *parameter = &signature->parameters.items[i];
        if (!is_passable(parameter->type) ||
            !conventions->pass(&allocation, parameter->type, &abi->parameters[i]))
            is_placed = refuse(abi, parameter, "take", diagnostics);
    }
    return is_placed;
}

static bool place_error_code(const Conventions *conventions, const Signature *signature, Abi *abi,
                             Diagnostics *diagnostics)
{
    const Parameter *first = signature->parameters.items;
    uint8_t word = abi->target.stack_pointer.size;
    if (signature->result.type.size)
        return diagnose(diagnostics, signature->result.span, "an interrupt handler returns void");
    if (!signature->parameters.count)
        return true;
    if (!conventions->has_error_codes)
        return diagnose(diagnostics, first->span, "an interrupt handler takes no parameters");
    if (signature->parameters.count > 1 || first->type.class != TYPE_INTEGER ||
        first->type.size > word)
        return diagnose(diagnostics, first->span,
                        "an interrupt handler takes no parameters, or one integer for the error "
                        "code that the processor pushes");
    abi->popped = word;
    abi->entry_distance += word;
    abi->arguments_end += word;
    return true;
}

bool abi_find(const Target *target, AbiKind kind, Span span, const Signature *signature, Abi *abi,
              Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    const Conventions *conventions = target->isa->compilers->conventions;
    *abi =
        (Abi){kind, *target, .parameters = NEW_ARRAY(arena, Passing, signature->parameters.count)};
    abi->parameter_count = signature->parameters.count;
    if ((kind == ABI_SYSV || kind == ABI_WIN64) &&
        (!conventions->can_be_pinned || target->stack_pointer.size != sizeof(uint64_t)))
        return diagnose(diagnostics, span, "abi(%s) is a convention of x86_64, not of %s",
                        abi_kind_name(kind), target->name);
    if (signature->is_variadic)
        return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, span,
                           "an asm func cannot take '...'; pass a pointer to the values");
    const char *obstacle = conventions->describe(arena, abi);
    if (obstacle)
        return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, span, "%s", obstacle);
    abi->arguments_end = abi->entry_distance + abi->shadow_space;
    if (kind != ABI_INTERRUPT)
        return place_values(conventions, signature, abi, diagnostics);
    abi->name = "abi(interrupt)";
    return place_error_code(conventions, signature, abi, diagnostics);
}
