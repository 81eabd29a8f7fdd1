/* What LLVM's machine-code layer says that an instruction does. */
#ifndef INLAY_TESTS_ISA_LLVM_MC_H
#define INLAY_TESTS_ISA_LLVM_MC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_OPINION_REGISTERS = 48
};

typedef struct Opinion {
    const char *opcode;
    const char *reads[MOST_OPINION_REGISTERS + 1]; /* LLVM's names for them; each ends with NULL */
    const char *writes[MOST_OPINION_REGISTERS + 1];
    bool may_load;
    bool may_store;
    bool has_unknown_effects; /* so the two above are only a guess */
} Opinion;

typedef struct Llvm Llvm;

/* NULL if LLVM has no such target. */
Llvm *llvm_open(const char *triple, const char *features);
void llvm_close(Llvm *llvm);

/* False unless the bytes are one instruction. */
bool llvm_describe(const Llvm *llvm, const uint8_t *bytes, size_t size, Opinion *opinion);

#endif
