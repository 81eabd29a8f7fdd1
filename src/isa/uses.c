/* The parts of an instruction's effects that every instruction set builds in the same way. */
#include "isa/uses.h"

void effects_use(Effects *effects, Register reg, Lanes lanes, unsigned access)
{
    if (lanes && access & ACCESS_READ)
        PUSH(effects->arena, &effects->reads,
             (RegisterUse){reg, lanes, access & ACCESS_OPTIONAL_READ,
                           .is_control = access & ACCESS_CONTROL});
    if (lanes && access & ACCESS_WRITE)
        PUSH(effects->arena, &effects->writes,
             (RegisterUse){reg, lanes, .is_optional = access & ACCESS_OPTIONAL_WRITE});
}

void effects_transfer(Effects *effects, Transfer transfer)
{
    Slice to = transfer.to;
    EACH (Transfer, earlier, effects->transfers)
        if (to.kind == SLICE_REGISTER && earlier->to.kind == SLICE_REGISTER &&
            same_register(to.reg, earlier->to.reg) && slice_lanes(to) & slice_lanes(earlier->to))
            return;
    if (to.size)
        PUSH(effects->arena, &effects->transfers, transfer);
}

void effects_copy(Effects *effects, Slice to, Slice from)
{
    effects_transfer(effects, (Transfer){TRANSFER_COPY, .to = to, .a = from});
}

void effects_of_form(Effects *effects, const Form *form)
{
    effects->flow = (Flow)form->flow;
    effects->traits |= form->traits;
    effects->pushes = form->pushes;
    effects->pops = form->pops;
}

void effects_pack(Effects *effects, Slice lane, Slice flags)
{
    if (lane.kind == SLICE_REGISTER || lane.kind == SLICE_MEMORY)
        effects_transfer(effects, (Transfer){TRANSFER_PACK, .to = lane, .a = flags});
}

void effects_unpack(Effects *effects, Slice flags, Slice lane)
{
    if (lane.kind == SLICE_REGISTER || lane.kind == SLICE_MEMORY)
        effects_transfer(effects, (Transfer){TRANSFER_UNPACK, .to = flags, .a = lane});
}
