#include "isa/calls.h"

static void add_read(Effects *effects, Register reg, bool is_optional)
{
    RegisterUse use = {reg, register_lanes(reg), .is_optional = is_optional};
    PUSH(effects->arena, &effects->reads, use);
}

static void add_write(Effects *effects, Register reg)
{
    PUSH(effects->arena, &effects->writes, (RegisterUse){.reg = reg, .lanes = register_lanes(reg)});
}

static void touch_any_memory(Effects *effects)
{
    MemoryUse use = {.reads = true, .writes = true, .is_optional = true, .is_anywhere = true};
    PUSH(effects->arena, &effects->memory, use);
}

void add_callee_return(const Target *target, Effects *effects)
{
    size_t kept = 0;
    EACH (RegisterUse, write, effects->writes)
        if (!same_register(write->reg, target->stack_pointer))
            effects->writes.items[kept++] = *write;
    effects->writes.count = kept;
    effects->transfers.count = 0;
}

void add_callee_effects(const Target *target, const RegisterSet *arguments,
                        const RegisterSet *scratch, Effects *effects)
{
    add_callee_return(target, effects);
    for (uint8_t file = 1; file < target->isa->file_count; file++) {
        Register reg = {.file = file, .size = target->used_lanes[file]};
        EACH_BIT (number, arguments->numbers[file] | scratch->numbers[file]) {
            reg.number = (uint8_t)number;
            if (has_register(arguments, reg))
                add_read(effects, reg, true);
            if (has_register(scratch, reg))
                add_write(effects, reg);
        }
    }
    touch_any_memory(effects);
}

static const char *find_signature(const KernelConvention *convention, const Knowledge *knowledge)
{
    uint64_t number;
    if (knowledge->content(knowledge, convention->number, &number) != CONTENT_CONSTANT)
        return NULL;
    for (size_t i = 0; i < MAX_SYSTEM_CALL_LISTS && convention->calls[i]; i++)
        for (const SystemCall *call = convention->calls[i]; call->signature; call++)
            if (call->number == number)
                return call->signature;
    return NULL;
}

static void touch_through(Effects *effects, Register pointer, char letter)
{
    MemoryUse use = {.address = {.base = pointer, .is_inexact = true},
                     .reads = letter != 'w',
                     .writes = letter != 'r',
                     .is_optional = true};
    PUSH(effects->arena, &effects->memory, use);
}

void add_kernel_effects(const KernelConvention *convention, const Knowledge *knowledge,
                        Effects *effects)
{
    const char *signature = find_signature(convention, knowledge);
    bool has_pointer = false;
    bool has_unknown = false;
    for (size_t i = 0; i < MAX_SYSTEM_CALL_ARGUMENTS && convention->arguments[i].file; i++) {
        Register argument = convention->arguments[i];
        uint64_t constant;
        Content content = knowledge->content(knowledge, argument, &constant);
        add_read(effects, argument, true);
        if (content == CONTENT_UNSET || content == CONTENT_CONSTANT)
            continue;
        has_pointer |= content == CONTENT_POINTER;
        has_unknown |= content == CONTENT_OTHER;
        if (!signature && content == CONTENT_POINTER)
            touch_through(effects, argument, 'b');
        else if (signature && i < strlen(signature) && strchr("rwb", signature[i]))
            touch_through(effects, argument, signature[i]);
    }
    /* With nothing to go by, any argument may be an address in disguise. */
    if (!signature && has_unknown && !has_pointer)
        touch_any_memory(effects);
    if (signature && strchr(signature, '!'))
        effects->flow = FLOW_STOP;
    add_read(effects, convention->number, false);
    add_write(effects, convention->result);
    effects->traits |= TRAIT_KNOWN_HANDLER;
}

void refine_instruction(const Target *target, const Instruction *instruction,
                        const Knowledge *knowledge, Effects *effects)
{
    const Compilers *compilers = target->isa->compilers;
    Flow flow = effects->flow;
    if (flow == FLOW_CALL)
        compilers->refine_call(target, effects);
    else if (flow == FLOW_SYSTEM_CALL)
        compilers->refine_system_call(target, instruction, knowledge, effects);
    else if (compilers->refine_by_value)
        compilers->refine_by_value(instruction, knowledge, effects);
    if (!effects->condition)
        return;
    /* A conditional call may not happen. */
    effects->flow = flow;
    EACH (RegisterUse, write, effects->writes)
        write->is_optional = true;
}
