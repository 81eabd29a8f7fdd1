/* The conventions of x86: System V, Win64, i386, and that of an interrupt handler. */
#include "isa/abi_rules.h"
#include "isa/x86/convention.h"
#include "isa/x86/forms.h"

enum {
    STACK_ALIGNMENT = 16,
    SYSV_VECTOR_ARGUMENTS = 8,
    I386_VECTOR_ARGUMENTS = 3,
    I386_WORD = 4,
    I386_LONG_DOUBLE = 12,
    LONG_WORD = 8,
    /* The return address, cs and the flags; in long mode, the stack pointer and ss too. */
    I386_INTERRUPT_WORDS = 3,
    LONG_INTERRUPT_WORDS = 5,
};

static const uint8_t sysv_arguments[] = {X86_DI, X86_SI, X86_DX, X86_CX, X86_R8, X86_R9};
static const uint8_t win64_arguments[] = {X86_CX, X86_DX, X86_R8, X86_R9};

static bool is_win64(const Abi *abi)
{
    return abi->target.options & X86_OPTION_WIN64;
}

/* Only in long mode does the processor align the stack before it pushes. */
static void describe_interrupt(Arena *arena, Abi *abi)
{
    bool is_long = x86_is_long_mode(&abi->target);
    abi->entry_distance =
        is_long ? LONG_INTERRUPT_WORDS * LONG_WORD : I386_INTERRUPT_WORDS * I386_WORD;
    abi->call_alignment = is_long ? STACK_ALIGNMENT : I386_WORD;
    abi->exception_return = is_long ? "iretq" : "iretd";
    preserve_everything(arena, abi);
}

static const char *describe(Arena *arena, Abi *abi)
{
    Target *target = &abi->target;
    bool is_long = x86_is_long_mode(target);
    if (abi->kind == ABI_SYSV || abi->kind == ABI_WIN64) {
        /* The system must keep the red zone too, and Windows and some kernels do not. */
        uint16_t red_zone = target->red_zone;
        x86_use_convention(target, abi->kind == ABI_WIN64);
        target->red_zone = red_zone < target->red_zone ? red_zone : target->red_zone;
    }
    /* A callee may have been built with more extensions than this function. */
    target->used_lanes[X86_VECTOR] = X86_ZMM_SIZE;
    target->allocatable.numbers[X86_VECTOR] = low_bits(x86_isa.files[X86_VECTOR].count);
    target->allocatable.numbers[X86_MASK] = low_bits(x86_isa.files[X86_MASK].count);
    abi->returned.numbers[X86_GENERAL] = BIT(X86_AX) | (is_win64(abi) ? 0 : BIT(X86_DX));
    abi->returned.numbers[X86_VECTOR] = low_bits(is_win64(abi) ? 1 : 2);
    abi->name = !is_long ? "the i386 convention" : is_win64(abi) ? "Win64" : "System V";
    abi->shadow_space = is_win64(abi) ? COUNT_OF(win64_arguments) * LONG_WORD : 0;
    if (abi->kind == ABI_INTERRUPT) {
        describe_interrupt(arena, abi);
        return NULL;
    }
    bool is_aligned = is_long || target->system == SYSTEM_LINUX || target->system == SYSTEM_DARWIN;
    abi->entry_distance = target->stack_pointer.size;
    abi->call_alignment = is_aligned ? STACK_ALIGNMENT : I386_WORD;
    abi->rival = !is_long ? ABI_C : is_win64(abi) ? ABI_SYSV : ABI_WIN64;
    const uint64_t *preserved = target->preserved.numbers;
    preserve_registers(arena, abi, X86_GENERAL, preserved[X86_GENERAL], target->stack_pointer.size);
    preserve_registers(arena, abi, X86_VECTOR, preserved[X86_VECTOR], X86_XMM_SIZE);
    if (!is_long && target->options & X86_OPTION_REGPARM)
        return "an asm func cannot be built with -mregparm";
    return NULL;
}

/* A scalar has no view of its own, so it is named by the whole xmm register. */
static Passing in_vector(unsigned number, CType type)
{
    Passing passing = pass_in_register(X86_VECTOR, number, type.size, 0);
    if (type.size < X86_XMM_SIZE)
        passing.registers[0].size = X86_XMM_SIZE;
    return passing;
}

/* A floating type of 16 bytes may be long double or __float128, which are passed differently. */
static bool suits_sysv_vector(CType type)
{
    return is_float_or_double(type) || (type.class == TYPE_VECTOR && type.size >= X86_MMX_SIZE);
}

