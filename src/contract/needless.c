/* needless-clobber: declarations that cost the optimiser something and protect nothing. */
#include "contract/rules.h"

static Finding *report_needless(Checker *checker, const char *name, const char *reason)
{
    Finding *finding = report(checker, RULE_NEEDLESS_CLOBBER, STEP_ENTRY, NULL,
                              "\"%s\" is a clobber, but %s", name, reason);
    finding->subject = name;
    finding->fix = format_text(checker->arena, "remove \"%s\" from the clobbers", name);
    finding->remedy = (Remedy){REMEDY_DROP_CLOBBER, .names = name};
    return finding;
}

static void check_registers(Checker *checker)
{
    const Target *target = checker->target;
    RegisterSet untouched = checker->block->contract.clobbers;
    EACH_STEP (step, checker)
        EACH (const RegisterUse, write, step_at(checker, *step)->effects.writes)
            if (!write->reg.symbol)
                untouched.numbers[write->reg.file] &= ~BIT(write->reg.number);
    for (uint8_t file = 0; file < target->isa->file_count; file++) {
        if (target->isa->files[file].role != ROLE_VALUE)
            continue;
        EACH_BIT (number, untouched.numbers[file]) {
            Register reg = {file, .number = (uint8_t)number};
            report_needless(checker, target->isa->compilers->clobber_name(target, reg),
                            "no instruction writes it");
        }
    }
}

void check_needless(Checker *checker)
{
    const Contract *contract = &checker->block->contract;
    bool has_instruction = false;
    bool orders_memory = contract->is_volatile;
    bool writes_flags = checker->target->isa->compilers->assumes_cc;
    EACH_STEP (index, checker) {
        const Step *step = step_at(checker, *index);
        if (step->calls_out || step->escapes)
            return;
        has_instruction |= step->fetched.instruction != NULL;
        orders_memory |= step->effects.memory.count || step->effects.traits;
        EACH (const RegisterUse, write, step->effects.writes)
            writes_flags |= register_role(checker->target, write->reg) == ROLE_FLAGS;
    }
    /* The clobbers of an empty template are its whole purpose. */
    if (!has_instruction)
        return;
    check_registers(checker);
    if (contract->clobbers_memory && !orders_memory) {
        Finding *finding = report_needless(checker, "memory", "no instruction touches memory");
        finding->fix = "remove \"memory\" from the clobbers, unless it is there as a barrier";
        finding->remedy.kind = REMEDY_NONE;
    }
    if (contract->clobbers_flags && !writes_flags)
        report_needless(checker, "cc", "no instruction writes the flags");
}
