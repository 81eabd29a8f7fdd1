/* AAPCS64. Apple packs the stack, extends narrow integers to 32 bits and starts a pair at any
 * register; Apple and Windows both reserve x18. */
#include "isa/aarch64/convention.h"
#include "isa/abi_rules.h"

enum {
    STACK_ALIGNMENT = 16,
    GENERAL_RESULTS = 2,
    VECTOR_RESULTS = 4,
    FIRST_SIGNING_HINT = 24,
};

static bool is_apple(const Abi *abi)
{
    return abi->target.system == SYSTEM_DARWIN;
}

static const char *describe(Arena *arena, Abi *abi)
{
    const Target *target = &abi->target;
    abi->name = is_apple(abi)                      ? "Apple's AAPCS64"
                : target->system == SYSTEM_WINDOWS ? "Windows's AAPCS64"
                                                   : "AAPCS64";
    abi->call_alignment = STACK_ALIGNMENT;
    abi->returned.numbers[AARCH64_GENERAL] = low_bits(GENERAL_RESULTS);
    abi->returned.numbers[AARCH64_VECTOR] = low_bits(VECTOR_RESULTS);
    if (abi->kind == ABI_INTERRUPT) {
        abi->exception_return = "eret";
        preserve_everything(arena, abi);
        return NULL;
    }
    abi->link = abi->target.link;
    preserve_registers(arena, abi, AARCH64_GENERAL,
                       target->preserved.numbers[AARCH64_GENERAL] |
                           target->fixed.numbers[AARCH64_GENERAL],
                       AARCH64_GENERAL_SIZE);
    preserve_registers(arena, abi, AARCH64_VECTOR, target->preserved.numbers[AARCH64_VECTOR],
                       AARCH64_PRESERVED_VECTOR_LANES);
    return NULL;
}

/* No view of a general register is narrower than 32 bits. */
static Passing in_registers(const Abi *abi, unsigned number, CType type)
{
    if (!is_scalar_integer(type))
        return pass_in_register(AARCH64_VECTOR, number, type.size, 0);
    if (type.size > AARCH64_GENERAL_SIZE)
        return pass_in_pair(abi, number, number + 1);
    Passing passing =
        pass_in_register(AARCH64_GENERAL, number, type.size, is_apple(abi) ? sizeof(uint32_t) : 0);
    if (type.size < sizeof(uint32_t))
        passing.registers[0].size = sizeof(uint32_t);
    return passing;
}

static bool is_supported(CType type)
{
    return type.size <= AARCH64_VECTOR_SIZE &&
           (type.class != TYPE_VECTOR || type.size >= AARCH64_GENERAL_SIZE);
}

static bool pass(Allocation *allocation, CType type, Passing *passing)
{
    Abi *abi = allocation->abi;
    unsigned *next = is_scalar_integer(type) ? &allocation->general : &allocation->floating;
    unsigned count = is_scalar_integer(type) && type.size > AARCH64_GENERAL_SIZE ? 2 : 1;
    if (!is_apple(abi))
        *next += *next % count;
    if (*next + count <= AARCH64_ARGUMENT_COUNT)
        *passing = in_registers(abi, *next, type);
    else
        *passing =
            pass_on_stack(abi, type.size, type.size, is_apple(abi) ? 1 : AARCH64_GENERAL_SIZE);
    *next += count;
    return is_supported(type);
}

static bool pass_result(const Abi *abi, CType type, Passing *passing)
{
    *passing = in_registers(abi, 0, type);
    return is_supported(type);
}

/* Compilers write these as the hints that they are to older processors. */
static const char *signing_name(const Abi *abi, const Instruction *instruction)
{
    static const char *const hints[] = {"paciaz", "paciasp", "pacibz", "pacibsp",
                                        "autiaz", "autiasp", "autibz", "autibsp"};
    const Operand *first = instruction->operands;
    if (is_one_of(abi, instruction, "hint")) {
        uint64_t index = (uint64_t)first->value.constant - FIRST_SIGNING_HINT;
        return index < COUNT_OF(hints) ? hints[index] : NULL;
    }
    bool is_signing =
        instruction->operand_count
            ? is_one_of(abi, instruction, "paci auti") && same_register(first->reg, abi->link)
            : is_one_of(abi, instruction,
                        "paciasp pacibsp paciaz pacibz autiasp autibsp autiaz autibz reta");
    return is_signing ? abi->target.isa->mnemonic(instruction) : NULL;
}

/* An unwinder authenticates with sp, and with the key that is usual on its system. */
static bool is_usual_signature(const Abi *abi, const char *name)
{
    bool wants_key_b = is_apple(abi) || abi->target.system == SYSTEM_WINDOWS;
    return !strchr(name, 'z') && (strchr(name, 'b') != NULL) == wants_key_b;
}

static Purpose purpose(const Abi *abi, const Instruction *instruction)
{
    const char *signing = signing_name(abi, instruction);
    if (signing)
        return is_usual_signature(abi, signing) ? PURPOSE_SIGNS_LINK : PURPOSE_SIGNS_LINK_ODDLY;
    return is_one_of(abi, instruction, "eret")      ? PURPOSE_EXCEPTION_RETURN
           : is_one_of(abi, instruction, "brk hlt") ? PURPOSE_TRAP
                                                    : PURPOSE_NONE;
}

static bool is_helper(Text name, Register *result)
{
    (void)result;
    return text_is(name, "__chkstk");
}

const Conventions aarch64_conventions = {
    .describe = describe,
    .pass = pass,
    .pass_result = pass_result,
    .purpose = purpose,
    .is_helper = is_helper,
};
