/* The RISC-V conventions. A floating-point value that has no register of its own kind is passed as
 * an integer would be. */
#include "isa/abi_rules.h"
#include "isa/riscv/convention.h"

enum {
    STACK_ALIGNMENT = 16,
    EMBEDDED_ARGUMENT_COUNT = 6,
};

static bool is_embedded(const Abi *abi)
{
    return !(abi->target.preserved.numbers[RISCV_GENERAL] & BIT(RISCV_S2));
}

static const char *describe(Arena *arena, Abi *abi)
{
    const Target *target = &abi->target;
    unsigned word = target->pointer_size;
    unsigned float_size = riscv_float_abi_size(target);
    const char *suffix = is_embedded(abi)              ? "E"
                         : float_size == sizeof(float) ? "F"
                         : float_size                  ? "D"
                                                       : "";
    abi->name = format_text(arena, "%s%s", is_rv32(&target->mode) ? "ILP32" : "LP64", suffix);
    abi->call_alignment = (uint8_t)(is_embedded(abi) ? word : STACK_ALIGNMENT);
    abi->returned.numbers[RISCV_GENERAL] = bit_run(RISCV_A0, 2);
    abi->returned.numbers[RISCV_FLOAT] = float_size ? bit_run(RISCV_A0, 2) : 0;
    if (abi->kind == ABI_INTERRUPT) {
        if (float_size == sizeof(float))
            abi->target.used_lanes[RISCV_FLOAT] = sizeof(float);
        abi->exception_return = "mret or sret";
        preserve_everything(arena, abi);
        return NULL;
    }
    abi->link = abi->target.link;
    preserve_registers(
        arena, abi, RISCV_GENERAL,
        target->preserved.numbers[RISCV_GENERAL] | target->fixed.numbers[RISCV_GENERAL], word);
    preserve_registers(arena, abi, RISCV_FLOAT, target->preserved.numbers[RISCV_FLOAT], float_size);
    return NULL;
}

static bool fits_float_register(const Abi *abi, CType type)
{
    return type.class == TYPE_FLOAT && type.size <= riscv_float_abi_size(&abi->target);
}

/* An integer is extended over its register, and a narrow floating-point value is not. */
static Passing in_general(const Abi *abi, unsigned index, CType type)
{
    unsigned word = abi->target.pointer_size;
    if (type.size > word)
        return pass_in_pair(abi, RISCV_A0 + index, RISCV_A0 + index + 1);
    Passing passing = pass_in_register(RISCV_GENERAL, RISCV_A0 + index, word, 0);
    if (!is_scalar_integer(type))
        passing.defined = low_bits((unsigned)type.size);
    return passing;
}

static bool is_supported(const Abi *abi, CType type)
{
    return type.class != TYPE_VECTOR && type.size / 2 <= abi->target.pointer_size;
}

static bool pass(Allocation *allocation, CType type, Passing *passing)
{
    Abi *abi = allocation->abi;
    unsigned word = abi->target.pointer_size;
    unsigned count = is_embedded(abi) ? EMBEDDED_ARGUMENT_COUNT : RISCV_ARGUMENT_COUNT;
    unsigned index = allocation->general;
    if (fits_float_register(abi, type) && allocation->floating < RISCV_ARGUMENT_COUNT) {
        *passing =
            pass_in_register(RISCV_FLOAT, RISCV_A0 + allocation->floating++, RISCV_FLOAT_SIZE, 0);
        return true;
    }
    allocation->general += type.size > word ? 2 : 1;
    if (allocation->general <= count) {
        *passing = in_general(abi, index, type);
    } else if (index < count) {
        *passing = pass_in_register(RISCV_GENERAL, RISCV_A0 + index, word, 0);
        passing->stack_offset = pass_on_stack(abi, word, word, word).stack_offset;
        passing->is_split = true;
    } else {
        *passing = pass_on_stack(abi, type.size, is_embedded(abi) ? word : type.size, word);
    }
    return is_supported(abi, type);
}

static bool pass_result(const Abi *abi, CType type, Passing *passing)
{
    *passing = in_general(abi, 0, type);
    if (fits_float_register(abi, type)) {
        *passing = pass_in_register(RISCV_FLOAT, RISCV_A0, RISCV_FLOAT_SIZE, 0);
        passing->defined = low_bits((unsigned)type.size);
    }
    return is_supported(abi, type);
}

static Purpose purpose(const Abi *abi, const Instruction *instruction)
{
    return is_one_of(abi, instruction, "mret sret mnret")   ? PURPOSE_EXCEPTION_RETURN
           : is_one_of(abi, instruction, "ebreak c.ebreak") ? PURPOSE_TRAP
                                                            : PURPOSE_NONE;
}

const Conventions riscv_conventions = {
    .describe = describe,
    .pass = pass,
    .pass_result = pass_result,
    .purpose = purpose,
};