/* The specification is silent, but GCC and Clang both extend a narrow argument to 32 bits. */
static bool pass_sysv(Allocation *allocation, CType type, Passing *passing)
{
    bool is_integer = is_scalar_integer(type);
    unsigned words = type.size > LONG_WORD ? 2 : 1;
    if (is_integer && allocation->general + words <= COUNT_OF(sysv_arguments)) {
        const uint8_t *next = &sysv_arguments[allocation->general];
        allocation->general += words;
        *passing = words > 1 ? pass_in_pair(allocation->abi, next[0], next[1])
                             : pass_in_register(X86_GENERAL, next[0], type.size,
                                                type.class == TYPE_POINTER ? LONG_WORD : I386_WORD);
    } else if (!is_integer && allocation->floating < SYSV_VECTOR_ARGUMENTS) {
        *passing = in_vector(allocation->floating++, type);
    } else {
        *passing = pass_on_stack(allocation->abi, type.size, type.size, LONG_WORD);
    }
    return is_integer || suits_sysv_vector(type);
}

/* Compilers disagree on other vectors, and MSVC has no wider integer. */
static bool suits_win64(CType type)
{
    return is_scalar_integer(type)     ? type.size <= LONG_WORD
           : type.class == TYPE_VECTOR ? type.size == X86_XMM_SIZE
                                       : is_float_or_double(type);
}

/* A parameter's position picks its register, whatever the types before it. */
static bool pass_win64(Allocation *allocation, CType type, Passing *passing)
{
    unsigned position = allocation->general++;
    bool is_indirect = type.class == TYPE_VECTOR;
    if (position >= COUNT_OF(win64_arguments))
        *passing = pass_on_stack(allocation->abi, LONG_WORD, LONG_WORD, LONG_WORD);
    else if (type.class == TYPE_FLOAT)
        *passing = in_vector(position, type);
    else
        *passing = pass_in_register(X86_GENERAL, win64_arguments[position],
                                    is_indirect ? LONG_WORD : type.size, 0);
    passing->is_indirect = is_indirect;
    return suits_win64(type);
}

static bool suits_i386(CType type)
{
    return is_scalar_integer(type)     ? type.size <= LONG_WORD
           : type.class == TYPE_VECTOR ? type.size >= X86_XMM_SIZE
                                       : is_float_or_double(type) || type.size == I386_LONG_DOUBLE;
}

static bool pass_i386(Allocation *allocation, CType type, Passing *passing)
{
    if (type.class != TYPE_VECTOR)
        *passing = pass_on_stack(allocation->abi, type.size, I386_WORD, I386_WORD);
    else if (allocation->floating < I386_VECTOR_ARGUMENTS)
        *passing = in_vector(allocation->floating++, type);
    else if (allocation->abi->target.system == SYSTEM_LINUX)
        *passing = pass_on_stack(allocation->abi, type.size, type.size, I386_WORD);
    else
        return false;
    return suits_i386(type);
}

static bool pass(Allocation *allocation, CType type, Passing *passing)
{
    if (!x86_is_long_mode(&allocation->abi->target))
        return pass_i386(allocation, type, passing);
    return (is_win64(allocation->abi) ? pass_win64 : pass_sysv)(allocation, type, passing);
}

static bool pass_result(const Abi *abi, CType type, Passing *passing)
{
    bool is_long = x86_is_long_mode(&abi->target);
    if (is_scalar_integer(type) && type.size > abi->target.stack_pointer.size)
        *passing = pass_in_pair(abi, X86_AX, X86_DX);
    else if (is_scalar_integer(type))
        *passing = pass_in_register(X86_GENERAL, X86_AX, type.size, 0);
    else if (type.class == TYPE_FLOAT && !is_long)
        *passing = pass_in_register(X86_X87, 0, X86_X87_SIZE, 0);
    else
        *passing = in_vector(0, type);
    return !is_long        ? suits_i386(type)
           : is_win64(abi) ? suits_win64(type)
                           : is_scalar_integer(type) || suits_sysv_vector(type);
}

static Purpose purpose(const Abi *abi, const Instruction *instruction)
{
    bool is_whole = x86_suffix(instruction->form) ==
                    (x86_is_long_mode(&abi->target) ? X86_SUFFIX_Q : X86_SUFFIX_L);
    return is_whole && is_one_of(abi, instruction, "iret") ? PURPOSE_EXCEPTION_RETURN
           : is_one_of(abi, instruction, "int3 hlt")       ? PURPOSE_TRAP
                                                           : PURPOSE_NONE;
}

/* Windows's stack probes, and GCC's way to read eip. */
static bool is_helper(Text name, Register *result)
{
    if (text_strip_prefix(&name, "__x86.get_pc_thunk.") && x86_isa.find_register(name, result)) {
        result->size = I386_WORD;
        return true;
    }
    return text_is(name, "__chkstk") || text_is(name, "___chkstk_ms");
}

const Conventions x86_conventions = {
    .describe = describe,
    .pass = pass,
    .pass_result = pass_result,
    .purpose = purpose,
    .is_helper = is_helper,
    .can_be_pinned = true,
    .has_error_codes = true,
};
