/* Adapts between System V and Win64, the only two conventions that share a target. Each argument is
 * first stored in a slot of its own, so that none can overwrite another on its way. From the stack
 * pointer up, the frame holds the outgoing arguments, those slots, and the saved registers. */
#include "isa/adapter.h"

#include "isa/x86/convention.h"

enum {
    WORD = 8,
    SLOT = X86_XMM_SIZE,
};

typedef struct Adapter {
    const Abi *outer;
    const Abi *inner;
    Buffer *text;
    int64_t slots; /* offsets from the stack pointer */
    int64_t saved;
    int64_t size;
} Adapter;

static const char *name_of(Register reg, unsigned size)
{
    reg.size = (uint8_t)(reg.file == X86_VECTOR ? X86_XMM_SIZE : size);
    return x86_isa.register_name(reg);
}

static const char *move_for(Register reg)
{
    return reg.file == X86_VECTOR ? "movups" : "mov";
}

static void store(const Adapter *adapter, Register reg, int64_t offset)
{
    buffer_format(adapter->text, "%s [rsp + %lld], %s\n", move_for(reg), (long long)offset,
                  name_of(reg, WORD));
}

static void load(const Adapter *adapter, Register reg, int64_t offset)
{
    buffer_format(adapter->text, "%s %s, [rsp + %lld]\n", move_for(reg), name_of(reg, WORD),
                  (long long)offset);
}

/* Stores or reloads what only the outer convention preserves. Returns where the last one ends. */
static int64_t keep_registers(const Adapter *adapter,
                              void (*transfer)(const Adapter *, Register, int64_t))
{
    int64_t offset = adapter->saved;
    EACH (const Register, reg, adapter->outer->preserved) {
        if (has_register(&adapter->inner->target.preserved, *reg))
            continue;
        if (transfer)
            transfer(adapter, *reg, offset);
        offset += SLOT;
    }
    return offset;
}

/* Neither convention passes anything in these, and the second is free once the slots are full. */
static const Register general_scratch = {X86_GENERAL, X86_AX, 0, WORD, 0, 0};
static const Register vector_scratch = {X86_VECTOR, 8, 0, X86_XMM_SIZE, 0, 0};

static Register scratch_for(CType type)
{
    return type.size > WORD ? vector_scratch : general_scratch;
}

/* Some compilers for System V count on such a value being extended, and none for Win64 does it. */
static bool is_narrow(CType type)
{
    return type.class == TYPE_INTEGER && type.size < sizeof(int32_t);
}

static void take_argument(const Adapter *adapter, CType type, const Passing *passing, int64_t slot)
{
    Register reg = passing->registers[0];
    if (!reg.file) {
        reg = passing->is_indirect ? general_scratch : scratch_for(type);
        load(adapter, reg, adapter->size + passing->stack_offset);
    }
    if (passing->is_indirect) {
        buffer_format(adapter->text, "movups %s, [%s]\n", name_of(vector_scratch, 0),
                      name_of(reg, WORD));
        reg = vector_scratch;
    }
    store(adapter, reg, slot);
}

static void give_argument(const Adapter *adapter, CType type, const Passing *passing, int64_t slot)
{
    Register reg = passing->registers[0].file ? passing->registers[0]
                   : passing->is_indirect     ? general_scratch
                                              : scratch_for(type);
    if (passing->is_indirect)
        buffer_format(adapter->text, "lea %s, [rsp + %lld]\n", name_of(reg, WORD), (long long)slot);
    else if (is_narrow(type))
        buffer_format(adapter->text, "mov%cx %s, %s ptr [rsp + %lld]\n", type.is_signed ? 's' : 'z',
                      name_of(reg, sizeof(int32_t)), type.size == 1 ? "byte" : "word",
                      (long long)slot);
    else
        load(adapter, reg, slot);
    if (!passing->registers[0].file)
        store(adapter, reg, passing->stack_offset - WORD);
}

static bool is_adaptable(CType type)
{
    return type.class == TYPE_VECTOR ? type.size == X86_XMM_SIZE : type.size <= WORD;
}

const char *write_adapter(const Signature *signature, const Abi *outer, const Abi *inner,
                          const char *callee, Buffer *text)
{
    size_t count = signature->parameters.count;
    const Parameter *parameters = signature->parameters.items;
    bool is_possible = is_adaptable(signature->result.type);
    for (size_t i = 0; i < count; i++)
        is_possible &= is_adaptable(parameters[i].type);
    if (signature->is_variadic || !is_possible)
        return is_possible ? "is variadic"
                           : "passes a 128-bit integer or a vector other than __m128";

    int64_t outgoing = inner->arguments_end > WORD + inner->shadow_space
                           ? inner->arguments_end - WORD
                           : inner->shadow_space;
    Adapter adapter = {outer, inner, text, .slots = (outgoing + SLOT - 1) / SLOT * SLOT};
    adapter.saved = adapter.slots + SLOT * (int64_t)count;
    adapter.size = keep_registers(&adapter, NULL) + WORD;
    buffer_format(text, ".intel_syntax noprefix\nsub rsp, %lld\n", (long long)adapter.size);
    keep_registers(&adapter, store);
    for (size_t i = 0; i < count; i++)
        take_argument(&adapter, parameters[i].type, &outer->parameters[i],
                      adapter.slots + SLOT * (int64_t)i);
    for (size_t i = 0; i < count; i++)
        give_argument(&adapter, parameters[i].type, &inner->parameters[i],
                      adapter.slots + SLOT * (int64_t)i);
    buffer_format(text, "call %s\n", callee);
    if (signature->never_returns) {
        buffer_add(text, text_of("ud2\n"));
        return NULL;
    }
    CType result = signature->result.type;
    if (result.size && is_narrow(result))
        buffer_format(text, "mov%cx eax, %s\n", result.is_signed ? 's' : 'z',
                      name_of(general_scratch, (unsigned)result.size));
    keep_registers(&adapter, load);
    buffer_format(text, "add rsp, %lld\nret\n", (long long)adapter.size);
    return NULL;
}
