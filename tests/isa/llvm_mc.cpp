/* MCInstrDesc has no C interface, so this file gives it one. */
extern "C" {
#include "llvm_mc.h"
}

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

struct Llvm {
    std::unique_ptr<llvm::MCRegisterInfo> registers;
    std::unique_ptr<llvm::MCAsmInfo> syntax;
    std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
    std::unique_ptr<llvm::MCInstrInfo> instructions;
    std::unique_ptr<llvm::MCContext> context;
    std::unique_ptr<llvm::MCDisassembler> disassembler;
};

Llvm *llvm_open(const char *triple, const char *features)
{
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllDisassemblers();
    const llvm::Triple name(triple);
    std::string complaint;
    const llvm::Target *target = llvm::TargetRegistry::lookupTarget(name, complaint);
    if (!target)
        return nullptr;
    auto *llvm = new Llvm;
    llvm->registers.reset(target->createMCRegInfo(name));
    llvm->syntax.reset(target->createMCAsmInfo(*llvm->registers, name, llvm::MCTargetOptions()));
    llvm->subtarget.reset(target->createMCSubtargetInfo(name, "", features));
    llvm->instructions.reset(target->createMCInstrInfo());
    llvm->context = std::make_unique<llvm::MCContext>(name, llvm->syntax.get(),
                                                      llvm->registers.get(), llvm->subtarget.get());
    llvm->disassembler.reset(target->createMCDisassembler(*llvm->subtarget, *llvm->context));
    return llvm;
}

void llvm_close(Llvm *llvm)
{
    delete llvm;
}

bool llvm_describe(const Llvm *llvm, const uint8_t *bytes, size_t size, Opinion *opinion)
{
    llvm::MCInst instruction;
    uint64_t taken = 0;
    if (llvm->disassembler->getInstruction(instruction, taken, {bytes, size}, 0, llvm::nulls()) ==
            llvm::MCDisassembler::Fail ||
        taken != size)
        return false;
    const llvm::MCInstrDesc &description = llvm->instructions->get(instruction.getOpcode());
    *opinion = {};
    opinion->opcode = llvm->instructions->getName(instruction.getOpcode()).begin();
    opinion->may_load = description.mayLoad();
    opinion->may_store = description.mayStore();
    opinion->has_unknown_effects = description.hasUnmodeledSideEffects();
    size_t reads = 0;
    size_t writes = 0;
    for (unsigned i = 0; i < instruction.getNumOperands(); i++) {
        const llvm::MCOperand &operand = instruction.getOperand(i);
        const bool is_written =
            i < description.getNumOperands() - description.isVariadic()
                ? i < description.getNumDefs() || description.operands()[i].isOptionalDef()
                : description.variadicOpsAreDefs();
        if (operand.isReg() && operand.getReg())
            (is_written ? opinion->writes[writes++] : opinion->reads[reads++]) =
                llvm->registers->getName(operand.getReg());
    }
    for (const llvm::MCPhysReg reg : description.implicit_uses())
        opinion->reads[reads++] = llvm->registers->getName(reg);
    for (const llvm::MCPhysReg reg : description.implicit_defs())
        opinion->writes[writes++] = llvm->registers->getName(reg);
    return true;
}
